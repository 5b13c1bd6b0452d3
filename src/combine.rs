//! Several reviewers' copies of one original, in one result.

use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use onediff_compare::Combination;
use onediff_model::Warning;
use rayon::prelude::*;

use crate::error::guarded;
use crate::output::{self, Drawn, Writable};
use crate::{Error, ErrorKind, Form, Input, Options, Output, OutputOptions, compare, several};

/// A verified [`Combination`], which it dereferences to, and the means to write it out.
#[derive(Clone, Debug)]
pub struct Combined {
    combination: Combination,
    original: Input,
    copies: Vec<Input>,
}

/// Reads an original and its reviewers' copies, and combines them. Each reviewer is named after the
/// copy's file.
pub fn combine_files(
    original: impl AsRef<Path>,
    copies: &[impl AsRef<Path>],
    options: &Options,
) -> Result<Combined, Error> {
    let named: Vec<_> =
        copies.iter().map(|path| (several::stem(path.as_ref()), path.as_ref())).collect();
    combine_named_files(original, &named, options)
}

/// As [`combine_files`], with each reviewer's name beside the copy.
pub fn combine_named_files(
    original: impl AsRef<Path>,
    copies: &[(impl AsRef<str>, impl AsRef<Path>)],
    options: &Options,
) -> Result<Combined, Error> {
    let paths = [original.as_ref()].into_iter().chain(copies.iter().map(|(_, path)| path.as_ref()));
    let inputs = several::open(paths.collect(), options)?;
    let named: Vec<_> = copies.iter().map(|(name, _)| name.as_ref()).zip(&inputs[1..]).collect();
    combine(&inputs[0], &named, options)
}

/// Combines copies that were read already, each with its reviewer's name. A repeated name gets a
/// number.
///
/// ```
/// use onediff::{Input, Options};
///
/// let options = Options::default();
/// let read = |text: &str| Input::from_bytes("draft", text.into(), &options);
/// let original = read("Pay the fee within 30 days.")?;
/// let (legal, sales) = (read("Pay the fee within 60 days.")?, read("Pay the fee within 45 days.")?);
/// let combined = onediff::combine(&original, &[("Legal", &legal), ("Sales", &sales)], &options)?;
/// assert_eq!(combined.conflicts()[0].variants[1].text, "45 days");
/// # Ok::<(), onediff::Error>(())
/// ```
pub fn combine(
    original: &Input,
    copies: &[(&str, &Input)],
    options: &Options,
) -> Result<Combined, Error> {
    let names = several::distinct(copies.iter().map(|(name, _)| *name), "Reviewer");
    let options = Options { settings: options.settings.clone().review(), ..options.clone() };
    let compared: Vec<_> =
        copies.par_iter().map(|(_, copy)| compare(original, copy, &options)).collect();
    let comparisons = compared.into_iter().map(|redline| Ok(Arc::new(redline?.comparison)));
    let reviews = names.into_iter().zip(comparisons.collect::<Result<Vec<_>, Error>>()?).collect();
    let none =
        || Error::new(ErrorKind::Usage, "there is nothing to combine; give at least one copy");
    let combination = guarded(|| onediff_compare::combine(reviews).ok_or_else(none))?;
    if !combination.verification().passed {
        let message = "the combination failed verification and was withheld; compare each copy alone, and report this";
        return Err(Error::new(ErrorKind::Unverified, message));
    }
    Ok(Combined {
        combination,
        original: original.clone(),
        copies: copies.iter().map(|&(_, copy)| copy.clone()).collect(),
    })
}

impl Combined {
    /// The form that a file name asks for, if a combination can take it: Word, HTML or JSON.
    pub fn form_of(path: impl AsRef<Path>) -> Result<Form, Error> {
        several::form_of(path.as_ref())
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
    /// combination's warnings.
    pub fn save_all(
        &mut self,
        paths: &[impl AsRef<Path>],
        options: &OutputOptions,
    ) -> Result<(), Error> {
        output::save_all(self, paths, options)
    }

    /// Makes an output in memory. Of the options, the date and cleaning apply.
    pub fn render(&self, form: Form, options: &OutputOptions) -> Result<Output, Error> {
        output::render(self, form, options)
    }
}

impl Writable for Combined {
    fn form_of(path: &Path) -> Result<Form, Error> {
        several::form_of(path)
    }

    fn inputs(&self, _: &OutputOptions) -> Vec<&Input> {
        [&self.original].into_iter().chain(&self.copies).collect()
    }

    fn draw(&self, form: Form, _: Option<&str>, options: &OutputOptions) -> Result<Drawn, Error> {
        let bytes = match form {
            Form::Docx => {
                let original = self.original.docx();
                let copies: Vec<_> = self.copies.iter().map(Input::docx).collect();
                let settings = options.for_word();
                return Ok(onediff_docx::combined(
                    self,
                    original,
                    &copies,
                    &settings,
                    &options.monitor,
                )?);
            }
            Form::Html => onediff_report::combination_html(self, options.audience()).into_bytes(),
            Form::Json => self.to_json(),
            Form::Pdf | Form::Csv | Form::Markdown => return Err(several::unsupported_form()),
        };
        Ok((bytes, Vec::new()))
    }

    fn keep_warnings(&mut self, warnings: &[Warning]) {
        self.combination.warn(warnings);
    }
}

impl Deref for Combined {
    type Target = Combination;

    fn deref(&self) -> &Combination {
        &self.combination
    }
}
