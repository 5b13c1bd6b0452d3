//! Collects edits, changes and the counts of the ledger.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use onediff_language::reversals;

use onediff_model::{
    Category, Change, ChangeKind, DetailKind, Document, NodeKind, ObjectKind, Pair, Quote, Side,
    Span, StyleId,
};
use rustc_hash::FxHashMap;

use super::looks::Look;
use super::shifts::Shifts;
use crate::align::Planned;
use crate::draft::{Draft, Relocation};
use crate::imprints::Imprints;
use crate::placement::Displacement;
use crate::script::{Edit, Owner, Script};
use crate::tokens::Corpus;
use crate::wording;

/// The script, and what it reports and hides.
#[derive(Default)]
pub(crate) struct Record {
    pub script: Script,
    pub changes: Vec<Change>,
    pub ledger: BTreeMap<Category, usize>,
}

pub(super) struct Recorder<'r, 'a> {
    pub corpus: &'a Corpus<'a>,
    pub steps: &'r [Planned],
    pub drafts: &'r [Draft],
    pub moves: &'r [Relocation],
    pub record: Record,
    /// Those of the passage in hand.
    pub edits: Vec<Edit>,
    pub story: NodeKind,
    pub is_story_paired: bool,
    /// How each two styles that have met differ.
    pub looks: FxHashMap<Pair<StyleId>, Option<Look>>,
    /// The last change of look, and what it was.
    pub last_look: Option<(usize, Look)>,
    /// The change of the last move.
    pub last_move: Option<usize>,
    /// Is made when a running line or stamp first needs it.
    pub imprints: OnceCell<Imprints>,
    /// Is made when two formulas first differ.
    pub shifts: OnceCell<Shifts<'a>>,
}

pub(super) fn kind_of(spans: &Pair<Span>) -> ChangeKind {
    match (spans.old.is_empty(), spans.new.is_empty()) {
        (true, _) => ChangeKind::Insert,
        (_, true) => ChangeKind::Delete,
        _ => ChangeKind::Replace,
    }
}

pub(super) fn between(from: &Pair<Span>, to: &Pair<Span>) -> Pair<Span> {
    Pair::from_fn(|side| from[side].end..to[side].start)
}

/// The empty spans at the starts of `spans`.
pub(super) fn at_start(spans: &Pair<Span>) -> Pair<Span> {
    spans.as_ref().map(|span| span.start..span.start)
}

/// The empty spans at their ends.
pub(super) fn at_end(spans: &Pair<Span>) -> Pair<Span> {
    spans.as_ref().map(|span| span.end..span.end)
}

pub(super) fn quote(document: &Document, span: &Span) -> Option<Quote> {
    if span.is_empty() {
        return None;
    }
    let mut quote = Quote::new(document.quote(span.clone()));
    for (_, object) in document.objects_in(span.clone()) {
        if object.kind == ObjectKind::Withheld {
            *quote.withheld.get_or_insert(0) += object.length;
        }
    }
    Some(quote)
}

impl<'a> Recorder<'_, 'a> {
    pub fn new(corpus: &'a Corpus<'a>) -> Self {
        Recorder {
            corpus,
            steps: &[],
            drafts: &[],
            shifts: OnceCell::new(),
            moves: &[],
            record: Record::default(),
            edits: Vec::new(),
            story: NodeKind::Body,
            is_story_paired: true,
            looks: FxHashMap::default(),
            last_look: None,
            last_move: None,
            imprints: OnceCell::new(),
        }
    }

    pub fn shifts(&self) -> &Shifts<'a> {
        self.shifts.get_or_init(|| Shifts::new(self.corpus, self.steps, self.moves))
    }

    pub fn edit(&mut self, spans: Pair<Span>, owner: Owner) {
        if !spans.old.is_empty() || !spans.new.is_empty() {
            self.edits.push(Edit { spans, owner });
        }
    }

    /// Adds a change that quotes `spans`, and gives it for its details to be filled in.
    pub fn change(&mut self, kind: ChangeKind, spans: &Pair<Span>) -> &mut Change {
        let mut change = Change::new(self.record.changes.len(), kind, self.story, spans.clone());
        change.old = quote(self.corpus.document(Side::Old), &spans.old);
        change.new = quote(self.corpus.document(Side::New), &spans.new);
        self.record.changes.push_mut(change)
    }

    /// Adds a change for each thing that stands in another place.
    pub fn displaced(&mut self, displacements: &[Displacement]) {
        for displacement in displacements {
            let change = self.change(ChangeKind::Attribute, &displacement.spans);
            change.story = displacement.story;
            change.substantive = true;
            change.set_detail(DetailKind::Place, &displacement.detail);
        }
    }

    /// Counts one difference in the ledger if its category is only counted, and says whether it is.
    pub fn try_ledger(&mut self, category: Category) -> bool {
        let is_hidden = self.corpus.settings.hides(category);
        if is_hidden {
            *self.record.ledger.entry(category).or_default() += 1;
        }
        is_hidden
    }

    /// Adds an edit that a preset may hide.
    pub fn minor(&mut self, spans: Pair<Span>, category: Category) {
        let category = if self.story == NodeKind::Comment { Category::Comments } else { category };
        let reversals =
            Pair::from_fn(|side| reversals(self.corpus.document(side).text(), spans[side].clone()));
        if reversals.old != reversals.new && !self.story.is_private() {
            let change = self.change(kind_of(&spans), &spans);
            change.substantive = true;
            change.set_detail(DetailKind::Direction, wording::DIRECTION);
            let owner = Owner::Change(change.id);
            return self.edit(spans, owner);
        }
        if self.try_ledger(category) {
            return self.edit(spans, Owner::Ledger(category));
        }
        self.listed(spans, category);
    }

    /// Adds a change that is not substantive, whatever the preset hides.
    pub fn listed(&mut self, spans: Pair<Span>, category: Category) {
        let change = self.change(kind_of(&spans), &spans);
        change.set_detail(DetailKind::Minor(category), wording::category(category));
        let owner = Owner::Change(change.id);
        self.edit(spans, owner);
    }
}
