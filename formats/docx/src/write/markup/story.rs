//! Writes a merged story: its tables, paragraphs, bookmarks and move ranges.

use onediff_model::{NodeKind, Pair};

use super::inline::write_with_id;
use super::story_writer::StoryWriter;
use super::writer::Writer;
use crate::error::Result;
use crate::source::{Detail, Kind};
use crate::write::plan::{Item, Stories, is_passive};
use crate::write::registry::{RangeTags, Revision};
use crate::xml::{Element, Tag};

impl Writer<'_> {
    pub fn story(&mut self, stories: Stories, out: &mut String) -> Result<()> {
        let merged = self.plan.merged(stories);
        StoryWriter::new(self, &merged, out).write()
    }
}

impl<'a> StoryWriter<'_, 'a> {
    fn write(&mut self) -> Result<()> {
        let merged = self.merged;
        let mut comment_ends = &merged.comment_ends[..];
        let mut starts_paragraph = true;
        let mut at = 0;
        while let Some(item) = merged.items.get(at) {
            let token = merged.any(item);
            if token.is_inline && starts_paragraph {
                self.writer.monitor.check()?;
                if let Some((paragraph, length)) = self.untouched_paragraph(at)
                    && comment_ends.first().is_none_or(|end| end.before >= at + length)
                {
                    self.follow_move(None);
                    self.writer.copies.write(paragraph, self.out);
                    at += length;
                    continue;
                }
            }
            if token.is_inline {
                starts_paragraph = token.kind == Kind::Mark;
                if item.index(self.writer.host).is_some() {
                    self.is_mid_paragraph = !starts_paragraph;
                }
            }
            while let [end, later @ ..] = comment_ends
                && end.before <= at
            {
                self.comment_end(*end, at);
                comment_ends = later;
            }
            self.item(at)?;
            at += 1;
        }
        self.follow_move(None);
        self.close_wrappers(false, 0);
        Ok(())
    }

    /// The host's paragraph that starts here, and its number of items, if it can be copied as it
    /// is.
    fn untouched_paragraph(&self, start: usize) -> Option<(Element<'a>, usize)> {
        if self.is_mid_paragraph || self.writer.part.is_copy {
            return None;
        }
        let rest = &self.merged.items[start..];
        let end = rest.iter().position(|item| {
            !self.is_untouched(item) || self.merged.any(item).kind == Kind::Mark
        })?;
        let mark = &rest[end];
        let (side, token) = self.written(mark);
        let is_same = self.is_untouched(mark)
            && !token.ends_section()
            && self.is_same_paragraph(mark)
            && rest[..=end].iter().all(|item| self.is_same_run(item));
        Some((self.merged.version(mark, side).element(token).filter(|_| is_same)?, end + 1))
    }

    /// Whether an item leaves the host's paragraph as it is. Notes are numbered afresh, so they
    /// never do.
    fn is_untouched(&self, item: &Item) -> bool {
        let (side, token) = self.written(item);
        match token.kind {
            _ if !token.is_inline || !token.stories.is_empty() => false,
            Kind::Noise => true,
            Kind::Marker | Kind::CommentReference => {
                side == self.writer.host || self.imported_id(item).is_none()
            }
            Kind::Note => false,
            _ => item.only().is_none() && self.redirection(item).is_none(),
        }
    }

    fn item(&mut self, at: usize) -> Result<()> {
        let item = &self.merged.items[at];
        let (side, token) = self.written(item);
        if !is_passive(token) {
            self.follow_move(Revision::of(item).filter(|revision| revision.moved.is_some()));
        }
        match token.kind {
            Kind::Noise => {}
            Kind::Enter => self.enter(item)?,
            Kind::Leave => {
                self.close_wrappers(false, 0);
                (self.line, self.wrappers) = self.outer.pop().unwrap_or_default();
                self.flags.pop();
                if let Some(element) = self.merged.version(item, side).element(token) {
                    element.close(self.out);
                }
            }
            Kind::Mark => self.paragraph(at)?,
            Kind::Open => self.open_wrapper(at)?,
            Kind::Close => self.close_wrapper(item),
            Kind::Marker => self.marker(at),
            _ => self.inline(at)?,
        }
        Ok(())
    }

    fn paragraph(&mut self, at: usize) -> Result<()> {
        let item = &self.merged.items[at];
        self.line.close_link();
        self.close_wrappers(true, 0);
        let (side, token) = self.written(item);
        let version = &self.merged.version(item, side);
        // A header or footer outlives its text, and with it its last mark.
        let is_lasting = version.source.stories[version.story].kind.is_furniture()
            && self.merged.version(item, side.other()).tokens.is_empty()
            && !item.is_sealed
            && self.merged.items[at + 1..].iter().all(|later| is_passive(self.merged.any(later)));
        // A section's own properties are written for the item itself.
        let look = self.merged.restyled.get(&at).filter(|_| !token.ends_section()).unwrap_or(item);
        let properties =
            self.paragraph_properties(look, Revision::of(item).filter(|_| !is_lasting))?;
        let element = version.element(token);
        if element.is_none() && properties.is_empty() && self.line.markup.is_empty() {
            return Ok(());
        }
        match element.filter(|_| side == self.writer.host && !self.writer.part.is_copy) {
            Some(element) => element.open(self.out),
            None => self.out.push_str("<w:p>"),
        }
        self.out.extend([&properties, &self.line.markup, "</w:p>"]);
        self.line.markup.clear();
        self.line.has_shared = false;
        Ok(())
    }

    fn enter(&mut self, item: &Item) -> Result<()> {
        self.outer.push((std::mem::take(&mut self.line), std::mem::take(&mut self.wrappers)));
        // Word flags the cells of a column, but not those of a row that comes or goes.
        let is_with_row = self.flags.last() == Some(&Revision::of(item));
        self.flags.push(Revision::of(item));
        let elements = Pair::from_fn(|side| {
            self.merged.version(item, side).element(self.merged.token(item, side)?)
        });
        let (side, token) = self.written(item);
        let Some(element) = elements[side] else { return Ok(()) };
        if side == self.writer.host && !self.writer.part.is_copy {
            element.open(self.out);
        } else {
            self.out.extend(["<", element.name(), ">"]);
        }
        if let Detail::Across(columns) = token.detail {
            self.out.push_str(&format!(r#"<w:tcPr><w:gridSpan w:val="{columns}"/></w:tcPr>"#));
            return Ok(());
        }
        let (kind, groups): (_, &[_]) = match element.tag() {
            Tag::Table => (NodeKind::Table, &["w:tblPr", "w:tblGrid"]),
            Tag::Row => (NodeKind::Row, &["w:tblPrEx", "w:trPr"]),
            _ => (NodeKind::Cell, &["w:tcPr"]),
        };
        for name in groups {
            let sides = Pair::from_fn(|side| {
                elements[side].map(|element| self.borrow(item, side, element.named(name)))
            });
            let flag = Revision::of(item)
                .filter(|_| *name == "w:trPr" || *name == "w:tcPr" && !is_with_row);
            let flag = flag.map(|flag| self.writer.stamps.flag(flag, kind)).unwrap_or_default();
            match self.resized(item, name, element.named(name)) {
                Some(other) => self.write_resized(item, (name, element.named(name)), &other, &flag),
                None => self.writer.table_properties(name, sides, &flag, item.credit, self.out)?,
            }
        }
        Ok(())
    }

    fn marker(&mut self, at: usize) {
        let item = &self.merged.items[at];
        let (side, token) = self.written(item);
        let version = self.merged.version(item, side);
        let Some(element) = version.element(token) else { return };
        let id = self.imported_id(item).filter(|_| side != self.writer.host);
        if self.writer.part.is_copy || side != self.writer.host && id.is_none() {
            return;
        }
        if token.is_inline {
            // A bookmark that only one version has comes and goes with the text at its start.
            let goes = element.tag() == Tag::BookmarkStart
                && self.writer.annotations.is_lone_bookmark(version.source, element);
            let following = if goes { &self.merged.items[at..] } else { &[] };
            let next = following.iter().find(|next| !is_passive(self.merged.any(next)));
            let revision =
                next.filter(|next| self.merged.any(next).kind != Kind::Mark).and_then(Revision::of);
            self.line.close_run();
            self.follow_revision(revision.filter(|next| next.side == side && next.moved.is_none()));
        }
        let out = if token.is_inline { &mut self.line.markup } else { &mut *self.out };
        match id {
            Some(id) => write_with_id(element, id, out),
            None => out.push_str(element.markup()),
        }
    }

    /// Ends the open move range and starts another, as the next item needs.
    fn follow_move(&mut self, next: Option<Revision>) {
        if self.line.moving.as_ref().map(|(revision, _)| *revision) == next {
            return;
        }
        self.line.close_revision();
        if let Some((_, end)) = self.line.moving.take() {
            // A range that took in a paragraph's mark ends between the paragraphs.
            let out =
                if self.line.markup.is_empty() { &mut *self.out } else { &mut self.line.markup };
            out.push_str(&end);
        }
        if let Some(revision) = next {
            let RangeTags { start, end } = self.writer.stamps.move_range(revision, self.number);
            self.line.markup.push_str(&start);
            self.line.moving = Some((revision, end));
        }
    }
}
