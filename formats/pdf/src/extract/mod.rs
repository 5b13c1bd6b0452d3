//! Collects the glyphs, rules and pictures of each page.
//!
//! Nothing here knows what a line or a paragraph is.

mod annotations;
mod ballots;
mod canvas;
mod covers;
mod file;
mod font;
mod interpreter;
mod kerned;
mod layers;
mod mapping;
mod objects;
mod pages;
mod paint;
mod path;
mod picture;
mod text;
mod unpack;
mod vertical;

pub(crate) use self::file::File;
pub(crate) use self::pages::PageFacts;
pub(crate) use self::unpack::{check as check_stream, check_objects};
