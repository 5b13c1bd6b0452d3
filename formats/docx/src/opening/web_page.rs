//! Reads a web page or a web archive that a Word file embeds.

use onediff_model::{Document, Limits};

use super::plain_text::decode_text;
use super::web_archive::unpack;

/// The page, and a digest of what it holds beside the words that show. None if it is no page.
pub(super) fn read_page(
    bytes: &[u8],
    content_type: &str,
    limits: &Limits,
) -> Option<(Document, Option<u128>)> {
    let text = decode_text(bytes);
    let is_page = content_type.contains("html") && !text.starts_with("{\\rtf")
        || text.to_ascii_lowercase().contains("<html") && text.trim_start().starts_with('<');
    let (page, files) = match content_type {
        "message/rfc822" | "multipart/related" => unpack(&text)?,
        _ if is_page => (text.into_owned(), None),
        _ => return None,
    };
    let (document, markup) = onediff_web::read_embedded(&page, limits).ok()?;
    Some((document, [markup, files].into_iter().flatten().reduce(u128::wrapping_add)))
}
