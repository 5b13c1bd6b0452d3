//! Conditional formats. LibreOffice lists them all at the end of a sheet. The standard's own form,
//! in the styles of cells, cannot express some of them (OpenDocument 1.3, part 3, 19.472).

use super::formulas::as_excel;
use super::styles::Styles;
use crate::place::{Area, Place};
use crate::rules::{self, Condition, Rule, RuleList};
use crate::tokens::tokens;
use crate::xml::{Element, Local};

/// Each with Excel's name for it. A longer sign comes before its own start.
const SIGNS: [(&str, &str); 6] = [
    ("<=", "lessThanOrEqual"),
    (">=", "greaterThanOrEqual"),
    ("!=", "notEqual"),
    ("<", "lessThan"),
    (">", "greaterThan"),
    ("=", "equal"),
];
const TESTS: [(&str, &str); 10] = [
    ("between", "between"),
    ("not-between", "notBetween"),
    ("contains-text", "containsText"),
    ("not-contains-text", "notContainsText"),
    ("begins-with", "beginsWith"),
    ("ends-with", "endsWith"),
    ("is-error", "containsErrors"),
    ("is-no-error", "notContainsErrors"),
    ("duplicate", "duplicateValues"),
    ("unique", "uniqueValues"),
];

/// From a `conditional-format` of LibreOffice's.
pub(super) fn listed(list: Element<'_>, styles: &Styles<'_>) -> RuleList {
    let ranges = list.get("target-range-address").unwrap_or_default();
    // The name of a sheet may hold a space.
    let ranges: String = tokens(ranges).into_iter().filter(|own| !own.starts_with('\'')).collect();
    let areas = ranges.split_whitespace().filter_map(area).collect();
    with_rules(areas, list.elements(), styles)
}

/// From the `map` elements of a style that the cells of `areas` have.
pub(super) fn of_style(style: Option<&str>, areas: Vec<Area>, styles: &Styles<'_>) -> RuleList {
    with_rules(areas, styles.lineage(style).flat_map(|style| style.all("map")), styles)
}

fn with_rules<'a>(
    areas: Vec<Area>,
    elements: impl Iterator<Item = Element<'a>>,
    styles: &Styles<'_>,
) -> RuleList {
    let corner = Area::corner_of(&areas);
    RuleList { rules: elements.map(|element| rule(element, corner, styles)).collect(), areas }
}

/// From `Fees.B7`.
fn place(address: &str) -> Option<Place> {
    Place::parse(address.rsplit('.').next()?)
}

fn area(range: &str) -> Option<Area> {
    let (first, last) = range.split_once(':').unwrap_or((range, range));
    Some(Area::new(place(first)?, place(last)?))
}

/// Rules have no priorities here: they come in their order, and the first that holds is the only
/// one.
fn rule(element: Element<'_>, corner: Place, styles: &Styles<'_>) -> Rule {
    if matches!(element.name(), "color-scale" | "data-bar" | "icon-set") {
        let hides_value = element.descendants().any(|own| own.get("show-value") == Some("false"));
        return Rule::graphic(element.name() != "icon-set", !hides_value, 0);
    }
    let origin = element.get("base-cell-address").and_then(place).unwrap_or(corner);
    let stated = ["value", "condition", "date"].into_iter().find_map(|name| element.get(name));
    let stated = stated.unwrap_or_default();
    Rule {
        condition: condition(stated, origin).unwrap_or(Condition::Unknown(stated.to_owned())),
        effect: styles.effect(element.get("apply-style-name").or(element.get("style"))),
        priority: 0,
        stops: true,
    }
}

/// From `>5`, `between(1,5)`, `cell-content()>5` and the like.
fn condition(stated: &str, origin: Place) -> Option<Condition> {
    let stated = stated.trim().trim_start_matches("of:");
    let stated = stated.trim_start_matches("cell-content()").trim_start_matches("cell-content-is-");
    let (test, operands) =
        match SIGNS.iter().find(|(sign, _)| stated.trim_start().starts_with(sign)) {
            Some((sign, test)) => (*test, vec![formula(&stated.trim_start()[sign.len()..])]),
            None => {
                let (name, rest) = stated.split_once('(').unwrap_or((stated, ")"));
                let inner = formula(rest.strip_suffix(')')?);
                if matches!(name, "formula-is" | "is-true-formula") {
                    return Some(Condition::Formula(inner, origin));
                }
                (TESTS.iter().find(|(own, _)| *own == name)?.1, arguments(&inner))
            }
        };
    let is_of_numbers = (test.contains("Than") || test.ends_with("etween"))
        && operands.iter().all(|operand| operand.parse::<f64>().is_ok());
    match rules::test(test, &operands, origin)? {
        Condition::Formula(formula, _) if is_of_numbers => {
            Some(Condition::FormulaOfNumbers(formula, origin))
        }
        other => Some(other),
    }
}

fn formula(stated: &str) -> String {
    as_excel(&format!("={stated}")).split_off(1)
}

/// Cuts at the commas that are within no brackets.
fn arguments(list: &str) -> Vec<String> {
    let mut arguments = Vec::new();
    let mut current = String::new();
    let mut depth = 0;
    for token in tokens(list) {
        depth += i32::from(token == "(") - i32::from(token == ")");
        if token == "," && depth == 0 {
            arguments.push(std::mem::take(&mut current));
        } else {
            current += token;
        }
    }
    arguments.push(current);
    arguments
}
