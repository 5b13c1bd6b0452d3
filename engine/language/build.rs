//! Prepares the tables of `languages/`, so that a new table needs no change to any source.

#![expect(dead_code, reason = "only a part of the crate's own files is needed here")]

#[path = "src/fold.rs"]
mod fold;
#[path = "src/script.rs"]
mod script;
#[path = "src/split.rs"]
mod split;
#[path = "src/table.rs"]
mod table;

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::path::Path;
use std::{env, fs};

use fold::{fold, plain, without_article};
use split::{figures_and_letters, split};
use table::{EMPTY_SLOT, LIST_HEAD, PART, PHRASE, SLOT_COUNT, slots_for};

/// The lines of a table that describe the language itself, and not its words.
const TRAIT_LINES: [&str; 8] = [
    "script",
    "precedence",
    "figure-point",
    "figure-comma",
    "habits",
    "label-cardinals",
    "label-ordinals",
    "label-suffix",
];
/// In these lines each phrase is one step on from the last, and commas part its spellings.
const COUNTING_LINES: [&str; 6] =
    ["numbers", "tens", "hundreds", "ordinals", "months", "denominators"];

#[derive(Default)]
struct Lexicon {
    by_first_word: BTreeMap<String, Vec<String>>,
    later_words: BTreeSet<String>,
}

impl Lexicon {
    fn add_line(&mut self, code: &str, head: &str, phrases: &str) {
        let (name, argument) = head.split_once(' ').unwrap_or((head, ""));
        let is_counting = COUNTING_LINES.contains(&name);
        for (position, phrase) in phrases.split(" | ").enumerate() {
            for spelling in phrase.split(|character| is_counting && character == ',') {
                let words = plain_words(spelling);
                let Some((first, rest)) = words.split_first() else {
                    panic!("languages/{code}.txt has an empty phrase in the line {head:?}")
                };
                let position = position.to_string();
                let mut parts = vec![code, name, argument, &position, phrase];
                parts.extend(rest.iter().map(String::as_str));
                let described = parts.join(&PART.to_string());
                self.by_first_word.entry(first.clone()).or_default().push(described);
                self.later_words.extend(rest.iter().cloned());
            }
        }
    }
}

fn plain_words(phrase: &str) -> Vec<String> {
    let folded = fold(phrase);
    let words = split(&folded, false).flat_map(|span| figures_and_letters(&folded[span]));
    words.map(|word| without_article(&plain(word)).to_owned()).collect()
}

/// The text of each table, by its code.
fn tables() -> std::io::Result<BTreeMap<String, String>> {
    let mut tables = BTreeMap::new();
    for entry in fs::read_dir("languages")? {
        let entry = entry?;
        if let Some(code) = entry.file_name().to_string_lossy().strip_suffix(".txt") {
            tables.insert(code.to_owned(), fs::read_to_string(entry.path())?);
        }
    }
    Ok(tables)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=languages");
    let mut lexicon = Lexicon::default();
    let mut traits_and_lists = Vec::new();
    for (code, table) in tables()? {
        let mut kept = Vec::new();
        for line in table.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let (head, value) = line.split_once(": ").unwrap_or((line, ""));
            if TRAIT_LINES.contains(&head) || head.starts_with(LIST_HEAD) {
                let values: Vec<_> = value.split(" | ").collect();
                kept.push(format!("({head:?}, &{values:?})"));
            } else {
                lexicon.add_line(&code, head, value);
            }
        }
        traits_and_lists.push(format!("({code:?}, &[{}])", kept.join(", ")));
    }

    let mut words: BTreeSet<&String> = lexicon.by_first_word.keys().collect();
    words.extend(&lexicon.later_words);
    let mut rows = Vec::new();
    let mut slots = vec![EMPTY_SLOT; SLOT_COUNT];
    for word in words {
        let slot = slots_for(word).find(|&slot| slots[slot] == EMPTY_SLOT);
        slots[slot.ok_or("there are more words than SLOT_COUNT")?] = rows.len().try_into()?;
        let phrases = lexicon.by_first_word.get(word).map(|all| all.join(&PHRASE.to_string()));
        rows.push((word, phrases.unwrap_or_default(), lexicon.later_words.contains(word)));
    }
    let folder = env::var("OUT_DIR")?;
    let folder = Path::new(&folder);
    fs::write(folder.join("tables.rs"), format!("&[{}]", traits_and_lists.join(", ")))?;
    fs::write(folder.join("words.rs"), format!("&{rows:?}"))?;
    fs::write(folder.join("slots.rs"), format!("{slots:?}"))?;
    Ok(())
}
