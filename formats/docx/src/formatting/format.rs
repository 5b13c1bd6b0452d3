//! The formatting of one run or paragraph: what it sets itself, and what it inherits.

use std::sync::Arc;

use onediff_model::Attributes;

use super::properties::default_value;
use super::property_map::Properties;
use crate::xml::dialect::TWIPS_PER_POINT;
use crate::xml::{Element, ElementId, Tag, Xml};

/// Outline levels 0 to 8 are headings, and 9 is body text.
const BODY_TEXT_LEVEL: u8 = 9;
/// `w:line` counts in these parts of a line, unless its rule makes it a length.
const PARTS_PER_LINE: f64 = 240.0;

/// The list that a paragraph or style names, and the level in it, each where it is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ListPlace {
    pub id: Option<i64>,
    pub level: Option<i64>,
}

pub(crate) fn list_place(paragraph_properties: Option<Element<'_>>) -> ListPlace {
    let numbering = paragraph_properties.and_then(|properties| properties.child(Tag::Numbering));
    let number = |name: &str| numbering?.named(name)?.number("w:val");
    ListPlace { id: number("w:numId"), level: number("w:ilvl") }
}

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

/// One distinct `w:rPr` or `w:pPr`.
#[derive(Debug, Default)]
pub(crate) struct Format {
    /// Its first occurrence.
    pub markup: Option<(Arc<Xml>, ElementId)>,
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

    /// The list that a paragraph names, or else its style.
    pub fn list_id(&self) -> Option<i64> {
        self.list.id.or(self.style.list.id)
    }

    pub fn is_hidden(&self, paragraph: &Inherited) -> bool {
        // Between styles it is a toggle: hidden within hidden shows (ECMA-376 Part 1, 17.7.3).
        let is_in_both =
            !self.style.name.is_empty() && hides(&self.style.run) && hides(&paragraph.run);
        if is_in_both && !self.direct.contains_key("vanish.val") {
            return false;
        }
        self.run_value("vanish.val", paragraph) != "0"
    }

    pub fn run_value<'a>(&'a self, name: &str, paragraph: &'a Inherited) -> &'a str {
        self.direct.get(name).unwrap_or_else(|| self.inherited_run_value(name, paragraph))
    }

    fn inherited_run_value<'a>(&'a self, name: &str, paragraph: &'a Inherited) -> &'a str {
        let value = self.style.run.get(name).or_else(|| paragraph.run.get(name));
        value.unwrap_or_else(|| default_value(name))
    }

    /// None where the property is as if nothing had set it.
    pub fn paragraph_value(&self, name: &str) -> Option<&str> {
        let value = self.direct.get(name).or_else(|| self.style.paragraph.get(name))?;
        (value != default_value(name)).then_some(value)
    }

    fn inherited_paragraph_value(&self, name: &str) -> &str {
        self.style.paragraph.get(name).unwrap_or_else(|| default_value(name))
    }

    /// Whether two runs differ at most in restating what both inherit.
    pub fn is_same_run(
        &self,
        paragraph: &Inherited,
        other: &Format,
        other_paragraph: &Inherited,
    ) -> bool {
        self.is_same(other, |name, value| {
            self.inherited_run_value(name, paragraph) == value
                && other.inherited_run_value(name, other_paragraph) == value
        })
    }

    /// Whether two paragraphs differ at most in restating what both inherit.
    pub fn is_same_paragraph(&self, other: &Format) -> bool {
        // A list level has indents of its own, which come between the style's and the paragraph's.
        let is_listed = self.list_id().is_some_and(|id| id != 0);
        self.is_same(other, |name, value| {
            let overrules_list = is_listed && name.starts_with("ind.");
            !overrules_list
                && self.inherited_paragraph_value(name) == value
                && other.inherited_paragraph_value(name) == value
        })
    }

    fn is_same(&self, other: &Format, is_inherited: impl Fn(&str, &str) -> bool) -> bool {
        if self.key == other.key {
            return true;
        }
        self.style.name == other.style.name
            && self.sets_nothing_beyond(other, &is_inherited)
            && other.sets_nothing_beyond(self, &is_inherited)
    }

    /// Whether `other` sets or inherits each value that this format sets.
    fn sets_nothing_beyond(
        &self,
        other: &Format,
        is_inherited: impl Fn(&str, &str) -> bool,
    ) -> bool {
        self.direct.iter().all(|(name, value)| match other.direct.get(name) {
            Some(theirs) => theirs == value,
            None => is_inherited(name, value),
        })
    }

    /// A heading's depth from 0.
    pub fn heading(&self) -> Option<u8> {
        let name = "outlineLvl.val";
        let outline = self.direct.get(name).or_else(|| self.style.paragraph.get(name));
        let level = outline.and_then(|level| level.parse().ok()).or_else(|| self.named_heading());
        level.filter(|&level| level < BODY_TEXT_LEVEL)
    }

    /// The style `heading 1` has the depth 0.
    fn named_heading(&self) -> Option<u8> {
        self.style.name.strip_prefix("heading ")?.parse::<u8>().ok()?.checked_sub(1)
    }

    /// A paragraph's properties in a user's words.
    pub fn paragraph_attributes(&self) -> Attributes {
        let alignment = self.paragraph_value("jc.val").map(|value| match value {
            "both" => "justified",
            "end" => "right",
            other => other,
        });
        let breaks_page = self.paragraph_value("pageBreakBefore.val").is_some();
        let is_right_to_left = self.paragraph_value("bidi.val").is_some();
        present([
            ("style", Some(self.style.name.clone())),
            ("alignment", alignment.map(str::to_owned)),
            ("left indent", self.length(&["ind.left", "ind.start"])),
            ("right indent", self.length(&["ind.right", "ind.end"])),
            ("first line indent", self.length(&["ind.firstLine"])),
            ("hanging indent", self.length(&["ind.hanging"])),
            ("space before", self.length(&["spacing.before"])),
            ("space after", self.length(&["spacing.after"])),
            ("line spacing", self.line_spacing()),
            ("page break before", breaks_page.then(|| "on".to_owned())),
            ("direction", is_right_to_left.then(|| "right to left".to_owned())),
        ])
    }

    /// A paragraph's length in points, under the first of its `names` that is set.
    fn length(&self, names: &[&str]) -> Option<String> {
        let twips = names.iter().find_map(|name| self.paragraph_value(name))?;
        Some(points(twips, TWIPS_PER_POINT))
    }

    fn line_spacing(&self) -> Option<String> {
        if self.paragraph_value("spacing.lineRule").is_some() {
            return self.length(&["spacing.line"]);
        }
        let parts: f64 = self.paragraph_value("spacing.line")?.parse().unwrap_or_default();
        Some(format!("{:.2} lines", parts / PARTS_PER_LINE))
    }
}

fn hides(layer: &Properties) -> bool {
    layer.get("vanish.val").is_some_and(|value| value != "0")
}

pub(crate) fn points(value: &str, per_point: f64) -> String {
    value
        .parse::<f64>()
        .map_or_else(|_| value.to_owned(), |number| format!("{} pt", number / per_point))
}

pub(crate) fn present<const N: usize>(values: [(&str, Option<String>); N]) -> Attributes {
    let given = values.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)));
    given.filter(|(_, value)| !value.is_empty()).collect()
}
