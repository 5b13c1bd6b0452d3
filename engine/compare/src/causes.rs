//! Gives a number to each thing that a revision can stand for, and finds it by its place.

use onediff_model::{Category, Change, ChangeKind, DetailKind, NodeKind, Pair, Side, Span, Story};
use rustc_hash::FxHashMap;

use crate::cause::Cause;
use crate::comparison::Comparison;
use crate::script::{Edit, Owner};

/// The causes of one comparison.
pub struct Causes {
    changes: usize,
    /// The differences of the ledger. Their numbers follow those of the changes.
    counted: Vec<(Pair<Span>, Category)>,
    stories: Pair<usize>,
    /// The text that only one side has, in order.
    stretches: Pair<Vec<(Span, Cause)>>,
    /// The new text that has another look or link, in order.
    looks: Vec<(Span, Cause)>,
    /// The changes of attributes, by the kind of node and where its new text starts.
    attributes: FxHashMap<(NodeKind, usize), Vec<Cause>>,
    /// Those that cannot be decided apart, such as a move and an edit that was made on its way.
    pub(crate) ties: Vec<[Cause; 2]>,
}

fn abut(first: &Edit, next: &Edit) -> bool {
    Side::all(|side| first.spans[side].end == next.spans[side].start)
}

/// Those of an ordered list that share a byte with `span`.
fn overlapping<'c>(list: &'c [(Span, Cause)], span: &Span) -> &'c [(Span, Cause)] {
    let later = &list[list.partition_point(|(own, _)| own.end <= span.start)..];
    &later[..later.partition_point(|(own, _)| own.start < span.end)]
}

impl Causes {
    /// Numbers the causes of a comparison.
    pub fn new(comparison: &Comparison) -> Self {
        let mut causes = Causes {
            changes: comparison.changes.len(),
            counted: Vec::new(),
            stories: Pair::from_fn(|side| comparison.document(side).stories().len()),
            stretches: Pair::default(),
            looks: Vec::new(),
            attributes: FxHashMap::default(),
            ties: Vec::new(),
        };
        for edit in comparison.script.passages().flat_map(|passage| &passage.edits) {
            causes.add_edit(&edit.spans, edit.owner);
        }
        for moved in &comparison.script.moves {
            let layout = || Owner::Ledger(Category::Layout);
            let owner = moved.change.map_or_else(layout, Owner::Change);
            let whole = causes.number(&moved.passage.spans, owner);
            for (spans, owner) in moved.passage.pieces() {
                match (owner, whole) {
                    (None, Some(whole)) => causes.add_stretch(&spans, whole),
                    (Some(owner), _) => {
                        let inner =
                            causes.add_edit(&spans, owner).filter(|_| moved.change.is_some());
                        causes.ties.extend(whole.zip(inner).map(<[Cause; 2]>::from));
                    }
                    (None, None) => {}
                }
            }
        }
        comparison.changes.iter().for_each(|change| causes.add_look(change));
        for list in [&mut causes.stretches.old, &mut causes.stretches.new, &mut causes.looks] {
            list.sort_by_key(|(span, _)| span.start);
        }
        let moved = comparison.script.moves.iter().map(|moved| &moved.passage);
        for passage in comparison.script.passages().chain(moved) {
            passage.edits.chunk_by(abut).for_each(|run| causes.tie_crossed(run));
        }
        causes
    }

    /// A redline has a deletion before the insertion beside it. So if `a .` became `a.`, the stop
    /// cannot be accepted while the space is kept.
    fn tie_crossed(&mut self, run: &[Edit]) {
        let first = run.iter().position(|edit| !edit.spans.new.is_empty());
        let last = run.iter().rposition(|edit| !edit.spans.old.is_empty());
        let crossed = first.zip(last).and_then(|(first, last)| run.get(first..=last));
        for pair in crossed.unwrap_or_default().windows(2) {
            self.ties.push([self.of_edit(&pair[0]), self.of_edit(&pair[1])]);
        }
    }

    fn number(&mut self, spans: &Pair<Span>, owner: Owner) -> Option<Cause> {
        match owner {
            Owner::Change(id) | Owner::Frame(id) => Some(Cause::of_change(id)),
            Owner::Ledger(category) => {
                self.counted.push((spans.clone(), category));
                Some(Cause((self.changes + self.counted.len()) as u32))
            }
            Owner::Move(_) | Owner::LeftOut => None,
        }
    }

    fn add_edit(&mut self, spans: &Pair<Span>, owner: Owner) -> Option<Cause> {
        let cause = self.number(spans, owner)?;
        self.add_stretch(spans, cause);
        Some(cause)
    }

    fn add_stretch(&mut self, spans: &Pair<Span>, cause: Cause) {
        for side in Side::BOTH.into_iter().filter(|&side| !spans[side].is_empty()) {
            self.stretches[side].push((spans[side].clone(), cause));
        }
    }

    fn add_look(&mut self, change: &Change) {
        let cause = Cause::of_change(change.id);
        let kind = match change.detail_kind {
            Some(DetailKind::Attributes(kind)) if !kind.is_block() => kind,
            Some(DetailKind::Attributes(_) | DetailKind::Place) => NodeKind::Paragraph,
            _ if change.kind == ChangeKind::Format || change.is_link_address() => {
                return self.looks.push((change.spans.new.clone(), cause));
            }
            _ => return,
        };
        self.attributes.entry((kind, change.spans.new.start)).or_default().push(cause);
    }

    /// One more than the highest [`Cause::index`].
    pub fn count(&self) -> usize {
        1 + self.changes + self.counted.len() + self.stories.old + self.stories.new
    }

    /// The id of the change, if it is one.
    pub fn change(&self, cause: Cause) -> Option<usize> {
        cause.index().checked_sub(1).filter(|&id| id < self.changes)
    }

    pub(crate) fn counted(&self) -> impl Iterator<Item = (Cause, &Pair<Span>, Category)> {
        let numbers = (self.changes as u32 + 1..).map(Cause);
        numbers.zip(&self.counted).map(|(cause, (spans, category))| (cause, spans, *category))
    }

    /// That of the story at this position.
    pub fn of_story(&self, side: Side, story: usize) -> Cause {
        let earlier = if side == Side::New { self.stories.old } else { 0 };
        Cause((1 + self.changes + self.counted.len() + earlier + story) as u32)
    }

    pub(crate) fn stories<'c>(
        &'c self,
        comparison: &'c Comparison,
        side: Side,
    ) -> impl Iterator<Item = (Cause, &'c Story)> {
        let stories = comparison.document(side).stories().iter().enumerate();
        stories.map(move |(index, story)| (self.of_story(side, index), story))
    }

    pub(crate) fn of_edit(&self, edit: &Edit) -> Cause {
        let side = if edit.spans.old.is_empty() { Side::New } else { Side::Old };
        self.stretches(side, &edit.spans[side]).first().map_or(Cause::OTHER, |(_, cause)| *cause)
    }

    /// The deleted, inserted and moved text that `span` has a part of.
    pub fn stretches(&self, side: Side, span: &Span) -> &[(Span, Cause)] {
        overlapping(&self.stretches[side], span)
    }

    /// The changes of look or link that `span` of the new text has a part of.
    pub fn looks(&self, span: &Span) -> impl Iterator<Item = Cause> + use<'_> {
        overlapping(&self.looks, span).iter().map(|(_, cause)| *cause)
    }

    /// The changes to the attributes of the node whose new text starts at `offset`. Every block
    /// counts as a paragraph.
    pub fn attributes(&self, kind: NodeKind, offset: usize) -> &[Cause] {
        self.attributes.get(&(kind, offset)).map_or(&[], Vec::as_slice)
    }
}
