//! Corrects the words of a scan that a closer look shows to be the other version's.
//!
//! A case is closed by its letters alone if it can be, then by showing it to the recogniser again,
//! and last by laying the scan's own letters over its ink.

mod case;
mod imprint;
mod labels;
mod likeness;
mod logos;
mod look;
mod overlay;
mod printed;
mod series;
mod suspects;
mod typecase;
mod values;
mod vocabulary;

use std::cell::OnceCell;

use onediff_compare::Comparison;
use onediff_model::{Side, Span};
use onediff_pages::{Located, Scan, ScannedWord};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::case::{Case, LOOKS};
use self::labels::LABEL_GAP;
pub(crate) use self::labels::restore_labels;
pub(crate) use self::likeness::may_be_misread;
use self::likeness::{
    core, has_one_other_letter, ink, is_address, is_dusty, is_same_figure, is_weighty, look_alike,
    plain,
};
use self::suspects::Suspect;
use self::typecase::Typecase;
use self::values::{is_other_value, moves_apostrophe};
use crate::Error;

use crate::page::{Evidence, strips};
use crate::recogniser::{CERTAIN, Reader};

/// The confidence of a word that further looks left in doubt.
const DOUBTED: f32 = 0.0;
/// From this confidence a dash that stands alone is print, and no speck.
const SURE_DASH: f32 = 85.0;
/// From this confidence a comma, hyphen or quotation mark at a word is print.
const SURE_SIGN: f32 = 90.0;
/// From this confidence a word that the other version has nowhere is a new word.
const SURE_WORD: f32 = 94.0;
/// From this confidence a well-formed value is what the page says.
const SURE_VALUE: f32 = 85.0;
/// With one letter changed, a name or number of so many letters is seldom another, as "Clark" and
/// "Clerk" are.
const LONG_WORD: usize = 7;
/// What a recogniser makes of a speck.
const SPECKS: &str = ".,'\"_|~-:;·°*";
const BULLETS: [char; 6] = ['•', '●', '◦', '○', '▪', '■'];
/// The most characters that a recogniser makes of a bullet.
const BULLET_READING: usize = 2;

/// The scan, the first word and the other version's text of each case so far.
pub(crate) type Heard = FxHashSet<(usize, usize, String)>;

pub(crate) struct Corrector<'a> {
    pub scans: &'a mut [Scan],
    pub evidence: &'a mut [Evidence],
    pub reader: Reader<'a>,
    pub heard: &'a mut Heard,
}

impl Corrector<'_> {
    /// Corrects the words on `side`, and says how many misreadings there were.
    pub fn correct(
        &mut self,
        comparison: &Comparison,
        side: Side,
        located: &[Located],
    ) -> Result<usize, Error> {
        let spans: Vec<Span> = located.iter().map(|word| word.span.clone()).collect();
        let suspects = suspects::find(comparison, side, &spans);
        let agreed = agreed(located, &suspects);
        let mut cases = case::cases(comparison, side, located, suspects);
        // Dust may make a letter, but not a word.
        cases.retain(|case| !case.expected.is_empty() || core(&case.seen).chars().count() <= 1);
        cases.retain(|case| self.heard.insert((case.scan, case.words[0], case.expected.clone())));
        for case in cases.extract_if(.., |case| case.may_be_two_words()).collect::<Vec<_>>() {
            if overlay::has_space(&case, &self.scans[case.scan].words, &self.evidence[case.scan]) {
                self.replace(&case, &case.expected);
            }
        }
        let mut sure: Vec<Case> = cases.extract_if(.., |case| self.is_sure_change(case)).collect();
        for case in cases.iter_mut().filter(|case| self.is_evident(case)) {
            case.needed = 0;
        }
        let typecase = OnceCell::new();
        self.look_again(&mut cases)?;
        self.keep_printed_signs(&mut cases);
        self.lay_letters_over(&mut cases, &agreed, &typecase);
        let overruled = self.review(&mut sure, &agreed, &typecase)?;
        for case in &cases {
            self.apply(case);
        }
        let logos = logos::restore(&logos::missing(comparison, side), self.scans, self.evidence);
        Ok(logos + overruled + cases.iter().filter(|case| !case.is_open()).count())
    }

    /// Corrects the sure changes that both the looks and the ink contradict, and says how many there
    /// were. One of the two only casts doubt.
    fn review(
        &mut self,
        cases: &mut [Case],
        agreed: &[&Located],
        typecase: &OnceCell<Typecase>,
    ) -> Result<usize, Error> {
        cases.iter_mut().for_each(|case| case.is_delicate = true);
        self.look_again(cases)?;
        let by_looks: Vec<bool> = cases.iter().map(|case| !case.is_open()).collect();
        cases.iter_mut().for_each(|case| case.needed = 1);
        self.lay_letters_over(cases, agreed, typecase);
        let mut overruled = 0;
        for (case, by_looks) in cases.iter().zip(by_looks) {
            let by_ink = !case.is_open();
            if by_looks && by_ink {
                self.replace(case, &case.expected);
                overruled += 1;
            } else if by_looks || by_ink {
                self.doubt(case);
            }
        }
        Ok(overruled)
    }

    /// Whether a value or a possessive was read with confidence, and differs from the other
    /// version's. That version may settle a doubtful letter, but not such a digit, sign, point or
    /// space.
    fn is_sure_change(&self, case: &Case) -> bool {
        let words = &self.scans[case.scan].words;
        let confidences = &self.evidence[case.scan].confidences;
        let seen: Vec<&str> = case.words.iter().map(|&word| &*words[word].text).collect();
        let seen = seen.join(" ");
        // A clause's number is no value, and its point is often lost.
        case.words.iter().all(|&word| confidences[word] >= SURE_VALUE)
            && !self.is_clause_number(case)
            && (is_other_value(&seen, &case.expected)
                || moves_apostrophe(&case.seen, &plain(&case.expected)))
    }

    fn is_clause_number(&self, case: &Case) -> bool {
        let words = &self.scans[case.scan].words;
        let first = case.words[0];
        let opens_line = first == 0 || words[first - 1].baseline != words[first].baseline;
        let before_capital = words
            .get(case.words[case.words.len() - 1] + 1)
            .is_none_or(|next| !next.text.starts_with(char::is_lowercase));
        opens_line && before_capital && case.expected.chars().all(|c| c.is_numeric() || c == '.')
    }

    /// Whether a clause's number has a comma for its point, and hangs before its text.
    fn is_label_with_comma(&self, case: &Case) -> bool {
        let words = &self.scans[case.scan].words;
        let last = case.words[case.words.len() - 1];
        let hangs = words.get(last + 1).is_some_and(|next| {
            next.baseline == words[last].baseline
                && next.left - words[last].right > LABEL_GAP * next.size
        });
        hangs && self.is_clause_number(case) && case.seen.replace(',', ".") == case.expected
    }

    /// Whether no look is needed: the ink is the same, a speck or a bullet was read, or a plain
    /// word became no word.
    fn is_evident(&self, case: &Case) -> bool {
        let seen = &case.seen;
        let expected = &plain(&case.expected);
        if ink(seen) == ink(expected) || self.is_label_with_comma(case) {
            return true;
        } else if case.is_delicate {
            return false;
        }
        let confidences = &self.evidence[case.scan].confidences;
        let confidence = case.words.iter().map(|&word| confidences[word]).fold(CERTAIN, f32::min);
        let is_dash = seen.contains('-') && confidence >= SURE_DASH;
        let is_speck = expected.is_empty() && !is_dash && seen.chars().all(|c| SPECKS.contains(c));
        if is_speck || is_bullet(seen, expected) || is_dusty(seen, expected, confidence < SURE_SIGN)
        {
            return true;
        }
        let is_no_word = case.is_no_word && confidence < SURE_WORD;
        is_no_word && look_alike(seen, expected) && !is_weighty(expected)
    }

    fn look_again(&self, cases: &mut [Case]) -> Result<(), Error> {
        for look in LOOKS {
            // A recogniser leans to common words, so it would bear out many a wrong guess.
            let mut open: Vec<&mut Case> =
                cases.iter_mut().filter(|case| case.is_open() && !case.is_guessed).collect();
            open.sort_by_key(|case| case.scan);
            open.par_chunks_mut(strips::BATCH).try_for_each(|batch| {
                look::look(batch, look, self.scans, self.evidence, self.reader)
            })?;
        }
        // In many faces an l is a 1. Every look has then seen the same, and none has seen another
        // figure.
        for case in cases.iter_mut().filter(|case| case.is_upheld_by_every_look()) {
            if !case.is_delicate && is_same_figure(&case.seen, &plain(&case.expected)) {
                case.needed = 0;
            }
        }
        Ok(())
    }

    fn keep_printed_signs(&self, cases: &mut [Case]) {
        let closed = cases.iter_mut().filter(|case| !case.is_open());
        let mut signed: Vec<&mut Case> =
            closed.filter(|case| printed::adds_sign(&case.seen, &case.expected)).collect();
        signed.sort_by_key(|case| case.scan);
        signed.par_chunk_by_mut(|a, b| a.scan == b.scan).for_each(|page| {
            let scan = page[0].scan;
            overlay::keep_printed_signs(page, &self.scans[scan].words, &self.evidence[scan]);
        });
    }

    fn lay_letters_over(
        &self,
        cases: &mut [Case],
        agreed: &[&Located],
        typecase: &OnceCell<Typecase>,
    ) {
        let mut open: Vec<&mut Case> =
            cases.iter_mut().filter(|case| case.is_open() && !is_address(&case.expected)).collect();
        if open.is_empty() {
            return;
        }
        let typecase =
            typecase.get_or_init(|| overlay::typecase(agreed, self.scans, self.evidence));
        open.sort_by_key(|case| case.scan);
        open.par_chunk_by_mut(|a, b| a.scan == b.scan).for_each(|page| {
            let scan = page[0].scan;
            overlay::overlay(typecase, page, &self.scans[scan].words, &self.evidence[scan]);
        });
    }

    /// Corrects the words of a case that is closed, and casts doubt on those of one that is unsure.
    fn apply(&mut self, case: &Case) {
        if !case.is_open() {
            return self.replace(case, &case.expected);
        } else if case.is_guessed {
            return;
        }
        if let Some(figure) = case.third_figure() {
            self.replace(case, figure);
        }
        // A speck can spoil one letter for every look, as it makes "Nevember" of "November".
        let is_spoilt = case.is_no_word
            && has_one_other_letter(&case.seen, &case.expected)
            && (!is_weighty(&case.expected) || core(&case.expected).chars().count() >= LONG_WORD);
        let is_sure_change =
            case.is_upheld_by_every_look() && !look_alike(&case.seen, &case.expected) && !is_spoilt;
        if !is_sure_change {
            self.doubt(case);
        }
    }

    fn doubt(&mut self, case: &Case) {
        for &word in &case.words {
            self.evidence[case.scan].confidences[word] = DOUBTED;
        }
    }

    /// Puts `text` in the first word on each line of the case, broken where the scan breaks it.
    fn replace(&mut self, case: &Case, text: &str) {
        let words = &mut self.scans[case.scan].words;
        let lines = case.lines(words);
        let mut rest = text.chars().peekable();
        for (index, line) in lines.iter().enumerate() {
            let mut seen = String::new();
            let mut left = f32::MAX;
            let mut right = f32::MIN;
            for &word in *line {
                seen += &std::mem::take(&mut words[word].text);
                left = left.min(words[word].left);
                right = right.max(words[word].right);
            }
            let is_last = index + 1 == lines.len();
            let kept =
                if is_last { usize::MAX } else { seen.trim_end_matches('-').chars().count() };
            let mut text: String = rest.by_ref().take(kept).collect();
            if !is_last && seen.ends_with('-') {
                // The hyphen at the end of the line may be the text's own.
                rest.next_if_eq(&'-');
                text.push('-');
            }
            words[line[0]] = ScannedWord { text, left, right, ..words[line[0]] };
            self.evidence[case.scan].confidences[line[0]] = CERTAIN;
        }
    }
}

fn is_bullet(seen: &str, expected: &str) -> bool {
    let may_be_bullet = seen.chars().count() <= BULLET_READING && !seen.contains(char::is_numeric);
    may_be_bullet && expected.chars().count() == 1 && expected.contains(BULLETS)
}

/// The words that are under no suspicion, in the order of the scans.
fn agreed<'w>(located: &'w [Located], suspects: &[Suspect]) -> Vec<&'w Located> {
    let mut is_agreed = vec![true; located.len()];
    for suspect in suspects {
        is_agreed[suspect.words.clone()].fill(false);
    }
    let mut agreed: Vec<&Located> =
        (0..located.len()).filter(|&at| is_agreed[at]).map(|at| &located[at]).collect();
    agreed.sort_unstable_by_key(|word| (word.scan, word.word));
    agreed
}
