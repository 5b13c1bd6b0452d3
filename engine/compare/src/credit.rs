//! Gives each change the authors and the comments that the new file has for it.

use std::sync::Arc;

use onediff_model::{Change, ChangeKind, FindingKind, Markup, Pair, Side, Span, Tracked};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cause::Cause;
use crate::causes::Causes;
use crate::comparison::Comparison;
use crate::makers::{Makers, touching};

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
