//! Gets the page out of a web archive (RFC 2557).
//!
//! Programs that make Word files fill in a template of one, and seldom encode the page as a parser
//! of e-mail demands.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use xxhash_rust::xxh3::xxh3_128;

use super::plain_text::decode_text;

/// The page with its style sheets, and a digest of the other files in their order.
pub(super) fn unpack(text: &str) -> Option<(String, Option<u128>)> {
    let text = text.replace("\r\n", "\n");
    let boundary = text
        .split("boundary=")
        .nth(1)
        .and_then(|rest| rest.trim_start_matches('"').split(['"', ';', '\n']).next());
    let border = format!("\n--{}", boundary.unwrap_or("\0"));
    let mut page = None;
    let mut sheets = String::new();
    let mut others: Option<u128> = None;
    for (head, content) in text.split(&border).filter_map(|part| part.split_once("\n\n")) {
        let head = head.to_lowercase();
        if head.contains("multipart/") {
            continue;
        }
        if page.is_none() && head.contains("text/html") {
            page = Some(decoded(&head, content)?);
        } else if head.contains("text/css") {
            let sheet = decoded(&head, content)?.replace("</", "<\\/");
            sheets.extend(["<style>", &sheet, "</style>"]);
        } else {
            let earlier = others.unwrap_or(0).rotate_left(1);
            others = Some(earlier ^ xxh3_128(content.trim().as_bytes()));
        }
    }
    Some((page? + &sheets, others))
}

/// The text of a part whose `head` is in small letters.
fn decoded(head: &str, content: &str) -> Option<String> {
    let bytes = if head.contains("quoted-printable") {
        unquoted(content)
    } else if head.contains("base64") {
        STANDARD.decode(content.split_whitespace().collect::<String>()).ok()?
    } else {
        content.into()
    };
    Some(decode_text(&bytes).into_owned())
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
