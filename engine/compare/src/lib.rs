//! Aligns two documents, says what each change means, and proves the result complete.
//!
//! This crate knows no file format. A reader fills a [`Document`] through a [`Builder`]; [`compare`] turns two
//! of them into a [`Comparison`]; a writer follows the comparison's [`Script`] or draws its [`Change`]s.

mod align;
mod audit;
mod chain;
mod changes;
mod combine;
mod edits;
mod inferred;
mod limit;
mod meaning;
mod model;
mod monitor;
mod pipeline;
mod privacy;
mod result;
mod settings;
mod side;
mod stored;
mod tokens;
mod verify;

pub use chain::{Chain, Reversal, ReversalKind, StepChange, Timeline, ValueHistory, ValueState, chain};
pub use combine::{Combination, CombinedEdit, Conflict, Variant, combine};
pub use limit::{Exceeded, Limit};
pub use model::*;
pub use monitor::{Cancelled, Monitor, Progress, Stage};
pub use pipeline::{compare, compare_monitored};
pub use result::*;
pub use settings::{Preset, Settings};
pub use side::{Pair, Side};
pub use stored::StoredError;
