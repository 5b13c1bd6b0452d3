//! Recognises the scanned pages of an input, and corrects them against the other version.

use std::sync::Arc;

use onediff_compare::Comparison;
use onediff_model::{Category, Pair, Side, Warning, WarningKind};
pub(crate) use onediff_ocr::Scanned;
use onediff_ocr::{Job, Recogniser, Tesseract};

use crate::{Error, ErrorKind, Input, Options};

/// How often a comparison is followed by corrections. The first puts labels and paragraphs right for the second.
const ROUNDS: usize = 2;

/// The language that every installation of tesseract has.
const ENGLISH: &str = "eng";

/// Which pages are read from their pictures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ocr {
    /// Those whose text cannot be read otherwise.
    #[default]
    Auto,
    /// All pages of every PDF.
    Always,
    /// None.
    Never,
}

#[derive(Clone, Default)]
pub(crate) struct Settings {
    mode: Ocr,
    language: Option<String>,
    recogniser: Option<Arc<dyn Recogniser>>,
}

impl std::fmt::Debug for Settings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Settings")
            .field("mode", &self.mode)
            .field("language", &self.language)
            .finish_non_exhaustive()
    }
}

impl Options {
    /// Which pages are read from their pictures.
    pub fn ocr(mut self, mode: Ocr) -> Self {
        self.scans.mode = mode;
        self
    }

    /// The language of scans, such as `deu` or `fra+eng`.
    ///
    /// By default it is that of the other file, if both are read in one call, and otherwise English.
    pub fn ocr_language(mut self, language: impl Into<String>) -> Self {
        self.scans.language = Some(language.into());
        self
    }

    /// What reads scans, in place of the `tesseract` on the search path.
    pub fn recogniser(mut self, recogniser: impl Recogniser + 'static) -> Self {
        self.scans.recogniser = Some(Arc::new(recogniser));
        self
    }
}

impl From<onediff_ocr::Error> for Error {
    fn from(error: onediff_ocr::Error) -> Self {
        use onediff_ocr::Error::*;
        let kind = match error {
            Pdf(error) => return error.into(),
            Picture(_) => ErrorKind::Damaged,
            TimedOut(_) => ErrorKind::Limit,
            _ => ErrorKind::Recogniser,
        };
        Error::new(kind, error.to_string())
    }
}

/// A PDF of the file's pictures, if it is a picture file.
pub(crate) fn as_pdf(bytes: &[u8], options: &Options) -> Result<Option<Vec<u8>>, Error> {
    let convert = || onediff_ocr::picture_to_pdf(bytes, &options.limits);
    Ok(onediff_ocr::is_picture(bytes).then(convert).transpose()?)
}

/// The input with its scanned pages recognised. `other` is the text of the version that it will be compared with.
pub(crate) fn recognise(input: Input, other: &str, options: &Options) -> Result<Input, Error> {
    let (Some(source), settings) = (input.pdf(), &options.scans) else { return Ok(input) };
    let pages = match settings.mode {
        Ocr::Auto => source.unread_pages(),
        Ocr::Always => (0..source.page_count()).map(|page| (page, 0)).collect(),
        Ocr::Never => Vec::new(),
    };
    if pages.is_empty() {
        return Ok(input);
    }
    source.check_drawable()?;
    let sample = std::cmp::max_by_key(other, input.document.text(), |text| text.len());
    let job = Job {
        file: source.opening().clone(),
        limits: options.limits,
        language: settings.language.clone().unwrap_or_else(|| onediff_ocr::language_of(sample)),
        recogniser: settings.recogniser.clone().unwrap_or_else(|| Arc::new(Tesseract::default())),
        monitor: options.monitor.clone(),
    };
    let (recognised, warning) = match Scanned::recognise(job.clone(), &pages) {
        // The language was only a guess, so the lack of its data does not end the run.
        Err(missing @ onediff_ocr::Error::NoLanguage(_))
            if settings.language.is_none() && job.language != ENGLISH =>
        {
            let message =
                format!("the scan was read as English, and may be misread, because {missing}");
            let job = Job { language: ENGLISH.to_owned(), ..job };
            (Scanned::recognise(job, &pages), Some(Warning::of(WarningKind::OcrLanguage, message)))
        }
        recognised => (recognised, None),
    };
    match recognised {
        Ok(scanned) => reread(input, scanned.with_warning(warning)),
        // A digital file never needs the recogniser, even if it has a page that would.
        Err(error @ (onediff_ocr::Error::NotInstalled | onediff_ocr::Error::NoLanguage(_)))
            if settings.mode == Ocr::Auto && source.has_text() =>
        {
            Ok(input.with_warning(Warning::of(WarningKind::OcrUnavailable, error.to_string())))
        }
        Err(error) => Err(error.into()),
    }
}

fn reread(input: Input, mut scanned: Scanned) -> Result<Input, Error> {
    let (document, source) = scanned.read()?;
    Ok(input.with_scans(document, source, scanned))
}

/// Compares the inputs, and replaces each that has scans by a better reading as long as the comparison yields one.
pub(crate) fn compare(
    inputs: &mut Pair<Input>,
    options: &Options,
    compare: impl Fn(&Pair<Input>) -> Result<Comparison, Error>,
) -> Result<Comparison, Error> {
    let (mut comparison, mut corrected) = (compare(inputs)?, 0);
    let rounds = if options.settings.hides(Category::Recognition) { ROUNDS } else { 0 };
    for side in [Side::New, Side::Old].repeat(rounds) {
        let Some(mut scanned) = inputs[side].scanned.as_deref().cloned() else { continue };
        corrected += scanned.correct(&comparison, side)?;
        inputs[side] = reread(inputs[side].clone(), scanned)?;
        comparison = compare(inputs)?;
    }
    let scans = inputs.as_ref().map(|input| input.scanned.as_deref());
    comparison.note_recognition(corrected, |change| {
        Side::BOTH
            .into_iter()
            .any(|side| scans[side].is_some_and(|scanned| scanned.casts_doubt_on(change, side)))
    });
    Ok(comparison)
}
