use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{fmt, io};

use onediff_model::{Exceeded, Limit};

/// Why a file could not be read, compared or written. It prints as the file, the cause and what to try.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    limit: Option<Limit>,
    /// Whether a password, or another one, could open the file.
    pub(crate) wants_password: bool,
    file: Option<String>,
    message: String,
}

/// What went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The system could not read or write a file.
    Io,
    /// The file has no bytes.
    Empty,
    /// The file is not Word, PDF or text, or is in an old form of them.
    Unsupported,
    /// The file is cut short or corrupt.
    Damaged,
    /// The file is encrypted, and no password opened it.
    Encrypted,
    /// The file has no text that can be read.
    NoText,
    /// A scan needs a recogniser or a language that is not installed, or the recogniser failed.
    Recogniser,
    /// The file passes one of the [`Limits`](crate::Limits), or a scanned page took too long.
    Limit,
    /// The file has tracked changes, and [`Revisions::Refuse`](crate::Revisions::Refuse) was asked for.
    HasRevisions,
    /// The options, or the output's name, ask for something that cannot be done.
    Usage,
    /// A result failed its proof and was withheld.
    Unverified,
    /// The caller stopped the work, through [`Options::cancel_when`](crate::Options::cancel_when).
    Cancelled,
    /// A fault of onediff or of a library under it.
    Internal,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Error { kind, limit: None, wants_password: false, file: None, message: message.into() }
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Which of the [`Limits`](crate::Limits) the file passed.
    pub fn limit(&self) -> Option<Limit> {
        self.limit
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
        Error::new(ErrorKind::Io, message)
    }

    pub(crate) fn writing(error: io::Error) -> Self {
        let advice = "check that its folder exists, is writable and has room";
        let cause = if error.kind() == io::ErrorKind::NotFound {
            "no such folder".to_owned()
        } else {
            error.kind().to_string()
        };
        Error::new(ErrorKind::Io, format!("the file cannot be written ({cause}); {advice}"))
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

impl std::error::Error for Error {}

impl From<Exceeded> for Error {
    fn from(exceeded: Exceeded) -> Self {
        Error { limit: Some(exceeded.limit), ..Error::new(ErrorKind::Limit, exceeded.to_string()) }
    }
}

impl From<onediff_docx::Error> for Error {
    fn from(error: onediff_docx::Error) -> Self {
        use onediff_docx::Error::*;
        let kind = match error {
            NotWord => ErrorKind::Unsupported,
            Limit(exceeded) => return exceeded.into(),
            HasRevisions => ErrorKind::HasRevisions,
            TooManyAuthors(_) => ErrorKind::Usage,
            Proof(_) => ErrorKind::Unverified,
            PasswordNeeded | WrongPassword | UnsupportedEncryption | NotEncrypted(_) => {
                ErrorKind::Encrypted
            }
            _ => ErrorKind::Damaged,
        };
        Error {
            wants_password: matches!(error, PasswordNeeded | WrongPassword),
            ..Error::new(kind, error.to_string())
        }
    }
}

impl From<onediff_pdf::Error> for Error {
    fn from(error: onediff_pdf::Error) -> Self {
        use onediff_pdf::Error::*;
        let kind = match error {
            Damaged(_) => ErrorKind::Damaged,
            NoText => ErrorKind::NoText,
            Limit(exceeded) => return exceeded.into(),
            Cancelled(_) => ErrorKind::Cancelled,
            _ => ErrorKind::Encrypted,
        };
        Error {
            wants_password: matches!(error, PasswordNeeded | WrongPassword),
            ..Error::new(kind, error.to_string())
        }
    }
}

impl From<onediff_compare::StoredError> for Error {
    fn from(error: onediff_compare::StoredError) -> Self {
        use onediff_compare::StoredError::*;
        let kind = match error {
            UnknownSchema(_) => ErrorKind::Unsupported,
            Unverified(_) => ErrorKind::Unverified,
            _ => ErrorKind::Damaged,
        };
        Error::new(kind, error.to_string())
    }
}

impl From<onediff_model::Cancelled> for Error {
    fn from(cancelled: onediff_model::Cancelled) -> Self {
        Error::new(ErrorKind::Cancelled, cancelled.to_string())
    }
}
