//! Whether anything that a reader may see went uncompared.

use onediff_model::{Document, Pair};

/// What could not be read leaves no doubt only if it is the same bytes in both versions.
pub(crate) fn is_complete(documents: Pair<&Document>) -> bool {
    let gaps = documents.map(|document| {
        let gaps = document.warnings().iter().filter(|warning| warning.is_gap());
        gaps.map(|warning| warning.unread).collect::<Option<Vec<u128>>>()
    });
    gaps.old.is_some() && gaps.old == gaps.new || are_one_file(documents)
}

pub(crate) fn are_one_file(documents: Pair<&Document>) -> bool {
    let digests = documents.map(|document| document.origin().map(|origin| &origin.sha256));
    digests.old.is_some() && digests.old == digests.new
}
