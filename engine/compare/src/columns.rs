//! Sets the columns of two versions of a table side by side.

use onediff_model::{Pair, Side};

/// The columns of both in their order, each with its position in the versions that have it. `shared`
/// are in order, and each version has so many columns as `counts` says.
#[doc(hidden)]
pub fn merged_columns(
    shared: impl Iterator<Item = Pair<usize>>,
    counts: Pair<usize>,
) -> Vec<Pair<Option<usize>>> {
    let mut columns = Vec::new();
    let mut from = Pair::new(0, 0);
    for next in shared.chain([counts]) {
        for side in Side::BOTH {
            columns.extend((from[side]..next[side]).map(|at| Pair::facing(side, Some(at), None)));
        }
        columns.push(next.map(Some));
        from = next.map(|at| at + 1);
    }
    columns.pop();
    columns
}
