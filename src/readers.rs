//! The kinds of file that can be read: how each is known by its content, and what reads it.

use std::io::Cursor;
use std::sync::Arc;

use memchr::memmem;
use onediff_model::{Document, Stage};

use crate::input::Source;
#[cfg(feature = "web")]
use crate::web;
use crate::{Error, ErrorKind, Format, Options, plain};

/// How many bytes into a file viewers look for the header of a PDF.
const PDF_HEADER_REACH: usize = 1024;
const DOCUMENT_ENDINGS: [&str; 5] = [".docx", ".docm", ".dotx", ".doc", ".pdf"];

/// What a reader makes of a file.
pub(crate) struct Read {
    pub document: Document,
    pub source: Source,
    /// For an encrypted Word file, those of the file inside it.
    pub bytes: Arc<Vec<u8>>,
    /// The one that opened it, if it needed one.
    pub password: Option<String>,
}

impl Read {
    /// For a file that no output is built on.
    fn of_words(document: Document, bytes: Arc<Vec<u8>>) -> Read {
        Read { document, source: Source::Text, bytes, password: None }
    }
}

/// Gets a file's name and bytes.
type ReadFn = fn(&str, Arc<Vec<u8>>, &Options) -> Result<Read, Error>;

struct Reader {
    format: Format,
    knows: fn(&Probe<'_>) -> bool,
    read: ReadFn,
}

/// The first that knows a file reads it.
const READERS: &[Reader] = &[
    #[cfg(feature = "ocr")]
    Reader {
        format: Format::Pdf,
        knows: |file| onediff_ocr::is_picture(file.bytes),
        read: read_pictures,
    },
    Reader { format: Format::Docx, knows: is_word, read: read_word },
    // A message may have a PDF attached near its start.
    #[cfg(feature = "web")]
    Reader { format: Format::Text, knows: is_mail, read: read_mail },
    Reader { format: Format::Pdf, knows: is_pdf, read: read_pdf },
    #[cfg(feature = "web")]
    Reader {
        format: Format::Text,
        knows: |file| file.is_text_named(&[".md", ".markdown"]),
        read: |_, bytes, options| Ok(Read::of_words(web::read_markdown(&bytes, options)?, bytes)),
    },
    #[cfg(feature = "web")]
    Reader {
        format: Format::Text,
        knows: is_web_page,
        read: |_, bytes, options| Ok(Read::of_words(web::read_page(&bytes, options)?, bytes)),
    },
    Reader { format: Format::Text, knows: |file| refusal(file).is_none(), read: read_text },
];

/// What is known of a file before it is read.
struct Probe<'a> {
    name: &'a str,
    bytes: &'a [u8],
    /// The names, in small letters, of the entries of a zip archive that can be listed.
    entries: Option<Vec<String>>,
}

impl<'a> Probe<'a> {
    fn new(name: &'a str, bytes: &'a [u8]) -> Self {
        let mut probe = Probe { name, bytes, entries: None };
        if probe.is_zip()
            && let Ok(archive) = zip::ZipArchive::new(Cursor::new(bytes))
        {
            let names = archive.file_names().flatten();
            probe.entries = Some(names.map(|name| name.to_ascii_lowercase()).collect());
        }
        probe
    }

    fn is_zip(&self) -> bool {
        matches!(self.bytes, [b'P', b'K', 3 | 5, ..])
    }

    fn is_compound(&self) -> bool {
        self.bytes.starts_with(onediff_docx::COMPOUND_FILE)
    }

    /// Whether a compound file has a stream of this name, which it spells in UTF-16.
    fn has_stream(&self, name: &str) -> bool {
        let name: Vec<u8> = name.encode_utf16().flat_map(u16::to_le_bytes).collect();
        memmem::find(self.bytes, &name).is_some()
    }

    #[cfg(feature = "web")]
    fn is_text_named(&self, endings: &[&str]) -> bool {
        let name = self.name.to_lowercase();
        endings.iter().any(|ending| name.ends_with(ending))
            && refusal(self).is_none()
            && !self.bytes.starts_with(b"%PDF-")
    }

    fn has_entry(&self, ending: &str) -> bool {
        self.entries.iter().flatten().any(|entry| entry.ends_with(ending))
    }
}

/// Reads all of a file but its scanned pages.
pub(crate) fn read(name: &str, bytes: Vec<u8>, options: &Options) -> Result<Read, Error> {
    let reader = reader_of(name, &bytes)?;
    let read = (reader.read)(name, Arc::new(bytes), options)?;
    options.limits.check_document(&read.document)?;
    // A file of pages has reported each of them.
    if reader.format != Format::Pdf {
        options.monitor.step(Stage::Reading, 1, 1)?;
    }
    Ok(read)
}

/// What a file is, or why it cannot be read.
pub(crate) fn format_of(name: &str, bytes: &[u8]) -> Result<Format, Error> {
    Ok(reader_of(name, bytes)?.format)
}

fn reader_of(name: &str, bytes: &[u8]) -> Result<&'static Reader, Error> {
    if bytes.is_empty() {
        return Err(Error::new(ErrorKind::Empty, "the file is empty; save or download it again"));
    }
    let file = Probe::new(name, bytes);
    let reader = READERS.iter().find(|reader| (reader.knows)(&file));
    reader.ok_or_else(|| Error::new(ErrorKind::Unsupported, refusal(&file).unwrap_or_default()))
}

/// What a file is that must not be taken for text.
fn refusal(file: &Probe<'_>) -> Option<&'static str> {
    let name = file.name.to_lowercase();
    if file.is_zip() {
        other_archive(file)
    } else if file.is_compound() {
        Some(other_compound(file))
    } else if file.bytes.starts_with(b"{\\rtf") {
        Some("this is an RTF file; save it as .docx")
    } else if DOCUMENT_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
        // A failed download leaves an error page under the document's name.
        Some(
            "the file is named as a Word file or PDF but is neither; download it again, or rename \
             it .txt if it is text",
        )
    } else {
        None
    }
}

/// A message may hold any of the others, and a Word file a workbook.
fn other_compound(file: &Probe<'_>) -> &'static str {
    if file.has_stream("__substg1.0_") {
        "this is an Outlook message; save it as .eml, or save its attachment"
    } else if file.has_stream("PowerPoint Document") {
        "this is a PowerPoint presentation, not a Word document; save it as PDF"
    } else if file.has_stream("Workbook") && !file.has_stream("WordDocument") {
        "this is an Excel workbook, not a Word document; save it as PDF"
    } else {
        "this is an old binary Office file, such as .doc; save it as .docx"
    }
}

/// What a zip archive is, if it is surely no Word file. One that cannot be listed is left to the
/// Word reader, which says how it is damaged.
fn other_archive(file: &Probe<'_>) -> Option<&'static str> {
    if file.entries.is_none() || file.has_entry("word/document.xml") {
        None
    } else if file.has_entry("xl/workbook.xml") || file.has_entry("xl/workbook.bin") {
        Some("this is an Excel workbook, not a Word document; save it as PDF")
    } else if file.has_entry("ppt/presentation.xml") {
        Some("this is a PowerPoint presentation, not a Word document; save it as PDF")
    } else if file.has_entry(".rels") {
        // The main part of a Word file may have any name (ECMA-376-2, 9.3).
        None
    } else if file.has_entry("meta-inf/manifest.xml") {
        Some("this is an OpenDocument file, not a Word document; save it as .docx or PDF")
    } else {
        Some("this zip archive is not a Word document; save the document as .docx")
    }
}

fn is_word(file: &Probe<'_>) -> bool {
    if file.is_zip() {
        other_archive(file).is_none()
    } else {
        onediff_docx::is_encrypted(file.bytes) || onediff_docx::is_flat(file.bytes)
    }
}

fn is_pdf(file: &Probe<'_>) -> bool {
    // An archive or an old Office file may hold a PDF.
    if file.is_zip() || file.is_compound() {
        return false;
    }
    let opening = &file.bytes[..file.bytes.len().min(PDF_HEADER_REACH)];
    // Text may mention the header, but has no objects.
    memmem::find(opening, b"%PDF-")
        .is_some_and(|at| at == 0 || memmem::find(&file.bytes[at..], b"endobj").is_some())
}

fn read_word(name: &str, bytes: Arc<Vec<u8>>, options: &Options) -> Result<Read, Error> {
    let (bytes, password) = options.passwords.decrypt_word(name, bytes)?;
    let (document, source) = onediff_docx::read(bytes.clone(), options.revisions, &options.limits)?;
    Ok(Read { document, source: Source::Docx(source.into()), bytes, password })
}

fn read_pdf(name: &str, bytes: Arc<Vec<u8>>, options: &Options) -> Result<Read, Error> {
    let Options { limits, monitor, .. } = options;
    let ((document, source), password) = options.passwords.unlock(name, |password| {
        Ok(onediff_pdf::read_scanned(bytes.clone(), password, limits, &[], monitor)?)
    })?;
    Ok(Read { document, source: Source::Pdf(source.into()), bytes, password })
}

#[cfg(feature = "ocr")]
fn read_pictures(_: &str, bytes: Arc<Vec<u8>>, options: &Options) -> Result<Read, Error> {
    let pages = onediff_ocr::decode_pictures(&bytes, &options.limits)?;
    let (document, pictures) = onediff_pages::Pictures::read(pages, &[], &options.monitor)?;
    let source = Source::Pictures {
        pictures: Box::new(pictures),
        limits: options.limits,
        pdf: Default::default(),
    };
    Ok(Read { document, source, bytes, password: None })
}

fn read_text(_: &str, bytes: Arc<Vec<u8>>, options: &Options) -> Result<Read, Error> {
    Ok(Read::of_words(plain::read(&bytes, &options.limits)?, bytes))
}

#[cfg(feature = "web")]
fn is_web_page(file: &Probe<'_>) -> bool {
    const OPENING: usize = 2048;
    let (opening, ..) = encoding_rs::UTF_8.decode(&file.bytes[..file.bytes.len().min(OPENING)]);
    let opening = opening.trim_start().to_lowercase();
    let has_root = opening.starts_with('<')
        && ["<!doctype html", "<html"].iter().any(|tag| opening.contains(tag));
    file.is_text_named(&[".html", ".htm", ".xhtml"]) || has_root && refusal(file).is_none()
}

#[cfg(feature = "web")]
fn is_mail(file: &Probe<'_>) -> bool {
    file.is_text_named(&[".eml"]) || onediff_web::Mail::is_mail(file.bytes)
}

#[cfg(feature = "web")]
fn read_mail(_: &str, bytes: Arc<Vec<u8>>, options: &Options) -> Result<Read, Error> {
    let (part, warning) = web::open_mail(&bytes, options)?;
    let read = match part {
        web::MailPart::Body(document) => Read::of_words(*document, bytes),
        web::MailPart::Attachment(file) if is_mail(&Probe::new(&file.name, &file.bytes)) => {
            return Err(Error::new(
                ErrorKind::Unsupported,
                "the attachment is an e-mail itself; save it, and compare that",
            ));
        }
        web::MailPart::Attachment(file) => read(&file.name, file.bytes, options)?,
    };
    Ok(Read { document: read.document.with_warning(warning), ..read })
}
