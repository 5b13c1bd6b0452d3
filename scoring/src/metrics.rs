//! Counts one pair. Every metric is a ratio of two counts, so that pairs and documents add up.

mod meaning;
mod noise;

use std::collections::{BTreeMap, BTreeSet};

use onediff_goldsets::{GoldPair, Link, Span, Unit};
use onediff_model::{Pair, Side};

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

impl Tally {
    fn count(&mut self, metric: &str, part: usize, whole: usize) {
        let counts = self.counts.entry(metric.to_owned()).or_default();
        counts[0] += part as f64;
        counts[1] += whole as f64;
    }

    /// Counts one case of a metric, and lists it as a fault if it is wrong.
    pub fn check(&mut self, metric: &str, is_right: bool, quote: &str) {
        self.count(metric, is_right.into(), 1);
        if !is_right {
            self.faults.push(format!("{metric}: {quote}"));
        }
    }
}

struct Judge<'a> {
    gold: &'a GoldPair,
    prediction: &'a Prediction,
    tally: Tally,
}

pub fn tally(gold: &GoldPair, prediction: &Prediction) -> Tally {
    let mut judge = Judge { gold, prediction, tally: Tally::default() };
    for &(metric, part, whole) in &prediction.checks {
        judge.count(metric, part, whole);
    }
    if let Some(links) = &prediction.links {
        judge.alignment(links);
    }
    let is_same = gold.nodes.old == gold.nodes.new;
    judge.count("pairs.nodiff", is_same.into(), 1);
    if !is_same {
        judge.boundaries();
        judge.fragments();
        if let Some(groups) = &prediction.groups {
            judge.meaning(groups);
        }
    }
    if prediction.is_scanned {
        judge.noise();
    }
    judge.tally
}

fn overlap(a: &[Span], b: &[Span]) -> usize {
    a.iter().flat_map(|a| b.iter().map(|b| a.overlap(b))).sum()
}

/// The starts and ends of spans, each as its side, node and offset.
fn edges<'a>(all: impl IntoIterator<Item = &'a Pair<Vec<Span>>>) -> BTreeSet<(Side, usize, usize)> {
    let mut edges = BTreeSet::new();
    for spans in all {
        for side in Side::BOTH {
            for span in &spans[side] {
                edges.extend([(side, span.node, span.start), (side, span.node, span.end)]);
            }
        }
    }
    edges
}

impl Judge<'_> {
    fn count(&mut self, metric: &str, part: usize, whole: usize) {
        self.tally.count(metric, part, whole);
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
        let gold = self.typed_links(&self.gold.labels.links);
        let predicted = self.typed_links(links);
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
        for (kind, Pair { old, new }) in gold.difference(&predicted) {
            self.tally.faults.push(format!("link missed: {kind} {old:?} {new:?}"));
        }
        for (kind, Pair { old, new }) in predicted.difference(&gold) {
            self.tally.faults.push(format!("link made: {kind} {old:?} {new:?}"));
        }
    }

    fn boundaries(&mut self) {
        let units = self.gold.labels.units.iter().map(|unit| &unit.spans);
        let changes = self.prediction.changes.iter().map(|change| &change.spans);
        let gold = edges(units.clone());
        let predicted = edges(changes.clone());
        let right = gold.intersection(&predicted).count();
        self.rate("boundary", "", right, predicted.len(), gold.len());
        for spans in units.filter(|&spans| !edges([spans]).is_subset(&predicted)) {
            self.tally.faults.push(format!("boundary of unit: {}", self.quote(spans)));
        }
        for spans in changes.filter(|&spans| !edges([spans]).is_subset(&gold)) {
            self.tally.faults.push(format!("boundary of change: {}", self.quote(spans)));
        }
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
        for unit in &labels.units {
            self.pieces("unit", &unit.spans, unit.kind == "move");
        }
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
                if is_missed {
                    self.tally.missed.push(self.quote(&sentence));
                }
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
}

#[cfg(test)]
mod tests;
