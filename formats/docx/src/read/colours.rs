//! How words are painted, and the colour of what is behind them.

use onediff_model::Aspect;

use std::sync::Arc;

use crate::formatting::{Format, Inherited, Properties, Styles, symbol_font};

/// Red, green and blue.
pub(super) type Colour = [u8; 3];

const BLACK: Colour = [0; 3];

pub(super) const WHITE: Colour = [u8::MAX; 3];

/// Words cannot be told from a ground whose channels are all this close: "White, darker 5%" is 13
/// from white.
const ALIKE: u8 = 18;
/// Nor can any two colours whose channels are all below this: "Black, lighter 15%" is 0x26.
const DARK: u8 = 0x30;

/// Within this they are easily missed: "White, darker 15%" is 38 from white.
const FAINT: u8 = 48;

/// Black words are hard to read on a colour whose channels are all below this.
const DEEP: u8 = 0x60;

/// Letters that let this share of their ground through are unseen, and from the second faint.
const CLEAR_LETTERS: f64 = 0.93;
const FAINT_LETTERS: f64 = 0.8;

/// In half points. Type no larger than this is a grey line to the eye.
const MINUTE_SIZE: i64 = 4;
/// In per cent of their width. Letters squeezed to this are strokes.
const MINUTE_WIDTH: i64 = 10;
/// In twips. A line of exactly this height or less shows no letter.
const MINUTE_LINE: i64 = 40;

/// In twips. Letters that are drawn together by this much lie on top of each other.
const PILED_SPACING: i64 = -80;

/// What is behind some text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Ground {
    /// Whatever is behind the paragraph, cell or table around it; in the end, the page.
    #[default]
    Clear,
    Filled(Colour),
    /// A pattern or a shape, against which any text may show.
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
        let value = |name: &str| layer.get(name).unwrap_or("0");
        match (value("shd.val"), colour(value("shd.fill"))) {
            ("solid", _) => Ground::Filled(colour(value("shd.color")).unwrap_or(BLACK)),
            ("clear" | "0", Some(fill)) => Ground::Filled(fill),
            ("clear" | "0", None) if value("shd.themeFill") == "0" => Ground::Clear,
            (pattern, fill) => match pattern.strip_prefix("pct").and_then(|n| n.parse::<u8>().ok())
            {
                Some(share) => {
                    let dots = colour(value("shd.color")).unwrap_or(BLACK);
                    Ground::Filled(mixed(dots, fill.unwrap_or(WHITE), share))
                }
                None => Ground::Unknown,
            },
        }
    }
}

/// All that a paragraph's format does to the look of its runs. Most formats differ only in indents
/// and spacing, so a few of these serve them all.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct RunContext {
    /// The address of its style.
    style: usize,
    /// Whether its lines are too low to read.
    is_squashed: bool,
    ground: Ground,
}

impl RunContext {
    pub fn of(paragraph: &Format) -> RunContext {
        let line = paragraph.paragraph_value("spacing.line");
        RunContext {
            style: Arc::as_ptr(&paragraph.style).addr(),
            is_squashed: paragraph.paragraph_value("spacing.lineRule") == Some("exact")
                && line.is_some_and(|line| is_within(line, MINUTE_LINE)),
            ground: Ground::shaded([&paragraph.direct, &paragraph.style.paragraph].into_iter()),
        }
    }
}

/// Whether a value is a whole number from 1 to `most`.
fn is_within(value: &str, most: i64) -> bool {
    value.parse().is_ok_and(|number| (1..=most).contains(&number))
}

/// How the runs of one format are painted in one [`RunContext`].
#[derive(Clone, Copy)]
pub(super) struct Ink {
    /// None where Word picks one that shows, or an outline makes any colour show.
    pub colour: Option<Colour>,
    /// Whether it is too small or too clear to read, on any ground.
    pub is_unseen: bool,
    /// Whether it may be hard to read, on any ground.
    pub is_faint: bool,
    /// In twips, the width that its letters are fitted into.
    pub fitted_width: Option<u32>,
    /// The font, if it is one of signs.
    pub symbol_font: Option<&'static str>,
    pub ground: Ground,
}

impl Ink {
    /// `paragraph` is the style of the paragraph that has this `context`.
    pub fn new(run: &Format, paragraph: &Inherited, context: RunContext, styles: &Styles) -> Ink {
        let layers = [&run.direct, &run.style.run, &paragraph.run];
        let value = |name: &str| layers.iter().find_map(|layer| layer.get(name)).unwrap_or("0");
        let marker = highlight(value("highlight.val"));
        let is_highlighted = marker != Ground::Clear;
        // An automatic colour turns white on dark shading, but stays black under a highlight.
        let (fill, clearness) = text_fill(layers, styles);
        let letters = fill.unwrap_or_else(|| {
            styles.colour(run, paragraph).and_then(colour).or(is_highlighted.then_some(BLACK))
        });
        let has_effect = layers
            .into_iter()
            .flat_map(Properties::iter)
            .any(|(name, value)| is_effect(name, value));
        let shading = Ground::shaded(layers.into_iter());
        // Not every program turns an automatic colour white on the shading of a run.
        let may_stay_black =
            letters.is_none() && matches!(shading, Ground::Filled(own) if is_dark(own));
        let size = if run.run_value("rtl.val", paragraph) == "0" { "sz.val" } else { "szCs.val" };
        Ink {
            colour: letters.filter(|_| !has_effect),
            is_faint: clearness >= FAINT_LETTERS
                || may_stay_black
                || value("spacing.val").parse().is_ok_and(|twips: i64| twips <= PILED_SPACING),
            fitted_width: value("fitText.val").parse().ok().filter(|&twips| twips > 0),
            is_unseen: context.is_squashed
                || clearness >= CLEAR_LETTERS && !has_effect
                || is_within(value(size), MINUTE_SIZE)
                || is_within(value("w.val"), MINUTE_WIDTH),
            symbol_font: styles.font(run, paragraph).and_then(symbol_font),
            ground: marker.or(shading).or(context.ground),
        }
    }
}

/// What a `w14:textFill` makes of the letters: their colour, if it overrules the run's, and the
/// share of the ground that shows through them ([MS-DOCX] 2.6.1).
fn text_fill(layers: [&Properties; 3], styles: &Styles) -> (Option<Option<Colour>>, f64) {
    let is_fill = |name: &str| name.starts_with("textFill.");
    let mut layers = layers.into_iter();
    let layer = layers.find(|layer| layer.contains_key("color.val") || layer.keys().any(is_fill));
    let settings: Vec<_> =
        layer.into_iter().flat_map(Properties::iter).filter(|(name, _)| is_fill(name)).collect();
    if settings.iter().any(|(name, _)| name.starts_with("textFill.noFill")) {
        return (Some(None), 1.0);
    }
    let (alphas, colours): (Vec<_>, Vec<_>) =
        settings.into_iter().partition(|(name, _)| name.ends_with(".alpha.val"));
    let clearness = alphas.first().and_then(|(_, alpha)| match alpha.strip_suffix('%') {
        Some(percentage) => Some(percentage.parse::<f64>().ok()? / 100.0),
        None => Some(alpha.parse::<f64>().ok()? / 100_000.0),
    });
    let fill = match colours[..] {
        [(name, value)] if name.starts_with("textFill.solidFill.") => {
            Some(colour(styles.theme_colour(value).unwrap_or(value)))
        }
        // A gradient, or a tinted colour.
        [_, _, ..] => Some(None),
        _ => None,
    };
    (fill, clearness.unwrap_or(0.0))
}

/// The colour of a pattern that is `share` per cent `dots`.
fn mixed(dots: Colour, fill: Colour, share: u8) -> Colour {
    let share = f64::from(share) / 100.0;
    [0, 1, 2].map(|at| (f64::from(dots[at]) * share + f64::from(fill[at]) * (1.0 - share)) as u8)
}

/// What words carry that may be hard to read, and are not surely unseen.
pub(super) fn faintness() -> Aspect {
    Aspect::substantive("legibility", 0)
}

pub(super) fn is_faint_on(ground: Colour, letters: Colour) -> bool {
    ground.iter().zip(letters).all(|(a, b)| a.abs_diff(b) <= FAINT)
}

pub(super) fn is_deep(colour: Colour) -> bool {
    colour.iter().all(|&channel| channel < DEEP)
}

pub(super) fn colour(hex: &str) -> Option<Colour> {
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
        || ["textOutline.solidFill", "textOutline.gradFill", "glow.rad", "shadow.dist"]
            .iter()
            .any(|effect| name.starts_with(effect) && value != "0")
}

pub(super) fn is_alike(first: Colour, second: Colour) -> bool {
    first.iter().zip(second).all(|(a, b)| a.abs_diff(b) <= ALIKE)
}
