//! What the code of a field says: whether it can alter the text, and what it shows by itself.

use onediff_model::{Aspect, LAYOUT};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::formatting::{sign, symbol_font};
use crate::package::Package;
use crate::xml::{Element, Xml};

/// Their results follow from the document's own text and pages, or are typed by its reader, and are
/// compared as they stand.
const SETTLED_FIELDS: &[&str] = &[
    "ADDIN",
    "ADVANCE",
    "BIBLIOGRAPHY",
    "CITATION",
    "FORMCHECKBOX",
    "FORMDROPDOWN",
    "FORMTEXT",
    "HYPERLINK",
    "INDEX",
    "NOTEREF",
    "NUMPAGES",
    "PAGE",
    "PAGEREF",
    "PRIVATE",
    "RD",
    "SECTION",
    "SECTIONPAGES",
    "SEQ",
    "SHAPE",
    "STYLEREF",
    "TA",
    "TC",
    "TOA",
    "TOC",
    "XE",
    "EMBED",
    "CONTROL",
];

/// Word draws these from their codes, and stores no result.
const DRAWN_FIELDS: [&str; 6] =
    ["AUTONUM", "AUTONUMLGL", "AUTONUMOUT", "DISPLAYBARCODE", "EQ", "LISTNUM"];

/// The fields that show one of the file's own properties, each with the name that it is stored
/// under.
const PROPERTY_FIELDS: [(&str, &str); 5] = [
    ("AUTHOR", "creator"),
    ("COMMENTS", "description"),
    ("KEYWORDS", "keywords"),
    ("SUBJECT", "subject"),
    ("TITLE", "title"),
];

/// What stands between quotation marks is one word, as the address in `HYPERLINK "a b.docx"` is.
pub(super) fn words_of_code(code: &str) -> impl Iterator<Item = &str> {
    code.split('"').enumerate().flat_map(|(index, piece)| match index % 2 {
        0 => piece.split_whitespace().collect(),
        _ => vec![piece],
    })
}

/// A code in words, without what programs add and drop as they save.
pub(super) struct Code<'c> {
    text: &'c str,
    /// In capitals.
    name: String,
    arguments: Vec<&'c str>,
}

impl<'c> Code<'c> {
    pub fn new(text: &'c str) -> Code<'c> {
        let mut words = words_of_code(text);
        let name = words.next().unwrap_or_default().to_uppercase();
        let mut arguments = Vec::new();
        for word in words {
            match word.trim_start_matches("\\*").to_uppercase().as_str() {
                "" | "MERGEFORMAT" | "CHARFORMAT" | "\\H" => {}
                _ => arguments.push(word),
            }
        }
        Code { text, name, arguments }
    }

    /// Whether updating the field can bring other words than those that are compared elsewhere.
    pub fn is_live(&self) -> bool {
        let is_settled = self.bookmark().is_some() || SETTLED_FIELDS.contains(&self.name.as_str());
        !self.name.is_empty() && (!is_settled || self.has_own_text())
    }

    /// The bookmark of a cross-reference that Word named itself, and renames freely.
    pub fn bookmark(&self) -> Option<&'c str> {
        self.arguments.first().copied().filter(|name| self.name == "REF" && name.starts_with('_'))
    }

    /// Whether the picture of its number prints more than that number, as `\# "'90'"` and `\# 90`
    /// do (ECMA-376 Part 1, 17.16.4.2).
    pub fn has_own_text(&self) -> bool {
        let mut from_switch = self.arguments.iter().skip_while(|word| !word.starts_with("\\#"));
        let attached = from_switch.next().map(|switch| &switch["\\#".len()..]);
        let picture =
            attached.filter(|picture| !picture.is_empty()).or(from_switch.next().copied());
        picture.is_some_and(|picture| !matches!(picture, "0" | "#" | "00" | "000"))
    }

    pub fn is_drawn(&self) -> bool {
        DRAWN_FIELDS.contains(&self.name.as_str())
    }

    pub fn digest(&self) -> u64 {
        xxh3_64([self.name.clone(), self.arguments.join("\0")].join("\0").as_bytes())
    }

    /// What the result of a field that is not live carries. A link is the same in any spelling.
    pub fn kind_aspect(&self) -> Option<Aspect> {
        (self.name != "HYPERLINK").then(|| Aspect::minor(LAYOUT, xxh3_64(self.name.as_bytes())))
    }

    /// What the result of a live field carries.
    pub fn aspects(&self, values: &StoredValues) -> Vec<Aspect> {
        let value = self.stored_value(values).map(|value| xxh3_64(value.as_bytes()));
        let value =
            value.map(|digest| Aspect::minor("value that the field takes when updated", digest));
        [Aspect::substantive("field code", self.digest())].into_iter().chain(value).collect()
    }

    /// What it shows if it has no stored result; none if that cannot be told.
    pub fn shown(&self, values: &StoredValues) -> Option<String> {
        match self.name.as_str() {
            "MACROBUTTON" | "GOTOBUTTON" => {
                let (_, rest) = self.text.trim_start().split_once(char::is_whitespace)?;
                let (_, label) = rest.trim_start().split_once(char::is_whitespace)?;
                Some(label.trim().to_owned())
            }
            "QUOTE" => self.arguments.first().map(|&text| text.to_owned()),
            "SYMBOL" => self.symbol().map(String::from),
            _ => self.stored_value(values).map(str::to_owned),
        }
    }

    fn symbol(&self) -> Option<char> {
        let number = self.arguments.first()?;
        let code = match number.strip_prefix("0x") {
            Some(hex) => u32::from_str_radix(hex, 16).ok()?,
            None => number.parse().ok()?,
        };
        let font = self.arguments.windows(2).find(|pair| pair[0] == "\\f");
        let font = font.and_then(|pair| symbol_font(&pair[1].to_lowercase()));
        let c = char::from_u32(code).filter(|c| !c.is_control())?;
        Some(font.map_or(c, |font| sign(font, c)))
    }

    fn stored_value<'v>(&self, values: &'v StoredValues) -> Option<&'v str> {
        let (store, name) = match self.name.as_str() {
            "DOCVARIABLE" => (&values.variables, *self.arguments.first()?),
            "DOCPROPERTY" => (&values.properties, *self.arguments.first()?),
            name => {
                (&values.properties, PROPERTY_FIELDS.iter().find(|(field, _)| *field == name)?.1)
            }
        };
        let alias = PROPERTY_FIELDS.iter().find(|(field, _)| field.eq_ignore_ascii_case(name));
        store.get(&name.to_lowercase()).or_else(|| store.get(alias?.1)).map(String::as_str)
    }
}

/// What fields can show of the file's properties and variables, by name in small letters.
#[derive(Default)]
pub(super) struct StoredValues {
    properties: FxHashMap<String, String>,
    variables: FxHashMap<String, String>,
}

impl StoredValues {
    pub fn new(package: &Package, settings: Option<&Xml>) -> StoredValues {
        let mut values = StoredValues::default();
        let relationships = package.relationships("").unwrap_or_default();
        for kind in ["core-properties", "extended-properties", "custom-properties"] {
            let Some(Ok(Some(xml))) =
                relationships.part_of_kind(kind).map(|name| package.xml(&name))
            else {
                continue;
            };
            for property in xml.root().children() {
                let name = property.attribute("name").unwrap_or(property.local_name().into());
                let value = property.children().next().unwrap_or(property);
                values.properties.insert(name.to_lowercase(), bounded(&value.text()));
            }
        }
        let variables = settings.and_then(|xml| xml.root().named("w:docVars"));
        for variable in variables.into_iter().flat_map(Element::children) {
            let [name, value] =
                ["w:name", "w:val"].map(|name| variable.attribute(name).unwrap_or_default());
            values.variables.insert(name.to_lowercase(), bounded(&value));
        }
        values
    }
}

/// Any number of fields may show one value, so a long one is cut, and ends in a digest of itself.
fn bounded(value: &str) -> String {
    /// Word allows a property 255 characters.
    const MOST_BYTES: usize = 1024;
    if value.len() <= MOST_BYTES {
        return value.to_owned();
    }
    format!("{}… {:x}", &value[..value.floor_char_boundary(MOST_BYTES)], xxh3_64(value.as_bytes()))
}
