//! Reads the text of PDF files, draws their pages, and marks changes on them.
//!
//! [`read`] collects each page's glyphs and hands them to the layout analysis of `onediff-pages`,
//! which keeps the place of every character. [`mark`] uses those places to put a comparison's
//! changes on the file's own pages.

mod draw;
mod error;
mod extract;
mod facsimile;
mod mark;
mod options;
mod output;
mod password;
mod pictures;
mod read;

pub use error::Error;
pub use mark::{Blackline, Marked, mark, spreads};
pub use options::{MarkOptions, NoteText, Typesetter};
pub use output::encrypt;
pub use read::{Source, read, read_scanned};
