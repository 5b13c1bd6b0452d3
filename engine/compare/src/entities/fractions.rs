//! Reads fractions: `3/4`, `6-1/2`, `1½`, "two-thirds" and `三分之二`.

use onediff_language::{Sense, VULGAR_FRACTIONS, WordKind};
use rust_decimal::Decimal;

use super::measure::{Number, quotient};
use super::window::Window;

/// What contracts divide by. Other figures after a slash are choices or conventions: `30/360`.
const DENOMINATORS: [u64; 12] = [2, 3, 4, 5, 6, 8, 10, 12, 16, 32, 64, 100];

/// A figure without the fraction that it ends in, and that fraction's value if it has one.
pub(super) fn without_vulgar(figure: &str) -> (&str, Option<Option<Decimal>>) {
    if figure.is_ascii() {
        return (figure, None);
    }
    let mut fractions = VULGAR_FRACTIONS.iter();
    let found = fractions.find_map(|&(sign, numerator, denominator)| {
        Some((figure.strip_suffix(sign)?, Some(quotient(numerator, denominator))))
    });
    found.unwrap_or((figure, None))
}

impl Window<'_> {
    fn is_slash(&self, at: usize) -> bool {
        matches!(self.plain(at), "/" | "⁄") && self.is_glued(at) && self.is_glued(at + 1)
    }

    /// Two figures around a slash, and whether they are a fraction.
    fn slashed(&self, at: usize) -> Option<(Number, bool)> {
        if !self.is_slash(at + 1) || self.is_slash(at + 3) && self.is_figure(at + 4) {
            return None;
        }
        let (numerator, denominator) = (self.integer(at, 1..=2)?, self.integer(at + 2, 1..=3)?);
        let is_proper = numerator < denominator && DENOMINATORS.contains(&denominator);
        let value = quotient(numerator, denominator).filter(|_| is_proper);
        let has_ending = self.is_glued(at + 3)
            && self.is(at + 3, WordKind::DaySuffix)
            && self.plain(at + 3) != ".";
        let end = at + 3 + usize::from(has_ending);
        Some((Number { is_fraction: is_proper, ..Number::in_figures(value, end) }, is_proper))
    }

    /// A fraction in figures, with or without a whole number before it.
    pub fn figured_fraction(&self, at: usize) -> Option<Number> {
        if let ("", Some(value)) = without_vulgar(self.plain(at)) {
            return Some(Number { is_fraction: true, ..Number::in_figures(value, at + 1) });
        }
        // Without a unit, `3/4` may be a day.
        if let Some((number, _)) = self.slashed(at) {
            return self.follows_fraction(number.end).then_some(number);
        }
        let whole = Decimal::from(self.integer(at, 1..=4)?);
        let start = at + 1 + usize::from(self.plain(at + 1) == "-" && self.is_glued(at + 2));
        let (value, end) = match without_vulgar(self.plain(start)) {
            ("", Some(value)) => (value, start + 1),
            _ => self
                .slashed(start)
                .filter(|(_, is_proper)| *is_proper)
                .map(|(part, _)| (part.value, part.end))?,
        };
        Some(Number::in_figures(value.map(|part| whole + part), end))
    }

    /// Whether the word at `at` shows that a fraction stands before it, as "party" after "one third"
    /// does not.
    fn follows_fraction(&self, at: usize) -> bool {
        let is_unit = |sense| {
            matches!(sense, Sense::Rate(_) | Sense::Unit(_) | Sense::Scale(_) | Sense::Currency(_))
        };
        self.is(at, WordKind::Of)
            || matches!(self.plain(at), "(" | ")")
            || self.past_sense(at, is_unit).is_some()
    }

    pub fn denominator(&self, at: usize) -> Option<(u64, usize)> {
        self.find(
            at,
            |sense| if let Sense::Denominator(value) = sense { Some(value) } else { None },
        )
    }

    /// A fraction that a table has as one phrase: "a half".
    pub fn fraction(&self, at: usize) -> Option<(Decimal, usize)> {
        self.find(at, |sense| if let Sense::Fraction(value) = sense { Some(value) } else { None })
    }

    /// The same, or a numerator and its denominator in words.
    pub fn spoken_fraction(&self, at: usize) -> Option<(Option<Decimal>, usize)> {
        if let Some((value, end)) = self.fraction(at) {
            return Some((Some(value), end));
        }
        let (numerator, end) = self.number_word(at)?;
        let (denominator, end) = self.denominator(self.after(end, "-").unwrap_or(end))?;
        (numerator < denominator && self.follows_fraction(end))
            .then(|| (quotient(numerator, denominator), end))
    }

    /// The share in per cent of `三分之二`, which has its denominator first.
    pub fn inverted_fraction(&self, at: usize) -> Option<Number> {
        let denominator = self.number(at)?;
        let numerator = self.number(self.past(denominator.end, WordKind::FractionMark)?)?;
        let hundredfold = numerator.value.and_then(|value| value.checked_mul(Decimal::ONE_HUNDRED));
        let value = hundredfold.zip(denominator.value).and_then(|(a, b)| quotient(a, b));
        Some(Number { value, ..numerator })
    }
}
