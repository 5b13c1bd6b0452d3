//! Bounds on the work that a file may cause.

use onediff_compare::{Document, Limit};

use crate::Error;

/// The deepest nesting that a thread's usual stack has room for.
const DEEPEST: usize = 512;
/// How many XML elements one part of a Word file may have for each node that is allowed.
const ELEMENTS_TO_A_NODE: usize = 4;

/// Bounds on what a file may make onediff do. Past one, the file is refused with [`ErrorKind::Limit`](crate::ErrorKind::Limit).
///
/// ```
/// use onediff::{Limit, Limits, Options};
///
/// let options = Options::default().limits(Limits::default().file_bytes(50 << 20).pages(2_000).nodes(2));
/// let refusal = onediff::compare_bytes(b"One.", b"One.\n\nTwo.\n\nThree.", &options).unwrap_err();
/// assert_eq!((refusal.limit(), refusal.file()), (Some(Limit::Nodes), Some("new")));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limits {
    pub(crate) file_bytes: u64,
    nodes: usize,
    pub(crate) docx: onediff_docx::Limits,
    pub(crate) pdf: onediff_pdf::Limits,
}

impl Default for Limits {
    fn default() -> Self {
        Limits { file_bytes: 1 << 30, nodes: 2_000_000, docx: Default::default(), pdf: Default::default() }
    }
}

impl Limits {
    /// The size of a file. The default is 1 GiB.
    pub fn file_bytes(self, file_bytes: u64) -> Self {
        Limits { file_bytes, ..self }
    }

    /// The size to which a Word file, or one stream of a PDF, may unpack.
    ///
    /// The default is 256 MiB for a part or stream, and for a whole Word file 1 GiB or 100 times its own size.
    pub fn unpacked_bytes(mut self, bytes: u64) -> Self {
        (self.docx.total_bytes, self.docx.part_bytes, self.docx.ratio) = (bytes, bytes, u64::MAX);
        self.pdf.stream_bytes = bytes.try_into().unwrap_or(usize::MAX);
        self
    }

    /// How deep the XML elements of a Word file may nest, up to 512; the forms of a PDF may nest an eighth as deep.
    ///
    /// The default is 256.
    pub fn depth(mut self, depth: usize) -> Self {
        self.docx.depth = depth.min(DEEPEST);
        self.pdf.form_depth = self.docx.depth / 8;
        self
    }

    /// The pages of a PDF or TIFF file. The default is 20,000.
    pub fn pages(mut self, pages: usize) -> Self {
        self.pdf.pages = pages;
        self
    }

    /// The paragraphs, tables, rows and cells of a document. The default is 2,000,000.
    ///
    /// A part of a Word file may have four times as many XML elements.
    pub fn nodes(mut self, nodes: usize) -> Self {
        (self.nodes, self.docx.elements) = (nodes, nodes.saturating_mul(ELEMENTS_TO_A_NODE));
        self
    }

    /// The length of a document's text, in bytes of UTF-8. The default is 10,000,000, or some 3,000 full pages.
    pub fn text_bytes(mut self, bytes: usize) -> Self {
        self.pdf.characters = bytes;
        self
    }

    /// The pixels of a scanned page. The default is 80,000,000, which is A3 at 600 dpi.
    ///
    /// A larger picture among the text is not refused: it is left packed, and compared by its bytes.
    pub fn pixels(mut self, pixels: u64) -> Self {
        (self.docx.pixels, self.pdf.pixels) = (pixels, pixels);
        self
    }

    /// The drawing operations and glyphs on one page of a PDF. The default is 5,000,000.
    ///
    /// The whole file may have forty times as many.
    pub fn operations_per_page(mut self, operations: usize) -> Self {
        self.pdf.operations_per_page = operations;
        self
    }

    pub(crate) fn check_file(&self, bytes: u64) -> Result<(), Error> {
        Ok(Limit::FileBytes.check(bytes, self.file_bytes, "bytes")?)
    }

    pub(crate) fn check_nodes(&self, nodes: usize) -> Result<(), Error> {
        Ok(Limit::Nodes.check(nodes, self.nodes, "paragraphs and cells")?)
    }

    pub(crate) fn check_text(&self, text: &str) -> Result<(), Error> {
        Ok(Limit::TextBytes.check(text.len(), self.pdf.characters, "bytes of text")?)
    }

    pub(crate) fn check_document(&self, document: &Document) -> Result<(), Error> {
        self.check_nodes(document.nodes().len()).and(self.check_text(document.text()))
    }
}
