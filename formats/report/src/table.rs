//! The table of changes, as CSV and as Markdown.

use onediff_compare::Comparison;
use onediff_model::{Change, FindingKind, Side};

use crate::action::Action;
use crate::digest::{Digest, caveats};
use crate::english::{self, place, remark};
use crate::quoting::{heading, opening, printable, quoted};
use crate::sheet::{Block, Mark, Row, Run};

/// Excel cuts a cell at 32,767 UTF-16 units, so a longer text goes on in further rows.
const CELL_CHARACTERS: usize = 16_000;

/// One row for each change.
pub fn csv(comparison: &Comparison) -> Vec<u8> {
    let digest = Digest::new(comparison);
    let mut findings = vec![Vec::new(); comparison.changes().len()];
    let mut rows: Vec<[String; 20]> = Vec::new();
    for caveat in caveats(comparison) {
        rows.push_mut(Default::default())[14] = inert(&caveat);
    }
    if !comparison.verification().complete {
        rows.push_mut(Default::default())[14] = english::PARTLY_READ.to_owned();
    }
    for finding in comparison.findings() {
        // A finding for many untracked changes is noted at each.
        if let (FindingKind::UntrackedChange, [_, others @ ..]) =
            (finding.kind, &finding.changes[..])
        {
            others.iter().for_each(|&id| findings[id].push(finding.kind.name()));
        }
        match finding.changes.first() {
            Some(&id) => findings[id].push(finding.message.as_str()),
            None => rows.push_mut(Default::default())[14] = inert(&finding.message),
        }
    }
    for change in comparison.changes() {
        let yes = |holds: bool| english::yes_or_no(holds).to_owned();
        let value = |side: Side| {
            inert(change.quote(side).and_then(|quote| quote.value.as_deref()).unwrap_or(""))
        };
        let [old, new] =
            Side::BOTH.map(|side| quoted(comparison, change, side).chars().collect::<Vec<_>>());
        for part in 0..old.len().max(new.len()).div_ceil(CELL_CHARACTERS).max(1) {
            let text = |text: &[char]| {
                inert(&String::from_iter(text.chunks(CELL_CHARACTERS).nth(part).unwrap_or(&[])))
            };
            rows.push([
                (change.id + 1).to_string(),
                clause(change),
                inert(heading(change)),
                change
                    .new
                    .iter()
                    .chain(&change.old)
                    .find_map(|quote| quote.page)
                    .map_or(String::new(), |page| page.to_string()),
                if part == 0 {
                    english::action_name(Action::of(change))
                } else {
                    english::CONTINUED
                }
                .to_owned(),
                change.value_type.map_or("", |kind| kind.name()).to_owned(),
                yes(change.substantive),
                yes(change.obligation),
                text(&old),
                text(&new),
                value(Side::Old),
                value(Side::New),
                inert(&remark(change).unwrap_or_default()),
                inert(digest.group_of(change).map_or("", |group| &group.title)),
                inert(&findings[change.id].join(" ")),
                inert(change.subject.as_deref().unwrap_or_default()),
                change.signals.iter().map(|signal| signal.name()).collect::<Vec<_>>().join(", "),
                inert(&digest.credit(change).unwrap_or_default()),
                inert(change.date.as_deref().unwrap_or_default()),
                inert(&comments(change)),
            ]);
        }
    }
    sheet(english::CSV_COLUMNS, &rows)
}

fn comments(change: &Change) -> String {
    let lines = change.comments.iter().map(|own| format!("{}: {}", own.author, own.text));
    opening(&lines.collect::<Vec<_>>().join("\n"), CELL_CHARACTERS).into_owned()
}

/// In UTF-8, with the byte-order mark by which Excel knows it.
pub(crate) fn sheet<const N: usize>(titles: &str, rows: &[[String; N]]) -> Vec<u8> {
    rows_of(format!("\u{FEFF}{titles}\r\n"), rows.iter())
}

pub(crate) fn rows_of(
    start: String,
    mut rows: impl Iterator<Item = impl AsRef<[String]>>,
) -> Vec<u8> {
    let mut writer =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(start.into_bytes());
    rows.try_for_each(|row| writer.write_record(row.as_ref()))
        .expect("rows of one length can be written to memory");
    writer.into_inner().expect("memory can be flushed")
}

/// The sign keeps a spreadsheet from reading clause 4.10 as the number 4.1.
fn clause(change: &Change) -> String {
    let place = place(change);
    let is_numbered =
        change.new.as_ref().or(change.old.as_ref()).is_some_and(|quote| quote.clause.is_some());
    inert(&if is_numbered { format!("§ {place}") } else { place })
}

/// Puts an apostrophe before what a spreadsheet would run as a formula, or rewrite as a number or
/// date.
pub(crate) fn inert(text: &str) -> String {
    let text = printable(text);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_whole =
        text.len() < 12 && !text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_kept = is_whole
        || text.starts_with('§')
        || text.len() == 10 && text.parse::<jiff::civil::Date>().is_ok();
    let is_figures = !is_kept
        && text.contains(|c: char| c.is_ascii_digit())
        && !text.contains(char::is_alphabetic);
    if is_formula || is_figures { format!("'{text}") } else { text.into_owned() }
}

/// The summary, and a table of every change.
pub fn markdown(comparison: &Comparison) -> String {
    let digest = Digest::new(comparison);
    let mut blocks = digest.summary();
    if !comparison.changes().is_empty() {
        blocks.extend([
            Block::heading(1, english::CHANGES),
            digest.change_list(comparison.changes().iter(), usize::MAX, false),
        ]);
    }
    blocks.iter().map(|block| markdown_block(block) + "\n").collect::<Vec<_>>().join("\n")
}

fn markdown_block(block: &Block) -> String {
    let cells = |row: &Row| -> Vec<String> {
        row.cells
            .iter()
            .map(|cell| cell.blocks.iter().map(markdown_block).collect::<Vec<_>>().join(", "))
            .collect()
    };
    match block {
        Block::Paragraph(paragraph) => match paragraph.heading {
            Some(depth) => {
                format!(
                    "{} {}",
                    "#".repeat(usize::from(depth) + 1),
                    escaped(&paragraph.runs[0].text)
                )
            }
            None => paragraph.runs.iter().map(markdown_run).collect(),
        },
        Block::Table(table) if table.rows[0].is_header => {
            let mut lines: Vec<String> =
                table.rows.iter().map(|row| format!("| {} |", cells(row).join(" | "))).collect();
            lines.insert(1, format!("|{}", " --- |".repeat(table.widths.len())));
            lines.join("\n")
        }
        Block::Table(table) => table
            .rows
            .iter()
            .map(|row| cells(row).into_iter().filter(|cell| !cell.is_empty()).collect::<Vec<_>>())
            .map(|cells| format!("- {}", cells.join(": ")))
            .collect::<Vec<_>>()
            .join("\n"),
    }
}

/// Tags, unlike `~~` and `**`, hold beside punctuation and in scripts without spaces.
fn markdown_run(run: &Run) -> String {
    let text = escaped(&run.text);
    match run.look.mark {
        _ if text.is_empty() => text,
        Mark::Deleted => format!("<del>{text}</del>"),
        Mark::Inserted => format!("<ins>{text}</ins>"),
        _ if run.look.bold => format!("**{text}**"),
        _ => text,
    }
}

fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        safe.extend("\\`*_[]<>|~&#$".contains(c).then_some('\\'));
        safe.push(c);
    }
    safe
}
