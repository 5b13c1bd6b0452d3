//! Reads the text of PDF files, and marks changes on their pages.
//!
//! [`read`] collects each page's glyphs, infers the layout of the whole, and keeps the place of every character.
//! [`mark`] uses those places to put a comparison's changes on the file's own pages.

mod error;
mod extract;
mod layout;
mod mark;
mod options;
mod output;
mod page;
mod password;
mod places;
mod read;
mod scan;

pub use error::Error;
pub use mark::{Marked, mark};
pub use options::{MarkOptions, NoteText, Typesetter};
pub use output::encrypt;
pub use password::Opening;
pub use read::{Source, read, read_scanned};
pub use scan::{Scan, ScannedWord};
