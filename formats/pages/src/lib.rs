//! Pages, and the layout analysis that makes a document of them.
//!
//! A reader describes each [`Page`] by its glyphs, rules and pictures, or by a [`Scan`] of
//! recognised words. [`lay_out`] finds the lines, columns, tables, notes and running lines, and
//! gives a [`Layout`] that knows where each character stands. Nothing here knows a file format or
//! a recogniser.

mod bitmap;
mod cause;
mod drawing;
mod facsimile;
mod layout;
mod legibility;
mod page;
mod pictured;
mod places;
mod scan;
mod typed;

pub use bitmap::{Bitmap, Packed, WHITE, grey};
pub use cause::Cause;
pub use drawing::Drawing;
pub use facsimile::{Encoding, Facsimile, Facsimiles, Highlight, PagePicture};
pub use layout::{Layout, PageText, is_right_to_left, lay_out};
pub use legibility::{Legibility, UnreadPage};
pub use page::{
    ASCENT, CellId, DESCENT, Glyph, HiddenText, Link, Page, Picture, Sheet, TaggedCell,
};
pub use pictured::{PicturePage, Pictures};
pub use places::{PageRectangle, Places, Stretch};
pub use scan::{Located, Scan, ScannedWord};
pub use typed::as_typed;
