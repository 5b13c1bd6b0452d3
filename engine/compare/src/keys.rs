//! Gives each change a name that does not depend on which others are reported.

use onediff_model::{Change, Side};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

/// Twelve hexadecimal digits can be typed, and a million changes will seldom share them.
const KEY_BITS: u32 = 48;

/// A key is a digest of a change's kind, its quoted words and its place in the old version.
pub(crate) fn set_keys(changes: &mut [Change]) {
    let mut earlier: FxHashMap<u64, u64> = FxHashMap::default();
    for change in changes {
        let mut digest = Xxh3::new();
        // The offsets of comments and hidden text depend on how much of them is withheld.
        let place = if change.story.is_private() { 0 } else { change.spans.old.start as u64 };
        digest.update(&place.to_le_bytes());
        let texts = Side::BOTH.map(|side| change.text(side));
        for part in [change.kind.name(), change.story.name(), texts[0], texts[1]] {
            digest.update(part.as_bytes());
            digest.update(&[0]);
        }
        // The same paragraph may be inserted twice at one place.
        let copies = earlier.entry(digest.digest()).or_default();
        digest.update(&copies.to_le_bytes());
        *copies += 1;
        change.key = format!("{:012x}", digest.digest() >> (u64::BITS - KEY_BITS));
    }
}
