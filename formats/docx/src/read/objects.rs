//! What stands in the text as one object: pictures, shapes, text boxes, equations and note references.

use std::sync::Arc;

use onediff_model::{NodeKind, Object, ObjectKind, StyleId, Thumbnail, ThumbnailSource};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{Xxh3, xxh3_64, xxh3_128};

use super::Reader;
use super::numerals::numeral;
use super::unseen::{is_hidden_drawing, words_within};
use crate::error::Result;
use crate::package::{Package, is_xml};
use crate::shown::{self, Crop};
use crate::source::Kind;
use crate::xml::{Element, Tag};

/// Those of a part that the text refers to.
#[derive(Clone, Copy, Default)]
pub(super) struct Digests {
    pub whole: u128,
    /// Without a picture's metadata.
    shown: u128,
}

/// Footnotes and endnotes.
#[derive(Default)]
pub(super) struct NoteIndex([Notes; 2]);

#[derive(Default)]
struct Notes {
    /// The part, and by id the notes in it that no reference has claimed yet.
    unread: Option<(usize, FxHashMap<String, u32>)>,
    count: i64,
    format: String,
}

impl Reader {
    fn push_object(
        &mut self,
        kind: Kind,
        element: Element<'_>,
        object: Object,
        style: StyleId,
        first_story: usize,
    ) {
        let (key, stories) =
            (object.digest as u64, first_story as u32..self.source.stories.len() as u32);
        let start = self.builder.push_object(object, style).start;
        let token = self.push(kind, start, element.index);
        (token.key, token.stories) = (key, stories);
    }

    pub(super) fn note(&mut self, reference: Element<'_>, format: u32) -> Result<()> {
        let kind = if reference.name() == "w:endnoteReference" {
            NodeKind::Endnote
        } else {
            NodeKind::Footnote
        };
        let (which, first_story) =
            (usize::from(kind == NodeKind::Endnote), self.source.stories.len());
        if self.notes.0[which].unread.is_none() {
            self.notes.0[which] = self.index_notes(kind)?;
        }
        let notes = &mut self.notes.0[which];
        let id = reference.attribute("w:id").unwrap_or_default();
        let note =
            notes.unread.as_mut().and_then(|(part, unread)| Some((*part, unread.remove(&*id)?)));
        let mut object =
            Object::new(ObjectKind::NoteReference, xxh3_128(reference.name().as_bytes()));
        if reference.attribute("w:customMarkFollows").is_none_or(|value| crate::xml::is_off(&value))
        {
            notes.count += 1;
            object.printed = numeral(notes.count, &notes.format);
        }
        if self.is_hidden(format) {
            // A note whose reference is hidden is not printed either.
            let words = note
                .map(|(part, element)| words_within(self.source.parts[part].xml.element(element)));
            let words = words.unwrap_or_default();
            self.push_unseen(reference, &words, xxh3_64(words.as_bytes()));
            return Ok(());
        }
        if let Some((part, element)) = note {
            self.defer(kind, part, element, Some(self.builder.offset()));
        }
        let style = self.visible_style(format).unwrap_or_default();
        self.push_object(Kind::Note, reference, object, style, first_story);
        Ok(())
    }

    fn index_notes(&mut self, kind: NodeKind) -> Result<Notes> {
        let part = self.load_kind(&format!("{}s", kind.name()))?;
        let notes = part.into_iter().flat_map(|part| self.source.parts[part].xml.root().children());
        let unread = notes
            .filter_map(|note| Some((note.attribute("w:id")?.into_owned(), note.index)))
            .collect();
        let name = format!("w:{}Pr", kind.name());
        let section = self.source.parts[0]
            .xml
            .root()
            .child(Tag::Body)
            .and_then(|body| body.child(Tag::Section));
        let setting = |setting: &str| {
            let mut places =
                section.into_iter().chain(self.settings.as_ref().map(|xml| xml.root()));
            places.find_map(|place| Some(place.named(&name)?.value_of(setting)?.into_owned()))
        };
        let usual = if kind == NodeKind::Endnote { "lowerRoman" } else { "decimal" };
        Ok(Notes {
            unread: Some((part.unwrap_or(0), unread)),
            count: setting("w:numStart")
                .and_then(|start| start.parse::<i32>().ok())
                .map_or(0, |n| i64::from(n) - 1),
            format: setting("w:numFmt").unwrap_or(usual.to_owned()),
        })
    }

    /// Its digest covers structure and symbols, however the symbols were cut into runs.
    pub(super) fn equation(&mut self, equation: Element<'_>) {
        let (mut printed, mut spelled) = (String::new(), String::new());
        spell_equation(equation, &mut printed, &mut spelled);
        for run in equation.subtree().filter(|&found| shown::is_hidden_math(found)) {
            let texts = run.children().filter(|child| child.tag() == Tag::MathText);
            self.keep_unseen(&texts.map(Element::text).collect::<String>(), false);
        }
        let mut object = Object::new(ObjectKind::Equation, xxh3_128(spelled.as_bytes()));
        object.printed = printed;
        self.push_object(
            Kind::Equation,
            equation,
            object,
            StyleId::PLAIN,
            self.source.stories.len(),
        );
    }

    pub(super) fn drawing(&mut self, element: Element<'_>, format: u32) -> Result<()> {
        let shown = element
            .children()
            .next()
            .filter(|_| element.tag() == Tag::Alternatives)
            .unwrap_or(element);
        let is_unseen = self.is_hidden(format) || is_hidden_drawing(shown);
        let style = self.visible_style(format).filter(|_| !is_unseen);
        let (first_story, part) = (self.source.stories.len(), self.part().clone());
        let (mut content, mut frame) = (Xxh3::new(), Xxh3::new());
        // What stays of the references when the drawing is carried into another file.
        let mut carried = Xxh3::new();
        let is_cropped = shown.subtree().any(|found| Crop::of(found).is_some());
        let (mut kind, mut printed, mut pictures) = (ObjectKind::Other, String::new(), Vec::new());
        for found in shown.outline(|found| found.tag() == Tag::TextBox) {
            match found.name() {
                "w:txbxContent" if style.is_some() => {
                    self.defer(
                        NodeKind::TextBox,
                        self.part_index(),
                        found.index,
                        Some(self.builder.offset()),
                    );
                    content.update(b"text box");
                    carried.update(b"text box");
                }
                "w:txbxContent" => found
                    .subtree()
                    .filter(|t| t.tag() == Tag::Text)
                    .for_each(|t| content.update(t.inner().as_bytes())),
                "a:t" => printed.push_str(&found.text()),
                "v:textpath" => printed.push_str(&found.attribute("string").unwrap_or_default()),
                "a:srcRect" => {
                    found.attributes().for_each(|(_, value)| frame.update(value.as_bytes()))
                }
                "wp:extent" => ["cx", "cy"]
                    .iter()
                    .for_each(|side| frame.update(&whole_points(found.number(side)))),
                "wp:posOffset" => frame.update(&whole_points(found.inner().trim().parse().ok())),
                "wp:align" => frame.update(found.inner().as_bytes()),
                "a:prstGeom" => {
                    frame.update(found.attribute("prst").unwrap_or_default().as_bytes())
                }
                "c:chart" | "cx:chart" | "dgm:relIds" => kind = ObjectKind::Chart,
                _ => {}
            }
            let mut references: Vec<_> =
                found.attributes().filter(|(name, _)| name.starts_with("r:")).collect();
            references.sort();
            for (_, id) in references {
                let digests = self.related_digest(&id)?;
                content.update(&digests.whole.to_le_bytes());
                if !is_cropped
                    && !shown::is_embedded_document(found)
                    && found.name() != "a14:imgLayer"
                {
                    carried.update(&digests.shown.to_le_bytes());
                }
                if matches!(found.name(), "a:blip" | "v:imagedata") {
                    pictures.extend(part.relationships.part_with_id(&id));
                }
            }
        }
        content.update(printed.as_bytes());
        carried.update(printed.as_bytes());
        frame.update(&content.digest().to_le_bytes());
        let Some(style) = style else {
            if is_unseen {
                self.push_unseen(element, &(words_within(shown) + &printed), content.digest());
            } else {
                self.push_empty(Kind::Hidden, element.index).key = content.digest();
            }
            return Ok(());
        };
        let mut object = Object::new(kind, content.digest128());
        object.printed = printed;
        if self.source.stories.len() > first_story {
            object.kind = ObjectKind::TextBox;
        } else if let [name] = &pictures[..]
            && shown.subtree().all(|found| found.name() != "o:OLEObject")
        {
            object.kind = ObjectKind::Picture;
            object.thumbnail = Some(thumbnail(self.source.package.clone(), name.clone()));
        }
        self.push_object(Kind::Drawing, element, object, style, first_story);
        if let Some(token) = self.tokens.last_mut() {
            (token.key, token.extra) = (carried.digest(), frame.digest() as u32);
        }
        Ok(())
    }

    /// A digest of what a relationship leads to. A chart or diagram counts by its text and numbers.
    pub(super) fn related_digest(&mut self, id: &str) -> Result<Digests> {
        let relationships = self.part().relationships.clone();
        let Some(relationship) = relationships.get(id) else { return Ok(Digests::default()) };
        let Some(name) = relationships.part(relationship) else {
            let digest = |target: &str| xxh3_64(target.as_bytes()).into();
            let shown = shown::external_target(relationship.kind(), &relationship.target);
            return Ok(Digests { whole: digest(&relationship.target), shown: digest(shown) });
        };
        if let Some(&known) = self.part_digests.get(&name) {
            return Ok(known);
        }
        let package = &self.source.package;
        let digest = match is_xml(&name).then(|| package.xml(&name)) {
            Some(Ok(Some(xml))) => {
                let leaves = xml.root().subtree().filter(|found| found.is_leaf());
                let text: String =
                    leaves.flat_map(|leaf| leaf.inner().split_whitespace()).collect();
                let whole = xxh3_128(text.as_bytes());
                Digests { whole, shown: whole }
            }
            _ => {
                let bytes = package.bytes(&name)?.unwrap_or_default();
                let whole = xxh3_128(&bytes);
                Digests {
                    whole,
                    shown: shown::without_metadata(&bytes).map_or(whole, |bare| xxh3_128(&bare)),
                }
            }
        };
        Ok(*self.part_digests.entry(name).or_insert(digest))
    }
}

/// Producers round a length in EMU differently, by less than anyone sees.
fn whole_points(length: Option<i64>) -> [u8; 8] {
    (length.unwrap_or(0).saturating_add(6350) / 12700).to_le_bytes()
}

fn spell_equation(element: Element<'_>, printed: &mut String, spelled: &mut String) {
    let is_argument = element.tag() == Tag::Other
        && element.name().starts_with("m:")
        && !element.name().ends_with("Pr");
    match element.tag() {
        Tag::MathText | Tag::Text => {
            [printed, spelled].into_iter().for_each(|out| out.push_str(&element.text()))
        }
        Tag::MathControl | Tag::RunProperties => {}
        _ if element.name() == "m:rPr" || shown::is_hidden_math(element) => {}
        tag if tag == Tag::MathStructure || is_argument => {
            spelled.extend([
                "\u{1}",
                element.name(),
                &element.attribute("m:val").unwrap_or_default(),
            ]);
            element.children().for_each(|child| spell_equation(child, printed, spelled));
            spelled.push('\u{2}');
        }
        _ => element.children().for_each(|child| spell_equation(child, printed, spelled)),
    }
}

fn thumbnail(package: Package, name: String) -> ThumbnailSource {
    Arc::new(move || {
        let pixels = shown::decode(&package.bytes(&name).ok()??, package.limits.pixels)?;
        Thumbnail::new(pixels.width() as usize, pixels.height() as usize, |x, y| {
            let [red, green, blue, alpha] = pixels.get_pixel(x as u32, y as u32).0.map(u32::from);
            [red, green, blue].map(|channel| ((channel * alpha + 255 * (255 - alpha)) / 255) as u8)
        })
    })
}
