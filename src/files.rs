//! Reads whole files, and writes outputs so that none is ever half written.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use sha2::{Digest, Sha256};

use crate::{Error, ErrorKind, Limits};

/// The temporary files of this process. Each is made, renamed and removed under this lock.
static TEMPORARY: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn temporary() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    TEMPORARY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Writes a set of outputs so that none is ever half written, and no input is overwritten.
///
/// Each is written beside its place, and [`commit`](Self::commit) renames them all. Dropping leaves
/// nothing.
#[derive(Default)]
pub struct Files {
    inputs: Vec<PathBuf>,
    /// Each temporary file, and its place.
    staged: Vec<(PathBuf, PathBuf)>,
    /// A device or a pipe cannot be replaced by renaming, so its bytes wait here.
    streamed: Vec<(PathBuf, Vec<u8>)>,
}

/// Leaves out the content, which would end up in logs.
impl std::fmt::Debug for Files {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Files")
            .field("inputs", &self.inputs)
            .field("staged", &self.staged)
            .finish_non_exhaustive()
    }
}

impl Files {
    /// Starts a set that may not overwrite any of `inputs`.
    pub fn sparing(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let inputs = inputs.into_iter().map(|path| path.as_ref().to_owned()).collect();
        Files { inputs, staged: Vec::new(), streamed: Vec::new() }
    }

    /// Reads a whole file, with onediff's errors and limit on size.
    #[doc(hidden)]
    pub fn read(path: impl AsRef<Path>) -> Result<Vec<u8>, Error> {
        load(path.as_ref(), &Limits::default())
    }

    /// Refuses a path that is an input, under any name, or a folder.
    #[doc(hidden)]
    pub fn check(&self, path: &Path) -> Result<(), Error> {
        let is_input = |input: &PathBuf| same_file::is_same_file(input, path).unwrap_or(false);
        // Telling files apart opens them, and opening a pipe waits for its other end.
        let message =
            if path.is_file() && self.inputs.iter().filter(|input| input.is_file()).any(is_input) {
                "the output would overwrite an input; choose another name"
            } else if path.is_dir() {
                "the output is a folder; name a file in it"
            } else {
                return Ok(());
            };
        Err(Error::new(ErrorKind::Usage, message).in_file(path.display()))
    }

    /// Writes `bytes` under a temporary name.
    pub fn stage(&mut self, path: impl AsRef<Path>, bytes: &[u8]) -> Result<(), Error> {
        self.stage_as(path.as_ref(), bytes, false)
    }

    /// With `is_confidential`, nobody but its owner can read the file, from the moment that it is
    /// made.
    #[doc(hidden)]
    pub fn stage_as(
        &mut self,
        path: &Path,
        bytes: &[u8],
        is_confidential: bool,
    ) -> Result<(), Error> {
        self.check(path)?;
        let replaced = path.metadata().ok();
        if replaced.as_ref().is_some_and(|found| !found.is_file()) {
            self.streamed.push((path.to_owned(), bytes.to_vec()));
            return Ok(());
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let written = self.create_beside(target, is_confidential).and_then(|mut file| {
            if let Some(replaced) = replaced.filter(|_| !is_confidential) {
                file.set_permissions(replaced.permissions())?;
            }
            file.write_all(bytes)
        });
        written.map_err(failed(path))
    }

    #[cfg_attr(not(unix), expect(unused_variables, reason = "only Unix has modes"))]
    fn create_beside(&mut self, target: PathBuf, is_confidential: bool) -> io::Result<File> {
        let mut options = File::options();
        options.write(true).create_new(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(
            &mut options,
            if is_confidential { 0o600 } else { 0o666 },
        );
        let (folder, mut temporary) = (target.parent().unwrap_or(Path::new(".")), temporary());
        let made = tempfile::Builder::new()
            .prefix(".onediff-")
            .make_in(folder, |name| options.open(name))?;
        let (file, name) = made.keep()?;
        temporary.insert(name.clone());
        self.staged.push((name, target));
        Ok(file)
    }

    /// Gives every staged file its name.
    pub fn commit(self) -> Result<(), Error> {
        self.streamed
            .iter()
            .try_for_each(|(path, bytes)| std::fs::write(path, bytes).map_err(failed(path)))?;
        let mut temporary = temporary();
        self.staged.iter().try_for_each(|(name, target)| {
            std::fs::rename(name, target).map_err(failed(target))?;
            temporary.remove(name);
            Ok(())
        })
    }

    /// Removes what every set of this process has staged, and calls `end` while none can stage or
    /// commit.
    ///
    /// It is for the thread that ends a process on a signal.
    pub fn abandon_all(end: impl FnOnce()) {
        let mut temporary = temporary();
        std::mem::take(&mut *temporary).iter().for_each(|name| _ = std::fs::remove_file(name));
        end();
    }
}

impl Drop for Files {
    fn drop(&mut self) {
        let mut temporary = temporary();
        let left = self.staged.iter().filter(|(name, _)| temporary.remove(name));
        left.for_each(|(name, _)| _ = std::fs::remove_file(name));
    }
}

fn failed(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::writing(error).in_file(path.display())
}

/// Stops one byte past the limit, which is enough to be refused.
pub(crate) fn load(path: &Path, limits: &Limits) -> Result<Vec<u8>, Error> {
    let read = || -> Result<Vec<u8>, Error> {
        let file = File::open(path).map_err(Error::reading)?;
        let size = file.metadata().map_err(Error::reading)?.len();
        limits.check_file(size)?;
        let mut bytes = Vec::with_capacity(size as usize);
        file.take(limits.file_bytes.saturating_add(1))
            .read_to_end(&mut bytes)
            .map_err(Error::reading)?;
        limits.check_file(bytes.len() as u64)?;
        Ok(bytes)
    };
    read().map_err(|error| error.in_file(path.display()))
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
