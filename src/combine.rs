//! Several reviewers' copies of one original, in one result.

use std::collections::HashSet;
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use onediff_compare::{Combination, Decisions, Selection};
use onediff_model::{Limits, Warning, WarningKind};
use rayon::prelude::*;

use crate::decide::own_changes;
use crate::error::guarded;
use crate::output::{self, Drawn, Writable};
use crate::{Error, ErrorKind, Form, Input, Options, Output, OutputOptions, compare, several};

/// A verified [`Combination`], which it dereferences to, and the means to write it out.
#[derive(Clone, Debug)]
pub struct Combined {
    combination: Combination,
    original: Input,
    copies: Vec<Input>,
    limits: Limits,
}

/// How one conflict is settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Choice {
    /// The variant at this position stays, and the others go.
    Variant(usize),
    /// All the variants go.
    Original,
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
    let options = options.for_review();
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
        limits: options.limits,
    })
}

impl Combined {
    /// The form that a file name asks for, if a combination can take it: Word, PDF, HTML or
    /// JSON.
    pub fn form_of(path: impl AsRef<Path>) -> Result<Form, Error> {
        several::form_of(path.as_ref())
    }

    /// The combination with some conflicts settled, each given by its id. The edits that were chosen
    /// stay tracked under their reviewers' names. `options` are those that it was made with.
    pub fn choose(
        &self,
        choices: &[(usize, Choice)],
        options: &Options,
    ) -> Result<Combined, Error> {
        let lost = self.lost_edits(choices)?;
        let reviewing = options.for_review();
        let mut copies = self.copies.clone();
        let mut warnings = Vec::new();
        for (reviewer, copy) in copies.iter_mut().enumerate() {
            let made = lost.iter().flat_map(|&edit| &self.edits()[edit].made_by);
            let changes = self.comparison(reviewer).changes();
            let own = made.filter(|(own, _)| *own == reviewer).map(|&(_, id)| &changes[id]);
            let rejected = Selection::of(own);
            if rejected.is_empty() {
                continue;
            }
            let decisions = Decisions::default().reject(rejected).accept(Selection::rest());
            let decided =
                compare(&self.original, copy, &reviewing)?.decide(&decisions, &reviewing)?;
            let together = decided
                .warnings()
                .iter()
                .filter(|own| own.kind() == Some(WarningKind::DecidedTogether));
            warnings.extend(together.map(|warning| warning.about(&self.reviewers()[reviewer])));
            *copy = decided.proposed().unwrap_or(copy).clone();
        }
        let named: Vec<_> = self.reviewers().iter().map(String::as_str).zip(&copies).collect();
        let mut combined = combine(&self.original, &named, options)?;
        combined.combination.warn(&warnings);
        Ok(combined)
    }

    /// The ids of the edits that are in a conflict, and not in the variant that was chosen for it.
    fn lost_edits(&self, choices: &[(usize, Choice)]) -> Result<Vec<usize>, Error> {
        let mut lost = Vec::new();
        let mut settled = HashSet::new();
        for &(id, choice) in choices {
            let refuse = |reason: String| {
                Error::new(ErrorKind::Usage, format!("conflict {}: {reason}", id.saturating_add(1)))
            };
            let count = self.conflicts().len();
            let conflict = self.conflicts().get(id);
            let conflict = conflict
                .ok_or_else(|| refuse(format!("there are only {count}; check its number")))?;
            if !settled.insert(id) {
                return Err(refuse("it is settled twice; choose once".to_owned()));
            }
            let kept = match choice {
                Choice::Original => &[][..],
                Choice::Variant(position) => {
                    let none = || {
                        refuse(format!(
                            "it has {} variants; choose one of them",
                            conflict.variants.len()
                        ))
                    };
                    &conflict.variants.get(position).ok_or_else(none)?.edits
                }
            };
            let all = conflict.variants.iter().flat_map(|variant| &variant.edits);
            lost.extend(all.filter(|edit| !kept.contains(edit)));
        }
        Ok(lost)
    }

    fn word_file(&self, options: &OutputOptions) -> Result<Drawn, Error> {
        let copies: Vec<_> = self.copies.iter().map(Input::docx).collect();
        let settings = options.for_word();
        Ok(onediff_docx::combined(
            self,
            self.original.docx(),
            &copies,
            &settings,
            &options.monitor,
        )?)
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

    fn draw(
        &self,
        form: Form,
        password: Option<&str>,
        options: &OutputOptions,
    ) -> Result<Drawn, Error> {
        let bytes = match form {
            Form::Docx => return self.word_file(options),
            Form::Pdf => {
                // The Word file has every edit in one text, each under its reviewers' names.
                let (word_file, warnings) = self.word_file(options)?;
                let all =
                    own_changes("", word_file.into(), &Options::default().limits(self.limits))?;
                let (bytes, more) = output::pdf::combination(self, &all, password, options)?;
                return Ok((bytes, [warnings, more].concat()));
            }
            Form::Html => onediff_report::combination_html(self, options.audience()).into_bytes(),
            Form::Json => self.to_json(),
            Form::Csv | Form::Markdown => return Err(several::unsupported_form()),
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
