//! Takes running headers and footers out of the pages.
//!
//! They are what repeats at the same height on nearby pages.

mod candidate;
mod search;
mod verdict;

use rayon::prelude::*;

use self::candidate::Candidate;
pub(super) use self::candidate::are_readings_of_one;
use self::search::Edge;
use super::page_text::PageText;

/// Moves the running lines of all pages to their `header` and `footer`.
pub(super) fn take(pages: &mut [PageText]) {
    take_at(pages, Edge::Top);
    take_at(pages, Edge::Bottom);
}

fn take_at(pages: &mut [PageText], edge: Edge) {
    let mut all: Vec<Vec<Candidate>> = pages
        .par_iter()
        .enumerate()
        .map(|(index, page)| search::candidates(page, index, edge))
        .collect();
    search::find_repeats(&mut all);
    verdict::forget_repeated_pages(&mut all, pages);
    let counts = verdict::running_counts(&all, pages);
    // By how much the printed numbers of each page exceed its index.
    let mut offsets: Vec<Vec<i64>> = Vec::with_capacity(all.len());
    for (index, lines) in (0..).zip(&all) {
        offsets.push(
            lines.iter().flat_map(Candidate::stepping_values).map(|value| value - index).collect(),
        );
    }
    for (index, (page, mut found)) in pages.iter_mut().zip(all).enumerate() {
        found.truncate(counts[index]);
        let (Some(outer), Some(inner)) = (found.first(), found.last()) else { continue };
        let taken = outer.fragments.start.min(inner.fragments.start)
            ..outer.fragments.end.max(inner.fragments.end);
        page.texts[outer.line.on.sheet as usize].fragments.drain(taken);

        let nearby = offsets[verdict::window(index, offsets.len())].iter().flatten();
        let expected: Vec<i64> = nearby.map(|offset| offset + index as i64).collect();
        let lines = found.into_iter().map(|candidate| candidate.with_page_numbers(&expected));
        match edge {
            Edge::Top => page.header.extend(lines),
            Edge::Bottom => page.footer.extend(lines.rev()),
        }
    }
}
