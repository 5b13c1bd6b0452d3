//! How files are read and compared.

use std::sync::Arc;

use onediff_compare::{Preset, Settings};
use onediff_docx::Revisions;
use onediff_model::{Category, Monitor, NodeId, Progress};

use serde::Deserialize;

use crate::Limits;
use crate::passwords::Passwords;

/// How files are read and compared.
///
/// ```
/// use onediff::{Category, Options, Preset};
///
/// let options = Options::default().preset(Preset::Strict).report(Category::Formatting, false);
/// ```
///
/// It deserialises from `preset`, `show`, `hide`, `passwords`, `revisions`, `limits`, `ocr` and
/// `ocr_language`, each optional. Any other name is an error.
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
    type Error = &'static str;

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
