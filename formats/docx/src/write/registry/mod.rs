//! The ids, names and definitions that a redline's package gains while its markup is written.
//!
//! Each module keeps one kind unique within the host, and remembers what another file's became
//! here.

mod annotations;
mod imports;
mod lists;
mod namespaces;
mod notes;
mod revisions;
mod sections;

pub(crate) use annotations::Annotations;
pub(crate) use imports::Imports;
pub(crate) use lists::Lists;
pub(crate) use namespaces::{Namespaces, Root};
pub(crate) use notes::{Notes, is_separator};
pub(crate) use revisions::{Credits, RangeTags, Revision, Stamps};
pub(crate) use sections::{MergedSection, Running, Sections, Wanted};
