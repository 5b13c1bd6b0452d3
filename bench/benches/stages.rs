//! Each stage of a comparison: on 120 pages of Word, on the sample PDFs, and on the hard shapes.

use std::sync::Arc;
use std::time::Duration;

use criterion::Criterion;
use onediff::{Form, Input, Options, OutputOptions, Pair, Redline, View};
use onediff_bench::{SHAPES, as_docx, contracts, shape};
use onediff_goldsets::to_document;

fn stages(
    criterion: &mut Criterion,
    name: &str,
    files: Pair<Vec<u8>>,
    native: Form,
) -> anyhow::Result<()> {
    let (mut group, options) = (criterion.benchmark_group(name), Options::default());
    let read = |bytes: &[u8]| Input::from_bytes(name, bytes.to_vec(), &options);
    group.bench_function("read", |timer| timer.iter(|| read(&files.new)));
    let (old, new) = (read(&files.old)?, read(&files.new)?);
    group.bench_function("compare", |timer| timer.iter(|| onediff::compare(&old, &new, &options)));
    let redline = onediff::compare(&old, &new, &options)?;
    let (plain, inline) = (OutputOptions::default(), OutputOptions::default().view(View::Inline));
    for (stage, form, options) in [
        ("redline", native, &plain),
        ("typeset", Form::Pdf, &inline),
        ("html", Form::Html, &plain),
        ("json", Form::Json, &plain),
    ] {
        redline.render(form, options)?;
        group.bench_function(stage, |timer| timer.iter(|| redline.render(form, options)));
    }
    let json = redline.to_json();
    group.bench_function("verify stored", |timer| {
        timer.iter(|| Redline::from_json(&json, &Default::default()))
    });
    Ok(())
}

fn main() -> anyhow::Result<()> {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(500))
        .configure_from_args();
    stages(&mut criterion, "docx", as_docx(&contracts(120)?)?, Form::Docx)?;
    let sample = |side: &str| {
        std::fs::read(format!("{}/../examples/{side}.pdf", env!("CARGO_MANIFEST_DIR")))
    };
    stages(&mut criterion, "pdf", Pair::new(sample("old")?, sample("new")?), Form::Pdf)?;
    for name in SHAPES {
        let documents = shape(name, 10_000).map(|nodes| Arc::new(to_document(&nodes)));
        let compare = || onediff_compare::compare(documents.clone(), &Default::default());
        criterion.bench_function(&format!("shapes/{name}"), |timer| timer.iter(compare));
    }
    criterion.final_summary();
    Ok(())
}
