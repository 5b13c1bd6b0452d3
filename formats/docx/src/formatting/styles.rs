//! Style definitions, and how a run looks with them.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use onediff_model::{Aspect, Height, Style};
use rustc_hash::FxHashMap;

use super::format::{Format, Inherited, list_place, points, present};
use super::properties::{default_value, properties};
use super::property_map::Properties;
use super::table_styles::CellStyle;
use super::theme::Theme;
use crate::xml::dialect::HALF_POINTS_PER_POINT;
use crate::xml::{Element, ElementId, Tag, Xml};

/// Word itself stops following `w:basedOn` long before this.
const MAX_ANCESTORS: usize = 32;
/// In half points. A smaller shift only levels text with its neighbours, as converters from PDF do.
const LEAST_SHIFT: i64 = 4;

#[derive(Clone, Debug, Default)]
pub(crate) struct Styles {
    pub xml: Option<Arc<Xml>>,
    by_id: Arc<FxHashMap<String, ElementId>>,
    /// Made when first needed: only a writer looks for a style by its name.
    by_name: OnceLock<FxHashMap<String, ElementId>>,
    /// The `w:docDefaults`.
    defaults: Option<ElementId>,
    default_paragraph: String,
    theme: Theme,
    /// By id, whether it is a paragraph's, and the key of the cell's style.
    resolved: FxHashMap<(String, bool, u64), Arc<Inherited>>,
}

impl Styles {
    pub fn new(xml: Option<Arc<Xml>>, theme: Option<&Xml>) -> Styles {
        Styles::with_theme(xml, theme.map(Theme::new).unwrap_or_default())
    }

    /// Other definitions under the same theme.
    pub fn redefined(&self, xml: Option<Arc<Xml>>) -> Styles {
        Styles::with_theme(xml, self.theme.clone())
    }

    fn with_theme(xml: Option<Arc<Xml>>, theme: Theme) -> Styles {
        let defaults = xml.as_ref().and_then(|xml| Some(xml.root().named("w:docDefaults")?.id));
        let mut by_id = FxHashMap::default();
        let mut default_paragraph = String::new();
        for (id, style) in definitions(xml.as_deref()) {
            let is_default = style.has_flag("w:default");
            if is_default && style.attribute("w:type").as_deref() == Some("paragraph") {
                default_paragraph = id.to_string();
            }
            by_id.insert(id.into_owned(), style.id);
        }
        Styles { xml, theme, defaults, by_id: by_id.into(), default_paragraph, ..Styles::default() }
    }

    /// Whether another file has the very same definitions and theme, as a later draft mostly has.
    pub fn is_copy_of(&self, other: &Styles) -> bool {
        self.xml.as_deref().map(Xml::text) == other.xml.as_deref().map(Xml::text)
            && self.theme == other.theme
    }

    pub fn with_id(&self, id: &str) -> Option<Element<'_>> {
        Some(self.xml.as_ref()?.element(*self.by_id.get(id)?))
    }

    pub fn with_name(&self, name: &str) -> Option<Element<'_>> {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name = FxHashMap::default();
            for (_, style) in definitions(self.xml.as_deref()) {
                by_name.entry(name_of(style)).or_insert(style.id);
            }
            by_name
        });
        Some(self.xml.as_ref()?.element(*by_name.get(name)?))
    }

    /// The style that has the name of another file's. Of several, it is the one with its id too.
    pub fn counterpart(&self, theirs: Element<'_>) -> Option<Element<'_>> {
        let name = name_of(theirs);
        let same_id = theirs.attribute("w:styleId").and_then(|id| self.with_id(&id));
        same_id.filter(|&ours| name_of(ours) == name).or_else(|| self.with_name(&name))
    }

    /// The style with this id, then the one it is based on, and so on.
    pub fn lineage(&self, id: &str) -> impl Iterator<Item = Element<'_>> {
        let parent = |style: &Element<'_>| self.with_id(&style.value_of("w:basedOn")?);
        std::iter::successors(self.with_id(id), parent).take(MAX_ANCESTORS)
    }

    /// The style that one is based on, and so on.
    pub fn ancestors(&self, style: Element<'_>) -> impl Iterator<Item = Element<'_>> + use<'_> {
        let parent = |style: &Element<'_>| self.with_id(&style.value_of("w:basedOn")?);
        std::iter::successors(parent(&style), parent).take(MAX_ANCESTORS)
    }

    pub fn has_defaults(&self) -> bool {
        self.defaults.is_some()
    }

    /// The font that a name such as `minorHAnsi` stands for; empty without a theme.
    pub fn theme_typeface(&self, name: &str) -> &str {
        self.theme.typeface(name)
    }

    /// The ids of the styles that the text uses.
    pub fn used(&self) -> impl Iterator<Item = &str> {
        self.resolved.values().map(|style| style.id.as_str())
    }

    /// The document's default `w:pPr` and `w:rPr`.
    pub fn defaults(&self) -> [Option<Element<'_>>; 2] {
        let defaults = self.xml.as_ref().zip(self.defaults).map(|(xml, id)| xml.element(id));
        ["w:pPrDefault", "w:rPrDefault"].map(|name| defaults?.named(name)?.children().next())
    }

    /// The language that a paragraph style, or else the document, states.
    pub fn language(&self, id: &str) -> Option<String> {
        let [_, defaults] = self.defaults();
        let layers = self.lineage(id).filter_map(|style| style.child(Tag::RunProperties));
        Some(layers.chain(defaults).find_map(|layer| layer.value_of("w:lang"))?.into_owned())
    }

    /// The style of a `cell` comes between a paragraph's style and the document's defaults.
    pub fn inherited(
        &mut self,
        id: &str,
        is_paragraph: bool,
        cell: Option<&CellStyle>,
    ) -> Arc<Inherited> {
        let is_unknown = is_paragraph && !self.by_id.contains_key(id);
        let id = if is_unknown { &self.default_paragraph } else { id };
        let key = (id.to_owned(), is_paragraph, cell.map_or(0, |cell| cell.key));
        if let Some(known) = self.resolved.get(&key) {
            return known.clone();
        }
        let name = self
            .with_id(&key.0)
            .map(name_of)
            .filter(|name| name != "normal" && name != "default paragraph font");
        let mut style =
            Inherited { id: key.0.clone(), name: name.unwrap_or_default(), ..Inherited::default() };
        let layers = self
            .lineage(&key.0)
            .map(|s| [s.child(Tag::ParagraphProperties), s.child(Tag::RunProperties)]);
        for layer in layers {
            add_layer(&mut style, layer);
        }
        if let Some(cell) = cell {
            inherit(&mut style.run, cell.run.clone());
            inherit(&mut style.paragraph, cell.paragraph.clone());
        }
        if is_paragraph {
            add_layer(&mut style, self.defaults());
        }
        self.resolved.entry(key).or_insert(Arc::new(style)).clone()
    }

    /// A run's font for Latin letters, in small letters.
    pub fn font<'a>(&'a self, run: &'a Format, paragraph: &'a Inherited) -> Option<&'a str> {
        let layers = [&run.direct, &run.style.run, &paragraph.run];
        layers.iter().find_map(|layer| match layer.get("rFonts.asciiTheme") {
            Some(name) => Some(self.theme.font(name)),
            None => layer.get("rFonts.ascii"),
        })
    }

    /// A run's colour in hexadecimal digits; none where Word picks it.
    pub fn colour<'a>(&'a self, run: &'a Format, paragraph: &'a Inherited) -> Option<&'a str> {
        let layers = [&run.direct, &run.style.run, &paragraph.run];
        let layer = layers.into_iter().find(|layer| layer.contains_key("color.val"))?;
        // The theme overrules the value beside it. A tint is taken as Word last worked it out.
        let is_pure =
            !layer.contains_key("color.themeTint") && !layer.contains_key("color.themeShade");
        let themed = layer.get("color.themeColor").filter(|_| is_pure);
        themed
            .and_then(|name| self.theme.colour(name))
            .or(layer.get("color.val"))
            .filter(|colour| *colour != "0")
    }

    /// In hexadecimal digits.
    pub fn theme_colour(&self, name: &str) -> Option<&str> {
        self.theme.colour(name)
    }

    /// How a run looks to a reader.
    pub fn appearance(&self, run: &Format, paragraph: &Inherited) -> Style {
        let layers = [&run.direct, &run.style.run, &paragraph.run];
        let value = |name: &str| {
            layers.iter().find_map(|layer| layer.get(name)).filter(|v| *v != default_value(name))
        };
        let is_on = |name: &str| value(name).is_some();
        let mut style = Style::default();
        style.bold = is_on("b.val");
        style.italic = is_on("i.val");
        style.underline = is_on("u.val");
        style.strike = is_on("strike.val") || is_on("dstrike.val");
        style.capitals = is_on("caps.val") || is_on("smallCaps.val");
        let shift = value("position.val").and_then(|shift| shift.parse().ok()).unwrap_or(0i64);
        style.height = match value("vertAlign.val") {
            Some("superscript") => Height::Raised,
            Some("subscript") => Height::Lowered,
            _ if shift >= LEAST_SHIFT => Height::Raised,
            _ if shift <= -LEAST_SHIFT => Height::Lowered,
            _ => Height::Level,
        };
        let details = [
            ("font", self.font(run, paragraph).map(str::to_owned)),
            ("size", value("sz.val").map(|size| points(size, HALF_POINTS_PER_POINT))),
            (
                "colour",
                self.colour(run, paragraph)
                    .filter(|colour| *colour != "000000")
                    .map(|colour| format!("#{colour}")),
            ),
            ("highlight", value("highlight.val").map(str::to_owned)),
            (
                "shading",
                value("shd.fill").filter(|fill| *fill != "ffffff").map(|fill| format!("#{fill}")),
            ),
            (
                "kind of underline",
                value("u.val").filter(|kind| !matches!(*kind, "single" | "1")).map(str::to_owned),
            ),
        ];
        style.details = present(details);
        // A box around a word picks it from the choices beside it.
        style
            .aspects
            .extend(is_on("bdr.val").then(|| Aspect::substantive("box around the words", 0)));
        style
    }
}

/// Each style with its id.
fn definitions(xml: Option<&Xml>) -> impl Iterator<Item = (Cow<'_, str>, Element<'_>)> {
    let children = xml.into_iter().flat_map(|xml| xml.root().children());
    children.filter_map(|style| Some((style.attribute("w:styleId")?, style)))
}

/// Adds an ancestor's `w:pPr` and `w:rPr`.
fn add_layer(style: &mut Inherited, [paragraph, run]: [Option<Element<'_>>; 2]) {
    let list = list_place(paragraph);
    style.list.id = style.list.id.or(list.id);
    style.list.level = style.list.level.or(list.level);
    inherit(&mut style.paragraph, properties(paragraph));
    inherit(&mut style.run, properties(run));
}

fn inherit(properties: &mut Properties, mut ancestor: Properties) {
    if ancestor.is_empty() {
        return;
    }
    if properties.contains_key("rFonts.ascii") {
        ancestor.remove("rFonts.asciiTheme");
    }
    // A first line is either indented or hanging.
    if properties.contains_key("ind.firstLine") || properties.contains_key("ind.hanging") {
        ancestor.retain(|name, _| name != "ind.firstLine" && name != "ind.hanging");
    }
    if properties.contains_key("color.val") {
        ancestor.retain(|name, _| !name.starts_with("color."));
    }
    ancestor.extend(properties.iter());
    *properties = ancestor;
}

pub(crate) fn name_of(style: Element<'_>) -> String {
    style
        .value_of("w:name")
        .or_else(|| style.attribute("w:styleId"))
        .unwrap_or_default()
        .to_lowercase()
}
