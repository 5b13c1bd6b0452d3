//! Says, for any pair of stories that the writer comes upon, what is shared and what is tracked.

use std::borrow::Cow;
use std::sync::Arc;

use onediff_compare::{Comparison, Step};
use onediff_model::{Document, NodeId, Pair, Side, Warning};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::chained::Steps;
use super::merge::{self, Merged, Version};
use super::revision::Credit;
use super::{File, overlay, plain, remarks, settle};
use crate::proof::Flaw;

/// The story of each version that stands at one place, as its position in that version's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Stories {
    pub indexes: Pair<Option<usize>>,
    pub credit: Credit,
}

impl Stories {
    pub const BODY: Stories = Stories::new(Pair::new(Some(0), Some(0)));

    pub const fn new(indexes: Pair<Option<usize>>) -> Stories {
        Stories { indexes, credit: Credit::FIRST }
    }
}

pub(super) trait Plan<'a> {
    fn merged(&self, stories: Stories) -> Arc<Merged<'a>>;

    /// Every pair of stories that the comparison made.
    fn paired(&self) -> Vec<Arc<Merged<'a>>>;

    /// The Word files beside the host.
    fn other_files(&self) -> Vec<(Credit, File<'a>)>;

    /// What [`Stories`] calls a story of this author's new version.
    fn story_name(&self, _version: u16, story: usize) -> usize {
        story
    }

    /// The stories that hang on an item with this credit.
    fn stories(&self, indexes: Pair<Option<usize>>, _credit: Credit) -> Stories {
        Stories::new(indexes)
    }

    /// Who answers for a style that the file with this credit defines differently.
    fn style_credit(&self, _name: &str, credit: Credit) -> Credit {
        credit
    }

    /// The lines of each comment that the body's remarks anchor.
    fn comments(&self) -> Vec<Vec<String>> {
        Vec::new()
    }
}

/// The file that a redline is written into.
#[derive(Clone, Copy)]
pub(super) struct Host<'a> {
    pub side: Side,
    pub file: File<'a>,
    /// It was made for the purpose, and has every story in its body.
    pub is_plain: bool,
    /// Nothing private may be in it, whatever the comparison shows.
    pub is_clean: bool,
}

/// The plan for one comparison.
pub(super) struct TwoWay<'a> {
    comparison: &'a Comparison,
    host: Side,
    own: File<'a>,
    other: Option<File<'a>>,
    /// Without another Word file: the edits to lay over each of the host's stories.
    edits: overlay::Edits,
    paired: Vec<(Stories, Arc<Merged<'a>>)>,
    coarse: Vec<(Side, usize)>,
    /// The versions between the two, if each step is to be an author.
    steps: Option<&'a Steps<'a>>,
    /// Whether what the other file's pages do not show is left out.
    withholds: bool,
}

impl<'a> TwoWay<'a> {
    /// The places of `flaws` are marked whole.
    pub fn new(
        comparison: &'a Comparison,
        host: Host<'a>,
        other: Option<File<'a>>,
        flaws: &[Flaw],
        steps: Option<&'a Steps<'a>>,
    ) -> Self {
        let Host { side: host, file: own, is_plain, is_clean } = host;
        let coarse = flaws
            .iter()
            .filter(|flaw| flaw.is_in_wording())
            .map(|flaw| (flaw.side, flaw.offset))
            .collect();
        let (edits, paired) = Default::default();
        let withholds = is_clean || comparison.document(host.other()).withheld().hidden_text;
        let mut plan =
            TwoWay { comparison, host, own, other, edits, paired, coarse, steps, withholds };
        let mut scripted = scripted_stories(comparison);
        // Only a plain host has a place for comments and hidden text, in its body.
        scripted.retain(|(stories, _)| {
            Side::BOTH.into_iter().all(|side| {
                let document = comparison.document(side);
                let story = stories.indexes[side].map(|story| &document.stories()[story]);
                story.is_none_or(|story| {
                    !document.is_private(story)
                        || is_plain && plain::shows(document, story, is_clean)
                })
            })
        });
        if other.is_none() {
            plan.edits = overlay::Edits::new(comparison, host, &scripted, is_plain);
            scripted = vec![(Stories::BODY, &[])];
        }
        scripted
            .retain(|(stories, _)| stories.indexes.old.is_some() && stories.indexes.new.is_some());
        scripted.sort_by_key(|(stories, _)| *stories);
        let merge = |(stories, steps)| (stories, Arc::new(plan.merge(stories, Some(steps))));
        plan.paired = scripted.into_par_iter().with_min_len(16).map(merge).collect();
        plan
    }

    pub fn warnings(&self) -> Vec<Warning> {
        self.edits.warnings.clone()
    }

    fn merge(&self, stories: Stories, script: Option<&[Step]>) -> Merged<'a> {
        let mut merged = self.lay_out(stories, script);
        if let Some(steps) = self.steps {
            steps.credit(&mut merged);
            if stories == Stories::BODY {
                merged.remarks = remarks::anchor(
                    &merged,
                    self.host,
                    self.own.document,
                    steps.remarked(self.host),
                );
            }
        }
        merged
    }

    fn lay_out(&self, stories: Stories, steps: Option<&[Step]>) -> Merged<'a> {
        let files = Pair::facing(self.host, self.own, self.other.unwrap_or(self.own));
        let versions = Pair::from_fn(|side| {
            let File { document, source } = files[side];
            let story = stories.indexes[side];
            let tokens = story.map_or(&[][..], |story| &source.stories[story].tokens);
            Version { document, source, story: story.unwrap_or(0), tokens: Cow::Borrowed(tokens) }
        });
        let is_paired = stories.indexes.old.is_some() && stories.indexes.new.is_some();
        if self.other.is_none() && is_paired {
            return self.edits.lay_over(self.comparison, self.host, versions[self.host].clone());
        }
        let mut merged = match steps {
            Some(steps) => merge::follow(versions, steps, &self.comparison.script().moves),
            None => merge::unscripted(versions),
        };
        self.coarse.iter().for_each(|&(side, offset)| settle::coarsen(&mut merged, side, offset));
        settle::pair_markers(&mut merged);
        if self.withholds {
            settle::leave_out_private(&mut merged, self.host.other());
        }
        settle::share_last_marks(&mut merged);
        settle::check_moves(&mut merged);
        merged
    }
}

impl<'a> Plan<'a> for TwoWay<'a> {
    fn merged(&self, stories: Stories) -> Arc<Merged<'a>> {
        match self.paired.binary_search_by_key(&stories, |(stories, _)| *stories) {
            Ok(found) => self.paired[found].1.clone(),
            Err(_) => Arc::new(self.merge(stories, None)),
        }
    }

    fn paired(&self) -> Vec<Arc<Merged<'a>>> {
        self.paired.iter().map(|(_, merged)| merged.clone()).collect()
    }

    fn other_files(&self) -> Vec<(Credit, File<'a>)> {
        self.other.iter().map(|&file| (Credit::FIRST, file)).collect()
    }

    fn style_credit(&self, name: &str, credit: Credit) -> Credit {
        self.steps.map_or(credit, |steps| steps.redefined_by(name))
    }

    fn comments(&self) -> Vec<Vec<String>> {
        self.steps.map(Steps::comments).unwrap_or_default()
    }
}

/// The script cut into its stories, each with the steps inside it.
fn scripted_stories(comparison: &Comparison) -> Vec<(Stories, &[Step])> {
    let positions = |document: &Document| -> FxHashMap<NodeId, usize> {
        document.stories().iter().enumerate().map(|(index, story)| (story.root, index)).collect()
    };
    let positions = Pair::from_fn(|side| positions(comparison.document(side)));
    let mut depth = 0;
    let ends_story = move |step: &Step| {
        depth += usize::from(matches!(step, Step::Enter(_)));
        depth -= usize::from(matches!(step, Step::Leave));
        depth == 0
    };
    let stories = comparison.script().steps.split_inclusive(ends_story).filter_map(|steps| {
        let [Step::Enter(roots), inner @ .., Step::Leave] = steps else { return None };
        Some((
            Stories::new(Pair::from_fn(|side| positions[side].get(&roots[side]?).copied())),
            inner,
        ))
    });
    stories.collect()
}
