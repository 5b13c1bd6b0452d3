//! The error of a selection or a focus.

/// Why a selection or a part of a document cannot be used. It says what to try.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SelectionError(pub(crate) String);
