//! Finds the values, references, names and terms near a place in a document.
//!
//! This runs before the edits are shaped, so that no change cuts "thirty (30) days" in two.

mod citations;
mod clock;
mod dates;
mod entity;
mod fractions;
mod marks;
mod measure;
mod money;
mod numbers;
mod parties;
mod quantities;
mod references;
mod scanner;
mod terms;
mod wholes;
mod window;
mod words;

pub(crate) use dates::COMMON_YEARS;
pub(crate) use entity::{Citation, Entity, Flaw};
pub(crate) use numbers::is_roman;
pub(crate) use references::label_value;
pub(crate) use scanner::Scanner;
pub(crate) use terms::{Stems, is_name, stems};
pub(crate) use window::{Money, Window};
