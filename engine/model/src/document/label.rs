//! Recognises a list label that was typed at the start of a paragraph.

use onediff_language::{HAN_PART_SIGNS, WordList, is_measure, is_month, ordinal};

const BULLETS: &str = "•◦▪▫■□●○‣⁃∙·◆◇➢➤►▶–—-*";
const HAN_NUMERALS: &str = "〇零一二三四五六七八九十百千";

/// The length in bytes of the label that `text` opens with, such as `4.2`, `(b)`, `Article 7.` or
/// `第三条`.
pub fn typed_label(text: &str) -> Option<usize> {
    let start = text.len() - text.trim_start().len();
    let body = &text[start..];
    let (word, rest) = first_word(body);
    let is_headed = is_label_word(word);
    let length = han_label(body)
        .or_else(|| is_headed.then(|| headed_label(body, rest)).flatten())
        .or_else(|| spaced_label(word, rest))
        .or_else(|| Some(label_in_words(body, is_headed.then_some(rest))?.0))?;
    Some(start + length)
}

/// Whether `text` is a label and no more, as in a cell of its own.
#[doc(hidden)]
pub fn is_lone_label(text: &str) -> bool {
    // A label is known only before the text that it introduces.
    typed_label(&format!("{text}\tA")) == Some(text.len())
}

/// `12.3.` has the shape `1.1`, and `(iv)` has `(a)`.
#[doc(hidden)]
pub fn label_shape(label: &str) -> Vec<char> {
    let classes = label.trim_end_matches('.').chars().map(|c| match c {
        _ if c.is_numeric() => '1',
        _ if c.is_alphabetic() => 'a',
        _ => c,
    });
    let mut shape: Vec<char> = classes.collect();
    shape.dedup();
    shape
}

/// The length in bytes and the number of a label in words: `CLÁUSULA SEGUNDA`, `SEGUNDA.-`,
/// `FIRST:` and `المادة الثانية`.
#[doc(hidden)]
pub fn spelled_label(text: &str) -> Option<(usize, u64)> {
    text.chars().next().filter(|first| first.is_alphabetic())?;
    let (word, rest) = first_word(text);
    label_in_words(text, is_label_word(word).then_some(rest))
}

/// `after_head` is what follows a word such as `CLÁUSULA`, if the `text` opens with one.
fn label_in_words(text: &str, after_head: Option<&str>) -> Option<(usize, u64)> {
    text.chars().next().filter(|first| first.is_alphabetic())?;
    let is_headed = after_head.is_some();
    let start = after_head.map_or(0, |rest| text.len() - rest.trim_start().len());
    let letters = |from: usize| {
        from + text[from..].find(|c: char| !c.is_alphabetic()).unwrap_or(text.len() - from)
    };
    let first = letters(start);
    let second = text[first..].starts_with([' ', '-']).then(|| letters(first + 1));
    second.into_iter().chain([first]).find_map(|end| {
        let (words, rest) = (&text[start..end], &text[end..]);
        let closer = [".-", ".–", ".", ":"].into_iter().find(|sign| rest.starts_with(sign));
        let next = rest.trim_start().chars().next();
        // "Cláusula segunda del contrato" is a reference, and "First: wash" is no clause.
        let is_label = match closer {
            Some(sign) => is_headed || sign.len() > 1 || !words.contains(char::is_lowercase),
            None => {
                is_headed && next.is_none_or(|next| next.is_uppercase() || "-–—(".contains(next))
            }
        };
        is_label.then_some(())?;
        Some((end + closer.map_or(0, str::len), ordinal(words)?))
    })
}

fn is_label_word(word: &str) -> bool {
    if word.is_ascii() {
        return WordList::LabelWord.words().iter().any(|known| known.eq_ignore_ascii_case(word));
    }
    WordList::LabelWord.contains(&word.to_lowercase())
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| c.is_whitespace() || c == '\u{200B}').unwrap_or(text.len()))
}

fn spaced_label(word: &str, rest: &str) -> Option<usize> {
    if word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return None;
    }
    let next =
        rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{200B}').chars().next()?;
    let mut characters = word.chars();
    if let (Some(only), None) = (characters.next(), characters.next()) {
        // The dash of `- 500` is a minus.
        if "-–—".contains(only) && !rest.starts_with('\t') && is_figure(rest) {
            return None;
        }
        let is_symbol_font = ('\u{F000}'..='\u{F0FF}').contains(&only);
        if BULLETS.contains(only) || is_symbol_font || ('①'..='⒛').contains(&only) {
            return Some(word.len());
        }
    }
    let is_tabbed = rest.starts_with('\t');
    let following = first_word(rest.trim_start()).0.trim_end_matches(['.', ',']);
    if !is_tabbed && is_value(word, following) {
        return None;
    }
    let is_label = match word.strip_suffix(['.', ')', '）', '．']) {
        Some(inner) if word.ends_with(['.', '．']) => is_counter(inner),
        Some(inner) => is_counter(inner.strip_prefix(['(', '（']).unwrap_or(inner)),
        // Without a closing sign, "4.2 Fees" is a label, but "4.2 million" and "30 days" are text.
        None if word.contains('.') => {
            is_counter(word) && (is_tabbed || !next.is_lowercase() && next != '%')
        }
        None => is_tabbed && is_decimal(word),
    };
    is_label.then_some(word.len())
}

/// Whether a text is an amount and no more, with at most a currency's code.
fn is_figure(text: &str) -> bool {
    const CODE_LETTERS: usize = 3;
    text.contains(char::is_numeric)
        && text.chars().filter(|c| c.is_alphabetic()).nth(CODE_LETTERS).is_none()
}

/// "2.5 Million" and "1. März" open with a value. "May" is too often a verb to tell.
fn is_value(number: &str, following: &str) -> bool {
    number.starts_with(|c: char| c.is_ascii_digit())
        && match number.strip_suffix('.') {
            Some(day) => {
                is_decimal(day) && !WordList::MonthOrVerb.contains(following) && is_month(following)
            }
            None => !number.ends_with(')') && is_measure(following),
        }
}

/// "Article 7. Fees" and "§ 7 Haftung" open with a label; "Section 7 applies" opens with a
/// reference. `rest` is the `text` after its first word.
fn headed_label(text: &str, rest: &str) -> Option<usize> {
    let (number, rest) = first_word(rest.trim_start());
    let counter = number.trim_end_matches(['.', ':']);
    let opens_title = match rest.trim_start().chars().next() {
        Some(next) if next.is_uppercase() || "-–—:".contains(next) => true,
        Some(_) => rest.starts_with('\t') || counter.len() < number.len(),
        None => true,
    };
    (is_counter(counter) && opens_title).then_some(text.len() - rest.len())
}

/// `第三条`, `三、` and `（三）`, which need no space after them unless they could be a reference.
fn han_label(text: &str) -> Option<usize> {
    let is_numeral = |c: char| c.is_numeric() || HAN_NUMERALS.contains(c);
    let (inner, closers) = match text.chars().next()? {
        'A'..='Z' | 'a'..='z' | '(' => return None,
        '第' => (&text['第'.len_utf8()..], HAN_PART_SIGNS),
        '제' => (&text['제'.len_utf8()..], "조장절"),
        '（' => (&text['（'.len_utf8()..], "）"),
        _ => (text, "、．"),
    };
    let after = inner.trim_start_matches(|c| is_numeral(c) || c == '.');
    let rest = after.strip_prefix(|c| closers.contains(c)).filter(|_| after.len() < inner.len())?;
    let stands_apart = match rest.chars().next() {
        Some(next) if text.starts_with('第') => next.is_whitespace() || "（(【".contains(next),
        // Korean has a space after a reference too, as in `제3조 제2항에 따라`.
        Some(next) if text.starts_with('제') => {
            rest.trim_start().starts_with(['(', '（', '[', '【']) || next == '\t'
        }
        Some(next) => !next.is_numeric(),
        None => text.starts_with(['第', '제']),
    };
    stands_apart.then_some(text.len() - rest.len())
}

fn is_decimal(text: &str) -> bool {
    (1..=3).contains(&text.chars().count()) && text.chars().all(char::is_numeric)
}

/// `7`, `4.2.1`, `A.1`, `b`, `bb` or `iv`.
fn is_counter(text: &str) -> bool {
    let is_letters = |part: &str| {
        let repeats_one = part.len() <= 2
            && part.bytes().all(|b| b == part.as_bytes()[0] && b.is_ascii_alphabetic());
        let is_roman = |digits: &str| part.len() <= 6 && part.chars().all(|c| digits.contains(c));
        !part.is_empty() && (repeats_one || is_roman("ivx") || is_roman("IVX"))
    };
    match text.split_once('.') {
        None => is_decimal(text) || is_letters(text),
        Some((first, rest)) => {
            let is_part = |part: &str| is_decimal(part) && (part.len() < 3 || !part.is_ascii());
            (is_decimal(first) || is_letters(first)) && rest.split('.').all(is_part)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::typed_label;

    #[test]
    fn labels_are_told_from_text() {
        for (text, label) in [
            ("4.2 Fees", "4.2"),
            ("4.2. the fees", "4.2."),
            ("12\tFees", "12"),
            ("(iv) any tax", "(iv)"),
            ("b) any tax", "b)"),
            ("• any tax", "•"),
            ("Article 7. Fees", "Article 7."),
            ("ARTICLE IV", "ARTICLE IV"),
            ("§ 7 Haftung", "§ 7"),
            ("第三条 价款", "第三条"),
            ("第3条（目的）", "第3条"),
            ("一、价款", "一、"),
            ("제3조(목적)", "제3조"),
            ("CLÁUSULA DÉCIMA PRIMEIRA – PREÇO", "CLÁUSULA DÉCIMA PRIMEIRA"),
            ("Segunda.- Precio", "Segunda.-"),
            ("FIRST: The name", "FIRST:"),
            ("TWENTY-FIRST: The name", "TWENTY-FIRST:"),
            ("المادة الثانية: السعر", "المادة الثانية:"),
            ("Cláusula segunda del contrato", ""),
            ("First: wash it", ""),
            ("SECOND AMENDMENT", ""),
            ("제3조 제2항에 따라", ""),
            ("4.2 million is due", ""),
            ("30 days after delivery", ""),
            ("1.250 EUR", ""),
            ("2.5 Mio. EUR", ""),
            ("1. März 2027", ""),
            ("01.03.2027 Beginn", ""),
            ("Section 7 applies", ""),
            ("第3条に定める", ""),
            ("2026. A year", ""),
            ("1.", ""),
            ("No. 4 is void", ""),
        ] {
            assert_eq!(&text[..typed_label(text).unwrap_or(0)], label, "{text}");
        }
    }
}
