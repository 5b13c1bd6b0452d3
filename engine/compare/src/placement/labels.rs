//! Finds the words that crossed a label, as in `shall (a) not sublet` and `shall not (a) sublet`.
//!
//! Pages are compared as one stream of words, in which a label is no token.

use onediff_model::{Pair, Side};

use super::displacement::Displacement;
use crate::draft::Draft;
use crate::tokens::{Class, Corpus, Token};
use crate::wording;

/// So many signs may stand between the two words around a label, as in `“Fees”: (a) rent`.
const SIGNS: usize = 3;

/// A label between two words that follow each other without one on the other side.
struct LoneLabel<'a> {
    side: Side,
    text: &'a str,
    /// The word after it.
    next: Pair<Token>,
}

pub(super) fn crossed_labels(corpus: &Corpus, drafts: &[Draft]) -> Vec<Displacement> {
    let mut found = Vec::new();
    for draft in drafts.iter().filter(|draft| corpus.is_inferred && !draft.story.is_private()) {
        let mut labels: Vec<LoneLabel> =
            Side::BOTH.into_iter().flat_map(|side| lone_labels(corpus, draft, side)).collect();
        labels.sort_by_key(|label| label.next.old);
        let mut labels = labels.into_iter().peekable();
        while let Some(first) = labels.next() {
            let is_same = |own: &LoneLabel| own.side != first.side && own.text == first.text;
            let Some(second) = labels.next_if(is_same) else { continue };
            let crossed = Pair::from_fn(|side| first.next[side].to(second.next[side]));
            found.push(Displacement {
                spans: corpus.spans(&crossed),
                story: draft.story,
                detail: wording::crossed_label(first.text, first.side == Side::New),
            });
        }
    }
    found
}

fn lone_labels<'a>(corpus: &Corpus<'a>, draft: &Draft, side: Side) -> Vec<LoneLabel<'a>> {
    let (version, other) = (&corpus.versions[side], &corpus.versions[side.other()]);
    let is_sign = |side: Side, token: Token| corpus.class(side, token) == Class::Sign;
    let blocks = version.document.blocks_in(draft.spans[side].clone()).iter();
    let lone = blocks.filter_map(|&block| {
        let text = &version.document.text()[version.document.node(block).label.clone()];
        // A reader of pages may lose a bullet, and any two look alike.
        if !text.contains(char::is_alphanumeric) {
            return None;
        }
        let own = version.tokens_of(block).next()?;
        let partner = draft.partner(side, own)?;
        let before = own.back(SIGNS + 1).to(own).rfind(|&token| !is_sign(side, token))?;
        let between = (draft.partner(side, before)? + 1).to(partner);
        let is_lone = between.len() <= SIGNS
            && between.clone().all(|token| is_sign(side.other(), token))
            && between.chain([partner]).all(|token| other.gap_before(token).trim().is_empty());
        is_lone.then(|| LoneLabel { side, text, next: Pair::facing(side, own, partner) })
    });
    lone.collect()
}
