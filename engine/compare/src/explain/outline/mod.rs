//! The clauses of a document, and the clause, heading and definition that each place is under.

mod clause;
mod labels;
mod openings;
mod reader;
mod search;

pub(super) use clause::Clause;
pub(crate) use search::clauses_of;
pub(crate) use search::{Outline, Reach};
