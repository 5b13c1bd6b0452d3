//! What combining and chaining share: naming and reading several files, and writing the three forms of a result.

use std::path::Path;

use onediff_compare::Warning;
use rayon::prelude::*;

use crate::{Error, ErrorKind, Files, Form, Input, Options, Output};

pub(crate) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Fails with the error of the first file that has one.
pub(crate) fn open(paths: Vec<&Path>, options: &Options) -> Result<Vec<Input>, Error> {
    paths.par_iter().map(|path| Input::open(path, options)).collect::<Vec<_>>().into_iter().collect()
}

/// A blank name becomes `default`, and a repeated one gets a number.
pub(crate) fn distinct<'a>(wanted: impl Iterator<Item = &'a str>, default: &'a str) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for name in wanted.map(|name| Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or(default)) {
        let mut choices =
            [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name} ({number})")));
        names.extend(choices.find(|choice| !names.contains(choice)));
    }
    names
}

pub(crate) fn form_of(path: &Path) -> Result<Form, Error> {
    let form = Form::of(path).ok().filter(|form| matches!(form, Form::Docx | Form::Html | Form::Json));
    form.ok_or_else(|| unsupported_form().in_file(path.display()))
}

pub(crate) fn unsupported_form() -> Error {
    let message = "this result is written as Word, HTML or JSON; end the name in .docx, .html or .json";
    Error::new(ErrorKind::Usage, message)
}

/// Writes every output or none, and gives their warnings. The Word file is made first, so that the others can
/// hold its warnings.
pub(crate) fn save(
    mut files: Files,
    paths: &[impl AsRef<Path>],
    mut render: impl FnMut(Form) -> Result<Output, Error>,
) -> Result<Vec<Warning>, Error> {
    let forms = paths.iter().map(|path| Ok((form_of(path.as_ref())?, path.as_ref())));
    let (mut outputs, mut warnings) = (forms.collect::<Result<Vec<_>, Error>>()?, Vec::new());
    outputs.sort_by_key(|(form, _)| *form != Form::Docx);
    for (form, path) in outputs {
        let output = render(form).map_err(|error| error.in_file(path.display()))?;
        files.stage(path, &output.bytes)?;
        warnings.extend(output.warnings);
    }
    files.commit().map(|()| warnings)
}
