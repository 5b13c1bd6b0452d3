//! The styles of cells, words, rows, columns and tables.

use onediff_model::{Height, symbol_font};
use rustc_hash::FxHashMap;

use super::number_styles;
use crate::look::{Font, Look, MINUTE_SIZE, hex_colour};
use crate::numbers::Format;
use crate::rules::Effect;
use crate::xml::{Element, Local};

/// Styles may name each other as parents in a circle.
const MOST_PARENTS: usize = 16;

pub(super) struct Styles<'a>(FxHashMap<&'a str, Element<'a>>);

impl<'a> Styles<'a> {
    /// From the roots of the parts that have any. The last prevail.
    pub fn new(roots: &[Element<'a>]) -> Self {
        let lists = roots
            .iter()
            .flat_map(|root| root.items("styles").chain(root.items("automatic-styles")));
        let all: Vec<Element<'a>> = lists.collect();
        // LibreOffice's list of rules calls a style by the name that it displays.
        let named = ["display-name", "name"].into_iter().flat_map(|attribute| {
            all.iter().filter_map(move |style| Some((style.get(attribute)?, *style)))
        });
        Styles(named.collect())
    }

    /// A style and those that it inherits from, the nearest first.
    pub fn lineage(&self, name: Option<&str>) -> impl Iterator<Item = Element<'a>> {
        let first = name.and_then(|name| self.0.get(name).copied());
        std::iter::successors(first, |style| self.0.get(style.get("parent-style-name")?).copied())
            .take(MOST_PARENTS)
    }

    fn value(&self, name: Option<&str>, attribute: &str) -> Option<&'a str> {
        self.lineage(name)
            .flat_map(Local::elements)
            .find_map(|properties| properties.get(attribute))
    }

    pub fn is_hidden(&self, element: Element<'_>) -> bool {
        let style = element.get("style-name");
        let size = self.value(style, "row-height").or(self.value(style, "column-width"));
        matches!(element.get("visibility"), Some("collapse" | "filter"))
            || self.value(style, "display") == Some("false")
            || size.and_then(points).is_some_and(|size| size <= MINUTE_SIZE)
    }

    pub fn look(&self, name: Option<&str>) -> Look {
        Look {
            font: self.font(name, Font::default()),
            fill: self.value(name, "background-color").and_then(hex_colour),
            is_crossed_out: ["diagonal-bl-tr", "diagonal-tl-br"]
                .iter()
                .any(|line| self.value(name, line).is_some_and(|own| own != "none")),
            hides_formula: self
                .value(name, "cell-protect")
                .is_some_and(|own| own.contains("hidden")),
        }
    }

    /// What a rule does by applying a style. What that has from the default style is not applied.
    pub fn effect(&self, name: Option<&str>) -> Effect {
        let own = || self.lineage(name).take_while(|style| style.get("name") != Some("Default"));
        let value = |attribute| own().flat_map(Local::elements).find_map(|own| own.get(attribute));
        let number_style = own().find_map(|style| style.get("data-style-name"));
        Effect {
            ink: value("color").and_then(hex_colour),
            fill: value("background-color").and_then(hex_colour),
            is_struck: value("text-line-through-style").map(|line| line != "none"),
            code: self.lineage(number_style).next().map(|style| self.code(style)),
        }
    }

    /// What the style does not say stays as in `outer`.
    pub fn font(&self, name: Option<&str>, outer: Font) -> Font {
        let value = |attribute| self.value(name, attribute);
        let is_on = |attribute, outer| {
            value(attribute).map_or(outer, |own| !matches!(own, "none" | "normal" | "400"))
        };
        let is_automatic = value("use-window-font-color") == Some("true");
        Font {
            is_bold: is_on("font-weight", outer.is_bold),
            is_italic: is_on("font-style", outer.is_italic),
            is_underlined: is_on("text-underline-style", outer.is_underlined),
            is_struck: is_on("text-line-through-style", outer.is_struck),
            is_minute: value("font-size")
                .and_then(points)
                .map_or(outer.is_minute, |size| size <= MINUTE_SIZE),
            height: match value("text-position") {
                None => outer.height,
                Some(own) if own.starts_with('0') => Height::Level,
                Some(own) if own.starts_with("sub") || own.starts_with('-') => Height::Lowered,
                Some(_) => Height::Raised,
            },
            ink: value("color").and_then(hex_colour).or(outer.ink).filter(|_| !is_automatic),
            format_ink: None,
            symbol_font: value("font-name")
                .or(value("font-family"))
                .map_or(outer.symbol_font, symbol_family),
        }
    }

    fn code(&self, number_style: Element<'a>) -> String {
        number_styles::code(number_style, |name| self.0.get(name).copied())
    }

    /// A cell's number format, if it has one.
    pub fn format(&self, name: Option<&str>) -> Option<Format> {
        let format = self.lineage(name).find_map(|style| style.get("data-style-name"));
        let code = self.code(self.lineage(format).next()?);
        Some(Format::custom(&code, false))
    }

    /// Whether a cell's date is in figures, in the order of whoever opens the file.
    pub fn has_short_date(&self, name: Option<&str>) -> bool {
        let format = self.lineage(name).find_map(|style| style.get("data-style-name"));
        self.lineage(format).any(|format| {
            format.is_on("automatic-order")
                && ["day", "month", "year"]
                    .iter()
                    .all(|part| format.one(part).is_some_and(|own| !own.is_on("textual")))
                && format.one("hours").is_none()
        })
    }
}

/// LibreOffice adds a digit to the name of a font that it declares twice.
fn symbol_family(name: &str) -> Option<&'static str> {
    let name = name.trim_matches('\'').to_lowercase();
    symbol_font(&name).or_else(|| symbol_font(name.strip_suffix(char::is_numeric)?))
}

fn points(length: &str) -> Option<f64> {
    let (number, unit) = length.split_at_checked(length.len().checked_sub(2)?)?;
    let units = [("pt", 1.0), ("in", 72.0), ("cm", 72.0 / 2.54), ("mm", 72.0 / 25.4)];
    Some(number.parse::<f64>().ok()? * units.iter().find(|(name, _)| *name == unit)?.1)
}
