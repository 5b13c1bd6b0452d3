//! The records of a chart ([MS-XLS] 2.1.7.20.1).

use xxhash_rust::xxh3::Xxh3;

use super::formulas::decode;
use super::globals::Globals;
use super::records::{END, Record, byte, text, word};
use crate::charts::{Chart, Part, Source};
use crate::place::Place;
use crate::workbook::Sheet;

const SERIES: u16 = 0x1003;
/// Opens a title or a label.
const LABEL: u16 = 0x1025;
/// Says what that label belongs to.
const LABEL_OWNER: u16 = 0x1027;
const WORDS: u16 = 0x100D;
const SOURCE: u16 = 0x1051;
/// The words, and the chart's own copy of its values.
const STORED: [u16; 3] = [WORDS, 0x0203, 0x0204];
const PLOTS: [(u16, &str); 7] = [
    (0x1017, "bar"),
    (0x1018, "line"),
    (0x1019, "pie"),
    (0x101A, "area"),
    (0x101B, "scatter"),
    (0x103E, "radar"),
    (0x1040, "radar"),
];

/// Takes the records up to the chart's end.
pub(super) fn read<'a>(
    records: &mut impl Iterator<Item = Record<'a>>,
    globals: &Globals,
    sheet: &mut Sheet,
) {
    let mut chart = Chart::default();
    let mut stored = Xxh3::new();
    // What the next words are, unless they are only a copy of some cell's.
    let mut next_words = None;
    for Record { kind, data, .. } in records.take_while(|record| record.kind != END) {
        if STORED.contains(&kind) {
            stored.update(data);
        }
        match kind {
            SERIES => next_words = Some(Part::SeriesName),
            LABEL => next_words = Some(Part::OtherWords),
            WORDS => {
                chart.parts.extend(next_words.map(|part| (part, Source::Words(text(data, 3)))))
            }
            SOURCE if word(data, 6) > 0 => {
                let part = match byte(data, 0) {
                    0 => next_words.take().unwrap_or(Part::OtherWords),
                    2 => Part::Categories,
                    _ => Part::Values,
                };
                let range =
                    decode(data.get(8..).unwrap_or_default(), Place { row: 1, column: 1 }, globals);
                chart.parts.push((part, range.map_or(Source::Unknown, Source::Cells)));
            }
            // Figures that are typed into the chart.
            SOURCE if matches!(data, [1 | 2, 1, ..]) => {
                chart.parts.push((Part::Values, Source::Unknown))
            }
            LABEL_OWNER if let Some((part @ Part::OtherWords, _)) = chart.parts.last_mut() => {
                *part = match word(data, 0) {
                    1 => Part::Title,
                    2 | 3 | 7 => Part::AxisTitle,
                    _ => Part::OtherWords,
                };
            }
            _ if let Some((_, name)) = PLOTS.iter().find(|(own, _)| *own == kind) => {
                chart.add_plot(name)
            }
            _ => {}
        }
    }
    sheet.add_chart(chart, stored.digest128());
}
