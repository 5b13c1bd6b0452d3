//! Short texts made of the phrases that each language's table knows, in any order. Every rule that
//! looks at a word's neighbours meets the start and the end of a document here.

use fastrand::Rng;

use crate::compared;

/// For each language. `ONEDIFF_PHRASE_ROUNDS` asks for a longer search.
const ROUNDS: u64 = 150;
const FILLERS: [&str; 30] = [
    "1",
    "2",
    "30",
    "2.1",
    "1,500",
    "1.000,50",
    "2026",
    "(a)",
    "1.",
    "iv",
    "$",
    "€",
    "%",
    "§",
    ".",
    ",",
    ":",
    "(",
    ")",
    "“",
    "”",
    "-",
    "/",
    "\n",
    "\n",
    "|",
    "Berlin",
    "Alder",
    "Birch Ltd",
    "“Fee”",
];

/// The phrases of each line of a table.
fn phrases_of(table: &str) -> Vec<Vec<&str>> {
    let lists = table.lines().filter_map(|line| Some(line.split_once(": ")?.1));
    lists.map(|list| list.split(['|', ',']).map(str::trim).collect()).collect()
}

fn phrase(lines: &[Vec<&str>], random: &mut Rng) -> String {
    let choices = if random.u8(..3) == 0 { &FILLERS[..] } else { random.choice(lines).unwrap() };
    let gap = if random.u8(..8) == 0 { "" } else { " " };
    format!("{gap}{}", random.choice(choices).unwrap())
}

fn versions(lines: &[Vec<&str>], random: &mut Rng) -> [String; 2] {
    let old: Vec<String> = (0..random.usize(1..24)).map(|_| phrase(lines, random)).collect();
    let mut new = old.clone();
    for _ in 0..random.usize(1..4) {
        let start = [0, new.len().saturating_sub(1), random.usize(..=new.len())][random.usize(..3)];
        let end = new.len().min(start + random.usize(..3));
        let added: Vec<String> = (0..random.usize(..3)).map(|_| phrase(lines, random)).collect();
        new.splice(start..end, added);
    }
    [old.concat(), new.concat()]
}

#[test]
fn any_run_of_known_phrases_is_compared_and_verified() {
    let rounds = std::env::var("ONEDIFF_PHRASE_ROUNDS").map_or(ROUNDS, |own| own.parse().unwrap());
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../language/languages");
    let mut failures = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let table = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        let lines = phrases_of(&table);
        for seed in 0..rounds {
            let [old, new] = versions(&lines, &mut Rng::with_seed(seed));
            if std::panic::catch_unwind(|| compared(&old, &new)).is_err() {
                failures.push([old, new]);
            }
        }
    }
    failures.sort_by_key(|[old, new]| old.len() + new.len());
    assert!(failures.is_empty(), "{:#?}", &failures[..failures.len().min(10)]);
}
