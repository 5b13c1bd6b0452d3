//! The marks of a redline, and the lines that they are drawn with.

use serde::Deserialize;

/// What some marked words are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MarkKind {
    /// Only the old version has them.
    Deleted,
    /// Only the new version has them.
    Inserted,
    /// They stood here, and now stand elsewhere.
    MovedAway,
    /// They stood elsewhere.
    MovedHere,
    /// They look different.
    Formatted,
}

impl MarkKind {
    /// In the order of a legend.
    pub const ALL: [MarkKind; 5] = [
        MarkKind::Deleted,
        MarkKind::Inserted,
        MarkKind::MovedAway,
        MarkKind::MovedHere,
        MarkKind::Formatted,
    ];

    /// Whether the new version lacks the words here.
    pub fn is_gone(self) -> bool {
        matches!(self, MarkKind::Deleted | MarkKind::MovedAway)
    }
}

/// The line through or under marked words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum MarkLine {
    /// No line.
    None,
    /// One line through them.
    Strike,
    /// Two lines through them.
    DoubleStrike,
    /// One line under them.
    Underline,
    /// Two lines under them.
    DoubleUnderline,
    /// Dashes under them.
    DashedUnderline,
    /// Dots under them.
    DottedUnderline,
}

impl MarkLine {
    /// For each stroke: how far below the baseline it is in ems, and the length of its dashes in
    /// points, which is infinite if it is solid.
    #[doc(hidden)]
    pub fn strokes(self) -> &'static [(f32, f32)] {
        const SOLID: f32 = f32::INFINITY;
        match self {
            MarkLine::None => &[],
            MarkLine::Strike => &[(-0.28, SOLID)],
            MarkLine::DoubleStrike => &[(-0.35, SOLID), (-0.21, SOLID)],
            MarkLine::Underline => &[(0.12, SOLID)],
            MarkLine::DoubleUnderline => &[(0.11, SOLID), (0.23, SOLID)],
            MarkLine::DashedUnderline => &[(0.15, 3.0)],
            MarkLine::DottedUnderline => &[(0.15, 0.7)],
        }
    }
}

/// One mark in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Marked {
    /// What the words are.
    pub kind: MarkKind,
    /// The id of their change, if it is listed.
    pub change: Option<usize>,
}

/// Gives each mark a colour of its own, by which it is found again once the text is laid out.
///
/// The green and blue of such a colour are the mark's position in `marks`.
#[derive(Debug, Default)]
pub struct Palette {
    /// One that no colour of the document has.
    pub red: u8,
    /// At most 65,536.
    pub marks: Vec<Marked>,
}

impl Palette {
    /// The colour of the mark at this position, if there are enough colours.
    pub fn colour(&self, position: usize) -> Option<[u8; 3]> {
        let [green, blue] = u16::try_from(position).ok()?.to_be_bytes();
        Some([self.red, green, blue])
    }

    /// The position of the mark that has this colour.
    pub fn position(&self, [red, green, blue]: [u8; 3]) -> Option<usize> {
        let position = usize::from(u16::from_be_bytes([green, blue]));
        (red == self.red && position < self.marks.len()).then_some(position)
    }
}
