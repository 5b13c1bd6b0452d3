//! The sections of a redline, and the header and footer parts that they have been given.

use std::collections::VecDeque;

use onediff_model::{Pair, Side};
use rustc_hash::FxHashMap;

use crate::write::plan::{Borrowed, Credit, Plan, SectionSides, Stories};

/// A section as both versions have it, with the author of any change to it.
#[derive(Clone, Copy)]
pub(crate) struct MergedSection<'a> {
    pub sides: SectionSides<'a>,
    pub credit: Credit,
}

/// What the pages of one slot must show in each version: nothing in particular, no text, or a
/// story.
pub(crate) type Wanted = Pair<Option<Option<usize>>>;

/// A header or footer part of the redline.
pub(crate) struct Running {
    pub stories: Stories,
    pub is_footer: bool,
    pub name: String,
    /// Its relationship from the main part.
    pub id: String,
}

#[derive(Default)]
pub(crate) struct Sections<'a> {
    /// Those still to be written, each with its references to headers and footers.
    pub waiting: VecDeque<(MergedSection<'a>, String)>,
    pub running: Vec<Running>,
    pub by_stories: FxHashMap<(Stories, bool), usize>,
    pub by_name: FxHashMap<String, usize>,
    /// By the name of each of the host's parts, the id of the first relationship that
    /// leads to it.
    pub host_ids: FxHashMap<String, String>,
    /// The first part that holds each story.
    pub by_story: FxHashMap<(Side, usize), usize>,
}

impl<'a> MergedSection<'a> {
    pub fn properties(&self, side: Side) -> Option<Borrowed<'a>> {
        self.sides[side].map(|(source, section)| Borrowed::section(source, section))
    }

    /// Whether either version shows another header or footer on its even pages.
    pub fn needs_even_pages(&self) -> bool {
        let mut sides = self.sides.old.into_iter().chain(self.sides.new);
        sides.any(|(source, section)| source.has_even_pages && section.differs_on_even_pages())
    }

    /// Even pages are switched on for the whole file, by a setting that cannot be tracked.
    pub fn wanted(&self, plan: &dyn Plan<'a>, slot: usize, has_even_pages: bool) -> Wanted {
        let Pair { old, new } = self.sides.map(|side| {
            let (source, section) = side?;
            let is_shown = section.shown_slot(slot, has_even_pages) == slot;
            is_shown.then(|| section.shown_story(slot, source.has_even_pages))
        });
        Pair::new(
            old,
            new.map(|shown| shown.map(|story| plan.story_name(self.credit.version, story))),
        )
    }

    /// A story that stands for itself is every author's.
    pub fn stories(&self, plan: &dyn Plan<'a>, indexes: Pair<Option<usize>>) -> Stories {
        plan.stories(indexes, if indexes.old == indexes.new { Credit::FIRST } else { self.credit })
    }
}
