//! How alike two stretches of tokens are.

use crate::Side;
use crate::tokens::{Corpus, Tokens};

/// The words and pairs of neighbouring words of some text, sorted; each carries its weight in its low byte.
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
            let weighed =
                corpus.keys(side, &tokens).iter().map(|&key| (u64::from(key), corpus.vocabulary.weight(key)));
            let mut last = None;
            for (key, weight) in weighed.filter(|(_, weight)| *weight > 0) {
                features.push(key << 8 | u64::from(weight));
                if let Some((before, its_weight)) = last.replace((key, weight)) {
                    features
                        .push((before + 1) << 36 | key << 8 | u64::from((weight + its_weight).div_ceil(2)));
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
        let (a, b) = (&self.features, &other.features);
        let (mut i, mut j, mut shared) = (0, 0, 0);
        while i < a.len() && j < b.len() {
            let (x, y) = (a[i], b[j]);
            shared += if x == y { weight_of(x) } else { 0 };
            i += usize::from(x <= y);
            j += usize::from(y <= x);
        }
        Likeness { shared, smaller: self.weight.min(other.weight), total: self.weight + other.weight }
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

    pub(super) fn distinct(&self) -> impl Iterator<Item = u64> + '_ {
        self.features.chunk_by(u64::eq).map(|copies| copies[0])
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
