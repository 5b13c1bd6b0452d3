//! Holds the numbers that Word gives a resolved redline against those that a PDF or text file prints.

use onediff_model::{Document, Node, NodeId, NodeKind};
use rustc_hash::FxHashMap;

/// A paragraph is known by so many of its first letters and digits.
const OPENING: usize = 16;

/// Where `printed` first has a paragraph of `got` under another number, or where one of the two has
/// none. Pages may have a cell's number in another cell, so cells are left out.
pub(super) fn first_misnumbered(got: &Document, printed: &Document) -> Option<usize> {
    let own = by_opening(got);
    let theirs = by_opening(printed);
    let differing = theirs.iter().filter_map(|(opening, theirs)| {
        let (own, theirs) = ((*own.get(opening)?)?, (*theirs)?);
        (number(got, own) != number(printed, theirs)).then_some(theirs.span.start)
    });
    differing.min()
}

/// The paragraphs of the body. None for an opening that several have.
fn by_opening(document: &Document) -> FxHashMap<String, Option<&Node>> {
    let mut blocks = FxHashMap::default();
    for &block in document.blocks_in(document.node(NodeId::BODY).span.clone()) {
        let node = document.node(block);
        let is_in_cell = node.parent.is_some_and(|own| document.node(own).kind == NodeKind::Cell);
        let text = &document.text()[node.text.clone()];
        let opening: String = text.chars().filter(|c| c.is_alphanumeric()).take(OPENING).collect();
        if !is_in_cell && opening.chars().count() == OPENING {
            blocks.entry(opening).and_modify(|known| *known = None).or_insert(Some(node));
        }
    }
    blocks
}

/// A bullet is no number, though Word draws a hollow one with the letter o.
fn number(document: &Document, block: &Node) -> String {
    let label = document.text()[block.label.clone()].trim();
    label.chars().filter(|c| c.is_alphanumeric() && label != "o").collect()
}
