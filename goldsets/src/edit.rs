//! The types of edit. No two touch one sentence, so units never overlap.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::contract::{Block, Contract, Id, Role, Sentence, below, pick};

/// Every type of edit.
pub const EDIT_TYPES: [&str; 24] = [
    "term-swap",
    "value-amount",
    "value-date",
    "value-duration",
    "value-percentage",
    "clause-rewrite",
    "sentence-insert",
    "sentence-delete",
    "para-insert",
    "para-delete",
    "move",
    "move-edit",
    "cascade",
    "term-rename",
    "split",
    "merge",
    "format",
    "table-cell",
    "table-row-insert",
    "table-row-delete",
    "value-ratio",
    "value-time",
    "signal-standard",
    "signal-bound",
];

const WORDS: [&str; 3] = ["modal", "adverb", "place"];
const VALUES: [&str; 6] = ["amount", "date", "duration", "percentage", "ratio", "time"];
/// Over a shorter way, nothing says which of the clauses it was that moved.
const SHORTEST_MOVE: usize = 5;

pub(crate) struct Editor<'a> {
    pub contract: Contract,
    random: &'a mut Rng,
    /// The sentences that were edited, and the blocks whose shape was.
    used: BTreeSet<Id>,
    /// The blocks that followed each other before any edit.
    neighbours: BTreeSet<[Id; 2]>,
    is_renamed: bool,
}

impl<'a> Editor<'a> {
    pub fn new(contract: Contract, random: &'a mut Rng) -> Self {
        let neighbours = contract.blocks.windows(2).map(|pair| [pair[0].id, pair[1].id]).collect();
        Editor { contract, random, used: BTreeSet::new(), neighbours, is_renamed: false }
    }

    /// None if the contract has no place left for this type.
    pub fn apply(&mut self, edit: &str) -> Option<()> {
        match edit {
            "term-swap" => self.swap(Role::Clause, &WORDS),
            "signal-standard" => self.swap(Role::Clause, &["standard"]),
            "signal-bound" => self.swap(Role::Clause, &["bound"]),
            "table-cell" => self.swap(Role::Cell(2), &VALUES),
            "format" => {
                let (block, at, slot) = self.slot(Role::Clause, &WORDS)?;
                self.contract.blocks[block].sentences[at].bold = Some(slot);
                Some(())
            }
            "clause-rewrite" => {
                let (block, at) = self.sentence(|block, sentence| {
                    block.role == Role::Clause && sentence.phrasings.len() > 1
                })?;
                self.contract.blocks[block].sentences[at].phrasing ^= 1;
                Some(())
            }
            "sentence-insert" => {
                let block = self.block(|_, block| block.sentences[0].phrasings.len() > 1)?;
                let sentence =
                    self.contract.sentence(self.random, &self.contract.blocks[block].sentences);
                self.used.insert(sentence.id);
                let sentences = &mut self.contract.blocks[block].sentences;
                sentences.insert(below(self.random, sentences.len() + 1), sentence);
                Some(())
            }
            "sentence-delete" => {
                let block = self.block(|_, block| block.sentences.len() > 1)?;
                let sentences = &mut self.contract.blocks[block].sentences;
                sentences.remove(below(self.random, sentences.len()));
                Some(())
            }
            "para-insert" | "cascade" => {
                let cited = self.cited();
                let at = self.position(|_, block| {
                    block.role == Role::Clause && (edit != "cascade" || cited.contains(&block.id))
                })?;
                let clause = self.contract.clause(self.random);
                self.claim(&clause);
                let is_after = edit == "para-insert" && self.random.bool();
                self.contract.blocks.insert(at + usize::from(is_after), clause);
                Some(())
            }
            "para-delete" => {
                let cited = self.cited();
                let at = self.block(|_, block| !cited.contains(&block.id))?;
                self.contract.blocks.remove(at);
                Some(())
            }
            "move" => {
                let at = self.block(|_, block| block.sentences[0].phrasings.len() > 1)?;
                self.relocate(at)
            }
            "move-edit" => {
                let has_value = |sentence: &Sentence| {
                    VALUES.iter().any(|value| sentence.slots.contains_key(value))
                };
                let at = self.block(|_, block| block.sentences.iter().any(has_value))?;
                let sentence = self.contract.blocks[at].sentences.iter().position(has_value)?;
                let slot = *VALUES.iter().find(|value| {
                    self.contract.blocks[at].sentences[sentence].slots.contains_key(*value)
                })?;
                self.redraw(at, sentence, slot);
                self.relocate(at)
            }
            "term-rename" if !std::mem::replace(&mut self.is_renamed, true) => {
                let terms = self.contract.language.list("term").len();
                self.contract.term =
                    (self.contract.term + 1 + below(self.random, terms - 1)) % terms;
                Some(())
            }
            "split" => {
                let at = self.block(|_, block| block.sentences.len() > 1)?;
                let first = &mut self.contract.blocks[at];
                let sentences =
                    first.sentences.split_off(1 + below(self.random, first.sentences.len() - 1));
                let second = Block { id: self.random.u64(..), sentences, ..first.clone() };
                self.claim(&second);
                self.contract.blocks.insert(at + 1, second);
                Some(())
            }
            "merge" => {
                let can_join = |pair: &[Block]| {
                    self.is_free(&pair[0]) && self.neighbours.contains(&[pair[0].id, pair[1].id])
                };
                let (cited, joins) = (
                    self.cited(),
                    self.contract.blocks.windows(2).map(can_join).collect::<Vec<_>>(),
                );
                let at = self.block(|at, block| joins[at - 1] && !cited.contains(&block.id))?;
                let second = self.contract.blocks.remove(at);
                self.contract.blocks[at - 1].sentences.extend(second.sentences);
                self.claim(&self.contract.blocks[at - 1].clone());
                Some(())
            }
            "table-row-insert" => {
                let mut services = self.contract.language.list("services");
                let is_taken = |service: &str| {
                    self.contract
                        .blocks
                        .iter()
                        .any(|block| block.sentences[0].phrasings == [service])
                };
                services.retain(|service| !is_taken(service));
                let service = *services.get(below(self.random, services.len().max(1)))?;
                let (at, row) = (
                    self.position(|_, block| block.role == Role::Cell(2))?,
                    self.contract.row(self.random, service),
                );
                row.iter().for_each(|cell| self.claim(cell));
                self.contract.blocks.splice(at + 1..at + 1, row);
                Some(())
            }
            "table-row-delete" => {
                let (at, _, _) = self.slot(Role::Cell(2), &VALUES)?;
                self.contract.blocks.drain(at - 2..=at);
                Some(())
            }
            _ => self.swap(
                Role::Clause,
                &[VALUES.into_iter().find(|value| edit.strip_prefix("value-") == Some(value))?],
            ),
        }
    }

    fn cited(&self) -> BTreeSet<Id> {
        self.contract
            .blocks
            .iter()
            .flat_map(|block| &block.sentences)
            .filter_map(|sentence| sentence.target)
            .collect()
    }

    fn claim(&mut self, block: &Block) {
        self.used.extend(block.sentences.iter().map(|sentence| sentence.id).chain([block.id]));
    }

    fn is_free(&self, block: &Block) -> bool {
        block.role == Role::Clause
            && !self.used.contains(&block.id)
            && block.sentences.iter().all(|s| !self.used.contains(&s.id))
    }

    fn position(&mut self, fits: impl Fn(usize, &Block) -> bool) -> Option<usize> {
        let fitting: Vec<usize> = (0..self.contract.blocks.len())
            .filter(|&at| fits(at, &self.contract.blocks[at]))
            .collect();
        (!fitting.is_empty()).then(|| pick(self.random, &fitting))
    }

    /// Claims an untouched clause.
    fn block(&mut self, fits: impl Fn(usize, &Block) -> bool) -> Option<usize> {
        let free: Vec<bool> =
            self.contract.blocks.iter().map(|block| self.is_free(block)).collect();
        let at = self.position(|at, block| free[at] && fits(at, block))?;
        self.claim(&self.contract.blocks[at].clone());
        Some(at)
    }

    /// Claims an untouched sentence.
    fn sentence(&mut self, fits: impl Fn(&Block, &Sentence) -> bool) -> Option<(usize, usize)> {
        let blocks = &self.contract.blocks;
        let all = (0..blocks.len())
            .flat_map(|block| (0..blocks[block].sentences.len()).map(move |at| (block, at)));
        let is_open = |&(block, at): &(usize, usize)| {
            !self.used.contains(&blocks[block].sentences[at].id)
                && fits(&blocks[block], &blocks[block].sentences[at])
        };
        let open: Vec<_> = all.filter(is_open).collect();
        let (block, at) = (!open.is_empty()).then(|| pick(self.random, &open))?;
        self.used.insert(blocks[block].sentences[at].id);
        Some((block, at))
    }

    fn slot(&mut self, role: Role, names: &[&'static str]) -> Option<(usize, usize, &'static str)> {
        let held = |sentence: &Sentence| {
            names
                .iter()
                .copied()
                .filter(|name| sentence.slots.contains_key(name))
                .collect::<Vec<_>>()
        };
        let (block, at) =
            self.sentence(|block, sentence| block.role == role && !held(sentence).is_empty())?;
        Some((block, at, pick(self.random, &held(&self.contract.blocks[block].sentences[at]))))
    }

    fn swap(&mut self, role: Role, names: &[&'static str]) -> Option<()> {
        self.slot(role, names).map(|(block, at, slot)| self.redraw(block, at, slot))
    }

    fn redraw(&mut self, block: usize, at: usize, slot: &'static str) {
        let count = self.contract.language.list(slot).len();
        let step = 1 + below(self.random, count - 1);
        self.contract.blocks[block].sentences[at]
            .slots
            .entry(slot)
            .and_modify(|value| *value = (*value + step) % count);
    }

    fn relocate(&mut self, from: usize) -> Option<()> {
        let to = self.position(|at, block| {
            block.role == Role::Clause && at.abs_diff(from) >= SHORTEST_MOVE
        })?;
        let block = self.contract.blocks.remove(from);
        self.contract.blocks.insert(to, Block { was_moved: true, ..block });
        Some(())
    }
}
