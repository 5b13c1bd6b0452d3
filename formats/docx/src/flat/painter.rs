//! Gives marked runs their properties.

use onediff_model::{
    Change, ChangeKind, HouseStyle, MarkKind, MarkLine, Marked, Palette, hex_colour,
};
use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::package::Package;
use crate::xml::{Element, Tag};

/// The children of `w:rPr` in the schema's order (ECMA-376 Part 1, 17.3.2.28).
const ORDER: [&str; 39] = [
    "rStyle",
    "rFonts",
    "b",
    "bCs",
    "i",
    "iCs",
    "caps",
    "smallCaps",
    "strike",
    "dstrike",
    "outline",
    "shadow",
    "emboss",
    "imprint",
    "noProof",
    "snapToGrid",
    "vanish",
    "webHidden",
    "color",
    "spacing",
    "w",
    "kern",
    "position",
    "sz",
    "szCs",
    "highlight",
    "u",
    "effect",
    "bdr",
    "shd",
    "fitText",
    "vertAlign",
    "rtl",
    "cs",
    "em",
    "lang",
    "eastAsianLayout",
    "specVanish",
    "oMath",
];

pub(super) enum Painter<'a> {
    Styled(&'a HouseStyle),
    /// Each mark gets a colour of its own and no line. Both are put right on the finished pages.
    Numbering(Palette, FxHashMap<Marked, usize>),
}

impl Painter<'_> {
    /// Chooses a red that no colour in the file has.
    pub fn numbering(package: &Package) -> Result<Self> {
        let mut is_taken = [false; 256];
        let main = package.relationships(&package.main()?)?;
        let others =
            ["styles", "numbering", "theme"].into_iter().filter_map(|kind| main.part_of_kind(kind));
        for name in package.text_parts()?.into_iter().chain(others) {
            let Some(xml) = package.xml(&name)? else { continue };
            for [red, ..] in xml.text().split(['"', '#']).filter_map(hex_colour) {
                is_taken[usize::from(red)] = true;
            }
        }
        // Tints of a theme's colours are not written down, and are seldom this dark.
        let red = (1..=u8::MAX).find(|&red| !is_taken[usize::from(red)]).unwrap_or(1);
        Ok(Painter::Numbering(Palette { red, marks: Vec::new() }, FxHashMap::default()))
    }

    pub fn into_palette(self) -> Palette {
        match self {
            Painter::Numbering(palette, _) => palette,
            Painter::Styled(_) => Palette::default(),
        }
    }

    /// The properties that a mark sets, each after its name.
    fn settings(&mut self, mark: Marked) -> Vec<(&'static str, String)> {
        let (colour, line) = match self {
            Painter::Styled(style) => (style.mark(mark.kind).colour, style.mark(mark.kind).line),
            Painter::Numbering(palette, positions) => {
                let position = *positions.entry(mark).or_insert_with(|| {
                    palette.marks.push(mark);
                    palette.marks.len() - 1
                });
                (palette.colour(position).unwrap_or_default(), MarkLine::None)
            }
        };
        let [red, green, blue] = colour;
        let underline = match line {
            MarkLine::Underline => "single",
            MarkLine::DoubleUnderline => "double",
            MarkLine::DashedUnderline => "dash",
            MarkLine::DottedUnderline => "dotted",
            _ => "none",
        };

        let mut settings = vec![("color", format!("{red:02X}{green:02X}{blue:02X}"))];
        // The document's own lines would be taken for those of a mark, unless they are the change.
        if mark.kind != MarkKind::Formatted || line != MarkLine::None {
            settings.push(("u", underline.to_owned()));
        }
        // LibreOffice has one setting for both kinds of strike, so only one is written.
        match line {
            MarkLine::Strike => settings.push(("strike", "1".to_owned())),
            MarkLine::DoubleStrike => settings.push(("dstrike", "1".to_owned())),
            _ if mark.kind != MarkKind::Formatted => settings.push(("strike", "0".to_owned())),
            _ => {}
        }
        settings
    }

    /// Writes a `w:rPr` that has the `own` properties under those of the mark.
    pub fn write(
        &mut self,
        own: Option<Element<'_>>,
        mark: Marked,
        is_on_dark: bool,
        out: &mut String,
    ) {
        let settings = self.settings(mark).into_iter();
        let mut all: Vec<(&str, String)> = settings
            .map(|(name, value)| (name, format!("<w:{name} w:val=\"{value}\"/>")))
            .collect();
        if is_on_dark {
            all.push((
                "shd",
                "<w:shd w:val=\"clear\" w:color=\"auto\" w:fill=\"FFFFFF\"/>".to_owned(),
            ));
        }
        write_over(own, all, out);
    }

    /// Whether the file is for a layout, which does less by itself than Word does.
    pub fn is_for_layout(&self) -> bool {
        matches!(self, Painter::Numbering(..))
    }
}

/// Writes a `w:rPr` for words of no stated colour on a dark ground, which Word turns white.
pub(super) fn write_white(own: Option<Element<'_>>, out: &mut String) {
    write_over(own, vec![("color", "<w:color w:val=\"FFFFFF\"/>".to_owned())], out);
}

/// Writes a `w:rPr` with `all` these properties, and those of `own` that they do not overrule.
fn write_over<'x>(own: Option<Element<'x>>, mut all: Vec<(&'x str, String)>, out: &mut String) {
    let sets_strike = all.iter().any(|(name, _)| name.ends_with("strike"));
    for child in own.into_iter().flat_map(Element::children) {
        let name = child.local_name();
        let is_overruled = name == "textFill"
            || sets_strike && name.ends_with("strike")
            || all.iter().any(|(set, _)| *set == name);
        if !is_overruled && !child.tag().is_revision() {
            all.push((name, child.markup().to_owned()));
        }
    }
    all.sort_by_key(|(name, _)| {
        ORDER.iter().position(|known| known == name).unwrap_or(ORDER.len())
    });
    out.push_str("<w:rPr>");
    out.extend(all.iter().map(|(_, markup)| markup.as_str()));
    out.push_str("</w:rPr>");
}

/// How light the shading of a cell or a paragraph is, if it has any: the sum of its three channels.
pub(super) fn ground(element: Element<'_>) -> Option<u32> {
    let properties = element.child(Tag::CellProperties).or(element.child(Tag::ParagraphProperties));
    let fill = hex_colour(&properties?.named("w:shd")?.attribute("w:fill")?)?;
    Some(fill.into_iter().map(u32::from).sum())
}

/// The mark of a `w:ins`, `w:del`, `w:moveFrom` or `w:moveTo`.
pub(super) fn mark_of(revision: Element<'_>, change: Option<&Change>) -> Marked {
    let is_move = revision.name().starts_with("w:move")
        || change.is_some_and(|own| own.kind == ChangeKind::Move);
    let kind = match (revision.tag(), is_move) {
        (Tag::Added, false) => MarkKind::Inserted,
        (Tag::Added, true) => MarkKind::MovedHere,
        (Tag::Removed, false) => MarkKind::Deleted,
        (Tag::Removed, true) => MarkKind::MovedAway,
        _ => MarkKind::Formatted,
    };
    Marked { kind, change: change.map(|change| change.id) }
}

/// The revision that adds or removes a paragraph's mark, a row or a cell.
pub(super) fn own_revision(element: Element<'_>) -> Option<Element<'_>> {
    let properties = match element.tag() {
        Tag::Paragraph => element.child(Tag::ParagraphProperties)?.child(Tag::RunProperties),
        Tag::Row => element.child(Tag::RowProperties),
        Tag::Cell => element.child(Tag::CellProperties),
        _ => None,
    };
    properties?.children().find(|own| matches!(own.tag(), Tag::Added | Tag::Removed))
}

/// Finds the change of a revision.
pub(super) type ChangeOf<'a> = &'a dyn Fn(u64) -> Option<&'a Change>;

pub(super) fn change_at<'a>(change_of: ChangeOf<'a>, revision: Element<'_>) -> Option<&'a Change> {
    change_of(u64::try_from(revision.number("w:id")?).ok()?)
}
