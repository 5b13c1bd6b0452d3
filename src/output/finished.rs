//! A finished file, protected as its inputs are.

use onediff_model::{Warning, WarningKind};

use super::{Form, OutputOptions};
use crate::Error;
use crate::passwords::Lock;

/// What a writer makes: a file, and what could not be carried into it.
pub(crate) type Drawn = (Vec<u8>, Vec<Warning>);

/// A finished file.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Output {
    /// Its content.
    pub bytes: Vec<u8>,
    /// What could not be carried into it.
    pub warnings: Vec<Warning>,
    /// Whether it holds, unencrypted, words of an input that needs a password. Saving makes such a
    /// file readable by its owner only.
    pub is_confidential: bool,
}

/// Leaves out the content, which would end up in logs.
impl std::fmt::Debug for Output {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Output")
            .field("bytes", &self.bytes.len())
            .field("warnings", &self.warnings.len())
            .field("is_confidential", &self.is_confidential)
            .finish()
    }
}

impl Output {
    /// Protects what a writer made as its inputs are protected. A PDF comes encrypted from its
    /// writer.
    pub(crate) fn new(
        form: Form,
        (mut bytes, mut warnings): Drawn,
        lock: Option<Lock<'_>>,
        options: &OutputOptions,
    ) -> Result<Output, Error> {
        let extension = form.extension();
        if options.clean && matches!(form, Form::Json | Form::Csv | Form::Markdown) {
            let message = format!(
                "the .{extension} output has no clean form, and holds the findings; do not send it"
            );
            warnings.push(Warning::of(WarningKind::OutputNotCleaned, message));
        }
        let is_confidential = lock.is_some() && !matches!(form, Form::Docx | Form::Pdf);
        if is_confidential {
            let message = format!(
                "an input needs a password, which a .{extension} file cannot have; it is saved for its owner only"
            );
            warnings.push(Warning::of(WarningKind::OutputNotEncrypted, message));
        } else if let Some(lock) = lock {
            warnings.extend(lock.notice());
            if form == Form::Docx {
                bytes = onediff_docx::encrypt(&bytes, lock.password)?;
            }
        }
        Ok(Output { bytes, warnings, is_confidential })
    }
}
