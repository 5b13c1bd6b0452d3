//! A number with its unit, while it is being read.

use onediff_language::{TimeUnit, WordList};
use rust_decimal::Decimal;

/// A quotient with more decimals than this has no end, as a third has none.
const MOST_DECIMALS: u32 = 10;
/// In place of a code, for a sign or word that several currencies share. The lexicon has it too.
pub(super) const UNKNOWN_CURRENCY: &str = "?";

#[derive(Clone, Copy, Debug)]
pub(crate) struct Number {
    /// None where it could be read in two ways, or has no exact decimal form.
    pub value: Option<Decimal>,
    pub is_in_words: bool,
    /// Whether it is a fraction and no more, as `3/4` and "two-thirds" are.
    pub is_fraction: bool,
    pub end: usize,
}

impl Number {
    pub fn in_figures(value: Option<Decimal>, end: usize) -> Number {
        Number { value, is_in_words: false, is_fraction: false, end }
    }

    pub fn multiply(&mut self, factor: impl Into<Decimal>) {
        self.value = self.value.and_then(|value| value.checked_mul(factor.into()));
    }

    pub fn add(&mut self, part: Decimal) {
        self.value = self.value.and_then(|value| value.checked_add(part));
    }
}

/// None if it has no exact decimal form.
pub(super) fn quotient(
    dividend: impl Into<Decimal>,
    divisor: impl Into<Decimal>,
) -> Option<Decimal> {
    let quotient = dividend.into().checked_div(divisor.into())?.normalize();
    (quotient.scale() <= MOST_DECIMALS).then_some(quotient)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unit<'s> {
    Time(TimeUnit),
    Percent,
    Multiple,
    /// A code or [`UNKNOWN_CURRENCY`], and whether it is only what the sign means by default.
    Money(&'s str, bool),
}

impl Unit<'_> {
    /// Whether two units can be one. In "one million dollars (£790,000)" they are not.
    pub fn may_be(self, other: Self) -> bool {
        let allows = |loose: Self, code: &str| match loose {
            Unit::Money("USD", true) => WordList::DollarCurrency.contains(code),
            Unit::Money(own, is_loose) => is_loose || own == UNKNOWN_CURRENCY || own == code,
            _ => false,
        };
        match (self, other) {
            (Unit::Money(own, _), Unit::Money(code, _)) => allows(self, code) || allows(other, own),
            _ => self == other,
        }
    }
    /// One unit of two that are given for one number, as in `$5,000 CAD`.
    pub fn settle(first: Option<Self>, second: Option<Self>) -> Option<Self> {
        match (first, second) {
            (Some(Unit::Money(_, true)), Some(Unit::Money(code, false))) => {
                Some(Unit::Money(code, false))
            }
            (Some(Unit::Money(UNKNOWN_CURRENCY, _)), Some(Unit::Money("USD", _)))
            | (Some(Unit::Money("USD", true)), Some(Unit::Money(UNKNOWN_CURRENCY, _))) => {
                Some(Unit::Money(UNKNOWN_CURRENCY, true))
            }
            (Some(Unit::Money(UNKNOWN_CURRENCY, _)), Some(money @ Unit::Money(..))) => Some(money),
            _ => first.or(second),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Measure<'s> {
    pub number: Number,
    pub unit: Option<Unit<'s>>,
    /// Whether its words and its figure differ.
    pub disagrees: bool,
}

impl<'s> Measure<'s> {
    pub fn new(number: Number, unit: Option<Unit<'s>>) -> Self {
        Measure { number, unit, disagrees: false }
    }

    pub fn is_money(&self) -> bool {
        matches!(self.unit, Some(Unit::Money(..)))
    }

    /// The same up to `end`, with another value.
    pub fn reaching(self, end: usize, value: Option<Decimal>) -> Self {
        Measure { number: Number { value, end, ..self.number }, ..self }
    }
}
