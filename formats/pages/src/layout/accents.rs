//! Puts accents and vowel marks, which are painted as glyphs of their own, with their letters.

use std::ops::RangeInclusive;

use unicode_normalization::char::{canonical_combining_class, compose, is_combining_mark};

use crate::page::Glyph;

/// From the first Hebrew accent to the last Arabic one.
const VOWEL_MARKS: RangeInclusive<char> = '\u{591}'..='\u{6ED}';
/// From Devanagari to Myanmar.
const SYLLABIC: RangeInclusive<char> = '\u{900}'..='\u{109F}';
/// The vowel signs that are typed after their consonants and shown before them.
const LEADING_VOWELS: &str = "\u{93F}\u{9BF}\u{9C7}\u{9C8}\u{A3F}\u{ABF}\u{B47}\u{BC6}\u{BC7}\u{BC8}\
    \u{D46}\u{D47}\u{D48}\u{DD9}\u{1031}";
/// Unicode's combining classes of the dot under a consonant, and of the sign that joins two.
const NUKTA: u8 = 7;
const VIRAMA: u8 = 9;
/// A mark has no advance, and its ink lies about this many ems to the right of its origin.
const INK_OFFSET: f32 = 0.15;

fn is_loose_vowel_mark(glyph: &Glyph) -> bool {
    VOWEL_MARKS.contains(&glyph.character)
        && is_combining_mark(glyph.character)
        && !glyph.has(Glyph::JOINED)
}

/// Puts each Arabic or Hebrew vowel mark after the letter that it stands over, which may be painted
/// before or after it.
pub(super) fn seat_vowel_marks(glyphs: &mut [Glyph]) {
    let mut from = 0;
    while let Some(start) = glyphs[from..].iter().position(is_loose_vowel_mark).map(|at| from + at)
    {
        let count =
            glyphs[start..].iter().take_while(|glyph| is_combining_mark(glyph.character)).count();
        let end = start + count;
        from = end;
        let ink = glyphs[start].middle().max(glyphs[start].left + INK_OFFSET * glyphs[start].size);
        let letters = [start.wrapping_sub(1), end]
            .into_iter()
            .filter(|&at| glyphs.get(at).is_some_and(|glyph| glyph.character.is_alphabetic()));
        let nearest = letters
            .min_by(|&a, &b| distance(&glyphs[a], ink).total_cmp(&distance(&glyphs[b], ink)));
        let Some(letter) = nearest else { continue };
        let Glyph { right, baseline, size, flags, .. } = glyphs[letter];
        for mark in &mut glyphs[start..end] {
            *mark =
                Glyph { left: right, right, baseline, size, flags: flags | Glyph::JOINED, ..*mark };
        }
        if letter == end {
            from +=
                1 + glyphs[end + 1..].iter().take_while(|glyph| glyph.has(Glyph::JOINED)).count();
            glyphs[start..from].rotate_left(end - start);
        }
    }
}

/// Makes one shape of each syllable of the scripts from Devanagari to Myanmar, with its signs in
/// the order in which they are typed.
pub(super) fn order_syllables(glyphs: &mut [Glyph]) {
    let mut at = 0;
    while let Some(found) = glyphs[at..].iter().position(is_loose_sign) {
        at += found;
        let length = if LEADING_VOWELS.contains(glyphs[at].character) {
            cluster_length(&glyphs[at + 1..])
        } else {
            0
        };
        if length > 0 {
            let (left, space) = (glyphs[at].left, glyphs[at].flags & Glyph::AFTER_SPACE);
            glyphs[at..=at + length].rotate_left(1);
            glyphs[at].left = left;
            glyphs[at].flags |= space;
            glyphs[at + 1..=at + length].iter_mut().for_each(|part| part.flags |= Glyph::JOINED);
        } else if at > 0 && glyphs[at - 1].character != ' ' {
            // A sign over or under a letter may begin to the right of the next one.
            glyphs[at].flags |= Glyph::JOINED;
        }
        at += length + 1;
    }
}

fn is_loose_sign(glyph: &Glyph) -> bool {
    SYLLABIC.contains(&glyph.character)
        && is_combining_mark(glyph.character)
        && !glyph.has(Glyph::JOINED)
}

/// How many glyphs the consonants at the start have that viramas bind together.
fn cluster_length(glyphs: &[Glyph]) -> usize {
    let is_letter =
        |glyph: &Glyph| SYLLABIC.contains(&glyph.character) && !is_combining_mark(glyph.character);
    let mut length = usize::from(glyphs.first().is_some_and(is_letter));
    while let Some(next) = glyphs.get(length).filter(|_| length > 0) {
        let is_bound = canonical_combining_class(glyphs[length - 1].character) == VIRAMA;
        if !(is_bound && is_letter(next)
            || matches!(canonical_combining_class(next.character), NUKTA | VIRAMA))
        {
            break;
        }
        length += 1;
    }
    length
}

fn distance(glyph: &Glyph, x: f32) -> f32 {
    (glyph.left - x).max(x - glyph.right)
}

/// The one glyph that two neighbours make, if one is a letter and the other its accent.
#[inline]
pub(super) fn composed(last: &Glyph, next: &Glyph) -> Option<Glyph> {
    // No accent comes before `^`, and those before `¨` are painted before their letter.
    if next.character < '¨' && last.character < '^' {
        return None;
    }
    accented(last, next).or_else(|| accented(next, last)).or_else(|| combined(last, next))
}

/// A letter with a spacing accent painted over it, as TeX sets `é`.
fn accented(letter: &Glyph, accent: &Glyph) -> Option<Glyph> {
    let mark = combining_form(accent.character)?;
    if !(letter.left..letter.right).contains(&accent.middle()) {
        return None;
    }
    let base = if letter.character == 'ı' { 'i' } else { letter.character };
    Some(Glyph { character: compose(base, mark)?, ..*letter })
}

/// A letter and the combining accent, or the voicing mark of a kana, that follows it.
fn combined(letter: &Glyph, mark: &Glyph) -> Option<Glyph> {
    if !matches!(mark.character, '\u{300}'..='\u{36F}' | '\u{3099}' | '\u{309A}') {
        return None;
    }
    Some(Glyph { character: compose(letter.character, mark.character)?, ..*letter })
}

fn combining_form(accent: char) -> Option<char> {
    match accent {
        '`' => Some('\u{300}'),
        '´' => Some('\u{301}'),
        '^' | 'ˆ' => Some('\u{302}'),
        '~' | '˜' => Some('\u{303}'),
        '¯' => Some('\u{304}'),
        '˘' => Some('\u{306}'),
        '˙' => Some('\u{307}'),
        '¨' => Some('\u{308}'),
        '˚' => Some('\u{30A}'),
        '˝' => Some('\u{30B}'),
        'ˇ' => Some('\u{30C}'),
        '¸' => Some('\u{327}'),
        '˛' => Some('\u{328}'),

        _ => None,
    }
}
