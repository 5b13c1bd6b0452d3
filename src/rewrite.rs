//! One Word file by itself: its tracked changes accepted or rejected, or the file cleaned.

use std::path::Path;
use std::sync::Arc;

use onediff_docx::{FileKind, Removed, Rewriter};
use onediff_model::{Warning, WarningKind};

use crate::decide::own_changes;
use crate::error::guarded;
use crate::{
    Decisions, Error, ErrorKind, Files, Form, Format, Input, Options, Output, OutputOptions,
    Redline, Selection, files, readers,
};

const ONLY_WORD: &str = "only Word files have tracked changes; give a .docx file";

/// What is done, and to which changes if not to all.
type Action<'s> = (Rewrite, Option<&'s Selection>);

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
    Ok(rewrite("", file.to_vec(), (Rewrite::Accept, None), None, options)?.0)
}

/// A Word file with every tracked change rejected. It needs the same password as before, if any.
pub fn reject(file: &[u8], options: &Options) -> Result<Vec<u8>, Error> {
    Ok(rewrite("", file.to_vec(), (Rewrite::Reject, None), None, options)?.0)
}

/// A Word file with some of its tracked changes accepted or rejected. The others stay tracked.
///
/// Numbers and clauses are those of [`tracked_changes`]. A selection of authors alone leaves all other
/// revisions just as they are.
pub fn resolve(
    file: &[u8],
    only: &Selection,
    accept: bool,
    options: &Options,
) -> Result<Vec<u8>, Error> {
    let action = if accept { Rewrite::Accept } else { Rewrite::Reject };
    Ok(rewrite("", file.to_vec(), (action, Some(only)), None, options)?.0)
}

/// The tracked changes of the Word file at `path`, as a comparison of it without and with them.
pub fn tracked_changes(path: impl AsRef<Path>, options: &Options) -> Result<Redline, Error> {
    let input = Input::open(path, &options.unfocused())?;
    if input.format() != Format::Docx {
        return Err(Error::new(ErrorKind::Unsupported, ONLY_WORD).in_file(input.name()));
    }
    let name = input.document().origin().map_or("", |origin| &origin.name);
    let mut redline = guarded(|| own_changes(name, input.bytes.clone(), options))?;
    if let Some(new) = &mut redline.inputs.new {
        (new.path, new.password) = (input.path, input.password);
    }
    Ok(redline)
}

/// A Word file with its tracked changes accepted, and without comments, properties, hidden text,
/// revision-session ids, unused bookmarks or custom XML that nothing shows. It needs the same
/// password as before, if any.
pub fn clean(file: &[u8], options: &Options) -> Result<Cleaned, Error> {
    let (bytes, Rewritten { removed, .. }) =
        rewrite("", file.to_vec(), (Rewrite::Clean, None), None, options)?;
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
    rewrite_into(path.as_ref(), out.as_ref(), (action, None), options)
}

/// As [`resolve`], from one path to another as [`rewrite_file`] does.
pub fn resolve_file(
    path: impl AsRef<Path>,
    out: impl AsRef<Path>,
    only: &Selection,
    accept: bool,
    options: &Options,
) -> Result<Rewritten, Error> {
    let action = if accept { Rewrite::Accept } else { Rewrite::Reject };
    rewrite_into(path.as_ref(), out.as_ref(), (action, Some(only)), options)
}

fn rewrite_into(
    path: &Path,
    out: &Path,
    action: Action,
    options: &Options,
) -> Result<Rewritten, Error> {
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

/// Decides some of a file's `own` changes, and tracks the others anew under their authors.
fn decide_own(
    own: Redline,
    only: &Selection,
    accept: bool,
    options: &Options,
) -> Result<Output, Error> {
    let decisions = match accept {
        true => Decisions::default().accept(only.clone()),
        false => Decisions::default().reject(only.clone()),
    };
    let decided = own.decide(&decisions, options)?;
    let mut output = decided.render(Form::Docx, &OutputOptions::default())?;
    let said =
        decided.warnings().iter().filter(|own| own.kind() != Some(WarningKind::DocxRevisions));
    output.warnings.extend(said.cloned());
    Ok(output)
}

fn rewrite(
    name: &str,
    file: Vec<u8>,
    (action, only): Action,
    kind: Option<FileKind>,
    options: &Options,
) -> Result<(Vec<u8>, Rewritten), Error> {
    options.limits.check_file(file.len() as u64)?;
    if !readers::is_word_file(&file)? {
        let message = match action {
            Rewrite::Clean => "only Word files can be cleaned; give a .docx file",
            _ => ONLY_WORD,
        };
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    guarded(|| {
        let (bytes, password) = options.passwords.decrypt_word(name, Arc::new(file))?;
        let mut word = Rewriter::open(bytes.to_vec(), &options.limits)?;
        let mut rewritten = Rewritten::default();
        let accept = action == Rewrite::Accept;
        match only {
            _ if action == Rewrite::Clean => rewritten.removed = word.clean()?,
            None => word.resolve(accept)?,
            Some(only) => match only.among_authors(&word.authors()?) {
                Some(authors) => word.resolve_authors(&authors?, accept)?,
                None => {
                    let output =
                        decide_own(own_changes(name, bytes, options)?, only, accept, options)?;
                    word = Rewriter::open(output.bytes, &options.limits)?;
                    rewritten.warnings = output.warnings;
                }
            },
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
