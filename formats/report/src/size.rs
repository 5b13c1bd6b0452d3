//! How far a value moved.

use onediff_model::{Change, Decimal, DetailKind, Side, TimeUnit, Value};

/// The difference between a change's two values.
#[derive(Debug, PartialEq)]
pub(crate) enum Size<'a> {
    /// Only the wording changed, as from `30 days` to `thirty days`.
    Same,
    /// So many days later, or earlier if negative.
    Days(i32),
    /// So many minutes later in the day, or earlier if negative.
    Minutes(i16),
    /// So much more, or less if negative.
    By(Decimal, Measure<'a>),
}

/// What a difference is counted in.
#[derive(Debug, PartialEq)]
pub(crate) enum Measure<'a> {
    Money {
        currency: &'a str,
        /// The difference in per cent of the old amount, if that is above zero.
        share: Option<Decimal>,
    },
    Time(TimeUnit),
    PercentagePoints,
    Nothing,
}

/// None where a side has no value, or the two are not in one currency or unit.
pub(crate) fn size(change: &Change) -> Option<Size<'_>> {
    if change.detail_kind == Some(DetailKind::OtherBasis) {
        return None;
    }
    between(change.value(Side::Old)?, change.value(Side::New)?)
}

fn between<'a>(old: &'a Value, new: &Value) -> Option<Size<'a>> {
    if old == new {
        return Some(Size::Same);
    }
    let (old, new, measure) = match (old, new) {
        (Value::Date(old), Value::Date(new)) => {
            return Some(Size::Days(new.since(*old).ok()?.get_days()));
        }
        (
            Value::Amount { currency, amount: old },
            Value::Amount { currency: other, amount: new },
        ) if currency == other => (old, new, Measure::Money { currency, share: share(*old, *new) }),
        (Value::Duration { count: old, unit }, Value::Duration { count: new, unit: other })
            if unit == other =>
        {
            (old, new, Measure::Time(*unit))
        }
        (Value::Percentage(old), Value::Percentage(new)) => (old, new, Measure::PercentagePoints),
        (Value::Time { hour, minute }, Value::Time { hour: new_hour, minute: new_minute }) => {
            let minutes = |hour: &u8, minute: &u8| 60 * i16::from(*hour) + i16::from(*minute);
            return Some(Size::Minutes(minutes(new_hour, new_minute) - minutes(hour, minute)));
        }
        (Value::Number(old), Value::Number(new)) | (Value::Ratio(old), Value::Ratio(new)) => {
            (old, new, Measure::Nothing)
        }
        _ => return None,
    };
    Some(Size::By(new.checked_sub(*old)?.normalize(), measure))
}

fn share(old: Decimal, new: Decimal) -> Option<Decimal> {
    if old <= Decimal::ZERO {
        return None;
    }
    new.checked_sub(old)?.abs().checked_div(old)?.checked_mul(Decimal::ONE_HUNDRED)
}

#[cfg(test)]
mod tests {
    use onediff_model::{Value, ValueType};

    use super::between;
    use crate::english;

    #[test]
    fn values_are_subtracted_exactly() {
        use ValueType::{Amount, Date, Duration, Number, Percentage};
        for (value_type, old, new, expected) in [
            (Amount, "USD 1250000", "USD 1520000", "up USD 270,000, 21.6%"),
            (Amount, "IDR 9007199254740993", "IDR 9007199254740992", "down IDR 1, 0.0%"),
            (Amount, "EUR 0", "EUR 4200.5", "up EUR 4,200.5"),
            (Amount, "EUR 10", "USD 10", ""),
            (Duration, "30 bd", "29 bd", "down 1 business day"),
            (Duration, "1.5 y", "2.5 y", "up 1 year"),
            (ValueType::Time, "17:00", "09:00", "8 hours earlier"),
            (Duration, "1 mo", "30 d", ""),
            (Percentage, "1.5%", "15%", "up 13.5 points"),
            (Number, "42", "42", "same value"),
            (Date, "2027-03-01", "2027-02-28", "1 day earlier"),
        ] {
            let [old, new] = [old, new].map(|text| Value::parse(value_type, text).unwrap());
            let said = between(&old, &new).map(|size| english::size(&size));
            assert_eq!(said.unwrap_or_default(), expected);
        }
    }
}
