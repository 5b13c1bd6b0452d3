//! Has a `.doc`, RTF or OpenDocument file turned into a Word file.

use std::io::{Cursor, Read};

use memchr::memmem;
use onediff_convert::LegacyFormat;
use onediff_model::{Warning, WarningKind};

use crate::{Error, ErrorKind, Options, Remedy};

/// The Word file, and the warning that says where it came from.
pub(crate) fn to_word(
    bytes: &[u8],
    format: LegacyFormat,
    options: &Options,
) -> Result<(Vec<u8>, Warning), Error> {
    let Some(converter) = &options.converter else {
        let message = format!(
            "this is {}, which needs LibreOffice; save it as .docx, or allow a converter",
            format.name()
        );
        return Err(Error::new(ErrorKind::Unsupported, message).with_remedy(Remedy::AllowConverter));
    };
    match format {
        LegacyFormat::Rtf => check_rtf(bytes)?,
        LegacyFormat::Odt => check_odt(bytes, options)?,
        _ => {}
    }
    let word = converter.to_word(bytes, format, &|| options.monitor.check().is_err())?;
    options.limits.check_file(word.len() as u64)?;
    let message =
        format!("this is {}, and was converted to Word's format to be read", format.name());
    Ok((word, Warning::of(WarningKind::Converted, message)))
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorKind::Damaged,
        format!("the file is damaged ({cause}); save or download it again"),
    )
}

/// LibreOffice would read as far as it can, and say nothing.
fn check_rtf(bytes: &[u8]) -> Result<(), Error> {
    let mut depth = 0;
    let mut rest = bytes;
    while let Some(at) = memchr::memchr3(b'{', b'}', b'\\', rest) {
        let mut length = 1;
        match rest[at] {
            b'{' => depth += 1,
            b'}' if depth == 1 => return Ok(()),
            b'}' => depth -= 1,
            _ => length = 2 + binary_length(&rest[at..]).unwrap_or(0),
        }
        rest = rest.get(at.saturating_add(length)..).unwrap_or_default();
    }
    Err(damaged("it is cut short"))
}

/// What follows the first two bytes of `\bin5 ` and its five bytes of data.
fn binary_length(control: &[u8]) -> Option<usize> {
    let count = control.strip_prefix(br"\bin")?;
    let digits = &count[..count.iter().position(|byte| !byte.is_ascii_digit())?];
    let bytes: u32 = str::from_utf8(digits).ok()?.parse().ok()?;
    (bytes as usize).checked_add("in ".len() + digits.len())
}

fn check_odt(bytes: &[u8], options: &Options) -> Result<(), Error> {
    /// A manifest lists the parts, and is never longer.
    const MANIFEST_BYTES: u64 = 1 << 24;
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let entries = (0..archive.len()).filter_map(|index| archive.by_index_data(index).ok());
    options
        .limits
        .check_archive(bytes.len(), &entries.map(|entry| entry.size()).collect::<Vec<_>>())?;
    let mut manifest = Vec::new();
    let file = archive.by_name("META-INF/manifest.xml").map_err(damaged)?;
    file.take(MANIFEST_BYTES).read_to_end(&mut manifest).map_err(damaged)?;
    if memmem::find(&manifest, b"encryption-data").is_some() {
        let message = "the file needs a password, which only a .docx file or a PDF can be given; save it as one";
        return Err(Error::new(ErrorKind::Encrypted, message));
    }
    Ok(())
}
