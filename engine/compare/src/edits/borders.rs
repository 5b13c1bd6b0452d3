//! Finds the labels that were only set at the head of a paragraph, or run into the text.
//!
//! In `pay; (c) insure`, the `(c)` is text. Once a paragraph begins there it is a label, and no
//! token.

use onediff_model::{Pair, Side};

use crate::draft::{Draft, Hunk, Role};
use crate::tokens::Corpus;

/// A label such as `12.3(a)(iv)` has no more tokens than this.
const LONGEST_LABEL: usize = 8;

pub(crate) fn find_borders(corpus: &Corpus, draft: &mut Draft) {
    for index in 0..draft.hunks.len() {
        if draft.stands_alone(index) && is_label_opposite(corpus, draft, &draft.hunks[index]) {
            draft.hunks[index].role = Role::Border;
        }
    }
}

fn is_label_opposite(corpus: &Corpus, draft: &Draft, hunk: &Hunk) -> bool {
    let Some(side) = hunk.only_side().filter(|_| hunk.is_reported()) else { return false };
    let is_inner = |side: Side| {
        draft.tokens[side].start < hunk.tokens[side].start
            && hunk.tokens[side].end < draft.tokens[side].end
    };
    if hunk.tokens[side].len() > LONGEST_LABEL || !is_inner(side) || !is_inner(side.other()) {
        return false;
    }
    let gaps = Pair::from_fn(|side| {
        corpus.versions[side].with_gaps(&hunk.tokens[side], &draft.tokens[side], &draft.spans[side])
    });
    let texts = corpus.texts(&gaps);
    texts.old.trim() == texts.new.trim()
}
