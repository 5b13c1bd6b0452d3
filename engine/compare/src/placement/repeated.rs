//! Finds the stamps, initials and running lines that both versions have, but on other pages. A
//! document that is read from pages has each only once.

use std::cell::LazyCell;

use onediff_model::{Document, MARK, NodeId, NodeKind, ON_PAGES, PAGES_IN_ALL, Pair, Side};
use rustc_hash::FxHashMap;

use super::displacement::Displacement;
use crate::align::{Plan, Planned};
use crate::imprints::Imprints;
use crate::tokens::{Corpus, Version};
use crate::wording;

/// The pages that carry something.
#[derive(PartialEq)]
struct Pages {
    /// In order, counted from 1.
    numbers: Vec<usize>,
    total: usize,
}

impl Pages {
    fn of(document: &Document, node: NodeId) -> Option<Pages> {
        let numbers = document.attribute(node, ON_PAGES)?.split(' ').map(|own| own.parse().ok());
        let total = document.attribute(node, PAGES_IN_ALL)?.parse().ok()?;
        Some(Pages { numbers: numbers.collect::<Option<_>>()?, total })
    }

    /// A title page often goes without.
    fn are_all(&self) -> bool {
        self.numbers.len() > 1
            && self.numbers.iter().filter(|&&page| page > 1).count() + 1 == self.total
    }

    /// As the header of the left or the right pages is.
    fn are_alternate(&self) -> bool {
        self.numbers.len() > 2 && self.numbers.iter().all(|page| page % 2 == self.numbers[0] % 2)
    }

    /// How many there are, if they are several and follow each other.
    fn unbroken_run(&self) -> Option<usize> {
        let is_unbroken =
            self.numbers.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
        Some(self.numbers.len()).filter(|&count| count > 1 && is_unbroken)
    }

    /// Whether a page with words goes without, between two that have it.
    fn have_gap(&self, version: &Version) -> bool {
        let (Some(&first), Some(&last)) = (self.numbers.first(), self.numbers.last()) else {
            return false;
        };
        let is_gap = |page: usize| {
            (first..last).contains(&page) && self.numbers.binary_search(&page).is_err()
        };
        let mut pages = version.tokens_of(NodeId::BODY).filter_map(|token| version.page(token));
        last.saturating_sub(first) >= self.numbers.len() && pages.any(|page| is_gap(page as usize))
    }
}

pub(super) fn on_other_pages(corpus: &Corpus, plan: &Plan) -> Vec<Displacement> {
    if !corpus.is_inferred {
        return Vec::new();
    }
    let Pair { old, new } = corpus.documents().map(pictures);
    let pictures = new
        .into_iter()
        .filter_map(|(digest, new)| displacement(corpus, Pair::new(*old.get(&digest)?, new), true));
    let mut found: Vec<Displacement> = pictures.collect();

    // A recogniser misses a line on some pages.
    let imprints = LazyCell::new(|| Imprints::new(corpus, &[]));
    for step in plan.steps.iter().filter(|_| !corpus.has_scan()) {
        let Planned::Enter(Pair { old: Some(old), new: Some(new) }) = *step else { continue };
        let kind = corpus.document(Side::New).node(new).kind;
        if kind.is_furniture()
            && corpus.have_same_content(Pair::new(old, new))
            && let Some(own) = displacement(corpus, Pair::new(old, new), kind == NodeKind::Stamp)
            && !found.iter().any(|picture| own.spans.new.contains(&picture.spans.new.start))
            && !stands_elsewhere(corpus, &own)
            && !imprints.are_harmless(corpus, Side::New, &corpus.versions.new.tokens_of(new))
        {
            found.push(own);
        }
    }
    found
}

/// `is_laid_on` says that somebody chose its pages. Those of a running line follow the text of its
/// section.
fn displacement(corpus: &Corpus, nodes: Pair<NodeId>, is_laid_on: bool) -> Option<Displacement> {
    let documents = corpus.documents();
    let pages =
        Pair::new(Pages::of(documents.old, nodes.old)?, Pages::of(documents.new, nodes.new)?);
    // The same pages have other numbers once a cover is taken off.
    let is_shifted =
        pages.old.unbroken_run().is_some_and(|count| pages.new.unbroken_run() == Some(count));
    if is_shifted || Side::all(|side| pages[side].are_alternate()) {
        return None;
    }
    let story = documents.new.story_kind(nodes.new);
    let may_be_of_section =
        story.is_running_line() && Side::all(|side| pages[side].unbroken_run().is_some());
    let is_laid_on = is_laid_on && !may_be_of_section;
    let differ = if pages.old.total == pages.new.total {
        pages.old != pages.new && (is_laid_on || Side::any(|side| pages[side].are_all()))
    } else {
        Side::any(|side| {
            pages[side.other()].are_all() && pages[side].have_gap(&corpus.versions[side])
        }) || is_laid_on && !follows_length(&pages)
    };
    // A picture that both versions have is no token.
    let words = |side: Side| {
        let (version, node) = (&corpus.versions[side], documents[side].node(nodes[side]));
        let tokens = Some(version.tokens_of(nodes[side])).filter(|tokens| !tokens.is_empty());
        tokens.map_or(node.text.clone(), |tokens| version.span(&tokens))
    };
    differ.then(|| Displacement {
        spans: Pair::from_fn(words),
        story,
        detail: wording::on_pages(pages.as_ref().map(|own| (&own.numbers[..], own.total))),
    })
}

/// Whether the words of a running line are also in another story, so that the pages which seem to
/// lack it may have it with other words, or in their body.
fn stands_elsewhere(corpus: &Corpus, line: &Displacement) -> bool {
    line.story.is_running_line()
        && Side::any(|side| {
            let text = corpus.document(side).text();
            let parts = text[line.spans[side].clone()].split(|c: char| c == MARK || c.is_numeric());
            let longest = parts.map(str::trim).max_by_key(|part| part.len()).unwrap_or_default();
            let is_own = |(at, _): &(usize, &str)| line.spans[side].contains(at);
            text.match_indices(longest).filter(|found| !is_own(found)).any(|(at, _)| {
                // A sentence may name it, as it names the party whose initials these are.
                let document = corpus.document(side);
                document.block_at(at).is_some_and(|block| {
                    document.node(block).text.start == at
                        || document.story_kind(block).is_furniture()
                })
            })
        })
}

/// Whether the pages that the longer version has more explain how many more carry it.
fn follows_length(pages: &Pair<Pages>) -> bool {
    let longer = if pages.old.total > pages.new.total { Side::Old } else { Side::New };
    let (long, short) = (&pages[longer], &pages[longer.other()]);
    let gained = long.numbers.len().checked_sub(short.numbers.len());
    gained.is_some_and(|gained| gained <= long.total - short.total)
}

/// The first block of each picture that pages repeat, by its digest.
fn pictures(document: &Document) -> FxHashMap<u128, NodeId> {
    let mut blocks = FxHashMap::default();
    for (at, object) in document.objects() {
        let is_repeated = |&block: &NodeId| document.attribute(block, ON_PAGES).is_some();
        if let Some(block) = document.block_at(*at).filter(is_repeated) {
            blocks.entry(object.digest).or_insert(block);
        }
    }
    blocks
}
