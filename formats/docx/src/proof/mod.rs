//! Accepts and rejects a written redline, reads each result afresh, and compares it with an input.
//!
//! Nothing here knows how the redline was made, so a fault of the writer cannot hide itself.

mod flaw;
mod labels;
mod lines;
mod prover;
mod setup;
mod trial;

pub(crate) use flaw::{Flaw, Target, flaw_warnings};
pub(crate) use trial::Trial;
