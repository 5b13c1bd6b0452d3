//! What is on a page, before any reading order: the input of the layout analysis.
//!
//! Lengths are in points, and y grows downwards.

use std::sync::Arc;

use kurbo::{Affine, Rect};
use onediff_model::{Object, ObjectKind, Pixels};
use xxhash_rust::xxh3::xxh3_128;

use crate::bitmap::Bitmap;
use crate::legibility::Legibility;

/// A picture that is narrower than this many points draws a line or a dot.
const LEAST_PICTURE: f64 = 6.0;
/// A picture that has no more pixels than this to a side is a tint, stretched.
const TINT_PIXELS: usize = 2;
/// How far, in points, the object for a whole page keeps from its edges, so that a mark around it
/// shows.
const OPAQUE_MARGIN: f64 = 12.0;

/// One character and its place on a [`Sheet`]. A ligature is several of these, side by side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glyph {
    /// As it would be typed.
    pub character: char,
    /// Where it begins.
    pub left: f32,
    /// Where the next glyph would begin.
    pub right: f32,
    /// The y on which it stands.
    pub baseline: f32,
    /// The font size, which is one em.
    pub size: f32,
    /// Any of the constants of this type.
    pub flags: u32,
}

impl Glyph {
    /// Its font is bold, or it is stroked or painted twice.
    pub const BOLD: u32 = 1;
    /// Its font is italic, or it is slanted.
    pub const ITALIC: u32 = 1 << 1;
    /// A rule runs under it.
    pub const UNDERLINE: u32 = 1 << 2;
    /// A rule runs through it.
    pub const STRIKE: u32 = 1 << 3;
    /// It is part of a number that changes with the layout.
    pub const PAGE_NUMBER: u32 = 1 << 4;
    /// The flags that become a style of the document.
    pub const STYLE: u32 = (1 << 5) - 1;
    /// It is part of the same shape as the glyph before it.
    pub const JOINED: u32 = 1 << 5;
    /// A space character was painted just before it.
    pub const AFTER_SPACE: u32 = 1 << 6;
    /// It is pale or translucent, as a watermark is.
    pub const FAINT: u32 = 1 << 7;
    /// The file's tags call it a running header or footer.
    pub const RUNNING: u32 = 1 << 8;
    /// The file calls it a watermark or stamp.
    pub const STAMP: u32 = 1 << 9;
    /// No reader can see it.
    pub const HIDDEN: u32 = 1 << 10;
    /// The font does not say which character it is.
    pub const UNMAPPED: u32 = 1 << 11;
    /// It stands for the footnote whose index is the character's code.
    pub const NOTE: u32 = 1 << 12;
    /// It was filled in or typed onto the page, so the order of painting says nothing about it.
    pub const FILLED: u32 = 1 << 13;

    /// It is hidden by being black on black, or under something black.
    pub const BLACKED_OUT: u32 = 1 << 14;
    /// A viewer supplies it, as the value of a field without an appearance, so the picture of the
    /// page lacks it.
    pub const SUPPLIED: u32 = 1 << 15;
    /// It is hidden, and a reader sees a colour in its place and no bare paper.
    pub const COVERED: u32 = 1 << 16;

    /// Whether it has any of these flags.
    #[inline]
    pub fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    /// The x of its middle.
    #[inline]
    pub fn middle(&self) -> f32 {
        (self.left + self.right) / 2.0
    }
}

/// How far letters reach above the baseline, in ems.
pub const ASCENT: f32 = 0.8;
/// How far letters reach below the baseline, in ems.
pub const DESCENT: f32 = 0.22;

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
pub struct Sheet {
    /// From the sheet to the page as it is displayed.
    pub to_page: Affine,
    /// Across the lines.
    pub height: f32,
    /// Whether the text is parallel to no edge of the page.
    pub slanted: bool,
    /// In the order in which they were painted.
    pub glyphs: Vec<Glyph>,
}

/// A picture, or a whole page that could not be read.
#[derive(Clone, Debug)]
pub struct Picture {
    /// Where it is displayed.
    pub area: Rect,
    /// What it is compared by.
    pub object: Object,
    /// For a pale drawing, a digest of its own shapes and their place, whatever lies on them. A
    /// watermark has the same one on every page.
    pub pale_shapes: Option<u128>,
    /// For one that is written once for all the pages that repeat it, the indexes of those.
    pub repeats: Option<Arc<[usize]>>,
}

impl Picture {
    /// The one scale at which drawings are compared, in pixels to a point.
    pub const DRAWING_SCALE: f64 = 3.0;

    /// The object as it is displayed in `area`.
    pub fn new(area: Rect, object: Object) -> Self {
        Picture { area, object, pale_shapes: None, repeats: None }
    }

    /// A drawing of so many columns and rows, whose colours `pixel` gives. Its digest is that of
    /// its pixels, which are kept packed.
    pub fn drawing(
        area: Rect,
        description: &str,
        (width, height): (usize, usize),
        pixel: impl Fn(usize, usize) -> [u8; 3],
    ) -> Self {
        let mut colours = Vec::with_capacity(width * height);
        for y in 0..height {
            colours.extend((0..width).map(|x| pixel(x, y)));
        }
        let pixels = colours.into_flattened();
        let mut object = Object::new(ObjectKind::Drawing, xxh3_128(&pixels) ^ width as u128);
        object.description = description.to_owned();
        let packed = Bitmap { width: 3 * width, height, pixels }.pack();
        object.pixels = Some(Arc::new(move || {
            let mut colours = vec![[0; 3]; width * height];
            packed.unpack_into(colours.as_flattened_mut());
            Pixels::of_rows(width, colours)
        }));
        Picture::new(area, object)
    }

    /// Whether an image, whose shorter side has so many pixels, only draws a line, a dot or a tint.
    pub fn is_decoration(area: Rect, pixels: usize) -> bool {
        area.width().min(area.height()) < LEAST_PICTURE || pixels <= TINT_PIXELS
    }
}

/// An area that leads out of the document.
#[derive(Clone, Debug)]
pub struct Link {
    /// Where it is displayed.
    pub area: Rect,
    /// Where it leads.
    pub address: String,
}

/// A cell of a table, by numbers that are the same on every page that has a part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellId {
    /// No other row of the file has it.
    pub row: u32,
    /// No other cell of the row has it.
    pub cell: u32,
}

/// What the file's tags call one cell.
#[derive(Clone, Copy, Debug)]
pub struct TaggedCell {
    /// Which it is.
    pub id: CellId,
    /// The bounds of the baselines of its glyphs, as they are displayed.
    pub span: Rect,
}

/// Neighbouring words that no reader can see.
#[derive(Clone, Debug)]
pub struct HiddenText {
    /// The words.
    pub text: String,
    /// Whether they are black on black, or under something black.
    pub is_blacked_out: bool,
}

/// One page as it is displayed.
#[derive(Clone, Debug, Default)]
pub struct Page {
    /// In points.
    pub width: f32,
    /// In points.
    pub height: f32,
    /// One for each direction of writing.
    pub sheets: Vec<Sheet>,
    /// The thin boxes of the horizontal and vertical lines.
    pub rules: Vec<Rect>,
    /// Each once.
    pub cells: Vec<TaggedCell>,
    /// In the order in which they were painted.
    pub pictures: Vec<Picture>,
    /// The ink that is no text, rule or shading; see [`Picture::drawing`]. Each is tied to the word
    /// that it marks, if there is one.
    pub marks: Vec<Picture>,
    /// In any order.
    pub links: Vec<Link>,
    /// The text of reviewers' annotations.
    pub comments: Vec<String>,
    /// What no reader can see.
    pub hidden: Vec<HiddenText>,
    /// For a scan, from the straightened page that all else describes to the displayed one.
    pub skew: Option<Affine>,
    /// How much of it could be read.
    pub legibility: Legibility,
}

impl Page {
    /// Replaces the pictures by one object for the whole page, which equals only its exact copy,
    /// and gives its digest. `drawn` is a digest of what else the page shows.
    pub fn make_opaque(&mut self, drawn: u128) -> u128 {
        let pictures = std::mem::take(&mut self.pictures);
        let digest = pictures
            .iter()
            .fold(drawn, |digest, picture| digest.rotate_left(1) ^ picture.object.digest);
        let mut object = Object::new(ObjectKind::Other, digest);
        let largest = pictures.into_iter().max_by(|a, b| a.area.area().total_cmp(&b.area.area()));
        object.is_covered = largest.as_ref().is_some_and(|picture| picture.object.is_covered);
        object.pixels = largest.and_then(|picture| picture.object.pixels);
        let bounds = Rect::new(0.0, 0.0, self.width.into(), self.height.into());
        self.pictures.push(Picture::new(bounds.inset(-OPAQUE_MARGIN), object));
        digest
    }
}

/// Which sheet of which page, both counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SheetId {
    pub page: u32,
    pub sheet: u32,
}
