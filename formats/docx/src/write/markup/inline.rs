//! Writes the content of a paragraph. From the outside in: wrapper, link, revision, run.

use std::fmt::Write;

use onediff_model::{LINE_END_HYPHEN, OPTIONAL_HYPHEN, Pair};

use super::story_writer::StoryWriter;
use crate::error::Result;
use crate::shown::without_tip;
use crate::source::Kind;
use crate::write::plan::{CommentEnd, Item, Stories, is_passive};
use crate::write::registry::Revision;
use crate::xml::text::write_text;
use crate::xml::{Element, escape};

impl<'a> StoryWriter<'_, 'a> {
    pub fn inline(&mut self, at: usize) -> Result<()> {
        let item = &self.merged.items[at];
        let (side, token) = self.written(item);
        let mut revision = Revision::of(item);
        if token.kind == Kind::CommentReference {
            if self.writer.part.is_copy
                || side != self.writer.host && self.imported_id(item).is_none()
            {
                return Ok(());
            }
            // The host's comments stay whichever way the changes go, unless their whole paragraph
            // goes.
            let goes = side != self.writer.host || self.is_in_lone_paragraph(at);
            revision =
                revision.filter(|_| goes).map(|revision| Revision { moved: None, ..revision });
        }
        self.line.has_shared |= item.only().is_none();
        self.follow_link(item)?;
        self.follow_revision(revision);
        let is_deleted = revision.is_some_and(Revision::is_deletion);
        if token.kind == Kind::Equation {
            self.line.close_run();
            let equation = self.borrow(item, side, self.merged.version(item, side).element(token));
            return match is_deleted {
                true => self.writer.copy_deleted(equation, &mut self.line.markup),
                false => self.writer.copy(equation, &mut self.line.markup),
            };
        }
        let formats = Pair::from_fn(|side| self.merged.token(item, side).map(|token| token.format));
        let shares_run = matches!(token.kind, Kind::Text | Kind::Character)
            && !self.merged.restyled.contains_key(&at);
        if !shares_run || self.line.run != Some((formats, item.credit)) {
            self.line.close_run();
            let properties =
                self.run_properties(self.merged.restyled.get(&at).unwrap_or(item), "")?;
            self.line.markup.extend(["<w:r>", &properties]);
            self.line.run = Some((formats, item.credit));
        }
        let mut markup = std::mem::take(&mut self.line.markup);
        self.run_content(item, is_deleted, &mut markup)?;
        self.line.markup = markup;
        if !shares_run {
            self.line.close_run();
        }
        Ok(())
    }

    /// Writes one end of a comment of the plan, before the item at `at`.
    pub fn comment_end(&mut self, end: CommentEnd, at: usize) {
        let id = self.writer.annotations.planned_id(end.comment);
        self.line.close_revision();
        if !end.is_end {
            _ = write!(self.line.markup, "<w:commentRangeStart w:id=\"{id}\"/>");
            return;
        }
        _ = write!(self.line.markup, "<w:commentRangeEnd w:id=\"{id}\"/>");
        // An untracked reference would hold on to a paragraph that is to go.
        let mut rest =
            self.merged.items[at..].iter().filter(|item| !is_passive(self.merged.any(item)));
        let last =
            rest.find(|item| item.only().is_none() || self.merged.any(item).kind == Kind::Mark);
        let revision = last.and_then(Revision::of).filter(|_| !self.line.has_shared);
        self.follow_revision(revision.map(|revision| Revision { moved: None, ..revision }));
        _ = write!(self.line.markup, "<w:r><w:commentReference w:id=\"{id}\"/></w:r>");
    }

    fn is_in_lone_paragraph(&self, at: usize) -> bool {
        let side = self.merged.items[at].only();
        let mut rest = self.merged.items[at..].iter();
        let last =
            rest.find(|item| item.only().is_none() || self.merged.any(item).kind == Kind::Mark);
        !self.line.has_shared && last.is_some_and(|item| item.only() == side)
    }

    pub fn follow_revision(&mut self, revision: Option<Revision>) {
        if self.line.revision == revision {
            return;
        }
        self.line.close_revision();
        if let Some(revision) = revision {
            self.writer.stamps.start(revision.name(), revision.credit, &mut self.line.markup);
            self.line.markup.push('>');
        }
        self.line.revision = revision;
    }

    /// The note, or the text box at this position, that hangs on an item.
    fn hanging_stories(&self, item: &Item, position: usize) -> Stories {
        let plan = self.writer.plan;
        let mut indexes =
            Pair::from_fn(|side| self.merged.token(item, side)?.stories().nth(position));
        indexes.new = indexes.new.map(|story| plan.story_name(item.credit.version, story));
        plan.stories(indexes, item.credit)
    }

    fn run_content(&mut self, item: &Item, is_deleted: bool, out: &mut String) -> Result<()> {
        let (side, token) = self.written(item);
        let version = self.merged.version(item, side);
        let [text, code] =
            if is_deleted { ["w:delText", "w:delInstrText"] } else { ["w:t", "w:instrText"] };
        if let Some(words) = version.source.blended(token) {
            write_spaced(text, &escape(words), out);
            return Ok(());
        }
        match (token.kind, version.element(token)) {
            (Kind::Text, _) if token.key != 0 => {
                match char::from_u32(token.key as u32).filter(|c| !c.is_control()) {
                    Some(c) => write_spaced(text, &escape(c.encode_utf8(&mut [0; 4])), out),
                    None => write_spaced(text, &format!("&#{};", token.key), out),
                }
            }
            (Kind::Text, Some(_)) => {
                write_spaced(text, &escape(&version.document.text()[item.span(side)]), out)
            }
            (Kind::Text, None) => {
                let words = version.document.text()[item.span(side)].replace(OPTIONAL_HYPHEN, "");
                write_text(&words.replace(LINE_END_HYPHEN, "-"), text, out);
            }
            (Kind::FieldCode, _) => {
                let whole = version.source.field_code(token).unwrap_or_default();
                let shown = if self.writer.withholds(version.source) {
                    without_tip(whole)
                } else {
                    whole.into()
                };
                write_spaced(code, &escape(&shown), out)
            }
            // The only character that a plan makes up.
            (Kind::Character, None) => out.push_str("<w:tab/>"),
            (Kind::FieldBegin, None) => out.push_str("<w:fldChar w:fldCharType=\"begin\"/>"),
            (Kind::FieldSeparate, None) => out.push_str("<w:fldChar w:fldCharType=\"separate\"/>"),
            (Kind::FieldEnd, None) => out.push_str("<w:fldChar w:fldCharType=\"end\"/>"),
            (_, None) => {}
            (Kind::Note, Some(reference)) => {
                let note = self.hanging_stories(item, 0);
                let id = self.writer.cite(reference, side == self.writer.host, note);
                write_with_id(reference, id, out);
            }
            (Kind::CommentReference, Some(reference)) if side != self.writer.host => {
                if let Some(id) = self.imported_id(item) {
                    write_with_id(reference, id, out);
                    self.writer.annotations.cited.insert(id);
                }
            }
            (Kind::Drawing, Some(shape)) if !token.stories.is_empty() => {
                let boxes: Vec<_> = (0..token.stories.len())
                    .map(|position| self.hanging_stories(item, position))
                    .collect();
                self.writer.shape(self.borrow(item, side, Some(shape)), &boxes, out)?;
            }
            (_, element) if is_deleted => {
                self.writer.copy_deleted(self.borrow(item, side, element), out)?
            }
            (_, element) => self.writer.copy(self.borrow(item, side, element), out)?,
        }
        Ok(())
    }
}

pub(super) fn write_with_id(element: Element<'_>, id: impl ToString, out: &mut String) {
    element.write_start_tag(out, |name, value| {
        Some(if name == "w:id" { id.to_string().into() } else { value })
    });
    out.push_str(element.end_tag());
}

/// Writes escaped text in an element that keeps the spaces at its ends.
fn write_spaced(name: &str, content: &str, out: &mut String) {
    out.extend(["<", name, " xml:space=\"preserve\">", content, "</", name, ">"]);
}
