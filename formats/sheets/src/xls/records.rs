//! The records of a workbook's stream.

use std::io::{Cursor, Read};

use crate::error::{Result, damaged};
use crate::place::Area;

pub(super) const BEGINNING: u16 = 0x0809;
pub(super) const END: u16 = 0x000A;
const CONTINUATION: u16 = 0x003C;

/// A stream of a compound file.
pub(crate) fn stream(file: &[u8], name: &str) -> Result<Vec<u8>> {
    let mut compound = cfb::CompoundFile::open(Cursor::new(file)).map_err(damaged)?;
    let mut bytes = Vec::new();
    let stream = compound.open_stream(name).map_err(damaged)?;
    stream.take(file.len() as u64).read_to_end(&mut bytes).map_err(damaged)?;
    Ok(bytes)
}

pub(super) struct Record<'a> {
    pub kind: u16,
    pub data: &'a [u8],
    /// The data of the records that continue it.
    pub more: Vec<&'a [u8]>,
}

pub(super) fn records(mut stream: &[u8]) -> impl Iterator<Item = Record<'_>> {
    std::iter::from_fn(move || {
        let mut record =
            Record { kind: word(stream, 0), data: take_data(&mut stream)?, more: Vec::new() };
        while word(stream, 0) == CONTINUATION {
            record.more.push(take_data(&mut stream)?);
        }
        Some(record)
    })
}

fn take_data<'a>(stream: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (data, rest) = stream.get(4..)?.split_at_checked(word(stream, 2).into())?;
    *stream = rest;
    Some(data)
}

/// What lies past the end reads as zero.
pub(super) fn byte(data: &[u8], at: usize) -> u8 {
    data.get(at).copied().unwrap_or(0)
}

pub(super) fn word(data: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([byte(data, at), byte(data, at + 1)])
}

pub(super) fn long(data: &[u8], at: usize) -> u32 {
    u32::from(word(data, at)) | u32::from(word(data, at + 2)) << 16
}

/// Text that opens, at `at`, with a byte which says whether its characters are wide.
pub(super) fn text(data: &[u8], at: usize) -> String {
    let characters = data.get(at + 1..).unwrap_or_default();
    match byte(data, at) & 1 {
        0 => characters.iter().copied().map(char::from).collect(),
        _ => encoding_rs::UTF_16LE.decode_without_bom_handling(characters).0.into_owned(),
    }
}

/// The same for text of so many characters, with the number of bytes that it takes.
pub(super) fn counted_text(data: &[u8], at: usize, characters: usize) -> (String, usize) {
    let length = 1 + (characters << (byte(data, at) & 1));
    (text(&data[..data.len().min(at + length)], at), length)
}

/// From its first and last row and its first and last column ([MS-XLS] 2.5.208).
pub(super) fn area(data: &[u8]) -> Area {
    let number = |at| u32::from(word(data, at)) + 1;
    Area { rows: number(0)..=number(2), columns: number(4)..=number(6) }
}
