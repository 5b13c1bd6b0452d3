//! The plan for several reviewers' copies, with the original as the host.

use std::sync::Arc;

use onediff_compare::{Combination, Comparison, Conflict};
use onediff_model::{NodeKind, Pair, Side, Warning};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::borrowed::Borrowed;
use super::coarsen::{CoarsePlace, is_edited_around};
use super::comment_anchors::{anchor_comments, shortened};
use super::credit::Credit;

use super::interface::{Host, Plan, Stories};
use super::merged::Merged;
use super::two_versions::{Crediting, TwoVersions};
use super::untracked::opening_notice;
use super::weave_reviewers::{Look, RunningStory, weave};
use crate::source::{SLOTS, Section, Source, WordFile};

/// One reviewer's comparison.
struct Review<'a> {
    plan: TwoVersions<'a>,
    /// The copy, or the original if the copy is no Word file.
    file: WordFile<'a>,
    /// The copy's story for each of the original's, and the other way round.
    partners: Pair<FxHashMap<usize, usize>>,
}

pub(crate) struct Reviewers<'a> {
    combination: &'a Combination,
    reviews: Vec<Review<'a>>,
    /// More than any of the files has stories. A story that a reviewer added is named by a multiple
    /// of this for the reviewer, plus its position in that copy.
    stride: usize,
    body: Option<Arc<Merged<'a>>>,
}

impl<'a> Review<'a> {
    fn new(plan: TwoVersions<'a>, file: WordFile<'a>) -> Self {
        let mut waiting = vec![Pair::new(0, 0)];
        for (sides, _) in plan.merged(Stories::BODY).sections() {
            let Some(((_, old), (_, new))) = sides.old.zip(sides.new) else { continue };
            waiting.extend(
                (0..SLOTS)
                    .filter_map(|slot| Some(Pair::new(old.stories[slot]?, new.stories[slot]?))),
            );
        }
        waiting.reverse();
        // The notes and text boxes that hang on shared tokens are partners in turn.
        let mut partners: Pair<FxHashMap<usize, usize>> = Pair::default();
        while let Some(pair) = waiting.pop() {
            if partners.old.contains_key(&pair.old) || partners.new.contains_key(&pair.new) {
                continue;
            }
            partners.old.insert(pair.old, pair.new);
            partners.new.insert(pair.new, pair.old);
            let merged = plan.merged(Stories::new(pair.map(Some)));
            for item in &merged.items {
                if let Some((old, new)) =
                    merged.token(item, Side::Old).zip(merged.token(item, Side::New))
                {
                    waiting.extend(
                        old.stories().zip(new.stories()).map(|(old, new)| Pair::new(old, new)),
                    );
                }
            }
        }
        Review { plan, file, partners }
    }
}

/// One reviewer's plan, with the places replaced whole that concern this reviewer.
///
/// A place in the original concerns those who edited it. If the others replaced it too, accepting
/// everything would repeat it.
fn review_plan<'a>(
    comparison: &'a Comparison,
    reviewer: usize,
    host: Host<'a>,
    copy: Option<WordFile<'a>>,
    coarse: &[CoarsePlace],
) -> TwoVersions<'a> {
    let fine = TwoVersions::new(comparison, host, copy, &[], Crediting::Reviewer);
    let mut places = coarse.to_vec();
    places.retain(|&place| match place.reviewer {
        Some(concerned) => concerned == reviewer,
        None => fine.paired().iter().any(|merged| is_edited_around(merged, place)),
    });
    if places.is_empty() {
        fine
    } else {
        TwoVersions::new(comparison, host, copy, &places, Crediting::Reviewer)
    }
}

impl<'a> Reviewers<'a> {
    pub fn new(
        combination: &'a Combination,
        host: Host<'a>,
        copies: &[Option<WordFile<'a>>],
        coarse: &[CoarsePlace],
    ) -> Self {
        let original = host.file;
        let reviews: Vec<Review<'a>> = copies
            .par_iter()
            .enumerate()
            .map(|(reviewer, &copy)| {
                let plan =
                    review_plan(combination.comparison(reviewer), reviewer, host, copy, coarse);
                Review::new(plan, copy.unwrap_or(original))
            })
            .collect();
        let files = reviews.iter().map(|review| review.file).chain([original]);
        let stride = files.map(|file| file.source.stories.len()).max().unwrap_or(0) + 1;
        let mut this = Reviewers { combination, reviews, stride, body: None };
        let mut body = this.merge(Stories::BODY);
        let spans = combination.conflicts().iter().map(|conflict| conflict.span.clone());
        let spans = spans.chain(this.opening_notice().map(|_| 0..0));
        body.comment_ends = anchor_comments(&body, Side::Old, original.document, spans.collect());
        this.body = Some(Arc::new(body));
        this
    }

    fn opening_notice(&self) -> Option<Vec<String>> {
        (0..self.reviews.len())
            .find_map(|reviewer| opening_notice(self.combination.comparison(reviewer)))
    }

    fn merge(&self, stories: Stories) -> Merged<'a> {
        let mut reviewed = Vec::with_capacity(self.reviews.len());
        for (reviewer, review) in self.reviews.iter().enumerate() {
            let indexes = Pair::new(stories.indexes.old, self.story_in_copy(reviewer, stories));
            reviewed.push(review.plan.merged(Stories::new(indexes)));
        }
        let mut merged = weave(&reviewed, &|version, source, section| {
            self.section_look(version, source, section)
        });
        if stories.indexes.old.is_none() {
            for item in &mut merged.items {
                item.credit = stories.credit;
            }
        }
        merged
    }

    /// The story that a reviewer has at a place. `stories` names that of the reviewer whom it
    /// credits; the others have the partner of the original's.
    fn story_in_copy(&self, reviewer: usize, stories: Stories) -> Option<usize> {
        let is_credited = reviewer == usize::from(stories.credit.version);
        let name = if is_credited { stories.indexes.new? } else { stories.indexes.old? };
        if name >= self.stride {
            return Some(name % self.stride);
        }
        self.reviews[reviewer].partners.old.get(&name).copied()
    }

    /// `version` is the reviewer whose section it is; none for the original's.
    fn section_look(
        &self,
        version: Option<u16>,
        source: &'a Source,
        section: &'a Section,
    ) -> Look<'a> {
        let running = std::array::from_fn(|slot| {
            let story = section.shown_story(slot, source.has_even_pages)?;
            Some(version.map_or(RunningStory::Original(story), |version| {
                self.running_story(version, story)
            }))
        });
        Look { properties: Borrowed::section(source, section), running }
    }

    fn running_story(&self, version: u16, story: usize) -> RunningStory<'a> {
        let review = &self.reviews[usize::from(version)];
        if let Some(&partner) = review.partners.new.get(&story) {
            return RunningStory::Original(partner);
        }
        let document = review.file.document;
        RunningStory::Added(
            &document.text()[document.node(document.stories()[story].root).span.clone()],
        )
    }

    fn comment(&self, conflict: &Conflict) -> Vec<String> {
        let first = &self.combination.edits()[conflict.variants[0].edits[0]];
        let place = match self.combination.change(first).story {
            NodeKind::Body => String::new(),
            story => format!(", in the {}", story.name()),
        };
        let mut lines = vec![format!("Conflict {}{place}. Keep one of these.", conflict.id + 1)];
        if !conflict.original.is_empty() {
            lines.push(shortened(format!("Original: “{}”", conflict.original)));
        }
        for variant in &conflict.variants {
            let names = self.combination.credit(variant.reviewers.iter().copied());
            lines.push(shortened(format!("{names}: {variant}")));
        }
        lines
    }
}

impl<'a> Plan<'a> for Reviewers<'a> {
    fn merged(&self, stories: Stories) -> Arc<Merged<'a>> {
        match &self.body {
            Some(body) if stories == Stories::BODY => body.clone(),
            _ => Arc::new(self.merge(stories)),
        }
    }

    fn warnings(&self) -> Vec<Warning> {
        self.reviews.iter().flat_map(|review| review.plan.warnings()).collect()
    }

    fn body_text(&self, side: Side, reviewer: Option<usize>) -> String {
        self.reviews[reviewer.unwrap_or(0)].plan.body_text(side, None)
    }

    fn paired(&self) -> Vec<Arc<Merged<'a>>> {
        self.reviews.iter().flat_map(|review| review.plan.paired()).collect()
    }

    fn other_files(&self) -> Vec<(Credit, WordFile<'a>)> {
        let reviews = self.reviews.iter().enumerate();
        reviews
            .filter_map(|(at, review)| Some((Credit::of(at), review.plan.other_files().first()?.1)))
            .collect()
    }

    fn stories(&self, indexes: Pair<Option<usize>>, credit: Credit) -> Stories {
        Stories { indexes, credit }
    }

    /// A story that stands for one of the original's has that one's number.
    fn story_name(&self, version: u16, story: usize) -> usize {
        let partner = self.reviews[usize::from(version)].partners.new.get(&story);
        partner.copied().unwrap_or((usize::from(version) + 1) * self.stride + story)
    }

    fn comments(&self) -> Vec<Vec<String>> {
        let conflicts = self.combination.conflicts().iter();
        conflicts.map(|conflict| self.comment(conflict)).chain(self.opening_notice()).collect()
    }
}
