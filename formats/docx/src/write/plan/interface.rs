//! What the writer asks of a plan.

use std::sync::Arc;

use onediff_model::{Document, Pair, Side, Warning};

use super::credit::Credit;
use super::merged::Merged;
use crate::source::WordFile;

/// The story of each version that stands at one place, as its position in that version's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Stories {
    pub indexes: Pair<Option<usize>>,
    pub credit: Credit,
}

impl Stories {
    pub const BODY: Stories = Stories::new(Pair::new(Some(0), Some(0)));

    pub const fn new(indexes: Pair<Option<usize>>) -> Stories {
        Stories { indexes, credit: Credit::FIRST }
    }

    pub fn is_paired(self) -> bool {
        self.indexes.old.is_some() && self.indexes.new.is_some()
    }
}

pub(crate) trait Plan<'a>: Sync {
    fn merged(&self, stories: Stories) -> Arc<Merged<'a>>;

    /// Every pair of stories that the comparison made.
    fn paired(&self) -> Vec<Arc<Merged<'a>>>;

    /// The Word files beside the host.
    fn other_files(&self) -> Vec<(Credit, WordFile<'a>)>;

    /// What [`Stories`] calls a story of this author's new version.
    fn story_name(&self, _version: u16, story: usize) -> usize {
        story
    }

    /// The stories that hang on an item with this credit.
    fn stories(&self, indexes: Pair<Option<usize>>, _credit: Credit) -> Stories {
        Stories::new(indexes)
    }

    /// The author of the change to a style that the file with this credit defines differently.
    fn style_credit(&self, _name: &str, credit: Credit) -> Credit {
        credit
    }

    /// The lines of each comment that the body's `comment_ends` anchor.
    fn comments(&self) -> Vec<Vec<String>>;

    /// What the plan has no place for.
    fn warnings(&self) -> Vec<Warning>;

    /// What the body says on one side, or with one reviewer's edits. It stands in for a version
    /// that is no Word file.
    fn body_text(&self, side: Side, reviewer: Option<usize>) -> String;

    /// The one version that is no Word file, whose numbers Word is to count.
    fn printed_version(&self) -> Option<&'a Document> {
        None
    }
}

/// The file that a redline is written into.
#[derive(Clone, Copy)]
pub(crate) struct Host<'a> {
    pub side: Side,
    pub file: WordFile<'a>,
    /// It was made for the purpose, and has every story in its body.
    pub is_plain: bool,
    /// Nothing private may be in it, whatever the comparison shows.
    pub is_clean: bool,
    /// Whether the other file was made from this one, and so has no picture to keep from it.
    pub shares_pictures: bool,
}

/// Whether a plain host has a story in its body.
pub(crate) fn is_in_plain_host(
    document: &Document,
    story: &onediff_model::Story,
    is_clean: bool,
) -> bool {
    if is_clean { !document.is_private(story) } else { !document.is_withheld(story) }
}
