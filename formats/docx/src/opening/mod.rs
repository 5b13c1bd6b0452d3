//! Does to a file what Word does as it opens one, so that the reader meets the text that Word shows
//! and the writer can track it.

mod bound_controls;
mod chunks;
mod flat;
mod plain_text;
#[cfg(feature = "web")]
mod web_archive;
#[cfg(feature = "web")]
mod web_page;

pub(crate) use bound_controls::refresh_bound_controls;
pub(crate) use chunks::{Chunk, chunks, import_chunks};
pub(crate) use flat::open_package;

pub use flat::is_flat;
