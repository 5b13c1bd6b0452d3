//! Gives the pages of one input to the recogniser, and lays the file out again with their words.

use std::sync::Arc;

use onediff_compare::Comparison;
use onediff_model::{Document, Monitor, Side, Warning, WarningKind};
use onediff_ocr::{Error as OcrError, Job, Scanned, Tesseract};
use onediff_pages::{Drawing, Layout, Pictures, UnreadPage};

use super::pictures;
use super::settings::{Ocr, Settings};
use crate::input::Source;
use crate::{Error, Input, Options};

/// The language that every installation of tesseract has.
const ENGLISH: &str = "eng";

/// A picture with no more characters than about this is a logo, and stays a picture alone.
const LOGO_CHARACTERS: usize = 12;

pub(super) struct Recognition<'a> {
    settings: &'a Settings,
    monitor: &'a Monitor,
}

impl<'a> Recognition<'a> {
    pub fn new(settings: &'a Settings, options: &'a Options) -> Self {
        Recognition { settings, monitor: &options.monitor }
    }

    /// The pages of an input that are to be recognised.
    pub fn pages(&self, input: &Input) -> Vec<UnreadPage> {
        let Some(layout) = input.layout() else { return Vec::new() };
        match self.settings.mode {
            Ocr::Auto => layout.unread_pages(),
            Ocr::Always => {
                let layered = layout.unread_pages();
                let page = |index: usize| {
                    let found = layered.binary_search_by_key(&index, |page| page.index);
                    let has_text_layer = found.is_ok_and(|at| layered[at].has_text_layer);
                    UnreadPage { index, characters: 0, has_text_layer }
                };
                (0..layout.page_count()).map(page).collect()
            }
            Ocr::Never => Vec::new(),
        }
    }

    /// The one that was asked for, or that of the longer of its own text and the `other` version's.
    pub fn language(&self, input: &Input, other: &str) -> String {
        let sample = std::cmp::max_by_key(other, input.document.text(), |text| text.len());
        self.settings.language.clone().unwrap_or_else(|| onediff_ocr::language_of(sample))
    }

    /// The input with its scanned pages recognised, unless it has no text even so.
    pub fn run(&self, input: Input, other: &str) -> Result<Input, Error> {
        let pages = self.pages(&input);
        let input = if pages.is_empty() { input } else { self.read(input, &pages, other)? };
        input.check_text()?;
        Ok(input)
    }

    fn read(&self, mut input: Input, pages: &[UnreadPage], other: &str) -> Result<Input, Error> {
        if let Source::Pdf(pdf) = &*input.source {
            pdf.check_drawable()?;
        }
        // A digital file never needs the recogniser, even if it has a page that would.
        let is_digital =
            self.settings.mode == Ocr::Auto && input.layout().is_some_and(Layout::has_text);
        match self
            .recognise(pages, self.language(&input, other), |index| draw(&input.source, index))
        {
            Ok(scanned) => reread(input, scanned, self.monitor),
            Err(error @ (OcrError::NotInstalled | OcrError::NoLanguage(_))) if is_digital => {
                let warning = warning(WarningKind::OcrUnavailable, error.to_string(), pages);
                input.document =
                    Arc::new(Arc::unwrap_or_clone(input.document).with_warning(warning));
                Ok(input)
            }
            Err(error) => Err(error.into()),
        }
    }

    /// The input with the words of its changed pictures, if they have any.
    ///
    /// Without a recogniser the pictures are still changes, so nothing is lost but their words.
    pub fn read_pictures(
        &self,
        input: &Input,
        comparison: &Comparison,
        side: Side,
        other: &str,
    ) -> Result<Option<Input>, Error> {
        let Source::Pdf(pdf) = &*input.source else { return Ok(None) };
        let changed = pictures::changed(comparison, side, pdf.layout());
        if self.settings.mode == Ocr::Never || changed.is_empty() || pdf.check_drawable().is_err() {
            return Ok(None);
        }
        let typed = pictures::typed(&input.document, pdf.layout(), &changed);
        let pages: Vec<_> = changed
            .keys()
            .map(|&index| UnreadPage { index, characters: LOGO_CHARACTERS, has_text_layer: false })
            .collect();
        let draw = |index| {
            let typed = typed.get(&index).map_or(&[][..], Vec::as_slice);
            Some(pictures::only(pdf.draw(index)?, &changed[&index], typed))
        };
        match self.recognise(&pages, self.language(input, other), draw) {
            Ok(scanned) if scanned.scans().is_empty() => Ok(None),
            Ok(scanned) => reread(
                input.clone(),
                scanned.among_typed_text(input.scanned.as_deref()),
                self.monitor,
            )
            .map(Some),
            Err(OcrError::NotInstalled | OcrError::NoLanguage(_)) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    fn recognise(
        &self,
        pages: &[UnreadPage],
        language: String,
        draw: impl Fn(usize) -> Option<Drawing> + Sync,
    ) -> Result<Scanned, OcrError> {
        let is_guess = self.settings.language.is_none() && language != ENGLISH;
        let recogniser =
            self.settings.recogniser.clone().unwrap_or_else(|| Arc::new(Tesseract::default()));
        let job = Job { language, recogniser, monitor: self.monitor.clone() };
        match Scanned::recognise(job.clone(), pages, &draw) {
            // The language was only a guess, so the lack of its data does not end the run.
            Err(missing @ OcrError::NoLanguage(_)) if is_guess => {
                let job = Job { language: ENGLISH.to_owned(), ..job };
                let scanned = Scanned::recognise(job, pages, &draw)?;
                let message =
                    format!("the scan was read as English, and may be misread, because {missing}");
                Ok(scanned.with_warning(Some(warning(WarningKind::OcrLanguage, message, pages))))
            }
            recognised => recognised,
        }
    }
}

fn warning(kind: WarningKind, message: String, pages: &[UnreadPage]) -> Warning {
    Warning::of(kind, message).on_pages(pages.iter().map(|page| page.index as u32 + 1))
}

fn draw(source: &Source, index: usize) -> Option<Drawing> {
    match source {
        Source::Pdf(pdf) => pdf.draw(index),
        Source::Pictures { pictures, .. } => pictures.draw(index),
        _ => None,
    }
}

/// Lays out the file with the words as they now are.
pub(super) fn reread(
    input: Input,
    mut scanned: Scanned,
    monitor: &Monitor,
) -> Result<Input, Error> {
    // The pages were reported when they were first read.
    let monitor = Monitor { listener: None, ..monitor.clone() };
    let (mut document, source) = match &*input.source {
        Source::Pdf(pdf) => {
            let (document, pdf) = pdf.read_again(scanned.scans(), &monitor)?;
            scanned.locate(&document, pdf.layout());
            (document, Source::Pdf(pdf.into()))
        }
        Source::Pictures { pictures, limits, .. } => {
            let (document, pictures) =
                Pictures::read(pictures.pages.clone(), scanned.scans(), &monitor)?;
            scanned.locate(&document, &pictures.layout);
            (
                document,
                Source::Pictures {
                    pictures: Box::new(pictures),
                    limits: *limits,
                    pdf: Default::default(),
                },
            )
        }
        _ => return Ok(input),
    };
    document = scanned.warnings().fold(document, Document::with_warning);
    if let Some(origin) = input.document.origin() {
        document = document.with_origin(origin.clone());
    }
    Ok(Input {
        document: Arc::new(document),
        source: Arc::new(source),
        scanned: Some(Arc::new(scanned)),
        ..input
    })
}
