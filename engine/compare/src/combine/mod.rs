//! Gathers several reviewers' copies of one original into one list of edits, and finds where they
//! conflict.

mod combination;
mod conflicts;
mod edits;
mod gather;
mod json;
mod places;

pub use combination::Combination;
pub use edits::{CombinedEdit, Conflict, Variant};
pub use gather::combine;
