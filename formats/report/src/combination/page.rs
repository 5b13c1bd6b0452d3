//! A combination's page while it is written.

use onediff_compare::{Combination, CombinedEdit};
use onediff_model::{Document, OBJECT, Span};

use super::arrivals::Arrivals;

/// Hues that stay apart for the first several reviewers.
const HUES: [usize; 8] = [215, 5, 140, 285, 30, 185, 325, 75];

pub(super) struct Page<'a> {
    pub combination: &'a Combination,
    pub out: String,
    /// The edits that the text has not come to, and those that it is in.
    pub waiting: &'a [&'a CombinedEdit],
    pub open: Vec<&'a CombinedEdit>,
    pub arrivals: Arrivals<'a>,
}

impl Page<'_> {
    pub fn names(&self, reviewers: impl Iterator<Item = usize>) -> String {
        let name = |own: usize| {
            format!(
                "<bdi class=\"by\" {}>{}</bdi>",
                hue(own),
                escape(&self.combination.reviewers()[own])
            )
        };
        reviewers.map(name).collect::<Vec<_>>().join("<span class=\"by\">+</span>")
    }
}

pub(super) fn escape(text: &str) -> String {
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

pub(super) fn hue(reviewer: usize) -> String {
    format!(
        "style=\"--hue:{}\"",
        (HUES[reviewer % HUES.len()] + 17 * (reviewer / HUES.len())) % 360
    )
}

/// Text with its objects named.
pub(super) fn spelled(document: &Document, span: Span) -> String {
    let mut objects = document.objects_in(span.clone()).iter();
    let quote = document.quote(span);
    let pieces = quote.split(OBJECT).flat_map(|piece| {
        let name = objects.next().map(|(_, object)| match object.printed.as_str() {
            "" => format!("[{}]", object.name()),
            printed => format!("[{printed}]"),
        });
        [piece.to_owned()].into_iter().chain(name)
    });
    escape(&pieces.collect::<String>())
}
