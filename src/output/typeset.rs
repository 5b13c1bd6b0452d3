//! The parts of a PDF output that are set anew.

use std::sync::Arc;

use onediff_compare::{Chain, Combination, Comparison};
use onediff_model::Side;
use onediff_pdf::{MarkOptions, NoteText, Typesetter};
use onediff_report::typeset::{Note, chain_pdf, combination_pdf, notes_pdf, pdf, summary_pdf};

use super::{Drawn, OutputOptions};
use crate::Error;

/// How many characters of the text tell whether Han characters take Chinese, Japanese or Korean
/// forms.
const SAMPLE: usize = 2000;

pub(super) fn blackline(comparison: &Comparison, options: &OutputOptions) -> Result<Drawn, Error> {
    Ok(pdf(
        comparison,
        options.layout(),
        options.paper,
        options.audience(),
        &options.style,
        &options.monitor,
    )?)
}

pub(super) fn combination(
    combination: &Combination,
    all: &Comparison,
    options: &OutputOptions,
) -> Result<Drawn, Error> {
    Ok(combination_pdf(
        combination,
        all,
        options.paper,
        options.audience(),
        &options.style,
        &options.monitor,
    )?)
}

pub(super) fn chain(chain: &Chain, options: &OutputOptions) -> Result<Drawn, Error> {
    Ok(chain_pdf(
        chain,
        options.layout(),
        options.paper,
        options.audience(),
        &options.style,
        &options.monitor,
    )?)
}

pub(super) fn summary(comparison: &Comparison, options: &OutputOptions) -> Result<Drawn, Error> {
    // It is set while the pages are marked, whose progress is the one to report.
    let monitor = onediff_model::Monitor { listener: None, ..options.monitor.clone() };
    Ok(summary_pdf(comparison, options.paper, options.audience(), &options.style, &monitor)?)
}

/// Promises the marker a summary, and gives it a way to set notes in any script.
pub(super) fn equip(settings: &mut MarkOptions, comparison: &Comparison) {
    let sample = comparison.document(Side::New).text().chars().take(SAMPLE).collect();
    settings.has_summary = true;
    settings.typesetter = Some(Arc::new(Notes { sample }));
}

struct Notes {
    sample: String,
}

impl Typesetter for Notes {
    fn typeset(&self, passages: &[NoteText<'_>]) -> Option<Vec<u8>> {
        let mut notes = Vec::new();
        for &NoteText { text, width, size, leading, colour, struck, .. } in passages {
            notes.push(Note { text, width, size, leading, colour, struck });
        }
        notes_pdf(&notes, &self.sample)
    }
}
