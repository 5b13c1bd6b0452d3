//! A contract as the generator holds it: blocks of sentences, each a template with its slots
//! filled.
//!
//! Fourteen templates and short value lists make a document repeat itself, as real ones do.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::Language;

/// Names a block or a sentence in every version that has it.
pub(crate) type Id = u64;

#[derive(Clone, Debug)]
pub(crate) struct Sentence {
    pub id: Id,
    pub phrasings: Vec<&'static str>,
    pub phrasing: usize,
    /// For each slot, a position in the language's list of that name.
    pub slots: BTreeMap<&'static str, usize>,
    /// The clause that it cites.
    pub target: Option<Id>,
    /// The slot that is bold.
    pub bold: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Title,
    Plain,
    Heading,
    Definition,
    Clause,
    /// With its column.
    Cell(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub id: Id,
    pub role: Role,
    pub sentences: Vec<Sentence>,
    pub was_moved: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Contract {
    pub language: Language,
    pub blocks: Vec<Block>,
    /// A position in the language's list of terms.
    pub term: usize,
}

/// The text of a template and the names of its slots, in turn.
pub(crate) fn parts(template: &'static str) -> impl Iterator<Item = (&'static str, bool)> {
    template.split(['{', '}']).zip([false, true].into_iter().cycle())
}

pub(crate) fn pick<T: Copy>(random: &mut Rng, items: &[T]) -> T {
    items[random.u32(..items.len() as u32) as usize]
}

/// A number below `limit` that is the same on every platform.
pub(crate) fn below(random: &mut Rng, limit: usize) -> usize {
    random.u32(..limit as u32) as usize
}

pub(crate) fn shuffled<T>(random: &mut Rng, mut items: Vec<T>) -> Vec<T> {
    (1..items.len()).rev().for_each(|last| items.swap(last, below(random, last + 1)));
    items
}

impl Contract {
    pub fn new(language: Language, random: &mut Rng) -> Contract {
        let term = below(random, language.list("term").len());
        let mut contract = Contract { language, blocks: Vec::new(), term };
        let title = pick(random, &language.list("title"));
        contract.add(random, Role::Title, title);
        for text in [language.list("preamble"), language.list("recitals")].concat() {
            contract.add(random, Role::Plain, text);
        }
        let headings = language.list("headings");
        contract.add(random, Role::Heading, headings[0]);
        contract.add(random, Role::Definition, language.list("definition")[0]);
        for heading in
            shuffled(random, headings[1..].to_vec()).into_iter().take(5 + below(random, 4))
        {
            contract.add(random, Role::Heading, heading);
            for _ in 0..2 + below(random, 3) {
                let clause = contract.clause(random);
                contract.blocks.push(clause);
            }
            if random.u8(..3) == 0 {
                let boilerplate = pick(random, &language.list("boilerplate"));
                contract.add(random, Role::Clause, boilerplate);
            }
        }
        for (column, title) in language.list("columns").into_iter().enumerate() {
            contract.add(random, Role::Cell(column), title);
        }
        for service in
            shuffled(random, language.list("services")).into_iter().take(3 + below(random, 3))
        {
            let row = contract.row(random, service);
            contract.blocks.extend(row);
        }
        contract.add(random, Role::Plain, language.list("closing")[0]);
        // References point forwards too, so they are drawn again now that every clause exists.
        let clauses = contract.clause_ids();
        let sentences = contract.blocks.iter_mut().flat_map(|block| &mut block.sentences);
        sentences
            .filter(|s| s.phrasings[0].contains("{reference}"))
            .for_each(|s| s.target = Some(pick(random, &clauses)));
        contract
    }

    fn clause_ids(&self) -> Vec<Id> {
        self.blocks
            .iter()
            .filter(|block| matches!(block.role, Role::Clause | Role::Definition))
            .map(|block| block.id)
            .collect()
    }

    fn add(&mut self, random: &mut Rng, role: Role, text: &'static str) {
        let block = self.block(random, role, text);
        self.blocks.push(block);
    }

    fn block(&self, random: &mut Rng, role: Role, text: &'static str) -> Block {
        Block {
            id: random.u64(..),
            role,
            sentences: vec![self.fill(random, vec![text])],
            was_moved: false,
        }
    }

    fn fill(&self, random: &mut Rng, phrasings: Vec<&'static str>) -> Sentence {
        let names = parts(phrasings[0])
            .filter(|&(name, is_slot)| is_slot && !matches!(name, "term" | "reference"));
        let slots =
            names.map(|(name, _)| (name, below(random, self.language.list(name).len()))).collect();
        let target = phrasings[0].contains("{reference}").then(|| pick(random, &self.clause_ids()));
        Sentence {
            id: random.u64(..),
            phrasing: below(random, phrasings.len()),
            phrasings,
            slots,
            target,
            bold: None,
        }
    }

    /// A sentence of a template that none of `neighbours` has.
    pub fn sentence(&self, random: &mut Rng, neighbours: &[Sentence]) -> Sentence {
        let mut templates = self.language.lines("sentence");
        templates.retain(|template| neighbours.iter().all(|other| other.phrasings != *template));
        let template = templates.swap_remove(below(random, templates.len()));
        self.fill(random, template)
    }

    pub fn clause(&self, random: &mut Rng) -> Block {
        let mut sentences = Vec::new();
        for _ in 0..1 + below(random, 3) {
            sentences.push(self.sentence(random, &sentences));
        }
        Block { id: random.u64(..), role: Role::Clause, sentences, was_moved: false }
    }

    pub fn row(&self, random: &mut Rng, service: &'static str) -> Vec<Block> {
        let cells = [service, pick(random, &self.language.list("bases")), "{amount}"];
        cells
            .into_iter()
            .enumerate()
            .map(|(column, text)| self.block(random, Role::Cell(column), text))
            .collect()
    }

    /// The label of each block; empty where it has none.
    pub fn labels(&self) -> Vec<String> {
        let (mut article, mut clause) = (0, 0);
        let label = |block: &Block| match block.role {
            Role::Heading => {
                (article, clause) = (article + 1, 0);
                format!("{article}.")
            }
            Role::Clause | Role::Definition => {
                clause += 1;
                format!("{article}.{clause}")
            }
            _ => String::new(),
        };
        self.blocks.iter().map(label).collect()
    }
}
