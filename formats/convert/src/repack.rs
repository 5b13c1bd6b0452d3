//! Makes two conversions of one file the same bytes.

use std::io::{Cursor, Read, Write};

use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipArchive, ZipWriter};

/// The archive without the time at which it was made, and with the links that were resolved
/// against the `folder` of the conversion relative again.
pub(crate) fn without_traces(file: &[u8], folder: &str) -> ZipResult<Vec<u8>> {
    let mut archive = ZipArchive::new(Cursor::new(file))?;
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().last_modified_time(DateTime::default());
    for index in 0..archive.len() {
        let name = archive.by_index_data(index)?.name()?.into_owned();
        if name.ends_with(".rels") {
            let mut links = String::new();
            archive.by_index(index)?.read_to_string(&mut links)?;
            writer.start_file(name, options)?;
            writer.write_all(links.replace(folder, "").as_bytes())?;
        } else {
            writer.raw_copy_file_touch(archive.by_index_raw(index)?, DateTime::default(), None)?;
        }
    }
    Ok(writer.finish()?.into_inner())
}
