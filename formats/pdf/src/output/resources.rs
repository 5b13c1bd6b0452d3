//! Finds which of its resources a content stream uses (ISO 32000-1, 7.8.3).

use hayro_syntax::content::UntypedIter;
use hayro_syntax::object::{Dict, Object, Stream};
use rustc_hash::FxHashSet;

use crate::extract::name_is;

/// Each resource by its kind, such as `XObject`, and its name.
pub(super) struct Used(FxHashSet<(&'static [u8], Vec<u8>)>);

/// The kinds of resource that an operator names and that can hold something of a page.
const KINDS: [&[u8]; 6] =
    [b"XObject", b"Font", b"ExtGState", b"Pattern", b"Shading", b"Properties"];

impl Used {
    pub fn find<'s>(resources: &Dict<'_>, contents: impl IntoIterator<Item = &'s [u8]>) -> Used {
        let mut used = Used(FxHashSet::default());
        let mut waiting: Vec<Vec<u8>> = Vec::new();
        for content in contents {
            used.scan(content, resources, &mut waiting);
        }
        while let Some(content) = waiting.pop() {
            used.scan(&content, resources, &mut waiting);
        }
        used
    }

    pub fn has(&self, kind: &[u8], name: &[u8]) -> bool {
        KINDS
            .iter()
            .find(|known| **known == kind)
            .is_none_or(|kind| self.0.contains(&(*kind, name.to_vec())))
    }

    /// Adds to `waiting` the content of the forms and glyphs that have no resources of their own,
    /// and use these.
    fn scan(&mut self, content: &[u8], resources: &Dict<'_>, waiting: &mut Vec<Vec<u8>>) {
        let mut instructions = UntypedIter::new(content);
        while let Some(instruction) = instructions.next() {
            let kind: &'static [u8] = match &**instruction.operator {
                b"Do" => b"XObject",
                b"Tf" => b"Font",
                b"gs" => b"ExtGState",
                b"scn" | b"SCN" => b"Pattern",
                b"sh" => b"Shading",
                b"BDC" | b"DP" => b"Properties",
                _ => continue,
            };
            let names = instruction.operands().filter_map(|operand| match operand {
                Object::Name(name) => Some(name.to_vec()),
                _ => None,
            });
            let Some(name) = names.last().filter(|name| self.0.insert((kind, name.clone()))) else {
                continue;
            };
            match resources.get::<Dict<'_>>(kind).and_then(|named| named.get(&*name)) {
                Some(Object::Stream(form))
                    if is_drawing(&form) && !form.dict().contains_key("Resources") =>
                {
                    waiting.extend(form.decoded_data().map(|content| content.into_owned()))
                }
                Some(Object::Dict(font)) if !font.contains_key("Resources") => {
                    waiting.extend(streams_in(&font.get("CharProcs").unwrap_or_default()))
                }
                _ => {}
            }
        }
    }
}

/// Whether a stream may hold drawing operations. Pictures and attachments were not measured, so
/// none is unpacked.
pub(super) fn is_drawing(stream: &Stream<'_>) -> bool {
    !name_is(stream.dict(), "Subtype", "Image") && !name_is(stream.dict(), "Type", "EmbeddedFile")
}

/// The content of each stream that a dictionary holds.
pub(super) fn streams_in(dictionary: &Dict<'_>) -> Vec<Vec<u8>> {
    let streams = dictionary.keys().filter_map(|key| dictionary.get::<Stream<'_>>(&*key));
    streams
        .filter(is_drawing)
        .filter_map(|stream| Some(stream.decoded_data().ok()?.into_owned()))
        .collect()
}
