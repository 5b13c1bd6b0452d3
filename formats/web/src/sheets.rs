//! Applies a page's own style sheets, as far as they decide what its words say.

use rustc_hash::FxHashMap;
use scraper::{ElementRef, Html, Selector};

/// The properties that can hide, strike, number or add words.
const WEIGHTY: [&str; 12] = [
    "display",
    "visibility",
    "opacity",
    "font-size",
    "color",
    "background",
    "background-color",
    "text-decoration",
    "text-decoration-line",
    "list-style",
    "list-style-type",
    "mso-hide",
];
/// Each rule is tried on each element, so only so many trials are made.
const MOST_TRIALS: usize = 20_000_000;

/// The weighty properties of the elements that have any, by their address.
pub(crate) struct Sheets {
    by_element: FxHashMap<usize, Vec<(String, String)>>,
    /// The rules that print words of their own, or that could not be applied.
    pub unapplied: String,
}

fn address(element: ElementRef<'_>) -> usize {
    std::ptr::from_ref(element.value()).addr()
}

fn declarations(text: &str) -> impl Iterator<Item = (String, String)> {
    let pairs = text.split(';').filter_map(|own| own.split_once(':'));
    pairs.map(|(name, value)| {
        (name.trim().to_lowercase(), value.replace("!important", "").trim().to_lowercase())
    })
}

fn without_comments(sheet: &str) -> String {
    let mut parts = sheet.split("/*");
    let first = parts.next().unwrap_or_default();
    let rest = parts.map(|part| part.split_once("*/").map_or("", |(_, after)| after));
    [first].into_iter().chain(rest).collect::<String>().replace("<!--", "").replace("-->", "")
}

/// Each rule's selector and body. What stands in an `@media` or the like is not for every reader.
fn rules(sheet: &str) -> Vec<(&str, &str)> {
    let mut rules = Vec::new();
    let (mut depth, mut start, mut body) = (0usize, 0, 0);
    for (at, sign) in sheet.match_indices(['{', '}']) {
        if sign == "{" {
            body = if depth == 0 { at } else { body };
            depth += 1;
        } else if depth > 0 {
            depth -= 1;
            if depth == 0 {
                let selector = sheet[start..body].rsplit(';').next().unwrap_or_default();
                rules.push((selector.trim(), &sheet[body + 1..at]));
                start = at + 1;
            }
        }
    }
    rules.retain(|(selector, _)| !selector.starts_with('@'));
    rules
}

impl Sheets {
    /// Later rules prevail over earlier ones, and an element's own `style` over all.
    pub fn new(page: &Html) -> Self {
        let elements: Vec<ElementRef<'_>> = page.root_element().descendent_elements().collect();
        let own = elements
            .iter()
            .filter(|own| own.value().name() == "style" && own.attr("media") != Some("print"));
        let text = without_comments(&own.flat_map(|own| own.text()).collect::<String>());
        let mut sheets = Sheets { by_element: FxHashMap::default(), unapplied: String::new() };
        let mut trials = 0;
        for (selector, body) in rules(&text) {
            if declarations(body).any(|(name, value)| {
                name == "content"
                    && value.starts_with(['"', '\''])
                    && value.contains(char::is_alphanumeric)
                    && !value.contains('\\')
            }) {
                sheets.unapplied.extend([selector, body]);
            }
            let weighty: Vec<_> =
                declarations(body).filter(|(name, _)| WEIGHTY.contains(&&**name)).collect();
            let Some(parsed) = Selector::parse(selector).ok().filter(|_| !weighty.is_empty())
            else {
                continue;
            };
            trials += elements.len();
            if trials > MOST_TRIALS {
                sheets.unapplied.extend([selector, body]);
                continue;
            }
            for &element in elements.iter().filter(|element| parsed.matches(element)) {
                sheets
                    .by_element
                    .entry(address(element))
                    .or_default()
                    .extend(weighty.iter().cloned());
            }
        }
        for &element in &elements {
            if let Some(style) = element.attr("style") {
                sheets.by_element.entry(address(element)).or_default().extend(declarations(style));
            }
        }
        sheets
    }

    /// The value of whichever of these properties was set last.
    pub fn value(&self, element: ElementRef<'_>, names: &[&str]) -> Option<&str> {
        let own = self.by_element.get(&address(element))?;
        own.iter().rfind(|(name, _)| names.contains(&&**name)).map(|(_, value)| value.as_str())
    }

    /// Whether no reader sees the element.
    pub fn hides(&self, element: ElementRef<'_>) -> bool {
        let display = self.value(element, &["display"]);
        display == Some("none")
            || display.is_none() && element.attr("hidden").is_some_and(|kind| kind != "until-found")
            || self.value(element, &["visibility"]) == Some("hidden")
            || self.value(element, &["opacity"]) == Some("0")
            || self.value(element, &["mso-hide"]) == Some("all")
    }
}
