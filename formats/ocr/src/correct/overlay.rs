//! Settles the cases that the recogniser left open, by the shapes of the scan's own letters.

use std::ops::Range;

use onediff_pages::{Located, Scan, ScannedWord};
use rayon::prelude::*;

use super::case::Case;
use super::imprint::Imprint;
use super::likeness::{core, dots, figures, is_label, is_same_figure, is_weighty, look_alike};
use super::printed::has_added_sign;
use super::typecase::{Rest, Sample, Typecase};
use crate::page::Evidence;

/// The most pages that letters are cut from.
const PAGES: usize = 8;
/// Two prints of one letter differ in so many pixels, so a smaller lead says nothing.
const MARGIN: u32 = 12;
/// The narrowest space between words, in ems.
const SPACE: f32 = 0.22;

/// The letters of the `agreed` words, from pages that are spread over the file.
pub(super) fn typecase(agreed: &[&Located], scans: &[Scan], evidence: &[Evidence]) -> Typecase {
    let pages: Vec<_> = agreed.chunk_by(|a, b| a.scan == b.scan).collect();
    let sample = pages.par_iter().step_by(pages.len().div_ceil(PAGES).max(1));
    let samples: Vec<Sample<'_>> = sample
        .flat_map_iter(|page| samples(page, &scans[page[0].scan], &evidence[page[0].scan]))
        .collect();
    Typecase::new(&samples)
}

fn samples<'s>(agreed: &[&Located], scan: &'s Scan, evidence: &Evidence) -> Vec<Sample<'s>> {
    let picture = evidence.picture.unpack();
    let sample = |word: &'s ScannedWord| {
        let ink = Imprint::cut(&picture, evidence.ink, word, evidence.scale)?;
        Some(Sample { text: &word.text, ink, size: word.size * evidence.scale as f32 })
    };
    agreed.iter().filter_map(|located| sample(&scan.words[located.word])).collect()
}

/// Closes each of the cases, all of one page, whose ink is not what was seen but a text that is
/// known.
pub(super) fn overlay(
    typecase: &Typecase,
    cases: &mut [&mut Case],
    words: &[ScannedWord],
    evidence: &Evidence,
) {
    let picture = evidence.picture.unpack();
    for case in cases {
        let Some((whole, expected)) = disputed_line(case, words) else { continue };
        let Some(ink) = Imprint::cut(&picture, evidence.ink, &whole, evidence.scale) else {
            continue;
        };
        let print = Print {
            typecase,
            ink,
            size: whole.size * evidence.scale as f32,
            seen: &whole.text,
            is_no_word: case.is_no_word,
            is_delicate: case.is_delicate,
        };
        if print.shows(&expected) {
            case.needed = 0;
        } else if is_label(&case.expected) {
            // A clause that was renumbered has a label that is in neither reading.
            let label = typecase.figure(&print.ink, print.size);
            if is_label(&label) && label != whole.text && print.shows(&label) {
                case.expected = label;
                case.needed = 0;
            }
        }
    }
}

/// Opens again each of the cases, all of one page, whose added sign is print.
pub(super) fn keep_printed_signs(
    cases: &mut [&mut Case],
    words: &[ScannedWord],
    evidence: &Evidence,
) {
    let picture = evidence.picture.unpack();
    for case in cases {
        let Some((whole, expected)) = disputed_line(case, words) else { continue };
        // A leading point has a whole space before it, and a speck lies within one.
        let is_crowded = words[..case.words[0]].last().is_some_and(|before| {
            before.baseline == whole.baseline && whole.left - before.right < SPACE * whole.size
        });
        if is_crowded && whole.text.strip_prefix('.') == Some(&expected) {
            continue;
        }
        let size = whole.size * evidence.scale as f32;
        let ink = Imprint::cut(&picture, evidence.ink, &whole, evidence.scale);
        if ink.is_some_and(|ink| has_added_sign(&whole.text, &expected, &ink, size)) {
            case.needed = 1;
        }
    }
}

/// Whether the ink of a case's one word has the gap of a space.
pub(super) fn has_space(case: &Case, words: &[ScannedWord], evidence: &Evidence) -> bool {
    let word = &words[case.words[0]];
    let ink = Imprint::cut(&evidence.picture.unpack(), evidence.ink, word, evidence.scale);
    ink.is_some_and(|ink| ink.has_space(word.size * evidence.scale as f32))
}

/// The one of `labels` that a hanging word's ink shows better than its own text.
pub(super) fn label_shown(
    typecase: &Typecase,
    word: &ScannedWord,
    labels: &[String],
    evidence: &Evidence,
) -> Option<String> {
    let ink = Imprint::cut(&evidence.picture.unpack(), evidence.ink, word, evidence.scale)?;
    let size = word.size * evidence.scale as f32;
    let fit = |text: &str| typecase.fit(text, 0..text.len(), &ink, size);
    let fits = labels.iter().filter_map(|label| Some((fit(label)?, label)));
    let (best, label) = fits.min_by_key(|(fit, _)| fit.cost)?;
    let is_shown = match (best.rest, fit(&word.text)) {
        (Rest::More, _) => false,
        (_, Some(rival)) => best.cost + MARGIN < rival.cost,
        // What touches a 3 may be the rest of an 8 of which there is no sample.
        (Rest::Specks { touches: true, .. }, None) => {
            figures(&word.text).chars().all(|digit| typecase.knows(digit, size))
        }
        (_, None) => true,
    };
    is_shown.then(|| label.clone())
}

/// The words of a case as one, and the other version's text for them. Of a word that is broken at
/// the end of a line, it is the part that differs.
fn disputed_line(case: &Case, words: &[ScannedWord]) -> Option<(ScannedWord, String)> {
    let as_one = |line: &[usize]| {
        let texts: Vec<&str> = line.iter().map(|&word| &*words[word].text).collect();
        let right = words[line[line.len() - 1]].right;
        let whole = ScannedWord { text: texts.join(" "), right, ..words[line[0]] };
        (whole.left < whole.right).then_some(whole)
    };
    match case.lines(words)[..] {
        [line] => Some((as_one(line)?, case.expected.clone())),
        [upper, lower] => {
            let (upper, lower) = (as_one(upper)?, as_one(lower)?);
            if let Some(rest) = case.expected.strip_prefix(upper.text.strip_suffix('-')?) {
                return Some((lower, rest.to_owned()));
            }
            let beginning = case.expected.strip_suffix(&lower.text)?;
            Some((upper, format!("{beginning}-")))
        }
        _ => None,
    }
}

/// The positions of the characters of `text` that are not in the beginning or end that it shares
/// with `other`.
fn disputed(text: &str, other: &str) -> Range<usize> {
    let length = text.chars().count();
    let start = text.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
    let end = text.chars().rev().zip(other.chars().rev()).take_while(|(a, b)| a == b).count();
    // In "all" for "al", the one l is not both beginning and end.
    let shared = length.min(other.chars().count());
    start..length - end.min(shared - start)
}

/// The ink of a case, and what the recogniser made of it.
struct Print<'a> {
    typecase: &'a Typecase,
    ink: Imprint,
    /// The font size, in pixels.
    size: f32,
    seen: &'a str,
    is_no_word: bool,
    is_delicate: bool,
}

impl Print<'_> {
    /// Whether `text` covers the ink but for specks, and better than what was seen.
    fn shows(&self, text: &str) -> bool {
        let Print { typecase, ink, size, seen, .. } = self;
        let Some(fit) = typecase.fit(text, disputed(text, seen), ink, *size) else { return false };
        let is_same_number = figures(text) == figures(seen);
        let is_covered = match fit.rest {
            Rest::Nothing => true,
            // A speck can be all that tells one digit from another, and one on the baseline may be
            // a decimal point.
            Rest::Specks { touches, is_low, .. } => {
                (is_same_number || !touches) && !(is_low && text.contains(char::is_numeric))
            }
            Rest::More => false,
        };
        if !is_covered {
            return false;
        } else if is_same_figure(seen, text) {
            return true;
        }
        let Some(rival) = typecase.fit(seen, disputed(seen, text), ink, *size) else {
            let is_no_word = self.is_no_word && !self.is_delicate;
            return self.is_refuted(text, fit.rest) || is_unlikely(seen, text, is_no_word);
        };
        // On a fax a full stop and a comma have the same ink. No sentence was joined, or the case
        // would be delicate.
        let is_stop =
            text.strip_suffix('.').is_some_and(|word| seen.strip_suffix(',') == Some(word));
        if is_stop && !self.is_delicate {
            return fit.cost < rival.cost + MARGIN;
        }
        let leaves_no_more = fit.rest == Rest::Nothing || rival.rest != Rest::Nothing;
        let leaves_less = rival.rest == Rest::More || rival.rest.specks() > fit.rest.specks();
        let lead = if leaves_less { 0 } else { MARGIN };
        fit.cost + lead < rival.cost && leaves_no_more
    }

    /// Whether what was seen would have fitted, had it been printed. `text` leaves `rest`.
    fn is_refuted(&self, text: &str, rest: Rest) -> bool {
        let disputed = disputed(self.seen, text);
        let mut own = self.seen.chars().take(disputed.end).skip(disputed.start);
        let added_dots = dots(self.seen).saturating_sub(dots(text));
        let specks = rest.specks();
        // An umlaut has two dots, and a capital is higher than its small letter.
        let lacks_ink = added_dots > specks
            || specks == 0 && look_alike(self.seen, text) && figures(text) == figures(self.seen);
        !self.is_delicate
            && !disputed.is_empty()
            && (lacks_ink || own.all(|c| c == ' ' || self.typecase.knows(c, self.size)))
    }
}

/// Whether `seen`, which fits the ink nowhere, gives way to `text`. It may not fit only because the
/// scan has no sample of one of its letters.
fn is_unlikely(seen: &str, text: &str, is_no_word: bool) -> bool {
    let seen_letters = core(seen);
    let letters = core(text);
    let is_longer = seen_letters.len() > letters.len() && seen_letters.contains(&letters);
    let is_other_word = !is_no_word && seen_letters != letters && figures(seen).is_empty();
    let may_be_dot = dots(seen) > dots(text);
    let is_harmless =
        is_no_word && !is_weighty(text) || is_label(text) && figures(text) == figures(seen);
    !is_longer && !is_other_word && (!may_be_dot || is_harmless)
}

#[cfg(test)]
mod tests {
    use super::Print;
    use crate::correct::imprint::{BASELINE, Imprint};
    use crate::correct::typecase::{Rest, Sample, Typecase};

    const SIZE: f32 = 44.0;

    /// Columns of nine dots, each four pixels square. The lowest bit is the top, and the last two
    /// are the tail.
    fn dots_of(character: char) -> &'static [u16] {
        match character {
            '1' => &[0x42, 0x7F, 0x40],
            '3' => &[0x49, 0x49, 0x49, 0x7F],
            '8' => &[0x7F, 0x49, 0x49, 0x7F],
            'c' => &[0x7C, 0x44, 0x44, 0x44],
            'e' => &[0x7C, 0x54, 0x54, 0x5C],
            'é' => &[0x7C, 0x54, 0x55, 0x5C],
            'L' => &[0x7F, 0x40, 0x40, 0x40],
            '.' => &[0x40],
            ',' => &[0x1C0],
            '-' => &[0x10, 0x10, 0x10],
            '·' => &[0x10],
            _ => &[0],
        }
    }

    fn print(text: &str) -> Imprint {
        let column = |dots: u16| {
            (0..36)
                .filter(|row| dots >> (row / 4) & 1 == 1)
                .fold(0, |all, row| all | 1 << (BASELINE - 28 + row))
        };
        let columns = text
            .chars()
            .flat_map(|own| dots_of(own).iter().chain(&[0]))
            .flat_map(|&dots| [column(dots); 4]);
        Imprint([vec![0; SIZE as usize], columns.collect(), vec![0; SIZE as usize]].concat())
    }

    fn typecase(samples: &[&str]) -> Typecase {
        let samples = samples.iter().map(|text| Sample { text, ink: print(text), size: SIZE });
        Typecase::new(&samples.collect::<Vec<_>>())
    }

    fn shows(printed: &str, expected: &str, seen: &str) -> bool {
        shows_among(&["138", "Lec", "c.,-"], printed, expected, seen)
    }

    fn shows_among(samples: &[&str], printed: &str, expected: &str, seen: &str) -> bool {
        let (typecase, ink) = (&typecase(samples), print(printed));
        Print { typecase, ink, size: SIZE, seen, is_no_word: true, is_delicate: false }
            .shows(expected)
    }

    #[test]
    fn ink_that_spells_the_other_version_overrules_the_recogniser() {
        for (printed, expected, seen) in [
            ("31", "31", "81"),
            ("3.1", "3.1", "31"),
            ("Lee·Lec", "Lee Lec", "Lee-Lec"),
            ("·", "", "+"),
        ] {
            assert!(shows(printed, expected, seen), "{printed}");
        }
    }

    #[test]
    fn a_change_of_one_stroke_or_dot_stays_however_it_was_read() {
        let changes = [
            ("81", "31"),
            ("31", "81"),
            ("3.1", "31"),
            ("31", "3.1"),
            (".3", "3"),
            ("3,1", "3.1"),
            ("Lee", "Lec"),
            ("Lec,", "Lec"),
            ("Le-Le", "Le Le"),
        ];
        for (printed, expected) in changes {
            assert!(
                !shows(printed, expected, printed) && !shows(printed, expected, "?"),
                "{printed}"
            );
        }
        assert!(!shows("Lée", "Lee", "Lée"), "an accent of which there is no sample");
    }

    #[test]
    fn only_the_letters_in_dispute_need_a_sample() {
        assert!(shows_among(&["ec"], "Lee", "Lee", "Lec"));
        assert!(!shows_among(&["ec"], "Lec", "Lee", "Lec"));
        assert_eq!([super::disputed("all", "al"), super::disputed("fee", "foe")], [2..3, 1..2]);
    }

    #[test]
    fn an_added_sign_is_print_if_it_is_larger_than_a_speck_or_a_decimal_point() {
        let has =
            |printed, seen, expected| super::has_added_sign(seen, expected, &print(printed), SIZE);
        for (seen, expected) in
            [("-", ""), ("-31", "31"), (".31", "31"), ("3.1", "31"), ("Lee,", "Lee")]
        {
            assert!(has(seen, seen, expected), "{seen}");
        }
        for (printed, seen, expected) in [
            ("·", "-", ""),
            ("·31", "-31", "31"),
            ("3·1", "3.1", "31"),
            ("·Le-Le", "'Le-Le", "Le-Le"),
        ] {
            assert!(!has(printed, seen, expected), "{seen}");
        }
    }

    #[test]
    fn a_space_is_a_gap_much_wider_than_those_between_letters() {
        assert!(print("Lee Lec").has_space(SIZE) && !print("LeeLec").has_space(SIZE));
    }

    #[test]
    fn a_label_is_spelt_from_its_ink() {
        assert_eq!(typecase(&["138.,"]).figure(&print("8.3·"), SIZE), "8.3");
    }

    #[test]
    fn a_letter_that_once_had_the_wrong_name_is_no_sample() {
        let (right, wrong) = (print("c"), print("e"));
        let inks = [&right; 30].into_iter().chain([&wrong]);
        let samples = inks.map(|ink| Sample { text: "c", ink: ink.clone(), size: SIZE });
        let typecase = Typecase::new(&samples.collect::<Vec<_>>());
        assert!(typecase.fit("c", 0..1, &wrong, SIZE).is_none_or(|fit| fit.rest != Rest::Nothing));
    }
}
