//! Decides what each change puts on the pages of one version: which words it marks, and what its
//! note says.

use onediff_compare::{Comparison, Owner, Passage};
use onediff_model::{
    Change, ChangeKind, DetailKind, Document, HouseStyle, MarkKind, MarkStyle, NodeKind, OBJECT,
    Side, Span, ValueType,
};
use onediff_pages::{Places, Stretch};
use rustc_hash::FxHashMap;

use super::pen::Colour;

/// A label is marked with its block only if the text is more than so many times as long.
const TEXT_TO_A_LABEL: usize = 6;

/// How words on the page are marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Look {
    Inserted,
    Deleted,
    MovedHere,
    MovedAway,
    /// Only their appearance differs.
    Restyled,
}

impl Look {
    pub fn colour(self, style: &HouseStyle) -> Colour {
        self.in_style(style).colour
    }

    pub fn in_style(self, style: &HouseStyle) -> &MarkStyle {
        style.mark(match self {
            Look::Inserted => MarkKind::Inserted,
            Look::Deleted => MarkKind::Deleted,
            Look::MovedHere => MarkKind::MovedHere,
            Look::MovedAway => MarkKind::MovedAway,
            Look::Restyled => MarkKind::Formatted,
        })
    }

    /// The look of text that only `side` has.
    fn only_in(side: Side) -> Look {
        if side == Side::New { Look::Inserted } else { Look::Deleted }
    }
}

/// What the page itself cannot show.
#[derive(Clone, Debug)]
pub(super) struct Note {
    pub label: String,
    pub text: String,
    pub look: Look,
}

/// One change at one place.
#[derive(Clone, Debug)]
pub(super) struct Mark {
    pub change: usize,
    pub look: Look,
    /// The words that are marked; none where the other version has text and this one only a gap.
    pub stretches: Vec<Stretch>,
    /// Where it begins: the place of its caret, and of the line to its note.
    pub point: Stretch,
    pub note: Option<Note>,
    /// What a viewer's list of comments says.
    pub description: String,
}

impl Mark {
    /// A mark whose note describes the change, and quotes no words.
    fn described(
        change: &Change,
        look: Look,
        stretches: Vec<Stretch>,
        point: Stretch,
        label: &str,
        text: String,
    ) -> Mark {
        let description = format!("{label}: {text}");
        let note = Some(Note { label: label.to_owned(), text, look: Look::Restyled });
        Mark { change: change.id, look, stretches, point, note, description }
    }

    /// The colour of its caret, if the other version has text at its place.
    pub fn caret(&self, style: &HouseStyle) -> Option<Colour> {
        let look = self.note.as_ref()?.look;
        (self.stretches.is_empty() || look != self.look && look != Look::Restyled)
            .then_some(look.colour(style))
    }
}

struct Marker<'a> {
    side: Side,
    here: &'a Document,
    there: &'a Document,
    places: &'a Places,
    /// In the other version's order.
    passages: Vec<&'a Passage>,
    /// For each move, by its change, the offset here of the end that is elsewhere.
    far_ends: FxHashMap<usize, usize>,
}

/// The marks of all changes, in their order.
pub(super) fn marks(comparison: &Comparison, side: Side, places: &Places) -> Vec<Mark> {
    let script = comparison.script();
    let mut passages: Vec<&Passage> =
        script.passages().filter(|passage| !passage.spans[side.other()].is_empty()).collect();
    passages.sort_by_key(|passage| passage.spans[side.other()].start);
    let far_ends =
        script.passages().flat_map(|passage| &passage.edits).filter_map(|edit| match edit.owner {
            Owner::Move(index) if edit.spans[side].is_empty() => {
                Some((script.moves[index].change?, edit.spans[side].start))
            }
            _ => None,
        });
    let (here, there) = (comparison.document(side), comparison.document(side.other()));
    let marker = Marker { side, here, there, places, passages, far_ends: far_ends.collect() };
    let mut marks = Vec::with_capacity(comparison.changes().len());
    for change in comparison.changes() {
        match change.kind {
            ChangeKind::Move => marks.extend(marker.both_ends(change).into_iter().flatten()),
            _ => marks.extend(marker.mark(change)),
        }
    }
    marks
}

/// The text of `span` with its label if it is a whole block, and with objects by name.
fn wording(document: &Document, mut span: Span) -> String {
    if let [block] = document.blocks_in(span.clone())
        && document.node(*block).text == span
    {
        span.start = document.node(*block).span.start;
    }
    let mut objects = document.objects_in(span.clone()).iter();
    let mut text = String::new();
    for (index, part) in document.quote(span).split(OBJECT).enumerate() {
        if index > 0
            && let Some((_, object)) = objects.next()
        {
            text += &format!(
                "[{}]",
                if object.printed.is_empty() { object.name() } else { object.printed.clone() }
            );
        }
        text.extend(part.chars().map(|c| if c.is_whitespace() && c != '\n' { ' ' } else { c }));
    }
    text.trim().to_owned()
}

impl Marker<'_> {
    fn mark(&self, change: &Change) -> Option<Mark> {
        let (side, other) = (self.side, self.side.other());
        let stretches = self.places.stretches(self.with_label(change));
        let point = stretches
            .first()
            .map(|first| first.start())
            .or_else(|| self.gap(change, change.spans[side].start))?;
        let detail = change.detail.clone().unwrap_or_default();
        let own = self.words(change, side);
        let theirs = self.words(change, other);
        let (old, new) = if side == Side::Old { (&own, &theirs) } else { (&theirs, &own) };

        let is_about_words =
            !(old.is_empty() && new.is_empty()) && change.kind != ChangeKind::Format;
        let keeps_words = matches!(change.kind, ChangeKind::Format | ChangeKind::Attribute)
            && change.value_type.is_none();
        let is_only_objects = change.detail_kind == Some(DetailKind::Objects)
            && Side::all(|side| {
                change.text(side).chars().all(|c| c == OBJECT || c.is_whitespace())
            });
        if change.substantive && keeps_words || is_only_objects {
            // The detail says it all: "line through 12 words", "signature added".
            let look = if keeps_words {
                Look::Restyled
            } else if own.is_empty() {
                Look::only_in(other)
            } else {
                Look::only_in(side)
            };
            let label = if change.uncertain { "Uncertain" } else { "Changed" };
            return Some(Mark::described(change, look, stretches, point, label, detail));
        }
        if !is_about_words {
            let text = if detail.is_empty() { change.kind.name().to_owned() } else { detail };
            return Some(Mark::described(
                change,
                Look::Restyled,
                stretches,
                point,
                "Formatted",
                text,
            ));
        }
        let description = description(change, old, new);
        let label = note_label(change, side, own.is_empty());
        let note = match theirs.is_empty() {
            false => Some(Note { label, text: theirs, look: Look::only_in(other) }),
            // Text that is on no page, such as a comment's, can only be shown in a note.
            true if stretches.is_empty() => {
                let label = format!(
                    "{} ({})",
                    if side == Side::New { "Inserted" } else { "Deleted" },
                    change.story.name()
                );
                Some(Note { label, text: own, look: Look::only_in(side) })
            }
            true => change.uncertain.then(|| Note {
                label: "Uncertain".to_owned(),
                text: "may be a misreading".to_owned(),
                look: Look::Restyled,
            }),
        };
        Some(Mark {
            change: change.id,
            look: Look::only_in(side),
            stretches,
            point,
            note,
            description,
        })
    }

    /// The moved words, and a caret where the other version has them. Each names the other's place.
    fn both_ends(&self, change: &Change) -> [Option<Mark>; 2] {
        let stretches = self.places.stretches(change.spans[self.side].clone());
        let near = stretches.first().map(|first| first.start());
        let far = self.far_ends.get(&change.id).and_then(|&offset| self.gap(change, offset));
        let end =
            |side: Side, point: Stretch, opposite: Option<Stretch>, stretches: Vec<Stretch>| {
                let (label, look) = if side == Side::New {
                    ("Moved from", Look::MovedHere)
                } else {
                    ("Moved to", Look::MovedAway)
                };
                let clause = change
                    .quote(side.other())
                    .and_then(|quote| quote.clause.as_ref())
                    .map(|clause| format!("clause {clause}"));
                let page = opposite.map(|opposite| match opposite.page == point.page {
                    true if opposite.foot(0.0).y < point.foot(0.0).y => "above".to_owned(),
                    true => "below".to_owned(),
                    false => format!("page {}", opposite.page + 1),
                });
                let mut text = clause.into_iter().chain(page).collect::<Vec<_>>().join(", ");
                if stretches.is_empty() {
                    text += &format!(
                        " (“{}”)",
                        opening(&wording(self.there, change.spans[self.side.other()].clone()))
                    );
                }
                let description = format!("{label} {text}");
                Mark {
                    change: change.id,
                    look,
                    stretches,
                    point,
                    note: Some(Note { label: label.to_owned(), text, look }),
                    description,
                }
            };
        [
            near.map(|near| end(self.side, near, far, stretches)),
            far.map(|far| end(self.side.other(), far, near, Vec::new())),
        ]
    }

    /// What one version says in a change.
    fn words(&self, change: &Change, side: Side) -> String {
        let document = self.document(side);
        let span = change.spans[side].clone();
        if document.quote(span.clone()) == change.text(side) {
            wording(document, span)
        } else {
            change.text(side).to_owned()
        }
    }

    fn document(&self, side: Side) -> &Document {
        if side == self.side { self.here } else { self.there }
    }

    /// A block that only this version has brings its label, unless that would outweigh its words.
    fn with_label(&self, change: &Change) -> Span {
        let span = change.spans[self.side].clone();
        let block = self.here.block_at(span.start).map(|block| self.here.node(block));
        let is_alone = matches!(change.kind, ChangeKind::Insert | ChangeKind::Delete);
        let block = block.filter(|block| {
            is_alone && block.text == span && TEXT_TO_A_LABEL * block.label.len() < span.len()
        });
        block.map_or(span.start, |block| block.span.start)..span.end
    }

    /// The place for a caret at `offset`, where the other version has the change's text.
    fn gap(&self, change: &Change, offset: usize) -> Option<Stretch> {
        if offset < self.here.text().len() || change.story == NodeKind::Body {
            let block = self.here.block_at(offset);
            let opens_block = block.map(|block| self.here.node(block)).is_some_and(|block| {
                offset <= block.text.start
                    && offset > self.here.node(self.here.stories()[0].root).span.start
            });
            let story = block.map(|block| self.here.node(self.here.story_of(block).root));
            let is_past_story =
                story.is_some_and(|story| story.span.start == offset && story.kind != change.story);
            if story.is_some_and(|story| matches!(story.kind, NodeKind::Comment | NodeKind::Hidden))
                && !is_past_story
            {
                return self.places.edge_of_page(self.here.page_at(offset)?, false);
            }
            return self.places.point(offset, opens_block && !is_past_story);
        }
        // The story has no partner here. A note goes where its reference was, and a running line to
        // the page's edge.
        let start = change.spans[self.side.other()].start;
        let story = self.there.block_at(start).map(|block| self.there.story_of(block));
        match story.and_then(|story| self.counterpart(story.anchor?)) {
            Some(anchor) => self.places.point(anchor, false),
            None => self.places.edge_of_page(
                self.there.page_at(start).unwrap_or(1),
                change.story == NodeKind::Footer,
            ),
        }
    }

    /// The offset here that stands for one in the other version.
    fn counterpart(&self, offset: usize) -> Option<usize> {
        let other = self.side.other();
        let passage = self
            .passages
            .get(self.passages.partition_point(|passage| passage.spans[other].end <= offset))?;
        let (spans, owner) = passage.pieces().find(|(spans, _)| spans[other].contains(&offset))?;
        Some(spans[self.side].start + if owner.is_none() { offset - spans[other].start } else { 0 })
    }
}

/// What a viewer's list of comments says of a change from the `old` words to the `new`.
fn description(change: &Change, old: &str, new: &str) -> String {
    let is_number = change.value_type == Some(ValueType::Numbering);
    let description = match (old.is_empty(), new.is_empty()) {
        (true, _) => format!("Inserted: {new}"),
        (_, true) => format!("Deleted: {old}"),
        _ if is_number => format!("Renumbered from {old} to {new}"),
        _ => format!("Replaced “{old}” with “{new}”"),
    };
    if change.uncertain { format!("Uncertain. {description}") } else { description }
}

/// What stands before the other version's words in a note on the pages of `side`. `is_gap` says
/// that those pages have no words of their own there.
fn note_label(change: &Change, side: Side, is_gap: bool) -> String {
    let is_number = change.value_type == Some(ValueType::Numbering);
    let verb = match (side, is_gap) {
        (Side::New, true) => "Deleted",
        (Side::Old, true) => "Inserted",
        (Side::New, false) if is_number => "Was",
        (Side::Old, false) if is_number => "Now",
        (Side::New, false) => "Replaced",
        (Side::Old, false) => "Replaced by",
    };
    let mut label = verb.to_owned();
    if change.story != NodeKind::Body {
        label += &format!(" ({})", change.story.name());
    }
    if change.uncertain {
        label += " (uncertain)";
    }
    label
}

/// The first few words of a text.
fn opening(text: &str) -> String {
    const LENGTH: usize = 48;
    let line = text.lines().next().unwrap_or_default();
    let Some((end, _)) = line.char_indices().nth(LENGTH) else { return line.to_owned() };
    format!("{}…", &line[..line[..end].rfind(' ').unwrap_or(end)])
}
