//! Conditional formats (ECMA-376-1, 18.3.1.18), and those that Excel 2010 keeps in an extension.

use onediff_model::column_number;

use super::styles::Styles;
use crate::place::{Area, Place};
use crate::rules::{self, Condition, Rule, RuleList};
use crate::tokens::quoted;
use crate::xml::{Element, Local};

pub(super) fn read(list: Element<'_>, styles: &Styles) -> RuleList {
    let ranges = list.get("sqref").or_else(|| list.one("sqref")?.text()).unwrap_or_default();
    let areas: Vec<Area> = ranges.split_whitespace().filter_map(area).collect();
    let origin = Area::corner_of(&areas);
    let rules = list.all("cfRule").map(|element| rule(element, origin, styles));
    RuleList { rules: rules.collect(), areas }
}

/// Some programs write whole columns as `B:D`, and whole rows as `2:4`.
fn area(range: &str) -> Option<Area> {
    let range = range.replace('$', "");
    Area::parse(&range).or_else(|| {
        let (first, last) = range.split_once(':')?;
        match column_number(first) {
            Some(first) => Some(Area::of_columns(first..=column_number(last)?)),
            None => Some(Area::of_rows(first.parse().ok()?..=last.parse().ok()?)),
        }
    })
}

fn rule(element: Element<'_>, origin: Place, styles: &Styles) -> Rule {
    let priority = element.number("priority").unwrap_or(u32::MAX);
    let mut children = element.elements();
    if let Some(graphic) =
        children.find(|own| matches!(own.name(), "colorScale" | "dataBar" | "iconSet"))
    {
        let shows_value = !matches!(graphic.get("showValue"), Some("0" | "false"));
        return Rule::graphic(graphic.name() != "iconSet", shows_value, priority);
    }
    let effect = match element.one("dxf") {
        Some(format) => Some(styles.effect(format)),
        None => element.number("dxfId").and_then(|at: usize| styles.effects.get(at).cloned()),
    };
    Rule {
        condition: condition(element, origin),
        effect: effect.unwrap_or_default(),
        priority,
        stops: element.is_on("stopIfTrue"),
    }
}

fn condition(rule: Element<'_>, origin: Place) -> Condition {
    let formulas = rule.elements().filter(|own| matches!(own.name(), "formula" | "f"));
    let formulas: Vec<String> =
        formulas.map(|own| own.words().trim_start_matches('=').to_owned()).collect();
    let kind = rule.get("type").unwrap_or_default();
    let known = match kind {
        "cellIs" => rules::test(rule.get("operator").unwrap_or_default(), &formulas, origin),
        "top10" | "aboveAverage" => Some(Condition::Unknown(ranking(rule))),
        _ => rules::test(kind, &Vec::from_iter(rule.get("text").map(quoted)), origin)
            .or_else(|| Some(Condition::Formula(formulas.first()?.clone(), origin))),
    };
    known.unwrap_or_else(|| Condition::Unknown(format!("{kind} {}", formulas.join(" "))))
}

/// As an `.ods` file has it, so that the two compare: `top-percent(10)`, `below-equal-average`.
fn ranking(rule: Element<'_>) -> String {
    if rule.get("type") == Some("top10") {
        let end = if rule.is_on("bottom") { "bottom" } else { "top" };
        let unit = if rule.is_on("percent") { "percent" } else { "elements" };
        return format!("{end}-{unit}({})", rule.get("rank").unwrap_or_default());
    }
    let side =
        if matches!(rule.get("aboveAverage"), Some("0" | "false")) { "below" } else { "above" };
    let equal = if rule.is_on("equalAverage") { "-equal" } else { "" };
    format!("{side}{equal}-average{}", rule.get("stdDev").unwrap_or_default())
}
