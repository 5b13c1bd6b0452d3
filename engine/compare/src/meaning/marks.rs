//! Says what the one point or comma in a figure such as `250.000` or `1,250` means, where the language tells.

use super::lexicon::{Language, Sense};
use super::scanner::{Window, Word};
use crate::tokens::is_unspaced;

/// In prose, about one word in ten is a telling one. A document with a third of that is still sure.
const WORDS_TO_A_TELLING_ONE: usize = 30;
/// So many words without a telling one may be a sentence in another language than the document's.
const SENTENCE_WORDS: usize = 8;
/// Fewer words than this, as in a cell or a caption, are no sign of any language.
const PROSE_WORDS: usize = 4;

/// What a mark before the last three digits is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    Decimal,
    Grouping,
    Unsure,
}

/// How many words of a text are in a script with spaces, and how many of those tell one language.
///
/// Words such as "in", "a" and "per" tell none, since Italian and Swedish have them too.
#[derive(Clone, Copy, Default)]
pub(super) struct Evidence {
    words: usize,
    telling: usize,
    /// Whether it has Chinese, Japanese, Korean or Arabic words, which go with a decimal point.
    has_point_script: bool,
}

impl Evidence {
    pub fn new<'w>(words: impl Iterator<Item = &'w Word>, language: Option<Language>) -> Evidence {
        let mut evidence = Evidence::default();
        for word in words.filter(|word| word.plain.starts_with(char::is_alphabetic)) {
            if word.plain.starts_with(|c| is_unspaced(c) || matches!(c, '\u{620}'..='\u{6FF}' | '가'..='힣'))
            {
                evidence.has_point_script = true;
                continue;
            }
            let mut entries = word.entries.iter();
            let tells =
                entries.any(|entry| Some(entry.language) == language && entry.sense == Sense::Is("telling"));
            evidence.words += 1;
            evidence.telling += usize::from(tells);
        }
        evidence
    }

    pub fn is_sure(self) -> bool {
        self.telling > 0 && self.telling * WORDS_TO_A_TELLING_ONE >= self.words
    }
}

impl Window<'_> {
    /// What `mark` is in the figure at `at`, where `decimals` follow it.
    pub fn mark(&self, at: usize, mark: char, decimals: &str) -> Mark {
        let here = Evidence::new(self.atoms.iter().map(|atom| atom.word), self.latin);
        let is_main = self.latin.is_some() && self.latin == self.main.sure;
        let is_sure = here.telling > 0 || is_main && here.words < SENTENCE_WORDS;
        let language = match self.latin.filter(|_| is_sure) {
            None if here.has_point_script => Some(Language::English),
            language => language,
        };
        match (mark, language) {
            ('.', Some(Language::German | Language::French | Language::Spanish)) => Mark::Grouping,
            (',', Some(Language::German | Language::French)) => Mark::Decimal,
            // Spain writes a decimal comma, and much of Latin America a decimal point.
            (',', Some(Language::Spanish)) => Mark::Unsure,
            // Europeans keep their own marks in English, and nobody writes 250 as 250.000.
            ('.', Some(_)) if decimals.ends_with("00") => Mark::Unsure,
            ('.', Some(_)) => Mark::Decimal,
            ('.', None) => Mark::Unsure,
            (_, Some(_)) => Mark::Grouping,
            (_, None) => self.comma_without_language(at, here),
        }
    }

    /// A comma groups in a table or caption, unless the words or the document suggest a decimal comma.
    fn comma_without_language(&self, at: usize, here: Evidence) -> Mark {
        let is_english = self.main.sure == Some(Language::English);
        let follows_sign = at > 0 && matches!(self.plain(at - 1), "$" | "£" | "¥");
        let is_bare = here.words < PROSE_WORDS && !self.main.has_prose;
        if follows_sign || is_bare || is_english && self.latin == self.main.sure {
            Mark::Grouping
        } else {
            Mark::Unsure
        }
    }
}

/// A document's language of the Latin script, and how sure it is.
#[derive(Clone, Copy, Default)]
pub(super) struct MainLanguage {
    pub likeliest: Option<Language>,
    pub sure: Option<Language>,
    /// Whether it has sentences in a script with spaces, and none in a script that goes with a decimal point.
    pub has_prose: bool,
    pub is_japanese: bool,
}

impl MainLanguage {
    pub fn new(likeliest: Option<Language>, evidence: Evidence, is_japanese: bool) -> Self {
        MainLanguage {
            likeliest,
            sure: likeliest.filter(|_| evidence.is_sure()),
            has_prose: evidence.words >= WORDS_TO_A_TELLING_ONE && !evidence.has_point_script,
            is_japanese,
        }
    }
}
