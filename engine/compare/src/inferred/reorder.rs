//! Finds text that two layouts only read in a different order: cells, notes, text boxes and running lines.

use rustc_hash::FxHashMap;

use crate::edits::{Draft, Role};
use crate::tokens::{Corpus, Edge, Tokens};
use crate::{NodeKind, OBJECT, Pair, Side};

/// How many tokens at the start of a page may belong to a row of the page before.
const PAGE_HEAD: usize = 150;

/// The part of a hunk that lies in one block.
struct Part {
    tokens: Tokens,
    draft: usize,
    story: NodeKind,
    is_in_cell: bool,
    is_whole_cell: bool,
    is_block: bool,
    /// Whether it is among the first words of a page, as the rest of a row that the break cut is.
    opens_page: bool,
}

/// Equal tokens that one side has deleted and the other inserted, where the layout explains it.
pub(crate) fn reordered(corpus: &Corpus, drafts: &[Draft]) -> Vec<Pair<Tokens>> {
    let mut waiting: FxHashMap<&[u32], Vec<Part>> = FxHashMap::default();
    for part in parts(corpus, drafts, Side::Old) {
        waiting.entry(corpus.keys(Side::Old, &part.tokens)).or_default().push(part);
    }
    let find = |new: Part| {
        let copies = waiting.get_mut(corpus.keys(Side::New, &new.tokens))?;
        // Values that changed places in a table, and words that went to another cell, are changes.
        let is_layout = |old: &Part| {
            old.story != new.story
                || old.draft == new.draft
                    && (old.is_in_cell || new.is_in_cell)
                    && !(old.is_whole_cell && new.is_whole_cell)
                    && (old.is_in_cell != new.is_in_cell
                        || old.is_block != new.is_block
                        || old.opens_page
                        || new.opens_page)
        };
        let old = copies.remove(copies.iter().take(64).position(is_layout)?);
        Some(Pair::new(old.tokens, new.tokens))
    };
    parts(corpus, drafts, Side::New).into_iter().filter_map(find).collect()
}

fn parts(corpus: &Corpus, drafts: &[Draft], side: Side) -> Vec<Part> {
    let (version, document) = (&corpus.versions[side], corpus.document(side));
    let mut parts = Vec::new();
    for (index, draft) in drafts.iter().enumerate() {
        let hunks = draft.hunks.iter().filter(|hunk| hunk.role == Role::Text);
        for mut tokens in hunks.flat_map(|hunk| version.cut(hunk.tokens[side].clone(), Edge::Block)) {
            let is_edge =
                version.edge(tokens.start) == Edge::Block || version.edge(tokens.end) == Edge::Block;
            // A logo may be in a running line on one side only.
            tokens.start += tokens
                .clone()
                .take(tokens.len() - 1)
                .take_while(|&token| version.text(token).starts_with(OBJECT))
                .count();
            let parent = document.node(version.block_of(tokens.start)).parent;
            let cell = parent.filter(|&parent| document.node(parent).kind == NodeKind::Cell);
            let is_block = version.is_whole_blocks(&tokens);
            let page = |token: usize| document.page_at(version.start(token));
            let opens_page = page(tokens.start.saturating_sub(PAGE_HEAD)) != page(tokens.start);
            let is_whole_cell = cell.is_some_and(|cell| version.tokens_of(cell) == tokens);
            if is_edge {
                parts.push(Part {
                    tokens,
                    draft: index,
                    story: draft.story,
                    is_in_cell: cell.is_some(),
                    is_whole_cell,
                    is_block,
                    opens_page,
                });
            }
        }
    }
    parts
}
