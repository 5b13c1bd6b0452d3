//! Narrows a draft's difference to readable hunks.

use super::{capitals, print, search, tidy};
use crate::draft::{Draft, ends, starts, stretch};
use crate::entities::Scanner;

pub(crate) fn refine(scanner: &Scanner, draft: &mut Draft) {
    if draft.hunks.is_empty() {
        return;
    }
    let corpus = scanner.corpus;
    let ignores_case = capitals::differ(corpus, &draft.tokens);
    let (mut hunks, exhausted) = search::hunks(corpus, &draft.tokens, ignores_case);
    draft.exhausted = exhausted;
    if corpus.is_inferred {
        hunks = print::hide_printed_alike(corpus, draft, hunks);
    }

    // Tidying moves borders across shared tokens, so it works between the hidden hunks.
    draft.hunks.clear();
    let mut from = starts(&draft.tokens);
    let mut reported = Vec::new();
    for hunk in hunks {
        if hunk.is_reported() {
            reported.push(hunk);
            continue;
        }
        let room = stretch(from, hunk.starts());
        draft.hunks.extend(tidy::tidy(scanner, room, std::mem::take(&mut reported)));
        from = hunk.ends();
        draft.hunks.push(hunk);
    }
    draft.hunks.extend(tidy::tidy(scanner, stretch(from, ends(&draft.tokens)), reported));
    if ignores_case {
        capitals::add_hunks(corpus, draft);
    }
}
