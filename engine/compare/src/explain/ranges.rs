//! Tells whether a range such as `clauses 4.1 to 4.3` still covers the same clauses, once its ends
//! have followed a renumbering.

use onediff_language::WordKind;
use onediff_model::{Pair, Side};

use super::context::Context;
use super::fates::Fates;
use super::outline::{Clause, Reach};
use crate::entities::Entity;

/// Whether `ends` close a range that a clause has entered or left.
pub(super) fn covers_other_clauses(context: &Context, fates: &Fates, ends: Pair<&Entity>) -> bool {
    let Pair { old: Some(old), new: Some(new) } =
        Pair::from_fn(|side| covered(context, side, ends[side]))
    else {
        return false;
    };
    let has_left = |clause: &&Clause| {
        let (first, last) = (new[0].block, new[new.len() - 1].block);
        fates.of(clause).is_some_and(|fate| !(first..=last).contains(&fate.block))
    };
    old.len() != new.len() || old.iter().any(has_left)
}

/// The clauses of one list from the first of a range to `end`, if that closes one. Never empty.
fn covered<'c>(context: &'c Context, side: Side, end: &Entity) -> Option<Vec<&'c Clause>> {
    let window = context.scanner.window(side, &end.tokens);
    let mut list = Vec::new();
    window.references(window.position(end.opener?), &mut list);
    let start = list.iter().rfind(|member| member.tokens.end <= end.tokens.start)?;
    let mut between = window.positions(&start.tokens.end.to(end.tokens.start));
    between.find(|&at| window.is(at, WordKind::Range))?;

    let outline = &context.outlines[side];
    let offset = window.version.start(end.tokens.start);
    let first = outline.resolve(start.clause_number()?, offset, Reach::Either)?;
    let last = outline.resolve(end.clause_number()?, offset, Reach::Either)?;
    let parent = |clause: &Clause| outline.parent(clause).map(|parent| parent.block);
    let later = &outline.clauses[outline.clauses.partition_point(|own| own.block < first.block)..];
    let within = later.iter().take_while(|own| own.block <= last.block);
    let is_of_list = |own: &&Clause| parent(own) == parent(first) || own.block == last.block;
    (first.block < last.block).then(|| within.filter(is_of_list).collect())
}
