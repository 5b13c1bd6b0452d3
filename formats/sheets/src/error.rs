use onediff_model::{Cancelled, Exceeded};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why a workbook could not be read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file is cut short or corrupt.
    #[error("the workbook is damaged ({0}); open it in a spreadsheet program and save it again")]
    Damaged(String),
    /// An `.xls` or `.ods` file needs a password.
    #[error("the workbook needs a password, which only an .xlsx file can be given; save it as one")]
    Encrypted,
    /// It is a workbook of a kind that is not read.
    #[error("this is {0}; save it as .xlsx")]
    Unsupported(&'static str),
    /// It passes a limit.
    #[error(transparent)]
    Limit(#[from] Exceeded),
    /// The caller stopped the work.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

pub(crate) fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Damaged(cause.to_string())
}
