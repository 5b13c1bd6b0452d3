//! The input is the records of an `.xls` file, or the content of an `.ods` file, or else a sheet,
//! the styles and the strings of an `.xlsx` file.
#![no_main]

use std::io::{Cursor, Result, Write};

use onediff_model::{Limits, Monitor};

fn compound(records: &[u8]) -> Result<Vec<u8>> {
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new()))?;
    file.create_stream("Workbook")?.write_all(records)?;
    Ok(file.into_inner().into_inner())
}

fn archive(parts: &[(&str, &[u8])]) -> Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, content) in parts {
        zip.start_file(*name, stored)?;
        zip.write_all(content)?;
    }
    Ok(zip.finish()?.into_inner())
}

fn file(input: &[u8]) -> Result<Vec<u8>> {
    if input.starts_with(b"\x09\x08") {
        return compound(input);
    }
    let [sheet, styles, strings] = input.splitn(3, |&byte| byte == 0xFF).collect::<Vec<_>>()[..]
    else {
        return archive(&[("content.xml", input)]);
    };
    let links = r#"<a><b Id="s" Target="sheet"/><b Type="styles" Target="styles"/><b Type="sharedStrings" Target="strings"/></a>"#;
    archive(&[
        ("_rels/.rels", br#"<a><b Type="officeDocument" Target="book"/></a>"#),
        ("book", br#"<workbook><sheets><sheet name="Fees" id="s"/></sheets></workbook>"#),
        ("_rels/book.rels", links.as_bytes()),
        ("sheet", sheet),
        ("styles", styles),
        ("strings", strings),
    ])
}

// The fuzzer's own hook aborts at any panic, also at those of calamine that the reader catches.
libfuzzer_sys::fuzz_target!(init: std::panic::set_hook(Box::new(|_| {})), |input: &[u8]| {
    let limits = Limits::default().nodes(5000);
    if let Ok(workbook) = onediff_sheets::read(&file(input).unwrap(), &limits, &Monitor::default())
    {
        _ = workbook.document(&limits);
    }
});
