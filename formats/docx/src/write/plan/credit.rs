//! The authors of a revision.

use onediff_compare::Cause;

/// As many as [`Authors`] has bits.
pub(crate) const MOST_AUTHORS: usize = u32::BITS as usize;

/// A set of authors, who are counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Authors(u32);

impl Authors {
    pub const fn only(author: usize) -> Authors {
        Authors(1 << author)
    }

    pub fn contains(self, author: usize) -> bool {
        self.0 >> author & 1 == 1
    }
}

/// Who made a piece of the redline, and whose file it is taken from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Credit {
    /// The author whose new version holds the markup.
    pub version: u16,
    /// All who made the same edit.
    pub authors: Authors,
    /// The difference that it stands for, where that was asked for.
    pub cause: Cause,
    /// The position of the new file's own tracked change whose author and date it takes.
    pub maker: Option<u32>,
}

impl Credit {
    pub const FIRST: Credit = Credit::of(0);

    pub const fn of(author: usize) -> Credit {
        Credit {
            version: author as u16,
            authors: Authors::only(author),
            cause: Cause::OTHER,
            maker: None,
        }
    }

    /// The same markup, credited to the authors of `other` too.
    pub fn with(self, other: Credit) -> Credit {
        Credit { authors: Authors(self.authors.0 | other.authors.0), ..self }
    }
}
