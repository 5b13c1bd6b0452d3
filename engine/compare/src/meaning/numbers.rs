//! Reads numbers: figures by each region's marks, words, and mixtures such as `2.5 million` and `1億2500万`.

use rust_decimal::Decimal;

use super::lexicon::{Language, Sense};
use super::marks::Mark;
use super::scanner::Window;

#[derive(Clone, Copy, Debug)]
pub(super) struct Number {
    /// None where the marks could be read in two ways.
    pub value: Option<Decimal>,
    pub is_in_words: bool,
    pub end: usize,
}

/// The value of digits with grouping and decimal marks. The outer `None` is for text that is no number.
///
/// `meaning` is asked about a lone mark before three digits.
fn read_figure(text: &str, meaning: impl Fn(char, &str) -> Mark) -> Option<Option<Decimal>> {
    let is_mark = |c: char| matches!(c, '.' | ',' | '\u{66B}' | '\u{66C}' | ' ');
    let (marks, groups): (Vec<char>, Vec<&str>) =
        (text.chars().filter(|&c| is_mark(c)).collect(), text.split(is_mark).collect());
    let (first, last) = (groups[0], groups[groups.len() - 1]);
    let could_group = last.len() == 3 && first.len() <= 3 && !first.starts_with('0');
    let is_decimal = match marks.as_slice() {
        [] | [.., '\u{66C}' | ' '] => false,
        [.., '\u{66B}'] => true,
        [.., before, last] => before != last,
        _ if !could_group => true,
        [mark] => match meaning(*mark, last) {
            Mark::Unsure => return Some(None),
            sure => sure == Mark::Decimal,
        },
    };
    let whole = &groups[..groups.len() - usize::from(is_decimal)];
    // Indian grouping has pairs before the last three digits.
    let is_grouped = whole[1..]
        .iter()
        .rev()
        .enumerate()
        .all(|(index, group)| group.len() == 3 || index > 0 && group.len() == 2);
    let digits = if is_decimal { format!("{}.{last}", whole.concat()) } else { whole.concat() };
    (is_grouped && digits.len() <= 20).then(|| digits.parse().ok())?.map(Some)
}

impl Window<'_> {
    pub fn is_figure(&self, at: usize) -> bool {
        self.plain(at).starts_with(|c: char| c.is_ascii_digit())
    }

    /// A figure of `digits` digits and no marks.
    pub fn integer(&self, at: usize, digits: std::ops::RangeInclusive<usize>) -> Option<u64> {
        self.plain(at).parse().ok().filter(|_| digits.contains(&self.plain(at).len()))
    }

    /// `.50`, where the point cannot be the end of what stands before it.
    fn bare_decimals(&self, at: usize) -> Option<Number> {
        let is_open = at > 0 && (!self.is_glued(at) || matches!(self.plain(at - 1), "$" | "£" | "€" | "("));
        self.after(at, ".").filter(|&start| is_open && self.is_glued(start))?;
        let value = self.integer(at + 1, 1..=6).and(format!("0.{}", self.plain(at + 1)).parse().ok())?;
        Some(Number { value: Some(value), is_in_words: false, end: at + 2 })
    }

    fn figure(&self, at: usize) -> Option<Number> {
        const QUARTERS: [char; 3] = ['¼', '½', '¾'];
        if !self.is_figure(at) {
            return self.bare_decimals(at);
        }
        let (mut text, mut end) = (self.plain(at).trim_end_matches(QUARTERS).to_owned(), at + 1);
        let groups_by_space =
            matches!(self.latin, Some(Language::German | Language::French | Language::Spanish) | None);
        while self.integer(end - 1, 1..=3).is_some() {
            let is_apostrophe = self.plain(end) == "'" && self.is_glued(end) && self.is_glued(end + 1);
            let next = end + usize::from(is_apostrophe);
            let is_space = matches!(self.space_before(next), "\u{A0}" | "\u{202F}" | "\u{2009}")
                || self.space_before(next) == " "
                    && (groups_by_space
                        || end > at + 1
                        || self.plain(next).starts_with('0')
                        || self.integer(next + 1, 3..=3).is_some()
                        || self.is_currency(next + 1));
            if !(is_apostrophe || is_space)
                || self.plain(next).bytes().take_while(u8::is_ascii_digit).count() != 3
            {
                break;
            }
            (text, end) = (format!("{text} {}", self.plain(next)), next + 1);
        }
        // No rate has thousands, so its one mark is a decimal one.
        let is_rate = self.rate(end).is_some_and(|(factor, _)| factor == Decimal::ONE)
            && text.matches(['.', ',']).count() == 1;
        let mut value = if is_rate {
            Some(text.replace(',', ".").parse().ok()?)
        } else {
            read_figure(&text, |mark, decimals| self.mark(at, mark, decimals))?
        };
        end += usize::from(self.plain(end).starts_with(QUARTERS));
        if let Some(quarters) = QUARTERS.iter().position(|&sign| self.plain(end - 1).ends_with(sign)) {
            value = value.map(|whole| whole + Decimal::new(25 * (quarters as i64 + 1), 2));
        }
        Some(Number { value, is_in_words: false, end })
    }

    fn number_word(&self, at: usize) -> Option<(u64, usize)> {
        self.find(at, |sense| if let Sense::Number(value) = sense { Some(value) } else { None })
    }

    pub fn scale(&self, at: usize) -> Option<(u64, usize)> {
        let is_percent = self.rate_before(at).is_some();
        self.find(at, |sense| if let Sense::Scale(value) = sense { Some(value) } else { None })
            .filter(|_| !is_percent)
    }

    /// How many per cent the unit at `at` is.
    pub fn rate(&self, at: usize) -> Option<(Decimal, usize)> {
        self.find(at, |sense| if let Sense::Rate(factor) = sense { Some(factor) } else { None })
    }

    pub fn rate_before(&self, at: usize) -> Option<(Decimal, usize)> {
        self.find(at, |sense| if let Sense::RateBefore(factor) = sense { Some(factor) } else { None })
    }

    pub fn fraction(&self, at: usize) -> Option<(Decimal, usize)> {
        self.find(at, |sense| if let Sense::Fraction(value) = sense { Some(value) } else { None })
    }

    /// Digits spelled one by one, as in `二〇二七` and after "point".
    pub fn spelled_digits(&self, mut at: usize) -> (String, usize) {
        let mut digits = String::new();
        while let Some((digit, end)) =
            self.number_word(at).or(self.after(at, "零").map(|end| (0, end))).filter(|found| found.0 < 10)
        {
            digits.push(char::from(b'0' + digit as u8));
            at = end;
        }
        (digits, at)
    }

    /// Whether `next` can follow `last` within one number, as "five" does "twenty" but not "two".
    fn continues(&self, last: u64, next: u64, at: usize) -> bool {
        let units_first = self.latin == Some(Language::German)
            || !self.plain(at).starts_with(|c: char| c.is_ascii() || c > '\u{8FF}');
        let room = match last {
            60 | 80 if self.latin == Some(Language::French) => 20,
            1..=9 if units_first && next.is_multiple_of(10) => 100,
            1000.. => 1000,
            100.. => 100,
            20.. if last.is_multiple_of(10) => 10,
            _ => 0,
        };
        (1..room).contains(&next)
    }

    /// A number in figures, words or both, with its magnitudes.
    pub fn number(&self, at: usize) -> Option<Number> {
        self.atoms.get(at).filter(|atom| atom.word.may_count)?;
        // A magnitude multiplies all the smaller parts before it.
        let mut parts: Vec<Decimal> = Vec::new();
        let mut number =
            Number { value: Some(Decimal::ZERO), is_in_words: self.figure(at).is_none(), end: at };
        let (mut last_word, mut last_scale) = (None, None);
        while parts.len() < 16 {
            let (is_first, is_han) =
                (number.end == at, self.plain(number.end).starts_with(crate::tokens::is_unspaced));
            let next = if is_first || !number.is_in_words && !is_han {
                number.end
            } else {
                self.skip(number.end, "link")
            };
            let follows_han_scale = last_scale.is_some()
                && self.plain(next - usize::from(!is_first)).starts_with(crate::tokens::is_unspaced);
            if let Some((fraction, end)) = self.fraction(next).filter(|_| number.is_in_words) {
                parts.push(fraction * Decimal::from(last_scale.filter(|scale| *scale > 1000).unwrap_or(1)));
                (number.end, last_word, last_scale) = (end, Some(0), None);
            } else if let Some(figure) =
                self.figure(next).filter(|_| is_first || follows_han_scale && self.is_glued(next))
            {
                number.value = number.value.and(figure.value);
                parts.extend(figure.value);
                (number.end, last_word, last_scale) = (figure.end, Some(0), None);
            } else if let Some((scale, end)) = self.scale(next).filter(|found| last_scale != Some(found.0)) {
                let smaller = parts
                    .iter()
                    .rev()
                    .take_while(|&&part| part < scale.into())
                    .count()
                    .max(usize::from(last_word == Some(0)));
                let factor: Decimal = parts.drain(parts.len().saturating_sub(smaller)..).sum();
                parts.push(if smaller == 0 {
                    scale.into()
                } else {
                    factor.checked_mul(scale.into()).filter(|n| *n < Decimal::from(u64::MAX))?
                });
                (number.end, last_word, last_scale) = (end, None, Some(scale));
            } else if let Some((word, end)) = self.number_word(next)
                && (is_first || number.is_in_words)
                && last_word.is_none_or(|last| self.continues(last, word, next))
                && last_scale.is_none_or(|scale| word < scale)
            {
                parts.push(word.into());
                (number.end, last_word, last_scale) = (end, Some(word), None);
            } else if let Some((digits, end)) = self
                .decimals(number.end)
                .filter(|_| number.is_in_words && (!is_first || self.plain(at) == "零"))
            {
                parts.push(digits);
                (number.end, last_word, last_scale) = (end, Some(1), None);
            } else {
                break;
            }
        }
        number.value = number.value.map(|_| parts.iter().sum());
        (number.end > at).then_some(number)
    }

    /// "point five", and `零点五`.
    fn decimals(&self, at: usize) -> Option<(Decimal, usize)> {
        let start = self.past(self.after(at, "零").unwrap_or(at), "point")?;
        let (digits, end) = self.spelled_digits(start);
        Some((format!("0.{digits}").parse().ok().filter(|_| end > start)?, end))
    }
}
