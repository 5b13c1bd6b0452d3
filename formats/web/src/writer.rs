//! Gathers a page's words into paragraphs, with white space as a browser shows it.

use onediff_model::{Block, Builder, Formatting, Label, Object, Structure, Style};
use unicode_normalization::UnicodeNormalization;

pub(crate) struct Writer {
    pub builder: Builder,
    /// What the next paragraph opens with.
    pub label: String,
    pub level: Option<u8>,
    pub heading: Option<u8>,
    is_open: bool,
    /// The space or the line break that is written if more words follow.
    gap: &'static str,
}

impl Writer {
    pub fn new() -> Self {
        let builder = Builder::new(Structure::Stated, Formatting::Emphasis);
        Writer {
            builder,
            label: String::new(),
            level: None,
            heading: None,
            is_open: false,
            gap: "",
        }
    }

    fn begin(&mut self, style: &Style) {
        if self.is_open {
            let style = self.builder.style(style.clone());
            self.builder.push(self.gap, style);
        } else {
            let label = std::mem::take(&mut self.label);
            let level = self.level.filter(|_| !label.is_empty());
            self.builder.open_block(Block {
                label: Label::Generated(&label),
                level,
                heading: self.heading,
                ..Block::default()
            });
        }
        (self.is_open, self.gap) = (true, "");
    }

    pub fn end_paragraph(&mut self) {
        if std::mem::take(&mut self.is_open) {
            self.builder.close();
        }
    }

    /// Two breaks in a row leave an empty line, which is how some pages part their paragraphs.
    pub fn break_line(&mut self) {
        if self.gap == "\n" {
            self.end_paragraph();
        }
        self.gap = "\n";
    }

    pub fn text(&mut self, text: &str, style: &Style) {
        let words: Vec<&str> = text.split_ascii_whitespace().collect();
        if text.starts_with(|c: char| c.is_ascii_whitespace()) && self.gap.is_empty() {
            self.gap = " ";
        }
        // A paragraph of one hard space is an empty line.
        if words.is_empty() || !self.is_open && text.trim().is_empty() {
            return;
        }
        self.begin(style);
        let id = self.builder.style(style.clone());
        self.builder.push(&words.join(" ").nfc().collect::<String>(), id);
        self.gap = if text.ends_with(|c: char| c.is_ascii_whitespace()) { " " } else { "" };
    }

    /// Gives its offset.
    pub fn object(&mut self, object: Object, style: &Style) -> usize {
        self.begin(style);
        let id = self.builder.style(style.clone());
        self.builder.push_object(object, id).start
    }
}
