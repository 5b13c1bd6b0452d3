//! Finds the pictures that pages repeat, such as initials, and that one version has on fewer pages.
//! A document has each only once.

use onediff_model::{Document, NodeId, PAGES_IN_ALL, PAGES_WITH_PICTURE, Pair, Side};
use rustc_hash::FxHashMap;

use super::displacement::Displacement;
use crate::tokens::Corpus;
use crate::wording;

/// Only between files of as many pages, since otherwise the count follows the length of the text.
pub(super) fn on_fewer_pages(corpus: &Corpus) -> Vec<Displacement> {
    let documents = corpus.documents();
    let Pair { old, new } = documents.map(repeated);
    let differing = new.into_iter().filter_map(|(digest, new)| {
        let blocks = Pair::new(*old.get(&digest)?, new);
        let value = |name: &str| {
            let Pair { old, new } =
                Pair::from_fn(|side| documents[side].attribute(blocks[side], name));
            Some(Pair::new(old?, new?))
        };
        let (counts, totals) = (value(PAGES_WITH_PICTURE)?, value(PAGES_IN_ALL)?);
        (totals.old == totals.new && counts.old != counts.new).then(|| Displacement {
            spans: Pair::from_fn(|side| documents[side].node(blocks[side]).text.clone()),
            story: documents[Side::New].story_kind(blocks.new),
            detail: wording::on_so_many_pages(counts, totals.new),
        })
    });
    differing.collect()
}

/// The first block of each such picture, by its digest.
fn repeated(document: &Document) -> FxHashMap<u128, NodeId> {
    let mut blocks = FxHashMap::default();
    for (at, object) in document.objects() {
        let is_repeated = |&block: &NodeId| document.attribute(block, PAGES_WITH_PICTURE).is_some();
        if let Some(block) = document.block_at(*at).filter(is_repeated) {
            blocks.entry(object.digest).or_insert(block);
        }
    }
    blocks
}
