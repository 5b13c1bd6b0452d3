//! How a paragraph is to be set, and the lines of glyphs that it becomes.

use std::sync::Arc;

use krilla::text::KrillaGlyph;
use parley::FontData;

use super::fonts::Face;
use crate::sheet::Look;

/// Glyphs of one font and look.
pub(super) struct Word {
    pub x: f32,
    pub width: f32,
    pub size: f32,
    pub look: Look,
    pub font: FontData,
    pub glyphs: Vec<KrillaGlyph>,
    /// What the glyphs' ranges point into.
    pub text: Arc<str>,
}

#[derive(Default)]
pub(super) struct Lines {
    pub lines: Vec<Vec<Word>>,
    pub width: f32,
    pub is_right_to_left: bool,
    /// The characters that no font has.
    pub missing: Vec<char>,
}

#[derive(Clone, Copy)]
pub(super) struct Setting {
    pub face: Face,
    pub size: f32,
    pub width: f32,
    pub first_indent: f32,
    pub is_centred: bool,
    pub is_bold: bool,
}

impl Setting {
    pub fn new(face: Face, size: f32, width: f32) -> Self {
        Setting { face, size, width, first_indent: 0.0, is_centred: false, is_bold: false }
    }
}
