//! Imports the styles that the host lacks, and tracks the definitions that differ. Styles pair by
//! name.

use std::collections::BTreeMap;

use onediff_model::Pair;
use rustc_hash::FxHashSet;

use super::properties::Group;
use super::restated::{Restater, Setting};
use super::writer::Writer;
use crate::error::Result;
use crate::formatting::{list_place, name_of, properties};
use crate::source::{Source, WordFile};
use crate::write::plan::{Borrowed, Credit};
use crate::xml::{Element, ElementId, Tag, escape};

/// Styles that name styles, which name others in turn, are followed no further than this.
const MAX_DEPTH: usize = 64;
const GROUPS: [(Tag, &str); 2] =
    [(Tag::ParagraphProperties, "w:pPr"), (Tag::RunProperties, "w:rPr")];

/// The settings of one group of a style, by name and in order.
type Restated<'a> = Vec<(&'a str, Setting<'a>)>;

impl<'a> Writer<'a> {
    /// The id here of another file's style.
    pub fn import_style(&mut self, source: &'a Source, id: &str) -> Result<String> {
        let Some(style) = source.styles.with_id(id).filter(|_| self.styles.depth < MAX_DEPTH)
        else {
            return Ok(id.to_owned());
        };
        let name = name_of(style);
        let in_host =
            self.source.styles.counterpart(style).and_then(|style| style.attribute("w:styleId"));
        if let Some(known) =
            in_host.map(String::from).or_else(|| self.styles.ids.get(&name).cloned())
        {
            return Ok(known);
        }
        let mut ids =
            [id.to_owned()].into_iter().chain((1..).map(|number| format!("{id}{number}")));
        let fresh = ids
            .find(|id| self.source.styles.with_id(id).is_none() && !self.styles.taken.contains(id))
            .unwrap_or_default();
        self.styles.taken.insert(fresh.clone());
        self.styles.ids.insert(name, fresh.clone());
        let mut markup = String::new();
        style.write_start_tag(&mut markup, |name, value| match name {
            "w:styleId" => Some(escape(&fresh).into_owned().into()),
            _ => (name.starts_with("w:") && name != "w:default").then_some(value),
        });
        self.styles.depth += 1;
        let known = self.styles.tracked.entry(source.id());
        let tracked = known.or_insert_with(|| tracked_styles(source).into()).clone();
        for child in style.children().filter(|child| !matches!(child.name(), "w:link" | "w:rsid")) {
            let is_group = GROUPS.iter().any(|(tag, _)| child.tag() == *tag);
            let restated =
                is_group.then(|| self.restater(source, &tracked, child.tag()).style(style));
            match restated.flatten() {
                Some(settings) => {
                    child.open(&mut markup);
                    self.write_settings(source, &settings, &mut markup)?;
                    child.close(&mut markup);
                }
                None => self.copy(Borrowed::unrelated(source, Some(child)), &mut markup)?,
            }
        }
        self.styles.depth -= 1;
        self.styles.markup.extend([&markup, style.end_tag()]);
        Ok(fresh)
    }

    pub fn write_styles(&mut self) -> Result<()> {
        let mut rewritten: BTreeMap<ElementId, String> = BTreeMap::new();
        for (author, WordFile { source: other, .. }) in self.plan.other_files() {
            self.redefine_defaults(other, author, &mut rewritten)?;
            let tracked = tracked_styles(other);
            let is_copy = other.styles.is_copy_of(&self.source.styles);
            let used = other.styles.used().flat_map(|id| other.styles.lineage(id));
            for ((name, _), theirs) in
                used.map(|style| ((name_of(style), style.id), style)).collect::<BTreeMap<_, _>>()
            {
                // In a copy, only the list that a style names can be another.
                if is_copy && !theirs.contains(Tag::Numbering) {
                    continue;
                }
                if let Some(ours) = self.source.styles.counterpart(theirs)
                    && !rewritten.contains_key(&ours.id)
                    && let Some(markup) = self.redefined(
                        ours,
                        other,
                        theirs,
                        &tracked,
                        self.plan.style_credit(&name, author),
                    )?
                {
                    rewritten.insert(ours.id, markup);
                }
            }
        }
        if rewritten.is_empty() && self.styles.markup.is_empty() {
            return Ok(());
        }
        self.rewrite_part("styles", |this, root, out| {
            for child in root.into_iter().flat_map(Element::children) {
                out.push_str(rewritten.get(&child.id).map_or(child.markup(), String::as_str));
            }
            out.push_str(&this.styles.markup);
            Ok(())
        })
    }

    /// Gives the document's default formatting a change record, where the other file has other
    /// defaults.
    fn redefine_defaults(
        &mut self,
        other: &'a Source,
        author: Credit,
        rewritten: &mut BTreeMap<ElementId, String>,
    ) -> Result<()> {
        let root = self.source.styles.xml.as_ref().map(|xml| xml.root());
        let Some(defaults) = root.and_then(|root| root.named("w:docDefaults")) else {
            return Ok(());
        };
        if rewritten.contains_key(&defaults.id) || other.styles.xml.is_none() {
            return Ok(());
        }
        let [our_paragraph, our_run] = self.source.styles.defaults();
        let [their_paragraph, their_run] = other.styles.defaults();
        let groups = [("w:rPr", our_run, their_run), ("w:pPr", our_paragraph, their_paragraph)];
        let differs = groups.map(|(_, ours, theirs)| properties(ours) != properties(theirs));
        let mut restated =
            self.restater(other, &FxHashSet::default(), Tag::RunProperties).defaults();
        if differs == [false; 2] && restated.is_none() {
            return Ok(());
        }
        let mut out = String::new();
        defaults.open(&mut out);
        for ((name, ours, theirs), differs) in groups.into_iter().zip(differs) {
            let sides = self.style_sides(ours, other, theirs);
            out.extend(["<", name, "Default>"]);
            match restated.take() {
                Some(settings) => {
                    self.restated_group(name, ours, other, &settings, author, &mut out)?
                }
                None => self.group(Group::new(name, sides, differs.then_some(author)), &mut out)?,
            }
            out.extend(["</", name, "Default>"]);
        }
        defaults.close(&mut out);
        rewritten.insert(defaults.id, out);
        Ok(())
    }

    /// The host's style with a change record for what the other file defines differently, if
    /// anything.
    fn redefined(
        &mut self,
        ours: Element<'a>,
        other: &'a Source,
        theirs: Element<'a>,
        tracked: &FxHashSet<ElementId>,
        author: Credit,
    ) -> Result<Option<String>> {
        let restated = GROUPS.map(|(tag, _)| self.restater(other, tracked, tag).style(theirs));
        let differs = GROUPS
            .map(|(tag, _)| !self.is_same_definition(ours.child(tag), other, theirs.child(tag)));
        if differs == [false; 2] && restated.iter().all(Option::is_none) {
            return Ok(None);
        }
        let mut out = String::new();
        ours.open(&mut out);
        // In the schema, these two stand after a style's name and flags, and before what it says of
        // tables.
        let rest =
            ours.children().filter(|child| GROUPS.iter().all(|(tag, _)| child.tag() != *tag));
        out.extend(rest.clone().filter(|child| !is_for_tables(child)).map(Element::markup));
        for (((tag, name), differs), restated) in GROUPS.into_iter().zip(differs).zip(restated) {
            if let Some(settings) = restated {
                self.restated_group(name, ours.child(tag), other, &settings, author, &mut out)?;
                continue;
            }
            let sides = self.style_sides(ours.child(tag), other, theirs.child(tag));
            self.group(Group::new(name, sides, differs.then_some(author)), &mut out)?;
        }
        out.extend(rest.filter(is_for_tables).map(Element::markup));
        ours.close(&mut out);
        Ok(Some(out))
    }

    fn restater<'s>(
        &self,
        other: &'a Source,
        tracked: &'s FxHashSet<ElementId>,
        group: Tag,
    ) -> Restater<'s, 'a> {
        Restater { ours: &self.source.styles, theirs: &other.styles, tracked, group }
    }

    /// Writes a group whose change record leads between `ours` and the other file's `settings`.
    fn restated_group(
        &mut self,
        name: &str,
        ours: Option<Element<'a>>,
        other: &'a Source,
        settings: &Restated<'a>,
        author: Credit,
        out: &mut String,
    ) -> Result<()> {
        let mut sides: Pair<String> = Pair::default();
        let host = self.host;
        self.copy_tracked_children(Borrowed::unrelated(self.source, ours), &mut sides[host])?;
        self.write_settings(other, settings, &mut sides[host.other()])?;
        out.extend(["<", name, ">", &sides.new]);
        self.stamps.start(&format!("{name}Change"), author, out);
        out.extend(["><", name, ">", &sides.old, "</", name, "></", name, "Change></", name, ">"]);
        Ok(())
    }

    fn write_settings(
        &mut self,
        source: &'a Source,
        settings: &Restated<'a>,
        out: &mut String,
    ) -> Result<()> {
        for (name, setting) in settings {
            match setting
                .element
                .filter(|own| !own.is_leaf() || !name.starts_with("w:") || *name == "w:numPr")
            {
                Some(element) => self.copy(Borrowed::unrelated(source, Some(element)), out)?,
                None => setting.write(name, out),
            }
        }
        Ok(())
    }

    /// Whether the `w:pPr` or `w:rPr` of a style says the same in the host and in `other`.
    fn is_same_definition(
        &self,
        ours: Option<Element<'_>>,
        other: &Source,
        theirs: Option<Element<'_>>,
    ) -> bool {
        let our_list = list_place(ours);
        let their_list = list_place(theirs);
        properties(ours) == properties(theirs)
            && our_list.level.unwrap_or(0) == their_list.level.unwrap_or(0)
            && self.lists.stands_for(our_list.id, other, their_list.id)
    }

    fn style_sides(
        &self,
        ours: Option<Element<'a>>,
        other: &'a Source,
        theirs: Option<Element<'a>>,
    ) -> Pair<Option<Borrowed<'a>>> {
        let ours = Borrowed::unrelated(self.source, ours);
        Pair::facing(self.host, ours, Borrowed::unrelated(other, theirs)).map(Some)
    }
}

/// The styles that a file's text uses, and their ancestors.
fn tracked_styles(source: &Source) -> FxHashSet<ElementId> {
    source.styles.used().flat_map(|id| source.styles.lineage(id)).map(|style| style.id).collect()
}

fn is_for_tables(child: &Element<'_>) -> bool {
    child.tag().is_properties() || child.name() == "w:tblStylePr"
}
