//! Reads an `.ods` file (OpenDocument 1.3, part 3), which stores what each cell shows.

mod book;
mod formulas;
mod styles;
mod table;
mod text;

pub(crate) use book::read;
