//! Compares one pair of a batch, unless an earlier run has finished it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use onediff_compare::{Deviation, DeviationKind, Template};
use onediff_model::{Pair, Side};

use super::entry::{BatchEntry, BatchStatus, Tally};
use super::pairing::Job;
use super::record::Record;
use crate::files::{load, sha256};
use crate::{
    Error, ErrorKind, Files, Form, Format, Input, Options, OutputOptions, Redline, compare,
};

fn digests(folder: &Path, names: &[String]) -> Result<Vec<String>, Error> {
    names.iter().map(|name| Files::read(folder.join(name)).map(|bytes| sha256(&bytes))).collect()
}

fn outputs(job: &Job, extensions: &[String]) -> Vec<String> {
    extensions.iter().map(|extension| format!("{}.redline.{extension}", job.stem)).collect()
}

fn tally(redline: &Redline, deviations: Option<&[Deviation]>) -> Tally {
    let is_complete = redline.verification().complete;
    let is_only_filled = deviations.is_some_and(|all| {
        !all.is_empty() && all.iter().all(|deviation| deviation.kind == DeviationKind::Blank)
    });
    Tally {
        changes: redline.changes().len(),
        substantive: redline.changes().iter().filter(|change| change.substantive).count(),
        findings: redline.findings().len(),
        is_incomplete: !is_complete,
        conforms: is_only_filled && is_complete,
        warnings: redline.warnings().to_vec(),
    }
}

pub(super) fn make_folder(path: &Path) -> Result<(), Error> {
    std::fs::create_dir_all(path).map_err(|error| Error::writing(error).in_file(path.display()))
}

pub(super) struct Run<'a> {
    pub out: &'a Path,
    /// None for each pair's default.
    pub forms: &'a [Form],
    pub options: &'a Options,
    pub output_options: &'a OutputOptions,
    /// The one file of a side that is no folder, read once.
    pub precedent: Pair<Option<Input>>,
    /// The old side, if that is one file.
    pub template: Option<Template>,
    /// The canonical path of every input.
    pub inputs: HashSet<PathBuf>,
    /// Whether any input needed a password. The index has warnings, which may quote it.
    pub is_confidential: AtomicBool,
}

impl Run<'_> {
    pub fn check(&self, output: &Path) -> Result<(), Error> {
        if !output.canonicalize().is_ok_and(|path| self.inputs.contains(&path)) {
            return Ok(());
        }
        let message = "the output would overwrite an input; choose another folder for the redlines";
        Err(Error::new(ErrorKind::Usage, message).in_file(output.display()))
    }

    /// There are deviations if the file was compared with a template.
    pub fn entry(&self, job: &Job) -> (BatchEntry, Option<Vec<Deviation>>) {
        let mut deviations = None;
        let status = match (&job.trouble, &job.files.old, &job.files.new) {
            (Some(error), ..) => BatchStatus::Failed(error.clone()),
            (_, Some(old), Some(new)) => match self.pair(job, Pair::new(old, new)) {
                Ok((record, was_skipped)) => {
                    let outputs = outputs(job, &record.extensions);
                    deviations = record.deviations;
                    BatchStatus::Compared { tally: record.tally, outputs, was_skipped }
                }
                Err(error) => BatchStatus::Failed(error),
            },
            (_, old, _) => BatchStatus::Unpaired(if old.is_some() { Side::Old } else { Side::New }),
        };
        (BatchEntry { name: job.name.clone(), files: job.files.clone(), status }, deviations)
    }

    fn fingerprint(&self, paths: Pair<&PathBuf>) -> Result<String, Error> {
        let digest = |side: Side| match self.precedent[side]
            .as_ref()
            .and_then(|input| input.document().origin())
        {
            Some(origin) => Ok(origin.sha256.clone()),
            None => load(paths[side], &self.options.limits).map(|bytes| sha256(&bytes)),
        };
        let inputs = (paths.map(|path| path.file_name()), digest(Side::Old)?, digest(Side::New)?);
        let all =
            (env!("CARGO_PKG_VERSION"), inputs, self.options, self.output_options, self.forms);
        Ok(sha256(format!("{all:?}").as_bytes()))
    }

    /// Also says whether an earlier run had finished it.
    fn pair(&self, job: &Job, paths: Pair<&PathBuf>) -> Result<(Record, bool), Error> {
        let record_path = Record::path(self.out, &job.stem);
        let fingerprint = self.fingerprint(paths);
        if let Some(earlier) = Record::read(&record_path) {
            let outputs = outputs(job, &earlier.extensions);
            if fingerprint.as_ref() == Ok(&earlier.fingerprint)
                && earlier.deviations.is_some() == self.template.is_some()
                && digests(self.out, &outputs).is_ok_and(|digests| digests == earlier.digests)
            {
                self.is_confidential.fetch_or(earlier.is_confidential, Ordering::Relaxed);
                return Ok((earlier, true));
            }
            // A redline of other inputs must not outlive a run that fails.
            self.remove(&record_path);
            for output in outputs {
                self.remove(&self.out.join(output));
            }
        }
        let record = self.write_redlines(job, paths, fingerprint?)?;
        record.write(&record_path)?;
        Ok((record, false))
    }

    /// An input is never removed, and what is gone already is no trouble.
    fn remove(&self, path: &Path) {
        if self.check(path).is_ok() {
            _ = std::fs::remove_file(path);
        }
    }

    fn read(&self, paths: Pair<&PathBuf>) -> Result<Pair<Input>, Error> {
        let begin = |side: Side| match &self.precedent[side] {
            Some(input) => Ok(input.clone()),
            None => Input::begin(paths[side], self.options),
        };
        let old = begin(Side::Old)?;
        let new = begin(Side::New)?;
        let finish = |side: Side, input: &Input, other: &Input| match self.precedent[side] {
            Some(_) => Ok(input.clone()),
            None => input.clone().finish(other.document().text(), self.options),
        };
        Ok(Pair::new(finish(Side::Old, &old, &new)?, finish(Side::New, &new, &old)?))
    }

    fn write_redlines(
        &self,
        job: &Job,
        paths: Pair<&PathBuf>,
        fingerprint: String,
    ) -> Result<Record, Error> {
        let Pair { old, new } = self.read(paths)?;
        let is_confidential = old.password.is_some() || new.password.is_some();
        self.is_confidential.fetch_or(is_confidential, Ordering::Relaxed);
        let mut redline = compare(&old, &new, self.options)
            .map_err(|error| error.in_file(paths.new.display()))?;

        let forms = match new.format() {
            _ if !self.forms.is_empty() => self.forms,
            Format::Docx => &[Form::Html, Form::Docx],
            Format::Pdf => &[Form::Html, Form::Pdf],
            Format::Text | Format::Workbook => &[Form::Html],
        };
        let extensions: Vec<_> = forms.iter().map(|form| form.extension().to_owned()).collect();
        let outputs = outputs(job, &extensions);
        let files: Vec<PathBuf> = outputs.iter().map(|output| self.out.join(output)).collect();
        for file in &files {
            self.check(file)?;
            make_folder(file.parent().unwrap_or(self.out))?;
        }
        redline.save_all(&files, self.output_options)?;

        let deviations = self.template.as_ref().map(|template| template.deviations(&redline));
        Ok(Record {
            fingerprint,
            tally: tally(&redline, deviations.as_deref()),
            extensions,
            digests: digests(self.out, &outputs)?,
            is_confidential,
            deviations,
        })
    }
}
