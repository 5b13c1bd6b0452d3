//! Writes the XML that a plan asks for.
//!
//! [`package`] takes the parts in turn, and the other modules give the [`writer`] its methods for
//! one kind of markup each. [`story`] and [`inline`] write the text, and [`import`] brings over
//! what only another file has.

mod chunks;
mod comments;
mod import;
mod import_parts;
mod inline;
mod links;
mod lists;
mod notes;
mod package;
mod parts;
mod properties;
mod restated;
mod sections;
mod settings;
mod shapes;
mod story;
mod story_writer;
mod styles;
mod widths;
mod wrappers;
mod writer;

pub(crate) use package::{MainPart, OtherParts, Written, write_main_part};
