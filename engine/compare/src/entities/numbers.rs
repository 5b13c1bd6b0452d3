//! Reads numbers: figures by each region's marks, words, and mixtures such as `2.5 million` and
//! `1億2500万`.

use onediff_language::{Habit, Mark, Script, Sense, WordKind, is_hangul, is_unspaced};
use rust_decimal::Decimal;

use super::fractions::without_vulgar;
use super::measure::Number;
use super::window::Window;

const ARABIC_DECIMAL_MARK: char = '\u{66B}';
const ARABIC_GROUPING_MARK: char = '\u{66C}';
/// A longer row of digits is an account or document number.
const MOST_DIGITS: usize = 20;
/// No number that a contract spells out has more parts than this.
const MOST_PARTS: usize = 16;
/// The scripts up to this character, Arabic among them, are those of the languages that may say
/// their units before their tens without a table saying so.
const LAST_NEAR_EASTERN: char = '\u{8FF}';

/// The part of a number that was read last.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Nothing,
    /// A figure or a fraction. A magnitude after it multiplies it, however large it is.
    Figure,
    Word(u64),
    Scale(u64),
}

/// Whether a text is a Roman numeral below 90, in one case.
pub(crate) fn is_roman(text: &str) -> bool {
    (1..=6).contains(&text.len())
        && (text.chars().all(|c| "ivxl".contains(c)) || text.chars().all(|c| "IVXL".contains(c)))
}

fn is_mark(c: char) -> bool {
    matches!(c, '.' | ',' | ' ' | ARABIC_DECIMAL_MARK | ARABIC_GROUPING_MARK)
}

/// The value of digits with grouping and decimal marks. The outer `None` is for text that is no
/// number.
///
/// `meaning` is asked about a lone mark before three digits or more.
fn read_figure(text: &str, meaning: impl Fn(char, &str) -> Mark) -> Option<Option<Decimal>> {
    let marks: Vec<char> = text.chars().filter(|&c| is_mark(c)).collect();
    let groups: Vec<&str> = text.split(is_mark).collect();
    let first = groups[0];
    let last = groups[groups.len() - 1];
    let could_group = last.len() == 3 && first.len() <= 3 && !first.starts_with('0');
    let is_decimal = match marks.as_slice() {
        [] | [.., ARABIC_GROUPING_MARK | ' '] => false,
        [.., ARABIC_DECIMAL_MARK] => true,
        [.., before, last] => before != last,
        // Where commas group, `12,0000` is a slip of the finger, and not twelve.
        [',']
            if last.len() > 3
                && !first.starts_with('0')
                && meaning(',', last) == Mark::Grouping =>
        {
            return Some(None);
        }
        _ if !could_group => true,
        [mark] => match meaning(*mark, last) {
            Mark::Unsure => return Some(None),
            sure => sure == Mark::Decimal,
        },
    };
    let whole = &groups[..groups.len() - usize::from(is_decimal)];
    // Indian grouping has pairs before the last three digits.
    let mut backwards = whole[1..].iter().rev().enumerate();
    let is_grouped =
        backwards.all(|(index, group)| group.len() == 3 || index > 0 && group.len() == 2);
    let digits = if is_decimal { format!("{}.{last}", whole.concat()) } else { whole.concat() };
    if !is_grouped || digits.len() > MOST_DIGITS {
        return None;
    }
    digits.parse().ok().map(Some)
}

/// A magnitude multiplies all the smaller parts before it. None if that gives too much.
fn multiply(parts: &mut Vec<Decimal>, scale: u64, last: Part) -> Option<()> {
    let scale = Decimal::from(scale);
    let smaller = parts.iter().rev().take_while(|&&part| part < scale).count();
    // In `100百万`, the part before `万` is already as large as that.
    let is_scaled = matches!(last, Part::Scale(before) if Decimal::from(before) < scale);
    let count = smaller.max(usize::from(is_scaled || matches!(last, Part::Figure | Part::Word(0))));
    let factor = match count {
        0 => Decimal::ONE,
        _ => parts.drain(parts.len().saturating_sub(count)..).sum(),
    };
    parts.push(factor.checked_mul(scale).filter(|product| *product < Decimal::from(u64::MAX))?);
    Some(())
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
        let is_open =
            at > 0 && (!self.is_glued(at) || matches!(self.plain(at - 1), "$" | "£" | "€" | "("));
        let is_mark = self.plain(at) == "." || self.plain(at) == "," && self.rate(at + 2).is_some();
        if !is_mark || !self.is_glued(at + 1) || !is_open && at > 0 {
            return None;
        }
        let value =
            self.integer(at + 1, 1..=6).and(format!("0.{}", self.plain(at + 1)).parse().ok())?;
        Some(Number::in_figures(Some(value), at + 2))
    }

    /// Whether the plain space before `next` sets off thousands, in a figure that starts at
    /// `start`.
    fn space_groups(&self, start: usize, next: usize) -> bool {
        self.latin.is_none_or(|language| language.has(Habit::GroupsBySpace))
            || next > start + 1
            || self.plain(next).starts_with('0')
            || self.integer(next + 1, 3..=3).is_some()
            || self.is_currency(next + 1)
    }

    /// The position of the three digits that go on, after `end`, with the figure at `start`, as in
    /// `12 500` and `12'500`.
    fn next_group(&self, start: usize, end: usize) -> Option<usize> {
        self.integer(end - 1, 1..=3)?;
        let is_apostrophe = self.plain(end) == "'" && self.is_glued(end) && self.is_glued(end + 1);
        let next = end + usize::from(is_apostrophe);
        let is_joined = match self.space_before(next) {
            "\u{A0}" | "\u{202F}" | "\u{2009}" => true,
            " " => self.space_groups(start, next),
            _ => is_apostrophe,
        };
        let digits = self.plain(next).bytes().take_while(u8::is_ascii_digit).count();
        (is_joined && digits == 3).then_some(next)
    }

    /// Whether the one mark of a figure that ends at `end` is a decimal one, since no rate has
    /// thousands. Where a comma always groups, it does so even there.
    fn is_decimal_rate(&self, at: usize, text: &str, end: usize) -> bool {
        let groups = text.split_once(',').is_some_and(|(whole, rest)| {
            rest.len() == 3 && whole != "0" && self.mark(at, ',', rest) == Mark::Grouping
        });
        self.rate(end).is_some_and(|(factor, _)| factor == Decimal::ONE)
            && text.matches(['.', ',']).count() == 1
            && !groups
    }

    fn figure(&self, at: usize) -> Option<Number> {
        if let Some(fraction) = self.figured_fraction(at) {
            return Some(fraction);
        } else if !self.is_figure(at) {
            return self.bare_decimals(at);
        }
        let (digits, vulgar) = without_vulgar(self.plain(at));
        let mut text = digits.to_owned();
        let mut end = at + 1;
        while let Some(next) = self.next_group(at, end).filter(|_| text.len() <= 2 * MOST_DIGITS) {
            text.extend([" ", self.plain(next)]);
            end = next + 1;
        }
        let mut value = if self.is_decimal_rate(at, &text, end) {
            Some(text.replace(',', ".").parse().ok()?)
        } else {
            read_figure(&text, |mark, decimals| self.mark(at, mark, decimals))?
        };
        if let Some(part) = vulgar {
            value = value.zip(part).map(|(whole, part)| whole + part);
        }
        Some(Number::in_figures(value, end))
    }

    pub fn number_word(&self, at: usize) -> Option<(u64, usize)> {
        self.find(at, |sense| if let Sense::Number(value) = sense { Some(value) } else { None })
    }

    pub fn ordinal(&self, at: usize) -> Option<(u64, usize)> {
        self.find(at, |sense| if let Sense::Ordinal(value) = sense { Some(value) } else { None })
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
        self.find(
            at,
            |sense| if let Sense::RateBefore(factor) = sense { Some(factor) } else { None },
        )
    }

    /// Digits spelled one by one, as in `二〇二七` and after "point".
    pub fn spelled_digits(&self, mut at: usize) -> (String, usize) {
        let mut digits = String::new();
        while let Some((digit, end)) = self
            .number_word(at)
            .or(self.after(at, "零").map(|end| (0, end)))
            .filter(|found| found.0 < 10)
        {
            digits.push(char::from(b'0' + digit as u8));
            at = end;
        }
        (digits, at)
    }

    /// Whether `next` can follow `last` within one number, as "five" does "twenty" but not "two".
    fn continues(&self, last: u64, next: u64, at: usize) -> bool {
        let units_first = self.has(Habit::UnitsFirst)
            || self.plain(at).starts_with(|c: char| !c.is_ascii() && c <= LAST_NEAR_EASTERN);
        let room = match last {
            60 | 80 if self.has(Habit::CountsByTwenty) => 20,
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
        let known = self.last_number.get().filter(|&(position, _)| position == at);
        let number = known.map_or_else(|| self.read_number(at), |(_, number)| number);
        self.last_number.set(Some((at, number)));
        number
    }

    fn read_number(&self, at: usize) -> Option<Number> {
        let mut parts: Vec<Decimal> = Vec::new();
        let mut is_ambiguous = false;
        let is_in_words = self.figure(at).is_none();
        let mut end = at;
        let mut last = Part::Nothing;
        let mut is_fraction = false;
        while parts.len() < MOST_PARTS {
            let is_first = last == Part::Nothing;
            let may_link = !is_first && (is_in_words || self.plain(end).starts_with(is_unspaced));
            let next = if may_link { self.skip(end, WordKind::Link) } else { end };
            if is_in_words && let Some((fraction, after)) = self.spoken_fraction(next) {
                // "a million and a half" is half a million more.
                let whole = if let Part::Scale(scale @ 1001..) = last { scale } else { 1 };
                parts.push(fraction.unwrap_or_default() * Decimal::from(whole));
                is_ambiguous |= fraction.is_none();
                is_fraction = is_first && fraction.is_none_or(|fraction| fraction < Decimal::ONE);
                last = Part::Figure;
                end = after;
            } else if (is_first || self.follows_han_scale(last, next))
                && let Some(figure) = self.figure(next)
            {
                is_ambiguous |= figure.value.is_none();
                is_fraction = figure.is_fraction;
                parts.extend(figure.value);
                last = Part::Figure;
                end = figure.end;
            } else if let Some((scale, after)) = self.scale(next)
                && last != Part::Scale(scale)
                && !(last == Part::Scale(10) && scale < 10_000)
            {
                multiply(&mut parts, scale, last)?;
                is_fraction = false;
                last = Part::Scale(scale);
                end = after;
            } else if (is_first || is_in_words)
                && let Some((word, after)) = self.number_word(next)
                && self.may_follow(last, word, next)
            {
                parts.push(word.into());
                last = Part::Word(word);
                end = after;
            } else if is_in_words
                && (!is_first || self.plain(at) == "零")
                && let Some((digits, after)) = self.decimals(end)
            {
                parts.push(digits);
                last = Part::Word(1);
                end = after;
            } else {
                break;
            }
        }
        // In Chinese, `一万五` leaves out the magnitude of its last digit.
        is_ambiguous |= matches!(last, Part::Word(1..=9))
            && end > at + 1
            && self.han == Script::Han
            && self.plain(end - 1).starts_with(is_unspaced)
            && self.scale(end - 2).is_some_and(|(scale, _)| scale >= 100);
        let value = (!is_ambiguous).then(|| parts.iter().sum());
        (end > at).then_some(Number { value, is_in_words, is_fraction, end })
    }

    /// Whether the figure at `at` goes on with a number, as `2500` does in `1億2500万` and `4` in
    /// `9만 4천`.
    fn follows_han_scale(&self, last: Part, at: usize) -> bool {
        matches!(last, Part::Scale(_))
            && (self.plain(at - 1).starts_with(is_unspaced) && self.is_glued(at)
                || self.plain(at - 1).starts_with(is_hangul))
    }

    fn may_follow(&self, last: Part, word: u64, at: usize) -> bool {
        match last {
            Part::Nothing => true,
            Part::Figure => false,
            Part::Word(last) => self.continues(last, word, at),
            Part::Scale(scale) => word < scale,
        }
    }

    /// "point five", and `零点五`.
    fn decimals(&self, at: usize) -> Option<(Decimal, usize)> {
        let start = self.past(self.after(at, "零").unwrap_or(at), WordKind::Point)?;
        let (mut digits, mut end) = self.spelled_digits(start);
        // "coma veinticinco"
        if digits.is_empty() && self.number_word(start).is_some() {
            let number = self.number(start)?;
            digits = number.value?.to_string();
            end = number.end;
        } else if self.scale(end).is_some_and(|(scale, _)| scale < 1000) {
            return None;
        }
        Some((format!("0.{digits}").parse().ok().filter(|_| end > start)?, end))
    }
}
