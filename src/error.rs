//! The one error that every call returns.

use std::panic::{AssertUnwindSafe, RefUnwindSafe, UnwindSafe, catch_unwind};
use std::sync::Arc;
use std::{fmt, io};

use onediff_model::{Cancelled, Exceeded, Limit};

/// Why a file could not be read, compared or written. It prints as the file, the cause and what to
/// try.
///
/// Where the system or a library under onediff found the fault, that is its
/// [`source`](std::error::Error::source). Two errors are equal if they are of one kind and print
/// alike.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    remedy: Option<Remedy>,
    file: Option<String>,
    message: String,
    origin: Option<Origin>,
}

/// The error that an [`Error`] was made from.
#[derive(Clone, Debug)]
enum Origin {
    /// The system's, which is the source itself.
    System(Arc<io::Error>),
    /// That of one of our own crates. It has the same message, so only its source is passed on.
    Own(Arc<dyn std::error::Error + Send + Sync>),
}

/// What went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The system could not read or write a file.
    Io,
    /// The file has no bytes.
    Empty,
    /// The file is of a kind that is not read, or needs a converter that is not there.
    Unsupported,
    /// The file is cut short or corrupt.
    Damaged,
    /// The file is encrypted, and no password opened it. [`Error::remedy`] says whether one would.
    Encrypted,
    /// The file has no text that can be read.
    NoText,
    /// A scan needs a recogniser or a language that is not installed, or the recogniser failed.
    Recogniser,
    /// The file passes one of the [`Limits`](crate::Limits), or a scanned page or a conversion took too long.
    Limit,
    /// The file has tracked changes, and [`Revisions::Refuse`](crate::Revisions::Refuse) was asked
    /// for.
    HasRevisions,
    /// The options, or the output's name, ask for something that cannot be done.
    Usage,
    /// A result failed its proof and was withheld.
    Unverified,
    /// The caller stopped the work, through [`Options::cancel_when`](crate::Options::cancel_when)
    /// or [`OutputOptions::cancel_when`](crate::OutputOptions::cancel_when).
    Cancelled,
    /// A fault of onediff or of a library under it.
    Internal,
}

/// What a caller can set differently so that the same call succeeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Remedy {
    /// The file needs a [password](crate::Options::password), and none was given.
    GivePassword,
    /// The file needs a password, and those that were given are wrong.
    CorrectPassword,
    /// The file passes this one of the [`Limits`](crate::Limits).
    RaiseLimit(Limit),
    /// The recogniser has no data for the language of a scan.
    ChooseOcrLanguage,
    /// The recogniser took too long over a page.
    AllowOcrMoreTime,
    /// Only the other version has pages to [mark](crate::OutputOptions::on).
    MarkOtherVersion,
    /// Neither version has pages to mark, but another [`View`](crate::View) can be set.
    ChooseInlineView,
    /// Name the part of an e-mail, with [`Options::attachment`](crate::Options::attachment).
    ChooseMailPart,
    /// The file can be read through a [converter](crate::Options::converter), and none was given.
    AllowConverter,
    /// The converter took too long.
    AllowConverterMoreTime,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Error { kind, remedy: None, file: None, message: message.into(), origin: None }
    }

    /// Passes on the error of one of our own crates.
    pub(crate) fn from_own(
        kind: ErrorKind,
        error: impl std::error::Error + Send + Sync + 'static,
    ) -> Self {
        let message = error.to_string();
        Error { origin: Some(Origin::Own(Arc::new(error))), ..Error::new(kind, message) }
    }

    fn from_system(error: io::Error, message: String) -> Self {
        Error {
            origin: Some(Origin::System(Arc::new(error))),
            ..Error::new(ErrorKind::Io, message)
        }
    }

    pub(crate) fn with_remedy(self, remedy: Remedy) -> Self {
        Error { remedy: Some(remedy), ..self }
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The setting that would help, if there is one. It tells a missing password from a wrong one.
    pub fn remedy(&self) -> Option<Remedy> {
        self.remedy
    }

    /// Which of the [`Limits`](crate::Limits) the file passed.
    pub fn limit(&self) -> Option<Limit> {
        if let Some(Remedy::RaiseLimit(limit)) = self.remedy { Some(limit) } else { None }
    }

    /// Whether a password, or another one, could open the file.
    pub(crate) fn wants_password(&self) -> bool {
        matches!(self.remedy, Some(Remedy::GivePassword | Remedy::CorrectPassword))
    }

    /// The file at fault, as the caller named it.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// Names the file at fault, unless one is named already.
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }

    pub(crate) fn reading(error: io::Error) -> Self {
        let message = match error.kind() {
            io::ErrorKind::NotFound => "there is no such file; check the path".to_owned(),
            io::ErrorKind::IsADirectory => "this is a folder; name a file in it".to_owned(),
            _ => format!("the file cannot be read ({error}); check the path and its permissions"),
        };
        Error::from_system(error, message)
    }

    pub(crate) fn writing(error: io::Error) -> Self {
        let advice = "check that its folder exists, is writable and has room";
        let cause = if error.kind() == io::ErrorKind::NotFound {
            "no such folder".to_owned()
        } else {
            error.kind().to_string()
        };
        Error::from_system(error, format!("the file cannot be written ({cause}); {advice}"))
    }
}

/// Keeps a panic on hostile input, ours or a dependency's, from reaching the caller.
pub(crate) fn guarded<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        let cause = cause.unwrap_or("unknown cause");
        Err(Error::new(
            ErrorKind::Internal,
            format!("onediff failed ({cause}); save the file again, and report this"),
        ))
    })
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.file {
            Some(file) => write!(f, "{file}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self.origin.as_ref()? {
            Origin::System(error) => Some(&**error),
            Origin::Own(error) => error.source(),
        }
    }
}

impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind && self.file == other.file && self.message == other.message
    }
}

impl Eq for Error {}

// The source is only ever read, so a panic cannot leave it half changed.
impl UnwindSafe for Error {}
impl RefUnwindSafe for Error {}

impl From<Exceeded> for Error {
    fn from(exceeded: Exceeded) -> Self {
        Error::from_own(ErrorKind::Limit, exceeded).with_remedy(Remedy::RaiseLimit(exceeded.limit))
    }
}

impl From<Cancelled> for Error {
    fn from(cancelled: Cancelled) -> Self {
        Error::from_own(ErrorKind::Cancelled, cancelled)
    }
}
