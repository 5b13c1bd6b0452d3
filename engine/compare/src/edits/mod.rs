//! Finds the tokens that differ within each passage, and shapes them into what a person would mark.

mod borders;
mod capitals;
mod carve;
mod cover;
mod figures;
mod inline_labels;
mod moved_rows;
mod moves;
mod parts;
mod peel;
mod print;
mod refine;
mod reorder;
mod repeats;
mod rewrite;
mod row_numbers;
mod search;
mod tidy;

pub(crate) use borders::find_borders;
pub(crate) use moves::{Moves, find_moves};
pub(crate) use print::hide_remains_printed_alike;
pub(crate) use refine::refine;
pub(crate) use repeats::hide_repeats;
pub(crate) use row_numbers::find_row_numbers;
