//! Reads web pages, Markdown and e-mail into onediff's model. Nothing is fetched, and no script
//! runs.

mod css;
mod embedded;
mod labels;
mod mail;
mod markdown;
mod notes;
mod page;
mod placeholders;
mod quoting;
mod sheets;
mod sight;
mod source;
mod tree;
mod writer;

use onediff_model::{Document, Exceeded, Limits};

pub use embedded::read_embedded;
pub use mail::{Attachment, Body, Mail};
pub use source::decode;

/// Reads a web page.
pub fn read_html(text: &str, limits: &Limits) -> Result<Document, Exceeded> {
    page::read(&source::as_html(text), limits)
}

/// Reads Markdown, with the tables, strikes and notes of GitHub's.
pub fn read_markdown(text: &str, limits: &Limits) -> Result<Document, Exceeded> {
    limits.check_text(text)?;
    page::read(&markdown::to_html(text), limits)
}
