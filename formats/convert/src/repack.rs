//! Makes two conversions of one file the same bytes.

use std::io::{Cursor, Read, Write};

use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipArchive, ZipWriter};

use crate::rtf::PAUSE;

/// The archive without the time at which it was made, with the links that were resolved against
/// the `folder` of the conversion relative again, and with the codes of its fields as they were.
pub(crate) fn without_traces(file: &[u8], folder: &str) -> ZipResult<Vec<u8>> {
    let mut archive = ZipArchive::new(Cursor::new(file))?;
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().last_modified_time(DateTime::default());
    for index in 0..archive.len() {
        let name = archive.by_index_data(index)?.name()?.into_owned();
        if name.ends_with(".rels") || name.starts_with("word/") && name.ends_with(".xml") {
            let mut markup = String::new();
            archive.by_index(index)?.read_to_string(&mut markup)?;
            let trace = if name.ends_with(".rels") { folder } else { PAUSE };
            writer.start_file(name, options)?;
            // A `.doc` file ends a field's code with this sign if it has data for the field.
            let markup =
                markup.replace(trace, "").replace("_x0001_</w:instrText>", "</w:instrText>");
            writer.write_all(markup.as_bytes())?;
        } else {
            writer.raw_copy_file_touch(archive.by_index_raw(index)?, DateTime::default(), None)?;
        }
    }
    Ok(writer.finish()?.into_inner())
}
