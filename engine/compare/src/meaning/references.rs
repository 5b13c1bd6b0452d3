//! Reads references to clauses: `Section 8.4(b)`, `Sections 4.2 and 4.3`, `§ 3 Abs. 2`, `第8.4条`.

use super::lexicon::Sense;
use super::scanner::{Entity, Window};
use crate::ValueType;
use crate::tokens::is_unspaced;

/// Whose clause a reference names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Citation {
    Own,
    /// "of the Agreement", or a schedule: it may be this document's.
    Unsure,
    Other,
}

pub(super) fn is_roman(text: &str) -> bool {
    (1..=6).contains(&text.len())
        && (text.chars().all(|c| "ivxl".contains(c)) || text.chars().all(|c| "IVXL".contains(c)))
}

impl Window<'_> {
    /// Adds each member of the reference at `at`. The first includes the word that opens it.
    pub fn references(&self, at: usize, found: &mut Vec<Entity>) {
        let opener =
            self.find(
                at,
                |sense| if let Sense::Is(name @ ("part" | "annex")) = sense { Some(name) } else { None },
            );
        let Some((opener, start)) = opener else { return };
        let Some((mut number, mut end)) = self.clause_number(at, start) else { return };
        let first = found.len();
        found.push(self.entity(at..end, ValueType::Reference, Some(number.clone())));
        loop {
            let start = self.skip(self.skip(self.past_title(end), "and"), "range");
            let is_reopened = self.past(start, "part").filter(|_| self.plain(start).starts_with(is_unspaced));
            let next = self.clause_number(start, is_reopened.unwrap_or(start)).filter(|_| start > end);
            let Some((next, next_end)) = next.filter(|(next, _)| self.continues_list(&number, next, start))
            else {
                break;
            };
            // In "4.2(a) and (b)", the second member leaves out what it shares with the first.
            number = match number.rfind('(') {
                Some(shared) if next.starts_with('(') => format!("{}{next}", &number[..shared]),
                _ => next,
            };
            end = next_end;
            found.push(self.entity(start..end, ValueType::Reference, Some(number.clone())));
        }
        let citation = match self.citation(at, self.past_title(end)) {
            Citation::Own if opener == "annex" => Citation::Unsure,
            citation => citation,
        };
        found[first..].iter_mut().for_each(|entity| entity.citation = Some(citation));
    }

    fn continues_list(&self, last: &str, next: &str, at: usize) -> bool {
        let is_value =
            self.date(at).is_some() || self.quantity(at).is_some_and(|found| found.kind != ValueType::Number);
        let starts_with_digit = |number: &str| number.starts_with(|c: char| c.is_ascii_digit());
        !is_value
            && if next.starts_with('(') {
                last.ends_with(')')
            } else {
                starts_with_digit(last) == starts_with_digit(next)
            }
    }

    /// The position after a clause's title in brackets, as in "Section 4 (Fees)".
    fn past_title(&self, at: usize) -> usize {
        let close =
            self.after(at, "(").and_then(|start| (start..start + 12).find(|&at| self.plain(at) == ")"));
        close.filter(|_| self.bracketed(at).is_none()).map_or(at, |close| close + 1)
    }

    fn bracketed(&self, at: usize) -> Option<(&str, usize)> {
        let inner = self.spelled(self.after(at, "(")?);
        let is_counter = is_roman(inner)
            || self.integer(at + 1, 1..=3).is_some()
            || inner.len() == 1 && inner.starts_with(char::is_alphabetic);
        let shown = if self.is_figure(at + 1) { self.plain(at + 1) } else { inner };
        Some((shown, self.after(at + 2, ")")?)).filter(|_| is_counter)
    }

    /// The number at `start`, in a reference that opens at `opener`.
    fn clause_number(&self, opener: usize, start: usize) -> Option<(String, usize)> {
        let is_han = self.plain(opener) == "第";
        let is_arabic = self.plain(opener).starts_with(|c| ('\u{600}'..='\u{6FF}').contains(&c));
        let spelled = self.spelled(start);
        let is_letter = spelled.starts_with(|c: char| c.is_ascii_uppercase())
            && (spelled.len() == 1 || is_roman(spelled));
        let ordinal =
            self.find(start, |sense| if let Sense::Ordinal(count) = sense { Some(count) } else { None });
        let (mut number, mut end) = if self.is_figure(start) && !self.plain(start).contains(',') {
            // "12a" is one token, and a clause of its own.
            let has_letter =
                self.plain(start + 1).len() == 1 && self.atoms[start + 1].token == self.atoms[start].token;
            (
                self.plain(start).to_owned()
                    + if has_letter {
                        self.spelled(start).trim_start_matches(|c: char| !c.is_alphabetic())
                    } else {
                        ""
                    },
                start + 1 + usize::from(has_letter),
            )
        } else if let Some(found) = self.code_article(start) {
            found
        } else if is_letter && !(spelled == "I" && opener == start) {
            let is_dotted =
                self.plain(start + 1) == "." && self.is_glued(start + 2) && self.is_figure(start + 2);
            if is_dotted {
                (format!("{spelled}.{}", self.plain(start + 2)), start + 3)
            } else {
                (spelled.to_owned(), start + 1)
            }
        } else if self.plain(start).starts_with(is_unspaced) {
            let number = self.number(start)?;
            (number.value?.to_string(), number.end)
        } else if let Some((count, end)) = ordinal.filter(|_| {
            opener < start && (is_arabic || self.latin == Some(super::lexicon::Language::Spanish))
        }) {
            (count.to_string(), end)
        } else if is_arabic && self.is_figure(start + 1) {
            (self.plain(self.after(start, "(")?).to_owned(), self.after(start + 2, ")")?)
        } else {
            self.bracketed(start).map(|_| (String::new(), start))?
        };
        let mut is_closed = !is_han;
        loop {
            let worded = self.past(end, "sub-part").or(self.after(end, "第").filter(|_| is_han));
            let is_dotted_letter = self.plain(end) == "."
                && self.is_glued(end + 1)
                && self.plain(end + 1).len() == 1
                && self.spelled(end + 1).starts_with(char::is_lowercase);
            if let Some((inner, after)) = self.bracketed(worded.unwrap_or(end)).filter(|_| {
                number.is_empty() || worded.is_some() || self.is_glued(end) || !self.is_figure(end + 1)
            }) {
                (number, end) = (format!("{number}({inner})"), after);
            } else if let Some(inner) =
                worded.and_then(|start| Some((self.sub_number(start)?, start))).map(|found| found.0)
            {
                (number, end) = (format!("{number}({})", inner.0), inner.1);
            } else if is_dotted_letter {
                (number, end) = (format!("{number}({})", self.plain(end + 1)), end + 2);
            } else if let Some(after) =
                self.past(end, "part-after").filter(|_| is_han && self.past(end - 1, "part-after").is_none())
            {
                (is_closed, end) = (true, after);
            } else {
                return (is_closed || self.past(end, "and").is_some() && self.is_figure(start))
                    .then_some((number, end));
            }
        }
    }

    /// `L. 353-154`, as the French codes number their articles.
    fn code_article(&self, start: usize) -> Option<(String, usize)> {
        let letter = Some(self.spelled(start)).filter(|letter| matches!(*letter, "L" | "R" | "D"))?;
        let first = self.after(start + 1, ".").unwrap_or(start + 1);
        let (mut number, mut end) = (format!("{letter}.{}", self.integer(first, 3..=4)?), first + 1);
        while self.plain(end) == "-" && self.is_glued(end) && self.is_figure(end + 1) {
            (number, end) = (format!("{number}-{}", self.plain(end + 1)), end + 2);
        }
        Some((number, end))
    }

    fn sub_number(&self, at: usize) -> Option<(String, usize)> {
        if self.plain(at).starts_with(is_unspaced) {
            return self.number(at).and_then(|number| Some((number.value?.to_string(), number.end)));
        }
        let is_counter = self.integer(at, 1..=2).is_some()
            || self.plain(at).len() == 1 && self.plain(at).starts_with(char::is_alphabetic);
        is_counter.then(|| (self.plain(at).to_owned(), at + 1))
    }

    /// Judges a reference that lies between `start` and `end` by the words around it.
    fn citation(&self, start: usize, end: usize) -> Citation {
        let is_acronym = |at: usize| {
            let word = self.spelled(at);
            word.chars().filter(|c| c.is_uppercase()).count() >= 2
                && !is_roman(word)
                && self.past(at, "function").is_none()
        };
        let is_shouted = self.spelled(start).len() > 2
            && !self.spelled(start).contains(char::is_lowercase)
            && self.spelled(start).is_ascii();
        let follows_statute = (start.saturating_sub(6)..start).any(|at| {
            let is_name = !self.spelled(at).starts_with(char::is_lowercase);
            is_name
                && self
                    .past(at, "statute")
                    .is_some_and(|end| end == start || self.after(end, ",") == Some(start))
        });
        if follows_statute
            || !is_shouted && (is_acronym(end) || start > 0 && is_acronym(start - 1))
            || self.past(end, "statute").is_some()
        {
            return Citation::Other;
        }
        let Some(owner) = self.past(end, "of") else { return Citation::Own };
        let name = (owner..owner + 3)
            .find(|&at| self.past(at, "function").is_none() && self.plain(at) != "'")
            .unwrap_or(owner);
        let names = |sense: &'static str| (owner..=name).any(|at| self.past(at, sense).is_some());
        if names("own") {
            Citation::Own
        } else if names("contract") || names("annex") || names("part") {
            Citation::Unsure
        } else if names("statute") || !self.spelled(name).starts_with(char::is_lowercase) {
            Citation::Other
        } else {
            Citation::Own
        }
    }
}
