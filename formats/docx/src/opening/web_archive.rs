//! Gets the text of an embedded file from its bytes, and the page out of a web archive (RFC 2557).

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use encoding_rs::{Encoding, WINDOWS_1252};
use xxhash_rust::xxh3::xxh3_128;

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

/// The page of an HTML file or web archive, and a digest of an archive's other files. None if it is
/// neither.
pub(super) fn page_of(bytes: &[u8], content_type: &str) -> Option<(String, Option<u128>)> {
    let text = decode_text(bytes);
    if !matches!(content_type, "message/rfc822" | "multipart/related") {
        let is_page = content_type.contains("html") && !text.starts_with("{\\rtf")
            || text.to_ascii_lowercase().contains("<html") && text.trim_start().starts_with('<');
        return is_page.then(|| (text.into_owned(), None));
    }
    let text = text.replace("\r\n", "\n");
    let boundary = text
        .split("boundary=")
        .nth(1)
        .and_then(|rest| rest.trim_start_matches('"').split(['"', ';', '\n']).next());
    let border = format!("\n--{}", boundary.unwrap_or("\0"));
    let mut page = None;
    let mut others = None;
    for (head, content) in text.split(&border).filter_map(|part| part.split_once("\n\n")) {
        let head = head.to_lowercase();
        if head.contains("multipart/") {
            continue;
        }
        if page.is_some() || !head.contains("text/html") {
            *others.get_or_insert(0) ^= xxh3_128(content.trim().as_bytes());
        } else if head.contains("quoted-printable") {
            page = Some(decode_text(&unquoted(content)).into_owned());
        } else if head.contains("base64") {
            let bytes = STANDARD.decode(content.split_whitespace().collect::<String>()).ok()?;
            page = Some(decode_text(&bytes).into_owned());
        } else {
            page = Some(content.to_owned());
        }
    }
    Some((page?, others))
}

/// Decodes quoted-printable text (RFC 2045, 6.7).
fn unquoted(text: &str) -> Vec<u8> {
    let text = text.replace("=\n", "");
    let mut pieces = text.split('=');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        match piece.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok()) {
            Some(byte) => bytes.extend([byte].into_iter().chain(piece[2..].bytes())),
            None => bytes.extend([b'='].into_iter().chain(piece.bytes())),
        }
    }
    bytes
}
