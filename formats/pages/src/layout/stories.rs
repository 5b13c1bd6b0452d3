//! Writes the stories beside the body: footnotes, embedded files, comments and hidden text.

use onediff_model::{Block, Builder, Label, NodeKind, Object, StyleId};

use super::emit::Emitter;
use super::footnotes::Footnote;
use super::order::Item;
use super::page_text::PageText;
use super::paragraphs;

/// `notes` has those of each page. One without a number goes on with the note before it.
pub(super) fn emit_footnotes(emitter: &mut Emitter<'_>, notes: Vec<Vec<Footnote>>, leading: f32) {
    let mut stories: Vec<(Option<usize>, Vec<Item>)> = Vec::new();
    for (notes, references) in notes.into_iter().zip(&emitter.notes) {
        for (note, reference) in notes.into_iter().zip(references) {
            let lines = note.lines.into_iter().map(Item::Line);
            match stories.last_mut() {
                Some((_, begun)) if note.printed.is_empty() => begun.extend(lines),
                _ => stories.push((reference.anchor, lines.collect())),
            }
        }
    }
    for (anchor, lines) in stories {
        emitter.builder.story(NodeKind::Footnote, anchor, Vec::new());
        emitter.blocks(paragraphs::blocks(lines, leading));
    }
}

pub(super) fn emit_embedded(builder: &mut Builder, objects: Vec<Object>) {
    if !objects.is_empty() {
        builder.story(NodeKind::Embedded, None, Vec::new());
    }
    for object in objects {
        builder.open_block(Block { label: Label::Typed(0), ..Block::default() });
        builder.push_object(object, StyleId::PLAIN);
        builder.close();
    }
}

pub(super) fn emit_comments(builder: &mut Builder, pages: &[PageText]) {
    for (number, page) in (1..).zip(pages) {
        for comment in &page.comments {
            builder.story(NodeKind::Comment, None, Vec::new());
            builder.page(number);
            builder.paragraph(comment);
        }
    }
}

pub(super) fn emit_hidden_text(builder: &mut Builder, pages: &[PageText]) {
    if pages.iter().any(|page| !page.hidden.is_empty()) {
        builder.story(NodeKind::Hidden, None, Vec::new());
    }
    for (number, page) in (1..).zip(pages).filter(|(_, page)| !page.hidden.is_empty()) {
        builder.page(number);
        for passage in &page.hidden {
            builder.hidden_paragraph(&passage.text, passage.is_blacked_out);
        }
    }
}
