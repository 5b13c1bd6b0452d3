//! Works out how an element's words look, from its tag, its style and the elements around it.

use onediff_model::{Aspect, Height, Style, Target};
use scraper::ElementRef;
use xxhash_rust::xxh3::xxh3_64;

use crate::notes::Notes;
use crate::sheets::Sheets;
use crate::sight::Sight;

/// The two ways in which a style sheet alters the case of letters, and the value that does not.
const CAPITALS: &str = "capitals";
const SMALL_CAPITALS: &str = "small capitals";
const AS_TYPED: &str = "none";
/// A link's target is known by so many of its first characters.
const TARGET_OPENING: usize = 40;

/// What an element has from those around it.
#[derive(Clone)]
pub(super) struct Context {
    pub style: Style,
    pub depth: usize,
    /// Whether it is a part of the text, where a `header` is no part of the site's frame.
    pub is_in_text: bool,
    pub is_preformatted: bool,
    pub sight: Sight,
}

impl Context {
    pub fn new(sight: Sight, is_in_text: bool) -> Context {
        let mut style = Style::default();
        set_case(&mut style, CAPITALS, AS_TYPED);
        set_case(&mut style, SMALL_CAPITALS, AS_TYPED);
        Context { style, depth: 0, is_in_text, is_preformatted: false, sight }
    }

    /// The context of an element that stands in this one.
    pub fn within(&self, element: ElementRef<'_>, sheets: &Sheets, notes: &Notes<'_>) -> Context {
        let mut context = Context { depth: self.depth + 1, ..self.clone() };
        let style = &mut context.style;
        match element.value().name() {
            "b" | "strong" | "th" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => style.bold = true,
            "i" | "em" => style.italic = true,
            "u" | "ins" => style.underline = true,
            "s" | "strike" | "del" => style.strike = true,
            "sup" => style.height = Height::Raised,
            "sub" => style.height = Height::Lowered,
            "a" if let Some(address) = element.attr("href") => match address.strip_prefix('#') {
                Some(id) => style.target = target(notes, id),
                None => style.link = Some(address.to_owned()),
            },
            "main" | "article" | "section" | "td" | "li" => context.is_in_text = true,
            "pre" => context.is_preformatted = true,
            _ => {}
        }
        let value = |names: &[&str]| sheets.value(element, names);
        let lines = value(&["text-decoration", "text-decoration-line"]);
        style.strike |= lines.contains("line-through");
        style.underline |= lines.contains("underline") && style.link.is_none();
        match &*value(&["font-weight"]) {
            "" | "inherit" => {}
            weight => {
                style.bold = matches!(weight, "bold" | "bolder" | "600" | "700" | "800" | "900")
            }
        }
        match &*value(&["font-style"]) {
            "" | "inherit" => {}
            slant => style.italic = slant != "normal",
        }
        match &*value(&["text-transform"]) {
            "" | "inherit" => {}
            case => {
                style.capitals = case == "uppercase";
                set_case(style, CAPITALS, case);
            }
        }
        match &*value(&["font", "font-variant", "font-variant-caps"]) {
            "" | "inherit" => {}
            font if font.contains("small-caps") => set_case(style, SMALL_CAPITALS, "small-caps"),
            _ => set_case(style, SMALL_CAPITALS, AS_TYPED),
        }
        match &*value(&["vertical-align"]) {
            "super" => style.height = Height::Raised,
            "sub" => style.height = Height::Lowered,
            _ => {}
        }
        match &*value(&["white-space"]) {
            "" | "inherit" => {}
            spaces => context.is_preformatted = spaces.starts_with("pre"),
        }
        context.sight = self.sight.within(element, sheets);
        context
    }
}

/// As an aspect it is compared with another page's, and not with a PDF's, which cannot tell it.
fn set_case(style: &mut Style, name: &'static str, value: &str) {
    style.aspects.retain(|own| own.name != name);
    style.aspects.push(Aspect::minor(name, xxh3_64(value.as_bytes())));
    style.aspects.sort_by_key(|own| own.name);
}

/// What a link within the page leads to. Sites make their ids anew, and authors reword their
/// headings, so it is known by both.
fn target(notes: &Notes<'_>, id: &str) -> Option<Target> {
    let element = *notes.targets.get(id)?;
    // An anchor may be empty, within or before the words that it marks.
    let next = element.next_siblings().take(2).find_map(ElementRef::wrap);
    let paragraph = element
        .parent()
        .and_then(ElementRef::wrap)
        .filter(|own| matches!(own.value().name(), "p" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6"));
    let mut openings = [Some(element), paragraph, next].into_iter().flatten().map(|own| {
        let letters = own.text().flat_map(str::chars).filter(|c| c.is_alphabetic());
        letters.take(TARGET_OPENING).collect::<String>()
    });
    let words = openings.find(|words| !words.is_empty()).unwrap_or_default();
    Some(Target {
        name: xxh3_64(id.as_bytes()),
        words: xxh3_64(words.as_bytes()),
        is_in_web_page: true,
    })
}
