//! Reads a package into the model, and into the tokens that the writer works on.
//!
//! [`stories`] takes the body, notes, headers and comments in turn. The other modules give the
//! [`reader`] its methods for one kind of markup each.

mod attributes;
mod blocks;
mod bookmarks;
mod charts;
mod colours;
mod digests;
mod direction;
mod equations;
mod field_codes;
mod fields;
mod floats;
mod frame;
mod indents;
mod labels;
mod notes;
mod objects;
mod overflow;
mod overlaps;
mod page;
mod paint;
mod reader;
mod residue;
mod room;
mod runs;
mod sections;
mod shapes;
mod standing;
mod stories;
mod tables;
mod unseen;
#[cfg(feature = "sheets")]
mod workbooks;

pub(crate) use stories::{read_package, read_resolved};
