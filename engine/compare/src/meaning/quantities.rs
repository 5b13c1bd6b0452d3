//! Reads amounts, durations, percentages and bare numbers.

use rust_decimal::Decimal;

use super::lexicon::{self, Sense};
use super::numbers::Number;
use super::scanner::{Entity, Window};
use crate::ValueType;
use crate::tokens::is_unspaced;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Unit<'s> {
    Time(&'s str),
    Percent,
    /// A code, and whether it is only what the sign means by default.
    Money(&'s str, bool),
}

#[derive(Clone, Copy)]
struct Measure<'s> {
    number: Number,
    unit: Option<Unit<'s>>,
    disagrees: bool,
}

impl<'s> Unit<'s> {
    /// One unit of two that are given for one number, as in `$5,000 CAD`.
    fn settle(first: Option<Self>, second: Option<Self>) -> Option<Self> {
        match (first, second) {
            (Some(Unit::Money(_, true)), Some(Unit::Money(code, false))) => Some(Unit::Money(code, false)),
            (Some(Unit::Money("?", _)), Some(Unit::Money("USD", _)))
            | (Some(Unit::Money("USD", true)), Some(Unit::Money("?", _))) => Some(Unit::Money("?", true)),
            (Some(Unit::Money("?", _)), Some(money @ Unit::Money(..))) => Some(money),
            _ => first.or(second),
        }
    }
}

impl<'s> Window<'s> {
    pub fn quantity(&self, at: usize) -> Option<Entity> {
        let Measure { number, unit, disagrees } = self.restated(at).or_else(|| self.counted_unit(at))?;
        let value = number.value.map(|value| value.normalize());
        let (kind, value) = match unit {
            Some(Unit::Money(code, _)) => {
                (ValueType::Amount, value.filter(|_| code != "?").map(|n| format!("{code} {n}")))
            }
            Some(Unit::Time(unit)) => (ValueType::Duration, value.map(|n| format!("{n} {unit}"))),
            Some(Unit::Percent) => (ValueType::Percentage, value.map(|n| format!("{n}%"))),
            None if self.is_mere_word(at, &number) => return None,
            None => (ValueType::Number, value.map(|n| n.to_string())),
        };
        Some(Entity { disagrees, ..self.entity(at..number.end, kind, value) })
    }

    /// Articles and parts of words, such as "une" and the `一` of `一方`, and the digits of `B2B`, count nothing.
    fn is_mere_word(&self, at: usize, number: &Number) -> bool {
        let is_alone = number.end == at + 1;
        let cuts_token =
            self.atoms.get(number.end).is_some_and(|next| next.token == self.atoms[number.end - 1].token);
        let is_article = self.past(at, "function").is_some() || self.fraction(at).is_some();
        cuts_token
            || number.is_in_words && (is_alone && is_article || self.plain(at).starts_with(is_unspaced))
    }

    /// Arabic says "two months" in one word, and "one month" with the number last.
    fn counted_unit(&self, at: usize) -> Option<Measure<'s>> {
        let (count, unit, end) =
            match self.find(at, |sense| if let Sense::Dual(unit) = sense { Some(unit) } else { None }) {
                Some((unit, end)) => (2, Unit::Time(unit), end),
                None => {
                    let (unit, end) = self
                        .unit(at)
                        .filter(|_| self.plain(at).starts_with(|c| ('\u{600}'..='\u{6FF}').contains(&c)))?;
                    (1, unit, self.find(end, |sense| (sense == Sense::Number(1)).then_some(()))?.1)
                }
            };
        let measure = Measure {
            number: Number { value: Some(count.into()), is_in_words: true, end },
            unit: Some(unit),
            disagrees: false,
        };
        Some(self.with_bracket(measure).unwrap_or(measure))
    }

    /// A measure, with the same in brackets if that follows: `thirty (30) days`, `five per cent (5%)`.
    fn restated(&self, at: usize) -> Option<Measure<'s>> {
        // Arabic contracts put the figure alone in brackets.
        if self.plain(at) == "("
            && self.plain(at + 2) == ")"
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
        let start = self.skip(self.after(end.unwrap_or(first.number.end), "(")?, "spelled");
        let second = self.measure(self.after(start, ":").unwrap_or(start))?;
        let end = self.after(second.number.end, ")")?;
        let are_alike = first
            .unit
            .zip(second.unit)
            .is_none_or(|(a, b)| matches!((a, b), (Unit::Money(..), Unit::Money(..))) || a == b);
        if first.number.is_in_words == second.number.is_in_words || !are_alike {
            return None;
        }
        let figure = if first.number.is_in_words { second } else { first };
        let values = first.number.value.zip(second.number.value);
        let value = figure.number.value.or(first.number.value).or(second.number.value);
        let number = Number { value, is_in_words: false, end };
        Some(self.with_unit(Measure {
            number,
            unit: Unit::settle(first.unit, second.unit),
            disagrees: values.is_some_and(|(a, b)| a != b),
        }))
    }

    fn measure(&self, at: usize) -> Option<Measure<'s>> {
        let (mut unit, mut start, mut factor) =
            (None, self.past(at, "money-mark").unwrap_or(at), Decimal::ONE);
        if let Some((share, end)) = self.rate_before(at) {
            (unit, start, factor) = (Some(Unit::Percent), end, share);
        } else {
            for _ in 0..2 {
                if let Some((money, multiple, end)) =
                    self.currency(start).filter(|_| !matches!(self.plain(start), "元" | "円"))
                {
                    (unit, start, factor) = (Unit::settle(unit, Some(money)), end, multiple.into());
                }
            }
        }
        let mut number = self.number(start)?;
        // "dollars" before a number in words ends another amount.
        if number.is_in_words
            && unit.is_some()
            && self.plain(at).starts_with(|c: char| c.is_ascii_alphabetic())
            && !lexicon::is_currency_code(self.spelled(at))
        {
            return None;
        }
        number.value = number.value.and_then(|value| value.checked_mul(factor));
        let measure = self.with_unit(Measure { number, unit, disagrees: false });
        (start == at || measure.unit.is_some()).then_some(measure)
    }

    /// A currency, how many of it a figure counts, and the position after it.
    fn currency(&self, at: usize) -> Option<(Unit<'s>, u64, usize)> {
        let named = self.find(at, |sense| match sense {
            Sense::Currency(code) => {
                Some((Unit::Money(code, matches!(self.plain(at), "$" | "¥" | "dollar" | "dollars")), 1))
            }
            Sense::LocalCurrency(code) => Some((Unit::Money(code, true), 1)),
            Sense::Thousands(code) => Some((Unit::Money(code, false), 1000)),
            _ => None,
        });
        let coded = || {
            let spelled = self.spelled(at).trim_matches(|c: char| !c.is_ascii_uppercase());
            (self.plain(at).len() == 3 && lexicon::is_currency_code(spelled))
                .then_some(((Unit::Money(spelled, false), 1), at + 1))
        };
        named.or_else(coded).map(|((unit, factor), end)| (unit, factor, end))
    }

    pub fn is_currency(&self, at: usize) -> bool {
        self.currency(at).is_some()
    }

    fn unit(&self, at: usize) -> Option<(Unit<'s>, usize)> {
        self.find(at, |sense| match sense {
            Sense::Unit(unit) => Some(Unit::Time(unit)),
            Sense::Rate(_) => Some(Unit::Percent),
            Sense::Minor(_) if self.plain(at).is_ascii() => Some(Unit::Money("?", true)),
            _ => None,
        })
    }

    /// Takes in the magnitude and unit that follow.
    fn with_unit(&self, mut measure: Measure<'s>) -> Measure<'s> {
        let Measure { number, unit, .. } = &mut measure;
        let multiply = |number: &mut Number, factor: u64, end: usize| {
            (number.value, number.end) =
                (number.value.and_then(|value| value.checked_mul(factor.into())), end);
        };
        if let Some((scale, end)) = self.scale(number.end).filter(|_| self.plain(number.end - 1) == ")") {
            multiply(number, scale, end);
        }
        let letter = self
            .find(number.end, |sense| if let Sense::MoneyScale(scale) = sense { Some(scale) } else { None });
        let is_money = matches!(unit, Some(Unit::Money(..)));
        if let Some((scale, end)) =
            letter.filter(|(_, end)| is_money && self.is_glued(number.end) || self.currency(*end).is_some())
        {
            multiply(number, scale, end);
        }
        // "4.200,– €" has a dash for its cents.
        let is_round = matches!(self.plain(number.end), "," | ".")
            && self.plain(number.end + 1) == "-"
            && self.is_glued(number.end + 1);
        let after = if is_round {
            self.skip(number.end + 1, "link")
        } else {
            self.cheque_cents(number).unwrap_or(number.end)
        };
        number.end = if is_money { after } else { number.end };
        for start in [after, self.skip(after, "filler")] {
            // Where a sign stands before the next figure, it belongs to that one.
            let opens_next = |end: usize| is_money && self.is_figure(end) && self.plain(start).is_ascii();
            if let Some((money, factor, end)) =
                self.currency(start).filter(|found| (is_money || unit.is_none()) && !opens_next(found.2))
            {
                *unit = Unit::settle(*unit, Some(money));
                multiply(number, factor, end);
                self.add_cents(number);
                break;
            } else if let Some((found, end)) = self.unit(start).filter(|_| unit.is_none()) {
                (*unit, number.end) = (Some(found), end);
                if let Some((factor, _)) = self.rate(start) {
                    number.value = number.value.and_then(|value| value.checked_mul(factor));
                }
                let half = self
                    .fraction(self.skip(end, "link"))
                    .filter(|(half, end)| *half == Decimal::new(5, 1) && self.unit(*end).is_none());
                if let Some((half, end)) =
                    half.filter(|_| !self.plain(end).is_ascii() || self.past(end, "link").is_some())
                {
                    (number.value, number.end) = (number.value.map(|value| value + half), end);
                }
                break;
            }
        }
        measure
    }

    /// "and 50/100", before "Dollars".
    fn cheque_cents(&self, number: &mut Number) -> Option<usize> {
        let start = self.past(number.end, "link").filter(|_| number.is_in_words)?;
        let end = self.after(self.after(start + 1, "/")?, "100")?;
        number.value =
            number.value.map(|value| value + Decimal::new(self.integer(start, 1..=2).unwrap_or(0) as i64, 2));
        Some(end)
    }

    /// "and fifty cents", and `伍角叁分`.
    fn add_cents(&self, number: &mut Number) {
        while let Some(cents) =
            self.number(self.skip(self.after(number.end, "con").unwrap_or(number.end), "link"))
            && let Some((divisor, end)) = self
                .find(cents.end, |sense| if let Sense::Minor(divisor) = sense { Some(divisor) } else { None })
        {
            number.value =
                number.value.zip(cents.value).map(|(whole, cents)| whole + cents / Decimal::from(divisor));
            number.end = end;
        }
    }
}
