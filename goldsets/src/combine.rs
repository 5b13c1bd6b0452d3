//! The combine set: each base document as two, three and four reviewers edited it.
//!
//! A plan only makes shared edits and conflicts likely. Which there are follows from each copy's
//! labels.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use fastrand::Rng;
use onediff_model::Pair;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::contract::{Contract, below, pick};
use crate::edit::Editor;
use crate::store::Store;
use crate::{Labels, Node, Recipe, Unit, label, written};

/// The types of edit that have a span in the original.
const EDITS: [&str; 8] = [
    "term-swap",
    "value-amount",
    "value-date",
    "value-duration",
    "value-percentage",
    "clause-rewrite",
    "sentence-delete",
    "para-delete",
];

/// One reviewer's copy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Review {
    /// Its nodes, in reading order.
    pub nodes: Vec<Node>,
    /// How it differs from the original.
    pub units: Vec<Unit>,
}

/// An original and its reviewers' copies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Case {
    /// Such as `en-007-r3`.
    pub id: String,
    /// The id of the base document.
    pub document: String,
    /// The language's code.
    pub language: String,
    /// `independent`, `shared`, `conflict` or `shared+conflict`.
    pub plan: String,
    /// The original's nodes.
    pub original: Vec<Node>,
    /// Two to four copies.
    pub reviews: Vec<Review>,
}

fn reviewed(original: &Contract, random: &mut Rng) -> Contract {
    let edits: Vec<&str> = (0..1 + below(random, 3)).map(|_| pick(random, &EDITS)).collect();
    let mut editor = Editor::new(original.clone(), random);
    for edit in edits {
        editor.apply(edit);
    }
    editor.contract
}

/// Draws again each word or value that differs from the original's.
fn redraw(copy: &mut Contract, original: &Contract, random: &mut Rng) {
    let sentences = original.blocks.iter().flat_map(|block| &block.sentences);
    let slots: BTreeMap<_, _> = sentences.map(|sentence| (sentence.id, &sentence.slots)).collect();
    for sentence in copy.blocks.iter_mut().flat_map(|block| &mut block.sentences) {
        for (name, value) in &mut sentence.slots {
            let (count, first) = (original.language.list(name).len(), slots[&sentence.id][name]);
            if *value != first {
                *value = (first + 1 + below(random, count - 1)) % count;
            }
        }
    }
}

impl Recipe {
    /// The cases of this role, in the order of their ids.
    pub fn cases(&self) -> Result<Vec<Case>> {
        let bases = self.bases();
        let own = bases.par_iter().filter(|(base, ..)| base.role == self.role);
        own.flat_map_iter(|(base, contract, _)| {
            (2..=4).map(|reviewers| self.case(&base.id, contract, reviewers))
        })
        .collect()
    }

    fn case(&self, document: &str, original: &Contract, reviewers: usize) -> Result<Case> {
        let id = format!("{document}-r{reviewers}");
        let mut random = self.random(&id);
        let plans = ["independent", "shared", "conflict", "shared+conflict"];
        let plan = pick(&mut random, &plans[..if reviewers == 4 { 4 } else { 3 }]);
        let group = 2 + below(&mut random, reviewers - 1);
        let review = |reviewer: usize| {
            // Reviewers who replay one stream edit the same places.
            let (stream, has_own_values) = match plan {
                "shared+conflict" => (reviewer / 2, reviewer >= 2),
                "shared" | "conflict" if reviewer < group => (0, plan == "conflict"),
                _ => (reviewer, false),
            };
            let mut copy = reviewed(original, &mut self.random(&format!("{id} places {stream}")));
            if has_own_values {
                redraw(&mut copy, original, &mut self.random(&format!("{id} values {reviewer}")));
            }
            let pair = label::label(
                Pair::new(original, &copy),
                Labels { id: id.clone(), ..Labels::default() },
            )?;
            Ok(Review { nodes: pair.nodes.new, units: pair.labels.units })
        };
        Ok(Case {
            reviews: (0..reviewers).map(review).collect::<Result<_>>()?,
            document: document.to_owned(),
            language: original.language.code.to_owned(),
            plan: plan.to_owned(),
            original: written::write(original).nodes,
            id,
        })
    }

    /// Writes the combine set, and gives its hash.
    pub fn generate_combine(&self, out: &Path) -> Result<String> {
        let (cases, store, mut counts) = (self.cases()?, Store::create(out)?, BTreeMap::new());
        cases
            .par_iter()
            .try_for_each(|case| store.put_json(&format!("cases/{}.json", case.id), case))?;
        for key in cases
            .iter()
            .flat_map(|case| [format!("lang:{}", case.language), format!("plan:{}", case.plan)])
        {
            *counts.entry(key).or_default() += 1;
        }
        store.finish(cases.into_iter().map(|case| case.id).collect(), counts)
    }
}
