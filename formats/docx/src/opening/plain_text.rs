//! Reads a text file that a Word file embeds.

use std::borrow::Cow;

use encoding_rs::{Encoding, WINDOWS_1252};
use onediff_model::{Builder, Document, Formatting, Structure};

/// By its byte order mark, as UTF-8, by the `charset` that it states, or else as Windows-1252.
pub(super) fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    match (Encoding::for_bom(bytes), std::str::from_utf8(bytes)) {
        (None, Ok(text)) => text.into(),
        _ => {
            let opening = String::from_utf8_lossy(bytes).to_lowercase();
            let label = opening.split("charset=").nth(1).and_then(|rest| {
                rest.trim_start_matches(['"', '\'']).split(['"', '\'', ';', ' ', '>']).next()
            });
            let stated = label.and_then(|label| Encoding::for_label(label.as_bytes()));
            stated.unwrap_or(WINDOWS_1252).decode(bytes).0
        }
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
