//! Finds the notes that hang on other words. Between pages, a note's reference is no token.

use onediff_model::{NodeKind, Pair, Side};
use rustc_hash::FxHashMap;

use super::displacement::Displacement;
use super::partners::Partners;
use crate::align::{Plan, Planned};
use crate::tokens::{Class, Content, Corpus, Token};
use crate::wording;

/// A reference may stand before or after this many signs, such as a bracket and a full stop.
const SIGNS: usize = 3;

pub(super) fn moved_references(
    corpus: &Corpus,
    plan: &Plan,
    partners: &Partners,
) -> Vec<Displacement> {
    let mut copies: FxHashMap<Content, usize> = FxHashMap::default();
    for story in corpus.document(Side::Old).stories() {
        *copies.entry(corpus.versions.old.content(story.root)).or_default() += 1;
    }
    let mut found = Vec::new();
    for step in plan.steps.iter().filter(|_| corpus.is_inferred) {
        let Planned::Enter(Pair { old: Some(old), new: Some(new) }) = *step else { continue };
        let roots = Pair::new(old, new);
        let words = Pair::from_fn(|side| {
            let document = corpus.document(side);
            word_before(corpus, side, document.story_of(roots[side]).anchor?)
        });
        let kind = corpus.document(Side::New).node(new).kind;
        // Notes that say the same, as `Ibid.` does, may have been paired wrongly.
        if let Pair { old: Some(old), new: Some(new) } = words
            && matches!(kind, NodeKind::Footnote | NodeKind::Endnote)
            && corpus.have_same_content(roots)
            && partners.of(old).is_some_and(|partner| partner != new)
            && copies[&corpus.versions.old.content(roots.old)] == 1
        {
            let words = Pair::new(old, new);
            let spans = Pair::from_fn(|side| corpus.versions[side].span(&words[side].alone()));
            let detail = wording::moved_object(kind.name(), corpus.texts(&spans).map(Some));
            found.push(Displacement { spans, story: corpus.story_at(Side::New, new), detail });
        }
    }
    found
}

fn word_before(corpus: &Corpus, side: Side, anchor: usize) -> Option<Token> {
    let next = corpus.versions[side].token_from(anchor);
    next.back(SIGNS + 1).to(next).rfind(|&token| corpus.class(side, token) != Class::Sign)
}
