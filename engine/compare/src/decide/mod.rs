//! Works out what becomes of each difference when some changes are accepted and some rejected.
//!
//! A [`Selection`] names changes. [`Verdicts`] widens that to all that a writer cannot part from
//! them, and `outcome` checks the file that was written.

mod outcome;
mod selection;
mod verdicts;

pub use selection::{Decisions, Selection};
pub use verdicts::{Bonds, Verdicts};
