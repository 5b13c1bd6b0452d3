//! Groups words into phrases, the stretches of a line that have no wide gap, and finds their
//! baselines and sizes.

use std::ops::Range;

use super::ink::Blot;
use crate::Word;

/// The height of capitals and of tall letters, in ems.
const TALL: f32 = 0.71;
/// The same for the letter x.
const SHORT: f32 = 0.5;

/// The letters that are no higher than an x.
const SHORT_LETTERS: &str = "acemnopqrsuvwxyzg";
/// The share of an em that lies above the baseline, and that below.
const ABOVE: f32 = 0.8;
const BELOW: f32 = 0.2;
/// The least font size, in pixels: about 3 points.
const LEAST_SIZE: f32 = 12.0;
/// Half the height of the highest letter, in pixels.
const HALF_LETTER: usize = 80;
/// The quantile of the letters' feet that is the baseline. Those with tails come later.
const FEET_QUANTILE: f32 = 0.4;
/// The quantile of their tops that is the height of tall letters. Brackets come earlier.
const TOPS_QUANTILE: f32 = 0.08;
const MEDIAN: f32 = 0.5;
/// The quantile of a page's columns of pixels that is surely within its text.
const TEXT_QUANTILE: f32 = 0.75;
/// The narrowest gutter of a page, in pixels: about 7 points.
const NARROWEST_GUTTER: usize = 28;
/// From this confidence a dash that stands alone is print.
const SURE_DASH: f32 = 80.0;
/// A gap of this many times the height of a line's words ends a phrase.
const WIDE_GAP: f32 = 1.4;
/// A phrase that is narrower than this many ems has too few letters to be measured.
const SHORT_PHRASE: f32 = 4.0;
/// It takes the measures of a longer one within so many ems to its side, and so many above or
/// below.
const BESIDE: f32 = 5.0;
const LEVEL: f32 = 0.4;
/// The widest space, in ems, of a justified line in a narrow cell.
const STRETCHED_SPACE: f32 = 3.5;
/// The most ems from the end of such a line to the border of its cell.
const PADDING: f32 = 0.9;
/// The middle of the small letters, in ems above the baseline.
const MID_LETTER: f32 = 0.3;
/// Baselines that differ by less than this many ems are one line's.
pub(super) const SAME_LINE: f32 = 0.35;
/// Sizes that differ by less than this share vote for each other.
const SAME_SIZE: f32 = 0.04;
/// Those within this share of the winner are taken for it. One pixel of a capital's height is 3%.
const MEASURED_SIZE: f32 = 0.1;

/// Words on one baseline. Lengths are in pixels.
#[derive(Clone, Debug)]
pub(super) struct Phrase {
    pub words: Vec<Word>,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
}

impl Phrase {
    pub fn top(&self) -> f32 {
        self.baseline - ABOVE * self.size
    }

    pub fn bottom(&self) -> f32 {
        self.baseline + BELOW * self.size
    }

    pub fn ems(&self) -> f32 {
        (self.right - self.left) / self.size
    }

    fn is_within(&self, share: f32, size: f32) -> bool {
        (self.size / size - 1.0).abs() < share
    }
}

fn quantile(values: impl Iterator<Item = usize>, share: f32) -> Option<f32> {
    let mut values: Vec<usize> = values.collect();
    values.sort_unstable();
    values.get(((values.len() as f32 - 1.0) * share).round() as usize).map(|&value| value as f32)
}

/// The letters whose middles lie within `bounds`. `letters` are sorted by their tops.
pub(super) fn letters_in(
    letters: &[Blot],
    [left, top, right, bottom]: [usize; 4],
) -> impl Iterator<Item = usize> + '_ {
    let first = letters.partition_point(|letter| letter.top + HALF_LETTER < top);
    let near = (first..letters.len()).take_while(move |&index| letters[index].top < bottom);
    near.filter(move |&index| {
        let letter = &letters[index];
        (2 * left..=2 * right).contains(&(letter.left + letter.right))
            && (2 * top..=2 * bottom).contains(&(letter.top + letter.bottom))
    })
}

/// A recogniser's boxes often reach into the next line, so the measures are taken from the ink.
fn phrase(words: &[Word], letters: &[Blot]) -> Phrase {
    let left = words.iter().map(Word::left).min().unwrap_or(0) as f32;
    let right = words.iter().map(Word::right).max().unwrap_or(0) as f32;
    let box_top = quantile(words.iter().map(Word::top), MEDIAN).unwrap_or(0.0);
    let box_bottom = quantile(words.iter().map(Word::bottom), MEDIAN).unwrap_or(0.0);
    let bounds = [left, box_top, right, box_bottom].map(|edge| edge as usize);
    let own: Vec<&Blot> = letters_in(letters, bounds).map(|index| &letters[index]).collect();
    let baseline =
        quantile(own.iter().map(|letter| letter.bottom), FEET_QUANTILE).unwrap_or(box_bottom);
    let top = quantile(own.iter().map(|letter| letter.top), TOPS_QUANTILE).unwrap_or(box_top);
    let height = if words.iter().any(|word| word.text.contains(is_tall)) { TALL } else { SHORT };
    let size = ((baseline - top) / height).max(LEAST_SIZE);
    Phrase { words: words.to_vec(), left, right, baseline, size }
}

fn is_tall(character: char) -> bool {
    character.is_alphanumeric() && !SHORT_LETTERS.contains(character)
}

/// The widest strip in the middle third of the page that has less than a tenth of the usual ink. It
/// may be no wider than the spaces of justified text.
pub(super) fn gutter(letters: &[Blot]) -> Option<Range<usize>> {
    let left = letters.iter().map(|letter| letter.left).min()?;
    let right = letters.iter().map(|letter| letter.right).max()?;
    let mut counts = vec![0; right];
    for x in letters.iter().flat_map(|letter| letter.left..letter.right) {
        counts[x] += 1;
    }
    let usual = quantile(counts[left..].iter().copied(), TEXT_QUANTILE)? as usize;
    let third = (right - left) / 3;
    let white: Vec<usize> =
        (left + third..right - third).filter(|&x| 10 * counts[x] < usual).collect();
    let widest = white.chunk_by(|a, b| a + 1 == *b).max_by_key(|strip| strip.len())?;

    (widest.len() >= NARROWEST_GUTTER).then(|| widest[0]..widest[0] + widest.len())
}

/// Whether a word, if nothing stands beside it, is a speck or a scrap of a rule.
fn is_dust(word: &Word) -> bool {
    let is_dash = word.text.contains(['-', '–', '—']) && word.confidence >= SURE_DASH;
    !is_dash && word.text.chars().all(|c| ".,:;'‘’‚\"“”„`´°·|_~\\-–—".contains(c))
}

pub(super) fn phrases(
    words: &[Word],
    letters: &[Blot],
    gutter: Option<&Range<usize>>,
) -> Vec<Phrase> {
    let mut phrases = Vec::new();

    for line in words.chunk_by(|a, b| a.line == b.line) {
        let heights = line.iter().map(|word| word.bottom().saturating_sub(word.top()));
        let widest = WIDE_GAP * quantile(heights, MEDIAN).unwrap_or(0.0);
        let parts = line.chunk_by(|a, b| {
            gap(a, b) < widest && !gutter.is_some_and(|gutter| lies_between(gutter, a, b))
        });
        phrases.extend(
            parts.filter(|words| !words.iter().all(is_dust)).map(|words| phrase(words, letters)),
        );
    }
    settle_sizes(&mut phrases);
    // A label, or a word that was found on its own, takes the baseline of the text beside it.
    for index in 0..phrases.len() {
        let short = &phrases[index];
        if short.ems() < SHORT_PHRASE
            && let Some(&Phrase { baseline, size, .. }) =
                phrases.iter().find(|long| is_longer_beside(long, short))
        {
            phrases[index].baseline = baseline;
            phrases[index].size = size;
        }
    }
    phrases
}

fn gap(a: &Word, b: &Word) -> f32 {
    b.left().saturating_sub(a.right()).max(a.left().saturating_sub(b.right())) as f32
}

fn lies_between(gutter: &Range<usize>, a: &Word, b: &Word) -> bool {
    a.left() < gutter.start && gutter.end < b.right() && b.left() > a.right() + gutter.len() / 2
}

fn is_longer_beside(long: &Phrase, short: &Phrase) -> bool {
    let gap = (long.left - short.right).max(short.left - long.right);
    let is_level = (long.baseline - short.baseline).abs() < LEVEL * long.size;
    long.ems() > short.ems() && is_level && gap < BESIDE * long.size
}

/// Makes one phrase of the neighbours on a line that `belong` together, unless the border of a cell
/// parts them.
pub(super) fn join(
    mut phrases: Vec<Phrase>,
    rules: &[[usize; 4]],
    belong: impl Fn(&Phrase, &Phrase) -> bool,
) -> Vec<Phrase> {
    phrases.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    for line in phrases.chunk_by_mut(share_line) {
        line.sort_by(|a, b| b.left.total_cmp(&a.left));
    }
    phrases.dedup_by(|before, last| {
        let joins = share_line(before, last)
            && belong(before, last)
            && !has_border(rules, before.right..last.left, last);
        if joins {
            if before.ems() > last.ems() {
                last.baseline = before.baseline;
                last.size = before.size;
            }
            last.words.splice(..0, std::mem::take(&mut before.words));
            last.left = before.left;
        }
        joins
    });
    phrases
}

/// Whether both are of a line that was stretched to the border of its cell, whose spaces are as
/// wide as gutters.
pub(super) fn are_justified(before: &Phrase, last: &Phrase, rules: &[[usize; 4]]) -> bool {
    (0.0..STRETCHED_SPACE * last.size).contains(&(last.left - before.right))
        && has_border(rules, last.right..last.right + PADDING * last.size, last)
}

/// Whether an upright rule crosses the `line` within `gap`.
fn has_border(rules: &[[usize; 4]], gap: Range<f32>, line: &Phrase) -> bool {
    let middle = (line.baseline - MID_LETTER * line.size) as usize;
    rules
        .iter()
        .any(|&[x, top, _, bottom]| gap.contains(&(x as f32)) && (top..bottom).contains(&middle))
}

pub(super) fn share_line(a: &Phrase, b: &Phrase) -> bool {
    (a.baseline - b.baseline).abs() < SAME_LINE * a.size.min(b.size)
}

/// Gives the sizes that differ only by measurement the commonest among them.
fn settle_sizes(phrases: &mut [Phrase]) {
    let mut open: Vec<&mut Phrase> = phrases.iter_mut().collect();
    while let Some(usual) = commonest_size(&open) {
        for phrase in open.extract_if(.., |phrase| phrase.is_within(MEASURED_SIZE, usual)) {
            phrase.size = usual;
        }
    }
}

/// The size of the most words.
fn commonest_size(phrases: &[&mut Phrase]) -> Option<f32> {
    phrases.iter().map(|phrase| phrase.size).max_by_key(|&size| {
        let alike = phrases.iter().filter(|phrase| phrase.is_within(SAME_SIZE, size));
        alike.map(|phrase| phrase.words.len()).sum::<usize>()
    })
}

#[test]
fn a_stretched_line_is_one_phrase_within_its_cell_only() {
    let phrase = |left: f32| Phrase {
        words: Vec::new(),
        left,
        right: left + 80.0,
        baseline: 100.0,
        size: 40.0,
    };
    let lefts = |borders: &[usize]| {
        let rules: Vec<_> = borders.iter().map(|&x| [x, 50, x + 1, 200]).collect();
        join(vec![phrase(20.0), phrase(200.0)], &rules, |a, b| are_justified(a, b, &rules))
            .iter()
            .map(|own| own.left)
            .collect::<Vec<_>>()
    };
    assert_eq!(lefts(&[0, 300]), [20.0]);
    assert_eq!([lefts(&[0, 150, 300]).len(), lefts(&[0, 600]).len()], [2, 2]);
}

#[test]
fn nothing_joins_the_phrases_of_two_cells() {
    let phrase = |left: f32| Phrase {
        words: Vec::new(),
        left,
        right: left + 80.0,
        baseline: 100.0,
        size: 40.0,
    };
    let (border, underline, border_of_another_row) =
        ([120, 50, 121, 200], [105, 104, 135, 105], [120, 150, 121, 300]);
    for (rule, count) in [(border, 2), (underline, 1), (border_of_another_row, 1)] {
        assert_eq!(
            join(vec![phrase(20.0), phrase(140.0)], &[rule], |_, _| true).len(),
            count,
            "{rule:?}"
        );
    }
}
