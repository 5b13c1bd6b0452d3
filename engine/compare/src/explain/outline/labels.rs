//! Reads a label as a counter of some shape, so that its siblings and its parent can be told.

use onediff_language::{HAN_PART_SIGNS, Sense, entries, fold, is_unspaced, plain};

use crate::entities::is_roman;

/// No clause's number has more Han numerals than `一百二十三` and one more.
const MOST_HAN_NUMERALS: usize = 6;
/// What Korean puts around the number of an article, a chapter or a section.
const HANGUL_PART_SIGNS: &str = "제조장절";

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
    pub fn is_bracketed(self) -> bool {
        self.closer == Some(')')
    }

    pub fn is_dotted(self) -> bool {
        matches!(self.numeral, Numeral::Decimal { inner_dots: 1.. })
    }

    /// `4`, `4.2` and `Section 4`, but not `(4)`.
    pub fn is_decimal(self) -> bool {
        matches!(self.numeral, Numeral::Decimal { .. }) && !self.is_bracketed()
    }

    /// Whether it is how the limbs of a sentence are counted: `(b)`, `(2)`, `iv.`.
    pub fn is_limb(self) -> bool {
        self.is_bracketed()
            || matches!(
                self.numeral,
                Numeral::Letter { is_capital: false } | Numeral::Roman { is_capital: false }
            )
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
        let text = match onediff_model::spelled_label(text.trim()) {
            Some((_, number)) => format!("§ {number}").into(),
            None => fold(text),
        };
        let word = text
            .split_whitespace()
            .rfind(|word| word.contains(char::is_alphanumeric))?
            .trim_end_matches(['.', ':', '、']);
        let counter = word.trim_matches(|c: char| {
            !c.is_alphanumeric()
                || c == '第'
                || HAN_PART_SIGNS.contains(c)
                || HANGUL_PART_SIGNS.contains(c)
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
            // `4.0` stands over `4.1`.
            shape.numeral = Numeral::Decimal {
                inner_dots: counter.trim_end_matches(".0").matches('.').count(),
            };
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

    /// Its place in its list, from 1.
    pub fn position(&self) -> Option<u64> {
        match self.shape.numeral {
            Numeral::Decimal { .. } | Numeral::Han => {
                self.counter.trim_end_matches(".0").rsplit('.').next()?.parse().ok()
            }
            Numeral::Roman { .. } => Some(roman_value(&self.counter)),
            // `(aa)` follows `(z)`.
            Numeral::Letter { .. } => {
                let letter = self.counter.bytes().next().filter(u8::is_ascii_alphabetic)?;
                Some(
                    26 * (self.counter.len() as u64 - 1)
                        + u64::from(letter.to_ascii_lowercase() - b'a')
                        + 1,
                )
            }
        }
    }

    pub fn is_first(&self) -> bool {
        self.position() == Some(1)
    }

    /// Whether a list may begin with it, where `earlier` are the last labels of each shape: `4.1`
    /// needs a clause 3 or 4 before it.
    pub fn opens_list<'l>(&self, mut earlier: impl Iterator<Item = &'l Label>) -> bool {
        let leading = |label: &Label| key(&label.counter).split('.').next()?.parse::<u64>().ok();
        let Some(own) = leading(self).filter(|&own| own > 1 && self.shape.is_dotted()) else {
            return self.is_first();
        };
        self.is_first() && earlier.any(|last| [Some(own), Some(own - 1)].contains(&leading(last)))
    }

    /// The same counter without its signs, a closing `.0`, and the level of its list.
    pub fn bare(self) -> Label {
        let shape = Shape { opener: None, closer: None, level: None, ..self.shape };
        let is_decimal = matches!(shape.numeral, Numeral::Decimal { .. });
        let counter = if is_decimal { key(&self.counter) } else { self.counter };
        Label { counter, shape }
    }

    /// A Roman figure of one letter, as that letter.
    pub fn as_letter(&self) -> Option<Label> {
        let Numeral::Roman { is_capital } = self.shape.numeral else { return None };
        let shape = Shape { numeral: Numeral::Letter { is_capital }, ..self.shape };
        (self.counter.len() == 1).then(|| Label { counter: self.counter.clone(), shape })
    }

    /// Whether it is the next of the same list.
    pub fn follows(&self, last: &Label) -> bool {
        self.steps_from(last) == Some(1)
    }

    /// How many places later it stands in the same list.
    pub fn steps_from(&self, last: &Label) -> Option<u64> {
        let [own, other] =
            [self, last].map(|label| label.counter.rsplit_once('.').map(|(above, _)| above));
        (self.shape == last.shape && own == other).then_some(())?;
        self.position()?.checked_sub(last.position()?)
    }

    /// Whether it ends the clause of an earlier label, as `4.3` ends `(b)`.
    pub fn closes(&self, earlier: &Label) -> bool {
        let (shape, other) = (self.shape, earlier.shape);
        let leading = |label: &Label| label.counter.split('.').next()?.parse::<u64>().ok();
        match (shape.numeral, other.numeral) {
            _ if shape == other => true,
            _ if shape.is_dotted() && other.is_limb() => true,
            (Numeral::Decimal { inner_dots: dots @ 1.. }, Numeral::Decimal { inner_dots })
                if inner_dots >= dots =>
            {
                true
            }
            // `5.` after `4.3`, where the heading of 4 has another look or none.
            _ if shape.is_decimal()
                && other.is_dotted()
                && leading(self) == leading(earlier).map(|last| last + 1) =>
            {
                true
            }
            // A typed `Section 5` among numbers that Word counts.
            (Numeral::Decimal { inner_dots: 0 }, Numeral::Decimal { inner_dots: 0 })
                if shape.is_decimal()
                    && other.is_decimal()
                    && !self.is_first()
                    && shape.level <= other.level
                    && leading(self)
                        .zip(leading(earlier))
                        .is_some_and(|(own, last)| own == last || own == last + 1) =>
            {
                true
            }
            // A list of limbs often has a numbering of its own, and so the first level.
            _ if shape.is_limb() && !other.is_limb() => false,
            _ => shape.level.zip(other.level).is_some_and(|(level, earlier)| earlier > level),
        }
    }
}

/// One spelling for the ways to cite a number: `1.01` and `1.1`, `IV` and `4`, `4.0` and `4`.
pub(super) fn key(number: &str) -> String {
    let (figures, limbs) = number.split_at(number.find('(').unwrap_or(number.len()));
    let parts = figures.trim_end_matches(".0").split('.').map(|part| match part.parse::<u64>() {
        Ok(figure) => figure.to_string(),
        Err(_) if is_roman(part) && part.starts_with(char::is_uppercase) => {
            roman_value(part).to_string()
        }
        Err(_) => part.to_owned(),
    });
    parts.collect::<Vec<_>>().join(".") + limbs
}

fn is_next_letter(last: &str, next: &str) -> bool {
    last.len() == next.len()
        && last.chars().map(|letter| letter as u32 + 1).eq(next.chars().map(u32::from))
}

fn roman_value(numeral: &str) -> u64 {
    let mut total: u64 = 0;
    let mut largest = 0;
    for digit in numeral.chars().rev() {
        let value = match digit.to_ascii_lowercase() {
            'i' => 1,
            'v' => 5,
            'x' => 10,
            _ => 50,
        };
        total = if value < largest { total.saturating_sub(value) } else { total + value };
        largest = largest.max(value);
    }
    total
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
