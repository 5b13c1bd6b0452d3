//! Applies a page's own style sheets, as far as they decide what its words say.

use rustc_hash::FxHashMap;
use scraper::{ElementRef, Html, Selector};

/// The properties that can hide, strike, number or add words.
const WEIGHTY: [&str; 18] = [
    "clip",
    "font",
    "height",
    "max-height",
    "overflow",
    "left",
    "text-indent",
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
];
/// Each rule is tried on each element, so only so many trials are made.
const MOST_TRIALS: usize = 20_000_000;

/// The weighty properties of the elements that have any, by their address.
pub(crate) struct Sheets {
    by_element: FxHashMap<usize, Vec<Declaration>>,
    /// The rules that are not applied, and may alter what the page says.
    pub unapplied: String,
}

pub(crate) fn address(element: ElementRef<'_>) -> usize {
    std::ptr::from_ref(element.value()).addr()
}

#[derive(Clone)]
struct Declaration {
    name: String,
    value: String,
    /// Whether it is `!important`, and then how specific its selector is.
    rank: (bool, Specificity),
}

/// How many ids and how many classes a selector has. An element's own `style` outranks any.
type Specificity = [usize; 2];

fn declarations(text: &str, specificity: Specificity) -> impl Iterator<Item = Declaration> {
    text.split(';').filter_map(|own| own.split_once(':')).map(move |(name, value)| {
        let (name, rank) =
            (name.trim().to_lowercase(), (value.contains("!important"), specificity));
        let value = value.replace("!important", "").trim().to_owned();
        Declaration {
            value: if name == "content" { value } else { value.to_lowercase() },
            name,
            rank,
        }
    })
}

/// The selector of the elements themselves, and `before` or `after` if it is about their added words.
fn without_pseudo_element(selector: &str) -> (&str, Option<&'static str>) {
    let side = ["before", "after"]
        .into_iter()
        .find(|side| selector.strip_suffix(side).is_some_and(|rest| rest.ends_with(':')));
    (selector[..selector.len() - side.map_or(0, str::len)].trim_end_matches(':'), side)
}

fn without_comments(sheet: &str) -> String {
    let mut parts = sheet.split("/*");
    let first = parts.next().unwrap_or_default();
    let rest = parts.map(|part| part.split_once("*/").map_or("", |(_, after)| after));
    [first].into_iter().chain(rest).collect::<String>().replace("<!--", "").replace("-->", "")
}

/// Each rule's selector and body. What stands in an `@media` is not for every reader, unless that
/// is for every screen.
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
    rules
}

fn rules_for_screens(sheet: &str) -> impl Iterator<Item = (&str, &str)> {
    let each = rules(sheet).into_iter().flat_map(|(selector, body)| match selector {
        "@media screen" | "@media all" | "@media only screen" => rules(body),
        _ if selector.starts_with("@layer") => rules(body),
        // Words that some screens show are not hidden.
        _ if selector.starts_with("@media") && !selector.contains("print") => {
            let shows = |body| {
                declarations(body, [0; 2]).any(|own| own.name == "display" && own.value != "none")
            };
            rules(body)
                .into_iter()
                .filter(|(_, body)| shows(body))
                .map(|(own, _)| (own, "display: block"))
                .collect()
        }
        _ => vec![(selector, body)],
    });
    let own = each.filter(|(selector, _)| !selector.starts_with('@'));
    own.flat_map(|(selectors, body)| {
        selectors.split(',').map(move |selector| (selector.trim(), body))
    })
}

impl Sheets {
    /// Matches every rule that sets a weighty property.
    pub fn new(page: &Html) -> Self {
        let elements: Vec<ElementRef<'_>> = page.root_element().descendent_elements().collect();
        let own = elements
            .iter()
            .filter(|own| own.value().name() == "style" && own.attr("media") != Some("print"));
        let text = without_comments(&own.flat_map(|own| own.text()).collect::<String>());
        let mut sheets = Sheets { by_element: FxHashMap::default(), unapplied: String::new() };
        let mut trials = 0;
        for (selector, body) in rules_for_screens(&text) {
            let specificity = [selector.matches('#').count(), selector.matches(['.', '[']).count()];
            let (own, side) = without_pseudo_element(selector);
            // Counters are not worked out, so the rules that set them compare as they are written.
            for counter in
                declarations(body, specificity).filter(|own| own.name.starts_with("counter-"))
            {
                sheets.unapplied.extend([selector, &counter.name, &counter.value]);
            }
            let all = declarations(body, specificity);
            let weighty: Vec<Declaration> = match side {
                Some(side) => all
                    .filter(|own| own.name == "content")
                    .map(|own| Declaration { name: side.to_owned(), ..own })
                    .collect(),
                None => all.filter(|own| WEIGHTY.contains(&&*own.name)).collect(),
            };
            let Some(parsed) = Selector::parse(own).ok().filter(|_| !weighty.is_empty()) else {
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
                sheets
                    .by_element
                    .entry(address(element))
                    .or_default()
                    .extend(declarations(&without_comments(style), [usize::MAX; 2]));
            }
        }
        sheets
    }

    /// The words that a rule prints `before` or `after` an element. An icon's code is none.
    pub fn added<'a>(&'a self, element: ElementRef<'a>, side: &str) -> String {
        let content = self
            .value(element, &[side])
            .filter(|own| !own.contains('\\') && !own.contains("counter"));
        let parts =
            content.unwrap_or_default().split(['"', '\'']).enumerate().map(|(index, part)| {
                match index % 2 {
                    0 => part
                        .split_once("attr(")
                        .and_then(|(_, rest)| element.attr(rest.split_once(')')?.0))
                        .unwrap_or_default(),
                    _ => part,
                }
            });
        parts.collect()
    }

    /// The value of whichever of these properties prevails.
    pub fn value(&self, element: ElementRef<'_>, names: &[&str]) -> Option<&str> {
        let own = self.by_element.get(&address(element))?;
        let named = own.iter().filter(|own| names.contains(&&*own.name));
        named.max_by_key(|own| own.rank).map(|own| own.value.as_str())
    }

    /// Whether no reader sees the element.
    pub fn hides(&self, element: ElementRef<'_>) -> bool {
        /// An element that is moved so many pixels to the left is off any screen.
        const FAR_LEFT: f32 = -900.0;
        let length = |names: &[&str]| {
            self.value(element, names)?.trim_end_matches(char::is_alphabetic).parse::<f32>().ok()
        };
        let display = self.value(element, &["display"]);
        display == Some("none")
            || display.is_none() && element.attr("hidden").is_some_and(|kind| kind != "until-found")
            || element.value().name() == "dialog" && element.attr("open").is_none()
            || self.value(element, &["clip"]).is_some_and(|area| {
                area.starts_with("rect(")
                    && !area.contains(['2', '3', '4', '5', '6', '7', '8', '9'])
                    && !area.contains("10")
            })
            || length(&["opacity"]) == Some(0.0)
            || length(&["left", "text-indent"]).is_some_and(|left| left < FAR_LEFT)
            || length(&["height", "max-height"]) == Some(0.0)
                && self.value(element, &["overflow"]) == Some("hidden")
    }
}
