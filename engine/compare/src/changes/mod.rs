//! Turns drafts, which are tokens, into the script, which is bytes, and into the list of changes.

mod appearance;
mod extents;
mod gaps;

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::align::Planned;
use crate::edits::{Draft, Hunk, Relocation, Role};
use crate::tokens::Corpus;
use crate::*;

/// The script, and what it reports and hides.
#[derive(Default)]
pub(crate) struct Record {
    pub script: Script,
    pub changes: Vec<Change>,
    pub ledger: BTreeMap<Category, usize>,
}

/// How the passages are recorded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grain {
    Hunks,
    /// One edit for each passage that differs.
    Passages,
}

pub(crate) fn record(
    corpus: &Corpus,
    steps: &[Planned],
    drafts: &[Draft],
    moves: &[Relocation],
    grain: Grain,
) -> Record {
    let extents: Vec<_> =
        drafts.par_iter().with_min_len(512).map(|draft| extents::extents(corpus, draft)).collect();
    let mut ends = vec![Pair::<Span>::default(); moves.len()];
    for (hunk, extent) in
        drafts.iter().zip(&extents).flat_map(|(draft, extents)| draft.hunks.iter().zip(extents))
    {
        if let (Role::Moved(index), Some(side), Grain::Hunks) = (hunk.role, hunk.only_side(), grain) {
            ends[index][side] = extent[side].clone();
        }
    }
    let unwritten = |spans: Pair<Span>| Move { passage: Passage { spans, edits: Vec::new() }, change: None };
    let mut recorder = Recorder {
        corpus,
        moves,
        record: Record::default(),
        edits: Vec::new(),
        story: NodeKind::Body,
        is_story_paired: true,
        looks: FxHashMap::default(),
    };
    recorder.record.script.moves = ends.into_iter().map(unwritten).collect();
    let mut passages = drafts.iter().zip(&extents);
    for step in steps {
        let step = match step {
            Planned::Enter(nodes) => {
                if let (Some(old), Some(new)) = (nodes.old, nodes.new) {
                    recorder.compare_attributes(Pair::new(old, new));
                }
                Step::Enter(*nodes)
            }
            Planned::Leave => Step::Leave,
            Planned::Draft => {
                let Some((draft, extents)) = passages.next() else { continue };
                (recorder.story, recorder.is_story_paired) = (draft.story, draft.is_story_paired);
                Step::Passage(if grain == Grain::Hunks {
                    recorder.passage(draft, extents)
                } else {
                    recorder.coarse(draft)
                })
            }
        };
        recorder.record.script.steps.push(step);
    }
    recorder.compare_properties();
    if corpus.pictures_passed > 0 {
        *recorder.record.ledger.entry(Category::Pictures).or_default() += corpus.pictures_passed;
    }
    recorder.record
}

struct Recorder<'r, 'a> {
    corpus: &'a Corpus<'a>,
    moves: &'r [Relocation],
    record: Record,
    /// Those of the passage in hand.
    edits: Vec<Edit>,
    story: NodeKind,
    is_story_paired: bool,
    looks: FxHashMap<Pair<StyleId>, Option<appearance::Look>>,
}

fn kind_of(spans: &Pair<Span>) -> ChangeKind {
    match (spans.old.is_empty(), spans.new.is_empty()) {
        (true, _) => ChangeKind::Insert,
        (_, true) => ChangeKind::Delete,
        _ => ChangeKind::Replace,
    }
}

fn between(from: &Pair<Span>, to: &Pair<Span>) -> Pair<Span> {
    Pair::from_fn(|side| from[side].end..to[side].start)
}

fn points(at: Pair<usize>) -> Pair<Span> {
    at.map(|at| at..at)
}

impl<'a> Recorder<'_, 'a> {
    fn texts(&self, spans: &Pair<Span>) -> Pair<&'a str> {
        Pair::from_fn(|side| &self.corpus.document(side).text()[spans[side].clone()])
    }

    fn edit(&mut self, spans: Pair<Span>, owner: Owner) {
        if !spans.old.is_empty() || !spans.new.is_empty() {
            self.edits.push(Edit { spans, owner });
        }
    }

    /// Adds a change that quotes `spans`, and gives it for its details to be filled in.
    fn change(&mut self, kind: ChangeKind, spans: &Pair<Span>) -> &mut Change {
        let Pair { old, new } = Pair::from_fn(|side| {
            let document = self.corpus.document(side);
            let text = document.quote(spans[side].clone());
            let objects = document.objects_in(spans[side].clone()).iter().map(|(_, object)| object);
            let withheld = objects.filter(|object| object.kind == ObjectKind::Withheld);
            let withheld = withheld.map(|object| object.length).reduce(|sum, length| sum + length);
            (!spans[side].is_empty()).then(|| Quote { text, withheld, ..Quote::default() })
        });
        let (id, story, spans) = (self.record.changes.len(), self.story, spans.clone());
        let change = Change {
            id,
            kind,
            value_type: None,
            substantive: false,
            obligation: false,
            uncertain: false,
            old,
            new,
            detail: None,
            story,
            spans,
        };
        self.record.changes.push_mut(change)
    }

    /// Whether differences of `category` are only counted; if so, counts one.
    fn counts(&mut self, category: Category) -> bool {
        let is_hidden = self.corpus.settings.hides(category);
        if is_hidden {
            *self.record.ledger.entry(category).or_default() += 1;
        }
        is_hidden
    }

    /// Adds an edit that a preset may hide.
    fn minor(&mut self, spans: Pair<Span>, category: Category) {
        let category = if self.story == NodeKind::Comment { Category::Comments } else { category };
        let owner = if self.counts(category) {
            Owner::Ledger(category)
        } else {
            let change = self.change(kind_of(&spans), &spans);
            change.detail = Some(category.name().replace('-', " "));
            Owner::Change(change.id)
        };
        self.edit(spans, owner);
    }

    fn coarse(&mut self, draft: &Draft) -> Passage {
        let spans = extents::editable(self.corpus, draft);
        if self.texts(&spans).old != self.texts(&spans).new
            || !self.can_share(&spans)
            || !draft.hunks.is_empty()
        {
            let change = self.change(kind_of(&spans), &spans);
            change.substantive = true;
            let owner = Owner::Change(change.id);
            self.edit(spans, owner);
        }
        Passage { spans: draft.spans.clone(), edits: std::mem::take(&mut self.edits) }
    }

    fn passage(&mut self, draft: &Draft, extents: &[Pair<Span>]) -> Passage {
        let editable = extents::editable(self.corpus, draft);
        let (mut done, mut token) =
            (points(editable.as_ref().map(|span| span.start)), draft.tokens.as_ref().map(|t| t.start));
        for (hunk, extent) in draft.hunks.iter().zip(extents) {
            self.shared(
                draft,
                between(&done, extent),
                Pair::from_fn(|side| token[side]..hunk.starts()[side]),
            );
            self.hunk(hunk, extent.clone());
            (done, token) = (extent.clone(), hunk.ends());
        }
        let end = points(editable.map(|span| span.end));
        self.shared(draft, between(&done, &end), Pair::from_fn(|side| token[side]..draft.tokens[side].end));
        let last =
            Pair::from_fn(|side| self.corpus.document(side).blocks_in(draft.spans[side].clone()).last());
        if let (Some(&old), Some(&new)) = (last.old, last.new) {
            self.compare_attributes(Pair::new(old, new));
        }
        Passage { spans: draft.spans.clone(), edits: std::mem::take(&mut self.edits) }
    }

    fn hunk(&mut self, hunk: &Hunk, extent: Pair<Span>) {
        let corpus = self.corpus;
        let quoted = Pair::from_fn(|side| match hunk.tokens[side].is_empty() {
            true => extent[side].clone(),
            false => corpus.versions[side].span(&hunk.tokens[side]),
        });
        match hunk.role {
            Role::Hidden(category) | Role::HiddenWithGaps(category) => return self.minor(extent, category),
            Role::Moved(index) => {
                let is_destination = !hunk.tokens.new.is_empty();
                self.edit(extent, Owner::Move(index));
                if is_destination {
                    self.relocation(index);
                }
                return;
            }
            _ if self.story == NodeKind::Comment => return self.minor(extent, Category::Comments),
            _ if self.was_never_exported(hunk) => return self.minor(extent, Category::HiddenText),
            _ if appearance::are_alike_pictures(corpus, &quoted) || self.faces_scan(hunk) => {
                return self.minor(extent, Category::Pictures);
            }
            Role::Text | Role::Entity => {}
        }
        // What only one side's pages carry was put there by whoever printed or signed them.
        let is_imprint = corpus.is_inferred && self.story.is_furniture() && !self.is_story_paired;
        let is_repeat = self.repeats_running_line(hunk);
        let capitals = inferred::capitals(corpus, &quoted);
        let change = self.change(kind_of(&quoted), &quoted);
        change.substantive =
            !is_imprint && !is_repeat && capitals.is_none() && change.story != NodeKind::Hidden;
        change.detail = appearance::object_names(corpus, &quoted)
            .or(capitals.or(is_repeat.then_some("as in another section")).map(str::to_owned));
        let id = change.id;
        self.edit(Pair::from_fn(|side| extent[side].start..quoted[side].start), Owner::Frame(id));
        self.edit(quoted.clone(), Owner::Change(id));
        self.edit(Pair::from_fn(|side| quoted[side].end..extent[side].end), Owner::Frame(id));
    }

    /// Whether the hunk is a Word file's hidden text, which no PDF or text made from that file would have.
    fn was_never_exported(&self, hunk: &Hunk) -> bool {
        let is_word = |side: Side| self.corpus.document(side).formatting() == Formatting::Full;
        self.story == NodeKind::Hidden
            && hunk.only_side().is_some_and(|side| is_word(side) && !is_word(side.other()))
    }

    /// Whether the hunk is only pictures that the other version lacks because it is a scan, which yields none.
    fn faces_scan(&self, hunk: &Hunk) -> bool {
        hunk.only_side().is_some_and(|side| {
            let (own, other) = (&self.corpus.versions[side], self.corpus.document(side.other()));
            let is_picture = |token| {
                own.document
                    .object_at(own.start(token))
                    .is_some_and(|object| object.kind == ObjectKind::Picture)
            };
            (other.structure(), other.formatting()) == (Structure::Inferred, Formatting::None)
                && hunk.tokens[side].clone().all(is_picture)
        })
    }

    /// Editors give a section its own copy of the header or footer that it used to inherit, and take it away again.
    fn repeats_running_line(&self, hunk: &Hunk) -> bool {
        let is_lone = matches!(self.story, NodeKind::Header | NodeKind::Footer) && !self.is_story_paired;
        hunk.only_side().filter(|_| is_lone && !self.corpus.is_inferred).is_some_and(|side| {
            let (own, other) = (&self.corpus.versions[side], &self.corpus.versions[side.other()]);
            let content = own.content(own.document.story_of(own.block_of(hunk.tokens[side].start)).root);
            let mut roots = other.document.stories().iter().map(|story| story.root);
            roots.any(|root| other.document.node(root).kind == self.story && other.content(root) == content)
        })
    }

    fn relocation(&mut self, index: usize) {
        let (corpus, relocation) = (self.corpus, &self.moves[index]);
        let (spans, text) = (self.record.script.moves[index].passage.spans.clone(), &relocation.draft.spans);
        let outer = std::mem::take(&mut self.edits);
        let change = (!relocation.is_layout || !self.counts(Category::Layout)).then(|| {
            let change = self.change(ChangeKind::Move, text);
            change.substantive = !relocation.is_layout;
            change.id
        });
        let are_blocks = Side::BOTH.iter().all(|&side| {
            let document = corpus.document(side);
            document.text()[spans[side].clone()].ends_with(MARK)
                && document
                    .block_at(spans[side].start)
                    .is_some_and(|b| document.node(b).span.start == spans[side].start)
        });
        let owner = change.map_or(Owner::Ledger(Category::Layout), Owner::Frame);
        let mut draft = relocation.draft.clone();
        if are_blocks {
            draft.spans = spans.clone();
        } else {
            self.edit(Pair::from_fn(|side| spans[side].start..text[side].start), owner);
        }
        self.edits = self.passage(&draft, &extents::extents(corpus, &draft)).edits;
        self.edit(Pair::from_fn(|side| draft.spans[side].end..spans[side].end), owner);
        let edits = std::mem::replace(&mut self.edits, outer);
        self.record.script.moves[index] = Move { passage: Passage { spans, edits }, change };
    }
}
