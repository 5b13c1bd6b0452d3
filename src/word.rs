//! Writes a comparison as a Word file in which some differences may be settled already.

use std::sync::Arc;

use onediff_compare::{Cause, Causes, Decisions, Verdicts};
use onediff_docx::{Attributed, RedlineOptions, Revisions};
use onediff_model::{Change, Document, Limits, Monitor, Side, Warning};

use crate::error::guarded;
use crate::output::Drawn;
use crate::passwords::Lock;
use crate::{Error, ErrorKind, Form, Output, OutputOptions, Redline};

/// A Word redline, and which of its revisions stand for which change.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TrackedFile {
    /// The file.
    pub output: Output,
    by_change: Vec<Vec<u64>>,
}

impl TrackedFile {
    /// The `w:id` of each revision that stands for a change. A number that Word counts has none.
    pub fn revisions(&self, change: &Change) -> &[u64] {
        self.by_change.get(change.id).map_or(&[], Vec::as_slice)
    }
}

/// A proved redline of every difference, and what is to become of each.
pub(crate) struct Draft<'r> {
    redline: &'r Redline,
    file: Attributed,
    host: Side,
    pub causes: Causes,
    pub verdicts: Verdicts,
}

impl<'r> Draft<'r> {
    pub fn new(
        redline: &'r Redline,
        decisions: &Decisions,
        settings: &RedlineOptions,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        let sources = redline.sources();
        let mut hosts = [settings.host, settings.host.other()].into_iter();
        let host = hosts.find(|&side| sources[side].is_some()).unwrap_or(settings.host);
        let causes = Causes::new(redline.whole());
        let file = onediff_docx::attributed(redline.whole(), &causes, sources, settings, monitor)?;
        let verdicts = Verdicts::new(redline, &causes, &file.bonds, decisions, host)?;
        Ok(Draft { redline, file, host, causes, verdicts })
    }

    pub fn warnings(&self) -> Vec<Warning> {
        [&self.file.warnings[..], &self.verdicts.warnings].concat()
    }

    /// The file, with each difference that has no verdict given `undecided`.
    pub fn settled(&self, undecided: Option<bool>, notice: Option<&str>) -> Result<Vec<u8>, Error> {
        Ok(self.file.settled(|cause| self.verdicts.of(cause).or(undecided), notice)?)
    }

    /// The file in which the differences that are not listed are accepted.
    pub fn listed_only(&self) -> Result<Vec<u8>, Error> {
        let verdict =
            |cause| self.verdicts.of(cause).or((!self.verdicts.is_listed(cause)).then_some(true));
        Ok(self.file.settled(verdict, None)?)
    }

    /// The change that the revision with this `w:id` stands for.
    pub fn change_of(&self, id: u64) -> Option<&'r Change> {
        self.redline.listed(self.file.causes.get(&id)?.index())
    }

    pub fn limits(&self) -> Limits {
        self.file.limits
    }

    /// Refuses a `result` that has other words than the verdicts call for.
    pub fn prove(&self, result: &Document, takes_undecided: bool) -> Result<(), Error> {
        let verdicts = (&self.causes, &self.verdicts);
        let Some(words) = self.redline.unproven(verdicts, takes_undecided, self.host, result)
        else {
            return Ok(());
        };
        let message = format!(
            "the result failed verification at “{words}” and was withheld; decide the changes there \
             together, and report this"
        );
        Err(Error::new(ErrorKind::Unverified, message))
    }

    /// The redline without the revisions of what was left out.
    fn finish(&self) -> Result<Drawn, Error> {
        if self.redline.left_out().is_empty() {
            return Ok((self.file.bytes.clone(), self.warnings()));
        }
        let notice = onediff_report::left_out_sentence(self.redline.left_out());
        let bytes = Arc::new(self.settled(None, notice.as_deref())?);
        if self.redline.is_narrowed() {
            let (rejected, _) =
                onediff_docx::read(bytes.clone(), Revisions::Reject, &self.file.limits)?;
            self.prove(&rejected, false)?;
        }
        Ok((Arc::unwrap_or_clone(bytes), self.warnings()))
    }
}

pub(crate) fn draw(redline: &Redline, options: &OutputOptions) -> Result<Drawn, Error> {
    let settings = options.for_word();
    let keeps_authors = redline.makers().is_some() && !options.clean;
    if !keeps_authors && redline.left_out().is_empty() {
        return Ok(onediff_docx::redline(redline, redline.sources(), &settings, &options.monitor)?);
    }
    Draft::new(redline, &Decisions::default(), &settings, &options.monitor)?.finish()
}

impl Redline {
    /// Makes the Word redline in memory, with revisions of its own for each change.
    pub fn tracked_file(&self, options: &OutputOptions) -> Result<TrackedFile, Error> {
        guarded(|| {
            let (redline, options) = self.as_drawn(options);
            let draft =
                Draft::new(&redline, &Decisions::default(), &options.for_word(), &options.monitor)?;
            let mut by_change = vec![Vec::new(); self.changes().len()];
            let mut revisions: Vec<(&u64, &Cause)> = draft.file.causes.iter().collect();
            revisions.sort();
            for (&id, cause) in revisions {
                if let Some(change) = self.listed(cause.index()) {
                    by_change[change.id].push(id);
                }
            }
            let lock = Lock::of(self.inputs.new.iter().chain(&self.inputs.old));
            Ok(TrackedFile {
                output: Output::new(Form::Docx, draft.finish()?, lock, &options)?,
                by_change,
            })
        })
    }
}
