//! Turns the bytes of a page into markup that the HTML parser reads as a browser would.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

/// A page names its encoding within so many bytes (HTML Standard, 13.2.3.2), or a little later if
/// Word saved it.
const HEAD: usize = 4096;
/// The elements that never have a closing tag.
pub(crate) const VOID: [&str; 10] =
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta"];

/// The text of a web page, in the encoding that it names; none if it is not in that.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD)]).to_lowercase();
    let declaration = head.strip_prefix("<?xml").and_then(|rest| rest.split('>').next());
    let stated = declaration.and_then(|own| own.split_once("encoding="));
    let named =
        [head.split_once("charset="), stated].into_iter().flatten().find_map(|(_, rest)| {
            let label =
                rest.trim_start_matches(['"', '\'']).split(['"', '\'', '>', ' ', ';', '/']).next();
            Encoding::for_label(label?.as_bytes())
        });
    let (text, _, is_malformed) = named.map_or(UTF_8, Encoding::output_encoding).decode(bytes);
    (!is_malformed).then(|| text.into_owned())
}

/// In XHTML, `<script src="a.js"/>` is a whole element. As HTML it would take the rest of the page
/// for a script, so each such tag is given its closing tag.
pub(crate) fn as_html(text: &str) -> Cow<'_, str> {
    let head = &text[..text.floor_char_boundary(HEAD)];
    if !head.trim_start().starts_with("<?xml") && !head.contains("http://www.w3.org/1999/xhtml") {
        return text.into();
    }
    let mut html = String::with_capacity(text.len());
    for piece in text.split_inclusive("/>") {
        let tag = piece.strip_suffix("/>").and_then(|open| Some((open, open.rsplit_once('<')?.1)));
        match tag
            .map(|(open, tag)| (open, tag, tag.split(char::is_whitespace).next().unwrap_or(tag)))
        {
            Some((open, tag, name))
                if name.starts_with(char::is_alphabetic)
                    && !tag.contains('>')
                    && !VOID.contains(&&*name.to_lowercase()) =>
            {
                html.extend([open, "></", name, ">"])
            }
            _ => html += piece,
        }
    }
    html.into()
}
