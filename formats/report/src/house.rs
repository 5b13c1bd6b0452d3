//! What a house style adds to a report: its cover, its legend, and its colours in a web page.

use std::fmt::Write;

use onediff_model::{HouseStyle, MarkKind, MarkLine};

use crate::digest::Digest;
use crate::quoting::opening;
use crate::sheet::{Block, Mark, Paragraph, Run};
use crate::{Audience, english};

/// A cover is one page, so each of its lines has at most so many characters.
const LONGEST_LINE: usize = 200;

impl Digest<'_> {
    /// Each kind of mark, drawn as it is in the text.
    pub fn legend(&self) -> Option<Vec<Run>> {
        let marks =
            [Mark::Deleted, Mark::Inserted, Mark::MovedFrom, Mark::MovedTo, Mark::Formatted];
        let samples = MarkKind::ALL.into_iter().zip(marks).flat_map(|(kind, mark)| {
            [
                Run::plain(" \u{2003}"),
                Run::new(&opening(&self.style.mark(kind).name, LONGEST_LINE), mark),
            ]
        });
        self.style.legend.then(|| [Run::bold(english::LEGEND)].into_iter().chain(samples).collect())
    }

    /// Nothing, unless the style has a cover.
    pub fn cover(&self, audience: Audience) -> Vec<Block> {
        let Some(cover) = &self.style.cover else { return Vec::new() };
        let centred = |heading, runs| {
            Block::Paragraph(Paragraph { runs, heading, is_centred: true, ..Paragraph::default() })
        };
        let titles =
            [(0, &cover.firm), (1, &cover.matter)].into_iter().filter(|(_, text)| !text.is_empty());
        let mut blocks: Vec<Block> = titles
            .map(|(depth, text)| {
                centred(Some(depth), vec![Run::bold(&opening(text, LONGEST_LINE))])
            })
            .collect();
        blocks.push(centred(None, vec![Run::plain(&self.title(audience, LONGEST_LINE))]));
        blocks.extend(self.legend().map(|runs| centred(None, runs)));
        blocks
    }
}

/// The rules that follow those of the default style. There are none for that style itself, which
/// has other colours for a dark screen.
pub(crate) fn style_sheet(style: &HouseStyle) -> String {
    let mut rules = String::new();
    if !style.change_bars {
        rules += "article .changed::before { display: none; }\n";
    }
    let usual = HouseStyle::default();
    if MarkKind::ALL.iter().all(|&kind| {
        (style.mark(kind).colour, style.mark(kind).line)
            == (usual.mark(kind).colour, usual.mark(kind).line)
    }) {
        return rules;
    }
    rules += "html:root { color-scheme: light; --ink: #1b1d21; --aside: #555b66; --paper: #fff; \
        --desk: #f1f2f4; --rule: #d3d7dd; --current: #fff6c8; }\n";
    let variables = ["deleted", "inserted", "moved-away", "moved", "formatted"];
    for (kind, variable) in MarkKind::ALL.into_iter().zip(variables) {
        let [red, green, blue] = style.mark(kind).colour;
        let line = match style.mark(kind).line {
            MarkLine::Strike => "line-through",
            MarkLine::DoubleStrike => "line-through double",
            MarkLine::Underline => "underline",
            MarkLine::DoubleUnderline => "underline double",
            MarkLine::DashedUnderline => "underline dashed",
            MarkLine::DottedUnderline => "underline dotted",
            _ => "none",
        };
        _ = writeln!(
            rules,
            "html:root {{ --{variable}: #{red:02x}{green:02x}{blue:02x}; --{variable}-line: {line}; }}"
        );
    }
    rules
}
