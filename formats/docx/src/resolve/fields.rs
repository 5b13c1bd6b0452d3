//! Keeps fields whole where only some of their parts were tracked, as Word leaves them when it
//! updates one.

use rustc_hash::FxHashMap;

use crate::xml::edit::Edit;
use crate::xml::{Element, ElementId, Tag, Xml};

/// A `w:fldChar`, and the revision or row that takes it away, if one does.
#[derive(Clone, Copy)]
struct Part<'a> {
    element: Element<'a>,
    taken_by: Option<Element<'a>>,
}

/// A field's begin, separator and end, as far as it has them, and the runs of its code.
#[derive(Default)]
struct Field<'a> {
    parts: Vec<Part<'a>>,
    code: Vec<Element<'a>>,
}

/// The edits after which each field either stays or goes as a whole, by the index of their element.
///
/// `goes` tells the revisions, rows and cells that the resolution removes.
pub(super) fn edits_to_keep_fields_whole<'a>(
    xml: &'a Xml,
    goes: impl Fn(Element<'a>) -> bool,
) -> FxHashMap<ElementId, Edit> {
    let mut parts = Vec::new();
    for outer in xml.root().outline(&goes) {
        let taken_by = goes(outer).then_some(outer);
        let within = outer.subtree().take(if taken_by.is_some() { usize::MAX } else { 1 });
        parts.extend(
            within
                .filter(|element| is_field_part(*element))
                .map(|element| Part { element, taken_by }),
        );
    }
    let mut edits = FxHashMap::default();
    let surviving = fields(parts.iter().copied().filter(|part| part.taken_by.is_none()));
    if surviving.iter().all(is_whole) {
        return edits;
    }
    let mut rescued: FxHashMap<ElementId, String> = FxHashMap::default();
    for field in fields(parts.into_iter()).into_iter().filter(is_whole) {
        let lost: Vec<&Part> = field.parts.iter().filter(|part| part.taken_by.is_some()).collect();
        let is_in_table_part = |part: &&Part| {
            part.taken_by.is_some_and(|outer| matches!(outer.tag(), Tag::Row | Tag::Cell))
        };
        if field.parts[0].taken_by.is_some() || lost.iter().any(is_in_table_part) {
            // Without its begin, or a place for its end, the result stays as plain text.
            let elements = field.parts.iter().map(|part| part.element).chain(field.code);
            edits.extend(elements.map(|element| (element.id, Edit::Drop)));
            continue;
        }
        for (part, revision) in lost.iter().filter_map(|part| Some((part, part.taken_by?))) {
            rescued.entry(revision.id).or_default().extend([
                "<w:r>",
                part.element.markup(),
                "</w:r>",
            ]);
        }
    }
    for (revision, runs) in rescued {
        edits.insert(revision, Edit::Retag(runs + xml.element(revision).start_tag()));
    }
    edits
}

fn is_field_part(element: Element<'_>) -> bool {
    matches!(element.tag(), Tag::FieldCharacter | Tag::Instruction | Tag::DeletedInstruction)
}

fn is_kind(part: &Part<'_>, kind: &str) -> bool {
    part.element.attribute("w:fldCharType").is_some_and(|stated| stated == kind)
}

fn is_whole(field: &Field<'_>) -> bool {
    field.parts.first().is_some_and(|first| is_kind(first, "begin"))
        && field.parts.last().is_some_and(|last| is_kind(last, "end"))
}

/// Pairs the parts as brackets are paired. A part outside every field is a field of its own.
fn fields<'a>(parts: impl Iterator<Item = Part<'a>>) -> Vec<Field<'a>> {
    let mut finished = Vec::new();
    let mut open: Vec<Field<'a>> = Vec::new();
    for part in parts {
        if part.element.tag() != Tag::FieldCharacter {
            if let Some(field) = open.last_mut() {
                field.code.push(part.element);
            }
            continue;
        }
        if is_kind(&part, "begin") {
            open.push(Field::default());
        }
        match open.last_mut() {
            Some(field) => field.parts.push(part),
            None => finished.push(Field { parts: vec![part], code: Vec::new() }),
        }
        if is_kind(&part, "end") {
            finished.extend(open.pop());
        }
    }
    finished.append(&mut open);
    finished
}
