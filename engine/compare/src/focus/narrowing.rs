//! Takes the differences that are left out off a comparison's lists, and counts them.

use std::collections::BTreeMap;
use std::sync::Arc;

use onediff_model::{Change, FindingKind, LeftOut, Omission, Pair, Side};

use super::omitting::{Difference, Focus, Omitter};
use crate::cause::Cause;
use crate::causes::Causes;
use crate::comparison::{Comparison, Whole};
use crate::script::{Edit, Owner, Step};
use crate::selection_error::SelectionError;

impl Comparison {
    /// The comparison without what `focus` leaves out, or what lies outside an excerpt's place.
    #[doc(hidden)]
    pub fn narrowed(self, focus: &Focus) -> Result<Comparison, SelectionError> {
        if focus.is_empty() && self.excerpt.is_none() {
            return Ok(self);
        }
        let omitter = Omitter::new(focus, &self)?;
        let causes = Causes::new(&self);
        let reasons = self.reasons(&omitter, &causes);
        let mut is_left_out: Vec<bool> = reasons.iter().map(Option::is_some).collect();
        is_left_out[Cause::OTHER.index()] = omitter.omits_unlisted();

        let mut counts: BTreeMap<Omission, usize> =
            focus.omissions.iter().map(|&own| (own, 0)).collect();
        counts.extend(omitter.part.as_ref().map(|_| (Omission::Elsewhere, 0)));
        counts.extend(self.left_out.iter().map(|line| (line.omission, line.count)));
        let changes = self.changes.iter().map(|change| Cause::of_change(change.id));
        let spaces = causes.counted().map(|(cause, ..)| cause);
        // The ledger has counted the other differences already.
        let spaces = spaces.filter(|cause| reasons[cause.index()] == Some(Omission::WhiteSpace));
        for reason in changes.chain(spaces).filter_map(|cause| reasons[cause.index()]) {
            *counts.entry(reason).or_default() += 1;
        }
        let lines = counts.into_iter().map(|(omission, count)| {
            LeftOut::new(
                omission,
                count,
                omitter.part.clone().filter(|_| omission == Omission::Elsewhere),
            )
        });
        let mut narrowed = Comparison { left_out: lines.collect(), ..self.clone() };
        let ids = narrowed.keep(|id| !is_left_out[Cause::of_change(id).index()]);
        narrowed.whole = Some(Arc::new(Whole { comparison: self, is_left_out, ids }));
        Ok(narrowed)
    }

    /// Why each cause is left out, if it is.
    fn reasons(&self, omitter: &Omitter, causes: &Causes) -> Vec<Option<Omission>> {
        let mut reasons = vec![None; causes.count()];
        for change in &self.changes {
            let difference =
                Difference { spans: &change.spans, change: Some(change), category: None };
            reasons[Cause::of_change(change.id).index()] = omitter.reason(&difference);
        }
        for (cause, spans, category) in causes.counted() {
            reasons[cause.index()] =
                omitter.reason(&Difference { spans, change: None, category: Some(category) });
        }
        for side in Side::BOTH {
            for (cause, story) in causes.stories(self, side) {
                let spans =
                    Pair::facing(side, self.document(side).node(story.root).span.clone(), 0..0);
                reasons[cause.index()] =
                    omitter.reason(&Difference { spans: &spans, change: None, category: None });
            }
        }
        for [moved, inner] in &causes.ties {
            reasons[inner.index()] = reasons[inner.index()].or(reasons[moved.index()]);
        }
        reasons
    }

    /// Drops the other changes, and gives the new id of each.
    fn keep(&mut self, stays: impl Fn(usize) -> bool) -> Vec<Option<usize>> {
        let mut next = 0..;
        let ids: Vec<Option<usize>> = self
            .changes
            .iter()
            .map(|change| stays(change.id).then(|| next.next()).flatten())
            .collect();
        self.changes.retain(|change| ids[change.id].is_some());
        self.changes.iter_mut().enumerate().for_each(|(id, change)| change.id = id);
        let renumber = |old: &mut Vec<usize>| {
            let had_some = !old.is_empty();
            *old = old.iter().filter_map(|&id| ids[id]).collect();
            !had_some || !old.is_empty()
        };
        self.groups.retain_mut(|group| renumber(&mut group.changes));
        // An excerpt lacks the other clauses and the definitions, which breaks nothing.
        let is_excerpt = self.excerpt.is_some();
        let is_local =
            |kind| matches!(kind, FindingKind::WordsFiguresMismatch | FindingKind::ImpossibleDate);
        self.findings
            .retain_mut(|own| renumber(&mut own.changes) && (!is_excerpt || is_local(own.kind)));

        let mut next = 0..;
        let moves = self.script.moves.iter();
        let moves: Vec<Option<usize>> =
            moves.map(|own| own.change.is_none_or(&stays).then(|| next.next()).flatten()).collect();
        self.script.moves.retain(|own| own.change.is_none_or(&stays));
        let reown = |edit: &mut Edit| {
            let owner = match edit.owner {
                Owner::Change(id) => ids[id].map(Owner::Change),
                Owner::Frame(id) => ids[id].map(Owner::Frame),
                Owner::Move(index) => moves[index].map(Owner::Move),
                other => Some(other),
            };
            edit.owner = owner.unwrap_or(Owner::LeftOut);
        };
        for moved in &mut self.script.moves {
            moved.change = moved.change.and_then(|id| ids[id]);
            moved.passage.edits.iter_mut().for_each(reown);
        }
        for step in &mut self.script.steps {
            if let Step::Passage(passage) = step {
                passage.edits.iter_mut().for_each(reown);
            }
        }
        ids
    }

    /// The comparison with all that was left out of it.
    #[doc(hidden)]
    pub fn whole(&self) -> &Comparison {
        self.whole.as_ref().map_or(self, |whole| &whole.comparison)
    }

    /// Whether it has the differences that were left out at hand, as a stored list has not.
    #[doc(hidden)]
    pub fn is_narrowed(&self) -> bool {
        self.whole.is_some()
    }

    /// The listed change that the cause with this [`index`](Cause::index) is, if it is one.
    #[doc(hidden)]
    pub fn listed(&self, cause: usize) -> Option<&Change> {
        let id = cause.checked_sub(1)?;
        self.changes.get(self.whole.as_ref().map_or(Some(id), |whole| *whole.ids.get(id)?)?)
    }

    pub(crate) fn leaves_out(&self, cause: usize) -> bool {
        self.whole.as_ref().is_some_and(|whole| whole.is_left_out[cause])
    }

    /// The same with `view` made of it, and of the whole comparison behind it.
    pub(super) fn viewed(&self, view: impl Fn(&mut Comparison)) -> Comparison {
        let mut viewed = self.clone();
        view(&mut viewed);
        viewed.whole = self.whole.as_ref().map(|whole| {
            let Whole { comparison, is_left_out, ids } = &**whole;
            let mut comparison = comparison.clone();
            view(&mut comparison);
            Arc::new(Whole { comparison, is_left_out: is_left_out.clone(), ids: ids.clone() })
        });
        viewed
    }
}
