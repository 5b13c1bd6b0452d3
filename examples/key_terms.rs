//! Lists the values that changed between an agreed draft and its signing copy, and what the changes
//! broke.

use onediff::printable;

fn main() -> Result<(), onediff::Error> {
    let redline =
        onediff::compare_files("examples/old.docx", "examples/new.pdf", &Default::default())?;
    for change in redline.changes().iter().filter(|change| change.substantive) {
        if let (Some(kind), Some(old), Some(new)) = (change.value_type, &change.old, &change.new) {
            let [old, new] =
                [old, new].map(|quote| printable(quote.value.as_ref().unwrap_or(&quote.text)));
            println!("{}: {old} → {new}", kind.name());
        }
    }
    redline.findings().iter().for_each(|finding| println!("{}", printable(&finding.message)));
    Ok(())
}
