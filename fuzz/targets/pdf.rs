//! The input is two content streams, each of which fills two pages, then a form and a ToUnicode map
//! that both use.
#![no_main]

use onediff::Form;
use onediff_fuzz::pdf_file;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [old, new, form, map] = onediff_fuzz::parts(input);
    onediff_fuzz::compare(&pdf_file([old, form, map]), &pdf_file([new, form, map]), &[Form::Pdf]);
});
