//! Chooses between marking a PDF's own pages and setting the text anew.

use onediff_compare::{Chain, Combination, Comparison};
use onediff_model::{NodeKind, Pair, Side, Warning, WarningKind};
use onediff_pdf::Source;

use super::{Drawn, OutputOptions, View, typeset};
use crate::{Error, ErrorKind, Remedy};

type Rendered = Result<Drawn, Error>;

/// The result needs `password`, or the one that the marked file has.
pub(crate) fn render(
    comparison: &Comparison,
    sources: Pair<Option<&Source>>,
    password: Option<&str>,
    options: &OutputOptions,
) -> Rendered {
    let side = options.side.unwrap_or(Side::New);
    let asks_for_marks = options.view == Some(View::Marked)
        || options.annotations_only
        || options.changed_pages_only;
    let blackline = || blackline(comparison, password, options);
    match (sources[side], options.view) {
        (Some(source), None | Some(View::Marked)) => {
            mark(comparison, side, source, password, options)
        }
        (None, None | Some(View::Marked)) if asks_for_marks => {
            let (advice, remedy) = if sources[side.other()].is_some() {
                ("mark the other", Remedy::MarkOtherVersion)
            } else {
                ("set the text anew", Remedy::ChooseInlineView)
            };
            let message = format!(
                "the {} version is not a PDF, so it has no pages to mark; {advice}",
                side.name()
            );
            Err(Error::new(ErrorKind::Usage, message).with_remedy(remedy))
        }
        (None, None) if sources[side.other()].is_some() && options.side.is_some() => {
            let message = format!(
                "the {} version is not a PDF and has no pages to mark, so the text was set anew",
                side.name()
            );
            let (bytes, warnings) = blackline()?;
            let mut warning = Warning::of(WarningKind::PdfNoPages, message);
            warning.side = Some(side);
            Ok((bytes, [warnings, vec![warning]].concat()))
        }
        _ => blackline(),
    }
}

/// The text, set anew.
pub(crate) fn blackline(
    comparison: &Comparison,
    password: Option<&str>,
    options: &OutputOptions,
) -> Rendered {
    locked(typeset::blackline(comparison, options)?, password)
}

/// The pages that follow those with the marks.
pub(crate) fn summary(comparison: &Comparison, options: &OutputOptions) -> Rendered {
    typeset::summary(comparison, options)
}

fn locked((bytes, warnings): Drawn, password: Option<&str>) -> Rendered {
    match password {
        Some(password) => Ok((onediff_pdf::encrypt(&bytes, password)?, warnings)),
        None => Ok((bytes, warnings)),
    }
}

/// `all` compares the original with every reviewer's edits made.
pub(crate) fn combination(
    combination: &Combination,
    all: &Comparison,
    password: Option<&str>,
    options: &OutputOptions,
) -> Rendered {
    locked(typeset::combination(combination, all, options)?, password)
}

pub(crate) fn chain(chain: &Chain, password: Option<&str>, options: &OutputOptions) -> Rendered {
    locked(typeset::chain(chain, options)?, password)
}

fn mark(
    comparison: &Comparison,
    side: Side,
    source: &Source,
    password: Option<&str>,
    options: &OutputOptions,
) -> Rendered {
    let mut settings = options.for_marking(password);
    if !options.annotations_only {
        typeset::equip(&mut settings, comparison);
    }
    let (summary, marked) = rayon::join(
        || settings.has_summary.then(|| typeset::summary(comparison, options)).transpose(),
        || onediff_pdf::mark(comparison, side, source, &settings, &options.monitor),
    );
    let (summary, unset) = summary?.unzip();
    let (bytes, mut warnings) = marked?.finish(summary.as_deref())?;
    for warning in &mut warnings {
        warning.side = Some(side);
    }
    let document = comparison.document(side);
    let mut roots = document.stories().iter().map(|story| document.node(story.root));
    let has_hidden_text = roots.any(|root| root.kind == NodeKind::Hidden);
    if options.clean && (has_hidden_text || source.layout().has_text_layer()) {
        let unseen = if has_hidden_text { "hidden text" } else { "unseen text layer" };
        let message = format!(
            "the marked PDF still has the {unseen} of its own pages; set the text anew to leave it out"
        );
        warnings.push(Warning::of(WarningKind::OutputNotCleaned, message));
    }
    Ok((bytes, [warnings, unset.unwrap_or_default()].concat()))
}
