//! Guesses which earlier element a new one repeats. More than half of a real part is a few dozen
//! sets of properties, stated again for each run, paragraph and cell.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use xxhash_rust::xxh3::xxh3_64;

use super::tag::Tag;

/// In bytes, how far an end tag is looked for. The borders and margins of a cell take about half.
const LONGEST: usize = 2048;
/// How many sets are remembered. A later one may take the place of an earlier.
const SLOTS: usize = 512;

static END_TAGS: LazyLock<[Finder<'static>; 3]> =
    LazyLock::new(|| ["</w:rPr>", "</w:pPr>", "</w:tcPr>"].map(Finder::new));

/// The position of an element in its part, by a digest of its markup.
pub(super) struct Repeats([u32; SLOTS]);

impl Repeats {
    pub fn new() -> Repeats {
        Repeats([0; SLOTS])
    }

    /// Notes the element at `position`, with which `rest` begins. Gives its likely markup, and the
    /// position of the element that may have had the same.
    #[inline]
    pub fn guess<'a>(
        &mut self,
        tag: Tag,
        position: u32,
        rest: &'a [u8],
    ) -> Option<(&'a [u8], u32)> {
        let end_tag = match tag {
            Tag::RunProperties => &END_TAGS[0],
            Tag::ParagraphProperties => &END_TAGS[1],
            Tag::CellProperties => &END_TAGS[2],
            _ => return None,
        };
        let length = end_tag.find(&rest[..rest.len().min(LONGEST)])? + end_tag.needle().len();
        let markup = &rest[..length];
        let slot = &mut self.0[xxh3_64(markup) as usize % SLOTS];
        Some((markup, std::mem::replace(slot, position)))
    }
}
