use std::path::Path;

use onediff_docx::RedlineOptions;
use onediff_model::{Side, Warning, WarningKind};
use onediff_report::{Audience, Layout};

use crate::passwords::Lock;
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
    const ALL: [Form; 6] =
        [Form::Docx, Form::Pdf, Form::Json, Form::Html, Form::Csv, Form::Markdown];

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
    pub(crate) clean: bool,
}

impl OutputOptions {
    pub(crate) fn layout(&self) -> Layout {
        if self.view == Some(View::SideBySide) { Layout::SideBySide } else { Layout::Inline }
    }

    pub(crate) fn audience(&self) -> Audience {
        if self.clean { Audience::Them } else { Audience::Us }
    }

    pub(crate) fn for_word(&self) -> RedlineOptions {
        let mut settings = RedlineOptions::default();
        settings.author = self.author.clone().unwrap_or(settings.author);
        settings.date = self.date.clone();
        settings.host = self.side.unwrap_or(Side::New);
        settings.clean = self.clean;
        settings
    }

    /// Makes the copy for the other side.
    ///
    /// A Word redline then has no comments, properties, hidden text, revision-session ids, unused bookmarks or custom
    /// XML that nothing shows. A PDF or web page has only a legend and counts beside the text, and no file names.
    pub fn clean(self, clean: bool) -> Self {
        OutputOptions { clean, ..self }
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
        let moment = date
            .parse::<jiff::Timestamp>()
            .or_else(|_| date.parse().and_then(in_utc))
            .map_err(|_| {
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
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Output {
    /// Its content.
    pub bytes: Vec<u8>,
    /// What could not be carried into it.
    pub warnings: Vec<Warning>,
    /// Whether it holds, unencrypted, words of an input that needs a password. Saving makes such a file readable by
    /// its owner only.
    pub is_confidential: bool,
}

/// Leaves out the content, which would end up in logs.
impl std::fmt::Debug for Output {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Output")
            .field("bytes", &self.bytes.len())
            .field("warnings", &self.warnings.len())
            .field("is_confidential", &self.is_confidential)
            .finish()
    }
}

impl Output {
    /// Protects what a writer made as its inputs are protected. A PDF comes encrypted from its writer.
    pub(crate) fn new(
        form: Form,
        (mut bytes, mut warnings): (Vec<u8>, Vec<Warning>),
        lock: Option<Lock<'_>>,
        options: &OutputOptions,
    ) -> Result<Output, Error> {
        let extension = form.extension();
        if options.clean && matches!(form, Form::Json | Form::Csv | Form::Markdown) {
            let message = format!(
                "the .{extension} output has no clean form, and holds the findings; do not send it"
            );
            warnings.push(Warning::of(WarningKind::OutputNotCleaned, message));
        }
        let is_confidential = lock.is_some() && !matches!(form, Form::Docx | Form::Pdf);
        if is_confidential {
            let message = format!(
                "an input needs a password, which a .{extension} file cannot have; it is saved for its owner only"
            );
            warnings.push(Warning::of(WarningKind::OutputNotEncrypted, message));
        } else if let Some(lock) = lock {
            warnings.extend(lock.notice());
            if form == Form::Docx {
                bytes = onediff_docx::encrypt(&bytes, lock.password)?;
            }
        }
        Ok(Output { bytes, warnings, is_confidential })
    }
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
        files.stage_as(path, &output.bytes, output.is_confidential)?;
        warnings.extend(output.warnings);
    }
    files.commit().map(|()| warnings)
}
