//! Recognises the scanned pages of an input, and corrects them against the other version.

mod pictures;
mod recognition;
mod settings;

use std::sync::{Arc, Mutex, PoisonError};

use onediff_compare::Comparison;
use onediff_model::{Category, Change, Pair, Side};
use onediff_ocr::{Recogniser, may_be_misplaced};

use self::recognition::Recognition;
pub use self::settings::Ocr;
pub(crate) use self::settings::Settings;
use crate::input::Guess;
use crate::{Error, Input, Options};

/// How often a comparison is followed by corrections. The first puts labels and paragraphs right
/// for the second.
const ROUNDS: usize = 2;

impl Options {
    /// Which pages are read from their pictures.
    pub fn ocr(mut self, mode: Ocr) -> Self {
        self.scans.mode = mode;
        self
    }

    /// The language of scans, such as `deu` or `fra+eng`.
    ///
    /// By default it is that of the other file, or English where that cannot be told.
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

/// The input with its scanned pages recognised, unless it has no text even so.
///
/// `other` is the text of the version that it will be compared with.
pub(crate) fn recognise(input: Input, other: &str, options: &Options) -> Result<Input, Error> {
    Recognition::new(&options.scans, options).run(input, other)
}

/// As [`recognise`], before the other version is known.
pub(crate) fn recognise_alone(unread: Input, options: &Options) -> Result<Input, Error> {
    let recognition = Recognition::new(&options.scans, options);
    // Text layers give the words at once. They are checked against their pictures in a comparison.
    if options.scans.mode == Ocr::Auto
        && unread.layout().is_some_and(|layout| layout.has_text() && layout.lacks_only_checking())
    {
        let guess = Guess {
            unread: unread.clone(),
            settings: options.scans.clone(),
            readings: Mutex::default(),
        };
        return Ok(Input { guess: Some(Arc::new(guess)), ..unread });
    }
    let input = recognition.run(unread.clone(), "")?;
    if options.scans.language.is_some() || recognition.pages(&unread).is_empty() {
        return Ok(input);
    }
    let readings = Mutex::new(vec![(recognition.language(&unread, ""), input.clone())]);
    let guess = Guess { unread, settings: options.scans.clone(), readings };
    Ok(Input { guess: Some(Arc::new(guess)), ..input })
}

/// The input as it reads in the language of the `other` version's text.
fn in_language_of(input: &Input, other: &str, options: &Options) -> Result<Input, Error> {
    let Some(guess) = &input.guess else { return Ok(input.clone()) };
    let recognition = Recognition::new(&guess.settings, options);
    let language = recognition.language(&guess.unread, other);
    // The lock is not held while pages are recognised: a waiting thread takes up other comparisons.
    let readings = guess.readings.lock().unwrap_or_else(PoisonError::into_inner).clone();
    if let Some((_, reading)) = readings.into_iter().find(|(known, _)| *known == language) {
        return Ok(reading);
    }
    let reading = recognition
        .run(guess.unread.clone(), other)
        .map_err(|error| error.in_file(input.name()))?;
    guess.readings.lock().unwrap_or_else(PoisonError::into_inner).push((language, reading.clone()));
    Ok(reading)
}

/// Compares the inputs, and replaces each that has scans by a better reading as long as the
/// comparison yields one.
pub(crate) fn compare(
    inputs: &mut Pair<Input>,
    options: &Options,
    compare: impl Fn(&Pair<Input>) -> Result<Comparison, Error>,
) -> Result<Comparison, Error> {
    // As when both are read in one call, the old version is recognised first.
    let new_unread = inputs.new.guess.as_ref().map_or(&inputs.new, |guess| &guess.unread);
    inputs.old = in_language_of(&inputs.old, new_unread.document.text(), options)?;
    inputs.new = in_language_of(&inputs.new, inputs.old.document.text(), options)?;

    let mut comparison = compare(inputs)?;
    let recognition = Recognition::new(&options.scans, options);
    let mut has_more_words = false;
    for side in Side::BOTH {
        let other = inputs[side.other()].document.clone();
        let read = recognition.read_pictures(&inputs[side], &comparison, side, other.text());
        if let Some(input) = read.map_err(|error| error.in_file(inputs[side].name()))? {
            inputs[side] = input;
            has_more_words = true;
        }
    }
    if has_more_words {
        comparison = compare(inputs)?;
    }
    let mut corrected = 0;
    let rounds = if options.settings.hides(Category::Recognition) { ROUNDS } else { 0 };
    for side in [Side::New, Side::Old].repeat(rounds) {
        let Some(mut scanned) = inputs[side].scanned.as_deref().cloned() else { continue };
        corrected += scanned.correct(&comparison, side)?;
        inputs[side] = recognition::reread(inputs[side].clone(), scanned, &options.monitor)?;
        comparison = compare(inputs)?;
    }
    let scans = inputs.as_ref().map(|input| input.scanned.as_deref());
    let is_uncertain = |change: &Change| {
        let mut scans = Side::BOTH.into_iter().filter_map(|side| Some((side, scans[side]?)));
        scans.any(|(side, scanned)| {
            scanned.casts_doubt_on(change, side) || may_be_misplaced(comparison.changes(), change)
        })
    };
    let uncertain: Vec<bool> = comparison.changes().iter().map(is_uncertain).collect();
    comparison.note_recognition(corrected, |change| uncertain[change.id]);
    Ok(comparison)
}
