//! The kinds of file that can be read: how each is known by its content, and what reads it.

use std::sync::Arc;

use onediff_model::{Document, Stage};

use crate::input::Source;
use crate::probe::{Kind, Probe};
#[cfg(feature = "web")]
use crate::web;
use crate::{Error, ErrorKind, Options, convert, plain};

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
    knows: fn(&Probe<'_>) -> bool,
    read: ReadFn,
}

/// The first that knows a file reads it.
const READERS: &[Reader] = &[
    #[cfg(feature = "ocr")]
    Reader { knows: |file| onediff_ocr::is_picture(file.bytes), read: read_pictures },
    Reader { knows: |file| file.kind == Kind::Word, read: read_word },
    Reader { knows: |file| matches!(file.kind, Kind::Legacy(_)), read: read_converted },
    #[cfg(feature = "sheets")]
    Reader { knows: |file| file.kind == Kind::Workbook, read: read_workbook },
    // A message may have a PDF attached near its start.
    #[cfg(feature = "web")]
    Reader { knows: is_mail, read: read_mail },
    Reader { knows: |file| file.is_pdf(), read: read_pdf },
    #[cfg(feature = "web")]
    Reader {
        knows: |file| is_text_named(file, &[".md", ".markdown"]),
        read: |_, bytes, options| Ok(Read::of_words(web::read_markdown(&bytes, options)?, bytes)),
    },
    #[cfg(feature = "web")]
    Reader {
        knows: is_web_page,
        read: |_, bytes, options| Ok(Read::of_words(web::read_page(&bytes, options)?, bytes)),
    },
    Reader { knows: |file| file.refusal().is_none(), read: read_text },
];

/// Reads all of a file but its scanned pages.
pub(crate) fn read(name: &str, bytes: Vec<u8>, options: &Options) -> Result<Read, Error> {
    let reader = reader_of(name, &bytes)?;
    let read = (reader.read)(name, Arc::new(bytes), options)?;
    options.limits.check_document(&read.document)?;
    // A file of pages has reported each of them.
    if !read.source.has_pages() {
        options.monitor.step(Stage::Reading, 1, 1)?;
    }
    Ok(read)
}

/// Whether a file is in Word's own format, or why it cannot be read at all.
pub(crate) fn is_word_file(bytes: &[u8]) -> Result<bool, Error> {
    reader_of("", bytes)?;
    Ok(Probe::new("", bytes).kind == Kind::Word)
}

fn reader_of(name: &str, bytes: &[u8]) -> Result<&'static Reader, Error> {
    if bytes.is_empty() {
        return Err(Error::new(ErrorKind::Empty, "the file is empty; save or download it again"));
    }
    let file = Probe::new(name, bytes);
    let reader = READERS.iter().find(|reader| (reader.knows)(&file));
    reader.ok_or_else(|| Error::new(ErrorKind::Unsupported, file.refusal().unwrap_or_default()))
}

fn read_word(name: &str, bytes: Arc<Vec<u8>>, options: &Options) -> Result<Read, Error> {
    let (bytes, password) = options.passwords.decrypt_word(name, bytes)?;
    if password.is_some() && Probe::new(name, &bytes).kind != Kind::Word {
        return Ok(Read { password, ..(reader_of(name, &bytes)?.read)(name, bytes, options)? });
    }
    let (document, source) = onediff_docx::read(bytes.clone(), options.revisions, &options.limits)?;
    Ok(Read { document, source: Source::Docx(source.into()), bytes, password })
}

fn read_converted(name: &str, bytes: Arc<Vec<u8>>, options: &Options) -> Result<Read, Error> {
    let Kind::Legacy(format) = Probe::new(name, &bytes).kind else {
        unreachable!("the table sends no other kind here")
    };
    let (word, warning) = convert::to_word(&bytes, format, options)?;
    let read = read_word(name, Arc::new(word), options)?;
    Ok(Read { document: read.document.with_warning(warning), ..read })
}

#[cfg(feature = "sheets")]
fn read_workbook(_: &str, bytes: Arc<Vec<u8>>, options: &Options) -> Result<Read, Error> {
    let workbook = onediff_sheets::read(&bytes, &options.limits, &options.monitor)?;
    let document = workbook.document(&options.limits)?;
    Ok(Read { document, source: Source::Workbook(workbook.into()), bytes, password: None })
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
    // Many systems export a page under this name, for Word to open.
    let is_for_word = file.kind == Kind::Other && file.is_named(&[".doc"]);
    is_text_named(file, &[".html", ".htm", ".xhtml"])
        || has_root && (is_for_word || file.refusal().is_none())
}

#[cfg(feature = "web")]
fn is_text_named(file: &Probe<'_>, endings: &[&str]) -> bool {
    file.is_named(endings) && file.refusal().is_none() && !file.bytes.starts_with(b"%PDF-")
}

#[cfg(feature = "web")]
fn is_mail(file: &Probe<'_>) -> bool {
    let may_be_mail = !file.bytes.starts_with(b"%PDF-");
    may_be_mail && (is_text_named(file, &[".eml"]) || onediff_web::Mail::is_mail(file.bytes))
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
