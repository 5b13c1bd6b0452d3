//! Finds text that pages only repeat: running lines, and the heading rows of tables.
//!
//! A reader takes these out of the body where it knows them. One that it missed shows as an
//! insertion at a page break, of words that stand in a running line or at the head of the table.

use onediff_language::is_charge;
use onediff_model::{
    Category, Document, NodeId, NodeKind, Pair, Side, Span, Structure, UNDER_HEADING,
};
use rustc_hash::FxHashSet;

use super::print::{Printed, print};
use crate::draft::{Draft, Hunk, Role};
use crate::tokens::{Corpus, Token, Tokens, Version};

/// A longer text than this, in tokens, is no running line or heading row.
const LONGEST: usize = 120;
/// How many nodes are searched for the heading row that a page repeats.
const REACH: usize = 4000;
/// The most rows of a table's heading.
const HEADING_ROWS: usize = 3;

/// What a text prints, without the page numbers and bullets in which two copies of a running line
/// may differ.
fn wording(corpus: &Corpus, side: Side, span: Span) -> Vec<Printed> {
    let mut printed = print(corpus.document(side), span);
    printed.retain(|unit| matches!(unit, Printed::Sure(_)));
    printed
}

/// Hides the hunks that are only another copy of such text.
pub(crate) fn hide_repeats(corpus: &Corpus, drafts: &mut [Draft]) {
    let running = running_lines(corpus);
    let mut shown: FxHashSet<(Side, Vec<Printed>)> = FxHashSet::default();
    for draft in
        drafts.iter().filter(|draft| draft.story.is_running_line() && draft.is_story_paired)
    {
        shown.extend(whole_stories(corpus, draft));
    }
    for draft in drafts.iter_mut().filter(|draft| !draft.hunks.is_empty()) {
        // Word keeps a header for each kind of page, and a reader of pages only those that differ.
        let mut is_copy = false;
        if draft.story.is_running_line() && !draft.is_story_paired {
            for story in whole_stories(corpus, draft).filter(|(_, words)| !words.is_empty()) {
                is_copy |= is_table_heading(corpus, story.0, &story.1) || !shown.insert(story);
            }
        }
        let is_body = draft.story == NodeKind::Body;
        let mut next = 0;
        while next < draft.hunks.len() {
            let rest = &mut draft.hunks[next..];
            let place = rest[0].starts();
            let count = longest_lone_run(rest, |side, tokens| {
                is_copy
                    || is_body
                        && (is_reprinted(corpus, side, tokens, &running)
                            || is_heading_left_out(corpus, side, tokens, place))
            });
            for hunk in &mut rest[..count] {
                hunk.role = Role::Hidden(Category::Layout);
            }
            next += count.max(1);
        }
    }
}

/// The wording of every header and footer of both documents, and of each block in them.
fn running_lines(corpus: &Corpus) -> FxHashSet<(NodeKind, Vec<Printed>)> {
    let mut lines = FxHashSet::default();
    for side in Side::BOTH {
        let document = corpus.document(side);
        let roots = document.stories().iter().map(|story| story.root);
        for root in roots.filter(|&root| corpus.printed_kind(side, root).is_running_line()) {
            let (kind, story) = (corpus.printed_kind(side, root), document.node(root));
            lines.insert((kind, wording(corpus, side, story.span.clone())));
            for &block in document.blocks_in(story.span.clone()) {
                lines.insert((kind, wording(corpus, side, document.node(block).span.clone())));
            }
        }
    }
    lines
}

/// Whether what a reader of pages took for a running line is the first row of a table.
fn is_table_heading(corpus: &Corpus, side: Side, words: &[Printed]) -> bool {
    let document = corpus.document(side);
    let nodes = document.nodes();
    let mut first_rows =
        nodes.windows(2).filter(|pair| pair[0].kind == NodeKind::Table).map(|pair| &pair[1]);
    document.structure() == Structure::Inferred
        && first_rows.any(|row| {
            corpus.versions[side].tokens_in(row.span.clone()).len() <= LONGEST
                && wording(corpus, side, row.span.clone()) == words
        })
}

/// The wording of the story that each side of a draft is in.
fn whole_stories(corpus: &Corpus, draft: &Draft) -> impl Iterator<Item = (Side, Vec<Printed>)> {
    Side::BOTH.into_iter().filter_map(|side| {
        let document = corpus.document(side);
        let block = *document.blocks_in(draft.spans[side].clone()).first()?;
        let story = document.node(document.story_of(block).root);
        Some((side, wording(corpus, side, story.span.clone())))
    })
}

/// The most of the first `hunks` that touch, have tokens on one side only, and together `fit`.
fn longest_lone_run(hunks: &[Hunk], fits: impl Fn(Side, &Tokens) -> bool) -> usize {
    let Some(side) = hunks[0].only_side() else { return 0 };
    let mut longest = 0;
    for (index, hunk) in hunks.iter().enumerate().take(LONGEST) {
        let touches = index == 0 || hunks[index - 1].ends() == hunk.starts();
        if !touches || !hunk.is_reported() || hunk.only_side() != Some(side) {
            break;
        }
        if fits(side, &hunks[0].tokens[side].cover(&hunk.tokens[side])) {
            longest = index + 1;
        }
    }
    longest
}

/// Whether a page, or the whole text, starts or ends at the border before `token`.
fn is_page_border(version: &Version, token: Token) -> bool {
    token == Token::FIRST
        || token == version.all().end
        || version.page(token - 1) != version.page(token)
}

fn is_reprinted(
    corpus: &Corpus,
    side: Side,
    tokens: &Tokens,
    running: &FxHashSet<(NodeKind, Vec<Printed>)>,
) -> bool {
    let version = &corpus.versions[side];
    if version.document.structure() != Structure::Inferred
        || tokens.is_empty()
        || tokens.len() > LONGEST
    {
        return false;
    }
    let opens_page = is_page_border(version, tokens.start);
    // A line at the end of a page that reads as the header is the body's own.
    let ends_page = is_page_border(version, tokens.end);
    let is_running = |kind: NodeKind| {
        let words = wording(corpus, side, version.span(tokens));
        !words.is_empty() && running.contains(&(kind, words))
    };
    if opens_page && is_running(NodeKind::Header) || ends_page && is_running(NodeKind::Footer) {
        return true;
    }
    opens_page && version.page(tokens.start) > Some(1) && repeats_heading_row(version, tokens)
}

/// Whether the other version's page prints `tokens` before their `place`, where its reader took
/// them for the heading of a table over again. The author may have typed them twice.
fn is_heading_left_out(corpus: &Corpus, side: Side, tokens: &Tokens, place: Pair<Token>) -> bool {
    let (version, place) = (&corpus.versions[side.other()], place[side.other()]);
    if !version.all().contains(place) || tokens.is_empty() {
        return false;
    }
    let document = version.document;
    let mut around =
        std::iter::successors(Some(version.block_of(place)), |&own| document.node(own).parent);
    let row = around.find(|&own| document.attribute(own, UNDER_HEADING).is_some());
    let Some(row) = row.filter(|&row| version.tokens_of(row).start == place) else { return false };
    let is_words = |token| !corpus.is_object(side, token);
    document.node(row).parent.filter(|_| tokens.clone().all(is_words)).is_some_and(|table| {
        // A narrow cell may break its word.
        let words = wording(corpus, side, corpus.versions[side].span(tokens));
        let start = document.node(table).span.start;
        let mut rows = document.children(table).take(HEADING_ROWS);
        rows.any(|own| wording(corpus, side.other(), start..document.node(own).span.end) == words)
    })
}

/// Whether `tokens` are those of the first row of a table shortly before them.
fn repeats_heading_row(version: &Version, tokens: &Tokens) -> bool {
    let block = version.block_of(tokens.start);
    (block.index().saturating_sub(REACH)..block.index()).rev().map(NodeId::at).any(|row| {
        let node = version.document.node(row);
        let is_first_row = node.kind == NodeKind::Row
            && node.parent.is_some_and(|table| table.index() + 1 == row.index());
        is_first_row
            && node.end <= block
            && version.keys(&version.tokens_of(row)) == version.keys(tokens)
            && !is_charge(cell_texts(version.document, row))
    })
}

fn cell_texts(document: &Document, row: NodeId) -> impl Iterator<Item = &str> {
    document.children(row).map(|cell| &document.text()[document.node(cell).span.clone()])
}
