//! How a cell and its words look.

use onediff_model::{Aspect, Colour, Height, Style};
use xxhash_rust::xxh3::xxh3_64;

pub(crate) const WHITE: Colour = [0xFF; 3];
/// Stands for a pattern or a gradient, on which both black and white words show.
pub(crate) const MIXED: Colour = [0xA0; 3];
/// Words cannot be told from a ground whose channels are all this close.
const ALIKE: u8 = 18;
/// In points. Type no larger than this is a grey line to the eye.
pub(crate) const MINUTE_SIZE: f64 = 2.0;

/// The colours that a number stands for, where a file has no palette (ECMA-376-1, 18.8.27).
const PALETTE: [u32; 64] = [
    0x000000, 0xFFFFFF, 0xFF0000, 0x00FF00, 0x0000FF, 0xFFFF00, 0xFF00FF, 0x00FFFF, 0x000000,
    0xFFFFFF, 0xFF0000, 0x00FF00, 0x0000FF, 0xFFFF00, 0xFF00FF, 0x00FFFF, 0x800000, 0x008000,
    0x000080, 0x808000, 0x800080, 0x008080, 0xC0C0C0, 0x808080, 0x9999FF, 0x993366, 0xFFFFCC,
    0xCCFFFF, 0x660066, 0xFF8080, 0x0066CC, 0xCCCCFF, 0x000080, 0xFF00FF, 0xFFFF00, 0x00FFFF,
    0x800080, 0x800000, 0x008080, 0x0000FF, 0x00CCFF, 0xCCFFFF, 0xCCFFCC, 0xFFFF99, 0x99CCFF,
    0xFF99CC, 0xCC99FF, 0xFFCC99, 0x3366FF, 0x33CCCC, 0x99CC00, 0xFFCC00, 0xFF9900, 0xFF6600,
    0x666699, 0x969696, 0x003366, 0x339966, 0x003300, 0x333300, 0x993300, 0x993366, 0x333399,
    0x333333,
];

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Font {
    pub is_bold: bool,
    pub is_italic: bool,
    pub is_underlined: bool,
    pub is_struck: bool,
    pub is_minute: bool,
    pub height: Height,
    /// Its family, if that has signs in place of letters.
    pub symbol_font: Option<&'static str>,
    /// None for the automatic colour.
    pub ink: Option<Colour>,
    /// The colour of a number format such as `[White]0`. It prevails over the font's and a rule's.
    pub format_ink: Option<Colour>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Look {
    pub font: Font,
    pub fill: Option<Colour>,
    /// Whether its formula cannot be seen once the sheet is protected.
    pub hides_formula: bool,
    /// By a diagonal line.
    pub is_crossed_out: bool,
}

impl Font {
    pub fn style(self) -> Style {
        let mut style = Style::default();
        style.bold = self.is_bold;
        style.italic = self.is_italic;
        style.underline = self.is_underlined;
        style.strike = self.is_struck;
        style.height = self.height;
        let family = self.symbol_font.map(|name| xxh3_64(name.as_bytes()));
        style.aspects.extend(family.map(|digest| Aspect::substantive("symbol font", digest)));
        style
    }

    pub fn shown_ink(self) -> Option<Colour> {
        self.format_ink.or(self.ink)
    }

    pub fn blends_into(self, ground: Colour) -> bool {
        self.shown_ink()
            .unwrap_or_default()
            .iter()
            .zip(ground)
            .all(|(own, other)| own.abs_diff(other) <= ALIKE)
    }
}

pub(crate) fn usual_palette() -> Vec<Colour> {
    PALETTE.into_iter().map(channels).collect()
}

fn channels(number: u32) -> Colour {
    let [_, red, green, blue] = number.to_be_bytes();
    [red, green, blue]
}

/// From `#C00000`, `C00000` or `FFC00000`.
pub(crate) fn hex_colour(text: &str) -> Option<Colour> {
    u32::from_str_radix(text.trim_start_matches('#'), 16).ok().map(channels)
}

/// `red on yellow`, or none for black on white. Programs round colours differently, and `.xls` has
/// only 56, so they compare by their names.
pub(crate) fn colour_names(
    inks: impl Iterator<Item = Option<Colour>>,
    fill: Option<Colour>,
) -> Option<String> {
    let mut inks: Vec<&str> = inks.map(|ink| ink.map_or("black", name)).collect();
    inks.sort_unstable();
    inks.dedup();
    let fill = fill.map_or("white", name);
    match inks[..] {
        [] | ["black"] if fill == "white" => None,
        [] => Some(format!("black on {fill}")),
        _ => Some(format!("{} on {fill}", inks.join(" and "))),
    }
}

/// The colour that a number format calls `[Color1]` or the like. The first eight numbers of a
/// palette are not counted.
pub(crate) fn numbered_colour(number: u8) -> Option<Colour> {
    PALETTE.get(usize::from(number) + 7).copied().map(channels)
}

fn name(colour: Colour) -> &'static str {
    /// Channels that are no further apart than this make a grey.
    const GREY: f32 = 15.0;
    let [red, green, blue] = colour.map(f32::from);
    let highest = red.max(green).max(blue);
    let spread = highest - red.min(green).min(blue);
    if spread <= GREY {
        return match highest as u8 {
            ..0x40 => "black",
            0xFA.. => "white",
            _ => "grey",
        };
    }
    let sixths = if highest == red {
        (green - blue) / spread
    } else if highest == green {
        2.0 + (blue - red) / spread
    } else {
        4.0 + (red - green) / spread
    };
    match (60.0 * sixths).rem_euclid(360.0) as u16 {
        15..42 => "orange",
        42..70 => "yellow",
        70..165 => "green",
        165..255 => "blue",
        255..330 => "purple",
        _ => "red",
    }
}
