//! A series of drafts, in one result.

use std::ops::Deref;
use std::path::Path;

use onediff_compare::Chain;
use onediff_model::Warning;
use rayon::prelude::*;

use crate::error::guarded;
use crate::output::{self, Drawn, Writable};
use crate::{Error, ErrorKind, Form, Input, Options, Output, OutputOptions, compare, several};

/// A verified [`Chain`], which it dereferences to, and the means to write it out.
#[derive(Clone, Debug)]
pub struct Chained {
    chain: Chain,
    inputs: Vec<Input>,
}

/// Reads two or more versions, the earliest first, and follows them. Each is named after its file.
pub fn chain_files(versions: &[impl AsRef<Path>], options: &Options) -> Result<Chained, Error> {
    let named: Vec<_> =
        versions.iter().map(|path| (several::stem(path.as_ref()), path.as_ref())).collect();
    chain_named_files(&named, options)
}

/// As [`chain_files`], with a name beside each version.
pub fn chain_named_files(
    versions: &[(impl AsRef<str>, impl AsRef<Path>)],
    options: &Options,
) -> Result<Chained, Error> {
    let inputs = several::open(versions.iter().map(|(_, path)| path.as_ref()).collect(), options)?;
    chain(&versions.iter().map(|(name, _)| name.as_ref()).zip(&inputs).collect::<Vec<_>>(), options)
}

/// Follows versions that were read already, each with its name. A repeated name gets a number.
///
/// ```
/// use onediff::{Input, Options};
///
/// let options = Options::default();
/// let read = |days| Input::from_bytes("draft", format!("Pay within {days} days.").into(), &options);
/// let drafts = [read(30)?, read(60)?, read(45)?];
/// let chain = onediff::chain(&[("Ours", &drafts[0]), ("Theirs", &drafts[1]), ("Agreed", &drafts[2])], &options)?;
/// assert_eq!(chain.values()[0].to_string(), "30 d → 60 d → 45 d");
/// assert_eq!(chain.version_of(&chain.net().changes()[0]), 2);
/// # Ok::<(), onediff::Error>(())
/// ```
pub fn chain(versions: &[(&str, &Input)], options: &Options) -> Result<Chained, Error> {
    let too_few =
        || Error::new(ErrorKind::Usage, "there is nothing to follow; give at least two versions");
    let last = versions.len().checked_sub(1).filter(|&last| last > 0).ok_or_else(too_few)?;
    let names = several::distinct(versions.iter().map(|(name, _)| *name), "Version");
    let options = &options.among_several();
    let pairs: Vec<_> = (0..last).map(|from| (from, from + 1)).chain([(0, last)]).collect();
    let compared: Vec<_> = pairs
        .par_iter()
        .map(|&(old, new)| compare(versions[old].1, versions[new].1, options))
        .collect();
    let mut steps = compared
        .into_iter()
        .map(|redline| Ok(redline?.comparison))
        .collect::<Result<Vec<_>, Error>>()?;
    let chain = guarded(|| {
        steps.pop().and_then(|net| onediff_compare::chain(names, steps, net)).ok_or_else(too_few)
    })?;
    Ok(Chained { chain, inputs: versions.iter().map(|&(_, input)| input.clone()).collect() })
}

impl Chained {
    /// The form that a file name asks for, if a chain can take it: Word, PDF, HTML or JSON.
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

    /// Writes several outputs, or none if one fails. What could not be carried joins the chain's
    /// warnings.
    pub fn save_all(
        &mut self,
        paths: &[impl AsRef<Path>],
        options: &OutputOptions,
    ) -> Result<(), Error> {
        output::save_all(self, paths, options)
    }

    /// Makes an output in memory. Of the options, the date, the view, the host and cleaning apply.
    pub fn render(&self, form: Form, options: &OutputOptions) -> Result<Output, Error> {
        output::render(self, form, options)
    }
}

impl Writable for Chained {
    fn form_of(path: &Path) -> Result<Form, Error> {
        several::form_of(path)
    }

    fn inputs(&self, _: &OutputOptions) -> Vec<&Input> {
        self.inputs.iter().rev().collect()
    }

    fn draw(
        &self,
        form: Form,
        password: Option<&str>,
        options: &OutputOptions,
    ) -> Result<Drawn, Error> {
        let bytes = match form {
            Form::Docx => {
                let sources: Vec<_> = self.inputs.iter().map(Input::docx).collect();
                return Ok(onediff_docx::chained(
                    self,
                    &sources,
                    &options.for_word(),
                    &options.monitor,
                )?);
            }
            Form::Html => onediff_report::chain_html(
                self,
                options.layout(),
                options.audience(),
                &options.style,
            )
            .into_bytes(),
            Form::Json => self.to_json(),
            Form::Pdf => return output::pdf::chain(self, password, options),
            Form::Csv | Form::Markdown => return Err(several::unsupported_form()),
        };
        Ok((bytes, Vec::new()))
    }

    fn keep_warnings(&mut self, warnings: &[Warning]) {
        self.chain.warn(warnings);
    }
}

impl Deref for Chained {
    type Target = Chain;

    fn deref(&self) -> &Chain {
        &self.chain
    }
}
