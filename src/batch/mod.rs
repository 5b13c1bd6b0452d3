//! Many pairs of files at once, with an index.

mod entry;
mod pairing;
mod record;
mod run;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use onediff_compare::Template;
use onediff_model::Pair;
use onediff_report::Deviations;
use rayon::prelude::*;

use crate::{Error, Files, Form, Input, Options, OutputOptions};
pub use entry::{BatchEntry, BatchStatus, Tally};
use pairing::Job;
use run::{Run, make_folder};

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

impl Batch {
    /// Lists and pairs the files. At least one of `old` and `new` is a folder; the results go into
    /// `out`.
    pub fn new(
        old: impl AsRef<Path>,
        new: impl AsRef<Path>,
        out: impl AsRef<Path>,
    ) -> Result<Batch, Error> {
        let (roots, out) = (Pair::new(old.as_ref(), new.as_ref()), out.as_ref());
        let jobs = pairing::jobs(roots, out)?;
        Ok(Batch { roots: roots.map(Path::to_owned), out: out.to_owned(), jobs, forms: Vec::new() })
    }

    /// What is written for each pair. The default is a web page and, for Word or PDF, the new
    /// file's own form.
    pub fn forms(self, forms: impl IntoIterator<Item = Form>) -> Self {
        let mut seen = HashSet::new();
        Batch { forms: forms.into_iter().filter(|form| seen.insert(*form)).collect(), ..self }
    }

    /// How many entries the index will have.
    pub fn size(&self) -> usize {
        self.jobs.len()
    }

    /// Compares each pair that an earlier run has not finished, and writes `index.html` and
    /// `index.csv`. If the old side is one file, that is a template, and `deviations.csv` says what
    /// each file has in its place.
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
            out: &self.out,
            forms: &self.forms,
            options,
            output_options,
            template: precedent.old.as_ref().map(|input| Template::new(input.document())),
            precedent,
            inputs,
            is_confidential: AtomicBool::new(false),
        };
        let index = ["index.html", "index.csv", "deviations.csv"].map(|name| self.out.join(name));
        index.iter().try_for_each(|path| run.check(path))?;
        make_folder(&record::folder(&self.out))?;

        // One loop for each thread, and not one task for each pair: a waiting thread takes up other
        // tasks, and could so hold any number of documents at once.
        let next = AtomicUsize::new(0);
        let work = |_| {
            let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let entries = turns
                .take_while(|_| options.monitor.check().is_ok())
                .map_while(|at| Some((at, run.entry(self.jobs.get(at)?))));
            entries.inspect(|(_, (entry, _))| finished(entry)).collect::<Vec<_>>()
        };
        let mut entries: Vec<_> =
            (0..rayon::current_num_threads()).into_par_iter().flat_map_iter(work).collect();
        options.monitor.check()?;
        entries.sort_by_key(|(at, _)| *at);
        let (entries, deviations): (Vec<BatchEntry>, Vec<_>) =
            entries.into_iter().map(|(_, entry)| entry).unzip();
        let columns = entries
            .iter()
            .zip(&deviations)
            .filter_map(|(entry, own)| Some((&*entry.name, own.as_deref()?)));
        let table = run.template.is_some().then(|| Deviations::new(&columns.collect::<Vec<_>>()));

        let lines: Vec<_> = entries.iter().map(BatchEntry::line).collect();
        let title = format!("{} → {}", self.roots.old.display(), self.roots.new.display());
        let mut files = Files::default();
        let is_confidential = run.is_confidential.load(Ordering::Relaxed);
        let page = onediff_report::index_html(
            &title,
            &BatchEntry::totals(&entries),
            &lines,
            table.as_ref(),
        );
        files.stage_as(&index[0], page.as_bytes(), is_confidential)?;
        files.stage_as(&index[1], &onediff_report::index_csv(&lines), is_confidential)?;
        if let Some(table) = table {
            files.stage_as(&index[2], &table.csv(), is_confidential)?;
        }
        files.commit().map(|()| entries)
    }
}
