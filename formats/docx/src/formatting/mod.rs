//! Styles, lists and direct formatting, worked out as Word applies them.

mod format;
mod numbering;
mod numerals;
mod properties;
mod property_map;
mod remaining;
mod styles;
mod symbols;
mod table_styles;
mod theme;

pub(crate) use format::{Format, Inherited, list_place, points, present};
pub(crate) use numbering::{Counters, Numbering};
pub(crate) use numerals::numeral;
pub(crate) use onediff_model::{is_private_sign, sign, symbol_font};
pub(crate) use properties::{default_value, length, properties};
pub(crate) use property_map::Properties;
pub(crate) use remaining::{add_layout, remaining_attributes};
pub(crate) use styles::{Styles, name_of};
pub(crate) use symbols::hex_character;
pub(crate) use table_styles::{CellStyle, Position, TableLook, TableParts};
