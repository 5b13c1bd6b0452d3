//! Recognises the words of scanned pages, and checks them against the other version.
//!
//! [`Scanned::recognise`] straightens and cleans each page and gives it to a [`Recogniser`]. The
//! words then go through the layout analysis of `onediff-pages`. After a first comparison,
//! [`Scanned::correct`] looks again at each word that nearly matches the other version's, so that a
//! second comparison is left with the real changes.

mod correct;
mod doubts;
mod error;

mod language;
mod page;
mod pictures;
mod recogniser;
mod scanned;
mod tesseract;

pub use doubts::may_be_misplaced;
pub use error::{Error, ErrorClass};
pub use language::language_of;
pub use onediff_pages::Bitmap;
pub use pictures::{decode_pictures, is_picture};
pub use recogniser::{Recogniser, Segmentation, Word};
pub use scanned::{Job, Scanned};
pub use tesseract::Tesseract;
