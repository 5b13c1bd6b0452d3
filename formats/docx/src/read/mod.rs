//! Reads a package into the model, and into the tokens that the writer works on.
//!
//! [`stories`] takes the body, notes, headers and comments in turn. The other modules give the
//! [`reader`] its methods for one kind of markup each.

mod blocks;
mod colours;
mod fields;
mod floats;
mod notes;
mod objects;
mod reader;
mod runs;
mod sections;
mod stories;
mod unseen;

pub(crate) use stories::{read_package, read_resolved};
