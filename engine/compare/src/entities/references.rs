//! Reads references to clauses: `Section 8.4(b)`, `Sections 4.2 and 4.3`, `§ 3 Abs. 2`, `第8.4条`.

use onediff_language::{Habit, Sense, WordKind, WordList, is_arabic, is_unspaced};
use onediff_model::{Value, ValueType, single_spaced};

use super::entity::{Citation, Entity};
use super::window::Window;
use crate::tokens::Edge;

/// The most words of a clause's title in brackets.
const TITLE_WORDS: usize = 12;
/// A statute's name ends at most this many words before a reference to it.
const STATUTE_REACH: usize = 6;
/// After "of", the name of what is cited is among this many words, as in "of the Buyer's".
const OWNER_REACH: usize = 3;
/// A document's name ends within so many words of the start of its sentence: "In the Master Lease,".
const NAME_REACH: usize = 4;

/// A label's value for the change list: itself without a closing full stop. A bullet has none.
pub(crate) fn label_value(label: &str) -> Option<Value> {
    let value = label.trim().trim_matches(['.', '．']);
    // Word draws a hollow bullet with the letter o.
    let is_counter = value.contains(char::is_alphanumeric) && label != "o";
    is_counter.then(|| Value::Name(single_spaced(value)))
}

/// Whether a text is a Roman numeral below 90, in one case.
pub(crate) fn is_roman(text: &str) -> bool {
    (1..=6).contains(&text.len())
        && (text.chars().all(|c| "ivxl".contains(c)) || text.chars().all(|c| "IVXL".contains(c)))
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
        // The "A" of "Schedule A" is no article.
        let is_foreign =
            at > 0 && self.is(at - 1, WordKind::Foreign) && self.spelled(at - 1) != "A"
                || self.plain(end) == "of" && self.is(end + 1, WordKind::Foreign);
        let citation = match self.citation(at, self.past_title(end)) {
            Citation::Own if opener == WordKind::Annex || is_foreign || self.follows_name(at) => {
                Citation::Unsure
            }
            citation => citation,
        };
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
        let after_word = self.past(at, WordKind::SubPart).or(is_reopened.then_some(at + 1));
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

    /// "GDPR", "BGB"
    fn is_acronym(&self, at: usize) -> bool {
        let word = self.spelled(at);
        word.chars().filter(|c| c.is_uppercase()).count() >= 2
            && !is_roman(word)
            && !self.is(at, WordKind::Function)
    }

    /// "Companies Act, section 4"
    fn follows_statute(&self, start: usize) -> bool {
        (start.saturating_sub(STATUTE_REACH)..start).any(|at| {
            let end = self.past(at, WordKind::Statute);
            !self.spelled(at).starts_with(char::is_lowercase)
                && end.is_some_and(|end| end == start || self.after(end, ",") == Some(start))
        })
    }

    /// Whether the name of some document leads up to the reference at `start`: "the GDPR (Article
    /// 3)", "the Lease Section 3" and "In the Lease, clause 3".
    fn follows_name(&self, start: usize) -> bool {
        let Some(before) = start.checked_sub(1) else { return false };
        let opens_sentence = |at: usize| self.version.edge(self.atoms[at].token) >= Edge::Sentence;
        let is_name = |at: usize| {
            self.spelled(at).starts_with(char::is_uppercase)
                && self.spelled(at).contains(char::is_lowercase)
                && !self.is(at, WordKind::Function)
                && !opens_sentence(at)
                && !self.has(Habit::CapitalNouns)
        };
        let name = before.saturating_sub(1);
        match self.plain(before) {
            "(" => self.is_acronym(name) && self.spelled(start).contains(char::is_lowercase),
            "," => {
                let first = (name.saturating_sub(NAME_REACH)..name).rfind(|&at| opens_sentence(at));
                let is_lead_in = |first: usize| {
                    (first..name).all(|at| {
                        !self.is(at, WordKind::Own)
                            && (self.is(at, WordKind::Function) || is_name(at))
                    })
                };
                (is_name(name) || self.is_acronym(name)) && first.is_some_and(is_lead_in)
            }
            _ => {
                is_name(before) && self.space_before(start) == " " && !self.is(name, WordKind::Own)
            }
        }
    }

    /// Judges a reference that lies between `start` and `end` by the words around it.
    fn citation(&self, start: usize, end: usize) -> Citation {
        // In a clause in capitals, every word looks like an acronym.
        let opener = self.spelled(start);
        let is_shouted =
            opener.len() > 2 && opener.is_ascii() && !opener.contains(char::is_lowercase);
        let is_by_acronym =
            !is_shouted && (self.is_acronym(end) || start > 0 && self.is_acronym(start - 1));
        if is_by_acronym || self.follows_statute(start) || self.is(end, WordKind::Statute) {
            return Citation::Other;
        }
        let Some(owner) = self.past(end, WordKind::Of) else { return Citation::Own };
        let name = (owner..owner + OWNER_REACH)
            .find(|&at| !self.is(at, WordKind::Function) && self.plain(at) != "'")
            .unwrap_or(owner);
        let names = |kind: WordKind| (owner..=name).any(|at| self.is(at, kind));
        if names(WordKind::Own) {
            Citation::Own
        } else if names(WordKind::Contract) || names(WordKind::Annex) || names(WordKind::Part) {
            Citation::Unsure
        } else if names(WordKind::Statute) || !self.spelled(name).starts_with(char::is_lowercase) {
            Citation::Other
        } else {
            Citation::Own
        }
    }
}
