use std::path::{Path, PathBuf};
use std::sync::Arc;

use memchr::memmem;
use onediff_docx::Revisions;
use onediff_model::{Document, Origin, Stage};

use crate::error::guarded;
use crate::{Error, ErrorKind, Limits, Options, files, plain, scans};

/// What an input is, as told by its content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A Word file.
    Docx,
    /// A PDF, or a PNG, JPEG or TIFF file, which is read as a PDF of its pictures.
    Pdf,
    /// Plain text.
    Text,
}

/// One version, read and ready to be compared with any number of others. Cloning it is cheap.
#[derive(Clone)]
pub struct Input {
    pub(crate) document: Arc<Document>,
    pub(crate) path: Option<PathBuf>,
    source: Arc<Source>,
    /// For an encrypted Word file, those of the file inside it.
    bytes: Arc<Vec<u8>>,
    /// The one that opened it, if it needed one.
    pub(crate) password: Option<String>,
    #[cfg(feature = "ocr")]
    pub(crate) scanned: Option<Arc<scans::Scanned>>,
}

enum Source {
    Docx(Box<onediff_docx::Source>),
    Pdf(Box<onediff_pdf::Source>),
    Text,
}

impl Input {
    /// Reads a file.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Input, Error> {
        Input::begin(path.as_ref(), options)?.finish("", options)
    }

    /// Reads a file that is in memory. Reports and errors call it `name`.
    pub fn from_bytes(name: &str, bytes: Vec<u8>, options: &Options) -> Result<Input, Error> {
        Input::begin_bytes(name, bytes, options)?.finish("", options)
    }

    /// Reads all of a file but its scanned pages.
    pub(crate) fn begin(path: &Path, options: &Options) -> Result<Input, Error> {
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        let input =
            files::load(path, &options.limits).and_then(|bytes| parse(&name, bytes, options));
        Ok(Input {
            path: Some(path.to_owned()),
            ..input.map_err(|error| error.in_file(path.display()))?
        })
    }

    pub(crate) fn begin_bytes(
        name: &str,
        bytes: Vec<u8>,
        options: &Options,
    ) -> Result<Input, Error> {
        parse(name, bytes, options).map_err(|error| error.in_file(name))
    }

    /// Reads the scanned pages, in the language of the `other` version's text, and refuses a file that has no text.
    pub(crate) fn finish(self, other: &str, options: &Options) -> Result<Input, Error> {
        let name = self.path.as_ref().map(|path| path.display().to_string());
        let name = name.or_else(|| Some(self.document.origin()?.name.clone())).unwrap_or_default();
        let input = guarded(|| scans::recognise(self, other, options))
            .map_err(|error| error.in_file(&name))?;
        match input.pdf().is_none_or(onediff_pdf::Source::has_text) {
            true => Ok(input),
            false => Err(Error::from(onediff_pdf::Error::NoText).in_file(name)),
        }
    }

    #[cfg(feature = "ocr")]
    pub(crate) fn with_scans(
        self,
        document: Document,
        source: onediff_pdf::Source,
        scanned: scans::Scanned,
    ) -> Input {
        let document =
            self.document.origin().cloned().into_iter().fold(document, Document::with_origin);
        Input {
            document: Arc::new(document),
            source: Arc::new(Source::Pdf(source.into())),
            scanned: Some(Arc::new(scanned)),
            ..self
        }
    }

    #[cfg(feature = "ocr")]
    pub(crate) fn with_warning(self, warning: onediff_model::Warning) -> Input {
        Input {
            document: Arc::new(Arc::unwrap_or_clone(self.document).with_warning(warning)),
            ..self
        }
    }

    /// What kind of file it is.
    pub fn format(&self) -> Format {
        match *self.source {
            Source::Docx(_) => Format::Docx,
            Source::Pdf(_) => Format::Pdf,
            Source::Text => Format::Text,
        }
    }

    /// The blocks and tables that were read.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The text as it was read, with labels, notes, headers, stamps, comments and hidden text.
    pub fn text(&self) -> String {
        onediff_report::plain_text(&self.document)
    }

    pub(crate) fn docx(&self) -> Option<&onediff_docx::Source> {
        if let Source::Docx(source) = &*self.source { Some(source) } else { None }
    }

    pub(crate) fn pdf(&self) -> Option<&onediff_pdf::Source> {
        if let Source::Pdf(source) = &*self.source { Some(source) } else { None }
    }

    /// The document without its own tracked changes, if it has any.
    pub(crate) fn rejected(&self, limits: &Limits) -> Result<Option<Arc<Document>>, Error> {
        if !self.docx().is_some_and(onediff_docx::Source::has_revisions) {
            return Ok(None);
        }
        Ok(Some(Arc::new(onediff_docx::read(self.bytes.clone(), Revisions::Reject, limits)?.0)))
    }
}

impl std::fmt::Debug for Input {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Input").field("origin", &self.document.origin()).finish_non_exhaustive()
    }
}

fn parse(name: &str, bytes: Vec<u8>, options: &Options) -> Result<Input, Error> {
    options.monitor.check()?;
    options.limits.check_file(bytes.len() as u64)?;
    let digest = files::sha256(&bytes);
    let bytes = guarded(|| scans::as_pdf(&bytes, options))?.unwrap_or(bytes);
    let format = recognise(name, &bytes)?;
    let mut bytes = Arc::new(bytes);
    let ((document, source), password) = guarded(|| match format {
        Format::Docx => {
            let password;
            (bytes, password) = options.passwords.decrypt_word(name, bytes.clone())?;
            let (document, source) =
                onediff_docx::read(bytes.clone(), options.revisions, &options.limits)?;
            Ok(((document, Source::Docx(source.into())), password))
        }
        Format::Pdf => options.passwords.unlock(name, |password| {
            let (document, source) = onediff_pdf::read_scanned(
                bytes.clone(),
                password,
                &options.limits,
                &[],
                &options.monitor,
            )?;
            Ok((document, Source::Pdf(source.into())))
        }),
        Format::Text => Ok(((plain::read(&bytes, &options.limits)?, Source::Text), None)),
    })?;
    options.limits.check_document(&document)?;
    if format != Format::Pdf {
        options.monitor.step(Stage::Reading, 1, 1)?;
    }
    let origin = Origin::new(name.to_owned(), digest);
    Ok(Input {
        document: Arc::new(document.with_origin(origin)),
        path: None,
        source: Arc::new(source),
        bytes,
        password,
        #[cfg(feature = "ocr")]
        scanned: None,
    })
}

pub(crate) fn recognise(name: &str, bytes: &[u8]) -> Result<Format, Error> {
    // Viewers look for the header in the first kilobyte.
    let is_pdf = memmem::find(&bytes[..bytes.len().min(1024)], b"%PDF-")
        .is_some_and(|at| at == 0 || memmem::find(&bytes[at..], b"endobj").is_some());
    let claims_document = [".docx", ".docm", ".dotx", ".doc", ".pdf"]
        .iter()
        .any(|end| name.to_lowercase().ends_with(end));
    let (kind, message) = match bytes {
        [] => (ErrorKind::Empty, "the file is empty; save or download it again"),
        [b'P', b'K', 3 | 5, ..] => return Ok(Format::Docx),
        _ if onediff_docx::is_encrypted(bytes) => return Ok(Format::Docx),
        _ if bytes.starts_with(onediff_docx::COMPOUND_FILE) => (
            ErrorKind::Unsupported,
            "this is an old binary Office file, such as .doc; save it as .docx",
        ),
        _ if is_pdf => return Ok(Format::Pdf),
        _ if bytes.starts_with(b"{\\rtf") => {
            (ErrorKind::Unsupported, "this is an RTF file; save it as .docx")
        }
        // A failed download leaves an error page under the document's name. Comparing that helps nobody.
        _ if claims_document => (
            ErrorKind::Unsupported,
            "the file is named as a Word file or PDF but is neither; download it again, or rename it .txt if it is text",
        ),
        _ => return Ok(Format::Text),
    };
    Err(Error::new(kind, message))
}
