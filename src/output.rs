use std::path::Path;

use onediff_compare::{Side, Warning};
use onediff_report::Layout;

use crate::{Error, ErrorKind, Files, Paper};

/// What kind of file an output is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Form {
    /// A Word file with tracked changes.
    Docx,
    /// A PDF in one of the [`View`]s.
    Pdf,
    /// The change list, with both documents.
    Json,
    /// One web page, in the inline or the side-by-side [`View`].
    Html,
    /// The table of changes, for a spreadsheet.
    Csv,
    /// The summary and the table of changes.
    Markdown,
}

impl Form {
    const ALL: [Form; 6] = [Form::Docx, Form::Pdf, Form::Json, Form::Html, Form::Csv, Form::Markdown];

    /// The form that a file name asks for.
    pub fn of(path: impl AsRef<Path>) -> Result<Form, Error> {
        let path = path.as_ref();
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let named = Form::ALL.into_iter().find(|form| extension == form.extension());
        named.or((extension == "htm").then_some(Form::Html)).ok_or_else(|| {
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
}

/// How a PDF or web page shows the changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum View {
    /// On the pages of the PDF that was compared.
    Marked,
    /// In one text, set anew.
    Inline,
    /// In both texts, set anew beside each other.
    SideBySide,
}

/// How an output is drawn.
#[derive(Clone, Debug, Default)]
pub struct OutputOptions {
    pub(crate) view: Option<View>,
    pub(crate) author: Option<String>,
    pub(crate) date: Option<String>,
    pub(crate) side: Option<Side>,
    #[cfg_attr(not(feature = "typeset"), expect(dead_code))]
    pub(crate) paper: Paper,
    pub(crate) annotations_only: bool,
    pub(crate) changed_pages_only: bool,
}

impl OutputOptions {
    pub(crate) fn layout(&self) -> Layout {
        if self.view == Some(View::SideBySide) { Layout::SideBySide } else { Layout::Inline }
    }

    /// The default is [`View::Marked`] for a PDF whose new version is a PDF, and otherwise [`View::Inline`].
    pub fn view(self, view: View) -> Self {
        OutputOptions { view: Some(view), ..self }
    }

    /// The name on tracked changes and annotations. The default is `onediff`.
    pub fn author(self, author: impl Into<String>) -> Self {
        OutputOptions { author: Some(author.into()), ..self }
    }

    /// The date on tracked changes and annotations, as `2027-03-01` or in RFC 3339 form. The default is none.
    pub fn date(self, date: &str) -> Result<Self, Error> {
        let in_utc = |civil: jiff::civil::DateTime| jiff::tz::Offset::UTC.to_timestamp(civil);
        let moment =
            date.parse::<jiff::Timestamp>().or_else(|_| date.parse().and_then(in_utc)).map_err(|_| {
                Error::new(
                    ErrorKind::Usage,
                    format!("{date:?} is not a date; write 2027-03-01 or 2027-03-01T09:00:00Z"),
                )
            })?;
        Ok(OutputOptions { date: Some(format!("{moment:.0}")), ..self })
    }

    /// The version whose own pages are marked, or whose Word file holds the tracked changes. The default is the new.
    pub fn on(self, side: Side) -> Self {
        OutputOptions { side: Some(side), ..self }
    }

    /// The size of typeset pages. The default is A4.
    pub fn paper(self, paper: Paper) -> Self {
        OutputOptions { paper, ..self }
    }

    /// In a marked PDF, adds annotations and nothing else: no margin notes and no summary.
    pub fn annotations_only(self, annotations_only: bool) -> Self {
        OutputOptions { annotations_only, ..self }
    }

    /// In a marked PDF, leaves out the pages that have no mark.
    pub fn changed_pages_only(self, changed_pages_only: bool) -> Self {
        OutputOptions { changed_pages_only, ..self }
    }
}

/// A finished file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Output {
    /// Its content.
    pub bytes: Vec<u8>,
    /// What could not be carried into it.
    pub warnings: Vec<Warning>,
}

/// Writes every output or none, and gives their warnings.
pub(crate) fn save(
    mut files: Files,
    paths: &[impl AsRef<Path>],
    form_of: impl Fn(&Path) -> Result<Form, Error>,
    mut render: impl FnMut(Form) -> Result<Output, Error>,
) -> Result<Vec<Warning>, Error> {
    let forms = paths.iter().map(|path| Ok((form_of(path.as_ref())?, path.as_ref())));
    let (mut outputs, mut warnings) = (forms.collect::<Result<Vec<_>, Error>>()?, Vec::new());
    // Word and PDF files may fail to carry something, and the later outputs then say so.
    outputs.sort_by_key(|(form, _)| !matches!(form, Form::Docx | Form::Pdf));
    for (form, path) in outputs {
        let output = render(form).map_err(|error| error.in_file(path.display()))?;
        files.stage(path, &output.bytes)?;
        warnings.extend(output.warnings);
    }
    files.commit().map(|()| warnings)
}
