//! The crate as its callers use it, on Word files that the tests put together.

mod appearance;
mod bad_input;
mod cancelling;
mod chaining;
mod combining;
mod controls;
mod embedded;
#[cfg(feature = "web")]
mod embedded_pages;
mod generate;
mod imports;
mod inspect;
mod markup;
mod other_formats;
mod pictures;
mod printed_tables;
mod private;
mod reading;
mod resolving;
mod round_trip;
mod sight;
mod tracking;

use std::sync::Arc;

use inspect::Opened;
use onediff_compare::{Settings, compare};
use onediff_docx::{RedlineOptions, Revisions, Source};
use onediff_model::{Category, Document, Limits, Monitor, Pair, Side, Warning};

fn read(bytes: &[u8]) -> (Arc<Document>, Source) {
    let (document, source) =
        onediff_docx::read(Arc::new(bytes.to_vec()), Revisions::Accept, &Limits::default())
            .unwrap();
    (Arc::new(document), source)
}

fn resolve(bytes: &[u8], side: Side) -> Vec<u8> {
    resolve_within(bytes, side, &Limits::default()).unwrap()
}

fn resolve_within(
    bytes: &[u8],
    side: Side,
    limits: &Limits,
) -> Result<Vec<u8>, onediff_docx::Error> {
    let mut file = onediff_docx::Rewriter::open(bytes.to_vec(), limits)?;
    file.resolve(side == Side::New)?;
    file.save()
}

/// Only where nothing is withheld can a redline resolve to every part of both files.
fn withholding_nothing() -> Settings {
    Settings::default().report(Category::Comments, true).report(Category::HiddenText, true)
}

fn redline_with(files: Pair<&[u8]>, options: &RedlineOptions) -> (Vec<u8>, Vec<Warning>) {
    redline_under(&withholding_nothing(), files, options)
}

fn redline_under(
    settings: &Settings,
    files: Pair<&[u8]>,
    options: &RedlineOptions,
) -> (Vec<u8>, Vec<Warning>) {
    let read = files.map(read);
    let comparison = compare(read.as_ref().map(|(document, _)| document.clone()), settings);
    assert_eq!(comparison.verification().fallback, 0);
    onediff_docx::redline(
        &comparison,
        read.as_ref().map(|(_, source)| Some(source)),
        options,
        &Monitor::default(),
    )
    .unwrap()
}

fn hosted_by(host: Side) -> RedlineOptions {
    let mut options = RedlineOptions::default();
    options.host = host;
    options
}

fn assert_same_lines(got: &[String], expected: &[String], context: &str) {
    let line = (0..got.len().max(expected.len())).find(|&line| got.get(line) != expected.get(line));
    if let Some(line) = line {
        panic!(
            "{context}, line {line}\n     got {:?}\nexpected {:?}",
            got.get(line),
            expected.get(line)
        );
    }
}

/// Checks that a redline is sound and resolves to both files, where `ignored` is left out of their
/// descriptions.
fn assert_round_trip(redline: &[u8], files: Pair<&[u8]>, ignored: &[&str]) -> Opened {
    let opened = Opened::new(redline);
    opened.assert_sound();
    for side in Side::BOTH {
        let got = Opened::new(&resolve(redline, side));
        got.assert_sound();
        assert_same_lines(
            &got.describe(ignored),
            &Opened::new(files[side]).describe(ignored),
            &format!("resolved to {side:?}"),
        );
    }
    opened
}

/// The redline of two files, once it has proved exact and free of warnings with either as the host.
fn exact_redline(old: &[u8], new: &[u8]) -> Opened {
    let with_host = |host| {
        let (bytes, warnings) = redline_with(Pair::new(old, new), &hosted_by(host));
        assert_eq!(warnings, []);
        assert_round_trip(&bytes, Pair::new(old, new), &[])
    };
    Pair::from_fn(with_host).new
}
