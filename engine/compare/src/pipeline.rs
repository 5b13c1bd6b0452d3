//! The stages of one comparison, in order.

use std::sync::Arc;

use onediff_model::{
    Cancelled, Category, Document, LedgerLine, LeftOut, Monitor, NodeId, Omission, Pair, Side,
    Stage, Verification, Warning, WarningKind,
};
use rayon::prelude::*;

use crate::align::{Plan, pair_anchored, pair_free};
use crate::comparison::Comparison;
use crate::draft::{Draft, Relocation};
use crate::edits::Moves;
use crate::entities::Scanner;
use crate::excerpt::{self, Excerpt};
use crate::explain::{Concordance, Context, Outline};
use crate::record::{Grain, Record, record};
use crate::settings::Settings;
use crate::tokens::Corpus;
use crate::{completeness, edits, explain, keys, placement, privacy, verify, wording};

/// Below this share of words in common, in per cent, two documents are not versions of each other.
const RELATED: usize = 12;
/// Documents of fewer tokens than this are too short to tell.
const TELLING_TOKENS: usize = 100;
/// Fewer drafts to refine are not worth handing to another thread.
const DRAFTS_PER_TASK: usize = 4;

/// How far a comparison has come. Its number is what a [`Monitor`] hears.
#[derive(Clone, Copy)]
enum Done {
    Nothing,
    Tokens,
    Alignment,
    Edits,
    Moves,
    Verification,
    Explanation,
}

fn report(monitor: &Monitor, done: Done) -> Result<(), Cancelled> {
    monitor.step(Stage::Comparing, done as usize, Done::Explanation as usize)
}

/// Compares two documents, and verifies the result.
pub fn compare(documents: Pair<Arc<Document>>, settings: &Settings) -> Comparison {
    compare_monitored(documents, settings, &Monitor::default())
        .expect("an empty monitor never cancels")
}

/// As [`compare`], for a caller who follows the work or may stop it.
pub fn compare_monitored(
    documents: Pair<Arc<Document>>,
    settings: &Settings,
    monitor: &Monitor,
) -> Result<Comparison, Cancelled> {
    report(monitor, Done::Nothing)?;
    let properties = privacy::differing_properties(&documents, settings);
    let documents = privacy::withhold(&documents, settings);
    let corpus = Corpus::new(documents.as_ref().map(Arc::as_ref), settings);
    let scanner = Scanner::new(&corpus);
    report(monitor, Done::Tokens)?;

    let excerpt = settings.excerpt.and_then(|short| excerpt::find(&corpus, short));
    let mut warnings = reader_warnings(&documents.old, Side::Old);
    warnings.extend(reader_warnings(&documents.new, Side::New));
    let find_changes = || {
        let (plan, Moves { found: moves, ignored }) = plan(&scanner, excerpt.as_ref(), monitor)?;
        warnings.extend(caution(&corpus, &plan.drafts, &moves));
        let (checked, indexes) = rayon::join(
            || verified(&corpus, &plan, &moves, &mut warnings),
            || rayon::join(|| scanner.find_money(), || Concordance::new(&corpus)),
        );
        Ok((checked, ignored, indexes))
    };
    // Aligning and recording keep only one core busy for long, so the other prepares for explaining.
    let (found, outlines) =
        rayon::join(find_changes, || corpus.versions.as_ref().map(Outline::new));
    let ((record, mut verification), ignored, (money, concordance)) = found?;
    let context = Context { corpus: &corpus, scanner: &scanner, outlines, money, concordance };
    verification.complete = completeness::is_complete(documents.as_ref().map(Arc::as_ref));
    report(monitor, Done::Verification)?;

    let Record { script, mut changes, mut ledger } = record;
    let (groups, findings) = explain::explain(&context, &script, &mut changes);
    keys::set_keys(&mut changes);
    report(monitor, Done::Explanation)?;

    if properties > 0 {
        ledger.insert(Category::Properties, properties);
    }
    let ledger =
        ledger.into_iter().map(|(category, count)| LedgerLine::new(category, count)).collect();
    Ok(Comparison {
        documents: documents.clone(),
        script,
        changes,
        groups,
        findings,
        ledger,
        warnings,
        verification,
        left_out: Vec::from_iter(
            (ignored > 0).then(|| LeftOut::new(Omission::Moves, ignored, None)),
        ),
        whole: None,
        makers: None,
        excerpt,
        decided: None,
    })
}

/// Notes and text boxes are paired through their anchors, so they wait for the text that they hang
/// on.
fn plan<'a>(
    scanner: &Scanner<'a>,
    excerpt: Option<&Excerpt>,
    monitor: &Monitor,
) -> Result<(Plan<'a>, Moves), Cancelled> {
    let corpus = scanner.corpus;
    let mut plan = Plan::new(corpus);
    let compared = match excerpt {
        Some(excerpt) => plan.add_excerpt(excerpt.side, &excerpt.span),
        None => {
            plan.add_story(Pair::new(Some(NodeId::BODY), Some(NodeId::BODY)));
            0..0
        }
    };
    for roots in pair_free(corpus, &plan.drafts) {
        plan.add_story(roots);
    }
    report(monitor, Done::Alignment)?;
    refine(scanner, &mut plan.drafts, monitor)?;
    report(monitor, Done::Edits)?;

    // Nothing moves between an excerpt and the rest of its agreement.
    let movable = if excerpt.is_some() { compared } else { 0..plan.drafts.len() };
    let moves = edits::find_moves(scanner, &mut plan.drafts[movable]);
    if corpus.is_inferred {
        for draft in &mut plan.drafts {
            edits::hide_remains_printed_alike(corpus, draft);
        }
        edits::hide_repeats(corpus, &mut plan.drafts);
    } else {
        plan.drafts.iter_mut().for_each(|draft| edits::find_borders(corpus, draft));
    }
    edits::find_row_numbers(corpus, &mut plan.drafts);

    // A text box may hold a note in turn.
    let mut searched = 0;
    while searched < plan.drafts.len() {
        let moved = if searched == 0 { &moves.found[..] } else { &[] };
        let stories = pair_anchored(corpus, &plan.drafts[searched..], moved);
        searched = plan.drafts.len();
        for roots in stories {
            plan.add_story(roots);
        }
        refine(scanner, &mut plan.drafts[searched..], monitor)?;
    }
    report(monitor, Done::Moves)?;
    Ok((plan, moves))
}

fn refine(scanner: &Scanner, drafts: &mut [Draft], monitor: &Monitor) -> Result<(), Cancelled> {
    let differing: Vec<&mut Draft> =
        drafts.iter_mut().filter(|draft| !draft.hunks.is_empty()).collect();
    differing.into_par_iter().with_min_len(DRAFTS_PER_TASK).try_for_each(|draft| {
        monitor.check()?;
        edits::refine(scanner, draft);
        Ok(())
    })
}

/// The finest record that passes verification: by words, by whole passages, or with nothing
/// aligned.
fn verified(
    corpus: &Corpus,
    plan: &Plan,
    moves: &[Relocation],
    warnings: &mut Vec<Warning>,
) -> (Record, Verification) {
    const LAST_FALLBACK: u8 = 2;
    let documents = corpus.documents();
    let displacements = placement::displacements(corpus, plan, moves);
    let mut fallback = 0;
    loop {
        let record = match fallback {
            0 => record(corpus, plan, Grain::Hunks(moves), &displacements),
            1 => record(corpus, plan, Grain::Passages, &displacements),
            _ => record(corpus, &Plan::unaligned(corpus), Grain::Passages, &displacements),
        };
        let outcome = verify::replay(documents, &record.script, &record.changes)
            .and_then(|()| verify::check_figures(documents, &record.script));
        if let Err(flaw) = &outcome {
            warnings.push(Warning::of(WarningKind::Fallback, wording::fallback(flaw)));
        }
        if outcome.is_ok() || fallback == LAST_FALLBACK {
            return (record, Verification::new(outcome.is_ok(), fallback));
        }
        fallback += 1;
    }
}

/// A document's warnings, each with the name of its file.
pub(crate) fn reader_warnings(document: &Document, side: Side) -> Vec<Warning> {
    let name = wording::version(document.origin().map(|origin| origin.name.as_str()), side);
    let mut warnings: Vec<_> =
        document.warnings().iter().map(|warning| warning.about(&name)).collect();
    for warning in &mut warnings {
        warning.side = Some(side);
    }
    warnings
}

fn caution(corpus: &Corpus, drafts: &[Draft], moves: &[Relocation]) -> Option<Warning> {
    let sizes = corpus.versions.as_ref().map(|version| version.all().len());
    let all = drafts.iter().chain(moves.iter().map(|relocation| &relocation.draft));
    // A draft that was given up on is one hunk, however much of it was kept.
    let all = all.filter(|draft| !draft.exhausted || draft.hunks.len() > 1);
    let reported = all.flat_map(|draft| &draft.hunks).filter(|hunk| hunk.is_reported());
    let removed: usize = reported.map(|hunk| hunk.tokens.old.len()).sum();
    let smaller = sizes.old.min(sizes.new);
    if smaller >= TELLING_TOKENS && 100 * (sizes.old - removed) < RELATED * smaller {
        return Some(Warning::of(WarningKind::Unrelated, wording::UNRELATED));
    }
    let is_exhausted = drafts.iter().any(|draft| draft.exhausted);
    is_exhausted.then(|| Warning::of(WarningKind::Budget, wording::OUT_OF_BUDGET))
}

#[cfg(test)]
mod tests {
    use onediff_model::{
        Builder, Category, Formatting, Monitor, Pair, Side, Structure, WarningKind,
    };

    use super::{Corpus, Plan, Scanner, Settings, plan, verified};
    use crate::draft::Role;

    /// The fallback that is reached when `spoil` has been at the plan, and the changes' new words.
    fn outcome_after(spoil: impl Fn(&mut Plan)) -> (u8, Vec<String>) {
        let documents = Pair::new("thirty", "sixty").map(|days| {
            let mut builder = Builder::new(Structure::Stated, Formatting::None);
            builder.paragraph("Fees are due monthly.");
            builder.paragraph(&format!("The Buyer pays within {days} days."));
            builder.finish()
        });
        let settings = Settings::default();
        let corpus = Corpus::new(documents.as_ref(), &settings);
        let (mut plan, moves) = plan(&Scanner::new(&corpus), None, &Monitor::default()).unwrap();
        spoil(&mut plan);

        let mut warnings = Vec::new();
        let (record, verification) = verified(&corpus, &plan, &moves.found, &mut warnings);
        assert!(verification.passed);
        let kinds: Vec<_> = warnings.iter().map(|warning| warning.kind()).collect();
        assert_eq!(kinds, vec![Some(WarningKind::Fallback); verification.fallback.into()]);
        let added = record.changes.iter().filter_map(|change| change.quote(Side::New));
        (verification.fallback, added.map(|quote| quote.text.trim().to_owned()).collect())
    }

    #[test]
    fn a_sound_plan_needs_no_fallback() {
        assert_eq!(outcome_after(|_| {}), (0, vec!["sixty days".to_owned()]));
    }

    #[test]
    fn words_hidden_in_the_ledger_make_their_passage_one_change() {
        let (fallback, added) =
            outcome_after(|plan| plan.drafts[1].hunks[0].role = Role::Hidden(Category::Typography));
        assert_eq!((fallback, added), (1, vec!["The Buyer pays within sixty days.".to_owned()]));
    }

    #[test]
    fn a_lost_passage_gives_up_the_alignment() {
        let (fallback, added) = outcome_after(|plan| drop(plan.drafts.pop()));
        assert_eq!(fallback, 2);
        assert_eq!(added, ["Fees are due monthly.", "The Buyer pays within sixty days."]);
    }
}
