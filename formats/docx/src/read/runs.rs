//! The content of a paragraph: runs, links and inline wrappers.

use std::borrow::Cow;

use onediff_model::{OBJECT, StyleId};
use xxhash_rust::xxh3::xxh3_64;

use super::reader::Reader;
use crate::error::Result;
use crate::source::{FormatId, Kind, Link, LinkId, Visibility};
use crate::xml::{Element, Tag};

const XML_SPACE: [char; 4] = [' ', '\t', '\r', '\n'];

impl Reader {
    pub(super) fn inline(&mut self, parent: Element<'_>) -> Result<()> {
        for child in parent.children() {
            match child.tag() {
                Tag::Run => self.run(child)?,
                Tag::Hyperlink => self.hyperlink(child)?,
                Tag::SimpleField => self.simple_field(child)?,
                Tag::Equation => self.equation(child),
                // Word has dropped smart tags on opening a file since 2010.
                Tag::Wrapper if child.name() == "w:smartTag" => self.inline(child)?,
                Tag::Control | Tag::Wrapper => self.wrapper(child, true, Self::inline)?,
                Tag::Alternatives => {
                    if let Some(choice) = child.children().next() {
                        self.inline(choice)?;
                    }
                }
                Tag::Hint => {}
                tag if tag.is_properties() => {}
                _ => self.marker(child, true),
            }
        }
        Ok(())
    }

    fn hyperlink(&mut self, element: Element<'_>) -> Result<()> {
        let relationship =
            element.attribute("r:id").and_then(|id| self.part().relationships.get(&id));
        let mut address = relationship.map(|link| link.target.clone()).unwrap_or_default();
        if let Some(anchor) = element.attribute("w:anchor").filter(|anchor| !anchor.is_empty()) {
            address.extend(["#", &anchor]);
        }
        let link = self.add_link(Link { address, element: Some(element.id) });
        let outer = std::mem::replace(&mut self.link, link);
        self.inline(element)?;
        self.link = outer;
        Ok(())
    }

    pub(super) fn add_link(&mut self, link: Link) -> LinkId {
        self.source.links.push(link);
        LinkId::new(self.source.links.len() - 1)
    }

    /// How text of this run format looks here; none if it is hidden, or part of a field's code.
    pub(super) fn visible_style(&mut self, format: FormatId) -> Option<StyleId> {
        let field = self.fields.last().map(|field| field.result).unwrap_or_default();
        if field.is_hidden || self.fields.last().is_some_and(|field| field.is_in_code) {
            return None;
        }
        let link = if self.link == LinkId::NONE { field.link } else { self.link };
        let key = (format, self.paragraph_format, link, field.is_page_number);
        *self.style_ids.entry(key).or_insert_with(|| {
            let run = self.source.format(format);
            let paragraph = &self.source.format(self.paragraph_format).style;
            if run.is_hidden(paragraph) {
                return None;
            }
            let mut style = self.source.styles.appearance(run, paragraph);
            style.link = Some(self.source.links[link.position()].address.clone())
                .filter(|link| !link.is_empty());
            style.page_number = field.is_page_number;
            Some(self.builder.style(style))
        })
    }

    fn run(&mut self, run: Element<'_>) -> Result<()> {
        let format = self.format(run.child(Tag::RunProperties), false);
        let first = self.tokens.len();
        for child in run.children() {
            self.run_content(child, format)?;
        }
        for token in &mut self.tokens[first..] {
            token.format = format;
        }
        Ok(())
    }

    fn run_content(&mut self, element: Element<'_>, format: FormatId) -> Result<()> {
        match element.tag() {
            Tag::RunProperties | Tag::Hint => {}
            Tag::Text | Tag::DeletedText => self.text(element, format),
            Tag::Instruction | Tag::DeletedInstruction => {
                self.field_code(&self.spaced_text(element), element.id)
            }
            Tag::FieldCharacter => self.field_character(element, format),
            Tag::Tab => self.character(element, format, "\t", 0),
            Tag::NoBreakHyphen => self.character(element, format, "\u{2011}", 0),
            Tag::SoftHyphen => self.character(element, format, "\u{AD}", 0),
            Tag::Break => match element.attribute("w:type").filter(|kind| kind != "textWrapping") {
                Some(kind) => self.character(element, format, "\u{C}", digest(&kind)),
                None => self.character(element, format, "\n", 0),
            },
            Tag::Symbol => {
                let font = element.attribute("w:font").unwrap_or_default().to_lowercase();
                let code = element.attribute("w:char").unwrap_or_default();
                let shown = u32::from_str_radix(&code, 16)
                    .ok()
                    .and_then(|code| onediff_model::symbol_character(&font, code));
                let key = digest(&(font + &code.to_uppercase()));
                self.character(
                    element,
                    format,
                    shown.unwrap_or('\u{FFFD}').encode_utf8(&mut [0; 4]),
                    key,
                );
            }
            Tag::NoteReference => self.note(element, format)?,
            Tag::CommentReference => {
                self.push_empty(Kind::CommentReference, element.id).is_code = false
            }
            Tag::Drawing | Tag::Alternatives if element.subtree().any(is_shape) => {
                self.drawing(element, format)?
            }
            Tag::Ruby => {
                // The guide text is shown after its base, as a browser without ruby would.
                let part = |name: &str| element.named(name).map(text_within).unwrap_or_default();
                let text = format!("{}({})", part("w:rubyBase"), part("w:rt"));
                self.character(element, format, &text, digest(&text));
            }
            _ => {
                let text = text_within(element.child(Tag::Fallback).unwrap_or(element));
                self.character(element, format, &text, digest(&[element.name(), &text].concat()));
            }
        }
        Ok(())
    }

    /// Without `xml:space="preserve"`, Word drops the white space at both ends.
    fn spaced_text<'a>(&self, element: Element<'a>) -> Cow<'a, str> {
        let text = element.text();
        let preserves = |element: Element<'_>| element.start_tag().contains("preserve");
        if text.trim_matches(XML_SPACE).len() == text.len()
            || preserves(element)
            || preserves(self.part().xml.root())
        {
            return text;
        }
        Cow::Owned(text.trim_matches(XML_SPACE).to_owned())
    }

    fn text(&mut self, element: Element<'_>, format: FormatId) {
        let text = self.spaced_text(element);
        if text.is_empty() {
            return;
        }
        let Some(style) = self.visible_style(format) else {
            return self.unprinted(element, format, &text, xxh3_64(text.as_bytes()));
        };
        let visibility = self.visibility(element, format);
        let words = text.trim();
        if visibility == Visibility::Shown || words.is_empty() {
            return self.visible_text(element, &text, style);
        }
        // The spaces around unseen words still part their neighbours.
        let start = text.len() - text.trim_start().len();
        self.visible_text(element, &text[..start], style);
        self.push_blended(element, words, visibility);
        self.visible_text(element, &text[start + words.len()..], style);
    }

    /// Adds run content that is hidden, is part of a field's code, or has no characters.
    fn unprinted(&mut self, element: Element<'_>, format: FormatId, text: &str, key: u64) {
        let is_in_code =
            self.fields.last().is_some_and(|field| field.is_in_code || field.result.is_hidden);
        if self.is_hidden(format) && !is_in_code && !text.is_empty() {
            self.push_unseen(element, text, key);
        } else {
            self.push_empty(Kind::Hidden, element.id).key = key;
        }
    }

    fn visible_text(&mut self, element: Element<'_>, text: &str, style: StyleId) {
        // The sign for an object starts with 0xEF in UTF-8.
        if memchr::memchr3(b'\n', b'\r', 0xEF, text.as_bytes()).is_none() {
            return self.push_text(element, text, style, 0);
        }
        for piece in text.replace("\r\n", "\n").split_inclusive(['\n', '\r', OBJECT]) {
            let plain = piece.trim_end_matches(['\n', '\r', OBJECT]);
            self.push_text(element, plain, style, 0);
            // Word shows a line feed in text as a space.
            for c in piece[plain.len()..].chars() {
                let stand_in = if c == OBJECT { "\u{FFFD}" } else { " " };
                self.push_text(element, stand_in, style, c.into());
            }
        }
    }

    fn push_text(&mut self, element: Element<'_>, text: &str, style: StyleId, key: u64) {
        let start = self.builder.push(text, style).start;
        if !text.is_empty() {
            self.push(Kind::Text, start, element.id).key = key;
        }
    }

    fn character(&mut self, element: Element<'_>, format: FormatId, text: &str, key: u64) {
        match self.visible_style(format).filter(|_| !text.is_empty()) {
            Some(style) => {
                let start = self.builder.push(text, style).start;
                self.push(Kind::Character, start, element.id).key = key;
            }
            None => self.unprinted(element, format, text, key ^ xxh3_64(text.as_bytes())),
        }
    }
}

/// A `w:pict` that only defines a shape type draws nothing.
fn is_shape(element: Element<'_>) -> bool {
    element.tag() == Tag::Drawing
        && (element.name() != "w:pict"
            || element.children().any(|child| child.local_name() != "shapetype"))
}

fn text_within(element: Element<'_>) -> String {
    element.descendants(Tag::Text).map(Element::text).collect()
}

fn digest(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}
