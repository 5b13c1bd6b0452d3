//! Reads a file, and says what in it could not be read.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use hayro_syntax::Pdf;
use onediff_model::{Document, Limits, Monitor, Warning, WarningKind};
use onediff_pages::{Layout, PageText, Scan, lay_out};

use crate::Error;
use crate::extract::{File, Layers, PageFacts};
use crate::password::Opening;

/// A file that was read, and where on its pages each piece of the text stands.
pub struct Source {
    pub(crate) pdf: Arc<Pdf>,
    pub(crate) layers: Arc<Layers>,
    pub(crate) opening: Opening,
    pub(crate) is_encrypted: bool,
    pub(crate) limits: Limits,
    /// How many pages the page tree says there are.
    pub(crate) stated_pages: Option<usize>,
    pub(crate) pages: Vec<PageFacts>,
    pub(crate) layout: Layout,
}

impl Source {
    /// What could be read of each page, and where the text stands.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Reads the same file with other scans; see [`read_scanned`].
    pub fn read_again(
        &self,
        scans: &[Scan],
        monitor: &Monitor,
    ) -> Result<(Document, Source), Error> {
        let Opening { bytes, password, .. } = &self.opening;
        read_scanned(bytes.clone(), password.as_deref(), &self.limits, scans, monitor)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("pages", &self.pages.len()).finish_non_exhaustive()
    }
}

/// Reads a PDF. The [`Source`] is what [`mark`](crate::mark) needs of it later.
///
/// Pages that cannot be read are warnings of the document; a file with no readable page is an
/// error.
pub fn read(
    bytes: Arc<Vec<u8>>,
    password: Option<&str>,
    limits: &Limits,
) -> Result<(Document, Source), Error> {
    let (document, source) = read_scanned(bytes, password, limits, &[], &Monitor::default())?;
    if source.layout.has_text() { Ok((document, source)) } else { Err(Error::NoText) }
}

/// Reads a PDF with `scans`, in the order of their pages, in place of those pages' own text.
///
/// A file without any text is no error here; see [`Layout::has_text`].
pub fn read_scanned(
    bytes: Arc<Vec<u8>>,
    password: Option<&str>,
    limits: &Limits,
    scans: &[Scan],
    monitor: &Monitor,
) -> Result<(Document, Source), Error> {
    // The parsers of fonts and images meet data here that nobody has tested them on.
    let parsed = catch_unwind(AssertUnwindSafe(|| {
        let file = File::open(bytes, password, limits)?;
        let pages = file.pages(scans, monitor)?;
        let embedded = file.embedded();
        Ok((file, pages, embedded))
    }));
    let (file, pages, embedded) =
        parsed.unwrap_or_else(|_| Err(Error::Damaged("a part of it cannot be parsed".into())))?;
    let (pages, texts): (Vec<PageFacts>, Vec<PageText>) = pages.into_iter().unzip();
    if texts.iter().all(|text| text.legibility.characters == 0 && text.legibility.is_damaged) {
        return Err(Error::Damaged("none of its pages can be decoded".into()));
    }

    let (mut builder, layout) = lay_out(texts, embedded);
    for (name, value) in file.properties() {
        builder.property(name, &value);
    }
    let stated_pages = file.stated_pages();
    if let Some(stated) = stated_pages.filter(|&stated| stated > pages.len()) {
        let found = pages.len();
        let message = format!(
            "only {found} of {stated} pages could be found; export or download the file again"
        );
        builder.warn(Warning::of(WarningKind::PdfMissingPages, message));
    }
    let File { pdf, layers, opening, is_encrypted, limits, .. } = file;
    Ok((
        builder.finish(),
        Source { pdf, layers, opening, is_encrypted, limits, stated_pages, pages, layout },
    ))
}
