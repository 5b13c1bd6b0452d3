/// Why a Word file could not be read or written. The messages name no file; the caller knows it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The zip archive, or the XML in it, is broken.
    #[error("the Word file is damaged ({0}); open it in Word and save it again")]
    Damaged(String),
    /// A sound zip archive that holds no Word document.
    #[error("this zip archive is not a Word document; save the document as .docx")]
    NotWord,
    /// The file is encrypted, and no password was given.
    #[error("the Word file needs a password; give it with --password")]
    PasswordNeeded,
    /// The file is encrypted with another password.
    #[error("the password does not open the Word file; check it and try again")]
    WrongPassword,
    /// The file is encrypted for a certificate or a rights-management service.
    #[error(
        "the Word file is locked by a certificate or a rights-management service; save an unlocked copy"
    )]
    UnsupportedEncryption,
    /// An output that must need a password could not be given one.
    #[error("the Word file could not be encrypted, and was withheld ({0}); write a PDF instead")]
    NotEncrypted(String),
    /// The file is larger or deeper than [`Limits`](onediff_model::Limits) allow.
    #[error(transparent)]
    Limit(#[from] onediff_model::Exceeded),
    /// The file has tracked changes, and [`Revisions::Refuse`](crate::Revisions::Refuse) was asked for.
    #[error("the Word file has tracked changes of its own; accept or reject them first")]
    HasRevisions,
    /// There are more reviewers or steps than one Word redline can credit.
    #[error(
        "a Word redline holds at most {0} reviewers or steps; give fewer files, or write HTML or JSON"
    )]
    TooManyAuthors(usize),
    /// The redline did not accept to the new file and reject to the old, so it was withheld.
    #[error(
        "the Word redline failed its proof ({0}); write a PDF or HTML redline instead, and report this"
    )]
    Proof(String),
}

pub(crate) type Result<T> = std::result::Result<T, Error>;
