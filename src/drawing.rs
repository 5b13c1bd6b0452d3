//! Chooses the writer for each form and view of a redline.

use std::path::Path;

use onediff_model::{Side, Warning};

use crate::output::{Drawn, Writable, pdf};
use crate::{Error, Form, Input, OutputOptions, Redline, View, laid_out, paged, word};

/// Whether a PDF shows the changes on the pages of a Word file.
fn is_laid_out(redline: &Redline, options: &OutputOptions) -> bool {
    let is_word = redline.sources()[options.side.unwrap_or(Side::New)].is_some();
    let is_wanted = match options.view {
        None => options.changed_pages_only || laid_out::is_default(redline),
        view => view == Some(View::Marked),
    };
    is_word && is_wanted && !options.annotations_only
}

impl Writable for Redline {
    fn form_of(path: &Path) -> Result<Form, Error> {
        Form::of(path)
    }

    fn inputs(&self, options: &OutputOptions) -> Vec<&Input> {
        let host = options.side.unwrap_or(Side::New);
        self.inputs[host].iter().chain(&self.inputs[host.other()]).collect()
    }

    fn draw(
        &self,
        form: Form,
        password: Option<&str>,
        options: &OutputOptions,
    ) -> Result<Drawn, Error> {
        let (drawn, options) = &self.as_drawn(options);
        let bytes = match form {
            Form::Docx if options.plain_marks => return laid_out::plain_word_file(drawn, options),
            Form::Docx => return word::draw(drawn, options),
            Form::Pdf if options.view == Some(View::Pages) => {
                return paged::spreads(drawn, password, options);
            }
            Form::Html if options.view == Some(View::Pages) => return paged::html(drawn, options),
            Form::Pdf if is_laid_out(drawn, options) => {
                return laid_out::blackline(drawn, password, options);
            }
            Form::Pdf => {
                let sources = self.inputs.as_ref().map(|input| input.as_ref()?.pdf());
                return pdf::render(drawn, sources, password, options);
            }
            Form::Html => {
                onediff_report::html(drawn, options.layout(), options.audience(), &options.style)
                    .into_bytes()
            }
            Form::Csv => onediff_report::csv(self),
            Form::Markdown => onediff_report::markdown(self).into_bytes(),
            Form::Json => self.to_json(),
        };
        Ok((bytes, Vec::new()))
    }

    fn keep_warnings(&mut self, warnings: &[Warning]) {
        self.comparison.warn(warnings);
    }
}
