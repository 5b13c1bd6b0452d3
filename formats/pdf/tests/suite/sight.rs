//! What a page shows, however it is painted.

use lopdf::{Dictionary, Object, Stream, dictionary};
use onediff_model::{Document, Height, Limits, NodeKind, ObjectKind, WarningKind};

use crate::build::{File, lines, numbers, pdf, rule, styled, text};
use crate::{blocks, body, changes, compare, kinds, read};

const FIRST: &str = "The Supplier delivers the goods.";
const SECOND: &str = "The Customer waives all claims.";
/// Around [`SECOND`].
const AREA: &str = "70 588 200 14 re";

/// A page with two sentences, and `before` and `after` around the second.
fn page(before: &str, after: &str) -> String {
    format!("{} q {before} {} Q {after}", text(72.0, 100.0, FIRST), text(72.0, 200.0, SECOND))
}

fn with_resources() -> File {
    let mut file = File::new();
    file.resource("ExtGState", "Faint", dictionary! { "ca" => 0.02 });
    file.resource("ExtGState", "Half", dictionary! { "ca" => 0.5 });
    file.resource("ExtGState", "Lighten", dictionary! { "BM" => "Lighten" });
    let form = dictionary! {
        "Subtype" => "Form",
        "BBox" => numbers([0, 0, 612, 792]),
        "Group" => dictionary! { "S" => "Transparency", "CS" => "DeviceGray" },
    };
    let mask = file.stream(form, "1 g 0 0 10 10 re f");
    let mask = dictionary! { "S" => "Luminosity", "G" => mask };
    file.resource("ExtGState", "Masked", dictionary! { "SMask" => mask });
    let tiling = dictionary! {
        "PatternType" => 1, "PaintType" => 1, "TilingType" => 1, "XStep" => 4, "YStep" => 4,
        "BBox" => numbers([0, 0, 4, 4]), "Resources" => dictionary! {},
    };
    file.resource("Pattern", "White", Stream::new(tiling, "1 g 0 0 4 4 re f".into()));
    file.picture("Paper", 8, |_, _| 255);
    file.picture("Night", 8, |_, _| 10);
    file.picture("Ramp", 40, |x, y| (200.0 * x + 50.0 * y) as u8);
    file
}

fn annotated(mut annotation: Dictionary, appearance: Option<&str>) -> Vec<u8> {
    let mut file = File::new();
    if !annotation.has(b"Rect") {
        annotation.set("Rect", numbers([70, 588, 270, 602]));
    }
    if let Some(content) = appearance {
        let form = file.stream(dictionary! { "BBox" => numbers([0, 0, 200, 14]) }, content);
        annotation.set("AP", dictionary! { "N" => form });
    }
    file.page_with(&page("", ""), dictionary! { "Annots" => vec![annotation.into()] }).bytes()
}

fn objects(document: &Document, kind: ObjectKind) -> Vec<&onediff_model::Object> {
    let all = document.text().match_indices(onediff_model::OBJECT);
    all.filter_map(|(at, _)| document.object_at(at)).filter(|own| own.kind == kind).collect()
}

fn drawings(after: &str) -> Vec<u128> {
    let document = read(&pdf([page("", after)]));
    objects(&document, ObjectKind::Drawing).iter().map(|own| own.digest).collect()
}

/// The characters whose style satisfies `test`, without spaces.
fn styled_as(document: &Document, test: impl Fn(&onediff_model::Style) -> bool) -> String {
    let all = document.text().char_indices().filter(|(_, own)| !own.is_whitespace());
    all.filter(|&(at, _)| test(document.style_at(at))).map(|(_, own)| own).collect()
}

#[test]
fn words_that_leave_no_contrast_are_hidden_whatever_does_it() {
    let strips: String = (0..14).map(|row| format!("70 {} 200 1 re f ", 588 + row)).collect();
    for (before, after) in [
        ("/Faint gs", ""),
        (&*format!("1 g {AREA} f 0 g /Lighten gs"), ""),
        ("/Masked gs", ""),
        ("/Pattern cs /White scn", ""),
        ("0.98 g", ""),
        ("1 G 1 Tr", ""),
        ("2 Tz", ""),
        ("0 0 m 612 792 l 612 780 l W n", ""),
        ("q 612 0 0 150 0 500 cm /Paper Do Q 1 g", ""),
        ("q 612 0 0 150 0 500 cm /Night Do Q", ""),
        ("", &format!("/Pattern cs /White scn {AREA} f")),
        ("", &format!("1 g {strips}")),
        ("", &format!("/Half gs 1 g {}", format!("{AREA} f ").repeat(6))),
    ] {
        let document = read(&with_resources().page(&page(before, after)).bytes());
        assert_eq!(blocks(&document, NodeKind::Hidden), [SECOND], "{before} {after}");
    }
}

#[test]
fn words_that_stand_out_are_read_whatever_is_around_them() {
    for (before, after) in [
        ("/Half gs", ""),
        ("0.85 g", ""),
        ("1 Tr 0.3 w", ""),
        ("q 612 0 0 150 0 500 cm /Night Do Q 1 g", ""),
        ("", &format!("/Half gs 1 1 0 rg {AREA} f")),
    ] {
        let document = read(&with_resources().page(&page(before, after)).bytes());
        assert!(blocks(&document, NodeKind::Body).concat().contains(SECOND), "{before} {after}");
    }
    let through = format!("q BT 7 Tr /F 10 Tf 72 592 Td ({SECOND}) Tj ET {AREA} f Q");
    assert_eq!(body(&pdf([through])), [SECOND]);
}

#[test]
fn a_word_that_is_typed_over_a_covered_one_is_the_only_one_read() {
    let cover = format!("q /Pattern cs /White scn {AREA} f Q");
    let retyped = text(72.0, 200.0, "The Customer waives no claims.");
    let document = read(&with_resources().page(&page("", &(cover + " " + &retyped))).bytes());
    assert_eq!(
        blocks(&document, NodeKind::Body).concat(),
        FIRST.to_owned() + "The Customer waives no claims."
    );
}

#[test]
fn a_line_through_words_strikes_them_and_is_no_drawing() {
    let strike_out = dictionary! { "Subtype" => "StrikeOut", "C" => numbers([1, 0, 0]) };
    for bytes in [
        pdf([page("", &rule((20.0, 197.0), (590.0, 197.0)))]),
        pdf([page("", "70 594 m 130 596.5 200 593.5 260 596 c S")]),
        annotated(strike_out, None),
    ] {
        let document = read(&bytes);
        assert_eq!(styled_as(&document, |style| style.strike), SECOND.replace(' ', ""));
        assert!(objects(&document, ObjectKind::Drawing).is_empty());
    }
}

#[test]
fn a_strike_keeps_the_dashes_that_it_covers_and_spares_the_signs_beside_it() {
    let words = "[[[[Subcontractors of decree 63-1323 - all";
    let line = "1.6 w 85 595 m 200 595.1 300 594.9 400 595 c S";
    let document = read(&pdf([text(72.0, 200.0, words) + line]));
    assert_eq!(blocks(&document, NodeKind::Body), [words]);
    let struck = styled_as(&document, |style| style.strike);
    assert!(struck.ends_with("Subcontractorsofdecree63-1323-all"), "{struck}");
    assert!(!struck.starts_with("[[["), "{struck}");
}

#[test]
fn an_outlined_watermark_strikes_nothing() {
    let document = read(&pdf([page("", "0.5 G 60 594 m 280 596 l 170 400 l s")]));
    assert_eq!(styled_as(&document, |style| style.strike), "");
}

#[test]
fn an_image_is_seen_through_the_palette_and_the_mask_of_its_own_page() {
    let masked = |decode: [i64; 2]| {
        let mut file = File::new();
        let image = dictionary! {
            "Subtype" => "Image", "Width" => 8, "Height" => 8, "BitsPerComponent" => 8,
            "ColorSpace" => "DeviceGray",
        };
        let (mut mask, mut image) = (image.clone(), image);
        mask.set("Decode", numbers(decode));
        image.set("SMask", file.stream(mask, &"\0\0\0\0\0\0\0~".repeat(8)));
        file.resource("XObject", "Box", Stream::new(image, vec![0; 64]));
        file.page(&page("", "q 80 0 0 80 200 400 cm /Box Do Q")).bytes()
    };
    assert_eq!(compare(&masked([0, 1]), &masked([1, 0])).changes().len(), 1);

    let mut file = File::new();
    let ground = "q 200 0 0 14 70 588 cm BI /W 1 /H 1 /BPC 8 /CS /C ID \0 EI Q";
    for level in [u8::MAX, 0] {
        let palette = Object::string_literal([level]);
        let space = vec!["Indexed".into(), "DeviceGray".into(), 0.into(), palette];
        let font = dictionary! { "Subtype" => "Type1", "BaseFont" => "Helvetica" };
        let resources = dictionary! {
            "ColorSpace" => dictionary! { "C" => space }, "Font" => dictionary! { "F" => font },
        };
        file = file.page_with(&page(ground, ""), dictionary! { "Resources" => resources });
    }
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let bytes = file.bytes();
    assert_eq!(blocks(&one_thread.install(|| read(&bytes)), NodeKind::Hidden), [SECOND]);
}

#[test]
fn rules_frames_shading_and_bullets_are_no_drawings() {
    for after in [
        "72 590 m 300 590 l S",
        "68 586 220 20 re S",
        "68 586 220 20 re S 288 586 100 20 re S",
        "0.9 g 72 400 300 40 re f",
        "62 595 m 62 597.6 66 597.6 66 595 c 66 592.4 62 592.4 62 595 c f",
        "1 G 100 300 m 200 400 l S",
    ] {
        assert_eq!(drawings(after), [], "{after}");
    }
}

#[test]
fn other_ink_is_a_drawing_whose_digest_does_not_depend_on_its_place() {
    for ink in ["0 0 m 40 60 80 -20 120 30 c S", "1 0 0 RG 0 0 90 60 re S", "0 0 20 50 re f"] {
        let at = |x: i32, scale: f32| drawings(&format!("{scale} 0 0 1 {x} 300 cm {ink}"));
        assert_eq!(at(100, 1.0).len(), 1, "{ink}");
        assert_eq!(at(100, 1.0), at(230, 1.0), "{ink}");
        assert_ne!(at(100, 1.0), at(100, 0.5), "{ink}");
    }
}

#[test]
fn a_ring_that_moves_to_another_word_is_a_change() {
    let ring = |x: i32| {
        let ring = format!("1 0 0 1 {x} 495 cm 0 0 m 0 12 30 12 30 0 c 30 -12 0 -12 0 0 c S");
        pdf([page("", &(text(72.0, 300.0, "Insured:   Yes   Not") + &ring))])
    };
    assert_eq!(changes(&compare(&ring(132), &ring(168))).len(), 1);
}

#[test]
fn annotations_count_as_they_are_displayed() {
    let ink = dictionary! {
        "Subtype" => "Ink",
        "Rect" => numbers([100, 300, 200, 350]),
        "InkList" => vec![numbers([100, 300, 150, 350, 200, 310]).into()],
    };
    assert_eq!(objects(&read(&annotated(ink, None)), ObjectKind::Drawing).len(), 1);
    let highlight = dictionary! { "Subtype" => "Highlight", "C" => numbers([1, 1, 0]) };
    assert_eq!(
        body(&annotated(highlight, Some("1 1 0 rg 0 0 200 14 re f"))),
        body(&pdf([page("", "")]))
    );
    let covered = annotated(dictionary! { "Subtype" => "Link" }, Some("1 g 0 0 200 14 re f"));
    assert_eq!(blocks(&read(&covered), NodeKind::Hidden), [SECOND]);
}

#[test]
fn a_field_shows_its_chosen_option_or_its_caption() {
    let string = Object::string_literal;
    let caption = dictionary! { "CA" => string("$900") };
    let options: Vec<Object> = vec![vec![string("a"), string("90 days")].into(), string("never")];
    for (mut field, shown) in [
        (dictionary! { "FT" => "Ch", "Opt" => options.clone(), "V" => string("a") }, "90 days"),
        (dictionary! { "FT" => "Ch", "Opt" => options, "I" => numbers([1]) }, "never"),
        (dictionary! { "FT" => "Btn", "Ff" => 1 << 16, "MK" => caption }, "$900"),
    ] {
        field
            .extend(&dictionary! { "Subtype" => "Widget", "Rect" => numbers([72, 400, 200, 414]) });
        assert_eq!(body(&annotated(field, None)).last().unwrap(), shown);
    }
}

#[test]
fn the_words_under_a_link_have_its_address() {
    let action = dictionary! { "S" => "URI", "URI" => Object::string_literal("https://a.test/") };
    let area = numbers([95, 588, 145, 602]);
    let document =
        read(&annotated(dictionary! { "Subtype" => "Link", "Rect" => area, "A" => action }, None));
    assert_eq!(
        styled_as(&document, |style| style.link.as_deref() == Some("https://a.test/")),
        "Customer"
    );
}

#[test]
fn an_attachment_and_xfa_data_are_compared() {
    let holding = |attached: &str, data: &str| {
        let mut file = File::new();
        let [attached, data] = [attached, data].map(|own| file.stream(Dictionary::new(), own));
        let named = vec![
            Object::string_literal("a"),
            dictionary! { "EF" => dictionary! { "F" => attached } }.into(),
        ];
        file.catalog
            .set("Names", dictionary! { "EmbeddedFiles" => dictionary! { "Names" => named } });
        let packets = vec![Object::string_literal("datasets"), data.into()];
        file.catalog.set("AcroForm", dictionary! { "XFA" => packets });
        file.page(&page("", "")).bytes()
    };
    assert!(!changes(&compare(&holding("1", "2"), &holding("3", "2"))).is_empty());
    assert!(!changes(&compare(&holding("1", "2"), &holding("1", "3"))).is_empty());
}

#[test]
fn sizes_are_in_the_pages_own_unit() {
    let entries = dictionary! { "UserUnit" => 20, "MediaBox" => numbers([0, 0, 30, 40]) };
    let content = format!("BT /F 0.5 Tf 3 30 Td ({FIRST}) Tj ET");
    assert_eq!(body(&File::new().page_with(&content, entries).bytes()), [FIRST]);
}

#[test]
fn a_picture_has_its_pixels_as_they_are_displayed() {
    let shown = |content: &str| {
        let document = read(&with_resources().page(&page("", content)).bytes());
        let picture = objects(&document, ObjectKind::Picture)[0];
        (picture.digest, picture.pixels().unwrap())
    };
    let (digest, upright) = shown("80 0 0 80 100 300 cm /Ramp Do");
    let (other, mirrored) = shown("-80 0 0 80 180 300 cm /Ramp Do");
    assert!(digest != other && mirrored == upright.flipped(true, false));
    let (other, half) = shown("100 300 40 80 re W n 80 0 0 80 100 300 cm /Ramp Do");
    assert!(digest != other && Some(half) == upright.cropped([0.0, 0.0, 0.5, 0.0]));
    let (other, covered) = shown("q 80 0 0 80 100 300 cm /Ramp Do Q 1 g 100 300 40 80 re f");
    assert!(digest != other && covered.at(5, 5) == [255; 3]);
}

#[test]
fn small_pictures_of_one_page_each_have_their_own_pixels() {
    let pixels = |places: &[&str]| -> Vec<_> {
        let content: String = places.iter().map(|at| format!("q {at} cm /Ramp Do Q ")).collect();
        let document = read(&with_resources().page(&page("", &content)).bytes());
        objects(&document, ObjectKind::Picture).iter().map(|own| own.pixels().unwrap()).collect()
    };
    let places = ["30 0 0 30 100 500", "80 0 0 -80 100 450", "-30 0 0 30 130 300"];
    assert_eq!(pixels(&places), places.map(|place| pixels(&[place]).remove(0)));
}

#[test]
fn a_pale_watermark_is_no_reason_to_draw_a_page() {
    let watermark = "0.9 g BT /F 90 Tf 0.7 0.7 -0.7 0.7 150 250 Tm (SAMPLE) Tj ET 0 g";
    let bytes = std::sync::Arc::new(pdf([page(watermark, "")]));
    let (document, _) = onediff_pdf::read(bytes, None, &Limits::default().pixels(1000)).unwrap();
    assert!(document.text().contains("SAMPLE") && document.warnings().is_empty());
}

#[test]
fn text_on_a_pale_backdrop_is_cleared_without_being_drawn() {
    let file = with_resources().page(&page("q 200 0 0 60 70 570 cm /Paper Do Q", ""));
    let limits = Limits::default().pixels(4000);
    let (document, _) = onediff_pdf::read(file.bytes().into(), None, &limits).unwrap();
    assert!(document.text().contains(SECOND) && document.warnings().is_empty());
}

#[test]
fn a_backdrop_that_hides_or_strikes_text_is_still_found() {
    let wedge = "0 400 m 600 400 l 600 640 l 0 650 l f ";
    for before in [
        "q 200 0 0 60 70 570 cm /Night Do Q".to_owned(),
        format!("q /Half gs {} Q", wedge.repeat(8)),
        format!("q 200 0 0 60 70 570 cm /Paper Do Q {wedge}"),
    ] {
        let document = read(&with_resources().page(&page(&before, "")).bytes());
        assert_eq!(blocks(&document, NodeKind::Hidden), [SECOND], "{before}");
    }
    for line in ["60 595 m 280 595 l 280 560 l 200 500 l S", "1 G 60 595 m 280 595 l S"] {
        let before = format!("0.6 g {wedge} 0 g {line}");
        let document = read(&with_resources().page(&page(&before, "")).bytes());
        assert_eq!(styled_as(&document, |style| style.strike), SECOND.replace(' ', ""), "{line}");
    }
}

#[test]
fn a_huge_glyph_hides_the_words_under_its_stroke() {
    let dash = r"BT /F 500 Tf 20 457 Td (\227) Tj ET";
    for (before, after) in [("", dash), (&*format!("q {dash} Q"), "")] {
        let document = read(&pdf([page(before, after)]));
        assert_eq!(blocks(&document, NodeKind::Hidden), [SECOND], "{before} {after}");
    }
}

#[test]
fn a_row_of_solid_glyphs_hides_the_words_under_it_or_on_it() {
    let path = "0 -200 1000 1000 re f";
    let stroke = "1000 w 0 300 m 1000 300 l S";
    let bitmap = "1000 0 0 1000 0 -200 cm BI /W 8 /H 1 /IM true ID \0 EI";
    let letter = "100 0 80 500 re f";
    for (program, is_solid) in [(path, true), (stroke, true), (bitmap, true), (letter, false)] {
        let row = format!("BT /T 10 Tf 70 592 Td ({}) Tj ET", "a".repeat(20));
        for (before, after) in [("", &*row), (&*row, "")] {
            let mut file = File::new();
            let program = format!("1000 0 0 -200 1000 800 d1 {program}");
            let glyph = file.stream(Dictionary::new(), &program);
            let font = dictionary! {
                "Subtype" => "Type3", "FontBBox" => numbers([0, -200, 1000, 800]),
                "FontMatrix" => [0.001, 0.0, 0.0, 0.001, 0.0, 0.0].map(Object::Real).to_vec(),
                "CharProcs" => dictionary! { "a" => glyph },
                "Encoding" => dictionary! { "Differences" => vec![97.into(), "a".into()] },
                "FirstChar" => 97, "LastChar" => 97, "Widths" => numbers([1000]),
            };
            file.resource("Font", "T", font);
            let document = read(&file.page(&page(before, after)).bytes());
            let hidden = blocks(&document, NodeKind::Hidden);
            assert_eq!(hidden == [SECOND], is_solid, "{program} {before} {hidden:?}");
        }
    }
    let mut file = File::new();
    file.resource("Font", "Z", dictionary! { "Subtype" => "Type1", "BaseFont" => "ZapfDingbats" });
    let squares = format!("BT /Z 14 Tf -1.2 Tc 70 590 Td ({}) Tj ET", "n".repeat(20));
    let document = read(&file.page(&page("", &squares)).bytes());
    assert_eq!(blocks(&document, NodeKind::Hidden), [SECOND]);
}

#[test]
fn narrow_bars_hide_words_in_any_showing_and_white_words_on_them_are_seen() {
    let hidden = |content: &str| {
        let mut file = File::new();
        let bar = file.stream(Dictionary::new(), "250 0 0 -250 250 900 d1 0 -250 250 1150 re f");
        let letter = file.stream(Dictionary::new(), "500 0 0 0 500 500 d1 100 0 80 500 re f");
        let font = dictionary! {
            "Subtype" => "Type3", "FontBBox" => numbers([0, -250, 500, 900]),
            "FontMatrix" => [0.001, 0.0, 0.0, 0.001, 0.0, 0.0].map(Object::Real).to_vec(),
            "CharProcs" => dictionary! { "a" => bar, "b" => letter },
            "Encoding" => dictionary! { "Differences" => vec![97.into(), "a".into(), "b".into()] },
            "FirstChar" => 97, "LastChar" => 98, "Widths" => numbers([250, 500]),
        };
        file.resource("Font", "T", font);
        blocks(&read(&file.page(content).bytes()), NodeKind::Hidden).concat()
    };
    let bars = "a".repeat(80);
    let row = format!("BT /T 10 Tf 70 592 Td ({bars}) Tj ET");
    assert!(hidden(&page("", &row)).contains(SECOND));
    let stepped = hidden(&page("", &format!("BT /T 10 Tf 70 392 Td [(bbbb) 2500 ({bars})] TJ ET")));
    // The letter is read by its shape.
    assert!(stepped.contains("IIII"), "{stepped}");
    assert!(!hidden(&page(&format!("{row} 1 g"), "")).contains("Customer"));
}

#[test]
fn a_page_that_cannot_be_drawn_within_the_limits_is_a_gap() {
    let bytes = std::sync::Arc::new(pdf([page("", "100 100 m 500 500 l S")]));
    let (document, _) = onediff_pdf::read(bytes, None, &Limits::default().pixels(1000)).unwrap();
    assert_eq!(kinds(document.warnings()), [(WarningKind::PdfDamagedPage, vec![1])]);
    assert!(document.warnings()[0].is_gap());
}

#[test]
fn glyphs_overrule_a_map_or_an_actual_text_that_belies_them() {
    let mut file = File::new();
    let map =
        "1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfchar <37> <0035> endbfchar";
    let map = file.stream(Dictionary::new(), map);
    let font =
        dictionary! { "Subtype" => "Type1", "BaseFont" => "Times-Roman", "ToUnicode" => map };
    file.resource("Font", "L", font);
    assert_eq!(body(&file.page(&styled("L", 10.0, 72.0, 100.0, "Pay 75")).bytes()), ["Pay 75"]);
    let stated = format!("/Span <</ActualText (100)>> BDC {} EMC", text(72.0, 100.0, "900"));
    assert_eq!(body(&pdf([stated])), ["900"]);
}

#[test]
fn an_exponent_is_raised() {
    let content = text(72.0, 100.0, "Pay 10") + &styled("F", 7.0, 108.0, 96.0, "6");
    assert_eq!(styled_as(&read(&pdf([content])), |style| style.height == Height::Raised), "6");
}

#[test]
fn a_value_keeps_its_column_among_empty_cells() {
    let table = |x: f32| {
        let heading = text(76.0, 100.0, "Credit") + &text(204.0, 100.0, "Charge");
        let down = [72.0, 200.0, 330.0].map(|x| rule((x, 88.0), (x, 128.0))).concat();
        let across = [88.0, 108.0, 128.0].map(|y| rule((72.0, y), (330.0, y))).concat();
        pdf([heading + &text(x, 120.0, "$9,000") + &down + &across])
    };
    assert_eq!(changes(&compare(&table(76.0), &table(204.0))).len(), 1);
}

#[test]
fn a_short_page_that_is_there_twice_is_no_running_line() {
    let order = lines(72.0, 72.0, &["Purchase order"]) + &text(72.0, 100.0, SECOND);
    assert_eq!(body(&pdf([&order, &order])).concat().matches(SECOND).count(), 2);
}

#[test]
fn doubts_far_apart_on_one_page_are_each_settled() {
    let lines = [(60.0, "Covered at the top."), (400.0, "Struck in the middle."), (730.0, "Pale.")];
    let [top, middle, foot] = lines.map(|(y, words)| text(72.0, y, words));
    let plain = text(72.0, 200.0, FIRST);
    let over = "1 g 70 728 200 14 re f 72 395 m 200 395 l S";
    let document = read(&pdf([format!("{top} {plain} {middle} q {over} Q 0.98 g {foot}")]));
    assert_eq!(blocks(&document, NodeKind::Hidden), ["Covered at the top.", "Pale."]);
    assert_eq!(blocks(&document, NodeKind::Body), [FIRST, "Struck in the middle."]);
    assert_eq!(styled_as(&document, |style| style.strike), "Struckinthemiddle.");
}
