use onediff_pages::Cause;

/// Why a PDF could not be read or marked. Each message reads on from the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The file is broken beyond repair.
    #[error("the PDF is damaged ({0}); export or download it again")]
    Damaged(String),
    /// The marked file could not be written.
    #[error("the PDF is damaged (it cannot be written again: {0}); export or download it again")]
    Unwritable(#[source] Cause),
    /// The file is encrypted, and no password was given.
    #[error("the PDF needs a password; give it")]
    PasswordNeeded,
    /// The file is encrypted with another password.
    #[error("the password does not open the PDF; check it and try again")]
    WrongPassword,
    /// The file is encrypted for a certificate or a rights-management service.
    #[error(
        "the PDF is locked by a certificate or a rights-management service; save an unlocked copy"
    )]
    UnsupportedEncryption,
    /// An output that must need a password could not be given one.
    #[error("the PDF could not be encrypted, and was withheld ({0}); write a Word file instead")]
    NotEncrypted(#[source] Cause),
    /// No page has text that can be read.
    #[error(
        "the file has no text that can be read; if it is a scan, check that it is legible and \
         that OCR is on, in its language"
    )]
    NoText,
    /// The file is larger than the [`Limits`](onediff_model::Limits) allow.
    #[error(transparent)]
    Limit(#[from] onediff_model::Exceeded),
    /// The caller stopped the work.
    #[error(transparent)]
    Cancelled(#[from] onediff_model::Cancelled),
}

impl Error {
    pub(crate) fn unwritable(error: std::io::Error) -> Self {
        Error::Unwritable(Cause::new(error))
    }

    pub(crate) fn not_encrypted(
        error: impl Into<Box<dyn std::error::Error + Send + Sync>>,
    ) -> Self {
        Error::NotEncrypted(Cause::new(error))
    }
}
