//! Each metric on one small pair, worked out on paper.

use onediff_goldsets::{GoldPair, Labels, Link, Node, Span, Typed, Unit};
use onediff_model::{GroupKind, NodeKind, Pair, ValueType};

use super::tally;
use crate::prediction::{Prediction, Shown};

fn spans(old: &[[usize; 3]], new: &[[usize; 3]]) -> Pair<Vec<Span>> {
    Pair::new(old, new)
        .map(|spans| spans.iter().map(|&[node, start, end]| Span { node, start, end }).collect())
}

fn link(old: usize, new: usize) -> Link {
    Link { kind: "match".to_owned(), nodes: Pair::new(vec![old], vec![new]) }
}

/// Three units: a period, a renamed term, and a deleted paragraph.
fn gold() -> GoldPair {
    let node = |text: &&str| Node {
        kind: NodeKind::Paragraph,
        parent: None,
        text: text.to_string(),
        label: String::new(),
        is_heading: false,
        bold: vec![],
    };
    let unit = |kind: &str, group: Option<&str>, typed: Option<[&str; 3]>, spans| Unit {
        kind: kind.to_owned(),
        group: group.map(str::to_owned),
        typed: typed.map(|[kind, old, new]| Typed {
            kind: kind.to_owned(),
            values: Pair::new(old, new).map(str::to_owned),
        }),
        spans,
    };
    let labels = Labels {
        links: vec![link(0, 0), link(1, 1), link(3, 2)],
        deleted: vec![2],
        units: vec![
            unit(
                "value-duration",
                None,
                Some(["duration", "30 d", "2 w"]),
                spans(&[[0, 7, 14]], &[[0, 7, 14]]),
            ),
            unit(
                "term-rename",
                Some("rename"),
                Some(["term", "Goods", "Items"]),
                spans(&[[1, 5, 10]], &[[1, 5, 10]]),
            ),
            unit("para-delete", None, None, spans(&[[2, 0, 9]], &[])),
        ],
        sentences: spans(&[[2, 0, 9]], &[[0, 0, 15], [1, 0, 11]]),
        ..Labels::default()
    };
    let nodes = Pair::new(
        &["Pay in 30 days.", "Ship Goods.", "No audit.", "End."][..],
        &["Pay in 2 weeks.", "Ship Items.", "End."],
    );
    GoldPair { nodes: nodes.map(|texts| texts.iter().map(node).collect()), labels }
}

fn change(region: usize, spans: Pair<Vec<Span>>) -> Shown {
    Shown { spans, region, is_substantive: true, ..Shown::default() }
}

fn check(prediction: Prediction, expected: &[(&str, [f64; 2])]) {
    let counts = tally(&gold(), &prediction).counts;
    expected.iter().for_each(|(metric, ratio)| assert_eq!(counts[*metric], *ratio, "{metric}"));
}

#[test]
fn a_value_in_two_pieces_a_right_rename_and_a_missed_deletion() {
    let values = Pair::new("Goods", "Items").map(|term| Some(term.to_owned()));
    let changes = vec![
        change(0, spans(&[[0, 7, 9]], &[[0, 7, 8]])),
        change(0, spans(&[[0, 10, 14]], &[[0, 9, 14]])),
        Shown {
            value_type: Some(ValueType::Term),
            values,
            ..change(2, spans(&[[1, 5, 10]], &[[1, 5, 10]]))
        },
    ];
    let groups = Some(vec![(GroupKind::Rename, vec![2]), (GroupKind::Cascade, vec![0])]);
    check(
        Prediction {
            changes,
            links: Some(vec![link(0, 0), link(1, 1), link(2, 2)]),
            groups,
            ..Prediction::default()
        },
        &[
            // Twelve boundaries are predicted and ten are gold; eight are both.
            ("boundary.P", [8.0, 12.0]),
            ("boundary.R", [8.0, 10.0]),
            ("boundary.F1", [16.0, 22.0]),
            ("frag.unit", [3.0, 2.0]),
            ("regions.unit", [2.0, 2.0]),
            ("frag.sentence", [3.0, 2.0]),
            ("regions.sentence", [2.0, 2.0]),
            ("missed.sentence", [1.0, 3.0]),
            // "No audit." was taken for an edit of "End.".
            ("align.F1.edited", [4.0, 5.0]),
            ("align.R.same", [0.0, 1.0]),
            ("align.F1.unrelated", [0.0, 2.0]),
            ("type.coverage", [2.0, 2.0]),
            ("type.acc.all", [1.0, 2.0]),
            ("value.acc.term", [1.0, 1.0]),
            ("value.acc.duration", [0.0, 1.0]),
            ("rename.R", [1.0, 1.0]),
            ("cascade.P", [0.0, 1.0]),
            ("substantive.P", [2.0, 2.0]),
            ("substantive.R", [2.0, 3.0]),
        ],
    );
}

#[test]
fn deleting_all_and_inserting_all_scores_badly() {
    let old =
        [[0, 0, 15], [1, 0, 11], [2, 0, 9], [3, 0, 4]].map(|span| change(0, spans(&[span], &[])));
    let new = [[0, 0, 15], [1, 0, 11], [2, 0, 4]].map(|span| change(0, spans(&[], &[span])));
    check(
        Prediction {
            changes: [&old[..], &new].concat(),
            links: Some(vec![]),
            ..Prediction::default()
        },
        &[
            ("boundary.F1", [4.0, 24.0]),
            ("frag.unit", [5.0, 3.0]),
            ("align.F1.edited", [0.0, 2.0]),
            ("align.P.unrelated", [1.0, 7.0]),
        ],
    );
}

#[test]
fn a_scan_with_a_missed_value_and_two_false_changes_of_which_one_is_flagged() {
    let flagged = |spans| Shown { is_uncertain: true, ..change(0, spans) };
    let changes = vec![
        flagged(spans(&[[1, 5, 10]], &[[1, 5, 10]])),
        flagged(spans(&[[0, 0, 3]], &[[0, 0, 3]])),
        change(0, spans(&[[3, 3, 4]], &[])),
    ];
    check(
        Prediction { changes, is_scanned: true, ..Prediction::default() },
        &[
            ("noise.changes.share", [2.0, 3.0]),
            ("noise.changes.per10kchars", [20_000.0, 30.0]),
            ("ocr.flag.P", [1.0, 2.0]),
            ("ocr.flag.R", [1.0, 2.0]),
            ("ocr.flag.share", [2.0, 3.0]),
            ("missed.value", [1.0, 1.0]),
        ],
    );
}
