//! What stands in the text as one object: pictures, shapes, text boxes and equations.

use std::sync::Arc;

use onediff_model::{NodeKind, Object, ObjectKind, PixelSource, Pixels, StyleId};
use xxhash_rust::xxh3::{Xxh3, xxh3_64, xxh3_128};

use super::reader::{Digests, Reader};
use super::unseen::{is_hidden_drawing, words_within};
use crate::error::Result;
use crate::package::{Package, is_xml};
use crate::shown::{
    Crop, decode_picture, external_target, is_embedded_document, is_hidden_math, without_metadata,
};
use crate::source::{Detail, FormatId, Kind, Token};
use crate::xml::dialect::EMU_PER_POINT;
use crate::xml::{Element, Tag};

/// What is gathered from the elements of a drawing.
#[derive(Default)]
struct Survey {
    /// Of all that it holds.
    content: Xxh3,
    /// Of what stays of that when the drawing is carried into another file.
    carried: Xxh3,
    /// Of its size, place, crop and outline.
    frame: Xxh3,
    /// The words that it shows outside text boxes.
    printed: String,
    /// The names of the parts with its pictures.
    pictures: Vec<String>,
    is_chart: bool,
}

impl Reader {
    /// The stories from `first_story` on hang on the object.
    pub(super) fn push_object(
        &mut self,
        kind: Kind,
        element: Element<'_>,
        object: Object,
        style: StyleId,
        first_story: usize,
    ) -> &mut Token {
        let key = object.digest as u64;
        let stories = first_story as u32..self.source.stories.len() as u32;
        let start = self.builder.push_object(object, style).start;
        let token = self.push(kind, start, element.id);
        token.key = key;
        token.stories = stories;
        token
    }

    /// Its digest covers structure and symbols, however the symbols were cut into runs.
    pub(super) fn equation(&mut self, equation: Element<'_>) {
        let mut printed = String::new();
        let mut spelled = String::new();
        spell_equation(equation, &mut printed, &mut spelled);
        for run in equation.subtree().filter(|&element| is_hidden_math(element)) {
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

    pub(super) fn drawing(&mut self, element: Element<'_>, format: FormatId) -> Result<()> {
        let first_choice = element.children().next().filter(|_| element.tag() == Tag::Alternatives);
        let shown = first_choice.unwrap_or(element);
        let is_unseen = self.is_hidden(format) || is_hidden_drawing(shown);
        let style = self.visible_style(format).filter(|_| !is_unseen);
        let first_story = self.source.stories.len();
        let survey = self.survey(shown, style.is_some())?;
        let Some(style) = style else {
            let key = survey.content.digest();
            if is_unseen {
                self.push_unseen(element, &(words_within(shown) + &survey.printed), key);
            } else {
                self.push_empty(Kind::Hidden, element.id).key = key;
            }
            return Ok(());
        };
        let kind = if survey.is_chart { ObjectKind::Chart } else { ObjectKind::Other };
        let mut object = Object::new(kind, survey.content.digest128());
        object.printed = survey.printed;
        if self.source.stories.len() > first_story {
            object.kind = ObjectKind::TextBox;
        } else if let [name] = &survey.pictures[..]
            && shown.subtree().all(|inner| inner.name() != "o:OLEObject")
        {
            object.kind = ObjectKind::Picture;
            object.pixels = Some(pixels(self.source.package.clone(), name.clone()));
        }
        let token = self.push_object(Kind::Drawing, element, object, style, first_story);
        token.key = survey.carried.digest();
        token.detail = Detail::Frame(survey.frame.digest() as u32);
        Ok(())
    }

    /// Goes through a drawing. If it `is_printed`, its text boxes become stories to be read later.
    fn survey(&mut self, drawing: Element<'_>, is_printed: bool) -> Result<Survey> {
        let mut survey = Survey::default();
        let is_cropped = drawing.subtree().any(|element| Crop::of(element).is_some());
        for element in drawing.outline(|element| element.tag() == Tag::TextBox) {
            match element.name() {
                "w:txbxContent" if is_printed => {
                    let anchor = Some(self.builder.offset());
                    self.defer(NodeKind::TextBox, self.part_index(), element.id, anchor);
                    survey.content.update(b"text box");
                    survey.carried.update(b"text box");
                }
                "w:txbxContent" => {
                    for text in element.descendants(Tag::Text) {
                        survey.content.update(text.inner().as_bytes());
                    }
                }
                "a:t" => survey.printed.push_str(&element.text()),
                "v:textpath" => {
                    survey.printed.push_str(&element.attribute("string").unwrap_or_default())
                }
                "c:chart" | "cx:chart" | "dgm:relIds" => survey.is_chart = true,
                _ => digest_frame(element, &mut survey.frame),
            }
            let mut references: Vec<_> =
                element.attributes().filter(|(name, _)| name.starts_with("r:")).collect();
            references.sort();
            for (_, id) in references {
                let digests = self.related_digest(&id)?;
                survey.content.update(&digests.whole.to_le_bytes());
                let is_left_behind =
                    is_embedded_document(element) || element.name() == "a14:imgLayer";
                if !is_cropped && !is_left_behind {
                    survey.carried.update(&digests.shown.to_le_bytes());
                }
                if matches!(element.name(), "a:blip" | "v:imagedata") {
                    survey.pictures.extend(self.part().relationships.part_with_id(&id));
                }
            }
        }
        survey.content.update(survey.printed.as_bytes());
        survey.carried.update(survey.printed.as_bytes());
        survey.frame.update(&survey.content.digest().to_le_bytes());
        Ok(survey)
    }

    /// A digest of what a relationship leads to. A chart or diagram counts by its text and numbers.
    pub(super) fn related_digest(&mut self, id: &str) -> Result<Digests> {
        let relationships = self.part().relationships.clone();
        let Some(relationship) = relationships.get(id) else { return Ok(Digests::default()) };
        let Some(name) = relationships.part(relationship) else {
            let digest = |target: &str| xxh3_64(target.as_bytes()).into();
            let shown = external_target(relationship.kind(), &relationship.target);
            return Ok(Digests { whole: digest(&relationship.target), shown: digest(shown) });
        };
        if let Some(&known) = self.part_digests.get(&name) {
            return Ok(known);
        }
        let package = &self.source.package;
        let digest = match is_xml(&name).then(|| package.xml(&name)) {
            Some(Ok(Some(xml))) => {
                let leaves = xml.root().subtree().filter(|element| element.is_leaf());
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
                    shown: without_metadata(&bytes).map_or(whole, |bare| xxh3_128(&bare)),
                }
            }
        };
        Ok(*self.part_digests.entry(name).or_insert(digest))
    }
}

/// Adds what an element of a drawing says of its size, place, crop or outline.
fn digest_frame(element: Element<'_>, frame: &mut Xxh3) {
    match element.name() {
        "a:srcRect" => {
            for (_, value) in element.attributes() {
                frame.update(value.as_bytes());
            }
        }
        "wp:extent" => {
            frame.update(&whole_points(element.number("cx")));
            frame.update(&whole_points(element.number("cy")));
        }
        "wp:posOffset" => frame.update(&whole_points(element.inner().trim().parse().ok())),
        "wp:align" => frame.update(element.inner().as_bytes()),
        "a:prstGeom" => frame.update(element.attribute("prst").unwrap_or_default().as_bytes()),
        _ => {}
    }
}

/// Producers round a length in EMU differently, by less than anyone sees.
fn whole_points(length: Option<i64>) -> [u8; 8] {
    (length.unwrap_or(0).saturating_add(EMU_PER_POINT / 2) / EMU_PER_POINT).to_le_bytes()
}

fn spell_equation(element: Element<'_>, printed: &mut String, spelled: &mut String) {
    let is_argument = element.tag() == Tag::Other
        && element.name().starts_with("m:")
        && !element.name().ends_with("Pr");
    match element.tag() {
        Tag::MathText | Tag::Text => {
            printed.push_str(&element.text());
            spelled.push_str(&element.text());
        }
        Tag::MathControl | Tag::RunProperties => {}
        _ if element.name() == "m:rPr" || is_hidden_math(element) => {}
        tag if tag == Tag::MathStructure || is_argument => {
            spelled.extend([
                "\u{1}",
                element.name(),
                &element.attribute("m:val").unwrap_or_default(),
            ]);
            for child in element.children() {
                spell_equation(child, printed, spelled);
            }
            spelled.push('\u{2}');
        }
        _ => {
            for child in element.children() {
                spell_equation(child, printed, spelled);
            }
        }
    }
}

fn pixels(package: Package, name: String) -> PixelSource {
    Arc::new(move || {
        let pixels = decode_picture(&package.bytes(&name).ok()??, package.limits.pixels)?;
        Pixels::new(pixels.width() as usize, pixels.height() as usize, |x, y| {
            let [red, green, blue, alpha] = pixels.get_pixel(x as u32, y as u32).0.map(u32::from);
            [red, green, blue].map(|channel| ((channel * alpha + 255 * (255 - alpha)) / 255) as u8)
        })
    })
}
