//! How far a value moved: `up USD 270,000, 21.6%`, `31 days later`.

use jiff::civil::Date;
use onediff_model::{Change, ValueType};

use crate::wording::count;

/// None where a side has no value, or the two are not in one currency or unit.
pub(crate) fn size(change: &Change) -> Option<String> {
    let (old, new) =
        (change.old.as_ref()?.value.as_deref()?, change.new.as_ref()?.value.as_deref()?);
    if old == new {
        return Some("same value".to_owned());
    }
    match change.value_type? {
        ValueType::Amount => {
            let ((currency, old), (other, new)) = (old.split_once(' ')?, new.split_once(' ')?);
            (currency == other).then(|| difference(old, new, &format!("{currency} "), "", true))?
        }
        ValueType::Duration => {
            let ((old, unit), (new, other)) = (old.split_once(' ')?, new.split_once(' ')?);
            (unit == other).then(|| difference(old, new, "", unit_name(unit, old, new), false))?
        }
        ValueType::Percentage => {
            difference(old.strip_suffix('%')?, new.strip_suffix('%')?, "", " points", false)
        }
        ValueType::Number => difference(old, new, "", "", false),
        ValueType::Date => {
            let days = new.parse::<Date>().ok()?.since(old.parse::<Date>().ok()?).ok()?.get_days();
            let direction = if days > 0 { "later" } else { "earlier" };
            Some(format!("{} {direction}", count(days.unsigned_abs() as usize, "day")))
        }
        _ => None,
    }
}

fn unit_name(unit: &str, old: &str, new: &str) -> &'static str {
    let plural = match unit {
        "s" => " seconds",
        "min" => " minutes",
        "h" => " hours",
        "d" => " days",
        "bd" => " business days",
        "w" => " weeks",
        "mo" => " months",
        _ => " years",
    };
    let is_one = old
        .parse::<i64>()
        .ok()
        .zip(new.parse::<i64>().ok())
        .is_some_and(|(a, b)| a.abs_diff(b) == 1);
    if is_one { plural.trim_end_matches('s') } else { plural }
}

fn difference(old: &str, new: &str, before: &str, after: &str, with_share: bool) -> Option<String> {
    let places =
        [old, new].map(|number| number.split_once('.').map_or(0, |(_, fraction)| fraction.len()));
    let (old, new): (f64, f64) = (old.parse().ok()?, new.parse().ok()?);
    let direction = if new > old { "up" } else { "down" };
    let distance = format!("{:.*}", places[0].max(places[1]), (new - old).abs());
    let mut text = format!("{direction} {before}{}{after}", grouped(&distance));
    if with_share && old > 0.0 {
        text += &format!(", {:.1}%", 100.0 * (new - old).abs() / old);
    }
    Some(text)
}

fn grouped(number: &str) -> String {
    let (whole, fraction) = number.split_at(number.find('.').unwrap_or(number.len()));
    let mut text = String::new();
    for (index, digit) in whole.chars().enumerate() {
        text.extend((index > 0 && (whole.len() - index) % 3 == 0).then_some(','));
        text.push(digit);
    }
    text + fraction
}
