//! Reads an `.xlsx` file (ECMA-376-1, 18).

mod book;
mod cells;
mod charts;
mod drawings;
mod links;
mod rules;
mod sheet;
mod styles;

pub(crate) use book::read;
