//! Finds text that pages only repeat: running lines, and the heading rows of tables.
//!
//! A reader takes these out of the body where it knows them. One that it missed shows as an insertion at a page
//! break, of words that stand in a running line or at the head of the table.

use rustc_hash::FxHashSet;

use super::print::{Printed, print};
use crate::edits::{Draft, Role};
use crate::tokens::{Corpus, Tokens};
use crate::{Category, NodeId, NodeKind, Side, Span, Structure};

/// A longer text than this, in tokens, is no running line or heading row.
const LONGEST: usize = 120;
/// How many nodes are searched for the heading row that a page repeats.
const REACH: usize = 4000;

/// What a text prints, without the page numbers and bullets in which two copies of a running line may differ.
fn wording(corpus: &Corpus, side: Side, span: Span) -> Vec<Printed> {
    let mut printed = print(corpus.document(side), span);
    printed.retain(|unit| matches!(unit, Printed::Sure(_)));
    printed
}

/// Hides the hunks that are only another copy of such text.
pub(crate) fn hide_repeats(corpus: &Corpus, drafts: &mut [Draft]) {
    let mut running: FxHashSet<Vec<Printed>> = FxHashSet::default();
    let mut shown: FxHashSet<(Side, Vec<Printed>)> = FxHashSet::default();
    for side in Side::BOTH {
        let document = corpus.document(side);
        let stories = document.stories().iter().map(|story| document.node(story.root));
        for story in stories.filter(|story| matches!(story.kind, NodeKind::Header | NodeKind::Footer)) {
            let blocks =
                document.blocks_in(story.span.clone()).iter().map(|&block| document.node(block).span.clone());
            running.extend(blocks.chain([story.span.clone()]).map(|span| wording(corpus, side, span)));
        }
    }
    let whole_story = |draft: &Draft, side: Side| {
        let document = corpus.document(side);
        let block = document.blocks_in(draft.spans[side].clone()).first()?;
        Some((side, wording(corpus, side, document.node(document.story_of(*block).root).span.clone())))
    };
    let is_running = |draft: &Draft| matches!(draft.story, NodeKind::Header | NodeKind::Footer);
    for draft in drafts.iter().filter(|draft| is_running(draft) && draft.is_story_paired) {
        shown.extend(Side::BOTH.into_iter().filter_map(|side| whole_story(draft, side)));
    }

    for draft in drafts.iter_mut().filter(|draft| !draft.hunks.is_empty()) {
        // Word keeps a header for each kind of page, and a reader of pages only those that differ.
        let is_copy = is_running(draft)
            && !draft.is_story_paired
            && Side::BOTH
                .into_iter()
                .filter_map(|side| whole_story(draft, side))
                .any(|story| !story.1.is_empty() && !shown.insert(story));
        let mut next = 0;
        while next < draft.hunks.len() {
            let is_alone = |index: &usize| {
                let (first, hunk) = (&draft.hunks[next], &draft.hunks[*index]);
                let touches = *index == next || draft.hunks[index - 1].ends() == hunk.starts();
                hunk.is_reported()
                    && hunk.only_side().is_some()
                    && hunk.only_side() == first.only_side()
                    && touches
            };
            let ends = (next..draft.hunks.len()).take(LONGEST).take_while(is_alone);
            let is_repeat = |last: &usize| {
                let Some(side) = draft.hunks[next].only_side() else { return false };
                let tokens = draft.hunks[next].tokens[side].start..draft.hunks[*last].tokens[side].end;
                is_copy || draft.story == NodeKind::Body && is_reprinted(corpus, side, &tokens, &running)
            };
            let last = ends.filter(is_repeat).last();
            for index in last.map_or(0..0, |last| next..last + 1) {
                draft.hunks[index].role = Role::Hidden(Category::Layout);
            }
            next = last.unwrap_or(next) + 1;
        }
    }
}

fn is_reprinted(corpus: &Corpus, side: Side, tokens: &Tokens, running: &FxHashSet<Vec<Printed>>) -> bool {
    let (version, document) = (&corpus.versions[side], corpus.document(side));
    if document.structure() != Structure::Inferred || tokens.is_empty() || tokens.len() > LONGEST {
        return false;
    }
    let page = |token: usize| (token < version.keys.len()).then(|| document.page_at(version.start(token)));
    let opens_page = page(tokens.start.wrapping_sub(1)) != page(tokens.start);
    let is_running = || {
        let words = wording(corpus, side, version.span(tokens));
        !words.is_empty() && running.contains(&words)
    };
    let repeats_heading = || {
        let block = version.block_of(tokens.start);
        let rows =
            (block.index().saturating_sub(REACH)..block.index()).rev().map(|index| NodeId(index as u32));
        let mut rows =
            rows.filter(|&row| document.node(row).kind == NodeKind::Row && document.node(row).end <= block);
        let is_first =
            |row: NodeId| document.node(row).parent.is_some_and(|table| table.index() + 1 == row.index());
        rows.any(|row| {
            is_first(row) && corpus.keys(side, &version.tokens_of(row)) == corpus.keys(side, tokens)
        })
    };
    (opens_page || page(tokens.end) != page(tokens.end - 1)) && is_running()
        || opens_page && page(tokens.start) > Some(Some(1)) && repeats_heading()
}
