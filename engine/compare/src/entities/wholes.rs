//! Takes in the rest of a measure, so that no part of a value is read as the whole.

use onediff_language::{Sense, TimeUnit, WordKind, WordList, is_unspaced};
use rust_decimal::Decimal;

use super::clock::HOURS;
use super::measure::{Measure, Unit};
use super::window::Window;
use crate::tokens::Edge;
use crate::tree::is_in_cell;

/// A word that shows what a number is stands within so many words before it.
const CONTEXT_REACH: usize = 6;
/// A larger unit, a smaller one, and how many of those it has.
const PERIODS: [(TimeUnit, TimeUnit, u8); 5] = [
    (TimeUnit::Year, TimeUnit::Month, 12),
    (TimeUnit::Week, TimeUnit::Day, 7),
    (TimeUnit::Day, TimeUnit::Hour, 24),
    (TimeUnit::Hour, TimeUnit::Minute, 60),
    (TimeUnit::Minute, TimeUnit::Second, 60),
];

impl<'s> Window<'s> {
    /// Whether a minus sign stands at `at`, and no dash.
    pub fn is_minus(&self, at: usize) -> bool {
        self.plain(at) == "-" && self.vocabulary.is_signed(self.version.key(self.atoms[at].token))
    }

    /// `-$5,000`, and `($5,000)` where it fills a cell, as in accounts.
    pub(super) fn negative(&self, at: usize) -> Option<Measure<'s>> {
        let is_bracketed = self.plain(at) == "(" && self.opens_cell(at);
        if !is_bracketed && !self.is_minus(at) && !self.is(at, WordKind::Minus) {
            return None;
        }
        let mut measure = self.restated(at + 1)?;
        if is_bracketed {
            measure.number.end = self
                .after(measure.number.end, ")")
                .filter(|&end| end == self.atoms.len() && measure.is_money())?;
        }
        measure.number.multiply(-1);
        Some(measure).filter(|measure| !matches!(measure.unit, Some(Unit::Time(_))))
    }

    fn opens_cell(&self, at: usize) -> bool {
        let (token, version) = (self.atoms[at].token, self.version);
        version.edge(token) == Edge::Block && is_in_cell(version.document, version.block_of(token))
    }

    /// The measure at `at` with whatever goes on with it.
    pub(super) fn completed(&self, at: usize, measure: Measure<'s>) -> Measure<'s> {
        let longer = self
            .share(at, measure)
            .or_else(|| self.range(measure))
            .or_else(|| self.longer_period(measure));
        let mut measure = longer.or_else(|| self.multiple(measure)).unwrap_or(measure);
        while let Some(longer) = self.mixed_period(measure) {
            measure = longer;
        }
        // In "twenty hundredths of one percent (0.2%)", the figure restates more than was read.
        let words = || self.measure(at).and_then(|words| words.number.value);
        measure.disagrees &= !(measure.unit == Some(Unit::Percent)
            && at > 0
            && self.is(at - 1, WordKind::Of)
            && measure.number.value < Some(Decimal::ONE)
            && words() == Some(Decimal::ONE));
        let is_part = measure.unit.is_some()
            && (self.has_unread_start(at, measure) || self.has_unread_end(measure));
        if is_part { measure.reaching(measure.number.end, None) } else { measure }
    }

    /// "three-quarters of the members" is a percentage, and so is `1/2 of 1%`.
    fn share(&self, at: usize, measure: Measure<'s>) -> Option<Measure<'s>> {
        let Measure { number, unit: None, .. } = measure else { return None };
        let of = self.past(number.end, WordKind::Of).filter(|_| number.is_fraction)?;
        // "the first half of the year"
        if at > 0 && self.ordinal(at - 1).is_some() {
            return None;
        }
        let (whole, end) = match self.restated(of) {
            // The figure in "one-quarter of one percent (0.25%)" restates it all.
            Some(rate) if rate.unit == Some(Unit::Percent) && rate.disagrees => {
                let whole = self.measure(of)?.number.value;
                let words =
                    number.value.zip(whole).and_then(|(part, whole)| part.checked_mul(whole));
                return Some(Measure {
                    disagrees: words.is_some() && words != rate.number.value,
                    ..rate
                });
            }
            Some(rate) if rate.unit == Some(Unit::Percent) => (rate.number.value, rate.number.end),
            _ => (Some(Decimal::ONE_HUNDRED), number.end),
        };
        let value = number.value.zip(whole).and_then(|(part, whole)| part.checked_mul(whole));
        Some(Measure { unit: Some(Unit::Percent), ..measure.reaching(end, value) })
    }

    /// `10-20 days` has one unit for two numbers, and `$5 to $10 million` one magnitude.
    fn range(&self, first: Measure<'s>) -> Option<Measure<'s>> {
        let end = first.number.end;
        let is_worded = first.is_money() && self.plain(end).starts_with(char::is_alphabetic);
        let link =
            self.past(end, WordKind::Range).or(self.past(end, WordKind::And).filter(|_| is_worded));
        let start = link.filter(|_| first.unit.is_none() || first.is_money())?;
        let second = self.restated(start)?;
        let is_dashed = self.is_glued(end)
            && self.is_glued(start)
            && self.is_figure(start)
            && !first.number.is_in_words;
        let has_scale = |from: usize, to: usize| (from..to).any(|at| self.scale(at).is_some());
        let shares_scale = first.is_money()
            && has_scale(start, second.number.end)
            && first.number.value.is_some_and(|value| value < Decimal::ONE_THOUSAND);
        let unit = first.unit.or(second.unit).filter(|_| is_dashed || shares_scale)?;
        Some(Measure { unit: Some(unit), ..first.reaching(second.number.end, None) })
    }

    /// "one year and six months"
    fn longer_period(&self, first: Measure<'s>) -> Option<Measure<'s>> {
        let Some(Unit::Time(larger)) = first.unit else { return None };
        let start = self
            .past(first.number.end, WordKind::Link)
            .filter(|_| self.plain(first.number.end) != "-");
        let second = self.restated(start.unwrap_or(first.number.end))?;
        let &(.., count) = PERIODS.iter().find(|(own, smaller, _)| {
            *own == larger && second.unit == Some(Unit::Time(*smaller))
        })?;
        let rest = second.number.value.filter(|rest| *rest < Decimal::from(count))?;
        let mut number = first.number;
        number.multiply(count);
        number.add(rest);
        number.end = second.number.end;
        Some(Measure { number, unit: second.unit, disagrees: first.disagrees || second.disagrees })
    }

    /// "one year and one day" has no value, since years and months differ in their days.
    fn mixed_period(&self, first: Measure<'s>) -> Option<Measure<'s>> {
        use TimeUnit::{Day, Month, Week, Year};
        let end = first.number.end;
        let Some(Unit::Time(larger @ (Year | Month))) = first.unit else { return None };
        let second = self.restated(self.after(end, ",").or(self.past(end, WordKind::Link))?)?;
        let is_smaller = matches!(
            (larger, second.unit?),
            (Year, Unit::Time(Month)) | (_, Unit::Time(Week | Day))
        );
        (is_smaller && self.plain(end) != "-").then(|| second.reaching(second.number.end, None))
    }

    /// Whether a measure is a weight in pounds, a day of the month or a time of day.
    pub(super) fn is_lookalike(&self, at: usize, measure: Measure<'s>) -> bool {
        let end = measure.number.end;
        let mut near = at.saturating_sub(CONTEXT_REACH)..=end;
        match measure.unit {
            Some(Unit::Money(..)) => {
                WordList::WeightOrMoney.contains(self.plain(end - 1))
                    && near.any(|at| self.is(at, WordKind::Weight))
            }
            Some(Unit::Time(TimeUnit::Day)) => {
                near.any(|start| self.past(start, WordKind::Monthly) == Some(at))
            }
            Some(Unit::Time(TimeUnit::Hour)) => {
                self.is_led(at)
                    && !self.is(at - 1, WordKind::Of)
                    && measure.number.value < Some(HOURS.into())
            }
            _ => false,
        }
    }

    /// `1.5x`, and "three times the fees". `2x4` and "three times a year" are none.
    fn multiple(&self, measure: Measure<'s>) -> Option<Measure<'s>> {
        let Measure { number, unit: None, .. } = measure else { return None };
        let is_sign = |&end: &usize| {
            !self.is_figure(end) && (self.is_glued(number.end) || self.plain(number.end).len() > 1)
        };
        let is_of_a_thing = |&end: &usize| {
            let is_frequency = self.unit(end + 1).is_some()
                || self.plain(end).len() == 1 && self.plain(end + 1) != "'";
            self.is(end, WordKind::Determiner) && !is_frequency
        };
        let sign = self.past(number.end, WordKind::Multiple).filter(is_sign);
        let end = sign.or_else(|| self.past(number.end, WordKind::Times).filter(is_of_a_thing))?;
        Some(Measure { unit: Some(Unit::Multiple), ..measure.reaching(end, number.value) })
    }

    /// Whether the words before `at` are a start of this number that could not be read, as in
    /// "a third million" and "siete con cincuenta".
    fn has_unread_start(&self, at: usize, measure: Measure<'s>) -> bool {
        let is_number =
            |at: usize| self.number_word(at).is_some() && !self.is(at, WordKind::Function);
        let Some(before) = at.checked_sub(1) else { return false };
        let follows_tenths = self.rate(before).is_some_and(|(factor, _)| factor == Decimal::TEN);
        if self.is_tenths(measure) && self.is_figure(before)
            || follows_tenths && before > 0 && self.number(before - 1).is_some()
        {
            return true;
        }
        let is_point =
            self.is(before, WordKind::Point) || WordList::BeforeCents.contains(self.plain(before));
        // "two thirty-day periods"
        let is_adjective = self.plain(measure.number.end.saturating_sub(2)) == "-";
        measure.number.is_in_words
            && (is_number(before) && !is_adjective
                || self.denominator(before).is_some()
                || is_point && before > 0 && is_number(before - 1))
    }

    /// The same for what follows, as in `3割8分` and `10円5厘`.
    fn has_unread_end(&self, measure: Measure<'s>) -> bool {
        let end = measure.number.end;
        let is_han_money = measure.is_money() && self.plain(end - 1).starts_with(is_unspaced);
        // A magnitude of another language than the sentence's.
        let mut senses = self
            .atoms
            .get(end)
            .into_iter()
            .flat_map(|atom| atom.word.entries)
            .filter(|entry| entry.rest.is_empty());
        let is_scaled = self.is_figure(end - 1)
            && senses.any(|entry| matches!(entry.sense, Sense::Scale(1_000_000..)));
        is_scaled
            || self.is_tenths(measure) && self.number(end).is_some()
            || is_han_money && self.is_figure(end) && self.is_glued(end)
    }

    /// Whether its unit is ten per cent, as `割` and `成` are.
    fn is_tenths(&self, measure: Measure<'s>) -> bool {
        self.rate(measure.number.end - 1).is_some_and(|(factor, _)| factor == Decimal::TEN)
    }
}
