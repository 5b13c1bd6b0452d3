//! Reads plain text: a paragraph ends at a blank line, and a typed clause number is a label.

use std::borrow::Cow;

use onediff_language::WordList;
use onediff_model::{Builder, Document, Formatting, Structure, typed_label};
use unicode_normalization::UnicodeNormalization;

use crate::{Error, ErrorKind, Limits};

/// A labelled paragraph that is shorter than this is a heading, which ends without a full stop.
const HEADING_BYTES: usize = 48;

pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed || text.contains('\0') {
        let message = "this is no Word file, PDF or picture, and as text it is damaged or in an old encoding; save it as .docx, .pdf or UTF-8 text";
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    Ok(text)
}

pub(crate) fn read(bytes: &[u8], limits: &Limits) -> Result<Document, Error> {
    let text = decode(bytes)?;
    limits.check_text(&text)?;
    let text: String = text.nfc().collect();
    let mut builder = Builder::new(Structure::Stated, Formatting::None);
    let (mut paragraph, mut paragraphs) = (String::new(), 0);
    for line in
        text.split("\r\n").flat_map(|lines| lines.split(['\n', '\r'])).map(str::trim).chain([""])
    {
        if !paragraph.is_empty() && (line.is_empty() || opens_item(&paragraph, line)) {
            paragraphs += 1;
            limits.check_nodes(paragraphs)?;
            builder.paragraph(&paragraph);
            paragraph.clear();
        }
        paragraph.extend((!paragraph.is_empty()).then_some(' '));
        paragraph.push_str(line);
    }
    Ok(builder.finish())
}

/// Lists are typed without blank lines. A wrapped line that happens to start with "(b)" follows no
/// closing sign.
fn opens_item(before: &str, line: &str) -> bool {
    typed_label(line).is_some_and(|length| {
        let is_same_bullet = before.split(' ').next() == Some(&line[..length]);
        let is_heading = typed_label(before).is_some() && before.len() < HEADING_BYTES;
        let closes = [".", ":", ";", "。", "：", "；"]
            .iter()
            .chain(WordList::ItemEnding.words())
            .any(|end| before.ends_with(end));
        is_same_bullet || is_heading || closes
    })
}
