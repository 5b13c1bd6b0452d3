//! The original's text, with every reviewer's edits in it.

use std::fmt::Write;

use onediff_compare::CombinedEdit;
use onediff_model::{ChangeKind, Document, Node, NodeId, NodeKind, Side, Span};

use super::page::{Page, escape, hue, spelled};
use crate::action::Action;
use crate::english::{action_name, combination as words};

const DEEPEST_LEVEL: u8 = 4;

impl<'a> Page<'a> {
    pub(super) fn children(&mut self, parent: NodeId) {
        let original = self.combination.original();
        for child in original.children(parent) {
            let node = original.node(child);
            let name = match node.kind {
                NodeKind::Table => "table",
                NodeKind::Row => "tr",
                NodeKind::Cell => "td",
                _ => {
                    self.paragraph(node);
                    continue;
                }
            };
            match node.kind {
                NodeKind::Table => self.paragraphs_added(node.span.start, None),
                NodeKind::Row => self.rows_added(parent, Some(child)),
                _ => {}
            }
            let width = if node.columns > 1 {
                format!(" colspan=\"{}\"", node.columns)
            } else {
                String::new()
            };
            let [before, after] = if node.kind == NodeKind::Table {
                ["<div class=\"scrolls\">", "</div>"]
            } else {
                [""; 2]
            };
            _ = write!(self.out, "{before}<{name}{width}>");
            self.children(child);
            if node.kind == NodeKind::Table {
                self.rows_added(child, None);
            }
            _ = write!(self.out, "</{name}>{after}");
        }
    }

    fn rows_added(&mut self, table: NodeId, before: Option<NodeId>) {
        for cells in self.arrivals.rows.remove(&(table, before)).unwrap_or_default() {
            self.out.push_str("<tr>");
            for edits in cells {
                self.out.push_str("<td>");
                edits.into_iter().for_each(|edit| self.paragraph_added(edit));
                self.out.push_str("</td>");
            }
            self.out.push_str("</tr>");
        }
    }

    fn paragraph_added(&mut self, edit: &CombinedEdit) {
        let copy = self.combination.comparison(edit.made_by[0].0).document(Side::New);
        let start = self.combination.change(edit).spans.new.start;
        let block = copy
            .block_at(start)
            .map(|block| copy.node(block))
            .filter(|own| own.text.start == start);
        let label = block
            .filter(|_| edit.is_whole)
            .map(|own| spelled(copy, own.span.start..start))
            .unwrap_or_default();
        _ = write!(
            self.out,
            "<p dir=\"auto\" id=\"edit-{}\">{}",
            edit.id,
            marked("ins", "", edit, &label)
        );
        self.outcome(edit);
        self.out.push_str("</p>\n");
    }

    /// Moved text at its new place, as its reviewer has it.
    fn moved_here(&mut self, offset: usize) {
        while let Some((_, edit, span)) = self.arrivals.moves.pop_if(|(at, ..)| *at <= offset) {
            let copy = self.combination.comparison(edit.made_by[0].0).document(Side::New);
            let (text, names) =
                (marked("ins", "", edit, spelled(copy, span).trim()), self.names(edit.reviewers()));
            let link = format!(
                "<a class=\"by\" href=\"#edit-{}\" {}>{}</a>",
                edit.id,
                hue(edit.made_by[0].0),
                words::MOVED_HERE
            );
            _ = writeln!(self.out, "<p dir=\"auto\">{text}{names} {link}</p>");
        }
    }

    /// The next edit, if the text has come to it and it passes `test`.
    fn next(
        &mut self,
        offset: usize,
        test: impl Fn(&CombinedEdit) -> bool,
    ) -> Option<&'a CombinedEdit> {
        let (edit, rest) = self
            .waiting
            .split_first()
            .filter(|(edit, _)| edit.span.start <= offset && test(edit))?;
        self.waiting = rest;
        Some(*edit)
    }

    pub(super) fn paragraphs_added(&mut self, offset: usize, story: Option<NodeKind>) {
        let combination = self.combination;
        let stands_alone = |edit: &CombinedEdit| {
            (edit.is_whole && edit.span.is_empty() || offset == usize::MAX)
                && story.is_none_or(|story| combination.change(edit).story == story)
        };
        while let Some(edit) = self.next(offset, stands_alone) {
            self.paragraph_added(edit);
        }
        self.moved_here(offset);
    }

    fn paragraph(&mut self, block: &Node) {
        let original = self.combination.original();
        self.paragraphs_added(block.span.start, None);
        let start = self.out.len();
        let weight = if block.heading.is_some() { " b" } else { "" };
        let level = block.level.unwrap_or(0).min(DEEPEST_LEVEL);
        _ = write!(self.out, "<p dir=\"auto\" class=\"l{level}{weight}\">");
        let (content, mut at) = (self.out.len(), block.span.start);
        loop {
            let ended: Vec<_> = self.open.extract_if(.., |edit| edit.span.end <= at).collect();
            ended.into_iter().for_each(|edit| self.outcome(edit));
            while let Some(edit) = self.next(at, |_| true) {
                _ = write!(self.out, "<span id=\"edit-{}\"></span>", edit.id);
                if edit.span.end <= at { self.outcome(edit) } else { self.open.push(edit) }
            }
            if at == block.text.end {
                break;
            }
            let borders = self
                .open
                .iter()
                .map(|edit| edit.span.end)
                .chain(self.waiting.first().map(|next| next.span.start));
            let end = borders.fold(block.text.end, usize::min);
            let shown = self.open.iter().max_by_key(|edit| self.removes(edit));
            let text = emphasised(original, at..end);
            self.out += &match shown {
                Some(edit) if self.removes(edit) => marked("del", "", edit, &text),
                Some(edit) => marked("span", "restyled", edit, &text),
                None => text,
            };
            at = end;
        }
        if self.out.len() == content {
            self.out.truncate(start)
        } else {
            self.out.push_str("</p>\n")
        }
    }

    /// Whether the text in an edit's span goes, and does not only look different.
    fn removes(&self, edit: &CombinedEdit) -> bool {
        let change = self.combination.change(edit);
        match change.kind {
            ChangeKind::Format => false,
            ChangeKind::Attribute => change.value_type.is_some(),
            _ => !change.is_link_address(),
        }
    }

    /// What an edit puts in place of its span, and who made it.
    fn outcome(&mut self, edit: &CombinedEdit) {
        let change = self.combination.change(edit);
        let copy = self.combination.comparison(edit.made_by[0].0).document(Side::New);
        let clause = change.new.as_ref().and_then(|quote| quote.clause.as_deref());
        let (added, note) = match change.kind {
            ChangeKind::Move => (String::new(), words::moved(clause)),
            ChangeKind::Split => ("¶".to_owned(), action_name(Action::Split).to_owned()),
            ChangeKind::Merge => (String::new(), action_name(Action::Merged).to_owned()),
            _ if self.removes(edit) => {
                let story = (change.old.is_none() && change.story != NodeKind::Body)
                    .then(|| change.story.name());
                (spelled(copy, change.spans.new.clone()), story.unwrap_or_default().to_owned())
            }
            ChangeKind::Replace => (String::new(), words::link_to(change.text(Side::New))),
            _ => (String::new(), change.detail.clone().unwrap_or_default()),
        };
        let added = if added.is_empty() { added } else { marked("ins", "", edit, &added) };
        let note = if note.is_empty() {
            note
        } else {
            format!(" <span class=\"by\" {}>({})</span>", hue(edit.made_by[0].0), escape(&note))
        };
        let gap = if change.old.is_none() && !edit.is_whole { " " } else { "" };
        // Without a space, the old words and the new would be read as one.
        let between = if change.old.is_some() && !added.is_empty() { "\u{2009}" } else { gap };
        let names = self.names(edit.reviewers());
        _ = write!(self.out, "{between}{added}{names}{note}{gap}");
    }
}

/// Text in its own bold and italics.
fn emphasised(document: &Document, span: Span) -> String {
    let runs = document.runs_in(span).map(|(part, style)| {
        let (text, style) = (spelled(document, part), document.style(style));
        let text = if style.bold { format!("<b>{text}</b>") } else { text };
        if style.italic { format!("<i>{text}</i>") } else { text }
    });
    runs.collect()
}

fn marked(element: &str, class: &str, edit: &CombinedEdit, text: &str) -> String {
    let clash = if edit.conflict.is_some() { " clash" } else { "" };
    format!("<{element} class=\"{class}{clash}\" {}>{text}</{element}>", hue(edit.made_by[0].0))
}
