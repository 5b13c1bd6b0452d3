//! Fonts, fills and number formats, and the text that has fonts of its own.

use onediff_model::{Colour, Height, symbol_font};
use rustc_hash::FxHashMap;

use crate::look::{Font, Look, MINUTE_SIZE, MIXED, WHITE, hex_colour, usual_palette};
use crate::numbers::Format;
use crate::rules::Effect;
use crate::xml::{Element, Local};

/// The colours of a theme in the order of their numbers, which is not that of the file.
const THEME_COLOURS: [&str; 12] = [
    "lt1", "dk1", "lt2", "dk2", "accent1", "accent2", "accent3", "accent4", "accent5", "accent6",
    "hlink", "folHlink",
];

/// Each run has its own font, or that of its cell.
pub(super) type RichText = Vec<(String, Option<Font>)>;

pub(super) struct Styles {
    theme: [Option<Colour>; 12],
    palette: Vec<Colour>,
    cells: Vec<(Look, Format)>,
    plain: (Look, Format),
    /// The formats that rules can apply.
    pub effects: Vec<Effect>,
}

impl Styles {
    pub fn new(
        sheet: Option<Element<'_>>,
        theme: Option<Element<'_>>,
        counts_from_1904: bool,
    ) -> Styles {
        let mut styles = Styles {
            theme: THEME_COLOURS.map(|name| theme_colour(theme, name)),
            palette: usual_palette(),
            cells: Vec::new(),
            plain: (Look::default(), Format::new(0, None, counts_from_1904)),
            effects: Vec::new(),
        };
        let Some(sheet) = sheet else { return styles };
        let own_palette = sheet.items("colors").flat_map(|list| list.all("rgbColor"));
        for (slot, colour) in styles.palette.iter_mut().zip(own_palette) {
            *slot = colour.get("rgb").and_then(hex_colour).unwrap_or(*slot);
        }
        let fonts: Vec<Font> = sheet.items("fonts").map(|font| styles.font(font)).collect();
        let fills: Vec<_> = sheet.items("fills").map(|fill| styles.fill(fill)).collect();
        let codes: FxHashMap<u32, &str> = sheet
            .items("numFmts")
            .filter_map(|format| Some((format.number("numFmtId")?, format.get("formatCode")?)))
            .collect();
        let crosses: Vec<bool> = sheet
            .items("borders")
            .map(|border| {
                (border.is_on("diagonalUp") || border.is_on("diagonalDown"))
                    && border
                        .all("diagonal")
                        .any(|line| line.get("style").is_some_and(|own| own != "none"))
            })
            .collect();
        for format in sheet.items("cellXfs") {
            let position = |name| format.number::<usize>(name).unwrap_or(0);
            let look = Look {
                font: fonts.get(position("fontId")).copied().unwrap_or_default(),
                fill: fills.get(position("fillId")).copied().flatten(),
                is_crossed_out: crosses.get(position("borderId")) == Some(&true),
                hides_formula: format.one("protection").is_some_and(|own| own.is_on("hidden")),
            };
            let id = format.number("numFmtId").unwrap_or(0);
            styles.cells.push((look, Format::new(id, codes.get(&id).copied(), counts_from_1904)));
        }
        styles.effects = sheet.items("dxfs").map(|format| styles.effect(format)).collect();
        styles
    }

    pub fn of_cell(&self, position: usize) -> &(Look, Format) {
        self.cells.get(position).unwrap_or(&self.plain)
    }

    /// From a `dxf` (ECMA-376-1, 18.8.14).
    pub fn effect(&self, format: Element<'_>) -> Effect {
        let font = format.one("font");
        // The automatic colour of words is black.
        let ink =
            font.and_then(|font| font.one("color")).map(|own| self.colour(own).unwrap_or_default());
        let says_strike = font.filter(|font| font.one("strike").is_some());
        Effect {
            ink,
            fill: format.one("fill").and_then(|fill| self.rule_fill(fill)),
            is_struck: says_strike.map(|font| self.font(font).is_struck),
            code: format.one("numFmt").and_then(|own| own.get("formatCode")).map(str::to_owned),
        }
    }

    /// Unlike a cell's, a rule's solid fill has its background colour.
    fn rule_fill(&self, fill: Element<'_>) -> Option<Colour> {
        let Some(pattern) = fill.one("patternFill") else { return self.fill(fill) };
        match pattern.get("patternType") {
            None | Some("solid") => {
                ["bgColor", "fgColor"].into_iter().find_map(|name| self.colour(pattern.one(name)?))
            }
            Some("none") => Some(WHITE),
            Some(_) => Some(MIXED),
        }
    }

    fn colour(&self, colour: Element<'_>) -> Option<Colour> {
        let stated = match colour.number::<usize>("theme") {
            Some(position) => (*self.theme.get(position)?)?,
            None => match colour.get("rgb") {
                Some(hex) => hex_colour(hex)?,
                None => *self.palette.get(colour.number::<usize>("indexed")?)?,
            },
        };
        // A tint goes towards white, or if it is negative towards black.
        let tint: f64 = colour.number("tint").unwrap_or(0.0);
        let goal = if tint > 0.0 { 255.0 } else { 0.0 };
        Some(
            stated.map(|channel| {
                (f64::from(channel) + (goal - f64::from(channel)) * tint.abs()) as u8
            }),
        )
    }

    fn font(&self, font: Element<'_>) -> Font {
        let is_on = |name| {
            font.one(name)
                .is_some_and(|own| !matches!(own.get("val"), Some("0" | "false" | "none")))
        };
        let family = font.one("name").or(font.one("rFont"));
        let size = font.one("sz").and_then(|size| size.number::<f64>("val"));
        Font {
            is_bold: is_on("b"),
            is_italic: is_on("i"),
            is_underlined: is_on("u"),
            is_struck: is_on("strike"),
            is_minute: size.is_some_and(|size| size <= MINUTE_SIZE),
            height: match font.one("vertAlign").and_then(|own| own.get("val")) {
                Some("superscript") => Height::Raised,
                Some("subscript") => Height::Lowered,
                _ => Height::Level,
            },
            ink: font.one("color").and_then(|colour| self.colour(colour)),
            format_ink: None,
            symbol_font: family.and_then(|name| symbol_font(&name.get("val")?.to_lowercase())),
        }
    }

    fn fill(&self, fill: Element<'_>) -> Option<Colour> {
        let Some(pattern) = fill.one("patternFill") else {
            return fill.one("gradientFill").and(Some(MIXED));
        };
        match pattern.get("patternType")? {
            "none" => None,
            // The automatic colour of a pattern is black.
            "solid" => {
                Some(pattern.one("fgColor").and_then(|own| self.colour(own)).unwrap_or_default())
            }
            _ => Some(MIXED),
        }
    }

    /// Of a shared string, an inline string or a comment. A phonetic guide is no part of it.
    pub fn rich_text(&self, text: Element<'_>) -> RichText {
        let runs = text.elements().filter_map(|part| match part.name() {
            "t" => Some((unescaped(&part.words()), None)),
            "r" => Some((
                unescaped(&part.one("t")?.words()),
                part.one("rPr").map(|font| self.font(font)),
            )),
            _ => None,
        });
        runs.collect()
    }
}

fn theme_colour(theme: Option<Element<'_>>, name: &str) -> Option<Colour> {
    let Some(theme) = theme else { return name.starts_with("lt").then_some(WHITE) };
    let colour = theme.within(name).next()?.elements().next()?;
    hex_colour(colour.get("lastClr").or(colour.get("val"))?)
}

/// `_x000D_` stands for a character that XML cannot hold (ECMA-376-1, 22.9.2.19).
pub(super) fn unescaped(mut text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    while let Some((before, after)) = text.split_once("_x") {
        plain += before;
        let code =
            after.get(..5).and_then(|code| u32::from_str_radix(code.strip_suffix('_')?, 16).ok());
        text = match code.and_then(char::from_u32) {
            Some(c) => {
                plain.push(c);
                &after[5..]
            }
            None => {
                plain += "_x";
                after
            }
        };
    }
    plain + text
}
