//! What is on a page, before any reading order: the input of the layout analysis.
//!
//! Lengths are in points, and y grows downwards.

use hayro_font::kurbo::{Affine, Rect};
use onediff_model::Object;

/// One character and its place on a [`Sheet`]. A ligature is several of these, side by side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Glyph {
    pub character: char,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    pub flags: u16,
}

impl Glyph {
    pub const BOLD: u16 = 1;
    pub const ITALIC: u16 = 1 << 1;
    pub const UNDERLINE: u16 = 1 << 2;
    pub const STRIKE: u16 = 1 << 3;
    pub const PAGE_NUMBER: u16 = 1 << 4;
    /// The flags that become a style of the document.
    pub const STYLE: u16 = (1 << 5) - 1;
    /// It is part of the same shape as the glyph before it.
    pub const JOINED: u16 = 1 << 5;
    /// A space character was painted just before it.
    pub const AFTER_SPACE: u16 = 1 << 6;
    /// It is pale or translucent, as a watermark is.
    pub const FAINT: u16 = 1 << 7;
    /// The file's tags call it a running header or footer.
    pub const RUNNING: u16 = 1 << 8;
    /// The file calls it a watermark or stamp.
    pub const STAMP: u16 = 1 << 9;
    /// No reader can see it.
    pub const HIDDEN: u16 = 1 << 10;
    /// The font does not say which character it is.
    pub const UNMAPPED: u16 = 1 << 11;
    /// It stands for the footnote whose index is the character's code.
    pub const NOTE: u16 = 1 << 12;
    /// It was filled in or typed onto the page, so the order of painting says nothing about it.
    pub const FILLED: u16 = 1 << 13;

    /// It is hidden by being black on black, or under something black.
    pub const BLACKED_OUT: u16 = 1 << 14;

    #[inline]
    pub fn has(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }

    pub fn middle(&self) -> f32 {
        (self.left + self.right) / 2.0
    }
}

/// How far letters reach above the baseline, in ems.
pub(crate) const ASCENT: f32 = 0.8;
/// How far letters reach below the baseline, in ems.
pub(crate) const DESCENT: f32 = 0.22;

/// A horizontal or vertical line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rule {
    /// The y of a horizontal rule, or the x of a vertical one.
    pub at: f32,
    pub from: f32,
    pub to: f32,
}

/// The text of a page that runs in one direction, turned so that it runs left to right.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sheet {
    /// From the sheet to the page as it is displayed.
    pub to_page: Affine,
    pub height: f32,
    /// Whether the text is parallel to no edge of the page.
    pub slanted: bool,
    /// In the order in which they were painted.
    pub glyphs: Vec<Glyph>,
}

/// A picture, or a whole page that could not be read.
#[derive(Clone, Debug)]
pub(crate) struct Picture {
    pub area: Rect,
    pub object: Object,
}

/// Neighbouring words that no reader can see.
#[derive(Clone, Debug)]
pub(crate) struct HiddenText {
    pub text: String,
    pub is_blacked_out: bool,
}

/// One page as it is displayed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Page {
    pub width: f32,
    pub height: f32,
    pub sheets: Vec<Sheet>,
    /// The thin boxes of the horizontal and vertical lines.
    pub rules: Vec<Rect>,
    pub pictures: Vec<Picture>,
    /// The text of reviewers' annotations.
    pub comments: Vec<String>,
    pub hidden: Vec<HiddenText>,
    /// For a scan, from the straightened page that all else describes to the displayed one.
    pub skew: Option<Affine>,
}
