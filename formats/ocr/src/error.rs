use std::time::Duration;

/// Why a scan could not be read. Each message reads on from the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The tesseract program cannot be started.
    #[error(
        "reading a scan needs tesseract; install it with `sudo apt install tesseract-ocr` or `brew install tesseract`"
    )]
    NotInstalled,
    /// Tesseract lacks the data for this language.
    #[error(
        "tesseract has no data for the language `{0}`; install it with `sudo apt install tesseract-ocr-{package}` or `brew install tesseract-lang`, or choose another with --ocr-lang",
        package = .0.replace('_', "-")
    )]
    NoLanguage(String),
    /// One image took longer than this.
    #[error("recognising a page took more than {} seconds; scan it again with less noise, or raise the limit with --ocr-seconds", .0.as_secs())]
    TimedOut(Duration),
    /// The recogniser reported a fault.
    #[error("the recogniser failed ({0}); check that it is installed properly")]
    Failed(String),
    /// A PNG, JPEG or TIFF file cannot be decoded.
    #[error("the picture cannot be decoded ({0}); save it again as PNG or PDF")]
    Picture(String),
    /// The PDF around the pictures cannot be read.
    #[doc(hidden)]
    #[error(transparent)]
    Pdf(#[from] onediff_pdf::Error),
}

impl From<onediff_model::Exceeded> for Error {
    fn from(exceeded: onediff_model::Exceeded) -> Self {
        onediff_pdf::Error::from(exceeded).into()
    }
}
