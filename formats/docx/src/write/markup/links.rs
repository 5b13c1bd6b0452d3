//! Opens the link that an item stands in.

use std::fmt::Write;

use onediff_model::{Pair, Side};

use super::story_writer::{OpenLink, StoryWriter};
use crate::error::Result;
use crate::write::plan::Item;
use crate::write::registry::Revision;
use crate::xml::escape;

impl<'a> StoryWriter<'_, 'a> {
    /// Where an item leads on each side that has it.
    fn addresses(&self, item: &Item) -> Pair<Option<&'a str>> {
        Pair::from_fn(|side| {
            let token = self.merged.token(item, side)?;
            Some(self.merged.version(item, side).address(token))
        })
    }

    /// The two addresses of shared words whose link now leads elsewhere.
    pub fn redirection(&self, item: &Item) -> Option<Pair<&'a str>> {
        let Pair { old: Some(old), new: Some(new) } = self.addresses(item) else { return None };
        let are_links = !old.is_empty() && !new.is_empty();
        (are_links && old != new && self.merged.any(item).is_plain()).then_some(Pair::new(old, new))
    }

    pub fn follow_link(&mut self, item: &Item) -> Result<()> {
        let (side, token) = self.written(item);
        let own = self.addresses(item);
        let goes_on = match self.line.link {
            None => own[side] == Some(""),
            Some(OpenLink::Element(address)) => {
                own[side] == Some(address) && self.redirection(item).is_none()
            }
            // Another field could reach past the end of this one.
            Some(OpenLink::Field(addresses)) => {
                token.is_plain()
                    && Side::all(|side| own[side].is_none_or(|own| own == addresses[side]))
            }
        };
        if goes_on {
            return Ok(());
        }
        self.line.close_link();
        match self.redirection(item) {
            Some(addresses) => self.open_field(item, addresses),
            None => self.open_element(item)?,
        }
        Ok(())
    }

    /// Tracks the code of the link and leaves its words alone, as Word does when a link is edited.
    fn open_field(&mut self, item: &Item, addresses: Pair<&'a str>) {
        self.line.link = Some(OpenLink::Field(addresses));
        self.line.markup.push_str("<w:r><w:fldChar w:fldCharType=\"begin\"/></w:r>");
        for (side, name) in [(Side::New, "w:instrText"), (Side::Old, "w:delInstrText")] {
            self.follow_revision(Revision::of(&item.half(side)));
            let code = field_code(addresses[side]);
            let code = escape(&code);
            _ = write!(
                self.line.markup,
                "<w:r><{name} xml:space=\"preserve\">{code}</{name}></w:r>"
            );
        }
        self.line.close_revision();
        self.line.markup.push_str("<w:r><w:fldChar w:fldCharType=\"separate\"/></w:r>");
    }

    fn open_element(&mut self, item: &Item) -> Result<()> {
        let (side, token) = self.written(item);
        let version = self.merged.version(item, side);
        let link = version.source.link(token);
        if link.address.is_empty() {
            return Ok(());
        }
        self.line.link = Some(OpenLink::Element(&link.address));
        let element = link.element.and_then(|index| version.source.element(version.story, index));
        if element.is_some() {
            return self
                .writer
                .copy_start_tag(self.borrow(item, side, element), &mut self.line.markup);
        }
        let (target, anchor) = link.address.split_once('#').unwrap_or((&link.address, ""));
        self.line.markup.push_str("<w:hyperlink");
        if !target.is_empty() {
            let id =
                self.writer.part.relationships.add_standard("hyperlink", target.to_owned(), true);
            _ = write!(self.line.markup, " r:id=\"{id}\"");
        }
        if !anchor.is_empty() {
            _ = write!(self.line.markup, " w:anchor=\"{}\"", escape(anchor));
        }
        self.line.markup.push('>');
        Ok(())
    }
}

/// ECMA-376 Part 1, 17.16.5.25.
fn field_code(address: &str) -> String {
    match address.split_once('#') {
        None => format!(" HYPERLINK \"{address}\" "),
        Some(("", anchor)) => format!(" HYPERLINK \\l \"{anchor}\" "),
        Some((target, anchor)) => format!(" HYPERLINK \"{target}\" \\l \"{anchor}\" "),
    }
}
