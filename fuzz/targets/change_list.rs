//! The input is a stored change list.
#![no_main]

use onediff::{Form, OutputOptions, Redline, View};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(redline) = Redline::from_json(input, &Default::default()) {
        for form in [Form::Html, Form::Csv, Form::Markdown, Form::Json, Form::Docx] {
            let _ = redline.render(form, &OutputOptions::default());
        }
        let _ = (
            redline.render(Form::Html, &OutputOptions::default().view(View::SideBySide)),
            redline.to_terminal(),
        );
    }
});
