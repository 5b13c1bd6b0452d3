//! Groups words into phrases, the stretches of a line that have no wide gap, and finds their baselines and sizes.

use std::ops::Range;

use super::ink::Blot;
use crate::Word;

/// The height of capitals and of tall letters, in ems.
const TALL: f32 = 0.71;
/// The same for the letter x.
const SHORT: f32 = 0.5;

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
        self.baseline - 0.8 * self.size
    }

    pub fn bottom(&self) -> f32 {
        self.baseline + 0.2 * self.size
    }

    pub fn ems(&self) -> f32 {
        (self.right - self.left) / self.size
    }
}

fn quantile(mut values: Vec<usize>, share: f32) -> Option<f32> {
    values.sort_unstable();
    values.get(((values.len() as f32 - 1.0) * share).round() as usize).map(|&value| value as f32)
}

/// The letters whose middles lie within `bounds`. `letters` are sorted by their tops.
pub(super) fn letters_in(
    letters: &[Blot],
    [left, top, right, bottom]: [usize; 4],
) -> impl Iterator<Item = usize> + '_ {
    let first = letters.partition_point(|letter| letter.top + 80 < top);
    let near = (first..letters.len()).take_while(move |&index| letters[index].top < bottom);
    near.filter(move |&index| {
        let letter = &letters[index];
        (2 * left..=2 * right).contains(&(letter.left + letter.right))
            && (2 * top..=2 * bottom).contains(&(letter.top + letter.bottom))
    })
}

/// A recogniser's boxes often reach into the next line, so the measures are taken from the ink.
fn phrase(words: &[Word], letters: &[Blot]) -> Phrase {
    let edge = |side: usize, share: f32| {
        quantile(words.iter().map(|word| word.bounds[side]).collect(), share).unwrap_or(0.0)
    };
    let (left, right) = (edge(0, 0.0), edge(2, 1.0));
    let own: Vec<&Blot> =
        letters_in(letters, [left, edge(1, 0.5), right, edge(3, 0.5)].map(|edge| edge as usize))
            .map(|index| &letters[index])
            .collect();
    let baseline =
        quantile(own.iter().map(|letter| letter.bottom).collect(), 0.4).unwrap_or(edge(3, 0.5));
    let top = quantile(own.iter().map(|letter| letter.top).collect(), 0.08).unwrap_or(edge(1, 0.5));
    let is_tall = |c: char| !"acemnopqrsuvwxyzg".contains(c) && c.is_alphanumeric();
    let height = if words.iter().any(|word| word.text.contains(is_tall)) { TALL } else { SHORT };
    Phrase {
        words: words.to_vec(),
        left,
        right,
        baseline,
        size: ((baseline - top) / height).max(12.0),
    }
}

/// The widest white strip near the middle of the page that hardly a line crosses. It may be no wider than the spaces
/// of justified text.
pub(super) fn gutter(letters: &[Blot]) -> Option<Range<usize>> {
    const NARROWEST: usize = 28;
    let (left, right) =
        (letters.iter().map(|own| own.left).min()?, letters.iter().map(|own| own.right).max()?);
    let mut counts = vec![0; right];
    letters.iter().flat_map(|letter| letter.left..letter.right).for_each(|x| counts[x] += 1);
    let (usual, third) = (quantile(counts[left..].to_vec(), 0.75)? as usize, (right - left) / 3);
    let white: Vec<usize> =
        (left + third..right - third).filter(|&x| 10 * counts[x] < usual).collect();
    let widest = white.chunk_by(|a, b| a + 1 == *b).max_by_key(|strip| strip.len())?;
    (widest.len() >= NARROWEST).then(|| widest[0]..widest[0] + widest.len())
}

/// Whether a word, if nothing stands beside it, is a speck or a scrap of a rule.
fn is_dust(word: &Word) -> bool {
    let is_dash = word.text.contains(['-', '–', '—']) && word.confidence >= 80.0;
    !is_dash && word.text.chars().all(|c| ".,:;'‘’‚\"“”„`´°·|_~\\-–—".contains(c))
}

pub(super) fn phrases(
    words: &[Word],
    letters: &[Blot],
    gutter: Option<&Range<usize>>,
) -> Vec<Phrase> {
    let mut phrases = Vec::new();
    let spans_gutter = |a: &Word, b: &Word| {
        gutter.is_some_and(|gutter| {
            a.bounds[0] < gutter.start
                && gutter.end < b.bounds[2]
                && b.bounds[0] > a.bounds[2] + gutter.len() / 2
        })
    };
    for line in words.chunk_by(|a, b| a.line == b.line) {
        let height = quantile(
            line.iter().map(|word| word.bounds[3].saturating_sub(word.bounds[1])).collect(),
            0.5,
        )
        .unwrap_or(0.0);
        let gap = |a: &Word, b: &Word| {
            b.bounds[0].saturating_sub(a.bounds[2]).max(a.bounds[0].saturating_sub(b.bounds[2]))
        };
        phrases.extend(
            line.chunk_by(|a, b| (gap(a, b) as f32) < 1.4 * height && !spans_gutter(a, b))
                .filter(|words| !words.iter().all(is_dust))
                .map(|words| phrase(words, letters)),
        );
    }
    settle_sizes(&mut phrases);
    // A label, or a word that was found on its own, takes the baseline of the text beside it.
    for index in 0..phrases.len() {
        let short = &phrases[index];
        let is_beside = |other: &&Phrase| {
            other.ems() > short.ems()
                && (other.baseline - short.baseline).abs() < 0.4 * other.size
                && (other.left - short.right).max(short.left - other.right) < 5.0 * other.size
        };
        if short.ems() < 4.0
            && let Some(long) = phrases.iter().find(is_beside)
        {
            (phrases[index].baseline, phrases[index].size) = (long.baseline, long.size);
        }
    }
    phrases
}

/// Makes one phrase of the neighbours on a line that `belong` together, unless the border of a cell parts them.
pub(super) fn join(
    mut phrases: Vec<Phrase>,
    rules: &[[usize; 4]],
    belong: impl Fn(&Phrase, &Phrase) -> bool,
) -> Vec<Phrase> {
    phrases.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    phrases
        .chunk_by_mut(share_line)
        .for_each(|line| line.sort_by(|a, b| b.left.total_cmp(&a.left)));
    phrases.dedup_by(|before, last| {
        let joins = share_line(before, last)
            && belong(before, last)
            && !has_border(rules, before.right..last.left, last);
        if joins {
            if before.ems() > last.ems() {
                (last.baseline, last.size) = (before.baseline, before.size);
            }
            last.words.splice(..0, std::mem::take(&mut before.words));
            last.left = before.left;
        }
        joins
    });
    phrases
}

/// Whether both are of a line that was stretched to the border of its cell, whose spaces are as wide as gutters.
pub(super) fn are_justified(before: &Phrase, last: &Phrase, rules: &[[usize; 4]]) -> bool {
    (0.0..3.5 * last.size).contains(&(last.left - before.right))
        && has_border(rules, last.right..last.right + 0.9 * last.size, last)
}

/// Whether an upright rule crosses the `line` within `gap`.
fn has_border(rules: &[[usize; 4]], gap: Range<f32>, line: &Phrase) -> bool {
    let middle = (line.baseline - 0.3 * line.size) as usize;
    rules
        .iter()
        .any(|&[x, top, _, bottom]| gap.contains(&(x as f32)) && (top..bottom).contains(&middle))
}

pub(super) fn share_line(a: &Phrase, b: &Phrase) -> bool {
    (a.baseline - b.baseline).abs() < 0.35 * a.size.min(b.size)
}

/// Gives the sizes that differ only by measurement the commonest among them.
fn settle_sizes(phrases: &mut [Phrase]) {
    let mut open: Vec<usize> = (0..phrases.len()).collect();
    loop {
        let weight = |size: f32| {
            open.iter()
                .map(|&index| &phrases[index])
                .filter(|phrase| (phrase.size / size - 1.0).abs() < 0.04)
                .map(|phrase| phrase.words.len())
                .sum::<usize>()
        };
        let Some(usual) =
            open.iter().map(|&index| phrases[index].size).max_by_key(|&size| weight(size))
        else {
            return;
        };
        for index in open
            .extract_if(.., |index| (phrases[*index].size / usual - 1.0).abs() < 0.1)
            .collect::<Vec<_>>()
        {
            phrases[index].size = usual;
        }
    }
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
