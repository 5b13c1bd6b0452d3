//! The clauses of a document, and the clause, heading and definition that each place is under.

mod clause;
mod counts;
mod extents;
mod labels;
mod openings;
mod reader;
mod search;

pub(super) use clause::Clause;
pub(crate) use counts::counted_blocks;
pub use extents::clause_titles;
pub(crate) use extents::{clause_around, clauses_named, clauses_of};
pub(crate) use search::{Outline, Reach};
