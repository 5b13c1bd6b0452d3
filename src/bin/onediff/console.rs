//! Standard output and standard error. Colours are dropped for pipes and under `NO_COLOR`.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use onediff::{Warning, printable};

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
    warnings.iter().for_each(|warning| note(&format!("warning [{}]: {}", warning.code, warning.message)));
}

/// Draws a bar on a terminal, and wipes it when all pages are done.
pub fn recognition_progress(done: usize, pages: usize) {
    const WIDTH: usize = 24;
    if io::stderr().is_terminal() {
        let bar = format!(
            "Reading the scan [{:WIDTH$}] {done}/{pages} pages",
            "#".repeat(WIDTH * done / pages.max(1))
        );
        let _ = write!(io::stderr(), "\r{:1$}\r", if done < pages { &bar } else { "" }, bar.len());
    }
}
