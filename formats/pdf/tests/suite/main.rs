//! Reads, compares and marks PDF files that the tests build.

mod across;
mod build;
mod covered_figures;
mod damage;
mod effects;
mod furniture;
mod initials;
mod layout;
mod marks;
mod passwords;
mod places;
mod printed;
mod private;
mod reflow;
mod sight;
mod small_marks;
mod squares;
mod text;

use std::sync::Arc;

use onediff_compare::{Comparison, Settings};
use onediff_model::{Document, Limits, NodeKind, Pair, Side, Warning, WarningKind};
use onediff_pdf::{Error, Source};

fn try_read(bytes: &[u8], password: Option<&str>) -> Result<(Document, Source), Error> {
    onediff_pdf::read(Arc::new(bytes.to_vec()), password, &Limits::default())
}

fn read(bytes: &[u8]) -> Document {
    try_read(bytes, None).unwrap().0
}

/// The blocks of all stories of one kind.
fn blocks(document: &Document, kind: NodeKind) -> Vec<String> {
    let stories = document
        .stories()
        .iter()
        .map(|story| document.node(story.root))
        .filter(|root| root.kind == kind);
    let blocks = stories.flat_map(|root| document.blocks_in(root.span.clone()));
    blocks.map(|&block| document.quote(document.node(block).written())).collect()
}

fn body(bytes: &[u8]) -> Vec<String> {
    blocks(&read(bytes), NodeKind::Body)
}

/// The kind of each warning, and its pages.
fn kinds(warnings: &[Warning]) -> Vec<(WarningKind, Vec<u32>)> {
    warnings.iter().map(|warning| (warning.kind().unwrap(), warning.pages.clone())).collect()
}

fn compare_documents(old: Document, new: Document) -> Comparison {
    let comparison =
        onediff_compare::compare(Pair::new(Arc::new(old), Arc::new(new)), &Settings::default());
    assert!(
        comparison.verification().passed && comparison.verification().fallback == 0,
        "{:?}",
        comparison.warnings()
    );
    comparison
}

fn compare(old: &[u8], new: &[u8]) -> Comparison {
    compare_documents(read(old), read(new))
}

/// Each substantive change as `old→new`.
fn changes(comparison: &Comparison) -> Vec<String> {
    let substantive = comparison.changes().iter().filter(|change| change.substantive);
    substantive
        .map(|change| format!("{}→{}", change.text(Side::Old), change.text(Side::New)))
        .collect()
}
