//! Content controls and similar wrappers, around blocks or within a paragraph.

use onediff_model::{Pair, WarningKind};

use super::story_writer::{OpenWrapper, StoryWriter};
use crate::controls::is_binding;
use crate::error::Result;
use crate::source::Token;
use crate::write::plan::{Item, is_passive};
use crate::write::registry::{RangeTags, Revision};
use crate::xml::{Element, Tag};

impl<'a> StoryWriter<'_, 'a> {
    pub fn open_wrapper(&mut self, at: usize) -> Result<()> {
        let item = &self.merged.items[at];
        let (side, token) = self.written(item);
        let Some(element) = self.merged.version(item, side).element(token) else { return Ok(()) };
        let is_control = element.tag() == Tag::Control;
        if side != self.writer.host && !is_control {
            return Ok(());
        }
        let revision = Revision::of(item).filter(|_| is_control && !item.is_sealed);
        let RangeTags { start: mut markup, end } = self.control_range(revision);
        self.writer.copy_start_tag(self.borrow(item, side, Some(element)), &mut markup)?;
        for settings in element.children().filter(|child| child.tag() == Tag::WrapperProperties) {
            if side == self.writer.host && !self.writer.part.is_copy && self.holds_revision(at) {
                self.write_unbound(item, settings, &mut markup);
            } else {
                self.writer.copy(self.borrow(item, side, Some(settings)), &mut markup)?;
            }
        }
        markup.extend([if is_control { "<w:sdtContent>" } else { "" }, &end]);
        let wrapper = OpenWrapper {
            side,
            version: item.credit.version,
            close_token: token.partner(),
            element,
            revision,
            is_due: false,
        };
        self.open_wrappers(token.is_inline).push(wrapper);
        self.put_tags(token.is_inline, &markup);
        Ok(())
    }

    /// Wrappers of the two versions can overlap, which XML cannot hold; then the host's keeps its
    /// extent.
    pub fn close_wrapper(&mut self, item: &Item) {
        let host = self.writer.host;
        let (side, token) = self.written(item);
        let open = self.open_wrappers(token.is_inline);
        let depth = open.iter().rposition(|wrapper| {
            let is_same_file =
                wrapper.side == side && (side == host || wrapper.version == item.credit.version);
            is_same_file && wrapper.close_token == item.tokens[side]
        });
        let Some(depth) = depth else { return };
        if side != host && open[depth..].iter().any(|inner| inner.side == host) {
            open[depth].is_due = true;
            return;
        }
        let keep =
            open[..depth].iter().rposition(|outer| !outer.is_due).map_or(0, |outer| outer + 1);
        self.close_wrappers(token.is_inline, keep);
    }

    /// Closes all but the `keep` outermost.
    pub fn close_wrappers(&mut self, is_inline: bool, keep: usize) {
        for wrapper in self.open_wrappers(is_inline).split_off(keep).into_iter().rev() {
            let RangeTags { start, end } = self.control_range(wrapper.revision);
            let content =
                if wrapper.element.tag() == Tag::Control { "</w:sdtContent>" } else { "" };
            let name = wrapper.element.name();
            self.put_tags(is_inline, &format!("{start}{content}</{name}>{end}"));
        }
    }

    /// Whether anything is tracked within the wrapper that the host opens at `at`.
    fn holds_revision(&self, at: usize) -> bool {
        let host = self.writer.host;
        let close = self.merged.token(&self.merged.items[at], host).map(Token::partner);
        let mut within =
            self.merged.items[at..].iter().take_while(|item| Some(item.tokens[host]) != close);
        within.any(|item| item.only().is_some() && !is_passive(self.merged.any(item)))
    }

    /// Writes the settings of a host's control whose text is tracked, without what would overrule
    /// that text.
    ///
    /// A bound control shows its store, which has only one version, and LibreOffice then drops the
    /// revisions.
    fn write_unbound(&mut self, item: &Item, settings: Element<'a>, out: &mut String) {
        // Against a PDF or text file, the control is shared whatever its state should now be.
        let files = Pair::from_fn(|side| self.merged.version(item, side).source.id());
        let has_one_state = files.old == files.new;
        settings.open(out);
        for setting in settings.children() {
            match setting.name() {
                _ if is_binding(setting) => {
                    let message = "in the Word redline, a content control whose text changed is no \
                        longer linked to its data, which would overwrite the tracked text";
                    self.writer.warn(WarningKind::DocxUnbound, message);
                }
                "w:showingPlcHdr" if has_one_state => {}
                "w:date" if has_one_state => {
                    let tag = setting.tag_without(|name| name == "w:fullDate");
                    out.extend([&tag, setting.inner(), setting.end_tag()]);
                }
                _ => out.push_str(setting.markup()),
            }
        }
        settings.close(out);
    }

    /// What goes around a tag of a control; nothing unless the control itself comes or goes.
    fn control_range(&mut self, revision: Option<Revision>) -> RangeTags {
        match revision {
            Some(revision) => self.writer.stamps.control_range(revision),
            None => RangeTags::default(),
        }
    }

    fn open_wrappers(&mut self, is_inline: bool) -> &mut Vec<OpenWrapper<'a>> {
        if is_inline { &mut self.line.wrappers } else { &mut self.wrappers }
    }

    fn put_tags(&mut self, is_inline: bool, markup: &str) {
        if is_inline {
            self.line.close_link();
            self.line.markup.push_str(markup);
        } else {
            self.out.push_str(markup);
        }
    }
}
