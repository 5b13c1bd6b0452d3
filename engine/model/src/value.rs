//! What a changed amount, date or period is worth, whatever way it was written.

use std::fmt;

use jiff::civil::Date;
use onediff_language::TimeUnit;
use rust_decimal::Decimal;

use crate::named::named;

named! {
    /// What the text of a [`Change`] is.
    ValueType {
        /// Money: `USD 2500000`.
        Amount = "amount",
        /// A day: `2027-03-01`.
        Date = "date",
        /// A period: `30 d`.
        Duration = "duration",
        /// A rate: `12.5%`.
        Percentage = "percentage",
        /// One quantity against another, or a multiple: `3.5`.
        Ratio = "ratio",
        /// A time of day: `17:00`.
        Time = "time",
        /// A bare number.
        Number = "number",
        /// A company's name.
        Party = "party",
        /// A defined term.
        Term = "term",
        /// A reference to a clause: `8.4(b)`.
        Reference = "reference",
        /// A list label.
        Numbering = "numbering",
    }
}

impl ValueType {
    /// Whether its values can be more or less, or earlier or later.
    #[doc(hidden)]
    pub fn is_measure(self) -> bool {
        use ValueType::{Amount, Date, Duration, Percentage, Ratio, Time};
        matches!(self, Amount | Date | Duration | Percentage | Ratio | Time)
    }
}

/// A value as data. It displays in the canonical form of the change list, such as `USD 2500000`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value {
    /// Money.
    Amount {
        /// The ISO 4217 code.
        currency: String,
        /// How much, in whole units and their fractions.
        amount: Decimal,
    },
    /// A day.
    Date(Date),
    /// A month that is given without a day.
    Month {
        /// The year.
        year: i16,
        /// The month, from 1.
        month: i8,
    },
    /// A period.
    Duration {
        /// How many units.
        count: Decimal,
        /// Which unit.
        unit: TimeUnit,
    },
    /// So many per cent.
    Percentage(Decimal),
    /// So many to one.
    Ratio(Decimal),
    /// A time of day.
    Time {
        /// From 0 to 24.
        hour: u8,
        /// From 0 to 59.
        minute: u8,
    },
    /// A bare number.
    Number(Decimal),
    /// A party, a term, a reference or a label, which are only ever equal or not.
    Name(String),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Amount { currency, amount } => write!(f, "{currency} {amount}"),
            Value::Date(date) => write!(f, "{date}"),
            Value::Month { year, month } => write!(f, "{year}-{month:02}"),
            Value::Duration { count, unit } => write!(f, "{count} {unit}"),
            Value::Percentage(rate) => write!(f, "{rate}%"),
            Value::Number(number) | Value::Ratio(number) => write!(f, "{number}"),
            Value::Time { hour, minute } => write!(f, "{hour:02}:{minute:02}"),
            Value::Name(name) => f.write_str(name),
        }
    }
}

impl Value {
    /// Reads the canonical form of a stored change list; none if `text` is not one of `value_type`.
    pub fn parse(value_type: ValueType, text: &str) -> Option<Value> {
        Some(match value_type {
            ValueType::Amount => {
                let (currency, amount) = text.split_once(' ')?;
                Value::Amount { currency: currency.to_owned(), amount: amount.parse().ok()? }
            }
            ValueType::Date => match text.parse() {
                Ok(date) => Value::Date(date),
                Err(_) => {
                    let (year, month) = text.split_once('-')?;
                    Value::Month { year: year.parse().ok()?, month: month.parse().ok()? }
                }
            },
            ValueType::Duration => {
                let (count, unit) = text.split_once(' ')?;
                Value::Duration { count: count.parse().ok()?, unit: unit.parse().ok()? }
            }
            ValueType::Percentage => Value::Percentage(text.strip_suffix('%')?.parse().ok()?),
            ValueType::Ratio => Value::Ratio(text.parse().ok()?),
            ValueType::Time => {
                let (hour, minute) = text.split_once(':')?;
                Value::Time { hour: hour.parse().ok()?, minute: minute.parse().ok()? }
            }
            ValueType::Number => Value::Number(text.parse().ok()?),
            ValueType::Party | ValueType::Term | ValueType::Reference | ValueType::Numbering => {
                Value::Name(text.to_owned())
            }
        })
    }

    /// The text of a [`Value::Name`].
    pub fn as_name(&self) -> Option<&str> {
        match self {
            Value::Name(name) => Some(name),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Value, ValueType};

    #[test]
    fn canonical_forms_are_read_back() {
        for (value_type, text) in [
            (ValueType::Amount, "EUR 4200.5"),
            (ValueType::Date, "2027-03-01"),
            (ValueType::Date, "2027-03"),
            (ValueType::Duration, "30 bd"),
            (ValueType::Percentage, "12.5%"),
            (ValueType::Ratio, "3.5"),
            (ValueType::Time, "09:30"),
            (ValueType::Number, "42"),
            (ValueType::Reference, "8.4(b)"),
        ] {
            assert_eq!(Value::parse(value_type, text).unwrap().to_string(), text);
        }
        assert_eq!(Value::parse(ValueType::Duration, "30 moons"), None);
    }
}
