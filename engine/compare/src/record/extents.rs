//! Decides which white space, labels and marks go with each hunk.

use onediff_model::{MARK, Pair, Side, Span};

use crate::draft::{Draft, Hunk, Role};
use crate::tokens::Corpus;

/// The bytes of each of a draft's hunks, with their frames. They are in order and do not overlap.
pub(super) fn extents(corpus: &Corpus, draft: &Draft) -> Vec<Pair<Span>> {
    let mut placer = Placer { corpus, draft, free: editable(corpus, draft) };
    let takes_gaps = |hunk: &Hunk| matches!(hunk.role, Role::HiddenWithGaps(_));
    let mut extents = Vec::with_capacity(draft.hunks.len());
    for hunks in draft.hunks.split_inclusive(takes_gaps) {
        let gap_taker = hunks.last().filter(|last| takes_gaps(last));
        extents.extend(hunks.iter().map(|hunk| placer.place(hunk, gap_taker)));
    }
    extents
}

/// A draft's spans, without the last marks where those must stand for each other.
pub(super) fn editable(corpus: &Corpus, draft: &Draft) -> Pair<Span> {
    let texts = corpus.texts(&draft.spans);
    let kept = usize::from(!corpus.is_inferred && Side::all(|side| texts[side].ends_with(MARK)));
    draft.spans.as_ref().map(|span| span.start..span.end - kept)
}

fn is_space(gap: &str) -> bool {
    gap.chars().all(|c| c.is_whitespace() && c != MARK)
}

struct Placer<'p, 'a> {
    corpus: &'a Corpus<'a>,
    draft: &'p Draft,
    /// What no hunk has taken yet.
    free: Pair<Span>,
}

impl Placer<'_, '_> {
    /// `gap_taker` is the next hunk that is hidden together with its gaps.
    fn place(&mut self, hunk: &Hunk, gap_taker: Option<&Hunk>) -> Pair<Span> {
        let mut wide = Pair::from_fn(|side| {
            let wide = self.corpus.versions[side].with_gaps(
                &hunk.tokens[side],
                &self.draft.tokens[side],
                &self.free[side],
            );
            wide.start.max(self.free[side].start)..wide.end
        });
        let extent = match hunk.only_side() {
            _ if matches!(hunk.role, Role::HiddenWithGaps(_) | Role::Border | Role::RowNumber) => {
                wide
            }
            Some(side) => {
                // The gap may hold a label `(a)` that the later hunk has as words.
                let other = side.other();
                if gap_taker.is_some_and(|next| next.starts()[other] == hunk.ends()[other]) {
                    wide[other].end = wide[other].start;
                }
                self.place_against_page_number(hunk, side, &wide)
                    .unwrap_or_else(|| self.place_alone(hunk, side, wide))
            }
            None => self.corpus.spans(&hunk.tokens),
        };
        self.free.old.start = extent.old.end;
        self.free.new.start = extent.new.end;
        extent
    }

    /// Places a figure that is typed on `side` against the page number that stands for it on the
    /// other, which is no token.
    fn place_against_page_number(
        &self,
        hunk: &Hunk,
        side: Side,
        wide: &Pair<Span>,
    ) -> Option<Pair<Span>> {
        let version = &self.corpus.versions[side];
        let words = version.span(&hunk.tokens[side]);
        if self.corpus.is_inferred
            || !version.document.text()[words.clone()].chars().all(char::is_numeric)
        {
            return None;
        }
        let numbers = Pair::from_fn(|side| {
            let document = self.corpus.document(side);
            let mut runs = document.runs_in(wide[side].clone());
            let number =
                runs.find(|(run, style)| !run.is_empty() && document.style(*style).page_number);
            number.map(|(run, _)| run).filter(|run| !document.text()[run.clone()].contains(MARK))
        });
        let number = numbers[side.other()].clone().filter(|_| numbers[side].is_none())?;
        Some(Pair::facing(side, words, number))
    }

    /// Places a hunk that has tokens on `side` only. `wide` is it with the gaps on either hand.
    fn place_alone(&self, hunk: &Hunk, side: Side, wide: Pair<Span>) -> Pair<Span> {
        let version = &self.corpus.versions[side];
        let tokens = &hunk.tokens[side];
        let words = version.span(tokens);
        let gap = wide[side.other()].clone();
        let gap_text = &self.corpus.document(side.other()).text()[gap.clone()];
        let at = |span: Span, point: usize| Pair::facing(side, span, point..point);
        if version.is_whole_blocks(tokens) {
            let first = version.document.node(version.block_of(tokens.start));
            let last = version.document.node(version.block_of(tokens.end - 1));
            let blocks = first.span.start.max(wide[side].start)..last.span.end.min(wide[side].end);
            // A block that was only emptied, or filled, keeps its label and its mark.
            let is_emptied = !self.corpus.is_inferred
                && blocks == self.free[side]
                && !self.draft.spans[side.other()].is_empty();
            if !is_emptied {
                let after_mark = gap_text.rfind(MARK).map(|mark| gap.start + mark + 1);
                return at(blocks, after_mark.unwrap_or(gap.start));
            }
        }
        // One space goes with the words: the one after them if the other side has the one before.
        let before = &version.document.text()[wide[side].start..words.start];
        let after = &version.document.text()[words.end..wide[side].end];
        if version.opens_block(tokens) || !version.ends_block(tokens) && before == gap_text {
            at(words.start..if is_space(after) { wide[side].end } else { words.end }, gap.end)
        } else if is_space(before) {
            at(wide[side].start..words.end, gap.start)
        } else {
            at(words, gap.start)
        }
    }
}
