//! The comparison of two versions.

use std::borrow::Cow;
use std::ops::Deref;
use std::path::Path;

use onediff_compare::{Comparison, with_printed_rows};
use onediff_docx::Revisions;
use onediff_model::{Change, Omission, Pair, Side, Warning};
use onediff_pages::PageRectangle;

use crate::error::guarded;
use crate::output;
use crate::{Error, ErrorKind, Form, Format, Input, Options, Output, OutputOptions, rounds, scans};

/// A verified [`Comparison`], which it dereferences to, and the means to write it out.
#[derive(Clone, Debug)]
pub struct Redline {
    pub(crate) comparison: Comparison,
    pub(crate) inputs: Pair<Option<Input>>,
}

/// Reads two files, each of any kind that can be an [`Input`], and compares them.
pub fn compare_files(
    old: impl AsRef<Path>,
    new: impl AsRef<Path>,
    options: &Options,
) -> Result<Redline, Error> {
    let (old, new) = (old.as_ref(), new.as_ref());
    let (old, new) = rayon::join(|| Input::begin(old, options), || Input::begin(new, options));
    finish_and_compare(old?, new?, options)
}

/// Compares two files that are in memory.
///
/// ```
/// let redline = onediff::compare_bytes(b"Pay within 30 days.", b"Pay within 60 days.", &Default::default())?;
/// let period = redline.changes()[0].new.as_ref().unwrap();
/// assert_eq!(period.value.as_deref(), Some("60 d"));
/// # Ok::<(), onediff::Error>(())
/// ```
pub fn compare_bytes(old: &[u8], new: &[u8], options: &Options) -> Result<Redline, Error> {
    compare_named_bytes(("old", old.to_vec()), ("new", new.to_vec()), options)
}

/// As [`compare_bytes`], with the name that reports and errors give each file.
pub fn compare_named_bytes(
    old: (&str, Vec<u8>),
    new: (&str, Vec<u8>),
    options: &Options,
) -> Result<Redline, Error> {
    let read = |(name, bytes)| Input::begin_bytes(name, bytes, options);
    let (old, new) = rayon::join(|| read(old), || read(new));
    finish_and_compare(old?, new?, options)
}

/// A scan is recognised in the language of the other file.
fn finish_and_compare(old: Input, new: Input, options: &Options) -> Result<Redline, Error> {
    let old = old.finish(new.document().text(), options)?;
    let new = new.finish(old.document().text(), options)?;
    compare(&old, &new, options)
}

/// Compares two versions that were read already.
pub fn compare(old: &Input, new: &Input, options: &Options) -> Result<Redline, Error> {
    if options.focus.pages.as_ref().is_some_and(|pages| pages.is_empty() || *pages.start() == 0) {
        let message = "those are no pages; count from 1, and give the first before the last";
        return Err(Error::new(ErrorKind::Usage, message));
    }
    let mut inputs = Pair::new(old.clone(), new.clone());
    // Among several files, each must be the same document in all its comparisons.
    #[cfg(feature = "sheets")]
    if !options.is_anonymous {
        inputs.old = old.facing(new, &options.limits)?;
    }
    let settings = options.settings.clone().allow_excerpt(may_be_excerpt(&inputs, options));
    let settings = settings.ignore_moves(options.focus.omissions.contains(&Omission::Moves));
    let compare =
        |documents| Ok(onediff_compare::compare_monitored(documents, &settings, &options.monitor)?);
    let comparison = guarded(|| {
        let mut comparison = scans::compare(&mut inputs, options, |inputs| {
            let documents = inputs.as_ref().map(|input| input.document.clone());
            compare(if options.is_anonymous { documents } else { with_printed_rows(documents) })
        })?;
        let against_old = |other| compare(Pair::new(inputs.old.document.clone(), other));
        if options.revisions == Revisions::Accept {
            rounds::audit(&mut comparison, Pair::new(old, new), &options.limits, against_old)?;
            rounds::credit(&mut comparison, new, options)?;
        }
        Ok(comparison.narrowed(&options.focus)?)
    })?;
    if !comparison.verification().passed {
        let message = "the comparison failed verification and was withheld; save both files again, and report this";
        return Err(Error::new(ErrorKind::Unverified, message));
    }
    Ok(Redline { comparison, inputs: inputs.map(Some) })
}

/// The shorter version, if it is plain text and no other part was asked for.
fn may_be_excerpt(inputs: &Pair<Input>, options: &Options) -> Option<Side> {
    let shorter =
        Side::BOTH.into_iter().min_by_key(|&side| inputs[side].document().text().len())?;
    let is_wanted = !options.is_whole && options.focus.clause.is_none();
    (is_wanted && inputs[shorter].format() == Format::Text).then_some(shorter)
}

impl Redline {
    /// The markup of the versions that are Word files.
    pub(crate) fn sources(&self) -> Pair<Option<&onediff_docx::Source>> {
        self.inputs.as_ref().map(|input| input.as_ref()?.docx())
    }

    /// The comparison and the options from which marks are drawn. Those of an excerpt are drawn on
    /// its agreement.
    pub(crate) fn as_drawn(&self, options: &OutputOptions) -> (Cow<'_, Redline>, OutputOptions) {
        let redline = match options.by_character {
            true => {
                Cow::Owned(Redline { comparison: self.by_character(), inputs: self.inputs.clone() })
            }
            false => Cow::Borrowed(self),
        };
        (redline, OutputOptions { side: options.side.or(self.excerpted()), ..options.clone() })
    }
    /// Reads a stored change list and verifies it again. It gives every output that does not need
    /// the inputs.
    ///
    /// Of the options, the limits on a file's size and on a document's nodes and text apply.
    pub fn from_json(json: &[u8], options: &Options) -> Result<Redline, Error> {
        options.limits.check_file(json.len() as u64)?;
        let comparison = guarded(|| Ok(Comparison::from_json(json)?))?;
        Side::BOTH
            .iter()
            .try_for_each(|&side| options.limits.check_document(comparison.document(side)))?;
        Ok(Redline { comparison, inputs: Pair::new(None, None) })
    }

    /// Writes one output, in the form that its name asks for. Returns what could not be carried
    /// into it.
    pub fn save(
        &self,
        path: impl AsRef<Path>,
        options: &OutputOptions,
    ) -> Result<Vec<Warning>, Error> {
        output::save(self, path.as_ref(), options)
    }

    /// Writes several outputs, or none if one fails. What could not be carried joins the
    /// comparison's warnings.
    pub fn save_all(
        &mut self,
        paths: &[impl AsRef<Path>],
        options: &OutputOptions,
    ) -> Result<(), Error> {
        output::save_all(self, paths, options)
    }

    /// Makes an output in memory.
    pub fn render(&self, form: Form, options: &OutputOptions) -> Result<Output, Error> {
        output::render(self, form, options)
    }

    /// The summary and the minor changes, with ANSI colours.
    pub fn to_terminal(&self) -> String {
        onediff_report::terminal(self)
    }

    /// Every change on a line of its own, after the number by which a [`Selection`](crate::Selection)
    /// names it, with ANSI colours.
    pub fn to_numbered_list(&self) -> String {
        onediff_report::numbered_list(self)
    }

    /// Where a change's words stand on the pages of one version: a rectangle for each line or
    /// picture, in reading order.
    ///
    /// There are none on a side without words, in a version without pages such as a Word file,
    /// for hidden text, or in a stored list.
    pub fn rectangles(&self, change: &Change, side: Side) -> Vec<PageRectangle> {
        match &self.inputs[side] {
            Some(input) if change.quote(side).is_some() && !change.story.is_private() => {
                input.rectangles(change.spans[side].clone())
            }
            _ => Vec::new(),
        }
    }
}

impl Deref for Redline {
    type Target = Comparison;

    fn deref(&self) -> &Comparison {
        &self.comparison
    }
}
