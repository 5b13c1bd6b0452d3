//! Places the glyphs of the text-showing operators (ISO 32000-1, 9.4.4).

use hayro_syntax::object::Object;
use kurbo::{Affine, Point, Rect, Vec2};
use onediff_pages::{ASCENT, DESCENT, Glyph, as_typed};
use unicode_normalization::char::is_combining_mark;

use super::canvas::{Ink, Showing};
use super::interpreter::{Interpreter, Replacement};
use super::kerned::{self, Part};
use super::paint::{LEAST_SIZE, is_alike, is_watermark};
use super::state::{State, mode};

/// Text cannot be read if it is squeezed until an em is fewer points wide than this.
const LEAST_WIDTH: f64 = 1.0;
/// How far, in ems, a clip may cut into a glyph's box without touching its ink.
const CLIP_SLACK: f64 = 0.05;
/// The most glyphs of a ligature or syllable whose ActualText is believed.
const LONGEST_CLUSTER: usize = 8;
/// A colour whose three channels add up to more than this, of 3, is as pale as a watermark.
const PALE: f32 = 1.9;
/// So is text that is less opaque than this.
const FAINT_ALPHA: f32 = 0.7;
/// The tangent of the slant, about 8.5 degrees, past which upright type stands in for italic.
const ITALIC_SLANT: f64 = 0.15;
/// The height of small letters, in ems. With more than this below the clip, a word is unreadable.
const X_HEIGHT: f64 = 0.5;

impl Interpreter<'_, '_> {
    /// Shows a string, or an array of strings with numbers between them.
    pub fn show(&mut self, text: &Object<'_>) {
        let Some(font) = self.state.font.clone() else {
            self.is_damaged = true;
            return;
        };
        let state = &self.state;
        let matrix = state.transform * self.text_matrix;
        let origin = matrix * Point::new(0.0, state.rise);
        let linear = matrix.with_translation(Vec2::ZERO);
        let pen =
            if font.is_vertical { Vec2::new(0.0, -1.0) } else { Vec2::new(state.stretch, 0.0) };
        let along = (linear * pen.to_point()).to_vec2();
        let up = (linear * Point::new(0.0, state.size)).to_vec2();
        let is_upright = !font.is_vertical && !font.is_type3;
        if !matrix.is_finite() || !state.size.is_finite() || along.hypot2() == 0.0 {
            return;
        }

        let index = self.canvas.sheet_for(along * state.size.signum(), is_upright.then_some(up));
        let sheet = &mut self.canvas.page.sheets[index];
        let to_sheet = sheet.to_page.inverse();
        let turn =
            |vector: Vec2| (to_sheet.with_translation(Vec2::ZERO) * vector.to_point()).to_vec2();
        let (mut origin, along, up) = (to_sheet * origin, turn(along), turn(up));
        let size = (if font.is_vertical { up.x } else { up.y }.abs() * font.em) as f32;
        if font.is_vertical {
            origin.y += f64::from(size * (ASCENT - DESCENT) / 2.0);
        }
        let clip = to_sheet.transform_rect_bbox(state.clip);

        let alpha = state.alpha * state.group_alpha;
        let ink = ink_of(state, alpha);
        let is_pale = state.fill.is_some_and(|colour| colour.iter().sum::<f32>() > PALE);
        let is_slanted = (up.x + along.y / along.x * up.y).abs() > ITALIC_SLANT * up.y.abs();
        let when = |condition: bool, flag: u32| if condition { flag } else { 0 };
        let flags = font.flags
            | state.marks
            | when(state.render_mode == mode::FILL_AND_STROKE, Glyph::BOLD)
            | when(is_upright && is_slanted, Glyph::ITALIC)
            | when(alpha < FAINT_ALPHA || is_pale, Glyph::FAINT)
            | when(size < LEAST_SIZE, Glyph::HIDDEN);
        let is_squeezed = along.hypot() * state.size.abs() * font.em < LEAST_WIDTH;

        let start = sheet.glyphs.len();
        let mut showing = Showing::new(index, start, ink);
        showing.cell = self.cell;
        showing.is_simple = state.is_simple();
        showing.is_outlined =
            matches!(state.render_mode, mode::FILL_AND_STROKE | mode::FILL_STROKE_AND_CLIP);
        showing.is_withheld = flags & Glyph::HIDDEN != 0;
        let em = f64::from(size);
        showing.is_watermark =
            state.render_mode == mode::FILL && is_watermark(state.fill, alpha, em);
        let whole_within = Rect::new(
            clip.x0 - CLIP_SLACK * em,
            clip.y0 + X_HEIGHT * em,
            clip.x1 + CLIP_SLACK * em,
            clip.y1 + CLIP_SLACK * em,
        );
        let mut distance = 0.0;
        let sense = if font.is_vertical { -1.0 } else { 1.0 };
        let mut place = |part: Part<'_>| match part {
            Part::Kern(kern) => distance -= sense * kern / 1000.0 * state.size,
            Part::Codes(codes) => font.decode(codes, |letter, is_word_gap| {
                let (at, length) = (origin + along * distance, letter.advance * state.size);
                distance += length
                    + sense
                        * (state.character_spacing
                            + if is_word_gap { state.word_spacing } else { 0.0 });
                let width = along.x * length;
                let (left, right) = (at.x.min(at.x + width), at.x.max(at.x + width));
                let is_clipped = right < clip.x0
                    || left > clip.x1
                    || at.y < clip.y0
                    || at.y - X_HEIGHT * f64::from(size) > clip.y1;
                let is_cut = left < whole_within.x0
                    || right > whole_within.x1
                    || !(whole_within.y0..=whole_within.y1).contains(&at.y);
                if is_cut && !is_clipped && *letter.text != [' '] {
                    showing.is_simple = false;
                }
                // An accent is squeezed so that it has no advance.
                let is_speck = is_squeezed && !letter.text.iter().copied().all(is_combining_mark);
                showing.is_withheld |= is_speck;
                showing.may_be_solid |= letter.may_be_solid;
                if letter.is_square {
                    showing.squares.extend(&letter.text);
                }
                let flags = flags
                    | when(is_clipped || is_speck, Glyph::HIDDEN)
                    | when(letter.unmapped, Glyph::UNMAPPED);
                let whole = Glyph {
                    character: ' ',
                    left: left as f32,
                    right: right as f32,
                    baseline: at.y as f32,
                    size,
                    flags,
                };
                if self.budget > 0 && (whole.left + whole.right + whole.baseline + size).is_finite()
                {
                    self.budget -= 1;
                    spread(whole, &letter.text, &mut sheet.glyphs);
                }
            }),
        };
        match text {
            Object::String(codes) => place(Part::Codes(codes)),
            Object::Array(parts) => kerned::for_each(parts.data(), &mut self.codes, place),
            _ => {}
        }
        self.canvas.shown(showing);
        let is_clipping = self.state.render_mode >= mode::FIRST_THAT_CLIPS;
        self.state.clip_is_box &= !is_clipping;
        self.canvas.has_lettering |= is_clipping;
        self.text_matrix *= Affine::translate(pen * distance);
        if let Some(replacement) = &mut self.replacement {
            replacement.start.get_or_insert((index, start));
        }
    }

    /// Gives the glyphs of the ActualText that ends here their stated characters.
    pub fn end_replacement(&mut self) {
        let Some(Replacement { text, start: Some((sheet, start)) }) = self.replacement.take()
        else {
            return;
        };
        let glyphs = &mut self.canvas.page.sheets[sheet].glyphs;
        let (text, shown) = (as_typed(&text), &glyphs[start..]);
        let Some(&first) = shown.first() else { return };
        let is_one_line =
            shown.iter().all(|glyph| (glyph.baseline - first.baseline).abs() < first.size);
        let is_hyphen = text.iter().all(|&c| c == '-') && first.character == '-';
        if !is_one_line || is_legible(shown, &text) || is_hyphen || text.len() > 8 * shown.len() {
            return;
        }
        let left = shown.iter().map(|glyph| glyph.left).fold(f32::MAX, f32::min);
        let right = shown.iter().map(|glyph| glyph.right).fold(f32::MIN, f32::max);
        glyphs.truncate(start);
        spread(
            Glyph { left, right, flags: first.flags & !Glyph::UNMAPPED, ..first },
            &text,
            glyphs,
        );
        self.canvas.replaced(sheet, start);
    }
}

fn ink_of(state: &State<'_>, alpha: f32) -> Ink {
    match state.render_mode {
        mode::INVISIBLE => Ink::None,
        mode::CLIP => Ink::Clip,
        mode::FILL if alpha == 0.0 => Ink::None,
        mode::FILL => Ink::Colour(state.fill),
        mode::FILL_AND_STROKE if is_alike(state.fill, state.stroke) => Ink::Colour(state.fill),
        _ => Ink::Colour(None),
    }
}

/// Whether glyphs say for themselves what a reader sees, whatever text a file states for them.
fn is_legible(shown: &[Glyph], stated: &[char]) -> bool {
    if shown.iter().any(|glyph| glyph.has(Glyph::UNMAPPED)) {
        return false;
    }
    // From Hebrew to Khmer, the shapes of a syllable are not its letters in their order.
    let is_shaped = |c: char| matches!(c, '\u{590}'..='\u{17FF}' | '\u{E000}'..='\u{F8FF}');
    if shown.iter().any(|glyph| is_shaped(glyph.character)) {
        let figures = |c: &char| c.is_numeric();
        let own = shown.iter().map(|glyph| glyph.character).filter(figures);
        return shown.len() > LONGEST_CLUSTER || !own.eq(stated.iter().copied().filter(figures));
    }
    // A font may name a ligature by one of its letters.
    let is_ligature = matches!(shown, [only] if only.character.is_alphabetic() && stated.len() > 1
        && stated.len() <= 3 && stated.contains(&only.character));
    let is_plain = |glyph: &Glyph| glyph.character.is_ascii() || glyph.character.is_alphanumeric();
    // Or it may have it in the place of some sign.
    let is_in_place_of_sign = shown.iter().all(|glyph| glyph.character.is_ascii_punctuation())
        && !stated.is_empty()
        && stated.iter().all(|c| c.is_alphabetic());
    shown.len() > 3 || !is_ligature && !is_in_place_of_sign && shown.iter().all(is_plain)
}

/// Shares the width of one shape among the characters that it stands for.
#[inline]
fn spread(whole: Glyph, text: &[char], glyphs: &mut Vec<Glyph>) {
    if let &[character] = text {
        return glyphs.push(Glyph { character, ..whole });
    }
    let width = (whole.right - whole.left) / text.len() as f32;
    glyphs.extend(text.iter().enumerate().map(|(index, &character)| {
        let left = whole.left + width * index as f32;
        // A producer may put the start of the next word into one shape's text.
        let is_joined = index > 0 && text[index - 1] != ' ';
        let flags = whole.flags | if is_joined { Glyph::JOINED } else { 0 };
        Glyph { character, left, right: left + width, flags, ..whole }
    }));
}
