//! Restates another file's style so that it looks the same among the host's.
//!
//! Word tracks what a style sets, but neither its parent nor the theme. So where those differ, the
//! style must itself set what it inherited, and switch off what it would now inherit.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::formatting::{Styles, properties};
use crate::xml::{Element, ElementId, Tag, escape};

/// The children of `w:pPr` and of `w:rPr`, each in the schema's order.
const PARAGRAPH_ORDER: &str = "keepNext keepLines pageBreakBefore framePr widowControl numPr \
    suppressLineNumbers pBdr shd tabs suppressAutoHyphens kinsoku wordWrap overflowPunct \
    topLinePunct autoSpaceDE autoSpaceDN bidi adjustRightInd snapToGrid spacing ind \
    contextualSpacing mirrorIndents suppressOverlap jc textDirection textAlignment \
    textboxTightWrap outlineLvl";
const RUN_ORDER: &str = "rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss \
    imprint noProof snapToGrid vanish webHidden color spacing w kern position sz szCs highlight u \
    effect bdr shd fitText vertAlign rtl cs em lang eastAsianLayout specVanish oMath";
/// Each attribute of these is inherited by itself.
const PIECEMEAL: [&str; 4] = ["w:rFonts", "w:spacing", "w:ind", "w:lang"];
/// These are switched off by `w:val="0"`.
const SWITCHES: &str = "keepNext keepLines pageBreakBefore suppressLineNumbers suppressAutoHyphens \
    bidi contextualSpacing mirrorIndents b bCs i iCs caps smallCaps strike dstrike outline shadow \
    emboss imprint vanish kern position rtl";

/// One property as it takes effect.
#[derive(Clone)]
pub(super) struct Setting<'a> {
    /// Where it was last stated; none if it is made up to switch something off.
    pub element: Option<Element<'a>>,
    attributes: BTreeMap<&'a str, String>,
}

/// By the name of the element.
type Settings<'a> = BTreeMap<&'a str, Setting<'a>>;

/// The styles of the host and of another file, for one of the two groups of properties.
pub(super) struct Restater<'s, 'a> {
    pub ours: &'a Styles,
    pub theirs: &'a Styles,
    /// The styles of theirs that the redline defines as they do.
    pub tracked: &'s FxHashSet<ElementId>,
    /// [`Tag::ParagraphProperties`] or [`Tag::RunProperties`].
    pub group: Tag,
}

impl<'a> Restater<'_, 'a> {
    /// All that the defaults of theirs must state, if the theme makes that more than they do.
    pub fn defaults(&self) -> Option<Vec<(&'a str, Setting<'a>)>> {
        let own = self.defaults_of(self.theirs);
        self.restate(own, &Settings::new(), self.settle(own, self.theirs, Settings::new()))
    }

    /// All that a style of theirs must state, if that is more than it does.
    pub fn style(&self, style: Element<'a>) -> Option<Vec<(&'a str, Setting<'a>)>> {
        let inherited = match self.ours.counterpart(style) {
            Some(ours) => self.under_host(self.ours.ancestors(ours), style),
            None => self.in_own_file(self.theirs.ancestors(style), style),
        };
        self.restate(style.child(self.group), &inherited, self.of_their(style))
    }

    fn defaults_of(&self, styles: &'a Styles) -> Option<Element<'a>> {
        styles.defaults()[usize::from(self.group == Tag::RunProperties)]
    }

    fn of_their(&self, style: Element<'a>) -> Settings<'a> {
        self.in_own_file([style].into_iter().chain(self.theirs.ancestors(style)), style)
    }

    /// What these of their styles add up to for `heir`, the nearest first.
    fn in_own_file(
        &self,
        styles: impl Iterator<Item = Element<'a>>,
        heir: Element<'a>,
    ) -> Settings<'a> {
        let layers: Vec<_> = styles.map(|style| style.child(self.group)).collect();
        let defaults = self.defaults_of(self.theirs).filter(|_| is_for_paragraphs(heir));
        let layers = layers.into_iter().chain([defaults]).rev();
        layers.fold(Settings::new(), |below, layer| self.settle(layer, self.theirs, below))
    }

    /// What these of the host's styles add up to, once the redline is resolved to the other file.
    fn under_host(
        &self,
        styles: impl Iterator<Item = Element<'a>>,
        heir: Element<'a>,
    ) -> Settings<'a> {
        let has_defaults = self.ours.has_defaults();
        let mut settings = match has_defaults {
            true => self.in_own_file(std::iter::empty(), heir),
            false => Settings::new(),
        };
        for style in styles.collect::<Vec<_>>().into_iter().rev() {
            settings =
                match self.theirs.counterpart(style).filter(|own| self.tracked.contains(&own.id)) {
                    Some(theirs) => self.of_their(theirs),
                    None => self.settle(style.child(self.group), self.ours, settings),
                };
        }
        settings
    }

    /// Lays the properties of one `layer` of a file over those `below`.
    fn settle(
        &self,
        layer: Option<Element<'a>>,
        file: &Styles,
        mut below: Settings<'a>,
    ) -> Settings<'a> {
        let children = layer.into_iter().flat_map(Element::children);
        for element in children.filter(|child| !child.tag().is_outside_change_record()) {
            let mut attributes = stated(element);
            if std::ptr::eq(file, self.theirs) {
                self.name_theme_values(&mut attributes);
            }
            if let Some(earlier) =
                below.remove(element.name()).filter(|_| PIECEMEAL.contains(&element.name()))
            {
                let mut kept = earlier.attributes;
                kept.retain(|name, _| !attributes.keys().any(|own| overrules(own, name)));
                attributes.append(&mut kept);
            }
            below.insert(element.name(), Setting { element: Some(element), attributes });
        }
        below
    }

    /// Puts the font or colour itself in place of its name in their theme, if ours has another.
    fn name_theme_values(&self, attributes: &mut BTreeMap<&'a str, String>) {
        for (themed, plain) in [("w:asciiTheme", "w:ascii"), ("w:hAnsiTheme", "w:hAnsi")] {
            let Some(name) = attributes.get(themed) else { continue };
            let font = self.theirs.theme_typeface(name);
            if !font.is_empty() && font != self.ours.theme_typeface(name) {
                attributes.remove(themed);
                attributes.insert(plain, escape(font).into_owned());
            }
        }
        let Some(name) = attributes.get("w:themeColor").map(|name| name.to_lowercase()) else {
            return;
        };
        let colour = self.theirs.theme_colour(&name);
        if colour != self.ours.theme_colour(&name) {
            let is_pure =
                attributes.keys().all(|own| !matches!(*own, "w:themeTint" | "w:themeShade"));
            attributes.retain(|own, _| !own.starts_with("w:theme"));
            if let Some(colour) = colour.filter(|_| is_pure && attributes.len() == 1) {
                attributes.insert("w:val", escape(&colour.to_uppercase()).into_owned());
            }
        }
    }

    fn restate(
        &self,
        own: Option<Element<'a>>,
        inherited: &Settings<'a>,
        mut wanted: Settings<'a>,
    ) -> Option<Vec<(&'a str, Setting<'a>)>> {
        for (name, unwanted) in inherited {
            switch_off(name, unwanted, &mut wanted);
        }
        let is_own = |name: &str| own.is_some_and(|own| own.named(name).is_some());
        wanted.retain(|name, setting| {
            is_own(name) || !inherited.get(name).is_some_and(|other| other.is_like(setting))
        });
        let says_the_same = wanted.iter().all(|(name, setting)| {
            let Some(element) = own.and_then(|own| own.named(name)) else { return false };
            let (stated, below) = (stated(element), inherited.get(name));
            let is_given = |(name, value): (&&str, &String)| {
                stated.get(name).or_else(|| below?.attributes.get(name)) == Some(value)
            };
            setting.attributes.iter().all(is_given)
                && stated.keys().all(|name| setting.attributes.contains_key(name))
        });
        if says_the_same {
            return None;
        }
        let order = if self.group == Tag::RunProperties { RUN_ORDER } else { PARAGRAPH_ORDER };
        let mut settings = Vec::from_iter(wanted);
        settings.sort_by_key(|(name, _)| position(order, name).unwrap_or(usize::MAX));
        Some(settings)
    }
}

impl Setting<'_> {
    fn is_like(&self, other: &Setting<'_>) -> bool {
        self.attributes == other.attributes && properties(self.element) == properties(other.element)
    }

    /// Writes a setting that has no element with children to be copied.
    pub fn write(&self, name: &str, out: &mut String) {
        out.extend(["<", name]);
        for (attribute, value) in &self.attributes {
            out.extend([" ", attribute, "=\"", value, "\""]);
        }
        out.push_str(if name == "w:numPr" { "><w:numId w:val=\"0\"/></w:numPr>" } else { "/>" });
    }
}

fn is_for_paragraphs(style: Element<'_>) -> bool {
    style.attribute("w:type").is_none_or(|kind| kind == "paragraph")
}

fn position(list: &str, name: &str) -> Option<usize> {
    list.split_whitespace().position(|own| Some(own) == name.strip_prefix("w:"))
}

/// Those of Word's own namespace, escaped.
fn stated(element: Element<'_>) -> BTreeMap<&str, String> {
    let own = element.attributes().filter(|(name, _)| name.starts_with("w:"));
    own.map(|(name, value)| (name, value.replace('"', "&quot;"))).collect()
}

/// Whether a style that states one attribute does not inherit the other.
fn overrules(own: &str, other: &str) -> bool {
    const INDENTS: [&str; 2] = ["w:firstLine", "w:hanging"];
    let font = |name: &str| name.to_lowercase().trim_end_matches("theme").to_owned();
    font(own) == font(other) || INDENTS.contains(&own) && INDENTS.contains(&other)
}

/// Adds to `wanted` what undoes an inherited setting, where there is a way to say so.
fn switch_off<'a>(name: &'a str, unwanted: &Setting<'a>, wanted: &mut Settings<'a>) {
    let off: Vec<(&str, &str)> = match name {
        "w:spacing" | "w:ind" => {
            let value = |attribute: &str| match attribute {
                "w:line" => "240",
                "w:lineRule" => "auto",
                _ => "0",
            };
            unwanted.attributes.keys().map(|&attribute| (attribute, value(attribute))).collect()
        }
        _ if wanted.contains_key(name) => return,
        "w:numPr" => Vec::new(),
        "w:jc" => vec![("w:val", "left")],
        "w:outlineLvl" => vec![("w:val", "9")],
        "w:color" => vec![("w:val", "auto")],
        "w:u" | "w:highlight" => vec![("w:val", "none")],
        "w:vertAlign" => vec![("w:val", "baseline")],
        "w:shd" => vec![("w:val", "clear"), ("w:fill", "auto")],
        _ if position(SWITCHES, name).is_some() => vec![("w:val", "0")],
        _ => return,
    };
    let setting =
        wanted.entry(name).or_insert(Setting { element: None, attributes: BTreeMap::new() });
    for (attribute, value) in off {
        if !setting.attributes.keys().any(|own| overrules(own, attribute)) {
            setting.attributes.insert(attribute, value.to_owned());
        }
    }
}
