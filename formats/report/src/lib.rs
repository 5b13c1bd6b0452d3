//! Draws a comparison for people to read. Nothing here needs the files that were compared.

mod digest;
mod size;
mod terminal;
mod wording;

pub use terminal::{plain_text, terminal};
pub use wording::printable;
