//! How an output is drawn.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use onediff_docx::RedlineOptions;
use onediff_model::{HouseStyle, Monitor, Progress, Side};
use onediff_pdf::MarkOptions;
use onediff_report::{Audience, Layout, Paper};
use serde::Deserialize;

use crate::{Error, ErrorKind};

/// How a PDF or web page shows the changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum View {
    /// On the pages of the PDF that was compared, or in the Word file's own layout.
    Marked,
    /// In one text, set anew.
    Inline,
    /// In both texts, set anew beside each other.
    SideBySide,
    /// On both versions' own pages, beside each other.
    Pages,
}

/// How an output is drawn.
///
/// It deserialises from the names of its methods, each optional. Any other name is an error.
///
/// ```
/// let json = r#"{"view": "side-by-side", "author": "Legal", "date": "2027-03-01", "on": "old"}"#;
/// let options: onediff::OutputOptions = serde_json::from_str(json)?;
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Chosen")]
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
    pub(crate) by_character: bool,
    pub(crate) plain_marks: bool,
    pub(crate) style: HouseStyle,
    pub(crate) monitor: Monitor,
}

impl OutputOptions {
    pub(crate) fn layout(&self) -> Layout {
        if matches!(self.view, Some(View::SideBySide | View::Pages)) {
            Layout::SideBySide
        } else {
            Layout::Inline
        }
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

    pub(crate) fn for_marking(&self, password: Option<&str>) -> MarkOptions {
        let mut settings = MarkOptions::default();
        settings.password = password.map(str::to_owned);
        settings.clean = self.clean;
        settings.author = self.author.clone().unwrap_or_default();
        settings.date = self.date.clone();
        settings.annotations_only = self.annotations_only;
        settings.changed_pages_only = self.changed_pages_only;
        settings.style = self.style.clone();
        settings
    }

    /// The colours, lines, legend and cover of PDFs and web pages, and the look of
    /// [plain marks](Self::plain_marks).
    pub fn style(self, style: HouseStyle) -> Self {
        OutputOptions { style, ..self }
    }

    /// In a Word redline, shows the changes as formatting, which nobody can accept or reject.
    pub fn plain_marks(self, plain_marks: bool) -> Self {
        OutputOptions { plain_marks, ..self }
    }

    /// Makes the copy for the other side.
    ///
    /// A Word redline then has no comments, properties, hidden text, revision-session ids, unused
    /// bookmarks or custom XML that nothing shows. A PDF or web page has only a legend and counts
    /// beside the text, and no file names.
    pub fn clean(self, clean: bool) -> Self {
        OutputOptions { clean, ..self }
    }

    /// Marks only the characters that differ in a replaced word. A PDF's own pages are still marked
    /// by word.
    pub fn by_character(self, by_character: bool) -> Self {
        OutputOptions { by_character, ..self }
    }

    /// The default is [`View::Marked`] for a PDF of two Word files or of a new PDF, and otherwise
    /// [`View::Inline`].
    pub fn view(self, view: View) -> Self {
        OutputOptions { view: Some(view), ..self }
    }

    /// The name on annotations, and on the tracked changes that the new file does not track under a
    /// name of its own. The default is `onediff`.
    pub fn author(self, author: impl Into<String>) -> Self {
        OutputOptions { author: Some(author.into()), ..self }
    }

    /// The date on tracked changes and annotations, as `2027-03-01` or in RFC 3339 form. The
    /// default is none.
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

    /// The version whose own pages are marked, or whose Word file holds the tracked changes. The
    /// default is the new.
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

    /// Calls `listener`, from any thread, as a PDF or Word output advances.
    pub fn on_progress(mut self, listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.monitor.listener = Some(Arc::new(listener));
        self
    }

    /// Ends the drawing with [`ErrorKind::Cancelled`] once `is_cancelled` says so. No file is then
    /// written.
    ///
    /// It is asked, from any thread, before and after each output, and all through a PDF or Word
    /// file.
    pub fn cancel_when(mut self, is_cancelled: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        self.monitor.is_cancelled = Some(Arc::new(is_cancelled));
        self
    }
}

// Its callbacks are the caller's own, and are only ever called.
impl UnwindSafe for OutputOptions {}
impl RefUnwindSafe for OutputOptions {}

/// The options that a configuration names.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Chosen {
    view: Option<View>,
    author: Option<String>,
    date: Option<String>,
    on: Option<Side>,
    paper: Paper,
    annotations_only: bool,
    changed_pages_only: bool,
    clean: bool,
    by_character: bool,
    plain_marks: bool,
    style: HouseStyle,
}

impl TryFrom<Chosen> for OutputOptions {
    type Error = Error;

    fn try_from(chosen: Chosen) -> Result<Self, Error> {
        let options = OutputOptions {
            view: chosen.view,
            author: chosen.author,
            side: chosen.on,
            paper: chosen.paper,
            annotations_only: chosen.annotations_only,
            changed_pages_only: chosen.changed_pages_only,
            clean: chosen.clean,
            by_character: chosen.by_character,
            plain_marks: chosen.plain_marks,
            style: chosen.style,
            ..OutputOptions::default()
        };
        match chosen.date {
            Some(date) => options.date(&date),
            None => Ok(options),
        }
    }
}
