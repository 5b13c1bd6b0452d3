//! Standard output and standard error. Colours are dropped for pipes and under `NO_COLOR`.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::LazyLock;

use crate::{Progress, Stage, Verification, Warning, WarningKind, printable};
use indicatif::{ProgressBar, ProgressStyle};

/// How a subcommand ends: with its exit code, or with an error to print.
pub type Outcome = Result<u8, Box<dyn std::error::Error>>;

/// The exit code of a command that failed.
pub const TROUBLE: u8 = 2;

/// A reader that has gone, as `head` does, is no trouble.
pub fn finish(written: io::Result<()>) -> Result<(), String> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("standard output cannot be written ({error}); check where it leads"))
        }
        _ => Ok(()),
    }
}

pub fn print(text: &str) -> Result<(), String> {
    let mut out = anstream::stdout().lock();
    finish(out.write_all(text.as_bytes()).and_then(|()| out.flush()))
}

pub fn note(text: &str) {
    // There is nowhere left to report a failure of standard error.
    let _ = writeln!(io::stderr(), "{}", printable(text));
}

pub fn error(error: &dyn Display) {
    note(&format!("onediff: {error}"));
}

pub fn warn(warnings: &[Warning]) {
    for warning in warnings {
        // Its message ends in the advice to choose another language.
        let flag =
            if warning.kind() == Some(WarningKind::OcrLanguage) { " with --ocr-lang" } else { "" };
        note(&format!("warning [{}]: {}{flag}", warning.code, warning.message));
    }
}

pub fn warn_if_incomplete(verification: Verification) {
    if !verification.complete {
        note(
            "incomplete: something could not be read, so changes may be missing; see the warnings",
        );
    }
}

/// A bar for the pages of scans, which only a terminal shows. The other stages are over too soon to
/// need one.
pub fn recognition_bar() -> impl Fn(Progress) + Send + Sync {
    let bar = LazyLock::new(|| {
        let style = ProgressStyle::with_template("reading the scan {wide_bar} {pos}/{len} pages");
        ProgressBar::no_length().with_style(style.expect("the template is valid"))
    });
    move |Progress { stage, done, total, .. }| match stage {
        Stage::Recognising if done == total => bar.finish_and_clear(),
        Stage::Recognising if done == 0 => {
            bar.reset();
            bar.set_length(total as u64);
        }
        Stage::Recognising => bar.inc(1),
        _ => {}
    }
}
