//! Imports the lists of another file that have no partner in the host.

use super::writer::Writer;
use crate::error::Result;
use crate::source::Source;
use crate::write::plan::Borrowed;
use crate::xml::Element;

impl<'a> Writer<'a> {
    /// The id here of another file's list; 0, which is no list, if that file does not define it.
    pub fn import_list(&mut self, source: &'a Source, id: i64) -> Result<i64> {
        if let Some(&known) = self.lists.ids.get(&(source.id(), id)) {
            return Ok(known);
        }
        let Some((list, xml)) = source.numbering.lists.get(&id).zip(source.numbering.xml.as_ref())
        else {
            return Ok(0);
        };
        self.lists.last_id += 1;
        let fresh = self.lists.last_id;
        self.lists.ids.insert((source.id(), id), fresh);
        let definition = self.import_list_definition(source, xml.element(list.definition))?;
        let mut markup =
            format!("<w:num w:numId=\"{fresh}\"><w:abstractNumId w:val=\"{definition}\"/>");
        self.copy_levels(source, xml.element(list.element), &mut markup)?;
        self.lists.added_lists.extend([&markup, "</w:num>"]);
        Ok(fresh)
    }

    fn import_list_definition(
        &mut self,
        source: &'a Source,
        definition: Element<'a>,
    ) -> Result<i64> {
        if let Some(&known) = self.lists.definitions.get(&(source.id(), definition.id)) {
            return Ok(known);
        }
        self.lists.last_definition += 1;
        let fresh = self.lists.last_definition;
        self.lists.definitions.insert((source.id(), definition.id), fresh);
        let mut markup = format!("<w:abstractNum w:abstractNumId=\"{fresh}\">");
        self.copy_levels(source, definition, &mut markup)?;
        self.lists.added_definitions.extend([&markup, "</w:abstractNum>"]);
        Ok(fresh)
    }

    fn copy_levels(
        &mut self,
        source: &'a Source,
        list: Element<'a>,
        out: &mut String,
    ) -> Result<()> {
        for child in list.children().filter(|child| child.name() != "w:abstractNumId") {
            self.copy(Borrowed::unrelated(source, Some(child)), out)?;
        }
        Ok(())
    }

    pub fn write_lists(&mut self) -> Result<()> {
        if self.lists.added_lists.is_empty() {
            return Ok(());
        }
        self.rewrite_part("numbering", |this, root, out| {
            // The schema wants all definitions, then all lists, then Word's own note.
            let mut lists = String::new();
            let mut last = String::new();
            for child in root.into_iter().flat_map(Element::children) {
                match child.name() {
                    "w:num" => lists.push_str(child.markup()),
                    "w:numIdMacAtCleanup" => last.push_str(child.markup()),
                    _ => out.push_str(child.markup()),
                }
            }
            out.extend(
                [&this.lists.added_definitions, &lists, &this.lists.added_lists, &last]
                    .map(String::as_str),
            );
            Ok(())
        })
    }
}
