//! Reads a text file that a Word file embeds.

use std::borrow::Cow;

use encoding_rs::WINDOWS_1252;
use onediff_model::{Builder, Document, Formatting, Structure};

/// As UTF-8, by its byte order mark, or else as Windows-1252.
pub(super) fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) => text.trim_start_matches('\u{FEFF}').into(),
        Err(_) => WINDOWS_1252.decode(bytes).0,
    }
}

/// Each line is a paragraph.
pub(super) fn read_text(bytes: &[u8]) -> Document {
    let mut builder = Builder::new(Structure::Stated, Formatting::None);
    for line in decode_text(bytes).lines() {
        builder.paragraph(line);
    }
    builder.finish()
}
