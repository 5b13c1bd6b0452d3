//! Fixes the labels that Word counts, since it would count the deleted paragraphs too.
//!
//! Each numbered paragraph gets a list of its own, whose label is spelled out. So it keeps the
//! indent, the font and the tab of its level.

use onediff_compare::Comparison;
use onediff_model::{Change, ChangeKind, MarkKind, Marked, NodeId, Pair, Side, ValueType};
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
    pub mark: Option<Marked>,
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

/// One paragraph, with the label that each version prints before its words.
struct Counted<'n> {
    paragraph: ElementId,
    /// The mark of the whole paragraph, if only one version has it.
    whole: Option<Marked>,
    labels: Pair<Option<Label<'n>>>,
}

/// Counts the paragraphs of the body as each version has them.
fn count_all<'n>(
    body: &Xml,
    styles: &mut Styles,
    numbering: &'n Numbering,
    change_of: ChangeOf<'_>,
) -> Vec<Counted<'n>> {
    let mut counters = Pair::<Counters>::default();
    let mut all: Vec<Counted<'n>> = Vec::new();
    // A label is counted at a paragraph's end, and printed before the first of its parts.
    let mut first_parts = Pair::<Option<usize>>::default();
    for paragraph in body.root().outermost(Tag::Paragraph) {
        let revision = own_revision(paragraph).map(|own| (own, change_at(change_of, own)));
        let mark = revision.map(|(own, change)| mark_of(own, change));
        let is_border = revision
            .and_then(|(_, change)| change)
            .is_some_and(|change| matches!(change.kind, ChangeKind::Split | ChangeKind::Merge));
        let position = all.len();
        all.push(Counted {
            paragraph: paragraph.id,
            whole: mark.filter(|_| !is_border),
            labels: Pair::new(None, None),
        });
        for side in Side::BOTH {
            if mark.is_none_or(|mark| mark.kind.is_gone() == (side == Side::Old)) {
                let holder = first_parts[side].take().unwrap_or(position);
                all[holder].labels[side] =
                    count(paragraph, side, styles, numbering, &mut counters[side]);
            } else if is_border {
                first_parts[side].get_or_insert(position);
            }
        }
    }
    all
}

/// The labels that Word counts in the new version's body, each with its change if it has one.
fn listed_labels(comparison: &Comparison) -> Vec<(&str, Option<&Change>)> {
    let renumberings = comparison
        .changes()
        .iter()
        .filter(|change| change.value_type == Some(ValueType::Numbering) && change.new.is_some());
    let by_start: FxHashMap<usize, &Change> =
        renumberings.map(|change| (change.spans.new.start, change)).collect();
    let document = comparison.document(Side::New);
    let blocks = document
        .blocks_in(document.node(NodeId::BODY).span.clone())
        .iter()
        .map(|&block| document.node(block));
    let labels = blocks.filter(|block| block.label_is_generated).map(|block| &block.label);
    labels
        .map(|label| (document.text()[label.clone()].trim(), by_start.get(&label.start).copied()))
        .collect()
}

/// Puts the old labels right for a redline that lacks the paragraphs which were left out.
fn relabel(counted: &mut Counted<'_>, renumbering: Option<&Change>, comparison: &Comparison) {
    let Pair { old: Some(old), new } = &mut counted.labels else { return };
    let document = comparison.document(Side::Old);
    let deletion = counted.whole.and_then(|mark| comparison.changes().get(mark.change?));
    let block =
        renumbering.or(deletion).and_then(|change| document.block_at(change.spans.old.start));
    match (block, new) {
        (Some(block), _) => {
            document.text()[document.node(block).label.clone()].clone_into(&mut old.text)
        }
        (None, Some(new)) => old.text.clone_from(&new.text),
        (None, None) => {}
    }
}

impl<'n> Counted<'n> {
    /// Both versions' labels as one.
    fn into_label(self, change: Option<usize>) -> Option<Label<'n>> {
        let mark = |kind| self.whole.unwrap_or(Marked { kind, change });
        Some(match (self.labels.old, self.labels.new) {
            (Some(old), Some(new))
                if old.text.trim() == new.text.trim() || is_bullet(new.level) =>
            {
                new
            }
            (Some(old), Some(new)) if !is_bullet(old.level) => Label {
                text: old.text,
                mark: Some(mark(MarkKind::Deleted)),
                successor: Some((new.text, mark(MarkKind::Inserted))),
                ..new
            },
            (_, Some(new)) => Label { mark: Some(mark(MarkKind::Inserted)), ..new },
            (old, None) => Label { mark: Some(mark(MarkKind::Deleted)), ..old? },
        })
    }
}

impl<'n> Labels<'n> {
    pub fn new(
        body: &Xml,
        styles: &mut Styles,
        numbering: &'n Numbering,
        comparison: Option<&Comparison>,
        change_of: ChangeOf<'_>,
    ) -> Self {
        /// A hidden paragraph has a label in one list and not in the other, so each is sought so far
        /// ahead.
        const REACH: usize = 4;
        let listed = comparison.map(listed_labels).unwrap_or_default();
        let mut next = 0;
        let mut by_paragraph = FxHashMap::default();
        for mut counted in count_all(body, styles, numbering, change_of) {
            let new = counted.labels.new.as_ref().map(|label| label.text.trim());
            let ahead = listed[next..].iter().take(REACH).position(|(text, _)| Some(*text) == new);
            let renumbering = ahead.and_then(|ahead| listed[next + ahead].1);
            next += ahead.map_or(0, |ahead| ahead + 1);
            if let Some(comparison) = comparison.filter(|own| !own.left_out().is_empty()) {
                relabel(&mut counted, renumbering, comparison);
            }
            let paragraph = counted.paragraph;
            by_paragraph.extend(
                counted
                    .into_label(renumbering.map(|change| change.id))
                    .map(|label| (paragraph, label)),
            );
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
