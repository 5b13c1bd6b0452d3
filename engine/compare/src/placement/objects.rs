//! Finds the pictures and drawings that both versions' pages show, at different words.

use onediff_model::{Document, NodeId, NodeKind, OBJECT, Pair, Side, Structure};

use super::displacement::Displacement;
use super::partners::Partners;
use crate::tokens::{Corpus, Token};
use crate::tree::{cell_of, story_kind_at};
use crate::wording;

/// A picture that floats may be printed this many tokens from its anchor: a page and a half.
const FLOATING_TOKENS: usize = 900;
/// A picture's place is followed by the first of this many tokens that both versions have.
const TOKENS_TRIED: usize = 40;
/// The most bytes of a paragraph that names a place.
const LONGEST_NAME: usize = 80;

pub(super) fn moved_objects(corpus: &Corpus, partners: &Partners) -> Vec<Displacement> {
    let is_in_body = |offsets: &&Pair<usize>| {
        Side::all(|side| {
            story_kind_at(corpus.document(side), offsets[side]) == Some(NodeKind::Body)
        })
    };
    let mut pairs: Vec<Pair<usize>> =
        corpus.pictures.sure_pairs.iter().filter(is_in_body).copied().collect();
    pairs.sort_unstable();

    let mut found = Vec::new();
    for (index, &offsets) in pairs.iter().enumerate() {
        let words = |tie: Tie| Pair::from_fn(|side| tied_word(corpus, side, offsets[side], tie));
        let differ = |words: &Pair<Option<Token>>| {
            let partner = words.old.and_then(|old| partners.of(old));
            partner.zip(words.new).is_some_and(|(partner, new)| partner != new)
        };
        let (beside, above) = (words(Document::site_of), words(Document::column_head_of));
        let heads = names(corpus, above);
        let is_in_other_column = differ(&above)
            && heads.old != heads.new
            && !is_same_cell(corpus, partners, above)
            && above.new.is_some_and(|head| partners.has(head));
        // Without a word beside it, an object is tied to the one above.
        let beside = Pair::from_fn(|side| beside[side].filter(|&own| Some(own) != above[side]));
        let sites = if is_in_other_column { above } else { beside };
        let has_moved = match sites {
            Pair { old: Some(_), new: Some(_) } => differ(&sites),
            _ => {
                is_far(corpus, partners, offsets)
                    || index > 0 && are_exchanged(corpus, partners, pairs[index - 1], offsets)
            }
        };
        if has_moved && let Some(object) = corpus.document(Side::New).object_at(offsets.new) {
            found.push(Displacement {
                spans: offsets.map(|offset| offset..offset + OBJECT.len_utf8()),
                story: NodeKind::Body,
                detail: wording::moved_object(&object.name(), names(corpus, sites)),
            });
        }
    }
    found
}

/// From the block of an object to the offset of a word that it belongs to.
type Tie = fn(&Document, NodeId) -> Option<usize>;

/// What tells two places apart: their words, or else their short paragraphs, such as "For the
/// Buyer". A heading that is repeated after a page break has one name.
fn names<'a>(corpus: &Corpus<'a>, words: Pair<Option<Token>>) -> Pair<Option<&'a str>> {
    let texts = Pair::from_fn(|side| words[side].map(|token| corpus.versions[side].text(token)));
    let paragraphs = Pair::from_fn(|side| {
        let version = &corpus.versions[side];
        let text = version.document.node(version.block_of(words[side]?)).text.clone();
        (text.len() <= LONGEST_NAME).then(|| &version.document.text()[text])
    });
    let are_short = Side::all(|side| paragraphs[side].is_some());
    if texts.old == texts.new && are_short { paragraphs } else { texts }
}

/// The last line of a heading that wraps anew opens with another word.
fn is_same_cell(corpus: &Corpus, partners: &Partners, words: Pair<Option<Token>>) -> bool {
    let version = &corpus.versions.new;
    let cell = |token: Option<Token>| cell_of(version.document, version.block_of(token?));
    let old = cell(words.old.and_then(|old| partners.of(old)));
    old.is_some() && old == cell(words.new)
}

/// The word that an object is drawn on, beside or under, where its reader tells it.
fn tied_word(corpus: &Corpus, side: Side, offset: usize, tie: Tie) -> Option<Token> {
    let version = &corpus.versions[side];
    let token = version.token_from(tie(version.document, version.document.block_at(offset)?)?);
    version.all().contains(token).then_some(token)
}

/// How many tokens from the words that followed it an object now stands.
fn distance(corpus: &Corpus, partners: &Partners, offsets: Pair<usize>) -> Option<usize> {
    let places = Pair::from_fn(|side| corpus.versions[side].token_from(offsets[side]));
    let near = places
        .old
        .to(places.old + TOKENS_TRIED)
        .chain(places.old.back(TOKENS_TRIED).to(places.old).rev());
    let (token, partner) = near.into_iter().find_map(|token| Some((token, partners.of(token)?)))?;
    let expected = if token < places.old {
        partner + (places.old - token)
    } else {
        partner.back(token - places.old)
    };
    Some(expected.max(places.new) - expected.min(places.new))
}

fn is_far(corpus: &Corpus, partners: &Partners, offsets: Pair<usize>) -> bool {
    distance(corpus, partners, offsets).is_some_and(|distance| distance > FLOATING_TOKENS)
}

/// Whether two pictures changed places, other than by moving with their words. Word lists floating
/// pictures in any order, so this holds only between pages.
fn are_exchanged(
    corpus: &Corpus,
    partners: &Partners,
    first: Pair<usize>,
    second: Pair<usize>,
) -> bool {
    let are_pages = Side::all(|side| corpus.document(side).structure() == Structure::Inferred);
    let is_text_between =
        corpus.versions.old.token_from(first.old) != corpus.versions.old.token_from(second.old);
    let moved_with_words = is_text_between
        && [first, second].iter().all(|&offsets| distance(corpus, partners, offsets) == Some(0));
    are_pages && second.new < first.new && !moved_with_words
}
