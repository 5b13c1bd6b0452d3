//! Removes from a Word file what its reader is not meant to see, and leaves its pages as they are.

mod removed;
mod stores;
mod traces;
mod unseen;
#[cfg(feature = "sheets")]
mod workbooks;

pub(crate) use traces::remove_traces;
pub(crate) use unseen::without_unseen;

pub use removed::Removed;
