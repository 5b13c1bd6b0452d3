//! The kinds of file that can be written.

use std::path::Path;
use std::str::FromStr;

use crate::{Error, ErrorKind};

/// What kind of file an output is.
///
/// ```
/// let form: onediff::Form = "pdf".parse()?;
/// assert_eq!(form.mime_type(), "application/pdf");
/// # Ok::<(), onediff::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Form {
    /// A Word file with tracked changes.
    Docx,
    /// A PDF in one of the [`View`](crate::View)s.
    Pdf,
    /// The change list, with both documents.
    Json,
    /// One web page, in the inline or the side-by-side [`View`](crate::View).
    Html,
    /// The table of changes, for a spreadsheet.
    Csv,
    /// The summary and the table of changes.
    Markdown,
}

impl Form {
    const ALL: [Form; 6] =
        [Form::Docx, Form::Pdf, Form::Json, Form::Html, Form::Csv, Form::Markdown];

    /// The form that a file name asks for.
    pub fn of(path: impl AsRef<Path>) -> Result<Form, Error> {
        let path = path.as_ref();
        path.extension().unwrap_or_default().to_string_lossy().parse().map_err(|_| {
            let message =
                "the name does not say what to write; end it in .docx, .pdf, .html, .json, .csv or .md";
            Error::new(ErrorKind::Usage, message).in_file(path.display())
        })
    }

    /// The end of a file name that asks for this form, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Form::Docx => "docx",
            Form::Pdf => "pdf",
            Form::Json => "json",
            Form::Html => "html",
            Form::Csv => "csv",
            Form::Markdown => "md",
        }
    }

    /// What to send as its `Content-Type`.
    pub fn mime_type(self) -> &'static str {
        match self {
            Form::Docx => "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
            Form::Pdf => "application/pdf",
            Form::Json => "application/json",
            Form::Html => "text/html; charset=utf-8",
            Form::Csv => "text/csv; charset=utf-8",
            Form::Markdown => "text/markdown; charset=utf-8",
        }
    }
}

/// Reads an [`extension`](Form::extension), in any case. `htm` is `html`.
impl FromStr for Form {
    type Err = Error;

    fn from_str(extension: &str) -> Result<Form, Error> {
        if extension.eq_ignore_ascii_case("htm") {
            return Ok(Form::Html);
        }
        let form =
            Form::ALL.into_iter().find(|form| extension.eq_ignore_ascii_case(form.extension()));
        form.ok_or_else(|| {
            let message =
                format!("{extension:?} is no form; write docx, pdf, html, json, csv or md");
            Error::new(ErrorKind::Usage, message)
        })
    }
}
