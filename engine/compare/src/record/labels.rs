//! Tells the labels that say something from those that only count.

use onediff_language::{
    HAN_PART_SIGNS, Sense, WordList, entries, is_currency_code, is_measure, plain,
};
use onediff_model::Pair;

use crate::entities::{COMMON_YEARS, is_roman};

/// A counter has at most this many letters, as `aa` has, unless it is Roman or a number's name.
const COUNTER_LETTERS: usize = 2;

/// An option to choose is at most so many bytes. A longer text is the item of a list.
const LONGEST_OPTION: usize = 60;

/// Signs that are answers to one question, and those of them that say the same.
const CHOICES: [&[&str]; 4] =
    [&["☐□◻❏❑", "☑✓✔✅", "☒✗✘⊠", "■◼"], &["○◯⚪", "●◉⚫"], &["◇", "◆"], &["+", DASHES]];
const DASHES: &str = "-–—−";
/// These are an answer wherever they stand. A filled square or circle may be just a bullet.
const TICKS: &str = "☐☑☒✅";

/// Whether two bullets are different answers, as a ticked and an empty box are.
pub(super) fn are_other_choices(labels: Pair<&str>, is_scanned: bool) -> bool {
    // A recogniser knows no ticks, and a private character may be any sign.
    let is_private = |label: &str| label.contains(|sign| ('\u{E000}'..='\u{F8FF}').contains(&sign));
    let are_both_known = !is_scanned && !is_private(labels.old) && !is_private(labels.new);
    let Pair { old: Some(old), new: Some(new) } = labels.map(|label| label.chars().next()) else {
        return are_both_known
            && labels.old.chars().chain(labels.new.chars()).any(|sign| TICKS.contains(sign));
    };
    let answers_differ = CHOICES.iter().any(|answers| {
        let [old, new] =
            [old, new].map(|sign| answers.iter().position(|signs| signs.contains(sign)));
        old.is_some() && new.is_some() && old != new
    });
    answers_differ || are_both_known && TICKS.contains(old) != TICKS.contains(new)
}

/// Whether two labels differ in words that are no counter, as `Supplier duty 1` and `Customer duty
/// 1` do.
pub(super) fn have_other_words(labels: Pair<&str>) -> bool {
    !words(labels.old).eq(words(labels.new))
}

/// Whether a bullet may be the minus of the amount that opens `text`, the star that refers to a note,
/// or the dot that marks a choice.
pub(super) fn is_sign(label: &str, text: &str) -> bool {
    let first_word = text.split_whitespace().next().unwrap_or_default();
    let opens_with_figure = first_word.contains(char::is_numeric) || is_currency_code(first_word);
    let is_minus = opens_with_figure && (DASHES.contains(label) || "▲△".contains(label));
    let is_choice = "●○◯◉".contains(label) && text.len() <= LONGEST_OPTION;
    label.chars().count() == 1 && (is_minus || is_choice || label == "*")
}

/// Whether a label says when its item applies, as `Lease Year 2` and `2027` do. Under another
/// number, the same words are other terms.
pub(super) fn is_period(label: &str) -> bool {
    label.split(|c: char| !c.is_alphanumeric()).any(|word| {
        word.len() > COUNTER_LETTERS && is_unit(word) && !counts(&plain(word))
            || word.parse().is_ok_and(|year| COMMON_YEARS.contains(&year))
    })
}

/// Whether a label is an amount, a rate or a period, as `$5,000` and `30 days` are. `text` is that
/// of its item, which may open with the unit.
pub(super) fn is_value(label: &str, text: &str) -> bool {
    let Some(last_digit) = label.rfind(char::is_numeric) else { return false };
    // The `조` of `제3조` is an article, and no trillion.
    if label.starts_with('제') {
        return false;
    }
    let has_sign = label
        .chars()
        .any(|sign| !sign.is_alphanumeric() && is_measure(sign.encode_utf8(&mut [0; 4])));
    let has_currency = label.split(|c: char| !c.is_alphabetic()).any(is_currency_code);
    // A capital opens a heading.
    let figure = label.trim_matches(['(', ')']);
    let is_bare = figure.chars().all(char::is_numeric) && text.starts_with(char::is_lowercase);
    // Brackets make a sum negative, as in `(20) net`. No item of a list is one small word.
    if is_bare
        && figure != label
        && figure.len() > 1
        && !text.trim_end().contains([' ', ';', ',', '.'])
    {
        return true;
    }
    let after = if is_bare { text } else { &label[last_digit..] };
    let next = after.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
    has_sign
        || has_currency
        || next
            .is_some_and(|word| word.len() > COUNTER_LETTERS && (is_measure(word) || is_unit(word)))
}

fn is_unit(word: &str) -> bool {
    entries(&plain(word)).iter().any(|entry| matches!(entry.sense, Sense::Unit(_)))
}

fn words(label: &str) -> impl Iterator<Item = String> {
    let words = label.split(|c: char| !c.is_alphabetic()).map(|word| plain(word).into_owned());
    words.filter(|word| !counts(word) && !WordList::LabelWord.contains(word))
}

fn counts(word: &str) -> bool {
    let is_repeated_letter = word.chars().all(|letter| word.starts_with(letter));
    word.chars().count() <= COUNTER_LETTERS
        || is_repeated_letter
        || is_roman(word)
        || is_number(word)
        || word.chars().all(|sign| {
            sign == '第'
                || HAN_PART_SIGNS.contains(sign)
                || is_number(sign.encode_utf8(&mut [0; 4]))
        })
}

fn is_number(word: &str) -> bool {
    entries(word)
        .iter()
        .any(|entry| matches!(entry.sense, Sense::Number(_) | Sense::Ordinal(_) | Sense::Scale(_)))
}
