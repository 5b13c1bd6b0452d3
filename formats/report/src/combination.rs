//! A combination as one web page: the conflicts, and then the original with every reviewer's edits.

use std::collections::BTreeMap;
use std::fmt::Write;

use onediff_compare::*;

/// Hues that stay apart for the first several reviewers.
const HUES: [usize; 8] = [215, 5, 140, 285, 30, 185, 325, 75];

/// The combination as one web page.
pub fn combination_html(combination: &Combination) -> String {
    let original = combination.original();
    let title = escape(&format!("{}, combined", original.origin().map_or("Original", |origin| &origin.name)));
    let mut page = Page { combination, out: String::new(), waiting: combination.edits(), open: Vec::new() };
    _ = write!(
        page.out,
        "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\
         <title>{title}</title><style>\n{}{}</style></head><body><main><section><h1>{title}</h1>\n",
        include_str!("../templates/page.css"),
        include_str!("../templates/combination.css")
    );
    page.reviewers();
    page.conflicts();
    page.things_to_check();
    page.out.push_str("</section><article lang=\"\" aria-label=\"The document with every edit\">\n");
    for story in original.stories() {
        let root = original.node(story.root);
        let is_blank = original.text()[root.span.clone()].trim().is_empty();
        if root.kind != NodeKind::Body && !is_blank {
            _ = write!(page.out, "<h3>{}</h3>", root.kind.name());
        }
        page.children(story.root);
        // What was added at the end of a story has the offset at which the next one starts.
        page.paragraphs_added(root.span.end, Some(root.kind));
    }
    page.paragraphs_added(usize::MAX, None);
    page.out + "</article></main></body></html>\n"
}

fn escape(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => safe.push_str("&amp;"),
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '"' => safe.push_str("&quot;"),
            '\t' | '\n' => safe.push(c),
            _ => safe.push(if c.is_control() { ' ' } else { c }),
        }
    }
    safe
}

fn hue(reviewer: usize) -> String {
    format!("style=\"--hue:{}\"", (HUES[reviewer % HUES.len()] + 17 * (reviewer / HUES.len())) % 360)
}

/// Text with its objects named.
fn spelled(document: &Document, span: Span) -> String {
    let mut objects = document.objects_in(span.clone()).iter();
    let quote = document.quote(span);
    let pieces = quote.split(OBJECT).flat_map(|piece| {
        let name = objects.next().map(|(_, object)| match object.printed.as_str() {
            "" => format!("[{}]", object.kind.name()),
            printed => format!("[{printed}]"),
        });
        [piece.to_owned()].into_iter().chain(name)
    });
    escape(&pieces.collect::<String>())
}

struct Page<'a> {
    combination: &'a Combination,
    out: String,
    /// The edits that the text has not come to, and those that it is in.
    waiting: &'a [CombinedEdit],
    open: Vec<&'a CombinedEdit>,
}

impl<'a> Page<'a> {
    fn names(&self, reviewers: impl Iterator<Item = usize>) -> String {
        let name = |own: usize| {
            format!("<bdi class=\"by\" {}>{}</bdi>", hue(own), escape(&self.combination.reviewers()[own]))
        };
        reviewers.map(name).collect::<Vec<_>>().join("<span class=\"by\">+</span>")
    }

    fn reviewers(&mut self) {
        self.out.push_str("<table class=\"list\">");
        for reviewer in 0..self.combination.reviewers().len() {
            let own =
                self.combination.edits().iter().filter(|edit| edit.reviewers().any(|own| own == reviewer));
            let shared = own.clone().filter(|edit| edit.made_by.len() > 1).count();
            let (clashing, all) = (own.clone().filter(|edit| edit.conflict.is_some()).count(), own.count());
            let (name, plural) = (self.names([reviewer].into_iter()), if all == 1 { "" } else { "s" });
            _ = writeln!(
                self.out,
                "<tr><th>{name}</th><td>{all} edit{plural}: {shared} shared, {clashing} in conflict</td></tr>"
            );
        }
        self.out.push_str(
            "</table><p>Verified: the original with each reviewer’s edits is that reviewer’s copy.</p>\n",
        );
    }

    fn conflicts(&mut self) {
        self.out.push_str("<h2>Conflicts</h2>");
        if self.combination.conflicts().is_empty() {
            self.out.push_str("<p>No two reviewers’ edits overlap.</p>");
        }
        for conflict in self.combination.conflicts() {
            let first = conflict.variants[0].edits[0];
            let change = self.combination.change(&self.combination.edits()[first]);
            let quote = change.old.as_ref().or(change.new.as_ref());
            let story = (change.story != NodeKind::Body).then(|| change.story.name());
            let place = quote
                .into_iter()
                .flat_map(|quote| quote.clause.iter().chain(&quote.heading))
                .map(String::as_str);
            let place: String = place.chain(story).map(|part| format!(" · {}", escape(part))).collect();
            _ = write!(
                self.out,
                "<h3><a href=\"#edit-{first}\">Conflict {}</a>{place}</h3><table class=\"list\">",
                conflict.id + 1
            );
            if !conflict.original.is_empty() {
                _ = write!(
                    self.out,
                    "<tr><th>Original</th><td dir=\"auto\">{}</td></tr>",
                    escape(&conflict.original)
                );
            }
            for variant in &conflict.variants {
                let (names, colour) =
                    (self.names(variant.reviewers.iter().copied()), hue(variant.reviewers[0]));
                let piece = |(side, piece): &(Option<Side>, String)| match side {
                    Some(Side::Old) => format!("<del {colour}>{}</del>", escape(piece)),
                    Some(Side::New) => format!("<ins {colour}>{}</ins>", escape(piece)),
                    None => escape(piece),
                };
                let notes = variant
                    .notes
                    .iter()
                    .map(|note| format!(" <span class=\"by\" {colour}>({})</span>", escape(note)));
                let text: String = match variant.text.is_empty() && variant.notes.is_empty() {
                    true => format!("<span class=\"by\" {colour}>(deleted)</span>"),
                    false => variant.pieces.iter().map(piece).chain(notes).collect(),
                };
                _ = write!(self.out, "<tr><th>{names}</th><td dir=\"auto\">{text}</td></tr>");
            }
            self.out.push_str("</table>\n");
        }
    }

    fn things_to_check(&mut self) {
        let mut items: Vec<String> =
            self.combination.warnings().iter().map(|own| escape(&own.message)).collect();
        let mut findings: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for reviewer in 0..self.combination.reviewers().len() {
            for finding in self.combination.comparison(reviewer).findings() {
                findings.entry(&finding.message).or_default().push(reviewer);
            }
        }
        items.extend(
            findings
                .into_iter()
                .map(|(message, by)| format!("{}: {}", self.names(by.into_iter()), escape(message))),
        );
        if !items.is_empty() {
            _ = writeln!(self.out, "<h2>To check</h2><ul><li>{}</li></ul>", items.join("</li><li>"));
        }
    }

    fn children(&mut self, parent: NodeId) {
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
            if node.kind == NodeKind::Table {
                self.paragraphs_added(node.span.start, None);
            }
            let width =
                if node.columns > 1 { format!(" colspan=\"{}\"", node.columns) } else { String::new() };
            _ = write!(self.out, "<{name}{width}>");
            self.children(child);
            _ = write!(self.out, "</{name}>");
        }
    }

    /// The next edit, if the text has come to it and it passes `test`.
    fn next(&mut self, offset: usize, test: impl Fn(&CombinedEdit) -> bool) -> Option<&'a CombinedEdit> {
        let (edit, rest) =
            self.waiting.split_first().filter(|(edit, _)| edit.span.start <= offset && test(edit))?;
        self.waiting = rest;
        Some(edit)
    }

    fn paragraphs_added(&mut self, offset: usize, story: Option<NodeKind>) {
        let combination = self.combination;
        let stands_alone = |edit: &CombinedEdit| {
            (edit.is_whole && edit.span.is_empty() || offset == usize::MAX)
                && story.is_none_or(|story| combination.change(edit).story == story)
        };
        while let Some(edit) = self.next(offset, stands_alone) {
            self.out.push_str("<p dir=\"auto\">");
            self.outcome(edit);
            self.out.push_str("</p>\n");
        }
    }

    fn paragraph(&mut self, block: &Node) {
        let original = self.combination.original();
        self.paragraphs_added(block.span.start, None);
        let start = self.out.len();
        self.out.push_str(if block.heading.is_some() {
            "<p dir=\"auto\" class=\"b\">"
        } else {
            "<p dir=\"auto\">"
        });
        let (content, mut at) = (self.out.len(), block.span.start);
        loop {
            let ended: Vec<_> = self.open.extract_if(.., |edit| edit.span.end <= at).collect();
            ended.into_iter().for_each(|edit| self.outcome(edit));
            while let Some(edit) = self.next(at, |_| true) {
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
            let text = spelled(original, at..end);
            self.out += &match shown {
                Some(edit) if self.removes(edit) => marked("del", "", edit, &text),
                Some(edit) => marked("span", "restyled", edit, &text),
                None => text,
            };
            at = end;
        }
        if self.out.len() == content { self.out.truncate(start) } else { self.out.push_str("</p>\n") }
    }

    /// Whether the text in an edit's span goes, and does not only look different.
    fn removes(&self, edit: &CombinedEdit) -> bool {
        let change = self.combination.change(edit);
        match change.kind {
            ChangeKind::Format => false,
            ChangeKind::Attribute => change.value_type.is_some(),
            _ => change.detail.as_deref() != Some("link address"),
        }
    }

    /// What an edit puts in place of its span, and who made it.
    fn outcome(&mut self, edit: &CombinedEdit) {
        let change = self.combination.change(edit);
        let copy = self.combination.comparison(edit.made_by[0].0).document(Side::New);
        let clause = change.new.as_ref().and_then(|quote| quote.clause.as_deref());
        let (added, note) = match change.kind {
            ChangeKind::Move => {
                (String::new(), clause.map_or("moved".to_owned(), |to| format!("moved to {to}")))
            }
            ChangeKind::Split => ("¶".to_owned(), "split".to_owned()),
            ChangeKind::Merge => (String::new(), "merged".to_owned()),
            _ if self.removes(edit) => {
                let story =
                    (change.old.is_none() && change.story != NodeKind::Body).then(|| change.story.name());
                (spelled(copy, change.spans.new.clone()), story.unwrap_or_default().to_owned())
            }
            ChangeKind::Replace => (String::new(), format!("link to {}", change.text(Side::New))),
            _ => (String::new(), change.detail.clone().unwrap_or_default()),
        };
        let added = if added.is_empty() { added } else { marked("ins", "", edit, &added) };
        let note = if note.is_empty() {
            note
        } else {
            format!(" <span class=\"by\" {}>({})</span>", hue(edit.made_by[0].0), escape(&note))
        };
        let gap = if change.old.is_none() && !edit.is_whole { " " } else { "" };
        let names = self.names(edit.reviewers());
        _ = write!(self.out, "<span id=\"edit-{}\">{gap}{added}{names}{note}{gap}</span>", edit.id);
    }
}

fn marked(element: &str, class: &str, edit: &CombinedEdit, text: &str) -> String {
    let clash = if edit.conflict.is_some() { " clash" } else { "" };
    format!("<{element} class=\"{class}{clash}\" {}>{text}</{element}>", hue(edit.made_by[0].0))
}
