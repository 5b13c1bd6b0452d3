//! The colour of words, and of what is behind them.

use crate::formatting::{Format, Properties};

/// Red, green and blue.
pub(super) type Colour = [u8; 3];

const BLACK: Colour = [0; 3];

pub(super) const WHITE: Colour = [u8::MAX; 3];

/// Colours whose channels are all this close cannot be told apart.
const ALIKE: u8 = 6;

/// Nor can any two whose channels are all below this: "Black, lighter 15%" is 0x26.
const DARK: u8 = 0x30;

/// What is behind some text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Ground {
    /// Whatever is behind the paragraph, cell or table around it; in the end, the page.
    #[default]
    Clear,
    Filled(Colour),
    /// A pattern, a shape or a table style, against which any text may show.
    Unknown,
}

impl Ground {
    pub fn or(self, behind: Ground) -> Ground {
        if self == Ground::Clear { behind } else { self }
    }

    /// The ground that the first layer with a `w:shd` gives.
    pub fn shaded<'p>(mut layers: impl Iterator<Item = &'p Properties>) -> Ground {
        let Some(layer) = layers.find(|layer| layer.keys().any(|name| name.starts_with("shd.")))
        else {
            return Ground::Clear;
        };
        let value = |name: &str| layer.get(name).map_or("0", String::as_str);
        match (value("shd.val"), colour(value("shd.fill"))) {
            ("solid", _) => Ground::Filled(colour(value("shd.color")).unwrap_or(BLACK)),
            ("clear" | "0", Some(fill)) => Ground::Filled(fill),
            ("clear" | "0", None) if value("shd.themeFill") == "0" => Ground::Clear,
            _ => Ground::Unknown,
        }
    }
}

/// How the runs of one format are painted in paragraphs of one format.
#[derive(Clone, Copy)]
pub(super) struct Ink {
    /// None where Word picks one that shows, or an outline makes any colour show.
    pub colour: Option<Colour>,
    /// Whether the colour only comes with the paragraph, and so may give way to a table style's.
    pub is_inherited: bool,
    pub ground: Ground,
}

impl Ink {
    pub fn new(run: &Format, paragraph: &Format) -> Ink {
        let layers = [&run.direct, &run.style.run, &paragraph.style.run];
        let value = |name: &str| {
            layers.iter().find_map(|layer| layer.get(name)).map_or("0", String::as_str)
        };
        let marker = highlight(value("highlight.val"));
        let is_highlighted = marker != Ground::Clear;
        // An automatic colour turns white on dark shading, but stays black under a highlight.
        let letters = colour(value("color.val")).or(is_highlighted.then_some(BLACK));
        let has_effect =
            layers.iter().copied().flatten().any(|(name, value)| is_effect(name, value));
        let run_sets_colour =
            run.direct.contains_key("color.val") || run.style.run.contains_key("color.val");
        let paragraph_layers = [&paragraph.direct, &paragraph.style.paragraph];
        Ink {
            colour: letters.filter(|_| !has_effect),
            is_inherited: !is_highlighted && !run_sets_colour,
            ground: marker
                .or(Ground::shaded(layers.into_iter()))
                .or(Ground::shaded(paragraph_layers.into_iter())),
        }
    }
}

fn colour(hex: &str) -> Option<Colour> {
    let [_, red, green, blue] =
        u32::from_str_radix(hex, 16).ok().filter(|_| hex.len() == 6)?.to_be_bytes();
    Some([red, green, blue])
}

pub(super) fn is_dark(colour: Colour) -> bool {
    colour.iter().all(|&channel| channel < DARK)
}

fn highlight(name: &str) -> Ground {
    match name {
        "0" => Ground::Clear,
        "black" => Ground::Filled(BLACK),
        "white" => Ground::Filled(WHITE),
        "red" => Ground::Filled([0xFF, 0, 0]),
        "green" => Ground::Filled([0, 0xFF, 0]),
        "blue" => Ground::Filled([0, 0, 0xFF]),
        "yellow" => Ground::Filled([0xFF, 0xFF, 0]),
        _ => Ground::Unknown,
    }
}

/// Whether a run property draws letters in a colour other than their own.
fn is_effect(name: &str, value: &str) -> bool {
    matches!(name, "outline.val" | "shadow.val" | "emboss.val" | "imprint.val") && value != "0"
        || name.contains("solidFill")
        || name.contains("gradFill")
}

pub(super) fn is_alike(first: Colour, second: Colour) -> bool {
    first.iter().zip(second).all(|(a, b)| a.abs_diff(b) <= ALIKE)
}
