//! Reduces a chart to what all three kinds of file say of it: its kinds of plot, its titles, and
//! the values of the cells that it draws.

use onediff_model::{Object, ObjectKind};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::numbers;
use crate::rules::Book;
use crate::workbook::{Value, Workbook};

/// The other names that some kinds of file have for a plot, each with its usual one.
const PLOTS: [(&str, &str); 4] =
    [("circle", "pie"), ("ring", "pie"), ("doughnut", "pie"), ("filled-radar", "radar")];

#[derive(Default)]
pub(crate) struct Chart {
    /// The position of its object among those of its sheet.
    pub position: usize,
    pub plots: Vec<String>,
    pub parts: Vec<(Part, Source)>,
}

/// The kinds of file list these in different orders.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Title,
    AxisTitle,
    SeriesName,
    Values,
    Categories,
    OtherWords,
}

#[derive(PartialEq)]
pub(crate) enum Source {
    Words(String),
    /// As `Fees!$B$2:$B$9`.
    Cells(String),
    /// Such as figures that are typed into the chart.
    Unknown,
}

impl Chart {
    /// From `barChart`, `bar3DChart` or `chart:bar`.
    pub fn add_plot(&mut self, name: &str) {
        let name =
            name.trim_start_matches("chart:").trim_end_matches("Chart").trim_end_matches("3D");
        let usual = PLOTS.iter().find(|(own, _)| *own == name).map_or(name, |(_, usual)| usual);
        if self.plots.last().is_none_or(|last| last != usual) {
            self.plots.push(usual.to_owned());
        }
    }

    /// None if it draws what is in no cell of this workbook.
    fn digest(&self, sheet: usize, book: &Book<'_>) -> Option<u128> {
        let mut parts = Vec::new();
        for (part, source) in &self.parts {
            let said = match source {
                Source::Words(words) => words.split_whitespace().collect::<Vec<_>>().join(" "),
                Source::Cells(range) => {
                    let values = book.values_in(range, sheet)?;
                    values.into_iter().map(words).collect::<Vec<_>>().join("\n")
                }
                Source::Unknown => return None,
            };
            parts.extend((!said.is_empty()).then(|| (*part, xxh3_128(said.as_bytes()))));
        }
        parts.sort_by_key(|(part, _)| *part);
        // Some files name the categories once, and others for each series.
        parts.dedup_by(|later, earlier| later == earlier && later.0 == Part::Categories);
        let mut digest = Xxh3::new();
        digest.update(self.plots.join(" ").as_bytes());
        for (part, said) in &parts {
            digest.update(&[*part as u8]);
            digest.update(&said.to_le_bytes());
        }
        parts.iter().any(|(part, _)| *part == Part::Values).then(|| digest.digest128())
    }
}

fn words(value: &Value) -> String {
    match value {
        Value::Number(number) => numbers::general(*number),
        Value::Text(text) => text.split_whitespace().collect::<Vec<_>>().join(" "),
        Value::Truth(truth) => truth.to_string(),
        _ => String::new(),
    }
}

/// Gives each chart that draws cells the digest that it has in any kind of file. The others keep
/// the one that their reader made. The workbook must still have its hidden cells.
pub(crate) fn digest_by_cells(workbook: &mut Workbook) {
    let book = Book::new(workbook);
    let mut digests = Vec::new();
    for (at, sheet) in workbook.sheets.iter().enumerate() {
        for chart in &sheet.charts {
            digests.extend(chart.digest(at, &book).map(|digest| (at, chart.position, digest)));
        }
    }
    for (sheet, position, digest) in digests {
        workbook.sheets[sheet].objects[position] = Object::new(ObjectKind::Chart, digest);
    }
}
