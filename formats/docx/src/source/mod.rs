//! What the reader keeps for the writer: each story as a flat list of tokens that point into the
//! XML.

mod file;
mod notes;
mod sections;
mod tokens;

pub(crate) use file::{Drawing, FileId, Link, Part, Story, WordFile, is_same_address};
pub(crate) use notes::NoteKind;
pub(crate) use sections::{SLOTS, Section, is_footer_slot, slot_of, slot_pages, slot_type};
pub(crate) use tokens::{Detail, FormatId, Kind, LinkId, Offset, Token, TokenIndex, Visibility};

pub use file::Source;
