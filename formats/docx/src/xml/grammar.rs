//! Reads start tags and their attributes, and checks them against the grammar (XML 1.0, 3.1).
//!
//! A redline copies tags as they are, so one that is damaged would make Word refuse the redline.

use super::names::Names;

/// Which bytes a name may have. Those beyond ASCII are all let through.
const IS_OF_NAME: [bool; 256] = {
    let mut table = [true; 256];
    let mut byte = 0u8;
    while byte.is_ascii() {
        table[byte as usize] =
            byte.is_ascii_alphanumeric() || matches!(byte, b':' | b'_' | b'-' | b'.');
        byte += 1;
    }
    table
};

/// The bytes below this one are control characters, of which XML allows only white space.
const CONTROLS_END: u8 = b' ';

/// Splits what follows a `<` into the tag's name and what follows its `>`. None if the tag is not
/// well formed.
#[inline]
pub(super) fn take_start_tag<'a>(
    bytes: &'a [u8],
    names: &mut Names<'a>,
) -> Option<(&'a [u8], &'a [u8])> {
    let (name, mut rest) = take_name(bytes)?;
    names.element(name);
    loop {
        rest = match rest {
            [b'>', after @ ..] | [b'/', b'>', after @ ..] => {
                names.end_of_tag();
                return Some((name, after));
            }
            [b' ', next @ ..] if next.first().is_some_and(u8::is_ascii_lowercase) => {
                past_attribute(next, names)?
            }
            [space, ..] if space.is_ascii_whitespace() => match rest.trim_ascii_start() {
                end @ [b'>' | b'/', ..] => end,
                attribute => past_attribute(attribute, names)?,
            },
            _ => return None,
        };
    }
}

#[inline(always)]
fn take_name(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let length = bytes.iter().position(|&byte| !IS_OF_NAME[usize::from(byte)])?;
    let (name, rest) = bytes.split_at(length);
    // Digits, `-`, `.` and `:` all come before the letters.
    let has_good_ends = *name.first()? >= b'A' && *name.last()? != b':';
    has_good_ends.then_some((name, rest))
}

/// What follows `name="value"`.
#[inline(always)]
fn past_attribute<'a>(bytes: &'a [u8], names: &mut Names<'a>) -> Option<&'a [u8]> {
    let (name, rest) = take_name(bytes)?;
    names.attribute(name);
    if let [b'=', b'"', value @ ..] = rest
        && let [b'"', after @ ..] = &value[position_of([b'"', b'<', b'&'], CONTROLS_END, value)?..]
    {
        return Some(after);
    }
    past_unusual_value(rest)
}

#[cold]
fn past_unusual_value(bytes: &[u8]) -> Option<&[u8]> {
    let quoted = bytes.trim_ascii_start().strip_prefix(b"=")?.trim_ascii_start();
    let [quote @ (b'"' | b'\''), rest @ ..] = quoted else { return None };
    let end = position_of([*quote], 0, rest)?;
    let value = str::from_utf8(&rest[..end]).ok()?;
    let is_sound = !value.contains('<')
        && quick_xml::escape::unescape(value).is_ok_and(|text| text.chars().all(is_allowed));
    is_sound.then_some(&rest[end + 1..])
}

/// Takes the first attribute off what follows a tag's name. Its value is still escaped.
#[inline]
pub(super) fn take_attribute<'a>(rest: &mut &'a str) -> Option<(&'a str, &'a str)> {
    let equals = position_of([b'='], 0, rest.as_bytes())?;
    let name = rest[..equals].trim_ascii();
    let quoted = rest[equals + 1..].trim_ascii_start();
    let quote = *quoted.as_bytes().first()?;
    let end = 1 + position_of([quote], 0, &quoted.as_bytes()[1..])?;
    *rest = &quoted[end + 1..];
    Some((name, &quoted[1..end]))
}

/// Whether XML 1.0 can hold the character at all.
pub(crate) fn is_allowed(c: char) -> bool {
    c >= ' ' && !matches!(c, '\u{FFFE}' | '\u{FFFF}') || matches!(c, '\t' | '\n' | '\r')
}

/// The first byte that is `wanted` or less than `below`. It is mostly too near for a call of
/// `memchr` to pay, so this tests eight at a time.
#[inline(always)]
fn position_of<const COUNT: usize>(wanted: [u8; COUNT], below: u8, bytes: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::MAX / 0xFF;
    // Subtracting sets the top bit of the first byte that is less.
    let less_than =
        |bound: u8, eight: u64| eight.wrapping_sub(ONES * u64::from(bound)) & !eight & (ONES << 7);
    let (chunks, tail) = bytes.as_chunks::<8>();
    for (index, chunk) in chunks.iter().enumerate() {
        let eight = u64::from_le_bytes(*chunk);
        let mut hits = less_than(below, eight);
        for byte in wanted {
            hits |= less_than(1, eight ^ (ONES * u64::from(byte)));
        }
        if hits != 0 {
            return Some(8 * index + (hits.trailing_zeros() / u8::BITS) as usize);
        }
    }
    let in_tail = tail.iter().position(|byte| *byte < below || wanted.contains(byte))?;
    Some(bytes.len() - tail.len() + in_tail)
}
