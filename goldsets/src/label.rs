//! Writes two versions of a contract out as nodes, and labels what differs by following the
//! sentences' ids.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::ensure;
use onediff_model::{NodeKind, Pair, Side};

use crate::contract::{Block, Contract, Id, Role, Sentence, parts};
use crate::gold::{GoldPair, Labels, Link, Node, Span, Typed, Unit};

struct Slot {
    name: &'static str,
    span: Span,
    value: String,
}

/// A sentence in its place.
struct Placed<'a> {
    sentence: &'a Sentence,
    block: &'a Block,
    span: Span,
    slots: Vec<Slot>,
}

pub(crate) struct Written<'a> {
    pub nodes: Vec<Node>,
    sentences: Vec<Placed<'a>>,
}

pub(crate) fn write(contract: &Contract) -> Written<'_> {
    let (labels, language) = (contract.labels(), contract.language);
    let mut written = Written { nodes: Vec::new(), sentences: Vec::new() };
    let (mut table, mut row) = (None, None);
    for (block, label) in contract.blocks.iter().zip(&labels) {
        let mut add = |kind: NodeKind, parent: Option<usize>| {
            written.nodes.push(Node {
                kind,
                parent,
                text: String::new(),
                label: String::new(),
                is_heading: false,
                bold: vec![],
            });
            written.nodes.len() - 1
        };
        let mut parent = None;
        if let Role::Cell(column) = block.role {
            let table = *table.get_or_insert_with(|| add(NodeKind::Table, None));
            row = if column == 0 { Some(add(NodeKind::Row, Some(table))) } else { row };
            parent = Some(add(NodeKind::Cell, row));
        }
        let id =
            add(if label.is_empty() { NodeKind::Paragraph } else { NodeKind::ListItem }, parent);
        let node = &mut written.nodes[id];
        (node.label, node.is_heading) =
            (label.clone(), matches!(block.role, Role::Title | Role::Heading));
        for sentence in &block.sentences {
            node.text += if node.text.is_empty() { "" } else { language.space() };
            let (start, mut slots) = (node.text.chars().count(), Vec::new());
            for (name, is_slot) in parts(sentence.phrasings[sentence.phrasing]) {
                let (value, text) = match name {
                    _ if !is_slot => (String::new(), name.to_owned()),
                    "reference" => {
                        let number = &labels[contract
                            .blocks
                            .iter()
                            .position(|b| Some(b.id) == sentence.target)
                            .unwrap_or(0)];
                        (number.clone(), language.list(name)[0].replace('#', number))
                    }
                    _ => {
                        let item = language.list(name)
                            [*sentence.slots.get(name).unwrap_or(&contract.term)];
                        let (value, text) = item.split_once('=').unwrap_or((item, item));
                        (value.to_owned(), text.to_owned())
                    }
                };
                let start = node.text.chars().count();
                node.text += &text;
                let span = Span { node: id, start, end: node.text.chars().count() };
                node.bold.extend(
                    (is_slot && sentence.bold == Some(name)).then_some([span.start, span.end]),
                );
                slots.extend(is_slot.then_some(Slot { name, span, value }));
            }
            let span = Span { node: id, start, end: node.text.chars().count() };
            written.sentences.push(Placed { sentence, block, span, slots });
        }
    }
    written
}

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

pub(crate) fn label(contracts: Pair<&Contract>, mut labels: Labels) -> anyhow::Result<GoldPair> {
    let written = contracts.map(write);
    let by_id: Pair<BTreeMap<Id, &Placed>> = written.as_ref().map(|written| {
        written.sentences.iter().map(|placed| (placed.sentence.id, placed)).collect()
    });
    let whole = |side: Side, node: usize| Span {
        node,
        start: 0,
        end: written[side].nodes[node].text.chars().count(),
    };
    let mut edges = BTreeSet::new();
    for old in &written.old.sentences {
        let Some(&new) = by_id.new.get(&old.sentence.id) else { continue };
        edges.insert((old.span.node, new.span.node, new.block.was_moved));
        let units = sentence_units(Pair::new(old, new));
        labels
            .sentences
            .new
            .extend(units.iter().any(|unit| unit.kind != "format").then_some(new.span));
        labels.units.extend(units);
    }
    for (old, new, was_moved) in edges {
        match labels.links.last_mut() {
            Some(last) if last.nodes.old == [old] => {
                (last.kind, _) = ("split".to_owned(), last.nodes.new.push(new))
            }
            Some(last) if last.nodes.new == [new] => {
                (last.kind, _) = ("merge".to_owned(), last.nodes.old.push(old))
            }
            _ => labels.links.push(Link {
                kind: if was_moved { "move" } else { "match" }.to_owned(),
                nodes: Pair::new(vec![old], vec![new]),
            }),
        }
    }
    for link in labels.links.iter() {
        let first = link.nodes.as_ref().map(|nodes| nodes[0]);
        let numbers =
            Pair::from_fn(|side| written[side].nodes[first[side]].label.trim_end_matches('.'));
        if numbers.old != numbers.new {
            labels.units.push(typed(
                unit("renumber", Pair::default()),
                Some("cascade"),
                "number",
                numbers,
            ));
        }
        let spans = Pair::from_fn(|side| (link.kind == "move").then(|| whole(side, first[side])));
        labels.units.extend((link.kind != "match").then(|| unit(&link.kind, spans)));
    }
    for (side, verb) in [(Side::Old, "delete"), (Side::New, "insert")] {
        let linked: BTreeSet<usize> =
            labels.links.iter().flat_map(|link| &link.nodes[side]).copied().collect();
        let mut unlinked = Vec::new();
        for placed in written[side]
            .sentences
            .iter()
            .filter(|placed| !by_id[side.other()].contains_key(&placed.sentence.id))
        {
            let node = placed.span.node;
            labels.sentences[side].push(placed.span);
            let (what, span) = match placed.block.role {
                _ if linked.contains(&node) => ("sentence", placed.span),
                _ if unlinked.last() == Some(&node) => continue,
                Role::Clause => ("para", whole(side, node)),
                _ => ("table-row", whole(side, node)),
            };
            unlinked.extend((!linked.contains(&node)).then_some(node));
            labels
                .units
                .push(unit(&format!("{what}-{verb}"), Pair::facing(side, Some(span), None)));
        }
        *if side == Side::Old { &mut labels.deleted } else { &mut labels.inserted } = unlinked;
    }
    let pair = GoldPair { nodes: written.map(|written| written.nodes), labels };
    check_cover(&pair).map(|()| pair)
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
