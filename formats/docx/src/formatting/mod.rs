//! Styles, lists and direct formatting, worked out as Word applies them.

mod format;
mod numbering;
mod numerals;
mod properties;
mod styles;

pub(crate) use format::{Format, list_place, points, present};
pub(crate) use numbering::{Counters, Numbering};
pub(crate) use numerals::numeral;
pub(crate) use properties::{Properties, default_value, properties};
pub(crate) use styles::{Styles, name_of};
