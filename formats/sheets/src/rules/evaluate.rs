//! Works out the formula of a rule for one cell. Throughout, `None` is a result that is not known.

use super::book::Book;
use super::expression::{Expression, Line, Range, parse};
use super::functions::{self, is_true};
use crate::cell::Value;
use crate::place::{Area, LAST_COLUMN, LAST_ROW, Place};

impl<'w> Book<'w> {
    /// The values in a range, as a formula of `sheet` writes it.
    pub fn values_in(&self, range: &str, sheet: usize) -> Option<Vec<&'w Value>> {
        let Expression::Range(range) = parse(range, sheet, self)? else { return None };
        let origin = Place { row: 1, column: 1 };
        self.values(range.sheet, &Evaluator { book: self, origin, place: origin }.area(&range))
    }
}

/// One cell under one rule.
pub(super) struct Evaluator<'e, 'w> {
    pub book: &'e Book<'w>,
    /// The cell that the formula is written for.
    pub origin: Place,
    pub place: Place,
}

impl Evaluator<'_, '_> {
    /// A rule whose formula gives an error does not hold.
    pub fn holds(&self, expression: &Expression) -> Option<bool> {
        match self.value(expression)? {
            Value::Error => Some(false),
            value => is_true(&value),
        }
    }

    fn value(&self, expression: &Expression) -> Option<Value> {
        let value = match expression {
            Expression::Constant(value) => value.clone(),
            Expression::Range(range) => {
                let area = self.area(range);
                if area.rows.start() != area.rows.end()
                    || area.columns.start() != area.columns.end()
                {
                    return None;
                }
                let values = self.book.values(range.sheet, &area)?;
                values.first().map_or(Value::Blank, |&value| value.clone())
            }
            Expression::Call(name, arguments) => self.call(name, arguments)?,
        };
        self.book.spend_on(&value)?;
        Some(value)
    }

    /// Functions that take ranges, or need only some of their arguments, are worked out here.
    fn call(&self, name: &str, arguments: &[Expression]) -> Option<Value> {
        match (name, arguments) {
            ("ROW", []) => Some(Value::Number(self.place.row.into())),
            ("COLUMN", []) => Some(Value::Number(self.place.column.into())),
            ("ROW", [Expression::Range(range)]) => {
                Some(Value::Number(self.area(range).first().row.into()))
            }
            ("COLUMN", [Expression::Range(range)]) => {
                Some(Value::Number(self.area(range).first().column.into()))
            }
            ("IF", [condition, branches @ ..]) => match self.value(condition)? {
                Value::Error => Some(Value::Error),
                value => match branches.get(usize::from(!is_true(&value)?)) {
                    Some(branch) => self.value(branch),
                    None => Some(Value::Truth(false)),
                },
            },
            ("AND", _) => self.logical(arguments, false),
            ("OR", _) => self.logical(arguments, true),
            ("COUNTIF", [Expression::Range(range), criterion]) => {
                let values = self.book.values(range.sheet, &self.area(range))?;
                functions::count_if(&values, &self.value(criterion)?)
            }
            ("SUM" | "MIN" | "MAX" | "AVERAGE" | "COUNT" | "COUNTA", _) => {
                let mut values = Vec::new();
                for argument in arguments {
                    match argument {
                        Expression::Range(range) => {
                            let own = self.book.values(range.sheet, &self.area(range))?;
                            values.extend(own.into_iter().cloned());
                        }
                        _ => values.push(Value::Number(functions::number(&self.value(argument)?)?)),
                    }
                }
                functions::aggregate(name, &values)
            }
            _ => {
                let values = arguments.iter().map(|argument| self.value(argument));
                functions::apply(name, &values.collect::<Option<Vec<_>>>()?)
            }
        }
    }

    /// One `deciding` argument settles `AND` or `OR`, even if others are not known.
    fn logical(&self, arguments: &[Expression], deciding: bool) -> Option<Value> {
        let mut results = Vec::new();
        for argument in arguments {
            match self.value(argument) {
                Some(Value::Error) => return Some(Value::Error),
                // An empty cell is passed over.
                Some(Value::Blank) => {}
                value => results.push(value.as_ref().and_then(is_true)),
            }
        }
        if results.contains(&Some(deciding)) {
            Some(Value::Truth(deciding))
        } else if results.is_empty() {
            Some(Value::Error)
        } else {
            (!results.contains(&None)).then_some(Value::Truth(!deciding))
        }
    }

    fn area(&self, range: &Range) -> Area {
        let down = i64::from(self.place.row) - i64::from(self.origin.row);
        let across = i64::from(self.place.column) - i64::from(self.origin.column);
        let [top, bottom] = range.rows.map(|row| shifted(row, down, LAST_ROW));
        let [left, right] = range.columns.map(|column| shifted(column, across, LAST_COLUMN));
        Area { rows: top.min(bottom)..=top.max(bottom), columns: left.min(right)..=left.max(right) }
    }
}

/// A reference wraps round the sheet: for `A1`, "the cell above" is written `A1048576`.
fn shifted(line: Line, distance: i64, most: u32) -> u32 {
    if line.is_fixed {
        return line.number;
    }
    (i64::from(line.number) - 1 + distance).rem_euclid(most.into()) as u32 + 1
}
