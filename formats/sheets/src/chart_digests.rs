//! Makes the digest by which a chart compares, from the values of the cells that it draws.

use onediff_model::{Object, ObjectKind, single_spaced};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::cell::Value;
use crate::charts::{Chart, Part, Source};
use crate::numbers;
use crate::rules::Book;
use crate::workbook::Workbook;

impl Chart {
    /// None if it draws what is in no cell of this workbook.
    fn digest(&self, sheet: usize, book: &Book<'_>) -> Option<u128> {
        let mut parts = Vec::new();
        for (part, source) in &self.parts {
            let said = match source {
                Source::Words(words) => single_spaced(words),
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
        Value::Text(text) => single_spaced(text),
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
