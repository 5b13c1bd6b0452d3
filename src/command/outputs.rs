//! The flags that say how outputs are written, which several subcommands share.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use crate::{Error, Files, Form, HouseStyle, OutputOptions, Paper, Side, View};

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
