//! A line that may be a running one, and what its numbers look like.

use std::ops::Range;

use onediff_language::WordList;

use crate::layout::line::Line;
use crate::layout::numerals::Number;
use crate::page::Glyph;

/// Lines on two pages are at one height if they differ by less than this many points.
const SAME_HEIGHT: f32 = 2.5;
/// The same for scanned sheets, which no feeder draws in alike.
const SAME_HEIGHT_SCANNED: f32 = 10.0;
/// Sizes that differ by less than this many points are one type.
const SAME_SIZE: f32 = 1.0;
/// White space of this many ems sets a line apart from the body, whose own lines have far less.
const CLEAR: f32 = 0.7;
/// A gap of more than this many ems parts a page number from a title on its line.
const NUMBER_GAP: f32 = 4.0;
/// A number that stands alone is a page's only below this. Above, it may be a year.
const BARE_PAGE_NUMBERS: i64 = 1000;
/// By how much a page's number may be ahead of its place in the file without looking like one.
const UNCOUNTED_PAGES: i64 = 2;
/// A number of so many digits that goes up with the pages is a Bates number.
const BATES_DIGITS: usize = 4;
/// The years that contracts speak of.
const YEARS: Range<i64> = 1950..2100;
/// A recogniser may misread one character in so many.
const CHARACTERS_TO_A_MISREADING: usize = 6;

/// A line near an edge of a sheet.
pub(super) struct Candidate {
    pub line: Line,
    pub fragments: Range<usize>,
    /// The distance of its baseline from the edge.
    pub depth: f32,
    /// The white space between it and the next line inwards, in ems.
    pub clearance: f32,
    /// Whether it and the next line inwards are rows of one table.
    pub heads_table: bool,
    /// Whether the file's tags, or the order of painting, put it outside the body.
    pub is_declared: bool,
    /// Its text without numbers and spaces.
    pub pattern: String,
    pub numbers: Vec<Number>,
    pub is_scanned: bool,
    pub repeats: bool,
    /// Which of the numbers go up with the pages.
    pub stepping: Vec<usize>,
}

/// Whether two texts are alike enough to be one text, recognised twice.
pub(in crate::layout) fn are_readings_of_one(a: &str, b: &str) -> bool {
    let most = a.len().max(b.len()) / CHARACTERS_TO_A_MISREADING;
    a.len().abs_diff(b.len()) <= most && strsim::levenshtein(a, b) <= most
}

impl Candidate {
    pub fn is_clear(&self) -> bool {
        self.clearance >= CLEAR
    }

    pub fn is_level_with(&self, other: &Candidate) -> bool {
        let reach =
            if self.is_scanned || other.is_scanned { SAME_HEIGHT_SCANNED } else { SAME_HEIGHT };
        (self.depth - other.depth).abs() < reach
    }

    /// Whether it has the height and the size of `other`.
    pub fn is_set_like(&self, other: &Candidate) -> bool {
        self.is_level_with(other) && (self.line.size - other.line.size).abs() < SAME_SIZE
    }

    pub fn reads_as(&self, other: &Candidate) -> bool {
        let may_be_misread = self.is_scanned || other.is_scanned;
        self.pattern == other.pattern
            || may_be_misread && are_readings_of_one(&self.pattern, &other.pattern)
    }

    pub fn stepping_values(&self) -> impl Iterator<Item = i64> + '_ {
        self.stepping.iter().map(|&index| self.numbers[index].value)
    }

    /// The letters or signs just before a number, back to the previous number, in lower case and
    /// without spaces.
    fn before(&self, index: usize) -> String {
        let start = index.checked_sub(1).map_or(0, |previous| self.numbers[previous].glyphs.end);
        let text = self.line.slice(start..self.numbers[index].glyphs.start);
        text.to_lowercase().split_whitespace().collect()
    }

    fn follows_page_word(&self, index: usize) -> bool {
        let before = self.before(index);
        let before = before.trim_end_matches(['.', ':', '|']);
        WordList::Page.words().iter().any(|word| before.ends_with(word))
    }

    /// Whether it opens as `Schedule 2` does.
    pub fn opens_with_heading_number(&self) -> bool {
        self.pattern.contains(char::is_alphabetic)
            && WordList::NumberedHeading.contains(&self.before(0))
    }

    fn has_wide_gap_at(&self, at: usize) -> bool {
        self.line.glyphs.get(at).is_some_and(|glyph| {
            glyph.character == '\t' && glyph.right - glyph.left > NUMBER_GAP * glyph.size
        })
    }

    /// Whether a number stands at an end of the line, and a wide gap or the word "page" sets it
    /// off.
    fn stands_apart(&self, index: usize) -> bool {
        let Range { start, end } = self.numbers[index].glyphs;
        match (start == 0, end == self.line.glyphs.len()) {
            (true, true) => true,
            (true, false) => self.has_wide_gap_at(end),
            (false, true) => self.has_wide_gap_at(start - 1) || self.follows_page_word(index),
            (false, false) => false,
        }
    }

    /// Whether a number that goes up with the pages may be theirs. One that is far ahead of its
    /// page, within words, counts something else: "Pumps ordered for this site: 41".
    pub fn may_count_pages(&self, index: usize) -> bool {
        let Number { glyphs, value } = &self.numbers[index];
        let after = self.line.slice(glyphs.end..self.line.glyphs.len());
        let is_set_off = |text: &str| text.ends_with(['-', '–', '—', '|', '/', '•', '·', '[', '(']);
        if *value <= i64::from(self.line.on.page + 1) * self.pages_to_a_sheet() + UNCOUNTED_PAGES {
            return true;
        }
        // "Rent for 2027" and "Rent for 2028" may open two pages in a row.
        let is_year = YEARS.contains(value) && glyphs.len() == BATES_DIGITS;
        if is_year && self.pattern.contains(char::is_lowercase) {
            return self.follows_page_word(index);
        }
        glyphs.len() >= BATES_DIGITS
            || glyphs.start == 0
            || !self.pattern.contains(char::is_alphabetic)
            || self.stands_apart(index)
            || self.has_wide_gap_at(glyphs.start - 1)
            || self.follows_page_word(index)
            || is_set_off(&self.before(index))
            || after.trim_start().starts_with(['-', '–', '—', '|', '/'])
    }

    /// Where the second half begins, if the line is the same twice over but for its numbers, as on
    /// a sheet with two pages side by side.
    fn second_half(&self) -> Option<usize> {
        let half = self.pattern.get(..self.pattern.len() / 2)?;
        let count = self.numbers.len();
        if count == 0 || count % 2 == 1 || self.pattern != half.repeat(2) {
            return None;
        }
        let (first, second) = self.numbers.split_at(count / 2);
        let steps = first.iter().zip(second).map(|(a, b)| b.value - a.value);
        let is_next = steps.clone().all(|step| step == 0 || step == 1) && steps.sum::<i64>() == 1;
        let between = first[first.len() - 1].glyphs.end..second[0].glyphs.start;
        between.into_iter().find(|&at| self.has_wide_gap_at(at)).filter(|_| is_next)
    }

    pub fn pages_to_a_sheet(&self) -> i64 {
        if self.second_half().is_some() { 2 } else { 1 }
    }

    pub fn numbers_apart(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.numbers.len()).filter(|&index| self.stands_apart(index))
    }

    /// Whether the line is no more than a page number, or is no sentence and has one after the word
    /// "page".
    pub fn names_its_page(&self, page: usize) -> bool {
        // A cover may go uncounted, but no page's number is ahead of it.
        let highest = page as i64 + 1;
        // A number, and perhaps the count of pages, as in `- 3 -` or `3/12`.
        let is_bare =
            self.numbers.len() <= 2 && self.pattern.chars().all(|c| "-–—[]/|".contains(c));
        if is_bare && self.numbers.first().is_some_and(|number| number.value <= highest) {
            return true;
        }
        let mut possible =
            (0..self.numbers.len()).filter(|&index| self.numbers[index].value <= highest);
        possible.any(|index| self.follows_page_word(index)) && !self.line.ends_sentence()
    }

    /// The line, with its page number and page count flagged. Nearby pages suggest that its number
    /// is in `expected`.
    pub fn with_page_numbers(mut self, expected: &[i64]) -> Line {
        let is_bare = !self.pattern.contains(char::is_alphabetic)
            && matches!(&self.numbers[..], [only] if only.value < BARE_PAGE_NUMBERS);
        let second_half = self.second_half();
        let mut follows_page_number = false;
        for index in 0..self.numbers.len() {
            let number = &self.numbers[index];
            let is_count = follows_page_number && WordList::PageOf.contains(&self.before(index));
            let is_expected = self.stepping.is_empty()
                && expected.contains(&number.value)
                && self.stands_apart(index);
            let is_page_number = is_bare
                || is_expected
                || self.stepping.contains(&index)
                || self.follows_page_word(index);
            if is_page_number || is_count {
                for glyph in &mut self.line.glyphs[number.glyphs.clone()] {
                    glyph.flags |= Glyph::PAGE_NUMBER;
                }
            }
            follows_page_number = is_page_number;
        }
        if let Some(at) =
            second_half.filter(|_| self.line.glyphs.iter().any(|own| own.has(Glyph::PAGE_NUMBER)))
        {
            self.line.glyphs.truncate(at);
            self.line.right = self.line.glyphs[at - 1].right;
        }
        self.line
    }
}
