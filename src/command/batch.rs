use std::path::PathBuf;

use crate::{Batch, BatchEntry, BatchStatus, Form};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressStyle};

use crate::command::console::{self, Outcome};
use crate::command::flags;
use crate::command::outputs::Writing;

const AFTER_HELP: &str = "\
Examples:
  onediff batch 2026/ 2027/ --out-dir redlines                   files of the same name
  onediff batch precedent.docx signed/ --out-dir out --form pdf  one file against each

Exit codes: 0 done, 1 something differs or is incomplete (with --exit-code), 2 a pair failed or other trouble.";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Arguments {
    /// The folder of earlier versions, or one precedent
    old: PathBuf,
    /// The folder of later versions, or one file
    new: PathBuf,
    /// Where the redlines and the index go. A rerun skips the pairs that are finished there
    #[arg(long, value_name = "DIR")]
    out_dir: PathBuf,
    /// What to write for each pair; may be repeated [default: html, and the new file's own form]
    #[arg(long, value_delimiter = ',', value_parser = form())]
    form: Vec<Form>,
    /// Exit with 1 if a pair has a change or is incomplete, or a file has no partner
    #[arg(long)]
    exit_code: bool,
    #[command(flatten)]
    focusing: crate::command::focus::Focusing,
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    comparing: flags::Comparing,
}

fn form() -> impl TypedValueParser<Value = Form> {
    let extensions = PossibleValuesParser::new(["docx", "pdf", "html", "json", "csv", "md"]);
    extensions.try_map(|extension| extension.parse::<Form>())
}

pub fn run(arguments: Arguments) -> Outcome {
    let Arguments { old, new, out_dir, form, exit_code, focusing, writing, comparing } = arguments;
    let options = comparing.for_batch().options(&[old.clone(), new.clone()])?;
    let (options, output_options) =
        (focusing.add_to(options)?.on_progress(drop), writing.options()?);
    let batch = Batch::new(old, new, &out_dir)?.forms(form);
    let style = ProgressStyle::with_template("comparing {wide_bar} {pos}/{len}, {eta} left")?;
    let bar = ProgressBar::new(batch.size() as u64).with_style(style);
    let entries = batch.run(&options, &output_options, |_| bar.inc(1));
    bar.finish_and_clear();
    let entries = entries?;

    for entry in &entries {
        match &entry.status {
            BatchStatus::Failed(error) => console::error(&flags::explain(error)),
            BatchStatus::Compared { tally, .. } => tally.warnings.iter().for_each(|warning| {
                console::note(&format!(
                    "warning [{}]: {}: {}",
                    warning.code, entry.name, warning.message
                ))
            }),
            _ => console::note(&format!("{}: {}", entry.status.name(), entry.name)),
        }
    }
    let count =
        |test: fn(&BatchStatus) -> bool| entries.iter().filter(|entry| test(&entry.status)).count();
    let skipped = count(|status| matches!(status, BatchStatus::Compared { was_skipped: true, .. }));
    let skipped = if skipped > 0 {
        format!(" {skipped} finished before, and skipped.")
    } else {
        String::new()
    };
    let index = out_dir.join("index.html");
    console::note(&format!("{}{skipped} See {}", BatchEntry::totals(&entries), index.display()));
    let differ = count(
        |status| !matches!(status, BatchStatus::Compared { tally, .. } if tally.changes == 0 && !tally.is_incomplete),
    ) > 0;
    let failed = count(|status| matches!(status, BatchStatus::Failed(_))) > 0;
    Ok(if failed { console::TROUBLE } else { u8::from(exit_code && differ) })
}
