//! Imports the styles that the host lacks, and tracks the definitions that differ. Styles pair by name.

use std::collections::BTreeMap;

use onediff_model::Pair;
use rustc_hash::{FxHashMap, FxHashSet};

use super::properties::Group;
use super::revision::Credit;
use super::{Borrowed, Writer};
use crate::error::Result;
use crate::read::{list_place, name_of, properties};
use crate::source::Source;
use crate::xml::{Element, Tag, escape};

/// Styles that name styles, which name others in turn, are followed no further than this.
const MAX_DEPTH: usize = 64;

#[derive(Default)]
pub(super) struct ImportedStyles {
    /// The id here of each imported style, by name.
    ids: FxHashMap<String, String>,
    taken: FxHashSet<String>,
    markup: String,
    depth: usize,
}

impl<'a> Writer<'a> {
    /// The id here of another file's style.
    pub fn import_style(&mut self, source: &'a Source, id: &str) -> Result<String> {
        let Some(style) = source.styles.with_id(id).filter(|_| self.styles.depth < MAX_DEPTH)
        else {
            return Ok(id.to_owned());
        };
        let name = name_of(style);
        let own = self.source.styles.with_name(&name).and_then(|own| own.attribute("w:styleId"));
        if let Some(known) = own.map(String::from).or_else(|| self.styles.ids.get(&name).cloned()) {
            return Ok(known);
        }
        let mut ids =
            [id.to_owned()].into_iter().chain((1..).map(|number| format!("{id}{number}")));
        let is_free = |id: &String| {
            self.source.styles.with_id(id).is_none() && !self.styles.taken.contains(id)
        };
        let fresh = ids.find(is_free).unwrap_or_default();
        self.styles.taken.insert(fresh.clone());
        self.styles.ids.insert(name, fresh.clone());
        let mut markup = String::new();
        style.write_start_tag(&mut markup, |name, value| match name {
            "w:styleId" => Some(escape(&fresh).into_owned().into()),
            _ => (name.starts_with("w:") && name != "w:default").then_some(value),
        });
        self.styles.depth += 1;
        for child in style.children().filter(|child| !matches!(child.name(), "w:link" | "w:rsid")) {
            self.copy(Borrowed { source, part: 0, element: Some(child) }, &mut markup)?;
        }
        self.styles.depth -= 1;
        self.styles.markup.extend([&markup, style.end_tag()]);
        Ok(fresh)
    }

    pub fn write_styles(&mut self, others: &[(Credit, &'a Source)]) -> Result<()> {
        let mut rewritten: BTreeMap<u32, String> = BTreeMap::new();
        for &(author, other) in others {
            self.redefine_defaults(other, author, &mut rewritten)?;
            let used = other.styles.used().flat_map(|id| other.styles.lineage(id));
            for (name, theirs) in
                used.map(|style| (name_of(style), style)).collect::<BTreeMap<_, _>>()
            {
                if let Some(ours) = self.source.styles.with_name(&name)
                    && !rewritten.contains_key(&ours.index)
                    && let Some(markup) =
                        self.redefined(ours, other, theirs, self.plan.style_credit(&name, author))?
                {
                    rewritten.insert(ours.index, markup);
                }
            }
        }
        if rewritten.is_empty() && self.styles.markup.is_empty() {
            return Ok(());
        }
        self.rewrite_part("styles", |this, root, out| {
            for child in root.into_iter().flat_map(Element::children) {
                out.push_str(rewritten.get(&child.index).map_or(child.markup(), String::as_str));
            }
            out.push_str(&this.styles.markup);
            Ok(())
        })
    }

    /// Gives the document's default formatting a change record, where the other file has other defaults.
    fn redefine_defaults(
        &mut self,
        other: &'a Source,
        author: Credit,
        rewritten: &mut BTreeMap<u32, String>,
    ) -> Result<()> {
        let root = self.source.styles.xml.as_ref().map(|xml| xml.root());
        let Some(own) = root.and_then(|root| root.named("w:docDefaults")) else { return Ok(()) };
        let (ours, theirs) = (self.source.styles.defaults(), other.styles.defaults());
        let differs = |at: usize| properties(ours[at]) != properties(theirs[at]);
        if rewritten.contains_key(&own.index)
            || other.styles.xml.is_none()
            || !differs(0) && !differs(1)
        {
            return Ok(());
        }
        let mut out = String::new();
        own.open(&mut out);
        for (at, name) in [(1, "w:rPr"), (0, "w:pPr")] {
            let borrow = |source, element| Some(Borrowed { source, part: 0, element });
            let own =
                Pair::facing(self.host, borrow(self.source, ours[at]), borrow(other, theirs[at]));
            out.extend(["<", name, "Default>"]);
            self.group(
                Group { name, first: "", own, last: "", changed_by: differs(at).then_some(author) },
                &mut out,
            )?;
            out.extend(["</", name, "Default>"]);
        }
        own.close(&mut out);
        rewritten.insert(own.index, out);
        Ok(())
    }

    /// The host's style with a change record for what the other file defines differently, if anything.
    fn redefined(
        &mut self,
        ours: Element<'a>,
        other: &'a Source,
        theirs: Element<'a>,
        author: Credit,
    ) -> Result<Option<String>> {
        let tags = [(Tag::ParagraphProperties, "w:pPr"), (Tag::RunProperties, "w:rPr")];
        let differs = tags.map(|(tag, _)| {
            let (ours, theirs) = (ours.child(tag), theirs.child(tag));
            let ((our_list, our_depth), (their_list, their_depth)) =
                (list_place(ours), list_place(theirs));
            properties(ours) != properties(theirs)
                || our_depth.unwrap_or(0) != their_depth.unwrap_or(0)
                || !self.lists.stands_for(our_list, other, their_list)
        });
        if differs == [false; 2] {
            return Ok(None);
        }
        let mut out = String::new();
        ours.open(&mut out);
        let is_for_tables =
            |child: &Element<'_>| child.tag().is_properties() || child.name() == "w:tblStylePr";
        let rest = ours.children().filter(|child| tags.iter().all(|(tag, _)| child.tag() != *tag));
        out.extend(rest.clone().filter(|child| !is_for_tables(child)).map(Element::markup));
        for ((tag, name), differs) in tags.into_iter().zip(differs) {
            let borrow = |source, style: Element<'a>| {
                Some(Borrowed { source, part: 0, element: style.child(tag) })
            };
            let own = Pair::facing(self.host, borrow(self.source, ours), borrow(other, theirs));
            self.group(
                Group { name, first: "", own, last: "", changed_by: differs.then_some(author) },
                &mut out,
            )?;
        }
        out.extend(rest.filter(is_for_tables).map(Element::markup));
        ours.close(&mut out);
        Ok(Some(out))
    }
}
