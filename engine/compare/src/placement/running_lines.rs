//! Finds the headers and footers that both versions have, but show in different sections.

use onediff_model::{NodeId, NodeKind, OWN_EVEN_PAGES, OWN_FIRST_PAGE, Pages, Pair, Side};
use rustc_hash::{FxHashMap, FxHashSet};

use super::displacement::Displacement;
use crate::align::{Plan, Planned, section_partner};
use crate::tokens::Corpus;
use crate::wording;

/// A header or footer, the block that ends its section, and which of the section's pages.
type Place = (NodeKind, Option<NodeId>, Pages);

pub(super) fn on_other_pages(corpus: &Corpus, plan: &Plan) -> Vec<Displacement> {
    let shown = Pair::from_fn(|side| shown(corpus, side));
    if shown.old.is_empty() || shown.new.is_empty() {
        return Vec::new();
    }
    // By the running line of either side, the pair that it is in.
    let mut partners: Pair<FxHashMap<NodeId, Pair<NodeId>>> = Pair::default();
    for step in &plan.steps {
        if let Planned::Enter(Pair { old: Some(old), new: Some(new) }) = *step
            && corpus.document(Side::Old).node(old).kind.is_running_line()
        {
            partners.old.insert(old, Pair::new(old, new));
            partners.new.insert(new, Pair::new(old, new));
        }
    }
    let body_end = corpus.document(Side::Old).node(NodeId::BODY).span.end;
    let in_body = plan
        .drafts
        .iter()
        .take_while(|draft| draft.story == NodeKind::Body && draft.spans.old.end <= body_end);
    let body = &plan.drafts[..in_body.count()];

    // The sections that both versions have, by their new end.
    let mut sections: FxHashMap<Option<NodeId>, Option<NodeId>> =
        FxHashMap::from_iter([(None, None)]);
    let new_ends: FxHashSet<_> = shown.new.keys().filter_map(|(_, end, _)| *end).collect();
    for end in shown.old.keys().filter_map(|(_, end, _)| *end) {
        if let Some(partner) =
            section_partner(corpus, body, end).filter(|end| new_ends.contains(end))
        {
            sections.insert(Some(partner), Some(end));
        }
    }

    let mut differing = Vec::new();
    for (&new_end, &old_end) in &sections {
        let ends = Pair::new(old_end, new_end);
        for kind in [NodeKind::Header, NodeKind::Footer] {
            for pages in [Pages::Default, Pages::First, Pages::Even] {
                let there = Pair::from_fn(|side| {
                    let slot = slot_for(corpus, side, ends[side], pages);
                    shown[side].get(&(kind, ends[side], slot)).copied()
                });
                for &roots in
                    Side::BOTH.iter().filter_map(|&side| partners[side].get(&there[side]?))
                {
                    differing.extend(only_side(corpus, roots, there).map(|side| (roots, side)));
                }
            }
        }
    }
    differing.sort_unstable();
    differing.dedup();
    differing.into_iter().filter_map(|(roots, side)| displacement(corpus, roots, side)).collect()
}

/// The pages whose header and footer these `pages` of a section show: their own, or the usual ones.
fn slot_for(corpus: &Corpus, side: Side, section_end: Option<NodeId>, pages: Pages) -> Pages {
    let document = corpus.document(side);
    let own = match pages {
        Pages::First => document.attribute(section_end.unwrap_or(NodeId::BODY), OWN_FIRST_PAGE),
        _ => document.attribute(NodeId::BODY, OWN_EVEN_PAGES),
    };
    if own.is_some() { pages } else { Pages::Default }
}

fn shown(corpus: &Corpus, side: Side) -> FxHashMap<Place, NodeId> {
    let document = corpus.document(side);
    let mut shown = FxHashMap::default();
    for story in document.stories() {
        for slot in &story.slots {
            shown
                .insert((document.node(story.root).kind, slot.section_end, slot.pages), story.root);
        }
    }
    shown
}

/// The side that shows its one of `roots` in a place, if the other shows other words `there`.
fn only_side(corpus: &Corpus, roots: Pair<NodeId>, there: Pair<Option<NodeId>>) -> Option<Side> {
    let side = Side::BOTH.into_iter().find(|&side| there[side] == Some(roots[side]))?;
    let other = side.other();
    let is_same = there[other].is_some_and(|root| {
        root == roots[other] || corpus.have_same_content(Pair::facing(side, roots[side], root))
    });
    (!is_same).then_some(side)
}

fn displacement(corpus: &Corpus, roots: Pair<NodeId>, shown_on: Side) -> Option<Displacement> {
    let tokens = Pair::from_fn(|side| corpus.versions[side].tokens_of(roots[side]));
    if Side::any(|side| tokens[side].is_empty()) {
        return None;
    }
    let story = corpus.document(Side::New).node(roots.new).kind;
    Some(Displacement {
        spans: corpus.spans(&tokens),
        story,
        detail: wording::other_pages(story, shown_on == Side::New),
    })
}
