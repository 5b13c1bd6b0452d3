//! Accepts and rejects single changes, and proves the result.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use onediff_compare::{Comparison, Decisions};
use onediff_docx::RedlineOptions;
use onediff_model::{Finding, FindingKind, FindingPlace, Pair, Side};

use crate::error::guarded;
use crate::word::Draft;
use crate::{Error, ErrorKind, Input, Options, Redline, compare};

/// What is left once some changes are decided.
///
/// It dereferences to a [`Redline`] from the old version with the accepted changes made, to that
/// with the undecided ones made too. So its Word file has only the undecided changes tracked, under
/// their own authors. Its findings are those of the result against the old version. Both of its
/// versions are built on the new file, and have that file's comments and properties.
#[derive(Clone, Debug)]
pub struct Decided {
    undecided: Redline,
    verdicts: Vec<Option<bool>>,
}

impl Redline {
    /// Makes some changes and undoes others. `options` are those that it was compared with.
    ///
    /// Changes that only make sense together are decided together, with a warning. The result is
    /// read again, and must have exactly the words that the decisions call for.
    ///
    /// ```
    /// use onediff::{Decisions, Side};
    ///
    /// let options = Default::default();
    /// let (old, new) = (b"Pay $100 within 30 days.", b"Pay $900 within 60 days.");
    /// let redline = onediff::compare_bytes(old, new, &options)?;
    /// let decisions = Decisions::default().accept("2".parse()?).reject("rest".parse()?);
    /// let decided = redline.decide(&decisions, &options)?;
    /// assert_eq!(decided.document(Side::New).text().trim(), "Pay $100 within 60 days.");
    /// # Ok::<(), onediff::Error>(())
    /// ```
    pub fn decide(&self, decisions: &Decisions, options: &Options) -> Result<Decided, Error> {
        let Pair { old: Some(old), new: Some(new) } = &self.inputs else {
            let message = "a stored list cannot be decided; compare the two files again";
            return Err(Error::new(ErrorKind::Usage, message));
        };
        let options = options.unfocused();
        guarded(|| {
            // What has no author here gets that of the output.
            let mut settings = RedlineOptions::default();
            settings.author = String::new();
            settings.host = self.excerpted().unwrap_or(Side::New);
            settings.is_interim = true;
            let draft = Draft::new(self, decisions, &settings, &options.monitor)?;
            let word_files = Side::BOTH.into_iter().filter(|&side| self.sources()[side].is_some());
            if let [host] = word_files.collect::<Vec<_>>()[..]
                && let Some(change) = self.needing_cell(&draft.verdicts, host)
            {
                let message = format!(
                    "change {} needs a new cell or table, which cannot be made from a PDF; add it to the Word \
         file first, or get both versions as Word files",
                    change.id + 1
                );
                return Err(Error::new(ErrorKind::Usage, message));
            }
            let agreed = stand_in(
                old,
                "with the accepted changes",
                draft.settled(Some(false), None)?,
                &options,
            )?;
            let proposed = stand_in(
                new,
                "without the rejected changes",
                draft.settled(None, None)?,
                &options,
            )?;
            draft.prove(agreed.document(), false)?;
            draft.prove(proposed.document(), true)?;

            let against_old = |other: &Input| {
                let documents = Pair::new(old.document.clone(), other.document.clone());
                onediff_compare::compare_monitored(documents, &options.settings, &options.monitor)
            };
            let mut warnings = draft.warnings();
            if self.sources().old.and(self.sources().new).is_some() {
                let made = against_old(&agreed)?;
                warnings.extend(self.stray_formatting(&draft.causes, &draft.verdicts, &made));
                warnings.extend(self.stray_stories(&draft.verdicts, &made));
            }
            let verdicts = draft.verdicts.by_change;
            let counts = [true, false]
                .map(|own| verdicts.iter().filter(|&&other| other == Some(own)).count());
            let mut undecided = compare(&agreed, &proposed, &options)?;
            let result = against_old(&proposed)?;
            let mut findings = result.findings().to_vec();
            if counts[1] > 0 {
                let documents = Pair::new(new.document.clone(), proposed.document.clone());
                let undone = onediff_compare::compare_monitored(
                    documents,
                    &options.settings,
                    &options.monitor,
                )?;
                findings.extend(stranded_references(&result, &undone).cloned());
            }
            undecided.comparison.follow_round(counts, &findings, self);
            undecided.comparison.warn(&warnings);
            Ok(Decided { undecided, verdicts })
        })
    }
}

/// References that were updated for a renumbering which was then rejected. `result` compares the
/// old version with the outcome, and `undone` the new version with it.
fn stranded_references<'c>(
    result: &'c Comparison,
    undone: &'c Comparison,
) -> impl Iterator<Item = &'c Finding> {
    let is_updated = |place: &FindingPlace| {
        let mut spans = result.changes().iter().map(|change| &change.spans.new);
        spans.any(|own| own.start < place.span.end && place.span.start < own.end)
    };
    undone.findings().iter().filter(move |finding| {
        matches!(finding.kind, FindingKind::StaleReference | FindingKind::BrokenReference)
            && finding.places.iter().any(is_updated)
    })
}

/// Reads a file that was made of `input`. Outputs are then protected as that is, and spare it.
fn stand_in(input: &Input, how: &str, bytes: Vec<u8>, options: &Options) -> Result<Input, Error> {
    let name = input.document().origin().map_or("", |origin| &origin.name);
    let made = Input::from_bytes(&format!("{name} {how}"), bytes, options)?;
    Ok(Input { path: input.path.clone(), password: input.password.clone(), ..made })
}

impl Decided {
    /// For each change of the comparison that was decided: whether it was accepted, or none if it
    /// stays tracked.
    pub fn verdicts(&self) -> &[Option<bool>] {
        &self.verdicts
    }

    /// The version in which only the rejected changes are undone.
    pub(crate) fn proposed(&self) -> Option<&Input> {
        self.undecided.inputs.new.as_ref()
    }

    /// The changes that stay tracked, and the means to write them out.
    pub fn into_redline(self) -> Redline {
        self.undecided
    }
}

impl Deref for Decided {
    type Target = Redline;

    fn deref(&self) -> &Redline {
        &self.undecided
    }
}

impl DerefMut for Decided {
    fn deref_mut(&mut self) -> &mut Redline {
        &mut self.undecided
    }
}

/// A Word file's own tracked changes, as a comparison of the file without them and with them.
pub(crate) fn own_changes(
    name: &str,
    bytes: Arc<Vec<u8>>,
    options: &Options,
) -> Result<Redline, Error> {
    let mut earlier = onediff_docx::Rewriter::open(bytes.to_vec(), &options.limits)?;
    if earlier.has_embedded_revisions()? {
        let message = "an embedded document has tracked changes, which cannot be listed or picked one \
            by one; decide all changes or those of an author, or open the file in Word and save it first";
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    earlier.resolve(false)?;
    let options = options.unfocused();
    let old = Input::from_bytes(name, earlier.save()?, &options)?;
    compare(&old, &Input::from_bytes(name, bytes.to_vec(), &options)?, &options)
}
