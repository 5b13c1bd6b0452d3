//! Reads dates.

use std::ops::{Range, RangeInclusive};

use onediff_language::{Habit, Sense, WordKind, WordList, is_arabic_letter};
use onediff_model::{Value, ValueType};
use rust_decimal::prelude::ToPrimitive;

use super::entity::{Entity, Flaw};
use super::window::Window;

/// A number below these is no year of the common calendar: it counts years, or is a Hijri one.
pub(crate) const COMMON_YEARS: Range<u64> = 1800..2200;
/// After a month's name, a Hijri year is a year too.
const YEARS: Range<u64> = 1300..COMMON_YEARS.end;
const MONTHS: RangeInclusive<u64> = 1..=12;
const DAYS: RangeInclusive<u64> = 1..=31;
/// A day or month up to this is a slip of the pen, and a higher one shows that this is no date.
const HIGHEST_SLIP: u64 = 39;
/// Any day of any month is in this year.
const LEAP_YEAR: u64 = 2000;
/// Few contracts have more clauses than this, so `25.12.27` is a date and `12.10.11` is not.
const HIGHEST_CLAUSE: u64 = 20;
/// The most letters of an abbreviated month, as in "Sept.".
const SHORT_MONTH_LETTERS: usize = 4;

/// What a date tells; a part that is absent or ambiguous is `None`.
struct Date {
    year: Option<u64>,
    month: Option<u64>,
    day: Option<u64>,
    end: usize,
}

impl Date {
    fn is_impossible(&self) -> bool {
        let year = self.year.unwrap_or(LEAP_YEAR);
        let (Some(month), Some(day)) = (self.month, self.day) else { return false };
        COMMON_YEARS.contains(&year)
            && jiff::civil::Date::new(year as i16, month as i8, day as i8).is_err()
    }
    fn value(&self) -> Option<Value> {
        let year = self.year.filter(|year| COMMON_YEARS.contains(year))? as i16;
        let month = self.month? as i8;
        match self.day {
            Some(day) => jiff::civil::Date::new(year, month, day as i8).ok().map(Value::Date),
            None => Some(Value::Month { year, month }),
        }
    }
}

impl Window<'_> {
    pub fn date(&self, at: usize) -> Option<Entity> {
        let date = self
            .numeric_date(at)
            .or_else(|| self.era_initial_date(at))
            .or_else(|| self.han_date(at))
            .or_else(|| self.named_date(at))?;
        let end = self.past(date.end, WordKind::YearSuffix).unwrap_or(date.end);
        let flaw = date.is_impossible().then_some(Flaw::NoSuchDay);
        Some(Entity { flaw, ..self.entity(at..end, ValueType::Date, date.value()) })
    }

    /// Three figures, the mark between them, and the position after them.
    fn three_figures(&self, at: usize) -> Option<([&str; 3], &str, usize)> {
        let mark = self.plain(at + 1);
        if matches!(mark, "/" | "-" | ".") && self.plain(at + 3) == mark && self.is_glued(at + 1) {
            return Some(([at, at + 2, at + 4].map(|at| self.plain(at)), mark, at + 5));
        }
        let parts: Vec<&str> = self.plain(at).split('.').collect();
        Some((parts.try_into().ok()?, ".", at + 1))
    }

    fn puts_day_first(&self) -> bool {
        self.latin.is_some_and(|language| !language.has(Habit::MonthFirst))
            || self.atoms.iter().any(|atom| atom.word.plain.starts_with(is_arabic_letter))
    }

    /// `2027-03-01`, `01.03.2027`, `1. 3. 2027` and `3/1/27`.
    fn numeric_date(&self, at: usize) -> Option<Date> {
        if !self.is_figure(at) {
            return None;
        }
        let (figures, mark, end) = self.three_figures(at)?;
        let [first, second, third] = figures.map(|figure| figure.parse::<u64>().ok());
        let [first, second, third] = [first?, second?, third?];
        // With two digits for the year, 1.3.27 is more likely a clause.
        let is_no_clause = mark == "/"
            || figures[..2].iter().all(|figure| figure.len() == 2)
                && (first < 10 || second < 10 || first > HIGHEST_CLAUSE);
        let (year, mut day) = match figures.map(str::len) {
            [4, 1..=2, 1..=2] => (Some(first), third),
            [1..=2, 1..=2, 4] => (Some(third), first),
            [1..=2, 1..=2, 2] if is_no_clause => (None, first),
            _ => return None,
        };
        let mut month = second;
        let mut is_ambiguous = false;
        if figures[0].len() < 4 {
            is_ambiguous =
                day.max(month) <= *MONTHS.end() && day != month && !self.puts_day_first();
            if month > *MONTHS.end() && day <= *MONTHS.end() {
                std::mem::swap(&mut day, &mut month);
            }
        }
        let date = Date { year, month: (!is_ambiguous).then_some(month), day: Some(day), end };
        let is_slip = mark == "/"
            && year.is_some_and(|year| COMMON_YEARS.contains(&year))
            && [day, month].iter().all(|part| (1..=HIGHEST_SLIP).contains(part));
        (DAYS.contains(&day) && MONTHS.contains(&month) || is_slip).then_some(date)
    }

    /// The year before the first of the era at `at`.
    fn era(&self, at: usize) -> Option<(u64, usize)> {
        self.find(at, |sense| if let Sense::Era(base) = sense { Some(base) } else { None })
    }

    /// `R9.3.1`, with the initial of a Japanese era.
    fn era_initial_date(&self, at: usize) -> Option<Date> {
        let (base, start) = self.era(at)?;
        let parts: Result<Vec<u64>, _> = self.plain(start).split('.').map(str::parse).collect();
        let [year @ ..100, month @ 1..=12, day @ 1..=31] = parts.ok()?[..] else { return None };
        Some(Date { year: Some(base + year), month: Some(month), day: Some(day), end: start + 1 })
    }

    /// A whole number in up to four digits, or in words.
    pub fn whole(&self, at: usize) -> Option<(u64, usize)> {
        if let Some(figure) = self.integer(at, 1..=4) {
            return Some((figure, at + 1));
        }
        let number = self.number(at).filter(|number| number.is_in_words)?;
        Some((number.value.filter(|value| value.is_integer())?.to_u64()?, number.end))
    }

    /// A whole number before a `mark`.
    fn counted(&self, at: usize, mark: WordKind) -> Option<(u64, usize)> {
        let (count, end) = self.whole(at)?;
        Some((count, self.past(end, mark)?))
    }

    /// `2027年`, `二〇二七年`, `令和9年` and `令和元年`.
    fn han_year(&self, at: usize) -> Option<(u64, usize)> {
        let era = self.era(at);
        let (base, start) = era.unwrap_or((0, at));

        let (count, end) = if let Some(counted) = self.counted(start, WordKind::YearMark) {
            counted
        } else if let (digits, after_digits) = self.spelled_digits(start)
            && digits.len() == 4
        {
            (digits.parse().ok()?, self.after(after_digits, "年")?)
        } else {
            era?;
            (1, self.after(self.after(start, "元")?, "年")?)
        };
        if base + count < COMMON_YEARS.start {
            return None;
        }
        // "2027年（令和9年）" gives the year twice.
        let restated = self.after(end, "(").and_then(|start| self.han_date(start));
        Some((base + count, restated.and_then(|date| self.after(date.end, ")")).unwrap_or(end)))
    }

    /// `2027年3月1日`, and the same without the year or the day.
    fn han_date(&self, at: usize) -> Option<Date> {
        if !self.has_han_dates {
            return None;
        }
        let year = self.han_year(at);
        let month = self.counted(year.map_or(at, |(_, end)| end), WordKind::MonthMark);
        let month = month.filter(|(month, _)| MONTHS.contains(month));
        let day = month.and_then(|(_, end)| self.counted(end, WordKind::DayMark));
        let day = day.filter(|(day, _)| day <= DAYS.end());
        let (_, end) = day.or(month).or(year)?;
        let [year, month, day] = [year, month, day].map(|part| part.map(|(value, _)| value));
        Some(Date { year, month, day, end })
    }

    fn day(&self, at: usize) -> Option<(u64, usize)> {
        let (day, end) = self.ordinal(at).or_else(|| self.whole(at))?;
        if !(1..=HIGHEST_SLIP).contains(&day) {
            return None;
        }
        let end = self.past(end, WordKind::DaySuffix).filter(|_| self.is_glued(end)).unwrap_or(end);
        // "first (1st) day of"
        let figure = self.after(end, "(").filter(|&start| self.integer(start, 1..=2) == Some(day));
        let closed =
            figure.and_then(|start| self.after(self.skip(start + 1, WordKind::DaySuffix), ")"));
        Some((day, closed.unwrap_or(end)))
    }

    /// A month's name, and its number unless it is a lunar one.
    fn month_name(&self, at: usize) -> Option<(Option<u64>, usize)> {
        self.find(at, |sense| match sense {
            Sense::Month(month) => Some(Some(month)),
            Sense::Is(WordKind::LunarMonth) => Some(None),
            _ => None,
        })
    }

    fn month(&self, at: usize) -> Option<(Option<u64>, usize)> {
        let (month, end) = self.month_name(at)?;
        // The Levant gives both names: "آذار/مارس".
        if let Some((second, end)) = self.after(end, "/").and_then(|at| self.month_name(at))
            && second == month
        {
            return Some((month, end));
        }
        let is_abbreviated = self.plain(at).len() <= SHORT_MONTH_LETTERS
            && self.plain(end) == "."
            && self.is_figure(end + 1);
        Some((month, end + usize::from(is_abbreviated)))
    }

    fn past_links(&self, at: usize) -> usize {
        if matches!(self.plain(at), "-" | "/") && self.is_glued(at) {
            at + 1
        } else {
            self.skip(at, WordKind::DateLink)
        }
    }

    /// `1st March 2027`, `March 1, 2027`, `1 de marzo de 2027`, and the same without the day or
    /// the year.
    fn named_date(&self, at: usize) -> Option<Date> {
        let mut month_at = at;
        let mut date = if let Some((month, end)) = self.month(at) {
            match self.day(self.skip_listed(end, WordList::BeforeDay)) {
                Some((day, end)) if self.has(Habit::MonthFirst) => {
                    Date { year: None, month, day: Some(day), end }
                }
                _ => Date { year: None, month, day: None, end },
            }
        } else {
            let (day, end) = self.day(at).filter(|(_, end)| self.plain(*end) != ",")?;
            month_at = self.past_links(end);
            let (month, end) = self.month(month_at)?;
            Date { year: None, month, day: Some(day), end }
        };
        if let Some((year, end)) = self.whole(self.past_links(date.end))
            && YEARS.contains(&year)
        {
            date.year = Some(year);
            date.end = end;
        }
        // English months have capitals, and "may" and "march" are verbs.
        let is_small = self.has(Habit::CapitalMonths)
            && self.spelled(month_at).starts_with(|c: char| c.is_ascii_lowercase());
        let needs_both = is_small || date.day.is_some_and(|day| !DAYS.contains(&day));
        let parts = [date.day, date.year].iter().flatten().count();
        (parts > usize::from(needs_both)).then_some(date)
    }
}
