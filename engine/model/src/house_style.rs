//! How a firm's redlines look.

use serde::Deserialize;

use crate::marks::{MarkKind, MarkLine};

/// The colours, lines, legend and cover of redlines.
///
/// ```
/// use onediff_model::{HouseStyle, MarkKind};
///
/// let style = HouseStyle::from_toml("[inserted]\ncolour = \"#006400\"")?;
/// assert_eq!(style.mark(MarkKind::Inserted).colour, [0, 100, 0]);
/// # Ok::<(), onediff_model::StyleError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Stated")]
#[non_exhaustive]
pub struct HouseStyle {
    marks: [MarkStyle; 5],
    /// Whether a bar in the margin marks each changed line.
    pub change_bars: bool,
    /// Whether the marks are explained.
    pub legend: bool,
    /// What the first page says, if there is to be one.
    pub cover: Option<Cover>,
}

/// How one kind of mark looks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MarkStyle {
    /// Red, green and blue.
    pub colour: [u8; 3],
    /// The line through or under the words.
    pub line: MarkLine,
    /// What the legend calls it.
    pub name: String,
}

/// The first page of a redline.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Cover {
    /// Who sends it.
    pub firm: String,
    /// What it is about.
    pub matter: String,
}

/// A mistake in a house style.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct StyleError {
    /// Counted from 1.
    pub line: usize,
    cause: String,
}

impl Default for HouseStyle {
    fn default() -> Self {
        let mark = |colour, line, name: &str| MarkStyle { colour, line, name: name.to_owned() };
        let marks = [
            mark([0xC6, 0x28, 0x28], MarkLine::Strike, "Deleted"),
            mark([0x14, 0x47, 0xC8], MarkLine::DoubleUnderline, "Inserted"),
            mark([0x1B, 0x7F, 0x3B], MarkLine::DoubleStrike, "Moved away"),
            mark([0x1B, 0x7F, 0x3B], MarkLine::DashedUnderline, "Moved here"),
            mark([0; 3], MarkLine::DottedUnderline, "Formatted"),
        ];
        HouseStyle { marks, change_bars: true, legend: true, cover: None }
    }
}

impl HouseStyle {
    /// One of the styles that come with onediff: `onediff`, `word` or `black-and-white`.
    pub fn named(name: &str) -> Option<HouseStyle> {
        let text = match name {
            "onediff" => include_str!("../styles/onediff.toml"),
            "word" => include_str!("../styles/word.toml"),
            "black-and-white" => include_str!("../styles/black-and-white.toml"),
            _ => return None,
        };
        HouseStyle::from_toml(text).ok()
    }

    /// Reads a style. What it does not state is as in the default.
    pub fn from_toml(text: &str) -> Result<HouseStyle, StyleError> {
        toml::from_str(text).map_err(|error| {
            let before = text.get(..error.span().map_or(0, |span| span.start)).unwrap_or_default();
            StyleError { line: 1 + before.matches('\n').count(), cause: error.message().to_owned() }
        })
    }

    /// How one kind of mark looks.
    pub fn mark(&self, kind: MarkKind) -> &MarkStyle {
        &self.marks[kind as usize]
    }

    /// The same, to be changed.
    pub fn mark_mut(&mut self, kind: MarkKind) -> &mut MarkStyle {
        &mut self.marks[kind as usize]
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Stated {
    deleted: StatedMark,
    inserted: StatedMark,
    moved_away: StatedMark,
    moved_here: StatedMark,
    formatted: StatedMark,
    change_bars: Option<bool>,
    legend: Option<bool>,
    cover: Option<Cover>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct StatedMark {
    #[serde(alias = "color")]
    colour: Option<StatedColour>,
    line: Option<MarkLine>,
    name: Option<String>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct StatedColour([u8; 3]);

impl TryFrom<String> for StatedColour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        /// A colour with no channel below this cannot be read on paper.
        const PALEST: u8 = 0xD0;
        match text.strip_prefix('#').and_then(hex_colour) {
            Some(colour) if colour.iter().any(|&channel| channel < PALEST) => {
                Ok(StatedColour(colour))
            }
            Some(_) => Err(format!("{text:?} cannot be read on white; choose a darker colour")),
            None => Err(format!(
                "{text:?} is no colour; write six hexadecimal digits, as in \"#C62828\""
            )),
        }
    }
}

/// The red, green and blue of six hexadecimal digits.
#[doc(hidden)]
pub fn hex_colour(digits: &str) -> Option<[u8; 3]> {
    let is_hexadecimal = digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    let [_, channels @ ..] =
        u32::from_str_radix(digits, 16).ok().filter(|_| is_hexadecimal)?.to_be_bytes();
    Some(channels)
}

impl TryFrom<Stated> for HouseStyle {
    type Error = &'static str;

    fn try_from(stated: Stated) -> Result<Self, Self::Error> {
        let mut style = HouseStyle { cover: stated.cover, ..HouseStyle::default() };
        style.change_bars = stated.change_bars.unwrap_or(style.change_bars);
        style.legend = stated.legend.unwrap_or(style.legend);
        let marks = [
            stated.deleted,
            stated.inserted,
            stated.moved_away,
            stated.moved_here,
            stated.formatted,
        ];
        for (mark, own) in style.marks.iter_mut().zip(marks) {
            mark.colour = own.colour.map_or(mark.colour, |colour| colour.0);
            mark.line = own.line.unwrap_or(mark.line);
            if let Some(name) = own.name {
                mark.name = name;
            }
        }
        let [deleted, inserted] = [MarkKind::Deleted, MarkKind::Inserted]
            .map(|kind| (style.mark(kind).colour, style.mark(kind).line));
        if deleted == inserted || [deleted, inserted].contains(&([0; 3], MarkLine::None)) {
            return Err(
                "deleted, inserted and unchanged words must look different; give them other colours or lines",
            );
        }
        Ok(style)
    }
}
