//! Reads the names of companies, which are known by their legal form.

use onediff_language::{WordKind, is_hiragana, is_unspaced};
use onediff_model::{Value, ValueType};

use super::entity::Entity;
use super::window::Window;
use crate::tokens::Edge;

/// The most words of a name.
const LONGEST_NAME: usize = 8;
/// The most characters of a name in Han characters or katakana.
const LONGEST_HAN_NAME: usize = 16;
/// A legal form of more letters than this is a whole word, such as "Limited", with other uses too.
const LONGEST_ABBREVIATED_FORM: usize = 4;
/// An Arabic name has no capitals to show where it ends; without a legal form it is taken to be
/// this long.
const ARABIC_NAME: usize = 2;

impl Window<'_> {
    pub fn party(&self, at: usize) -> Option<Entity> {
        let end = self.name_then_form(at).or_else(|| self.form_then_name(at))?;
        let entity = self.entity(at..end, ValueType::Party, None);
        Some(Entity { value: Some(Value::Name(self.words_of(&entity.tokens))), ..entity })
    }

    fn is_han_name(&self, at: usize) -> bool {
        self.plain(at).starts_with(|c| is_unspaced(c) && !is_hiragana(c))
            && !self.is(at, WordKind::NameStop)
    }

    fn has_capital(&self, at: usize) -> bool {
        self.spelled(at).starts_with(char::is_uppercase)
    }

    /// `北京（华信）科技有限公司`
    fn han_name_then_form(&self, at: usize) -> Option<usize> {
        let is_inside_stop =
            at > 0 && self.past(at - 1, WordKind::NameStop).is_some_and(|end| end > at);
        if is_inside_stop || self.is(at, WordKind::Company) {
            return None;
        }
        (at + 1..at + LONGEST_HAN_NAME)
            .take_while(|&at| {
                self.is_han_name(at)
                    || matches!(self.plain(at), "(" | ")") && self.is_han_name(at + 1)
            })
            .find_map(|at| self.past(at, WordKind::Company))
    }

    /// The position after a legal form at `at`. "sa" and "Se" are ordinary words.
    fn legal_form(&self, at: usize) -> Option<usize> {
        let is_spelled_as_form = self.has_capital(at) && self.spelled(at) != "Se"
            || matches!(self.spelled(at), "plc" | "mbH" | "e" | "eG");
        self.past(at, WordKind::Company).filter(|_| is_spelled_as_form)
    }

    fn continues_name(&self, at: usize) -> bool {
        self.has_capital(at) && !self.is(at, WordKind::Function)
            || matches!(self.plain(at), "&" | "-" | "'")
    }

    fn name_then_form(&self, at: usize) -> Option<usize> {
        if self.is_han_name(at) {
            return self.han_name_then_form(at);
        }
        if !self.has_capital(at)
            || self.is(at, WordKind::Function)
            || self.is(at, WordKind::NameStop)
        {
            return None;
        }
        let mut form = None;
        for next in at + 1..self.atoms.len().min(at + LONGEST_NAME) {
            if self.version.edge(self.atoms[next].token) >= Edge::Sentence {
                break;
            }
            let start = self.after(next, ",").unwrap_or(next);
            if let Some(end) = self.legal_form(start) {
                let has_stop = self.plain(end - 1) == ".";
                // The full stop of "Ltd." may also end the sentence.
                let ends_sentence = has_stop
                    && end == start + 2
                    && self.version.edge(self.atoms[end - 1].token + 1) >= Edge::Sentence;
                // "Limited Warranty" is no company.
                let runs_on = self.has_capital(end)
                    && !has_stop
                    && self.plain(start).len() > LONGEST_ABBREVIATED_FORM;
                if !runs_on {
                    form = form.max(Some(end - usize::from(ends_sentence)));
                }
            } else if form.is_some() || !self.continues_name(next) {
                break;
            }
        }
        form
    }

    fn form_then_name(&self, at: usize) -> Option<usize> {
        let start =
            self.past(at, WordKind::CompanyBefore).filter(|_| !self.plain(at).starts_with("ال"))?;
        let end = if self.plain(at).starts_with(is_unspaced) {
            let is_name = |at: &usize| {
                self.is_han_name(*at)
                    || self.plain(*at).starts_with(|c: char| c.is_ascii_alphabetic())
            };
            start + (start..start + LONGEST_HAN_NAME).take_while(is_name).count()
        } else {
            let is_name = |at: &usize| {
                self.plain(*at).starts_with(char::is_alphabetic)
                    && !self.is(*at, WordKind::Function)
            };
            let words = (start..start + LONGEST_NAME).take_while(is_name).count();
            (start..=start + words)
                .find_map(|at| self.past(at, WordKind::Company))
                .unwrap_or(start + words.min(ARABIC_NAME))
        };
        (end > start).then_some(end)
    }
}
