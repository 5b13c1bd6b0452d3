//! The least that any comparison of two Word files must do: unzip and scan both, and zip one.

use std::fs::File;
use std::io::{Cursor, Read, Write};
use std::path::Path;

use anyhow::Result;
use quick_xml::events::Event;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

/// The level at which onediff packs its redlines.
const DEFLATE_LEVEL: i64 = 1;

/// Reads `old.docx` and `new.docx` of a folder side by side, and writes `floor.docx`.
pub fn run(folder: &Path) -> Result<()> {
    let (old, new) =
        rayon::join(|| scanned(&folder.join("old.docx")), || scanned(&folder.join("new.docx")));
    old?;
    let options = SimpleFileOptions::default().compression_level(Some(DEFLATE_LEVEL));
    let mut writer = ZipWriter::new(File::create(folder.join("floor.docx"))?);
    for (name, bytes) in new? {
        writer.start_file(name, options)?;
        writer.write_all(&bytes)?;
    }
    writer.finish()?;
    Ok(())
}

/// The name and bytes of each part.
fn scanned(path: &Path) -> Result<Vec<(String, Vec<u8>)>> {
    let mut archive = ZipArchive::new(Cursor::new(std::fs::read(path)?))?;
    let mut parts = Vec::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let mut bytes = Vec::with_capacity(entry.size() as usize);
        entry.read_to_end(&mut bytes)?;
        let name = entry.name()?.into_owned();
        if name.ends_with(".xml") {
            let mut reader = quick_xml::Reader::from_str(std::str::from_utf8(&bytes)?);
            while !matches!(reader.read_event()?, Event::Eof) {}
        }
        parts.push((name, bytes));
    }
    Ok(parts)
}
