//! Chooses the pictures on typed pages whose words are recognised: a scanned page under a typed
//! header, or a passage that was pasted in.
//!
//! Only a picture that the other version lacks is read, so that a letterhead costs nothing.

use std::collections::BTreeMap;

use onediff_compare::Comparison;
use onediff_model::{Document, OBJECT, ObjectKind, Side};
use onediff_pages::{Drawing, Layout, PageRectangle, WHITE};

/// A picture of text is at least this many points wide and high: a few words of one line.
const LEAST_WIDTH: f64 = 100.0;
const LEAST_HEIGHT: f64 = 10.0;
/// How many points around a typed word are blanked with it, for its accents and tails.
const FRINGE: f64 = 1.0;

/// By the index of their page.
pub(super) type Areas = BTreeMap<usize, Vec<PageRectangle>>;

/// The large pictures among the substantive changes.
pub(super) fn changed(comparison: &Comparison, side: Side, layout: &Layout) -> Areas {
    let document = comparison.document(side);
    let mut areas = Areas::new();
    for change in comparison
        .changes()
        .iter()
        .filter(|change| change.substantive && !change.story.is_private())
    {
        let objects = document.objects_in(change.spans[side].clone()).iter();
        for (at, _) in objects.filter(|(_, object)| object.kind == ObjectKind::Picture) {
            for area in layout.places.rectangles(*at..at + OBJECT.len_utf8()) {
                if area.right - area.left >= LEAST_WIDTH && area.bottom - area.top >= LEAST_HEIGHT {
                    areas.entry(area.page as usize - 1).or_default().push(area);
                }
            }
        }
    }
    areas
}

/// The lines of typed text on the pages that have `pictures`.
pub(super) fn typed(document: &Document, layout: &Layout, pictures: &Areas) -> Areas {
    let mut areas = Areas::new();
    for node in document.blocks().iter().map(|&block| document.node(block)) {
        if document.text()[node.text.clone()].chars().all(|c| c == OBJECT) {
            continue;
        }
        for line in layout.places.rectangles(node.span.clone()) {
            if pictures.contains_key(&(line.page as usize - 1)) {
                areas.entry(line.page as usize - 1).or_default().push(line);
            }
        }
    }
    areas
}

/// The page with nothing on it but what its `pictures` show beside the `typed` lines.
pub(super) fn only(page: Drawing, pictures: &[PageRectangle], typed: &[PageRectangle]) -> Drawing {
    let Drawing { bitmap, scale } = page;
    let pixels = |from: f64, to: f64, length: usize| {
        let [from, to] = [from, to].map(|points| length.min((points * scale) as usize));
        from..to.max(from)
    };
    let mut kept = onediff_pages::Bitmap::white(bitmap.width, bitmap.height);
    for area in pictures {
        let columns = pixels(area.left, area.right, bitmap.width);
        for y in pixels(area.top, area.bottom, bitmap.height) {
            kept.row_mut(y)[columns.clone()].copy_from_slice(&bitmap.row(y)[columns.clone()]);
        }
    }
    for line in typed {
        for y in pixels(line.top - FRINGE, line.bottom + FRINGE, bitmap.height) {
            kept.row_mut(y)[pixels(line.left - FRINGE, line.right + FRINGE, bitmap.width)]
                .fill(WHITE);
        }
    }
    Drawing { bitmap: kept, scale }
}
