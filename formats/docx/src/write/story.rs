//! Writes a merged story: its tables, paragraphs and wrappers. [`super::inline`] writes what is in a paragraph.

use onediff_model::{NodeKind, Pair, Side, WarningKind};

use super::Writer;
use super::inline::Line;
use super::merge::{Item, Merged};
use super::properties::Borrowed;
use super::revision::Revision;
use super::settle::is_passive;
use crate::controls::is_binding;
use crate::error::Result;
use crate::source::{Kind, Token};
use crate::xml::{Element, Tag};

/// A content control or similar wrapper whose end has not been written.
pub(super) struct OpenWrapper<'a> {
    side: Side,
    version: u16,
    close_token: usize,
    element: Element<'a>,
    revision: Option<Revision>,
    /// Its end has been reached, but one of the host's wrappers inside it is still open.
    is_due: bool,
}

pub(super) struct StoryWriter<'w, 'a> {
    pub writer: &'w mut Writer<'a>,
    pub merged: &'w Merged<'a>,
    pub out: &'w mut String,
    pub line: Line<'a>,
    /// The wrappers around the blocks of the present container.
    wrappers: Vec<OpenWrapper<'a>>,
    /// The paragraphs and wrappers that wait outside the tables being written.
    outer: Vec<(Line<'a>, Vec<OpenWrapper<'a>>)>,
    /// The revision of each table, row and cell being written.
    flags: Vec<Option<Revision>>,
    /// Part of the host's present paragraph has been written already.
    is_mid_paragraph: bool,
    /// Tells its moves from those of another copy of the story.
    number: usize,
}

impl<'w, 'a> StoryWriter<'w, 'a> {
    pub fn write(
        writer: &'w mut Writer<'a>,
        merged: &'w Merged<'a>,
        out: &'w mut String,
    ) -> Result<()> {
        let (line, wrappers, outer, flags) = Default::default();
        writer.story_count += 1;
        let mut this = StoryWriter {
            number: writer.story_count,
            writer,
            merged,
            out,
            line,
            wrappers,
            outer,
            flags,
            is_mid_paragraph: false,
        };
        let (mut at, mut is_at_start) = (0, true);
        let mut remarks = &merged.remarks[..];
        while let Some(item) = merged.items.get(at) {
            let token = merged.any(item);
            if token.is_inline
                && is_at_start
                && let Some((paragraph, length)) = this.untouched_paragraph(at)
                && remarks.first().is_none_or(|remark| remark.before >= at + length)
            {
                this.follow_move(None);
                this.out.push_str(paragraph.markup());
                at += length;
                continue;
            }
            if token.is_inline {
                is_at_start = token.kind == Kind::Mark;
                this.is_mid_paragraph = if item.index(this.writer.host).is_some() {
                    !is_at_start
                } else {
                    this.is_mid_paragraph
                };
            }
            while let [remark, later @ ..] = remarks
                && remark.before <= at
            {
                this.remark(*remark, at);
                remarks = later;
            }
            this.item(at)?;
            at += 1;
        }
        this.follow_move(None);
        this.close_wrappers(false, 0);
        Ok(())
    }

    /// The side whose markup is written for an item: the host's, where it has it.
    pub fn written(&self, item: &Item) -> (Side, &'w Token) {
        let side = item.only().unwrap_or(self.writer.host);
        (side, self.merged.token(item, side).unwrap_or(self.merged.any(item)))
    }

    pub fn borrow(&self, item: &Item, side: Side, element: Option<Element<'a>>) -> Borrowed<'a> {
        let version = &self.merged.version(item, side);
        Borrowed {
            source: version.source,
            part: version.source.stories[version.story].part,
            element,
        }
    }

    /// The host's paragraph that starts here, and its number of items, if it can be copied as it is.
    fn untouched_paragraph(&self, start: usize) -> Option<(Element<'a>, usize)> {
        if self.is_mid_paragraph || self.writer.part.is_copy {
            return None;
        }
        let rest = &self.merged.items[start..];
        let stays = |item: &Item| {
            let (side, token) = self.written(item);
            match token.kind {
                _ if !token.is_inline || !token.stories.is_empty() => false,
                Kind::Noise => true,
                Kind::Marker | Kind::CommentReference => {
                    side == self.writer.host || self.imported_id(item).is_none()
                }
                Kind::Note => false,
                _ => item.only().is_none(),
            }
        };
        let end = rest
            .iter()
            .position(|item| !stays(item) || self.merged.any(item).kind == Kind::Mark)?;
        let (mark, (side, token)) = (&rest[end], self.written(&rest[end]));
        let is_same = stays(mark)
            && token.key == 0
            && self.is_same_paragraph(mark)
            && rest[..=end].iter().all(|item| self.is_same_run(item));
        Some((self.merged.version(mark, side).element(token).filter(|_| is_same)?, end + 1))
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
                self.merged
                    .version(item, side)
                    .element(token)
                    .into_iter()
                    .for_each(|element| element.close(self.out));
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
        let look = self.merged.restyled.get(&at).filter(|_| token.key == 0).unwrap_or(item);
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
        let (side, _) = self.written(item);
        let Some(element) = elements[side] else { return Ok(()) };
        if side == self.writer.host && !self.writer.part.is_copy {
            element.open(self.out);
        } else {
            self.out.extend(["<", element.name(), ">"]);
        }
        let (kind, groups): (_, &[_]) = match element.tag() {
            Tag::Table => (NodeKind::Table, &["w:tblPr", "w:tblGrid"]),
            Tag::Row => (NodeKind::Row, &["w:tblPrEx", "w:trPr"]),
            _ => (NodeKind::Cell, &["w:tcPr"]),
        };
        for name in groups {
            let own = Pair::from_fn(|side| {
                elements[side].map(|element| self.borrow(item, side, element.named(name)))
            });
            let flag = Revision::of(item)
                .filter(|_| *name == "w:trPr" || *name == "w:tcPr" && !is_with_row);
            let flag = flag.map(|flag| self.writer.stamps.flag(flag, kind)).unwrap_or_default();
            self.writer.table_properties(name, own, &flag, item.credit, self.out)?;
        }
        Ok(())
    }

    /// Whether anything is tracked within the wrapper that the host opens at `at`.
    fn holds_revision(&self, at: usize) -> bool {
        let host = self.writer.host;
        let close =
            self.merged.token(&self.merged.items[at], host).map(|open| open.partner as usize);
        let mut within =
            self.merged.items[at..].iter().take_while(|item| item.index(host) != close);
        within.any(|item| item.only().is_some() && !is_passive(self.merged.any(item)))
    }

    /// The properties of a host's control whose text is tracked, without what would overrule that text.
    ///
    /// A bound control shows its store, which has only one version, and LibreOffice then drops the revisions.
    fn loosened(&mut self, item: &Item, properties: Element<'a>) -> String {
        // Against a PDF or text file, the control is shared whatever its state should now be.
        let sources = Side::BOTH.map(|side| self.merged.version(item, side).source.id());
        let has_one_state = sources[0] == sources[1];
        let mut markup = String::new();
        properties.open(&mut markup);
        for setting in properties.children() {
            match setting.name() {
                _ if is_binding(setting) => self.writer.warn(
                    WarningKind::DocxUnbound,
                    "in the Word redline, a content control whose text changed is no longer linked to its data, \
                     which would overwrite the tracked text",
                ),
                "w:showingPlcHdr" if has_one_state => {}
                "w:date" if has_one_state => {
                    markup.extend([&setting.tag_without(|name| name == "w:fullDate"), setting.inner(), setting.end_tag()])
                }
                _ => markup.push_str(setting.markup()),
            }
        }
        properties.close(&mut markup);
        markup
    }

    fn open_wrapper(&mut self, at: usize) -> Result<()> {
        let item = &self.merged.items[at];
        let (side, token) = self.written(item);
        let Some(element) = self.merged.version(item, side).element(token) else { return Ok(()) };
        let is_control = element.tag() == Tag::Control;
        if side != self.writer.host && !is_control {
            return Ok(());
        }
        let revision = Revision::of(item).filter(|_| is_control && !item.is_sealed);
        let range =
            revision.map(|revision| self.writer.stamps.control_range(revision)).unwrap_or_default();
        let mut markup = range.0;
        self.writer.copy_start_tag(self.borrow(item, side, Some(element)), &mut markup)?;
        for properties in element.children().filter(|child| child.tag() == Tag::WrapperProperties) {
            if side == self.writer.host && !self.writer.part.is_copy && self.holds_revision(at) {
                markup += &self.loosened(item, properties);
            } else {
                self.writer.copy(self.borrow(item, side, Some(properties)), &mut markup)?;
            }
        }
        markup.extend([if is_control { "<w:sdtContent>" } else { "" }, &range.1]);
        let wrapper = OpenWrapper {
            side,
            version: item.credit.version,
            close_token: token.partner as usize,
            element,
            revision,
            is_due: false,
        };
        self.wrappers(token.is_inline).push(wrapper);
        self.put(token.is_inline, &markup);
        Ok(())
    }

    /// Wrappers of the two versions can overlap, which XML cannot hold; then the host's keeps its extent.
    fn close_wrapper(&mut self, item: &Item) {
        let ((side, token), host) = (self.written(item), self.writer.host);
        let open = self.wrappers(token.is_inline);
        let is_it = |wrapper: &OpenWrapper<'_>| {
            wrapper.side == side
                && (side == host || wrapper.version == item.credit.version)
                && Some(wrapper.close_token) == item.index(side)
        };
        let Some(depth) = open.iter().rposition(is_it) else { return };
        if side != host && open[depth..].iter().any(|inner| inner.side == host) {
            return open[depth].is_due = true;
        }
        let keep =
            open[..depth].iter().rposition(|outer| !outer.is_due).map_or(0, |outer| outer + 1);
        self.close_wrappers(token.is_inline, keep);
    }

    fn close_wrappers(&mut self, is_inline: bool, keep: usize) {
        for wrapper in self.wrappers(is_inline).split_off(keep).into_iter().rev() {
            let range = wrapper
                .revision
                .map(|revision| self.writer.stamps.control_range(revision))
                .unwrap_or_default();
            let content =
                if wrapper.element.tag() == Tag::Control { "</w:sdtContent>" } else { "" };
            self.put(
                is_inline,
                &format!("{}{content}</{}>{}", range.0, wrapper.element.name(), range.1),
            );
        }
    }

    fn wrappers(&mut self, is_inline: bool) -> &mut Vec<OpenWrapper<'a>> {
        if is_inline { &mut self.line.wrappers } else { &mut self.wrappers }
    }

    fn put(&mut self, is_inline: bool, markup: &str) {
        if is_inline {
            self.line.close_link();
        }
        if is_inline { &mut self.line.markup } else { &mut *self.out }.push_str(markup);
    }

    /// The fresh id of the other file's bookmark or comment, if it is brought over.
    pub fn imported_id(&self, item: &Item) -> Option<u64> {
        let (side, token) = self.written(item);
        let version = self.merged.version(item, side);
        self.writer.annotations.imported_id(version.source, version.element(token)?)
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
            let next =
                self.merged.items[at..].iter().find(|next| !is_passive(self.merged.any(next)));
            let revision =
                next.filter(|next| self.merged.any(next).kind != Kind::Mark).and_then(Revision::of);
            let goes = element.tag() == Tag::BookmarkStart
                && self.writer.annotations.is_lone_bookmark(version.source, element);
            self.line.close_run();
            self.follow_revision(
                revision.filter(|own| goes && own.side == side && own.moved.is_none()),
            );
        }
        let out = if token.is_inline { &mut self.line.markup } else { &mut *self.out };
        match id {
            Some(id) => super::inline::write_with_id(element, id, out),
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
            if self.line.markup.is_empty() { &mut *self.out } else { &mut self.line.markup }
                .push_str(&end);
        }
        if let Some(revision) = next {
            let (start, end) = self.writer.stamps.move_range(revision, self.number);
            self.line.markup.push_str(&start);
            self.line.moving = Some((revision, end));
        }
    }
}
