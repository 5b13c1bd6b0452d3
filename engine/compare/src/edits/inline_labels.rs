//! Takes a label out of the edit beside it, where one reader of pages took it for words.
//!
//! `[(b) 30→60] days` is `[30→60] days`, if the new paragraph has the label `(b)`.

use onediff_model::{Category, Pair, Side};

use crate::draft::{Draft, Hunk, Role, stretch};
use crate::tokens::{Corpus, Token};

pub(super) fn set_apart(corpus: &Corpus, draft: &Draft, hunks: Vec<Hunk>) -> Vec<Hunk> {
    let hidden = |tokens| Hunk { tokens, role: Role::HiddenWithGaps(Category::Layout) };
    let mut parted = Vec::with_capacity(hunks.len());
    for hunk in hunks {
        let (start, end) = (hunk.starts(), hunk.ends());
        let sides = || Side::BOTH.into_iter().filter(|_| hunk.is_reported());
        if let Some(cut) = sides().find_map(|side| past_label(corpus, draft, &hunk, side)) {
            parted.push(hidden(stretch(start, cut)));
            parted.extend((cut != end).then(|| Hunk::new(stretch(cut, end))));
        } else if let Some(cut) = sides().find_map(|side| up_to_label(corpus, draft, &hunk, side)) {
            parted.extend([Hunk::new(stretch(start, cut)), hidden(stretch(cut, end))]);
        } else {
            parted.push(hunk);
        }
    }
    parted
}

/// The label that is all that stands before a token of the draft.
fn label_before<'a>(
    corpus: &Corpus<'a>,
    draft: &Draft,
    side: Side,
    token: Token,
) -> Option<&'a str> {
    let version = &corpus.versions[side];
    let gap = version.with_gaps(&token.border(), &draft.tokens[side], &draft.spans[side]);
    let text = version.document.text()[gap].trim();
    if !draft.tokens[side].contains(token) || !text.contains(char::is_alphanumeric) {
        return None;
    }
    let label = version.document.node(version.block_of(token)).label.clone();
    (version.document.text()[label] == *text).then_some(text)
}

/// Where the hunk goes on, if on `side` it opens with the label that the other side has there.
fn past_label(corpus: &Corpus, draft: &Draft, hunk: &Hunk, side: Side) -> Option<Pair<Token>> {
    let start = hunk.starts();
    let label = label_before(corpus, draft, side.other(), start[side.other()])?;
    let mut ends = hunk.tokens[side].first(label.len()).map(|last| last + 1);
    let end = ends.find(|&end| spells(corpus, draft, side, [start[side], end], label))?;
    Some(Pair::facing(side, end, start[side.other()]))
}

/// The same, for a label at its end.
fn up_to_label(corpus: &Corpus, draft: &Draft, hunk: &Hunk, side: Side) -> Option<Pair<Token>> {
    let end = hunk.ends();
    let label = label_before(corpus, draft, side.other(), end[side.other()])?;
    let mut starts = hunk.tokens[side].clone().rev().take(label.len());
    let start = starts.find(|&start| spells(corpus, draft, side, [start, end[side]], label))?;
    Some(Pair::facing(side, start, end[side.other()]))
}

/// Whether these tokens are the label, with nothing but white space on either hand.
fn spells(
    corpus: &Corpus,
    draft: &Draft,
    side: Side,
    [start, end]: [Token; 2],
    label: &str,
) -> bool {
    let version = &corpus.versions[side];
    let span = version.with_gaps(&start.to(end), &draft.tokens[side], &draft.spans[side]);
    let text = &version.document.text()[span];
    text.trim() == label && text.ends_with(char::is_whitespace)
}
