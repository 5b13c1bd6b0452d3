//! The JSON change list, `onediff.comparison/1`. It holds both documents, so it can be verified
//! again.

mod brief;
mod document;
mod error;
mod list;
mod places;
pub(crate) mod several;

pub use error::StoredError;
