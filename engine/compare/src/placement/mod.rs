//! Finds what is the same in both versions, and means something else for where it stands: a value
//! in another column, a ring around another word, a footer on other pages.

mod cell_lines;
mod columns;
mod displacement;
mod first_page;
mod labels;
mod notes;
mod objects;
mod partners;
mod printed_tabs;
mod repeated;
mod rows;
mod running_lines;
mod tabs;
mod wide_cells;

use rustc_hash::FxHashSet;

use crate::align::Plan;
use crate::draft::Relocation;
use crate::tokens::Corpus;
pub(crate) use displacement::Displacement;
use partners::Partners;

/// In the order of the new document.
pub(crate) fn displacements(
    corpus: &Corpus,
    plan: &Plan,
    moves: &[Relocation],
) -> Vec<Displacement> {
    let partners = Partners::new(&plan.drafts, moves);
    let mut found = columns::shifted_cells(corpus, &partners);
    let shifted: FxHashSet<usize> = found.iter().map(|own| own.spans.new.start).collect();
    let widened = wide_cells::under_other_headings(corpus, &partners).into_iter();
    found.extend(widened.filter(|own| !shifted.contains(&own.spans.new.start)));
    found.extend(rows::shifted_cells(corpus, &partners));
    found.extend(cell_lines::shifted_values(corpus, &partners));
    found.extend(labels::crossed_labels(corpus, &plan.drafts));
    found.extend(tabs::shifted_figures(corpus, &partners));
    found.extend(printed_tabs::shifted_values(corpus, &partners));
    found.extend(objects::moved_objects(corpus, &partners));
    found.extend(notes::moved_references(corpus, plan, &partners));
    found.extend(running_lines::on_other_pages(corpus, plan));
    found.extend(first_page::on_other_pages(corpus, plan));
    found.extend(repeated::on_other_pages(corpus, plan));
    found.sort_by_key(|displacement| displacement.spans.new.start);
    found
}
