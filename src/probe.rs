//! Tells what a file is by its content.

use std::io::{Cursor, Read};

use memchr::memmem;
use onediff_convert::LegacyFormat;

/// How many bytes into a file viewers look for the header of a PDF.
const PDF_HEADER_REACH: usize = 1024;
/// The root of an XML file, with all its namespaces, ends within so many bytes.
const XML_ROOT_REACH: usize = 8192;
/// The byte and bit of an old Word file's header that say it needs a password ([MS-DOC] 2.5.2).
const DOC_FLAGS: usize = 11;
const DOC_IS_ENCRYPTED: u8 = 1;
const DOCUMENT_ENDINGS: [&str; 8] =
    [".docx", ".docm", ".dotx", ".doc", ".pdf", ".odt", ".xlsx", ".ods"];
const OPEN_DOCUMENT: &str = "application/vnd.oasis.opendocument.";
const PRESENTATION: &str = "this is a PowerPoint presentation; save it as PDF";

/// What a file's structure says that it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Perhaps an encrypted one, which may turn out to be a workbook.
    Word,
    Legacy(LegacyFormat),
    Workbook,
    /// What is not read, with the error's message.
    Refused(&'static str),
    /// A PDF, a picture, or text of some kind.
    Other,
}

/// What is known of a file before it is read.
pub(crate) struct Probe<'a> {
    name: String,
    pub bytes: &'a [u8],
    pub kind: Kind,
}

impl<'a> Probe<'a> {
    pub fn new(name: &str, bytes: &'a [u8]) -> Self {
        let name = name.to_lowercase();
        let kind = if matches!(bytes, [b'P', b'K', 3 | 5, ..]) {
            kind_of_archive(&name, bytes)
        } else if bytes.starts_with(onediff_docx::COMPOUND_FILE) {
            kind_of_compound(bytes)
        } else if is_early_workbook(bytes) {
            Kind::Refused("this is a workbook of Excel 4 or earlier; save it as .xlsx")
        } else {
            kind_of_markup(bytes)
        };
        Probe { name, bytes, kind }
    }

    pub fn is_named(&self, endings: &[&str]) -> bool {
        endings.iter().any(|ending| self.name.ends_with(ending))
    }

    pub fn is_pdf(&self) -> bool {
        let opening = &self.bytes[..self.bytes.len().min(PDF_HEADER_REACH)];
        // An archive may hold a PDF. Text may mention the header, but has no objects.
        self.kind == Kind::Other
            && memmem::find(opening, b"%PDF-")
                .is_some_and(|at| at == 0 || memmem::find(&self.bytes[at..], b"endobj").is_some())
    }

    /// Why it must not be taken for text.
    pub fn refusal(&self) -> Option<&'static str> {
        match self.kind {
            Kind::Refused(message) => Some(message),
            Kind::Workbook => {
                Some("this is a workbook, and this build has no `sheets` feature; save it as PDF")
            }
            _ if matches!(
                self.bytes,
                [0x89, b'P', b'N', b'G', ..]
                    | [0xFF, 0xD8, 0xFF, ..]
                    | [b'I', b'I', b'*', 0, ..]
                    | [b'M', b'M', 0, b'*', ..]
            ) =>
            {
                Some(
                    "this is a picture, and this build cannot recognise scans; compare it with the onediff command",
                )
            }
            // A failed download leaves an error page under the document's name.
            _ if self.is_named(&DOCUMENT_ENDINGS) => Some(
                "the file is named as an Office file or a PDF but is neither; download it again, or \
                 rename it .txt if it is text",
            ),
            _ => None,
        }
    }
}

/// One that cannot be listed is left to the likelier reader, which says how it is damaged.
fn kind_of_archive(name: &str, bytes: &[u8]) -> Kind {
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(bytes)) else {
        let is_workbook = ["xl/work", "opendocument.spreadsheet"]
            .iter()
            .any(|name| memmem::find(bytes, name.as_bytes()).is_some());
        let is_named_so = [".xlsx", ".xlsm", ".ods"].iter().any(|ending| name.ends_with(ending));
        return if is_workbook || is_named_so { Kind::Workbook } else { Kind::Word };
    };
    let names: Vec<String> =
        archive.file_names().flatten().map(|name| name.replace('\\', "/").to_lowercase()).collect();
    let has = |ending: &str| names.iter().any(|name| name.ends_with(ending));
    let mut media_type = String::new();
    if let Ok(file) = archive.by_name("mimetype") {
        _ = file.take(XML_ROOT_REACH as u64).read_to_string(&mut media_type);
    }
    if has("word/document.xml") {
        Kind::Word
    } else if has("xl/workbook.xml") || has("xl/workbook.bin") {
        Kind::Workbook
    } else if has("ppt/presentation.xml") {
        Kind::Refused(PRESENTATION)
    } else if let Some(kind) = media_type.strip_prefix(OPEN_DOCUMENT) {
        match kind.split('-').next().unwrap_or_default().trim() {
            "text" => Kind::Legacy(LegacyFormat::Odt),
            "spreadsheet" => Kind::Workbook,
            _ => Kind::Refused("this is an OpenDocument presentation or drawing; save it as PDF"),
        }
    } else if has(".rels") {
        // The main part of a Word file may have any name (ECMA-376-2, 9.3).
        Kind::Word
    } else if has(".iwa") {
        Kind::Refused("this is a Pages, Numbers or Keynote file; export it as Word, Excel or PDF")
    } else {
        Kind::Refused("this zip archive is not a document; unpack it, and compare what it holds")
    }
}

/// It is known by the streams at its top: a message may hold a Word file, and that a workbook.
fn kind_of_compound(bytes: &[u8]) -> Kind {
    if onediff_docx::is_encrypted(bytes) {
        return Kind::Word;
    }
    let Ok(mut file) = cfb::CompoundFile::open(Cursor::new(bytes)) else {
        return Kind::Refused(
            "this is a damaged binary Office file; download it again, or save it as .docx or .xlsx",
        );
    };
    let mut header = [0; DOC_FLAGS + 1];
    if file
        .open_stream("WordDocument")
        .and_then(|mut stream| stream.read_exact(&mut header))
        .is_ok()
    {
        match header[DOC_FLAGS] & DOC_IS_ENCRYPTED {
            0 => Kind::Legacy(LegacyFormat::Doc),
            _ => Kind::Refused(
                "this old Word file (.doc) needs a password; save it as .docx, which can be given one",
            ),
        }
    } else if file.exists("Workbook") || file.exists("Book") {
        Kind::Workbook
    } else if file.exists("PowerPoint Document") {
        Kind::Refused(PRESENTATION)
    } else if file.read_root_storage().any(|entry| entry.name().starts_with("__substg1.0_")) {
        Kind::Refused("this is an Outlook message (.msg); save it as .eml, or save its attachment")
    } else {
        Kind::Refused("this is a binary Office file of a kind that is not read; save it as PDF")
    }
}

/// Before Excel 5, a workbook was its bare records. The first gives the version, its own length
/// and, after two more bytes, the kind of sheet.
fn is_early_workbook(bytes: &[u8]) -> bool {
    matches!(
        bytes,
        [0x09, 0 | 2 | 4, 4 | 6, 0, _, _, 0x10 | 0x20 | 0x40, 0, ..]
            | [0x09, 4, 6, 0, _, _, 0, 1, ..]
    )
}

fn kind_of_markup(bytes: &[u8]) -> Kind {
    let opening = bytes[..bytes.len().min(XML_ROOT_REACH)].trim_ascii_start();
    let opening = opening.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(opening);
    let declares = |words: &str| {
        opening.starts_with(b"<?xml") && memmem::find(opening, words.as_bytes()).is_some()
    };
    if opening.starts_with(br"{\rtf") {
        Kind::Legacy(LegacyFormat::Rtf)
    } else if onediff_docx::is_flat(bytes) {
        Kind::Word
    } else if declares(&format!("{OPEN_DOCUMENT}text")) {
        Kind::Legacy(LegacyFormat::FlatOdt)
    } else if declares(&format!("{OPEN_DOCUMENT}spreadsheet")) || declares("progid=\"Excel.Sheet\"")
    {
        Kind::Refused("this is a workbook in one XML file; save it as .xlsx")
    } else {
        Kind::Other
    }
}
