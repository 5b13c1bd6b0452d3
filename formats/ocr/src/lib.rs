//! Recognises the words of scanned pages, and checks them against the other version.
//!
//! [`Scanned::recognise`] straightens and cleans each page and gives it to a [`Recogniser`]. The words then go
//! through the layout analysis of a digital PDF. After a first comparison, [`Scanned::correct`] looks again at each
//! word that nearly matches the other version's, so that a second comparison is left with the real changes.

mod bitmap;
mod correct;
mod error;
mod language;
mod page;
mod pictures;
mod raster;
mod recogniser;
mod scanned;
mod tesseract;

pub use bitmap::Bitmap;
pub use error::Error;
pub use language::language_of;
pub use pictures::{is_picture, picture_to_pdf};
pub use recogniser::{Recogniser, Segmentation, Word};
pub use scanned::{Job, Scanned};
pub use tesseract::Tesseract;
