//! Aligns two documents, says what each change means, and proves the result complete.
//!
//! This crate knows no file format. A reader fills a [`Document`] through a [`Builder`]; [`compare`] turns two
//! of them into a [`Comparison`]; a writer follows the comparison's [`Script`] or draws its [`Change`]s.

mod model;
mod result;
mod settings;
mod side;

pub use model::*;
pub use result::*;
pub use settings::{Preset, Settings};
pub use side::{Pair, Side};
