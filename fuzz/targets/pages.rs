//! The input is read as a web page, alone and in a Word file, as Markdown and as an e-mail.
#![no_main]

use onediff_model::Limits;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let limits = Limits::default().nodes(5000);
    onediff_web::Mail::parse(input);
    if let Some(text) = onediff_web::decode(input) {
        _ = onediff_web::read_html(&text, &limits);
        _ = onediff_web::read_embedded(&text, &limits);
        _ = onediff_web::read_markdown(&text, &limits);
    }
});
