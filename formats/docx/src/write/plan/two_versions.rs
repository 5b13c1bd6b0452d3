//! The plan for one comparison, or for the net change of a chain.

use std::sync::Arc;

use onediff_compare::{Comparison, Step};
use onediff_model::{Document, NodeId, NodeKind, Pair, Side, Warning};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::attribution::Attribution;
use super::chain_credits::ChainCredits;
use super::coarsen::{CoarsePlace, coarsen};
use super::comment_anchors::anchor_comments;
use super::credit::Credit;
use super::follow_script::{Redirected, follow_script, merge_unscripted};
use super::interface::{Host, Plan, Stories, is_in_plain_host};
use super::merged::{Merged, Version};
use super::pair_markers::pair_markers;
use super::text_edits::TextEdits;
use super::trackable::{drop_broken_moves, leave_out_private, share_last_marks};
use super::untracked::{opening_notice, untracked_warnings};
use crate::source::WordFile;

/// Most stories are notes of a line or two, and too small for a thread each.
const STORIES_PER_TASK: usize = 16;

pub(crate) struct TwoVersions<'a> {
    comparison: &'a Comparison,
    host: Host<'a>,
    other: Option<WordFile<'a>>,
    /// Without another Word file: the edits to lay over each of the host's stories.
    edits: TextEdits,
    /// In the order of their `Stories`.
    paired: Vec<(Stories, Arc<Merged<'a>>)>,
    coarse: Vec<CoarsePlace>,
    crediting: Crediting<'a>,
}

/// Whose the revisions are.
#[derive(Clone, Copy, Default)]
pub(crate) enum Crediting<'a> {
    #[default]
    OneAuthor,
    /// One of several reviewers'.
    Reviewer,
    /// Each step between the two versions is an author.
    Steps(&'a ChainCredits<'a>),
    /// Each revision stands for one difference.
    Causes(&'a Attribution<'a>),
}

impl<'a> TwoVersions<'a> {
    pub fn new(
        comparison: &'a Comparison,
        host: Host<'a>,
        other: Option<WordFile<'a>>,
        coarse: &[CoarsePlace],
        crediting: Crediting<'a>,
    ) -> Self {
        let mut scripted = scripted_stories(comparison);
        scripted.retain(|(stories, _)| has_place(comparison, host, *stories));
        let mut edits = TextEdits::default();
        if other.is_none() {
            // The grids of several reviewers cannot be woven into one.
            let may_recut = !matches!(crediting, Crediting::Reviewer);
            edits = TextEdits::new(comparison, host, &scripted, may_recut);
            scripted = vec![(Stories::BODY, &[])];
        }
        scripted.retain(|(stories, _)| stories.is_paired());
        scripted.sort_by_key(|(stories, _)| *stories);
        let mut plan = TwoVersions {
            comparison,
            host,
            other,
            edits,
            paired: Vec::new(),
            coarse: coarse.to_vec(),
            crediting,
        };
        plan.paired = scripted
            .into_par_iter()
            .with_min_len(STORIES_PER_TASK)
            .map(|(stories, steps)| (stories, Arc::new(plan.merge(stories, Some(steps)))))
            .collect();
        plan
    }

    fn merge(&self, stories: Stories, steps: Option<&[Step]>) -> Merged<'a> {
        let mut merged = self.lay_out(stories, steps);
        match self.crediting {
            Crediting::Steps(credits) => credits.credit(&mut merged),
            Crediting::Causes(attribution) => {
                let is_scripted = steps.is_some() || self.other.is_none() && stories.is_paired();
                attribution.attribute(&mut merged, stories, is_scripted)
            }
            Crediting::OneAuthor | Crediting::Reviewer => {}
        }
        if stories == Stories::BODY {
            let Host { side, file, .. } = self.host;
            let mut spans =
                self.steps().map(|credits| credits.reversal_spans(side)).unwrap_or_default();
            spans.extend(opening_notice(self.comparison).map(|_| 0..0));
            if !spans.is_empty() {
                merged.comment_ends = anchor_comments(&merged, side, file.document, spans);
            }
        }
        merged
    }

    fn steps(&self) -> Option<&'a ChainCredits<'a>> {
        if let Crediting::Steps(credits) = self.crediting { Some(credits) } else { None }
    }

    fn lay_out(&self, stories: Stories, steps: Option<&[Step]>) -> Merged<'a> {
        let Host { side: host, file, is_clean, .. } = self.host;
        let files = Pair::facing(host, file, self.other.unwrap_or(file));
        let versions = Pair::from_fn(|side| Version::new(files[side], stories.indexes[side]));
        let finish = |mut merged: Merged<'a>| {
            if !matches!(self.crediting, Crediting::Causes(own) if own.frees_last_marks) {
                share_last_marks(&mut merged);
            }
            drop_broken_moves(&mut merged);
            merged
        };
        if self.other.is_none() && stories.is_paired() {
            return finish(self.edits.lay_over(self.comparison, host, versions[host].clone()));
        }
        let redirected = match self.crediting {
            Crediting::OneAuthor | Crediting::Causes(_) => Redirected::Shared,
            Crediting::Reviewer | Crediting::Steps(_) => Redirected::Replaced,
        };

        let mut merged = match steps {
            Some(steps) => {
                follow_script(versions, steps, &self.comparison.script().moves, redirected)
            }
            None => merge_unscripted(versions),
        };
        for &place in &self.coarse {
            coarsen(&mut merged, place);
        }
        pair_markers(&mut merged);
        if is_clean || self.comparison.document(host.other()).withheld().hidden_text {
            leave_out_private(&mut merged, host.other());
        }
        finish(merged)
    }
}

impl<'a> Plan<'a> for TwoVersions<'a> {
    fn merged(&self, stories: Stories) -> Arc<Merged<'a>> {
        match self.paired.binary_search_by_key(&stories, |(stories, _)| *stories) {
            Ok(index) => self.paired[index].1.clone(),
            Err(_) => Arc::new(self.merge(stories, None)),
        }
    }

    fn paired(&self) -> Vec<Arc<Merged<'a>>> {
        self.paired.iter().map(|(_, merged)| merged.clone()).collect()
    }

    fn other_files(&self) -> Vec<(Credit, WordFile<'a>)> {
        self.other.iter().map(|&file| (Credit::FIRST, file)).collect()
    }

    fn style_credit(&self, name: &str, credit: Credit) -> Credit {
        self.steps().map_or(credit, |credits| credits.redefined_by(name))
    }

    fn comments(&self) -> Vec<Vec<String>> {
        let mut comments = self.steps().map(ChainCredits::comments).unwrap_or_default();
        comments.extend(opening_notice(self.comparison));
        comments
    }

    fn warnings(&self) -> Vec<Warning> {
        let untracked = untracked_warnings(
            self.comparison,
            self.other.is_some(),
            self.host.is_plain,
            &self.edits.tracked,
        );
        [self.edits.warnings.clone(), untracked].concat()
    }

    fn body_text(&self, side: Side, _reviewer: Option<usize>) -> String {
        self.merged(Stories::BODY).text(side)
    }

    /// A plain host has its numbers as text, and a part of a comparison leaves some as they were.
    fn printed_version(&self) -> Option<&'a Document> {
        let is_counted = !self.host.is_plain && self.comparison.left_out().is_empty();
        is_counted.then(|| self.comparison.document(self.host.side.other()))
    }
}

/// The script cut into its stories, each with the steps inside it.
fn scripted_stories(comparison: &Comparison) -> Vec<(Stories, &[Step])> {
    let positions: Pair<FxHashMap<NodeId, usize>> = Pair::from_fn(|side| {
        let stories = comparison.document(side).stories().iter().enumerate();
        stories.map(|(index, story)| (story.root, index)).collect()
    });
    let steps = &comparison.script().steps;
    let mut stories = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    for (at, step) in steps.iter().enumerate() {
        match step {
            Step::Enter(_) => depth += 1,
            Step::Leave => depth -= 1,
            Step::Passage(_) => {}
        }
        if depth > 0 {
            continue;
        }
        if let [Step::Enter(roots), inner @ .., Step::Leave] = &steps[start..=at] {
            let indexes = Pair::from_fn(|side| positions[side].get(&roots[side]?).copied());
            stories.push((Stories::new(indexes), inner));
        }
        start = at + 1;
    }
    stories
}

/// Only a plain host has a place for embedded content, comments and hidden text, in its body.
fn has_place(comparison: &Comparison, host: Host<'_>, stories: Stories) -> bool {
    Side::BOTH.into_iter().all(|side| {
        let Some(index) = stories.indexes[side] else { return true };
        let document = comparison.document(side);
        let story = &document.stories()[index];
        !document.is_private(story) && document.node(story.root).kind != NodeKind::Embedded
            || host.is_plain && is_in_plain_host(document, story, host.is_clean)
    })
}
