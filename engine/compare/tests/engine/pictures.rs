//! One digit in a picture is a change; another size or encoding is none.

use std::sync::Arc;

use image::imageops::{FilterType, resize};
use image::{Rgb, RgbImage};
use onediff_compare::{Comparison, Settings, compare};
use onediff_model::{
    Block, Builder, Document, Formatting, NodeKind, Object, ObjectKind, Pair, Pixels, Structure,
    StyleId,
};

/// The bars of each digit on a seven-segment display, from the top clockwise and then the middle.
const DIGITS: [u8; 10] = [0x3F, 0x06, 0x5B, 0x4F, 0x66, 0x6D, 0x7D, 0x07, 0x7F, 0x6F];
const BARS: [(u32, u32, u32, u32); 7] = [
    (0, 0, 12, 2),
    (10, 0, 2, 11),
    (10, 10, 2, 10),
    (0, 18, 12, 2),
    (0, 10, 2, 10),
    (0, 0, 2, 11),
    (0, 9, 12, 2),
];

/// A table of 300 digits in `ink`, of which one is `odd`.
fn table(odd: usize, ink: [u8; 3]) -> RgbImage {
    let mut picture = RgbImage::from_pixel(640, 400, Rgb([255; 3]));
    for index in 0..300 {
        let digit = if index == 157 { odd } else { index as usize * 7 % 10 };
        let (left, top) = (15 + index % 30 * 20, 15 + index / 30 * 37);
        for (_, (x, y, width, height)) in
            BARS.iter().enumerate().filter(|(bar, _)| DIGITS[digit] >> bar & 1 == 1)
        {
            for at in 0..width * height {
                picture.put_pixel(left + x + at % width, top + y + at / width, Rgb(ink));
            }
        }
    }
    picture
}

fn as_jpeg(picture: &RgbImage, quality: u8) -> RgbImage {
    let mut file = Vec::new();
    picture
        .write_with_encoder(image::codecs::jpeg::JpegEncoder::new_with_quality(&mut file, quality))
        .unwrap();
    image::load_from_memory(&file).unwrap().into_rgb8()
}

fn object(kind: ObjectKind, digest: u128, picture: Option<RgbImage>) -> Object {
    let mut object = Object::new(kind, digest);
    object.pixels = Some(Arc::new(move || {
        let picture = picture.as_ref()?;
        Pixels::new(picture.width() as usize, picture.height() as usize, |x, y| {
            picture.get_pixel(x as u32, y as u32).0
        })
    }));
    object
}

/// The object follows a line of words, and belongs to the one at `site`.
fn document(structure: Structure, object: Object, site: Option<usize>) -> Document {
    let mut builder = Builder::new(structure, Formatting::Emphasis);
    builder.paragraph("Yes No");
    if let Some(site) = site {
        builder.site(site);
    }
    builder.open_block(Block::default());
    builder.push_object(object, Default::default());
    builder.close();
    builder.paragraph("The prices above apply.");
    builder.finish()
}

fn compared(documents: Pair<Document>) -> Comparison {
    let comparison = compare(documents.map(Arc::new), &Settings::default());
    assert_eq!(comparison.verification().fallback, 0, "{:?}", comparison.warnings());
    comparison
}

/// Whether there is a change, which Word files and pages must agree on.
fn differ(old: &RgbImage, new: &RgbImage) -> bool {
    let [stated, inferred] = [Structure::Stated, Structure::Inferred].map(|structure| {
        let documents = Pair::new((1, old), (2, new)).map(|(digest, picture)| {
            document(structure, object(ObjectKind::Picture, digest, Some(picture.clone())), None)
        });
        compared(documents).changes().iter().any(|change| change.substantive)
    });
    assert_eq!(stated, inferred);
    stated
}

fn copies(picture: &RgbImage) -> Vec<(&'static str, RgbImage)> {
    vec![
        ("the same", picture.clone()),
        ("JPEG", as_jpeg(picture, 50)),
        ("smaller", resize(picture, 470, 294, FilterType::Lanczos3)),
        ("half, as JPEG", as_jpeg(&resize(picture, 320, 200, FilterType::Triangle), 75)),
        ("larger", resize(picture, 1000, 625, FilterType::CatmullRom)),
    ]
}

#[test]
fn one_digit_is_a_change_and_rescaling_and_encoding_are_none() {
    for ink in [[0, 0, 0], [200, 30, 30], [120, 120, 120]] {
        for (name, copy) in copies(&table(0, ink)) {
            assert!(!differ(&table(0, ink), &copy), "{name} in {ink:?}");
            // An 8 has one bar more.
            assert!(differ(&table(8, ink), &copy), "{name} in {ink:?}");
        }
    }
}

#[test]
fn another_colour_or_a_lost_row_is_a_change_and_a_trimmed_margin_is_none() {
    let picture = table(0, [200, 30, 30]);
    let rows = |height| image::imageops::crop_imm(&picture, 0, 0, 640, height).to_image();
    assert!(differ(&picture, &table(0, [30, 110, 30])));
    assert!(differ(&picture, &rows(340)));
    assert!(!differ(&picture, &rows(375)));
}

#[test]
fn pictures_that_cannot_be_decoded_are_an_uncertain_change_and_no_ledger_entry() {
    let documents = Pair::new(1, 2)
        .map(|digest| document(Structure::Stated, object(ObjectKind::Picture, digest, None), None));
    let comparison = compared(documents);
    let [change] = comparison.changes() else { panic!("{:?}", comparison.changes()) };
    assert!(change.uncertain && change.substantive && comparison.ledger().is_empty());
}

#[test]
fn a_ring_that_goes_to_another_word_is_a_change() {
    let ringed =
        |site| document(Structure::Inferred, Object::new(ObjectKind::Drawing, 7), Some(site));
    assert!(compared(Pair::new(ringed(0), ringed(0))).changes().is_empty());
    let comparison = compared(Pair::new(ringed(0), ringed(4)));
    assert_eq!(comparison.changes()[0].detail.as_deref(), Some("drawing moved from “Yes” to “No”"));
}

/// A scan, or the pages that it was made from, which open with a logo.
fn letter(is_scan: bool, opening: &str, footers: &[&str]) -> Arc<Document> {
    let formatting = if is_scan { Formatting::None } else { Formatting::Emphasis };
    let mut builder = Builder::new(Structure::Inferred, formatting);
    builder.open_block(Block::default());
    if is_scan {
        builder.push(opening, StyleId::PLAIN);
    } else {
        builder.push_object(Object::new(ObjectKind::Picture, 1), StyleId::PLAIN);
    }
    builder.close();
    builder
        .paragraph("Northmill stores the barrels in a dry cellar until the Owner calls for them.");
    for footer in footers {
        builder.story(NodeKind::Footer, None, Vec::new());
        builder.paragraph(footer);
    }
    Arc::new(builder.finish())
}

#[test]
fn a_scan_may_read_a_logo_and_take_two_like_footers_for_one() {
    let substantive = |opening: &str, second_footer: &str| {
        let old = letter(false, "", &["Initialed by both parties", second_footer]);
        let new = letter(true, opening, &["Initialed by both parties"]);
        crate::listed(&compare(Pair::new(old, new), &Settings::default())).len()
    };
    assert_eq!(substantive("NORTHMILL", "Initialled by both parties"), 0);
    assert_eq!(substantive("VOID", "Initialled by both parties"), 1);
    assert_eq!(substantive("NORTHMILL", "Withdrawn by both parties"), 1);
}

#[test]
fn a_scan_may_read_a_centred_caption_amid_its_own_row_but_not_amid_another() {
    let rows = [
        ["Storage", "The barrels stay in a dry cellar.", "The Owner may see them on any weekday."],
        ["Carriage", "A van takes them to the quay.", "The driver signs for every load."],
    ];
    let mut form = Builder::new(Structure::Inferred, Formatting::Emphasis);
    form.open(NodeKind::Table, Default::default());
    for row in rows {
        form.open(NodeKind::Row, Default::default());
        for cell in [&row[..1], &row[1..]] {
            form.open_cell(1, Default::default());
            cell.iter().for_each(|text| _ = form.paragraph(text));
            form.close();
        }
        form.close();
    }
    form.close();
    let form = Arc::new(form.finish());
    let substantive = |order: [usize; 6]| {
        let mut scan = Builder::new(Structure::Inferred, Formatting::None);
        order.iter().for_each(|&at| _ = scan.paragraph(rows.as_flattened()[at]));
        let documents = Pair::new(form.clone(), Arc::new(scan.finish()));
        crate::listed(&compare(documents, &Settings::default())).len()
    };
    assert_eq!(substantive([1, 0, 2, 4, 3, 5]), 0);
    assert_ne!(substantive([1, 3, 2, 4, 0, 5]), 0);
}

#[test]
fn one_pale_tint_for_another_is_a_change_and_its_encoding_is_none() {
    let plan = |tint: [u8; 3]| {
        let is_inside = |x, y| (30..370).contains(&x) && (30..370).contains(&y);
        RgbImage::from_fn(400, 400, |x, y| Rgb(if is_inside(x, y) { tint } else { [255; 3] }))
    };
    let [orange, blue, green] = [[252, 228, 214], [221, 235, 247], [226, 239, 218]].map(plan);
    assert!(differ(&orange, &green) && differ(&blue, &green));
    assert!(!differ(&orange, &as_jpeg(&orange, 20)));
}
