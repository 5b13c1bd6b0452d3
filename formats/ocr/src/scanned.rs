//! A PDF with recognised pages.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use hayro::hayro_syntax::Pdf;
use onediff_compare::Comparison;
use onediff_model::{Change, Document, Limits, Monitor, OBJECT, Side, Stage, Warning, WarningKind};
use onediff_pdf::{Opening, Scan, Source};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::correct::{Corrector, Located};
use crate::page::{self, Evidence};
use crate::{Bitmap, Error, Recogniser, Segmentation, Word, raster};

/// Below this confidence, a word may be any other.
const DOUBTFUL: f32 = 60.0;

/// A PDF to be recognised, and the means.
#[derive(Clone)]
pub struct Job {
    /// The file, as it was opened.
    pub file: Opening,
    /// Bounds on reading it.
    pub limits: Limits,
    /// See [`Recogniser::recognise`].
    pub language: String,
    /// What reads the pictures.
    pub recogniser: Arc<dyn Recogniser>,
    /// Who follows the work, and may stop it.
    pub monitor: Monitor,
}

/// Recognition is where the time goes, so each picture is a place to stop.
impl Recogniser for Job {
    fn recognise(
        &self,
        picture: &Bitmap,
        language: &str,
        segmentation: Segmentation,
    ) -> Result<Vec<Word>, Error> {
        self.monitor.check().map_err(onediff_pdf::Error::from)?;
        self.recogniser.recognise(picture, language, segmentation)
    }
}

/// A PDF, and the words that were recognised on its pages. A clone shares the pictures.
#[derive(Clone)]
pub struct Scanned {
    job: Job,
    scans: Vec<Scan>,
    evidence: Vec<Evidence>,
    /// As of the last [`read`](Self::read).
    located: Vec<Located>,
    heard: FxHashSet<(usize, usize, String)>,
    warning: Option<Warning>,
}

impl fmt::Debug for Scanned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scanned").field("pages", &self.scans.len()).finish_non_exhaustive()
    }
}

impl Scanned {
    /// Recognises pages in parallel. Each is given by its index, rising, and by how many characters of its own it has.
    ///
    /// A page on which not many more are found, such as a cover with a photograph, is left as it is.
    pub fn recognise(job: Job, pages: &[(usize, usize)]) -> Result<Self, Error> {
        let pdf = Pdf::new_with_password(
            job.file.bytes.clone(),
            job.file.password.as_deref().unwrap_or_default(),
        );
        let pdf =
            pdf.map_err(|_| onediff_pdf::Error::Damaged("its pages cannot be found".into()))?;
        let done = AtomicUsize::new(0);
        let report = |done: usize| {
            job.monitor
                .step(Stage::Recognising, done, pages.len())
                .map_err(onediff_pdf::Error::from)
        };
        let read = |&(index, own): &(usize, usize)| {
            let Some(page) = pdf.pages().get(index) else { return Ok(None) };
            let (picture, scale) = raster::draw(page);
            let (scan, evidence) = page::read(index, picture, scale, &job, &job.language)?;
            report(done.fetch_add(1, Ordering::Relaxed) + 1)?;
            let sure = scan
                .words
                .iter()
                .zip(&evidence.confidences)
                .filter(|(_, confidence)| **confidence >= DOUBTFUL);
            let found: usize = sure.map(|(word, _)| word.text.chars().count()).sum();
            Ok((2 * found > 3 * own).then_some((scan, evidence)))
        };
        report(0)?;
        let read: Vec<_> =
            pages.par_iter().with_max_len(1).map(read).collect::<Result<_, Error>>()?;
        let (scans, evidence) = read.into_iter().flatten().unzip();
        Ok(Scanned {
            job,
            scans,
            evidence,
            located: Vec::new(),
            heard: FxHashSet::default(),
            warning: None,
        })
    }

    /// Adds a warning to each document that is [`read`](Self::read).
    pub fn with_warning(self, warning: Option<Warning>) -> Self {
        Scanned { warning, ..self }
    }

    /// Lays out the file with the words as they now are.
    pub fn read(&mut self) -> Result<(Document, Source), Error> {
        let Job { file: Opening { bytes, password, .. }, limits, monitor, .. } = &self.job;
        // The pages were reported when they were first read.
        let monitor = Monitor { listener: None, ..monitor.clone() };
        let (document, source) = onediff_pdf::read_scanned(
            bytes.clone(),
            password.as_deref(),
            limits,
            &self.scans,
            &monitor,
        )?;
        self.located = source.scanned_words(&document, &self.scans);
        // A footnote's number has become a reference, which is no word.
        self.located.retain(|word| !document.text()[word.0.clone()].starts_with(OBJECT));
        Ok((
            self.struck().chain(self.warning.clone()).fold(document, Document::with_warning),
            source,
        ))
    }

    /// A warning for each page that has words with a line through them.
    fn struck(&self) -> impl Iterator<Item = Warning> + '_ {
        const QUOTED: usize = 200;
        let pages = self
            .scans
            .iter()
            .zip(&self.evidence)
            .filter(|(_, evidence)| !evidence.struck.is_empty());
        pages.map(|(scan, evidence)| {
            // Short words are not judged, so a passage goes on over two of them.
            let passage = |struck: &[usize]| {
                let words = scan.words[struck[0]..=struck[struck.len() - 1]].iter();
                let text = words.map(|word| &*word.text).collect::<Vec<_>>().join(" ");
                format!("“{text:.QUOTED$}”")
            };
            let passages: Vec<String> =
                evidence.struck.chunk_by(|a, b| b - a <= 3).map(passage).collect();
            let (page, passages) = (scan.page + 1, passages.join(", "));
            let advice = "these words were compared as if they stood, so check them by eye";
            Warning::of(
                WarningKind::OcrStruckOut,
                format!("page {page}: a line runs through {passages}; {advice}"),
            )
        })
    }

    /// Corrects the misreadings that `comparison` shows, and says how many there were.
    ///
    /// On `side` it must have the document that was last [`read`](Self::read).
    pub fn correct(&mut self, comparison: &Comparison, side: Side) -> Result<usize, Error> {
        let Scanned { job, scans, evidence, located, heard, .. } = self;
        Corrector { scans, evidence, recogniser: &*job, language: &job.language, heard }
            .correct(comparison, side, located)
    }

    /// Whether a change rests mostly on doubtful words of the document, on `side`, that was last [`read`](Self::read).
    pub fn casts_doubt_on(&self, change: &Change, side: Side) -> bool {
        let span = &change.spans[side];
        // Words that went missing are no misreading of their neighbours, but a sign may be.
        let reach = usize::from(
            span.is_empty() && !change.text(side.other()).contains(char::is_alphanumeric),
        );
        let first = self.located.partition_point(|word| word.0.end + reach <= span.start);
        let words = self.located[first..].iter().take_while(|word| word.0.start < span.end + reach);
        let (all, doubtful) = words.fold((0, 0), |(all, doubtful), &(_, scan, word)| {
            (all + 1, doubtful + usize::from(self.evidence[scan].confidences[word] < DOUBTFUL))
        });
        doubtful > 0 && 2 * doubtful >= all
    }
}
