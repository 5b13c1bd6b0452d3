use std::fmt;
use std::sync::Arc;

use onediff_model::HouseStyle;

/// How the changes are put on the pages. By default: annotations, margin notes, and every page.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct MarkOptions {
    /// Adds annotations and nothing else, so that the pages keep their size and content.
    pub annotations_only: bool,
    /// Leaves out the pages that have no mark.
    pub changed_pages_only: bool,
    /// Leaves out the file's own comments, properties, attachments and earlier states, and marks no
    /// hidden text.
    pub clean: bool,
    /// What the result must need to be opened. A file that needs one already keeps its own.
    pub password: Option<String>,
    /// The author of the annotations; `onediff` if empty.
    pub author: String,
    /// The date of the annotations, in RFC 3339 form and UTC.
    pub date: Option<String>,
    /// The colours and lines. If it has a cover, that is the first page of the summary.
    pub style: HouseStyle,
    /// Whether a summary will be given to [`Marked::finish`](crate::Marked::finish).
    pub has_summary: bool,
    /// Sets the notes that Helvetica cannot. Without one, their characters are replaced, with a
    /// warning.
    pub typesetter: Option<Arc<dyn Typesetter>>,
}

impl fmt::Debug for MarkOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MarkOptions")
            .field("annotations_only", &self.annotations_only)
            .field("changed_pages_only", &self.changed_pages_only)
            .field("author", &self.author)
            .field("date", &self.date)
            .finish_non_exhaustive()
    }
}

/// Sets text in any script.
pub trait Typesetter: Send + Sync {
    /// Makes a PDF with one page for each passage, or `None` if it cannot.
    ///
    /// A page is exactly as wide as its passage asks and `leading` high for each line, with no
    /// margin and no background. Each line stays within its own band, because a long passage is cut
    /// between bands.
    fn typeset(&self, passages: &[NoteText<'_>]) -> Option<Vec<u8>>;
}

/// A passage for a [`Typesetter`]. Lengths are in points.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NoteText<'a> {
    /// The text; `\n` ends a paragraph.
    pub text: &'a str,
    /// The width at which lines are broken.
    pub width: f32,
    /// The font size.
    pub size: f32,
    /// The height of every line.
    pub leading: f32,
    /// Red, green and blue.
    pub colour: [u8; 3],
    /// Whether the text is struck through.
    pub struck: bool,
}
