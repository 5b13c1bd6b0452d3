//! Tells which printed labels belong to one list of the host's.

use onediff_model::{Document, Node, is_lone_label, label_shape};

/// Whether `block` stands in a column of numbers like `printed`, where Word counts the rows itself.
pub(super) fn is_counted(host: &Document, block: &Node, printed: &str) -> bool {
    block.label_is_generated
        && block.text.is_empty()
        && is_lone_label(printed.trim())
        && label_shape(&host.text()[block.label.clone()]) == label_shape(printed.trim())
}
