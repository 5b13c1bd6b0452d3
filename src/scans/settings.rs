//! What the caller chose about scans.

use std::sync::Arc;

use onediff_ocr::Recogniser;

/// Which pages are read from their pictures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Ocr {
    /// Those whose text cannot be read otherwise.
    #[default]
    Auto,
    /// All pages of every PDF.
    Always,
    /// None.
    Never,
}

#[derive(Clone, Default)]
pub(crate) struct Settings {
    pub mode: Ocr,
    pub language: Option<String>,
    pub recogniser: Option<Arc<dyn Recogniser>>,
}

impl std::fmt::Debug for Settings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Settings")
            .field("mode", &self.mode)
            .field("language", &self.language)
            .finish_non_exhaustive()
    }
}
