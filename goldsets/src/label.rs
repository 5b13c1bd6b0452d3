//! Labels what differs between two versions of a contract, by following the sentences' ids.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::ensure;
use onediff_model::{Pair, Side};

use crate::contract::{Contract, Id, Role};
use crate::gold::{GoldPair, Labels, Link, Span, Typed, Unit};
use crate::written::{Placed, Slot, Written, write};

fn unit(kind: &str, spans: Pair<Option<Span>>) -> Unit {
    Unit { kind: kind.to_owned(), group: None, typed: None, spans: spans.map(Vec::from_iter) }
}

fn typed(unit: Unit, group: Option<&str>, kind: &str, values: Pair<&str>) -> Unit {
    let typed = Some(Typed { kind: kind.to_owned(), values: values.map(str::to_owned) });
    Unit { group: group.map(str::to_owned), typed, ..unit }
}

/// The units of a sentence that both versions have.
fn sentence_units(placed: Pair<&Placed>) -> Vec<Unit> {
    if placed.old.sentence.phrasing != placed.new.sentence.phrasing {
        return vec![unit("clause-rewrite", placed.map(|placed| Some(placed.span)))];
    }
    let slot_unit = |(old, new): (&Slot, &Slot)| {
        let (spans, values) =
            (Pair::new(Some(old.span), Some(new.span)), Pair::new(old.value.as_str(), &new.value));
        let (kind, group, value) = match old.name {
            _ if old.value == new.value => {
                return (placed.new.sentence.bold == Some(old.name)).then(|| unit("format", spans));
            }
            "term" => ("term-rename".to_owned(), Some("rename"), "term"),
            "reference" => ("cascade-reference".to_owned(), Some("cascade"), "reference"),
            "place" => ("term-swap".to_owned(), None, "jurisdiction"),
            name @ ("standard" | "bound") => (format!("signal-{name}"), None, name),
            name @ ("modal" | "adverb") => ("term-swap".to_owned(), None, name),
            name if placed.new.block.role == Role::Clause => (format!("value-{name}"), None, name),
            name => ("table-cell".to_owned(), None, name),
        };
        Some(typed(unit(&kind, spans), group, value, values))
    };
    placed.old.slots.iter().zip(&placed.new.slots).filter_map(slot_unit).collect()
}

/// The sentences of each version, by their ids.
type Sentences<'a> = Pair<BTreeMap<Id, &'a Placed<'a>>>;

pub(crate) fn label(contracts: Pair<&Contract>, mut labels: Labels) -> anyhow::Result<GoldPair> {
    let written = contracts.map(write);
    let by_id: Sentences = written.as_ref().map(|written| {
        written.sentences.iter().map(|placed| (placed.sentence.id, placed)).collect()
    });
    let mut edges = BTreeSet::new();
    for old in &written.old.sentences {
        let Some(&new) = by_id.new.get(&old.sentence.id) else { continue };
        edges.insert((old.span.node, new.span.node, new.block.was_moved));
        let units = sentence_units(Pair::new(old, new));
        if units.iter().any(|unit| unit.kind != "format") {
            labels.sentences.new.push(new.span);
        }
        labels.units.extend(units);
    }
    for (old, new, was_moved) in edges {
        add_link(&mut labels.links, old, new, was_moved);
    }
    for link in &labels.links {
        labels.units.extend(link_units(link, &written));
    }
    labels.deleted = label_one_sided(Side::Old, &written.old, &by_id, &mut labels);
    labels.inserted = label_one_sided(Side::New, &written.new, &by_id, &mut labels);
    let pair = GoldPair { nodes: written.map(|written| written.nodes), labels };
    check_cover(&pair)?;
    Ok(pair)
}

/// Links two nodes that share a sentence. If the last link has one of them, it was split or merged.
fn add_link(links: &mut Vec<Link>, old: usize, new: usize, was_moved: bool) {
    match links.last_mut() {
        Some(last) if last.nodes.old == [old] => {
            last.kind = "split".to_owned();
            last.nodes.new.push(new);
        }
        Some(last) if last.nodes.new == [new] => {
            last.kind = "merge".to_owned();
            last.nodes.old.push(old);
        }
        _ => links.push(Link {
            kind: if was_moved { "move" } else { "match" }.to_owned(),
            nodes: Pair::new(vec![old], vec![new]),
        }),
    }
}

/// The renumbering of linked blocks, and their move, split or merge.
fn link_units(link: &Link, written: &Pair<Written>) -> Vec<Unit> {
    let mut units = Vec::new();
    let first = link.nodes.as_ref().map(|nodes| nodes[0]);
    let numbers =
        Pair::from_fn(|side| written[side].nodes[first[side]].label.trim_end_matches('.'));
    if numbers.old != numbers.new {
        units.push(typed(unit("renumber", Pair::default()), Some("cascade"), "number", numbers));
    }
    match link.kind.as_str() {
        "match" => {}
        "move" => {
            units.push(unit("move", Pair::from_fn(|side| Some(written[side].whole(first[side])))))
        }
        kind => units.push(unit(kind, Pair::default())),
    }
    units
}

/// Labels the sentences that only `side` has, and gives the blocks that have no others.
fn label_one_sided(
    side: Side,
    written: &Written,
    by_id: &Sentences,
    labels: &mut Labels,
) -> Vec<usize> {
    let verb = if side == Side::Old { "delete" } else { "insert" };
    let linked: BTreeSet<usize> =
        labels.links.iter().flat_map(|link| &link.nodes[side]).copied().collect();
    let mut unlinked = Vec::new();
    for placed in &written.sentences {
        if by_id[side.other()].contains_key(&placed.sentence.id) {
            continue;
        }
        let node = placed.span.node;
        labels.sentences[side].push(placed.span);
        let (what, span) = match placed.block.role {
            _ if linked.contains(&node) => ("sentence", placed.span),
            _ if unlinked.last() == Some(&node) => continue,
            Role::Clause => ("para", written.whole(node)),
            _ => ("table-row", written.whole(node)),
        };
        if !linked.contains(&node) {
            unlinked.push(node);
        }
        labels.units.push(unit(&format!("{what}-{verb}"), Pair::facing(side, Some(span), None)));
    }
    unlinked
}

/// Refuses a pair with a difference that no unit covers. It reads only the nodes and the labels.
pub(crate) fn check_cover(GoldPair { nodes, labels }: &GoldPair) -> anyhow::Result<()> {
    let rest = |side: Side, ids: &[usize]| -> Vec<(char, bool)> {
        let spans: Vec<&Span> = labels
            .units
            .iter()
            .filter(|unit| unit.kind != "move")
            .flat_map(|unit| &unit.spans[side])
            .collect();
        let kept = |&node: &usize| {
            let runs = nodes[side][node].runs();
            let characters = runs
                .iter()
                .flat_map(|(text, is_bold)| text.chars().map(|c| (c, *is_bold)))
                .enumerate();
            let is_covered = |start: usize| {
                spans.iter().any(|span| span.overlap(&Span { node, start, end: start + 1 }) > 0)
            };
            characters
                .filter(|(at, (c, _))| !c.is_whitespace() && !is_covered(*at))
                .map(|(_, c)| c)
                .collect::<Vec<_>>()
        };
        ids.iter().flat_map(kept).collect()
    };
    let id = &labels.id;
    for link in &labels.links {
        ensure!(
            rest(Side::Old, &link.nodes.old) == rest(Side::New, &link.nodes.new),
            "{id}: no unit covers a difference between {:?} and {:?}",
            nodes.old[link.nodes.old[0]].text,
            nodes.new[link.nodes.new[0]].text
        );
    }
    for (side, unlinked) in [(Side::Old, &labels.deleted), (Side::New, &labels.inserted)] {
        let listed =
            unlinked.len() + labels.links.iter().map(|link| link.nodes[side].len()).sum::<usize>();
        let blocks = nodes[side].iter().filter(|node| node.kind.is_block()).count();
        ensure!(
            rest(side, unlinked).is_empty() && listed == blocks,
            "{id}: no unit covers a block of the {} version",
            side.name()
        );
    }
    let in_place = labels.links.iter().filter(|link| link.kind != "move");
    ensure!(
        in_place.is_sorted_by_key(|link| link.nodes.new[0]),
        "{id}: blocks changed places without a move"
    );
    Ok(())
}
