//! Lays a Word file out on pages.

use std::panic::catch_unwind;

pub(crate) const IS_AVAILABLE: bool = true;

/// The PDF of a Word file, or why there is none.
pub(crate) fn pages(word_file: &[u8]) -> Result<Vec<u8>, String> {
    match catch_unwind(|| docxide_pdf::convert_docx_bytes_to_pdf_bytes(word_file)) {
        Ok(pages) => pages.map_err(|error| error.to_string()),
        Err(_) => Err("the layout failed on something in it".to_owned()),
    }
}
