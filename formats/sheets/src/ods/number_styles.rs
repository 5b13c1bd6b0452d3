//! Writes a number style as Excel's code (OpenDocument 1.3, part 3, 16.29). The file stores what a
//! cell's own style shows, but not what the style of a rule does.

use crate::look::{hex_colour, numbered_colour};
use crate::xml::{Element, Local};

/// The conditions that the sections of a code have without stating them.
const USUAL_CONDITIONS: [&[&str]; 3] = [&[">=0"], &[">0", "<0"], &[">0", "<0", "=0"]];
/// A code has four sections at most, and the style itself is the last.
const MOST_CONDITIONS: usize = 3;
const NOTHING: &str = "\"\"";
/// Excel shows no more decimal places.
const MOST_DIGITS: usize = 30;

/// `named` finds the styles that it applies to some values.
pub(super) fn code<'a>(style: Element<'a>, named: impl Fn(&str) -> Option<Element<'a>>) -> String {
    let maps: Vec<Element<'_>> = style.all("map").take(MOST_CONDITIONS).collect();
    let conditions: Vec<&str> = maps
        .iter()
        .map(|map| map.get("condition").unwrap_or_default().trim_start_matches("value()"))
        .collect();
    let is_usual = USUAL_CONDITIONS.contains(&&conditions[..]);
    let mut code = String::new();
    for (map, condition) in maps.iter().zip(&conditions) {
        if !is_usual {
            code += &format!("[{}]", condition.replace("!=", "<>"));
        }
        code.extend(map.get("apply-style-name").and_then(&named).map(section));
        code.push(';');
    }
    code += &section(style);
    // One empty section alone would still show a minus sign.
    if code == NOTHING { ";;".to_owned() } else { code }
}

fn section(style: Element<'_>) -> String {
    let code: String = style.elements().map(piece).collect();
    if code.is_empty() { NOTHING.to_owned() } else { code }
}

fn piece(element: Element<'_>) -> String {
    let is_long = element.get("style") == Some("long");
    let letters = |letter: &str, short: usize| letter.repeat(short + usize::from(is_long));
    match element.name() {
        "text-properties" if let Some(colour) = element.get("color").and_then(hex_colour) => {
            let number = (1..=u8::MAX).find(|&number| numbered_colour(number) == Some(colour));
            number.map(|number| format!("[Color{number}]")).unwrap_or_default()
        }
        "text" | "currency-symbol" => match element.words().as_str() {
            sign @ ("" | "%") => sign.to_owned(),
            words => format!("\"{}\"", words.replace('"', "")),
        },
        "text-content" => "@".to_owned(),
        "number" => number(element),
        "scientific-number" => number(element) + "E+00",
        "fraction" => "# ??/??".to_owned(),
        "boolean" => "General".to_owned(),
        "year" => if is_long { "yyyy" } else { "yy" }.to_owned(),
        "month" => letters("m", if element.is_on("textual") { 3 } else { 1 }),
        "day" => letters("d", 1),
        "day-of-week" => letters("d", 3),
        "hours" => letters("h", 1),
        "minutes" => letters("m", 1),
        "seconds" => letters("s", 1),
        "am-pm" => "AM/PM".to_owned(),
        _ => String::new(),
    }
}

fn number(element: Element<'_>) -> String {
    let Some(places) = element.number::<usize>("decimal-places") else {
        return "General".to_owned();
    };
    let mut code = if element.is_on("grouping") { "#,##" } else { "#" }.to_owned();
    code += &"0".repeat(element.number("min-integer-digits").unwrap_or(1).min(MOST_DIGITS));
    if places > 0 {
        let needed = element.number("min-decimal-places").unwrap_or(places);
        code.push('.');
        code.extend((0..places.min(MOST_DIGITS)).map(|at| if at < needed { '0' } else { '#' }));
    }
    // Each comma at the end divides by a thousand.
    let thousands = element.number::<f64>("display-factor").map_or(0.0, |own| own.log10() / 3.0);
    code + &",".repeat((thousands.round() as usize).min(MOST_DIGITS))
}
