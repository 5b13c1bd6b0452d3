//! Walks the array of a `TJ` operator (ISO 32000-1, 9.4.3).
//!
//! Such arrays are most of a page's content, often with a string for each letter, so they are not
//! made into objects.

use hayro_syntax::object::{FromBytes, String as PdfString};

/// One element of the array.
pub(super) enum Part<'a> {
    Codes(&'a [u8]),
    /// How far the pen moves back, in thousandths of an em.
    Kern(f64),
}

/// Calls `visit` with each element of `array`, which is the text between the brackets.
pub(super) fn for_each(mut array: &[u8], buffer: &mut Vec<u8>, mut visit: impl FnMut(Part<'_>)) {
    while let Some((&first, rest)) = array.split_first() {
        let length = match first {
            b'<' => {
                let digits =
                    &rest[..rest.iter().position(|&byte| byte == b'>').unwrap_or(rest.len())];
                let mut values = digits.iter().filter_map(|&digit| char::from(digit).to_digit(16));
                buffer.clear();
                while let Some(high) = values.next() {
                    buffer.push((high << 4 | values.next().unwrap_or(0)) as u8);
                }
                visit(Part::Codes(buffer));
                digits.len() + 1
            }
            b'(' => {
                let (length, is_plain) = literal(rest);
                match is_plain {
                    true => visit(Part::Codes(&rest[..length])),
                    false => PdfString::from_bytes(array)
                        .iter()
                        .for_each(|text| visit(Part::Codes(text))),
                }
                length + 1
            }
            b'0'..=b'9' | b'-' | b'+' | b'.' => {
                let length =
                    rest.iter().take_while(|byte| byte.is_ascii_digit() || **byte == b'.').count();
                visit(Part::Kern(number(&array[..=length])));
                length
            }
            b'%' => rest.iter().take_while(|byte| !b"\r\n".contains(byte)).count(),
            _ => 0,
        };
        array = rest.get(length..).unwrap_or_default();
    }
}

/// The length of a literal string up to its closing parenthesis, and whether it has no escapes.
fn literal(text: &[u8]) -> (usize, bool) {
    let (mut at, mut depth, mut is_plain) = (0, 0, true);
    while let Some(byte) = text.get(at) {
        match byte {
            b'\\' => (at, is_plain) = (at + 1, false),
            b'\r' => is_plain = false,
            b'(' => depth += 1,
            b')' if depth == 0 => break,
            b')' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    (at.min(text.len()), is_plain)
}

fn number(text: &[u8]) -> f64 {
    let (mut value, mut divisor) = (0.0, None);
    for &byte in text {
        if byte == b'.' {
            divisor = Some(1.0);
        } else if byte.is_ascii_digit() {
            (value, divisor) =
                (10.0 * value + f64::from(byte - b'0'), divisor.map(|divisor| 10.0 * divisor));
        }
    }
    (if text[0] == b'-' { -value } else { value }) / divisor.unwrap_or(1.0)
}

#[cfg(test)]
mod tests {
    use super::{Part, for_each};

    #[test]
    fn every_form_of_string_and_number_is_read() {
        let mut parts = Vec::new();
        for_each(b"(a(b))-12.5<4 1 5>+.5 %(x)\n(\\)\\101)7", &mut Vec::new(), |part| {
            parts.push(match part {
                Part::Codes(codes) => String::from_utf8_lossy(codes).into_owned(),
                Part::Kern(kern) => kern.to_string(),
            })
        });
        assert_eq!(parts, ["a(b)", "-12.5", "AP", "0.5", ")A", "7"]);
    }
}
