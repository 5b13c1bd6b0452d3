//! A combination as one web page: the conflicts, and then the original with every reviewer's edits.

mod arrivals;
mod page;
mod summary;
mod text;

pub use summary::combination_html;
