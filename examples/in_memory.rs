//! What a service does with two uploads: a redline from bytes to bytes, within limits and a
//! deadline.

use std::time::{Duration, Instant};

use onediff::{Error, Form, Limits, Options, Output, OutputOptions};

fn redline(old: &[u8], new: &[u8]) -> Result<Output, Error> {
    let deadline = Instant::now() + Duration::from_secs(30);
    let options = Options::default()
        .limits(Limits::default().file_bytes(50 << 20).pages(2_000))
        .cancel_when(move || Instant::now() > deadline)
        .on_progress(|progress| {
            eprintln!("{:?} {}/{}", progress.stage, progress.done, progress.total)
        });
    onediff::compare_bytes(old, new, &options)?
        .render(Form::Docx, &OutputOptions::default().author("Legal"))
}

fn main() -> Result<(), Error> {
    let output = redline(include_bytes!("old.docx"), include_bytes!("new.docx"))?;
    println!(
        "{} bytes of tracked changes, with {} warnings",
        output.bytes.len(),
        output.warnings.len()
    );
    Ok(())
}
