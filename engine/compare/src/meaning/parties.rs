//! Reads the names of companies, which are known by their legal form.

use super::scanner::{Entity, Window};
use crate::ValueType;
use crate::tokens::{Edge, is_unspaced};

const LONGEST_NAME: usize = 8;
const LONGEST_HAN_NAME: usize = 16;
/// An Arabic name has no capitals to show where it ends; without a legal form it is taken to be this long.
const ARABIC_NAME: usize = 2;

impl Window<'_> {
    pub fn party(&self, at: usize) -> Option<Entity> {
        let end = self.name_then_form(at).or_else(|| self.form_then_name(at))?;
        let entity = self.entity(at..end, ValueType::Party, None);
        Some(Entity { value: Some(self.words_of(&entity)), ..entity })
    }

    /// The entity's text on one line.
    pub fn words_of(&self, entity: &Entity) -> String {
        self.version
            .document
            .quote(self.version.span(&entity.tokens))
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn is_han_name(&self, at: usize) -> bool {
        let is_name = |c: char| is_unspaced(c) && !matches!(c, '\u{3041}'..='\u{309F}');
        self.plain(at).starts_with(is_name) && self.past(at, "name-stop").is_none()
    }

    fn name_then_form(&self, at: usize) -> Option<usize> {
        if self.is_han_name(at) {
            let inside_stop = at > 0 && self.past(at - 1, "name-stop").is_some_and(|end| end > at);
            let is_inner = |at: &usize| {
                self.is_han_name(*at) || matches!(self.plain(*at), "(" | ")") && self.is_han_name(at + 1)
            };
            let mut name = (at + 1..at + LONGEST_HAN_NAME).take_while(is_inner);
            return name
                .find_map(|at| self.past(at, "company"))
                .filter(|_| !inside_stop && self.past(at, "company").is_none());
        }
        let is_capital = |at: usize| self.spelled(at).starts_with(char::is_uppercase);
        if !is_capital(at) || self.past(at, "function").or(self.past(at, "name-stop")).is_some() {
            return None;
        }
        let mut form = None;
        for next in at + 1..self.atoms.len().min(at + LONGEST_NAME) {
            if self.version.edge(self.atoms[next].token) >= Edge::Sentence {
                break;
            }
            let start = self.after(next, ",").unwrap_or(next);
            let is_spelled_as_form = is_capital(start) && self.spelled(start) != "Se"
                || matches!(self.spelled(start), "plc" | "mbH" | "e" | "eG");
            if let Some(end) = self.past(start, "company").filter(|_| is_spelled_as_form) {
                // The full stop of "Ltd." may also end the sentence, and "Limited Warranty" is no company.
                let ends_sentence = self.plain(end - 1) == "."
                    && end == start + 2
                    && self.version.edge(self.atoms[end - 1].token + 1) >= Edge::Sentence;
                let runs_on = is_capital(end) && self.plain(end - 1) != "." && self.plain(start).len() > 4;
                form = if runs_on { form } else { form.max(Some(end - usize::from(ends_sentence))) };
            } else if form.is_some()
                || !(is_capital(next) && self.past(next, "function").is_none()
                    || matches!(self.plain(next), "&" | "-" | "'"))
            {
                break;
            }
        }
        form
    }

    fn form_then_name(&self, at: usize) -> Option<usize> {
        let start = self.past(at, "company-before").filter(|_| !self.plain(at).starts_with("ال"))?;
        let end = if self.plain(at).starts_with(is_unspaced) {
            let is_name = |at: &usize| {
                self.is_han_name(*at) || self.plain(*at).starts_with(|c: char| c.is_ascii_alphabetic())
            };
            start + (start..start + LONGEST_HAN_NAME).take_while(is_name).count()
        } else {
            let is_name = |at: &usize| {
                self.plain(*at).starts_with(char::is_alphabetic) && self.past(*at, "function").is_none()
            };
            let words = (start..start + LONGEST_NAME).take_while(is_name).count();
            (start..=start + words)
                .find_map(|at| self.past(at, "company"))
                .unwrap_or(start + words.min(ARABIC_NAME))
        };
        (end > start).then_some(end)
    }
}
