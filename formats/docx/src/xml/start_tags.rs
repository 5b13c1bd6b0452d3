//! Reads one start tag, and checks it against the grammar (XML 1.0, 3.1).
//!
//! A redline copies tags as they are, so one that is damaged would make Word refuse the redline.

use memchr::memchr;
use xxhash_rust::xxh3::xxh3_64;

use super::tag::Tag;

/// How many tags are remembered. A contract has a few hundred that it repeats.
const REMEMBERED: usize = 512;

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

/// A start tag or an empty-element tag.
#[derive(Clone, Copy)]
pub(super) struct StartTag {
    pub tag: Tag,
    pub name_length: u16,
    /// From its `<` to its `>`.
    pub length: u32,
}

/// Most tags of a part are spelled just as an earlier one, and need no second reading.
pub(super) struct StartTags<'a> {
    bytes: &'a [u8],
    /// By a digest of its spelling, a tag and its offset.
    known: [Option<(StartTag, u32)>; REMEMBERED],
}

impl<'a> StartTags<'a> {
    pub fn new(text: &'a str) -> Self {
        StartTags { bytes: text.as_bytes(), known: [None; REMEMBERED] }
    }

    /// The tag whose `<` is at `start`; none if it is not well formed.
    #[inline]
    pub fn at(&mut self, start: usize) -> Option<StartTag> {
        let rest = &self.bytes[start..];
        let spelling = &rest[..=position_of(b'>', rest)?];
        let slot = &mut self.known[xxh3_64(spelling) as usize % REMEMBERED];
        if let Some((tag, earlier)) = *slot
            && tag.length as usize == spelling.len()
            && self.bytes[earlier as usize..].starts_with(spelling)
        {
            return Some(tag);
        }
        let tag = read(rest)?;
        *slot = Some((tag, start as u32));
        Some(tag)
    }
}

/// As `memchr`, for a byte that is mostly too near for a call to pay.
#[inline]
pub(super) fn position_of(wanted: u8, bytes: &[u8]) -> Option<usize> {
    let Some(chunk) = bytes.first_chunk::<16>() else {
        return bytes.iter().position(|&byte| byte == wanted);
    };
    match u128::from_le_bytes(chunk.map(|byte| u8::from(byte == wanted))) {
        0 => memchr(wanted, bytes),
        hits => Some((hits.trailing_zeros() / u8::BITS) as usize),
    }
}

fn read(bytes: &[u8]) -> Option<StartTag> {
    let (name, mut rest) = take_name(&bytes[1..])?;
    let after = loop {
        match rest.trim_ascii_start() {
            [b'>', after @ ..] | [b'/', b'>', after @ ..] => break after,
            attribute if attribute.len() < rest.len() => rest = past_attribute(attribute)?,
            _ => return None,
        }
    };
    Some(StartTag {
        tag: Tag::of(name),
        name_length: name.len().try_into().ok()?,
        length: (bytes.len() - after.len()) as u32,
    })
}

fn take_name(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let length = bytes.iter().position(|&byte| !IS_OF_NAME[usize::from(byte)])?;
    let (name, rest) = bytes.split_at(length);
    let has_bad_end = matches!(name, [] | [b'0'..=b'9' | b'-' | b'.' | b':', ..] | [.., b':']);
    (!has_bad_end).then_some((name, rest))
}

/// What follows `name="value"`.
fn past_attribute(bytes: &[u8]) -> Option<&[u8]> {
    let (_, rest) = take_name(bytes)?;
    let quoted = rest.trim_ascii_start().strip_prefix(b"=")?.trim_ascii_start();
    let [quote @ (b'"' | b'\''), rest @ ..] = quoted else { return None };
    let end = memchr::memchr3(*quote, b'<', b'&', rest)?;
    if rest[end] == *quote {
        return Some(&rest[end + 1..]);
    }
    let end = memchr(*quote, rest)?;
    let value = str::from_utf8(&rest[..end]).ok()?;
    let is_sound = !value.contains('<') && quick_xml::escape::unescape(value).is_ok();
    is_sound.then_some(&rest[end + 1..])
}
