//! One hash of onediff's outputs for a fixed slice of the gold sets, to compare machines and builds
//! by.

use std::io::{Cursor, Read};

use anyhow::{Result, ensure};
use onediff::{Form, Input, Options, Output, OutputOptions};
use onediff_goldsets::render::{Format, docx};
use onediff_goldsets::{Node, Recipe, Role, sha256};
use rayon::prelude::*;

/// How many pairs and cases are taken, evenly from all languages.
const COUNT: usize = 20;
const RECIPE: Recipe = Recipe { role: Role::Eval, seed: 20261104, docs_per_lang: 60 };
const SHARED_FORMS: [Form; 3] = [Form::Json, Form::Html, Form::Docx];

fn slice<T>(all: Vec<T>) -> Vec<T> {
    let step = all.len().div_ceil(COUNT);
    all.into_iter().step_by(step).collect()
}

/// Calls `visit` with each part of a Word file. Their compressed bytes may depend on the processor.
fn unpack(file: &[u8], mut visit: impl FnMut(&str, &[u8]) -> Result<()>) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(file))?;
    (0..archive.len()).try_for_each(|index| {
        let (mut part, mut bytes) = (archive.by_index(index)?, Vec::new());
        part.read_to_end(&mut bytes)?;
        visit(&part.name()?, &bytes)
    })
}

/// The outputs quote each input's hash, so the input is not compressed.
fn input(id: &str, language: &str, nodes: &[Node]) -> Result<Input> {
    let mut stored = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default()
        .compression_method(zip::CompressionMethod::Stored)
        .system(zip::System::Unix)
        .last_modified_time(zip::DateTime::default());
    unpack(&docx(nodes, language, Format::Docx.look(id))?, |name, bytes| {
        stored.start_file(name, options)?;
        Ok(std::io::Write::write_all(&mut stored, bytes)?)
    })?;
    Ok(Input::from_bytes(id, stored.finish()?.into_inner(), &Options::default())?)
}

fn hash(
    forms: &[Form],
    render: impl Fn(Form, &OutputOptions) -> Result<Output, onediff::Error>,
) -> Result<String> {
    let mut hashes = String::new();
    for &form in forms {
        let bytes = render(form, &OutputOptions::default())?.bytes;
        if form == Form::Docx {
            unpack(&bytes, |name, bytes| {
                hashes.extend([name, &sha256(bytes)]);
                Ok(())
            })?;
        } else {
            hashes += &sha256(&bytes);
        }
    }
    Ok(hashes)
}

/// A line for each of `compare`, `combine` and `chain`, and one for all three.
pub fn digest() -> Result<String> {
    let (pairs, cases, options) =
        (slice(RECIPE.pairs()?), slice(RECIPE.cases()?), Options::default());
    let lines = || -> Result<String> {
        let compared = pairs.par_iter().map(|pair| {
            let inputs = pair
                .nodes
                .as_ref()
                .map(|nodes| input(&pair.labels.id, &pair.labels.language, nodes));
            let redline = onediff::compare(&inputs.old?, &inputs.new?, &options)?;
            hash(&[&SHARED_FORMS[..], &[Form::Csv, Form::Markdown]].concat(), |form, how| {
                redline.render(form, how)
            })
        });
        let several = cases.par_iter().map(|case| {
            let versions =
                [&case.original].into_iter().chain(case.reviews.iter().map(|review| &review.nodes));
            let inputs = versions
                .map(|nodes| input(&case.id, &case.language, nodes))
                .collect::<Result<Vec<_>>>()?;
            let named: Vec<_> = ["O", "A", "B", "C", "D"].into_iter().zip(&inputs).collect();
            let (combined, chain) = (
                onediff::combine(&inputs[0], &named[1..], &options)?,
                onediff::chain(&named, &options)?,
            );
            let combined = hash(&SHARED_FORMS, |form, how| combined.render(form, how))?;
            Ok((combined, hash(&SHARED_FORMS, |form, how| chain.render(form, how))?))
        });
        let (compared, (combined, chained)): (String, (String, String)) =
            (compared.collect::<Result<_>>()?, several.collect::<Result<_>>()?);
        let all = [&compared[..], &combined, &chained].concat();
        let lines =
            [("compare", compared), ("combine", combined), ("chain", chained), ("all", all)];
        Ok(lines.map(|(name, hashes)| format!("{name:9}{}\n", sha256(hashes.as_bytes()))).concat())
    };
    let [one, four] = [1, 4].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(lines)
    });
    let (one, four) = (one?, four?);
    ensure!(one == four, "one thread and four give different outputs; report this\n{one}{four}");
    Ok(one)
}

#[test]
fn the_digest_is_the_same_at_any_thread_count_and_tells_the_commands_apart() {
    let digest = digest().unwrap();
    let hashes: std::collections::BTreeSet<&str> = digest.lines().map(|line| &line[9..]).collect();
    assert_eq!(hashes.len(), 4);
}
