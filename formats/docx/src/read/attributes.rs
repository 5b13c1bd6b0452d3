//! The attributes of paragraphs, and those of the body, which stand for the document as a whole.

use std::sync::Arc;

use onediff_model::{
    Attributes, AttributesId, BELONGS_TO, DARK_PAGE, LABEL_LOOK, LAST_ITEM, NodeId, OWN_EVEN_PAGES,
    OWN_FIRST_PAGE, TAB_STOPS, WHOLE_LIST, typed_label,
};
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::Xxh3;

use super::colours::is_deep;
use super::digests::references;
use super::indents::Indents;
use super::reader::Reader;
use super::sections::page_setup;
use crate::error::Result;
use crate::formatting::{
    Properties, add_layout, is_private_sign, present, properties, remaining_attributes,
};
use crate::package::key;
use crate::source::{FormatId, NoteKind};
use crate::xml::{Element, Tag};

/// In points. Indents that differ by less than this look level.
const LEVEL_INDENT: f64 = 3.0;

/// The round and the square bullet of the Symbol and Wingdings fonts.
const USUAL_BULLETS: [char; 2] = ['\u{F0B7}', '\u{F0A7}'];

/// The settings that move words on the page. The rest are for the editor.
const LAYOUT_SETTINGS: [&str; 5] =
    ["autoHyphenation", "defaultTabStop", "gutterAtTop", "mirrorMargins", "bookFoldPrinting"];

impl Reader {
    /// Of a paragraph, by its own format and that of its mark.
    pub(super) fn paragraph_attributes(
        &mut self,
        [format, mark]: [FormatId; 2],
        belongs_to: Option<&'static str>,
    ) -> AttributesId {
        if self.is_for_proof {
            return AttributesId::default();
        }
        if let Some(&known) = self.attribute_ids.get(&([format, mark], belongs_to)) {
            return known;
        }
        let look = self.source.format(format);
        let mut attributes = look.paragraph_attributes();
        attributes.extend(remaining_attributes(&[&look.direct, &look.style.paragraph]));
        let fill = look.paragraph_value("shd.fill").filter(|fill| *fill != "ffffff");

        attributes.extend(present([
            ("shading", fill.map(|fill| format!("#{fill}"))),
            (BELONGS_TO, belongs_to.map(str::to_owned)),
        ]));
        let own = look.element();
        add_layout(&mut attributes, "mark", &self.source.format(mark).direct);
        if let Some(section) = own.and_then(|own| own.child(Tag::Section)) {
            attributes.push(("section break".to_owned(), page_setup(section)));
            add_section(&mut attributes, section);
        }
        let numbering = self.source.numbering.clone();
        if let Some(level) =
            numbering.place(look).and_then(|(id, depth)| numbering.level_element(id, depth))
        {
            add_level(&mut attributes, level);
            self.picture_bullets
                .extend(level.named("w:lvlPicBulletId").and_then(|id| id.number("w:val")));
        }
        let id = self.builder.attributes(attributes);
        self.attribute_ids.insert(([format, mark], belongs_to), id);
        id
    }

    pub(super) fn indents(&mut self, format: FormatId) -> Arc<Indents> {
        let source = &self.source;
        let new = || Arc::new(Indents::new(source.format(format), &source.numbering));
        self.indents.entry(format).or_insert_with(new).clone()
    }

    /// Notes where the tabs of the paragraph that began at `start` lead, if it has any.
    pub(super) fn note_tab_stops(&mut self, node: NodeId, start: usize) {
        if self.is_for_proof {
            return;
        }
        let indents = self.indents(self.paragraph_format);
        if !indents.tab_stops.is_empty() && self.builder.text()[start..].contains('\t') {
            let stops: Vec<_> = indents.tab_stops.iter().map(|stop| format!("{stop:.0}")).collect();
            self.builder.add_attribute(node, TAB_STOPS, &stops.join(" "));
        }
    }

    /// Notes what the indent of the paragraph that began at `start` ties it to, if it follows an
    /// indented item of a list and has no label itself.
    pub(super) fn tie_to_list(
        &mut self,
        node: NodeId,
        [format, mark]: [FormatId; 2],
        start: usize,
        has_label: bool,
    ) {
        let indent = self.indents(format).left;
        let text = &self.builder.text()[start..];
        if indent <= LEVEL_INDENT && self.item_indent.is_none()
            || !has_label && text.trim().is_empty()
        {
            return;
        }
        if has_label || typed_label(text).is_some() {
            self.item_indent = (indent > LEVEL_INDENT).then_some(indent);
        } else if let Some(item) = self.item_indent.take()
            // One that opens a sentence of its own goes on with neither.
            && !text.trim_start().starts_with(char::is_uppercase)
        {
            let is_level = indent >= item - LEVEL_INDENT;
            let belongs_to = if is_level { LAST_ITEM } else { WHOLE_LIST };
            let attributes = self.paragraph_attributes([format, mark], Some(belongs_to));
            self.builder.set_attributes(node, attributes);
        }
    }

    /// The last section, the page colour, how notes are numbered, and the fonts that the file
    /// brings.
    pub(super) fn set_body_attributes(&mut self) -> Result<()> {
        let main = self.source.parts[0].xml.clone();
        let colour = main.root().named("w:background").and_then(|page| page.attribute("w:color"));
        let colour = colour
            .map(|colour| colour.to_lowercase())
            .filter(|colour| colour != "ffffff" && colour != "auto");
        let [footnotes, endnotes] =
            NoteKind::BOTH.map(|kind| self.notes[kind as usize].unusual_start.clone());
        let mut attributes = present([
            ("page colour", colour.map(|colour| format!("#{colour}"))),
            (DARK_PAGE, is_deep(self.page_colour).then(|| "on".to_owned())),
            (OWN_EVEN_PAGES, self.source.has_even_pages.then(|| "on".to_owned())),
            ("first footnote number", footnotes),
            ("first endnote number", endnotes),
            ("embedded fonts", self.embedded_fonts()?),
        ]);
        if let Some(section) =
            main.root().child(Tag::Body).and_then(|body| body.child(Tag::Section))
        {
            add_section(&mut attributes, section);
        }
        let mut settings = Properties::new();
        for setting in self.settings.iter().flat_map(|xml| xml.root().children()) {
            if LAYOUT_SETTINGS.contains(&setting.local_name()) {
                let value = setting.attribute("w:val").unwrap_or("1".into());
                settings.insert(setting.local_name(), &value);
            }
        }
        add_layout(&mut attributes, "setting", &settings);
        let attributes = self.builder.attributes(attributes);
        self.builder.set_attributes(NodeId::BODY, attributes);
        Ok(())
    }

    /// A short digest of them. The first bytes of each are scrambled anew at every save (ECMA-376
    /// Part 1, 17.8.1).
    fn embedded_fonts(&mut self) -> Result<Option<String>> {
        const SCRAMBLED_BYTES: usize = 32;
        let package = &self.source.package;
        let Some(name) = self.source.parts[0].relationships.part_of_kind("fontTable") else {
            return Ok(None);
        };
        let Ok(relationships) = package.relationships(&name) else { return Ok(None) };
        if relationships.iter().next().is_none() {
            return Ok(None);
        }
        let Ok(Some(table)) = package.xml(&name) else { return Ok(None) };
        let ids = table.root().subtree().flat_map(references);
        let mut seen = FxHashSet::default();
        let mut digest = Xxh3::new();
        for font in ids
            .filter_map(|id| relationships.part_with_id(&id))
            .filter(|font| seen.insert(key(font)))
        {
            let bytes = package.bytes(&font).ok().flatten().unwrap_or_default();
            digest.update(bytes.get(SCRAMBLED_BYTES..).unwrap_or_default());
        }
        Ok(Some(format!("set {:06x}", digest.digest() >> 40)))
    }
}

fn add_section(attributes: &mut Attributes, section: Element<'_>) {
    attributes
        .extend(present([(OWN_FIRST_PAGE, section.is_on("w:titlePg").then(|| "on".to_owned()))]));
    let mut settings = properties(Some(section));
    // The model has the direction of a paragraph, but not that of a section's columns.
    if let Some(direction) = settings.get("bidi.val").map(str::to_owned) {
        settings.remove("bidi.val");
        settings.insert("cols.bidi", &direction);
    }
    for (name, value) in remaining_attributes(&[&settings]) {
        match attributes.iter_mut().find(|(known, _)| *known == name) {
            Some((_, known)) => known.extend(["; section ", &value]),
            None => attributes.push((name, value)),
        }
    }
}

/// Adds how a list's level sets its labels.
fn add_level(attributes: &mut Attributes, level: Element<'_>) {
    let look = properties(level.child(Tag::RunProperties));
    let is_on = |name: &str| look.get(name).is_some_and(|value| value != "0");
    let sign =
        level.value_of("w:lvlText").and_then(|text| text.chars().find(|&c| is_private_sign(c)));
    let is_struck = is_on("strike.val") || is_on("dstrike.val");
    let fate =
        if is_on("vanish.val") { Some("unseen") } else { is_struck.then_some("struck through") };
    attributes.extend(present([
        (LABEL_LOOK, fate.map(str::to_owned)),
        (
            "bullet",
            sign.filter(|sign| !USUAL_BULLETS.contains(sign))
                .map(|sign| format!("sign {:X}", u32::from(sign))),
        ),
    ]));
    add_layout(attributes, "label", &look);
    add_layout(attributes, "level", &properties(level.child(Tag::ParagraphProperties)));
}
