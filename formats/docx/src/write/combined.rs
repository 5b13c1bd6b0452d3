//! The plan for several reviewers' copies, with the original as the host.

use std::sync::Arc;

use onediff_compare::{Combination, Conflict};
use onediff_model::{Pair, Side, Warning};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::interleave::{Look, interleave};
use super::merge::Merged;
use super::plan::{Host, Plan, Stories, TwoWay};
use super::revision::Credit;
use super::{Borrowed, File, remarks};
use crate::source::{SLOTS, Section, Source};

/// One reviewer's comparison.
struct Review<'a> {
    plan: TwoWay<'a>,
    /// The copy, or the original if the copy is no Word file.
    file: File<'a>,
    /// The copy's story for each of the original's, and the other way round.
    partners: Pair<FxHashMap<usize, usize>>,
}

pub(super) struct Combined<'a> {
    combination: &'a Combination,
    reviews: Vec<Review<'a>>,
    /// More than any of the files has stories.
    stride: usize,
    body: Option<Arc<Merged<'a>>>,
}

impl<'a> Review<'a> {
    fn new(plan: TwoWay<'a>, file: File<'a>) -> Self {
        let mut review = Review { plan, file, partners: Pair::default() };
        let body = review.plan.merged(Stories::BODY);
        let mut waiting = vec![Pair::new(0, 0)];
        for sections in body.sections().map(|(sections, _)| sections.map(|own| Some(own?.1))) {
            let Some((old, new)) = sections.old.zip(sections.new) else { continue };
            waiting.extend(
                (0..SLOTS)
                    .filter_map(|slot| Some(Pair::new(old.stories[slot]?, new.stories[slot]?))),
            );
        }
        waiting.reverse();
        while let Some(pair) = waiting.pop() {
            if Side::BOTH.iter().any(|&side| review.partners[side].contains_key(&pair[side])) {
                continue;
            }
            Side::BOTH
                .into_iter()
                .for_each(|side| _ = review.partners[side].insert(pair[side], pair[side.other()]));
            let merged = review.plan.merged(Stories::new(pair.map(Some)));
            for item in &merged.items {
                let Some((old, new)) =
                    merged.token(item, Side::Old).zip(merged.token(item, Side::New))
                else {
                    continue;
                };
                waiting.extend(
                    old.stories
                        .clone()
                        .zip(new.stories.clone())
                        .map(|(a, b)| Pair::new(a as usize, b as usize)),
                );
            }
        }
        review
    }
}

impl<'a> Combined<'a> {
    pub fn new(combination: &'a Combination, host: Host<'a>, copies: &[Option<File<'a>>]) -> Self {
        let original = host.file;
        let review = |(reviewer, &copy): (usize, &Option<File<'a>>)| {
            let plan = TwoWay::new(combination.comparison(reviewer), host, copy, &[], None);
            Review::new(plan, copy.unwrap_or(original))
        };
        let reviews: Vec<Review<'a>> = copies.par_iter().enumerate().map(review).collect();
        let files = reviews.iter().map(|review| review.file).chain([original]);
        let stride = files.map(|file| file.source.stories.len()).max().unwrap_or(0) + 1;
        let mut this = Combined { combination, reviews, stride, body: None };
        let mut body = this.merge(Stories::BODY);
        let spans = combination.conflicts().iter().map(|conflict| conflict.span.clone());
        body.remarks = remarks::anchor(&body, Side::Old, original.document, spans.collect());
        this.body = Some(Arc::new(body));
        this
    }

    pub fn warnings(&self) -> Vec<Warning> {
        self.reviews.iter().flat_map(|review| review.plan.warnings()).collect()
    }

    /// What the body says with one reviewer's edits.
    pub fn text_of(&self, reviewer: usize) -> String {
        self.reviews[reviewer].plan.merged(Stories::BODY).text(Side::New)
    }

    fn merge(&self, stories: Stories) -> Merged<'a> {
        let Stories { indexes: Pair { old, new }, credit } = stories;
        let version = usize::from(credit.version);
        let story_of = |reviewer: usize| {
            let partner = |story: usize| self.reviews[reviewer].partners.old.get(&story).copied();
            match new {
                Some(name) if reviewer == version && name >= self.stride => {
                    Some(name % self.stride)
                }
                Some(name) if reviewer == version => partner(name),
                None if reviewer == version => None,
                _ => partner(old?),
            }
        };
        let own = self.reviews.iter().enumerate();
        let own: Vec<_> = own
            .map(|(at, review)| review.plan.merged(Stories::new(Pair::new(old, story_of(at)))))
            .collect();
        let mut merged = interleave(&own, &|version, source, section| {
            self.section_look(version, source, section)
        });
        if old.is_none() {
            merged.items.iter_mut().for_each(|item| item.credit = credit);
        }
        merged
    }

    /// A section's properties, and its headers and footers: the original's by number, and others by their text.
    fn section_look(
        &self,
        version: Option<u16>,
        source: &'a Source,
        section: &'a Section,
    ) -> Look<'a> {
        let name = |story: usize| match version
            .map_or(story, |version| self.story_name(version, story))
        {
            name if name < self.stride => Ok(name),
            _ => {
                let document = self.reviews[usize::from(version.unwrap_or(0))].file.document;
                Err(&document.text()[document.node(document.stories()[story].root).span.clone()])
            }
        };
        let shown = |slot: usize| {
            section.stories[crate::read::shown_slot(slot, section, source.has_even_pages)]
        };
        Look {
            properties: Borrowed::section(source, section),
            running: std::array::from_fn(|slot| shown(slot).map(name)),
        }
    }

    fn comment(&self, conflict: &Conflict) -> Vec<String> {
        let first = &self.combination.edits()[conflict.variants[0].edits[0]];
        let story =
            Some(self.combination.change(first).story.name()).filter(|name| *name != "body");
        let place = story.map(|name| format!(", in the {name}")).unwrap_or_default();
        let mut lines = vec![format!("Conflict {}{place}. Keep one of these.", conflict.id + 1)];
        lines.extend(
            (!conflict.original.is_empty())
                .then(|| remarks::shortened(format!("Original: “{}”", conflict.original))),
        );
        let credit = |reviewers: &[usize]| self.combination.credit(reviewers.iter().copied());
        lines.extend(conflict.variants.iter().map(|variant| {
            remarks::shortened(format!("{}: {variant}", credit(&variant.reviewers)))
        }));
        lines
    }
}

impl<'a> Plan<'a> for Combined<'a> {
    fn merged(&self, stories: Stories) -> Arc<Merged<'a>> {
        self.body
            .clone()
            .filter(|_| stories == Stories::BODY)
            .unwrap_or_else(|| Arc::new(self.merge(stories)))
    }

    fn paired(&self) -> Vec<Arc<Merged<'a>>> {
        self.reviews.iter().flat_map(|review| review.plan.paired()).collect()
    }

    fn other_files(&self) -> Vec<(Credit, File<'a>)> {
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
        self.combination.conflicts().iter().map(|conflict| self.comment(conflict)).collect()
    }
}
