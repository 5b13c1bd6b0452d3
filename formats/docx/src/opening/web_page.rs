//! Reads a web page or a web archive (RFC 2557) that a Word file embeds.

use onediff_model::{Document, Limits};
use onediff_web::{Body, Mail};
use xxhash_rust::xxh3::xxh3_128;

use super::plain_text::decode_text;

/// The page, and a digest of what it holds beside the words that show. None if it is no page.
pub(super) fn read_page(
    bytes: &[u8],
    content_type: &str,
    limits: &Limits,
) -> Option<(Document, Option<u128>)> {
    if !matches!(content_type, "message/rfc822" | "multipart/related") {
        let text = onediff_web::decode(bytes).unwrap_or_else(|| decode_text(bytes).into_owned());
        let is_page = content_type.contains("html") && !text.starts_with("{\\rtf")
            || text.to_ascii_lowercase().contains("<html") && text.trim_start().starts_with('<');
        return is_page.then(|| onediff_web::read_embedded(&text, limits).ok())?;
    }
    let Mail { body: Body::Html(text), attachments, .. } = Mail::parse(bytes)? else { return None };
    let (document, markup) = onediff_web::read_embedded(&text, limits).ok()?;
    let files = attachments.iter().map(|file| xxh3_128(&file.bytes));
    Some((document, files.chain(markup).reduce(u128::wrapping_add)))
}
