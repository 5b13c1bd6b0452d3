//! Checks that a file has exactly the changes that were accepted.
//!
//! The script is replayed with those changes alone, which shares nothing with the writer.

use std::collections::BTreeSet;

use onediff_model::{
    Change, Document, Formatting, MARK, NodeId, NodeKind, Pair, Side, Span, Warning, WarningKind,
};

use super::verdicts::Verdicts;
use crate::cause::Cause;
use crate::causes::Causes;
use crate::comparison::Comparison;
use crate::script::{Edit, Owner, Passage, Step};
use crate::tree::{is_in_cell, row_number, tables};

/// A message quotes so many characters from where two texts part.
const QUOTED: usize = 40;

/// The text of each story.
type Texts = Vec<(NodeKind, String)>;

struct Replay<'c> {
    comparison: &'c Comparison,
    causes: &'c Causes,
    accepts: &'c dyn Fn(Cause) -> bool,
    /// If only one version is a Word file, or neither is: the one that the file was made from.
    host: Option<Side>,
}

/// Adds `span` without the labels that Word counts, which follow whatever is decided.
fn push_written(document: &Document, span: Span, has_labels: bool, out: &mut String) {
    for &block in document.blocks_in(span.clone()) {
        let node = document.node(block);
        let start = if has_labels { node.written().start } else { node.text.start };
        let end = node.span.end.min(span.end);
        out.push_str(&document.text()[start.max(span.start).min(end)..end]);
    }
}

impl Replay<'_> {
    fn stories(&self) -> Texts {
        let mut stories = Texts::new();
        let mut depth = 0;
        for step in &self.comparison.script.steps {
            match (step, stories.last_mut()) {
                (Step::Enter(nodes), _) => {
                    let side = if nodes.new.is_some() { Side::New } else { Side::Old };
                    let root = nodes[side].filter(|_| depth == 0);
                    let kind = root.map(|root| self.comparison.document(side).node(root).kind);
                    stories.extend(kind.map(|kind| (kind, String::new())));
                    depth += 1;
                }
                (Step::Leave, _) => depth -= 1,
                (Step::Passage(passage), Some((_, text))) => self.add(passage, text),
                (Step::Passage(_), None) => {}
            }
        }
        stories
    }

    fn add(&self, passage: &Passage, out: &mut String) {
        let host = self.host.unwrap_or(Side::New);
        for (spans, owner) in passage.pieces() {
            let side = match owner {
                None => host,
                // How a page was set or read is not tracked.
                Some(Owner::Ledger(_)) if self.host.is_some() => host,
                Some(Owner::Move(index)) => {
                    let moved = &self.comparison.script.moves[index];
                    let side = moved.change.map_or(host, |id| self.side(Cause::of_change(id)));
                    if !spans[side].is_empty() {
                        self.add(&moved.passage, out);
                    }
                    continue;
                }
                Some(owner) => {
                    self.side(self.causes.of_edit(&Edit { spans: spans.clone(), owner }))
                }
            };
            push_written(
                self.comparison.document(side),
                spans[side].clone(),
                self.host.is_none(),
                out,
            );
        }
    }

    fn side(&self, cause: Cause) -> Side {
        if (self.accepts)(cause) { Side::New } else { Side::Old }
    }
}

/// A cell and a story keep one paragraph even when all in them went, so empty ones do not count.
fn without_empty_paragraphs(text: &str) -> String {
    let paragraphs = text.split(MARK).filter(|paragraph| !paragraph.is_empty());
    paragraphs.collect::<Vec<_>>().join("\n")
}

fn first_difference(expected: &str, found: &str) -> Option<String> {
    let same = expected.chars().zip(found.chars()).take_while(|(a, b)| a == b).count();
    let from = same.saturating_sub(QUOTED / 2);
    let longer = if expected.chars().count() > same { expected } else { found };
    (expected != found).then(|| longer.chars().skip(from).take(QUOTED).collect())
}

fn texts(document: &Document, has_labels: bool) -> Texts {
    let roots = document.stories().iter().map(|story| document.node(story.root));
    let texts = roots.map(|root| {
        let mut text = String::new();
        push_written(document, root.span.clone(), has_labels, &mut text);
        (root.kind, text)
    });
    texts.collect()
}

fn between_word_files(expected: &Texts, found: &Texts) -> Option<String> {
    let of = |texts: &Texts, fits: fn(NodeKind) -> bool| -> Vec<String> {
        let own = texts.iter().filter(|(kind, _)| fits(*kind));
        let mut own: Vec<String> = own.map(|(_, text)| without_empty_paragraphs(text)).collect();
        own.retain(|text| !text.trim().is_empty());
        own.sort();
        own
    };
    let is_body = |kind| kind == NodeKind::Body;
    let is_note = |kind| matches!(kind, NodeKind::Footnote | NodeKind::Endnote);
    let differs =
        |fits| first_difference(&of(expected, fits).join("\n"), &of(found, fits).join("\n"));
    // A header goes with its section, and several sections may have copies of one.
    let running = BTreeSet::from_iter(of(expected, NodeKind::is_running_line));
    let stray =
        of(found, NodeKind::is_running_line).into_iter().find(|text| !running.contains(text));
    let stray = stray.map(|text| text.chars().take(QUOTED).collect());
    // So may they have of a text box in it.
    let [expected_boxes, found_boxes] = [expected, found].map(|texts| {
        let mut boxes = of(texts, |kind| kind == NodeKind::TextBox);
        boxes.dedup();
        boxes.join("\n")
    });
    differs(is_body)
        .or_else(|| differs(is_note))
        .or(stray)
        .or_else(|| first_difference(&expected_boxes, &found_boxes))
}

/// Only the body's letters and digits can be held against a version that is no Word file. Readers
/// differ in what they take for a label, so no word that is one anywhere counts.
fn between_formats(expected: &Texts, found: &Texts, documents: [&Document; 3]) -> Option<String> {
    let words = |text: &str| -> Vec<String> {
        let words = text.split(|c: char| !c.is_alphanumeric());
        words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
    };
    let mut labels = BTreeSet::new();
    for document in documents {
        let nodes = document.blocks().iter().map(|&block| document.node(block));
        labels.extend(nodes.flat_map(|node| words(&document.text()[node.label.clone()])));
    }
    // A page prints as words the numbers that Word counts in cells of their own.
    let numbers = documents.into_iter().flat_map(|document| {
        let rows = tables(document).flat_map(|table| document.children(table));
        rows.filter_map(|row| Some((document.text(), document.node(row_number(document, row)?))))
    });
    let numbers: Vec<_> = numbers.collect();
    if numbers.iter().any(|(_, node)| node.label_is_generated) {
        labels.extend(numbers.iter().flat_map(|(text, node)| words(&text[node.text.clone()])));
    }
    let [expected, found] = [expected, found].map(|texts| {
        let body =
            texts.first().map_or("", |(_, text)| text).replace(onediff_model::OPTIONAL_HYPHEN, "");
        words(&body).into_iter().filter(|word| !labels.contains(word)).collect::<String>()
    });
    // A Word file that was made for the purpose has the other stories after its body.
    if found.starts_with(&expected) { None } else { first_difference(&expected, &found) }
}

impl Comparison {
    /// The words at which `result` is not the old version with the differences that are accepted,
    /// if there are any. With `takes_undecided`, those that stay tracked count as accepted.
    #[doc(hidden)]
    pub fn unproven(
        &self,
        (causes, verdicts): (&Causes, &Verdicts),
        takes_undecided: bool,
        host: Side,
        result: &Document,
    ) -> Option<String> {
        let comparison = self.whole();
        let documents = Pair::from_fn(|side| comparison.document(side));
        let are_word_files = Side::all(|side| documents[side].formatting() == Formatting::Full);
        let accepts = |cause| verdicts.of(cause).unwrap_or(takes_undecided);
        let replay = Replay {
            comparison,
            causes,
            accepts: &accepts,
            host: (!are_word_files).then_some(host),
        };
        let (expected, found) = (replay.stories(), texts(result, are_word_files));
        match are_word_files {
            true => between_word_files(&expected, &found),
            false => between_formats(&expected, &found, [documents.old, documents.new, result]),
        }
    }

    /// A warning if `made`, which compares the old version with the result, has a change in a kind of
    /// story of which none was accepted. Word cannot track a footer away, only its words.
    #[doc(hidden)]
    pub fn stray_stories(&self, verdicts: &Verdicts, made: &Comparison) -> Option<Warning> {
        let accepted =
            self.changes.iter().filter(|change| verdicts.by_change[change.id] == Some(true));
        let touched: Vec<NodeKind> = accepted.map(|change| change.story).collect();
        let stray = made.changes.iter().find(|change| {
            change.story != NodeKind::Body
                && !change.story.is_private()
                && !touched.contains(&change.story)
                && !change.is_of_look()
        })?;
        let message = format!(
            "the result differs from the old version in a {}, though no change there was accepted",
            stray.story.name()
        );
        self.left_out.is_empty().then(|| Warning::of(WarningKind::DocxNotCarried, message))
    }

    /// The first change that is to be made in the Word file `host`, and needs a cell that it lacks
    /// and that the writer could not make.
    #[doc(hidden)]
    pub fn needing_cell(&self, verdicts: &Verdicts, host: Side) -> Option<&Change> {
        let (own, other) = (self.document(host), self.document(host.other()));
        let is_taken = |change: &&Change| {
            verdicts.by_change[change.id] == Some(host == Side::Old) && !verdicts.has_row[change.id]
        };
        self.changes.iter().filter(is_taken).find(|change| {
            let span = &change.spans[host.other()];
            let cell = other.block_at(span.start).and_then(|block| other.node(block).parent);
            let cell = cell.map(|cell| other.node(cell)).filter(|node| node.kind == NodeKind::Cell);
            let start = change.spans[host].start;
            let place = own.block_at(start).map(|block| own.node(block));
            let fills_cell = own.block_at(start.saturating_sub(1)).is_some_and(|before| {
                is_in_cell(own, before) && own.node(before).span.len() == MARK.len_utf8()
            });
            change.spans[host].is_empty()
                && !fills_cell
                && place.is_some_and(|block| !block.text.is_empty())
                && cell.is_some_and(|cell| {
                    span.start <= cell.span.start && cell.span.end <= span.end + 1
                })
        })
    }

    /// A warning if `made`, which compares the old version with the result, has formatting that no
    /// accepted difference accounts for.
    #[doc(hidden)]
    pub fn stray_formatting(
        &self,
        causes: &Causes,
        verdicts: &Verdicts,
        made: &Comparison,
    ) -> Option<Warning> {
        if verdicts.of(Cause::OTHER) == Some(true) {
            return None;
        }
        let changes = self.whole().changes.iter().map(|own| (Cause::of_change(own.id), &own.spans));
        let all = changes.chain(causes.counted().map(|(cause, spans, _)| (cause, spans)));
        let old = self.document(Side::Old);
        let mut touched = BTreeSet::<NodeId>::new();
        for (_, spans) in all.filter(|(cause, _)| verdicts.of(*cause) == Some(true)) {
            touched.extend(old.blocks_in(spans.old.start.saturating_sub(1)..spans.old.end + 1));
        }
        let looks = made.changes.iter().filter(|change| change.is_of_look());
        let mut stray = looks.filter(|change| {
            old.block_at(change.spans.old.start).is_some_and(|block| !touched.contains(&block))
        });
        let detail = stray.next()?.detail.as_deref()?;
        let message = format!(
            "the result differs from the old version in formatting that was not accepted ({detail}), \
             in {} places",
            1 + stray.count()
        );
        Some(Warning::of(WarningKind::DocxNotCarried, message))
    }
}
