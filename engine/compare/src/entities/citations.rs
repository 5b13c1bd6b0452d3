//! Tells whose clause a reference names: this document's, a schedule's or another text's.

use onediff_language::{Habit, WordKind, WordList, is_currency_code};

use super::entity::Citation;
use super::numbers::is_roman;
use super::window::Window;
use crate::tokens::Edge;

/// A statute's name ends at most this many words before a reference to it.
const STATUTE_REACH: usize = 6;
/// After "of", the name of what is cited is among this many words, as in "of the Buyer's".
const OWNER_REACH: usize = 3;
/// A document's name ends within so many words of the start of its sentence: "In the Master Lease,".
const NAME_REACH: usize = 4;
/// A text's name in Chinese, Japanese or Korean ends within so many bytes before a reference. The
/// number of a law may stand between them.
const UNSPACED_NAME_BYTES: usize = 90;

/// Whether the last words of `name` open with "this", as those of `本租赁` and `본 임대차` do. The `本`
/// of `基本` is no such word.
fn is_called_this(name: &str) -> bool {
    const LONGEST_NAME: usize = 8;
    let ends_name = |c: char| !c.is_alphanumeric() && c != ' ' || "はがをにとで及和".contains(c);
    let last = name.chars().rev().take(LONGEST_NAME).take_while(|&c| !ends_name(c));
    let mut pairs = last.zip(name.chars().rev().skip(1).chain([' ']));
    name.ends_with("この")
        || name.ends_with(" 이 ")
        || pairs.any(|(own, before)| match own {
            '本' | '此' => !"基日资資成".contains(before),
            '본' => !before.is_alphabetic(),
            _ => false,
        })
}

impl Window<'_> {
    /// For the reference between `start` and `end`, which opens with a word of the kind `opener`.
    pub(super) fn citation(
        &self,
        opener: WordKind,
        start: usize,
        end: usize,
        after_title: usize,
    ) -> Citation {
        // The "A" of "Schedule A" is no article.
        let is_foreign =
            start > 0 && self.is(start - 1, WordKind::Foreign) && self.spelled(start - 1) != "A"
                || self.plain(end) == "of" && self.is(end + 1, WordKind::Foreign);
        let is_part = WordList::SchedulePart.contains(self.plain(start));
        match self.owner(start, after_title) {
            Citation::Other => Citation::Other,
            _ if opener == WordKind::Annex => Citation::Annex,
            Citation::Own if self.follows_annex(start) && is_part => Citation::InAnnex,
            Citation::Own if self.follows_annex(start) && !self.follows_lead_in(start) => {
                Citation::Unsure
            }
            Citation::Own if self.follows_name(start) || self.follows_unspaced_name(start) => {
                Citation::Other
            }
            Citation::Own if is_foreign => Citation::Unsure,
            citation => citation,
        }
    }

    /// "Schedule 2, paragraph 3"
    fn follows_annex(&self, start: usize) -> bool {
        start >= 3 && self.plain(start - 1) == "," && self.is(start - 3, WordKind::Annex)
    }

    /// Whether the comma before `start` only ends the opening words of its sentence, as in "Subject to
    /// Schedule 2, clause 3 applies". Such words need a comma, and this is the only one.
    fn follows_lead_in(&self, start: usize) -> bool {
        let version = self.version;
        let token = self.atoms[start].token;
        let sentence = version.around(&token.to(token + 1), Edge::Sentence, usize::MAX);
        start > 0
            && self.plain(start - 1) == ","
            && WordList::LeadIn.contains(&version.text(sentence.start).to_lowercase())
            && sentence.filter(|&token| version.text(token) == ",").count() == 1
    }

    /// `基本契約第3条` and `「개인정보 보호법」 제3조`, but not `本契約第3条`.
    fn follows_unspaced_name(&self, start: usize) -> bool {
        if !WordList::OrdinalPrefix.contains(self.plain(start)) {
            return false;
        }
        let (text, end) =
            (self.version.document.text(), self.version.start(self.atoms[start].token));
        let before = &text[text.ceil_char_boundary(end.saturating_sub(UNSPACED_NAME_BYTES))..end];
        let before = before.trim_end_matches([' ', 'の', '中', '的', '의']);
        let unbracketed =
            before.strip_suffix(['）', ')']).and_then(|own| own.rsplit_once(['（', '(']));
        let name = unbracketed.map_or(before, |(name, _)| name);
        let rest = WordList::TextEnding.words().iter().find_map(|ending| name.strip_suffix(ending));
        rest.is_some_and(|rest| !is_called_this(rest))
    }

    /// Whether the words at `at`, right after a reference, name another text or point back to one:
    /// "Produkthaftungsgesetz" and "thereof".
    fn names_other_text(&self, at: usize) -> bool {
        let is_compound = self.has(Habit::Compounds)
            && WordList::TextEnding.words().iter().any(|ending| self.plain(at).ends_with(ending));
        is_compound || self.is(at, WordKind::Statute) || self.is(at, WordKind::Elsewhere)
    }

    /// "GDPR", "BGB"
    fn is_acronym(&self, at: usize) -> bool {
        let word = self.spelled(at);
        word.chars().filter(|c| c.is_uppercase()).count() >= 2
            && !is_roman(word)
            && !self.is(at, WordKind::Function)
    }

    /// "Companies Act, section 4", and "Companies Act 2006, in particular section 4"
    fn follows_statute(&self, start: usize) -> bool {
        let leads_on = |at: usize| {
            self.plain(at) == ","
                || self.plain(at) == "(" && at + 1 < start
                || self.integer(at, 4..=4).is_some()
                || WordList::Narrowing.contains(self.plain(at))
        };
        // "under the Act in clause 3"
        let is_placed = start > 0 && self.is(start - 1, WordKind::Of);
        (start.saturating_sub(STATUTE_REACH)..start).any(|at| {
            let end = self.past(at, WordKind::Statute);
            !self.spelled(at).starts_with(char::is_lowercase)
                && !is_placed
                && end.is_some_and(|end| end <= start && (end..start).all(leads_on))
        })
    }

    /// Whether the name of some document leads up to the reference at `start`: "the GDPR (Article
    /// 3)", "the Lease Section 3", "In the Lease, clause 3" and "ISO 27001, clause 3".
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
        // "the Master Agreement", but not "the Agreement".
        let ends_name = |at: usize| {
            let is_kind = WordList::TextName.contains(self.plain(at))
                && self.spelled(at).starts_with(char::is_uppercase);
            at > 0
                && !self.is(at - 1, WordKind::Own)
                && (is_kind || is_name(at) && self.is(at, WordKind::Contract) && is_name(at - 1))
        };
        let name = before.saturating_sub(1);
        match self.plain(before) {
            "(" => ends_name(name) && self.is_acronym(name),
            "," => {
                let first = (name.saturating_sub(NAME_REACH)..name).rfind(|&at| opens_sentence(at));
                let is_lead_in = |first: usize| {
                    (first..name).all(|at| {
                        !self.is(at, WordKind::Own)
                            && (self.is(at, WordKind::Function) || is_name(at))
                    })
                };
                let is_standard = name > 0
                    && self.is_figure(name)
                    && self.is_acronym(name - 1)
                    && !is_currency_code(self.spelled(name - 1));
                is_standard || ends_name(name) && first.is_some_and(is_lead_in)
            }
            _ => ends_name(before) && self.space_before(start) == " ",
        }
    }

    /// Judges a reference that lies between `start` and `end` by the words around it.
    fn owner(&self, start: usize, end: usize) -> Citation {
        let end = self.skip(end, WordKind::Onward);
        // In a clause in capitals, every word looks like an acronym.
        let opener = self.spelled(start);
        let is_shouted =
            opener.len() > 2 && opener.is_ascii() && !opener.contains(char::is_lowercase);
        let is_by_acronym =
            !is_shouted && (self.is_acronym(end) || start > 0 && self.is_acronym(start - 1));
        let is_by_statute = self.follows_statute(start) && !self.follows_lead_in(start);
        if is_by_acronym || is_by_statute || self.names_other_text(end) {
            return Citation::Other;
        }
        // "article 3, alinéa 2, de la loi"
        let has_commas = (start..end).any(|at| self.plain(at) == ",");
        let end = self.after(end, ",").filter(|_| has_commas).unwrap_or(end);
        let Some(owner) = self.past(end, WordKind::Of) else { return Citation::Own };
        let name = (owner..owner + OWNER_REACH)
            .find(|&at| !self.is(at, WordKind::Function) && self.plain(at) != "'")
            .unwrap_or(owner);
        let names = |kind: WordKind| (owner..=name).any(|at| self.is(at, kind));
        if names(WordKind::Own) {
            Citation::Own
        } else if names(WordKind::Annex) {
            Citation::InAnnex
        } else if names(WordKind::Contract) || names(WordKind::Part) {
            Citation::Unsure
        } else if names(WordKind::Statute) || !self.spelled(name).starts_with(char::is_lowercase) {
            Citation::Other
        } else {
            Citation::Own
        }
    }
}
