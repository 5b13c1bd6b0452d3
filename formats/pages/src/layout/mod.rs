//! From glyphs on pages to a document: lines, reading order, furniture, notes, paragraphs, tables.
//!
//! Lengths are in points, or in ems of the text that they are about.

mod accents;
mod anchors;
mod build;
mod columns;
mod contents;
mod cut_rows;
mod direction;
mod emit;
mod endnotes;
mod flow;
mod footnotes;
mod fragment;
mod furniture;
mod grouping;
mod heights;
mod hyphens;
mod initials;
mod line;
mod line_numbers;
mod numerals;
mod order;
mod page_text;
mod paragraphs;
mod rules;
mod running;
mod stamps;
mod stories;
mod text;

pub use self::build::{Layout, lay_out};
pub use self::direction::is_right_to_left;
pub use self::page_text::PageText;
