//! Tells the language of a stretch of words.

use crate::language::{LANGUAGE_COUNT, Language, Script};
use crate::script::{is_arabic, is_hangul, is_kana, is_unspaced};
use crate::sense::{Sense, WordKind};
use crate::word::Word;

/// The language of the whole document starts so far ahead that one stray word cannot beat it.
const HEAD_START: usize = 3;
/// In prose, about one word in ten is a telling one. A document with a third of that is still sure.
const WORDS_TO_A_TELLING_ONE: usize = 30;

/// How many words of a text speak for each language.
pub struct Votes {
    by_language: [usize; LANGUAGE_COUNT],
    /// Whether some word is in kana, which makes the Han characters beside it Japanese.
    pub has_kana: bool,
}

impl Votes {
    /// Counts the votes of `words`.
    pub fn count<'w>(words: impl Iterator<Item = &'w Word>) -> Votes {
        let mut votes = Votes { by_language: [0; LANGUAGE_COUNT], has_kana: false };
        for word in words {
            votes.has_kana |= word.plain.starts_with(is_kana);
            for &(language, count) in &word.votes {
                votes.by_language[language] += count;
            }
        }
        votes
    }

    /// The language of the Latin script with the most votes, given that of the whole document.
    pub fn latin(&self, main: Option<&Language>) -> Option<&'static Language> {
        let mut best = None;
        let mut best_score = 0;
        for language in Language::all().iter().filter(|language| language.script == Script::Latin) {
            let head_start = if main == Some(language) { HEAD_START } else { 0 };
            let score = self.by_language[language.index] + head_start;
            if score > best_score {
                best = Some(language);
                best_score = score;
            }
        }
        best
    }
}

/// How many words of a text are in a script with spaces, and how many of those tell one language.
///
/// Words such as "in", "a" and "per" tell none, since Italian and Swedish have them too.
#[derive(Clone, Copy, Default)]
pub struct Evidence {
    /// The words in a script with spaces.
    pub words: usize,
    /// Those that only the language in question has.
    pub telling: usize,
    /// Whether it has Chinese, Japanese, Korean or Arabic words, which go with a decimal point.
    pub has_point_script: bool,
}

impl Evidence {
    /// What `words` say for `language`.
    pub fn new<'w>(words: impl Iterator<Item = &'w Word>, language: Option<&Language>) -> Evidence {
        let mut evidence = Evidence::default();
        for word in words.filter(|word| word.plain.starts_with(char::is_alphabetic)) {
            if word.plain.starts_with(|c| is_unspaced(c) || is_arabic(c) || is_hangul(c)) {
                evidence.has_point_script = true;
                continue;
            }
            let is_telling = word.entries.iter().any(|entry| {
                Some(entry.language) == language && entry.sense == Sense::Is(WordKind::Telling)
            });
            evidence.words += 1;
            evidence.telling += usize::from(is_telling);
        }
        evidence
    }

    fn is_sure(self) -> bool {
        self.telling > 0 && self.telling * WORDS_TO_A_TELLING_ONE >= self.words
    }
}

/// A document's language of the Latin script, and how sure it is.
#[derive(Clone, Copy, Default)]
pub struct MainLanguage {
    /// The one with the most votes.
    pub likeliest: Option<&'static Language>,
    /// The same, if enough telling words bear it out.
    pub sure: Option<&'static Language>,
    /// Whether it has sentences in a script with spaces, and none in a script that goes with a
    /// decimal point.
    pub has_prose: bool,
    /// See [`Votes::has_kana`].
    pub has_kana: bool,
}

impl MainLanguage {
    /// Judges a document by a sample of its words.
    pub fn of<'w>(sample: impl Iterator<Item = &'w Word> + Clone) -> Self {
        let votes = Votes::count(sample.clone());
        let likeliest = votes.latin(None);
        let evidence = Evidence::new(sample, likeliest);
        MainLanguage {
            likeliest,
            sure: likeliest.filter(|_| evidence.is_sure()),
            has_prose: evidence.words >= WORDS_TO_A_TELLING_ONE && !evidence.has_point_script,
            has_kana: votes.has_kana,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Language, Script, Sense, Votes, Word, WordKind};

    #[test]
    fn every_latin_language_with_telling_words_is_known_by_its_function_words() {
        let mut tried = 0;
        for language in Language::all().iter().filter(|language| language.script == Script::Latin) {
            let path = format!("{}/languages/{}.txt", env!("CARGO_MANIFEST_DIR"), language.code);
            let table = std::fs::read_to_string(path).unwrap();
            let lines = table.lines().filter_map(|line| line.strip_prefix("function: "));
            let words: Vec<Word> =
                lines.flat_map(|words| words.split(" | ")).flat_map(Word::all_in).collect();
            if words.is_empty() {
                continue;
            }
            tried += 1;
            assert_eq!(Votes::count(words.iter()).latin(None), Some(language));
            let mut entries = words.iter().flat_map(|word| word.entries);
            let tells = entries.any(|entry| {
                entry.language == language && entry.sense == Sense::Is(WordKind::Telling)
            });
            assert!(tells, "{} has no telling word", language.code);
        }
        assert!(tried >= 4);
    }
}
