//! The comments part: the host's comments, then those of other files, then the plan's.

use std::fmt::Write;

use onediff_model::WarningKind;

use super::writer::Writer;
use crate::error::Result;
use crate::xml::Element;
use crate::xml::text::write_text;

impl Writer<'_> {
    pub fn write_comments(&mut self) -> Result<()> {
        let comments = std::mem::take(&mut self.annotations.comments).into_iter();
        let (comments, lost): (Vec<_>, Vec<_>) =
            comments.partition(|(id, _)| self.annotations.cited.contains(id));
        // Of a note that several reviewers added, only the first one's is written, so a comment may
        // lose its place.
        for (_, lost) in &lost {
            if comments.iter().all(|(_, kept)| kept.identity != lost.identity) {
                let (author, words) = &lost.identity;
                let message =
                    format!("the Word redline has no place for a comment by {author}: “{words}”");
                self.warn(WarningKind::DocxNotCarried, message);
            }
        }
        if comments.is_empty() && self.annotations.planned.is_empty() {
            return Ok(());
        }
        self.rewrite_part("comments", |this, root, out| {
            out.extend(root.map(Element::inner));
            for (id, imported) in comments {
                let Some(comment) = imported.markup.element else { continue };
                comment.write_start_tag(out, |name, value| match name {
                    "w:id" => Some(id.to_string().into()),
                    _ => name.starts_with("w:").then_some(value),
                });
                for child in comment.children() {
                    this.copy(imported.markup.with(child), out)?;
                }
                out.push_str(comment.end_tag());
            }
            for (id, lines) in &this.annotations.planned {
                let date = this.stamps.date();
                _ = write!(out, "<w:comment w:id=\"{id}\" w:author=\"onediff\"{date}>");
                for line in lines {
                    out.push_str("<w:p><w:r>");
                    write_text(line, "w:t", out);
                    out.push_str("</w:r></w:p>");
                }
                out.push_str("</w:comment>");
            }
            Ok(())
        })
    }
}
