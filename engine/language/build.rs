//! Lists the files of `languages/`, so that a new table needs no change to any source.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=languages");
    let mut codes = Vec::new();
    for entry in fs::read_dir("languages")? {
        let name = entry?.file_name();
        if let Some(code) = name.to_string_lossy().strip_suffix(".txt") {
            codes.push(code.to_owned());
        }
    }
    codes.sort();

    let mut list = String::from("&[\n");
    for code in codes {
        let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/languages/{code}.txt")"#);
        writeln!(list, "({code:?}, include_str!({path})),")?;
    }
    list.push(']');
    fs::write(Path::new(&env::var("OUT_DIR")?).join("tables.rs"), list)?;
    Ok(())
}
