//! Renders Markdown as a web page. What its author typed and the page drops becomes hidden text.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::placeholders;

/// With the tables, strikes and notes of GitHub's.
pub(crate) fn to_html(text: &str) -> String {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_FOOTNOTES;
    let events = Parser::new_ext(text, options).into_offset_iter();
    let markup = events.filter(|(event, _)| matches!(event, Event::Html(_) | Event::InlineHtml(_)));
    let text = &placeholders::escaped(text, markup.map(|(_, range)| range));

    let mut dropped = Dropped { text, lines: Vec::new(), lists: Vec::new(), cells_end: 0 };
    let events = Parser::new_ext(text, options).into_offset_iter().map(|(event, range)| {
        dropped.note(&event, range);
        event
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);

    // They come first, since the text may leave a tag or a comment open.
    let mut page = String::new();
    for line in dropped.lines {
        page.extend(["<p hidden>", &line.replace('&', "&amp;").replace('<', "&lt;"), "</p>"]);
    }
    page + &html
}

struct Dropped<'t> {
    text: &'t str,
    lines: Vec<String>,
    /// For each open list, the numbers that were typed before its items.
    lists: Vec<Vec<u64>>,
    /// Where the last cell of a table ended.
    cells_end: usize,
}

impl Dropped<'_> {
    fn note(&mut self, event: &Event<'_>, range: Range<usize>) {
        match event {
            Event::Start(Tag::List(_)) => self.lists.push(Vec::new()),
            Event::Start(Tag::Item) => {
                let item = self.text.get(range).unwrap_or_default().trim_start();
                let digits = item.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
                if let Some(list) = self.lists.last_mut() {
                    list.extend(digits.parse::<u64>().ok());
                }
            }
            Event::End(TagEnd::List(_)) => {
                let typed = self.lists.pop().unwrap_or_default();
                self.lines.extend(unshown_numbers(&typed));
            }
            Event::End(TagEnd::TableCell) => self.cells_end = range.end,
            // A row shows only as many cells as the table has headings.
            Event::End(TagEnd::TableRow) => {
                let rest = self.text.get(self.cells_end..range.end).unwrap_or_default();
                let cells = rest.split('|').map(str::trim).filter(|cell| !cell.is_empty());
                let surplus = cells.collect::<Vec<_>>().join(" | ");
                self.lines.extend((!surplus.is_empty()).then_some(surplus));
            }
            _ => {}
        }
    }
}

/// A list counts on from its first number, whatever the others are. Many authors give every item
/// the same one, and mean nothing by it.
fn unshown_numbers(typed: &[u64]) -> Vec<String> {
    let Some(&first) = typed.first().filter(|&first| typed.iter().any(|own| own != first)) else {
        return Vec::new();
    };
    let differing = (first..).zip(typed).filter(|(shown, typed)| shown != *typed);
    differing.map(|(shown, typed)| format!("Item {shown} is typed as {typed}")).collect()
}
