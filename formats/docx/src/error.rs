use onediff_model::Cancelled;

/// The error of a library under this crate: zip, XML, I/O or encryption.
type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Why a Word file could not be read or written. The messages name no file; the caller knows it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The zip archive, or the XML in it, is broken.
    #[error("the Word file is damaged ({detail}); open it in Word and save it again")]
    Damaged {
        /// What is broken, and in which part.
        detail: String,
        /// The library's error, if a library found it.
        #[source]
        source: Option<Cause>,
    },
    /// A sound zip archive that holds no Word document.
    #[error("this zip archive is not a Word document; save the document as .docx")]
    NotWord,
    /// The file is encrypted, and no password was given.
    #[error("the file needs a password; give it")]
    PasswordNeeded,
    /// The file is encrypted with another password.
    #[error("the password does not open the file; check it and try again")]
    WrongPassword,
    /// The file is encrypted for a certificate or a rights-management service.
    #[error(
        "the file is locked by a certificate or a rights-management service; \
         save an unlocked copy"
    )]
    UnsupportedEncryption,
    /// An output that must need a password could not be given one.
    #[error("the Word file could not be encrypted, and was withheld ({0}); write a PDF instead")]
    NotEncrypted(#[source] Cause),
    /// The file is larger or deeper than [`Limits`](onediff_model::Limits) allow.
    #[error(transparent)]
    Limit(#[from] onediff_model::Exceeded),
    /// The file has tracked changes, and [`Revisions::Refuse`](crate::Revisions::Refuse) was asked
    /// for.
    #[error("the Word file has tracked changes of its own; accept or reject them first")]
    HasRevisions,
    /// The part with this name is an embedded document that may hold words which no page shows.
    #[error(
        "the embedded document {0} may hold hidden words, and cannot be cleaned; \
         open the file in Word and save it, which makes that part of its text"
    )]
    NotCleaned(String),
    /// There are more reviewers or steps than one Word redline can credit.
    #[error(
        "a Word redline holds at most {0} reviewers or steps; \
         give fewer files, or write HTML or JSON"
    )]
    TooManyAuthors(usize),
    /// The redline did not accept to the new file and reject to the old, so it was withheld.
    #[error(
        "the Word redline failed its proof ({detail}); \
         write a PDF or HTML redline instead, and report this"
    )]
    Proof {
        /// What differs, and where.
        detail: String,
        /// Why the redline could not be read back, if that is how it failed.
        #[source]
        source: Option<Cause>,
    },
    /// The caller's [`Monitor`](onediff_model::Monitor) asked for the work to stop.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Error {
    pub(crate) fn damaged(detail: impl Into<String>) -> Error {
        Error::Damaged { detail: detail.into(), source: None }
    }

    pub(crate) fn damaged_by(source: impl Into<Cause>) -> Error {
        let source = source.into();
        Error::Damaged { detail: source.to_string(), source: Some(source) }
    }

    pub(crate) fn unproven(detail: impl Into<String>) -> Error {
        Error::Proof { detail: detail.into(), source: None }
    }

    /// Names the part in which damage was found.
    pub(crate) fn in_part(self, name: &str) -> Error {
        match self {
            Error::Damaged { detail, source } => {
                Error::Damaged { detail: format!("{name}: {detail}"), source }
            }
            other => other,
        }
    }
}

pub(crate) type Result<T> = std::result::Result<T, Error>;
