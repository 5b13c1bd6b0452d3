//! The engine, through its public interface.

mod alignment;
mod chaining;
mod citations;
mod combining;
mod findings;
mod labels;
mod outline;
mod phrases;
mod pictures;
mod proof;
mod readable;
mod renames;
mod sight;
mod signals;
mod values;
mod whole_values;

use std::sync::Arc;

use onediff_compare::{Comparison, Settings, compare};
use onediff_model::{
    Builder, Change, ChangeKind, Document, Formatting, NodeKind, Pair, Side, Structure,
};

/// A paragraph for each line; a line with `|` is a table row.
fn document(text: &str) -> Document {
    document_as(Structure::Stated, text)
}

fn document_as(structure: Structure, text: &str) -> Document {
    let mut builder = Builder::new(structure, Formatting::Full);
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    for run in lines.chunk_by(|a, b| a.contains('|') == b.contains('|')) {
        if !run[0].contains('|') {
            run.iter().for_each(|line| _ = builder.paragraph(line));
            continue;
        }
        builder.open(NodeKind::Table, Default::default());
        for row in run {
            builder.open(NodeKind::Row, Default::default());
            for cell in row.split('|') {
                builder.open_cell(1, Default::default());
                builder.paragraph(cell.trim());
                builder.close();
            }
            builder.close();
        }
        builder.close();
    }
    builder.finish()
}

fn compare_with(old: &str, new: &str, settings: &Settings) -> Comparison {
    let comparison = compare(Pair::new(old, new).map(document).map(Arc::new), settings);
    let proof = comparison.verification();
    assert!(proof.passed && proof.fallback == 0, "{:?}\n{old}\n---\n{new}", comparison.warnings());
    comparison
}

fn compared(old: &str, new: &str) -> Comparison {
    compare_with(old, new, &Settings::default())
}

/// Each substantive change as `old → new`, or `moved: text`.
fn listed(comparison: &Comparison) -> Vec<String> {
    let line = |change: &Change| match change.kind {
        ChangeKind::Move => format!("moved: {}", change.text(Side::New)),
        _ => format!("{} → {}", change.text(Side::Old), change.text(Side::New)).trim().to_owned(),
    };
    comparison.changes().iter().filter(|change| change.substantive).map(line).collect()
}
