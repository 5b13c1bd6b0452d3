//! Decides whether a reader sees an element and its words.

use color::{Srgb, parse_color};
use scraper::ElementRef;

use crate::css;
use crate::sheets::Sheets;

/// Words cannot be told from a ground whose channels, of 255, are all this close.
const ALIKE: f32 = 18.0;
/// In pixels, which is 2 points. Type no larger than this is a grey line to the eye.
const MINUTE_TYPE: f32 = 2.7;
/// In pixels. A box no larger than this shows none of the words that it cuts off.
const MINUTE_BOX: f32 = 1.0;
/// An element that is moved so many pixels to the left or upwards is off any screen.
const FAR_OFF: f32 = -900.0;
/// The pixels to a unit of length, on a usual screen and with type of the usual size.
const UNITS: [(&str, f32); 9] = [
    ("", 1.0),
    ("px", 1.0),
    ("pt", 4.0 / 3.0),
    ("em", 16.0),
    ("rem", 16.0),
    ("in", 96.0),
    ("cm", 96.0 / 2.54),
    ("vw", 12.8),
    ("vh", 9.6),
];
/// A browser has the words of these, and shows none.
const NEVER_SHOWN: [&str; 4] = ["datalist", "noembed", "noframes", "noscript"];

/// Red, green, blue and opacity, each from 0 to 1.
type Colour = [f32; 4];
const WHITE: Colour = [1.0; 4];
const BLACK: Colour = [0.0, 0.0, 0.0, 1.0];

/// What an element has from those around it that may keep its words from view.
#[derive(Clone, Copy)]
pub(crate) struct Sight {
    pub is_invisible: bool,
    is_sizeless: bool,
    /// None if it is not known.
    ink: Option<Colour>,
    /// None if it is not known, or is a picture.
    ground: Option<Colour>,
    has_own_ground: bool,
}

impl Sight {
    pub fn of_page(sheets: &Sheets) -> Sight {
        Sight {
            is_invisible: false,
            is_sizeless: false,
            ink: (!sheets.has_other_file).then_some(BLACK),
            ground: Some(WHITE),
            has_own_ground: false,
        }
    }

    /// A site's head and foot are often dark, by a sheet in another file.
    pub fn of_frame(self, sheets: &Sheets) -> Sight {
        let is_known = self.has_own_ground || !sheets.has_other_file;
        Sight { ground: self.ground.filter(|_| is_known), ..self }
    }

    /// That within an element.
    pub fn within(mut self, element: ElementRef<'_>, sheets: &Sheets) -> Sight {
        let value = |names: &[&str]| sheets.value(element, names);
        match &*value(&["visibility"]) {
            "hidden" | "collapse" => self.is_invisible = true,
            "visible" | "initial" => self.is_invisible = false,
            _ => {}
        }
        self.set_size(&value(&["font-size", "font"]));

        let old_ink = element.attr("color").or(element.attr("text"));
        match &*value(&["color"]) {
            "" if let Some(stated) = old_ink => self.ink = colour_of_attribute(stated),
            // These have colours of their own.
            "" if element.attr("href").is_some()
                || matches!(
                    element.value().name(),
                    "button" | "input" | "mark" | "select" | "textarea"
                ) =>
            {
                self.ink = None
            }
            "" | "inherit" | "currentcolor" | "unset" => {}
            stated => self.ink = colour(stated),
        }

        let ground = value(&["background", "background-color"]);
        let own = css::split(&ground, &[' ']).into_iter().find_map(colour);
        let has_picture = value(&["background", "background-image"]).contains("url(")
            || value(&["background", "background-image"]).contains("gradient(")
            || element.attr("background").is_some();
        let own = own.or_else(|| colour_of_attribute(element.attr("bgcolor")?));
        if has_picture
            || own.is_none()
                && !matches!(&*ground, "" | "0 0" | "none" | "inherit" | "initial" | "unset")
        {
            self.ground = None;
        } else if let Some(own) = own.filter(|own| own[3] > 0.0) {
            self.ground =
                if own[3] < 1.0 { self.ground.map(|under| over(own, under)) } else { Some(own) };
            self.has_own_ground = true;
        }
        // The ground may be cut to the shapes of the letters, which then need no ink.
        if value(&["background-clip", "-webkit-background-clip"]) == "text" {
            self.ink = None;
        }
        self
    }

    /// From `0`, `1pt` or `bold 14px/20px Arial`.
    fn set_size(&mut self, font: &str) {
        let words = font.split(' ').map(|word| word.split('/').next().unwrap_or_default());
        // A bare number other than 0 is a weight.
        let mut sizes = words.filter(|word| !word.parse::<f32>().is_ok_and(|own| own != 0.0));
        let Some(size) = sizes.find(|word| word.contains(char::is_numeric)) else {
            self.is_sizeless &= matches!(font, "" | "inherit" | "smaller" | "larger");
            return;
        };
        let number = size.trim_end_matches(|c: char| c.is_alphabetic() || c == '%');
        self.is_sizeless = match &size[number.len()..] {
            _ if number.parse() == Ok(0.0) => true,
            "px" | "pt" => pixels(size).is_some_and(|own| own <= MINUTE_TYPE),
            "em" | "%" => self.is_sizeless,
            // A page may make its `rem` any size.
            _ => false,
        };
    }

    pub fn hides_words(self) -> bool {
        let blends = self.ink.zip(self.ground).is_some_and(|(ink, ground)| {
            let shown = over(ink, ground);
            shown.iter().zip(ground).all(|(own, other)| (own - other).abs() * 255.0 <= ALIKE)
        });
        let is_clear = self.ink.is_some_and(|ink| ink[3] == 0.0);
        self.is_invisible || self.is_sizeless || is_clear || blends
    }
}

/// What shows of a colour on an opaque one.
fn over(upper: Colour, under: Colour) -> Colour {
    let [red, green, blue] = [0, 1, 2].map(|at| under[at] + (upper[at] - under[at]) * upper[3]);
    [red, green, blue, 1.0]
}

fn colour(stated: &str) -> Option<Colour> {
    match stated {
        // Word and Outlook write these for the automatic colours.
        "windowtext" => Some(BLACK),
        "window" => Some(WHITE),
        _ => Some(parse_color(stated).ok()?.to_alpha_color::<Srgb>().components),
    }
}

/// An attribute may leave out the `#`.
fn colour_of_attribute(stated: &str) -> Option<Colour> {
    colour(stated).or_else(|| colour(&format!("#{stated}")))
}

fn pixels(length: &str) -> Option<f32> {
    let number = length.trim_end_matches(char::is_alphabetic);
    let (_, scale) = UNITS.iter().find(|(unit, _)| *unit == &length[number.len()..])?;
    Some(number.parse::<f32>().ok()? * scale)
}

/// Whether no reader sees the element, or anything in it.
pub(crate) fn is_hidden(element: ElementRef<'_>, sheets: &Sheets) -> bool {
    let value = |names: &[&str]| sheets.value(element, names);
    let is_below = |names: &[&str], most| {
        names.iter().any(|name| pixels(&value(&[name])).is_some_and(|own| own <= most))
    };
    let name = element.value().name();
    let display = value(&["display"]);
    let is_absent = display == "none"
        || display.is_empty() && element.attr("hidden").is_some_and(|kind| kind != "until-found")
        || name == "dialog" && element.attr("open").is_none()
        || NEVER_SHOWN.contains(&name)
        || value(&["content-visibility"]) == "hidden";
    let is_faded = value(&["opacity"]).trim_end_matches('%').parse() == Ok(0.0)
        || value(&["transform"]) == "scale(0)";
    // An animation may bring it into view.
    let is_animated = !matches!(&*value(&["animation", "animation-name"]), "" | "none");
    let clip = value(&["clip"]);
    let mut edges = clip.split(['(', ')', ',', ' ']).filter_map(pixels);
    let is_clipped =
        clip.starts_with("rect(") && !clip.contains("auto") && edges.all(|edge| edge <= MINUTE_BOX)
            || matches!(&*value(&["clip-path"]), "inset(50%)" | "inset(100%)" | "circle(0)");
    let is_cut_off = is_below(&["height", "max-height", "width", "max-width"], MINUTE_BOX)
        && matches!(&*value(&["overflow", "overflow-x", "overflow-y"]), "hidden" | "clip")
        // These grow beyond the size that they state.
        && value(&["flex", "flex-grow", "min-height", "min-width"]).is_empty()
        && !matches!(name, "table" | "tr" | "td" | "th");
    let is_placed = matches!(&*value(&["position"]), "absolute" | "fixed" | "relative");
    let is_far_off = is_below(&["text-indent", "margin-left"], FAR_OFF)
        || is_placed && is_below(&["left", "top"], FAR_OFF);
    is_absent || is_faded && !is_animated || is_clipped || is_cut_off || is_far_off
}
