//! A document as the change list stores it. It is read back through the [`Builder`], like any file.

use std::borrow::Cow;

use onediff_model::{
    Attributes, AttributesId, Block, Builder, Document, Formatting, Label, NodeId, NodeKind,
    OBJECT, Object, ObjectKind, Origin, Pair, Slot, Structure, Style, StyleId,
};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::error::{StoredError, malformed};
use super::places::Places;

/// Far deeper than any reader lets tables nest; writers recurse over the tree.
const DEEPEST: usize = 512;

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct StoredDocument<'a> {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    file: Option<Cow<'a, Origin>>,
    structure: Structure,
    formatting: Formatting,
    properties: Cow<'a, Attributes>,
    styles: Cow<'a, [Style]>,
    attributes: Cow<'a, [Attributes]>,
    /// In pre-order; a node's id is its position here.
    nodes: Vec<StoredNode<'a>>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct StoredNode<'a> {
    kind: NodeKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    parent: Option<NodeId>,
    /// A block's label, the white space after that, and its words.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    text: Cow<'a, str>,
    /// The length of the label.
    #[serde(default, skip_serializing_if = "is_default")]
    label: usize,
    /// Whether the label and the tab after it were computed.
    #[serde(default, skip_serializing_if = "is_default")]
    generated: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    level: Option<u8>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    heading: Option<u8>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    columns: Option<u16>,
    /// A position in the document's `attributes`.
    #[serde(default, skip_serializing_if = "is_default")]
    attributes: usize,
    /// `[offset, position in the document's styles]` where each style comes into force.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    runs: Vec<(usize, usize)>,
    /// `[offset, page]` where each page starts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pages: Vec<(usize, u32)>,
    /// One for each U+FFFC in the text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    objects: Vec<StoredObject<'a>>,
    /// For a note or text box, which of the document's objects it hangs on, counted from 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    anchor: Option<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    slots: Vec<Slot>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct StoredObject<'a> {
    kind: ObjectKind,
    /// Equal for equal content. For withheld words it only counts them off, and tells nothing of
    /// them.
    digest: String,
    /// How many characters are withheld.
    #[serde(default, skip_serializing_if = "is_default")]
    length: usize,
    #[serde(default, skip_serializing_if = "str::is_empty")]
    printed: Cow<'a, str>,
    /// What a person would call it.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    description: Cow<'a, str>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Stands in for the digests of withheld paragraphs: each distinct one has the next number.
pub(super) struct WithheldNumbers(FxHashMap<u128, u128>);

impl WithheldNumbers {
    pub fn new(documents: Pair<&Document>) -> Self {
        let mut numbers = FxHashMap::default();
        for document in [documents.old, documents.new] {
            let objects = document.objects().iter();
            for (_, object) in objects.filter(|(_, object)| may_be_private(object)) {
                let next = numbers.len() as u128;
                numbers.entry(object.digest).or_insert(next);
            }
        }
        WithheldNumbers(numbers)
    }

    fn digest_of(&self, object: &Object) -> u128 {
        if may_be_private(object) { self.0[&object.digest] } else { object.digest }
    }
}

/// What is not understood may hold words that no page shows.
fn may_be_private(object: &Object) -> bool {
    matches!(object.kind, ObjectKind::Withheld | ObjectKind::Residue)
}

impl<'a> StoredDocument<'a> {
    pub fn new(document: &'a Document, places: &Places, numbers: &WithheldNumbers) -> Self {
        let ids = (0..document.nodes().len()).map(NodeId::at);
        StoredDocument {
            file: document.origin().map(Cow::Borrowed),
            structure: document.structure(),
            formatting: document.formatting(),
            properties: Cow::Borrowed(document.properties()),
            styles: document.styles().into(),
            attributes: document.attribute_sets().into(),
            nodes: ids.map(|id| StoredNode::new(document, places, numbers, id)).collect(),
        }
    }

    pub fn restore(&self) -> Result<Document, StoredError> {
        let mut builder = Builder::new(self.structure, self.formatting);
        let styles: Vec<StyleId> =
            self.styles.iter().map(|style| builder.style(style.clone())).collect();
        let sets: Vec<AttributesId> =
            self.attributes.iter().map(|set| builder.attributes(set.clone())).collect();
        self.properties.iter().for_each(|(name, value)| builder.property(name, value));
        let (mut open, mut objects) = (vec![NodeId::BODY], Vec::new());
        for (index, node) in self.nodes.iter().enumerate() {
            let attributes = *sets
                .get(node.attributes)
                .ok_or_else(|| malformed("a node's attributes are missing"))?;
            let Some(parent) = node.parent else {
                if index > 0 {
                    let anchor = node.anchor.and_then(|anchor| objects.get(anchor).copied());
                    open = vec![builder.story(node.kind, anchor, node.slots.clone())];
                }
                builder.set_attributes(open[0], attributes);
                continue;
            };
            while open.last().is_some_and(|&last| last != parent) {
                open.pop();
                builder.close();
            }
            if index == 0 || open.is_empty() || open.len() > DEEPEST {
                return Err(malformed("the nodes are not a tree"));
            }
            match node.kind {
                NodeKind::Cell => {
                    open.push(builder.open_cell(node.columns.unwrap_or(1), attributes))
                }
                kind if kind.is_block() => {
                    node.restore_block(&mut builder, attributes, &styles, &mut objects)?
                }
                kind => open.push(builder.open(kind, attributes)),
            }
        }
        let document = builder.finish();
        if document.stories().iter().any(|story| document.node(story.root).kind.is_block()) {
            return Err(malformed("a block stands outside every story"));
        }
        Ok(match &self.file {
            Some(origin) => document.with_origin(origin.clone().into_owned()),
            None => document,
        })
    }
}

impl<'a> StoredNode<'a> {
    fn new(document: &'a Document, places: &Places, numbers: &WithheldNumbers, id: NodeId) -> Self {
        let node = document.node(id);
        let (own, marked) = match node.kind.is_block() {
            true => (node.span.start..node.text.end, node.span.clone()),
            false => (0..0, 0..0),
        };
        let base = places.scalar(own.start);
        let offset = |byte: usize| places.scalar(byte) - base;
        let story = node.parent.is_none().then(|| document.story_of(id));
        let object = |(_, object): &'a (usize, Object)| StoredObject {
            kind: object.kind,
            digest: format!("{:032x}", numbers.digest_of(object)),
            length: object.length,
            printed: object.printed.as_str().into(),
            description: object.description.as_str().into(),
        };
        let mut runs: Vec<_> = document
            .runs_in(own.clone())
            .map(|(run, style)| (offset(run.start), style.index()))
            .collect();
        if runs == [(0, 0)] {
            runs.clear();
        }
        StoredNode {
            kind: node.kind,
            parent: node.parent,
            text: document.text()[own.clone()].into(),
            label: document.text()[node.label.clone()].chars().count(),
            generated: node.label_is_generated,
            level: node.level,
            heading: node.heading,
            columns: (node.columns > 1).then_some(node.columns),
            attributes: node.attributes.index(),
            runs,
            pages: document.pages_in(marked).iter().map(|&(at, page)| (offset(at), page)).collect(),
            objects: document.objects_in(own).iter().map(object).collect(),
            anchor: story.and_then(|story| story.anchor).map(|at| document.objects_in(0..at).len()),
            slots: story.map_or_else(Vec::new, |story| story.slots.clone()),
        }
    }

    fn restore_block(
        &self,
        builder: &mut Builder,
        attributes: AttributesId,
        styles: &[StyleId],
        object_offsets: &mut Vec<usize>,
    ) -> Result<(), StoredError> {
        let label_bytes = self.text.chars().take(self.label).map(char::len_utf8).sum();
        let (label, written_from) = match self.generated {
            true => (Label::Generated(&self.text[..label_bytes]), self.label.saturating_add(1)),
            false => (Label::Typed(label_bytes), 0),
        };
        let (mut pages, mut runs) = (self.pages.iter().peekable(), self.runs.iter().peekable());
        let mut turn_pages = |builder: &mut Builder, offset: usize| {
            while let Some((_, page)) = pages.next_if(|(at, _)| *at <= offset) {
                builder.page(*page);
            }
        };
        turn_pages(builder, 0);
        builder.open_block(Block { label, level: self.level, heading: self.heading, attributes });
        let (mut objects, mut style) = (self.objects.iter(), StyleId::PLAIN);
        for (offset, c) in self.text.chars().enumerate().skip(written_from) {
            turn_pages(builder, offset);
            while let Some((_, next)) = runs.next_if(|(at, _)| *at <= offset) {
                style = *styles.get(*next).ok_or_else(|| malformed("a style is missing"))?;
            }
            if c != OBJECT {
                builder.push(c.encode_utf8(&mut [0; 4]), style);
                continue;
            }
            let stored = objects.next().ok_or_else(|| malformed("an object is missing"))?;
            let digest = u128::from_str_radix(&stored.digest, 16)
                .map_err(|_| malformed("a digest is wrong"))?;
            let mut object = Object::new(stored.kind, digest);
            object.printed = stored.printed.to_string();
            object.description = stored.description.to_string();
            object.length = stored.length;
            object_offsets.push(builder.push_object(object, style).start);
        }
        turn_pages(builder, usize::MAX);
        builder.close();
        Ok(())
    }
}
