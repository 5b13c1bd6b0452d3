use std::time::Duration;

use onediff_model::{Cancelled, Exceeded};
use onediff_pages::Cause;

/// Why a scan could not be read. Each message reads on from the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The tesseract program cannot be started.
    #[error(
        "reading a scan needs tesseract; install it with `sudo apt install tesseract-ocr` or \
         `brew install tesseract`"
    )]
    NotInstalled,
    /// Tesseract lacks the data for this language.
    #[error(
        "tesseract has no data for the language `{0}`; install it with `sudo apt install \
         tesseract-ocr-{package}` or `brew install tesseract-lang`, or choose another",
        package = .0.replace('_', "-")
    )]
    NoLanguage(String),
    /// One image took longer than this.
    #[error(
        "recognising a page took more than {} seconds; scan it again with less noise, or raise \
         the limit",
        .0.as_secs()
    )]
    TimedOut(Duration),
    /// The recogniser reported a fault.
    #[error("the recogniser failed ({0}); check that it is installed properly")]
    Failed(String),
    /// The system could not run the recogniser.
    #[error("the recogniser failed ({0}); check that it is installed properly")]
    NotRun(#[source] Cause),
    /// A PNG, JPEG or TIFF file is cut short, or of a kind that is not read.
    #[error("the picture cannot be decoded ({0}); save it again as PNG or PDF")]
    Picture(String),
    /// The decoder of a PNG, JPEG or TIFF file reported a fault.
    #[error("the picture cannot be decoded ({0}); save it again as PNG or PDF")]
    Undecodable(#[source] Cause),
    /// A picture is larger than the limits allow.
    #[error(transparent)]
    Limit(#[from] Exceeded),
    /// The caller stopped the work.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// The kinds of [`Error`] that a caller tells apart, as a list that can be matched in full.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ErrorClass {
    /// The recogniser is missing, or failed.
    Recogniser,
    /// The recogniser lacks the language.
    Language,
    /// One image took too long.
    TimedOut,
    /// A picture cannot be decoded.
    Picture,
    /// A picture is larger than the limits allow.
    Limit(Exceeded),
    /// The caller stopped the work.
    Cancelled,
}

impl Error {
    /// The kind of this error.
    #[doc(hidden)]
    pub fn class(&self) -> ErrorClass {
        match self {
            Error::NotInstalled | Error::Failed(_) | Error::NotRun(_) => ErrorClass::Recogniser,
            Error::NoLanguage(_) => ErrorClass::Language,
            Error::TimedOut(_) => ErrorClass::TimedOut,
            Error::Picture(_) | Error::Undecodable(_) => ErrorClass::Picture,
            Error::Limit(exceeded) => ErrorClass::Limit(*exceeded),
            Error::Cancelled(_) => ErrorClass::Cancelled,
        }
    }

    pub(crate) fn undecodable(error: impl std::error::Error + Send + Sync + 'static) -> Self {
        Error::Undecodable(Cause::new(error))
    }

    pub(crate) fn not_run(error: std::io::Error) -> Self {
        Error::NotRun(Cause::new(error))
    }

    pub(crate) fn cut_short() -> Self {
        Error::Picture("it ends too early".into())
    }
}
