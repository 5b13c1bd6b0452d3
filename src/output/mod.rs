//! Writes a result: the forms, their options, and the one way in which all are drawn and saved.

mod finished;
mod form;
#[cfg_attr(not(feature = "layout"), path = "layout_absent.rs")]
pub(crate) mod layout;
mod options;
pub(crate) mod pdf;
#[cfg_attr(not(feature = "typeset"), path = "typeset_absent.rs")]
mod typeset;
mod writable;

pub(crate) use finished::Drawn;
pub use finished::Output;
pub use form::Form;
pub use options::{OutputOptions, View};
pub(crate) use writable::{Writable, render, save, save_all};
