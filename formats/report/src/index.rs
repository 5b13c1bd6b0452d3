//! The index of a batch: a line for each pair of files, as a web page and as CSV.

use askama::Template;

use crate::deviations::Deviations;
use crate::english;
use crate::quoting::printable;
use crate::table::{inert, sheet};

/// One pair of files, or one file without a partner.
#[derive(Clone, Debug, Default)]
pub struct IndexLine {
    /// What the pair is called.
    pub name: String,
    /// The old and the new file; empty where there is none.
    pub files: [String; 2],
    /// Such as `changed` or `failed`.
    pub status: &'static str,
    /// The changes, the substantive ones among them and the findings, if the pair was compared.
    pub counts: Option<[usize; 3]>,
    /// The redlines, as paths from the index with `/` between their parts.
    pub outputs: Vec<String>,
    /// The error, or the warnings.
    pub notes: Vec<String>,
}

#[derive(Template)]
#[template(path = "index.html")]
struct Page<'a> {
    title: &'a str,
    totals: &'a str,
    lines: &'a [IndexLine],
    deviations: Option<&'a Deviations<'a>>,
}

/// A relative address, which no file name can turn into another scheme or host.
fn address(path: &str) -> String {
    let encoded = path.bytes().map(|byte| match byte {
        b'/' | b'.' | b'-' | b'_' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => {
            char::from(byte).to_string()
        }
        _ => format!("%{byte:02X}"),
    });
    format!("./{}", encoded.collect::<String>())
}

fn extension(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or_default()
}

/// The index as one web page.
pub fn index_html(
    title: &str,
    totals: &str,
    lines: &[IndexLine],
    deviations: Option<&Deviations>,
) -> String {
    let deviations = deviations.filter(|table| !table.rows.is_empty());
    Page { title: &printable(title), totals, lines, deviations }.to_string()
}

/// The index for a spreadsheet.
pub fn index_csv(lines: &[IndexLine]) -> Vec<u8> {
    let row = |line: &IndexLine| {
        let [changes, substantive, findings] =
            line.counts.map(|own| own.map(|n| n.to_string())).unwrap_or_default();
        let [old, new] = line.files.each_ref().map(|file| inert(file));
        let [outputs, notes] = [&line.outputs, &line.notes].map(|list| inert(&list.join("; ")));
        [
            inert(&line.name),
            line.status.to_owned(),
            changes,
            substantive,
            findings,
            old,
            new,
            outputs,
            notes,
        ]
    };
    let rows: Vec<_> = lines.iter().map(row).collect();
    sheet(english::INDEX_COLUMNS, &rows)
}
