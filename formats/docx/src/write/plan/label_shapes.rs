//! Tells which printed labels belong to one list of the host's.

use onediff_model::{Document, Node, is_lone_label};

/// Whether `block` stands in a column of numbers like `printed`, where Word counts the rows itself.
pub(super) fn is_counted(host: &Document, block: &Node, printed: &str) -> bool {
    block.label_is_generated
        && block.text.is_empty()
        && is_lone_label(printed.trim())
        && label_shape(&host.text()[block.label.clone()]) == label_shape(printed.trim())
}

/// `12.3.` has the shape `1.1`, and `(iv)` has `(a)`.
pub(super) fn label_shape(label: &str) -> Vec<char> {
    let classes = label.trim_end_matches('.').chars().map(|c| match c {
        _ if c.is_numeric() => '1',
        _ if c.is_alphabetic() => 'a',
        _ => c,
    });
    let mut shape: Vec<char> = classes.collect();
    shape.dedup();
    shape
}
