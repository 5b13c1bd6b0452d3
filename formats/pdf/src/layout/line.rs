//! Makes a line of text from fragments: spaces where there are gaps, accents on their letters, logical order.

use std::ops::Range;

use onediff_language::needs_no_space;
use onediff_model::typed_label;
use unicode_bidi::{BidiClass, BidiInfo, Level, bidi_class};
use unicode_normalization::char::{compose, is_combining_mark};

use super::fragment::Fragment;
use crate::page::{ASCENT, DESCENT, Glyph};

/// The narrowest gap, in ems, that is a space although none was painted.
const SPACE: f32 = 0.14;
/// The narrowest gap between fragments that is a tab.
const TAB: f32 = 1.4;

/// Which sheet of which page, both counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SheetId {
    pub page: u32,
    pub sheet: u32,
}

/// One line of one column or cell.
#[derive(Clone, Debug)]
pub(super) struct Line {
    /// In logical order, with spaces; never empty.
    pub glyphs: Vec<Glyph>,
    pub on: SheetId,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    /// The room, in points, between its end and the edge of its column.
    pub room: f32,
    pub is_right_to_left: bool,
}

impl Line {
    /// `fragments` must not be empty.
    pub fn join(mut fragments: Vec<Fragment>, on: SheetId) -> Line {
        fragments.sort_by(|a, b| a.left.total_cmp(&b.left));
        let main =
            fragments.iter().max_by_key(|fragment| fragment.glyphs.len()).unwrap_or(&fragments[0]);
        let (left, baseline, size) = (fragments[0].left, main.baseline, main.size);
        let count: usize = fragments.iter().map(|fragment| fragment.glyphs.len()).sum();
        let mut glyphs: Vec<Glyph> = Vec::with_capacity(count + count / 4 + 2);
        let mut right = left;
        for fragment in &fragments {
            let tracking = tracking(&fragment.glyphs);
            for (index, &glyph) in fragment.glyphs.iter().enumerate() {
                if let Some(last) = glyphs.last_mut() {
                    if (glyph.character >= '\u{A8}' || last.character >= '^')
                        && add_accent(last, &glyph)
                    {
                        right = right.max(glyph.right);
                        continue;
                    }
                    let gap = (glyph.left - right) / glyph.size.max(last.size);
                    let least =
                        match needs_no_space(glyph.character) || needs_no_space(last.character) {
                            true => 0.45,
                            false => SPACE,
                        };
                    let is_space = gap > least + tracking
                        || glyph.has(Glyph::AFTER_SPACE) && gap > 0.03
                        || index == 0 && gap < -0.5;
                    if is_space && !is_combining_mark(glyph.character) {
                        let character = if index == 0 && gap > TAB { '\t' } else { ' ' };
                        let flags = glyph.flags & last.flags & Glyph::STYLE;
                        glyphs.push(Glyph {
                            character,
                            left: right.min(glyph.left),
                            right: glyph.left,
                            baseline,
                            size,
                            flags,
                        });
                    }
                }
                right = if index == 0 { glyph.right } else { right.max(glyph.right) };
                glyphs.push(glyph);
            }
        }
        let right = fragments.iter().map(|fragment| fragment.right).fold(right, f32::max);
        let is_right_to_left =
            glyphs.iter().any(|glyph| is_right_to_left(glyph.character)) && reorder(&mut glyphs);
        Line { glyphs, on, left, right, baseline, size, room: 0.0, is_right_to_left }
    }

    pub fn text(&self) -> String {
        self.glyphs.iter().map(|glyph| glyph.character).collect()
    }

    pub fn top(&self) -> f32 {
        self.baseline - ASCENT * self.size
    }

    pub fn bottom(&self) -> f32 {
        self.baseline + DESCENT * self.size
    }

    pub fn first(&self) -> char {
        self.glyphs[0].character
    }

    pub fn last(&self) -> char {
        self.glyphs[self.glyphs.len() - 1].character
    }

    /// Whether it ends as a sentence or a list item does.
    pub fn ends_sentence(&self) -> bool {
        let is_closer =
            |glyph: &&Glyph| glyph.has(Glyph::NOTE) || "\"'”’)]）」".contains(glyph.character);
        self.glyphs
            .iter()
            .rfind(|glyph| !is_closer(glyph))
            .is_some_and(|glyph| ".:;!?。：；！？؟".contains(glyph.character))
    }

    /// How many glyphs its label has, if it opens with one.
    pub fn label(&self) -> Option<usize> {
        let mut opening = self.slice(0..self.glyphs.len().min(28));
        // No space need follow a label where none follows a word.
        if let Some(at) =
            opening.find(needs_no_space).filter(|&at| opening[..at].ends_with([')', '.']))
        {
            opening.insert(at, ' ');
        }
        // Two full stops make a clause number, whatever follows it.
        if let Some(at) = opening.find(' ').filter(|&at| opening[..at].matches('.').count() > 1) {
            opening.replace_range(at..=at, "\t");
        }
        let is_sign = is_bullet(self.first())
            && matches!(&self.glyphs[1..], [gap, next, ..] if gap.character.is_whitespace()
            && !next.has(Glyph::UNMAPPED) && (self.first() != 'o' || gap.right - gap.left > 0.7 * self.size));
        let count = if is_sign { 1 } else { opening[..typed_label(&opening)?].chars().count() };
        let (label, rest) = self.glyphs.split_at_checked(count)?;
        // A changed label is only a renumbering, so the first figure of a row must not pass for one.
        let is_figure = label
            .iter()
            .all(|glyph| glyph.character.is_numeric() || ".-–".contains(glyph.character))
            && label.last()?.character != '.';
        let has_words = rest
            .iter()
            .find(|glyph| glyph.character.is_alphanumeric())
            .is_none_or(|glyph| glyph.character.is_alphabetic())
            || rest.iter().filter(|glyph| glyph.character.is_alphabetic()).count() > 8;
        (!label.iter().any(|glyph| glyph.has(Glyph::NOTE)) && (has_words || !is_figure))
            .then_some(count)
    }

    /// The maximal stretches of glyphs that satisfy `belongs`.
    pub fn stretches(&self, belongs: impl Fn(&Glyph) -> bool) -> Vec<Range<usize>> {
        let mut stretches: Vec<Range<usize>> = Vec::new();
        for (index, _) in self.glyphs.iter().enumerate().filter(|(_, glyph)| belongs(glyph)) {
            match stretches.last_mut() {
                Some(last) if last.end == index => last.end += 1,
                _ => stretches.push(index..index + 1),
            }
        }
        stretches
    }

    pub fn slice(&self, range: Range<usize>) -> String {
        self.glyphs[range].iter().map(|glyph| glyph.character).collect()
    }
}

/// Arrows, shapes and signs that their font does not name; and Word's hollow bullet. A tick or a box says more.
fn is_bullet(character: char) -> bool {
    matches!(character, 'o' | '\u{2190}'..='\u{21FF}' | '\u{2295}'..='\u{22C6}' | '\u{25A0}'..='\u{25FF}' | '\u{2719}'..='\u{2BFF}' | '\u{F0000}'..)
}

pub(super) fn is_right_to_left(character: char) -> bool {
    matches!(character, '\u{621}'..='\u{64A}')
        || character >= '\u{590}'
            && !needs_no_space(character)
            && matches!(bidi_class(character), BidiClass::R | BidiClass::AL)
}

/// The extra room between all the letters of spaced-out text, in ems.
fn tracking(glyphs: &[Glyph]) -> f32 {
    let gaps = || {
        glyphs
            .windows(2)
            .filter(|pair| !pair[1].has(Glyph::AFTER_SPACE))
            .map(|pair| (pair[1].left - pair[0].right) / pair[0].size)
    };
    let is_spaced_out =
        gaps().take(12).filter(|&gap| gap > 0.06).count() * 4 > gaps().take(12).count().max(3) * 3;
    if !is_spaced_out
        || glyphs.iter().filter(|glyph| glyph.character.is_alphabetic()).count() * 2 < glyphs.len()
    {
        return 0.0;
    }
    let mut gaps: Vec<f32> = gaps().collect();
    gaps.sort_by(f32::total_cmp);
    gaps[gaps.len() / 3].max(0.0)
}

/// Composes a letter and an accent that was painted over it as a glyph of its own, in either order.
fn add_accent(last: &mut Glyph, next: &Glyph) -> bool {
    let mark = |character: char| match character {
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
    };
    let accented = |letter: &Glyph, accent: &Glyph| {
        let mark = mark(accent.character)
            .filter(|_| (letter.left..letter.right).contains(&accent.middle()))?;
        let character =
            compose(if letter.character == 'ı' { 'i' } else { letter.character }, mark)?;
        Some(Glyph { character, ..*letter })
    };
    let combined = || {
        let is_mark = matches!(next.character, '\u{300}'..='\u{36F}' | '\u{3099}' | '\u{309A}');
        Some(Glyph {
            character: is_mark.then(|| compose(last.character, next.character))??,
            ..*last
        })
    };
    accented(last, next)
        .or_else(|| accented(next, last))
        .or_else(combined)
        .map(|glyph| *last = glyph)
        .is_some()
}

/// Turns visual order into logical order, and says whether the line as a whole runs from right to left.
///
/// The bidirectional algorithm is very nearly its own inverse, so it is run over the shapes as they stand.
fn reorder(glyphs: &mut Vec<Glyph>) -> bool {
    let count =
        |test: fn(char) -> bool| glyphs.iter().filter(|glyph| test(glyph.character)).count();
    let is_reversed = 2 * count(is_right_to_left) >= count(|c| bidi_class(c) == BidiClass::L);
    let is_attached =
        |glyph: &Glyph| glyph.has(Glyph::JOINED) || is_combining_mark(glyph.character);
    let mut shapes: Vec<&[Glyph]> = glyphs.chunk_by(|_, next| is_attached(next)).collect();
    // Numbers are classed by the letter before them, which for a right-to-left line is the one on their right.
    let stand_in = |shape: &&[Glyph]| match shape[0].character {
        letter if is_right_to_left(letter) => 'א',
        '(' | ')' | '[' | ']' | '\t' => '!',
        other => other,
    };
    if is_reversed {
        shapes.reverse();
    }
    let mut text: Vec<char> = shapes.iter().map(stand_in).collect();
    if is_reversed {
        // Read backwards, a number no longer follows the Latin word that it belongs to.
        for index in (1..text.len()).rev() {
            let after = text[index..].iter().take(3).find(|c| c.is_alphanumeric() || **c == '!');
            if text[index - 1].is_ascii_digit() && after.is_some_and(char::is_ascii_alphabetic) {
                text[index - 1] = 'a';
            }
        }
    }
    let text: String = text.into_iter().collect();
    let info = BidiInfo::new(&text, Some(if is_reversed { Level::rtl() } else { Level::ltr() }));
    let levels: Vec<bool> = text.char_indices().map(|(at, _)| info.levels[at].is_rtl()).collect();
    let mut logical = Vec::with_capacity(glyphs.len());
    let mut start = 0;
    for run in levels.chunk_by(|a, b| a == b) {
        let part = &mut shapes[start..start + run.len()];
        if run[0] != is_reversed {
            part.reverse();
        }
        logical.extend(part.iter().copied().flatten().map(|&glyph| (glyph, run[0])));
        start += run.len();
    }
    // Some producers name a mirrored bracket by its shape, and others by its meaning.
    let brackets = || {
        logical
            .iter()
            .filter(|(glyph, is_rtl)| *is_rtl && "()".contains(glyph.character))
            .map(|(glyph, _)| glyph.character)
    };
    let by_shape = brackets().next() == Some(')') && brackets().next_back() == Some('(');
    let mirror = |(glyph, is_rtl): &(Glyph, bool)| match glyph.character {
        '(' if by_shape && *is_rtl => Glyph { character: ')', ..*glyph },
        ')' if by_shape && *is_rtl => Glyph { character: '(', ..*glyph },
        _ => *glyph,
    };
    *glyphs = logical.iter().map(mirror).collect();
    is_reversed
}
