//! Takes what no reader is meant to see out of both documents, before anything is compared.

use std::sync::Arc;

use onediff_model::{Category, Document, NodeKind, Pair, Side, Withheld};
use rustc_hash::FxHashSet;

use crate::settings::Settings;
use crate::tokens::both;

/// Both documents as a comparison may show them.
pub(crate) fn withhold(
    documents: &Pair<Arc<Document>>,
    settings: &Settings,
) -> Pair<Arc<Document>> {
    let withheld = Withheld {
        comments: settings.hides(Category::Comments),
        hidden_text: settings.hides(Category::HiddenText),
        properties: settings.hides(Category::Properties),
    };
    let withheld = both(|side| {
        if side == Side::New && settings.is_review && withheld.comments {
            let inherited = comments(&documents.old);
            let withheld = Withheld { comments: false, ..withheld };
            documents.new.without(withheld, |text| !inherited.contains(text))
        } else {
            documents[side].without(withheld, |_| true)
        }
    });
    withheld.map(Arc::new)
}

fn comments(document: &Document) -> FxHashSet<&str> {
    let private = document.stories().iter().filter(|story| document.is_private(story));
    let roots = private.map(|story| document.node(story.root));
    roots
        .filter(|root| root.kind != NodeKind::Hidden)
        .map(|root| &document.text()[root.span.clone()])
        .collect()
}

/// How many of the files' properties differ, if they are withheld and so cannot be compared later.
pub(crate) fn differing_properties(documents: &Pair<Arc<Document>>, settings: &Settings) -> usize {
    if !settings.hides(Category::Properties) {
        return 0;
    }
    let mut names = FxHashSet::default();
    for side in Side::BOTH {
        let others = documents[side.other()].properties();
        let own = documents[side].properties().iter();
        names.extend(own.filter(|property| !others.contains(property)).map(|(name, _)| name));
    }
    names.len()
}
