//! Compares two files and saves a redline: `cargo run --example redline examples/old.pdf
//! examples/new.pdf redline.pdf`

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, old, new, out] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give OLD NEW OUT".into());
    };
    let redline = onediff::compare_files(old, new, &Default::default())?;
    let not_carried = redline.save(out, &Default::default())?;
    for warning in redline.warnings().iter().chain(&not_carried) {
        eprintln!("{}", onediff::printable(&warning.message));
    }
    Ok(())
}
