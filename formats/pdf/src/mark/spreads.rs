//! Sets the pictures of two versions' pages beside each other, with their changes highlighted.

use kurbo::{Affine, Point, Rect, Vec2};
use lopdf::{Dictionary, Object, ObjectId, Stream, dictionary};
use onediff_model::{HouseStyle, Pair, Side};
use onediff_pages::{Encoding, Facsimile, Facsimiles, Highlight, PagePicture, Stretch};

use super::annotations::{HEADROOM, destination};
use super::bookmarks::add_bookmarks;
use super::lettering::Lettering;
use super::pen::{Pen, QUIET, corners, rectangle};
use super::summary;
use crate::output::Output;
use crate::{Error, MarkOptions};

/// The room around the pages, in points. Their captions stand in it.
const GUTTER: f64 = 20.0;
const CAPTION_SIZE: f64 = 9.0;
/// How strongly a highlight tints its words.
const TINT: f64 = 0.18;
/// The width, in ems, of each character of the unseen text.
const LETTER_WIDTH: f64 = 0.5;
/// How far down a line's box its baseline is.
const BASELINE: f64 = 0.8;

/// A PDF with a sheet for each pair of pages, and then the pages of `summary`.
pub fn spreads(
    facsimiles: &Facsimiles,
    summary: &[u8],
    bookmarks: (&str, &[(usize, String)]),
    options: &MarkOptions,
) -> Result<Vec<u8>, Error> {
    let mut output = Output::blank(options.password.clone());
    let mut resources = Lettering::new(&mut output, None, &options.style).resources([].into_iter());
    let mut fonts = resources.get(b"Font").and_then(Object::as_dict).cloned().unwrap_or_default();
    fonts.set("Unseen", unseen_font(&mut output));
    resources.set("Font", fonts);
    resources.set(
        "ExtGState",
        dictionary! { "Tint" => dictionary! { "ca" => TINT, "BM" => "Multiply" } },
    );

    let mut sheets = Vec::new();
    let mut places = std::collections::BTreeMap::new();
    for spread in facsimiles.spreads() {
        let pages =
            Pair::from_fn(|side| spread[side].map(|index| (index, &facsimiles.pages[side][index])));
        let all = || pages.old.iter().chain(&pages.new).map(|(_, page)| *page);
        if options.changed_pages_only && all().all(|page| page.highlights.is_empty()) {
            continue;
        }
        let (id, height) = add_sheet(&mut output, &pages, resources.clone(), &options.style);
        sheets.push(id);
        for highlight in all().flat_map(|page| &page.highlights) {
            let top = (height - highlight.area.y0 + HEADROOM).min(height);
            places.entry(highlight.change).or_insert_with(|| destination(id, Point::new(0.0, top)));
        }
    }
    output.append_pages(&sheets);
    let (heading, titles) = bookmarks;
    let entries = titles
        .iter()
        .filter_map(|(change, title)| Some((title.as_str(), places.get(change)?.clone())));
    add_bookmarks(&mut output, heading, entries.collect());
    summary::join(&mut output, summary, options.style.cover.is_some(), |change| {
        places.get(&change).cloned()
    })?;
    output.save()
}

/// Gives the sheet and its height.
fn add_sheet(
    output: &mut Output<'_>,
    pages: &Pair<Option<(usize, &Facsimile)>>,
    mut resources: Dictionary,
    style: &HouseStyle,
) -> (ObjectId, f64) {
    let all = || pages.old.iter().chain(&pages.new).map(|(_, page)| *page);
    let column = all().map(|page| page.width).fold(0.0, f64::max);
    let height = all().map(|page| page.height).fold(0.0, f64::max) + 2.0 * GUTTER;
    let mut pen = Pen::default();
    let mut pictures = Dictionary::new();
    for (side, name, left) in
        [(Side::Old, "Old", GUTTER), (Side::New, "New", column + 2.0 * GUTTER)]
    {
        let Some((index, page)) = pages[side] else { continue };
        pen.transform = Affine::translate(Vec2::new(left, height - GUTTER)) * Affine::FLIP_Y;
        let caption = format!("{name}, page {}", index + 1);
        pen.colour(QUIET).text(
            caption.as_bytes(),
            true,
            CAPTION_SIZE,
            Point::new(0.0, -GUTTER / 3.0),
        );
        if let Some(picture) = &page.picture {
            pictures.set(name, output.add(image(picture)));
            let matrix = [page.width, 0.0, 0.0, page.height, left, height - GUTTER - page.height];
            pen.op(&[], "q").op(&matrix, &format!("cm /{name} Do Q"));
        }
        pen.path(corners(Rect::new(0.0, 0.0, page.width, page.height))).op(&[], "h").stroke(0.4);
        page.lines.iter().for_each(|(text, area)| write_unseen(&mut pen, text, *area));
        page.highlights.iter().for_each(|own| highlight(&mut pen, own, style));
    }
    resources.set("XObject", pictures);
    let sheet = dictionary! {
        "Type" => "Page",
        "MediaBox" => rectangle(Rect::new(0.0, 0.0, 2.0 * column + 3.0 * GUTTER, height)),
        "Resources" => resources,
        "Contents" => output.add_stream(pen.content),
    };
    (output.add(sheet), height)
}

fn highlight(pen: &mut Pen, &Highlight { kind, area, .. }: &Highlight, style: &HouseStyle) {
    let look = style.mark(kind);
    pen.colour(look.colour);
    if area.width() == 0.0 {
        pen.fill_box(area.inflate(0.7, 1.0));
        return;
    }
    pen.op(&[], "q /Tint gs").fill_box(area).op(&[], "Q");
    let stretch = Stretch {
        page: 0,
        to_page: Affine::IDENTITY,
        left: area.x0,
        right: area.x1,
        baseline: area.y0 + BASELINE * area.height(),
        size: area.height(),
        is_picture: false,
        is_right_to_left: false,
    };
    pen.lines(look.line, &stretch);
}

/// Puts words over their picture, to be searched and copied.
fn write_unseen(pen: &mut Pen, text: &str, area: Rect) {
    let units: Vec<u16> = text.encode_utf16().collect();
    let start = Vec2::new(area.x0, area.y0 + BASELINE * area.height());
    let size = Affine::scale_non_uniform(
        area.width() / (LETTER_WIDTH * units.len() as f64),
        -area.height(),
    );
    let matrix = pen.transform * Affine::translate(start) * size;
    let codes: String = units.iter().map(|unit| format!("{unit:04X}")).collect();
    pen.op(&[], "q BT 3 Tr /Unseen 1 Tf").op(&matrix.as_coeffs(), &format!("Tm <{codes}> Tj ET Q"));
}

/// A font without shapes, whose codes are UTF-16.
fn unseen_font(output: &mut Output<'_>) -> ObjectId {
    /// A section of a map has at most a hundred ranges, and a range differs only in its last byte.
    const RANGES: usize = 64;
    let mut map =
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapName /Unseen def \
        /CMapType 2 def 1 begincodespacerange <0000> <FFFF> endcodespacerange\n"
            .to_owned();
    for section in Vec::from_iter(0..=u8::MAX).chunks(RANGES) {
        let ranges: String = section
            .iter()
            .map(|high| format!("<{high:02X}00> <{high:02X}FF> <{high:02X}00>\n"))
            .collect();
        map += &format!("{RANGES} beginbfrange\n{ranges}endbfrange\n");
    }
    map += "endcmap CMapName currentdict /CMap defineresource pop end end";
    let descriptor = output.add(dictionary! {
        "Type" => "FontDescriptor", "FontName" => "Unseen", "Flags" => 4, "ItalicAngle" => 0, "StemV" => 80,
        "FontBBox" => rectangle(Rect::new(0.0, -200.0, 500.0, 800.0)), "Ascent" => 800, "Descent" => -200, "CapHeight" => 700,
    });
    let text = Object::string_literal;
    let shapes = output.add(dictionary! {
        "Type" => "Font", "Subtype" => "CIDFontType2", "BaseFont" => "Unseen", "FontDescriptor" => descriptor,
        "CIDSystemInfo" => dictionary! { "Registry" => text("Adobe"), "Ordering" => text("Identity"), "Supplement" => 0 },
        "DW" => (1000.0 * LETTER_WIDTH) as i64,
    });
    let map = output.add_stream(map);
    output.add(dictionary! {
        "Type" => "Font", "Subtype" => "Type0", "BaseFont" => "Unseen", "Encoding" => "Identity-H",
        "DescendantFonts" => vec![shapes.into()], "ToUnicode" => map,
    })
}

/// PDF takes JPEG as it is, and the compressed rows of a PNG file too (ISO 32000-1, 7.4.4.4).
fn image(picture: &PagePicture) -> Stream {
    let (width, height) = picture.size;
    let (space, colours, bits) =
        if picture.encoding == Encoding::Grey { ("DeviceGray", 1, 4) } else { ("DeviceRGB", 3, 8) };
    let mut entries = dictionary! {
        "Subtype" => "Image", "Width" => width, "Height" => height, "ColorSpace" => space, "BitsPerComponent" => bits,
    };
    if picture.encoding == Encoding::Photograph {
        entries.set("Filter", "DCTDecode");
        return Stream::new(entries, picture.bytes.clone());
    }
    entries.set("Filter", "FlateDecode");
    entries.set("DecodeParms", dictionary! { "Predictor" => 15, "Colors" => colours, "BitsPerComponent" => bits, "Columns" => width });
    Stream::new(entries, compressed_rows(&picture.bytes))
}

/// The contents of the `IDAT` chunks. A chunk is its length, its name, its contents and a checksum.
fn compressed_rows(png: &[u8]) -> Vec<u8> {
    const SIGNATURE: usize = 8;
    let mut rows = Vec::new();
    let mut rest = &png[SIGNATURE..];
    while let Some((length, chunk)) = rest.split_first_chunk::<4>() {
        let (name, after) = chunk.split_at(4);
        let (contents, after) = after.split_at(u32::from_be_bytes(*length) as usize);
        rows.extend(if name == b"IDAT" { contents } else { &[] });
        rest = &after[4..];
    }
    rows
}
