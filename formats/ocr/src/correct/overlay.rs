//! Settles the cases that the recogniser left open, by the shapes of the scan's own letters.

use onediff_pages::{Located, Scan, ScannedWord};
use rayon::prelude::*;

use super::case::Case;
use super::imprint::Imprint;
use super::likeness::{core, dots, figures, is_label, is_same_figure, is_weighty};
use super::typecase::{Rest, Typecase};
use crate::page::Evidence;

/// The most pages that letters are cut from.
const PAGES: usize = 8;
/// Two prints of one letter differ in so many pixels, so a smaller lead says nothing.
const MARGIN: u32 = 12;

/// The letters of the `agreed` words, from pages that are spread over the file.
pub(super) fn typecase(agreed: &[&Located], scans: &[Scan], evidence: &[Evidence]) -> Typecase {
    let pages: Vec<_> = agreed.chunk_by(|a, b| a.scan == b.scan).collect();
    let sample = pages.par_iter().step_by(pages.len().div_ceil(PAGES).max(1));
    let cut: Vec<_> =
        sample.map(|page| imprints(page, &scans[page[0].scan], &evidence[page[0].scan])).collect();
    Typecase::new(cut.iter().flatten().map(|(text, ink)| (*text, ink)))
}

fn imprints<'s>(
    agreed: &[&Located],
    scan: &'s Scan,
    evidence: &Evidence,
) -> Vec<(&'s str, Imprint)> {
    let picture = evidence.picture.unpack();
    let words = agreed.iter().map(|located| &scan.words[located.word]);
    words
        .filter_map(|word| {
            Some((&*word.text, Imprint::cut(&picture, evidence.ink, word, evidence.scale)?))
        })
        .collect()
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
        let first = &words[case.words[0]];
        let last = &words[case.words[case.words.len() - 1]];
        if first.baseline != last.baseline || first.left > last.left {
            continue;
        }
        let whole = ScannedWord { right: last.right, ..first.clone() };
        let Some(ink) = Imprint::cut(&picture, evidence.ink, &whole, evidence.scale) else {
            continue;
        };
        let seen = case.words.iter().map(|&word| &*words[word].text).collect::<Vec<_>>().join(" ");
        let size = first.size * evidence.scale as f32;
        let mut texts = vec![case.expected.clone()];
        // A clause that was renumbered has a label that is in neither reading.
        if is_label(&case.expected) {
            let label = typecase.figure(&ink, size);
            if is_label(&label) && label != seen {
                texts.push(label);
            }
        }
        let is_no_word = case.is_no_word && !case.is_delicate;
        if let Some(text) =
            texts.into_iter().find(|text| is_shown(typecase, text, &seen, is_no_word, &ink, size))
        {
            case.expected = text;
            case.needed = 0;
        }
    }
}

/// Whether `text` covers the ink but for one speck, and clearly better than what was `seen`.
fn is_shown(
    typecase: &Typecase,
    text: &str,
    seen: &str,
    is_no_word: bool,
    ink: &Imprint,
    size: f32,
) -> bool {
    let Some(fit) = typecase.fit(text, ink, size) else { return false };
    let is_same_number = figures(text) == figures(seen);
    let is_covered = match fit.rest {
        Rest::Nothing => true,
        // A speck can be all that tells one digit from another, and one on the baseline may be a
        // decimal point.
        Rest::Speck { touches, is_low } => {
            (is_same_number || !touches) && !(is_low && text.contains(char::is_numeric))
        }
        Rest::More => false,
    };

    if !is_covered {
        return false;
    } else if is_same_figure(seen, text) {
        return true;
    }
    let Some(rival) = typecase.fit(seen, ink, size) else {
        return is_unlikely(seen, text, is_no_word);
    };
    let leaves_no_more = fit.rest == Rest::Nothing || rival.rest != Rest::Nothing;
    fit.cost + MARGIN < rival.cost && leaves_no_more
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
    use super::is_shown;
    use crate::correct::imprint::{BASELINE, Imprint};
    use crate::correct::typecase::{Rest, Typecase};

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
        let inks: Vec<Imprint> = samples.iter().map(|text| print(text)).collect();
        Typecase::new(samples.iter().copied().zip(&inks))
    }

    fn shows(printed: &str, expected: &str, seen: &str) -> bool {
        is_shown(&typecase(&["138", "Lec", "c.,-"]), expected, seen, true, &print(printed), SIZE)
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
    fn a_label_is_spelt_from_its_ink() {
        assert_eq!(typecase(&["138.,"]).figure(&print("8.3·"), SIZE), "8.3");
    }

    #[test]
    fn a_letter_that_once_had_the_wrong_name_is_no_sample() {
        let (right, wrong) = (print("c"), print("e"));
        let typecase =
            Typecase::new([&right; 30].into_iter().chain([&wrong]).map(|ink| ("c", ink)));
        assert!(typecase.fit("c", &wrong, SIZE).is_none_or(|fit| fit.rest != Rest::Nothing));
    }
}
