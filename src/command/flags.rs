//! The flags that say how files are read and compared, which several subcommands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use crate::{
    Category, Error, LibreOffice, Limit, Limits, Ocr, Options, Preset, Remedy, Revisions, Tesseract,
};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};

use crate::command::memory;

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub struct Reading {
    #[command(flatten)]
    passwords: crate::command::passwords::Passwords,
    /// The part of an e-mail to compare: an attachment's name, or `body`; may be repeated [default:
    /// the one document that is attached, or else the body]
    #[arg(long, value_name = "NAME")]
    attachment: Vec<String>,
    /// What to do with tracked changes that a Word file already has
    #[arg(long, value_name = "ACTION", default_value = "accept")]
    revisions: RevisionsFlag,
    /// Which pages are read from their pictures, with tesseract; `auto` is those that have no
    /// usable text
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    ocr: OcrFlag,
    /// The language of scans, such as deu or fra+eng [default: that of the other file]
    #[arg(long, value_name = "CODE")]
    ocr_lang: Option<String>,
    /// Give up on a scanned page after this many seconds
    #[arg(long, value_name = "N", default_value = "120")]
    ocr_seconds: u32,
    /// Give up on converting a .doc, RTF or OpenDocument file after this many seconds
    #[arg(long, value_name = "N", default_value = "50")]
    convert_seconds: u32,
    /// How many threads to use [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    limiting: Limiting,
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
struct Limiting {
    /// The size of a file, and what it unpacks to [default: 1024, and 256 for one part]
    #[arg(long, value_name = "N")]
    max_megabytes: Option<u32>,
    /// The megabytes of memory that the command may take [default: 920, more on over four threads,
    /// and no limit for a batch]
    #[arg(long, value_name = "N")]
    max_memory: Option<usize>,
    /// The pages of a PDF or TIFF file [default: 20000]
    #[arg(long, value_name = "N")]
    max_pages: Option<usize>,
    /// The paragraphs, rows and cells of a document [default: 500000]
    #[arg(long, value_name = "N")]
    max_nodes: Option<usize>,
    /// The length of a document's text [default: 10000000]
    #[arg(long, value_name = "N")]
    max_text_bytes: Option<usize>,
    /// How deep XML elements may nest, up to 512; PDF forms an eighth as deep [default: 256]
    #[arg(long, value_name = "N")]
    max_depth: Option<usize>,
    /// The pixels of a scanned page [default: 80000000]
    #[arg(long, value_name = "N")]
    max_pixels: Option<u64>,
    /// The drawing operations on a page of a PDF [default: 5000000]
    #[arg(long, value_name = "N")]
    max_operations: Option<usize>,
}

impl Limiting {
    fn limits(self) -> Limits {
        let mut limits = Limits::default();
        if let Some(bytes) = self.max_megabytes.map(|megabytes| u64::from(megabytes) << 20) {
            limits = limits.file_bytes(bytes).unpacked_bytes(bytes);
        }
        limits = self.max_pages.into_iter().fold(limits, Limits::pages);
        limits = self.max_nodes.into_iter().fold(limits, Limits::nodes);
        limits = self.max_text_bytes.into_iter().fold(limits, Limits::text_bytes);
        limits = self.max_depth.into_iter().fold(limits, Limits::depth);
        limits = self.max_pixels.into_iter().fold(limits, Limits::pixels);
        self.max_operations.into_iter().fold(limits, Limits::operations_per_page)
    }
}

/// The error, whose message ends in advice, and the flag with which to follow that advice.
pub fn explain(error: &Error) -> String {
    let flag = match error.remedy() {
        Some(Remedy::GivePassword) => "--password",
        Some(Remedy::ChooseOcrLanguage) => "--ocr-lang",
        Some(Remedy::AllowOcrMoreTime) => "--ocr-seconds",
        Some(Remedy::AllowConverterMoreTime) => "--convert-seconds",
        Some(Remedy::ChooseMailPart) => "--attachment",
        Some(Remedy::MarkOtherVersion) => "--on",
        Some(Remedy::ChooseInlineView) => "--view inline",
        Some(Remedy::RaiseLimit(Limit::FileBytes | Limit::UnpackedBytes)) => "--max-megabytes",
        Some(Remedy::RaiseLimit(Limit::Depth)) => "--max-depth",
        Some(Remedy::RaiseLimit(Limit::Pages)) => "--max-pages",
        Some(Remedy::RaiseLimit(Limit::Nodes)) => "--max-nodes",
        Some(Remedy::RaiseLimit(Limit::TextBytes)) => "--max-text-bytes",
        Some(Remedy::RaiseLimit(Limit::Pixels)) => "--max-pixels",
        Some(Remedy::RaiseLimit(Limit::OperationsPerPage)) => "--max-operations",
        _ => return error.to_string(),
    };
    format!("{error} with {flag}")
}

#[derive(Clone, Copy, ValueEnum)]
enum RevisionsFlag {
    Accept,
    Reject,
    Refuse,
}

#[derive(Clone, Copy, ValueEnum)]
enum OcrFlag {
    Auto,
    Always,
    Never,
}

impl Reading {
    /// Also starts the threads, and the watch on the memory that the `inputs` take.
    pub fn options(self, inputs: &[PathBuf]) -> Result<Options, rayon::ThreadPoolBuildError> {
        const MOST_THREADS: usize = 256;
        let threads = self.jobs.map_or(0, |jobs| jobs.get().min(MOST_THREADS));
        // Work on this thread now runs in this pool. Unlike the global one, it does not wait for its
        // other threads to start.
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build();
        std::mem::forget(pool?);
        memory::watch(self.limiting.max_memory.unwrap_or_else(memory::usual_megabytes), inputs);
        let options =
            Options::default().limits(self.limiting.limits()).revisions(match self.revisions {
                RevisionsFlag::Accept => Revisions::Accept,
                RevisionsFlag::Reject => Revisions::Reject,
                RevisionsFlag::Refuse => Revisions::Refuse,
            });
        let options = options.ocr(match self.ocr {
            OcrFlag::Auto => Ocr::Auto,
            OcrFlag::Always => Ocr::Always,
            OcrFlag::Never => Ocr::Never,
        });
        let tesseract =
            Tesseract::default().time_limit(Duration::from_secs(self.ocr_seconds.into()));
        let options =
            options.recogniser(tesseract).on_progress(crate::command::console::recognition_bar());
        let time_limit = Duration::from_secs(self.convert_seconds.into());
        let options = options.converter(LibreOffice::default().time_limit(time_limit));
        let options = self.ocr_lang.into_iter().fold(options, Options::ocr_language);
        let options = self.attachment.into_iter().fold(options, Options::attachment);
        Ok(self.passwords.add_to(options))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Comparing")]
pub struct Comparing {
    /// What is reported: `legal` only counts typography, layout and the like; `strict` hides
    /// nothing
    #[arg(long, default_value = "legal")]
    preset: PresetFlag,
    /// Report a category that the preset hides. `comments`, `hidden-text` and `properties` put
    /// private words into the outputs
    #[arg(long, value_name = "CATEGORY", value_delimiter = ',', value_parser = category())]
    show: Vec<Category>,
    /// Only count a category that the preset reports
    #[arg(long, value_name = "CATEGORY", value_delimiter = ',', value_parser = category())]
    hide: Vec<Category>,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, ValueEnum)]
enum PresetFlag {
    Legal,
    Strict,
}

fn category() -> impl TypedValueParser<Value = Category> {
    let named = |name: String| {
        Category::ALL.iter().copied().find(|category| category.name() == name).ok_or(name)
    };
    PossibleValuesParser::new(Category::ALL.iter().map(|category| category.name())).try_map(named)
}

impl Comparing {
    /// One pair must not end a whole batch.
    pub fn for_batch(mut self) -> Self {
        self.reading.limiting.max_memory.get_or_insert(usize::MAX);
        self
    }

    pub fn options(self, inputs: &[PathBuf]) -> Result<Options, rayon::ThreadPoolBuildError> {
        let mut options = self.reading.options(inputs)?.preset(match self.preset {
            PresetFlag::Legal => Preset::Legal,
            PresetFlag::Strict => Preset::Strict,
        });
        for category in self.show {
            options = options.report(category, true);
        }
        for category in self.hide {
            options = options.report(category, false);
        }
        Ok(options)
    }
}
