//! Puts a dropped capital on the line that it opens. Its foot stands on a later one.

use super::fragment::Fragment;
use crate::page::{ASCENT, Glyph};

/// A capital that spans two lines is at least so many times the size of their text.
const LEAST_SIZE: f32 = 2.0;
/// It has no more glyphs than a letter and a quotation mark before it.
const MOST_GLYPHS: usize = 2;
/// The lines beside it begin from so many of their ems within it to so many after it.
const OVERLAP: f32 = 0.5;
const WIDEST_GAP: f32 = 1.2;
/// Its foot is within this many ems of the baseline of the last of them.
const FOOT_SLACK: f32 = 0.5;
/// No capital drops through more lines than Word offers, so no more fragments than those lines
/// have in a few columns are searched.
const MOST_NEIGHBOURS: usize = 40;

/// `fragments` are from top to bottom, and stay so.
pub(super) fn raise(fragments: &mut Vec<Fragment>) {
    let mut has_moved = false;
    for index in 0..fragments.len() {
        let Some(line) = line_opened_by(index, fragments) else { continue };
        let capital = std::mem::take(&mut fragments[index].glyphs);
        let line = &mut fragments[line];
        let Fragment { baseline, size, left, paint, .. } = *line;
        let mut glyphs: Vec<Glyph> =
            capital.into_iter().map(|glyph| Glyph { baseline, size, ..glyph }).collect();
        // Only a painted space makes a word of it, as in "A party".
        if let Some(last) = glyphs.last_mut() {
            let space = if line.has(Glyph::AFTER_SPACE) { size / 4.0 } else { 0.0 };
            last.right = (left - space).max(last.left);
        }
        glyphs.append(&mut line.glyphs);
        *line = Fragment { baseline, size, ..Fragment::new(glyphs, paint) };
        has_moved = true;
    }
    if has_moved {
        fragments.retain(|fragment| !fragment.glyphs.is_empty());
    }
}

/// The first of the lines beside the fragment at `index`, if that is a dropped capital.
fn line_opened_by(index: usize, fragments: &[Fragment]) -> Option<usize> {
    let capital = &fragments[index];
    if capital.glyphs.len() > MOST_GLYPHS || !capital.glyphs.last()?.character.is_uppercase() {
        return None;
    }
    let is_beside = |&at: &usize| {
        let line = &fragments[at];
        let gap = (line.left - capital.right) / line.size;
        let depth = line.baseline - capital.baseline;
        !line.glyphs.is_empty()
            && capital.size >= LEAST_SIZE * line.size
            && (-OVERLAP..WIDEST_GAP).contains(&gap)
            && (ASCENT * line.size / 2.0 - ASCENT * capital.size..FOOT_SLACK * line.size)
                .contains(&depth)
    };
    let near = index.saturating_sub(MOST_NEIGHBOURS)..fragments.len().min(index + MOST_NEIGHBOURS);
    let first = near.clone().find(is_beside)?;
    let line = &fragments[first];
    let is_dropped = capital.baseline - line.baseline > FOOT_SLACK * line.size;
    // The letter of an annex beside its title opens no word.
    let mut letters = line.glyphs.iter().map(|glyph| glyph.character);
    let is_title = letters.next().is_some_and(char::is_uppercase)
        && letters.next().is_some_and(char::is_lowercase);
    (is_dropped && !is_title).then_some(first)
}
