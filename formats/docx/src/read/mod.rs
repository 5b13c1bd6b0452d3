//! Reads a package into the model, and into the tokens that the writer works on.
//!
//! [`stories`] takes the body, notes, headers and comments in turn. The other modules give the
//! [`reader`] its methods for one kind of markup each.

mod attributes;
mod blocks;
mod charts;
mod colours;
mod digests;
mod field_codes;
mod fields;
mod floats;
mod notes;
mod objects;
mod overflow;
mod reader;
mod residue;
mod runs;
mod sections;
mod shapes;
mod stories;
mod tables;
mod unseen;

pub(crate) use stories::{read_package, read_resolved};
