//! What combining and chaining share: naming and reading several files, and the forms of a
//! result.

use std::path::Path;

use rayon::prelude::*;

use crate::{Error, ErrorKind, Form, Input, Options};

pub(crate) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Fails with the error of the first file that has one. Scans are recognised in the language of the
/// longest text.
pub(crate) fn open(paths: Vec<&Path>, options: &Options) -> Result<Vec<Input>, Error> {
    let begun: Vec<_> = paths.par_iter().map(|path| Input::begin(path, options)).collect();
    let begun = begun.into_iter().collect::<Result<Vec<_>, _>>()?;
    let longest = begun
        .iter()
        .map(|input| input.document.clone())
        .max_by_key(|document| document.text().len());
    let sample = longest.as_ref().map_or("", |document| document.text());
    begun.into_iter().map(|input| input.finish(sample, options)).collect()
}

/// A blank name becomes `default`, and a repeated one gets a number.
pub(crate) fn distinct<'a>(wanted: impl Iterator<Item = &'a str>, default: &'a str) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for name in
        wanted.map(|name| Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or(default))
    {
        let mut choices =
            [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name} ({number})")));
        names.extend(choices.find(|choice| !names.contains(choice)));
    }
    names
}

pub(crate) fn form_of(path: &Path) -> Result<Form, Error> {
    let form = Form::of(path)
        .ok()
        .filter(|form| matches!(form, Form::Docx | Form::Pdf | Form::Html | Form::Json));
    form.ok_or_else(|| unsupported_form().in_file(path.display()))
}

pub(crate) fn unsupported_form() -> Error {
    let message = "this result is written as Word, PDF, HTML or JSON; end the name in .docx, .pdf, .html or .json";
    Error::new(ErrorKind::Usage, message)
}
