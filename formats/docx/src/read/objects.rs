//! What stands in the text as one object: pictures, shapes and text boxes.

use std::sync::Arc;

use onediff_model::{Aspect, NodeKind, Object, ObjectKind, PixelSource, Pixels, StyleId};
use xxhash_rust::xxh3::Xxh3;

use super::digests::{digest_element, references};
use super::frame::Frame;
use super::paint::{Paint, ground_in_shape, has_usual_box_type};
use super::reader::{EmbeddedFile, Reader};
use super::shapes::{Turn, aspects, digest_freeform, finish, paint_aspect};
use super::unseen::{is_hidden_drawing, words_within};
use crate::error::Result;
use crate::shown::{
    Crop, Display, decode_picture, is_drawing_markup, is_embedded_document, is_icon,
    is_outside_drawing, on_white, shown_branch,
};
use crate::source::{Detail, Drawing, FormatId, Kind, Source, Token, Visibility};
use crate::xml::dialect::EMU_PER_POINT;
use crate::xml::{Element, Tag};

/// A crop counts in these parts of a side, as programs round it differently.
const CROP_STEPS: f64 = 500.0;

/// What is gathered from the elements of a drawing.
#[derive(Default)]
struct Survey {
    /// Of all that it holds.
    content: Xxh3,
    /// Of what stays of its markup when the drawing is carried into another file.
    carried: Xxh3,
    /// Of what stays of the parts that it names.
    carried_parts: Xxh3,
    /// Of its size, place, crop and outline.
    frame: Xxh3,
    /// The words that it shows outside text boxes.
    printed: String,
    /// The names of the parts with its pictures.
    pictures: Vec<String>,
    crop: Option<Crop>,
    turn: Option<Turn>,
    /// Of how its charts and diagrams look.
    look: u64,
    /// Its kind, if it has a chart, a diagram or a freehand line, and what a person would call it.
    kind: Option<(ObjectKind, &'static str)>,
}

impl Survey {
    /// Takes in what an element outside the text boxes says itself.
    fn add(&mut self, element: Element<'_>) {
        let mut shown = Xxh3::new();
        match element.name() {
            "a:t" | "w:t" => self.printed.push_str(&element.text()),
            "v:textpath" => self.printed.push_str(&element.attribute("string").unwrap_or_default()),
            "c:chart" | "cx:chart" => self.kind = Some((ObjectKind::Chart, "")),
            "dgm:relIds" => self.kind = Some((ObjectKind::Chart, "diagram")),
            "o:OLEObject" | "w:objectEmbed" | "w:objectLink" => {
                self.kind = Some((ObjectKind::Other, "embedded object"))
            }

            _ if digest_freeform(element, &mut shown) => {
                let is_ink = element.name() == "o:ink" || element.local_name() == "contentPart";
                self.kind.get_or_insert((ObjectKind::Drawing, if is_ink { "ink" } else { "" }));
            }
            _ => digest_frame(element, &mut self.frame),
        }

        if let Some(crop) = Crop::stated(element) {
            for side in crop.0 {
                shown.update(&((side * CROP_STEPS).round() as i64).to_le_bytes());
            }
            self.crop = Some(crop);
        }
        if let Some(turn) = Turn::of(element) {
            turn.digest(&mut shown);
            self.turn = Some(turn);
        }
        if shown.digest() != Xxh3::new().digest() {
            self.content.update(&shown.digest().to_le_bytes());
            self.carried.update(&shown.digest().to_le_bytes());
        }
    }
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

    pub(super) fn drawing(&mut self, element: Element<'_>, format: FormatId) -> Result<()> {
        let shown =
            if element.tag() == Tag::Alternatives { shown_branch(element) } else { Some(element) };
        let Some(shown) = shown.filter(|shown| !shown.is_leaf() || shown.tag() == Tag::Drawing)
        else {
            self.push_empty(Kind::Hidden, element.id);
            return Ok(());
        };
        let is_unseen = self.is_hidden(format) || is_hidden_drawing(shown);
        let style = self.visible_look(format).filter(|_| !is_unseen);
        let first_story = self.source.stories.len();
        let frame = Frame::of(shown);
        let standing = self.standing(shown, &frame);
        let mut survey = self.survey(shown, style.is_some(), standing.display)?;
        let Some(mut style) = style else {
            let key = survey.content.digest();
            if is_unseen {
                self.push_unseen(element, &(words_within(shown) + &survey.printed), key);
            } else {
                self.push_empty(Kind::Hidden, element.id).key = key;
            }
            return Ok(());
        };
        if standing.visibility != Visibility::Shown {
            // The shape is replaced whole when its words come or go with it.
            survey.content.update(b"unseen");
            survey.carried.update(b"unseen");
            self.keep_unseen(&std::mem::take(&mut survey.printed), false);
            for text_box in
                self.deferred.iter_mut().rev().take_while(|own| own.story >= first_story)
            {
                text_box.visibility = standing.visibility;
            }
        }
        let paints: Vec<Paint> = Paint::all(shown, &self.source.styles).collect();
        if standing.meets_text && self.is_mark(&frame, &paints) {
            survey.kind.get_or_insert((ObjectKind::Drawing, ""));
        }
        let (kind, description) = survey.kind.unwrap_or((ObjectKind::Other, ""));
        let mut object = Object::new(kind, survey.content.digest128());
        object.printed = survey.printed;
        description.clone_into(&mut object.description);
        if self.source.stories.len() > first_story {
            object.kind = ObjectKind::TextBox;
            object.description.clear();
            let has_usual_type = self.usual_box_types.entry(self.part_index());
            let has_usual_type =
                *has_usual_type.or_insert_with(|| has_usual_box_type(shown.root()));
            if let Some(text_box) = self.deferred.back_mut() {
                text_box.ground = ground_in_shape(shown, has_usual_type);
            }
        } else if let [name] = &survey.pictures[..]
            && shown.subtree().all(|inner| inner.name() != "o:OLEObject")
        {
            object.kind = if frame.is_rule() { ObjectKind::Other } else { ObjectKind::Picture };
            object.pixels = Some(pixels(&self.source, name.clone(), survey.crop, survey.turn));
            object.is_covered = standing.display == Display::Unknown;
            object.is_vector = shown.subtree().any(|inner| inner.local_name() == "svgBlip");
        }
        let finish = if self.is_for_proof { Vec::new() } else { finish(shown, survey.look) };
        let mut own = aspects(shown, &frame, standing.meets_text, finish);
        own.push(paint_aspect(&paints, shown.contains(Tag::Text), standing.meets_text));
        own.extend(
            standing.is_cut.then(|| Aspect::substantive("part of the picture that shows", 0)),
        );
        for aspect in own {
            if aspect.is_substantive {
                survey.frame.update(&aspect.digest.to_le_bytes());
                survey.frame.update(format!("{:?}", aspect.lengths).as_bytes());
            }
            style.aspects.push(aspect);
        }
        let style = self.builder.style(style);
        let (markup, parts) = (survey.carried.digest(), survey.carried_parts.digest());
        let drawing = Drawing { display: standing.display, markup, parts };
        self.source.drawings.insert((self.part_index(), element.id), drawing);
        let token = self.push_object(Kind::Drawing, element, object, style, first_story);
        token.key = drawing.key();
        token.detail = Detail::Frame(survey.frame.digest() as u32);
        Ok(())
    }

    /// Goes through a drawing. If it `is_printed`, its text boxes become stories to be read later.
    fn survey(
        &mut self,
        drawing: Element<'_>,
        is_printed: bool,
        display: Display,
    ) -> Result<Survey> {
        let mut survey = Survey::default();

        let relationships = self.part().relationships.clone();
        for element in drawing
            .outline(|element| element.tag() == Tag::TextBox || element.name() == "v:shapetype")
        {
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
                _ => survey.add(element),
            }
            for id in references(element) {
                if matches!(element.name(), "o:OLEObject" | "w:objectEmbed")
                    && !self.is_past_pages
                    && let Some(part) = relationships.part_with_id(&id)
                {
                    self.embedded_files.push(EmbeddedFile {
                        part,
                        is_shown: is_printed && !is_icon(element) && display == Display::Whole,
                        site: self.builder.offset(),
                    });
                }
                let digests = self.related_digests(&relationships, &id)?;
                survey.printed.push_str(&digests.words);
                survey.look = survey.look.rotate_left(1) ^ digests.look;
                survey.content.update(&digests.whole.to_le_bytes());
                let is_left_behind =
                    is_embedded_document(element) || element.name() == "a14:imgLayer";
                if !is_left_behind {
                    survey.carried_parts.update(&digests.shown.to_le_bytes());
                }
                if matches!(element.name(), "a:blip" | "v:imagedata") {
                    survey.pictures.extend(self.part().relationships.part_with_id(&id));
                }
            }
        }

        for unknown in
            drawing.outline(is_outside_drawing).filter(|&element| !is_drawing_markup(element))
        {
            digest_element(unknown, |_| true, &mut survey.content);
        }
        survey.content.update(survey.printed.as_bytes());
        survey.carried.update(survey.printed.as_bytes());
        survey.frame.update(&survey.content.digest().to_le_bytes());
        Ok(survey)
    }
}

/// Adds what an element of a drawing says of its size, place or outline.
fn digest_frame(element: Element<'_>, frame: &mut Xxh3) {
    match element.name() {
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

/// The picture as it is displayed. Word crops it, then flips it, then turns it.
fn pixels(source: &Source, name: String, crop: Option<Crop>, turn: Option<Turn>) -> PixelSource {
    let (package, plain_margins) = (source.package.clone(), source.plain_margins.clone());
    Arc::new(move || {
        let picture = decode_picture(&package.bytes(&name).ok()??, package.limits.pixels)?;
        if let Some(crop) = crop {
            plain_margins.note(&name, crop, &picture);
        }
        let mut shown = Pixels::of_rows(picture.width() as usize, on_white(picture))?;
        if let Some(Crop(sides)) = crop {
            shown = shown.cropped(sides.map(|side| side.clamp(0.0, 1.0)))?;
        }
        if let Some(Turn { degrees, flips: [is_across, is_upside_down] }) = turn {
            shown = shown.flipped(is_across, is_upside_down).turned(degrees as f64)?;
        }
        Some(shown)
    })
}
