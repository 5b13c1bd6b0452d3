//! A Word file as a zip archive of parts that are related to each other (ECMA-376 Part 2).

mod archive;
mod compression;
mod names;
mod relationships;
mod tidy;

pub(crate) use archive::Package;
pub(crate) use compression::{Compressed, compressed};
pub(crate) use names::{CONTENT_TYPES, is_xml, key, split_name};
pub(crate) use relationships::{Relationship, Relationships};

pub use tidy::FileKind;
