//! Style definitions, and the formatting that a run or paragraph has with them.

use std::sync::Arc;

use onediff_model::{Attributes, Style};
use rustc_hash::FxHashMap;

use super::properties::{Properties, default_value, properties};
use crate::xml::{Element, Tag, Xml};

/// Word itself stops following `w:basedOn` long before this.
const MAX_ANCESTORS: usize = 32;

/// A paragraph's list id and level, each where it is given.
pub(crate) type ListPlace = (Option<i64>, Option<i64>);

/// What a style and its ancestors add up to. Paragraph styles include the document's defaults.
#[derive(Debug, Default)]
pub(crate) struct Inherited {
    pub id: String,
    /// In lower case, and empty for the default style. Ids differ between files; names do not.
    pub name: String,
    pub paragraph: Properties,
    pub run: Properties,
    pub list: ListPlace,
}

#[derive(Debug, Default)]
pub(crate) struct Styles {
    pub xml: Option<Arc<Xml>>,
    by_id: FxHashMap<String, u32>,
    by_name: FxHashMap<String, u32>,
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
            let is_default =
                style.attribute("w:default").is_some_and(|value| !crate::xml::is_off(&value));
            if is_default && style.attribute("w:type").as_deref() == Some("paragraph") {
                styles.default_paragraph = id.to_string();
            }
            styles.by_name.entry(name_of(style)).or_insert(style.index);
            styles.by_id.insert(id.into_owned(), style.index);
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
        let own = self
            .lineage(&key.0)
            .map(|s| [s.child(Tag::ParagraphProperties), s.child(Tag::RunProperties)]);
        for [paragraph, run] in own.chain(is_paragraph.then(|| self.defaults())) {
            let (list, level) = list_place(paragraph);
            style.list = (style.list.0.or(list), style.list.1.or(level));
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
        (style.bold, style.italic) = (is_on("b.val"), is_on("i.val"));
        style.underline = is_on("u.val");
        style.strike = is_on("strike.val") || is_on("dstrike.val");
        style.capitals = is_on("caps.val") || is_on("smallCaps.val");
        let font = layers.iter().find_map(|layer| match layer.get("rFonts.asciiTheme") {
            Some(theme) => Some(&self.theme_fonts[usize::from(theme.starts_with("minor"))]),
            None => layer.get("rFonts.ascii"),
        });
        let details = [
            ("font", font.cloned()),
            ("size", value("sz.val").map(|size| points(size, 2.0))),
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

pub(crate) fn list_place(paragraph_properties: Option<Element<'_>>) -> ListPlace {
    let numbering = paragraph_properties.and_then(|properties| properties.child(Tag::Numbering));
    let number = |name: &str| numbering?.named(name)?.number("w:val");
    (number("w:numId"), number("w:ilvl"))
}

/// One distinct `w:rPr` or `w:pPr`.
#[derive(Debug, Default)]
pub(crate) struct Format {
    /// Its first occurrence.
    pub markup: Option<(Arc<Xml>, u32)>,
    pub direct: Properties,
    pub style: Arc<Inherited>,
    /// The list that the paragraph names itself.
    pub list: ListPlace,
    /// Equal in formats, of any file, that name the same style and set the same properties.
    pub key: u64,
}

impl Format {
    pub fn element(&self) -> Option<Element<'_>> {
        self.markup.as_ref().map(|(xml, index)| xml.element(*index))
    }

    pub fn is_hidden(&self, paragraph: &Inherited) -> bool {
        // Between styles it is a toggle: hidden within hidden shows (ECMA-376 Part 1, 17.7.3).
        let is_on = |layer: &Properties| layer.get("vanish.val").is_some_and(|value| value != "0");
        let is_in_both =
            !self.style.name.is_empty() && is_on(&self.style.run) && is_on(&paragraph.run);
        if is_in_both && !self.direct.contains_key("vanish.val") {
            return false;
        }
        self.run_value("vanish.val", paragraph) != "0"
    }

    fn run_value<'a>(&'a self, name: &str, paragraph: &'a Inherited) -> &'a str {
        let found = [&self.direct, &self.style.run, &paragraph.run]
            .into_iter()
            .find_map(|layer| layer.get(name));
        found.map_or(default_value(name), String::as_str)
    }

    fn paragraph_value(&self, name: &str) -> &str {
        self.direct
            .get(name)
            .or_else(|| self.style.paragraph.get(name))
            .map_or(default_value(name), String::as_str)
    }

    /// Whether two runs differ at most in restating what both inherit.
    pub fn is_same_run(
        &self,
        paragraph: &Inherited,
        other: &Format,
        other_paragraph: &Inherited,
    ) -> bool {
        let inherited = |name: &str| {
            [(self, paragraph), (other, other_paragraph)].map(|(run, paragraph)| {
                run.style
                    .run
                    .get(name)
                    .or(paragraph.run.get(name))
                    .map_or(default_value(name), String::as_str)
            })
        };
        self.is_same(other, |name, value| inherited(name) == [value; 2])
    }

    /// Whether two paragraphs differ at most in restating what both inherit.
    pub fn is_same_paragraph(&self, other: &Format) -> bool {
        // A list level has indents of its own, which come between the style's and the paragraph's.
        let is_listed = self.list.0.or(self.style.list.0).is_some_and(|id| id != 0);
        let inherited = |name: &str| {
            [self, other].map(|own| {
                own.style.paragraph.get(name).map_or(default_value(name), String::as_str)
            })
        };
        self.is_same(other, |name, value| {
            !(is_listed && name.starts_with("ind.")) && inherited(name) == [value; 2]
        })
    }

    fn is_same(&self, other: &Format, is_inherited: impl Fn(&str, &str) -> bool) -> bool {
        let covers = |a: &Format, b: &Format| {
            a.direct.iter().all(|(name, value)| {
                b.direct.get(name).map_or_else(|| is_inherited(name, value), |own| own == value)
            })
        };
        self.key == other.key
            || self.style.name == other.style.name && covers(self, other) && covers(other, self)
    }

    /// A heading's depth from 0.
    pub fn heading(&self) -> Option<u8> {
        let outline = self
            .direct
            .get("outlineLvl.val")
            .or_else(|| self.style.paragraph.get("outlineLvl.val"));
        let named = || self.style.name.strip_prefix("heading ")?.parse::<u8>().ok()?.checked_sub(1);
        outline.and_then(|level| level.parse().ok()).or_else(named).filter(|&level| level < 9)
    }

    /// A paragraph's properties in a user's words.
    pub fn paragraph_attributes(&self) -> Attributes {
        let value = |name: &str| {
            Some(self.paragraph_value(name)).filter(|value| *value != default_value(name))
        };
        let length = |names: &[&str]| {
            names.iter().find_map(|name| value(name)).map(|twips| points(twips, 20.0))
        };
        let alignment = |value| match value {
            "both" => "justified",
            "end" => "right",
            other => other,
        };
        let is_multiple = value("spacing.lineRule").is_none();
        let lines =
            |line: &str| format!("{:.2} lines", line.parse::<f64>().unwrap_or_default() / 240.0);
        present([
            ("style", Some(self.style.name.clone())),
            ("alignment", value("jc.val").map(|value| alignment(value).to_owned())),
            ("left indent", length(&["ind.left", "ind.start"])),
            ("right indent", length(&["ind.right", "ind.end"])),
            ("first line indent", length(&["ind.firstLine"])),
            ("hanging indent", length(&["ind.hanging"])),
            ("space before", length(&["spacing.before"])),
            ("space after", length(&["spacing.after"])),
            (
                "line spacing",
                if is_multiple {
                    value("spacing.line").map(lines)
                } else {
                    length(&["spacing.line"])
                },
            ),
            ("page break before", value("pageBreakBefore.val").map(|_| "on".to_owned())),
            ("direction", value("bidi.val").map(|_| "right to left".to_owned())),
        ])
    }
}

pub(super) fn points(value: &str, per_point: f64) -> String {
    value
        .parse::<f64>()
        .map_or_else(|_| value.to_owned(), |number| format!("{} pt", number / per_point))
}

pub(super) fn present<const N: usize>(values: [(&str, Option<String>); N]) -> Attributes {
    let given = values.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)));
    given.filter(|(_, value)| !value.is_empty()).collect()
}
