//! What onediff's readers make and its writers draw.
//!
//! A reader fills a [`Document`] through a [`Builder`], within [`Limits`] and under a [`Monitor`].
//! A comparison of two gives [`Change`]s with their [`Value`]s, [`Finding`]s and [`Warning`]s.
//! This crate knows neither a file format nor how documents are compared.

mod change;
mod document;
mod exceeded;
mod finding;
mod formula;
mod house_style;
mod limits;
mod marks;
mod markup;
mod monitor;
mod named;
mod omission;
mod outcome;
mod side;
mod spacing;
mod value;
mod warning;

pub use change::{Change, ChangeKind, DetailKind, Quote, Signal};
pub use document::{
    Aspect, Attributes, AttributesId, BELONGS_TO, Block, Builder, COLOURS, COLUMNS_REVERSED,
    COLUMNS_SKIPPED, CROSSED_OUT, CUT_OFF, Colour, DARK_PAGE, DefinedName, Document, FIGURE_ORDER,
    FORMULA, Formatting, HEADED_BY, Height, HiddenSheet, LABEL_LOOK, LAST_ITEM, LAYOUT,
    LINE_END_HYPHEN, LINK, Label, MAIL_ATTACHMENTS, MAIL_PLAIN_TEXT, MAIL_SUBJECT, MARK, MERGED,
    MERGED_UPWARDS, Node, NodeId, NodeKind, OBJECT, ON_PAGES, OUT_OF_ORDER, OVER_CELL, OVER_SHEET,
    OWN_EVEN_PAGES, OWN_FIRST_PAGE, Object, ObjectKind, Origin, PAGES_IN_ALL, PLACING_ATTRIBUTES,
    Pages, PixelSource, Pixels, RULE, RUNNING_LINES, RowNumbers, SHEET, SHEET_COLUMN, SHEET_ROW,
    STORED_DATE, STORED_VALUE, SUBSTANTIVE_ATTRIBUTES, Slot, Span, Story, Structure, Style,
    StyleId, TAB_STOPS, Target, UNDER_HEADING, UnseenCell, UnseenCells, WHOLE_LIST, Withheld,
    column_number, is_lone_label, is_private_sign, label_shape, sign, spelled_label,
    symbol_character, symbol_font, typed_label,
};
pub use exceeded::{Exceeded, Limit};
pub use finding::{Finding, FindingKind, FindingPlace, Group, GroupKind};
pub use formula::{FormulaPiece, formula_pieces, quoted_length};
pub use house_style::{Cover, HouseStyle, MarkStyle, StyleError, hex_colour};
pub use limits::Limits;
pub use marks::{MarkKind, MarkLine, Marked, Palette};
pub use markup::{Comment, Markup, Tracked, TrackedKind};
pub use monitor::{Cancelled, Monitor, Progress, Stage};
pub use omission::{LeftOut, Omission};
pub use onediff_language::{OPTIONAL_HYPHEN, TimeUnit};
pub use outcome::{Category, LedgerLine, Verdict, Verification};
pub use rust_decimal::Decimal;
pub use side::{Pair, Side};
pub use spacing::single_spaced;
pub use value::{Value, ValueType};
pub use warning::{Warning, WarningKind};
