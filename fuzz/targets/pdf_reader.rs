//! Reads one of the files that the target `pdf` compares. Drawing takes four fifths of that one's
//! time, so here only small areas may be drawn.
#![no_main]

use onediff::{Input, Limits, Options};
use onediff_fuzz::{parts, pdf_file, unless_refused};

/// About one short line of text.
const MOST_PIXELS: u64 = 10_000;
/// A form that draws itself twice runs until these are spent.
const MOST_OPERATIONS: usize = 2000;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [content, _, form, map] = parts(input);
    let limits = Limits::default().pixels(MOST_PIXELS).operations_per_page(MOST_OPERATIONS);
    let options = Options::default().limits(limits);
    unless_refused(Input::from_bytes("a.pdf", pdf_file([content, form, map]), &options));
});
