//! What a caller chooses about a report.

use serde::Deserialize;

/// How the two versions share the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// As one text.
    Inline,
    /// The old on the left, the new on the right.
    SideBySide,
}

/// Whom a web page or PDF is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Whoever made it: it has the summary, the findings and the names of the files.
    Us,
    /// The other side: it has the text with its marks, a legend and counts.
    Them,
}

/// The size of typeset pages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Paper {
    /// 210 by 297 millimetres.
    #[default]
    A4,
    /// 8.5 by 11 inches.
    Letter,
}

impl Paper {
    /// The width and height, upright.
    pub fn points(self) -> (f32, f32) {
        match self {
            Paper::A4 => (595.28, 841.89),
            Paper::Letter => (612.0, 792.0),
        }
    }
}
