//! Why a stored change list could not be read back.

/// Why a stored change list could not be read back.
#[derive(Debug, thiserror::Error)]

pub enum StoredError {
    /// Its parts do not fit each other.
    #[error("this is not a whole onediff change list ({0}); compare the documents again")]
    Malformed(String),
    /// The parser refused it.
    #[error("this is not a whole onediff change list ({0}); compare the documents again")]
    Unparsed(#[source] serde_json::Error),
    /// It names a schema that this release does not know.
    #[error(
        "the change list has the schema {0:?}, which this release does not know; upgrade onediff"
    )]
    UnknownSchema(String),
    /// Its changes do not turn one of its documents into the other.
    #[error(
        "the change list fails verification ({0}); it was altered, so compare the documents again"
    )]
    Unverified(String),
}

pub(super) fn malformed(what: &str) -> StoredError {
    StoredError::Malformed(what.to_owned())
}
