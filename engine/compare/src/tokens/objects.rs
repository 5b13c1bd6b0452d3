//! Decides which objects are the same token.

use rustc_hash::FxHashMap;

use crate::{Document, NodeKind, ObjectKind, Pair, Side, inferred};

/// Objects with one identity are one token.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Identity {
    kind: ObjectKind,
    digest: u128,
    /// The kind of story that hangs on the object, and a number for its text if that singles it out.
    story: Option<(NodeKind, Option<usize>)>,
}

impl Identity {
    pub fn is_anchor(self) -> bool {
        self.story.is_some()
    }
}

/// The identity of each object that is a token, by offset, and how many pictures were passed as alike.
pub(super) fn identities(
    documents: Pair<&Document>,
    is_inferred: bool,
) -> (Pair<FxHashMap<usize, Identity>>, usize) {
    let mut identities = documents.map(|document| {
        let objects = document.objects_in(0..document.text().len()).iter();
        let entries = objects
            .map(|(at, object)| (*at, Identity { kind: object.kind, digest: object.digest, story: None }));
        entries.collect::<FxHashMap<_, _>>()
    });
    if is_inferred {
        let (tokens, passed) = inferred::unpartnered_objects(documents);
        for side in Side::BOTH {
            identities[side]
                .retain(|at, identity| identity.kind == ObjectKind::Withheld || tokens[side].contains(at));
        }
        return (identities, passed);
    }
    // Of several text boxes in one paragraph, an unchanged one must meet its own twin; an edited one meets any.
    let anchored = |side: Side| {
        let document = documents[side];
        document.stories().iter().filter_map(move |story| {
            let root = document.node(story.root);
            Some((story.anchor?, root.kind, &document.text()[root.span.clone()]))
        })
    };
    let mut copies: FxHashMap<&str, (Pair<usize>, usize)> = FxHashMap::default();
    for side in Side::BOTH {
        for (_, _, text) in anchored(side) {
            let next = copies.len();
            copies.entry(text).or_insert((Pair::default(), next)).0[side] += 1;
        }
    }
    for side in Side::BOTH {
        for (anchor, kind, text) in anchored(side) {
            let (counts, number) = copies[text];
            if let Some(identity) = identities[side].get_mut(&anchor) {
                identity.story = Some((kind, (counts == Pair::new(1, 1)).then_some(number)));
            }
        }
    }
    (identities, 0)
}
