//! The form in which the build script hands over the tables of `languages/`. Both use this file.
//!
//! The phrases are folded and sorted as the crate is built, since every run would wait for that.

use xxhash_rust::xxh3::xxh3_64;

/// What a table's line opens with when it adds to a list.
pub(crate) const LIST_HEAD: &str = "list ";

/// Parts the phrases that begin with one word.
pub(crate) const PHRASE: char = '\u{1E}';
/// Parts what is said of one phrase: its table, its line's name and argument, its position there,
/// its spelling, and then each word after its first.
pub(crate) const PART: char = '\u{1F}';

/// The size of the hash table of all words. Most words of a text are in no phrase, and with so much
/// room the first slot mostly says so.
pub(crate) const SLOT_COUNT: usize = 1 << 15;
/// What a slot holds in place of a word's position.
pub(crate) const EMPTY_SLOT: u16 = u16::MAX;

/// The slots in which a word may be, in the order in which they are tried.
pub(crate) fn slots_for(word: &str) -> impl Iterator<Item = usize> {
    let first = (xxh3_64(word.as_bytes()) % SLOT_COUNT as u64) as usize;
    (first..first + SLOT_COUNT).map(|slot| slot % SLOT_COUNT)
}
