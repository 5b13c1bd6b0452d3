//! Random edits of random documents verify, and a tampered result does not.

use std::sync::Arc;

use fastrand::Rng;
use onediff_compare::{Comparison, Preset, Settings, StoredError, compare};
use onediff_model::{Builder, Change, ChangeKind, Formatting, Pair, Side, Structure};
use serde_json::Value;

use crate::{compare_with, compared, document, document_as};

const WORDS: &str = "the of and to shall may not Buyer Supplier “Goods” deliver pay invoice notice thirty (30) days $1,250.50 \
    5% Section 2.1 (a) , . ; - 1st March 2027 non-exclusive résiliation 货物 交付 。 サービス ريال co\u{AD}operate warranty \
    breach remedy insolvency audit records carrier";

fn sentence(random: &mut Rng) -> String {
    let words: Vec<&str> = WORDS.split(' ').collect();
    (0..random.usize(1..24))
        .map(|_| words[random.usize(..words.len())])
        .collect::<Vec<_>>()
        .join(" ")
}

fn line(random: &mut Rng) -> String {
    match random.u8(..10) {
        0 => String::new(),
        1 | 2 => (0..random.usize(2..4)).map(|_| sentence(random)).collect::<Vec<_>>().join(" | "),
        3..6 => format!("{}.{} Fees {}.", random.u8(1..4), random.u8(1..4), sentence(random)),
        _ => format!("The {}. A {}.", sentence(random), sentence(random)),
    }
}

fn edit(random: &mut Rng, lines: &mut Vec<String>) {
    let (at, other) = (random.usize(..lines.len()), random.usize(..lines.len()));
    let mut words: Vec<String> = lines[at].split(' ').map(str::to_owned).collect();
    let word = random.usize(..words.len());
    match random.u8(..9) {
        0 => return lines.insert(at, line(random)),
        1 if lines.len() > 1 => return drop(lines.remove(at)),
        2 => return lines.swap(at, other),
        3 if at + 1 < lines.len() => words.push(lines.remove(at + 1)),
        4 => lines.insert(at + 1, words.split_off(word).join(" ")),
        5 => drop(words.drain(word..random.usize(word..=words.len()))),
        6 => words.insert(word, sentence(random)),
        7 => words[word] = lines[other].clone(),
        _ => words[word] = sentence(random).split(' ').next().unwrap().to_owned(),
    }
    lines[at] = words.join(" ");
}

fn versions(seed: u64) -> Pair<String> {
    let mut random = Rng::with_seed(seed);
    let old: Vec<String> = (0..random.usize(1..14)).map(|_| line(&mut random)).collect();
    let mut new = old.clone();
    (0..random.usize(1..8)).for_each(|_| edit(&mut random, &mut new));
    Pair::new(old.join("\n"), new.join("\n"))
}

#[test]
fn random_edits_verify_without_fallback_and_survive_storage() {
    for seed in 0..600 {
        let Pair { old, new } = versions(seed);
        let preset = if seed % 3 == 0 { Preset::Strict } else { Preset::Legal };
        let comparison = compare_with(&old, &new, &Settings::default().preset(preset));
        let stored = Comparison::from_json(&comparison.to_json()).unwrap();
        assert_eq!(
            (stored.changes(), stored.script()),
            (comparison.changes(), comparison.script()),
            "seed {seed}"
        );
    }
}

#[test]
fn random_edits_verify_when_the_structure_is_only_guessed() {
    for seed in 0..600 {
        let Pair { old, new } = versions(seed);
        let mut builder = Builder::new(Structure::Inferred, Formatting::Emphasis);
        new.split(['\n', '|']).for_each(|line| _ = builder.paragraph(line.trim()));
        let comparison = compare(
            Pair::new(document(&old), builder.finish()).map(Arc::new),
            &Settings::default(),
        );
        assert_eq!(
            comparison.verification().fallback,
            0,
            "seed {seed}: {:?}",
            comparison.warnings()
        );
    }
}

/// A reader of pages takes `(a)` for a label at the start of a paragraph, and for words within one.
#[test]
fn random_edits_verify_when_labels_are_read_as_words_on_one_side() {
    // The later seeds add words right before such a label, which few do.
    for seed in (0..600).chain([6015, 15000, 16706, 17475, 33435, 36610]) {
        let mut random = Rng::with_seed(seed);
        let item = |random: &mut Rng| match random.u8(..3) {
            0 => sentence(random),
            _ => format!("({}) Pay {}.", random.char('a'..='c'), sentence(random)),
        };
        let old: Vec<String> = (0..random.usize(2..7)).map(|_| item(&mut random)).collect();
        let mut new = old.clone();
        (0..random.usize(1..5)).for_each(|_| edit(&mut random, &mut new));
        let documents = Pair::new(old, new).map(|lines| {
            let mut builder = Builder::new(Structure::Inferred, Formatting::None);
            for run_together in lines.chunk_by(|_, _| random.bool()) {
                builder.paragraph(run_together.join(" ").trim());
            }
            Arc::new(builder.finish())
        });
        let comparison = compare(documents, &Settings::default());
        let proof = comparison.verification();
        assert_eq!(proof.fallback, 0, "seed {seed}: {:?}", comparison.warnings());
    }
}

#[test]
fn random_edits_verify_when_printed_tables_are_sorted_anew() {
    for seed in 0..600 {
        let mut random = Rng::with_seed(seed);
        let row = |random: &mut Rng| match random.u8(..6) {
            0 => line(random),
            _ => format!("{} | ${}", sentence(random), random.u8(..)),
        };
        let old: Vec<String> = (0..random.usize(2..14)).map(|_| row(&mut random)).collect();
        let mut new = old.clone();
        let from = random.usize(..old.len());
        random.shuffle(&mut new[from..]);
        (0..random.usize(..4)).for_each(|_| edit(&mut random, &mut new));
        let printed = |lines: Vec<String>| document_as(Structure::Inferred, &lines.join("\n"));
        let documents = Pair::new(old, new).map(printed).map(Arc::new);
        let comparison = compare(documents, &Settings::default());
        let proof = comparison.verification();
        assert_eq!(proof.fallback, 0, "seed {seed}: {:?}", comparison.warnings());
    }
}

#[test]
fn verification_catches_a_dropped_hidden_or_altered_change() {
    fn first_edit(list: &mut Value, id: usize) -> Option<(&mut Vec<Value>, usize)> {
        list["steps"].as_array_mut()?.iter_mut().find_map(|step| {
            let edits = step.get_mut("passage")?.get_mut("edits")?.as_array_mut()?;
            let at = edits.iter().position(|edit| edit["owner"]["change"] == id)?;
            Some((edits, at))
        })
    }
    let mut tried = 0;
    for seed in 0..150 {
        let Pair { old, new } = versions(seed);
        let comparison = compared(&old, &new);
        let letters =
            |change: &Change, side| change.text(side).replace(|c: char| !c.is_alphanumeric(), "");
        let is_worded = |change: &&Change| {
            change.substantive
                && change.kind == ChangeKind::Replace
                && letters(change, Side::Old) != letters(change, Side::New)
        };
        let Some(id) = comparison.changes().iter().find(is_worded).map(|change| change.id) else {
            continue;
        };
        for tampering in 0..3 {
            let mut list: Value = serde_json::from_slice(&comparison.to_json()).unwrap();
            let Some((edits, at)) = first_edit(&mut list, id) else { continue };
            match tampering {
                0 => drop(edits.remove(at)),
                1 => edits[at]["owner"] = serde_json::json!({ "ledger": "typography" }),
                _ => list["changes"][id]["new"]["text"] = "something else".into(),
            }
            let outcome = Comparison::from_json(list.to_string().as_bytes());
            assert!(
                matches!(outcome, Err(StoredError::Unverified(_))),
                "seed {seed}, tampering {tampering}"
            );
            tried += 1;
        }
    }
    assert!(tried > 60, "{tried}");
}
