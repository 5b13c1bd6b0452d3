//! Turns drafts, which are tokens, into the script, which is bytes, and into the list of changes.

mod appearance;
mod cells;
mod extents;
mod gaps;
mod hidden_sheets;
mod labels;
mod looks;
mod names;
mod passages;
mod pictures;
mod recorder;
mod roles;
mod shifts;
mod unseen_cells;

use onediff_model::{Category, NodeKind, Pair, Span};
use rayon::prelude::*;

pub(crate) use recorder::Record;

use crate::align::{Plan, Planned};
use crate::draft::{Draft, Relocation, Role};
use crate::placement::Displacement;
use crate::script::{Move, Passage, Step};
use crate::tokens::Corpus;
use recorder::Recorder;

/// Fewer drafts to place are not worth handing to another thread.
const DRAFTS_PER_TASK: usize = 512;

/// How the passages are recorded.
#[derive(Clone, Copy)]
pub(crate) enum Grain<'m> {
    /// One edit for each hunk, with these moves.
    Hunks(&'m [Relocation]),
    /// One edit for each passage that differs.
    Passages,
}

pub(crate) fn record(
    corpus: &Corpus,
    plan: &Plan,
    grain: Grain,
    mut displacements: &[Displacement],
) -> Record {
    let drafts = plan.drafts.par_iter().with_min_len(DRAFTS_PER_TASK);
    let extents: Vec<_> = drafts.map(|draft| extents::extents(corpus, draft)).collect();
    let mut recorder = Recorder::new(corpus);
    recorder.drafts = &plan.drafts;
    recorder.steps = &plan.steps;
    if let Grain::Hunks(moves) = grain {
        recorder.moves = moves;
        recorder.record.script.moves = bare_moves(moves.len(), &plan.drafts, &extents);
    }

    let mut passages = plan.drafts.iter().zip(&extents);
    for step in &plan.steps {
        let step = match step {
            Planned::Enter(nodes) => {
                if let Pair { old: Some(old), new: Some(new) } = *nodes {
                    recorder.compare_attributes(Pair::new(old, new));
                }
                Step::Enter(*nodes)
            }
            Planned::Leave => Step::Leave,
            Planned::Draft => {
                let Some((draft, extents)) = passages.next() else { continue };
                recorder.story = draft.story;
                recorder.is_story_paired = draft.is_story_paired;
                let passage = match grain {
                    Grain::Hunks(_) => recorder.passage(draft, extents),
                    Grain::Passages => recorder.whole_passage(draft),
                };
                if draft.story == NodeKind::Body {
                    let reached = displacements
                        .partition_point(|own| own.spans.new.start < draft.spans.new.end);
                    recorder.displaced(&displacements[..reached]);
                    displacements = &displacements[reached..];
                }
                Step::Passage(passage)
            }
        };
        recorder.record.script.steps.push(step);
    }
    recorder.displaced(displacements);
    recorder.quote_moved_rows();
    recorder.compare_defined_names();
    recorder.compare_unseen_cells();
    recorder.compare_mails();
    recorder.compare_properties();
    if corpus.pictures.passed > 0 {
        *recorder.record.ledger.entry(Category::Pictures).or_default() += corpus.pictures.passed;
    }
    recorder.record
}

/// Each move with the bytes of its two ends. Its edits are recorded when its new end is reached.
fn bare_moves(count: usize, drafts: &[Draft], extents: &[Vec<Pair<Span>>]) -> Vec<Move> {
    let passage = Passage { spans: Pair::default(), edits: Vec::new() };
    let mut moves = vec![Move { passage, change: None }; count];
    for (draft, extents) in drafts.iter().zip(extents) {
        for (hunk, extent) in draft.hunks.iter().zip(extents) {
            if let (Role::Moved(index), Some(side)) = (hunk.role, hunk.only_side()) {
                moves[index].passage.spans[side] = extent[side].clone();
            }
        }
    }
    moves
}
