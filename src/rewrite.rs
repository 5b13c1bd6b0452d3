//! One Word file by itself: its tracked changes accepted or rejected, or the file cleaned.

use std::path::Path;
use std::sync::Arc;

use onediff_docx::{FileKind, Removed, Rewriter};
use onediff_model::{Warning, WarningKind};

use crate::error::guarded;
use crate::{Error, ErrorKind, Files, Form, Format, Options, files, readers};

/// What is done to a Word file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rewrite {
    /// See [`accept`].
    Accept,
    /// See [`reject`].
    Reject,
    /// See [`clean`].
    Clean,
}

/// What [`rewrite_file`] did beside saving.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Rewritten {
    /// What cleaning took out.
    pub removed: Removed,
    /// What could not be carried.
    pub warnings: Vec<Warning>,
}

/// A Word file that was cleaned.
#[derive(Clone)]
#[non_exhaustive]
pub struct Cleaned {
    /// Its content.
    pub bytes: Vec<u8>,
    /// What it no longer has.
    pub removed: Removed,
}

/// Leaves out the content, which would end up in logs.
impl std::fmt::Debug for Cleaned {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Cleaned")
            .field("bytes", &self.bytes.len())
            .field("removed", &self.removed)
            .finish()
    }
}

/// A Word file with every tracked change accepted. It needs the same password as before, if any.
pub fn accept(file: &[u8], options: &Options) -> Result<Vec<u8>, Error> {
    Ok(rewrite("", file.to_vec(), Rewrite::Accept, None, options)?.0)
}

/// A Word file with every tracked change rejected. It needs the same password as before, if any.
pub fn reject(file: &[u8], options: &Options) -> Result<Vec<u8>, Error> {
    Ok(rewrite("", file.to_vec(), Rewrite::Reject, None, options)?.0)
}

/// A Word file with its tracked changes accepted, and without comments, properties, hidden text,
/// revision-session ids, unused bookmarks or custom XML that nothing shows. It needs the same
/// password as before, if any.
pub fn clean(file: &[u8], options: &Options) -> Result<Cleaned, Error> {
    let (bytes, Rewritten { removed, .. }) =
        rewrite("", file.to_vec(), Rewrite::Clean, None, options)?;
    Ok(Cleaned { bytes, removed })
}

/// Rewrites the Word file at `path` into `out`, as the kind of file that `out` is named as: a
/// template or a file with macros becomes a plain document under a `.docx` name.
pub fn rewrite_file(
    path: impl AsRef<Path>,
    out: impl AsRef<Path>,
    action: Rewrite,
    options: &Options,
) -> Result<Rewritten, Error> {
    let (path, out) = (path.as_ref(), out.as_ref());
    if Form::of(out).is_ok_and(|form| form != Form::Docx) {
        let message = "the result is a Word file; end the name in .docx";
        return Err(Error::new(ErrorKind::Usage, message).in_file(out.display()));
    }
    let kind = FileKind::of(&out.extension().unwrap_or_default().to_string_lossy().to_lowercase());
    let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
    let (bytes, rewritten) =
        rewrite(&name, files::load(path, &options.limits)?, action, kind, options)
            .map_err(|error| error.in_file(path.display()))?;
    let mut files = Files::sparing([path]);
    files.stage(out, &bytes)?;
    files.commit().map(|()| rewritten)
}

fn rewrite(
    name: &str,
    file: Vec<u8>,
    action: Rewrite,
    kind: Option<FileKind>,
    options: &Options,
) -> Result<(Vec<u8>, Rewritten), Error> {
    options.limits.check_file(file.len() as u64)?;
    if readers::format_of("", &file)? != Format::Docx {
        let message = match action {
            Rewrite::Clean => "only Word files can be cleaned; give a .docx file",
            _ => "only Word files have tracked changes; give a .docx file",
        };
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    guarded(|| {
        let (bytes, password) = options.passwords.decrypt_word(name, Arc::new(file))?;
        let mut word = Rewriter::open(Arc::unwrap_or_clone(bytes), &options.limits)?;
        let mut rewritten = Rewritten::default();
        match action {
            Rewrite::Accept | Rewrite::Reject => word.resolve(action == Rewrite::Accept)?,
            Rewrite::Clean => rewritten.removed = word.clean()?,
        }
        if let Some(kind) = kind
            && word.set_kind(kind)?
        {
            let message = "the macros were left out, since a file of this name can have none; name it .docm to keep them";
            rewritten.warnings.push(Warning::of(WarningKind::DocxNotCarried, message));
        }
        let bytes = match password {
            Some(password) => onediff_docx::encrypt(&word.save()?, &password)?,
            None => word.save()?,
        };
        Ok((bytes, rewritten))
    })
}
