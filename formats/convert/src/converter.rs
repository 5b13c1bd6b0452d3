//! What a converter is asked, and how it can fail.

use std::time::Duration;

/// A kind of file that is read by converting it to Word's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LegacyFormat {
    /// The binary `.doc` of Word 6 to 2003.
    Doc,
    /// Rich Text Format.
    Rtf,
    /// OpenDocument text, in a zip archive.
    Odt,
    /// OpenDocument text, in one XML file.
    FlatOdt,
}

impl LegacyFormat {
    /// Its name in running text.
    pub fn name(self) -> &'static str {
        match self {
            LegacyFormat::Doc => "an old Word file (.doc)",
            LegacyFormat::Rtf => "an RTF file",
            LegacyFormat::Odt | LegacyFormat::FlatOdt => "an OpenDocument text",
        }
    }
}

/// Turns a file into a `.docx` file.
pub trait Converter: Send + Sync {
    /// The bytes of the Word file. It should ask `is_cancelled` often.
    fn to_word(
        &self,
        file: &[u8],
        format: LegacyFormat,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Vec<u8>, ConvertError>;
}

/// Why a file was not converted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ConvertError {
    /// The program is not there.
    #[error(
        "it is read through LibreOffice, which is not installed; run `{INSTALL}`, or save the file as .docx"
    )]
    NotInstalled,
    /// The program ran, and made no Word file.
    #[error(
        "LibreOffice could not read it; check that it opens and that Writer is installed (`{INSTALL}`), or save it as .docx"
    )]
    Unreadable,
    /// The converter could not be run, for this reason.
    #[error("it could not be converted ({0}); save it as .docx")]
    Failed(String),
    /// The program was stopped after this time.
    #[error("converting it took more than {} seconds; save it as .docx, or allow more time", .0.as_secs())]
    TimedOut(Duration),
    /// The caller stopped the work.
    #[error("the work was cancelled")]
    Cancelled,
}

const INSTALL: &str = if cfg!(target_os = "macos") {
    "brew install --cask libreoffice"
} else if cfg!(windows) {
    "winget install TheDocumentFoundation.LibreOffice"
} else {
    "apt install libreoffice-writer"
};

impl From<std::io::Error> for ConvertError {
    fn from(error: std::io::Error) -> Self {
        ConvertError::Failed(error.to_string())
    }
}
