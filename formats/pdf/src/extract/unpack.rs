//! Measures what streams would unpack to, before a decoder that has no bounds of its own meets
//! them.

use std::io::{Cursor, Read};

use flate2::read::ZlibDecoder;

use hayro_syntax::object::{Dict, FromBytes, Object, Stream};
use hayro_syntax::{Filter, Pdf};
use lopdf::DecompressError::MemoryLimitExceeded;
use lopdf::dictionary;
use memchr::memmem;
use onediff_model::Limits;

use super::mapping::descendant;
use super::objects::name_is;
use crate::Error;

/// How far before the keyword `stream` its object may begin.
const LONGEST_DICTIONARY: usize = 1 << 16;
/// Real streams have one filter, and a few have two or three.
const MOST_FILTERS: usize = 8;

/// A filter's name, and the most bytes that it makes of one. Picture codecs are bounded by their
/// pixels.
fn expansion(filter: Filter) -> Option<(&'static str, usize)> {
    match filter {
        Filter::FlateDecode => Some(("FlateDecode", 1032)),
        Filter::LzwDecode => Some(("LZWDecode", 2731)),
        Filter::RunLengthDecode => Some(("RunLengthDecode", 64)),
        Filter::Ascii85Decode => Some(("ASCII85Decode", 4)),
        Filter::AsciiHexDecode => Some(("ASCIIHexDecode", 1)),
        _ => None,
    }
}

/// Refuses a stream that unpacks past the limit. One that is too short to do so is not unpacked.
pub(crate) fn check(stream: &Stream<'_>, limits: &Limits) -> Result<(), Error> {
    let filters: Vec<_> = stream.filters().into_iter().filter_map(expansion).collect();
    if filters.is_empty() {
        return Ok(());
    }
    let (packed, limit) = (stream.raw_data(), limits.stream_bytes());
    if filters.iter().fold(packed.len(), |size, filter| size.saturating_mul(filter.1)) <= limit {
        return Ok(());
    }
    let oversized = || Err(limits.oversized_stream().into());
    if filters.len() > MOST_FILTERS {
        return oversized();
    }
    let mut bytes = packed.into_owned();
    for (index, (name, _)) in filters.iter().enumerate() {
        match counted_size(name, &bytes, limit) {
            Some(size) if size > limit => return oversized(),
            Some(_) if index + 1 == filters.len() => break,
            _ => {}
        }
        let stage = lopdf::Stream::new(dictionary! { "Filter" => *name }, bytes);
        bytes = match stage.decompressed_content_with_limit(limit) {
            Ok(unpacked) => unpacked,
            Err(lopdf::Error::Decompress(MemoryLimitExceeded { .. })) => return oversized(),
            Err(_) => break,
        };
    }
    Ok(())
}

/// How many bytes a filter makes, counted until they pass `limit`, without keeping them. None if
/// only decoding tells.
fn counted_size(filter: &str, mut packed: &[u8], limit: usize) -> Option<usize> {
    match filter {
        "FlateDecode" => {
            let mut reader = ZlibDecoder::new(packed).take((limit as u64).saturating_add(1));
            std::io::copy(&mut reader, &mut std::io::sink()).ok()?.try_into().ok()
        }
        // ISO 32000, 7.4.5: a length byte stands before bytes to copy, or before one to repeat.
        "RunLengthDecode" => {
            let mut size = 0;
            while let [length, rest @ ..] = packed
                && size <= limit
            {
                let (made, used) = match usize::from(*length) {
                    128 => break,
                    length @ ..128 => (length + 1, length + 1),
                    length => (257 - length, 1),
                };
                size += made;
                packed = rest.get(used..).unwrap_or_default();
            }
            Some(size)
        }
        _ => None,
    }
}

/// As [`check`], and refuses too many pixels, by the dictionary or by a JPEG's own header.
pub(super) fn check_picture(picture: &Stream<'_>, limits: &Limits) -> Result<(), Error> {
    let side = |key: &str| picture.dict().get::<u32>(key).unwrap_or(0);
    limits.check_pixels(side("Width"), side("Height"))?;
    if picture.filters()[..] == [Filter::DctDecode] {
        let reader = image::ImageReader::with_format(
            Cursor::new(picture.raw_data()),
            image::ImageFormat::Jpeg,
        );
        reader
            .into_dimensions()
            .map_or(Ok(()), |(width, height)| limits.check_pixels(width, height))?;
    }
    check(picture, limits)
}

/// Checks the streams that loading a font unpacks, whatever they claim to be.
pub(super) fn check_font(font: &Dict<'_>, limits: &Limits) -> Result<(), Error> {
    const STREAMS: [&str; 6] =
        ["ToUnicode", "Encoding", "CIDToGIDMap", "FontFile", "FontFile2", "FontFile3"];
    let descendant = descendant(font);
    let fonts = [font].into_iter().chain(&descendant);
    let holders = fonts.flat_map(|font| [Some(font.clone()), font.get("FontDescriptor")]).flatten();
    let mut streams =
        holders.flat_map(|holder| STREAMS.map(|key| holder.get::<Stream<'_>>(key))).flatten();
    streams.try_for_each(|stream| check(&stream, limits))
}

fn is_picture(stream: &Stream<'_>) -> bool {
    name_is(stream.dict(), "Subtype", "Image")
}

/// Checks the streams of a file that is not open yet, because opening it unpacks its
/// cross-references and objects.
///
/// Pictures and attachments are large and seldom unpacked, so they are checked where that happens.
pub(super) fn check_bytes(bytes: &[u8], limits: &Limits) -> Result<(), Error> {
    let mut from = 0;
    for at in memmem::find_iter(bytes, "stream").filter(|&at| !bytes[..at].ends_with(b"end")) {
        let first = std::mem::replace(&mut from, at).max(at.saturating_sub(LONGEST_DICTIONARY));
        let start =
            memmem::rfind(&bytes[first..at], b"obj").map(|found| first + found + "obj".len());
        let stream = start.and_then(|start| Stream::from_bytes(bytes[start..].trim_ascii_start()));
        let is_deferred = |own: &Stream<'_>| {
            let may_hold_objects =
                ["First", "Size"].iter().any(|&key| own.dict().contains_key(key));
            (is_picture(own) || name_is(own.dict(), "Type", "EmbeddedFile")) && !may_hold_objects
        };
        if let Some(stream) = stream.filter(|own| !is_deferred(own)) {
            check(&stream, limits)?;
        }
    }
    Ok(())
}

/// Checks the streams of an open file, decrypted; its pictures too if `with_pictures`.
pub(crate) fn check_objects(pdf: &Pdf, limits: &Limits, with_pictures: bool) -> Result<(), Error> {
    pdf.objects().into_iter().try_for_each(|object| match object {
        Object::Stream(stream) if !is_picture(&stream) => check(&stream, limits),
        Object::Stream(picture) if with_pictures => check_picture(&picture, limits),
        _ => Ok(()),
    })
}
