//! What could not be read, compared or carried into an output.

use serde::{Deserialize, Serialize};

use crate::side::Side;

/// Something that could not be read, compared or carried into an output.
///
/// Two warnings are equal if their codes and messages are.
#[derive(Clone, Debug, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Warning {
    /// A stable name, such as `docx.not-carried`.
    pub code: String,
    /// What happened and where, and what to try.
    pub message: String,
    /// The version that it is about, if a reader gave it. A stored list does not keep this.
    #[serde(skip)]
    pub side: Option<Side>,
    /// The pages that it is about, counted from 1. A stored list does not keep these.
    #[serde(skip)]
    pub pages: Vec<u32>,
    /// For a gap, a digest of all that was not read.
    #[doc(hidden)]
    #[serde(skip)]
    pub unread: Option<u128>,
}

impl PartialEq for Warning {
    fn eq(&self, other: &Self) -> bool {
        self.code == other.code && self.message == other.message
    }
}

impl Warning {
    /// Makes a warning with a code of the caller's own.
    pub fn new(code: &str, message: impl Into<String>) -> Self {
        Warning {
            code: code.to_owned(),
            message: message.into(),
            side: None,
            pages: Vec::new(),
            unread: None,
        }
    }

    /// Makes one of onediff's own warnings.
    pub fn of(kind: WarningKind, message: impl Into<String>) -> Self {
        Warning::new(kind.code(), message)
    }

    /// What it warns of; none for a code that this release does not know.
    pub fn kind(&self) -> Option<WarningKind> {
        WarningKind::ALL.iter().copied().find(|kind| kind.code() == self.code)
    }

    /// What to try, in one sentence.
    pub fn hint(&self) -> Option<&'static str> {
        self.kind().map(WarningKind::hint)
    }

    /// Says which pages it is about.
    #[doc(hidden)]
    pub fn on_pages(self, pages: impl IntoIterator<Item = u32>) -> Self {
        Warning { pages: pages.into_iter().collect(), ..self }
    }

    /// Gives a digest of all that was not read, by which the other version can be seen to have the
    /// same. Without it, a gap makes the result incomplete unless the two files are the same bytes.
    #[doc(hidden)]
    pub fn of_content(self, digest: u128) -> Self {
        Warning { unread: Some(digest), ..self }
    }

    /// Whether it tells of something that a reader may see, and that was not compared.
    pub fn is_gap(&self) -> bool {
        use WarningKind::{
            DocxNotRead, PdfDamagedPage, PdfMissingPages, PdfTextLayer, PdfUnreadablePage,
            WebNotFetched,
        };
        matches!(
            self.kind(),
            Some(
                DocxNotRead
                    | PdfDamagedPage
                    | PdfMissingPages
                    | PdfTextLayer
                    | PdfUnreadablePage
                    | WebNotFetched
            )
        )
    }

    /// A copy whose message opens with the name of the file or reviewer that it is about.
    #[doc(hidden)]
    pub fn about(&self, name: &str) -> Self {
        Warning { message: format!("{name}: {}", self.message), ..self.clone() }
    }

    /// Adds those of `warnings` that are not `known` yet.
    #[doc(hidden)]
    pub fn add_new(known: &mut Vec<Warning>, warnings: &[Warning]) {
        for warning in warnings {
            if !known.contains(warning) {
                known.push(warning.clone());
            }
        }
    }
}

/// Declares each kind with its code and its hint.
macro_rules! warning_kinds {
    ($($(#[$doc:meta])* $kind:ident = $code:literal, $hint:literal;)*) => {
        /// What a [`Warning`] warns of.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum WarningKind {
            $($(#[$doc])* $kind,)*
        }

        impl WarningKind {
            /// Every kind.
            pub const ALL: &[WarningKind] = &[$(WarningKind::$kind),*];

            /// The stable name that outputs give it, such as `docx.not-carried`.
            pub fn code(self) -> &'static str {
                match self {
                    $(WarningKind::$kind => $code,)*
                }
            }

            /// What to try, in one sentence.
            pub fn hint(self) -> &'static str {
                match self {
                    $(WarningKind::$kind => $hint,)*
                }
            }
        }
    };
}

warning_kinds! {
    /// The two documents have almost no text in common.
    Unrelated = "compare.unrelated", "Check that they are versions of one document.";
    /// A long passage differs in too many places to search in full, so some marks are wider than
    /// needed.
    Budget = "compare.budget", "Read that passage whole.";
    /// A first result failed verification, so the changes are coarser.
    Fallback = "verify.fallback", "Report the two files, if you may.";
    /// Several reviewers renumbered typed clause numbers, each for their own edits.
    CombinedNumbering = "combine.numbering", "Check the numbers once the edits are settled.";
    /// A Word file has tracked changes of its own, which were accepted or rejected for reading.
    DocxRevisions = "docx.revisions", "Choose the other reading if it was meant.";
    /// A part of a Word file could not be read.
    DocxNotRead = "docx.not-read", "Check that part by eye.";
    /// A black shape may cover words of a paragraph, and they were compared all the same.
    DocxCovered = "docx.covered", "Delete those words if they are meant to be redacted.";
    /// A Word output lacks something of one version.
    DocxNotCarried = "docx.not-carried", "Check what it names against the original.";
    /// Some paragraphs or tables of a Word redline are replaced whole: finer marks failed the
    /// proof.
    DocxCoarse = "docx.coarse", "Read those paragraphs whole.";
    /// A content control was cut from its data store, so that Word shows its tracked change.
    DocxUnbound = "docx.unbound", "Bind it again after the changes are settled.";
    /// The host file's editing protection was left out of the redline.
    DocxUnlocked = "docx.unlocked", "Protect the file again if that matters.";
    /// A page is a picture or outlines, and was not recognised. It equals only its exact copy.
    PdfUnreadablePage = "pdf.unreadable-page",
        "See that recognition is on and installed, or check the page by eye.";
    /// A font does not say which characters it shows. They are compared by shape.
    PdfUnmappedText = "pdf.unmapped-text", "Check those words by eye.";
    /// Some content of a page is damaged and was not read.
    PdfDamagedPage = "pdf.damaged-page", "Export the file again.";
    /// Not all the pages that a PDF states could be found.
    PdfMissingPages = "pdf.missing-pages", "Export or download the file again.";
    /// The words come from an invisible text layer over a scan, which was not recognised.
    PdfTextLayer = "pdf.text-layer", "See that recognition is on and installed, or check the page by eye.";
    /// A page has text that no reader can see.
    PdfHiddenText = "pdf.hidden-text", "Show hidden text to read it.";
    /// The words of a page were recognised from a picture.
    PdfRecognised = "pdf.recognised", "Check uncertain changes against the page.";
    /// A Word file could not be laid out with all its words and marks, so the text was set anew.
    PdfNotLaidOut = "pdf.not-laid-out", "Write it as Word with plain marks, and print that.";
    /// A substantive change has no mark on the pages of a Word file, since it is in none of their
    /// words.
    PdfUnmarked = "pdf.unmarked", "See the list of changes.";
    /// The version that was to be marked has no pages, so the text was set anew.
    PdfNoPages = "pdf.no-pages", "Mark the other version.";
    /// No font has some of the characters of a PDF output.
    PdfMissingGlyphs = "pdf.missing-glyphs", "Install a font that has them.";
    /// The marks follow a signature, or break a certification.
    PdfSignature = "pdf.signature", "Keep the original as the signed copy.";
    /// A marked PDF no longer claims PDF/A, PDF/UA or PDF/X, which the marks do not meet.
    PdfConformance = "pdf.conformance", "Keep the original for the archive.";
    /// A marked PDF had to be written afresh, and is not its original with marks appended.
    PdfRewritten = "pdf.rewritten", "Keep the original too.";
    /// A PDF that was written afresh lost the restrictions of a file that needs no password.
    PdfNotEncrypted = "pdf.not-encrypted", "Restrict it again if that matters.";
    /// A web page shows another file in a frame, and that was not read.
WebNotFetched = "web.not-fetched", "Compare that file by itself.";
    /// Of an e-mail, only the part that is named was compared.
    MailPart = "mail.part", "Choose another part if that is not the one.";
    /// A `.doc`, RTF or OpenDocument file was converted to Word's format to be read.
    Converted = "file.converted", "Check the redline's layout against the original.";
    /// Some formulas of a workbook have no stored result, so their values were not compared.
    SheetNoResults = "sheet.no-results", "Open the workbook in a spreadsheet program, and save it.";
    /// Scanned pages were not read, as no recogniser could be run.
    OcrUnavailable = "ocr.unavailable", "Install tesseract and the language's data.";
    /// The recogniser lacks the scan's language, and read it as English.
    OcrLanguage = "ocr.language", "Install that language's data.";

    /// Changes that only make sense together were given one verdict.
    DecidedTogether = "decide.together", "Check that this is what you meant.";
    /// A change that was named has no tracked change of its own.
    DecidedNothing = "decide.untracked", "Make this change in Word.";
    /// Some changes of a rename or a renumbering were rejected, and others were not.
    DecidedInPart = "decide.in-part", "Check the names and numbers of the result.";

    /// An output that was to be clean holds the findings, or the hidden text of the marked pages.
    OutputNotCleaned = "output.not-cleaned", "Write it as Word, or as a typeset PDF.";
    /// An input needed a password, and this form cannot have one.
    OutputNotEncrypted = "output.not-encrypted", "Keep the output as safe as the inputs.";
    /// The inputs have different passwords, and the output needs the one that is named.
    OutputPassword = "output.password", "Give its readers that password.";
}
