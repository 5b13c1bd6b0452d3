//! Decodes the pages of a PNG, JPEG or TIFF file.

mod fax;
mod single;
mod tiff;

use onediff_model::Limits;
use onediff_pages::PicturePage;

use crate::Error;

fn is_tiff(bytes: &[u8]) -> bool {
    bytes.starts_with(b"II*\0") || bytes.starts_with(b"MM\0*")
}

/// Whether a file is PNG, JPEG or TIFF.
pub fn is_picture(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x89PNG\r\n") || bytes.starts_with(single::JPEG) || is_tiff(bytes)
}

/// A page, in grey, for each picture of the file.
pub fn decode_pictures(bytes: &[u8], limits: &Limits) -> Result<Vec<PicturePage>, Error> {
    let pages = if is_tiff(bytes) {
        tiff::pages(bytes, limits)?
    } else {
        vec![PicturePage::new(&single::picture(bytes, limits)?, 1.0)]
    };
    limits.check_pages(pages.len())?;
    if pages.iter().any(|page| page.picture.width * page.picture.height > limits.stream_bytes()) {
        return Err(limits.oversized_stream().into());
    }
    Ok(pages)
}
