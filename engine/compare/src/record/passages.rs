//! Records one passage: its hunks, the shared text between them, and the moves that end in it.

use onediff_model::{Category, ChangeKind, DetailKind, MARK, NodeKind, OBJECT, Pair, Side, Span};

use super::pictures::{self, Judgement};
use super::recorder::{Recorder, at_end, at_start, between, kind_of};
use super::{extents, roles};
use crate::draft::{Draft, Hunk, Role, ends, starts, stretch};
use crate::imprints::Imprints;
use crate::script::{Move, Owner, Passage};
use crate::wording;

impl Recorder<'_, '_> {
    /// Records all that differs in a draft as one change.
    pub(super) fn whole_passage(&mut self, draft: &Draft) -> Passage {
        let spans = extents::editable(self.corpus, draft);
        if self.needs_edit(&spans) || !draft.hunks.is_empty() {
            let change = self.change(kind_of(&spans), &spans);
            change.substantive = true;
            let owner = Owner::Change(change.id);
            self.edit(spans, owner);
        }
        Passage { spans: draft.spans.clone(), edits: std::mem::take(&mut self.edits) }
    }

    /// `extents` are the bytes of the draft's hunks.
    pub(super) fn passage(&mut self, draft: &Draft, extents: &[Pair<Span>]) -> Passage {
        let editable = extents::editable(self.corpus, draft);
        let mut done = at_start(&editable);
        let mut next = starts(&draft.tokens);
        for (hunk, extent) in draft.hunks.iter().zip(extents) {
            self.shared(draft, between(&done, extent), stretch(next, hunk.starts()));
            self.hunk(draft, hunk, extent.clone());
            done = extent.clone();
            next = hunk.ends();
        }
        self.shared(draft, between(&done, &at_end(&editable)), stretch(next, ends(&draft.tokens)));

        let last = Pair::from_fn(|side| {
            self.corpus.document(side).blocks_in(draft.spans[side].clone()).last()
        });
        if let Pair { old: Some(&old), new: Some(&new) } = last {
            self.compare_attributes(Pair::new(old, new));
        }
        Passage { spans: draft.spans.clone(), edits: std::mem::take(&mut self.edits) }
    }

    fn hunk(&mut self, draft: &Draft, hunk: &Hunk, extent: Pair<Span>) {
        let corpus = self.corpus;
        let quoted = Pair::from_fn(|side| match hunk.tokens[side].is_empty() {
            true => extent[side].clone(),
            false => corpus.versions[side].span(&hunk.tokens[side]),
        });
        match hunk.role {
            Role::Hidden(category) | Role::HiddenWithGaps(category) => self.minor(extent, category),
            Role::RowNumber => self.row_number(draft, extent),
            Role::Border => {
                let kind =
                    if hunk.tokens.new.is_empty() { ChangeKind::Split } else { ChangeKind::Merge };
                let owner = Owner::Change(self.change(kind, &extent).id);
                self.edit(extent, owner);
            }
            Role::Capitals(side) => {
                let change = self.change(ChangeKind::Replace, &quoted);
                change.set_detail(
                    DetailKind::Capitals,
                    wording::switched("capitals", side == Side::New),
                );
                let owner = Owner::Change(change.id);
                self.edit(extent, owner);
            }
            Role::Moved(index) => {
                self.edit(extent, Owner::Move(index));
                if !hunk.tokens.new.is_empty() {
                    self.relocation(index);
                }
            }
            // Only the height of a digit has cut the same characters into other tokens.
            Role::Text | Role::Entity if self.is_only_recut(hunk, &extent) => {
                self.compare_looks(extent)
            }
            Role::Text | Role::Entity => {
                if let Some(category) = roles::minor_category(corpus, self.story, hunk) {
                    return self.minor(extent, category);
                }
                match pictures::judgement(corpus, hunk, &quoted) {
                    Judgement::Alike => self.minor(extent, Category::Pictures),
                    _ if roles::is_respaced(corpus, &quoted) && extent == quoted => {
                        self.listed(extent, Category::Typography)
                    }
                    judgement => self.reported(hunk, extent, quoted, judgement),
                }
            }
        }
    }

    fn is_only_recut(&self, hunk: &Hunk, extent: &Pair<Span>) -> bool {
        hunk.only_side().is_none()
            && hunk.tokens.old.len() != hunk.tokens.new.len()
            && !self.needs_edit(extent)
            && !self.corpus.texts(extent).old.contains(OBJECT)
    }

    /// Adds the change that quotes `quoted`. The rest of `extent` is its frame.
    fn reported(
        &mut self,
        hunk: &Hunk,
        extent: Pair<Span>,
        quoted: Pair<Span>,
        judgement: Judgement,
    ) {
        let corpus = self.corpus;
        let is_lone = !self.is_story_paired;
        let is_imprint = is_lone && corpus.is_inferred && self.is_harmless_imprint(hunk);
        let is_incomparable = judgement == Judgement::Incomparable;
        let is_repeat = is_lone && roles::repeats_running_line(corpus, self.story, hunk);

        let change = self.change(kind_of(&quoted), &quoted);
        change.substantive =
            !is_imprint && !is_repeat && !is_incomparable && change.story != NodeKind::Hidden;
        change.uncertain = is_incomparable || judgement == Judgement::Doubtful;
        if let Some(names) = pictures::description(corpus, hunk, &quoted) {
            let names = if is_incomparable { wording::incomparable(&names) } else { names };
            change.set_detail(DetailKind::Objects, names);
        } else if let Some(side) = hunk.only_side().filter(|side| !quoted[side.other()].is_empty())
        {
            change.set_detail(
                DetailKind::Formatting,
                wording::switched(wording::PAGE_FIELD, side == Side::Old),
            );
        } else if is_repeat {
            change.set_detail(DetailKind::RepeatedRunningLine, wording::REPEATED_RUNNING_LINE);
        }
        let id = change.id;
        self.edit(between(&at_start(&extent), &quoted), Owner::Frame(id));
        self.edit(quoted.clone(), Owner::Change(id));
        self.edit(between(&quoted, &at_end(&extent)), Owner::Frame(id));
    }

    fn is_harmless_imprint(&self, hunk: &Hunk) -> bool {
        let Some(side) = hunk.only_side().filter(|_| self.story.is_furniture()) else {
            return false;
        };
        let imprints = self.imprints.get_or_init(|| Imprints::new(self.corpus, self.drafts));
        imprints.are_harmless(self.corpus, side, &hunk.tokens[side])
    }

    /// Records a move, and the edits that were made on the way.
    fn relocation(&mut self, index: usize) {
        let corpus = self.corpus;
        let relocation = &self.moves[index];
        let spans = self.record.script.moves[index].passage.spans.clone();
        let outer = std::mem::take(&mut self.edits);

        let mut id = self.extend_moved_row(&relocation.draft.spans);
        if id.is_none() && (!relocation.is_layout || !self.try_ledger(Category::Layout)) {
            let change = self.change(ChangeKind::Move, &relocation.draft.spans);
            change.substantive = !relocation.is_layout;
            id = Some(change.id);
            self.last_move = id;
        }
        let frame = id.map_or(Owner::Ledger(Category::Layout), Owner::Frame);
        let are_blocks = Side::all(|side| {
            let document = corpus.document(side);
            let first = document.block_at(spans[side].start).map(|block| document.node(block));
            first.is_some_and(|first| first.span.start == spans[side].start)
                && document.text()[spans[side].clone()].ends_with(MARK)
        });
        let mut draft = relocation.draft.clone();
        if are_blocks {
            draft.spans = spans.clone();
        }
        self.edit(between(&at_start(&spans), &draft.spans), frame);
        self.edits = self.passage(&draft, &extents::extents(corpus, &draft)).edits;
        self.edit(between(&draft.spans, &at_end(&spans)), frame);

        self.compare_moved_cells(&relocation.draft.spans);

        let edits = std::mem::replace(&mut self.edits, outer);
        self.record.script.moves[index] = Move { passage: Passage { spans, edits }, change: id };
    }
}
