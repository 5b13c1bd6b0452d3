//! Makes a line of text from fragments: spaces at the gaps, accents on their letters, logical
//! order.

use std::ops::Range;

use onediff_language::{is_hangul, needs_no_space};
use onediff_model::typed_label;
use unicode_normalization::char::is_combining_mark;

use super::fragment::Fragment;
use super::{accents, direction};
use crate::page::{ASCENT, DESCENT, Glyph, SheetId};

/// The narrowest gap, in ems, that is a space although none was painted.
const SPACE: f32 = 0.14;
/// The same beside a script without spaces, whose justified lines part all their letters.
const SPACE_IN_UNSPACED: f32 = 0.45;
/// The narrowest gap, in ems, at which a painted space counts. Kerning may take one back.
const PAINTED_SPACE: f32 = 0.03;
/// A fragment that begins more than this many ems within the one before is another text.
const OVERLAID: f32 = 0.5;
/// The narrowest gap between fragments, in ems, that is a tab.
const TAB: f32 = 1.4;

/// Letters that are further apart than this many ems are spaced out, not kerned.
const SPACED_OUT: f32 = 0.06;
/// How many gaps of a fragment are asked whether it is, and as how many at the least they count.
const SAMPLED_GAPS: usize = 12;
const FEWEST_GAPS: usize = 3;

/// How many glyphs hold any label, such as `Section 12.3(a)(iv)`, and the start of its text.
const LABEL_REACH: usize = 28;
/// After Word's hollow bullet comes a gap of more than this many ems; after the word `o` a space.
const BULLET_GAP: f32 = 0.7;
/// A line with more letters than this is text, whatever figures it opens with.
const FEW_LETTERS: usize = 8;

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
    pub ruling: Ruling,
    /// How many glyphs its mark has, if it opens an endnote.
    pub note_mark: Option<usize>,
}

/// How a line stands among the rules of a grid.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ruling {
    /// Whether there is a rule on each side of it.
    pub is_boxed: bool,
    /// Whether there is one more beside those.
    pub is_in_cell: bool,
    pub is_under_rule: bool,
}

impl Line {
    /// `fragments` must not be empty.
    pub fn join(mut fragments: Vec<Fragment>, on: SheetId) -> Line {
        fragments.sort_by(|a, b| a.left.total_cmp(&b.left));
        let main =
            fragments.iter().max_by_key(|fragment| fragment.glyphs.len()).unwrap_or(&fragments[0]);

        let Fragment { baseline, size, .. } = *main;
        let left = fragments[0].left;
        let count: usize = fragments.iter().map(|fragment| fragment.glyphs.len()).sum();
        // With room for the spaces.
        let mut glyphs: Vec<Glyph> = Vec::with_capacity(count + count / 4 + 2);
        let mut right = left;
        for fragment in &fragments {
            let tracking = tracking(&fragment.glyphs);
            for (index, &glyph) in fragment.glyphs.iter().enumerate() {
                if let Some(last) = glyphs.last_mut() {
                    if let Some(accented) = accents::composed(last, &glyph) {
                        *last = accented;
                        right = right.max(glyph.right);
                        continue;
                    }
                    let gap = (glyph.left - right) / glyph.size.max(last.size);
                    if let Some(character) = blank_between(last, &glyph, gap, tracking, index == 0)
                    {
                        let flags = glyph.flags & last.flags & Glyph::STYLE;
                        let left = right.min(glyph.left);
                        glyphs.push(Glyph {
                            character,
                            left,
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
        let mut is_right_to_left = false;
        if glyphs.iter().any(|glyph| direction::is_right_to_left(glyph.character)) {
            is_right_to_left = direction::is_reversed(&glyphs);
            glyphs = direction::reorder(&glyphs, is_right_to_left);
        }
        Line {
            glyphs,
            on,
            left,
            right,
            baseline,
            size,
            room: 0.0,
            is_right_to_left,
            ruling: Ruling::default(),
            note_mark: None,
        }
    }

    /// A line of figures and signs alone, such as `2027.`, runs as its paragraph does.
    pub fn follow_right_to_left(&mut self) {
        if !self.is_right_to_left
            && !self.glyphs.iter().any(|glyph| glyph.character.is_alphabetic())
        {
            self.glyphs = direction::reorder(&self.glyphs, true);
            self.is_right_to_left = true;
        }
    }

    pub fn width(&self) -> f32 {
        self.right - self.left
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

    pub fn ends_with_page_number(&self) -> bool {
        self.glyphs[self.glyphs.len() - 1].has(Glyph::PAGE_NUMBER)
    }

    /// Whether it ends as a sentence or a list item does.
    pub fn ends_sentence(&self) -> bool {
        let last = self
            .glyphs
            .iter()
            .rfind(|glyph| !glyph.has(Glyph::NOTE) && !"\"'”’)]）」".contains(glyph.character));
        last.is_some_and(|glyph| ".:;!?。：；！？؟".contains(glyph.character))
    }

    /// How many glyphs its label has, if it opens with one.
    pub fn label(&self) -> Option<usize> {
        if self.note_mark.is_some() {
            return self.note_mark;
        }
        let count = if self.opens_with_bullet() { 1 } else { self.typed_label()? };
        let (label, rest) = self.glyphs.split_at_checked(count)?;
        // A changed label is only a renumbering, so the first figure of a row must not pass for
        // one.
        let is_figure = label
            .iter()
            .all(|glyph| glyph.character.is_numeric() || ".-–".contains(glyph.character))
            && label.last()?.character != '.';
        if is_figure && !has_words(rest) || label.iter().any(|glyph| glyph.has(Glyph::NOTE)) {
            return None;
        }
        Some(count)
    }

    fn opens_with_bullet(&self) -> bool {
        let [sign, gap, next, ..] = &self.glyphs[..] else { return false };
        let is_word = sign.character == 'o' && gap.right - gap.left <= BULLET_GAP * self.size;
        is_bullet(sign.character)
            && gap.character.is_whitespace()
            && !next.has(Glyph::UNMAPPED)
            && !is_word
    }

    fn typed_label(&self) -> Option<usize> {
        let mut opening = self.slice(0..self.glyphs.len().min(LABEL_REACH));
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

        Some(opening[..typed_label(&opening)?].chars().count())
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

/// The space or tab that a `gap` of so many ems stands for, if any.
#[inline]
fn blank_between(
    last: &Glyph,
    next: &Glyph,
    gap: f32,
    tracking: f32,
    opens_fragment: bool,
) -> Option<char> {
    // Korean parts its words, also where one is in Han characters.
    let both = [last.character, next.character];
    let is_unspaced = both.into_iter().any(needs_no_space) && !both.into_iter().any(is_hangul);
    let is_wide = gap > tracking + if is_unspaced { SPACE_IN_UNSPACED } else { SPACE };
    let is_painted = next.has(Glyph::AFTER_SPACE) && gap > PAINTED_SPACE;
    let is_overlaid = opens_fragment && gap < -OVERLAID;
    if !(is_wide || is_painted || is_overlaid) || is_combining_mark(next.character) {
        return None;
    }
    Some(if opens_fragment && gap > TAB { '\t' } else { ' ' })
}

/// Whether what follows a label is text, and not the other figures of a row.
fn has_words(glyphs: &[Glyph]) -> bool {
    let characters = glyphs.iter().map(|glyph| glyph.character);
    characters.clone().find(|c| c.is_alphanumeric()).is_none_or(char::is_alphabetic)
        || characters.filter(|c| c.is_alphabetic()).count() > FEW_LETTERS
}

/// A tick or a box is no bullet, because it says more.
fn is_bullet(character: char) -> bool {
    matches!(
        character,
        'o' // Word's hollow bullet
        | '\u{2190}'..='\u{21FF}' // arrows
        | '\u{2295}'..='\u{22C6}' // circled signs, dots and stars
        | '\u{25A0}'..='\u{25FF}' // geometric shapes
        | '\u{2660}'..='\u{2667}' // the suits of cards
        | '\u{2719}'..='\u{2BFF}' // the dingbats after the ticks, and more arrows
        | '\u{F0000}'.. // signs that their font does not name
    )
}

/// The extra room between all the letters of spaced-out text, in ems.
fn tracking(glyphs: &[Glyph]) -> f32 {
    let gaps = glyphs
        .windows(2)
        .filter(|pair| !pair[1].has(Glyph::AFTER_SPACE))
        .map(|pair| (pair[1].left - pair[0].right) / pair[0].size);
    let sample = gaps.clone().take(SAMPLED_GAPS);
    let wide = sample.clone().filter(|&gap| gap > SPACED_OUT).count();
    let is_spaced_out = 4 * wide > 3 * sample.count().max(FEWEST_GAPS);
    if !is_spaced_out || !is_mostly_letters(glyphs) {
        return 0.0;
    }
    let mut gaps: Vec<f32> = gaps.collect();
    gaps.sort_by(f32::total_cmp);
    // The wider gaps are those between words.
    gaps[gaps.len() / 3].max(0.0)
}

fn is_mostly_letters(glyphs: &[Glyph]) -> bool {
    2 * glyphs.iter().filter(|glyph| glyph.character.is_alphabetic()).count() >= glyphs.len()
}
