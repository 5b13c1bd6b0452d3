//! Fixes the labels that Word counts, since it would count the deleted paragraphs too.
//!
//! Each numbered paragraph gets a list of its own, whose label is spelled out. So it keeps the
//! indent, the font and the tab of its level.

use std::collections::VecDeque;

use onediff_model::{Change, MarkKind, Marked, Pair, Side, ValueType};
use rustc_hash::FxHashMap;

use super::painter::{ChangeOf, Painter, change_at, mark_of, own_revision};
use crate::formatting::{Counters, Format, Numbering, Styles, list_place};
use crate::xml::{DECLARATION, Element, ElementId, Tag, Xml, escape};

/// What stands before one paragraph.
pub(super) struct Label<'n> {
    level: Element<'n>,
    /// The `w:ind` that it has from its level and its style.
    indent: String,
    text: String,
    mark: Option<Marked>,
    /// The new label, if `text` is the old one. It opens the paragraph's text.
    pub successor: Option<(String, Marked)>,
}

impl Label<'_> {
    pub fn run_properties(&self) -> Option<Element<'_>> {
        self.level.child(Tag::RunProperties)
    }
}

pub(super) struct Labels<'n> {
    part: Option<Element<'n>>,
    by_paragraph: FxHashMap<ElementId, Label<'n>>,
    /// The first id that no list or definition has.
    first_id: i64,
    /// The `w:lvl` of each new list, and its id.
    lists: FxHashMap<String, i64>,
}

/// The changes of labels, by their old and new text, in order.
fn renumberings(changes: &[Change]) -> FxHashMap<[String; 2], VecDeque<usize>> {
    let mut all = FxHashMap::<_, VecDeque<_>>::default();
    for change in changes.iter().filter(|change| change.value_type == Some(ValueType::Numbering)) {
        all.entry(Side::BOTH.map(|side| change.text(side).trim().to_owned()))
            .or_default()
            .push_back(change.id);
    }
    all
}

impl<'n> Labels<'n> {
    pub fn new<'a>(
        body: &Xml,
        styles: &mut Styles,
        numbering: &'n Numbering,
        changes: &[Change],
        change_of: ChangeOf<'a>,
    ) -> Self {
        let mut renumberings = renumberings(changes);
        let mut counters = Pair::<Counters>::default();
        let mut by_paragraph = FxHashMap::default();
        let paragraphs = body.root().outline(|own| own.tag() == Tag::Paragraph);
        for paragraph in paragraphs.filter(|own| own.tag() == Tag::Paragraph) {
            let whole = own_revision(paragraph).map(|own| mark_of(own, change_at(change_of, own)));
            let has_it =
                |side: Side| whole.is_none_or(|mark| mark.kind.is_gone() == (side == Side::Old));
            let Pair { old, new } = Pair::from_fn(|side| {
                has_it(side)
                    .then(|| count(paragraph, side, styles, numbering, &mut counters[side]))?
            });
            let texts = [&old, &new].map(|own| {
                own.as_ref().map_or(String::new(), |label| label.text.trim().to_owned())
            });
            let known =
                renumberings.get_mut(&texts).filter(|_| whole.is_none() && texts[0] != texts[1]);
            let change = known.and_then(VecDeque::pop_front);
            let mark = |kind| whole.unwrap_or(Marked { kind, change });
            let label = match (old, new) {
                (Some(_), Some(new)) if texts[0] == texts[1] || is_bullet(new.level) => new,
                (Some(old), Some(new)) if !is_bullet(old.level) => Label {
                    text: old.text,
                    mark: Some(mark(MarkKind::Deleted)),
                    successor: Some((new.text, mark(MarkKind::Inserted))),
                    ..new
                },
                (_, Some(new)) => Label { mark: Some(mark(MarkKind::Inserted)), ..new },
                (Some(old), None) => Label { mark: Some(mark(MarkKind::Deleted)), ..old },
                (None, None) => continue,
            };
            by_paragraph.insert(paragraph.id, label);
        }

        let part = numbering.xml.as_ref().map(|xml| xml.root());
        let ids = part
            .into_iter()
            .flat_map(Element::children)
            .filter_map(|own| own.number("w:numId").or(own.number("w:abstractNumId")));
        Labels {
            part,
            by_paragraph,
            first_id: ids.max().unwrap_or(0).saturating_add(1),
            lists: FxHashMap::default(),
        }
    }

    /// Leaves the labels to Word if it would count them all as they are.
    pub fn forget_if_unchanged(&mut self) {
        if self.by_paragraph.values().all(|label| label.mark.is_none()) {
            self.by_paragraph.clear();
        }
    }

    /// A paragraph's label, if it is fixed, and the `w:numPr` that prints it.
    pub fn take(
        &mut self,
        paragraph: ElementId,
        painter: &mut Painter<'_>,
        is_on_dark: bool,
    ) -> Option<(Label<'n>, String)> {
        let label = self.by_paragraph.remove(&paragraph)?;
        let own = |name: &str| label.level.named(name).map_or("", Element::markup);
        let mut level = "<w:lvl w:ilvl=\"0\"><w:start w:val=\"1\"/>".to_owned();
        if is_bullet(label.level) {
            level.extend(["w:numFmt", "w:suff", "w:lvlText", "w:lvlPicBulletId"].map(own));
        } else {
            level.extend([
                "<w:numFmt w:val=\"decimal\"/>",
                own("w:suff"),
                "<w:lvlText w:val=\"",
                &escape(&label.text),
                "\"/>",
            ]);
        }
        let settings = label.level.child(Tag::ParagraphProperties);
        let tabs =
            settings.and_then(|settings| settings.named("w:tabs")).map_or("", Element::markup);
        level.extend([own("w:lvlJc"), "<w:pPr>", tabs, &label.indent, "</w:pPr>"]);
        match label.mark {
            Some(mark) => painter.write(label.run_properties(), mark, is_on_dark, &mut level),
            None => level.push_str(own("w:rPr")),
        }
        let next = self.first_id.saturating_add(self.lists.len() as i64);
        let id = *self.lists.entry(level + "</w:lvl>").or_insert(next);
        Some((label, format!("<w:numPr><w:ilvl w:val=\"0\"/><w:numId w:val=\"{id}\"/></w:numPr>")))
    }

    /// The numbering part with the new lists, if there are any.
    pub fn into_numbering(self) -> Option<String> {
        let (root, first) = (self.part.filter(|_| !self.lists.is_empty())?, self.first_id);
        let (definitions, rest): (Vec<_>, Vec<_>) = root
            .children()
            .partition(|own| matches!(own.name(), "w:numPicBullet" | "w:abstractNum"));
        let mut out = DECLARATION.to_owned();
        root.open(&mut out);
        out.extend(definitions.into_iter().map(Element::markup));
        out += &format!(
            "<w:abstractNum w:abstractNumId=\"{first}\"><w:lvl w:ilvl=\"0\"><w:start w:val=\"1\"/>\
             <w:numFmt w:val=\"decimal\"/><w:lvlText w:val=\"\"/></w:lvl></w:abstractNum>"
        );
        out.extend(rest.into_iter().filter(|own| own.name() == "w:num").map(Element::markup));
        let mut lists: Vec<(String, i64)> = self.lists.into_iter().collect();
        lists.sort_by_key(|(_, id)| *id);
        for (level, id) in lists {
            out += &format!(
                "<w:num w:numId=\"{id}\"><w:abstractNumId w:val=\"{first}\"/>\
                 <w:lvlOverride w:ilvl=\"0\">{level}</w:lvlOverride></w:num>"
            );
        }
        root.close(&mut out);
        Some(out)
    }
}

fn is_bullet(level: Element<'_>) -> bool {
    level.value_of("w:numFmt").as_deref() == Some("bullet")
}

/// Counts a paragraph as one version has it.
fn count<'n>(
    paragraph: Element<'_>,
    side: Side,
    styles: &mut Styles,
    numbering: &'n Numbering,
    counters: &mut Counters,
) -> Option<Label<'n>> {
    let current = paragraph.child(Tag::ParagraphProperties);
    let earlier = current.and_then(|own| own.child(Tag::Change)?.child(Tag::ParagraphProperties));
    let settings = earlier.filter(|_| side == Side::Old).or(current);
    let style_id = settings.and_then(|own| own.value_of("w:pStyle")).unwrap_or_default();
    let format = Format {
        list: list_place(settings),
        style: styles.inherited(&style_id, true, None),
        ..Format::default()
    };
    let (id, depth) = numbering.place(&format)?;
    let level = numbering.level_element(id, depth)?;
    let stated =
        level.child(Tag::RunProperties).and_then(|own| own.value_of("w:lang")).map(String::from);
    let language = stated.or_else(|| styles.language(&format.style.id)).unwrap_or_default();
    let text = counters.next_label(numbering, id, depth, &language)?;

    // A style that names a list overrules its indents, and a paragraph that does overrules the style's.
    let mut layers = Vec::new();
    for own in styles.lineage(&format.style.id).filter(|_| format.list.id.is_none()) {
        let settings = own.child(Tag::ParagraphProperties);
        layers.extend(settings);
        if list_place(settings).id.is_some() {
            break;
        }
    }
    let indent = indent(layers.into_iter().chain(level.child(Tag::ParagraphProperties)));
    Some(Label { level, indent, text, mark: None, successor: None })
}

/// The `w:ind` that some `w:pPr` add up to, of which the first prevails.
fn indent<'x>(layers: impl Iterator<Item = Element<'x>>) -> String {
    let mut taken: Vec<&str> = Vec::new();
    let mut markup = "<w:ind".to_owned();
    for (name, value) in layers.filter_map(|own| own.named("w:ind")).flat_map(Element::attributes) {
        let meaning = match name {
            "w:firstLine" => "w:hanging",
            "w:start" => "w:left",
            other => other,
        };
        if !taken.contains(&meaning) {
            taken.push(meaning);
            markup += &format!(" {name}=\"{value}\"");
        }
    }
    markup + "/>"
}
