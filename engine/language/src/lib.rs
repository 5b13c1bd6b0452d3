//! What onediff knows of languages and scripts.
//!
//! Each language is one file in `languages/`; `languages/README.md` describes its lines. The other
//! crates ask what a word can mean ([`entries`]), whether it is on a [`WordList`], and how the
//! [`Language`] of a text writes its values. None of them names a language.

mod detect;
mod figures;
mod fold;
mod language;
mod lexicon;
mod lists;
mod script;
mod sense;
mod split;
mod syllables;
mod table;
mod word;

pub use detect::{Evidence, MainLanguage, Votes};
pub use figures::{reversals, signed_figure};
pub use fold::{OPTIONAL_HYPHEN, fold, is_invisible, plain};
pub use language::{Habit, Language, Mark, Marks, Script};
pub use lexicon::{
    Entry, continues_phrase, entries, is_abbreviation, is_charge, is_currency_code,
    is_function_word, is_measure, is_month, is_part_word, ordinal, phrase_length, readings,
};
pub use lists::WordList;
pub use script::{
    HAN_PART_SIGNS, is_arabic, is_arabic_letter, is_hangul, is_hiragana, is_kana, is_katakana,
    is_unspaced, needs_no_space,
};
pub use sense::{Sense, TimeUnit, Topic, WordKind};
pub use split::{leader, split};
pub use word::{VULGAR_FRACTIONS, Word, stem};
