//! Keeps a comparison as JSON, and later verifies it again and draws it without the two files.

use onediff::{Form, Redline};

fn main() -> Result<(), onediff::Error> {
    let json =
        onediff::compare_files("examples/old.docx", "examples/new.docx", &Default::default())?
            .to_json();

    let redline = Redline::from_json(&json, &Default::default())?;
    let page = redline.render(Form::Html, &Default::default())?;
    println!(
        "{} changes, verified again, in a page of {} bytes",
        redline.changes().len(),
        page.bytes.len()
    );
    Ok(())
}
