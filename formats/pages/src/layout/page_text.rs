//! A page between its glyphs and the document.

use kurbo::Affine;

use super::line::Line;
use super::order::Item;
use super::text::Text;
use crate::legibility::Legibility;
use crate::page::{HiddenText, Link, Picture};

/// A page's fragments, and what has been taken out of its body so far.
#[derive(Debug, Default)]
pub struct PageText {
    /// How much of it could be read.
    pub legibility: Legibility,
    pub(super) height: f32,
    /// One for each direction of writing, the body's first.
    pub(super) texts: Vec<Text>,
    pub(super) pictures: Vec<Picture>,
    pub(super) header: Vec<Line>,
    pub(super) footer: Vec<Line>,
    pub(super) header_pictures: Vec<Item>,
    pub(super) footer_pictures: Vec<Item>,
    pub(super) stamps: Vec<Item>,
    pub(super) links: Vec<Link>,
    pub(super) comments: Vec<String>,
    pub(super) hidden: Vec<HiddenText>,
    /// See [`Page::skew`](crate::Page::skew).
    pub(super) skew: Option<Affine>,
}

impl PageText {
    /// The size of most of the text on the sheet that `line` is on.
    pub(super) fn body_size_around(&self, line: &Line) -> f32 {
        self.texts[line.on.sheet as usize].body_size()
    }

    /// From each sheet to the page as it is displayed.
    pub(super) fn transforms(&self) -> Vec<Affine> {
        self.texts.iter().map(|text| self.skew.unwrap_or_default() * text.to_page).collect()
    }
}
