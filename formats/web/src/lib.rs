//! Reads web pages, Markdown and e-mail into onediff's model. Nothing is fetched, and no script
//! runs.

mod labels;
mod mail;
mod markdown;
mod notes;
mod page;
mod sheets;
mod writer;

use encoding_rs::{Encoding, UTF_8};
use onediff_model::{Document, Exceeded, Limits};

pub use mail::{Attachment, Body, Mail};

/// A page names its encoding within so many bytes (HTML Standard, 13.2.3.2), or a little later if
/// Word saved it.
const HEAD: usize = 4096;

/// The text of a web page, in the encoding that it names; none if it is not in that.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD)]).to_lowercase();
    let label = head.split_once("charset=").and_then(|(_, rest)| {
        rest.trim_start_matches(['"', '\'']).split(['"', '\'', '>', ' ', ';', '/']).next()
    });
    let named = label.and_then(|label| Encoding::for_label(label.as_bytes()));
    let (text, _, is_malformed) = named.map_or(UTF_8, Encoding::output_encoding).decode(bytes);
    (!is_malformed).then(|| text.into_owned())
}

/// Reads a web page.
pub fn read_html(text: &str, limits: &Limits) -> Result<Document, Exceeded> {
    page::read(text, limits)
}

/// Reads Markdown, with the tables, strikes and notes of GitHub's.
pub fn read_markdown(text: &str, limits: &Limits) -> Result<Document, Exceeded> {
    limits.check_text(text)?;
    page::read(&markdown::to_html(text), limits)
}
