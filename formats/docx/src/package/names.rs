//! The names of parts, which are paths written as URIs.

pub(crate) const CONTENT_TYPES: &str = "[Content_Types].xml";

pub(crate) fn is_xml(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, end)| end.eq_ignore_ascii_case("xml") || end == "rels")
}

/// Part names compare without regard to case or percent-encoding.
pub(crate) fn key(name: &str) -> String {
    if name.contains('%') { percent_decoded(name).to_lowercase() } else { name.to_lowercase() }
}

pub(super) fn percent_decoded(name: &str) -> String {
    let mut pieces = name.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        match piece
            .split_at_checked(2)
            .and_then(|(hex, rest)| Some((u8::from_str_radix(hex, 16).ok()?, rest)))
        {
            Some((byte, rest)) => bytes.extend([byte].into_iter().chain(rest.bytes())),
            None => bytes.extend([b'%'].into_iter().chain(piece.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// A part's folder, with its closing slash, and its file name.
pub(crate) fn split_name(part: &str) -> (&str, &str) {
    part.split_at(part.rfind('/').map_or(0, |slash| slash + 1))
}
