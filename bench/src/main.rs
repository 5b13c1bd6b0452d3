//! The `onediff-bench` command.

mod floor;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use onediff_bench::{SHAPES, as_docx, contracts, reviewed, shape};
use onediff_model::{Pair, Side};

/// Writes the pairs that bench/budgets.py times, each a folder with old.docx and new.docx.
#[derive(Parser)]
struct Arguments {
    /// Where the folders go
    out: PathBuf,
    /// Write no pairs, but do the least that comparing the pair in this folder takes
    #[arg(long)]
    floor: bool,
}

fn main() -> Result<()> {
    let Arguments { out, floor } = Arguments::parse();
    if floor {
        return floor::run(&out);
    }
    let sized = [5, 40, 120, 1000].map(|pages| (format!("pages-{pages}"), contracts(pages)));
    let shapes = SHAPES.iter().flat_map(|name| {
        [1000, 10_000].map(|count| (format!("{name}-{count}"), Ok(shape(name, count))))
    });
    let original = contracts(100)?.old;
    let copies = (0..4).map(|reviewer| {
        (
            format!("reviewer-{reviewer}"),
            Ok(Pair::new(original.clone(), reviewed(&original, reviewer, 13 + reviewer))),
        )
    });
    for (name, nodes) in sized.into_iter().chain(shapes).chain(copies) {
        let (folder, files) = (out.join(name), as_docx(&nodes?)?);
        std::fs::create_dir_all(&folder)?;
        Side::BOTH.into_iter().try_for_each(|side| {
            std::fs::write(folder.join(format!("{}.docx", side.name())), &files[side])
        })?;
    }
    Ok(())
}
