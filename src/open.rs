//! Makes an [`Input`] of a file, in two steps: its own text, and then its scanned pages.

use std::path::Path;
use std::sync::Arc;

use onediff_model::Origin;

use crate::error::guarded;
use crate::readers::{self, Read};
use crate::{Error, Input, Options, files, scans};

impl Input {
    /// Reads a file.
    ///
    /// Scanned pages are recognised at once, and again when they are first compared with a version
    /// in another language. [`Options::ocr_language`] spares the second time.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Input, Error> {
        Input::begin(path.as_ref(), options)?.finish_alone(options)
    }

    /// Reads a file that is in memory, as [`open`](Self::open) does. Reports and errors call it
    /// `name`.
    pub fn from_bytes(name: &str, bytes: Vec<u8>, options: &Options) -> Result<Input, Error> {
        Input::begin_bytes(name, bytes, options)?.finish_alone(options)
    }

    /// Reads all of a file but its scanned pages.
    pub(crate) fn begin(path: &Path, options: &Options) -> Result<Input, Error> {
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        let input =
            files::load(path, &options.limits).and_then(|bytes| parse(&name, bytes, options));
        let input = input.map_err(|error| error.in_file(path.display()))?;
        Ok(Input { path: Some(path.to_owned()), ..input })
    }

    pub(crate) fn begin_bytes(
        name: &str,
        bytes: Vec<u8>,
        options: &Options,
    ) -> Result<Input, Error> {
        parse(name, bytes, options).map_err(|error| error.in_file(name))
    }

    /// Reads the scanned pages, in the language of the `other` version's text, and refuses a file
    /// that has no text.
    pub(crate) fn finish(self, other: &str, options: &Options) -> Result<Input, Error> {
        let name = self.name();
        guarded(|| scans::recognise(self, other, options)).map_err(|error| error.in_file(name))
    }

    fn finish_alone(self, options: &Options) -> Result<Input, Error> {
        let name = self.name();
        guarded(|| scans::recognise_alone(self, options)).map_err(|error| error.in_file(name))
    }
}

fn parse(name: &str, bytes: Vec<u8>, options: &Options) -> Result<Input, Error> {
    options.monitor.check()?;
    options.limits.check_file(bytes.len() as u64)?;
    let origin = Origin::new(name.to_owned(), files::sha256(&bytes));
    let Read { document, source, bytes, password } =
        guarded(|| readers::read(name, bytes, options))?;
    Ok(Input {
        document: Arc::new(document.with_origin(origin)),
        path: None,
        source: Arc::new(source),
        bytes,
        password,
        #[cfg(feature = "ocr")]
        scanned: None,
        #[cfg(feature = "ocr")]
        guess: None,
    })
}
