//! Words that no reader can see: hidden by their format, or the colour of what is behind them.

use onediff_model::{NodeKind, Span, WarningKind};
use xxhash_rust::xxh3::xxh3_64;

use super::Reader;
use super::floats::{Cover, Floats, has_backdrop_on_every_page};
use super::properties::{Properties, properties};
use crate::source::{Kind, Visibility};
use crate::xml::{Element, Tag};

/// Red, green and blue.
type Colour = [u8; 3];

const BLACK: Colour = [0; 3];
const WHITE: Colour = [u8::MAX; 3];
/// Colours whose channels are all this close cannot be told apart.
const ALIKE: u8 = 6;
/// Nor can any two whose channels are all below this: "Black, lighter 15%" is 0x26.
const DARK: u8 = 0x30;

/// What is behind some text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Ground {
    /// Whatever is behind the paragraph, cell or table around it; in the end, the page.
    #[default]
    Clear,
    Filled(Colour),
    /// A pattern, a shape or a table style, against which any text may show.
    Unknown,
}

impl Ground {
    fn or(self, behind: Ground) -> Ground {
        if self == Ground::Clear { behind } else { self }
    }

    /// The ground that the first layer with a `w:shd` gives.
    fn shaded<'p>(mut layers: impl Iterator<Item = &'p Properties>) -> Ground {
        let Some(layer) = layers.find(|layer| layer.keys().any(|name| name.starts_with("shd.")))
        else {
            return Ground::Clear;
        };
        let value = |name: &str| layer.get(name).map_or("0", String::as_str);
        match (value("shd.val"), colour(value("shd.fill"))) {
            ("solid", _) => Ground::Filled(colour(value("shd.color")).unwrap_or(BLACK)),
            ("clear" | "0", Some(fill)) => Ground::Filled(fill),
            ("clear" | "0", None) if value("shd.themeFill") == "0" => Ground::Clear,
            _ => Ground::Unknown,
        }
    }
}

/// How the runs of one format are painted in paragraphs of one format.
#[derive(Clone, Copy)]
pub(super) struct Ink {
    /// None where Word picks one that shows, or an outline makes any colour show.
    colour: Option<Colour>,
    /// Whether the colour only comes with the paragraph, and so may give way to a table style's.
    is_inherited: bool,
    ground: Ground,
}

/// Unseen words of one paragraph.
pub(super) struct Passage {
    /// The offset among the visible words at which it starts, and that at which it last went on.
    sites: Span,
    paragraph: (usize, usize),
    text: String,
    is_blacked_out: bool,
}

fn colour(hex: &str) -> Option<Colour> {
    let [_, red, green, blue] =
        u32::from_str_radix(hex, 16).ok().filter(|_| hex.len() == 6)?.to_be_bytes();
    Some([red, green, blue])
}

fn is_dark(colour: Colour) -> bool {
    colour.iter().all(|&channel| channel < DARK)
}

fn highlight(name: &str) -> Ground {
    match name {
        "0" => Ground::Clear,
        "black" => Ground::Filled(BLACK),
        "white" => Ground::Filled(WHITE),
        "red" => Ground::Filled([0xFF, 0, 0]),
        "green" => Ground::Filled([0, 0xFF, 0]),
        "blue" => Ground::Filled([0, 0, 0xFF]),
        "yellow" => Ground::Filled([0xFF, 0xFF, 0]),
        _ => Ground::Unknown,
    }
}

/// Whether a run property draws letters in a colour other than their own.
fn is_effect(name: &str, value: &str) -> bool {
    matches!(name, "outline.val" | "shadow.val" | "emboss.val" | "imprint.val") && value != "0"
        || name.contains("solidFill")
        || name.contains("gradFill")
}

/// Whether a drawing is switched off in the selection pane.
pub(super) fn is_hidden_drawing(drawing: Element<'_>) -> bool {
    let Some(frame) =
        drawing.subtree().find(|found| matches!(found.name(), "wp:docPr" | "v:shape"))
    else {
        return false;
    };
    frame.attribute("hidden").is_some_and(|value| !crate::xml::is_off(&value))
        || frame.attribute("style").is_some_and(|style| style.contains("visibility:hidden"))
}

impl Reader {
    /// The ground within a table or cell, given that around it.
    pub(super) fn ground_in(&self, element: Element<'_>) -> Ground {
        let own =
            element.child(Tag::CellProperties).or_else(|| element.child(Tag::TableProperties));
        let shaded =
            own.filter(|own| own.named("w:shd").is_some()).map(|own| properties(Some(own)));
        let has_shading = |element: Element<'_>| element.markup().contains("<w:shd");
        let style = own.and_then(|own| own.value_of("w:tblStyle"));
        let is_styled = style.is_some_and(|id| self.source.styles.lineage(&id).any(has_shading))
            || element.child(Tag::TableExceptions).is_some_and(has_shading);
        Ground::shaded(shaded.iter()).or(if is_styled { Ground::Unknown } else { self.ground })
    }

    fn ink(&mut self, format: u32) -> Ink {
        *self.inks.entry((format, self.paragraph_format)).or_insert_with(|| {
            let run = self.source.format(format);
            let paragraph = self.source.format(self.paragraph_format);
            let layers = [&run.direct, &run.style.run, &paragraph.style.run];
            let value = |name: &str| {
                layers.iter().find_map(|layer| layer.get(name)).map_or("0", String::as_str)
            };
            let marker = highlight(value("highlight.val"));
            // An automatic colour turns white on dark shading, but stays black under a highlight.
            let own = colour(value("color.val")).or((marker != Ground::Clear).then_some(BLACK));
            let has_effect =
                layers.iter().copied().flatten().any(|(name, value)| is_effect(name, value));
            Ink {
                colour: own.filter(|_| !has_effect),
                is_inherited: marker == Ground::Clear
                    && !layers[..2].iter().any(|layer| layer.contains_key("color.val")),
                ground: marker.or(Ground::shaded(layers.into_iter())).or(Ground::shaded(
                    [&paragraph.direct, &paragraph.style.paragraph].into_iter(),
                )),
            }
        })
    }

    /// Whether words of this run format can be told from their ground here.
    pub(super) fn visibility(&mut self, text: Element<'_>, format: u32) -> Visibility {
        if self.container_visibility != Visibility::Shown {
            return self.container_visibility;
        }
        let ink = self.ink(format);
        let is_overruled = ink.is_inherited && self.within == NodeKind::Cell;
        let Some(colour) = ink.colour.filter(|_| !is_overruled) else { return Visibility::Shown };
        let is_alike = |ground: Colour| (0..3).all(|at| ground[at].abs_diff(colour[at]) <= ALIKE);
        match ink.ground.or(self.ground) {
            Ground::Filled(ground) if is_dark(ground) && is_dark(colour) => Visibility::BlackedOut,
            Ground::Filled(ground) if is_alike(ground) => Visibility::Unseen,
            Ground::Clear if is_alike(WHITE) && !self.may_have_backdrop(text) => Visibility::Unseen,
            _ => Visibility::Shown,
        }
    }

    fn floats(&mut self) -> &Floats {
        let part = self.part_index();
        self.floats.entry(part).or_insert_with(|| Floats::new(self.source.parts[part].xml.root()))
    }

    /// Whether a shape may lie behind this text. Only a layout could tell for sure.
    fn may_have_backdrop(&mut self, text: Element<'_>) -> bool {
        let package = &self.source.package;
        *self.has_backdrop_on_every_page.get_or_insert_with(|| has_backdrop_on_every_page(package))
            || self.floats().has_backdrop_near(text.index)
    }

    /// What a black shape over a paragraph makes of its words.
    pub(super) fn visibility_of_paragraph(&mut self, paragraph: Element<'_>) -> Visibility {
        match self.floats().cover_of(paragraph) {
            Some(Cover::Whole) => return Visibility::BlackedOut,
            Some(Cover::Unsure) => {
                let message = "a black shape lies over the text. Words under it are still in the file, and are \
                               quoted like any others; delete them if they are meant to be redacted";
                self.warn(WarningKind::DocxCovered, message.to_owned());
            }
            None => {}
        }
        self.container_visibility
    }

    /// A cell that continues a vertical merge shows only the words of the cell that started it.
    pub(super) fn visibility_of_cell(&mut self, properties: Option<Element<'_>>) -> Visibility {
        let Some(merge) = properties.and_then(|own| own.named("w:vMerge")) else {
            return self.container_visibility;
        };
        let restarts = merge.attribute("w:val").is_some_and(|value| value == "restart");
        self.has_merge_above |= restarts;
        if self.has_merge_above && !restarts {
            Visibility::Unseen
        } else {
            self.container_visibility
        }
    }

    /// Whether runs of this format are hidden text, as Word calls it.
    pub(super) fn is_hidden(&self, format: u32) -> bool {
        self.source.format(format).is_hidden(&self.source.format(self.paragraph_format).style)
    }

    /// Adds the token for something that its format hides, and keeps its words for the hidden text.
    pub(super) fn push_unseen(&mut self, element: Element<'_>, words: &str, key: u64) {
        self.keep_unseen(words, false);
        let token = self.push_empty(Kind::Hidden, element.index);
        (token.key, token.visibility) = (key, Visibility::Unseen);
    }

    /// Adds the token for words that blend into their ground. They may be only a part of their `w:t`.
    pub(super) fn push_blended(
        &mut self,
        element: Element<'_>,
        words: &str,
        visibility: Visibility,
    ) {
        self.keep_unseen(words, visibility == Visibility::BlackedOut);
        self.source.blended_words.push(words.to_owned());
        let position = self.source.blended_words.len() as u32;
        let token = self.push_empty(Kind::Hidden, element.index);
        (token.key, token.visibility, token.extra) =
            (xxh3_64(words.as_bytes()), visibility, position);
    }

    pub(super) fn keep_unseen(&mut self, words: &str, is_blacked_out: bool) {
        if self.is_past_pages {
            return;
        }
        let site = self.builder.offset();
        let paragraph = (self.story, self.paragraph_start);
        match self.unseen.last_mut() {
            Some(last) if (last.paragraph, last.is_blacked_out) == (paragraph, is_blacked_out) => {
                last.text.extend((last.sites.end < site).then_some(' '));
                last.text.push_str(words);
                last.sites.end = site;
            }
            _ => self.unseen.push(Passage {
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
    for found in element.subtree() {
        match found.tag() {
            Tag::Text => words.push_str(&found.text()),
            Tag::Paragraph | Tag::Tab | Tag::Break => words.push(' '),
            _ => {}
        }
    }
    words + " "
}
