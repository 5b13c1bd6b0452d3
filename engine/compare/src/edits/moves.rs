//! Finds deleted text that was inserted elsewhere.

use onediff_model::{NodeId, NodeKind, Pair, Side};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::carve::carve;
use super::moved_rows::moved_cells;
use super::refine::refine;
use super::reorder::reordered;
use crate::align::{Bag, Match, candidates, gather_parts};
use crate::draft::{Draft, Relocation, Role};
use crate::entities::Scanner;
use crate::tokens::{Content, Corpus, Tokens, both};

/// From this score a block is a moved version of another.
const BLOCKS_ALIKE: f32 = 0.6;
/// The same for sentences, and for short blocks, which are alike by chance more often.
const SENTENCES_ALIKE: f32 = 0.8;
/// The same for whole blocks that differ in one place, as by a value that is most of a short
/// sentence.
const ONE_EDIT_ALIKE: f32 = 0.4;
/// Such blocks must share this much of the shorter one, in per cent.
const ONE_EDIT_SHARED: usize = 75;
/// Fewer words than this are never a move by themselves.
const FEWEST_WORDS: usize = 6;
/// A block of fewer words is short.
const SHORT_BLOCK_WORDS: usize = 12;
/// A block that a document has this often is boilerplate.
const BOILERPLATE_COPIES: usize = 3;
/// Boilerplate needs this many words to be a move by itself.
const BOILERPLATE_WORDS: usize = 24;

/// The notes at the foot of a page have at most this many tokens.
const FOOT_TOKENS: usize = 300;
/// Fewer moves to refine are not worth handing to another thread.
const MOVES_PER_TASK: usize = 8;
/// Fewer pieces to make are not worth handing to another thread.
const PIECES_PER_TASK: usize = 64;

/// One side of a hunk that is whole sentences.
struct Piece {
    tokens: Tokens,
    story: NodeKind,
    /// The position of its draft.
    draft: usize,
    /// The other side of its hunk.
    facing: Tokens,
    /// The block that it is all of, if the other side has none for that.
    lone_block: Option<NodeId>,
    bag: Bag,
}

pub(crate) struct Moves {
    pub found: Vec<Relocation>,
    /// How many were left as deleted and inserted, as the settings ask.
    pub ignored: usize,
}

/// Takes the moves out of the hunks of `drafts`.
pub(crate) fn find_moves(scanner: &Scanner, drafts: &mut [Draft]) -> Moves {
    let corpus = scanner.corpus;
    let mut moves = if corpus.is_inferred { reordered(corpus, drafts) } else { Vec::new() };
    let by_layout = moves.len();
    carve(drafts, &moves, 0);
    let pieces = both(|side| pieces(corpus, drafts, side));
    let mut matched = Matcher::new(scanner, &pieces).run();
    let is_ignored = |tokens: &mut Pair<Tokens>| {
        corpus.settings.ignores_moves && !relocation(scanner, tokens, false).is_layout
    };
    let ignored = matched.extract_if(.., is_ignored).count();
    moves.extend(matched);
    carve(drafts, &moves[by_layout..], by_layout);

    let numbered = moves.par_iter().enumerate().with_min_len(MOVES_PER_TASK);
    let found = numbered.map(|(number, tokens)| relocation(scanner, tokens, number < by_layout));
    Moves { found: found.collect(), ignored }
}

fn relocation(scanner: &Scanner, tokens: &Pair<Tokens>, is_reordered: bool) -> Relocation {
    let corpus = scanner.corpus;
    let spans = corpus.spans(tokens);
    let story = Pair::from_fn(|side| corpus.story_at(side, tokens[side].start));
    let mut draft = Draft::new(corpus, spans, story.new, true);
    refine(scanner, &mut draft);
    let is_layout = is_reordered || corpus.is_inferred && story.old != story.new;
    Relocation { draft, is_layout: is_layout && !leaves_running_text(corpus, tokens, story) }
}

/// Whether words went from the middle of the text into a footnote, or back. Only at the foot of a
/// page can a reader of pages have taken the one for the other.
fn leaves_running_text(corpus: &Corpus, tokens: &Pair<Tokens>, story: Pair<NodeKind>) -> bool {
    Side::any(|side| {
        let version = &corpus.versions[side];
        let later = version.tokens_of(NodeId::BODY).end.back(1).min(tokens[side].end + FOOT_TOKENS);
        let is_mid_page =
            version.page(tokens[side].start) == version.page(later) && later > tokens[side].end;
        let opens_with_number =
            !version.document.node(version.block_of(tokens[side].start)).label.is_empty()
                || version.text(tokens[side].start.back(1)).starts_with(char::is_numeric);
        let other = &corpus.versions[side.other()];
        let is_referred_to =
            other.document.story_of(other.block_of(tokens[side.other()].start)).anchor.is_some();
        is_referred_to
            && story[side] == NodeKind::Body
            && story[side.other()] == NodeKind::Footnote
            && (version.page(tokens[side].start).is_none() || is_mid_page && !opens_with_number)
    })
}

fn pieces(corpus: &Corpus, drafts: &[Draft], side: Side) -> Vec<Piece> {
    let mut sentences = Vec::new();
    for (index, draft) in drafts.iter().enumerate() {
        // Words that go into hiding were deleted, as far as any reader can tell.
        let can_move =
            draft.story == NodeKind::Body || corpus.is_inferred && !draft.story.is_private();
        for hunk in draft.hunks.iter().filter(|hunk| can_move && hunk.role == Role::Text) {
            let tokens = &hunk.tokens[side];
            if !tokens.is_empty() && corpus.versions[side].is_sentences(tokens) {
                sentences.push((&hunk.tokens, index));
            }
        }
    }
    sentences.sort_by_key(|(tokens, _)| tokens[side].start);
    let pieces = sentences.into_par_iter().with_min_len(PIECES_PER_TASK).map(|(sides, draft)| {
        let tokens = sides[side].clone();
        Piece {
            bag: Bag::new(corpus, side, &tokens),
            lone_block: Some(corpus.versions[side].block_of(tokens.start)).filter(|&block| {
                drafts[draft].spans[side.other()].is_empty()
                    && corpus.versions[side].tokens_of(block) == tokens
            }),
            tokens,
            story: drafts[draft].story,
            draft,
            facing: sides[side.other()].clone(),
        }
    });
    pieces.collect()
}

struct Matcher<'m, 'a> {
    scanner: &'m Scanner<'a>,
    corpus: &'a Corpus<'a>,
    pieces: &'m Pair<Vec<Piece>>,
    taken: Pair<Vec<bool>>,
    /// Positions in `pieces`.
    matches: Vec<Match>,
}

impl<'m, 'a> Matcher<'m, 'a> {
    fn new(scanner: &'m Scanner<'a>, pieces: &'m Pair<Vec<Piece>>) -> Self {
        let taken = pieces.as_ref().map(|pieces| vec![false; pieces.len()]);
        Matcher { scanner, corpus: scanner.corpus, pieces, taken, matches: Vec::new() }
    }

    /// The two ends of each move, in the order of the new side.
    fn run(mut self) -> Vec<Pair<Tokens>> {
        if self.pieces.old.is_empty() || self.pieces.new.is_empty() {
            return Vec::new();
        }
        self.take_pinned();
        self.take_rows();
        self.take_alike();
        self.take_neighbours();
        let mut moves: Vec<_> = self.matches.iter().map(|pieces| self.tokens(pieces)).collect();
        moves.sort_by_key(|tokens| tokens.new.start);
        moves
    }

    fn tokens(&self, positions: &Match) -> Pair<Tokens> {
        Pair::from_fn(|side| {
            let pieces = &self.pieces[side][positions[side].clone()];
            pieces[0].tokens.start.to(pieces[pieces.len() - 1].tokens.end)
        })
    }

    fn take(&mut self, positions: Match) {
        for side in Side::BOTH {
            self.taken[side][positions[side].clone()].fill(true);
        }
        self.matches.push(positions);
    }

    fn is_free(&self, at: Pair<usize>) -> bool {
        if !Side::all(|side| self.taken[side].get(at[side]) == Some(&false)) {
            return false;
        }
        let blocks = Pair::from_fn(|side| {
            self.corpus.versions[side].block_of(self.pieces[side][at[side]].tokens.start)
        });
        self.corpus.settings.allows(blocks.old, blocks.new)
    }

    /// Whether nothing stands between the piece at `first` and the next.
    fn adjoins_next(&self, side: Side, first: usize) -> bool {
        self.pieces[side][first].tokens.end == self.pieces[side][first + 1].tokens.start
    }

    /// The position of the piece that is all of `block`, which a caller named.
    fn piece_of(&self, side: Side, block: NodeId) -> Option<usize> {
        self.corpus.document(side).nodes().get(block.index())?;
        let tokens = self.corpus.versions[side].tokens_of(block);
        self.pieces[side].iter().position(|piece| piece.tokens == tokens)
    }

    fn take_pinned(&mut self) {
        for &(old, new) in &self.corpus.settings.pinned {
            if let Some(old) = self.piece_of(Side::Old, old)
                && let Some(new) = self.piece_of(Side::New, new)
                && self.pieces.old[old].draft != self.pieces.new[new].draft
            {
                self.take(Pair::new(old..old + 1, new..new + 1));
            }
        }
    }

    fn take_rows(&mut self) {
        let blocks = self
            .pieces
            .as_ref()
            .map(|pieces| Vec::from_iter(pieces.iter().map(|piece| piece.lone_block)));
        for at in moved_cells(self.corpus, blocks.as_ref().map(Vec::as_slice)) {
            if self.is_free(at) {
                self.take(at.map(|at| at..at + 1));
            }
        }
    }

    /// The positions of the pieces that say enough to be a move by themselves.
    fn telling(&self, side: Side) -> Vec<usize> {
        let version = &self.corpus.versions[side];
        let mut copies = FxHashMap::<Content, usize>::default();
        for &block in version.document.blocks() {
            *copies.entry(version.content(block)).or_default() += 1;
        }
        let mut telling = Vec::new();
        for (position, piece) in self.pieces[side].iter().enumerate() {
            let content = version.content(version.block_of(piece.tokens.start));
            let is_boilerplate = copies[&content] >= BOILERPLATE_COPIES;
            let needed = if is_boilerplate { BOILERPLATE_WORDS } else { FEWEST_WORDS };
            if !self.taken[side][position] && self.corpus.words(side, &piece.tokens) >= needed {
                telling.push(position);
            }
        }
        telling
    }

    fn take_alike(&mut self) {
        let corpus = self.corpus;
        let pieces = self.pieces;
        let telling = Pair::from_fn(|side| self.telling(side));
        let bags: Pair<Vec<&Bag>> =
            Pair::from_fn(|side| telling[side].iter().map(|&at| &pieces[side][at].bag).collect());
        let mut alike = candidates(bags.as_ref().map(Vec::as_slice));
        alike.sort_by(|(.., a), (.., b)| b.score().total_cmp(&a.score()));
        for (old, new, likeness) in alike {
            let at = Pair::new(telling.old[old], telling.new[new]);
            let is_in_place = pieces.old[at.old].facing == pieces.new[at.new].tokens;
            if is_in_place || likeness.containment() < ONE_EDIT_ALIKE || !self.is_free(at) {
                continue;
            }
            let positions = Pair::from_fn(|side| self.with_parts(side, at));
            let tokens = self.tokens(&positions);
            let score = if Side::all(|side| positions[side].len() == 1) {
                likeness.score()
            } else {
                let bags = Pair::from_fn(|side| Bag::new(corpus, side, &tokens[side]));
                bags.old.likeness(&bags.new).score()
            };
            let may_move =
                corpus.is_inferred || pieces.old[at.old].story == pieces.new[at.new].story;
            if may_move && self.are_alike(&tokens, score) {
                self.take(positions);
            }
        }
    }

    fn are_alike(&self, tokens: &Pair<Tokens>, score: f32) -> bool {
        let corpus = self.corpus;
        let are_blocks = Side::all(|side| corpus.versions[side].is_whole_blocks(&tokens[side]));
        let are_long = Side::all(|side| corpus.words(side, &tokens[side]) >= SHORT_BLOCK_WORDS);
        let needed = if are_blocks && are_long { BLOCKS_ALIKE } else { SENTENCES_ALIKE };
        score >= needed
            || are_blocks
                && score >= ONE_EDIT_ALIKE
                && (self.differ_once(tokens) || self.differ_in_values(tokens))
    }

    /// Whether both start and end alike, over most of the shorter one.
    fn differ_once(&self, tokens: &Pair<Tokens>) -> bool {
        let (front, back) = self.corpus.shared_ends(tokens);
        let Tokens { start, end } = tokens.old;
        let words = self.corpus.words(Side::Old, &start.to(start + front))
            + self.corpus.words(Side::Old, &(end - back).to(end));
        let shorter = tokens.old.len().min(tokens.new.len());
        words >= FEWEST_WORDS && 100 * (front + back) >= ONE_EDIT_SHARED * shorter
    }

    /// Whether all that differs is values, references and terms, amid enough other words.
    fn differ_in_values(&self, tokens: &Pair<Tokens>) -> bool {
        let corpus = self.corpus;
        let spans = corpus.spans(tokens);
        let mut draft = Draft::new(corpus, spans, NodeKind::Body, true);
        refine(self.scanner, &mut draft);
        let changed: usize =
            draft.hunks.iter().map(|hunk| corpus.words(Side::Old, &hunk.tokens.old)).sum();
        draft.hunks.iter().all(|hunk| hunk.role == Role::Entity)
            && corpus.words(Side::Old, &tokens.old) >= changed + FEWEST_WORDS
    }

    /// A guessed border may have cut a moved block in two. The end of a move is one hunk, so its
    /// parts are of one draft.
    fn with_parts(&self, side: Side, at: Pair<usize>) -> std::ops::Range<usize> {
        let pieces = &self.pieces[side];
        let seed = at[side];
        if !self.corpus.is_inferred {
            return seed..seed + 1;
        }
        let whole = &self.pieces[side.other()][at[side.other()]].bag;
        gather_parts(whole, seed, 0..pieces.len(), |index| {
            let may_join = index == seed
                || !self.taken[side][index]
                    && self.adjoins_next(side, if index > seed { index - 1 } else { index })
                    && pieces[index].draft == pieces[seed].draft;
            may_join.then(|| &pieces[index].bag)
        })
    }

    /// A heading is too short to move by itself, but goes with its clause.
    fn take_neighbours(&mut self) {
        let mut next = 0;
        while let Some(taken) = self.matches.get(next).cloned() {
            next += 1;
            let before = taken.as_ref().map(|range| range.start.wrapping_sub(1));
            if self.is_free(before) && Side::all(|side| self.adjoins_next(side, before[side])) {
                self.take_if_equal(before);
            }
            let after = taken.map(|range| range.end);
            if self.is_free(after) && Side::all(|side| self.adjoins_next(side, after[side] - 1)) {
                self.take_if_equal(after);
            }
        }
    }

    fn take_if_equal(&mut self, at: Pair<usize>) {
        let positions = at.map(|at| at..at + 1);
        if self.corpus.are_equal(&self.tokens(&positions)) {
            self.take(positions);
        }
    }
}
