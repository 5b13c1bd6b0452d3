//! Sets the text of notes in lines: in Helvetica, which every viewer has, or through a typesetter
//! for other scripts.

use std::sync::{Arc, LazyLock};

use hayro_font::{CMapResolverFn, FontCache, FontQuery, FontResolverFn};
use hayro_syntax::Pdf;
use hayro_syntax::object::{Dict, FromBytes};
use kurbo::{Point, Rect};
use lopdf::{Dictionary, ObjectId, dictionary};
use onediff_model::{HouseStyle, MarkLine};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::marks::{Look, Note};
use super::pen::{Colour, FONTS, INK, Pen};
use crate::output::{Copier, Output};
use crate::{NoteText, Typesetter};

const FACES: [&str; 2] = ["Helvetica", "Helvetica-Bold"];
/// By how much rounding may make a word that just fits seem too long.
const ROUNDING: f64 = 0.01;
/// How many ems below the middle of its band a line's baseline is.
const BELOW_MIDDLE: f64 = 0.33;

/// The advance of each Windows-1252 code, in ems, for each of the [`FACES`].
static WIDTHS: LazyLock<[[f64; 256]; 2]> = LazyLock::new(|| {
    let programs: FontResolverFn = Arc::new(|query| match query {
        FontQuery::Standard(font) => Some(font.get_font_data()),
        FontQuery::Fallback(_) => None,
    });
    let cmaps: CMapResolverFn = Arc::new(|_| None);
    FACES.map(|face| {
        let entries = format!("<</Subtype/Type1/BaseFont/{face}/Encoding/WinAnsiEncoding>>");
        let font = Dict::from_bytes(entries.as_bytes())
            .and_then(|dict| FontCache::new().font(&dict, &programs, &cmaps));
        std::array::from_fn(|code| {
            font.as_ref().map_or(1.0, |font| font.code_advance(code as u32).x / 1000.0)
        })
    })
});

/// The width of Windows-1252 text, in ems.
pub(super) fn width(text: &[u8], is_bold: bool) -> f64 {
    let widths = &WIDTHS[usize::from(is_bold)];
    text.iter().map(|&code| widths[usize::from(code)]).sum()
}

/// Text in Windows-1252, with `?` for what that lacks, and whether it lacks nothing.
pub(super) fn encode(text: &str) -> (Vec<u8>, bool) {
    let (mut codes, mut is_exact) = (Vec::with_capacity(text.len()), true);
    for character in text.nfc() {
        match character {
            ' '..='~' | '\n' => codes.push(character as u8),
            '\u{2010}'..='\u{2012}' | '\u{2212}' => codes.push(b'-'),
            '●' | '▪' | '■' | '◦' | '○' | '‣' | '\u{F000}'..='\u{F0FF}' => {
                codes.push(0x95)
            }
            '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' => {}
            blank if blank.is_whitespace() || blank.is_control() => codes.push(b' '),
            '\u{FB00}'..='\u{FB06}' => {
                codes.extend(std::iter::once(character).nfkc().map(|letter| letter as u8))
            }
            other => match encoding_rs::WINDOWS_1252.encode(other.encode_utf8(&mut [0; 4])) {
                (code, _, false) => codes.extend(&*code),
                _ => {
                    codes.push(b'?');
                    is_exact = false;
                }
            },
        }
    }
    (codes, is_exact)
}

/// The size and the measure at which notes are set, in points.
#[derive(Clone, Copy, Debug)]
pub(super) struct Measure {
    pub width: f64,
    pub size: f64,
    pub leading: f64,
}

/// A note in lines.
pub(super) struct Setting {
    label: Vec<u8>,
    pub colour: Colour,
    line: MarkLine,
    measure: Measure,
    /// The first follows the label.
    lines: Vec<Vec<u8>>,
    /// A typesetter's text, which goes under the label, and its number of lines.
    form: Option<(ObjectId, usize)>,
}

/// Sets notes, and keeps what a page needs to show them.
pub(super) struct Lettering<'a> {
    typesetter: Option<&'a dyn Typesetter>,
    style: &'a HouseStyle,
    fonts: [ObjectId; 2],
    /// Whether some character could not be shown.
    pub is_lossy: bool,
}

impl<'a> Lettering<'a> {
    pub fn new(
        output: &mut Output<'_>,
        typesetter: Option<&'a dyn Typesetter>,
        style: &'a HouseStyle,
    ) -> Self {
        let font = |face: &str| {
            dictionary! {
                "Type" => "Font",
                "Subtype" => "Type1",
                "BaseFont" => face,
                "Encoding" => "WinAnsiEncoding",
            }
        };
        Lettering {
            typesetter,
            style,
            fonts: FACES.map(|face| output.add(font(face))),
            is_lossy: false,
        }
    }

    /// The resources of a stream that shows `settings`.
    pub fn resources<'s>(&self, settings: impl Iterator<Item = &'s Setting>) -> Dictionary {
        let forms: Dictionary = settings
            .filter_map(|setting| setting.form)
            .map(|(id, _)| (form_name(id), id.into()))
            .collect();
        dictionary! {
            "Font" => dictionary! { FONTS[0] => self.fonts[0], FONTS[1] => self.fonts[1] },
            "XObject" => forms,
        }
    }

    pub fn set(
        &mut self,
        output: &mut Output<'_>,
        notes: &[Note],
        measure: Measure,
    ) -> Vec<Setting> {
        let encoded: Vec<(Vec<u8>, bool)> = notes.iter().map(|note| encode(&note.text)).collect();
        let foreign: Vec<usize> = (0..notes.len()).filter(|&index| !encoded[index].1).collect();
        let forms = self.typeset(output, foreign.iter().map(|&index| &notes[index]), measure);
        self.is_lossy |= forms.is_none() && !foreign.is_empty();
        let forms: FxHashMap<usize, _> =
            foreign.into_iter().zip(forms.unwrap_or_default()).collect();
        let setting = |(index, (note, (text, _))): (usize, (&Note, (Vec<u8>, bool)))| {
            let label = encode(&format!("{}: ", note.label)).0;
            let form = forms.get(&index).copied();
            let lines = wrap(
                if form.is_some() { &[] } else { &text },
                width(&label, true),
                measure.width / measure.size,
            );
            let look = note.look.in_style(self.style);
            // The other notes describe a change, and quote none.
            let is_quote = matches!(note.look, Look::Deleted | Look::Inserted);
            let line = if is_quote { look.line } else { MarkLine::None };
            Setting { label, colour: look.colour, line, measure, lines, form }
        };
        notes.iter().zip(encoded).enumerate().map(setting).collect()
    }

    fn typeset<'n>(
        &self,
        output: &mut Output<'_>,
        notes: impl Iterator<Item = &'n Note>,
        measure: Measure,
    ) -> Option<Vec<(ObjectId, usize)>> {
        let passage = |note: &'n Note| NoteText {
            text: &note.text,
            width: measure.width as f32,
            size: measure.size as f32,
            leading: measure.leading as f32,
            colour: note.look.colour(self.style),
            struck: note.look == Look::Deleted,
        };
        let passages: Vec<NoteText<'_>> = notes.map(passage).collect();
        let pdf =
            Pdf::new(self.typesetter.filter(|_| !passages.is_empty())?.typeset(&passages)?).ok()?;
        let pages = Some(pdf.pages()).filter(|pages| pages.len() == passages.len())?;
        let mut copier = Copier::new(&pdf, output);
        let forms = pages
            .iter()
            .map(|page| {
                (copier.form(page), (page.media_box().height() / measure.leading).round() as usize)
            })
            .collect();
        copier.finish();
        Some(forms)
    }
}

fn form_name(id: ObjectId) -> String {
    format!("OneDiff{}", id.0)
}

/// Breaks text at spaces, and within a word that is longer than a line. Lengths are in ems.
fn wrap(text: &[u8], indent: f64, measure: f64) -> Vec<Vec<u8>> {
    let (mut lines, mut line, mut used) = (Vec::new(), Vec::new(), indent);
    for paragraph in text.split(|&code| code == b'\n') {
        for word in paragraph.split(|&code| code == b' ').filter(|word| !word.is_empty()) {
            let (gap, length) =
                (if line.is_empty() { 0.0 } else { width(b" ", false) }, width(word, false));
            if used + gap + length > measure && length <= measure {
                lines.push(std::mem::take(&mut line));
                used = 0.0;
            } else if gap > 0.0 {
                line.push(b' ');
                used += gap;
            }
            for &code in word {
                let advance = width(&[code], false);
                if used + advance > measure + ROUNDING {
                    lines.push(std::mem::take(&mut line));
                    used = 0.0;
                }
                line.push(code);
                used += advance;
            }
        }
        lines.push(std::mem::take(&mut line));
        used = 0.0;
    }
    lines
}

impl Setting {
    pub fn line_count(&self) -> usize {
        self.lines.len() + self.form.map_or(0, |(_, count)| count)
    }

    /// Draws the lines from `first` up to `end`, with the top left corner of the first at `corner`.
    pub fn draw(&self, pen: &mut Pen, first: usize, end: usize, corner: Point) {
        let Measure { width: measure, size, leading } = self.measure;
        let top = |line: usize| corner.y + (line as f64 - first as f64) * leading;
        let baseline = |line: usize| top(line) + leading / 2.0 + BELOW_MIDDLE * size;
        if first == 0 {
            pen.colour(INK).text(&self.label, true, size, Point::new(corner.x, baseline(0)));
        }
        pen.colour(self.colour);
        for (index, line) in
            self.lines.iter().enumerate().take(end).skip(first).filter(|(_, line)| !line.is_empty())
        {
            let left = corner.x + if index == 0 { width(&self.label, true) * size } else { 0.0 };
            let start = Point::new(left, baseline(index));
            pen.text(line, false, size, start).lines_from(
                self.line,
                start,
                width(line, false) * size,
                size,
            );
        }
        if let Some((id, _)) = self.form.filter(|_| end > self.lines.len()) {
            let window = Rect::new(
                corner.x - 2.0,
                top(first.max(self.lines.len())),
                corner.x + measure + 2.0,
                top(end),
            );
            pen.form(&form_name(id), Point::new(corner.x, top(self.line_count())), window);
        }
    }
}
