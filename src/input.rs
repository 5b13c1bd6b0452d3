//! One version, as it was read.

use std::path::PathBuf;
use std::sync::Arc;

use onediff_docx::Revisions;
use onediff_model::{Document, Limits, Span};
use onediff_pages::{Layout, PageRectangle};

use crate::Error;

/// What an input is, as told by its content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A Word file, or a `.doc`, RTF or OpenDocument file that was converted to one.
    Docx,
    /// A PDF, or a PNG, JPEG or TIFF file, whose pages are marked as a PDF.
    Pdf,
    /// Plain text, a web page, Markdown or the body of an e-mail.
    Text,
    /// An `.xlsx`, `.xls` or `.ods` file.
    Workbook,
}

/// One version, read and ready to be compared with any number of others. Cloning it is cheap.
#[derive(Clone)]
pub struct Input {
    pub(crate) document: Arc<Document>,
    pub(crate) path: Option<PathBuf>,
    pub(crate) source: Arc<Source>,
    /// For an encrypted Word file, those of the file inside it.
    pub(crate) bytes: Arc<Vec<u8>>,
    /// The one that opened it, if it needed one.
    pub(crate) password: Option<String>,
    #[cfg(feature = "ocr")]
    pub(crate) scanned: Option<Arc<onediff_ocr::Scanned>>,
    #[cfg(feature = "ocr")]
    pub(crate) guess: Option<Arc<Guess>>,
}

/// What a reader keeps of a file, for the outputs that are built on it.
pub(crate) enum Source {
    Docx(Box<onediff_docx::Source>),
    Pdf(Box<onediff_pdf::Source>),
    #[cfg(feature = "ocr")]
    Pictures {
        pictures: Box<onediff_pages::Pictures>,
        limits: Limits,
        /// Is made when a PDF output first needs it.
        pdf: std::sync::OnceLock<Option<Box<onediff_pdf::Source>>>,
    },
    #[cfg(feature = "sheets")]
    Workbook(Box<onediff_sheets::Workbook>),
    Text,
}

impl Source {
    fn layout(&self) -> Option<&Layout> {
        match self {
            Source::Pdf(source) => Some(source.layout()),
            #[cfg(feature = "ocr")]
            Source::Pictures { pictures, .. } => Some(&pictures.layout),
            _ => None,
        }
    }

    pub fn has_pages(&self) -> bool {
        self.layout().is_some()
    }
}

/// A scan that was recognised before the other version, whose language it takes, was known.
#[cfg(feature = "ocr")]
pub(crate) struct Guess {
    /// The input without its scanned pages.
    pub unread: Input,
    pub settings: crate::scans::Settings,
    /// The input in each language that it was recognised in so far.
    pub readings: std::sync::Mutex<Vec<(String, Input)>>,
}

impl Input {
    /// What kind of file it is.
    pub fn format(&self) -> Format {
        match *self.source {
            Source::Docx(_) => Format::Docx,
            Source::Pdf(_) => Format::Pdf,
            #[cfg(feature = "ocr")]
            Source::Pictures { .. } => Format::Pdf,
            #[cfg(feature = "sheets")]
            Source::Workbook(_) => Format::Workbook,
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

    /// Where a span of the document's text stands: one rectangle for each line or picture, in
    /// reading order. A file that has no pages of its own, such as a Word file, gives none.
    pub fn rectangles(&self, span: Span) -> Vec<PageRectangle> {
        self.layout().map(|layout| layout.places.rectangles(span)).unwrap_or_default()
    }

    /// What errors call it.
    pub(crate) fn name(&self) -> String {
        match &self.path {
            Some(path) => path.display().to_string(),
            None => self.document.origin().map(|origin| origin.name.clone()).unwrap_or_default(),
        }
    }

    pub(crate) fn docx(&self) -> Option<&onediff_docx::Source> {
        if let Source::Docx(source) = &*self.source { Some(source) } else { None }
    }

    /// The PDF on which its changes can be marked.
    pub(crate) fn pdf(&self) -> Option<&onediff_pdf::Source> {
        match &*self.source {
            Source::Pdf(source) => Some(source),
            #[cfg(feature = "ocr")]
            Source::Pictures { pictures, limits, pdf } => pdf
                .get_or_init(|| {
                    onediff_pdf::Source::of_pictures(pictures, limits).ok().map(Box::new)
                })
                .as_deref(),
            _ => None,
        }
    }

    pub(crate) fn layout(&self) -> Option<&Layout> {
        self.source.layout()
    }

    /// A workbook with its sheets in the order of their partners in `other`.
    #[cfg(feature = "sheets")]
    pub(crate) fn facing(&self, other: &Input, limits: &Limits) -> Result<Input, Error> {
        let mut input = self.clone();
        if let (Source::Workbook(own), Source::Workbook(other)) = (&*self.source, &*other.source)
            && let Some(order) = own.order_like(other)
        {
            let document = own.document_in_order(&order, limits)?;
            let origin = self.document.origin().cloned();
            input.document = Arc::new(origin.into_iter().fold(document, Document::with_origin));
        }
        Ok(input)
    }

    /// Refuses a file of pages none of which could be read.
    pub(crate) fn check_text(&self) -> Result<(), Error> {
        if self.layout().is_some_and(|layout| !layout.has_text()) {
            return Err(onediff_pdf::Error::NoText.into());
        }
        Ok(())
    }

    fn has_revisions(&self) -> bool {
        self.docx().is_some_and(onediff_docx::Source::has_revisions)
    }

    /// The document without the tracked changes that were made since the `earlier` draft, if both
    /// have some and they can be told apart.
    pub(crate) fn before_last_round(
        &self,
        earlier: &Input,
        limits: &Limits,
    ) -> Result<Option<Arc<Document>>, Error> {
        if !self.has_revisions() || !earlier.has_revisions() {
            return Ok(None);
        }
        Ok(onediff_docx::read_before_last_round(self.bytes.clone(), earlier.bytes.clone(), limits)?
            .map(Arc::new))
    }

    /// The document without its own tracked changes, if it has any.
    pub(crate) fn rejected(&self, limits: &Limits) -> Result<Option<Arc<Document>>, Error> {
        if !self.has_revisions() {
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
