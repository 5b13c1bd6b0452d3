//! How much of each page could be read, and the warnings that say so.

use onediff_model::{Warning, WarningKind};

/// The most runs of pages that a message names.
const MAX_LISTED_RUNS: usize = 12;

/// How much of a page could be read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Legibility {
    /// Its glyphs, without the spaces.
    pub characters: usize,
    /// Those of them whose font does not say which character they are.
    pub unmapped: usize,
    /// Whether it has text that no reader can see.
    pub has_hidden_text: bool,
    /// Whether its words come from invisible text over a scan.
    pub has_text_layer: bool,
    /// Whether it has such text, and was recognised instead.
    pub has_unused_layer: bool,
    /// Whether it shows a scan or outlines in place of text.
    pub is_unreadable: bool,
    /// Whether some of its content could not be decoded.
    pub is_damaged: bool,
    /// Whether it had to be drawn to tell what it shows, and could not be.
    pub is_undrawn: bool,
    /// A digest of all that an unreadable page shows.
    pub unread: Option<u128>,
    /// Whether its words come from a [`Scan`](crate::Scan).
    pub is_recognised: bool,
    /// Whether the words of a picture among its own text do.
    pub has_recognised_picture: bool,
}

/// A page that shows words which could not be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnreadPage {
    /// Counted from 0.
    pub index: usize,
    /// How many of its characters could be read.
    pub characters: usize,
    /// Whether it has words that are said to be those of its picture.
    pub has_text_layer: bool,
}

impl Legibility {
    /// Whether more than a tenth of its characters are known.
    pub(crate) fn has_text(&self) -> bool {
        !self.is_unreadable && 10 * self.unmapped < 9 * self.characters
    }

    /// Whether it is a picture, or more than a third of its characters are unknown. A text layer
    /// may be older than the picture under it.
    pub(crate) fn needs_recognition(&self) -> bool {
        self.is_unreadable || self.has_text_layer || 3 * self.unmapped > self.characters
    }
}

/// A warning's kind, the pages that get it, and what it says of them.
type Flaw = (WarningKind, fn(&Legibility) -> bool, &'static str);

const FLAWS: [Flaw; 7] = [
    (
        WarningKind::PdfDamagedPage,
        |page| page.is_undrawn,
        "it could not be drawn within the limits, so drawings and what covers words were not \
         compared; check it by eye",
    ),
    (
        WarningKind::PdfUnreadablePage,
        |page| page.is_unreadable,
        "a picture or outlines stand in place of text, so no words were compared; check it by eye",
    ),
    (
        WarningKind::PdfUnmappedText,
        |page| page.unmapped > 0,
        "a font does not say which characters it shows, so they were compared by shape only; \
         check them by eye",
    ),
    (
        WarningKind::PdfDamagedPage,
        |page| page.is_damaged,
        "some content is damaged and was not read; export the file again, or check it by eye",
    ),
    (
        WarningKind::PdfTextLayer,
        |page| page.has_text_layer,
        "the words come from an invisible text layer over a scan, and were not checked against the picture",
    ),
    (
        WarningKind::PdfHiddenText,
        |page| page.has_hidden_text,
        "there is text that no reader can see; it is kept apart from the body, as hidden text",
    ),
    (
        WarningKind::PdfRecognised,
        |page| page.is_recognised || page.has_recognised_picture,
        "words were recognised from a picture; check the changes that are marked uncertain",
    ),
];

/// One warning for each flaw that some of the pages have.
pub(crate) fn warnings(pages: &[Legibility]) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for (kind, applies, what) in FLAWS {
        let flawed = (1..).zip(pages).filter(|(_, page)| applies(page));
        let numbers: Vec<u32> = flawed.map(|(number, _)| number).collect();
        if !numbers.is_empty() {
            let message = format!("{}: {what}", page_list(&numbers));
            let mut warning = Warning::of(kind, message).on_pages(numbers);
            let mut digests = pages.iter().filter(|page| applies(page)).map(|page| page.unread);
            let digest = digests.try_fold(0u128, |all, own| Some(all.rotate_left(1) ^ own?));
            if let Some(digest) = digest.filter(|_| kind == WarningKind::PdfUnreadablePage) {
                warning = warning.of_content(digest);
            }
            warnings.push(warning);
        }
    }
    warnings
}

/// `page 3`, or `pages 1-4, 7`.
fn page_list(numbers: &[u32]) -> String {
    let runs: Vec<&[u32]> = numbers.chunk_by(|a, b| a + 1 == *b).collect();
    let (listed, rest) = runs.split_at(runs.len().min(MAX_LISTED_RUNS));
    let list = listed.iter().map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    let list = list.collect::<Vec<_>>().join(", ");
    match (numbers.len(), rest.concat().len()) {
        (1, _) => format!("page {list}"),
        (_, 0) => format!("pages {list}"),
        (_, more) => format!("pages {list} and {more} more"),
    }
}
