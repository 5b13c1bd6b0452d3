//! A look that needs no recogniser: a text is set in the scan's own letters, and laid over the ink.
//!
//! The letters are cut from words that agree with the other version. Lengths are in pixels.

use std::cmp::Reverse;
use std::ops::Range;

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

/// The most specks on one word. More are the strokes of other letters.
const MOST_SPECKS: usize = 3;
/// Font sizes that differ by less than this share are one size, as it was measured on two pages.
const SAME_SIZE: f32 = 0.08;

pub(super) struct Typecase {
    shapes: FxHashMap<char, Vec<Imprint>>,
    /// The font size of each print of a character.
    sizes: FxHashMap<char, Vec<f32>>,
}

/// A word that both versions have.
pub(super) struct Sample<'a> {
    pub text: &'a str,
    pub ink: Imprint,
    pub size: f32,
}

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
    /// How many there are, whether any touches a letter, and whether any lies on the baseline.
    Specks {
        count: usize,
        touches: bool,
        is_low: bool,
    },
    More,
}

impl Rest {
    pub fn specks(self) -> usize {
        if let Rest::Specks { count, .. } = self { count } else { 0 }
    }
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

    /// Goes on from each of `settings` with the next letter of the ink, whatever that is.
    fn pass_letter(&self, settings: &[Setting], size: f32) -> Vec<Setting> {
        let pass = |before: &Setting| {
            let is_inked = |x: &usize| self.ink.0[*x] != 0;
            let start = (before.end..self.ink.0.len()).find(is_inked)?;
            let end = (start..self.ink.0.len()).find(|x| !is_inked(x))?;
            let mut set = before.set.clone();
            set.0[start..end].copy_from_slice(&self.ink.0[start..end]);
            ((end - start) as f32 <= size).then_some(Setting { set, end, cost: before.cost })
        };
        settings.iter().filter_map(pass).collect()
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
    pub fn new(samples: &[Sample<'_>]) -> Self {
        let mut counted: FxHashMap<char, Vec<(Imprint, usize)>> = FxHashMap::default();
        let mut sizes: FxHashMap<char, Vec<f32>> = FxHashMap::default();
        let words =
            samples.iter().filter(|word| word.ink.letters().count() == word.text.chars().count());
        let prints = words.flat_map(|word| {
            word.text.chars().zip(word.ink.letters()).map(|print| (print, word.size))
        });
        for ((character, letter), size) in prints {
            sizes.entry(character).or_default().push(size);
            let shapes = counted.entry(character).or_default();
            match shapes.iter().position(|(known, _)| known.is_like(&letter)) {
                Some(known) => shapes[known].1 += 1,

                None if shapes.len() < CANDIDATES_TO_A_SHAPE * SHAPES => shapes.push((letter, 1)),
                None => {}
            }
        }
        let shapes = counted.into_iter().map(|(character, shapes)| (character, usual(shapes)));
        Typecase { shapes: shapes.collect(), sizes }
    }

    /// Whether the scan shows often enough what a character looks like at this size.
    pub fn knows(&self, character: char, size: f32) -> bool {
        let prints = self.sizes.get(&character).into_iter().flatten();
        prints.filter(|&&own| (own / size - 1.0).abs() < SAME_SIZE).count() >= WITNESSES
    }

    /// Lays `text` over `ink`, whose font size is `size`. There is no fit if the text needs ink
    /// where there is none.
    ///
    /// Only the characters at the positions `disputed` must fit. A rare capital elsewhere in the
    /// word may have no sample.
    pub fn fit(&self, text: &str, disputed: Range<usize>, ink: &Imprint, size: f32) -> Option<Fit> {
        let is_lone_letter = text.chars().count() == 1 && text.contains(char::is_alphabetic);
        let drift = if is_lone_letter { (LONE_DRIFT * size) as i32 } else { DRIFT };
        let target = Target { ink, near: ink.spread(), drift };
        let blank = Imprint(vec![0; ink.0.len()]);
        let mut settings =
            vec![Setting { set: blank, end: (FIRST_LETTER * size) as usize, cost: 0 }];
        let mut gap = FIRST_GAP;
        for (index, character) in text.chars().enumerate() {
            if character == ' ' {
                gap = WORD_GAP;
                continue;
            }
            let extended = |character: char| {
                let shapes = self.shapes.get(&character).map_or(&[][..], Vec::as_slice);
                target.extend(&settings, shapes, (gap * size) as usize)
            };
            let mut further = extended(character);
            // A capital I is rare, and has the ink of an l in most sans-serif type.
            if further.is_empty() && character == 'I' && !self.knows(character, size) {
                further = extended('l');
            }
            if further.is_empty() && !disputed.contains(&index) {
                further = target.pass_letter(&settings, size);
            }
            settings = further;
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
        let fits = "0123456789.,".chars().filter_map(|own| {
            Some((self.fit(own.encode_utf8(&mut [0; 4]), 0..1, &alone, size)?, own))
        });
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
    blots.retain(|blot| blot.area > ROUGH && !is_rough_edge(blot, set));

    let are_specks = blots.iter().all(|blot| is_speck(blot, size, set));
    let rest = match blots.len() {
        0 => Rest::Nothing,
        count if count <= MOST_SPECKS && are_specks => Rest::Specks {
            count,
            touches: blots.iter().any(|blot| touches(blot, set)),
            is_low: blots.iter().any(is_on_baseline),
        },
        _ => Rest::More,
    };
    Fit { cost, rest }
}

/// The blots of an imprint are transposed, so `right` is the lowest row.
pub(super) fn is_on_baseline(blot: &Blot) -> bool {
    blot.right + ON_BASELINE >= BASELINE
}

/// Whether a blot is a sliver along a stroke that printed a little heavier than its sample.
fn is_rough_edge(blot: &Blot, set: &Imprint) -> bool {
    blot.width().min(blot.height()) == 1 && blot.area <= SPECK_PIXELS as usize && touches(blot, set)
}

/// Whether a blot is small, and round and solid unlike an accent. Of a speck that lies half on a
/// letter, any shape may be left.
fn is_speck(blot: &Blot, size: f32, set: &Imprint) -> bool {
    let long = blot.width().max(blot.height());
    let short = blot.width().min(blot.height());
    let is_round = long <= 2 * short && 2 * blot.area > long * short;
    long as f32 <= (SPECK * size).max(SPECK_PIXELS)
        && (long <= SHAPELESS || is_round || touches(blot, set))
}

fn touches(blot: &Blot, set: &Imprint) -> bool {
    let near = set.spread().spread();
    blot.runs.iter().any(|run| run.columns.clone().any(|y| near.0[run.y] >> y & 1 == 1))
}
