//! The change list, and a document as it was read, as text for a terminal.

use anstyle::{AnsiColor, Style as Ink};
use onediff_compare::Comparison;
use onediff_model::{Change, Document, NodeKind, Pair, Side};

use crate::digest::Digest;
use crate::english::{self, kind_name, place};
use crate::excerpt::Extent;
use crate::note::Entry;
use crate::quoting::{opening, printable, quoted, spelled};
use crate::sheet::{Mark, Run};

const DELETED: Ink = AnsiColor::Red.on_default();
const INSERTED: Ink = AnsiColor::Blue.on_default().bold();
const MOVED: Ink = AnsiColor::Green.on_default();
const ALERT: Ink = AnsiColor::Yellow.on_default().bold();
const TITLE: Ink = Ink::new().bold();
const ASIDE: Ink = Ink::new().dimmed();

const CONTEXT: usize = 32;
/// No redline stands beside the terminal's note, so it quotes every change in full.
const EXTENT: Extent = Extent { around: 50, own: usize::MAX };
/// The numbered list quotes so many characters of each side.
const LISTED: usize = 200;
const PLACE_WIDTH: usize = 8;

/// The cover note and then the minor changes, with ANSI colours.
pub fn terminal(comparison: &Comparison) -> String {
    let digest = Digest::new(comparison);
    let names = Pair::from_fn(|side| printable(digest.file_name(side)));
    let mut text =
        format!("{TITLE}{} → {}{TITLE:#}\n{}\n", names.old, names.new, printable(&digest.counts()));
    let mut section = |title: &str, lines: Vec<String>| {
        if !lines.is_empty() {
            text += &format!("\n{TITLE}{title}{TITLE:#}\n");
            lines.iter().for_each(|line| text += &format!("  {}\n", line.trim_end()));
        }
    };
    let minor = |change: &&Change| {
        let body = drawn(digest.in_context(change, Extent { around: CONTEXT, ..EXTENT }));
        format!("{:PLACE_WIDTH$} {:10} {body}", printable(&place(change)), kind_name(change))
    };
    let look = |changes: &Vec<&Change>| {
        let (first, detail) = (changes[0], changes[0].detail.as_deref().unwrap_or_default());
        let text = quoted(comparison, first, Side::New);
        let excerpt = if text.is_empty() {
            text
        } else {
            format!(" “{}”", opening(text.trim(), CONTEXT))
        };
        let more =
            if changes.len() > 1 { english::and_more(changes.len() - 1) } else { String::new() };
        let place = format!("{:PLACE_WIDTH$}", printable(&place(first)));
        format!("{place} {}{ASIDE}{}{more}{ASIDE:#}", printable(detail), printable(&excerpt))
    };
    for part in digest.note(EXTENT) {
        let is_alert = part.title == english::TO_CHECK;
        section(part.title, part.entries.into_iter().map(|entry| line(entry, is_alert)).collect());
    }
    section(english::MINOR, digest.minor.iter().map(minor).collect());
    section(english::FORMATTING, digest.looks.iter().map(look).collect());
    text.push('\n');
    if !comparison.ledger().is_empty() {
        let sentence = english::short_ledger_sentence(comparison.ledger());
        text += &format!("{ASIDE}{sentence}{ASIDE:#}\n");
    }
    text + &digest.verdict() + "\n"
}

/// Every change on a line, after its number, with ANSI colours.
pub fn numbered_list(comparison: &Comparison) -> String {
    let digest = Digest::new(comparison);
    let width = comparison.changes().len().to_string().len();
    let mut text = format!("{}\n", printable(&digest.counts()));
    for change in comparison.changes() {
        let mut runs = digest.in_context(change, Extent { around: CONTEXT, own: LISTED });
        runs.extend(digest.byline(&[change]));
        let (number, kind) = (change.id + 1, kind_name(change));
        let place = printable(&digest.place(change)).into_owned();
        let line = format!(
            "{TITLE}{number:width$}{TITLE:#}  {place:PLACE_WIDTH$} {kind:10} {}",
            drawn(runs)
        );
        text.extend([line.trim_end(), "\n"]);
    }
    text
}

fn line(entry: Entry, is_alert: bool) -> String {
    let body = drawn(entry.text);
    match printable(format!("{} {}", entry.place, entry.name).trim()) {
        _ if is_alert => format!("{ALERT}!{ALERT:#} {body}"),
        name if name.is_empty() => body,
        name => format!("{TITLE}{name}{TITLE:#}: {body}"),
    }
}

fn drawn(runs: Vec<Run>) -> String {
    let draw = |run: Run| match run.look.mark {
        Mark::Deleted => format!("{DELETED}[-{}-]{DELETED:#}", run.text),
        Mark::Inserted => format!("{INSERTED}{{+{}+}}{INSERTED:#}", run.text),
        Mark::MovedTo => format!("{MOVED}“{}”{MOVED:#}", run.text),
        Mark::Plain => run.text,
        _ => format!("{ASIDE}{}{ASIDE:#}", run.text),
    };
    runs.into_iter().map(draw).collect()
}

/// A document as it was read: a line for each paragraph or table row, and a title over each story
/// but the body.
pub fn plain_text(document: &Document) -> String {
    let mut text = String::with_capacity(document.text().len());
    for story in document.stories() {
        let root = document.node(story.root);
        if root.kind != NodeKind::Body && !document.text()[root.span.clone()].trim().is_empty() {
            text += &format!("\n--- {} ---\n", root.kind.name());
        }
        let mut row = None;
        for &block in document.blocks_in(root.span.clone()) {
            let node = document.node(block);
            let line = spelled(document, node.span.start..node.text.end);
            if line.trim().is_empty() {
                continue;
            }
            let own_row =
                document.ancestors(block).find(|&id| document.node(id).kind == NodeKind::Row);
            if own_row.is_some() && own_row == row {
                text.pop();
                text.push('\t');
            }
            row = own_row;
            text += printable(&line).trim();
            text.push('\n');
        }
    }
    text
}
