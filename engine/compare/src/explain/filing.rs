//! Tells the numbers that a firm's filing system prints in a header or footer, such as
//! `ACTIVE 48123456v7`. They change with every draft, and say nothing.

use onediff_language::WordList;
use onediff_model::{Change, Side};

use super::context::Context;

/// The number of a document in such a system has at least so many digits.
const FEWEST_DIGITS: usize = 5;
/// That of its version has at most so many.
const VERSION_DIGITS: usize = 2;
/// What stands between the two.
const VERSION_MARKS: [&str; 15] =
    ["v", " v", "V", " V", ".v", "v.", " v.", "_v", "-v", "\\V-", ".", "_", "\\", "\\\\", "-"];
/// With its prefix, it has at most so many words.
const MOST_WORDS: usize = 5;

pub(super) fn is_filing_number(context: &Context, change: &Change) -> bool {
    change.story.is_running_line()
        && Side::all(|side| {
            let document = context.document(side);
            let span = &change.spans[side];
            let Some(block) = document.block_at(span.start).filter(|_| !span.is_empty()) else {
                return true;
            };
            // Tabs part it from the page number and the title.
            let (text, line) = (document.text(), &document.node(block).span);
            let start = text[line.start..span.start]
                .rfind(['\t', '\n'])
                .map_or(line.start, |tab| line.start + tab + 1);
            let end =
                text[span.end..].find(['\t', '\n', '\r']).map_or(text.len(), |tab| span.end + tab);
            is_numbered(&text[start..end])
        })
}

fn is_numbered(text: &str) -> bool {
    let words: Vec<&str> = text.split_whitespace().collect();
    let is_prefix = |word: &&str| {
        let letters = word.trim_matches(|c: char| !c.is_alphanumeric());
        let is_code = word.is_ascii()
            && !word.contains(['$', '%', '+', '@'])
            && word.matches(char::is_lowercase).count() <= 1;
        is_code || WordList::Legend.contains(&letters.to_lowercase())
    };
    let figures: Vec<&str> =
        text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
    let is_dashed = figures
        .windows(3)
        .any(|runs| runs.iter().all(|run| run.len() == 4) && text.contains(&runs.join("-")));
    let has_version = figures.windows(2).any(|runs| {
        // `12500.00` is a sum, and `12345-6` may be an order's number.
        let mut marks = VERSION_MARKS
            .into_iter()
            .filter(|&mark| mark != "-" || text.contains('\\'))
            .filter(|&mark| {
                mark != "."
                    || runs[1].len() == 1
                    || runs[0].len() > FEWEST_DIGITS + 1 && runs[1] != "00"
            });
        runs[0].len() >= FEWEST_DIGITS
            && runs[1].len() <= VERSION_DIGITS
            && marks.any(|mark| text.contains(&runs.join(mark)))
    });
    let is_an_account = words
        .iter()
        .any(|word| word.starts_with("IBAN") || onediff_language::is_currency_code(word));
    words.len() <= MOST_WORDS
        && words.iter().all(is_prefix)
        && (is_dashed
            && figures.len() <= 4
            && figures.get(3).is_none_or(|run| run.len() <= VERSION_DIGITS)
            || has_version)
        && !is_an_account
}

#[test]
fn a_filing_number_has_a_version_or_three_groups_and_no_other_words() {
    for text in [
        "ACTIVE 48123456v7",
        "LEGAL_US_W # 1234567.3",
        "4812-3456-7890 v2",
        "Doc 553201_4",
        "10-1234567-2\\330011-4",
        "1234567-v3\\LONDMS",
        "US_ACTIVE\\123456789\\V-2",
    ] {
        assert!(is_numbered(text), "{text}");
    }
    for text in [
        "Contract 48123456v7",
        "EUR 12500.5",
        "12500.00",
        "2027-03-01",
        "IBAN 4812-3456-7890",
        "+44 20794600.1",
    ] {
        assert!(!is_numbered(text), "{text}");
    }
}
