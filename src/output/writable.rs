//! The one way in which a redline, a combination and a chain are drawn, protected and saved.

use std::path::Path;

use onediff_model::Warning;

use super::{Drawn, Form, Output, OutputOptions};
use crate::error::guarded;
use crate::passwords::Lock;
use crate::{Error, ErrorKind, Files, Input};

/// What differs between the kinds of result.
pub(crate) trait Writable {
    /// The form that a file name asks for, if this kind of result can take it.
    fn form_of(path: &Path) -> Result<Form, Error>;

    /// What it was made from. Of several passwords, outputs get that of the first input.
    fn inputs(&self, options: &OutputOptions) -> Vec<&Input>;

    /// Calls the writer of a form. Only a PDF is encrypted here, with `password`.
    fn draw(
        &self,
        form: Form,
        password: Option<&str>,
        options: &OutputOptions,
    ) -> Result<Drawn, Error>;

    /// Takes up an output's warnings, so that later outputs tell them.
    fn keep_warnings(&mut self, warnings: &[Warning]);
}

/// Makes one output in memory.
pub(crate) fn render(
    result: &impl Writable,
    form: Form,
    options: &OutputOptions,
) -> Result<Output, Error> {
    guarded(|| {
        options.monitor.check()?;
        let lock = Lock::of(result.inputs(options).into_iter());
        let drawn = result.draw(form, lock.map(|lock| lock.password), options)?;
        options.monitor.check()?;
        Output::new(form, drawn, lock, options)
    })
}

/// Writes one output, and gives its warnings.
pub(crate) fn save<W: Writable>(
    result: &W,
    path: &Path,
    options: &OutputOptions,
) -> Result<Vec<Warning>, Error> {
    let mut files = sparing_inputs(result, options);
    let warnings = stage(result, W::form_of(path)?, path, options, &mut files)?;
    files.commit()?;
    Ok(warnings)
}

/// Writes every output or none.
pub(crate) fn save_all<W: Writable>(
    result: &mut W,
    paths: &[impl AsRef<Path>],
    options: &OutputOptions,
) -> Result<(), Error> {
    let mut outputs = Vec::new();
    for path in paths {
        outputs.push((W::form_of(path.as_ref())?, path.as_ref()));
    }
    // Word and PDF files may fail to carry something, and the later outputs then say so.
    outputs.sort_by_key(|(form, _)| !matches!(form, Form::Docx | Form::Pdf));

    let mut files = sparing_inputs(result, options);
    for (form, path) in outputs {
        let warnings = stage(result, form, path, options, &mut files)?;
        result.keep_warnings(&warnings);
    }
    files.commit()
}

fn sparing_inputs(result: &impl Writable, options: &OutputOptions) -> Files {
    Files::sparing(result.inputs(options).into_iter().filter_map(|input| input.path.as_ref()))
}

fn stage(
    result: &impl Writable,
    form: Form,
    path: &Path,
    options: &OutputOptions,
    files: &mut Files,
) -> Result<Vec<Warning>, Error> {
    let output = render(result, form, options).map_err(|error| match error.kind() {
        // Writing may be the first to need some part of an input.
        ErrorKind::Damaged if form == Form::Docx => {
            let names: Vec<_> = result.inputs(options).into_iter().map(Input::name).collect();
            error.in_file(names.join(" or "))
        }
        _ => error.in_file(path.display()),
    })?;
    files.stage_as(path, &output.bytes, output.is_confidential)?;
    Ok(output.warnings)
}
