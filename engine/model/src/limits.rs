//! Bounds on the work that a file may cause.

use serde::Deserialize;

use crate::document::Document;
use crate::exceeded::{Exceeded, Limit};

/// The deepest nesting that a thread's usual stack has room for.
const DEEPEST: usize = 512;
/// How many XML elements one part of a Word file may have for each node that is allowed.
const ELEMENTS_TO_A_NODE: usize = 8;

/// Up to this size an archive may be as repetitive as it likes.
const SMALL_BYTES: u64 = 32 << 20;

/// A form of a PDF takes this many times the stack that an XML element does.
const ELEMENTS_TO_A_FORM: usize = 8;

/// Bounds on what a file may make onediff do. Past one, the file is refused with an error that
/// names the [`Limit`].
///
/// It deserialises from the names of its methods, each optional: `{"pages": 2000}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(from = "Chosen")]
#[non_exhaustive]
pub struct Limits {
    #[doc(hidden)]
    pub file_bytes: u64,
    /// What one part of a Word file, or one stream of a PDF, may unpack to.
    #[doc(hidden)]
    pub part_bytes: u64,
    /// What all parts of a Word file together may unpack to.
    #[doc(hidden)]
    pub total_bytes: u64,
    /// How many times its own size a Word file may unpack to, once that is more than 32 MB.
    #[doc(hidden)]
    pub ratio: u64,
    /// The parts of a Word file.
    #[doc(hidden)]
    pub parts: usize,
    #[doc(hidden)]
    pub depth: usize,
    #[doc(hidden)]
    pub pages: usize,
    #[doc(hidden)]
    pub nodes: usize,
    #[doc(hidden)]
    pub text_bytes: usize,
    #[doc(hidden)]
    pub pixels: u64,
    #[doc(hidden)]
    pub operations_per_page: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Limits {
            file_bytes: 1 << 30,
            part_bytes: 256 << 20,
            total_bytes: 1 << 30,
            ratio: 100,
            parts: 20_000,
            depth: 256,
            pages: 20_000,
            nodes: 500_000,
            text_bytes: 10_000_000,
            pixels: 80_000_000,
            operations_per_page: 5_000_000,
        }
    }
}

/// The limits that a configuration names.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Chosen {
    file_bytes: Option<u64>,
    unpacked_bytes: Option<u64>,
    depth: Option<usize>,
    pages: Option<usize>,
    nodes: Option<usize>,
    text_bytes: Option<usize>,
    pixels: Option<u64>,
    operations_per_page: Option<usize>,
}

impl From<Chosen> for Limits {
    fn from(chosen: Chosen) -> Self {
        let usual = Limits::default();
        let limits = chosen.unpacked_bytes.map_or(usual, |bytes| usual.unpacked_bytes(bytes));
        limits
            .file_bytes(chosen.file_bytes.unwrap_or(usual.file_bytes))
            .depth(chosen.depth.unwrap_or(usual.depth))
            .pages(chosen.pages.unwrap_or(usual.pages))
            .nodes(chosen.nodes.unwrap_or(usual.nodes))
            .text_bytes(chosen.text_bytes.unwrap_or(usual.text_bytes))
            .pixels(chosen.pixels.unwrap_or(usual.pixels))
            .operations_per_page(chosen.operations_per_page.unwrap_or(usual.operations_per_page))
    }
}

impl Limits {
    /// The size of a file. The default is 1 GiB.
    pub fn file_bytes(self, file_bytes: u64) -> Self {
        Limits { file_bytes, ..self }
    }

    /// The size to which a Word file, or one stream of a PDF, may unpack.
    ///
    /// The default is 256 MiB for a part or stream, and for a whole Word file 1 GiB or 100 times
    /// its own size.
    pub fn unpacked_bytes(self, bytes: u64) -> Self {
        Limits { total_bytes: bytes, part_bytes: bytes, ratio: u64::MAX, ..self }
    }

    /// How deep the XML elements of a Word file may nest, up to 512; the forms of a PDF may nest an
    /// eighth as deep.
    ///
    /// The default is 256.
    pub fn depth(self, depth: usize) -> Self {
        Limits { depth: depth.min(DEEPEST), ..self }
    }

    /// The pages of a PDF or TIFF file. The default is 20,000.
    pub fn pages(self, pages: usize) -> Self {
        Limits { pages, ..self }
    }

    /// The paragraphs, tables, rows and cells of a document. The default is 500,000.
    ///
    /// A part of a Word file may have eight times as many XML elements.
    pub fn nodes(self, nodes: usize) -> Self {
        Limits { nodes, ..self }
    }

    /// The length of a document's text, in bytes of UTF-8. The default is 10,000,000, or some 3,000
    /// full pages.
    pub fn text_bytes(self, bytes: usize) -> Self {
        Limits { text_bytes: bytes, ..self }
    }

    /// The pixels of a scanned page. The default is 80,000,000, which is A3 at 600 dpi.
    ///
    /// A larger picture among the text is not refused: it is left packed, and compared by its
    /// bytes.
    pub fn pixels(self, pixels: u64) -> Self {
        Limits { pixels, ..self }
    }

    /// The drawing operations and glyphs on one page of a PDF. The default is 5,000,000.
    ///
    /// The whole file may have forty times as many.
    pub fn operations_per_page(self, operations: usize) -> Self {
        Limits { operations_per_page: operations, ..self }
    }
}

/// What the readers ask.
#[doc(hidden)]
impl Limits {
    /// The most XML elements in one part.
    pub fn elements(&self) -> usize {
        self.nodes.saturating_mul(ELEMENTS_TO_A_NODE)
    }

    /// The most forms of a PDF that are drawn within each other.
    pub fn form_depth(&self) -> usize {
        self.depth / ELEMENTS_TO_A_FORM
    }

    /// The most bytes that one stream of a PDF may unpack to.
    pub fn stream_bytes(&self) -> usize {
        self.part_bytes.try_into().unwrap_or(usize::MAX)
    }

    /// The refusal of a stream that unpacks to more.
    pub fn oversized_stream(&self) -> Exceeded {
        Limit::UnpackedBytes.exceeded(self.part_bytes, "unpacked bytes in a stream")
    }

    pub fn check_file(&self, bytes: u64) -> Result<(), Exceeded> {
        Limit::FileBytes.check(bytes, self.file_bytes, "bytes")
    }

    /// `sizes` are those to which the entries of a zip archive say that they unpack.
    pub fn check_archive(&self, packed_bytes: usize, sizes: &[u64]) -> Result<(), Exceeded> {
        Limit::Fixed.check(sizes.len(), self.parts, "parts")?;
        let largest = sizes.iter().copied().max().unwrap_or(0);
        Limit::UnpackedBytes.check(largest, self.part_bytes, "unpacked bytes in a part")?;
        let total = sizes.iter().copied().fold(0, u64::saturating_add);
        Limit::UnpackedBytes.check(total, self.total_bytes, "unpacked bytes")?;
        if total > (packed_bytes as u64).saturating_mul(self.ratio).max(SMALL_BYTES) {
            return Err(Limit::UnpackedBytes.exceeded(self.ratio, "times its size when unpacked"));
        }
        Ok(())
    }

    pub fn check_pages(&self, pages: usize) -> Result<(), Exceeded> {
        Limit::Pages.check(pages, self.pages, "pages")
    }

    pub fn check_pixels(&self, width: u32, height: u32) -> Result<(), Exceeded> {
        Limit::Pixels.check(
            u64::from(width) * u64::from(height),
            self.pixels,
            "pixels in a picture",
        )
    }

    pub fn check_nodes(&self, nodes: usize) -> Result<(), Exceeded> {
        Limit::Nodes.check(nodes, self.nodes, "paragraphs and cells")
    }

    pub fn check_text(&self, text: &str) -> Result<(), Exceeded> {
        self.check_text_bytes(text.len())
    }

    pub fn check_text_bytes(&self, bytes: usize) -> Result<(), Exceeded> {
        Limit::TextBytes.check(bytes, self.text_bytes, "bytes of text")
    }

    pub fn check_document(&self, document: &Document) -> Result<(), Exceeded> {
        self.check_nodes(document.nodes().len())?;
        self.check_text(document.text())
    }
}
