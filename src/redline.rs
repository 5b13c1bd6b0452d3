use std::ops::Deref;
use std::path::Path;

use onediff_compare::Comparison;
use onediff_docx::Revisions;
use onediff_model::{Pair, Side, Warning};

use crate::error::guarded;
use crate::passwords::Lock;
use crate::{
    Error, ErrorKind, Files, Form, Input, Options, Output, OutputOptions, output, pdf, scans,
};

/// A verified [`Comparison`], which it dereferences to, and the means to write it out.
#[derive(Clone, Debug)]
pub struct Redline {
    pub(crate) comparison: Comparison,
    inputs: Pair<Option<Input>>,
}

/// Compares two versions that were read already.
pub fn compare(old: &Input, new: &Input, options: &Options) -> Result<Redline, Error> {
    let mut inputs = Pair::new(old.clone(), new.clone());
    let compare = |documents| {
        Ok(onediff_compare::compare_monitored(documents, &options.settings, &options.monitor)?)
    };
    let comparison = guarded(|| {
        let mut comparison = scans::compare(&mut inputs, options, |inputs| {
            compare(inputs.as_ref().map(|input| input.document.clone()))
        })?;
        let against_old = |other| compare(Pair::new(inputs.old.document.clone(), other));
        if options.revisions == Revisions::Accept
            && let Some(rejected) = new.rejected(&options.limits)?
        {
            let inherited = old.rejected(&options.limits)?.map(against_old).transpose()?;
            comparison.audit(&against_old(rejected)?, inherited.as_ref());
        }
        Ok(comparison)
    })?;
    if !comparison.verification().passed {
        let message = "the comparison failed verification and was withheld; save both files again, and report this";
        return Err(Error::new(ErrorKind::Unverified, message));
    }
    Ok(Redline { comparison, inputs: inputs.map(Some) })
}

impl Redline {
    /// Reads a stored change list and verifies it again. It gives every output that does not need the inputs.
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

    /// Writes one output, in the form that its name asks for. Returns what could not be carried into it.
    pub fn save(
        &self,
        path: impl AsRef<Path>,
        options: &OutputOptions,
    ) -> Result<Vec<Warning>, Error> {
        output::save(
            self.files(),
            &[path],
            |path| Form::of(path),
            |form| self.render(form, options),
        )
    }

    /// Writes several outputs, or none if one fails. What could not be carried joins the comparison's warnings.
    pub fn save_all(
        &mut self,
        paths: &[impl AsRef<Path>],
        options: &OutputOptions,
    ) -> Result<(), Error> {
        let files = self.files();
        let render = |form| {
            self.render(form, options).inspect(|output| self.comparison.warn(&output.warnings))
        };
        output::save(files, paths, |path| Form::of(path), render).map(drop)
    }

    /// Makes an output in memory.
    pub fn render(&self, form: Form, options: &OutputOptions) -> Result<Output, Error> {
        let host = options.side.unwrap_or(Side::New);
        let lock = Lock::of(self.inputs[host].iter().chain(&self.inputs[host.other()]));
        let inputs = self.inputs.as_ref().map(Option::as_ref);
        guarded(|| {
            let written = match form {
                Form::Docx => onediff_docx::redline(
                    self,
                    inputs.map(|input| input?.docx()),
                    &options.for_word(),
                )?,
                Form::Pdf => pdf::render(
                    self,
                    inputs.map(|input| input?.pdf()),
                    lock.map(|lock| lock.password),
                    options,
                )?,
                Form::Html => (
                    onediff_report::html(self, options.layout(), options.audience()).into_bytes(),
                    Vec::new(),
                ),
                Form::Csv => (onediff_report::csv(self), Vec::new()),
                Form::Markdown => (onediff_report::markdown(self).into_bytes(), Vec::new()),
                Form::Json => (self.to_json(), Vec::new()),
            };
            Output::new(form, written, lock, options)
        })
    }

    /// The findings, the changed values and then the other changes, with ANSI colours.
    pub fn to_terminal(&self) -> String {
        onediff_report::terminal(self)
    }

    fn files(&self) -> Files {
        Files::sparing(
            self.inputs.old.iter().chain(&self.inputs.new).filter_map(|input| input.path.as_ref()),
        )
    }
}

impl Deref for Redline {
    type Target = Comparison;

    fn deref(&self) -> &Comparison {
        &self.comparison
    }
}
