//! Decides what the script cannot know about: fields, controls and hidden text, and the marks Word cannot track.

use onediff_model::{Pair, Side};
use rustc_hash::FxHashMap;

use super::merge::{Item, Merged, Stretch};
use super::revision::Credit;
use crate::source::{Kind, NONE, Token};

/// How far ahead a marker's counterpart is sought.
const LOOKAHEAD: usize = 64;

/// Shares the markers that print nothing wherever both versions agree on them. Replaces broken fields whole, and
/// the controls whose state differs, since neither can be tracked in part.
pub(super) fn pair_markers(merged: &mut Merged<'_>) {
    let mut items = Vec::with_capacity(merged.items.len());
    for gap in merged.items.chunk_by(|a, b| a.only().is_some() && b.only().is_some()) {
        join_in_gap(merged, gap, &mut items);
    }
    merged.items = items;
    let is_whole = wholly_shared(merged);
    let in_broken_field = |item: &Item| {
        Side::BOTH.into_iter().any(|side| {
            let Some((index, token)) = item.index(side).zip(merged.token(item, side)) else {
                return false;
            };
            let field = if token.kind == Kind::FieldBegin { index } else { token.field as usize };
            !matches!(token.kind, Kind::Enter | Kind::Leave | Kind::Open | Kind::Close)
                && is_whole[side].get(field) == Some(&false)
        })
    };
    let mut items = Vec::with_capacity(merged.items.len());
    // For each side, the key of the innermost control in the paragraph that the other side does not share.
    let mut lone_controls: Pair<Vec<u64>> = Pair::default();
    // Within a stretch that is replaced, all that is deleted comes before all that is inserted.
    let mut inserted = Vec::new();
    for item in &merged.items {
        let token = merged.any(item);
        let is_wrapper = matches!(token.kind, Kind::Open | Kind::Close);
        let has_two_states = lone_controls
            .old
            .last()
            .zip(lone_controls.new.last())
            .is_some_and(|(old, new)| old != new);
        let is_broken = in_broken_field(item) || has_two_states && token.kind != Kind::Mark;
        let is_shared = item.only().is_none()
            && !is_broken
            && (!is_wrapper || item.index(Side::New).is_some_and(|index| is_whole.new[index]));
        if is_shared || !token.is_inline {
            items.append(&mut inserted);
        }
        if is_shared {
            items.push(*item);
            continue;
        }
        for side in
            Side::BOTH.into_iter().filter(|&side| token.is_inline && item.index(side).is_some())
        {
            match token.kind {
                Kind::Open => lone_controls[side].push(token.key),
                Kind::Close => drop(lone_controls[side].pop()),
                _ => {}
            }
        }
        items.extend(item.index(Side::Old).map(|_| item.half(Side::Old)));
        inserted.extend(item.index(Side::New).map(|_| item.half(Side::New)));
        if !token.is_inline || token.kind == Kind::Mark && !is_broken {
            items.append(&mut inserted);
        }
    }
    items.append(&mut inserted);
    merged.items = items;
}

/// Drops what only `side` has and no page shows.
pub(super) fn leave_out_private(merged: &mut Merged<'_>, side: Side) {
    let mut items = std::mem::take(&mut merged.items);
    items.retain(|item| item.only() != Some(side) || !merged.any(item).is_private());
    merged.items = items;
}

/// Joins equal markers within a run of one-sided items, keeping each side's order.
fn join_in_gap(merged: &Merged<'_>, gap: &[Item], out: &mut Vec<Item>) {
    let is_marker = |item: &Item| {
        let token = merged.any(item);
        let is_unprinted =
            token.is_field_part() || matches!(token.kind, Kind::Hidden | Kind::Open | Kind::Close);
        is_unprinted && token.span().is_empty() && !item.is_sealed
    };
    let markers: Pair<Vec<usize>> = Pair::from_fn(|side| {
        (0..gap.len()).filter(|&at| gap[at].only() == Some(side) && is_marker(&gap[at])).collect()
    });
    if markers.old.is_empty() || markers.new.is_empty() {
        return out.extend(gap);
    }
    let agree = |old: usize, new: usize| can_join(merged, &gap[old], &gap[new]);
    // What opens just before shared text belongs to that text, so those pair from the end.
    let from_end = markers.old.iter().rev().zip(markers.new.iter().rev());
    let opens = |at: usize| !matches!(merged.any(&gap[at]).kind, Kind::FieldEnd | Kind::Close);
    let tail: Vec<_> = from_end.take_while(|&(&old, &new)| opens(old) && agree(old, new)).collect();
    let mut candidates = &markers.new[..markers.new.len() - tail.len()];
    let mut pairs = Vec::new();
    for &old in &markers.old[..markers.old.len() - tail.len()] {
        if let Some(found) = candidates.iter().take(LOOKAHEAD).position(|&new| agree(old, new)) {
            pairs.push(Pair::new(old, candidates[found]));
            candidates = &candidates[found + 1..];
        }
    }
    pairs.extend(tail.into_iter().rev().map(|(&old, &new)| Pair::new(old, new)));

    let mut passed = Pair::new(0, 0);
    let mut ordered = Vec::with_capacity(gap.len());
    for (at, item) in gap.iter().enumerate() {
        let side = item.only().unwrap_or(Side::New);
        match pairs.get(passed[side]).filter(|pair| pair[side] == at) {
            Some(pair) => {
                let joined = (2 * passed[side] + 1, item.joined(Side::New, &gap[pair.new]));
                ordered.extend((side == Side::Old).then_some(joined));
                passed[side] += 1;
            }
            None => ordered.push((2 * passed[side], *item)),
        }
    }
    ordered.sort_by_key(|(place, _)| *place);
    out.extend(ordered.into_iter().map(|(_, item)| item));
}

fn can_join(merged: &Merged<'_>, old: &Item, new: &Item) -> bool {
    let (a, b) = (merged.any(old), merged.any(new));
    let versions = &merged.versions;
    (a.kind, a.key, a.is_inline, a.is_code) == (b.kind, b.key, b.is_inline, b.is_code)
        && (matches!(a.kind, Kind::Open | Kind::Close)
            || versions.old.source.link(a).address == versions.new.source.link(b).address)
        && (old.passage == new.passage && old.moved.is_none() && new.moved.is_none()
            || !a.is_inline
            || spans_paragraphs(merged, old, Side::Old) && spans_paragraphs(merged, new, Side::New))
}

/// Whether the item is part of a field such as a table of contents.
fn spans_paragraphs(merged: &Merged<'_>, item: &Item, side: Side) -> bool {
    let (version, token) = (&merged.versions[side], merged.any(item));
    let begin = if token.kind == Kind::FieldBegin {
        Some(token)
    } else {
        version.tokens.get(token.field as usize)
    };
    let Some(begin) = begin.filter(|_| token.is_field_part()) else { return false };
    let block = |token: &Token| version.document.block_at(token.start as usize);
    version.tokens.get(begin.partner as usize).is_none_or(|end| block(begin) != block(end))
}

/// By token: for a field's begin or a wrapper's ends, whether all its parts are shared with one counterpart.
fn wholly_shared(merged: &Merged<'_>) -> Pair<Vec<bool>> {
    let tokens = merged.versions.as_ref().map(|version| &*version.tokens);
    let mut twins = tokens.map(|tokens| vec![NONE; tokens.len()]);
    for item in &merged.items {
        if let (Some(old), Some(new)) = (item.index(Side::Old), item.index(Side::New)) {
            (twins.old[old], twins.new[new]) = (new as u32, old as u32);
        }
    }
    let mut is_whole =
        Pair::from_fn(|side| twins[side].iter().map(|&twin| twin != NONE).collect::<Vec<_>>());
    let break_field = |is_whole: &mut Pair<Vec<bool>>, side: Side, begin: u32| {
        let Some(&twin) = twins[side].get(begin as usize) else { return false };
        is_whole[side.other()].get_mut(twin as usize).into_iter().for_each(|whole| *whole = false);
        std::mem::replace(&mut is_whole[side][begin as usize], false)
    };
    // Whether a token's twin has the twin of its own field or partner.
    let keeps = |side: Side, index: usize, relative: fn(&Token) -> u32| {
        let Some(twin) = tokens[side.other()].get(twins[side][index] as usize) else {
            return false;
        };
        match twins[side].get(relative(&tokens[side][index]) as usize) {
            Some(&expected) => expected != NONE && expected == relative(twin),
            None => relative(twin) == NONE,
        }
    };
    let mut begins = Vec::new();
    for side in Side::BOTH {
        for (index, token) in tokens[side].iter().enumerate() {
            let is_own_part =
                token.is_code || token.is_field_part() && token.kind != Kind::FieldBegin;
            if matches!(token.kind, Kind::Open | Kind::Close) {
                is_whole[side][index] = keeps(side, index, |token| token.partner);
            } else if is_own_part && !keeps(side, index, |token| token.field) {
                break_field(&mut is_whole, side, token.field);
            }
            begins.extend((token.kind == Kind::FieldBegin).then_some((side, index, token)));
        }
    }
    // A broken field takes with it the fields in it, and the one whose code it stands in.
    let mut spreads = true;
    while std::mem::take(&mut spreads) {
        for &(side, index, token) in begins.iter().chain(begins.iter().rev()) {
            if is_whole[side].get(token.field as usize) == Some(&false) {
                spreads |= break_field(&mut is_whole, side, index as u32);
            } else if token.is_code && !is_whole[side][index] {
                spreads |= break_field(&mut is_whole, side, token.field);
            }
        }
    }
    is_whole
}

/// Word cannot remove the last mark of a story or cell, so the two last marks become one and the mark before
/// the added or removed paragraphs is tracked in its place.
pub(super) fn share_last_marks(merged: &mut Merged<'_>) {
    let is_end = |at: &usize| {
        merged
            .items
            .get(*at)
            .is_none_or(|item| merged.any(item).kind == Kind::Leave && item.only().is_none())
    };
    let pairs: Vec<_> =
        (0..=merged.items.len()).filter(is_end).filter_map(|end| last_marks(merged, end)).collect();
    let mut is_gone = vec![false; merged.items.len()];
    for (earlier, last, side) in pairs {
        let items = &mut merged.items;
        items[last] = items[last].joined(side, &items[earlier]);
        is_gone[earlier] = items[earlier].only().is_some();
        items[earlier] = items[earlier].half(side.other());
    }
    let mut is_gone = is_gone.into_iter();
    merged.items.retain(|_| is_gone.next() != Some(true));
}

/// Where a container's last mark is one-sided: the other side's last mark, that last mark, and the other side.
/// None if a table or a block control lies between them, since text cannot be joined across those.
fn last_marks(merged: &Merged<'_>, end: usize) -> Option<(usize, usize, Side)> {
    let token = |at: usize| merged.any(&merged.items[at]);
    let last = (0..end).rev().find(|&at| !matches!(token(at).kind, Kind::Marker | Kind::Close))?;
    let side = merged.items[last].only().filter(|_| token(last).kind == Kind::Mark)?.other();
    let mut before =
        (0..last).rev().take_while(|&at| token(at).is_inline || token(at).kind == Kind::Marker);
    let earlier = before.find(|&at| {
        merged.token(&merged.items[at], side).is_some_and(|own| own.kind == Kind::Mark)
    })?;
    (token(earlier).key == token(last).key).then_some((earlier, last, side))
}

/// A move needs one unbroken range at each end; anything else is a deletion and an insertion.
pub(super) fn check_moves(merged: &mut Merged<'_>) {
    let mut ranges: FxHashMap<(Credit, Stretch), Pair<usize>> = FxHashMap::default();
    let mut previous = None;
    for item in merged.items.iter().filter(|item| !is_passive(merged.any(item))) {
        let current = item.moved.map(|stretch| (item.credit, stretch)).zip(item.only());
        if let Some((stretch, side)) = current.filter(|_| current != previous) {
            ranges.entry(stretch).or_default()[side] +=
                if merged.any(item).kind == Kind::Equation { 2 } else { 1 };
        }
        previous = current;
    }
    for item in &mut merged.items {
        item.moved = item
            .moved
            .filter(|&stretch| ranges.get(&(item.credit, stretch)) == Some(&Pair::new(1, 1)));
    }
}

/// Whether the token is written, if at all, without opening or ending a move's range.
pub(super) fn is_passive(token: &Token) -> bool {
    matches!(
        token.kind,
        Kind::Marker | Kind::Noise | Kind::CommentReference | Kind::Open | Kind::Close
    )
}

/// Replaces whole the paragraphs or the table around `offset` in one side's text, if it is in this story.
pub(super) fn coarsen(merged: &mut Merged<'_>, side: Side, offset: usize) {
    let tokens = &merged.versions[side].tokens;
    if tokens
        .first()
        .zip(tokens.last())
        .is_none_or(|(a, b)| !(a.start as usize..b.end as usize).contains(&offset))
    {
        return;
    }
    let (mut start, mut depth, mut is_reached) = (0, 0, false);
    let end = merged.items.iter().enumerate().position(|(at, item)| {
        let kind = merged.any(item).kind;
        depth = depth + usize::from(kind == Kind::Enter) - usize::from(kind == Kind::Leave);
        is_reached |= item.index(side).is_some() && item.span(side).end > offset;
        let is_border =
            depth == 0 && item.only().is_none() && matches!(kind, Kind::Mark | Kind::Leave);
        start = if is_border && !is_reached { at + 1 } else { start };
        is_border && is_reached
    });
    let range = start..end.map_or(merged.items.len(), |end| end + 1);
    let halves = Side::BOTH.into_iter().flat_map(|side| {
        let own = merged.items[range.clone()].iter().filter(move |item| item.index(side).is_some());
        own.map(move |item| item.half(side))
    });
    let mut halves: Vec<Item> = halves.collect();
    for item in &mut halves {
        let kind = merged.any(item).kind;
        depth += usize::from(kind == Kind::Enter);
        (item.moved, item.is_sealed, item.passage) =
            (None, depth > 0, u32::from(item.only() == Some(Side::New)));
        depth -= usize::from(kind == Kind::Leave);
    }
    merged.items.splice(range, halves);
}
