//! Pictures of pages, with their words and the places of their changes.

use kurbo::Rect;
use onediff_model::{MarkKind, Pair, Side};

/// One page as it is displayed. Lengths are in points from its top left corner.
pub struct Facsimile {
    /// Of the page.
    pub width: f64,
    /// Of the page.
    pub height: f64,
    /// None if it could not be drawn.
    pub picture: Option<PagePicture>,
    /// The words that a reader can see, by lines.
    pub lines: Vec<(String, Rect)>,
    /// In the order of the changes.
    pub highlights: Vec<Highlight>,
}

/// A PNG or JPEG file.
pub struct PagePicture {
    /// In pixels.
    pub size: (u32, u32),
    /// How it is stored.
    pub encoding: Encoding,
    /// The file.
    pub bytes: Vec<u8>,
}

/// How a [`PagePicture`] is stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    /// PNG with sixteen greys.
    Grey,
    /// PNG with eight bits to a channel.
    Colour,
    /// JPEG in colour.
    Photograph,
}

/// A part of a page that a change has.
#[derive(Clone, Copy)]
pub struct Highlight {
    /// The id of the change.
    pub change: usize,
    /// What the words are. For a gap, what the other version's are.
    pub kind: MarkKind,
    /// It has no width where only the other version has words.
    pub area: Rect,
}

/// The pages of both versions.
pub struct Facsimiles {
    /// In order.
    pub pages: Pair<Vec<Facsimile>>,
    /// Places that stand for each other, rising on both sides. Each is a number of pages from the
    /// start, so 2.5 is the middle of the third.
    pub anchors: Vec<Pair<f64>>,
}

impl Facsimiles {
    /// The pages in pairs, each page once, beside the one that has its middle if that is free.
    pub fn spreads(&self) -> Vec<Pair<Option<usize>>> {
        let count = self.pages.new.len();
        let mut spreads = Vec::new();
        let mut next = 0;
        for old in 0..self.pages.old.len() {
            let after = self.anchors.partition_point(|anchor| anchor.old < old as f64 + 0.5);
            let anchor = self.anchors.get(after).or(self.anchors.last());
            let wanted = anchor.map_or(old, |anchor| {
                (anchor.new + (old as f64 + 0.5 - anchor.old).max(-0.5)) as usize
            });
            while next < wanted.min(count) {
                spreads.push(Pair::facing(Side::New, Some(next), None));
                next += 1;
            }
            // A page that has only slipped by a few lines still faces the next.
            let has_slipped = next == wanted + 1 && self.pages.old.len() - old <= count - next;
            if next < count && (next == wanted || has_slipped) {
                spreads.push(Pair::new(Some(old), Some(next)));
                next += 1;
            } else {
                spreads.push(Pair::new(Some(old), None));
            }
        }
        spreads.extend((next..count).map(|new| Pair::new(None, Some(new))));
        spreads
    }
}
