//! Finds where added rows and moved text stand in the original, which an edit's span does not say.

use std::collections::{HashMap, HashSet};

use onediff_compare::{Combination, CombinedEdit, Comparison, Edit, Owner, Step};
use onediff_model::{NodeId, NodeKind, Side, Span};

/// The edits in each cell.
type AddedRow<'a> = Vec<Vec<&'a CombinedEdit>>;

#[derive(Default)]
pub(super) struct Arrivals<'a> {
    /// By the original's table, and the row that they stand before.
    pub rows: HashMap<(NodeId, Option<NodeId>), Vec<AddedRow<'a>>>,
    /// The offset in the original, the move and its text in the copy; the last first.
    pub moves: Vec<(usize, &'a CombinedEdit, Span)>,
}

impl<'a> Arrivals<'a> {
    /// Also gives the edits that are in no added row.
    pub fn new(combination: &'a Combination) -> (Self, Vec<&'a CombinedEdit>) {
        let mut this = Arrivals::default();
        let edits: HashMap<_, _> =
            combination.edits().iter().map(|edit| (edit.made_by[0], edit)).collect();
        for reviewer in 0..combination.reviewers().len() {
            this.follow(combination.comparison(reviewer), |change| {
                edits.get(&(reviewer, change)).copied()
            });
        }
        this.moves.sort_by_key(|(at, edit, _)| std::cmp::Reverse((*at, edit.id)));
        let in_rows: HashSet<usize> =
            this.rows.values().flatten().flatten().flatten().map(|edit| edit.id).collect();
        (this, combination.edits().iter().filter(|edit| !in_rows.contains(&edit.id)).collect())
    }

    /// `edit_of` knows the changes that this reviewer was the first to make.
    fn follow(
        &mut self,
        comparison: &Comparison,
        edit_of: impl Fn(usize) -> Option<&'a CombinedEdit>,
    ) {
        let (script, original) = (comparison.script(), comparison.document(Side::Old));
        // Each open container, with the rows that were added in it since the last that the original
        // has.
        let mut open: Vec<(Option<NodeId>, Vec<AddedRow<'a>>)> = Vec::new();
        let is_table = |node: &Option<NodeId>| {
            node.is_some_and(|id| original.node(id).kind == NodeKind::Table)
        };
        let mut place = |(table, rows): &mut (Option<NodeId>, Vec<AddedRow<'a>>),
                         before: Option<NodeId>| {
            let rows = rows.drain(..).filter(|cells| cells.iter().any(|edits| !edits.is_empty()));
            if let Some(table) = *table {
                rows.for_each(|row| self.rows.entry((table, before)).or_default().push(row));
            }
        };
        for step in &script.steps {
            // How far below the innermost container of the original the walk is, if that is a
            // table.
            let table =
                open.iter().rposition(|(old, _)| old.is_some()).filter(|&at| is_table(&open[at].0));
            let within = table.map(|at| (open.len() - at - 1, &mut open[at]));
            match (step, within) {
                (Step::Enter(nodes), within) => {
                    match (within, nodes.old) {
                        (Some((0, table)), Some(row)) => place(table, Some(row)),
                        (Some((0, (_, rows))), None) => rows.push(Vec::new()),
                        (Some((1, (_, rows))), None) => {
                            rows.last_mut().into_iter().for_each(|row| row.push(Vec::new()))
                        }
                        _ => {}
                    }
                    open.push((nodes.old, Vec::new()));
                }
                (Step::Leave, _) => {
                    open.pop().iter_mut().for_each(|container| place(container, None))
                }
                (Step::Passage(passage), within) => {
                    let mut cell = within.and_then(|(_, (_, rows))| rows.last_mut()?.last_mut());
                    for Edit { spans, owner, .. } in &passage.edits {
                        match (*owner, &mut cell) {
                            (Owner::Change(id), Some(cell)) => cell.extend(edit_of(id)),
                            (Owner::Move(index), _) if spans.old.is_empty() => {
                                let edit = script.moves[index].change.and_then(&edit_of);
                                self.moves.extend(
                                    edit.map(|edit| (spans.old.start, edit, spans.new.clone())),
                                );
                            }
                            _ => {}
                        }
                    }
                }
            }
        }
    }
}
