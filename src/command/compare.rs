use std::path::PathBuf;

use crate::{Decisions, Form, Selection, Verdict};

use crate::command::console::{self, Outcome};
use crate::command::flags;
use crate::command::focus::Focusing;
use crate::command::outputs::{Writing, check_outputs};

const EXAMPLES: &str = "\
Examples:
  onediff compare old.docx new.docx                          list the changes
  onediff compare old.docx new.docx -o red.docx -o red.json  tracked changes and the change list
  onediff compare a.pdf b.pdf -o red.pdf                     marks on the new file's pages
  onediff compare a.pdf b.pdf -o red.html --view side-by-side
  onediff compare old.docx new.docx -o theirs.docx --clean   the copy for the other side
  onediff compare ours.docx theirs.docx --list               the changes with their numbers
  onediff compare ours.docx theirs.docx --accept 1-4,minor --reject clause:9 -o reply.docx

A SELECTION is a list such as 3,7-9,clause:4.2,author:NAME,minor,rest.

Exit codes: 0 done, 1 they differ or the result is incomplete (with --exit-code), 2 trouble.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The earlier version
    old: PathBuf,
    /// The later version
    new: PathBuf,
    /// Write a redline in the form that the extension names; may be repeated. Without it, the
    /// changes are printed
    #[arg(long, short, value_name = "FILE")]
    out: Vec<PathBuf>,
    /// Exit with 1 if there is a change, or something could not be read
    #[arg(long)]
    exit_code: bool,
    /// Print every change with its number, and not the summary
    #[arg(long, conflicts_with = "out")]
    list: bool,
    /// Make these changes in the result; those that are not named stay tracked
    #[arg(long, value_name = "SELECTION", conflicts_with = "on")]
    accept: Vec<Selection>,
    /// Undo these changes in the result
    #[arg(long, value_name = "SELECTION", conflicts_with = "on")]
    reject: Vec<Selection>,
    #[command(flatten)]
    focusing: Focusing,
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    comparing: flags::Comparing,
}

pub fn run(arguments: Arguments) -> Outcome {
    let Arguments { old, new, out, exit_code, list, accept, reject, focusing, writing, comparing } =
        arguments;
    let writes_pdf = out.iter().any(|path| Form::of(path) == Ok(Form::Pdf));
    if let Some(flag) = writing.marking_flag().filter(|_| !writes_pdf) {
        console::note(&format!("warning: {flag} has no effect without an --out that ends in .pdf"));
    }
    let options = focusing.add_to(comparing.options(&[old.clone(), new.clone()])?)?;
    let output_options = writing.options()?;
    check_outputs(&out, [&old, &new], |path| Form::of(path))?;

    let mut redline = crate::compare_files(old, new, &options)?;
    let differ = redline.verdict() != Verdict::Same;
    let decisions = accept.into_iter().fold(Decisions::default(), Decisions::accept);
    let decisions = reject.into_iter().fold(decisions, Decisions::reject);
    if !decisions.is_empty() {
        redline = redline.decide(&decisions, &options)?.into_redline();
    }
    let saved = redline.save_all(&out, &output_options);
    console::warn(redline.warnings());
    saved?;
    if out.is_empty() {
        console::print(&if list { redline.to_numbered_list() } else { redline.to_terminal() })?;
    } else {
        crate::caveats(&redline).iter().for_each(|line| console::note(line));
        console::warn_if_incomplete(redline.verification());
        const SHOWN: usize = 5;
        let (shown, more) = redline.findings().split_at(redline.findings().len().min(SHOWN));
        shown.iter().for_each(|finding| console::note(&format!("to check: {}", finding.message)));
        if !more.is_empty() {
            console::note(&format!(
                "to check: {} more; run again without --out to list them",
                more.len()
            ));
        }
    }
    // The process is ending, and freeing two documents piece by piece takes time.
    std::mem::forget(redline);
    Ok(u8::from(exit_code && differ))
}
