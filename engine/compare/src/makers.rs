//! Finds, for each change, the tracked changes of the new file that made it.

use onediff_model::{Change, ChangeKind, Pair, Side, Span, Tracked, TrackedKind};
use rustc_hash::FxHashSet;

use crate::cause::Cause;

/// A comparison may place a deletion so many bytes from where its author made it: about a sentence.
const SLIDE: usize = 200;
/// So many of the deletions there are weighed. A schedule that was struck out has thousands at one
/// offset, and those are found by their words.
const MOST_NEAR: usize = 64;

/// Who made what.
#[derive(Default)]
pub struct Makers {
    pub(crate) tracked: Vec<Tracked>,
    /// The places of each kind of tracked change, in order, with their positions in `tracked`.
    insertions: Vec<(Span, usize)>,
    pub(crate) deletions: Vec<(Span, usize)>,
    looks: Vec<(Span, usize)>,
    /// By cause: the tracked change behind its deleted text, and that behind the rest.
    pub(crate) by_cause: Vec<Pair<Option<usize>>>,
}

/// Those of an ordered list that overlap or touch `span`.
pub(crate) fn touching<'m>(list: &'m [(Span, usize)], span: &Span) -> &'m [(Span, usize)] {
    let later = &list[list.partition_point(|(own, _)| own.end < span.start)..];
    &later[..later.partition_point(|(own, _)| own.start <= span.end)]
}

fn shared_bytes(one: &Span, other: &Span) -> usize {
    one.end.min(other.end).saturating_sub(one.start.max(other.start))
}

impl Makers {
    /// The new file's tracked changes.
    pub fn tracked(&self) -> &[Tracked] {
        &self.tracked
    }

    /// The position of the tracked change behind what a cause has on one side.
    pub fn of(&self, cause: Cause, side: Side) -> Option<usize> {
        let sides = self.by_cause.get(cause.index())?;
        sides[side].or(sides[side.other()])
    }

    /// The tracked insertions that `span` of the new text has a part of.
    pub fn insertions(&self, span: Span) -> impl Iterator<Item = &(Span, usize)> {
        touching(&self.insertions, &span)
            .iter()
            .filter(move |(own, _)| shared_bytes(own, &span) > 0)
    }

    pub(crate) fn new(tracked: Vec<Tracked>) -> Self {
        let places = |kind: TrackedKind| {
            let all = tracked.iter().enumerate().filter(|(_, own)| own.kind == kind);
            let mut places: Vec<_> =
                all.filter_map(|(at, own)| Some((own.span.clone()?, at))).collect();
            places.sort_by_key(|(span, _)| (span.start, span.end));
            places
        };
        Makers {
            insertions: places(TrackedKind::Insertion),
            deletions: places(TrackedKind::Deletion),
            looks: places(TrackedKind::Look),
            tracked,
            by_cause: Vec::new(),
        }
    }

    /// Those that added some of `span`, with how many bytes.
    pub(crate) fn adding(&self, span: &Span) -> Vec<(usize, usize)> {
        self.insertions(span.clone()).map(|(own, at)| (*at, shared_bytes(own, span))).collect()
    }

    /// Those that removed some of `text`, which stood at `span` of the new version.
    pub(crate) fn removing(&self, text: &str, span: &Span) -> Vec<(usize, usize)> {
        let words: FxHashSet<&str> = text.split_whitespace().collect();
        let weighed = |reach: usize| -> Vec<(usize, usize)> {
            let near =
                touching(&self.deletions, &(span.start.saturating_sub(reach)..span.end + reach));
            let weights = near.iter().take(MOST_NEAR).map(|&(_, at)| {
                let removed = &self.tracked[at].removed;
                // One letter may be taken from a word.
                if reach == 0 && text.contains(removed.as_str()) {
                    return (at, removed.len());
                }
                let own = removed.split_whitespace();
                let shared: usize = own.filter(|word| words.contains(word)).map(str::len).sum();
                (at, if 2 * shared >= removed.len().min(text.len()) { shared } else { 0 })
            });
            weights.filter(|(_, weight)| *weight > 0).collect()
        };
        let here = weighed(0);
        if here.is_empty() { weighed(SLIDE) } else { here }
    }

    pub(crate) fn restyling(&self, span: &Span) -> Vec<(usize, usize)> {
        // A paragraph's properties are at its mark, which follows its text.
        let span = span.start..span.end + 1;
        let looks =
            touching(&self.looks, &span).iter().map(|(own, at)| (*at, shared_bytes(own, &span)));
        looks.filter(|(_, weight)| *weight > 0).collect()
    }

    /// For a change that was tracked, though no tracked change fits it.
    pub(crate) fn nearest(&self, change: &Change) -> Option<usize> {
        let is_look = matches!(change.kind, ChangeKind::Format | ChangeKind::Attribute);
        let offset = change.spans.new.start;
        let lists = [&self.insertions, &self.deletions, &self.looks];
        let around = lists.into_iter().take(if is_look { 3 } else { 2 }).flat_map(|list| {
            let next = list.partition_point(|(span, _)| span.start < offset);
            list[next.saturating_sub(1)..].iter().take(2)
        });
        let distance = |span: &Span| span.start.abs_diff(offset).min(span.end.abs_diff(offset));
        let nearest = around.min_by_key(|(span, _)| distance(span));
        nearest.filter(|(span, _)| distance(span) <= SLIDE).map(|(_, at)| *at)
    }
}
