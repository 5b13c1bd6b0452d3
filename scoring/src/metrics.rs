//! Counts one pair. Every metric is a ratio of two counts, so that pairs and documents add up.

mod noise;

use std::collections::{BTreeMap, BTreeSet};

use onediff_goldsets::{GoldPair, Link, Span, Unit};
use onediff_model::{Pair, Side, ValueType};

use crate::prediction::{Prediction, Shown};

/// The numerator and denominator of each metric.
pub type Counts = BTreeMap<String, [f64; 2]>;

#[derive(Default)]
pub struct Tally {
    pub counts: Counts,
    /// The changed sentences that no change touched.
    pub missed: Vec<String>,
    /// Every other miss.
    pub faults: Vec<String>,
}

struct Judge<'a> {
    gold: &'a GoldPair,
    prediction: &'a Prediction,
    tally: Tally,
}

pub fn tally(gold: &GoldPair, prediction: &Prediction) -> Tally {
    let mut judge = Judge { gold, prediction, tally: Tally::default() };
    prediction.checks.iter().for_each(|&(metric, part, whole)| judge.count(metric, part, whole));
    prediction.links.iter().for_each(|links| judge.alignment(links));
    let is_same = gold.nodes.old == gold.nodes.new;
    judge.count("pairs.nodiff", is_same.into(), 1);
    if !is_same {
        judge.boundaries();
        judge.fragments();
        prediction.groups.iter().for_each(|groups| judge.meaning(groups));
    }
    if prediction.is_scanned {
        judge.noise();
    }
    judge.tally
}

fn overlap(a: &[Span], b: &[Span]) -> usize {
    a.iter().flat_map(|a| b.iter().map(|b| a.overlap(b))).sum()
}

fn engine_type(kind: &str) -> Option<ValueType> {
    match kind {
        "number" => Some(ValueType::Numbering),
        _ => ValueType::ALL.iter().copied().find(|known| known.name() == kind),
    }
}

impl Judge<'_> {
    fn count(&mut self, metric: &str, part: usize, whole: usize) {
        let counts = self.tally.counts.entry(metric.to_owned()).or_default();
        *counts = [counts[0] + part as f64, counts[1] + whole as f64];
    }

    fn rate(&mut self, family: &str, suffix: &str, right: usize, predicted: usize, gold: usize) {
        self.count(&format!("{family}.P{suffix}"), right, predicted);
        self.count(&format!("{family}.R{suffix}"), right, gold);
        self.count(&format!("{family}.F1{suffix}"), 2 * right, predicted + gold);
    }

    fn quote(&self, spans: &Pair<Vec<Span>>) -> String {
        let side = |side: Side| {
            let text = |span: &Span| match self.gold.nodes[side].get(span.node) {
                Some(node) => node.text.chars().take(span.end).skip(span.start).collect(),
                None => "(text that is not in the gold nodes)".to_owned(),
            };
            spans[side].iter().map(text).collect::<Vec<String>>().join(" ¶ ")
        };
        format!("[{}] → [{}]", side(Side::Old), side(Side::New))
    }

    /// Each link with its type, and each block without one as unrelated.
    fn typed_links(&self, links: &[Link]) -> BTreeSet<(&'static str, Pair<Vec<usize>>)> {
        let nodes = &self.gold.nodes;
        let typed = links.iter().map(|link| {
            let kind = match link.kind.as_str() {
                "move" => "moved",
                "split" => "split",
                "merge" => "merged",
                _ if nodes.old[link.nodes.old[0]].text == nodes.new[link.nodes.new[0]].text => {
                    "same"
                }
                _ => "edited",
            };
            (kind, link.nodes.clone())
        });
        let unrelated = Side::BOTH.into_iter().flat_map(|side| {
            let is_alone = move |id: &usize| {
                nodes[side][*id].kind.is_block()
                    && links.iter().all(|link| !link.nodes[side].contains(id))
            };
            (0..nodes[side].len())
                .filter(is_alone)
                .map(move |id| ("unrelated", Pair::facing(side, vec![id], vec![])))
        });
        typed.chain(unrelated).collect()
    }

    fn alignment(&mut self, links: &[Link]) {
        let (gold, predicted) =
            (self.typed_links(&self.gold.labels.links), self.typed_links(links));
        for kind in ["same", "edited", "moved", "split", "merged", "unrelated"] {
            let of_kind =
                |links: &BTreeSet<(&str, _)>| links.iter().filter(|link| link.0 == kind).count();
            self.rate(
                "align",
                &format!(".{kind}"),
                of_kind(&(&gold & &predicted)),
                of_kind(&predicted),
                of_kind(&gold),
            );
        }
        self.tally.faults.extend(
            gold.difference(&predicted).map(|(kind, nodes)| {
                format!("link missed: {kind} {:?} {:?}", nodes.old, nodes.new)
            }),
        );
        self.tally.faults.extend(
            predicted
                .difference(&gold)
                .map(|(kind, nodes)| format!("link made: {kind} {:?} {:?}", nodes.old, nodes.new)),
        );
    }

    fn boundaries(&mut self) {
        fn of<'a>(
            all: impl IntoIterator<Item = &'a Pair<Vec<Span>>>,
        ) -> BTreeSet<(Side, usize, usize)> {
            let spans = all.into_iter().flat_map(|spans| {
                Side::BOTH
                    .into_iter()
                    .flat_map(|side| spans[side].iter().map(move |span| (side, span)))
            });
            spans
                .flat_map(|(side, span)| {
                    [(side, span.node, span.start), (side, span.node, span.end)]
                })
                .collect()
        }
        let (units, changes) = (
            self.gold.labels.units.iter().map(|unit| &unit.spans),
            self.prediction.changes.iter().map(|change| &change.spans),
        );
        let (gold, predicted) = (of(units.clone()), of(changes.clone()));
        self.rate(
            "boundary",
            "",
            gold.intersection(&predicted).count(),
            predicted.len(),
            gold.len(),
        );
        let missed =
            units.filter(|spans| !of([*spans]).is_subset(&predicted)).map(|spans| ("unit", spans));
        let made =
            changes.filter(|spans| !of([*spans]).is_subset(&gold)).map(|spans| ("change", spans));
        let faults: Vec<_> = missed
            .chain(made)
            .map(|(what, spans)| format!("boundary of {what}: {}", self.quote(spans)))
            .collect();
        self.tally.faults.extend(faults);
    }

    /// Counts the changes and regions that touch `spans`, and says whether any does.
    fn pieces(&mut self, of: &str, spans: &Pair<Vec<Span>>, is_move: bool) -> bool {
        let touches = |change: &&Shown| {
            change.is_move == is_move
                && Side::BOTH.iter().any(|&side| overlap(&change.spans[side], &spans[side]) > 0)
        };
        let regions: Vec<usize> =
            self.prediction.changes.iter().filter(touches).map(|change| change.region).collect();
        let is_touched = !regions.is_empty();
        self.count(&format!("frag.{of}"), regions.len(), is_touched.into());
        self.count(&format!("regions.{of}"), BTreeSet::from_iter(regions).len(), is_touched.into());
        is_touched
    }

    fn fragments(&mut self) {
        let labels = &self.gold.labels;
        labels
            .units
            .iter()
            .for_each(|unit| _ = self.pieces("unit", &unit.spans, unit.kind == "move"));
        for side in Side::BOTH {
            for sentence in
                labels.sentences[side].iter().map(|&span| Pair::facing(side, vec![span], vec![]))
            {
                // Words deleted from a sentence of the new version leave no trace in it, so its
                // units speak for them.
                let mut spans = sentence.clone();
                let within = labels.units.iter().filter(|unit| {
                    unit.kind != "move" && overlap(&unit.spans.new, &sentence.new) > 0
                });
                spans.old.extend(within.flat_map(|unit| &unit.spans.old));
                let is_missed = !self.pieces("sentence", &spans, false);
                self.count("missed.sentence", is_missed.into(), 1);
                self.tally.missed.extend(is_missed.then(|| self.quote(&sentence)));
            }
        }
    }

    /// The change that stands for a unit on each side.
    fn mapped(&self, unit: &Unit) -> Pair<Option<usize>> {
        let changes = self.prediction.changes.iter().enumerate();
        if let Some(typed) = unit.typed.as_ref().filter(|_| unit.kind == "renumber") {
            let is_it = |change: &Shown| {
                let label = change
                    .label_of
                    .map(|node| self.gold.nodes.old[node].label.trim_end_matches('.'));
                label == Some(&typed.values.old)
                    && change.values.new.as_ref() == Some(&typed.values.new)
            };
            let found = changes.clone().find(|(_, change)| is_it(change)).map(|(at, _)| at);
            return Pair::new(found, found);
        }
        Pair::from_fn(|side| {
            let alike =
                changes.clone().filter(|(_, change)| change.is_move == (unit.kind == "move"));
            let shared =
                alike.map(|(at, change)| (overlap(&change.spans[side], &unit.spans[side]), at));
            shared.filter(|(shared, _)| *shared > 0).max().map(|(_, at)| at)
        })
    }

    fn meaning(&mut self, groups: &[(onediff_model::GroupKind, Vec<usize>)]) {
        let (units, changes) = (&self.gold.labels.units, &self.prediction.changes);
        let mapped: Vec<_> = units.iter().map(|unit| self.mapped(unit)).collect();
        for (unit, found) in units
            .iter()
            .zip(&mapped)
            .filter(|(unit, _)| !matches!(unit.kind.as_str(), "split" | "merge"))
        {
            let own: Vec<&Shown> =
                found.old.iter().chain(&found.new).map(|&at| &changes[at]).collect();
            let is_substantive =
                !matches!(unit.kind.as_str(), "renumber" | "cascade-reference" | "format");
            let is_predicted = own.iter().any(|change| change.is_substantive);
            self.rate(
                "substantive",
                "",
                (is_substantive && is_predicted).into(),
                is_predicted.into(),
                is_substantive.into(),
            );
            let mut fault = (is_substantive != is_predicted).then_some("substance");
            if let Some(wanted) = unit.kind.strip_prefix("signal-").filter(|_| !own.is_empty()) {
                let has_signal = own
                    .iter()
                    .flat_map(|change| &change.signals)
                    .any(|signal| signal.name() == wanted);
                self.count("signal.acc", has_signal.into(), 1);
                fault = fault.or((!has_signal).then_some("signal"));
            }
            if let Some((typed, wanted)) =
                unit.typed.as_ref().and_then(|typed| Some((typed, engine_type(&typed.kind)?)))
            {
                self.count("type.coverage", (!own.is_empty()).into(), 1);
                let has_type = own.iter().all(|change| change.value_type == Some(wanted));
                let has_value = Side::BOTH.iter().all(|&side| {
                    found[side].is_some_and(|at| {
                        changes[at].values[side].as_ref() == Some(&typed.values[side])
                    })
                });
                for kind in [typed.kind.as_str(), "all"].into_iter().filter(|_| !own.is_empty()) {
                    self.count(&format!("type.acc.{kind}"), has_type.into(), 1);
                    self.count(&format!("value.acc.{kind}"), has_value.into(), 1);
                }
                fault = fault.or((!has_type || !has_value).then_some("type or value"));
            }
            self.tally.faults.extend(fault.map(|fault| {
                format!(
                    "{fault} of {}: {} {:?}",
                    unit.kind,
                    self.quote(&unit.spans),
                    unit.typed.as_ref().map(|typed| &typed.values)
                )
            }));
        }
        for kind in ["cascade", "rename"] {
            let gold: Vec<usize> =
                (0..units.len()).filter(|&at| units[at].group.as_deref() == Some(kind)).collect();
            let finds = |members: &[usize]| {
                let is_member = |at: &usize| {
                    mapped[*at]
                        .old
                        .iter()
                        .chain(&mapped[*at].new)
                        .any(|change| members.contains(change))
                };
                !gold.is_empty() && (0..units.len()).filter(is_member).eq(gold.iter().copied())
            };
            let predicted: Vec<_> = groups.iter().filter(|group| group.0.name() == kind).collect();
            let (found, wanted) = (
                predicted.iter().filter(|group| finds(&group.1)).count(),
                usize::from(!gold.is_empty()),
            );
            self.rate(kind, "", found, predicted.len(), wanted);
            self.tally.faults.extend(
                (2 * found != predicted.len() + wanted)
                    .then(|| format!("{kind}: {found} found of {} groups", predicted.len())),
            );
        }
    }
}

#[cfg(test)]
mod tests;
