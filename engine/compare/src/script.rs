//! Every difference in its place, for writers to follow.

use onediff_model::{Category, NodeId, Pair, Span};
use serde::{Deserialize, Serialize};

/// The two documents merged into one order, with every difference of text in its place.
///
/// The passages of the steps cover each document's text exactly once. Within a story they follow
/// each side's own order, with deleted things before the inserted ones that take their place.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Script {
    /// A walk over the merged tree: the bodies, then the other stories.
    ///
    /// When either structure is inferred, only stories are entered, and passages run across tables.
    pub steps: Vec<Step>,
    /// The text that stands elsewhere in the other document.
    pub moves: Vec<Move>,
}

impl Script {
    /// The passages of the steps, and then those of the moves.
    pub fn all_passages(&self) -> impl Iterator<Item = &Passage> {
        self.passages().chain(self.moves.iter().map(|moved| &moved.passage))
    }

    /// The passages of the steps, without those of the moves.
    pub fn passages(&self) -> impl Iterator<Item = &Passage> {
        self.steps.iter().filter_map(|step| match step {
            Step::Passage(passage) => Some(passage),
            _ => None,
        })
    }
}

/// One step of the walk over both trees.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// Goes into a story, table, row or cell. With one side absent, it and all in it is deleted or
    /// inserted.
    Enter(Pair<Option<NodeId>>),
    /// Blocks of the container that was entered last.
    Passage(Passage),
    /// Comes out of the container that was entered last.
    Leave,
}

/// Text of the old document and the text of the new one that takes its place.
///
/// In a step, each side is a run of whole sibling blocks. Between stated structures it is one block
/// against one or none, or one against several for a split or merge; when both sides have blocks,
/// their last marks stand for each other. An empty side is the position at which the other was
/// removed or added.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Passage {
    /// The text on each side.
    pub spans: Pair<Span>,
    /// The differences in order. Before, between and after them, the two sides are the same bytes.
    pub edits: Vec<Edit>,
}

impl Passage {
    /// The whole passage in order: each edit, and with `None` each stretch that both sides share.
    pub fn pieces(&self) -> impl Iterator<Item = (Pair<Span>, Option<Owner>)> + '_ {
        let starts = |spans: &Pair<Span>| Pair::new(spans.old.start, spans.new.start);
        let ends = |spans: &Pair<Span>| Pair::new(spans.old.end, spans.new.end);
        let froms = [starts(&self.spans)]
            .into_iter()
            .chain(self.edits.iter().map(move |edit| ends(&edit.spans)));
        froms.zip(self.edits.iter().map(Some).chain([None])).flat_map(move |(from, edit)| {
            let to = edit.map_or(ends(&self.spans), |edit| starts(&edit.spans));
            let shared =
                (from != to).then_some((Pair::new(from.old..to.old, from.new..to.new), None));
            shared.into_iter().chain(edit.map(|edit| (edit.spans.clone(), Some(edit.owner))))
        })
    }
}

/// Old text that gives way to new text; either may be empty.
///
/// Between stated structures, a generated label is shared only with another generated label.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Edit {
    /// The text on each side.
    pub spans: Pair<Span>,
    /// The change, move or line of the ledger that it is part of.
    pub owner: Owner,
}

/// What accounts for an [`Edit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Owner {
    /// The change with this id, which quotes exactly this text.
    Change(usize),
    /// The label, white space and mark around the text of the change with this id.
    Frame(usize),
    /// Nothing that is reported.
    Ledger(Category),
    /// One end of the move at this position in [`Script::moves`]. The edit's other side is empty.
    Move(usize),
    /// Something that the caller chose to leave out.
    LeftOut,
}

/// Text that stands at different places in the two documents.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Move {
    /// Its two ends, and the edits made on the way. Whole blocks move with their labels and marks.
    pub passage: Passage,
    /// The id of its change; none where only the layout put the text in another order.
    pub change: Option<usize>,
}
