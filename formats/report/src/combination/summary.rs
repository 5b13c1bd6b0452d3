//! The frame of the page, and what stands before the text: reviewers, conflicts and comments.

use std::collections::BTreeMap;
use std::fmt::Write;

use onediff_compare::Combination;
use onediff_model::{Document, NodeKind, Side, Span};

use super::arrivals::Arrivals;
use super::page::{Page, escape, hue, spelled};
use crate::Audience;
use crate::english::{self, combination as words};

/// The combination as one web page.
pub fn combination_html(combination: &Combination, audience: Audience) -> String {
    let original = combination.original();
    let origin = original.origin().filter(|_| audience == Audience::Us);
    let title = escape(&words::title(origin.map_or(words::ORIGINAL, |origin| &origin.name)));
    let (arrivals, mut in_line) = Arrivals::new(combination);
    let is_shown = |kind: NodeKind| !kind.is_private() || audience == Audience::Us;
    in_line.retain(|edit| is_shown(combination.change(edit).story));
    let mut page =
        Page { combination, out: String::new(), waiting: &in_line, open: Vec::new(), arrivals };
    _ = write!(
        page.out,
        "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\
         <title>{title}</title><style>\n{}{}</style></head><body><main><section><h1>{title}</h1>\n",
        include_str!("../../templates/page.css"),
        include_str!("../../templates/combination.css")
    );
    page.reviewers();
    if !combination.verification().complete {
        _ = writeln!(page.out, "<p><b>{}</b></p>", english::PARTLY_READ);
    }
    if audience == Audience::Us {
        page.conflicts();
        page.things_to_check();
        page.comments();
    }
    _ = writeln!(page.out, "</section><article lang=\"\" aria-label=\"{}\">", words::TEXT);
    for story in original.stories() {
        let root = original.node(story.root);
        if !is_shown(root.kind) || root.kind == NodeKind::Comment && original.is_withheld(story) {
            continue;
        }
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

/// How many edits a reviewer made, and how many of them are shared or in conflict.
pub(super) fn tally(combination: &Combination, reviewer: usize) -> String {
    let edits = combination.edits().iter().filter(|edit| !edit.follows);
    let own = edits.filter(|edit| edit.reviewers().any(|own| own == reviewer));
    let shared = own.clone().filter(|edit| edit.made_by.len() > 1).count();
    let in_conflict = own.clone().filter(|edit| edit.conflict.is_some()).count();
    words::edits(own.count(), shared, in_conflict)
}

/// A few words of the same paragraph before and after `span`.
fn around(document: &Document, span: &Span) -> [String; 2] {
    const REACH: usize = 60;
    let (text, block) =
        (document.text(), |at: usize| document.block_at(at).map(|id| &document.node(id).text));
    let (Some(first), Some(last)) =
        (block(span.start), block(span.end.saturating_sub(1).max(span.start)))
    else {
        return Default::default();
    };
    let start =
        text.floor_char_boundary(span.start.saturating_sub(REACH)).max(first.start).min(span.start);
    let end = text.floor_char_boundary(span.end + REACH).min(last.end).max(span.end);
    let cut = |is_cut: bool| if is_cut { "…" } else { "" };
    let before = format!("{}{}", cut(start > first.start), spelled(document, start..span.start));
    let after = format!("{}{}", spelled(document, span.end..end), cut(end < last.end));
    [before, after].map(|words| format!("<span class=\"around\">{words}</span>"))
}

impl<'a> Page<'a> {
    fn reviewers(&mut self) {
        self.out.push_str("<table class=\"list\">");
        for reviewer in 0..self.combination.reviewers().len() {
            let edits = tally(self.combination, reviewer);
            let name = self.names([reviewer].into_iter());
            _ = writeln!(self.out, "<tr><th>{name}</th><td>{edits}</td></tr>");
        }
        _ = writeln!(self.out, "</table><p>{}</p>", words::VERIFIED);
    }

    fn conflicts(&mut self) {
        _ = write!(self.out, "<h2>{}</h2>", words::CONFLICTS);
        if self.combination.conflicts().is_empty() {
            _ = write!(self.out, "<p>{}</p>", words::NO_CONFLICTS);
        }
        for conflict in self.combination.conflicts() {
            let first = conflict.variants[0].edits[0];
            let change = self.combination.change(&self.combination.edits()[first]);
            let quote = change.old.as_ref().or(change.new.as_ref());
            let story = (change.story != NodeKind::Body).then(|| change.story.name());
            let clause =
                quote.and_then(|quote| quote.clause.as_ref()).map(|number| words::clause(number));
            let place = clause
                .as_deref()
                .into_iter()
                .chain(quote.and_then(|quote| quote.heading.as_deref()));
            let place: String =
                place.chain(story).map(|part| format!(" · {}", escape(part))).collect();
            _ = write!(
                self.out,
                "<h3><a href=\"#edit-{first}\">{} {}</a>{place}</h3><table class=\"list\">",
                words::CONFLICT,
                conflict.id + 1
            );
            if !conflict.original.is_empty() {
                let [before, after] = around(self.combination.original(), &conflict.span);
                let original = escape(&conflict.original);
                _ = write!(
                    self.out,
                    "<tr><th>{}</th><td dir=\"auto\">{before}{original}{after}</td></tr>",
                    words::ORIGINAL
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
                    true => format!("<span class=\"by\" {colour}>{}</span>", words::DELETED),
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
            findings.into_iter().map(|(message, by)| {
                format!("{}: {}", self.names(by.into_iter()), escape(message))
            }),
        );
        if !items.is_empty() {
            _ = writeln!(
                self.out,
                "<h2>{}</h2><ul><li>{}</li></ul>",
                english::TO_CHECK,
                items.join("</li><li>")
            );
        }
    }

    /// The comments that the original does not have.
    fn comments(&mut self) {
        let of = |document: &'a Document| {
            let stories = document
                .stories()
                .iter()
                .filter(|story| document.node(story.root).kind == NodeKind::Comment);
            stories.map(|story| spelled(document, document.node(story.root).span.clone()))
        };
        let known: Vec<String> = of(self.combination.original()).collect();
        let mut rows = String::new();
        for reviewer in 0..self.combination.reviewers().len() {
            let copy = self.combination.comparison(reviewer).document(Side::New);
            for text in of(copy).filter(|text| !known.contains(text)) {
                let name = self.names([reviewer].into_iter());
                _ = write!(rows, "<tr><th>{name}</th><td dir=\"auto\">{}</td></tr>", text.trim());
            }
        }
        if !rows.is_empty() {
            _ = writeln!(
                self.out,
                "<h2>{}</h2><table class=\"list\">{rows}</table>",
                words::COMMENTS
            );
        }
    }
}
