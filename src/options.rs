//! How files are read and compared.

use std::ops::RangeInclusive;
use std::sync::Arc;

use onediff_compare::{Focus, Preset, Settings};
use onediff_convert::Converter;
use onediff_docx::Revisions;
use onediff_model::{Category, Monitor, NodeId, Omission, Progress};

use serde::Deserialize;

use crate::passwords::Passwords;
use crate::{Error, Limits};

/// How files are read and compared.
///
/// ```
/// use onediff::{Category, Options, Preset};
///
/// let options = Options::default().preset(Preset::Strict).report(Category::Formatting, false);
/// ```
///
/// It deserialises from `preset`, `show`, `hide`, `ignore`, `ignore_patterns`, `clause`, `pages`,
/// `whole`, `attachments`, `convert`, `passwords`, `revisions`, `limits`, `ocr` and `ocr_language`, each
/// optional. Any other name is an error.
///
/// ```
/// let json = r#"{"preset": "strict", "hide": ["formatting"], "limits": {"pages": 2000}}"#;
/// let options: onediff::Options = serde_json::from_str(json)?;
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Default, Deserialize)]
#[serde(try_from = "Chosen")]
pub struct Options {
    pub(crate) settings: Settings,
    pub(crate) focus: Focus,
    /// Whether a short text is compared with all of the other version.
    pub(crate) is_whole: bool,
    /// Whether the names and comments in the new file are kept from the changes.
    pub(crate) is_anonymous: bool,
    /// The names of the parts of e-mails to compare.
    pub(crate) mail_parts: Vec<String>,
    pub(crate) converter: Option<Arc<dyn Converter>>,
    pub(crate) passwords: Passwords,
    pub(crate) revisions: Revisions,
    pub(crate) limits: Limits,
    pub(crate) monitor: Monitor,
    pub(crate) scans: crate::scans::Settings,
}

impl Options {
    /// Chooses which categories of difference are reported. It undoes earlier calls of
    /// [`report`](Self::report).
    pub fn preset(self, preset: Preset) -> Self {
        Options { settings: self.settings.preset(preset), ..self }
    }

    /// Reports a category's differences as changes, or only counts them in the ledger.
    ///
    /// The words of comments, hidden text and properties are in no output unless their category is
    /// reported.
    pub fn report(self, category: Category, reported: bool) -> Self {
        Options { settings: self.settings.report(category, reported), ..self }
    }

    /// Leaves a kind of difference out of the changes and out of every redline. A Word redline then
    /// has its host's words there. Each output says how many there were.
    pub fn ignore(mut self, omission: Omission) -> Self {
        self.focus.omissions.push(omission);
        self
    }

    /// The same for the changes that lie within a match of a regular expression, in each version
    /// that has words there.
    pub fn ignore_pattern(mut self, pattern: &str) -> Result<Self, Error> {
        self.focus.add_pattern(pattern)?;
        Ok(self)
    }

    /// The same for all outside one clause, which is named by its number or heading: `14`,
    /// `Schedule 2`.
    pub fn clause(mut self, name: impl Into<String>) -> Self {
        self.focus.clause = Some(name.into());
        self
    }

    /// The same for all outside these pages of the new version, or of the old if only that has pages.
    pub fn pages(mut self, pages: RangeInclusive<u32>) -> Self {
        self.focus.pages = Some(pages);
        self
    }

    /// Compares a short plain text with all of the other version. By default, a clause that has one
    /// place there is compared only with that.
    pub fn whole(self, is_whole: bool) -> Self {
        Options { is_whole, ..self }
    }

    /// Adds a name to those by which the part of an e-mail is chosen: an attachment's, or `body`. By
    /// default it is the one document that is attached, or else the body.
    pub fn attachment(mut self, name: impl Into<String>) -> Self {
        self.mail_parts.push(name.into());
        self
    }

    /// Lets `.doc`, RTF and OpenDocument files be read, through a converter such as
    /// [`LibreOffice`](crate::LibreOffice). Without one they are refused, and no program is run.
    pub fn converter(self, converter: impl Converter + 'static) -> Self {
        Options { converter: Some(Arc::new(converter)), ..self }
    }

    /// The same options with nothing left out, for versions with their tracked changes accepted.
    pub(crate) fn unfocused(&self) -> Options {
        Options { revisions: Revisions::Accept, ..self.on_everything() }
    }

    /// The same options for one pair of several files, whose changes go by the files' names.
    pub(crate) fn among_several(&self) -> Options {
        Options { is_anonymous: true, ..self.on_everything() }
    }

    /// The same options for an original and one reviewer's copy of it.
    pub(crate) fn for_review(&self) -> Options {
        Options { settings: self.settings.clone().review(), ..self.among_several() }
    }

    /// The same options with nothing left out.
    pub(crate) fn on_everything(&self) -> Options {
        Options { focus: Focus::default(), is_whole: true, ..self.clone() }
    }

    /// Makes two blocks versions of each other, however little they share.
    pub fn pin(self, old: NodeId, new: NodeId) -> Self {
        Options { settings: self.settings.pin(old, new), ..self }
    }

    /// Keeps two blocks from being versions of each other, however much they share.
    pub fn unpin(self, old: NodeId, new: NodeId) -> Self {
        Options { settings: self.settings.unpin(old, new), ..self }
    }

    /// Adds a password for encrypted PDFs and Word files. Each file is opened by the first one that
    /// fits it.
    ///
    /// If an input needs a password, PDF and Word outputs need it too.
    pub fn password(mut self, password: impl Into<String>) -> Self {
        self.passwords.given.push(password.into());
        self
    }

    /// Calls `ask`, from any thread, for a file that none of the passwords opens, until it fits or
    /// `ask` gives none.
    ///
    /// `ask` gets the file's name, and how many of its answers for that file were wrong.
    pub fn ask_password(
        mut self,
        ask: impl Fn(&str, usize) -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        self.passwords.ask = Some(Arc::new(ask));
        self
    }

    /// What to do with the tracked changes that a Word file already has.
    pub fn revisions(self, revisions: Revisions) -> Self {
        Options { revisions, ..self }
    }

    /// Bounds the work that a file may cause.
    pub fn limits(self, limits: Limits) -> Self {
        Options { limits, ..self }
    }

    /// Calls `listener`, from any thread, as reading, recognising and comparing advance.
    pub fn on_progress(mut self, listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.monitor.listener = Some(Arc::new(listener));
        self
    }

    /// Ends the work with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled) once `is_cancelled`
    /// says so.
    ///
    /// It is asked, from any thread, at each page, stage and edited passage. Writing an output asks
    /// [`OutputOptions::cancel_when`](crate::OutputOptions::cancel_when) instead.
    ///
    /// ```
    /// use std::time::{Duration, Instant};
    ///
    /// let deadline = Instant::now() + Duration::from_secs(30);
    /// let options = onediff::Options::default().cancel_when(move || Instant::now() > deadline);
    /// ```
    pub fn cancel_when(mut self, is_cancelled: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        self.monitor.is_cancelled = Some(Arc::new(is_cancelled));
        self
    }
}

/// Leaves out the passwords.
impl std::fmt::Debug for Options {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Options")
            .field("settings", &self.settings)
            .field("focus", &self.focus)
            .field("is_whole", &self.is_whole)
            .field("mail_parts", &self.mail_parts)
            .field("revisions", &self.revisions)
            .field("limits", &self.limits)
            .field("scans", &self.scans)
            .finish_non_exhaustive()
    }
}

/// The options that a configuration names.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Chosen {
    preset: Preset,
    show: Vec<Category>,
    hide: Vec<Category>,
    ignore: Vec<Omission>,
    ignore_patterns: Vec<String>,
    clause: Option<String>,
    pages: Option<[u32; 2]>,
    whole: bool,
    attachments: Vec<String>,
    /// Whether LibreOffice may be run.
    convert: bool,
    /// Any value is taken here, since serde's refusal of a wrong one would quote it.
    passwords: serde_json::Value,
    revisions: Revisions,
    limits: Limits,
    #[cfg(feature = "ocr")]
    ocr: crate::scans::Ocr,
    #[cfg(feature = "ocr")]
    ocr_language: Option<String>,
}

impl TryFrom<Chosen> for Options {
    type Error = String;

    fn try_from(chosen: Chosen) -> Result<Self, Self::Error> {
        let mut options = Options::default()
            .preset(chosen.preset)
            .revisions(chosen.revisions)
            .limits(chosen.limits);
        for category in chosen.show {
            options = options.report(category, true);
        }
        for category in chosen.hide {
            options = options.report(category, false);
        }
        options = chosen.ignore.into_iter().fold(options.whole(chosen.whole), Options::ignore);
        for pattern in &chosen.ignore_patterns {
            options = options.ignore_pattern(pattern).map_err(|error| error.to_string())?;
        }
        if chosen.convert {
            options = options.converter(onediff_convert::LibreOffice::default());
        }
        options.mail_parts = chosen.attachments;
        options.focus.clause = chosen.clause;
        options.focus.pages = chosen.pages.map(|[first, last]| first..=last);
        let passwords: Option<Vec<String>> = serde_json::from_value(chosen.passwords)
            .or(Err("`passwords` must be a list of strings"))?;
        options.passwords.given = passwords.unwrap_or_default();
        #[cfg(feature = "ocr")]
        {
            options.scans.mode = chosen.ocr;
            options.scans.language = chosen.ocr_language;
        }
        Ok(options)
    }
}
