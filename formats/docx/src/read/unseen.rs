//! Words that no reader can see: hidden by their format, or the colour of what is behind them.

use onediff_model::{NodeKind, WarningKind};
use xxhash_rust::xxh3::xxh3_64;

use super::colours::{Ground, Ink, WHITE, is_alike, is_dark, is_faint_on};
use super::floats::{Cover, Floats, has_backdrop_on_every_page};
use super::reader::{Reader, UnseenPassage};

use crate::source::{Detail, FormatId, Kind, Visibility};
use crate::xml::{Element, Tag};

/// In twips. Letters that are fitted into no more than this each are strokes.
const MINUTE_LETTER: usize = 25;

/// Whether a drawing is switched off in the selection pane.
pub(super) fn is_hidden_drawing(drawing: Element<'_>) -> bool {
    let Some(frame) =
        drawing.subtree().find(|inner| matches!(inner.name(), "wp:docPr" | "v:shape"))
    else {
        return false;
    };
    frame.has_flag("hidden")
        || frame.attribute("style").is_some_and(|style| style.contains("visibility:hidden"))
}

impl Reader {
    pub(super) fn ink(&mut self, format: FormatId) -> Ink {
        *self.inks.entry((format, self.run_context)).or_insert_with(|| {
            Ink::new(
                self.source.format(format),
                &self.source.format(self.paragraph_format).style,
                self.run_context,
                &self.source.styles,
            )
        })
    }

    /// Whether words of this run format can be told from their ground here.
    pub(super) fn visibility(&mut self, text: Element<'_>, format: FormatId) -> Visibility {
        let ink = self.ink(format);
        let is_squeezed = ink.fitted_width.is_some_and(|twips| {
            twips as usize <= MINUTE_LETTER * text.text().trim().chars().count()
        });
        if is_squeezed { Visibility::Unseen } else { self.visibility_of_ink(text, ink) }
    }

    /// Whether words in this ink may be hard to read here. A ground that is not known counts as
    /// the page.
    pub(super) fn is_faint(&self, ink: Ink) -> bool {
        let ground = match ink.ground.or(self.ground) {
            Ground::Filled(ground) => ground,
            _ => self.page_colour,
        };
        ink.is_faint || ink.colour.is_some_and(|colour| is_faint_on(ground, colour))
    }

    pub(super) fn visibility_of_ink(&mut self, text: Element<'_>, ink: Ink) -> Visibility {
        if self.container_visibility != Visibility::Shown {
            return self.container_visibility;
        }
        if ink.is_unseen {
            return Visibility::Unseen;
        }
        let Some(colour) = ink.colour else { return Visibility::Shown };
        match ink.ground.or(self.ground) {
            Ground::Filled(ground) if is_dark(ground) && is_dark(colour) => Visibility::BlackedOut,
            Ground::Filled(ground) if is_alike(ground, colour) => Visibility::Unseen,
            Ground::Clear if is_alike(WHITE, colour) && !self.may_have_backdrop(text) => {
                Visibility::Unseen
            }
            _ => Visibility::Shown,
        }
    }

    pub(super) fn floats(&mut self) -> &Floats {
        let part = self.part_index();
        self.floats.entry(part).or_insert_with(|| Floats::new(self.source.parts[part].xml.root()))
    }

    /// Whether a shape may lie behind this text. Only a layout could tell for sure.
    fn may_have_backdrop(&mut self, text: Element<'_>) -> bool {
        let package = &self.source.package;
        *self.has_backdrop_on_every_page.get_or_insert_with(|| has_backdrop_on_every_page(package))
            || self.floats().has_backdrop_near(text.id)
    }

    /// What a solid shape over a paragraph makes of its words.
    pub(super) fn visibility_of_paragraph(&mut self, paragraph: Element<'_>) -> Visibility {
        match self.floats().cover_of(paragraph) {
            Some(Cover::Whole) => return Visibility::BlackedOut,
            Some(Cover::Blank) => return Visibility::Unseen,
            Some(Cover::Unsure) => {
                let message = "a black shape lies over the text. Words under it are still in the \
                    file, and are quoted like any others; delete them if they are \
                    meant to be redacted";
                self.warn(WarningKind::DocxCovered, message.to_owned());
            }
            None => {}
        }
        self.container_visibility
    }

    /// Whether runs of this format are hidden text, as Word calls it.
    pub(super) fn is_hidden(&self, format: FormatId) -> bool {
        self.source.format(format).is_hidden(&self.source.format(self.paragraph_format).style)
    }

    /// Adds the token for something that its format hides, and keeps its words for the hidden text.
    pub(super) fn push_unseen(&mut self, element: Element<'_>, words: &str, key: u64) {
        self.keep_unseen(words, false);
        let token = self.push_empty(Kind::Hidden, element.id);
        token.key = key;
        token.visibility = Visibility::Unseen;
    }

    /// Adds the token for words that blend into their ground. They may be only a part of their
    /// `w:t`.
    pub(super) fn push_blended(
        &mut self,
        element: Element<'_>,
        words: &str,
        visibility: Visibility,
    ) {
        self.keep_unseen(words, visibility == Visibility::BlackedOut);
        let position = self.source.blended_words.len() as u32;
        self.source.blended_words.push(words.to_owned());
        let token = self.push_empty(Kind::Hidden, element.id);
        token.key = xxh3_64(words.as_bytes());
        token.visibility = visibility;
        token.detail = Detail::BlendedWords(position);
    }

    pub(super) fn keep_unseen(&mut self, words: &str, is_blacked_out: bool) {
        if self.is_past_pages {
            return;
        }
        let site = self.builder.offset();
        let paragraph = (self.story, self.paragraph_start);
        match self.unseen.last_mut() {
            Some(last) if (last.paragraph, last.is_blacked_out) == (paragraph, is_blacked_out) => {
                if last.sites.end < site {
                    last.text.push(' ');
                }
                last.text.push_str(words);
                last.sites.end = site;
            }
            _ => self.unseen.push(UnseenPassage {
                sites: site..site,
                paragraph,
                text: words.to_owned(),
                is_blacked_out,
            }),
        }
    }

    /// Adds the story of hidden text. The writer has no need of it, so the source does not list it.
    pub(super) fn add_hidden_text(&mut self) {
        self.unseen.retain(|passage| passage.text.contains(char::is_alphanumeric));
        self.source.hidden_passages = self.unseen.len();
        if !self.unseen.is_empty() {
            self.builder.story(NodeKind::Hidden, None, Vec::new());
        }
        for passage in &self.unseen {
            let words: Vec<&str> = passage.text.split_whitespace().collect();
            self.builder.site(passage.sites.start);
            self.builder.hidden_paragraph(&words.join(" "), passage.is_blacked_out);
        }
    }
}

/// The words of all paragraphs within an element.
pub(super) fn words_within(element: Element<'_>) -> String {
    let mut words = String::new();
    for inner in element.subtree() {
        match inner.tag() {
            Tag::Text => words.push_str(&inner.text()),
            Tag::Paragraph | Tag::Tab | Tag::Break => words.push(' '),
            _ => {}
        }
    }
    words + " "
}
