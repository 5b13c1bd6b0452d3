//! A look that needs no recogniser: a text is set in the scan's own letters, and laid over the ink.
//!
//! The letters are cut from words that agree with the other version. Lengths are in pixels.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::imprint::{BASELINE, Imprint, area, shifted};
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

/// A speck may always be so many pixels long, however small the type.
const SPECK_PIXELS: f32 = 7.0;
/// Up to so many pixels a blot has no shape to be judged by.
const SHAPELESS: usize = 4;
/// A speck that comes within so many pixels of the baseline lies on it.
const ON_BASELINE: usize = 3;
/// How many times [`SHAPES`] are counted before the commonest are chosen.
const CANDIDATES_TO_A_SHAPE: usize = 4;
/// A shape is kept if it was met so often, or less often for a rare character: once more for each
/// [`PRINTS_TO_A_WITNESS`] prints of that.
const WITNESSES: usize = 3;
const PRINTS_TO_A_WITNESS: usize = 12;
/// How far, in ems, a lone letter may stand off the baseline. That was taken from its foot, which
/// may be a tail.
const LONE_DRIFT: f32 = 0.3;
/// Where the first letter is sought, in ems from the edge of an imprint, whose word begins at 1.
const FIRST_LETTER: f32 = 0.5;
/// The widest gaps, in ems: from there to the first letter, between words, and within a word.
const FIRST_GAP: f32 = 1.5;
const WORD_GAP: f32 = 2.0;
const LETTER_GAP: f32 = 0.3;

/// The beginning of a text, as it was set.
#[derive(Clone)]
struct Setting {
    set: Imprint,
    end: usize,
    cost: u32,
}

/// One more letter after a setting.
struct Step<'a> {
    before: &'a Setting,
    shape: &'a Imprint,
    /// How far the letter is moved down.
    rows: i32,
    end: usize,
    cost: u32,
}

impl Step<'_> {
    fn taken(self) -> Setting {
        let mut set = self.before.set.clone();
        for (all, &own) in set.0[self.end - self.shape.0.len()..].iter_mut().zip(&self.shape.0) {
            *all |= shifted(own, self.rows);
        }
        Setting { set, end: self.end, cost: self.cost }
    }
}

/// The ink that a text is laid over.
struct Target<'a> {
    ink: &'a Imprint,
    /// The same, [spread](Imprint::spread).
    near: Imprint,
    /// How far a letter may stand above or below the baseline.
    drift: i32,
}

impl Target<'_> {
    /// The best ways to go on from `settings` with one of `shapes`, at most `gap` further.
    fn extend(&self, settings: &[Setting], shapes: &[Imprint], gap: usize) -> Vec<Setting> {
        let mut steps = Vec::new();
        for before in settings {
            for shape in shapes {
                let last = (before.end + gap).min(self.ink.0.len().saturating_sub(shape.0.len()));
                for x in before.end.saturating_sub(OVERLAP)..last {
                    steps.extend(
                        (-self.drift..=self.drift)
                            .filter_map(|rows| self.step(before, shape, x, rows)),
                    );
                }
            }
        }
        // A setting that has come less far has yet to pay for the ink after it.
        steps.sort_by_cached_key(|step| step.cost + area(&self.ink.0[step.end..]));
        steps.dedup_by_key(|step| step.end);
        steps.into_iter().take(BEAM).map(Step::taken).collect()
    }

    /// Sets `shape` at column `x`, unless it needs ink where there is none.
    #[inline]
    fn step<'s>(
        &self,
        before: &'s Setting,
        shape: &'s Imprint,
        x: usize,
        rows: i32,
    ) -> Option<Step<'s>> {
        let columns = shape.0.iter().map(|&column| shifted(column, rows));
        let mut missing = 0;
        for (own, near) in columns.clone().zip(&self.near.0[x..]) {
            missing += (own & !near).count_ones() as usize;
            if missing > ROUGH {
                return None;
            }
        }
        let skipped = area(&self.ink.0[before.end.min(x)..x]);
        let wrong: u32 =
            columns.zip(&self.ink.0[x..]).map(|(own, ink)| (own ^ ink).count_ones()).sum();
        Some(Step {
            before,
            shape,
            rows,
            end: x + shape.0.len(),
            cost: before.cost + skipped + wrong,
        })
    }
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

                None if shapes.len() < CANDIDATES_TO_A_SHAPE * SHAPES => shapes.push((letter, 1)),
                None => {}
            }
        }
        Typecase(
            counted.into_iter().map(|(character, shapes)| (character, usual(shapes))).collect(),
        )
    }

    /// Lays `text` over `ink`, whose font size is `size`. There is no fit if the text needs ink
    /// where there is none.
    pub fn fit(&self, text: &str, ink: &Imprint, size: f32) -> Option<Fit> {
        let is_lone_letter = text.chars().count() == 1 && text.contains(char::is_alphabetic);
        let drift = if is_lone_letter { (LONE_DRIFT * size) as i32 } else { DRIFT };
        let target = Target { ink, near: ink.spread(), drift };
        let blank = Imprint(vec![0; ink.0.len()]);
        let mut settings =
            vec![Setting { set: blank, end: (FIRST_LETTER * size) as usize, cost: 0 }];
        let mut gap = FIRST_GAP;
        for character in text.chars() {
            if character == ' ' {
                gap = WORD_GAP;
                continue;
            }
            settings = target.extend(&settings, self.0.get(&character)?, (gap * size) as usize);
            gap = LETTER_GAP;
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
        ink.letters().filter_map(|letter| self.figure_of(&letter, size)).collect()
    }

    /// The digit, dot or comma that fits one letter best.
    fn figure_of(&self, letter: &Imprint, size: f32) -> Option<char> {
        let margin = vec![0; size as usize];
        let alone = Imprint([&margin[..], &letter.0, &margin].concat());
        let fits = "0123456789.,"
            .chars()
            .filter_map(|own| Some((self.fit(own.encode_utf8(&mut [0; 4]), &alone, size)?, own)));
        fits.min_by_key(|(fit, _)| fit.cost).map(|(_, own)| own)
    }
}

/// The shapes that were counted often enough. A word with one broken letter and two that touch has
/// the right count, and gives letters the wrong names.
fn usual(mut shapes: Vec<(Imprint, usize)>) -> Vec<Imprint> {
    shapes.sort_by_key(|&(_, count)| Reverse(count));
    let all: usize = shapes.iter().map(|(_, count)| count).sum();
    let fewest = WITNESSES.min(1 + all / PRINTS_TO_A_WITNESS);
    shapes
        .into_iter()
        .take(SHAPES)
        .filter(|&(_, count)| count >= fewest)
        .map(|(shape, _)| shape)
        .collect()
}

fn judge(set: &Imprint, ink: &Imprint, size: f32) -> Fit {
    let cost = set.0.iter().zip(&ink.0).map(|(own, ink)| (own ^ ink).count_ones()).sum();
    let mut blots = ink.beyond(set).blots();
    blots.retain(|blot| blot.area > ROUGH);

    let rest = match &blots[..] {
        [] => Rest::Nothing,
        // The blots are transposed, so `right` is the lowest row.
        [blot] if is_speck(blot, size) => Rest::Speck {
            touches: touches(blot, set),
            is_low: blot.right + ON_BASELINE >= BASELINE,
        },
        _ => Rest::More,
    };
    Fit { cost, rest }
}

/// Whether a blot is small, and round and solid unlike the piece of a stroke.
fn is_speck(blot: &Blot, size: f32) -> bool {
    let long = blot.width().max(blot.height());
    let short = blot.width().min(blot.height());
    let is_round = long <= 2 * short && 2 * blot.area > long * short;
    long as f32 <= (SPECK * size).max(SPECK_PIXELS) && (long <= SHAPELESS || is_round)
}

fn touches(blot: &Blot, set: &Imprint) -> bool {
    let near = set.spread().spread();
    blot.runs.iter().any(|run| run.columns.clone().any(|y| near.0[run.y] >> y & 1 == 1))
}
