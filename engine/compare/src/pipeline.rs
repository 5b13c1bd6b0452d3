//! The stages of one comparison, in order.

use std::sync::Arc;

use rayon::prelude::*;

use crate::align::{Plan, pair_anchored, pair_free};
use crate::changes::{Grain, Record, record};
use crate::edits::{Draft, Relocation, find_moves};
use crate::meaning::Scanner;
use crate::tokens::Corpus;
use crate::*;

/// Below this share of words in common, in per cent, two documents are not versions of each other.
const RELATED: usize = 12;
/// Shorter documents than this are too short to tell.
const TELLING_TOKENS: usize = 100;
/// Splitting into tokens, aligning, editing, finding moves, verifying and explaining.
const STEPS: usize = 6;

/// Compares two documents, and verifies the result.
pub fn compare(documents: Pair<Arc<Document>>, settings: &Settings) -> Comparison {
    compare_monitored(documents, settings, &Monitor::default()).expect("an empty monitor never cancels")
}

/// As [`compare`], for a caller who follows the work or may stop it.
pub fn compare_monitored(
    documents: Pair<Arc<Document>>,
    settings: &Settings,
    monitor: &Monitor,
) -> Result<Comparison, Cancelled> {
    let step = |done| monitor.step(Stage::Comparing, done, STEPS);
    step(0)?;
    let properties = privacy::differing_properties(&documents, settings);
    let documents = privacy::withhold(&documents, settings);
    let borrowed = documents.as_ref().map(Arc::as_ref);
    let corpus = Corpus::new(borrowed, settings);
    let scanner = Scanner::new(&corpus);
    step(1)?;
    let (plan, moves) = plan(&scanner, monitor)?;
    let mut warnings: Vec<Warning> =
        Side::BOTH.iter().flat_map(|&side| reader_warnings(borrowed[side], side)).collect();
    warnings.extend(cautions(&corpus, &plan.drafts, &moves));

    let attempt = |fallback: u8| match fallback {
        0 => record(&corpus, &plan.steps, &plan.drafts, &moves, Grain::Hunks),
        1 => record(&corpus, &plan.steps, &plan.drafts, &[], Grain::Passages),
        _ => {
            let plan = Plan::unaligned(&corpus);
            record(&corpus, &plan.steps, &plan.drafts, &[], Grain::Passages)
        }
    };
    let mut verification = Verification { passed: false, fallback: 0 };
    let Record { script, mut changes, mut ledger } = loop {
        let found = attempt(verification.fallback);
        match verify::replay(borrowed, &found.script, &found.changes) {
            Ok(()) => verification.passed = true,
            Err(flaw) => {
                let message = format!(
                    "The changes are coarser than usual, because a first result failed verification ({flaw}). Please report this."
                );
                warnings.push(Warning::new("verify.fallback", message));
            }
        }
        if verification.passed || verification.fallback == 2 {
            break found;
        }
        verification.fallback += 1;
    };
    step(5)?;
    let (groups, findings) = meaning::explain(&scanner, &script, &mut changes);
    step(STEPS)?;
    ledger.extend((properties > 0).then_some((Category::Properties, properties)));
    let ledger = ledger.into_iter().map(|(category, count)| LedgerLine { category, count }).collect();
    Ok(Comparison {
        documents: documents.clone(),
        script,
        changes,
        groups,
        findings,
        ledger,
        warnings,
        verification,
    })
}

/// Notes and text boxes are paired through their anchors, so they wait for the text that they hang on.
fn plan<'a>(scanner: &Scanner<'a>, monitor: &Monitor) -> Result<(Plan<'a>, Vec<Relocation>), Cancelled> {
    let step = |done| monitor.step(Stage::Comparing, done, STEPS);
    let corpus = scanner.corpus;
    let refine = |drafts: &mut [Draft]| {
        let differing: Vec<&mut Draft> = drafts.iter_mut().filter(|draft| !draft.hunks.is_empty()).collect();
        differing
            .into_par_iter()
            .with_min_len(4)
            .try_for_each(|draft| monitor.check().map(|()| draft.refine(scanner)))
    };
    let mut plan = Plan::new(corpus);
    plan.add_story(Pair::new(Some(NodeId(0)), Some(NodeId(0))));
    pair_free(corpus, &plan.drafts).into_iter().for_each(|roots| plan.add_story(roots));
    step(2)?;
    refine(&mut plan.drafts)?;
    step(3)?;
    let moves = find_moves(scanner, &mut plan.drafts);
    if corpus.is_inferred {
        plan.drafts.iter_mut().for_each(|draft| inferred::quieten_remains(corpus, draft));
        inferred::hide_repeats(corpus, &mut plan.drafts);
    }
    let (mut done, mut moved) = (0, moves.as_slice());
    while done < plan.drafts.len() {
        let stories = pair_anchored(corpus, &plan.drafts[done..], moved.iter().map(|found| &found.draft));
        (done, moved) = (plan.drafts.len(), &[]);
        stories.into_iter().for_each(|roots| plan.add_story(roots));
        refine(&mut plan.drafts[done..])?;
    }
    step(4)?;
    Ok((plan, moves))
}

pub(crate) fn reader_warnings(document: &Document, side: Side) -> impl Iterator<Item = Warning> {
    let file = match document.origin() {
        Some(origin) => format!("{} ({})", origin.name, side.name()),
        None => format!("The {} version", side.name()),
    };
    document
        .warnings()
        .iter()
        .map(move |warning| Warning::new(&warning.code, format!("{file}: {}", warning.message)))
}

fn cautions(corpus: &Corpus, drafts: &[Draft], moves: &[Relocation]) -> Vec<Warning> {
    let mut warnings = Vec::new();
    let sizes = corpus.versions.as_ref().map(|version| version.keys.len());
    let hunks = drafts.iter().chain(moves.iter().map(|found| &found.draft)).flat_map(|draft| &draft.hunks);
    let removed: usize = hunks.filter(|hunk| hunk.is_reported()).map(|hunk| hunk.tokens.old.len()).sum();
    let smaller = sizes.old.min(sizes.new);
    if smaller >= TELLING_TOKENS && 100 * (sizes.old - removed) < RELATED * smaller {
        let message =
            "The two documents have almost no text in common. Check that they are versions of one document.";
        warnings.push(Warning::new("compare.unrelated", message));
    } else if drafts.iter().any(|draft| draft.exhausted) {
        let message = "A long passage differs in too many places to search in full. Every difference is marked, some more widely than needed.";
        warnings.push(Warning::new("compare.budget", message));
    }
    warnings
}
