//! What this stage finds.

use onediff_model::{NodeKind, Pair, Span};

/// A substantive change that no edit of the text stands for.
pub(crate) struct Displacement {
    pub spans: Pair<Span>,
    pub story: NodeKind,
    pub detail: String,
}
