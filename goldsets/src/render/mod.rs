//! Renders a set as Word files, PDFs or scans, with a map of each file's blocks.

mod docx;
mod scan;

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
pub use docx::{LAYOUTS, LOOKS, Look, docx};
use onediff_model::Side;
use rayon::prelude::*;
pub use scan::Scanner;
use serde_json::json;

use crate::store::{Manifest, Store, progress, sha256};
use crate::{GoldPair, Node};

/// How many files one run of LibreOffice converts.
const BATCH: usize = 40;

/// What a set is rendered as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// In one of six looks
    Docx,
    /// In one of four layouts; needs LibreOffice and Noto fonts
    Pdf,
    /// As `pdf`, for the Latin-script pairs, with each new version scanned; also needs poppler
    Scan,
}

impl Format {
    /// The files' extension.
    pub fn extension(self) -> &'static str {
        if self == Format::Docx { "docx" } else { "pdf" }
    }

    /// The look of a pair, chosen by a hash of its id.
    pub fn look(self, id: &str) -> &'static Look {
        let looks: &[Look] = if self == Format::Docx { &LOOKS } else { &LAYOUTS };
        &looks[usize::from_str_radix(&sha256(id.as_bytes())[..4], 16).unwrap_or(0) % looks.len()]
    }
}

/// Writes `<id>.old.<ext>`, `<id>.new.<ext>` and `<id>.blocks.json` for every `every`th pair, and
/// gives the hash.
pub fn render(data: &Path, out: &Path, format: Format, every: usize) -> Result<String> {
    let (set, store) = (Manifest::check(data)?, Store::create(out)?);
    let is_wanted = |id: &&String| {
        format != Format::Scan || scan::LATIN.iter().any(|code| id.starts_with(code))
    };
    let ids: Vec<String> = set.pairs.iter().filter(is_wanted).step_by(every).cloned().collect();
    let bar = progress(ids.len(), "rendering");
    ids.par_chunks(BATCH / 2).try_for_each(|ids| {
        let mut files = Vec::new();
        for id in ids {
            let (GoldPair { nodes, labels }, look) = (set.pair(id)?, format.look(id));
            let block = |(id, node): (usize, &Node)| json!({ "node": id, "kind": node.kind, "label": node.label, "text": node.text });
            let blocks = nodes.as_ref().map(|nodes| nodes.iter().enumerate().filter(|(_, n)| n.kind.is_block()).map(block).collect::<Vec<_>>());
            store.put_json(&format!("{id}.blocks.json"), &json!({ "look": look.name, "old": blocks.old, "new": blocks.new }))?;
            for side in Side::BOTH {
                files.push((format!("{id}.{}", side.name()), docx(&nodes[side], &labels.language, look)?));
            }
        }
        for (stem, bytes) in if format == Format::Docx { files } else { print(files)? } {
            let bytes = match stem.strip_suffix(".new").filter(|_| format == Format::Scan) {
 Some(id) => Scanner::of(id).scan(id, &bytes)?, None => bytes };
            store.put(&format!("{stem}.{}", format.extension()), &bytes)?;
        }
        bar.inc(ids.len() as u64);
        anyhow::Ok(())
    })?;
    bar.finish_and_clear();
    let mut counts = BTreeMap::new();
    ids.iter()
        .for_each(|id| *counts.entry(format!("look:{}", format.look(id).name)).or_default() += 1);
    for id in ids.iter().filter(|_| format == Format::Scan) {
        *counts.entry(format!("scanner:{}", Scanner::of(id).name)).or_default() += 1;
    }
    store.finish(ids, counts)
}

/// Another program sets the pages, so that the engine is not measured on PDFs of its own making.
fn print(files: Vec<(String, Vec<u8>)>) -> Result<Vec<(String, Vec<u8>)>> {
    let scratch = tempfile::tempdir()?;
    let mut office = Command::new("soffice");
    office
        .current_dir(scratch.path())
        .arg(format!("-env:UserInstallation=file://{}", scratch.path().join("profile").display()));
    office.args(["--headless", "--convert-to", "pdf"]);
    for (stem, bytes) in &files {
        std::fs::write(scratch.path().join(format!("{stem}.docx")), bytes)?;
        office.arg(format!("{stem}.docx"));
    }
    let done = office.output().context("soffice cannot be started; install LibreOffice")?;
    ensure!(done.status.success(), "LibreOffice failed: {}", String::from_utf8_lossy(&done.stderr));
    let printed = |(stem, _): (String, _)| {
        let bytes = std::fs::read(scratch.path().join(format!("{stem}.pdf")));
        Ok((stem.clone(), bytes.with_context(|| format!("LibreOffice did not convert {stem}"))?))
    };
    files.into_iter().map(printed).collect()
}
