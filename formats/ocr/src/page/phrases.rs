//! Groups words into phrases, the stretches of a line that have no wide gap, and finds their
//! baselines and sizes.

use std::ops::Range;

use super::ink::Blot;
use crate::Word;

/// The height of capitals and of tall letters, in ems.
const TALL: f32 = 0.71;
/// The same for the letter x.
const SHORT: f32 = 0.5;

/// The small letters that are as high as a capital. A t is lower, and the dot of an i stands apart.
const TALL_LETTERS: &str = "bdfhklß";
const TALL_SIGNS: &str = "€$£%§&()[]?";
/// The capitals that a recogniser reads for their small letters.
const LIKE_SMALL_LETTERS: &str = "CMOPSUVWXZ";
/// The share of an em that lies above the baseline, and that below.
const ABOVE: f32 = 0.8;
const BELOW: f32 = 0.2;
/// The least font size, in pixels: about 3 points.
const LEAST_SIZE: f32 = 12.0;
/// Half the height of the highest letter, in pixels.
const HALF_LETTER: usize = 80;
/// The quantile of the letters' feet that is the baseline. Those with tails come later.
const FEET_QUANTILE: f32 = 0.4;
/// The quantile of their tops that is the height of tall letters, if there are enough of them.
/// Brackets come earlier.
const TOPS_QUANTILE: f32 = 0.08;
const MEDIAN: f32 = 0.5;
/// That of the small letters, and the share of the tall ones' height that they never reach.
const LOW_QUANTILE: f32 = 0.9;
const LEVEL_TOPS: f32 = 0.88;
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
/// The same where it is the only space of its line, as in "25 000" above "euros".
const ONLY_SPACE: f32 = 6.0;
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
/// The same for a phrase of small letters, whose height is from 0.42 to 0.58 em by the face.
const GUESSED_SIZE: f32 = 0.2;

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

    fn may_have_size(&self, size: f32) -> bool {
        let is_measured = self.words.iter().any(|word| word.text.contains(is_surely_tall));
        self.is_within(if is_measured { MEASURED_SIZE } else { GUESSED_SIZE }, size)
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
    let tall: usize = words.iter().map(|word| word.text.matches(is_tall).count()).sum();
    // A line such as "un examen de un año" has one tall letter.
    let middle_of_tall = tall.saturating_sub(1) as f32 / 2.0 / own.len().max(1) as f32;
    let height_at = |share: f32| {
        baseline - quantile(own.iter().map(|letter| letter.top), share).unwrap_or(box_top)
    };
    let highest = height_at(TOPS_QUANTILE.min(middle_of_tall));
    // "une comp" may be read as "une COMp", but its letters are all of one height.
    let characters = || words.iter().flat_map(|word| word.text.chars());
    let are_apart = own.len() >= characters().filter(|c| c.is_alphanumeric()).count();
    let is_level = are_apart
        && !characters().any(is_surely_tall)
        && characters().filter(|&c| c.is_lowercase() && !is_tall(c)).nth(1).is_some()
        && height_at(LOW_QUANTILE) > LEVEL_TOPS * highest;
    let size = if tall == 0 || is_level { height_at(MEDIAN) / SHORT } else { highest / TALL };
    let size = size.max(LEAST_SIZE);
    Phrase { words: words.to_vec(), left, right, baseline, size }
}

fn is_surely_tall(character: char) -> bool {
    is_tall(character) && !LIKE_SMALL_LETTERS.contains(character)
}

fn is_tall(character: char) -> bool {
    let is_small = character.is_lowercase() && !TALL_LETTERS.contains(character);
    character.is_alphanumeric() && !is_small || TALL_SIGNS.contains(character)
}

/// The widest strip in the middle third of the page that has less than a tenth of the usual ink. It
/// may be no wider than the spaces of justified text.
pub(super) fn gutter(letters: &[Blot], rules: &[[usize; 4]]) -> Option<Range<usize>> {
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
    let pale = widest_strip(&white)?;
    // A second column of a few lines has little ink too, and may be a table with gutters of its own.
    for &[from, _, to, _] in rules {
        counts[from.min(right)..to.min(right)].iter_mut().for_each(|count| *count += 1);
    }
    let least = counts[pale.clone()].iter().min()?;
    let whitest: Vec<usize> = pale.clone().filter(|&x| counts[x] == *least).collect();
    widest_strip(&whitest).or(Some(pale))
}

/// The most columns in a row, if they are enough for a gutter.
fn widest_strip(columns: &[usize]) -> Option<Range<usize>> {
    let widest = columns.chunk_by(|a, b| a + 1 == *b).max_by_key(|strip| strip.len())?;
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
    rules: &[[usize; 4]],
    gutter: Option<&Range<usize>>,
) -> Vec<Phrase> {
    let mut phrases = Vec::new();

    for line in words.chunk_by(|a, b| a.line == b.line) {
        let heights = line.iter().map(|word| word.bottom().saturating_sub(word.top()));
        let widest = WIDE_GAP * quantile(heights, MEDIAN).unwrap_or(0.0);
        let parts = line.chunk_by(|a, b| {
            gap(a, b) < widest
                && !gutter.is_some_and(|gutter| lies_between(gutter, a, b))
                && !are_in_two_cells(rules, a, b)
        });
        phrases.extend(
            parts.filter(|words| !words.iter().all(is_dust)).map(|words| phrase(words, letters)),
        );
    }
    settle_sizes(&mut phrases);
    // A label, or a word that was found on its own, takes the baseline of the text beside it.
    for index in 0..phrases.len() {
        let short = &phrases[index];
        let is_parted = |long: &Phrase| {
            let space = long.right.min(short.right)..long.left.max(short.left);
            has_gutter(gutter, &space) || has_border(rules, space, short)
        };
        let beside =
            phrases.iter().filter(|long| is_longer_beside(long, short) && !is_parted(long));
        if short.ems() < SHORT_PHRASE
            && let Some(&Phrase { baseline, size, .. }) =
                beside.min_by_key(|long| space_between(long, short) as i32)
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

/// The middles count, since a speck beside a border may stretch a word's box across it.
fn are_in_two_cells(rules: &[[usize; 4]], a: &Word, b: &Word) -> bool {
    let (a, b) = (a.area().center(), b.area().center());
    rules.iter().any(|&[x, top, _, bottom]| {
        (a.x..b.x).contains(&(x as f64)) && (top..bottom).contains(&(a.y as usize))
    })
}

fn space_between(a: &Phrase, b: &Phrase) -> f32 {
    (a.left - b.right).max(b.left - a.right)
}

fn is_longer_beside(long: &Phrase, short: &Phrase) -> bool {
    let gap = space_between(long, short);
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
/// wide as gutters. The `gutter` of the page is no such space.
pub(super) fn are_justified(
    before: &Phrase,
    last: &Phrase,
    rules: &[[usize; 4]],
    gutter: Option<&Range<usize>>,
) -> bool {
    let opens_cell = has_border(rules, before.left - PADDING * before.size..before.left, before);
    let widest = if opens_cell { ONLY_SPACE } else { STRETCHED_SPACE };
    !has_gutter(gutter, &(before.right..last.left))
        && (0.0..widest * last.size).contains(&(last.left - before.right))
        && has_border(rules, last.right..last.right + PADDING * last.size, last)
}

fn has_gutter(gutter: Option<&Range<usize>>, space: &Range<f32>) -> bool {
    gutter.is_some_and(|own| space.contains(&((own.start + own.end) as f32 / 2.0)))
}

/// Whether an upright rule crosses the `line` within `gap`.
pub(super) fn has_border(rules: &[[usize; 4]], gap: Range<f32>, line: &Phrase) -> bool {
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
        for phrase in open.extract_if(.., |phrase| phrase.may_have_size(usual)) {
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
        join(vec![phrase(20.0), phrase(200.0)], &rules, |a, b| are_justified(a, b, &rules, None))
            .iter()
            .map(|own| own.left)
            .collect::<Vec<_>>()
    };
    assert_eq!(lefts(&[0, 300]), [20.0]);
    assert_eq!([lefts(&[0, 150, 300]).len(), lefts(&[0, 600]).len()], [2, 2]);
    let border = [[300, 50, 301, 200]];
    assert!(!are_justified(&phrase(20.0), &phrase(200.0), &border, Some(&(110..190))));
}

#[test]
fn a_line_has_the_size_of_its_text_however_few_tall_letters_it_has() {
    use super::ink;
    // Type of 42 pixels, whose small letters are high as in a sans-serif face.
    let lines = ["Held by both", "had held", "un examen de una", "a sum assure", "une COMpa"];
    let mut picture = onediff_pages::Bitmap::white(500, 500);
    let mut words = Vec::new();
    for (line, text) in lines.iter().enumerate() {
        let baseline = 80 * (line + 1);
        for (place, character) in text.chars().enumerate().filter(|(_, c)| *c != ' ') {
            let height = if "Hbdhl".contains(character) { 30 } else { 24 };
            let columns = 20 + 24 * place..38 + 24 * place;
            (baseline - height..baseline).for_each(|y| picture.row_mut(y)[columns.clone()].fill(0));
        }
        words.push(Word::new(text.to_string(), [20, baseline - 30, 480, baseline], 90.0, line));
    }
    let found = phrases(&words, &ink::blots(ink::runs(&picture, ink::INK)), &[], None);
    assert_eq!(found.iter().map(|own| own.size.round()).collect::<Vec<_>>(), [42.0; 5]);
}

#[test]
fn a_border_parts_words_however_near_they_stand() {
    let word = |left: usize| Word::new("Fee".to_owned(), [left, 70, left + 80, 100], 90.0, 0);
    let count = |rules: &[[usize; 4]]| phrases(&[word(20), word(120)], &[], rules, None).len();
    assert_eq!([count(&[]), count(&[[110, 50, 111, 200]])], [1, 2]);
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
