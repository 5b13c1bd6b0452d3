//! The recognised pages of a file.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use onediff_compare::Comparison;
use onediff_model::{Change, ChangeKind, Document, Monitor, OBJECT, Side, Stage, Warning};
use onediff_pages::{Drawing, Layout, Located, Scan, UnreadPage};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::correct::{Corrector, Heard, may_be_misread, restore_labels};
use crate::page::{self, Evidence};
use crate::recogniser::Reader;
use crate::{Error, Recogniser};

/// Below this confidence, a word may be any other.
const DOUBTFUL: f32 = 60.0;
/// In a word of so few letters, a speck can join their strokes into a line.
const SHORT_WORD: usize = 3;
/// In a change of no more words than this, one word below the next confidence may be all of it.
const SHORT_CHANGE: usize = 4;
const SURE: f32 = 80.0;

/// The means to recognise a file.
#[derive(Clone)]
pub struct Job {
    /// See [`Recogniser::recognise`].
    pub language: String,
    /// What reads the pictures.
    pub recogniser: Arc<dyn Recogniser>,
    /// Who follows the work, and may stop it.
    pub monitor: Monitor,
}

impl Job {
    fn reader(&self) -> Reader<'_> {
        Reader { recogniser: &*self.recogniser, language: &self.language, monitor: &self.monitor }
    }
}

/// The words that were recognised on the pages of a file. A clone shares the pictures.
#[derive(Clone)]
pub struct Scanned {
    job: Job,
    scans: Vec<Scan>,
    evidence: Vec<Evidence>,
    /// As of the last [`locate`](Self::locate).
    located: Vec<Located>,
    heard: Heard,
    warning: Option<Warning>,
}

impl fmt::Debug for Scanned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scanned").field("pages", &self.scans.len()).finish_non_exhaustive()
    }
}

impl Scanned {
    /// Recognises `pages`, which are in order, in parallel. `draw` gets the index of each.
    pub fn recognise(
        job: Job,
        pages: &[UnreadPage],
        draw: impl Fn(usize) -> Option<Drawing> + Sync,
    ) -> Result<Self, Error> {
        job.monitor.step(Stage::Recognising, 0, pages.len())?;
        let done = AtomicUsize::new(0);
        let read = pages.par_iter().with_max_len(1).map(|unread| {
            let Some(drawing) = draw(unread.index) else { return Ok(None) };
            let (scan, evidence) = page::read(unread.index, drawing, job.reader())?;
            job.monitor.step(
                Stage::Recognising,
                done.fetch_add(1, Ordering::Relaxed) + 1,
                pages.len(),
            )?;
            let belies_layer = unread.has_text_layer && scan.words.is_empty();
            Ok((belies_layer || is_gain(&scan, &evidence, unread)).then_some((scan, evidence)))
        });
        let read: Vec<_> = read.collect::<Result<_, Error>>()?;
        let (mut scans, mut evidence): (Vec<_>, Vec<_>) = read.into_iter().flatten().unzip();
        restore_labels(&mut scans, &mut evidence);
        Ok(Scanned {
            job,
            scans,
            evidence,
            located: Vec::new(),
            heard: Heard::default(),
            warning: None,
        })
    }

    /// Takes its words for those of pictures, which join the typed text of their pages. `earlier`
    /// has other pages of the same file.
    pub fn among_typed_text(mut self, earlier: Option<&Scanned>) -> Self {
        for scan in &mut self.scans {
            scan.is_among_typed_text = true;
        }
        let Some(earlier) = earlier else { return self };
        let mut pages: Vec<_> = self.scans.into_iter().zip(self.evidence).collect();
        pages.extend(earlier.scans.iter().cloned().zip(earlier.evidence.iter().cloned()));
        pages.sort_by_key(|(scan, _)| scan.page);
        let (scans, evidence) = pages.into_iter().unzip();
        Scanned { scans, evidence, heard: Heard::default(), ..earlier.clone() }
    }

    /// Adds one to its [`warnings`](Self::warnings).
    pub fn with_warning(self, warning: Option<Warning>) -> Self {
        Scanned { warning, ..self }
    }

    /// The words as they now are, in the order of their pages.
    pub fn scans(&self) -> &[Scan] {
        &self.scans
    }

    /// Finds the words in a document that was laid out with its [`scans`](Self::scans).
    pub fn locate(&mut self, document: &Document, layout: &Layout) {
        self.located = layout.places.scanned_words(document.text(), &self.scans);
        // A footnote's number has become a reference, which is no word.
        self.located.retain(|word| !document.text()[word.span.clone()].starts_with(OBJECT));
    }

    /// What a document with these words must warn of.
    pub fn warnings(&self) -> impl Iterator<Item = Warning> + '_ {
        self.warning.iter().cloned()
    }

    /// Corrects the misreadings that `comparison` shows, and says how many there were.
    ///
    /// On `side` it must have the document that was last given to [`locate`](Self::locate).
    pub fn correct(&mut self, comparison: &Comparison, side: Side) -> Result<usize, Error> {
        let Scanned { job, scans, evidence, located, heard, .. } = self;
        Corrector { scans, evidence, reader: job.reader(), heard }
            .correct(comparison, side, located)
    }

    /// Whether a change may be a misreading on `side`: its two sides look alike, or it is a short one
    /// with an unsure word, or half of its words are doubtful.
    pub fn casts_doubt_on(&self, change: &Change, side: Side) -> bool {
        let span = &change.spans[side];
        let is_text =
            !matches!(change.kind, ChangeKind::Format | ChangeKind::Attribute | ChangeKind::Move);
        if is_text && may_be_misread(change.text(side), change.text(side.other())) {
            return true;
        }
        // Words that went missing are no misreading of their neighbours, but a sign may be.
        let lacks_sign =
            span.is_empty() && !change.text(side.other()).contains(char::is_alphanumeric);
        let reach = usize::from(lacks_sign);
        let first = self.located.partition_point(|word| word.span.end + reach <= span.start);
        let words =
            self.located[first..].iter().take_while(|word| word.span.start < span.end + reach);
        let confidence = |word: &Located| self.evidence[word.scan].confidences[word.word];
        let scanned = |word: &Located| &self.scans[word.scan].words[word.word];
        let doubtful = words.clone().filter(|word| confidence(word) < DOUBTFUL).count();
        let count = words.clone().count();
        let is_unsure = count <= SHORT_CHANGE && words.clone().any(|word| confidence(word) < SURE);
        // A value is one change with all its words, though only one of them may differ.
        let other: FxHashSet<&str> = change.text(side.other()).split_whitespace().collect();
        let mut differing = words.clone().filter(|word| !other.contains(&*scanned(word).text));
        let is_one_word = differing.next().is_some_and(|word| confidence(word) < SURE)
            && differing.next().is_none();
        let is_stray_strike = !is_text && count == 1 && { words }
            .all(|word| scanned(word).is_struck && word.span.len() <= SHORT_WORD);
        is_unsure || is_one_word || is_stray_strike || doubtful > 0 && 2 * doubtful >= count
    }
}

/// Whether half as many characters again were found as the page has of its own. A cover with a
/// photograph gains none, and is left as it is.
fn is_gain(scan: &Scan, evidence: &Evidence, page: &UnreadPage) -> bool {
    let words = scan.words.iter().zip(&evidence.confidences);
    let sure = words.filter(|(_, confidence)| **confidence >= DOUBTFUL);
    let found: usize = sure.map(|(word, _)| word.text.chars().count()).sum();
    2 * found > 3 * page.characters
}
