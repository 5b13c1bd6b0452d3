//! Reads amounts, durations, percentages and bare numbers.

use onediff_language::{
    Habit, Sense, WordKind, WordList, is_arabic, is_currency_code, is_hangul, is_unspaced,
};
use onediff_model::{Value, ValueType};
use rust_decimal::Decimal;

use super::entity::{Entity, Flaw};
use super::measure::{Measure, Number, UNKNOWN_CURRENCY, Unit};
use super::window::Window;

const HUNDREDTH: Decimal = Decimal::from_parts(1, 0, 0, false, 2);

fn has_three_decimals(value: Decimal) -> bool {
    value.scale() == 3 && (Decimal::ONE..Decimal::ONE_THOUSAND).contains(&value)
}

impl<'s> Window<'s> {
    pub fn quantity(&self, at: usize) -> Option<Entity> {
        let measure =
            self.negative(at).or_else(|| self.restated(at)).or_else(|| self.counted_unit(at))?;
        if self.is_lookalike(at, measure) {
            return None;
        }
        let Measure { number, unit, disagrees } = self.completed(at, measure);
        let unit = match unit {
            Some(Unit::Money("USD", true)) => {
                Some(Unit::Money(self.dollar_before(number.end), false))
            }
            _ => unit,
        };
        let value = number.value.map(|value| value.normalize());
        let (kind, value) = match unit {
            Some(Unit::Money(UNKNOWN_CURRENCY, _)) => (ValueType::Amount, None),
            // Even in English, `€1.250` may be written as on the Continent.
            Some(Unit::Money("EUR", _))
                if self.has(Habit::MonthFirst) && number.value.is_some_and(has_three_decimals) =>
            {
                (ValueType::Amount, None)
            }
            Some(Unit::Money(code, _)) => {
                let amount =
                    value.map(|amount| Value::Amount { currency: code.to_owned(), amount });
                (ValueType::Amount, amount)
            }
            Some(Unit::Time(unit)) => {
                (ValueType::Duration, value.map(|count| Value::Duration { count, unit }))
            }
            Some(Unit::Percent) => (ValueType::Percentage, value.map(Value::Percentage)),
            Some(Unit::Multiple) => (ValueType::Ratio, value.map(Value::Ratio)),
            None if self.is_mere_word(at, &number) => return None,
            None => (ValueType::Number, value.map(Value::Number)),
        };
        Some(Entity {
            flaw: disagrees.then_some(Flaw::Disagrees),
            ..self.entity(at..number.end, kind, value)
        })
    }

    /// Articles and parts of words, such as "une" and the `一` of `一方`, and the digits of `B2B`,
    /// count nothing.
    fn is_mere_word(&self, at: usize, number: &Number) -> bool {
        let is_alone = number.end == at + 1;
        let cuts_token = self
            .atoms
            .get(number.end)
            .is_some_and(|next| next.token == self.atoms[number.end - 1].token);
        let is_article = self.is(at, WordKind::Function) || self.fraction(at).is_some();
        cuts_token
            || number.is_in_words
                && (is_alone && is_article
                    || self.plain(at).starts_with(|c| is_unspaced(c) || is_hangul(c)))
    }

    /// Arabic says "two months" in one word, and "one month" with the number last.
    fn counted_unit(&self, at: usize) -> Option<Measure<'s>> {
        let (count, unit, end) = match self
            .find(at, |sense| if let Sense::Dual(unit) = sense { Some(unit) } else { None })
        {
            Some((unit, end)) => (2, Unit::Time(unit), end),
            None => {
                let (unit, end) =
                    self.unit(at).filter(|_| self.plain(at).starts_with(is_arabic))?;
                (1, unit, self.past_sense(end, |sense| sense == Sense::Number(1))?)
            }
        };
        let number = Number { is_in_words: true, ..Number::in_figures(Some(count.into()), end) };
        let measure = Measure::new(number, Some(unit));
        Some(self.with_bracket(measure).unwrap_or(measure))
    }

    /// A measure, with the same in brackets if that follows: `thirty (30) days`, `five per cent
    /// (5%)`.
    pub(super) fn restated(&self, at: usize) -> Option<Measure<'s>> {
        // Arabic contracts put the figure alone in brackets.
        let is_bracketed = self.plain(at) == "(" && self.plain(at + 2) == ")";
        if is_bracketed
            && !self.plain(at + 3).is_ascii()
            && !self.plain(at + 3).starts_with(is_unspaced)
        {
            let figure = self.number(at + 1).filter(|number| !number.is_in_words)?;
            let words = self.number(at + 3).filter(|number| number.is_in_words);
            let number = Number { end: words.map_or(at + 3, |words| words.end), ..figure };
            let disagrees = words.is_some_and(|words| words.value != figure.value);
            return Some(self.with_unit(Measure { number, unit: None, disagrees }))
                .filter(|measure| measure.unit.is_some());
        }
        let first = self.measure(at)?;
        Some(self.with_bracket(first).unwrap_or(first))
    }

    fn with_bracket(&self, first: Measure<'s>) -> Option<Measure<'s>> {
        // "per cent." is an abbreviation.
        let end = self.after(first.number.end, ".").filter(|_| first.unit == Some(Unit::Percent));
        let start = self.skip(self.after(end.unwrap_or(first.number.end), "(")?, WordKind::Spelled);
        let second = self.measure(self.after(start, ":").unwrap_or(start))?;
        let end = self.after(second.number.end, ")")?;
        let are_alike = first.unit.zip(second.unit).is_none_or(|(a, b)| a.may_be(b));
        // "phase one (2027)"
        let is_year = first.unit.or(second.unit).is_none()
            && first.number.value.is_some_and(|value| value < Decimal::TEN)
            && self.integer(start, 4..=4).is_some();
        // "may do one of two (1) repair or (2) replace"
        let opens_list = first.number.is_in_words
            && first.number.value != Some(Decimal::ONE)
            && self.plain(start) == "1"
            && self.unit(end).is_none()
            && (end..self.atoms.len()).any(|at| {
                self.plain(at) == "(" && self.plain(at + 1) == "2" && self.plain(at + 2) == ")"
            });
        let have_one_form = first.number.is_in_words == second.number.is_in_words;
        if have_one_form || !are_alike || is_year || opens_list {
            return None;
        }
        let figure = if first.number.is_in_words { second } else { first };
        // In "one-half (50%)" the two are on other scales.
        let is_share = |a: &Measure, b: &Measure| {
            a.number.is_fraction && a.unit.is_none() && b.unit == Some(Unit::Percent)
        };
        let values = first
            .number
            .value
            .zip(second.number.value)
            .filter(|_| !is_share(&first, &second) && !is_share(&second, &first));
        let value = figure.number.value.or(first.number.value).or(second.number.value);
        let is_fraction = first.number.is_fraction && second.number.is_fraction;
        let number = Number { is_fraction, ..Number::in_figures(value, end) };
        Some(self.with_unit(Measure {
            number,
            unit: Unit::settle(first.unit, second.unit),
            disagrees: values.is_some_and(|(a, b)| a != b),
        }))
    }

    pub(super) fn measure(&self, at: usize) -> Option<Measure<'s>> {
        if let Some(share) = self.inverted_fraction(at) {
            return Some(Measure::new(share, Some(Unit::Percent)));
        }
        let mut unit = None;
        let mut start = self.past(at, WordKind::MoneyMark).unwrap_or(at);
        let mut factor = Decimal::ONE;
        if let Some((share, end)) = self.rate_before(at) {
            unit = Some(Unit::Percent);
            start = end;
            factor = share;
        } else {
            // A code and a sign may both be given, as in `USD $5`.
            for _ in 0..2 {
                if let Some((money, multiple, end)) = self.currency(start)
                    && !WordList::TrailingCurrency.contains(self.plain(start))
                {
                    unit = Unit::settle(unit, Some(money));
                    start = end;
                    factor = multiple.into();
                }
            }
        }
        // `$-500`, and `$(500)` as in accounts.
        let is_bracketed =
            self.plain(start) == "(" && self.plain(start + 2) == ")" && self.is_figure(start + 1);
        let is_negative = unit.is_some()
            && self.is_glued(start)
            && (self.is_minus(start) || is_bracketed && self.plain(start - 1).len() == 1);
        let mut number = self.number(start + usize::from(is_negative))?;
        if is_negative {
            number.end += usize::from(is_bracketed);
            factor = -factor;
        }
        // "dollars" before a number in words ends another amount.
        if number.is_in_words && unit.is_some() && self.is_ordinary_word(at) {
            return None;
        }
        number.multiply(factor);
        // "um inteiro e cinco décimos por cento"
        if let Some(next) = self.past(number.end, WordKind::Whole)
            && let Some(decimals) = self.number(next)
            && let Measure { number: rest, unit: unit @ Some(Unit::Percent), .. } =
                self.with_unit(Measure::new(decimals, None))
        {
            number.add(rest.value?);
            return Some(Measure::new(Number { end: rest.end, ..number }, unit));
        }
        let measure = self.with_unit(Measure::new(number, unit));
        (start == at || measure.unit.is_some()).then_some(measure)
    }

    /// Whether the word at `at` is in Latin letters, and no currency code.
    fn is_ordinary_word(&self, at: usize) -> bool {
        self.plain(at).starts_with(|c: char| c.is_ascii_alphabetic())
            && !is_currency_code(self.spelled(at))
    }

    /// A currency, how many of it a figure counts, and the position after it.
    fn currency(&self, at: usize) -> Option<(Unit<'s>, u64, usize)> {
        let named = self.find(at, |sense| match sense {
            Sense::Currency(code) => Some((Unit::Money(code, false), 1)),
            Sense::LocalCurrency(code) => Some((Unit::Money(code, true), 1)),
            Sense::Thousands(code) => Some((Unit::Money(code, false), 1000)),
            _ => None,
        });
        if let Some(((mut unit, factor), end)) = named {
            // The "a" of "a $500 fee" is no part of `A$`.
            if self.plain(at).len() == 1 && self.plain(at + 1) == "$" && !self.is_glued(at + 1) {
                return None;
            }
            if let Unit::Money(_, is_loose) = &mut unit {
                *is_loose |= end == at + 1 && WordList::LooseCurrency.contains(self.plain(at));
            }
            return Some((unit, factor, end));
        }
        if self.plain(at).len() != 3 || self.is_figure(at) {
            return None;
        }
        let code = self.spelled(at).trim_matches(|c: char| !c.is_ascii_uppercase());
        is_currency_code(code).then_some((Unit::Money(code, false), 1, at + 1))
    }

    pub fn is_currency(&self, at: usize) -> bool {
        self.currency(at).is_some()
    }

    pub(super) fn unit(&self, at: usize) -> Option<(Unit<'s>, usize)> {
        let is_word = self.plain(at).len() > 1 || self.is_glued(at);
        let named = self.find(at, |sense| match sense {
            Sense::Unit(unit) => Some(Unit::Time(unit)),
            Sense::Rate(_) => Some(Unit::Percent),
            Sense::Hundredths(code) if is_word => Some(Unit::Money(code, false)),
            _ => None,
        });
        let is_cent =
            |sense| sense == Sense::Minor(100) && !self.plain(at).starts_with(is_unspaced);
        named.or_else(|| {
            self.find(at, |sense| is_cent(sense).then_some(Unit::Money(self.money.cent, false)))
        })
    }

    /// Takes in the magnitude and unit that follow.
    fn with_unit(&self, mut measure: Measure<'s>) -> Measure<'s> {
        let Measure { number, unit, .. } = &mut measure;
        // "five (5) million"
        if let Some((scale, end)) = self.scale(number.end)
            && self.plain(number.end - 1) == ")"
        {
            number.multiply(scale);
            number.end = end;
        }
        let is_money = matches!(unit, Some(Unit::Money(..)));
        if let Some((scale, end)) = self.money_scale(number.end)
            && (is_money && self.belongs_to_figure(number.end) || self.is_currency(end))
        {
            number.multiply(scale);
            number.end = end;
        }
        // "4.200,– €" has a dash for its cents.
        let is_round = matches!(self.plain(number.end), "," | ".")
            && self.plain(number.end + 1) == "-"
            && self.is_glued(number.end + 1);
        let after = if is_round {
            self.skip(number.end + 1, WordKind::Link)
        } else {
            self.cheque_cents(number).unwrap_or(number.end)
        };
        number.end = if is_money { after } else { number.end };
        for start in [after, self.skip(after, WordKind::Filler)] {
            // Where a sign stands before the next figure, it belongs to that one.
            if let Some((money, factor, end)) = self.currency(start)
                && (is_money || unit.is_none())
                && !(is_money && self.is_figure(end) && self.plain(start).is_ascii())
                && !self.opens_amount(start, end)
            {
                *unit = Unit::settle(*unit, Some(money));
                number.multiply(factor);
                number.end = end;
                self.add_cents(number);
                break;
            } else if unit.is_none()
                && let Some((following, end)) = self.unit(start)
            {
                *unit = Some(following);
                number.end = end;
                self.add_half(number);
                if let Some((factor, _)) = self.rate(start) {
                    number.multiply(factor);
                } else if matches!(following, Unit::Money(..)) {
                    number.multiply(HUNDREDTH);
                }
                break;
            }
        }
        measure
    }

    /// Whether the currency between two positions is written onto the figure after it, as in
    /// `Year 2 $1,000`.
    fn opens_amount(&self, start: usize, end: usize) -> bool {
        !self.is_glued(start)
            && self.is_glued(end)
            && self.is_figure(end)
            && !self.plain(start).starts_with(is_unspaced)
    }

    /// Whether the letters at `at` go with the figure before them, as in `$5m` and `$5 MM`. They do
    /// not in `$5 b) rent`, `$5 M-F`, `$5 M2` and `$5 M & E`.
    fn belongs_to_figure(&self, at: usize) -> bool {
        let next = self.plain(at + 1);
        // A `B` is more often a class of shares or a label.
        let may_be_label = self.plain(at) == "b" && !self.is(at + 1, WordKind::Function);
        let goes_on = next == "&" || self.is_glued(at + 1) && !".,;:)]/".contains(next);
        let is_spaced = matches!(self.space_before(at), " " | "\u{A0}");
        self.is_glued(at) || is_spaced && !may_be_label && !goes_on
    }

    fn money_scale(&self, at: usize) -> Option<(u64, usize)> {
        self.find(at, |sense| if let Sense::MoneyScale(scale) = sense { Some(scale) } else { None })
    }

    /// "two years and a half", and `一年半`.
    fn add_half(&self, number: &mut Number) {
        let Some((half, end)) = self.fraction(self.skip(number.end, WordKind::Link)) else {
            return;
        };
        let is_joined = !self.plain(number.end).is_ascii() || self.is(number.end, WordKind::Link);
        if half == Decimal::new(5, 1) && is_joined && self.unit(end).is_none() {
            number.add(half);
            number.end = end;
        }
    }

    /// "and 50/100", before "Dollars".
    fn cheque_cents(&self, number: &mut Number) -> Option<usize> {
        let start = self.past(number.end, WordKind::Link).filter(|_| number.is_in_words)?;
        let end = self.after(self.after(start + 1, "/")?, "100")?;
        number.add(Decimal::new(self.integer(start, 1..=2).unwrap_or(0) as i64, 2));
        Some(end)
    }

    /// "and fifty cents", and `伍角叁分`.
    fn add_cents(&self, number: &mut Number) {
        while let Some((cents, divisor, end)) = self.cents(number.end) {
            number.value = number
                .value
                .zip(cents.value)
                .map(|(whole, cents)| whole + cents / Decimal::from(divisor));
            number.end = end;
        }
    }

    /// The number of minor units after `at`, how many of those make one, and the position after them.
    fn cents(&self, at: usize) -> Option<(Number, u64, usize)> {
        let start = self.skip(self.skip_listed(at, WordList::BeforeCents), WordKind::Link);
        // In French, "15 cents" could also be fifteen hundred.
        let figure = self
            .integer(start, 1..=2)
            .map(|cents| Number::in_figures(Some(cents.into()), start + 1));
        let cents = figure.or_else(|| self.number(start))?;
        let (divisor, end) = self.find(cents.end, |sense| {
            if let Sense::Minor(divisor) = sense { Some(divisor) } else { None }
        })?;
        Some((cents, divisor, end))
    }
}
