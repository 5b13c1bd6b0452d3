//! Reads times of day, and the ratios that look like them.

use onediff_language::{Habit, Sense, TimeUnit, WordKind};
use onediff_model::{Value, ValueType};
use rust_decimal::Decimal;

use super::entity::Entity;
use super::measure::quotient;
use super::window::Window;

pub(super) const HOURS: u64 = 24;
const HALF_DAY: u64 = 12;
const MINUTES: u64 = 60;
/// A word such as "ratio" is looked for among so many words before the figures.
const RATIO_REACH: usize = 12;
/// A larger figure beside a colon names a standard or its year: `9001:2015`.
const LARGEST_TERM: Decimal = Decimal::ONE_THOUSAND;

/// An hour and its minutes as they are written.
struct Reading {
    hour: u64,
    minute: u64,
    /// Whether its form alone shows it to be a time.
    is_sure: bool,
    end: usize,
}

impl Window<'_> {
    fn half_of_day(&self, at: usize) -> Option<(WordKind, usize)> {
        use WordKind::{Afternoon, Midnight, Morning, Noon};
        self.find(at, |sense| match sense {
            Sense::Is(kind @ (Morning | Afternoon | Noon | Midnight)) => Some(kind),
            _ => None,
        })
    }

    fn is_colon(&self, at: usize) -> bool {
        self.plain(at) == ":" && self.is_glued(at) && self.is_glued(at + 1)
    }

    /// Whether a phrase such as "a las" ends at `at`.
    pub(super) fn is_led(&self, at: usize) -> bool {
        (at.saturating_sub(3)..at).any(|start| self.past(start, WordKind::TimeLead) == Some(at))
    }

    /// `17:00`, `17.00`, `17h30`, `17時30分` and a bare hour.
    fn reading(&self, at: usize) -> Option<Reading> {
        if let Some((hour, minute)) =
            self.plain(at).split_once('.').filter(|(_, minute)| minute.len() == 2)
        {
            return Some(Reading {
                hour: hour.parse().ok()?,
                minute: minute.parse().ok()?,
                is_sure: false,
                end: at + 1,
            });
        }
        let (hour, end) = self.whole(at)?;
        if self.is_colon(end) {
            let has_seconds = self.is_colon(end + 2) && self.plain(end + 3) == "00";
            let minute =
                self.integer(end + 1, 2..=2).filter(|_| has_seconds || !self.is_colon(end + 2))?;
            return Some(Reading {
                hour,
                minute,
                is_sure: true,
                end: end + if has_seconds { 4 } else { 2 },
            });
        }
        let Some(marked) = self.past(end, WordKind::HourMark) else {
            return Some(Reading { hour, minute: 0, is_sure: false, end });
        };
        if self.plain(end).is_ascii() {
            // `2h30` may be a period.
            let minute = self.integer(marked, 2..=2);
            let is_sure =
                minute.is_some_and(|minute| minute == 0 || hour > HALF_DAY || self.is_led(at));
            return Some(Reading {
                hour,
                minute: minute.unwrap_or(0),
                is_sure,
                end: marked + usize::from(minute.is_some()),
            });
        }
        if self.unit(end).is_some() {
            return None;
        }
        let minutes = self.whole(marked).filter(|&(_, end)| matches!(self.plain(end), "分" | "분"));
        let half = self.fraction(marked).map(|(_, end)| (MINUTES / 2, end));
        let (minute, after) =
            minutes.map(|(minute, end)| (minute, end + 1)).or(half).unwrap_or((0, marked));
        Some(Reading {
            hour,
            minute,
            is_sure: self.is_figure(at) && !self.is(end, WordKind::Point),
            end: after,
        })
    }

    pub fn time(&self, at: usize) -> Option<Entity> {
        let opening = self.half_of_day(at);
        if let Some((kind @ (WordKind::Noon | WordKind::Midnight), end)) = opening {
            // Midnight may start its day or end it.
            let value =
                (kind == WordKind::Noon).then_some(Value::Time { hour: HALF_DAY as u8, minute: 0 });
            return Some(self.entity(at..end, ValueType::Time, value));
        }
        let opening = opening.filter(|_| !self.plain(at).is_ascii());
        let start = opening.map_or(at, |(_, end)| end);
        let Reading { hour, minute, is_sure, end } = self.reading(start)?;
        if hour > HOURS || minute >= MINUTES {
            return None;
        }
        let hours = self.past_sense(end, |sense| sense == Sense::Unit(TimeUnit::Hour));
        // French has one word for "at" and "to", so there a bare hour stays a period.
        let is_led = self.is_led(at)
            && hour < HOURS
            && !self.has(Habit::CountsByTwenty)
            && (hours.is_some_and(|end| !self.is(end, WordKind::Of))
                || self.plain(at).contains('.'));
        let clock = self.past(end, WordKind::Clock);
        let end = clock.or(hours.filter(|_| is_sure || is_led)).unwrap_or(end);
        let closing = self.half_of_day(end);
        let half = opening.or(closing).map(|(half, _)| half);
        if !is_sure && !is_led && clock.is_none() && half.is_none() {
            return None;
        }
        let is_open = self.has(Habit::MonthFirst)
            && hour < HALF_DAY
            && self.plain(start).len() != 2
            && !self.plain(start).starts_with('0');
        let hour = match half {
            Some(WordKind::Midnight) => None,
            Some(WordKind::Morning) => (hour <= HALF_DAY).then_some(hour % HALF_DAY),
            Some(_) => Some(hour % HALF_DAY + HALF_DAY),
            // English counts twelve hours, so `5:00` alone is either.
            None => (!is_open).then_some(hour),
        };
        // "halb fünf" and "half past five"
        let is_part = (at.saturating_sub(2)..at)
            .any(|at| self.fraction(at).is_some() || self.denominator(at).is_some());
        let value = hour
            .filter(|_| !is_part)
            .map(|hour| Value::Time { hour: hour as u8, minute: minute as u8 });
        Some(self.entity(at..closing.map_or(end, |(_, end)| end), ValueType::Time, value))
    }

    /// `3.50:1.00`, `3.50 to 1.00` and `60:40`.
    pub fn ratio(&self, at: usize) -> Option<Entity> {
        let is_colon = self.plain(at + 1) == ":" && self.is_glued(at + 1) == self.is_glued(at + 2);
        let is_worded =
            self.is(at + 1, WordKind::Range) && self.plain(at + 1).starts_with(char::is_alphabetic);
        let is_chained = self.is_colon(at + 3) || at > 0 && self.is_colon(at - 1);
        if !self.is_figure(at) || !self.is_figure(at + 2) || !is_colon && !is_worded || is_chained {
            return None;
        }
        let term = |at: usize| {
            self.number(at)
                .filter(|number| number.end == at + 1)?
                .value
                .filter(|value| *value < LARGEST_TERM)
        };
        let (first, second) = (term(at)?, term(at + 2)?);
        let is_named =
            (at.saturating_sub(RATIO_REACH)..at + 4).any(|at| self.is(at, WordKind::Ratio));
        let is_to_one = second == Decimal::ONE && !self.plain(at + 2).starts_with('0');
        let is_ratio = match is_colon {
            true => {
                is_to_one
                    || is_named && second > Decimal::ZERO
                    || self.is_glued(at + 1) && first + second == Decimal::ONE_HUNDRED
            }
            false => is_to_one && first > second && (is_named || self.plain(at + 2).len() > 1),
        };
        let has_unit = self.unit(at + 3).is_some() || self.is_currency(at + 3);
        (is_ratio && !has_unit).then(|| {
            self.entity(at..at + 3, ValueType::Ratio, quotient(first, second).map(Value::Ratio))
        })
    }
}
