//! Cuts the ends of moves out of the hunks that hold them.

use onediff_model::{Pair, Side};

use crate::draft::{Draft, Hunk, Role};
use crate::tokens::{Token, Tokens};

/// One side's ends in order, each with the number of its move.
struct Ends(Vec<(Tokens, usize)>);

impl Ends {
    fn overlapping(&self, tokens: &Tokens) -> &[(Tokens, usize)] {
        if tokens.is_empty() {
            return &[];
        }
        let later = &self.0[self.0.partition_point(|(end, _)| end.end <= tokens.start)..];
        &later[..later.partition_point(|(end, _)| end.start < tokens.end)]
    }
}

/// Gives each end of `moves`, which are numbered from `first`, a hunk of its own. Each lies within
/// reported hunks that touch.
pub(super) fn carve(drafts: &mut [Draft], moves: &[Pair<Tokens>], first: usize) {
    if moves.is_empty() {
        return;
    }
    let ends = Pair::from_fn(|side| {
        let mut ends: Vec<_> = moves.iter().map(|ends| ends[side].clone()).zip(first..).collect();
        ends.sort_by_key(|(tokens, _)| tokens.start);
        Ends(ends)
    });
    for draft in drafts.iter_mut().filter(|draft| !draft.hunks.is_empty()) {
        let mut carved = Vec::with_capacity(draft.hunks.len());
        for hunk in std::mem::take(&mut draft.hunks) {
            let within = Pair::from_fn(|side| ends[side].overlapping(&hunk.tokens[side]));
            if within.old.is_empty() && within.new.is_empty() {
                carved.push(hunk);
                continue;
            }
            let mut at = hunk.starts();
            for side in Side::BOTH {
                let last = hunk.tokens[side].end;
                for (end, number) in within[side] {
                    carved.extend(advance(&mut at, side, end.start, Role::Text));
                    carved.extend(advance(&mut at, side, end.end.min(last), Role::Moved(*number)));
                }
                carved.extend(advance(&mut at, side, last, Role::Text));
            }
        }
        draft.hunks = join_ends(carved);
    }
}

/// Moves one side of `at` on to `end`, and gives the tokens that it passed as a hunk.
fn advance(at: &mut Pair<Token>, side: Side, end: Token, role: Role) -> Option<Hunk> {
    if end <= at[side] {
        return None;
    }
    let tokens = Pair::facing(side, at[side].to(end), at[side.other()].border());
    at[side] = end;
    Some(Hunk { tokens, role })
}

/// Makes one hunk of an end that was several, with what the other side has between them put after
/// it.
fn join_ends(hunks: Vec<Hunk>) -> Vec<Hunk> {
    let mut joined: Vec<Hunk> = Vec::with_capacity(hunks.len());
    for hunk in hunks {
        if let (Role::Moved(_), Some(side)) = (hunk.role, hunk.only_side())
            && let Some(last) = joined.iter().rposition(|earlier| !earlier.tokens[side].is_empty())
            && joined[last].role == hunk.role
        {
            let end = hunk.tokens[side].end;
            joined[last].tokens[side].end = end;
            for between in &mut joined[last + 1..] {
                between.tokens[side] = end.border();
            }
        } else {
            joined.push(hunk);
        }
    }
    joined
}
