//! Tells a row that was edited from one that gave way to another.

use std::ops::Range;

use onediff_language::{Entry, Sense};
use onediff_model::{NodeId, Pair, Side};
use rustc_hash::{FxHashMap, FxHashSet};

use super::likeness::Bag;
use crate::tokens::{Corpus, Key, Tokens};

/// From this score two rows are one, whatever became of the name: most of their words stand.
const SAME_ROW: f32 = 0.6;
/// A word of less weight is a label's letter, as in `(a)`, or a unit.
const NAME_WEIGHT: u8 = 3;

/// Whether the names of two rows share no word, and their figures differ too: "Catering, $400" and
/// "Security, $900" are no rise in price.
pub(super) fn are_unrelated(corpus: &Corpus, rows: Pair<NodeId>, bags: Pair<&Bag>) -> bool {
    let Pair { old: Some(old), new: Some(new) } =
        Pair::from_fn(|side| name(corpus, side, rows[side]))
    else {
        return false;
    };
    let names = Pair::new(old, new);
    let own = Pair::from_fn(|side| words(corpus, side, &names[side]));
    let figures = Pair::from_fn(|side| {
        let rest = names[side].end.to(corpus.versions[side].tokens_of(rows[side]).end);
        let keys = corpus.keys(side, &rest).iter().copied();
        keys.filter(|&key| corpus.vocabulary.text(key).starts_with(char::is_numeric))
            .collect::<Vec<_>>()
    });
    !own.old.iter().any(|word| own.new.contains(word))
        && !figures.old.is_empty()
        && !figures.new.is_empty()
        && figures.old != figures.new
        && bags.old.likeness(bags.new).score() < SAME_ROW
}

/// Drops the matches of unequal rows that each have an exact copy elsewhere in the other table. In a
/// table that was sorted anew, rows stand in each other's places and are alike by chance.
pub(super) fn part_from_strangers(
    corpus: &Corpus,
    rows: Pair<&[NodeId]>,
    matches: &mut Vec<Pair<Range<usize>>>,
) {
    let content = |side: Side, at: usize| corpus.versions[side].content(rows[side][at]);
    let mut surplus: FxHashMap<_, isize> = FxHashMap::default();
    for (side, count) in [(Side::Old, 1), (Side::New, -1)] {
        (0..rows[side].len())
            .for_each(|at| *surplus.entry(content(side, at)).or_default() += count);
    }
    matches.retain(|found| {
        let contents = Pair::from_fn(|side| content(side, found[side].start));
        contents.old == contents.new
            || !corpus.settings.is_unconstrained()
            || Side::any(|side| surplus[&contents[side]] != 0)
    });
}

/// Pairs those of the rows at `indices` that differ only in their values. On a rate card, a role is
/// more like itself than like the one whose rate it has risen to.
pub(super) fn namesakes(
    corpus: &Corpus,
    rows: Pair<&[NodeId]>,
    indices: Pair<Vec<usize>>,
) -> Vec<(usize, usize)> {
    let mut by_words: FxHashMap<Vec<Key>, Pair<Vec<usize>>> = FxHashMap::default();
    for side in Side::BOTH {
        for &at in &indices[side] {
            let tokens = corpus.versions[side].tokens_of(rows[side][at]);
            let mut keys = corpus.keys(side, &tokens).to_vec();
            keys.retain(|&key| !is_of_value(corpus, key));
            by_words.entry(keys).or_default()[side].push(at);
        }
    }
    let mut found = Vec::new();
    for group in by_words.into_values() {
        if let ([old], [new]) = (&group.old[..], &group.new[..])
            && name(corpus, Side::Old, rows.old[*old]).is_some()
        {
            found.push((*old, *new));
        } else {
            found.extend(by_first_cell(corpus, rows, &group));
        }
    }
    found
}

/// A figure, a sign, or a unit of time, which changes with its figure: `1 hour`, `4 hours`.
fn is_of_value(corpus: &Corpus, key: Key) -> bool {
    let is_unit = |entry: &Entry| entry.rest.is_empty() && matches!(entry.sense, Sense::Unit(_));
    !corpus.vocabulary.text(key).starts_with(char::is_alphabetic)
        || corpus.vocabulary.phrases(key).iter().any(is_unit)
}

/// Rows with the same words are told apart by their first cells, as `Year 1` and `Year 2` are. But
/// if those are no longer the same list, a row whose other cells still stand was only renamed.
fn by_first_cell(
    corpus: &Corpus,
    rows: Pair<&[NodeId]>,
    group: &Pair<Vec<usize>>,
) -> Vec<(usize, usize)> {
    let split = |side: Side, at: usize| {
        let (version, row) = (&corpus.versions[side], rows[side][at]);
        let first = version.document.children(row).next();
        let length = first.map_or(0, |cell| version.tokens_of(cell).len());
        corpus.keys(side, &version.tokens_of(row)).split_at(length)
    };
    if Side::any(|side| group[side].is_empty()) {
        return Vec::new();
    }
    let firsts = |side: Side| group[side].iter().map(move |&at| split(side, at).0);
    let is_same_list = firsts(Side::Old).eq(firsts(Side::New));
    let rests: Pair<FxHashSet<&[Key]>> =
        Pair::from_fn(|side| group[side].iter().map(|&at| split(side, at).1).collect());

    let mut by_cell: FxHashMap<&[Key], Pair<Vec<usize>>> = FxHashMap::default();
    for side in Side::BOTH {
        for &at in &group[side] {
            let (first, rest) = split(side, at);
            if !first.is_empty() && (is_same_list || !rests[side.other()].contains(rest)) {
                by_cell.entry(first).or_default()[side].push(at);
            }
        }
    }
    let unique = by_cell.into_values().filter(|own| Side::all(|side| own[side].len() == 1));
    unique.map(|own| (own.old[0], own.new[0])).collect()
}

/// The first cell that has words.
fn name(corpus: &Corpus, side: Side, row: NodeId) -> Option<Tokens> {
    let version = &corpus.versions[side];
    let mut cells = version.document.children(row).map(|cell| version.tokens_of(cell));
    cells.find(|tokens| !words(corpus, side, tokens).is_empty())
}

fn words(corpus: &Corpus, side: Side, tokens: &Tokens) -> Vec<Key> {
    /// A name is known by its opening.
    const MOST_TOKENS: usize = 40;
    let vocabulary = &corpus.vocabulary;
    let is_word = |&key: &Key| {
        vocabulary.class(key).has_meaning()
            && vocabulary.weight(key) >= NAME_WEIGHT
            && vocabulary.text(key).starts_with(char::is_alphabetic)
    };
    let keys = corpus.keys(side, &tokens.first(MOST_TOKENS)).iter().copied();
    keys.filter(is_word).map(|key| vocabulary.caseless(key)).collect()
}
