//! Shows a value as its number format says (ECMA-376-1, 18.8.31).

use onediff_model::{Colour, single_spaced};
use ssfmt::ast::{Color, FormatPart, NamedColor};
use ssfmt::{DateSystem, FormatOptions, NumberFormat, Section};

use crate::cell::{Run, Stored};
use crate::look::{Font, numbered_colour};

/// Excel allows no longer code.
const LONGEST_CODE: usize = 255;
/// The digits of a number that a spreadsheet keeps.
const KEPT_DIGITS: usize = 15;
/// The day after 31 December 9999.
const END_OF_DAYS: f64 = 2_958_466.0;
/// The position of the section of a code that is for text. Those before it are for numbers.
const TEXT_SECTION: usize = 3;

pub(crate) struct Format {
    /// None for "General".
    parsed: Option<NumberFormat>,
    /// The code, if it could not be understood.
    unknown: Option<String>,
    has_days: bool,
    options: FormatOptions,
}

/// The short date is in the order of whoever opens the file. `3/1/2027` would mislead half of
/// them, so it is given as ISO 8601 has it.
pub(crate) fn built_in(id: u32) -> &'static str {
    match id {
        5 | 6 => "$#,##0;($#,##0)",
        7 | 8 => "$#,##0.00;($#,##0.00)",
        42 => "$#,##0;$(#,##0)",
        44 => "$#,##0.00;$(#,##0.00)",
        41 => "#,##0;(#,##0)",
        43 => "#,##0.00;(#,##0.00)",
        14 | 27..=31 | 34..=36 | 50..=58 => "yyyy-mm-dd",
        22 => "yyyy-mm-dd h:mm",
        32 | 33 => "h:mm:ss",
        _ => ssfmt::format_code_from_id(id).unwrap_or("General"),
    }
}

impl Format {
    /// `code` is the file's own for this `id`.
    pub fn new(id: u32, code: Option<&str>, counts_from_1904: bool) -> Format {
        let code = code.filter(|_| !matches!(id, 14 | 22)).unwrap_or(built_in(id));
        // The years of Japan's eras are not worked out.
        let code = if code.contains("ge") && code.contains("[$-") { built_in(14) } else { code };
        let is_general = code.is_empty() || code.eq_ignore_ascii_case("general") || code == "@";
        // A code for text alone is the fourth section of a whole one.
        let is_for_text = code.contains('@') && !code.contains(';');
        let whole =
            if is_for_text { format!("General;-General;General;{code}") } else { code.to_owned() };
        let is_tried = !is_general && code.len() <= LONGEST_CODE;
        // ssfmt does not know the spelling `[Color 2]`.
        let whole = whole.replace("[Color ", "[Color").replace("[COLOR ", "[Color");
        let parsed = is_tried.then(|| NumberFormat::parse(&with_blanks(&whole)).ok()).flatten();
        let lowered = code.to_lowercase();
        let date_system =
            if counts_from_1904 { DateSystem::Date1904 } else { DateSystem::Date1900 };
        Format {
            unknown: (!is_general && parsed.is_none())
                .then(|| code.chars().take(LONGEST_CODE).collect()),
            has_days: parsed.as_ref().is_some_and(NumberFormat::is_date_format)
                && (lowered.contains("yy") || lowered.contains("d") && !lowered.contains("[h")),
            parsed,
            options: FormatOptions { date_system, ..FormatOptions::default() },
        }
    }

    /// From a code alone, as a rule has it.
    pub fn custom(code: &str, counts_from_1904: bool) -> Format {
        Format::new(0, Some(code), counts_from_1904)
    }

    pub fn is_general(&self) -> bool {
        self.parsed.is_none() && self.unknown.is_none()
    }

    /// What it makes of a value of each kind.
    pub fn samples(&self) -> Vec<String> {
        let font = Font::default();
        let numbers = [41_234.567_89, -41_234.567_89, 0.0].map(|value| self.number(value, font));
        let all = numbers.into_iter().chain([self.text(vec![("text".to_owned(), font)])]);
        let shown = all.map(|(runs, _)| runs.into_iter().map(|(text, _)| text).collect());
        shown.chain(self.unknown.clone()).collect()
    }

    pub fn number(&self, value: f64, font: Font) -> (Vec<Run>, Stored) {
        let is_no_day = !(0.0..END_OF_DAYS).contains(&value);
        let shown = match &self.parsed {
            Some(format) if !(is_no_day && format.is_date_format()) => {
                format.format(past_the_half(value), &self.options)
            }
            _ => general(value),
        };
        // Accounting formats pad a figure to line it up.
        let mut shown = single_spaced(&shown);
        let is_zero = shown.contains('0') && !shown.contains(|c| matches!(c, '1'..='9'));
        if shown.starts_with('-') && is_zero {
            shown.remove(0);
        }
        let font = Font { format_ink: self.ink_of_number(value), ..font };
        let is_time = self.parsed.as_ref().is_some_and(NumberFormat::is_date_format);
        let stored = match &self.unknown {
            Some(code) => Stored::Rounded(format!("{} as {code}", exact(value))),
            None if self.is_only_words(value) => match behind(value, &shown) {
                Stored::Rounded(value) => Stored::Replaced(value),
                stored => stored,
            },
            None if self.has_days && !is_no_day && !shown.is_empty() => date(
                &ssfmt::format(value, "yyyy-mm-dd hh:mm:ss", &self.options).unwrap_or_default(),
            ),
            None if is_time && shown.contains(':') => behind_time(value, &shown),
            None => behind(value, &shown),
        };
        (vec![(shown, font)], stored)
    }

    /// Whether it shows the same words for any such number, as `"TBC 2027"` does.
    pub fn is_only_words(&self, value: f64) -> bool {
        use FormatPart::{DatePart, Digit, Elapsed, Fraction, TextPlaceholder};
        let shows_number = |part: &FormatPart| {
            matches!(part, DatePart(_) | Digit(_) | Elapsed(_) | Fraction { .. } | TextPlaceholder)
        };
        // "General" has no parts.
        self.section_of(value)
            .is_some_and(|own| !own.parts.is_empty() && !own.parts.iter().any(shows_number))
    }

    pub fn ink_of_number(&self, value: f64) -> Option<Colour> {
        ink(self.section_of(value)?)
    }

    fn section_of(&self, value: f64) -> Option<&Section> {
        let sections = self.parsed.as_ref()?.sections();
        let sections = &sections[..sections.len().min(TEXT_SECTION)];
        if sections.iter().any(|section| section.condition.is_some()) {
            let mut sections = sections.iter();
            return sections.find(|own| own.condition.is_none_or(|own| own.evaluate(value)));
        }
        let position = if value == 0.0 { 2 } else { usize::from(value < 0.0) };
        sections.get(position).or(sections.first())
    }

    pub fn ink_of_text(&self) -> Option<Colour> {
        ink(self.parsed.as_ref()?.sections().get(TEXT_SECTION)?)
    }

    pub fn text(&self, mut runs: Vec<Run>) -> (Vec<Run>, Stored) {
        /// Stands for the cell's own text, which keeps its fonts.
        const OWN: &str = "\0";
        for (_, font) in &mut runs {
            font.format_ink = self.ink_of_text();
        }
        let (Some(format), Some(&(_, font))) = (&self.parsed, runs.first()) else {
            return (runs, Stored::Text);
        };
        let text: String = runs.iter().map(|(text, _)| text.as_str()).collect();
        let shown = format.format_text(OWN, &self.options);
        if shown.trim() == OWN || text.trim().is_empty() {
            (runs, Stored::Text)
        } else if shown.trim().is_empty() {
            (Vec::new(), Stored::Unshown(text))
        } else if !shown.contains(OWN) {
            (vec![(shown, font)], Stored::Replaced(text))
        } else {
            let around: Vec<_> = shown.split(OWN).map(|own| vec![(own.to_owned(), font)]).collect();
            let mut all = around.join(&runs[..]);
            all.retain(|(text, _)| !text.is_empty());
            (all, Stored::Text)
        }
    }
}

/// A section that is empty shows nothing, as all do in `;;;`. ssfmt would show the number, so each
/// is given a space to show.
fn with_blanks(code: &str) -> String {
    let mut sections = vec![String::new()];
    let mut is_quoted = false;
    let mut is_escaped = false;
    for c in code.chars() {
        if c == ';' && !is_quoted && !is_escaped {
            sections.push(String::new());
        } else if let Some(section) = sections.last_mut() {
            section.push(c);
        }
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = !is_escaped && !is_quoted && matches!(c, '\\' | '_' | '*');
    }
    for section in &mut sections {
        // It may also be written `""`, after a condition as in `[=0]""`.
        if section.is_empty() || section.rsplit(']').next() == Some("\"\"") {
            section.push_str("\" \"");
        }
    }
    sections.join(";")
}

fn ink(section: &Section) -> Option<Colour> {
    numbered_colour(match section.color? {
        Color::Indexed(number) => number,
        Color::Named(NamedColor::Black) => 1,
        Color::Named(NamedColor::White) => 2,
        Color::Named(NamedColor::Red) => 3,
        Color::Named(NamedColor::Green) => 4,
        Color::Named(NamedColor::Blue) => 5,
        Color::Named(NamedColor::Yellow) => 6,
        Color::Named(NamedColor::Magenta) => 7,
        Color::Named(NamedColor::Cyan) => 8,
    })
}

/// 1.005 is stored as a little less, and spreadsheets still round it up.
pub(crate) fn past_the_half(value: f64) -> f64 {
    if value.fract() == 0.0 { value } else { value * (1.0 + 2.0 * f64::EPSILON) }
}

/// From `2027-03-01T09:00:00` or the like.
pub(crate) fn date(stated: &str) -> Stored {
    let seconds = stated.split(['.', 'Z']).next().unwrap_or_default().replace('T', " ");
    Stored::Date(seconds.trim_end_matches(" 00:00:00").to_owned())
}

/// The number by which a spreadsheet counts `2027-03-01`, with its time if it has one.
pub(crate) fn serial(stated: &str) -> Option<f64> {
    /// From 1 March of the year 0 to 30 December 1899, which is day 0.
    const DAYS_BEFORE: f64 = 693_899.0;
    let mut parts = stated.trim_end_matches('Z').split(['-', 'T', ':']).map(str::parse::<f64>);
    let [year, month, day] = [parts.next()?.ok()?, parts.next()?.ok()?, parts.next()?.ok()?];
    // In a year that starts in March, the leap day comes last.
    let (year, month) = if month < 3.0 { (year - 1.0, month + 9.0) } else { (year, month - 3.0) };
    let leap_days = (year / 4.0).floor() - (year / 100.0).floor() + (year / 400.0).floor();
    let days = 365.0 * year + leap_days + ((153.0 * month + 2.0) / 5.0).floor() + day - 1.0;
    let mut serial = days - DAYS_BEFORE;
    for (part, to_a_day) in parts.zip([24.0, 1440.0, 86_400.0]) {
        serial += part.ok()? / to_a_day;
    }
    Some(serial)
}

/// A number without a format. A long account number keeps its digits, as in a wide column.
pub(crate) fn general(value: f64) -> String {
    if value.fract() == 0.0 && value.abs() < 10f64.powi(KEPT_DIGITS as i32) {
        return (value as i64).to_string();
    }
    ssfmt::format_default(value, "General").unwrap_or_else(|_| exact(value))
}

/// A number with all the digits that a spreadsheet keeps.
pub(crate) fn exact(value: f64) -> String {
    let rounded: f64 = format!("{value:.*e}", KEPT_DIGITS - 1).parse().unwrap_or(value);
    rounded.to_string()
}

/// What a number has beyond the digits that are `shown`.
pub(crate) fn behind(value: f64, shown: &str) -> Stored {
    let digits =
        |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "").trim_matches('0').to_owned();
    let exact = exact(value);
    if shown.is_empty() && value != 0.0 {
        Stored::Unshown(exact)
    } else if value < 0.0 && !shown.contains(['-', '−', '(']) || is_scaled_down(value, shown) {
        Stored::Rounded(exact)
    } else if digits(&exact) == digits(shown) || shown == "TRUE" {
        Stored::Number
    } else {
        Stored::Rounded(exact)
    }
}

/// Whether a figure has fewer digits than its number, as `5` has for 5,000 in a column of thousands.
fn is_scaled_down(value: f64, shown: &str) -> bool {
    let meant = if shown.contains('%') { 100.0 * value } else { value };
    let digits = shown.matches(char::is_numeric).count();
    digits > 0 && meant.abs() >= 10f64.powi(digits as i32)
}

/// What a time of so many `days` has beyond what is `shown`: `h:mm` gives `9:00` for 33 hours too.
pub(crate) fn behind_time(days: f64, shown: &str) -> Stored {
    let all_seconds = (days.abs() * 86_400.0).round() as u64;
    let [hours, minutes, seconds] = [all_seconds / 3600, all_seconds / 60 % 60, all_seconds % 60];
    let figures = shown.split(|c: char| !c.is_ascii_digit()).filter_map(|own| own.parse().ok());
    let mut figures: Vec<u64> = figures.collect();
    figures.resize(3, 0);
    let is_clock_hour = shown.ends_with(['M', 'm']) && hours < 24 && figures[0] % 12 == hours % 12;
    if (figures[0] == hours || is_clock_hour) && figures[1..] == [minutes, seconds] {
        return Stored::Number;
    }
    Stored::Rounded(format!("{hours}:{minutes:02}:{seconds:02}"))
}
