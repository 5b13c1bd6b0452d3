//! Decides which white space, labels and marks go with each hunk.

use crate::edits::{Draft, Hunk, Role};
use crate::tokens::Corpus;
use crate::{MARK, Pair, Side, Span};

/// The bytes of each of a draft's hunks, with their frames. They are in order and do not overlap.
pub(super) fn extents(corpus: &Corpus, draft: &Draft) -> Vec<Pair<Span>> {
    let mut placer = Placer { corpus, draft, free: editable(corpus, draft) };
    draft.hunks.iter().map(|hunk| placer.place(hunk)).collect()
}

/// A draft's spans, without the last marks where those must stand for each other.
pub(super) fn editable(corpus: &Corpus, draft: &Draft) -> Pair<Span> {
    let ends_in_mark = |side: Side| corpus.document(side).text()[draft.spans[side].clone()].ends_with(MARK);
    let kept = usize::from(!corpus.is_inferred && Side::BOTH.into_iter().all(ends_in_mark));
    draft.spans.as_ref().map(|span| span.start..span.end - kept)
}

struct Placer<'p, 'a> {
    corpus: &'a Corpus<'a>,
    draft: &'p Draft,
    /// What no hunk has taken yet.
    free: Pair<Span>,
}

impl Placer<'_, '_> {
    fn place(&mut self, hunk: &Hunk) -> Pair<Span> {
        let wide = Pair::from_fn(|side| {
            let wide = self.corpus.versions[side].with_gaps(
                &hunk.tokens[side],
                &self.draft.tokens[side],
                &self.free[side],
            );
            wide.start.max(self.free[side].start)..wide.end
        });
        let extent = match hunk.only_side() {
            _ if matches!(hunk.role, Role::HiddenWithGaps(_)) => wide,
            Some(side) => self.place_alone(hunk, side, wide),
            None => Pair::from_fn(|side| self.corpus.versions[side].span(&hunk.tokens[side])),
        };
        Side::BOTH.into_iter().for_each(|side| self.free[side].start = extent[side].end);
        extent
    }

    fn place_alone(&self, hunk: &Hunk, side: Side, wide: Pair<Span>) -> Pair<Span> {
        let (version, tokens) = (&self.corpus.versions[side], &hunk.tokens[side]);
        let (text, opposite) = (version.document.text(), self.corpus.document(side.other()).text());
        let (own, gap) = (version.span(tokens), wide[side.other()].clone());
        let at = |span: Span, point: usize| Pair::facing(side, span, point..point);
        if version.is_whole_blocks(tokens) {
            let block = |token: usize| &version.document.node(version.block_of(token)).span;
            let blocks = block(tokens.start).start.max(wide[side].start)
                ..block(tokens.end - 1).end.min(wide[side].end);
            // A block that was only emptied, or filled, keeps its label and its mark.
            let is_emptied = !self.corpus.is_inferred
                && blocks == self.free[side]
                && !self.draft.spans[side.other()].is_empty();
            if !is_emptied {
                let after_mark = opposite[gap.clone()].rfind(MARK).map(|mark| gap.start + mark + 1);
                return at(blocks, after_mark.unwrap_or(gap.start));
            }
        }
        let (before, after) = (&text[wide[side].start..own.start], &text[own.end..wide[side].end]);
        let is_space = |gap: &str| gap.chars().all(|c| c.is_whitespace() && c != MARK);
        let opens_block = version.tokens_of(version.block_of(tokens.start)).start == tokens.start;
        let ends_block = version.tokens_of(version.block_of(tokens.end - 1)).end == tokens.end;
        if opens_block || !ends_block && before == &opposite[gap.clone()] {
            at(own.start..if is_space(after) { wide[side].end } else { own.end }, gap.end)
        } else if is_space(before) {
            at(wide[side].start..own.end, gap.start)
        } else {
            at(own, gap.start)
        }
    }
}
