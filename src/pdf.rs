//! Chooses between marking a PDF's own pages and setting the text anew.

use onediff_compare::Comparison;
use onediff_model::{NodeKind, Pair, Side, Warning, WarningKind};
use onediff_pdf::{MarkOptions, Source};

use crate::{Error, ErrorKind, OutputOptions, View};

type Rendered = Result<(Vec<u8>, Vec<Warning>), Error>;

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
    let blackline = || -> Rendered {
        let (bytes, warnings) = typeset::blackline(comparison, options)?;
        match password {
            Some(password) => Ok((onediff_pdf::encrypt(&bytes, password)?, warnings)),
            None => Ok((bytes, warnings)),
        }
    };
    match (sources[side], options.view) {
        (Some(source), None | Some(View::Marked)) => {
            mark(comparison, side, source, password, options)
        }
        (None, None | Some(View::Marked)) if asks_for_marks => {
            let advice = if sources[side.other()].is_some() {
                "mark the other with --on"
            } else {
                "use --view inline"
            };
            let message = format!(
                "the {} version is not a PDF, so it has no pages to mark; {advice}",
                side.name()
            );
            Err(Error::new(ErrorKind::Usage, message))
        }
        (None, None) if sources[side.other()].is_some() && options.side.is_some() => {
            let message = format!(
                "the {} version is not a PDF and has no pages to mark, so the text was set anew",
                side.name()
            );
            let (bytes, warnings) = blackline()?;
            Ok((bytes, [warnings, vec![Warning::of(WarningKind::PdfNoPages, message)]].concat()))
        }
        _ => blackline(),
    }
}

fn mark(
    comparison: &Comparison,
    side: Side,
    source: &Source,
    password: Option<&str>,
    options: &OutputOptions,
) -> Rendered {
    let mut settings = MarkOptions::default();
    settings.password = password.map(str::to_owned);
    settings.clean = options.clean;
    settings.author = options.author.clone().unwrap_or_default();
    settings.date = options.date.clone();
    settings.annotations_only = options.annotations_only;
    settings.changed_pages_only = options.changed_pages_only;
    if !options.annotations_only {
        typeset::equip(&mut settings, comparison);
    }
    let (summary, marked) = rayon::join(
        || settings.has_summary.then(|| typeset::summary(comparison, options)).transpose(),
        || onediff_pdf::mark(comparison, side, source, &settings),
    );
    let (summary, unset) = summary?.unzip();
    let (bytes, mut warnings) = marked.finish(summary.as_deref())?;
    let document = comparison.document(side);
    if options.clean
        && document.stories().iter().any(|story| document.node(story.root).kind == NodeKind::Hidden)
    {
        let message = "the marked PDF still has the hidden text of its own pages; set the text anew to leave it out";
        warnings.push(Warning::of(WarningKind::OutputNotCleaned, message));
    }
    Ok((bytes, [warnings, unset.unwrap_or_default()].concat()))
}

#[cfg(feature = "typeset")]
mod typeset {
    use onediff_pdf::{NoteText, Typesetter};
    use onediff_report::typeset::{Note, notes_pdf, pdf, summary_pdf};

    use super::*;

    fn failed(error: onediff_report::typeset::Error) -> Error {
        Error::new(ErrorKind::Internal, error.to_string())
    }

    pub fn blackline(comparison: &Comparison, options: &OutputOptions) -> Rendered {
        pdf(comparison, options.layout(), options.paper, options.audience()).map_err(failed)
    }

    pub fn summary(comparison: &Comparison, options: &OutputOptions) -> Rendered {
        summary_pdf(comparison, options.paper, options.audience()).map_err(failed)
    }

    /// Promises the marker a summary, and gives it a way to set notes in any script.
    pub fn equip(settings: &mut MarkOptions, comparison: &Comparison) {
        let sample = comparison.document(Side::New).text().chars().take(2000).collect();
        settings.has_summary = true;
        settings.typesetter = Some(std::sync::Arc::new(Notes { sample }));
    }

    struct Notes {
        sample: String,
    }

    impl Typesetter for Notes {
        fn typeset(&self, passages: &[NoteText<'_>]) -> Option<Vec<u8>> {
            let notes = passages.iter().map(
                |&NoteText { text, width, size, leading, colour, struck, .. }| Note {
                    text,
                    width,
                    size,
                    leading,
                    colour,
                    struck,
                },
            );
            notes_pdf(&notes.collect::<Vec<_>>(), &self.sample)
        }
    }
}

#[cfg(not(feature = "typeset"))]
mod typeset {
    use super::*;

    pub fn blackline(_: &Comparison, _: &OutputOptions) -> Rendered {
        Err(Error::new(
            ErrorKind::Usage,
            "this build cannot set text as a PDF; build it with the feature `typeset`",
        ))
    }

    pub use blackline as summary;

    pub fn equip(_: &mut MarkOptions, _: &Comparison) {}
}
