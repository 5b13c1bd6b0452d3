//! How alike two stretches of tokens are.

use std::ops::Range;

use onediff_model::Side;
use rustc_hash::FxHashMap;

use crate::tokens::{Corpus, Tokens};

/// This much of a block must be found in another for it to be a part of that one.
pub(super) const PART: f32 = 0.65;
/// A part of this weight, some ten words, is telling by itself, whatever was added around it.
pub(super) const TELLING_PART: u32 = 70;
/// A long block that lost some sentences as it was merged is still a part from this share.
pub(super) const LONG_PART: f32 = 0.42;
/// A bag with this many times the features of another is searched, and not walked.
const LOPSIDED: usize = 16;

// A feature is its weight in the low byte, a key above that, and for a pair the earlier key plus
// one.
const KEY_SHIFT: u32 = 8;
const EARLIER_KEY_SHIFT: u32 = 36;

/// The words and pairs of neighbouring words of some text, sorted; each carries its weight in its
/// low byte.
#[derive(Clone, Default)]
pub(crate) struct Bag {
    features: Vec<u64>,
    pub weight: u32,
}

pub(super) fn weight_of(feature: u64) -> u32 {
    (feature & 0xFF) as u32
}

impl Bag {
    pub fn new(corpus: &Corpus, side: Side, tokens: &Tokens) -> Bag {
        Bag::of_parts(corpus, side, [tokens.clone()])
    }

    pub fn of_parts(corpus: &Corpus, side: Side, parts: impl IntoIterator<Item = Tokens>) -> Bag {
        let mut features = Vec::new();
        for tokens in parts {
            features.reserve(2 * tokens.len());
            let mut last = None;
            for &key in corpus.keys(side, &tokens) {
                let weight = u64::from(corpus.vocabulary.weight(key));
                if weight == 0 {
                    continue;
                }
                let key = u64::from(corpus.vocabulary.caseless(key).0);
                features.push(key << KEY_SHIFT | weight);
                if let Some((earlier, earlier_weight)) = last.replace((key, weight)) {
                    let mean = (weight + earlier_weight).div_ceil(2);
                    features.push((earlier + 1) << EARLIER_KEY_SHIFT | key << KEY_SHIFT | mean);
                }
            }
        }
        features.sort_unstable();
        Bag::of_sorted(features)
    }

    fn of_sorted(features: Vec<u64>) -> Bag {
        Bag { weight: features.iter().map(|&feature| weight_of(feature)).sum(), features }
    }

    pub fn likeness(&self, other: &Bag) -> Likeness {
        let (small, large) = if self.weight < other.weight { (self, other) } else { (other, self) };
        let shared = match large.features.len() > LOPSIDED * small.features.len() {
            true => Remainder::of(large).shared_with(small),
            false => self.shared_by_merging(other),
        };
        Likeness { shared, smaller: small.weight, total: self.weight + other.weight }
    }

    fn shared_by_merging(&self, other: &Bag) -> u32 {
        let mut i = 0;
        let mut j = 0;
        let mut shared = 0;
        // A merge without branches, since which side steps on cannot be foreseen.
        while let (Some(&ours), Some(&theirs)) = (self.features.get(i), other.features.get(j)) {
            shared += if ours == theirs { weight_of(ours) } else { 0 };
            i += usize::from(ours <= theirs);
            j += usize::from(theirs <= ours);
        }
        shared
    }

    /// What is left of this bag when `other` is taken out.
    pub fn without(&self, other: &Bag) -> Bag {
        let mut taken = other.features.iter().peekable();
        let is_left = |feature: &u64| {
            while taken.next_if(|&other| other < feature).is_some() {}
            taken.next_if_eq(&feature).is_none()
        };
        Bag::of_sorted(self.features.iter().copied().filter(is_left).collect())
    }

    pub(super) fn feature_count(&self) -> usize {
        self.features.len()
    }

    pub(super) fn distinct(&self) -> impl Iterator<Item = u64> + '_ {
        self.features.chunk_by(u64::eq).map(|copies| copies[0])
    }
}

/// A bag from which others were taken. The work goes with their size, and not with its own.
struct Remainder<'b> {
    whole: &'b Bag,
    /// How many copies of each feature are gone.
    taken: FxHashMap<u64, usize>,
}

impl<'b> Remainder<'b> {
    fn of(whole: &'b Bag) -> Self {
        Remainder { whole, taken: FxHashMap::default() }
    }

    fn shared_with(&self, part: &Bag) -> u32 {
        let mut rest = &self.whole.features[..];
        let mut shared = 0;
        for copies in part.features.chunk_by(u64::eq) {
            let feature = copies[0];
            rest = &rest[rest.partition_point(|&own| own < feature)..];
            let taken = self.taken.get(&feature).copied().unwrap_or(0);
            let left = rest.get(taken..).unwrap_or_default().iter().take(copies.len());
            shared += left.take_while(|&&own| own == feature).count() as u32 * weight_of(feature);
        }
        shared
    }

    fn take(&mut self, part: &Bag) {
        for &feature in &part.features {
            *self.taken.entry(feature).or_default() += 1;
        }
    }
}

/// What two bags have in common.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Likeness {
    pub shared: u32,
    pub smaller: u32,
    total: u32,
}

impl Likeness {
    /// From 0 for nothing in common to 1 for the same words (Dice's coefficient).
    pub fn score(self) -> f32 {
        2.0 * self.shared as f32 / self.total.max(1) as f32
    }

    /// How much of the smaller one is in the larger.
    pub fn containment(self) -> f32 {
        self.shared as f32 / self.smaller.max(1) as f32
    }
}

/// Whether a block of `weight`, of which `shared` is found in another, is a part of that one.
pub(super) fn is_part(shared: u32, weight: u32) -> bool {
    let needed = if shared >= 2 * TELLING_PART { LONG_PART } else { PART };
    shared as f32 >= weight as f32 * needed
}

/// The neighbours of `seed`, within `room`, that together make up `whole`. `bag` gives each one
/// that may take part.
pub(crate) fn gather_parts<'b>(
    whole: &Bag,
    seed: usize,
    room: Range<usize>,
    bag: impl Fn(usize) -> Option<&'b Bag>,
) -> Range<usize> {
    let Some(first) = bag(seed).filter(|_| room.len() > 1) else { return seed..seed + 1 };
    let mut rest = Remainder::of(whole);
    // Most neighbours are no part even of the whole.
    let may_be_part = |part: Option<&Bag>| {
        part.is_some_and(|part| is_part(whole.likeness(part).shared, part.weight))
    };
    let is_worded = |part: &&Bag| part.weight > 0;
    if !may_be_part((seed + 1..room.end).map_while(&bag).find(is_worded))
        && !may_be_part((room.start..seed).rev().map_while(&bag).find(is_worded))
    {
        return seed..seed + 1;
    }
    rest.take(first);
    let later = take_parts(&mut rest, (seed + 1..room.end).map_while(&bag));
    let earlier = take_parts(&mut rest, (room.start..seed).rev().map_while(&bag));
    seed - earlier..seed + 1 + later
}

/// Takes the first of `bags` out of `rest` for as long as they are parts of it, and counts them.
/// Empty ones count only between two parts.
fn take_parts<'b>(rest: &mut Remainder, bags: impl Iterator<Item = &'b Bag>) -> usize {
    let mut count = 0;
    for (index, part) in bags.enumerate().filter(|(_, part)| part.weight > 0) {
        if !is_part(rest.shared_with(part), part.weight) {
            break;
        }
        rest.take(part);
        count = index + 1;
    }
    count
}
