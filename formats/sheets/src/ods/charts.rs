//! The part of a chart (OpenDocument 1.3, part 3, 11).

use xxhash_rust::xxh3::xxh3_128;

use super::formulas;
use crate::charts::{Chart, Part, Source};
use crate::workbook::Sheet;
use crate::xml::{Element, Local};

pub(super) fn read(root: Element<'_>, sheet: &mut Sheet) {
    let mut chart = Chart::default();
    let cells = |range: &str| Source::Cells(formulas::range(range));
    for element in root.descendants() {
        let is_of_axis = element.parent_element().is_some_and(|own| own.name() == "axis");
        match element.name() {
            "title" if is_of_axis => chart.parts.push((Part::AxisTitle, words(element))),
            "title" => chart.parts.push((Part::Title, words(element))),
            "subtitle" | "footer" | "data-label" => {
                chart.parts.push((Part::OtherWords, words(element)))
            }
            "categories" | "domain" => {
                let range = element.get("cell-range-address");
                chart.parts.push((Part::Categories, range.map_or(Source::Unknown, cells)));
            }
            "series" => {
                chart.add_plot(element.get("class").unwrap_or_default());
                let values = element.get("values-cell-range-address");
                chart.parts.push((Part::Values, values.map_or(Source::Unknown, cells)));
                let typed = element.get("label-string").map(|own| own.trim_matches('"').to_owned());
                let name =
                    typed.map(Source::Words).or(element.get("label-cell-address").map(cells));
                chart.parts.extend(name.map(|name| (Part::SeriesName, name)));
            }
            _ => {}
        }
    }
    let said: String = root.within("p").map(|own| own.words() + "\n").collect();
    sheet.add_chart(chart, xxh3_128(said.as_bytes()));
}

fn words(element: Element<'_>) -> Source {
    Source::Words(element.all("p").map(Local::words).collect::<Vec<_>>().join(" "))
}
