//! A suspect, what must be shown to clear it, and what the looks at it have shown.

use std::ops::Range;

use onediff_compare::Comparison;
use onediff_model::Side;
use onediff_pages::{Located, ScannedWord};
use rustc_hash::FxHashSet;

use super::likeness::{figures, is_address, is_label, look_alike, numeral, plain};
use super::suspects::Suspect;
use super::vocabulary::Vocabulary;

/// A further reading of the words of a case.
#[derive(Clone, Copy)]
pub(super) struct Look {
    /// The font size, in pixels, at which they are shown.
    pub size: f64,
    /// Whether the neighbouring words are shown too.
    pub has_context: bool,
}

/// A recogniser errs differently at each size. Type of 11 points is 46 pixels high on the page.
pub(super) const LOOKS: [Look; 4] = [
    Look { size: 56.0, has_context: true },
    Look { size: 33.0, has_context: false },
    Look { size: 44.0, has_context: false },
    Look { size: 27.0, has_context: true },
];
/// How many looks must agree before one figure is replaced by another.
const LOOKS_FOR_A_FIGURE: usize = 2;

pub(super) struct Case {
    pub scan: usize,
    /// Positions in the scan, in reading order.
    pub words: Vec<usize>,
    pub seen: String,
    /// Whether the other version has `seen` nowhere.
    pub is_no_word: bool,
    /// Whether it is added text, for which `expected` is only a word that the other version has
    /// elsewhere.
    pub is_guessed: bool,
    /// Whether a real edit would look just like this, so that nothing is put down to dust or
    /// likeness.
    pub is_delicate: bool,
    pub expected: String,
    /// How many more looks must agree with the other version.
    pub needed: usize,
    /// How many looks gave the first reading again.
    pub upheld: usize,
    /// What the looks without the neighbouring words gave.
    pub readings: Vec<String>,
}

impl Case {
    /// Whether it is not yet shown to be a misreading.
    pub fn is_open(&self) -> bool {
        self.needed > 0
    }

    /// Whether it lacks only a space to be known. So does a German compound.
    pub fn may_be_two_words(&self) -> bool {
        self.is_guessed && self.expected.contains(' ')
    }

    pub fn is_upheld_by_every_look(&self) -> bool {
        self.upheld == LOOKS.len()
    }

    /// Its words, line by line. One that was broken at the end of a line is on two.
    pub fn lines(&self, words: &[ScannedWord]) -> Vec<&[usize]> {
        self.words.chunk_by(|&a, &b| words[a].baseline == words[b].baseline).collect()
    }

    /// A figure that is in neither version, if the closer looks agree on it and none bore out the
    /// first.
    pub fn third_figure(&self) -> Option<&str> {
        let [first, second] = &self.readings[..] else { return None };
        let is_agreed = self.upheld == 0 && first == second;
        // Shown alone, a label often loses its point or gains a sign.
        let is_other = !is_label(&self.seen) || figures(first) != figures(&self.seen);
        let is_figure = first.starts_with(char::is_numeric) && is_other;
        (self.is_open() && is_agreed && is_figure).then_some(first)
    }
}

/// A case for each suspect that lies on one page.
pub(super) fn cases(
    comparison: &Comparison,
    side: Side,
    located: &[Located],
    suspects: Vec<Suspect>,
) -> Vec<Case> {
    let text = comparison.document(side).text();
    let vocabulary = Vocabulary::of(comparison.document(side.other()).text());
    let mut recased = FxHashSet::default();
    for Suspect { words, expected } in &suspects {
        let seen = &text[located[words.start].span.clone()];
        if seen != expected && seen.to_lowercase() == expected.to_lowercase() {
            recased.insert(words.start);
        }
    }
    let mut cases = Vec::new();
    for suspect in suspects {
        let Suspect { words, expected } = on_one_page(suspect, located, text);
        let own = &located[words.clone()];
        let scan = own[0].scan;
        if own.iter().any(|word| word.scan != scan) {
            continue;
        }
        let seen: String = own.iter().map(|word| plain(&text[word.span.clone()])).collect();
        let is_no_word = !vocabulary.has(&seen);
        // A word that stands for none may still be one that the other version has elsewhere.
        let guess = || vocabulary.misread_as(&seen).or_else(|| vocabulary.parted(&seen));
        let likely = expected.is_empty().then(guess).flatten();
        let is_guessed = likely.is_some();
        let expected = likely.unwrap_or(expected);
        // A full stop that came or went, where the next word changed its case, is a sentence that
        // was joined or parted.
        let moves_stop =
            seen.ends_with('.') != expected.ends_with('.') && recased.contains(&words.end);
        let is_forgeable = is_other_numeral(&seen, &expected)
            || is_other_lettered_label(&seen, &expected)
            || is_address(&expected);
        let needed = if is_forgeable {
            LOOKS.len()
        } else if is_other_figure(&seen, &expected) {
            LOOKS_FOR_A_FIGURE
        } else {
            1
        };
        cases.push(Case {
            scan,
            words: own.iter().map(|word| word.word).collect(),
            is_no_word,
            is_guessed,
            is_delicate: is_forgeable || moves_stop || is_guessed,
            seen,
            expected,
            needed,
            upheld: 0,
            readings: Vec::new(),
        });
    }
    cases
}

/// Of a word that is broken across two pages, the half that differs.
fn on_one_page(suspect: Suspect, located: &[Located], text: &str) -> Suspect {
    let [upper, lower] = &located[suspect.words.clone()] else { return suspect };
    let is_broken = upper.scan != lower.scan;
    let [upper, lower] = [upper, lower].map(|word| plain(&text[word.span.clone()]));
    let Some(beginning) = upper.strip_suffix('-').filter(|_| is_broken) else { return suspect };
    let Suspect { words: Range { start, end }, expected } = &suspect;
    if let Some(rest) = expected.strip_prefix(beginning) {
        Suspect { words: start + 1..*end, expected: rest.to_owned() }
    } else if let Some(rest) = expected.strip_suffix(&lower) {
        Suspect { words: *start..start + 1, expected: format!("{rest}-") }
    } else {
        suspect
    }
}

/// One well-formed figure for another is what a changed value looks like.
fn is_other_figure(seen: &str, expected: &str) -> bool {
    let own = figures(seen);
    !own.is_empty() && own != figures(expected) && !look_alike(seen, expected)
}

/// `(e)` for `(c)` is a renumbering, however alike the two look.
fn is_other_lettered_label(seen: &str, expected: &str) -> bool {
    let letter = |label: &str| {
        let letter: char = label.strip_suffix([')', '.'])?.trim_start_matches('(').parse().ok()?;
        letter.is_alphabetic().then(|| letter.to_ascii_lowercase())
    };
    letter(seen).zip(letter(expected)).is_some_and(|(own, other)| own != other)
}

/// A recogniser miscounts the strokes of a numeral at one look or another.
fn is_other_numeral(seen: &str, expected: &str) -> bool {
    numeral(seen).zip(numeral(expected)).is_some_and(|(own, other)| own != other)
}

#[test]
fn another_letter_as_a_label_is_told_from_a_misread_word() {
    assert!(is_other_lettered_label("(e)", "(c)") && is_other_lettered_label("b.", "h."));
    assert!(!is_other_lettered_label("(C)", "(c)") && !is_other_lettered_label("fee.", "fec."));
}
