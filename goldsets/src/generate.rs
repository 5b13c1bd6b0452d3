//! Draws the base documents, gives each its role, and edits it into five pairs.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use onediff_compare::{Preset, Settings, compare};
use onediff_model::Pair;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::contract::{Contract, below, pick, shuffled};
use crate::edit::{EDIT_TYPES, Editor};
use crate::store::{Manifest, Store, progress, sha256};
use crate::{GoldPair, LANGUAGES, Labels, Language, label, to_document, written};

/// What a base document, and every pair made from it, may be used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Scored last: half of the documents.
    Eval,
    /// For tuning: a tenth.
    Dev,
    /// For training: the rest.
    Train,
}

/// Which set to make.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Recipe {
    /// Whose pairs to write
    #[arg(long, default_value = "eval")]
    pub role: Role,
    /// The same seed gives the same bytes
    #[arg(long, value_name = "N", default_value_t = 20261104)]
    pub seed: u64,
    /// Base documents in each language, of all roles together
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u16).range(10..=999))]
    pub docs_per_lang: u16,
}

/// A line of `split.json`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Base {
    pub id: String,
    pub role: Role,
    sha256: String,
}

impl Recipe {
    /// Each thing has a stream of its own, so that none depends on what else is made.
    pub(crate) fn random(&self, name: &str) -> Rng {
        let digest = sha256(format!("{} {name}", self.seed).as_bytes());
        Rng::with_seed(u64::from_str_radix(&digest[..16], 16).unwrap_or_default())
    }

    /// Every base document, with its rank in its language's shuffle.
    pub(crate) fn bases(&self) -> Vec<(Base, Contract, usize)> {
        let count = usize::from(self.docs_per_lang);
        let of_language = |language: Language| {
            let order = shuffled(&mut self.random(language.code), (0..count).collect());
            order.into_iter().enumerate().map(move |(rank, number)| {
                let id = format!("{}-{number:03}", language.code);
                let contract = Contract::new(language, &mut self.random(&id));
                let text: Vec<String> =
                    written::write(&contract).nodes.into_iter().map(|node| node.text).collect();
                let role = match 10 * rank / count {
                    0..5 => Role::Eval,
                    5 => Role::Dev,
                    _ => Role::Train,
                };
                (Base { id, role, sha256: sha256(text.join("\n").as_bytes()) }, contract, rank)
            })
        };
        let mut bases: Vec<_> = LANGUAGES.into_iter().flat_map(of_language).collect();
        bases.sort_by(|a, b| a.0.id.cmp(&b.0.id));
        bases
    }

    /// The pairs of this role, in the order of their ids.
    pub fn pairs(&self) -> Result<Vec<GoldPair>> {
        let bases = self.bases();
        let own = bases.par_iter().filter(|(base, ..)| base.role == self.role);
        own.flat_map_iter(|(base, contract, rank)| {
            (0..5).map(move |index| self.pair(base, contract, *rank, index))
        })
        .collect()
    }

    /// The first pair is mixed. The types of the other four rotate, so that six documents cover
    /// them all.
    fn pair(
        &self,
        base: &Base,
        contract: &Contract,
        rank: usize,
        index: usize,
    ) -> Result<GoldPair> {
        let single =
            index.checked_sub(1).map(|index| EDIT_TYPES[(4 * rank + index) % EDIT_TYPES.len()]);
        let id =
            if index == 0 { format!("{}-m", base.id) } else { format!("{}-s{index}", base.id) };
        let mut random = self.random(&id);
        let edits: Vec<&str> = match single {
            Some(edit) => vec![edit; 1 + below(&mut random, 3)],
            None => {
                (0..4 + below(&mut random, 5)).map(|_| pick(&mut random, &EDIT_TYPES)).collect()
            }
        };
        let mut editor = Editor::new(contract.clone(), &mut random);
        for edit in edits {
            editor.apply(edit);
        }
        let (document, language) = (base.id.clone(), contract.language.code.to_owned());
        let labels = Labels {
            id,
            document,
            language,
            edit: single.unwrap_or("mixed").to_owned(),
            ..Labels::default()
        };
        label::label(Pair::new(contract, &editor.contract), labels)
    }

    /// Writes the set, and gives its hash. With `verify`, the engine must verify every pair without
    /// a fallback.
    pub fn generate(&self, out: &Path, verify: bool) -> Result<String> {
        let (pairs, store) = (self.pairs()?, Store::create(out)?);
        let bar = progress(pairs.len(), "generating");
        pairs.par_iter().try_for_each(|GoldPair { nodes, labels }| {
            if verify {
                let documents = nodes.as_ref().map(|nodes| Arc::new(to_document(nodes)));
                let proof =
                    compare(documents, &Settings::default().preset(Preset::Strict)).verification();
                ensure!(
                    proof.passed && proof.fallback == 0,
                    "{}: the engine gives {proof:?}",
                    labels.id
                );
            }
            store.put_json(&format!("pairs/{}.docs.json", labels.id), nodes)?;
            bar.inc(1);
            store.put_json(&format!("pairs/{}.labels.json", labels.id), labels)
        })?;
        bar.finish_and_clear();
        store.put_json(
            "split.json",
            &self.bases().into_iter().map(|(base, ..)| base).collect::<Vec<_>>(),
        )?;
        let mut counts = BTreeMap::new();
        for GoldPair { labels, .. } in &pairs {
            [format!("lang:{}", labels.language), format!("edit:{}", labels.edit)]
                .into_iter()
                .for_each(|key| *counts.entry(key).or_default() += 1);
        }
        store.finish(pairs.into_iter().map(|pair| pair.labels.id).collect(), counts)
    }
}

/// The ids of the base documents of `a` whose text `b` has too.
pub fn shared_documents(a: &Path, b: &Path) -> Result<Vec<String>> {
    let written = |folder: &Path| -> Result<Vec<Base>> {
        let manifest = Manifest::check(folder)?;
        let bases: Vec<Base> = manifest
            .json("split.json")
            .with_context(|| format!("{} is no generated set", folder.display()))?;
        Ok(bases
            .into_iter()
            .filter(|base| manifest.pairs.contains(&format!("{}-m", base.id)))
            .collect())
    };
    let (a, b) = (written(a)?, written(b)?);
    Ok(a.into_iter()
        .filter(|base| b.iter().any(|other| other.sha256 == base.sha256))
        .map(|base| base.id)
        .collect())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    const DEV: Recipe = Recipe { role: Role::Dev, seed: 7, docs_per_lang: 60 };

    #[test]
    fn every_language_has_every_type_of_edit() {
        let pairs = Recipe { role: Role::Train, ..DEV }.pairs().unwrap();
        let kinds: BTreeSet<_> = pairs
            .iter()
            .filter(|pair| !pair.labels.units.is_empty())
            .map(|pair| (&pair.labels.language, &pair.labels.edit))
            .collect();
        assert_eq!((pairs.len(), kinds.len()), (11 * 24 * 5, 11 * 25));
    }

    #[test]
    fn a_seed_gives_one_set_and_its_roles_share_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let make = |name: &str, role, seed| {
            Recipe { role, seed, docs_per_lang: 10 }
                .generate(&folder.path().join(name), true)
                .unwrap()
        };
        assert_eq!(make("a", Role::Dev, 1), make("b", Role::Dev, 1));
        assert_ne!(make("c", Role::Dev, 2), make("d", Role::Train, 1));
        let shared = |a: &str, b: &str| {
            shared_documents(&folder.path().join(a), &folder.path().join(b)).unwrap().len()
        };
        assert_eq!((shared("a", "b"), shared("a", "d")), (11, 0));
        std::fs::write(folder.path().join("a/split.json"), "[]").unwrap();
        assert!(
            Manifest::check(&folder.path().join("a"))
                .unwrap_err()
                .to_string()
                .contains("split.json")
        );
    }

    #[test]
    fn a_difference_that_no_unit_covers_is_refused() {
        for mut pair in DEV.pairs().unwrap().into_iter().step_by(5) {
            let is_worded =
                |unit: &crate::Unit| unit.kind != "move" && unit.spans != Pair::default();
            pair.labels.units.remove(pair.labels.units.iter().position(is_worded).unwrap());
            assert!(label::check_cover(&pair).is_err(), "{}", pair.labels.id);
        }
    }
}
