//! Section properties, headers and footers.
//!
//! Word cannot track which header a section has. So each section gets a part whose text is the old
//! header once the changes are rejected and the new one once they are accepted.

use std::fmt::Write;

use onediff_model::{Pair, Side};

use super::properties::Group;
use super::writer::{OpenPart, Writer};
use crate::error::Result;
use crate::source::{SLOTS, is_footer_slot, slot_of, slot_type};
use crate::write::plan::Stories;
use crate::write::registry::{MergedSection, Root, Running, Wanted};
use crate::xml::{Element, Tag, escape};

/// The relationship id of the header or footer in each slot.
type SlotIds = [Option<String>; SLOTS];

impl<'a> Writer<'a> {
    /// Gives each section the headers and footers that show the right text in both versions.
    pub fn plan_sections(&mut self) -> Result<()> {
        let relationships = &self.part.relationships;
        for link in relationships.iter() {
            if let Some(name) = relationships.part(link) {
                self.sections.host_ids.entry(name).or_insert_with(|| link.id.clone());
            }
        }
        let body = self.plan.merged(Stories::BODY);
        let sections: Vec<_> =
            body.sections().map(|(sides, credit)| MergedSection { sides, credit }).collect();
        let has_even_pages =
            self.source.has_even_pages || sections.iter().any(MergedSection::needs_even_pages);
        if has_even_pages && !self.source.has_even_pages {
            self.switch_on_even_pages()?;
        }
        // Where both versions show a slot, its part is settled; a slot that one shows may then
        // reuse that part.
        for section in &sections {
            for slot in 0..SLOTS {
                if let Pair { old: Some(old), new: Some(new) } =
                    section.wanted(self.plan, slot, has_even_pages)
                    && old.or(new).is_some()
                {
                    self.running_part(section.stories(self.plan, Pair::new(old, new)), slot);
                }
            }
        }
        let mut inherited = Pair::default();
        for section in sections {
            let references = self.references(&section, &mut inherited, has_even_pages);
            self.sections.waiting.push_back((section, references));
        }
        Ok(())
    }

    /// A section's references to headers and footers. `inherited` has those in force in each
    /// version, and is brought up to date.
    fn references(
        &mut self,
        section: &MergedSection<'a>,
        inherited: &mut Pair<SlotIds>,
        has_even_pages: bool,
    ) -> String {
        let properties = section.properties(self.host).and_then(|properties| properties.element);
        let children = properties.into_iter().flat_map(Element::children);
        let in_host = children.filter(|child| child.tag() == Tag::PartReference);
        let mut ids = SlotIds::default();
        for reference in in_host.clone() {
            ids[slot_of(reference)] = reference.attribute("r:id").map(String::from);
        }
        let as_read = ids.clone();
        for (slot, id) in ids.iter_mut().enumerate() {
            let wanted = section.wanted(self.plan, slot, has_even_pages);
            let is_right = Side::BOTH.into_iter().all(|side| {
                let in_force = id.as_ref().or(inherited[side][slot].as_ref());
                wanted[side].is_none_or(|story| self.shows(in_force, side, story))
            });
            if !is_right {
                let part = self.part_showing(wanted, section, slot);
                *id = Some(self.sections.running[part].id.clone());
            }
            for side in Side::BOTH {
                if section.sides[side].is_some() && id.is_some() {
                    inherited[side][slot] = id.clone();
                }
            }
        }
        let kept =
            in_host.filter(|&reference| ids[slot_of(reference)] == as_read[slot_of(reference)]);
        let mut references: String = kept.map(Element::markup).collect();
        for slot in (0..SLOTS).filter(|&slot| ids[slot] != as_read[slot]) {
            let kind = if is_footer_slot(slot) { "footer" } else { "header" };
            let pages = slot_type(slot);
            let id = escape(ids[slot].as_deref().unwrap_or_default());
            _ = write!(references, "<w:{kind}Reference w:type=\"{pages}\" r:id=\"{id}\"/>");
        }
        references
    }

    /// Whether the part with this relationship id, or the lack of one, shows `story` in one
    /// version.
    fn shows(&self, id: Option<&String>, side: Side, story: Option<usize>) -> bool {
        let Some(name) = id.and_then(|id| self.part.relationships.part_with_id(id)) else {
            return story.is_none();
        };
        let part = self.sections.by_name.get(&name).map(|&index| &self.sections.running[index]);
        part.is_some_and(|part| part.stories.indexes[side] == story)
    }

    fn part_showing(&mut self, wanted: Wanted, section: &MergedSection<'a>, slot: usize) -> usize {
        let lone = Side::BOTH.into_iter().find(|side| wanted[side.other()].is_none());
        let known = lone.and_then(|side| self.sections.by_story.get(&(side, wanted[side]??)));
        match known {
            Some(&known) => known,
            None => {
                self.running_part(section.stories(self.plan, wanted.map(Option::flatten)), slot)
            }
        }
    }

    /// The part that holds these stories: the host's own the first time, and after that a new one.
    fn running_part(&mut self, stories: Stories, slot: usize) -> usize {
        let is_footer = is_footer_slot(slot);
        let index = self.sections.running.len();
        if let Some(&known) = self.sections.by_stories.get(&(stories, is_footer)) {
            return known;
        }
        let unused = stories.indexes[self.host].and_then(|story| self.unused_host_part(story));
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

    /// The name and relationship id of the part with a story of the host, unless it has been given
    /// out.
    fn unused_host_part(&self, story: usize) -> Option<(String, String)> {
        let name = &self.source.part_of_story(story).name;
        if self.sections.by_name.contains_key(name) {
            return None;
        }
        Some((name.clone(), self.sections.host_ids.get(name)?.clone()))
    }

    /// Writes the next `w:sectPr`. One that says nothing is left out unless `is_needed`.
    pub fn next_section(&mut self, is_needed: bool, out: &mut String) -> Result<()> {
        let Some((section, references)) = self.sections.waiting.pop_front() else { return Ok(()) };
        let sides = Pair::from_fn(|side| section.properties(side));
        let differs = sides.old.zip(sides.new).is_some_and(|(old, new)| !old.is_like(new));
        if is_needed || differs || !references.is_empty() {
            let changed_by = differs.then_some(section.credit);
            self.group(
                Group { name: "w:sectPr", first: &references, sides, last: "", changed_by },
                out,
            )?;
        }
        Ok(())
    }

    pub fn write_headers_and_footers(&mut self) -> Result<()> {
        for Running { stories, is_footer, name, .. } in std::mem::take(&mut self.sections.running) {
            let in_host = stories.indexes[self.host].map(|story| self.source.part_of_story(story));
            let (part, root) = match in_host {
                Some(in_host) if in_host.name == name => {
                    (OpenPart::of(in_host), Root::Host(in_host.xml.root()))
                }
                Some(in_host) => {
                    let relationships = in_host.relationships.moved_to(&name);
                    (
                        OpenPart { relationships, is_copy: true, ..OpenPart::new(name) },
                        Root::Host(in_host.xml.root()),
                    )
                }
                None => (OpenPart::new(name), Root::New(if is_footer { "w:ftr" } else { "w:hdr" })),
            };
            self.in_part(part, root, |this, out| {
                this.story(stories, out)?;
                if out.is_empty() && in_host.is_none() {
                    out.push_str("<w:p/>");
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}
