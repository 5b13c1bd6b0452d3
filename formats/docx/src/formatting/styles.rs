//! Style definitions, and how a run looks with them.

use std::sync::Arc;

use onediff_model::Style;
use rustc_hash::FxHashMap;

use super::format::{Format, Inherited, list_place, points, present};
use super::properties::{Properties, default_value, properties};
use crate::xml::dialect::HALF_POINTS_PER_POINT;
use crate::xml::{Element, ElementId, Tag, Xml};

/// Word itself stops following `w:basedOn` long before this.
const MAX_ANCESTORS: usize = 32;

#[derive(Debug, Default)]
pub(crate) struct Styles {
    pub xml: Option<Arc<Xml>>,
    by_id: FxHashMap<String, ElementId>,
    by_name: FxHashMap<String, ElementId>,
    default_paragraph: String,
    /// The theme's fonts for headings and for body text.
    theme_fonts: [String; 2],
    resolved: FxHashMap<(String, bool), Arc<Inherited>>,
}

impl Styles {
    pub fn new(xml: Option<Arc<Xml>>, theme: Option<&Xml>) -> Styles {
        let font = |name: &str| {
            let fonts = theme?.root().subtree().find(|element| element.name() == name)?;
            Some(fonts.named("a:latin")?.attribute("typeface")?.to_lowercase())
        };
        let theme_fonts = ["a:majorFont", "a:minorFont"].map(|name| font(name).unwrap_or_default());
        let mut styles = Styles { xml: xml.clone(), theme_fonts, ..Styles::default() };
        for style in xml.iter().flat_map(|xml| xml.root().children()) {
            let Some(id) = style.attribute("w:styleId") else { continue };
            let is_default = style.has_flag("w:default");
            if is_default && style.attribute("w:type").as_deref() == Some("paragraph") {
                styles.default_paragraph = id.to_string();
            }
            styles.by_name.entry(name_of(style)).or_insert(style.id);
            styles.by_id.insert(id.into_owned(), style.id);
        }
        styles
    }

    pub fn with_id(&self, id: &str) -> Option<Element<'_>> {
        Some(self.xml.as_ref()?.element(*self.by_id.get(id)?))
    }

    pub fn with_name(&self, name: &str) -> Option<Element<'_>> {
        Some(self.xml.as_ref()?.element(*self.by_name.get(name)?))
    }

    /// The style with this id, then the one it is based on, and so on.
    pub fn lineage(&self, id: &str) -> impl Iterator<Item = Element<'_>> {
        let parent = |style: &Element<'_>| self.with_id(&style.value_of("w:basedOn")?);
        std::iter::successors(self.with_id(id), parent).take(MAX_ANCESTORS)
    }

    /// The ids of the styles that the text uses.
    pub fn used(&self) -> impl Iterator<Item = &str> {
        self.resolved.values().map(|style| style.id.as_str())
    }

    /// The document's default `w:pPr` and `w:rPr`.
    pub fn defaults(&self) -> [Option<Element<'_>>; 2] {
        let defaults = self.xml.as_ref().and_then(|xml| xml.root().named("w:docDefaults"));
        ["w:pPrDefault", "w:rPrDefault"].map(|name| defaults?.named(name)?.children().next())
    }

    pub fn inherited(&mut self, id: &str, is_paragraph: bool) -> Arc<Inherited> {
        let is_unknown = is_paragraph && !self.by_id.contains_key(id);
        let key = (if is_unknown { &self.default_paragraph } else { id }.to_owned(), is_paragraph);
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
        for [paragraph, run] in layers.chain(is_paragraph.then(|| self.defaults())) {
            let list = list_place(paragraph);
            style.list.id = style.list.id.or(list.id);
            style.list.level = style.list.level.or(list.level);
            inherit(&mut style.paragraph, properties(paragraph));
            inherit(&mut style.run, properties(run));
        }
        self.resolved.entry(key).or_insert(Arc::new(style)).clone()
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
        let font = layers.iter().find_map(|layer| match layer.get("rFonts.asciiTheme") {
            Some(theme) => Some(&self.theme_fonts[usize::from(theme.starts_with("minor"))]),
            None => layer.get("rFonts.ascii"),
        });
        let details = [
            ("font", font.cloned()),
            ("size", value("sz.val").map(|size| points(size, HALF_POINTS_PER_POINT))),
            (
                "colour",
                value("color.val")
                    .filter(|colour| *colour != "000000")
                    .map(|colour| format!("#{colour}")),
            ),
            ("highlight", value("highlight.val").cloned()),
            (
                "shading",
                value("shd.fill").filter(|fill| *fill != "ffffff").map(|fill| format!("#{fill}")),
            ),
            ("position", value("vertAlign.val").cloned()),
        ];
        style.details = present(details);
        style
    }
}

fn inherit(properties: &mut Properties, mut ancestor: Properties) {
    if properties.contains_key("rFonts.ascii") {
        ancestor.remove("rFonts.asciiTheme");
    }
    ancestor.append(properties);
    *properties = ancestor;
}

pub(crate) fn name_of(style: Element<'_>) -> String {
    style
        .value_of("w:name")
        .or_else(|| style.attribute("w:styleId"))
        .unwrap_or_default()
        .to_lowercase()
}
