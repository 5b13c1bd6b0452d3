//! Finds, for each change, the tracked changes of the new file that made it.

use std::sync::Arc;

use onediff_model::{
    Change, ChangeKind, FindingKind, Markup, Pair, Side, Span, Tracked, TrackedKind,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::causes::{Cause, Causes};
use crate::comparison::Comparison;

/// A comparison may place a deletion so many bytes from where its author made it: about a sentence.
const SLIDE: usize = 200;
/// So many of the deletions there are weighed. A schedule that was struck out has thousands at one
/// offset, and those are found by their words.
const MOST_NEAR: usize = 64;

/// Who made what.
#[derive(Default)]
pub struct Makers {
    tracked: Vec<Tracked>,
    /// The places of each kind of tracked change, in order, with their positions in `tracked`.
    insertions: Vec<(Span, usize)>,
    deletions: Vec<(Span, usize)>,
    looks: Vec<(Span, usize)>,
    /// By cause: the tracked change behind its deleted text, and that behind the rest.
    by_cause: Vec<Pair<Option<usize>>>,
}

/// Those of an ordered list that overlap or touch `span`.
fn touching<'m>(list: &'m [(Span, usize)], span: &Span) -> &'m [(Span, usize)] {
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

    fn new(tracked: Vec<Tracked>) -> Self {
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
    fn adding(&self, span: &Span) -> Vec<(usize, usize)> {
        self.insertions(span.clone()).map(|(own, at)| (*at, shared_bytes(own, span))).collect()
    }

    /// Those that removed some of `text`, which stood at `span` of the new version.
    fn removing(&self, text: &str, span: &Span) -> Vec<(usize, usize)> {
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

    fn restyling(&self, span: &Span) -> Vec<(usize, usize)> {
        // A paragraph's properties are at its mark, which follows its text.
        let span = span.start..span.end + 1;
        let looks =
            touching(&self.looks, &span).iter().map(|(own, at)| (*at, shared_bytes(own, &span)));
        looks.filter(|(_, weight)| *weight > 0).collect()
    }

    /// For a change that was tracked, though no tracked change fits it.
    fn nearest(&self, change: &Change) -> Option<usize> {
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

fn heaviest(weights: &[(usize, usize)]) -> Option<usize> {
    weights.iter().rev().max_by_key(|(_, weight)| *weight).map(|(at, _)| *at)
}

/// The deletions that are found by their words alone.
struct Removed<'t>(FxHashMap<&'t str, usize>);

impl<'t> Removed<'t> {
    fn new(tracked: &'t [Tracked]) -> Self {
        let mut by_text = FxHashMap::default();
        for (at, own) in
            tracked.iter().enumerate().filter(|(_, own)| !own.removed.trim().is_empty())
        {
            by_text.entry(own.removed.trim()).or_insert(at);
            if own.span.is_none() {
                for word in own.removed.split_whitespace() {
                    by_text.entry(word).or_insert(at);
                }
            }
        }
        Removed(by_text)
    }

    fn find(&self, text: &str) -> Option<usize> {
        let longest = text.split_whitespace().max_by_key(|word| word.len());
        self.0.get(text.trim()).or_else(|| self.0.get(longest?)).copied()
    }
}

impl Comparison {
    /// Gives the changes the authors, dates and comments of the new file's `markup`. It must
    /// follow [`audit`](Self::audit), which says what was not tracked.
    #[doc(hidden)]
    pub fn credit(&mut self, markup: Markup) {
        for change in self.changes.iter_mut().filter(|change| !change.story.is_private()) {
            let Span { start, end } = change.spans.new;
            let comments =
                markup.comments.iter().filter(|(span, _)| span.start <= end && start <= span.end);
            change.comments = comments.map(|(_, comment)| comment.clone()).collect();
        }
        if markup.tracked.is_empty() {
            return;
        }
        let causes = Causes::new(self);
        let mut makers = Makers::new(markup.tracked);
        let mut by_cause = vec![Pair::default(); causes.count()];
        for (cause, spans, _) in causes.counted() {
            let removed = &self.documents.old.text()[spans.old.clone()];
            let deletions = touching(&makers.deletions, &spans.new).iter();
            let old = deletions.map(|(_, at)| *at).next().filter(|_| !removed.is_empty());
            by_cause[cause.index()] = Pair::new(old, heaviest(&makers.adding(&spans.new)));
        }
        let untracked = self.findings.iter().filter(|own| own.kind == FindingKind::UntrackedChange);
        let untracked: FxHashSet<usize> = untracked.flat_map(|own| own.changes.clone()).collect();
        let removed = Removed::new(&makers.tracked);
        for change in self.changes.iter_mut().filter(|change| !untracked.contains(&change.id)) {
            by_cause[Cause::of_change(change.id).index()] = sign(change, &makers, &removed);
        }
        makers.by_cause = by_cause;
        self.makers = Some(Arc::new(makers));
    }

    /// Who made what, if the new file has tracked changes.
    #[doc(hidden)]
    pub fn makers(&self) -> Option<&Makers> {
        self.makers.as_deref()
    }
}

/// Names the authors of a change, and gives the tracked change behind each of its sides.
fn sign(change: &mut Change, makers: &Makers, removed: &Removed) -> Pair<Option<usize>> {
    let span = &change.spans.new;
    let is_look = change.kind == ChangeKind::Format
        || change.kind == ChangeKind::Attribute && change.value_type.is_none();
    let mut weights = Pair::new(Vec::new(), makers.adding(span));
    if is_look && weights.new.is_empty() {
        weights.new = makers.restyling(span);
    } else if !is_look && change.kind != ChangeKind::Move && change.old.is_some() {
        weights.old = makers.removing(change.text(Side::Old), span);
    }
    let all = [&weights.new[..], &weights.old].concat();
    let by_words =
        || removed.find(change.text(Side::Old)).filter(|_| change.kind == ChangeKind::Delete);
    let main = heaviest(&weights.new).or(heaviest(&weights.old)).or_else(by_words);
    let Some(main) = main.or_else(|| makers.nearest(change).filter(|_| change.substantive)) else {
        return Pair::default();
    };
    let Tracked { author, date, .. } = &makers.tracked[main];
    if !author.is_empty() {
        change.author = Some(author.clone());
        change.date = date.clone();
        for (other, _) in all {
            let name = &makers.tracked[other].author;
            if name != author && !name.is_empty() && !change.co_authors.contains(name) {
                change.co_authors.push(name.clone());
            }
        }
    }
    Pair::new(heaviest(&weights.old), Some(main))
}
