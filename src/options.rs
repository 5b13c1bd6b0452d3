use onediff_compare::{Category, NodeId, Preset, Settings};
use onediff_docx::Revisions;

/// How files are read and compared.
///
/// ```
/// use onediff::{Category, Options, Preset};
///
/// let options = Options::default().preset(Preset::Strict).report(Category::Formatting, false);
/// ```
#[derive(Clone, Default)]
pub struct Options {
    pub(crate) settings: Settings,
    pub(crate) password: Option<String>,
    pub(crate) revisions: Revisions,
    pub(crate) limits: Limits,
    #[cfg_attr(not(feature = "ocr"), expect(dead_code))]
    pub(crate) scans: crate::scans::Settings,
}

impl Options {
    /// Chooses which categories of difference are reported. It undoes earlier calls of [`report`](Self::report).
    pub fn preset(self, preset: Preset) -> Self {
        Options { settings: self.settings.preset(preset), ..self }
    }

    /// Reports a category's differences as changes, or only counts them in the ledger.
    pub fn report(self, category: Category, reported: bool) -> Self {
        Options { settings: self.settings.report(category, reported), ..self }
    }

    /// Makes two blocks versions of each other, however little they share.
    pub fn pin(self, old: NodeId, new: NodeId) -> Self {
        Options { settings: self.settings.pin(old, new), ..self }
    }

    /// Keeps two blocks from being versions of each other, however much they share.
    pub fn unpin(self, old: NodeId, new: NodeId) -> Self {
        Options { settings: self.settings.unpin(old, new), ..self }
    }

    /// The password that opens encrypted PDFs.
    pub fn password(self, password: impl Into<String>) -> Self {
        Options { password: Some(password.into()), ..self }
    }

    /// What to do with the tracked changes that a Word file already has.
    pub fn revisions(self, revisions: Revisions) -> Self {
        Options { revisions, ..self }
    }

    /// Bounds the work that a file may cause.
    pub fn limits(self, limits: Limits) -> Self {
        Options { limits, ..self }
    }
}

/// Leaves out the password.
impl std::fmt::Debug for Options {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Options")
            .field("settings", &self.settings)
            .field("revisions", &self.revisions)
            .field("limits", &self.limits)
            .finish_non_exhaustive()
    }
}

/// Bounds on what a file may make onediff do. Past one, the file is refused with [`ErrorKind::Limit`].
///
/// [`ErrorKind::Limit`]: crate::ErrorKind::Limit
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limits {
    pub(crate) file_bytes: u64,
    pub(crate) docx: onediff_docx::Limits,
    pub(crate) pdf: onediff_pdf::Limits,
}

impl Default for Limits {
    fn default() -> Self {
        Limits { file_bytes: 1 << 30, docx: Default::default(), pdf: Default::default() }
    }
}

impl Limits {
    /// The size of a file.
    pub fn file_bytes(self, file_bytes: u64) -> Self {
        Limits { file_bytes, ..self }
    }

    /// The size to which a Word file may unpack.
    pub fn unpacked_bytes(mut self, bytes: u64) -> Self {
        (self.docx.total_bytes, self.docx.part_bytes, self.docx.ratio) = (bytes, bytes, u64::MAX);
        self
    }

    /// How deep the XML elements of a Word file may nest.
    pub fn depth(mut self, depth: usize) -> Self {
        self.docx.depth = depth;
        self
    }

    /// The pages of a PDF.
    pub fn pages(mut self, pages: usize) -> Self {
        self.pdf.pages = pages;
        self
    }

    /// The drawing operations and glyphs on one page of a PDF.
    pub fn operations_per_page(mut self, operations: usize) -> Self {
        self.pdf.operations_per_page = operations;
        self
    }
}
