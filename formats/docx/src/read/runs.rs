//! The content of a paragraph: runs, links and inline wrappers.

use std::borrow::Cow;

use onediff_model::{Aspect, LAYOUT, Limit, OBJECT, OPTIONAL_HYPHEN, Style, StyleId};
use xxhash_rust::xxh3::xxh3_64;

use super::colours::faintness;
use super::reader::{Reader, ResultStyle, Wrapping};
use crate::error::Result;
use crate::formatting::{hex_character, is_private_sign, remaining_attributes, sign, symbol_font};
use crate::shown::{is_silent, shown_branch};
use crate::source::{FormatId, Kind, Link, LinkId, Visibility};
use crate::xml::{Element, Tag};

const XML_SPACE: [char; 4] = [' ', '\t', '\r', '\n'];

impl Reader {
    pub(super) fn inline(&mut self, parent: Element<'_>) -> Result<()> {
        for child in parent.children() {
            match child.tag() {
                Tag::Run => self.run(child)?,
                // Some generators leave out the run around these, and Word does not mind.
                Tag::Break | Tag::Tab => self.run_content(child, FormatId::PLAIN)?,
                Tag::Hyperlink => self.hyperlink(child)?,
                Tag::SimpleField => self.simple_field(child)?,
                Tag::Equation => self.equation(child),
                // Word has dropped smart tags on opening a file since 2010.
                Tag::Wrapper if child.name() == "w:smartTag" => self.inline(child)?,
                Tag::Control | Tag::Wrapper => self.wrapper(child, true, Self::inline)?,
                Tag::Alternatives => {
                    if let Some(choice) = shown_branch(child) {
                        self.inline(choice)?;
                    }
                }
                Tag::Hint => {}
                tag if tag.is_properties() => {}
                _ => self.marker(child, true)?,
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
        let around = self.surroundings()?;
        let key = (format, self.run_context, around, self.wrapping, self.ground);
        if let Some(&known) = self.style_ids.get(&key) {
            return known;
        }
        let id = match self.is_for_proof {
            true => (!self.is_hidden(format)).then_some(StyleId::PLAIN),
            false => self.look_of_words(format).map(|style| self.builder.style(style)),
        };
        self.style_ids.insert(key, id);
        id
    }

    fn look_of_words(&mut self, format: FormatId) -> Option<Style> {
        let mut style = self.visible_look(format)?;
        let ink = self.ink(format);
        style.aspects.extend(self.is_faint(ink).then(faintness));
        Some(style)
    }

    /// What the fields and the link around make of text here; none within a field's code.
    fn surroundings(&self) -> Option<ResultStyle> {
        let mut around = self.fields.last().map(|field| field.result).unwrap_or_default();
        if around.is_hidden || self.fields.last().is_some_and(|field| field.is_in_code) {
            return None;
        }
        if self.link != LinkId::NONE {
            around.link = self.link;
        }
        Some(around)
    }

    /// How words or an object of this run format look here, whatever their ground.
    pub(super) fn visible_look(&self, format: FormatId) -> Option<Style> {
        let around = self.surroundings()?;
        let run = self.source.format(format);
        let paragraph = &self.source.format(self.paragraph_format).style;
        if run.is_hidden(paragraph) {
            return None;
        }
        let mut style = self.source.styles.appearance(run, paragraph);
        style.details.extend(remaining_attributes(&[&run.direct, &run.style.run, &paragraph.run]));
        let address = &self.source.links[around.link.position()].address;
        style.link = (!address.is_empty()).then(|| address.clone());
        style.page_number = around.is_page_number;
        style.aspects.extend(self.field_aspects.get(&around.code).into_iter().flatten().cloned());
        style.target = around.target;
        let Wrapping { key, forced_direction, belies_tick, .. } = self.wrapping;
        style.aspects.extend((key != 0).then(|| Aspect::minor(LAYOUT, key)));
        style
            .aspects
            .extend(belies_tick.then(|| Aspect::substantive("setting of the check box", 0)));
        let direction = forced_direction.map(u64::from);
        style
            .aspects
            .extend(direction.map(|way| Aspect::substantive("direction of the letters", way)));
        Some(style)
    }

    /// The style of a sign from `font`. One that Unicode is not known to have is another in each
    /// font.
    fn sign_style(&mut self, format: FormatId, font: &str, shown: char) -> Option<StyleId> {
        let mut style = self.look_of_words(format)?;
        style.details.retain(|(name, _)| name != "font");
        if is_private_sign(shown) {
            style.aspects.push(Aspect::substantive("font of the sign", digest(font)));
        }
        Some(self.builder.style(style))
    }

    fn symbol(&mut self, element: Element<'_>, format: FormatId) {
        let font = element.attribute("w:font").unwrap_or_default().to_lowercase();
        let code = element.attribute("w:char").unwrap_or_default();
        let stated = hex_character(&code).filter(|c| !c.is_control());
        let shown =
            stated.map_or('\u{FFFD}', |c| symbol_font(&font).map_or(c, |font| sign(font, c)));
        let key = digest(&[&*font, &code.to_uppercase()].concat());
        let style = self.sign_style(format, &font, shown);
        self.styled_character(element, format, style, shown.encode_utf8(&mut [0; 4]), key);
    }

    /// Adds text in a font of signs, each with the character that the file has for it.
    fn signs(
        &mut self,
        element: Element<'_>,
        format: FormatId,
        font: &str,
        text: &str,
        style: StyleId,
    ) {
        let mut styles = [None; 2];
        for c in text.chars() {
            let shown = sign(font, c);
            if shown == c && !is_private_sign(c) {
                self.visible_text(element, c.encode_utf8(&mut [0; 4]), style);
                continue;
            }
            let known = &mut styles[usize::from(is_private_sign(shown))];
            let style =
                *known.get_or_insert_with(|| self.sign_style(format, font, shown).unwrap_or(style));
            self.push_text(element, shown.encode_utf8(&mut [0; 4]), style, c.into());
        }
    }

    fn run(&mut self, run: Element<'_>) -> Result<()> {
        let format = self.format(run.child(Tag::RunProperties), false);
        let first = self.tokens.len();
        let start = self.builder.offset();
        for child in run.children() {
            self.run_content(child, format)?;
        }
        if self.wrapping.is_leftward || self.has_leftward_format && self.is_leftward(format) {
            match self.leftward.last_mut().filter(|last| last.end == start) {
                Some(last) => last.end = self.builder.offset(),
                None => self.leftward.push(start..self.builder.offset()),
            }
        }
        for token in &mut self.tokens[first..] {
            token.format = format;
        }
        Ok(())
    }

    fn is_leftward(&self, format: FormatId) -> bool {
        let paragraph = &self.source.format(self.paragraph_format).style;
        self.source.format(format).run_value("rtl.val", paragraph) != "0"
    }

    fn run_content(&mut self, element: Element<'_>, format: FormatId) -> Result<()> {
        match element.tag() {
            Tag::RunProperties | Tag::Hint => {}
            Tag::Text | Tag::DeletedText => self.text(element, format),
            Tag::Instruction | Tag::DeletedInstruction => {
                self.field_code(&self.spaced_text(element), element.id)
            }
            Tag::FieldCharacter => {
                self.field_character(element, format);
                let most = self.source.package.limits.depth;
                Limit::Depth.check(self.fields.len(), most, "fields within each other")?;
            }
            Tag::Tab => self.character(element, format, "\t", 0),
            Tag::NoBreakHyphen => self.character(element, format, "\u{2011}", 0),
            Tag::SoftHyphen => self.character(element, format, "\u{AD}", 0),
            Tag::Break => match element.attribute("w:type").filter(|kind| kind != "textWrapping") {
                Some(kind) => self.character(element, format, "\u{C}", digest(&kind)),
                None => self.character(element, format, "\n", 0),
            },
            Tag::Symbol => self.symbol(element, format),
            Tag::NoteReference => self.note(element, format)?,
            Tag::CommentReference => {
                self.push_empty(Kind::CommentReference, element.id).is_code = false
            }
            Tag::Drawing | Tag::Alternatives if element.subtree().any(is_shape) => {
                self.drawing(element, format)?
            }
            Tag::Ruby => self.ruby(element, format),
            Tag::Alternatives => {
                match shown_branch(element).map_or(Some(String::new()), branch_text) {
                    Some(text) => self.character(
                        element,
                        format,
                        &text,
                        digest(&[element.name(), &text].concat()),
                    ),
                    None => self.residue_in_run(element, format)?,
                }
            }
            _ if is_silent(element) || element.tag() == Tag::Drawing => {
                self.character(element, format, "", digest(element.name()))
            }
            _ => self.residue_in_run(element, format)?,
        }
        Ok(())
    }

    /// The guide text is shown after its base, as a browser without ruby would.
    fn ruby(&mut self, ruby: Element<'_>, format: FormatId) {
        let [base, guide] = ["w:rubyBase", "w:rt"].map(|name| {
            let mut shown = String::new();
            for run in ruby.named(name).into_iter().flat_map(|part| part.descendants(Tag::Run)) {
                let format = self.format(run.child(Tag::RunProperties), false);
                let visibility = self.visibility(run, format);
                for text in run.descendants(Tag::Text) {
                    if self.is_hidden(format) || visibility != Visibility::Shown {
                        self.keep_unseen(&text.text(), visibility == Visibility::BlackedOut);
                        self.source.unseen_pieces.insert((self.part_index(), text.id));
                    } else {
                        shown.push_str(&text.text());
                    }
                }
            }
            shown
        });
        let text = format!("{base}({guide})");
        self.character(ruby, format, &text, digest(&text));
    }

    /// Without `xml:space="preserve"`, Word drops the white space at both ends.
    fn spaced_text<'a>(&self, element: Element<'a>) -> Cow<'a, str> {
        let text = element.text();
        let preserves = |element: Element<'_>| {
            let tag = element.start_tag();
            tag.ends_with("preserve\">") || tag.contains("preserve")
        };
        let is_spaced = text.starts_with(XML_SPACE) || text.ends_with(XML_SPACE);
        if !is_spaced || preserves(element) || preserves(self.part().xml.root()) {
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
        if visibility == Visibility::Shown {
            return match self.ink(format).symbol_font {
                Some(font) => self.signs(element, format, font, &text, style),
                None => self.visible_text(element, &text, style),
            };
        }
        let words = text.trim();
        if words.is_empty() {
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
        if let Some(field) = self.fields.last_mut().filter(|field| field.is_in_code) {
            field.whole_code.push_str(text);
        }
        let is_unseen = self.is_hidden(format) && !text.is_empty();
        if is_unseen && !is_in_code {
            return self.push_unseen(element, text, key);
        }
        let token = self.push_empty(Kind::Hidden, element.id);
        token.key = key;
        if is_unseen && element.tag() == Tag::Text {
            token.visibility = Visibility::Unprinted;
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
        let style = self.visible_style(format);
        self.styled_character(element, format, style, text, key);
    }

    fn styled_character(
        &mut self,
        element: Element<'_>,
        format: FormatId,
        style: Option<StyleId>,
        text: &str,
        key: u64,
    ) {
        let has_ink = text.contains(|c: char| !c.is_whitespace() && c != OPTIONAL_HYPHEN);
        match style.filter(|_| !text.is_empty()) {
            Some(_) if has_ink && self.visibility(element, format) != Visibility::Shown => {
                self.push_unseen(element, text, key ^ xxh3_64(text.as_bytes()))
            }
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

/// The characters of a branch of alternatives in a run; none if it holds anything else.
fn branch_text(branch: Element<'_>) -> Option<String> {
    let pieces = branch.children().map(|child| match child.name() {
        "w:t" => Some(child.text().into_owned()),
        "w16se:symEx" => hex_character(&child.attribute("w16se:char")?)
            .filter(|c| !c.is_control())
            .map(String::from),
        _ => None,
    });
    pieces.collect()
}

fn digest(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}
