//! Gives up what two rewritten sentences share by chance.

use onediff_model::{Pair, Side};

use crate::draft::{Hunk, Role, ends, starts, stretch};
use crate::tokens::{Corpus, Edge, Token, Tokens};

/// A sentence that lost this share of its weight, in per cent, was rewritten.
const REWRITTEN: usize = 62;
/// The same for a sentence that is in at least [`MANY_PIECES`].
const REWRITTEN_IN_PIECES: usize = 45;
const MANY_PIECES: usize = 3;
/// In a sentence of fewer words, such as a caption, one changed word is a large share.
const FEWEST_WORDS: usize = 4;
/// This many shared words in a row are shown as kept even in a rewritten sentence.
const KEPT_WORDS: usize = 7;

/// A sentence that hunks touch.
struct Touched {
    sentence: Tokens,
    changed_weight: usize,
    pieces: usize,
}

/// The sentences of one side that are mostly gone, in order.
struct Rewritten(Vec<Tokens>);

impl Rewritten {
    fn find(corpus: &Corpus, side: Side, hunks: &[Hunk]) -> Rewritten {
        let version = &corpus.versions[side];
        let mut touched: Vec<Touched> = Vec::new();
        for hunk in hunks.iter().filter(|hunk| hunk.role == Role::Text) {
            for part in version.cut(hunk.tokens[side].clone(), Edge::Sentence) {
                let weight = corpus.weight(side, &part);
                match touched.last_mut() {
                    Some(last) if part.start < last.sentence.end => {
                        last.changed_weight += weight;
                        last.pieces += 1;
                    }
                    _ => {
                        let sentence = version.around(&part, Edge::Sentence, usize::MAX);
                        touched.push(Touched { sentence, changed_weight: weight, pieces: 1 });
                    }
                }
            }
        }
        touched.retain(|Touched { sentence, changed_weight, pieces }| {
            let share = if *pieces >= MANY_PIECES { REWRITTEN_IN_PIECES } else { REWRITTEN };
            100 * changed_weight >= share * corpus.weight(side, sentence)
                && corpus.words(side, sentence) >= FEWEST_WORDS
        });
        Rewritten(touched.into_iter().map(|touched| touched.sentence).collect())
    }

    fn contains(&self, token: Token) -> bool {
        let next = self.0.partition_point(|sentence| sentence.end <= token);
        self.0.get(next).is_some_and(|sentence| sentence.start <= token)
    }
}

pub(super) fn join_rewritten_sentences(
    corpus: &Corpus,
    room: &Pair<Tokens>,
    hunks: Vec<Hunk>,
) -> Vec<Hunk> {
    let rewritten = Pair::from_fn(|side| Rewritten::find(corpus, side, &hunks));
    if rewritten.old.0.is_empty() || rewritten.new.0.is_empty() {
        return hunks;
    }
    let mut joined = Vec::new();
    let mut from = starts(room);
    for mut hunk in hunks {
        add_chance_matches(corpus, &rewritten, stretch(from, hunk.starts()), &mut joined);
        from = hunk.ends();
        // A name or number that two rewritten sentences have at one place is chance as well.
        if Side::all(|side| rewritten[side].contains(hunk.tokens[side].start)) {
            hunk.role = Role::Text;
        }
        append(&mut joined, hunk);
    }
    add_chance_matches(corpus, &rewritten, stretch(from, ends(room)), &mut joined);
    joined.retain(|hunk| !corpus.are_equal(&hunk.tokens));
    joined
}

/// Adds as hunks the short parts of `shared` that lie in rewritten sentences on both sides.
fn add_chance_matches(
    corpus: &Corpus,
    rewritten: &Pair<Rewritten>,
    shared: Pair<Tokens>,
    joined: &mut Vec<Hunk>,
) {
    for old in corpus.versions.old.cut(shared.old.clone(), Edge::Sentence) {
        let start = shared.new.start + (old.start - shared.old.start);
        let new = start.to(start + old.len());
        let is_surrounded = rewritten.old.contains(old.start)
            && rewritten.new.contains(new.start)
            && rewritten.new.contains(new.end - 1);
        if is_surrounded && corpus.words(Side::Old, &old) < KEPT_WORDS && !has_object(corpus, &old)
        {
            append(joined, Hunk::new(Pair::new(old, new)));
        }
    }
}

fn has_object(corpus: &Corpus, old: &Tokens) -> bool {
    old.clone().any(|token| corpus.is_object(Side::Old, token))
}

fn append(joined: &mut Vec<Hunk>, hunk: Hunk) {
    match joined.last_mut() {
        Some(last) if last.ends() == hunk.starts() && [last.role, hunk.role] == [Role::Text; 2] => {
            last.absorb(&hunk);
        }
        _ => joined.push(hunk),
    }
}
