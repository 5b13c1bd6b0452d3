//! The flags that several subcommands share.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::{
    Category, Error, Files, Form, HouseStyle, LibreOffice, Limit, Limits, Ocr, Options,
    OutputOptions, Paper, Preset, Remedy, Revisions, Side, Tesseract, View,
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
    /// Also starts the threads.
    pub fn options(self) -> Result<Options, rayon::ThreadPoolBuildError> {
        const MOST_THREADS: usize = 256;
        let threads = self.jobs.map_or(0, |jobs| jobs.get().min(MOST_THREADS));
        // Work on this thread now runs in this pool. Unlike the global one, it does not wait for its
        // other threads to start.
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build();
        std::mem::forget(pool?);
        memory::watch(self.limiting.max_memory.unwrap_or_else(memory::usual_megabytes));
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

    pub fn options(self) -> Result<Options, rayon::ThreadPoolBuildError> {
        let options = self.reading.options()?.preset(match self.preset {
            PresetFlag::Legal => Preset::Legal,
            PresetFlag::Strict => Preset::Strict,
        });
        let switches = self
            .show
            .iter()
            .map(|&shown| (shown, true))
            .chain(self.hide.iter().map(|&hidden| (hidden, false)));
        Ok(switches
            .fold(options, |options, (category, reported)| options.report(category, reported)))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Writing")]
pub struct Writing {
    /// How a PDF or web page shows the changes [default: marked for a PDF of two Word files or of a
    /// new PDF, else inline]
    #[arg(long)]
    view: Option<ViewFlag>,
    /// The name on annotations, and on the changes that the new file does not track under a name of
    /// its own [default: onediff]
    #[arg(long, value_name = "NAME")]
    author: Option<String>,
    /// The date on them, as 2027-03-01 or 2027-03-01T09:00:00Z [default: none]
    #[arg(long)]
    date: Option<String>,
    /// The version whose pages are marked, or whose Word file holds the tracked changes [default:
    /// new]
    #[arg(long, value_name = "VERSION")]
    on: Option<SideFlag>,
    /// The size of typeset pages
    #[arg(long, default_value = "a4")]
    paper: PaperFlag,
    /// In a marked PDF, add annotations and nothing else
    #[arg(long)]
    annotations_only: bool,
    /// In a marked PDF, leave out the pages that have no mark
    #[arg(long)]
    changed_pages_only: bool,
    /// Write the copy for the other side: no summary, file names, comments or properties, and in
    /// Word no hidden text
    #[arg(long)]
    clean: bool,
    /// Mark only the characters that differ in a replaced word
    #[arg(long)]
    by_character: bool,
    /// In a Word redline, show the changes as formatting, which nobody can accept or reject
    #[arg(long)]
    plain_marks: bool,
    /// The house style: onediff, word, black-and-white, or a TOML file
    #[arg(long, value_name = "NAME|FILE", value_parser = house_style)]
    style: Option<HouseStyle>,
}

fn house_style(name: &str) -> Result<HouseStyle, String> {
    if let Some(style) = HouseStyle::named(name) {
        return Ok(style);
    }
    let text = std::fs::read_to_string(name).map_err(|error| {
        format!("it cannot be read: {error}; give onediff, word, black-and-white, or a TOML file")
    })?;
    HouseStyle::from_toml(&text).map_err(|error| crate::printable(&error.to_string()).into_owned())
}

#[derive(Clone, Copy, ValueEnum)]
enum ViewFlag {
    Marked,
    Inline,
    SideBySide,
    Pages,
}

#[derive(Clone, Copy, ValueEnum)]
enum SideFlag {
    Old,
    New,
}

#[derive(Clone, Copy, ValueEnum)]
enum PaperFlag {
    A4,
    Letter,
}

impl Writing {
    /// The first flag that was given and that only a marked PDF heeds.
    pub fn marking_flag(&self) -> Option<&'static str> {
        let flags = [
            (matches!(self.view, Some(ViewFlag::Marked)), "--view marked"),
            (self.annotations_only, "--annotations-only"),
            (self.changed_pages_only, "--changed-pages-only"),
        ];
        flags.into_iter().find_map(|(is_given, flag)| is_given.then_some(flag))
    }

    pub fn options(self) -> Result<OutputOptions, Error> {
        let view = self.view.map(|view| match view {
            ViewFlag::Marked => View::Marked,
            ViewFlag::Inline => View::Inline,
            ViewFlag::SideBySide => View::SideBySide,
            ViewFlag::Pages => View::Pages,
        });
        let side = self.on.map(|side| match side {
            SideFlag::Old => Side::Old,
            SideFlag::New => Side::New,
        });
        let mut options = OutputOptions::default()
            .paper(match self.paper {
                PaperFlag::A4 => Paper::A4,
                PaperFlag::Letter => Paper::Letter,
            })
            .annotations_only(self.annotations_only)
            .changed_pages_only(self.changed_pages_only)
            .by_character(self.by_character)
            .plain_marks(self.plain_marks)
            .style(self.style.unwrap_or_default())
            .clean(self.clean);
        options = view.into_iter().fold(options, OutputOptions::view);
        options = side.into_iter().fold(options, OutputOptions::on);
        options = self.author.into_iter().fold(options, OutputOptions::author);
        self.date.iter().try_fold(options, |options, date| options.date(date))
    }
}

/// The outputs of a result that has several versions.
#[derive(Args)]
pub struct Several {
    /// Write the result as .docx, .pdf, .html or .json; may be repeated
    #[arg(long, short, required = true, value_name = "FILE")]
    pub out: Vec<PathBuf>,
    /// The date on tracked changes, as 2027-03-01 or 2027-03-01T09:00:00Z [default: none]
    #[arg(long)]
    date: Option<String>,
    /// Write the copy for the other side: no summary, file names, comments, properties or hidden
    /// text
    #[arg(long)]
    pub clean: bool,
}

impl Several {
    pub fn options(&self) -> Result<OutputOptions, Error> {
        self.date.iter().try_fold(OutputOptions::default().clean(self.clean), |options, date| {
            options.date(date)
        })
    }
}

/// Refuses outputs that cannot be written, before any work is done for them.
pub fn check_outputs<'a>(
    out: &[PathBuf],
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    form_of: impl Fn(&Path) -> Result<Form, Error>,
) -> Result<(), Error> {
    let files = Files::sparing(inputs);
    out.iter().try_for_each(|path| files.check(path).and(form_of(path)).map(drop))
}
