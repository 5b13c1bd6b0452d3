//! The words that each bookmark marks, by which a cross-reference is known when it is renamed.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::xml::{Element, Tag};

/// A bookmark is known by this many of its first letters, which lie within so many elements.
const LETTERS: usize = 60;
const ELEMENTS: usize = 400;

/// A digest of each one's words, by its name in small letters.
pub(super) fn marked_words(root: Element<'_>) -> FxHashMap<String, u64> {
    let starts = root.descendants(Tag::BookmarkStart);
    starts
        .filter_map(|start| Some((start.attribute("w:name")?.to_lowercase(), words_at(start))))
        .collect()
}

/// A bookmark around nothing stands for the words after it.
fn words_at(start: Element<'_>) -> u64 {
    let id = start.attribute("w:id");
    let mut letters = Vec::new();
    for element in start.following().take(ELEMENTS) {
        match element.tag() {
            Tag::Text => {
                let room = LETTERS - letters.len();
                letters.extend(element.text().chars().filter(|c| c.is_alphanumeric()).take(room));
            }
            Tag::BookmarkEnd if !letters.is_empty() && element.attribute("w:id") == id => break,
            Tag::Paragraph if !letters.is_empty() => break,
            _ => {}
        }
    }
    xxh3_64(String::from_iter(letters).as_bytes())
}
