//! A combination as one web page: the conflicts, and then the original with every reviewer's edits.

mod arrivals;
#[cfg(feature = "typeset")]
pub(crate) mod front;
mod page;
mod summary;
mod text;

pub use summary::combination_html;
