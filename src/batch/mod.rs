//! Many pairs of files at once, with an index.

mod pairing;
mod record;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use onediff_model::{Pair, Side, Warning};
use onediff_report::IndexLine;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::files::{load, sha256};
use crate::{Error, ErrorKind, Files, Form, Format, Input, Options, OutputOptions, compare};
use pairing::Job;
use record::Record;

/// A folder against a folder, or one file against each file of a folder.
///
/// ```no_run
/// use onediff::{Batch, BatchStatus, Form};
///
/// let batch = Batch::new("precedent.docx", "signed", "redlines")?.forms([Form::Docx]);
/// for entry in batch.run(&Default::default(), &Default::default(), |_| {})? {
///     if let BatchStatus::Compared { tally, .. } = &entry.status {
///         println!("{}: {} changes", entry.name, tally.changes);
///     }
/// }
/// # Ok::<(), onediff::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Batch {
    roots: Pair<PathBuf>,
    out: PathBuf,
    jobs: Vec<Job>,
    forms: Vec<Form>,
}

/// One line of a batch's index.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BatchEntry {
    /// The file's path within its folder.
    pub name: String,
    /// The two files, or the one that has no partner.
    pub files: Pair<Option<PathBuf>>,
    /// How it went.
    pub status: BatchStatus,
}

/// How one entry of a batch went.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum BatchStatus {
    /// The pair has its redlines.
    #[non_exhaustive]
    Compared {
        /// What the comparison found.
        tally: Tally,
        /// The redlines' paths within the output folder.
        outputs: Vec<String>,
        /// Whether an earlier run had finished it.
        was_skipped: bool,
    },
    /// Only this side has the file.
    Unpaired(Side),
    /// The pair has no redlines.
    Failed(Error),
}

/// The size of one comparison of a batch.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    /// How many changes there are.
    pub changes: usize,
    /// How many of them are substantive.
    pub substantive: usize,
    /// How many findings there are.
    pub findings: usize,
    /// What could not be read, compared or carried.
    pub warnings: Vec<Warning>,
}

/// Leaves out the warnings' messages, which may quote the text.
impl std::fmt::Debug for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Tally")
            .field("changes", &self.changes)
            .field("substantive", &self.substantive)
            .field("findings", &self.findings)
            .field(
                "warnings",
                &self.warnings.iter().map(|warning| &warning.code).collect::<Vec<_>>(),
            )
            .finish()
    }
}

impl BatchStatus {
    /// The index's word for it: `changed`, `same`, `only old`, `only new` or `failed`.
    pub fn name(&self) -> &'static str {
        match self {
            BatchStatus::Compared { tally: Tally { changes: 0, .. }, .. } => "same",
            BatchStatus::Compared { .. } => "changed",
            BatchStatus::Unpaired(Side::Old) => "only old",
            BatchStatus::Unpaired(Side::New) => "only new",
            BatchStatus::Failed(_) => "failed",
        }
    }
}

impl BatchEntry {
    /// Such as `12 changed, 3 same, 1 failed.`
    #[doc(hidden)]
    pub fn totals(entries: &[BatchEntry]) -> String {
        let total = |name: &str| {
            let count = entries.iter().filter(|entry| entry.status.name() == name).count();
            (count > 0).then(|| format!("{count} {name}"))
        };
        let totals =
            ["changed", "same", "only old", "only new", "failed"].into_iter().filter_map(total);
        totals.collect::<Vec<_>>().join(", ") + "."
    }

    fn line(&self) -> IndexLine {
        let shown = |side: Side| self.files[side].as_ref().map(|path| path.display().to_string());
        let (name, files) =
            (self.name.clone(), Side::BOTH.map(|side| shown(side).unwrap_or_default()));
        let line = IndexLine { name, files, status: self.status.name(), ..IndexLine::default() };
        match &self.status {
            BatchStatus::Compared { tally, outputs, .. } => IndexLine {
                counts: Some([tally.changes, tally.substantive, tally.findings]),
                outputs: outputs.clone(),
                notes: tally.warnings.iter().map(|warning| warning.message.clone()).collect(),
                ..line
            },
            BatchStatus::Unpaired(_) => line,
            BatchStatus::Failed(error) => IndexLine { notes: vec![error.to_string()], ..line },
        }
    }
}

impl Batch {
    /// Lists and pairs the files. At least one of `old` and `new` is a folder; the results go into `out`.
    pub fn new(
        old: impl AsRef<Path>,
        new: impl AsRef<Path>,
        out: impl AsRef<Path>,
    ) -> Result<Batch, Error> {
        let (roots, out) = (Pair::new(old.as_ref(), new.as_ref()), out.as_ref());
        let jobs = pairing::jobs(roots, out)?;
        Ok(Batch { roots: roots.map(Path::to_owned), out: out.to_owned(), jobs, forms: Vec::new() })
    }

    /// What is written for each pair. The default is a web page and, for Word or PDF, the new file's own form.
    pub fn forms(self, forms: impl IntoIterator<Item = Form>) -> Self {
        let mut seen = HashSet::new();
        Batch { forms: forms.into_iter().filter(|form| seen.insert(*form)).collect(), ..self }
    }

    /// How many entries the index will have.
    pub fn size(&self) -> usize {
        self.jobs.len()
    }

    /// Compares each pair that an earlier run has not finished, and writes `index.html` and `index.csv`.
    ///
    /// `finished` hears of each entry as it is done. A pair that fails is an entry, and no error.
    pub fn run(
        &self,
        options: &Options,
        output_options: &OutputOptions,
        finished: impl Fn(&BatchEntry) + Sync,
    ) -> Result<Vec<BatchEntry>, Error> {
        let precedent =
            self.roots.as_ref().map(|root| (!root.is_dir()).then(|| Input::open(root, options)));
        let precedent = Pair::new(precedent.old.transpose()?, precedent.new.transpose()?);
        let files = self.jobs.iter().flat_map(|job| job.files.old.iter().chain(&job.files.new));
        let inputs = files.filter_map(|path| path.canonicalize().ok()).collect();
        let run = Run {
            batch: self,
            options,
            output_options,
            precedent,
            inputs,
            is_confidential: AtomicBool::new(false),
        };
        let index = ["index.html", "index.csv"].map(|name| self.out.join(name));
        index.iter().try_for_each(|path| run.check(path))?;
        make_folder(&record::folder(&self.out))?;

        // One loop for each thread, and not one task for each pair: a waiting thread takes up other tasks, and
        // could so hold any number of documents at once.
        let next = AtomicUsize::new(0);
        let work = |_| {
            let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let entries = turns
                .take_while(|_| options.monitor.check().is_ok())
                .map_while(|at| Some((at, run.entry(self.jobs.get(at)?))));
            entries.inspect(|(_, entry)| finished(entry)).collect::<Vec<_>>()
        };
        let mut entries: Vec<_> =
            (0..rayon::current_num_threads()).into_par_iter().flat_map_iter(work).collect();
        options.monitor.check()?;
        entries.sort_by_key(|(at, _)| *at);
        let entries: Vec<BatchEntry> = entries.into_iter().map(|(_, entry)| entry).collect();

        let lines: Vec<_> = entries.iter().map(BatchEntry::line).collect();
        let title = format!("{} → {}", self.roots.old.display(), self.roots.new.display());
        let mut files = Files::default();
        let is_confidential = run.is_confidential.load(Ordering::Relaxed);
        let page = onediff_report::index_html(&title, &BatchEntry::totals(&entries), &lines);
        files.stage_as(&index[0], page.as_bytes(), is_confidential)?;
        files.stage_as(&index[1], &onediff_report::index_csv(&lines), is_confidential)?;
        files.commit().map(|()| entries)
    }
}

fn digests(folder: &Path, names: &[String]) -> Result<Vec<String>, Error> {
    names.iter().map(|name| Files::read(folder.join(name)).map(|bytes| sha256(&bytes))).collect()
}

fn make_folder(path: &Path) -> Result<(), Error> {
    std::fs::create_dir_all(path).map_err(|error| Error::writing(error).in_file(path.display()))
}

struct Run<'a> {
    batch: &'a Batch,
    options: &'a Options,
    output_options: &'a OutputOptions,
    /// The one file of a side that is no folder, read once.
    precedent: Pair<Option<Input>>,
    /// The canonical path of every input.
    inputs: HashSet<PathBuf>,
    /// Whether any input needed a password. The index has warnings, which may quote it.
    is_confidential: AtomicBool,
}

impl Run<'_> {
    fn check(&self, output: &Path) -> Result<(), Error> {
        if !output.canonicalize().is_ok_and(|path| self.inputs.contains(&path)) {
            return Ok(());
        }
        let message = "the output would overwrite an input; choose another folder for the redlines";
        Err(Error::new(ErrorKind::Usage, message).in_file(output.display()))
    }

    fn entry(&self, job: &Job) -> BatchEntry {
        let status = match (&job.trouble, &job.files.old, &job.files.new) {
            (Some(error), ..) => BatchStatus::Failed(error.clone()),
            (_, Some(old), Some(new)) => {
                self.pair(job, Pair::new(old, new)).unwrap_or_else(BatchStatus::Failed)
            }
            (_, old, _) => BatchStatus::Unpaired(if old.is_some() { Side::Old } else { Side::New }),
        };
        BatchEntry { name: job.name.clone(), files: job.files.clone(), status }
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
        let all = (
            env!("CARGO_PKG_VERSION"),
            inputs,
            self.options,
            self.output_options,
            &self.batch.forms,
        );
        Ok(sha256(format!("{all:?}").as_bytes()))
    }

    fn pair(&self, job: &Job, paths: Pair<&PathBuf>) -> Result<BatchStatus, Error> {
        let out = &self.batch.out;
        let outputs = |record: &Record| -> Vec<String> {
            record
                .extensions
                .iter()
                .map(|extension| format!("{}.redline.{extension}", job.stem))
                .collect()
        };
        let (place, fingerprint) = (Record::path(out, &job.stem), self.fingerprint(paths));
        if let Some(earlier) = Record::read(&place) {
            let outputs = outputs(&earlier);
            let is_whole =
                || digests(out, &outputs).is_ok_and(|digests| digests == earlier.digests);
            if fingerprint.as_ref() == Ok(&earlier.fingerprint) && is_whole() {
                self.is_confidential.fetch_or(earlier.is_confidential, Ordering::Relaxed);
                return Ok(BatchStatus::Compared {
                    tally: earlier.tally,
                    outputs,
                    was_skipped: true,
                });
            }
            // A redline of other inputs must not outlive a run that fails. What is gone already is no trouble.
            let stale = [place.clone()].into_iter().chain(outputs.iter().map(|own| out.join(own)));
            stale
                .filter(|path| self.check(path).is_ok())
                .for_each(|path| _ = std::fs::remove_file(path));
        }
        let fingerprint = fingerprint?;
        let begin = |side: Side| {
            self.precedent[side].clone().map_or_else(|| Input::begin(paths[side], self.options), Ok)
        };
        let (old, new) = (begin(Side::Old)?, begin(Side::New)?);
        let finish = |side: Side, input: &Input, other: &Input| match self.precedent[side] {
            Some(_) => Ok(input.clone()),
            None => input.clone().finish(other.document().text(), self.options),
        };
        let (old, new) = (finish(Side::Old, &old, &new)?, finish(Side::New, &new, &old)?);
        let forms = match new.format() {
            _ if !self.batch.forms.is_empty() => &self.batch.forms[..],
            Format::Docx => &[Form::Html, Form::Docx],
            Format::Pdf => &[Form::Html, Form::Pdf],
            Format::Text => &[Form::Html],
        };
        let tally = Tally { changes: 0, substantive: 0, findings: 0, warnings: Vec::new() };
        let extensions = forms.iter().map(|form| form.extension().to_owned()).collect();
        let is_confidential = old.password.is_some() || new.password.is_some();
        self.is_confidential.fetch_or(is_confidential, Ordering::Relaxed);
        let mut record =
            Record { fingerprint, tally, extensions, digests: Vec::new(), is_confidential };
        let outputs = outputs(&record);
        let files: Vec<PathBuf> = outputs.iter().map(|own| out.join(own)).collect();
        let mut redline = compare(&old, &new, self.options)
            .map_err(|error| error.in_file(paths.new.display()))?;
        files.iter().try_for_each(|path| {
            self.check(path).and_then(|()| make_folder(path.parent().unwrap_or(out)))
        })?;
        redline.save_all(&files, self.output_options)?;
        record.tally = Tally {
            changes: redline.changes().len(),
            substantive: redline.changes().iter().filter(|change| change.substantive).count(),
            findings: redline.findings().len(),
            warnings: redline.warnings().to_vec(),
        };
        record.digests = digests(out, &outputs)?;
        record.write(&place)?;
        Ok(BatchStatus::Compared { tally: record.tally, outputs, was_skipped: false })
    }
}
