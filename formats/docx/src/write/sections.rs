//! Section properties, headers and footers.
//!
//! Word cannot track which header a section has. So each section gets a part whose text is the old header once
//! the changes are rejected and the new one once they are accepted.

use std::collections::VecDeque;
use std::fmt::Write;

use onediff_model::{Pair, Side};
use rustc_hash::FxHashMap;

use super::merge::SectionSides;
use super::parts::{OpenPart, Root};
use super::plan::{Plan, Stories};
use super::properties::Group;
use super::revision::Credit;
use super::{Borrowed, Writer};
use crate::error::Result;
use crate::read::{SLOT_PAGES, shown_slot, slot_of};
use crate::source::{SLOTS, Section, Source};
use crate::xml::{Element, Tag, escape};

/// The settings that follow `w:evenAndOddHeaders` in the schema and that files have in practice begin so.
const LATER_SETTINGS: [&str; 33] = [
    "bookFold",
    "drawingGrid",
    "displayHorizontal",
    "displayVertical",
    "doNotUseMargins",
    "doNotShadeFormData",
    "noPunctuationKerning",
    "characterSpacingControl",
    "printTwoOnOne",
    "strictFirstAndLastChars",
    "noLineBreaks",
    "savePreviewPicture",
    "doNotValidateAgainstSchema",
    "saveInvalidXml",
    "ignoreMixedContent",
    "alwaysShowPlaceholderText",
    "doNotDemarcateInvalidXml",
    "saveXmlDataOnly",
    "updateFields",
    "hdrShapeDefaults",
    "footnotePr",
    "endnotePr",
    "compat",
    "docVars",
    "rsids",
    "mathPr",
    "themeFontLang",
    "clrSchemeMapping",
    "doNotIncludeSubdocsInStats",
    "doNotAutoCompressPictures",
    "shapeDefaults",
    "decimalSymbol",
    "listSeparator",
];

#[derive(Clone, Copy)]
struct Joint<'a> {
    sides: SectionSides<'a>,
    credit: Credit,
}

/// What the pages of one slot must show in each version: nothing in particular, no text, or a story.
type Wanted = Pair<Option<Option<usize>>>;

/// A header or footer part of the redline.
struct Running {
    stories: Stories,
    is_footer: bool,
    name: String,
    /// Its relationship from the main part.
    id: String,
}

#[derive(Default)]
pub(super) struct Sections<'a> {
    /// Those still to be written, each with its references to headers and footers.
    waiting: VecDeque<(Joint<'a>, String)>,
    running: Vec<Running>,
    by_stories: FxHashMap<(Stories, bool), usize>,
    by_name: FxHashMap<String, usize>,
    /// The first part that holds each story.
    by_story: FxHashMap<(Side, usize), usize>,
}

impl<'a> Joint<'a> {
    fn properties(&self, side: Side) -> Option<Borrowed<'a>> {
        self.sides[side].map(|(source, section)| Borrowed::section(source, section))
    }

    /// Even pages are switched on for the whole file, by a setting that cannot be tracked.
    fn wanted(&self, plan: &dyn Plan<'a>, slot: usize, has_even_pages: bool) -> Wanted {
        let Pair { old, new } = self.sides.map(|side| {
            let (source, section) = side?;
            let is_shown = shown_slot(slot, section, has_even_pages) == slot;
            is_shown.then(|| section.stories[shown_slot(slot, section, source.has_even_pages)])
        });
        Pair::new(
            old,
            new.map(|shown| shown.map(|story| plan.story_name(self.credit.version, story))),
        )
    }

    /// A story that stands for itself is every author's.
    fn stories(&self, plan: &dyn Plan<'a>, indexes: Pair<Option<usize>>) -> Stories {
        plan.stories(indexes, if indexes.old == indexes.new { Credit::FIRST } else { self.credit })
    }
}

impl<'a> Writer<'a> {
    pub fn plan_sections(&mut self) -> Result<()> {
        let body = self.plan.merged(Stories::BODY);
        let joints: Vec<_> =
            body.sections().map(|(sides, credit)| Joint { sides, credit }).collect();
        let differs_on_even = |(source, section): &(&Source, &Section)| {
            source.has_even_pages
                && [0, 3].iter().any(|&at| section.stories[at] != section.stories[at + 2])
        };
        let mut all = joints.iter().flat_map(|joint| [joint.sides.old, joint.sides.new]).flatten();
        let has_even_pages = self.source.has_even_pages || all.any(|side| differs_on_even(&side));
        if has_even_pages && !self.source.has_even_pages {
            self.switch_on_even_pages()?;
        }
        // Where both versions show a slot, its part is settled; a slot that one shows may then reuse that part.
        for (joint, slot) in
            joints.iter().flat_map(|joint| (0..SLOTS).map(move |slot| (joint, slot)))
        {
            if let Pair { old: Some(old), new: Some(new) } =
                joint.wanted(self.plan, slot, has_even_pages)
                && old.or(new).is_some()
            {
                self.running_part(joint.stories(self.plan, Pair::new(old, new)), slot);
            }
        }
        let mut inherited: Pair<[Option<String>; SLOTS]> = Pair::default();
        for joint in joints {
            let own = joint.properties(self.host).and_then(|own| own.element);
            let own = own
                .into_iter()
                .flat_map(Element::children)
                .filter(|c| c.tag() == Tag::PartReference);
            let mut ids: [Option<String>; SLOTS] = Default::default();
            own.clone().for_each(|reference| {
                ids[slot_of(reference)] = reference.attribute("r:id").map(String::from)
            });
            let as_read = ids.clone();
            for slot in 0..SLOTS {
                let wanted = joint.wanted(self.plan, slot, has_even_pages);
                let shows = |side: Side| {
                    let id = ids[slot].as_ref().or(inherited[side][slot].as_ref());
                    wanted[side].is_none_or(|story| self.shows(id, side, story))
                };
                if !shows(Side::Old) || !shows(Side::New) {
                    let part = self.part_showing(wanted, &joint, slot);
                    ids[slot] = Some(self.sections.running[part].id.clone());
                }
                for side in Side::BOTH
                    .into_iter()
                    .filter(|&side| joint.sides[side].is_some() && ids[slot].is_some())
                {
                    inherited[side][slot] = ids[slot].clone();
                }
            }
            let kept =
                own.filter(|&reference| ids[slot_of(reference)] == as_read[slot_of(reference)]);
            let mut references: String = kept.map(Element::markup).collect();
            for slot in (0..SLOTS).filter(|&slot| ids[slot] != as_read[slot]) {
                let (kind, pages) = (["header", "footer"][slot / 3], SLOT_PAGES[slot % 3]);
                let id = escape(ids[slot].as_deref().unwrap_or_default());
                _ = write!(references, "<w:{kind}Reference w:type=\"{pages}\" r:id=\"{id}\"/>");
            }
            self.sections.waiting.push_back((joint, references));
        }
        Ok(())
    }

    /// Whether the part with this relationship id, or the lack of one, shows `story` in one version.
    fn shows(&self, id: Option<&String>, side: Side, story: Option<usize>) -> bool {
        let Some(name) = id.and_then(|id| self.part.relationships.part_with_id(id)) else {
            return story.is_none();
        };
        let part = self.sections.by_name.get(&name).map(|&index| &self.sections.running[index]);
        part.is_some_and(|part| part.stories.indexes[side] == story)
    }

    fn part_showing(&mut self, wanted: Wanted, joint: &Joint<'a>, slot: usize) -> usize {
        let lone = Side::BOTH.into_iter().find(|side| wanted[side.other()].is_none());
        let known = lone.and_then(|side| self.sections.by_story.get(&(side, wanted[side]??)));
        match known {
            Some(&known) => known,
            None => self.running_part(joint.stories(self.plan, wanted.map(Option::flatten)), slot),
        }
    }

    /// The part that holds these stories: the host's own the first time, and after that a new one.
    fn running_part(&mut self, stories: Stories, slot: usize) -> usize {
        let (is_footer, index) = (slot >= 3, self.sections.running.len());
        if let Some(&known) = self.sections.by_stories.get(&(stories, is_footer)) {
            return known;
        }
        let own = stories.indexes[self.host]
            .map(|story| &self.source.parts[self.source.stories[story].part].name);
        let relationships = &self.part.relationships;
        let unused =
            own.filter(|name| !self.sections.by_name.contains_key(*name)).and_then(|name| {
                let found = relationships
                    .iter()
                    .find(|found| relationships.part(found).as_ref() == Some(name))?;
                Some((name.clone(), found.id.clone()))
            });
        let kind = if is_footer { "footer" } else { "header" };
        let (name, id) = unused.unwrap_or_else(|| self.add_part(kind, &format!("{kind}1.xml")));
        for side in Side::BOTH {
            if let Some(story) = stories.indexes[side] {
                self.sections.by_story.entry((side, story)).or_insert(index);
            }
        }
        self.sections.by_stories.insert((stories, is_footer), index);
        self.sections.by_name.insert(name.clone(), index);
        self.sections.running.push(Running { stories, is_footer, name, id });
        index
    }

    fn switch_on_even_pages(&mut self) -> Result<()> {
        self.rewrite_part("settings", |_, root, out| {
            let own = root
                .into_iter()
                .flat_map(Element::children)
                .filter(|c| c.name() != "w:evenAndOddHeaders");
            let is_later = |child: &Element<'_>| {
                !child.name().starts_with("w:")
                    || LATER_SETTINGS.iter().any(|n| child.local_name().starts_with(n))
            };
            out.extend(own.clone().take_while(|child| !is_later(child)).map(Element::markup));
            out.push_str("<w:evenAndOddHeaders/>");
            out.extend(own.skip_while(|child| !is_later(child)).map(Element::markup));
            Ok(())
        })
    }

    /// Writes the next `w:sectPr`. One that says nothing is left out unless `is_needed`.
    pub fn next_section(&mut self, is_needed: bool, out: &mut String) -> Result<()> {
        let Some((joint, references)) = self.sections.waiting.pop_front() else { return Ok(()) };
        let own = Pair::from_fn(|side| joint.properties(side));
        let differs = own.old.zip(own.new).is_some_and(|(old, new)| !old.is_like(new));
        if is_needed || differs || !references.is_empty() {
            let changed_by = differs.then_some(joint.credit);
            self.group(
                Group { name: "w:sectPr", first: &references, own, last: "", changed_by },
                out,
            )?;
        }
        Ok(())
    }

    pub fn write_headers_and_footers(&mut self) -> Result<()> {
        for Running { stories, is_footer, name, .. } in std::mem::take(&mut self.sections.running) {
            let own = stories.indexes[self.host]
                .map(|story| &self.source.parts[self.source.stories[story].part]);
            let (part, root) = match own {
                Some(own) if own.name == name => (OpenPart::of(own), Root::Own(own.xml.root())),
                Some(own) => {
                    let relationships = own.relationships.moved_to(&name);
                    (OpenPart { name, relationships, is_copy: true }, Root::Own(own.xml.root()))
                }
                None => (OpenPart::new(name), Root::New(if is_footer { "w:ftr" } else { "w:hdr" })),
            };
            self.in_part(part, root, |this, out| {
                this.story(stories, out)?;
                out.extend((out.is_empty() && own.is_none()).then_some("<w:p/>"));
                Ok(())
            })?;
        }
        Ok(())
    }
}
