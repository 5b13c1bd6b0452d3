//! The rules that apply when either document's structure was only guessed from its pages.
//!
//! Block borders, labels, spaces and line-end hyphens may then be wrong, so none of them may cost a change.

mod objects;
mod print;
mod reorder;
mod repeats;

pub(crate) use objects::unpartnered_objects;
pub(crate) use print::{quieten, quieten_remains};
pub(crate) use reorder::reordered;
pub(crate) use repeats::hide_repeats;

use crate::align::{Match, Sequences};
use crate::tokens::Corpus;
use crate::{NodeId, Pair, Side, Span, Structure};

/// An equal block of this many words is at its true place; a shorter one, unless a numbered heading, may be a stray line.
const SURE_WORDS: usize = 8;

/// Cuts two lists of blocks into sure anchors and the streams between them. Together they cover both.
pub(crate) fn streams(corpus: &Corpus, blocks: Pair<&[NodeId]>) -> Vec<Match> {
    let is_sure = |found: &Match| {
        let first = Pair::from_fn(|side| blocks[side][found[side].start]);
        let is_equal = corpus.versions.old.content(first.old) == corpus.versions.new.content(first.new);
        let nodes = Pair::from_fn(|side| corpus.document(side).node(first[side]));
        let is_titled = !nodes.old.label.is_empty()
            && !nodes.new.label.is_empty()
            && nodes.old.heading.or(nodes.new.heading).is_some();
        let words = corpus.words(Side::Old, &corpus.versions.old.tokens_of(first.old));
        let is_long = words >= SURE_WORDS || is_titled && words > 0;
        is_equal && is_long || corpus.settings.pinned.contains(&(first.old, first.new))
    };
    let anchors = Sequences::new(corpus, blocks).pair().into_iter().filter(is_sure);
    let (mut streams, mut from) = (Vec::new(), Pair::new(0, 0));
    for anchor in anchors.chain([blocks.map(|blocks| blocks.len()..blocks.len())]) {
        streams.push(Pair::from_fn(|side| from[side]..anchor[side].start));
        from = anchor.as_ref().map(|range| range.end);
        streams.push(anchor);
    }
    streams.retain(|stream| !stream.old.is_empty() || !stream.new.is_empty());
    streams
}

/// What to call a difference that may be one of formatting alone: several words that a page has in capitals.
pub(crate) fn capitals(corpus: &Corpus, spans: &Pair<Span>) -> Option<&'static str> {
    let texts = Pair::from_fn(|side| &corpus.document(side).text()[spans[side].clone()]);
    let is_in_capitals = |side: &Side| {
        let letters = |side: Side| texts[side].chars().filter(|c| c.is_alphanumeric());
        corpus.document(*side).structure() == Structure::Inferred
            && texts[*side].contains(' ')
            && letters(*side).eq(letters(side.other()).flat_map(char::to_uppercase))
            && !letters(*side).eq(letters(side.other()))
    };
    Side::BOTH
        .into_iter()
        .find(is_in_capitals)
        .map(|side| if side == Side::New { "capitals added" } else { "capitals removed" })
}
