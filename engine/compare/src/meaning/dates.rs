//! Reads dates.

use rust_decimal::prelude::ToPrimitive;

use super::lexicon::{Language, Sense};
use super::scanner::{Entity, Window};
use crate::ValueType;

/// A number below this is no year of the common calendar: it counts years, or is of the Hijri one.
const EARLIEST_YEAR: u64 = 1800;
const LATEST_YEAR: u64 = 2200;

/// What a date tells; a part that is absent or ambiguous is `None`.
struct Date {
    year: Option<u64>,
    month: Option<u64>,
    day: Option<u64>,
    end: usize,
}

impl Window<'_> {
    pub fn date(&self, at: usize) -> Option<Entity> {
        let date = self
            .numeric_date(at)
            .or_else(|| self.era_initial_date(at))
            .or_else(|| self.han_date(at))
            .or_else(|| self.named_date(at))?;
        let year = date.year.filter(|year| (EARLIEST_YEAR..LATEST_YEAR).contains(year));
        let value = year.zip(date.month).and_then(|(year, month)| match date.day {
            Some(day) => {
                jiff::civil::Date::new(year as i16, month as i8, day as i8).ok().map(|date| date.to_string())
            }
            None => Some(format!("{year}-{month:02}")),
        });
        let suffix = self.past(date.end, "year-suffix");
        Some(self.entity(at..suffix.unwrap_or(date.end), ValueType::Date, value))
    }

    /// `2027-03-01`, `01.03.2027`, `1. 3. 2027` and `3/1/27`.
    fn numeric_date(&self, at: usize) -> Option<Date> {
        if !self.is_figure(at) {
            return None;
        }
        let mark = self.plain(at + 1);
        let (parts, end, mark): (Vec<&str>, _, _) =
            match matches!(mark, "/" | "-" | ".") && self.plain(at + 3) == mark && self.is_glued(at + 1) {
                true => ([at, at + 2, at + 4].map(|at| self.plain(at)).to_vec(), at + 5, mark),
                false => (self.plain(at).split('.').collect(), at + 1, "."),
            };
        let &[first, second, third] = parts.as_slice() else { return None };
        let (a, b, c): (u64, u64, u64) = (first.parse().ok()?, second.parse().ok()?, third.parse().ok()?);
        let is_day_first = self.latin.is_some_and(|language| language != Language::English)
            || self
                .atoms
                .iter()
                .any(|atom| atom.word.plain.starts_with(|c| ('\u{620}'..='\u{64A}').contains(&c)));
        let (year, day, month) = match (first.len(), second.len(), third.len()) {
            (4, 1..=2, 1..=2) => (Some(a), c, b),
            (1..=2, 1..=2, 4) => (Some(c), a, b),
            // With two digits for the year, 1.3.27 is more likely a clause.
            (1..=2, 1..=2, 2)
                if mark == "/"
                    || first.len() + second.len() == 4
                        && (first.starts_with('0') || second.starts_with('0') || a > 20) =>
            {
                (None, a, b)
            }
            _ => return None,
        };
        let is_ambiguous = first.len() < 4 && !is_day_first && day <= 12 && month <= 12 && day != month;
        let (day, month) = if month > 12 && first.len() < 4 { (month, day) } else { (day, month) };
        let is_date = (1..=31).contains(&day) && (1..=12).contains(&month);
        is_date.then_some(Date { year, month: Some(month).filter(|_| !is_ambiguous), day: Some(day), end })
    }

    /// `R9.3.1`, with the initial of a Japanese era.
    fn era_initial_date(&self, at: usize) -> Option<Date> {
        let (base, start) =
            self.find(at, |sense| if let Sense::Era(base) = sense { Some(base) } else { None })?;
        let parts: Vec<u64> = self.plain(start).split('.').map(str::parse).collect::<Result<_, _>>().ok()?;
        let &[year @ ..100, month @ 1..=12, day @ 1..=31] = parts.as_slice() else { return None };
        Some(Date { year: Some(base + year), month: Some(month), day: Some(day), end: start + 1 })
    }

    fn whole(&self, at: usize) -> Option<(u64, usize)> {
        if let Some(figure) = self.integer(at, 1..=4) {
            return Some((figure, at + 1));
        }
        let number = self.number(at).filter(|number| number.is_in_words)?;
        Some((number.value.filter(|value| value.is_integer())?.to_u64()?, number.end))
    }

    /// `2027年3月1日`, `二〇二七年三月一日` and `令和9年3月1日`.
    fn han_date(&self, at: usize) -> Option<Date> {
        self.scanner.has_han_dates.then_some(())?;
        let era = self.find(at, |sense| if let Sense::Era(base) = sense { Some(base) } else { None });
        let start = era.map_or(at, |(_, end)| end);
        let counted = |at: usize, unit: &str| {
            self.whole(at).and_then(|(count, end)| Some((count, self.after(end, unit)?)))
        };
        let spelled = || {
            let (digits, end) = self.spelled_digits(start);
            Some((digits.parse().ok().filter(|_| digits.len() == 4)?, self.after(end, "年")?))
        };
        let first = || Some((1, self.after(self.after(start, "元")?, "年")?)).filter(|_| era.is_some());
        let year = counted(start, "年").or_else(spelled).or_else(first);
        let year = year
            .map(|(year, end)| (year + era.map_or(0, |(base, _)| base), end))
            .filter(|(year, _)| *year >= EARLIEST_YEAR);
        // "2027年（令和9年）" gives the year twice.
        let restated = |end: usize| self.after(self.han_date(self.after(end, "(")?)?.end, ")");
        let year = year.map(|(year, end)| (year, restated(end).unwrap_or(end)));
        let month =
            counted(year.map_or(at, |(_, end)| end), "月").filter(|(month, _)| (1..=12).contains(month));
        let day = month
            .and_then(|(_, end)| counted(end, "日").or_else(|| counted(end, "号")))
            .filter(|(day, _)| *day <= 31);
        let end = day.or(month).or(year)?.1;
        let [year, month, day] = [year, month, day].map(|part| part.map(|(value, _)| value));
        Some(Date { year, month, day, end })
    }

    fn day(&self, at: usize) -> Option<(u64, usize)> {
        let ordinal = self.find(at, |sense| if let Sense::Ordinal(day) = sense { Some(day) } else { None });
        let (day, end) = ordinal.or_else(|| self.whole(at)).filter(|(day, _)| (1..=31).contains(day))?;
        let end = self.past(end, "day-suffix").filter(|_| self.is_glued(end)).unwrap_or(end);
        // "first (1st) day of"
        let restated = self.after(end, "(").filter(|&start| self.integer(start, 1..=2) == Some(day));
        Some((
            day,
            restated.and_then(|start| self.after(self.skip(start + 1, "day-suffix"), ")")).unwrap_or(end),
        ))
    }

    fn month(&self, at: usize) -> Option<(Option<u64>, usize)> {
        let named = |at: usize| {
            self.find(at, |sense| match sense {
                Sense::Month(month) => Some(Some(month)),
                Sense::Is("lunar-month") => Some(None),
                _ => None,
            })
        };
        // English months have capitals, and "may" and "march" are verbs.
        let is_verb = self.latin == Some(Language::English)
            && self.spelled(at).starts_with(|c: char| c.is_ascii_lowercase());
        let (month, end) = named(at).filter(|_| !is_verb)?;
        let is_abbreviated = self.plain(at).len() <= 4 && self.plain(end) == "." && self.is_figure(end + 1);
        // The Levant gives both names: "آذار/مارس".
        let second = self.after(end, "/").and_then(named).filter(|second| second.0 == month);
        Some((month, second.map_or(end + usize::from(is_abbreviated), |(_, end)| end)))
    }

    fn year(&self, at: usize) -> Option<(u64, usize)> {
        self.whole(self.past_links(at)).filter(|(year, _)| (1300..LATEST_YEAR).contains(year))
    }

    fn past_links(&self, at: usize) -> usize {
        if matches!(self.plain(at), "-" | "/") && self.is_glued(at) {
            at + 1
        } else {
            self.skip(at, "date-link")
        }
    }

    /// `1st March 2027`, `March 1, 2027`, `1 de marzo de 2027`, and the same without the day or the year.
    fn named_date(&self, at: usize) -> Option<Date> {
        let (day, month, end) = match self.month(at) {
            Some((month, end)) => match self
                .day(self.after(end, "the").unwrap_or(end))
                .filter(|_| self.latin == Some(Language::English))
            {
                Some((day, end)) => (Some(day), month, end),
                None => (None, month, end),
            },
            None => {
                let (day, end) = self.day(at)?;
                let (month, end) = self.month(self.past_links(end)).filter(|_| self.plain(end) != ",")?;
                (Some(day), month, end)
            }
        };
        let year = self.year(end);
        (day.is_some() || year.is_some()).then(|| Date {
            year: year.map(|(year, _)| year),
            month,
            day,
            end: year.map_or(end, |(_, end)| end),
        })
    }
}
