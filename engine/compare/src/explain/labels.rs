//! Reads a label as a counter of some shape, so that its siblings and its parent can be told.

use onediff_language::{HAN_PART_SIGNS, Sense, entries, fold, is_unspaced, plain};

use crate::entities::is_roman;

/// No clause's number has more Han numerals than `一百二十三` and one more.
const MOST_HAN_NUMERALS: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Numeral {
    Decimal { inner_dots: usize },
    Letter { is_capital: bool },
    Roman { is_capital: bool },
    Han,
}

/// Labels of one shape are siblings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Shape {
    pub numeral: Numeral,
    /// The letter or bracket before the counter.
    pub opener: Option<char>,
    /// The bracket or character after it.
    pub closer: Option<char>,
    pub level: Option<u8>,
}

impl Shape {
    /// Whether a label of this shape ends the clause of an earlier one, as `4.3` ends `(b)`.
    pub fn closes(self, earlier: Shape) -> bool {
        use Numeral::{Decimal, Letter, Roman};
        match (self.numeral, earlier.numeral) {
            _ if self == earlier => true,
            (Decimal { inner_dots: dots @ 1.. }, Decimal { inner_dots }) if inner_dots >= dots => {
                true
            }
            (
                Decimal { inner_dots: 1.. },
                Letter { is_capital: false } | Roman { is_capital: false },
            ) => true,
            _ => self.level.zip(earlier.level).is_some_and(|(level, earlier)| earlier > level),
        }
    }
}

pub(super) struct Label {
    /// `7` for `Article 7.`
    pub counter: String,
    pub shape: Shape,
}

impl Label {
    /// None for a bullet. `open` are the labels of the clauses that have not ended yet.
    pub fn read<'l>(
        text: &str,
        level: Option<u8>,
        mut open: impl Iterator<Item = &'l Label>,
    ) -> Option<Label> {
        let text = fold(text);
        let word = text.split_whitespace().last()?.trim_end_matches(['.', ':', '、']);
        let counter = word.trim_matches(|c: char| {
            !c.is_alphanumeric() || c == '第' || HAN_PART_SIGNS.contains(c)
        });
        // Word draws a hollow bullet with the letter o.
        let first = counter.chars().next().filter(|_| text != "o")?;
        let is_capital = first.is_uppercase();
        let text = text.trim_start();
        let mut shape = Shape {
            numeral: Numeral::Letter { is_capital },
            opener: text.chars().next().filter(|_| !text.starts_with(counter)),
            closer: word.chars().last().filter(|_| !word.ends_with(counter)),
            level,
        };
        let mut counter = counter.to_owned();
        if is_unspaced(first) {
            shape.numeral = Numeral::Han;
            counter = han_value(&counter).to_string();
        } else if first.is_numeric() || counter.contains('.') {
            shape.numeral = Numeral::Decimal { inner_dots: counter.matches('.').count() };
            if first.is_numeric() {
                counter = plain(&counter).into_owned();
            }
        } else if is_roman(&counter)
            && !open.any(|last| last.shape == shape && is_next_letter(&last.counter, &counter))
        {
            // "(i)" is a letter only after "(h)".
            shape.numeral = Numeral::Roman { is_capital };
        }
        Some(Label { counter, shape })
    }
}

fn is_next_letter(last: &str, next: &str) -> bool {
    last.chars().map(|letter| letter as u32 + 1).eq(next.chars().map(u32::from))
}

fn han_value(numerals: &str) -> u64 {
    let mut total = 0;
    let mut digit = 0;
    for numeral in numerals.chars().take(MOST_HAN_NUMERALS) {
        let entry =
            entries(numeral.encode_utf8(&mut [0; 4])).iter().find(|entry| entry.rest.is_empty());
        match entry.map(|entry| entry.sense) {
            Some(Sense::Number(value)) => digit = value,
            Some(Sense::Scale(scale)) => total += std::mem::take(&mut digit).max(1) * scale,
            _ => {}
        }
    }
    total + digit
}
