//! Reads an `.xls` file ([MS-XLS]). calamine gives its values and formulas. It tells nothing of
//! formats or of what is hidden, so those are taken from the records.

mod book;
mod charts;
mod floats;
mod formulas;
mod globals;
mod links;
mod names;
mod records;
mod rules;
mod sheet;

pub(crate) use book::read;
pub(crate) use records::stream;
