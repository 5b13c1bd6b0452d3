//! Sorts the errors of the crates under this one. No match has a catch-all arm, so that a new
//! variant must be given its kind.

use onediff_compare::{SelectionError, StoredError};
use onediff_convert::ConvertError;
use onediff_docx::Error as WordError;
use onediff_pdf::Error as PdfError;

use crate::error::{Error, ErrorKind, Remedy};

impl From<WordError> for Error {
    fn from(error: WordError) -> Self {
        let kind = match error {
            WordError::Limit(exceeded) => return exceeded.into(),
            WordError::PasswordNeeded => return locked(error, Remedy::GivePassword),
            WordError::WrongPassword => return locked(error, Remedy::CorrectPassword),
            WordError::UnsupportedEncryption | WordError::NotEncrypted(_) => ErrorKind::Encrypted,
            WordError::Damaged { .. } => ErrorKind::Damaged,
            WordError::NotWord | WordError::NotCleaned(_) => ErrorKind::Unsupported,
            WordError::HasRevisions => ErrorKind::HasRevisions,
            WordError::TooManyAuthors(_) => ErrorKind::Usage,
            WordError::Proof { .. } => ErrorKind::Unverified,
            WordError::Cancelled(_) => ErrorKind::Cancelled,
        };
        Error::from_own(kind, error)
    }
}

impl From<ConvertError> for Error {
    fn from(error: ConvertError) -> Self {
        let kind = match error {
            ConvertError::TimedOut(_) => {
                return Error::from_own(ErrorKind::Limit, error)
                    .with_remedy(Remedy::AllowConverterMoreTime);
            }
            ConvertError::NotInstalled => ErrorKind::Unsupported,
            ConvertError::Unreadable => ErrorKind::Damaged,
            ConvertError::Failed(_) => ErrorKind::Io,
            ConvertError::Cancelled => ErrorKind::Cancelled,
        };
        Error::from_own(kind, error)
    }
}

#[cfg(feature = "sheets")]
impl From<onediff_sheets::Error> for Error {
    fn from(error: onediff_sheets::Error) -> Self {
        use onediff_sheets::Error as SheetError;
        let kind = match error {
            SheetError::Limit(exceeded) => return exceeded.into(),
            SheetError::Damaged(_) => ErrorKind::Damaged,
            SheetError::Encrypted => ErrorKind::Encrypted,
            SheetError::Unsupported(_) => ErrorKind::Unsupported,
            SheetError::Cancelled(_) => ErrorKind::Cancelled,
        };
        Error::from_own(kind, error)
    }
}

impl From<SelectionError> for Error {
    fn from(error: SelectionError) -> Self {
        Error::from_own(ErrorKind::Usage, error)
    }
}

impl From<PdfError> for Error {
    fn from(error: PdfError) -> Self {
        let kind = match error {
            PdfError::Limit(exceeded) => return exceeded.into(),
            PdfError::PasswordNeeded => return locked(error, Remedy::GivePassword),
            PdfError::WrongPassword => return locked(error, Remedy::CorrectPassword),
            PdfError::UnsupportedEncryption | PdfError::NotEncrypted(_) => ErrorKind::Encrypted,
            PdfError::Damaged(_) | PdfError::Unwritable(_) => ErrorKind::Damaged,
            PdfError::NoText => ErrorKind::NoText,
            PdfError::Cancelled(_) => ErrorKind::Cancelled,
        };
        Error::from_own(kind, error)
    }
}

fn locked(error: impl std::error::Error + Send + Sync + 'static, remedy: Remedy) -> Error {
    Error::from_own(ErrorKind::Encrypted, error).with_remedy(remedy)
}

impl From<StoredError> for Error {
    fn from(error: StoredError) -> Self {
        let kind = match error {
            StoredError::Malformed(_) | StoredError::Unparsed(_) => ErrorKind::Damaged,
            StoredError::UnknownSchema(_) => ErrorKind::Unsupported,
            StoredError::Unverified(_) => ErrorKind::Unverified,
        };
        Error::from_own(kind, error)
    }
}

#[cfg(feature = "ocr")]
impl From<onediff_ocr::Error> for Error {
    fn from(error: onediff_ocr::Error) -> Self {
        use onediff_ocr::ErrorClass;
        match error.class() {
            ErrorClass::Limit(exceeded) => exceeded.into(),
            ErrorClass::Cancelled => Error::from_own(ErrorKind::Cancelled, error),
            ErrorClass::Picture => Error::from_own(ErrorKind::Damaged, error),
            ErrorClass::Recogniser => Error::from_own(ErrorKind::Recogniser, error),
            ErrorClass::Language => {
                Error::from_own(ErrorKind::Recogniser, error).with_remedy(Remedy::ChooseOcrLanguage)
            }
            ErrorClass::TimedOut => {
                Error::from_own(ErrorKind::Limit, error).with_remedy(Remedy::AllowOcrMoreTime)
            }
        }
    }
}

#[cfg(feature = "typeset")]
impl From<onediff_report::typeset::Error> for Error {
    fn from(error: onediff_report::typeset::Error) -> Self {
        use onediff_report::typeset::Error as TypesetError;
        let kind = match error {
            TypesetError::Failed(_) => ErrorKind::Internal,
            TypesetError::Cancelled(_) => ErrorKind::Cancelled,
        };
        Error::from_own(kind, error)
    }
}
