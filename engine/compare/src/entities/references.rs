//! Reads references to clauses: `Section 8.4(b)`, `Sections 4.2 and 4.3`, `§ 3 Abs. 2`, `第8.4条`.

use onediff_language::{Habit, Sense, WordKind, WordList, is_arabic, is_unspaced};
use onediff_model::{Value, ValueType, single_spaced};

use super::entity::Entity;
use super::numbers::is_roman;
use super::window::Window;

/// The most words of a clause's title in brackets.
const TITLE_WORDS: usize = 12;

/// A label's value for the change list: itself without a closing full stop. A bullet has none.
pub(crate) fn label_value(label: &str) -> Option<Value> {
    let value = label.trim().trim_matches(['.', '．']);
    // Word draws a hollow bullet with the letter o.
    let is_counter = value.contains(char::is_alphanumeric) && label != "o";
    is_counter.then(|| Value::Name(single_spaced(value)))
}

impl Window<'_> {
    /// Adds each member of the reference at `at`. The first includes the word that opens it.
    pub fn references(&self, at: usize, found: &mut Vec<Entity>) {
        let opener = self.find(at, |sense| match sense {
            Sense::Is(kind @ (WordKind::Part | WordKind::Annex)) => Some(kind),
            _ => None,
        });
        let Some((opener, start)) = opener else { return };
        let Some((mut number, mut end)) = self.clause_number(at, start) else { return };
        let first = found.len();
        found.push(self.entity(at..end, ValueType::Reference, Some(Value::Name(number.clone()))));
        loop {
            let start = self.skip(self.skip(self.past_title(end), WordKind::And), WordKind::Range);
            let is_reopened = self
                .past(start, WordKind::Part)
                .filter(|_| WordList::OrdinalPrefix.contains(self.plain(start)));
            let next =
                self.clause_number(start, is_reopened.unwrap_or(start)).filter(|_| start > end);
            let Some((next, next_end)) =
                next.filter(|(next, _)| self.continues_list(&number, next, start))
            else {
                break;
            };
            // In "4.2(a) and (b)", the second member leaves out what it shares with the first.
            number = match number.rfind('(') {
                Some(shared) if next.starts_with('(') => format!("{}{next}", &number[..shared]),
                _ => next,
            };
            end = next_end;
            found.push(self.entity(
                start..end,
                ValueType::Reference,
                Some(Value::Name(number.clone())),
            ));
        }
        let citation = self.citation(opener, at, end, self.past_title(end));
        for entity in &mut found[first..] {
            entity.citation = Some(citation);
            entity.opener = Some(self.atoms[at].token);
        }
    }

    /// In "Section 4 and 30 days" the 30 is no clause.
    fn continues_list(&self, last: &str, next: &str, at: usize) -> bool {
        if self.date(at).is_some()
            || self.quantity(at).is_some_and(|quantity| quantity.kind != ValueType::Number)
        {
            return false;
        }
        if next.starts_with('(') {
            return last.ends_with(')');
        }
        let [last, next] =
            [last, next].map(|number| number.starts_with(|c: char| c.is_ascii_digit()));
        last == next
    }

    /// The position after a clause's title in brackets, as in "Section 4 (Fees)".
    fn past_title(&self, at: usize) -> usize {
        let close = self
            .after(at, "(")
            .and_then(|start| (start..start + TITLE_WORDS).find(|&at| self.plain(at) == ")"));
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
        let (mut number, mut end) = self.leading_number(opener, start)?;
        let is_han = WordList::OrdinalPrefix.contains(self.plain(opener));
        // `第三` cites nothing until `条` follows.
        let mut is_closed = !is_han;
        loop {
            if let Some((inner, after)) = self.inner_number(end, is_han, number.is_empty()) {
                number = format!("{number}({inner})");
                end = after;
            } else if is_han
                && !self.is(end - 1, WordKind::PartAfter)
                && let Some(after) = self.past(end, WordKind::PartAfter)
            {
                is_closed = true;
                end = after;
            } else {
                let is_listed = self.is(end, WordKind::And) && self.is_figure(start);
                return (is_closed || is_listed).then_some((number, end));
            }
        }
    }

    /// The number without its inner parts: `8.4`, `12a`, `B.2`, `IV`; empty before a bare `(b)`.
    fn leading_number(&self, opener: usize, start: usize) -> Option<(String, usize)> {
        let spelled = self.spelled(start);
        if self.is_figure(start) && !self.plain(start).contains(',') {
            // "12a" is one token, and a clause of its own.
            if self.plain(start + 1).len() == 1
                && self.atoms[start + 1].token == self.atoms[start].token
            {
                let letter = spelled.trim_start_matches(|c: char| !c.is_alphabetic());
                return Some((self.plain(start).to_owned() + letter, start + 2));
            }
            return Some((self.plain(start).to_owned(), start + 1));
        }
        if let Some(article) = self.code_article(start) {
            return Some(article);
        }
        let is_letter = spelled.starts_with(|c: char| c.is_ascii_uppercase())
            && (spelled.len() == 1 || is_roman(spelled));
        let is_pronoun = spelled == "I" && opener == start;
        if is_letter && !is_pronoun {
            if self.plain(start + 1) == "." && self.is_glued(start + 2) && self.is_figure(start + 2)
            {
                return Some((format!("{spelled}.{}", self.plain(start + 2)), start + 3));
            }
            return Some((spelled.to_owned(), start + 1));
        }
        if self.plain(start).starts_with(is_unspaced) {
            return self.sub_number(start);
        }
        let is_arabic = self.plain(opener).starts_with(is_arabic);
        if opener < start
            && (is_arabic || self.has(Habit::OrdinalClauses))
            && let Some((count, end)) = self.ordinal(start)
        {
            // "cláusula décima primeira"
            let units = self.ordinal(end).filter(|&(units, _)| count % 10 == 0 && units < 10);
            let (count, end) = units.map_or((count, end), |(units, end)| (count + units, end));
            return Some((count.to_string(), end));
        }
        // Arabic puts the whole number in brackets.
        if is_arabic && self.is_figure(start + 1) {
            return Some((
                self.plain(self.after(start, "(")?).to_owned(),
                self.after(start + 2, ")")?,
            ));
        }
        self.bracketed(start).map(|_| (String::new(), start))
    }

    /// The next inner part of a number, at `at`: `(b)`, `Abs. 2`, `第2项` or `.b`.
    fn inner_number(&self, at: usize, is_han: bool, is_first: bool) -> Option<(String, usize)> {
        let is_reopened = is_han && WordList::OrdinalPrefix.contains(self.plain(at));
        // "article 3, alinéa 2"
        let word = self.after(at, ",").filter(|_| !self.has(Habit::CapitalNouns)).unwrap_or(at);
        let after_word = self.past(word, WordKind::SubPart).or(is_reopened.then_some(at + 1));
        // In "Section 4 (30) days" the bracket belongs to what follows.
        let may_be_bracketed =
            is_first || after_word.is_some() || self.is_glued(at) || !self.is_figure(at + 1);
        if may_be_bracketed && let Some((inner, end)) = self.bracketed(after_word.unwrap_or(at)) {
            return Some((inner.to_owned(), end));
        }
        if let Some(inner) = after_word.and_then(|start| self.sub_number(start)) {
            return Some(inner);
        }
        let is_small_letter =
            self.plain(at + 1).len() == 1 && self.spelled(at + 1).starts_with(char::is_lowercase);
        (self.plain(at) == "." && self.is_glued(at + 1) && is_small_letter)
            .then(|| (self.plain(at + 1).to_owned(), at + 2))
    }

    /// `L. 353-154`, as the French codes number their articles.
    fn code_article(&self, start: usize) -> Option<(String, usize)> {
        let letter =
            Some(self.spelled(start)).filter(|letter| matches!(*letter, "L" | "R" | "D"))?;
        let first = self.after(start + 1, ".").unwrap_or(start + 1);
        let mut number = format!("{letter}.{}", self.integer(first, 3..=4)?);
        let mut end = first + 1;
        while self.plain(end) == "-" && self.is_glued(end) && self.is_figure(end + 1) {
            number = format!("{number}-{}", self.plain(end + 1));
            end += 2;
        }
        Some((number, end))
    }

    fn sub_number(&self, at: usize) -> Option<(String, usize)> {
        if self.plain(at).starts_with(is_unspaced) {
            return self
                .number(at)
                .and_then(|number| Some((number.value?.to_string(), number.end)));
        }
        let is_counter = self.integer(at, 1..=2).is_some()
            || self.plain(at).len() == 1 && self.plain(at).starts_with(char::is_alphabetic);
        is_counter.then(|| (self.plain(at).to_owned(), at + 1))
    }
}
