//! Has another program turn `.doc`, RTF and OpenDocument text into Word files.

mod confine;
mod converter;
mod doc;
mod libreoffice;
mod odt;
mod process;
mod repack;
mod rtf;

pub use converter::{ConvertError, Converter, LegacyFormat};
pub use libreoffice::LibreOffice;
