//! Follows every byte through the versions. A byte keeps one id from the version that brought it
//! until it goes.

use onediff_model::{Document, Pair, Side, Span};

use crate::comparison::Comparison;
use crate::script::{Owner, Passage};

/// The edit that brought or removed some text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cause {
    pub version: usize,
    /// Its change in the step to that version; none if it was only counted.
    pub change: Option<usize>,
}

/// Text of one version whose bytes came together.
#[derive(Clone, Debug)]
pub(super) struct Strand {
    pub span: Span,
    /// The id of its first byte. In the first version, ids are offsets.
    id: usize,
    /// None for text of the first version.
    pub cause: Option<Cause>,
}

impl Strand {
    pub fn ids(&self) -> Span {
        self.id..self.id + self.span.len()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Lineage {
    strands: Vec<Vec<Strand>>,
    /// For each step, the text that it kept or moved, in the order of each side.
    kept: Vec<Pair<Vec<Pair<Span>>>>,
    /// The text of the first version that went, in order.
    removed: Vec<(Span, Cause)>,
}

/// Each edit and each shared stretch of a comparison, with a move's own pieces in place of its
/// ends.
pub(super) fn pieces(
    comparison: &Comparison,
) -> impl Iterator<Item = (Pair<Span>, Option<Owner>)> + '_ {
    let script = comparison.script();
    let passages = script.all_passages();
    passages.flat_map(Passage::pieces).filter(|(_, owner)| !matches!(owner, Some(Owner::Move(_))))
}

pub(super) fn change_of(owner: Owner) -> Option<usize> {
    if let Owner::Change(id) | Owner::Frame(id) = owner { Some(id) } else { None }
}

/// Those of the sorted, disjoint `items` that overlap `span`.
pub(super) fn overlapping<'i, T>(items: &'i [T], span: &Span, of: impl Fn(&T) -> &Span) -> &'i [T] {
    let rest = &items[items.partition_point(|item| of(item).end <= span.start)..];
    &rest
        [..if span.is_empty() { 0 } else { rest.partition_point(|item| of(item).start < span.end) }]
}

pub(super) fn clipped(span: &Span, within: &Span) -> Span {
    span.start.max(within.start)..span.end.min(within.end)
}

impl Lineage {
    pub fn new(first: &Document, steps: &[Comparison]) -> Lineage {
        let mut next_id = first.text().len();
        let strands = vec![vec![Strand { span: 0..next_id, id: 0, cause: None }]];
        let mut this = Lineage { strands, kept: Vec::new(), removed: Vec::new() };
        for (step, version) in steps.iter().zip(1..) {
            let (mut strands, mut kept) = (Vec::new(), Vec::<Pair<Span>>::new());
            for (spans, owner) in pieces(step) {
                let Some(owner) = owner else {
                    match kept.last_mut() {
                        Some(last)
                            if (last.old.end, last.new.end)
                                == (spans.old.start, spans.new.start) =>
                        {
                            (last.old.end, last.new.end) = (spans.old.end, spans.new.end)
                        }
                        _ => kept.push(spans),
                    }
                    continue;
                };
                let cause = Cause { version, change: change_of(owner) };
                let gone =
                    this.strands_in(version - 1, spans.old).filter(|strand| strand.cause.is_none());
                let gone: Vec<_> = gone.map(|strand| (strand.ids(), cause)).collect();
                this.removed.extend(gone);
                if !spans.new.is_empty() {
                    strands.push(Strand {
                        id: next_id + spans.new.start,
                        span: spans.new,
                        cause: Some(cause),
                    });
                }
            }
            for spans in &kept {
                let carried = |at: usize| at - spans.old.start + spans.new.start;
                strands.extend(this.strands_in(version - 1, spans.old.clone()).map(|strand| {
                    Strand { span: carried(strand.span.start)..carried(strand.span.end), ..strand }
                }));
            }
            strands.sort_by_key(|strand| strand.span.start);
            this.strands.push(strands);
            this.kept.push(Pair::from_fn(|side| {
                kept.sort_by_key(|spans| spans[side].start);
                kept.clone()
            }));
            next_id += step.document(Side::New).text().len();
        }
        this.removed.sort_by_key(|(span, _)| span.start);
        this
    }

    /// The strands that make up `span` of a version.
    pub fn strands_in(&self, version: usize, span: Span) -> impl Iterator<Item = Strand> + '_ {
        overlapping(&self.strands[version], &span, |strand| &strand.span).iter().map(
            move |strand| {
                let span = clipped(&strand.span, &span);
                Strand { id: strand.id + span.start - strand.span.start, span, cause: strand.cause }
            },
        )
    }

    /// The parts of `span` of the first version that went, or of the last that came.
    pub fn causes(&self, side: Side, span: Span) -> Vec<(Span, Cause)> {
        if side == Side::New {
            let strands = self.strands_in(self.kept.len(), span);
            return strands.filter_map(|strand| Some((strand.span, strand.cause?))).collect();
        }
        let removed = overlapping(&self.removed, &span, |(span, _)| span).iter();
        removed.map(|(own, cause)| (clipped(own, &span), *cause)).collect()
    }

    /// The text that the step to `version` kept of `span`, which is on `side` of it.
    pub fn kept_of(&self, version: usize, side: Side, span: &Span) -> &[Pair<Span>] {
        overlapping(&self.kept[version - 1][side], span, |spans| &spans[side])
    }

    /// Where a place in one version is in another. A place in text that went is where that text
    /// stood.
    pub fn carry(&self, offset: usize, from: usize, to: usize) -> usize {
        let across = |offset: usize, step: usize, side: Side| {
            let kept = &self.kept[step][side];
            let before = kept[..kept.partition_point(|spans| spans[side].start <= offset)].last();
            before.map_or(0, |spans| {
                spans[side.other()].start + (offset - spans[side].start).min(spans[side].len())
            })
        };
        let offset = (from..to).fold(offset, |offset, step| across(offset, step, Side::Old));
        (to..from).rev().fold(offset, |offset, step| across(offset, step, Side::New))
    }
}
