//! Keeps the place of the digits that a cover takes out of a figure. What is left of `$12,500` under
//! a bar or a stamp is `$12,█`, and no amount of twelve dollars.

use onediff_pages::Glyph;

/// Glyphs are of one word if each begins within this many ems of the end of the last.
const LETTER_GAP: f32 = 0.15;

/// Adds a seen `█` for each stretch of covered glyphs in a word that has both seen and covered digits.
pub(super) fn add_blocks(glyphs: &mut Vec<Glyph>) {
    let is_covered = |glyph: &Glyph| glyph.has(Glyph::COVERED);
    if !glyphs.iter().any(is_covered) {
        return;
    }
    let mut all = Vec::with_capacity(glyphs.len());
    for word in glyphs.chunk_by(are_of_one_word) {
        let digits = || word.iter().filter(|glyph| glyph.character.is_numeric());
        let is_cut = digits().any(is_covered) && digits().any(|digit| !digit.has(Glyph::HIDDEN));
        for stretch in word.chunk_by(|last, next| is_covered(last) == is_covered(next)) {
            let (first, last) = (stretch[0], stretch[stretch.len() - 1]);
            if is_cut && is_covered(&first) {
                let flags = first.flags & (Glyph::STYLE | Glyph::RUNNING | Glyph::STAMP);
                all.push(Glyph { character: '█', right: last.right, flags, ..first });
            }
            all.extend(stretch);
        }
    }
    *glyphs = all;
}

fn are_of_one_word(last: &Glyph, next: &Glyph) -> bool {
    let gap = (next.left - last.right).abs() + (next.baseline - last.baseline).abs();
    last.character != ' ' && next.character != ' ' && gap < LETTER_GAP * next.size
}
