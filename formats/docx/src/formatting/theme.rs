//! The fonts and colours that a file's theme gives names to.

use crate::xml::{Element, Xml};

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Theme {
    /// For headings and for body text.
    fonts: [String; 2],
    /// The same as the file spells them.
    typefaces: [String; 2],
    /// The name of each colour in the scheme, and its value in small hexadecimal digits.
    colours: Vec<(String, String)>,
}

impl Theme {
    pub fn new(xml: &Xml) -> Theme {
        let find = |name: &str| xml.root().subtree().find(|element| element.name() == name);
        let font =
            |name: &str| Some(find(name)?.named("a:latin")?.attribute("typeface")?.into_owned());
        let typefaces = ["a:majorFont", "a:minorFont"].map(|name| font(name).unwrap_or_default());
        let colours = find("a:clrScheme").into_iter().flat_map(Element::children);
        Theme {
            fonts: typefaces.each_ref().map(|font| font.to_lowercase()),
            typefaces,
            colours: colours.filter_map(named_colour).collect(),
        }
    }

    /// `name` is such as `minorhansi`.
    pub fn font(&self, name: &str) -> &str {
        &self.fonts[usize::from(name.starts_with("minor"))]
    }

    pub fn typeface(&self, name: &str) -> &str {
        &self.typefaces[usize::from(name.starts_with("minor"))]
    }

    /// `name` is a `w:themeColor` or a `schemeClr`, in small letters. Text and background have their
    /// usual mapping.
    pub fn colour(&self, name: &str) -> Option<&str> {
        let name = match name {
            "dark1" | "text1" | "tx1" => "dk1",
            "dark2" | "text2" | "tx2" => "dk2",
            "light1" | "background1" | "bg1" => "lt1",
            "light2" | "background2" | "bg2" => "lt2",
            "hyperlink" => "hlink",
            other => other,
        };
        self.colours.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }
}

fn named_colour(entry: Element<'_>) -> Option<(String, String)> {
    let colour = entry.children().next()?;
    let value = colour.attribute("lastClr").or_else(|| colour.attribute("val"))?;
    Some((entry.local_name().to_lowercase(), value.to_lowercase()))
}
