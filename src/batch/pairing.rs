//! Finds the files of a batch, pairs them, and names their redlines.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use onediff_model::{Pair, Side};

use crate::{Error, ErrorKind};

/// What systems leave in folders, beside hidden files and Word's lock files.
const LITTER: [&str; 3] = ["thumbs.db", "desktop.ini", "__macosx"];

/// File systems allow 255 bytes in a name, and a redline's has `.redline.html` and perhaps a number
/// at its end.
const LONGEST_STEM: usize = 230;

#[derive(Clone, Debug)]
pub(super) struct Job {
    /// The path within its folder, with `/` between the parts.
    pub name: String,
    pub files: Pair<Option<PathBuf>>,
    /// The path of its redlines within the output folder, without their ending. No two jobs have
    /// the same.
    pub stem: String,
    /// Set if this is a folder that could not be listed.
    pub trouble: Option<Error>,
}

/// Every file under `root` by its name there, apart from those in `out`, and the folders that could
/// not be listed.
fn list(root: &Path, out: &Path, side: Side) -> Result<Vec<Job>, Error> {
    let (mut jobs, mut waiting) = (Vec::new(), vec![(root.to_owned(), String::new())]);
    let job = |name: String, path: PathBuf, trouble| Job {
        name,
        files: Pair::facing(side, Some(path), None),
        stem: String::new(),
        trouble,
    };
    while let Some((folder, prefix)) = waiting.pop() {
        let entries = match folder.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>) {
            Ok(entries) => entries,
            Err(error) => {
                let error = Error::reading(error).in_file(folder.display());
                if prefix.is_empty() {
                    return Err(error);
                }
                jobs.push(job(prefix, folder, Some(error)));
                continue;
            }
        };
        for entry in entries {
            let (own, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
            if own.starts_with('.')
                || own.starts_with("~$")
                || LITTER.contains(&own.to_lowercase().as_str())
            {
                continue;
            }
            // A link to a folder could lead in a circle, and a pipe would never end. A broken link
            // is reported.
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                if !same_file::is_same_file(&path, out).unwrap_or(false) {
                    waiting.push((path, format!("{prefix}{own}/")));
                }
            } else if path.metadata().ok().is_none_or(|found| found.is_file()) {
                jobs.push(job(format!("{prefix}{own}"), path, None));
            }
        }
    }
    Ok(jobs)
}

fn without_extension(name: &str) -> &str {
    name.rsplit_once('.').filter(|(_, end)| !end.contains('/')).map_or(name, |(stem, _)| stem)
}

/// The path, with its last part cut to a length that leaves room for an ending.
fn shortened(name: &str) -> &str {
    let start = name.rfind('/').map_or(0, |slash| slash + 1);
    &name[..name.floor_char_boundary(start + LONGEST_STEM)]
}

/// Joins each old and new file that alone have one key.
fn join_by(jobs: Vec<Job>, key: fn(&str) -> String) -> Vec<Job> {
    let is_open =
        |job: &Job| job.trouble.is_none() && (job.files.old.is_none() || job.files.new.is_none());
    let (open, mut jobs): (Vec<_>, Vec<_>) = jobs.into_iter().partition(is_open);
    let mut groups: BTreeMap<String, Vec<Job>> = BTreeMap::new();
    open.into_iter().for_each(|job| groups.entry(key(&job.name)).or_default().push(job));
    for mut group in groups.into_values() {
        group.sort_by_key(|job| job.files.old.is_some());
        if let [new, old] = &mut group[..]
            && new.files.new.is_some()
            && old.files.old.is_some()
        {
            new.files.old = old.files.old.take();
            group.pop();
        }
        jobs.append(&mut group);
    }
    jobs
}

/// The jobs in the order of their names.
pub(super) fn jobs(roots: Pair<&Path>, out: &Path) -> Result<Vec<Job>, Error> {
    let refuse = |path: &Path, message: &str| {
        Err(Error::new(ErrorKind::Usage, message).in_file(path.display()))
    };
    let mut folders = Vec::new();
    for side in Side::BOTH {
        let found = roots[side]
            .metadata()
            .map_err(|error| Error::reading(error).in_file(roots[side].display()))?;
        if found.is_dir() && same_file::is_same_file(roots[side], out).unwrap_or(false) {
            return refuse(
                out,
                "the redlines would land among the inputs; choose another folder for them",
            );
        }
        folders.extend(found.is_dir().then_some(side));
    }
    let mut jobs = match folders[..] {
        [] => {
            return refuse(
                roots.new,
                "a batch needs a folder on one side; compare two files by themselves",
            );
        }
        [side] => {
            let (mut jobs, precedent) =
                (list(roots[side], out, side)?, roots[side.other()].canonicalize().ok());
            jobs.retain(|job| {
                job.files[side].as_ref().and_then(|path| path.canonicalize().ok()) != precedent
            });
            jobs.iter_mut()
                .for_each(|job| job.files[side.other()] = Some(roots[side.other()].to_owned()));
            jobs
        }
        _ => {
            let all = [list(roots.old, out, Side::Old)?, list(roots.new, out, Side::New)?].concat();
            let keys = [str::to_owned, str::to_lowercase, |name: &str| {
                without_extension(name).to_lowercase()
            }];
            keys.into_iter().fold(all, join_by)
        }
    };
    if jobs.is_empty() {
        return refuse(roots[folders[0]], "the folder has no files to compare; check the path");
    }
    jobs.sort_by(|a, b| (&a.name, &a.files).cmp(&(&b.name, &b.files)));
    // Some file systems do not tell upper case from lower.
    let mut taken = HashSet::new();
    for job in &mut jobs {
        let numbered = (2..).map(|number| format!("{} ({number})", shortened(&job.name)));
        let mut stems = [without_extension(&job.name), &job.name]
            .map(|name| shortened(name).to_owned())
            .into_iter()
            .chain(numbered);
        job.stem = stems.find(|stem| taken.insert(stem.to_lowercase())).unwrap_or_default();
    }
    Ok(jobs)
}
