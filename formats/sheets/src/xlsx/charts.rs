//! The part of a chart (ECMA-376-1, 21.2).

use xxhash_rust::xxh3::xxh3_128;

use crate::charts::{Chart, Part, Source};
use crate::numbers;
use crate::tokens::unquoted;
use crate::workbook::Sheet;
use crate::xml::{Element, Local};

pub(super) fn read(root: Element<'_>, sheet: &mut Sheet) {
    let mut chart = Chart::default();
    let mut waiting = vec![root];
    while let Some(element) = waiting.pop() {
        let parent = element.parent_element();
        let part = match (parent.map_or("", Local::name), element.name()) {
            ("ser", "tx") => Part::SeriesName,
            ("ser", "val" | "yVal" | "bubbleSize") => Part::Values,
            ("ser", "cat" | "xVal") => Part::Categories,
            ("title", "tx") => {
                match parent.and_then(|title| title.parent_element()).map(Local::name) {
                    Some("chart") => Part::Title,
                    _ => Part::AxisTitle,
                }
            }
            (_, "tx") => Part::OtherWords,
            (parent, name) => {
                if parent == "plotArea" && name.ends_with("Chart") {
                    chart.add_plot(name);
                }
                waiting.extend(element.children().rev().filter(Element::is_element));
                continue;
            }
        };
        chart.parts.push((part, source(element, part)));
    }
    sheet.add_chart(chart, stored_digest(root));
}

fn source(element: Element<'_>, part: Part) -> Source {
    if let Some(formula) = element.within("f").next().map(Local::words) {
        // LibreOffice writes a typed name as a formula of one string.
        return match formula.starts_with('"') {
            true => Source::Words(unquoted(&formula)),
            false => Source::Cells(formula),
        };
    } else if matches!(part, Part::Values | Part::Categories) {
        return Source::Unknown;
    }
    let lines = element.within("p").map(|line| line.within("t").map(Local::words).collect());
    let lines: Vec<String> = lines.chain(element.all("v").map(Local::words)).collect();
    Source::Words(lines.join(" "))
}

/// Of its kinds of plot, its titles, and its own copy of its values.
fn stored_digest(chart: Element<'_>) -> u128 {
    let said = chart.descendants().filter_map(|element| match element.name() {
        "t" => element.text().map(str::to_owned),
        // Programs write 4.4 with different numbers of digits.
        "v" => element.text().map(|text| text.parse().map_or(text.to_owned(), numbers::general)),
        name => name.ends_with("Chart").then(|| name.to_owned()),
    });
    xxh3_128(said.collect::<Vec<_>>().join("\n").as_bytes())
}
