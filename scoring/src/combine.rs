//! Scores the combination of each case of the combine set: who is credited with what, and what
//! conflicts.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use onediff_compare::{Combination, CombinedEdit, Preset, Settings, combine, compare};
use onediff_goldsets::{Case, Manifest, Node, Span, progress, to_document};
use onediff_model::{Document, Pair};
use onediff_text::{Algorithm, diff};
use rayon::prelude::*;

use crate::metrics::Tally;
use crate::rows::{Row, Scored, rows};
use crate::score::{beside, write};

#[derive(clap::Args)]
pub struct Arguments {
    /// A set made by `onediff-goldsets generate-combine`
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// The rows, as JSON. Beside it goes the list of misses
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Bootstrap resamples; 0 gives no intervals
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    resamples: usize,
}

/// Bytes of the original's text. An empty place is the point of an insertion.
type Place = Range<usize>;

/// A unit's old span and new text, with everyone who made exactly that edit.
struct GoldEdit {
    /// The words that really change.
    places: Vec<Place>,
    reviewers: BTreeSet<usize>,
    quote: String,
}

fn overlap(a: &Place, b: &Place) -> bool {
    a.start < b.end && b.start < a.end || a.is_empty() && a == b
}

impl GoldEdit {
    /// Words added at the very edge of a predicted edit are part of it.
    fn is_touched_by(&self, edit: &CombinedEdit) -> bool {
        let adjoins = |a: &Place, b: &Place| a.is_empty() && (b.start..=b.end).contains(&a.start);
        self.places.iter().any(|own| {
            overlap(own, &edit.span) || adjoins(own, &edit.span) || adjoins(&edit.span, own)
        })
    }

    fn conflicts_with(&self, other: &GoldEdit) -> bool {
        self.reviewers.is_disjoint(&other.reviewers)
            && self.places.iter().any(|a| other.places.iter().any(|b| overlap(a, b)))
    }
}

/// The characters of `old` that differ, widened to whole words except in Han and kana.
fn narrowed(old: &[char], new: &[char]) -> Vec<Place> {
    let is_spaced = |c: &char| {
        c.is_alphanumeric() && !matches!(c, '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}')
    };
    let [a, b] = [old, new].map(|text| text.iter().map(|&c| u32::from(c)).collect::<Vec<_>>());
    let widened = diff(&a, &b, Algorithm::Myers).hunks.into_iter().map(|hunk| {
        let before = old[..hunk.old.start].iter().rev().take_while(|c| is_spaced(c)).count();
        hunk.old.start - before
            ..hunk.old.end + old[hunk.old.end..].iter().take_while(|c| is_spaced(c)).count()
    });
    widened.collect()
}

fn gold_edits(case: &Case, original: &Document) -> Vec<GoldEdit> {
    let text = |nodes: &[Node], span: &Span| -> Vec<char> {
        nodes[span.node].text.chars().take(span.end).skip(span.start).collect()
    };
    let mut edits: BTreeMap<(Span, Vec<char>), BTreeSet<usize>> = BTreeMap::new();
    for (reviewer, review) in case.reviews.iter().enumerate() {
        for unit in review.units.iter().filter(|unit| unit.group.is_none()) {
            let new = unit.spans.new.iter().flat_map(|span| text(&review.nodes, span)).collect();
            edits.entry((unit.spans.old[0], new)).or_default().insert(reviewer);
        }
    }
    let edit = |((span, new), reviewers): ((Span, Vec<char>), _)| {
        // The document has the body's own node before the gold nodes.
        let start = original.nodes()[span.node + 1].written().start;
        let byte = |at: usize| {
            start
                + case.original[span.node]
                    .text
                    .chars()
                    .take(span.start + at)
                    .map(char::len_utf8)
                    .sum::<usize>()
        };
        let old = text(&case.original, &span);
        let places = narrowed(&old, &new)
            .into_iter()
            .map(|place| byte(place.start)..byte(place.end))
            .collect();
        GoldEdit {
            places,
            reviewers,
            quote: format!("[{}] → [{}]", String::from_iter(old), String::from_iter(new)),
        }
    };
    edits.into_iter().map(edit).collect()
}

/// The chains of two or more conflicting edits.
fn gold_conflicts(edits: &[GoldEdit]) -> Vec<Vec<&GoldEdit>> {
    let mut chains: Vec<Vec<&GoldEdit>> = Vec::new();
    for edit in edits {
        let met =
            chains.extract_if(.., |chain| chain.iter().any(|other| edit.conflicts_with(other)));
        let joined = met.flatten().chain([edit]).collect();
        chains.push(joined);
    }
    chains.retain(|chain| chain.len() > 1);
    chains
}

fn combination(case: &Case) -> Option<Combination> {
    let original = Arc::new(to_document(&case.original));
    let settings = Settings::default().preset(Preset::Strict);
    let reviews = case.reviews.iter().zip('A'..).map(|(review, name)| {
        let documents = Pair::new(original.clone(), Arc::new(to_document(&review.nodes)));
        (name.to_string(), Arc::new(compare(documents, &settings)))
    });
    combine(reviews.collect())
}

fn tally(case: &Case, combination: &Combination) -> Tally {
    let mut tally = Tally::default();
    let gold = gold_edits(case, combination.original());
    let predicted: Vec<&CombinedEdit> =
        combination.edits().iter().filter(|edit| !edit.follows).collect();
    let names_exactly =
        |edit: &CombinedEdit, gold: &GoldEdit| edit.reviewers().eq(gold.reviewers.iter().copied());
    for own in &gold {
        let names_one = |edit: &&&CombinedEdit| {
            edit.reviewers().any(|reviewer| own.reviewers.contains(&reviewer))
        };
        let found: Vec<_> =
            predicted.iter().filter(|edit| own.is_touched_by(edit)).filter(names_one).collect();
        let is_right = !found.is_empty() && found.iter().all(|edit| names_exactly(edit, own));
        tally.check("attribution", is_right, &own.quote);
        if own.reviewers.len() > 1 {
            tally.check("shared.R", is_right, &own.quote);
        }
    }
    for edit in predicted.iter().filter(|edit| edit.made_by.len() > 1) {
        let is_right = gold.iter().any(|own| own.is_touched_by(edit) && names_exactly(edit, own));
        tally.check("shared.P", is_right, &combination.original().quote(edit.span.clone()));
    }
    let chains = gold_conflicts(&gold);
    let conflicts = combination.conflicts();
    let finds = |conflict: usize, chain: &[&GoldEdit]| {
        let edits = || predicted.iter().filter(|edit| edit.conflict == Some(conflict));
        chain.iter().filter(|own| edits().any(|edit| own.is_touched_by(edit))).count() > 1
    };
    for chain in &chains {
        let quotes: Vec<&str> = chain.iter().map(|own| own.quote.as_str()).collect();
        tally.check(
            "conflict.R",
            conflicts.iter().any(|conflict| finds(conflict.id, chain)),
            &quotes.join(" against "),
        );
    }
    for conflict in conflicts {
        let variants: Vec<String> = conflict.variants.iter().map(ToString::to_string).collect();
        let quote = format!("[{}] → {}", conflict.original, variants.join(" against "));
        tally.check("conflict.P", chains.iter().any(|chain| finds(conflict.id, chain)), &quote);
    }
    let proof = combination.verification();
    tally.check("invertible", proof.passed && proof.fallback == 0, "");
    tally
}

impl Arguments {
    pub fn score(&self) -> Result<Vec<Row>> {
        let set = Manifest::check(&self.data)?;
        let bar = progress(set.pairs.len(), "scoring");
        let score_case = |id: &String| {
            let case: Case = set.json(&format!("cases/{id}.json"))?;
            let Tally { counts, faults, .. } =
                tally(&case, &combination(&case).context("a case has no reviewers")?);
            let scopes = [
                ("lang", &case.language),
                ("plan", &case.plan),
                ("reviewers", &case.reviews.len().to_string()),
            ];
            let scopes = scopes
                .iter()
                .map(|(kind, name)| format!("{kind}:{name}"))
                .chain(["all".to_owned()])
                .collect();
            let faults: String = faults.iter().map(|fault| format!("{id}\t{fault}\n")).collect();
            bar.inc(1);
            Ok((Scored { id: case.id, document: case.document, scopes, counts }, faults))
        };
        let (scored, faults): (Vec<Scored>, String) =
            set.pairs.par_iter().map(score_case).collect::<Result<_>>()?;
        bar.finish_and_clear();
        let rows = rows(&scored, self.resamples, &set.hash, "onediff");
        write(&self.out, serde_json::to_string_pretty(&rows)?)?;
        write(&beside(&self.out, "missed.txt"), faults)?;
        Ok(rows)
    }
}

#[cfg(test)]
mod tests {
    use onediff_goldsets::{Recipe, Role};

    use super::*;

    const DEV: Recipe = Recipe { role: Role::Dev, seed: 20261104, docs_per_lang: 60 };

    #[test]
    fn a_gold_edit_is_narrowed_to_whole_words_but_to_characters_in_han() {
        let narrowed = |old: &str, new: &str| {
            narrowed(&Vec::from_iter(old.chars()), &Vec::from_iter(new.chars()))
        };
        assert_eq!(narrowed("pay 130 days, or less", "pay 160 days; or less"), [4..7, 8..13]);
        assert_eq!(narrowed("应在三十日内付款", "应在六十日内收款"), [2..3, 6..7]);
    }

    #[test]
    fn crediting_the_wrong_reviewers_scores_nothing() {
        let cases = DEV.cases().unwrap();
        let case = cases
            .iter()
            .find(|case| case.plan == "independent" && case.reviews.len() == 2)
            .unwrap();
        let swapped =
            Case { reviews: case.reviews.iter().rev().cloned().collect(), ..case.clone() };
        let [right, all] = tally(case, &combination(case).unwrap()).counts["attribution"];
        assert_eq!(
            (right, tally(case, &combination(&swapped).unwrap()).counts["attribution"]),
            (all, [0.0, all])
        );
    }

    #[test]
    fn combining_stays_above_its_floors() {
        let folder = tempfile::tempdir().unwrap();
        let [data, out] = ["set", "rows.json"].map(|name| folder.path().join(name));
        assert_eq!(DEV.generate_combine(&data).unwrap(), DEV.generate_combine(&data).unwrap());
        let rows = Arguments { data, out, resamples: 0 }.score().unwrap();
        let floors =
            [("attribution", 0.99), ("shared.P", 0.98), ("shared.R", 0.98), ("invertible", 1.0)];
        for (metric, floor) in
            floors.into_iter().chain([("conflict.P", 0.95), ("conflict.R", 0.95)])
        {
            let row = rows.iter().find(|row| row.metric == metric && row.scope == "all").unwrap();
            assert!(row.value >= floor, "{metric}: {}", row.value);
        }
    }
}
