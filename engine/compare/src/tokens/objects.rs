//! Decides which objects are the same token.

use onediff_model::{Document, NodeKind, ObjectKind, Pair, Side};
use rustc_hash::FxHashMap;

use super::pictures::{self, Pairing};

/// Objects with one identity are one token.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Identity {
    kind: ObjectKind,
    digest: u128,
    /// The kind of story that hangs on the object, and a number for its text if that singles it
    /// out.
    story: Option<(NodeKind, Option<usize>)>,
}

impl Identity {
    pub fn is_anchor(self) -> bool {
        self.story.is_some()
    }
}

/// By offset.
type Identities = FxHashMap<usize, Identity>;

/// The identity of each object that is a token, and what became of the pictures on pages.
pub(super) fn identities(
    documents: Pair<&Document>,
    is_inferred: bool,
) -> (Pair<Identities>, Pairing) {
    let mut identities = documents.map(|document| {
        let mut identities = Identities::default();
        for (at, object) in document.objects() {
            identities
                .insert(*at, Identity { kind: object.kind, digest: object.digest, story: None });
        }
        identities
    });
    if !is_inferred {
        add_stories(documents, &mut identities);
        return (identities, Pairing::default());
    }
    let pairing = pictures::pair(documents);
    for side in Side::BOTH {
        identities[side].retain(|at, identity| {
            identity.kind == ObjectKind::Withheld || pairing.lone[side].contains(at)
        });
    }
    (identities, pairing)
}

/// Of several text boxes in one paragraph, an unchanged one must meet its own twin; an edited one
/// meets any.
fn add_stories(documents: Pair<&Document>, identities: &mut Pair<Identities>) {
    // For each text, how often each side has it, and a number of its own.
    let mut copies: FxHashMap<&str, (Pair<usize>, usize)> = FxHashMap::default();
    for side in Side::BOTH {
        for (_, _, text) in anchored_stories(documents[side]) {
            let next = copies.len();
            let (counts, _) = copies.entry(text).or_insert((Pair::default(), next));
            counts[side] += 1;
        }
    }
    for side in Side::BOTH {
        for (anchor, kind, text) in anchored_stories(documents[side]) {
            let (counts, number) = copies[text];
            if let Some(identity) = identities[side].get_mut(&anchor) {
                identity.story = Some((kind, (counts == Pair::new(1, 1)).then_some(number)));
            }
        }
    }
}

/// The anchor, kind and text of each note and text box.
fn anchored_stories(document: &Document) -> impl Iterator<Item = (usize, NodeKind, &str)> {
    document.stories().iter().filter_map(|story| {
        let root = document.node(story.root);
        Some((story.anchor?, root.kind, &document.text()[root.span.clone()]))
    })
}
