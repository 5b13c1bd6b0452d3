//! What an outline is made of.

use onediff_model::{NodeId, Span};

pub(crate) struct Clause {
    pub block: NodeId,
    /// As a reference gives it, such as `4.2(b)`; empty under a heading without a number.
    pub number: String,
    pub heading: Option<Span>,
    /// The name of the schedule that it is in, such as `Schedule 2`.
    pub part: Option<Span>,
    /// The position of the clause that it is part of.
    pub(super) parent: Option<usize>,
    /// How often the numbering has started again before it, as it does in each schedule.
    pub(super) series: usize,
    /// A number that it shares with the other items of its list.
    pub(super) list: usize,
}

impl Clause {
    /// Its number, if it has one.
    pub fn cited_as(&self) -> Option<String> {
        (!self.number.is_empty()).then(|| self.number.clone())
    }
}

/// Blocks in a row that belong to one clause. After its limbs, a clause may go on.
pub(super) struct Stretch {
    pub first: NodeId,
    /// A position among the clauses.
    pub clause: Option<usize>,
    /// The term that these blocks define.
    pub term: Option<Span>,
    /// Whether they are lines of the contents.
    pub are_entries: bool,
}
