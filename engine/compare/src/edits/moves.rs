//! Finds deleted text that was inserted elsewhere.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Draft, Hunk, Role};
use crate::align::{Bag, candidates, gather_parts};
use crate::meaning::Scanner;
use crate::tokens::{Corpus, Edge, Tokens};
use crate::{NodeKind, Pair, Side, inferred};

/// From this score a block is a moved version of another.
const BLOCKS_ALIKE: f32 = 0.6;
/// The same for sentences, and for short blocks, which are alike by chance more often.
const SENTENCES_ALIKE: f32 = 0.8;
/// The same for whole blocks that differ in one place, as by a value that is most of a short sentence.
const ONE_EDIT_ALIKE: f32 = 0.4;
/// Less than this many words are never a move by themselves.
const FEWEST_WORDS: usize = 6;
const SHORT_BLOCK_WORDS: usize = 12;
/// A block that a document has this often is boilerplate.
const COMMON: usize = 3;

/// Tokens that stand elsewhere in the other document.
pub(crate) struct Relocation {
    /// The two ends as a passage of their own.
    pub draft: Draft,
    /// Whether only the layout put the text in another order.
    pub is_layout: bool,
}

/// One side of a hunk that is whole sentences.
struct Piece {
    tokens: Tokens,
    story: NodeKind,
    /// The position of its draft.
    draft: usize,
    bag: Bag,
}

/// Takes the moves out of the hunks of `drafts`.
pub(crate) fn find_moves(scanner: &Scanner, drafts: &mut [Draft]) -> Vec<Relocation> {
    let corpus = scanner.corpus;
    let mut ends = if corpus.is_inferred { inferred::reordered(corpus, drafts) } else { Vec::new() };
    let reordered = ends.len();
    carve(drafts, &ends, 0);
    let pieces = Pair::from_fn(|side| pieces(corpus, drafts, side));
    ends.extend(Matcher::new(corpus, &pieces).run());
    carve(drafts, &ends[reordered..], reordered);
    let relocate = |(index, tokens): (usize, &Pair<Tokens>)| {
        let spans = Pair::from_fn(|side| corpus.versions[side].span(&tokens[side]));
        let story = Pair::from_fn(|side| corpus.story_at(side, tokens[side].start));
        let mut draft = Draft::new(corpus, spans, story.new, true);
        draft.refine(scanner);
        Relocation { draft, is_layout: index < reordered || corpus.is_inferred && story.old != story.new }
    };
    ends.par_iter().enumerate().with_min_len(8).map(relocate).collect()
}

fn pieces(corpus: &Corpus, drafts: &[Draft], side: Side) -> Vec<Piece> {
    let version = &corpus.versions[side];
    let mut found = Vec::new();
    for (index, draft) in drafts.iter().enumerate() {
        let hunks = draft.hunks.iter().filter(|hunk| hunk.role == Role::Text).map(|hunk| &hunk.tokens[side]);
        let is_sentences = |tokens: &&Tokens| {
            !tokens.is_empty() && version.edge(tokens.start).min(version.edge(tokens.end)) >= Edge::Sentence
        };
        // Words that go into hiding were deleted, as far as any reader can tell.
        if draft.story == NodeKind::Body || corpus.is_inferred && !draft.story.is_private() {
            found.extend(hunks.filter(is_sentences).map(|tokens| (tokens.clone(), index)));
        }
    }
    found.sort_by_key(|(tokens, _)| tokens.start);
    let weigh = |(tokens, draft): (Tokens, usize)| Piece {
        bag: Bag::new(corpus, side, &tokens),
        tokens,
        story: drafts[draft].story,
        draft,
    };
    found.into_par_iter().with_min_len(64).map(weigh).collect()
}

struct Matcher<'m, 'a> {
    corpus: &'a Corpus<'a>,
    pieces: &'m Pair<Vec<Piece>>,
    taken: Pair<Vec<bool>>,
    /// Positions in `pieces`.
    matches: Vec<Pair<Tokens>>,
}

impl<'m, 'a> Matcher<'m, 'a> {
    fn new(corpus: &'a Corpus<'a>, pieces: &'m Pair<Vec<Piece>>) -> Self {
        Matcher {
            corpus,
            pieces,
            taken: pieces.as_ref().map(|pieces| vec![false; pieces.len()]),
            matches: Vec::new(),
        }
    }

    fn run(mut self) -> Vec<Pair<Tokens>> {
        if self.pieces.old.is_empty() || self.pieces.new.is_empty() {
            return Vec::new();
        }
        self.take_pinned();
        self.take_alike();
        self.take_neighbours();
        let tokens = |found: &Pair<Tokens>| {
            Pair::from_fn(|s| {
                self.pieces[s][found[s].start].tokens.start..self.pieces[s][found[s].end - 1].tokens.end
            })
        };
        let mut ends: Vec<_> = self.matches.iter().map(tokens).collect();
        ends.sort_by_key(|tokens| tokens.new.start);
        ends
    }

    fn take(&mut self, found: Pair<Tokens>) {
        Side::BOTH.into_iter().for_each(|side| self.taken[side][found[side].clone()].fill(true));
        self.matches.push(found);
    }

    fn is_free(&self, at: Pair<usize>) -> bool {
        Side::BOTH.iter().all(|&side| self.taken[side].get(at[side]) == Some(&false)) && {
            let block = Pair::from_fn(|side| {
                self.corpus.versions[side].block_of(self.pieces[side][at[side]].tokens.start)
            });
            self.corpus.settings.allows(block.old, block.new)
        }
    }

    fn take_pinned(&mut self) {
        for &(old, new) in &self.corpus.settings.pinned {
            let position = |side: Side| {
                let block = Pair::new(old, new)[side];
                let tokens = self
                    .corpus
                    .document(side)
                    .nodes()
                    .get(block.index())
                    .map(|_| self.corpus.versions[side].tokens_of(block))?;
                self.pieces[side].iter().position(|piece| piece.tokens == tokens)
            };
            if let (Some(old), Some(new)) = (position(Side::Old), position(Side::New))
                && self.pieces.old[old].draft != self.pieces.new[new].draft
            {
                self.take(Pair::new(old..old + 1, new..new + 1));
            }
        }
    }

    fn take_alike(&mut self) {
        let (corpus, pieces) = (self.corpus, self.pieces);
        let telling = Pair::from_fn(|side| {
            let (version, mut copies) = (&corpus.versions[side], FxHashMap::<u32, usize>::default());
            version
                .document
                .blocks()
                .iter()
                .for_each(|&block| *copies.entry(version.content(block)).or_default() += 1);
            let is_telling = |index: &usize| {
                let tokens = &pieces[side][*index].tokens;
                let words = corpus.words(side, tokens);
                let is_common = copies[&version.content(version.block_of(tokens.start))] >= COMMON;
                words >= FEWEST_WORDS && !(is_common && words < 2 * SHORT_BLOCK_WORDS)
            };
            (0..pieces[side].len()).filter(is_telling).collect::<Vec<_>>()
        });
        let bags =
            Pair::from_fn(|side| telling[side].iter().map(|&i| &pieces[side][i].bag).collect::<Vec<_>>());
        let mut alike = candidates(bags.as_ref().map(Vec::as_slice));
        alike.sort_by(|a, b| b.2.score().total_cmp(&a.2.score()));
        for (i, j, likeness) in alike {
            let at = Pair::new(telling.old[i], telling.new[j]);
            if likeness.containment() < ONE_EDIT_ALIKE || !self.is_free(at) {
                continue;
            }
            let found = Pair::from_fn(|side| self.with_parts(side, at));
            let tokens = Pair::from_fn(|s| {
                pieces[s][found[s].start].tokens.start..pieces[s][found[s].end - 1].tokens.end
            });
            let score = match found.old.len() + found.new.len() {
                2 => likeness.score(),
                _ => Bag::new(corpus, Side::Old, &tokens.old)
                    .likeness(&Bag::new(corpus, Side::New, &tokens.new))
                    .score(),
            };
            let is_long_block = |side: Side| {
                corpus.versions[side].is_whole_blocks(&tokens[side])
                    && corpus.words(side, &tokens[side]) >= SHORT_BLOCK_WORDS
            };
            let needed =
                if Side::BOTH.into_iter().all(is_long_block) { BLOCKS_ALIKE } else { SENTENCES_ALIKE };
            let is_alike = score >= needed || score >= ONE_EDIT_ALIKE && self.differ_once(&tokens);
            if is_alike && (corpus.is_inferred || pieces.old[at.old].story == pieces.new[at.new].story) {
                self.take(found);
            }
        }
    }

    /// Whether both are whole blocks that start and end alike, over most of the shorter one.
    fn differ_once(&self, tokens: &Pair<Tokens>) -> bool {
        let Pair { old, new } = Pair::from_fn(|side| self.corpus.keys(side, &tokens[side]));
        let front = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let back =
            old[front..].iter().rev().zip(new[front..].iter().rev()).take_while(|(a, b)| a == b).count();
        let Tokens { start, end } = tokens.old;
        let words = [start..start + front, end - back..end].map(|kept| self.corpus.words(Side::Old, &kept));
        Side::BOTH.iter().all(|&side| self.corpus.versions[side].is_whole_blocks(&tokens[side]))
            && words[0] + words[1] >= FEWEST_WORDS
            && 4 * (front + back) >= 3 * old.len().min(new.len())
    }

    /// A guessed border may have cut a moved block in two.
    fn with_parts(&self, side: Side, at: Pair<usize>) -> Tokens {
        let (pieces, seed) = (&self.pieces[side], at[side]);
        if !self.corpus.is_inferred {
            return seed..seed + 1;
        }
        let part = |index: usize| {
            let first = if index > seed { index - 1 } else { index };
            let adjoins = || {
                pieces[first].tokens.end == pieces[first + 1].tokens.start
                    && pieces[index].story == pieces[seed].story
            };
            (index == seed || !self.taken[side][index] && adjoins()).then(|| &pieces[index].bag)
        };
        gather_parts(&self.pieces[side.other()][at[side.other()]].bag, seed, 0..pieces.len(), part)
    }

    /// A heading is too short to move by itself, but goes with its clause.
    fn take_neighbours(&mut self) {
        let mut next = 0;
        while let Some(found) = self.matches.get(next).cloned() {
            next += 1;
            for at in [
                found.as_ref().map(|range| range.start.wrapping_sub(1)),
                found.as_ref().map(|range| range.end),
            ] {
                let adjoins = |side: Side| {
                    let first = if at[side] < found[side].start { at[side] } else { at[side] - 1 };
                    self.pieces[side][first].tokens.end == self.pieces[side][first + 1].tokens.start
                };
                let keys = |side: Side| self.corpus.keys(side, &self.pieces[side][at[side]].tokens);
                if self.is_free(at)
                    && Side::BOTH.into_iter().all(adjoins)
                    && keys(Side::Old) == keys(Side::New)
                {
                    self.take(at.map(|at| at..at + 1));
                }
            }
        }
    }
}

/// Gives each of `ends`, numbered from `first`, a hunk of its own. Each lies within reported hunks that touch.
fn carve(drafts: &mut [Draft], ends: &[Pair<Tokens>], first: usize) {
    if ends.is_empty() {
        return;
    }
    let sorted = Pair::from_fn(|side| {
        let mut sorted: Vec<_> = ends.iter().map(|end| end[side].clone()).zip(first..).collect();
        sorted.sort_by_key(|(tokens, _)| tokens.start);
        sorted
    });
    let within = |side: Side, tokens: &Tokens| {
        let (sorted, tokens) = (&sorted[side], tokens.clone());
        let later = &sorted[sorted.partition_point(|(end, _)| end.end <= tokens.start)..];
        let overlapping =
            later.iter().take_while(move |(end, _)| end.start < tokens.end && !tokens.is_empty());
        overlapping.cloned()
    };
    for draft in drafts.iter_mut().filter(|draft| !draft.hunks.is_empty()) {
        let mut carved: Vec<Hunk> = Vec::with_capacity(draft.hunks.len());
        for hunk in std::mem::take(&mut draft.hunks) {
            if Side::BOTH.iter().all(|&side| within(side, &hunk.tokens[side]).next().is_none()) {
                carved.push(hunk);
                continue;
            }
            let mut at = hunk.starts();
            for side in Side::BOTH {
                let mut add = |end: usize, role: Role| {
                    let end = end.min(hunk.tokens[side].end);
                    let other = at[side.other()];
                    if at[side] < end {
                        carved.push(Hunk { tokens: Pair::facing(side, at[side]..end, other..other), role });
                        at[side] = end;
                    }
                };
                for (end, index) in within(side, &hunk.tokens[side]) {
                    add(end.start, Role::Text);
                    add(end.end, Role::Moved(index));
                }
                add(usize::MAX, Role::Text);
            }
        }
        draft.hunks = join_ends(carved);
    }
}

/// Makes one hunk of an end that was several, with what the other side has between them put after it.
fn join_ends(hunks: Vec<Hunk>) -> Vec<Hunk> {
    let mut joined: Vec<Hunk> = Vec::with_capacity(hunks.len());
    for hunk in hunks {
        if let (Role::Moved(_), Some(side)) = (hunk.role, hunk.only_side())
            && let Some(last) = joined.iter().rposition(|earlier| !earlier.tokens[side].is_empty())
            && joined[last].role == hunk.role
        {
            let end = hunk.tokens[side].end;
            joined[last].tokens[side].end = end;
            joined[last + 1..].iter_mut().for_each(|between| between.tokens[side] = end..end);
        } else {
            joined.push(hunk);
        }
    }
    joined
}
