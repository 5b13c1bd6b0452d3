//! Reads an `.ods` file (OpenDocument 1.3, part 3), which stores what each cell shows.

mod book;
mod charts;
mod formulas;
mod number_styles;
mod rules;
mod styles;
mod table;
mod text;

pub(crate) use book::read;
