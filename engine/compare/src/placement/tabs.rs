//! Finds the figures and answers that stand in another column of a list that is set with tabs.
//!
//! A figure has moved if its own line puts it elsewhere, under a column that a line nearby has kept.

use onediff_model::{MARK, NodeId, Pair, Side, Span, TAB_STOPS};

use super::displacement::Displacement;
use super::partners::Partners;
use crate::tokens::{Corpus, Token};
use crate::wording;

/// A longer line, in bytes, is prose.
const LONGEST_LINE: usize = 400;
/// So many tabbed entries on either hand of a figure may tell its column.
const NEIGHBOURS: usize = 40;
/// They lie within this many bytes of it: about a page.
const NEAR_BYTES: usize = 3000;
/// In points, the distance between the stops that a paragraph has beyond its own.
const USUAL_STOP: i64 = 36;
/// In points. Stops that are this close make one column.
const SAME_COLUMN: u64 = 18;

/// Where a tab leads.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    /// In points. Without a stop of its own, it also depends on the words before it.
    position: i64,
    pub is_stated: bool,
    /// How many tabs lead to it.
    tabs: usize,
}

impl Stop {
    pub fn meets(self, other: Stop) -> bool {
        self.position.abs_diff(other.position) <= SAME_COLUMN
    }
}

/// The words after a tab, whose first token both versions have.
struct Entry {
    /// Where its old line starts.
    line: usize,
    spans: Pair<Span>,
    stops: Pair<Stop>,
    /// Whether more or fewer tabs lead to it, past the same words. A longer name needs fewer.
    has_only_other_tabs: bool,
}

impl Entry {
    fn has_moved(&self) -> bool {
        !self.stops.old.meets(self.stops.new)
    }
}

pub(super) fn shifted_figures(corpus: &Corpus, partners: &Partners) -> Vec<Displacement> {
    let document = corpus.document(Side::Old);
    if corpus.is_inferred || document.formatting() != corpus.document(Side::New).formatting() {
        return Vec::new();
    }
    let mut entries = Vec::new();
    for (at, _) in document.text().match_indices('\t') {
        let rest = document.text()[at + 1..].trim_start_matches(' ');
        if !rest.starts_with(['\t', '\n', MARK]) {
            let token = corpus.versions.old.token_from(at);
            entries.extend(entry(corpus, partners, token, document.text().len() - rest.len()));
        }
    }
    let mut found = Vec::new();
    for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| entry.has_moved()) {
        let near =
            &entries[index.saturating_sub(NEIGHBOURS)..entries.len().min(index + NEIGHBOURS)];
        let words = corpus.texts(&entry.spans).new;
        let is_figure = words.contains(char::is_numeric) || words.chars().count() == 1;
        // An answer such as "Yes" is set under a heading, and a prompt such as "Date:" is not.
        let is_answer = words.chars().all(char::is_alphabetic) && entry.has_only_other_tabs;
        let story =
            corpus.story_at(Side::New, corpus.versions.new.token_from(entry.spans.new.start));
        if (is_figure || is_answer) && !story.is_private() && is_in_other_column(entry, near) {
            let detail = wording::OTHER_TAB_COLUMN.to_owned();
            found.push(Displacement { spans: entry.spans.clone(), story, detail });
        }
    }
    found
}

fn entry(corpus: &Corpus, partners: &Partners, old: Token, start: usize) -> Option<Entry> {
    let version = &corpus.versions.old;
    if !version.all().contains(old) || version.start(old) != start {
        return None;
    }
    let tokens = Pair::new(old, partners.of(old)?);
    let [old, new] = Side::BOTH.map(|side| place(corpus, side, tokens[side]));
    let ((line, old_span, old_stop), (new_line, new_span, new_stop)) = (old?, new?);
    let before = corpus.texts(&Pair::new(line..old_span.start, new_line..new_span.start));
    let has_only_other_tabs = old_stop.tabs != new_stop.tabs
        && before.old.split_whitespace().eq(before.new.split_whitespace());
    Some(Entry {
        line,
        spans: Pair::new(old_span, new_span),
        stops: Pair::new(old_stop, new_stop),
        has_only_other_tabs,
    })
}

/// Where the token's line starts, the words from the token to the next tab, and their stop. None
/// unless a tab parts them from words before.
pub(super) fn place(corpus: &Corpus, side: Side, token: Token) -> Option<(usize, Span, Stop)> {
    let version = &corpus.versions[side];
    let (text, block, start) =
        (version.document.text(), version.block_of(token), version.start(token));
    let own = &version.document.node(block).text;
    let first = text.ceil_char_boundary(start.saturating_sub(LONGEST_LINE)).max(own.start);
    let line = text[first..start].rfind('\n').map(|at| first + at + 1);
    let line = line.or((first == own.start).then_some(first))?;
    let before = &text[line..start];
    if !before.trim_end_matches(' ').ends_with('\t') {
        return None;
    }
    let rest = &text[start..own.end];
    let words = rest.split(['\t', '\n']).next().filter(|words| words.len() <= LONGEST_LINE)?;
    let stop = stop(corpus, side, block, before.matches('\t').count());
    Some((line, start..start + words.trim_end().len(), stop))
}

fn stop(corpus: &Corpus, side: Side, block: NodeId, tabs: usize) -> Stop {
    let stated = corpus.document(side).attribute(block, TAB_STOPS).unwrap_or_default();
    let stops = stated.split(' ').filter_map(|stop| stop.parse::<i64>().ok()).take(tabs);
    let (count, last) = stops.fold((0, 0), |(count, _), stop| (count + 1, stop));
    Stop { position: last + (tabs - count) as i64 * USUAL_STOP, is_stated: count == tabs, tabs }
}

/// Whether the lines `near` have two columns that stayed, between which the entry went.
fn is_in_other_column(entry: &Entry, near: &[Entry]) -> bool {
    let kept = || {
        near.iter().filter(|other| {
            other.line != entry.line
                && other.line.abs_diff(entry.line) <= NEAR_BYTES
                && !other.has_moved()
        })
    };
    if Side::all(|side| entry.stops[side].is_stated) {
        return Side::all(|side| kept().any(|other| other.stops[side].meets(entry.stops[side])));
    }
    // Where the stops cannot be told, a line with two entries shows that there are columns.
    let has_columns = kept().zip(kept().skip(1)).any(|(first, second)| first.line == second.line);
    has_columns && entry.stops.old.tabs != entry.stops.new.tabs
}
