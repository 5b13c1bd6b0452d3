//! Pairs what the script cannot know about, as it prints nothing: field codes, content controls and
//! hidden text.

use onediff_model::{Pair, Side};

use super::merged::{Item, Merged, Version};
use crate::source::{Kind, Token, TokenIndex};

/// How many markers ahead a counterpart is sought. It keeps a gap with thousands of them, as in a
/// replaced table of contents, from taking quadratic time.
const LOOKAHEAD_MARKERS: usize = 64;

/// Shares the markers wherever both versions agree on them. Replaces broken fields whole, and the
/// controls whose state differs, since neither can be tracked in part.
pub(super) fn pair_markers(merged: &mut Merged<'_>) {
    let mut items = Vec::with_capacity(merged.items.len());
    for gap in merged.items.chunk_by(Item::is_in_gap_with) {
        join_in_gap(merged, gap, &mut items);
    }
    merged.items = items;
    merged.items = with_broken_parts_replaced(merged);
}

fn with_broken_parts_replaced(merged: &Merged<'_>) -> Vec<Item> {
    let wholeness = Wholeness::of(merged);
    let mut items = Vec::with_capacity(merged.items.len());
    // For each side, the keys of the open controls in the paragraph that the other side does not
    // share.
    let mut lone_controls: Pair<Vec<u64>> = Pair::default();
    // Within a stretch that is replaced, all that is deleted comes before all that is inserted.
    let mut inserted = Vec::new();
    for item in &merged.items {
        let token = merged.any(item);
        let states = lone_controls.old.last().zip(lone_controls.new.last());
        let has_two_states =
            states.is_some_and(|(old, new)| old != new) && token.kind != Kind::Mark;
        let is_broken = has_two_states || wholeness.is_in_broken_field(item);
        let is_shared =
            item.only().is_none() && !is_broken && !wholeness.is_broken_wrapper(item, token);
        if is_shared || !token.is_inline {
            items.append(&mut inserted);
        }
        if is_shared {
            items.push(*item);
            continue;
        }
        for side in Side::BOTH.into_iter().filter(|&side| item.index(side).is_some()) {
            match token.kind {
                Kind::Open if token.is_inline => lone_controls[side].push(token.key),
                Kind::Close if token.is_inline => drop(lone_controls[side].pop()),
                _ => {}
            }
            match side {
                Side::Old => items.push(item.half(side)),
                Side::New => inserted.push(item.half(side)),
            }
        }
        if !token.is_inline || token.kind == Kind::Mark && !is_broken {
            items.append(&mut inserted);
        }
    }
    items.append(&mut inserted);
    items
}

/// Joins equal markers within a run of one-sided items, keeping each side's order.
fn join_in_gap(merged: &Merged<'_>, gap: &[Item], out: &mut Vec<Item>) {
    if gap.len() == 1 {
        return out.push(gap[0]);
    }
    let markers: Pair<Vec<usize>> = Pair::from_fn(|side| {
        (0..gap.len())
            .filter(|&at| gap[at].only() == Some(side) && is_marker(merged, &gap[at]))
            .collect()
    });
    if markers.old.is_empty() || markers.new.is_empty() {
        return out.extend(gap);
    }
    let pairs = agreeing_markers(merged, gap, &markers);

    // Each item is ranked by how many pairs its side has passed, and a pair follows both sides'
    // items.
    let mut passed = Pair::new(0, 0);
    let mut ranked = Vec::with_capacity(gap.len());
    for (at, item) in gap.iter().enumerate() {
        let side = item.only().unwrap_or(Side::New);
        match pairs.get(passed[side]).filter(|pair| pair[side] == at) {
            Some(pair) => {
                if side == Side::Old {
                    ranked.push(((passed[side], true), item.joined(Side::New, &gap[pair.new])));
                }
                passed[side] += 1;
            }
            None => ranked.push(((passed[side], false), *item)),
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    out.extend(ranked.into_iter().map(|(_, item)| item));
}

fn is_marker(merged: &Merged<'_>, item: &Item) -> bool {
    let token = merged.any(item);
    let can_pair = token.is_field_part() || token.is_wrapper() || token.kind == Kind::Hidden;
    can_pair && token.span().is_empty() && !item.is_sealed
}

/// Pairs, in order, the positions in `gap` of markers that can stand for each other.
fn agreeing_markers(
    merged: &Merged<'_>,
    gap: &[Item],
    markers: &Pair<Vec<usize>>,
) -> Vec<Pair<usize>> {
    // What opens just before shared text belongs to that text, so those pair from the end.
    let from_end = markers.old.iter().rev().zip(markers.new.iter().rev());
    let tail = from_end
        .take_while(|&(&old, &new)| {
            let closes = matches!(merged.any(&gap[old]).kind, Kind::FieldEnd | Kind::Close);
            !closes && can_join(merged, &gap[old], &gap[new])
        })
        .count();
    let (old_head, old_tail) = markers.old.split_at(markers.old.len() - tail);
    let (mut candidates, new_tail) = markers.new.split_at(markers.new.len() - tail);
    let mut pairs = Vec::new();
    for &old in old_head {
        let mut near = candidates.iter().take(LOOKAHEAD_MARKERS);
        if let Some(skipped) = near.position(|&new| can_join(merged, &gap[old], &gap[new])) {
            pairs.push(Pair::new(old, candidates[skipped]));
            candidates = &candidates[skipped + 1..];
        }
    }
    pairs.extend(old_tail.iter().zip(new_tail).map(|(&old, &new)| Pair::new(old, new)));
    pairs
}

fn can_join(merged: &Merged<'_>, old: &Item, new: &Item) -> bool {
    let a = merged.any(old);
    let b = merged.any(new);
    if (a.kind, a.key, a.is_inline, a.is_code) != (b.kind, b.key, b.is_inline, b.is_code) {
        return false;
    }
    let versions = &merged.versions;
    if !a.is_wrapper() && versions.old.address(a) != versions.new.address(b) {
        return false;
    }
    let is_in_place = old.passage == new.passage && old.moved.is_none() && new.moved.is_none();
    is_in_place
        || !a.is_inline
        || is_in_long_field(&versions.old, a) && is_in_long_field(&versions.new, b)
}

/// Whether the token is part of a field of several paragraphs, such as a table of contents.
fn is_in_long_field(version: &Version<'_>, token: &Token) -> bool {
    let begin = match token.kind {
        Kind::FieldBegin => Some(token),
        _ if token.is_field_part() => version.tokens.get(token.field.position()),
        _ => None,
    };
    let Some(begin) = begin else { return false };
    let Some(end) = version.tokens.get(begin.partner().position()) else { return true };
    version.document.block_at(begin.start.get()) != version.document.block_at(end.start.get())
}

/// Tells the fields and wrappers of which all parts are shared with one counterpart.
struct Wholeness<'t> {
    tokens: Pair<&'t [Token]>,
    /// By token: the one on the other side that it is shared with.
    twins: Pair<Vec<TokenIndex>>,
    /// By token. It has a meaning for a field's begin and a wrapper's ends.
    is_whole: Pair<Vec<bool>>,
}

impl<'t> Wholeness<'t> {
    fn of(merged: &'t Merged<'_>) -> Self {
        let tokens = merged.versions.as_ref().map(|version| &*version.tokens);
        let mut twins = tokens.map(|tokens| vec![TokenIndex::NONE; tokens.len()]);
        for item in merged.items.iter().filter(|item| item.only().is_none()) {
            twins.old[item.tokens.old.position()] = item.tokens.new;
            twins.new[item.tokens.new.position()] = item.tokens.old;
        }
        let is_whole = twins
            .as_ref()
            .map(|twins| twins.iter().map(|&twin| twin != TokenIndex::NONE).collect());
        let mut this = Wholeness { tokens, twins, is_whole };
        let mut begins = Vec::new();
        for side in Side::BOTH {
            for (index, token) in tokens[side].iter().enumerate() {
                let is_inner_part =
                    token.is_code || token.is_field_part() && token.kind != Kind::FieldBegin;
                if token.is_wrapper() {
                    this.is_whole[side][index] = this.twin_keeps(side, index, Token::partner);
                } else if is_inner_part && !this.twin_keeps(side, index, |token| token.field) {
                    this.break_field(side, token.field);
                }
                if token.kind == Kind::FieldBegin {
                    begins.push((side, index));
                }
            }
        }
        this.spread_breaks(&begins);
        this
    }

    /// Whether a token's twin has the twin of that token's field or partner, which `relative`
    /// gives.
    fn twin_keeps(&self, side: Side, index: usize, relative: fn(&Token) -> TokenIndex) -> bool {
        let twins = &self.twins[side];
        let Some(twin) = self.tokens[side.other()].get(twins[index].position()) else {
            return false;
        };
        match twins.get(relative(&self.tokens[side][index]).position()) {
            Some(&expected) => expected != TokenIndex::NONE && expected == relative(twin),
            None => relative(twin) == TokenIndex::NONE,
        }
    }

    /// Breaks a field and its twin. Says whether it was whole until now.
    fn break_field(&mut self, side: Side, begin: TokenIndex) -> bool {
        let Some(&twin) = self.twins[side].get(begin.position()) else { return false };
        if let Some(is_whole) = self.is_whole[side.other()].get_mut(twin.position()) {
            *is_whole = false;
        }
        std::mem::replace(&mut self.is_whole[side][begin.position()], false)
    }

    /// A broken field takes with it the fields in it, and the one whose code it stands in.
    fn spread_breaks(&mut self, begins: &[(Side, usize)]) {
        let mut has_spread = true;
        while has_spread {
            has_spread = false;
            for &(side, index) in begins.iter().chain(begins.iter().rev()) {
                let token = &self.tokens[side][index];
                if self.is_broken(side, token.field) {
                    has_spread |= self.break_field(side, TokenIndex::new(index));
                } else if token.is_code && !self.is_whole[side][index] {
                    has_spread |= self.break_field(side, token.field);
                }
            }
        }
    }

    fn is_broken(&self, side: Side, token: TokenIndex) -> bool {
        self.is_whole[side].get(token.position()) == Some(&false)
    }

    fn is_broken_wrapper(&self, shared: &Item, token: &Token) -> bool {
        token.is_wrapper() && self.is_broken(Side::New, shared.tokens.new)
    }

    fn is_in_broken_field(&self, item: &Item) -> bool {
        Side::BOTH.into_iter().any(|side| {
            let Some(token) = item.index(side).map(|index| &self.tokens[side][index]) else {
                return false;
            };
            let field =
                if token.kind == Kind::FieldBegin { item.tokens[side] } else { token.field };
            !token.is_table_edge() && !token.is_wrapper() && self.is_broken(side, field)
        })
    }
}
