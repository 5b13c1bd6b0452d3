//! Reads the picture of one page. [`reading`] runs the steps, each of which has a module here.

mod bands;
mod blanks;
mod boxes;
mod clean;
mod dashes;
mod hairlines;
pub(crate) mod ink;
mod marks;
mod notes;
mod pale;
mod phrases;
mod points;
mod reading;
mod reread;
mod rules;
mod sequence;
mod signs;
mod specks;
mod straighten;
pub(crate) mod strips;
mod struck;
mod words;

pub(crate) use self::reading::{Border, Evidence, read};
