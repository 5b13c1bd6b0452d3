//! Pairs headers, footers, notes, text boxes, comments and stamps.

use onediff_model::{NodeId, NodeKind, Pair, Side, Story};
use rustc_hash::{FxHashMap, FxHashSet};

use super::index::candidates;
use super::likeness::Bag;
use super::sequence::Sequences;
use crate::draft::{Draft, Relocation};
use crate::tokens::Corpus;

type Roots = Pair<Option<NodeId>>;

/// From this score two running lines are versions of each other.
const ALIKE: f32 = 0.25;

/// Pairs the stories that hang on no token, given the drafts of the bodies.
pub(crate) fn pair_free(corpus: &Corpus, body: &[Draft]) -> Vec<Roots> {
    use NodeKind::{Comment, Embedded, Endnote, Footer, Footnote, Header, Hidden, Stamp, TextBox};
    let families: [&[NodeKind]; 8] = [
        &[Header],
        &[Footer],
        &[Footnote, Endnote],
        &[TextBox],
        &[Embedded],
        &[Comment],
        &[Stamp],
        &[Hidden],
    ];
    let mut all = Vec::new();
    for family in families {
        let stories: Pair<Vec<&Story>> = Pair::from_fn(|side| {
            let document = corpus.document(side);
            let is_free = |story: &&Story| corpus.is_inferred || story.anchor.is_none();
            document
                .stories()
                .iter()
                .filter(is_free)
                .filter(|s| family.contains(&corpus.printed_kind(side, s.root)))
                .collect()
        });
        let roots = stories
            .as_ref()
            .map(|stories| stories.iter().map(|story| story.root).collect::<Vec<_>>());
        let has_slots = Side::all(|side| stories[side].iter().any(|story| !story.slots.is_empty()));
        let pairs = if has_slots {
            by_slots(corpus, &stories, body)
        } else if family[0].is_furniture() {
            by_likeness(corpus, &roots)
        } else {
            let matches = Sequences::new(corpus, roots.as_ref().map(Vec::as_slice)).pair();
            matches
                .iter()
                .map(|found| Pair::from_fn(|side| roots[side][found[side].start]))
                .collect()
        };
        all.extend(with_unpaired(&roots, pairs));
    }
    all
}

/// Pairs the stories that hang on tokens of `drafts`: those whose anchors are shared, and then the
/// rest alone.
pub(crate) fn pair_anchored(corpus: &Corpus, drafts: &[Draft], moves: &[Relocation]) -> Vec<Roots> {
    if corpus.is_inferred {
        return Vec::new();
    }
    // By the offset of their object. A group of shapes is one object, and holds a story for each of
    // its text boxes.
    let mut anchored: Pair<FxHashMap<usize, Vec<NodeId>>> = Pair::default();
    let mut roots: Pair<Vec<NodeId>> = Pair::default();
    for side in Side::BOTH {
        let document = corpus.document(side);
        for story in document.stories() {
            if let Some(anchor) = story.anchor {
                anchored[side].entry(anchor).or_default().push(story.root);
            }
        }
        for (at, _) in
            drafts.iter().flat_map(|draft| document.objects_in(draft.spans[side].clone()))
        {
            roots[side].extend(anchored[side].get(at).into_iter().flatten());
        }
    }

    let mut pairs = Vec::new();
    for draft in drafts.iter().chain(moves.iter().map(|relocation| &relocation.draft)) {
        for (at, _) in corpus.document(Side::Old).objects_in(draft.spans.old.clone()) {
            if let Some(old) = anchored.old.get(at)
                && let Some(partner) = draft.partner(Side::Old, corpus.versions.old.token_from(*at))
                && let Some(new) = anchored.new.get(&corpus.versions.new.start(partner))
            {
                pairs.extend(old.iter().zip(new).map(|(&old, &new)| Pair::new(old, new)));
            }
        }
    }
    with_unpaired(&roots, pairs)
}

/// The old stories that have no partner, and then each new one with its partner if it has one.
fn with_unpaired(roots: &Pair<Vec<NodeId>>, pairs: Vec<Pair<NodeId>>) -> Vec<Roots> {
    let paired: FxHashSet<NodeId> = pairs.iter().map(|pair| pair.old).collect();
    let partners: FxHashMap<NodeId, NodeId> =
        pairs.iter().map(|pair| (pair.new, pair.old)).collect();
    let deleted = roots
        .old
        .iter()
        .filter(|root| !paired.contains(root))
        .map(|&root| Pair::new(Some(root), None));
    deleted
        .chain(roots.new.iter().map(|root| Pair::new(partners.get(root).copied(), Some(*root))))
        .collect()
}

/// Keeps each proposal whose stories are both still free.
fn first_come(proposals: impl IntoIterator<Item = Pair<NodeId>>) -> Vec<Pair<NodeId>> {
    let mut taken: Pair<FxHashSet<NodeId>> = Pair::default();
    let mut pairs = Vec::new();
    for pair in proposals {
        if Side::all(|side| !taken[side].contains(&pair[side])) {
            taken.old.insert(pair.old);
            taken.new.insert(pair.new);
            pairs.push(pair);
        }
    }
    pairs
}

/// The new block that ends where the `old` one does, given the drafts of the bodies.
pub(crate) fn section_partner(corpus: &Corpus, body: &[Draft], old: NodeId) -> Option<NodeId> {
    let end = corpus.document(Side::Old).node(old).span.end;
    let draft = body.get(body.partition_point(|draft| draft.spans.old.end < end))?;
    let is_paired = draft.spans.old.end == end && !draft.spans.new.is_empty();
    is_paired.then(|| corpus.document(Side::New).block_at(draft.spans.new.end - 1))?
}

/// Headers that are shown on the same pages of the same section are versions of each other.
fn by_slots(corpus: &Corpus, stories: &Pair<Vec<&Story>>, body: &[Draft]) -> Vec<Pair<NodeId>> {
    let shown: FxHashMap<_, NodeId> = stories
        .new
        .iter()
        .flat_map(|s| s.slots.iter().map(|slot| ((slot.section_end, slot.pages), s.root)))
        .collect();
    let same_slot = stories.old.iter().flat_map(|story| {
        story.slots.iter().filter_map(|slot| {
            let section_end = match slot.section_end {
                Some(end) => Some(section_partner(corpus, body, end)?),
                None => None,
            };
            Some(Pair::new(story.root, *shown.get(&(section_end, slot.pages))?))
        })
    });
    let roots = stories.as_ref().map(|stories| stories.iter().map(|story| story.root).collect());
    first_come(same_slot.chain(by_likeness(corpus, &roots)))
}

fn by_likeness(corpus: &Corpus, roots: &Pair<Vec<NodeId>>) -> Vec<Pair<NodeId>> {
    let bags: Pair<Vec<Bag>> = Pair::from_fn(|side| {
        roots[side]
            .iter()
            .map(|&root| Bag::new(corpus, side, &corpus.versions[side].tokens_of(root)))
            .collect()
    });
    let borrowed = bags.as_ref().map(|bags| bags.iter().collect::<Vec<_>>());
    let mut alike = candidates(borrowed.as_ref().map(Vec::as_slice));
    alike.retain(|(_, _, likeness)| likeness.score() >= ALIKE);
    alike.sort_by(|a, b| b.2.score().total_cmp(&a.2.score()));
    // Bare page numbers have no words to be alike by.
    let wordless = |side: Side| {
        (0..roots[side].len()).filter(|&index| bags[side][index].weight == 0).collect::<Vec<_>>()
    };
    let proposals = alike
        .into_iter()
        .map(|(i, j, _)| (i, j))
        .chain(wordless(Side::Old).into_iter().zip(wordless(Side::New)));
    let mut pairs = first_come(proposals.map(|(i, j)| Pair::new(roots.old[i], roots.new[j])));
    // Where each version's pages have one running line and no more, it was reworded however little
    // is left of it.
    if corpus.is_inferred
        && pairs.is_empty()
        && let ([old], [new]) = (&roots.old[..], &roots.new[..])
        && corpus.printed_kind(Side::Old, *old).is_running_line()
        && Side::all(|side| {
            corpus.words(side, &corpus.versions[side].tokens_of(roots[side][0])) > 0
        })
    {
        pairs.push(Pair::new(*old, *new));
    }
    pairs
}
