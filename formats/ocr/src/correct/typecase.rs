//! A look that needs no recogniser: a text is set in the scan's own letters, and laid over the ink.
//!
//! The letters are cut from words that agree with the other version. Lengths are in pixels.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::imprint::{BASELINE, Imprint, shifted};
use crate::page::ink::Blot;

/// The most shapes of one character, for the faces and sizes of a document.
const SHAPES: usize = 24;
/// How many ways to set the beginning of a text are followed.
const BEAM: usize = 3;
/// How far a letter may stand above or below the baseline.
const DRIFT: i32 = 2;
/// How far a letter may reach into the one before.
const OVERLAP: usize = 2;
/// What each letter adds to the cost, since two can be placed more freely than one.
const LETTER: u32 = 15;
/// So many stray pixels are the roughness of an edge.
const ROUGH: usize = 3;
/// The longest side of a speck, in ems. An accent, a comma and a hyphen are longer.
const SPECK: f32 = 0.17;

pub(super) struct Typecase(FxHashMap<char, Vec<Imprint>>);

/// A text that lies on ink in all its parts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fit {
    /// In how many pixels the two differ.
    pub cost: u32,
    pub rest: Rest,
}

/// The ink that a text does not cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rest {
    Nothing,
    Speck { touches: bool, is_low: bool },
    More,
}

/// The beginning of a text, as it was set.
#[derive(Clone)]
struct Setting {
    set: Imprint,
    end: usize,
    cost: u32,
}

impl Typecase {
    /// Takes the letters of the words in which they all stand apart.
    pub fn new<'a>(words: impl Iterator<Item = (&'a str, &'a Imprint)>) -> Self {
        let mut counted: FxHashMap<char, Vec<(Imprint, usize)>> = FxHashMap::default();
        let words = words.filter(|(text, ink)| ink.letters().count() == text.chars().count());
        for (character, letter) in words.flat_map(|(text, ink)| text.chars().zip(ink.letters())) {
            let shapes = counted.entry(character).or_default();
            match shapes.iter().position(|(known, _)| known.is_like(&letter)) {
                Some(known) => shapes[known].1 += 1,
                None if shapes.len() < 4 * SHAPES => shapes.push((letter, 1)),
                None => {}
            }
        }
        // A word with one broken letter and two that touch has the right count, and gives letters the wrong names.
        let usual = |(character, mut shapes): (char, Vec<(Imprint, usize)>)| {
            shapes.sort_by_key(|&(_, count)| Reverse(count));
            let all: usize = shapes.iter().map(|(_, count)| count).sum();
            let kept =
                shapes.into_iter().take(SHAPES).filter(|&(_, count)| count >= 3.min(1 + all / 12));
            (character, kept.map(|(shape, _)| shape).collect())
        };
        Typecase(counted.into_iter().map(usual).collect())
    }

    /// Lays `text` over `ink`, whose font size is `size`. There is no fit if the text needs ink where there is none.
    pub fn fit(&self, text: &str, ink: &Imprint, size: f32) -> Option<Fit> {
        let (near, ems) = (ink.spread(), |ems: f32| (ems * size) as usize);
        // The baseline of a lone letter was taken from its foot, which may be a tail.
        let drift = if text.chars().count() == 1 && text.contains(char::is_alphabetic) {
            ems(0.3) as i32
        } else {
            DRIFT
        };
        let mut settings =
            vec![Setting { set: Imprint(vec![0; ink.0.len()]), end: ems(0.5), cost: 0 }];
        let mut gap = ems(1.5);
        for character in text.chars() {
            if character == ' ' {
                gap = ems(2.0);
                continue;
            }
            let (shapes, gap) = (self.0.get(&character)?, std::mem::replace(&mut gap, ems(0.3)));
            let mut tried = Vec::new();
            for (before, shape) in
                settings.iter().flat_map(|before| shapes.iter().map(move |shape| (before, shape)))
            {
                let last = (before.end + gap).min(ink.0.len().saturating_sub(shape.0.len()));
                for (x, rows) in (before.end.saturating_sub(OVERLAP)..last)
                    .flat_map(|x| (-drift..=drift).map(move |rows| (x, rows)))
                {
                    let columns = || shape.0.iter().map(|&column| shifted(column, rows));
                    let mut missing = 0;
                    let lies_on_ink = columns().zip(&near.0[x..]).all(|(own, near)| {
                        missing += (own & !near).count_ones() as usize;
                        missing <= ROUGH
                    });
                    if lies_on_ink {
                        let skipped: u32 = ink.0[before.end.min(x)..x]
                            .iter()
                            .map(|column| column.count_ones())
                            .sum();
                        let wrong: u32 = columns()
                            .zip(&ink.0[x..])
                            .map(|(own, ink)| (own ^ ink).count_ones())
                            .sum();
                        tried.push((
                            before.cost + skipped + wrong,
                            x + shape.0.len(),
                            before,
                            shape,
                            rows,
                        ));
                    }
                }
            }
            // A setting that has come less far has yet to pay for the ink after it.
            let after =
                |end: usize| ink.0[end..].iter().map(|column| column.count_ones()).sum::<u32>();
            tried.sort_by_cached_key(|&(cost, end, ..)| cost + after(end));
            tried.dedup_by_key(|&mut (_, end, ..)| end);
            let set = |(cost, end, before, shape, rows): (u32, usize, &Setting, &Imprint, i32)| {
                let mut set = before.set.clone();
                set.0[end - shape.0.len()..]
                    .iter_mut()
                    .zip(&shape.0)
                    .for_each(|(all, &own)| *all |= shifted(own, rows));
                Setting { set, end, cost }
            };
            settings = tried.into_iter().take(BEAM).map(set).collect();
        }
        let best = settings
            .iter()
            .map(|setting| judge(&setting.set, ink, size))
            .min_by_key(|fit| fit.cost)?;
        Some(Fit {
            cost: best.cost + LETTER * text.matches(char::is_alphanumeric).count() as u32,
            ..best
        })
    }

    /// The figure that the ink spells, with dots and commas.
    pub fn figure(&self, ink: &Imprint, size: f32) -> String {
        let character = |letter: Imprint| {
            let margin = vec![0; size as usize];
            let alone = Imprint([&margin[..], &letter.0, &margin].concat());
            let fits = "0123456789.,".chars().filter_map(|own| {
                Some((self.fit(own.encode_utf8(&mut [0; 4]), &alone, size)?, own))
            });
            fits.min_by_key(|(fit, _)| fit.cost).map(|(_, own)| own)
        };
        ink.letters().filter_map(character).collect()
    }
}

fn judge(set: &Imprint, ink: &Imprint, size: f32) -> Fit {
    let cost = set.0.iter().zip(&ink.0).map(|(own, ink)| (own ^ ink).count_ones()).sum();
    let mut blots = ink.beyond(set).blots();
    blots.retain(|blot| blot.area > ROUGH);
    let is_speck = |blot: &Blot| {
        let (long, short) = (blot.width().max(blot.height()), blot.width().min(blot.height()));
        long as f32 <= (SPECK * size).max(7.0)
            && (long <= 4 || long <= 2 * short && 2 * blot.area > long * short)
    };
    let near = set.spread().spread();
    let touches = |blot: &Blot| {
        blot.runs.iter().any(|run| run.columns.clone().any(|y| near.0[run.y] >> y & 1 == 1))
    };
    let rest = match &blots[..] {
        [] => Rest::Nothing,
        [blot] if is_speck(blot) => {
            Rest::Speck { touches: touches(blot), is_low: blot.right + 3 >= BASELINE }
        }
        _ => Rest::More,
    };
    Fit { cost, rest }
}
