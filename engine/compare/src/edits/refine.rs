//! Narrows a draft's difference to readable hunks.

use super::{capitals, inline_labels, print, search, tidy};
use crate::draft::{Draft, Hunk, ends, starts, stretch};
use crate::entities::Scanner;
use crate::tokens::Corpus;

/// Making so many hunks readable takes some ten seconds, and their changes a third of a gigabyte.
const MOST_HUNKS: u64 = 300_000;
/// A draft may always have so many.
const FEW_HUNKS: usize = 4;
/// It is refined on one thread, so it may never have more than these.
const MOST_IN_A_DRAFT: u64 = 30_000;

/// A draft's share of [`MOST_HUNKS`]. In a thousand pages, that is one for every other word.
fn most_hunks(corpus: &Corpus, draft: &Draft) -> usize {
    let own = draft.tokens.old.len() + draft.tokens.new.len();
    let all = corpus.versions.old.all().len() + corpus.versions.new.all().len();
    FEW_HUNKS + (MOST_HUNKS * own as u64 / all.max(1) as u64).min(MOST_IN_A_DRAFT) as usize
}

pub(crate) fn refine(scanner: &Scanner, draft: &mut Draft) {
    if draft.hunks.is_empty() {
        return;
    }
    let corpus = scanner.corpus;
    let ignores_case = capitals::differ(corpus, &draft.tokens);
    let (mut hunks, exhausted) = search::hunks(corpus, &draft.tokens, ignores_case);
    draft.exhausted = exhausted;
    if hunks.len() > most_hunks(corpus, draft) {
        hunks = vec![Hunk::new(stretch(hunks[0].starts(), hunks[hunks.len() - 1].ends()))];
        draft.exhausted = true;
    }
    if corpus.is_inferred {
        hunks = print::hide_printed_alike(corpus, draft, hunks);
        hunks = inline_labels::set_apart(corpus, draft, hunks);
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
