//! A Word file as a zip archive of parts that are related to each other (ECMA-376 Part 2).

mod archive;
mod names;
mod relationships;
mod tidy;

pub(crate) use archive::{Compressed, Package, compressed};
pub(crate) use names::{CONTENT_TYPES, is_xml, key, split_name};
pub(crate) use relationships::{Relationship, Relationships};

pub use tidy::FileKind;
