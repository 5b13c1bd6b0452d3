//! The operators and functions that rules commonly use (ECMA-376-1, 18.17.7). `None` is a result
//! that is not known, as for another function, or one that depends on the reader's language.

use std::cmp::Ordering;

use crate::cell::Value;
use crate::numbers;

/// Spreadsheets keep 15 digits, so that 0.1 + 0.2 equals 0.3.
const SAME_NUMBER: f64 = 1e-15;
/// In a text to look for, these stand for other characters.
const WILDCARDS: [char; 3] = ['*', '?', '~'];

pub(super) fn is_true(value: &Value) -> Option<bool> {
    match value {
        Value::Text(_) => None,
        _ => Some(number(value)? != 0.0),
    }
}

pub(super) fn number(value: &Value) -> Option<f64> {
    match value {
        Value::Blank => Some(0.0),
        Value::Number(number) => Some(*number),
        Value::Truth(truth) => Some(f64::from(*truth)),
        Value::Text(text) => text.trim().parse().ok().filter(|number: &f64| number.is_finite()),
        Value::Error | Value::Unknown => None,
    }
}

fn text(value: &Value) -> Option<String> {
    match value {
        Value::Blank => Some(String::new()),
        Value::Number(number) => Some(numbers::exact(*number)),
        Value::Truth(truth) => Some(truth.to_string().to_uppercase()),
        Value::Text(text) => Some(text.clone()),
        Value::Error | Value::Unknown => None,
    }
}

/// A function or operator of single values.
pub(super) fn apply(name: &str, arguments: &[Value]) -> Option<Value> {
    let truth = match (name, arguments) {
        ("TRUE", []) => true,
        ("FALSE", []) => false,
        ("ISERROR", [value]) => *value == Value::Error,
        // Errors are not told apart.
        ("ISNA" | "ISERR", [value]) => {
            return (*value != Value::Error).then_some(Value::Truth(false));
        }
        ("ISBLANK", [value]) => *value == Value::Blank,
        ("ISNUMBER", [value]) => matches!(value, Value::Number(_)),
        ("ISTEXT", [value]) => matches!(value, Value::Text(_)),
        ("IFERROR", [Value::Error, value] | [value, _]) => return Some(value.clone()),
        // A function that is not known may make something else of an error.
        _ if arguments.contains(&Value::Error) => {
            let harmless = vec![Value::Number(1.0); arguments.len()];
            return apply(name, &harmless).and(Some(Value::Error));
        }
        ("NOT", [value]) => !is_true(value)?,
        ("ISEVEN", [value]) => number(value)?.trunc() % 2.0 == 0.0,
        ("ISODD", [value]) => number(value)?.trunc() % 2.0 != 0.0,
        ("EXACT", [left, right]) => text(left)? == text(right)?,
        ("=" | "<>" | "<" | "<=" | ">" | ">=", [left, right]) => compare(name, left, right)?,
        _ => return of_text(name, arguments).or_else(|| of_numbers(name, arguments)),
    };
    Some(Value::Truth(truth))
}

fn compare(operator: &str, left: &Value, right: &Value) -> Option<bool> {
    let order = match (left, right) {
        (Value::Text(_) | Value::Blank, Value::Text(_) | Value::Blank) => {
            let [left, right] = [text(left)?, text(right)?].map(|text| text.to_lowercase());
            // The order of two texts depends on the reader's language.
            let is_plain = left == right || left.is_empty() || right.is_empty();
            if !is_plain && !matches!(operator, "=" | "<>") {
                return None;
            }
            left.cmp(&right)
        }
        _ if rank(left) == rank(right) || *left == Value::Blank || *right == Value::Blank => {
            let [left, right] = [number(left)?, number(right)?];
            let is_same = (left - right).abs() <= SAME_NUMBER * left.abs();
            if is_same { Ordering::Equal } else { left.partial_cmp(&right)? }
        }
        _ => rank(left).cmp(&rank(right)),
    };
    Some(match operator {
        "=" => order.is_eq(),
        "<>" => order.is_ne(),
        "<" => order.is_lt(),
        "<=" => order.is_le(),
        ">" => order.is_gt(),
        _ => order.is_ge(),
    })
}

/// Any number is less than any text, and that is less than `FALSE`.
fn rank(value: &Value) -> u8 {
    match value {
        Value::Text(_) => 1,
        Value::Truth(_) => 2,
        _ => 0,
    }
}

fn of_text(name: &str, arguments: &[Value]) -> Option<Value> {
    let (first, rest) = arguments.split_first()?;
    let result = match (name, rest) {
        ("&", [second]) => text(first)? + &text(second)?,
        ("LEN", []) => return Some(Value::Number(text(first)?.encode_utf16().count() as f64)),
        ("LOWER", []) => text(first)?.to_lowercase(),
        ("UPPER", []) => text(first)?.to_uppercase(),
        ("TRIM", []) => {
            text(first)?.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
        }
        ("LEFT", [] | [_]) => text(first)?.chars().take(count(rest.first())?).collect(),
        ("RIGHT", [] | [_]) => {
            let whole = text(first)?;
            whole.chars().skip(whole.chars().count().saturating_sub(count(rest.first())?)).collect()
        }
        ("MID", [start, length]) => {
            let skipped = count(Some(start))?.checked_sub(1)?;
            text(first)?.chars().skip(skipped).take(count(Some(length))?).collect()
        }
        ("FIND", [within]) => return Some(position(&text(first)?, &text(within)?)),
        ("SEARCH", [within]) => {
            let sought = text(first).filter(|sought| !sought.contains(WILDCARDS))?;
            return Some(position(&sought.to_lowercase(), &text(within)?.to_lowercase()));
        }
        _ => return None,
    };
    Some(Value::Text(result))
}

/// A number of characters, which is 1 if it is left out.
fn count(argument: Option<&Value>) -> Option<usize> {
    let count = argument.map_or(Some(1.0), number)?;
    (count >= 0.0).then_some(count as usize)
}

fn position(sought: &str, within: &str) -> Value {
    match within.find(sought) {
        Some(at) => Value::Number(within[..at].chars().count() as f64 + 1.0),
        None => Value::Error,
    }
}

fn of_numbers(name: &str, arguments: &[Value]) -> Option<Value> {
    let numbers = arguments.iter().map(number).collect::<Option<Vec<_>>>()?;
    let result = match (name, &numbers[..]) {
        ("+", [left, right]) => left + right,
        ("-", [left, right]) => left - right,
        ("*", [left, right]) => left * right,
        ("/", [left, right]) => left / right,
        ("^", [left, right]) => left.powf(*right),
        ("MOD", [left, right]) => left - right * (left / right).floor(),
        ("ABS", [value]) => value.abs(),
        ("INT", [value]) => value.floor(),
        ("ROUND", [value, places]) => {
            let scale = 10f64.powf(places.trunc());
            (numbers::past_the_half(*value) * scale).round() / scale
        }
        _ => return None,
    };
    Some(finite(result))
}

fn finite(number: f64) -> Value {
    if number.is_finite() { Value::Number(number) } else { Value::Error }
}

/// A function of all the cells of some ranges. Most pass over text.
pub(super) fn aggregate(name: &str, values: &[Value]) -> Option<Value> {
    let numbers =
        values.iter().filter(|value| matches!(value, Value::Number(_))).filter_map(number);
    let result = match name {
        "COUNTA" => values.len() as f64,
        "COUNT" => numbers.count() as f64,
        _ if values.contains(&Value::Error) => return Some(Value::Error),
        "SUM" => numbers.sum(),
        "MIN" => numbers.reduce(f64::min).unwrap_or(0.0),
        "MAX" => numbers.reduce(f64::max).unwrap_or(0.0),
        "AVERAGE" => numbers.clone().sum::<f64>() / numbers.count() as f64,
        _ => return None,
    };
    Some(finite(result))
}

/// Only for a plain value to look for, and not for a criterion such as `">5"`.
pub(super) fn count_if(values: &[&Value], criterion: &Value) -> Option<Value> {
    let sought = text(criterion)?.to_lowercase();
    if sought.is_empty() || sought.starts_with(['<', '>', '=']) || sought.contains(WILDCARDS) {
        return None;
    }
    let is_sought = |value: &Value| text(value).is_some_and(|own| own.to_lowercase() == sought);
    Some(Value::Number(values.iter().filter(|value| is_sought(value)).count() as f64))
}

/// What is equal for the values that count as repeats of each other.
pub(super) fn key(value: &Value) -> Option<String> {
    Some(text(value)?.to_lowercase())
}
