//! Decides which blocks and containers stand for each other, and lays them out in one order.

mod grids;
mod index;
mod likeness;
mod parts;
mod phrases;
mod plan;
mod printed_rows;
mod rows;
mod sequence;
mod sorted_tables;
mod stories;
mod strays;
mod streams;
mod tables;

pub(crate) use index::candidates;
pub(crate) use likeness::{Bag, gather_parts};
pub(crate) use plan::{Plan, Planned};
pub(crate) use sequence::Match;
pub(crate) use stories::{pair_anchored, pair_free, section_partner};
