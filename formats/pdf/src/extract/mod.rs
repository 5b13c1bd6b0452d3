//! Collects the glyphs, rules and pictures of each page.
//!
//! Nothing here knows what a line or a paragraph is.

mod annotations;
mod appearance;
mod arabic;
mod ballots;
mod canvas;
mod cut_figures;
mod drawn;
mod embedded;
mod file;
mod font;
mod gallery;
mod geometry;
mod graphics;
mod hidden;
mod interpreter;
mod kerned;
mod layers;
mod letterforms;
mod ligatures;
mod mapping;
mod objects;
mod overtyped;
mod pages;
mod paint;
mod painted;
mod path;
mod picture;
mod plain;
mod print;
mod shapes;
mod solid;
mod state;
mod tags;
mod text;
mod type3;
mod unpack;
mod vertical;
mod workers;

pub(crate) use self::file::File;
pub(crate) use self::geometry::Geometry;
pub(crate) use self::layers::Layers;
pub(crate) use self::objects::{catalog, name_is};
pub(crate) use self::pages::{PageFacts, overlay};
pub(crate) use self::painted::Painted;
pub(crate) use self::unpack::{check as check_stream, check_objects};
