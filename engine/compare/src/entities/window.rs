//! A stretch of words to parse, and the questions that every parser asks of it.

use std::cell::Cell;
use std::cmp::Reverse;
use std::ops::Range;

use onediff_language::{
    Entry, Habit, Language, MainLanguage, Script, Sense, Word, WordKind, WordList, is_unspaced,
    readings,
};
use onediff_model::{Value, ValueType, single_spaced};

use super::entity::Entity;
use super::measure::{Number, UNKNOWN_CURRENCY};
use crate::tokens::{Token, Tokens, Version, Vocabulary};

/// [`Window::skip`] passes at most this many phrases, as in "ten further full calendar days".
const MOST_SKIPPED: usize = 3;

/// One word, and the token that it is all or a part of.
pub(crate) struct Atom<'s> {
    pub word: &'s Word,
    pub token: Token,
}

/// The currencies that a document means by a bare `$` and by "cents". Either may be unknown.
#[derive(Clone, Copy)]
pub(crate) struct Money {
    pub dollar: &'static str,
    pub cent: &'static str,
}

impl Default for Money {
    fn default() -> Self {
        Money { dollar: "USD", cent: UNKNOWN_CURRENCY }
    }
}

/// Each parser takes a position in `atoms`, and gives what it read and the position after it.
pub(crate) struct Window<'s> {
    pub version: &'s Version<'s>,
    pub vocabulary: &'s Vocabulary<'s>,
    /// Square brackets are left out, since drafters put them around any part of a value: `[10]%`.
    pub atoms: Vec<Atom<'s>>,
    /// The language of its words in Latin letters.
    pub latin: Option<&'static Language>,
    /// The tables that its Han characters are read by.
    pub han: Script,
    /// The language of the whole document.
    pub main: MainLanguage,
    /// Whether a date in Han characters is worth looking for.
    pub has_han_dates: bool,
    pub money: Money,
    /// The number that was read last, and where. Dates, times and amounts all ask for it in turn.
    pub last_number: Cell<Option<(usize, Option<Number>)>>,
}

impl<'s> Window<'s> {
    /// Whether its words in Latin letters are of a language with this habit.
    pub fn has(&self, habit: Habit) -> bool {
        self.latin.is_some_and(|language| language.has(habit))
    }

    /// The position of the first word of `token`.
    pub fn position(&self, token: Token) -> usize {
        self.atoms.partition_point(|atom| atom.token < token)
    }

    /// The positions of all the words of `tokens`.
    pub fn positions(&self, tokens: &Tokens) -> Range<usize> {
        self.position(tokens.start)..self.position(tokens.end)
    }

    pub fn entity(&self, atoms: Range<usize>, kind: ValueType, value: Option<Value>) -> Entity {
        let tokens = self.atoms[atoms.start].token.to(self.atoms[atoms.end - 1].token + 1);
        Entity::new(self.with_brackets(tokens), kind, value)
    }

    /// `tokens` with the partner of a square bracket among them, where that stands beside them.
    fn with_brackets(&self, mut tokens: Tokens) -> Tokens {
        let text = |token: Token| self.vocabulary.text(self.version.key(token));
        let mut brackets = tokens.clone().map(text).filter(|sign| matches!(*sign, "[" | "]"));
        let Some(first) = brackets.next() else { return tokens };
        let last = brackets.next_back().unwrap_or(first);
        if first == "]" && tokens.start.previous().is_some_and(|before| text(before) == "[") {
            tokens.start = tokens.start - 1;
        }
        if last == "[" && self.version.all().contains(tokens.end) && text(tokens.end) == "]" {
            tokens.end = tokens.end + 1;
        }
        tokens
    }

    /// The text of `tokens` on one line.
    pub fn words_of(&self, tokens: &Tokens) -> String {
        single_spaced(&self.version.document.quote(self.version.span(tokens)))
    }

    /// The plain word at `at`; empty past the end.
    pub fn plain(&self, at: usize) -> &'s str {
        self.atoms.get(at).map_or("", |atom| &atom.word.plain)
    }

    /// The whole token at `at` as it is spelled, but folded.
    pub fn spelled(&self, at: usize) -> &'s str {
        self.atoms.get(at).map_or("", |atom| self.vocabulary.text(self.version.key(atom.token)))
    }

    /// The white space before `at`. Either end of the window counts as a line end.
    pub fn space_before(&self, at: usize) -> &'s str {
        let before = at.checked_sub(1).and_then(|before| self.atoms.get(before));
        match (before, self.atoms.get(at)) {
            (Some(before), Some(atom)) if before.token == atom.token => "",
            (Some(before), Some(atom)) => {
                let mut gaps = (before.token + 1)
                    .to(atom.token + 1)
                    .map(|token| self.version.gap_before(token));
                gaps.find(|gap| !gap.is_empty()).unwrap_or_default()
            }
            _ => "\n",
        }
    }

    pub fn is_glued(&self, at: usize) -> bool {
        self.space_before(at).is_empty()
    }

    /// The position after `word`, if it stands at `at`.
    pub fn after(&self, at: usize, word: &str) -> Option<usize> {
        (self.plain(at) == word).then_some(at + 1)
    }

    /// The position after a word of `list` at `at`, or `at` itself.
    pub fn skip_listed(&self, at: usize, list: WordList) -> usize {
        at + usize::from(list.contains(self.plain(at)))
    }

    /// The longest phrase at `at`, in the window's languages, of which `pick` makes something.
    #[inline(always)]
    pub fn find<T>(&self, at: usize, pick: impl Fn(Sense) -> Option<T>) -> Option<(T, usize)> {
        // Figures, signs and most words open no phrase, and need no call.
        self.atoms.get(at)?.word.entries.first()?;
        self.longest(at, pick)
    }

    fn longest<T>(&self, at: usize, pick: impl Fn(Sense) -> Option<T>) -> Option<(T, usize)> {
        let mut best: Option<(T, &Entry)> = None;
        for entry in self.atoms.get(at)?.word.entries {
            if let Some(picked) = pick(entry.sense)
                && self.is_in(entry.language)
                && self.goes_on_as(entry, at)
                && best.as_ref().is_none_or(|(_, best)| self.rank(entry) < self.rank(best))
            {
                best = Some((picked, entry));
            }
        }
        best.map(|(picked, entry)| (picked, at + 1 + entry.rest.len()))
    }

    /// The position after the longest phrase at `at` whose sense `fits`.
    #[inline(always)]
    pub fn past_sense(&self, at: usize, fits: impl Fn(Sense) -> bool) -> Option<usize> {
        self.find(at, |sense| fits(sense).then_some(())).map(|(_, end)| end)
    }

    /// The position after a phrase of `kind` at `at`.
    pub fn past(&self, at: usize, kind: WordKind) -> Option<usize> {
        self.atoms.get(at).filter(|atom| atom.word.can_open(kind))?;
        self.past_sense(at, |sense| sense == Sense::Is(kind))
    }

    /// Whether a phrase of `kind` stands at `at`.
    pub fn is(&self, at: usize, kind: WordKind) -> bool {
        self.past(at, kind).is_some()
    }

    /// The position after the few phrases of `kind` that stand at `at`, if any.
    pub fn skip(&self, at: usize, kind: WordKind) -> usize {
        (0..MOST_SKIPPED).fold(at, |at, _| self.past(at, kind).unwrap_or(at))
    }

    fn is_in(&self, language: &Language) -> bool {
        match language.script {
            Script::Latin => language == self.latin.unwrap_or_else(Language::usual),
            Script::Han | Script::Kana => language.script == self.han,
            Script::Own | Script::Any => true,
        }
    }

    /// Whether the later words of `entry` follow its first, which is at `at`.
    fn goes_on_as(&self, entry: &Entry, at: usize) -> bool {
        let mut later = entry.rest.iter().copied().zip(at + 1..);
        later.all(|(word, at)| match entry.language.script {
            Script::Latin => self.plain(at) == word,
            _ => readings(self.plain(at)).any(|reading| reading == word),
        })
    }

    /// The lowest wins. A script's own table knows best what a shared sign such as "¥" means.
    fn rank(&self, entry: &Entry) -> (Reverse<usize>, bool, bool) {
        let is_of_own_script = entry.language.script == self.han
            && self.atoms.iter().any(|atom| atom.word.plain.starts_with(is_unspaced));
        (Reverse(entry.rest.len()), !is_of_own_script, entry.language.script == Script::Any)
    }
}
