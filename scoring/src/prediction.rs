//! What a tool says of a pair, in terms of the gold nodes; and the engine's comparison in that
//! form.

use onediff_compare::Comparison;
use onediff_goldsets::{GoldPair, Link, Span};
use onediff_model::{ChangeKind, GroupKind, Pair, Side, Signal, Structure, ValueType, WarningKind};

use crate::places::Places;

#[derive(Clone, Debug, Default)]
pub struct Shown {
    pub is_move: bool,
    /// Trimmed of white space. An attribute change, a split and a merge have none.
    pub spans: Pair<Vec<Span>>,
    /// Changes that a view shows as one entry have the same.
    pub region: usize,
    pub value_type: Option<ValueType>,
    pub signals: Vec<Signal>,
    pub values: Pair<Option<String>>,
    pub is_substantive: bool,
    pub is_uncertain: bool,
    /// What the tool read, which on a scan need not be in the gold nodes.
    pub texts: Pair<String>,
    /// For a renumbering, the old block whose label it is.
    pub label_of: Option<usize>,
}

#[derive(Debug, Default)]
pub struct Prediction {
    pub changes: Vec<Shown>,
    /// Only the engine tells these, and only between stated structures.
    pub links: Option<Vec<Link>>,
    /// The groups, by the positions of their changes, if the changes have types at all.
    pub groups: Option<Vec<(GroupKind, Vec<usize>)>>,
    /// Further metrics, each with its numerator and denominator.
    pub checks: Vec<(&'static str, usize, usize)>,
    /// Whether a version was read from a scan.
    pub is_scanned: bool,
}

impl Prediction {
    pub fn of_engine(comparison: &Comparison, gold: &GoldPair) -> Prediction {
        let documents = Pair::from_fn(|side| comparison.document(side));
        let bodies = documents.map(|document| document.nodes()[0].span.end);
        let places = Pair::from_fn(|side| {
            Places::new(documents[side].text(), bodies[side], &gold.nodes[side], true)
        });
        let shown = comparison.changes().iter().map(|change| {
            let has_text = !matches!(
                change.kind,
                ChangeKind::Attribute | ChangeKind::Split | ChangeKind::Merge
            );
            let group = comparison.groups().iter().find(|group| group.changes.contains(&change.id));
            Shown {
                is_move: change.kind == ChangeKind::Move,
                spans: Pair::from_fn(|side| {
                    if has_text { places[side].spans(&change.spans[side]) } else { Vec::new() }
                }),
                region: group.map_or(change.id, |group| group.changes[0]),
                value_type: change.value_type,
                signals: change.signals.clone(),
                values: Pair::from_fn(|side| change.quote(side)?.value.clone()),
                is_substantive: change.substantive,
                is_uncertain: change.uncertain,
                texts: Pair::from_fn(|side| change.text(side).to_owned()),
                label_of: places
                    .old
                    .node(&change.spans.old)
                    .filter(|_| change.value_type == Some(ValueType::Numbering)),
            }
        });
        let is_stated =
            Side::BOTH.iter().all(|&side| documents[side].structure() == Structure::Stated);
        let (proof, (located, characters)) =
            (comparison.verification(), places.new.located(bodies.new));
        Prediction {
            changes: shown.collect(),
            is_scanned: comparison
                .warnings()
                .iter()
                .any(|warning| warning.kind() == Some(WarningKind::PdfRecognised)),
            links: is_stated.then(|| links(comparison, &places)),
            groups: Some(
                comparison
                    .groups()
                    .iter()
                    .map(|group| (group.kind, group.changes.clone()))
                    .collect(),
            ),
            checks: vec![
                ("verify.pass", proof.passed.into(), 1),
                ("verify.fallback", (proof.fallback > 0).into(), 1),
                ("text.located", located, characters),
            ],
        }
    }
}

fn links(comparison: &Comparison, places: &Pair<Places>) -> Vec<Link> {
    let script = comparison.script();
    let moves = script.moves.iter().filter(|found| {
        Side::all(|side| {
            let document = comparison.document(side);
            let span = &found.passage.spans[side];
            document
                .blocks_in(span.clone())
                .iter()
                .all(|&block| holds(span, &document.node(block).span))
        })
    });
    let passages = script
        .passages()
        .map(|passage| (passage, false))
        .chain(moves.map(|found| (&found.passage, true)));
    let link = |(passage, is_move): (&onediff_compare::Passage, bool)| {
        let nodes: Pair<Vec<usize>> = Pair::from_fn(|side| {
            let document = comparison.document(side);
            let blocks = document.blocks_in(passage.spans[side].clone());
            let spans = blocks.iter().map(|&block| &document.node(block).span);
            // A block that was put between the halves of a split is no part of it.
            let is_apart = |span| passage.edits.iter().any(|edit| holds(&edit.spans[side], span));
            spans
                .filter(|span| blocks.len() < 3 || !is_apart(*span))
                .filter_map(|span| places[side].node(span))
                .collect()
        });
        let kind = match (nodes.old.len(), nodes.new.len()) {
            (0, _) | (_, 0) => return None,
            _ if is_move => "move",
            (1, 1) => "match",
            (1, _) => "split",
            _ => "merge",
        };
        Some(Link { kind: kind.to_owned(), nodes })
    };
    passages.filter_map(link).collect()
}

fn holds(outer: &onediff_model::Span, inner: &onediff_model::Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}
