//! Runs or reads a tool on every pair of a set, and writes the rows and the lists of misses.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use onediff::{Form, Options, OutputOptions, Preset};
use onediff_compare::Settings;
use onediff_goldsets::render::{Format, Scanner};
use onediff_goldsets::{GoldPair, Manifest, progress, to_document};
use onediff_model::Pair;
use rayon::prelude::*;

use crate::metrics::{Tally, tally};
use crate::prediction::Prediction;
use crate::rows::{Row, Scored, columns, percentile, rows};
use crate::tracked::Views;

#[derive(clap::Args)]
pub struct Arguments {
    /// A generated set
    #[arg(long, value_name = "DIR")]
    pub data: PathBuf,
    /// The rows, as JSON. Beside it go the counts of each pair and the lists of misses
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Compare this rendering of the set, and not its gold nodes
    #[arg(long, value_name = "DIR")]
    pub rendered: Option<PathBuf>,
    /// Score the tracked changes in DIR/<id>.docx, which a tool made from the rendering. A missing
    /// one is empty
    #[arg(long, value_name = "DIR", requires = "rendered")]
    pub tracked: Option<PathBuf>,
    /// Score onediff's own tracked changes of the rendering, through the same reader
    #[arg(long, requires = "rendered", conflicts_with = "tracked")]
    pub own_tracked: bool,
    /// The tool's name in the rows
    #[arg(long, default_value = "onediff")]
    pub tool: String,
    /// Take only every Nth pair
    #[arg(long, value_name = "N", default_value = "1")]
    pub every: NonZeroUsize,
    /// Bootstrap resamples; 0 gives no intervals
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    pub resamples: usize,
}

pub fn beside(rows: &Path, ending: &str) -> PathBuf {
    rows.with_added_extension(ending)
}

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    std::fs::write(path, bytes)
        .with_context(|| format!("{} cannot be written; check its folder", path.display()))
}

/// Refuses a rendering whose new version has other text than the gold pair's.
fn check_rendering(rendering: &Manifest, id: &str, gold: &GoldPair) -> Result<()> {
    let map: serde_json::Value = rendering.json(&format!("{id}.blocks.json"))?;
    let is_gold = |block: &serde_json::Value| {
        let node = block["node"].as_u64().and_then(|node| gold.nodes.new.get(node as usize));
        node.is_some_and(|node| block["text"] == node.text)
    };
    ensure!(
        map["new"].as_array().is_some_and(|blocks| blocks.iter().all(is_gold)),
        "{id} was rendered from another set; render this one"
    );
    Ok(())
}

impl Arguments {
    fn predict(&self, gold: &GoldPair) -> Result<(Prediction, Option<Format>)> {
        let id = &gold.labels.id;
        let Some(folder) = &self.rendered else {
            let documents = gold.nodes.as_ref().map(|nodes| Arc::new(to_document(nodes)));
            let comparison =
                onediff_compare::compare(documents, &Settings::default().preset(Preset::Strict));
            return Ok((Prediction::of_engine(&comparison, gold), None));
        };
        let format =
            if folder.join(format!("{id}.old.pdf")).exists() { Format::Pdf } else { Format::Docx };
        let paths = Pair::from_fn(|side| {
            folder.join(format!("{id}.{}.{}", side.name(), format.extension()))
        });
        // What only the layout of a PDF changed is for the ledger, so PDFs are compared as users
        // compare them.
        let options = Options::default().preset(if format == Format::Pdf {
            Preset::Legal
        } else {
            Preset::Strict
        });
        let redline = match &self.tracked {
            Some(tracked) => std::fs::read(tracked.join(format!("{id}.docx"))).ok(),
            None => {
                let redline = onediff::compare_files(&paths.old, &paths.new, &options)?;
                if !self.own_tracked {
                    return Ok((Prediction::of_engine(&redline, gold), Some(format)));
                }
                redline
                    .render(Form::Docx, &OutputOptions::default())
                    .ok()
                    .map(|output| output.bytes)
            }
        };
        ensure!(
            format == Format::Docx,
            "tracked changes are scored against a Word rendering; give one to --rendered"
        );
        let inputs = Pair::new(
            Views::read(&std::fs::read(paths.old)?)?,
            Views::read(&std::fs::read(paths.new)?)?,
        );
        let checks = ["roundtrip.accept", "roundtrip.reject", "pairs.output"]
            .map(|metric| (metric, 0, 1))
            .into();
        let views = redline.and_then(|bytes| Views::read(&bytes).ok());
        Ok((
            views.map_or(Prediction { checks, ..Prediction::default() }, |views| {
                views.predict(&inputs, gold)
            }),
            Some(format),
        ))
    }

    pub fn score(&self) -> Result<(Vec<Row>, Vec<Scored>)> {
        let set = Manifest::check(&self.data)?;
        let rendering = self.rendered.as_deref().map(Manifest::check).transpose()?;
        let ids: Vec<&String> =
            rendering.as_ref().unwrap_or(&set).pairs.iter().step_by(self.every.get()).collect();
        let bar = progress(ids.len(), "scoring");
        let score_pair = |id: &&String| -> Result<(Scored, Tally)> {
            let gold = set.pair(id)?;
            if let Some(rendering) = &rendering {
                check_rendering(rendering, id, &gold)?;
            }
            let (prediction, format) = self.predict(&gold).with_context(|| id.to_string())?;
            let labels = &gold.labels;
            let mut tally = tally(&gold, &prediction);
            let edit = if labels.edit == "mixed" {
                labels.edit.clone()
            } else {
                format!("edit:{}", labels.edit)
            };
            let mut scopes = vec!["all".to_owned(), format!("lang:{}", labels.language), edit];
            scopes.extend(format.map(|format| format!("look:{}", format.look(id).name)));
            scopes
                .extend(prediction.is_scanned.then(|| format!("scanner:{}", Scanner::of(id).name)));
            bar.inc(1);
            Ok((
                Scored {
                    id: labels.id.clone(),
                    document: labels.document.clone(),
                    scopes,
                    counts: std::mem::take(&mut tally.counts),
                },
                tally,
            ))
        };
        let (scored, tallies): (Vec<Scored>, Vec<Tally>) =
            ids.par_iter().map(score_pair).collect::<Result<Vec<_>>>()?.into_iter().unzip();
        bar.finish_and_clear();
        let rows = rows(&scored, self.resamples, &set.hash, &self.tool);
        let list = |lines: fn(&Tally) -> &Vec<String>| {
            let lines = ids.iter().zip(&tallies).flat_map(|(id, tally)| {
                lines(tally).iter().map(move |line| format!("{id}\t{line}\n"))
            });
            lines.collect::<String>()
        };
        write(&self.out, serde_json::to_vec_pretty(&rows)?)?;
        write(&beside(&self.out, "pairs.json"), serde_json::to_vec(&scored)?)?;
        write(&beside(&self.out, "missed.txt"), list(|tally| &tally.missed))?;
        write(&beside(&self.out, "semantic.txt"), list(|tally| &tally.faults))?;
        Ok((rows, scored))
    }
}

pub fn interval(ends: Option<[f64; 2]>) -> String {
    ends.map_or(String::new(), |[low, high]| format!("{low:7.3} to {high:.3}"))
}

/// The rows of the scope `all`.
pub fn lines(rows: &[Row]) -> String {
    let line = |row: &Row| {
        format!(
            "{:24}{:7.3}  {}\n",
            row.metric,
            row.value,
            interval(row.low.zip(row.high).map(Into::into))
        )
    };
    rows.iter().filter(|row| row.scope == "all").map(line).collect()
}

/// Those rows, and how three of them spread over the documents.
pub fn table(rows: &[Row], scored: &[Scored]) -> String {
    let mut text = lines(rows);
    text += &format!(
        "\n{:24}{:>7}{:>7}{:>7}{:>7}\n",
        format!("{} pairs, by document", scored.len()),
        "least",
        "median",
        "90%",
        "most"
    );
    let columns = columns(scored.iter());
    for metric in ["boundary.F1", "frag.sentence", "regions.sentence"] {
        let counts = columns.get(metric).into_iter().flatten();
        let mut values: Vec<f64> =
            counts.filter(|counts| counts[1] > 0.0).map(|counts| counts[0] / counts[1]).collect();
        values.sort_by(f64::total_cmp);
        if !values.is_empty() {
            text += &format!(
                "{metric:24}{}\n",
                [0.0, 0.5, 0.9, 1.0]
                    .map(|share| format!("{:7.3}", percentile(&values, share)))
                    .concat()
            );
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use onediff_goldsets::render::render;
    use onediff_goldsets::{Recipe, Role};

    use super::*;

    /// Scores a small set, and gives the value of a metric over all of it.
    fn scored(format: Option<Format>, adjust: impl Fn(&mut Arguments)) -> impl Fn(&str) -> f64 {
        let folder = tempfile::tempdir().unwrap();
        let [data, rendered, out] =
            ["set", "rendered", "rows.json"].map(|name| folder.path().join(name));
        Recipe { role: Role::Dev, seed: 20261104, docs_per_lang: 50 }
            .generate(&data, false)
            .unwrap();
        let every = if format == Some(Format::Pdf) { 4 } else { 1 };
        let rendered =
            format.map(|format| render(&data, &rendered, format, every).map(|_| rendered).unwrap());
        let (tool, every) = (String::new(), NonZeroUsize::MIN);
        let mut arguments = Arguments {
            data,
            out,
            rendered,
            tracked: None,
            own_tracked: false,
            tool,
            every,
            resamples: 0,
        };
        adjust(&mut arguments);
        let rows = arguments.score().unwrap().0;
        move |metric| {
            rows.iter().find(|row| row.metric == metric && row.scope == "all").unwrap().value
        }
    }

    fn holds(value: impl Fn(&str) -> f64, floors: &[(&str, f64)]) {
        floors.iter().for_each(|(metric, floor)| {
            assert!(value(metric) >= *floor, "{metric}: {}", value(metric))
        });
    }

    #[test]
    fn the_engine_stays_above_its_floors() {
        let value = scored(None, |_| {});
        assert!(value("frag.unit") <= 1.1 && value("verify.fallback") == 0.0);
        let alignment =
            [("align.F1.edited", 0.98), ("align.F1.moved", 0.95), ("align.F1.unrelated", 0.94)];
        let meaning = [
            ("type.acc.all", 0.99),
            ("value.acc.all", 0.99),
            ("cascade.F1", 0.96),
            ("rename.F1", 0.96),
        ];
        holds(
            value,
            &[&[("boundary.F1", 0.97), ("verify.pass", 1.0)][..], &alignment, &meaning].concat(),
        );
    }

    #[test]
    fn our_tracked_changes_stay_above_their_floors() {
        let value = scored(Some(Format::Docx), |arguments| arguments.own_tracked = true);
        holds(value, &[("boundary.F1", 0.9), ("roundtrip.accept", 1.0), ("roundtrip.reject", 1.0)]);
    }

    #[test]
    fn a_missing_output_counts_as_empty() {
        let value = scored(Some(Format::Docx), |arguments| {
            arguments.tracked = Some(arguments.data.clone())
        });
        assert_eq!(["boundary.F1", "missed.sentence", "pairs.output"].map(value), [0.0, 1.0, 0.0]);
    }

    #[test]
    #[ignore = "needs LibreOffice and the Noto fonts"]
    fn pdfs_stay_above_their_floor() {
        holds(scored(Some(Format::Pdf), |_| {}), &[("boundary.F1", 0.85), ("verify.pass", 1.0)]);
    }
}
