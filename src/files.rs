use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, ErrorKind, Limits};

/// Writes a set of outputs so that none is ever half written, and no input is overwritten.
///
/// Each is written beside its place, and [`commit`](Self::commit) renames them all. Dropping leaves nothing.
#[derive(Debug, Default)]
pub struct Files {
    inputs: Vec<PathBuf>,
    staged: Vec<(NamedTempFile, PathBuf)>,
}

impl Files {
    /// Starts a set that may not overwrite any of `inputs`.
    pub fn sparing(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Files {
            inputs: inputs.into_iter().map(|path| path.as_ref().to_owned()).collect(),
            staged: Vec::new(),
        }
    }

    /// Reads a whole file, with onediff's errors and limit on size.
    pub fn read(path: impl AsRef<Path>) -> Result<Vec<u8>, Error> {
        let path = path.as_ref();
        crate::input::load(path, &Limits::default()).map_err(|error| error.in_file(path.display()))
    }

    /// Refuses a path that is an input, under any name, or a folder.
    pub fn check(&self, path: &Path) -> Result<(), Error> {
        let message = if self.inputs.iter().any(|input| same_file::is_same_file(input, path).unwrap_or(false))
        {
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
        let path = path.as_ref();
        self.check(path)?;
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let write = || {
            let create = |name: &Path| std::fs::File::create_new(name);
            let folder = target.parent().unwrap_or(Path::new("."));
            let mut file = tempfile::Builder::new().prefix(".onediff-").make_in(folder, create)?;
            if let Ok(replaced) = target.metadata() {
                file.as_file().set_permissions(replaced.permissions())?;
            }
            file.write_all(bytes).map(|()| file)
        };
        let file = write().map_err(|error| Error::writing(error).in_file(path.display()))?;
        self.staged.push((file, target));
        Ok(())
    }

    /// Gives every staged file its name.
    pub fn commit(self) -> Result<(), Error> {
        self.staged.into_iter().try_for_each(|(file, path)| match file.persist(&path) {
            Ok(_) => Ok(()),
            Err(failure) => Err(Error::writing(failure.error).in_file(path.display())),
        })
    }
}
