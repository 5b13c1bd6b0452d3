//! Reads a file, and says what in it could not be read.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use hayro_syntax::Pdf;
use onediff_model::{
    Builder, Document, Formatting, Limits, Monitor, Span, Structure, Warning, WarningKind,
};

use crate::extract::{File, PageFacts};
use crate::layout::{self, PageText};
use crate::page::Page;
use crate::places::Places;
use crate::{Error, Opening, Scan};

const MAX_LISTED_RUNS: usize = 12;

/// A file that was read, and where on its pages each piece of the text stands.
pub struct Source {
    pub(crate) pdf: Arc<Pdf>,
    pub(crate) opening: Opening,
    pub(crate) is_encrypted: bool,
    pub(crate) limits: Limits,
    /// How many pages the page tree says there are.
    pub(crate) stated_pages: Option<usize>,
    pub(crate) pages: Vec<PageFacts>,
    pub(crate) places: Places,
}

impl Source {
    /// How many pages the file has.
    pub fn page_count(&self) -> usize {
        self.pages.len()
    }

    /// What another parser needs to open the same file.
    pub fn opening(&self) -> &Opening {
        &self.opening
    }

    /// Whether any page has text that could be read.
    pub fn has_text(&self) -> bool {
        self.pages
            .iter()
            .any(|page| !page.is_unreadable && 10 * page.unmapped < 9 * page.characters)
    }

    /// The pages, counted from 0, that show words which could not be read; each with how many characters could.
    pub fn unread_pages(&self) -> Vec<(usize, usize)> {
        let unread = self
            .pages
            .iter()
            .enumerate()
            .filter(|(_, page)| page.is_unreadable || 3 * page.unmapped > page.characters);
        unread.map(|(index, page)| (index, page.characters - page.unmapped)).collect()
    }

    /// Refuses a file whose pages cannot be drawn within the limits that it was read with.
    pub fn check_drawable(&self) -> Result<(), Error> {
        crate::extract::check_objects(&self.pdf, &self.limits, true)
    }

    /// Where the words of the `scans` that it was read with stand in the document, in the document's order.
    ///
    /// Each is given as its span, the position of its scan, and its position in that scan.
    pub fn scanned_words(&self, document: &Document, scans: &[Scan]) -> Vec<(Span, usize, usize)> {
        self.places.scanned_words(document.text(), scans)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("pages", &self.pages.len()).finish_non_exhaustive()
    }
}

/// Reads a PDF. The [`Source`] is what [`mark`](crate::mark) needs of it later.
///
/// Pages that cannot be read are warnings of the document; a file with no readable page is an error.
pub fn read(
    bytes: Arc<Vec<u8>>,
    password: Option<&str>,
    limits: &Limits,
) -> Result<(Document, Source), Error> {
    let (document, source) = read_scanned(bytes, password, limits, &[], &Monitor::default())?;
    if source.has_text() { Ok((document, source)) } else { Err(Error::NoText) }
}

/// Reads a PDF with `scans`, in the order of their pages, in place of those pages' own text.
///
/// A file without any text is no error here; see [`Source::has_text`].
pub fn read_scanned(
    bytes: Arc<Vec<u8>>,
    password: Option<&str>,
    limits: &Limits,
    scans: &[Scan],
    monitor: &Monitor,
) -> Result<(Document, Source), Error> {
    let digest = |index: usize, mut page: Page, facts: &mut PageFacts| {
        if let Ok(found) = scans.binary_search_by_key(&index, |scan| scan.page) {
            scans[found].replace(&mut page, facts);
        }
        PageText::new(index, page)
    };
    // The parsers of fonts and images meet data here that nobody has tested them on.
    let parse = || {
        let file = File::open(bytes, password, limits)?;
        let pages = file.pages(monitor, digest)?;
        Ok((file, pages))
    };
    let (file, pages) = catch_unwind(AssertUnwindSafe(parse))
        .unwrap_or_else(|_| Err(Error::Damaged("a part of it cannot be parsed".into())))?;
    let (pages, texts): (Vec<PageFacts>, Vec<PageText>) = pages.into_iter().unzip();
    if pages.iter().all(|page| page.characters == 0 && page.is_damaged) {
        return Err(Error::Damaged("none of its pages can be decoded".into()));
    }

    let formatting =
        if 2 * scans.len() > pages.len() { Formatting::None } else { Formatting::Emphasis };
    let mut builder = Builder::new(Structure::Inferred, formatting);
    let places = layout::build(texts, &mut builder);
    file.properties().for_each(|(name, value)| builder.property(name, &value));
    let (stated_pages, is_encrypted) = (file.stated_pages(), file.is_encrypted);
    warn(&pages, stated_pages, &mut builder);
    Ok((
        builder.finish(),
        Source {
            pdf: file.pdf,
            opening: file.opening,
            is_encrypted,
            limits: file.limits,
            stated_pages,
            pages,
            places,
        },
    ))
}

fn warn(pages: &[PageFacts], stated_pages: Option<usize>, builder: &mut Builder) {
    let mut warn = |kind: WarningKind, applies: fn(&PageFacts) -> bool, what: &str| {
        let numbers: Vec<usize> =
            (1..).zip(pages).filter(|(_, page)| applies(page)).map(|(number, _)| number).collect();
        if !numbers.is_empty() {
            builder.warn(Warning::of(kind, format!("{}: {what}", page_list(&numbers))));
        }
    };
    warn(
        WarningKind::PdfUnreadablePage,
        |page| page.is_unreadable,
        "a picture or outlines stand in place of text, so no words were compared; check it by eye",
    );
    warn(
        WarningKind::PdfUnmappedText,
        |page| page.unmapped > 0,
        "a font does not say which characters it shows, so they were compared by shape only; check them by eye",
    );
    warn(
        WarningKind::PdfDamagedPage,
        |page| page.is_damaged,
        "some content is damaged and was not read; export the file again, or check it by eye",
    );
    warn(
        WarningKind::PdfTextLayer,
        |page| page.has_text_layer,
        "the words come from an invisible text layer over a scan, and may have recognition errors",
    );
    warn(
        WarningKind::PdfHiddenText,
        |page| page.has_hidden_text,
        "there is text that no reader can see; it is kept apart from the body, as hidden text",
    );
    warn(
        WarningKind::PdfRecognised,
        |page| page.is_recognised,
        "the words were recognised from a picture; handwriting and seals are not compared",
    );
    if let Some(stated) = stated_pages.filter(|&stated| stated > pages.len()) {
        let message = format!(
            "only {} of {stated} pages could be found; export or download the file again",
            pages.len()
        );
        builder.warn(Warning::of(WarningKind::PdfMissingPages, message));
    }
}

/// `page 3`, or `pages 1-4, 7`.
fn page_list(numbers: &[usize]) -> String {
    let describe = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let runs: Vec<&[usize]> = numbers.chunk_by(|a, b| a + 1 == *b).collect();
    let (listed, rest) = runs.split_at(runs.len().min(MAX_LISTED_RUNS));
    let list = listed.iter().map(|run| describe(run)).collect::<Vec<_>>().join(", ");
    match (numbers.len(), rest.concat().len()) {
        (1, _) => format!("page {list}"),
        (_, 0) => format!("pages {list}"),
        (_, more) => format!("pages {list} and {more} more"),
    }
}
