//! A little ink, or a little less of it, that changes what a page says.

use std::sync::Arc;

use lopdf::{Dictionary, Object, dictionary};
use onediff_model::{Limits, Monitor, NodeKind};
use onediff_pages::{Scan, ScannedWord};

use crate::build::{File, numbers, pdf, rule, text};
use crate::{blocks, body, changes, compare, read, try_read};

fn count(old: &str, new: &str) -> usize {
    changes(&compare(&pdf([old]), &pdf([new]))).len()
}

/// Two services and two parties, with `mark` drawn about the middle of one cell.
fn duties(is_ruled: bool, width: f32, mark: &str, (row, column): (u8, u8)) -> String {
    let x = |column: u8| 72.0 + width * f32::from(column);
    let y = |row: u8| 88.0 + 20.0 * f32::from(row);
    let mut page = String::new();
    for (row, column, words) in
        [(0, 0, "Service"), (0, 1, "Buyer"), (0, 2, "Seller"), (1, 0, "Freight"), (2, 0, "Duty")]
    {
        page += &text(x(column) + 4.0, y(row) + 14.0, words);
    }
    for at in (0..4).filter(|_| is_ruled) {
        page += &(rule((x(at), y(0)), (x(at), y(3))) + &rule((x(0), y(at)), (x(3), y(at))));
    }
    format!("{page} 1 0 0 1 {} {} cm {mark}", x(column) + 15.0, 792.0 - y(row) - 10.0)
}

#[test]
fn a_tick_or_a_dot_keeps_its_row_and_its_column() {
    for mark in ["-4 0 m 0 -4 l 6 5 l S", "-3 0 m -3 4 3 4 3 0 c 3 -4 -3 -4 -3 0 c f"] {
        for (is_ruled, width) in [(true, 55.0), (true, 150.0), (false, 150.0)] {
            let at = |cell| duties(is_ruled, width, mark, cell);
            assert_eq!(count(&at((1, 1)), &at((1, 2))), 1, "{mark} {is_ruled} {width}");
            assert_eq!(count(&at((1, 2)), &at((2, 2))), 1, "{mark} {is_ruled} {width}");
            assert_eq!(count(&at((2, 2)), &duties(is_ruled, 120.0, mark, (2, 2))), 0, "{mark}");
        }
    }
}

#[test]
fn a_stroke_or_an_erasure_that_makes_another_figure_is_a_change() {
    let price = text(72.0, 100.0, "Pay  8,000 and -5");
    for ink in [
        "1 g 102 694 2.2 5 re f",
        "1 g 108 688 6 4 re f",
        "0.6 w 165 692 m 165 698 l S",
        "0.8 w 100 692 m 100 698.5 l S",
    ] {
        assert!(count(&price, &format!("{price} {ink}")) > 0, "{ink}");
    }
}

#[test]
fn a_frame_picks_one_of_the_options_on_its_line() {
    let options =
        text(72.0, 100.0, "Insured:") + &text(200.0, 100.0, "Yes") + &text(300.0, 100.0, "Not");
    let framed = |x: i32| format!("{options} {x} 688 26 14 re S");
    assert_eq!(count(&framed(196), &framed(296)), 1);
}

#[test]
fn a_typed_line_strikes_the_words_under_it_and_a_blank_does_not() {
    let words = text(72.0, 100.0, "The Customer waives all claims.");
    for line in [text(72.0, 96.0, &"_".repeat(31)), text(72.0, 100.0, &"-".repeat(31))] {
        let document = read(&pdf([format!("{words}{line}")]));
        assert_eq!(blocks(&document, NodeKind::Body), ["The Customer waives all claims."]);
        assert!(document.style_at(5).strike, "{line}");
    }
    let filled = read(&pdf([text(72.0, 96.0, &"_".repeat(31)) + &words]));
    assert!(!filled.style_at(filled.text().find("Customer").unwrap()).strike);
}

#[test]
fn a_word_that_is_nearly_white_is_not_read_with_its_sentence() {
    let sentence = |grey: f32| {
        format!("{} {grey} g {}", text(72.0, 100.0, "Fees are    due."), text(123.0, 100.0, "not"))
    };
    assert!(count(&sentence(0.0), &sentence(0.92)) > 0);
    assert_eq!(count(&sentence(0.0), &sentence(0.5)), 0);
}

#[test]
fn a_picture_in_strips_is_the_same_picture() {
    let level = |x: f32, y: f32| (120.0 * x + 120.0 * y) as u8;
    let mut whole = File::new();
    whole.picture("All", 120, level);
    let mut cut = File::new();
    let mut strips = text(72.0, 100.0, "Plan");
    for strip in 0..4u8 {
        cut.picture(&format!("S{strip}"), 30, |x, y| level(x, (f32::from(strip) + y) / 4.0));
        strips += &format!("q 120 0 0 30 72 {} cm /S{strip} Do Q ", 490 - 30 * u32::from(strip));
    }
    let whole = whole.page(&(text(72.0, 100.0, "Plan") + "120 0 0 120 72 400 cm /All Do"));
    assert_eq!(changes(&compare(&whole.bytes(), &cut.page(&strips).bytes())), [""; 0]);
}

#[test]
fn a_type_3_glyph_is_read_as_it_is_drawn() {
    let mut file = File::new();
    let program = "611 0 d0 20 718 m 590 718 l 590 633 l 354 633 l 354 0 l 256 0 l 256 633 l \
                   20 633 l h f";
    let shape = file.stream(Dictionary::new(), program);
    let font = dictionary! {
        "Subtype" => "Type3", "FontBBox" => numbers([0, 0, 611, 718]),
        "FontMatrix" => [0.001, 0.0, 0.0, 0.001, 0.0, 0.0].map(Object::Real).to_vec(),
        "CharProcs" => dictionary! { "B" => shape },
        "Encoding" => dictionary! { "Differences" => vec![66.into(), "B".into()] },
        "FirstChar" => 66, "LastChar" => 66, "Widths" => numbers([611]),
        "ToUnicode" => file.stream(Dictionary::new(), "1 begincodespacerange <00> <FF> \
            endcodespacerange 1 beginbfchar <42> <0042> endbfchar"),
    };
    file.resource("Font", "T", font);
    let content = "BT /F 10 Tf 72 700 Td (Annex ) Tj /T 10 Tf (B) Tj ET";
    assert_eq!(body(&file.page(content).bytes()), ["Annex T"]);
}

#[test]
fn annotations_without_an_appearance_are_part_of_a_scan() {
    let cover = dictionary! {
        "Subtype" => "Square", "Rect" => numbers([0, 692, 100, 792]), "IC" => numbers([0]),
    };
    let note = dictionary! {
        "Subtype" => "FreeText", "Rect" => numbers([72, 300, 200, 314]),
        "Contents" => Object::string_literal("Void"),
    };
    let annotations = dictionary! { "Annots" => vec![cover.into(), note.into()] };
    let bytes = File::new().page_with("", annotations).bytes();
    let page = try_read(&bytes, None).unwrap().1.draw(0).unwrap().bitmap;
    assert_eq!([page.row(200)[200], page.row(900)[900]], [0, 255]);

    let text = "Terms".to_owned();
    let word = ScannedWord {
        text,
        left: 72.0,
        right: 100.0,
        baseline: 200.0,
        size: 10.0,
        is_struck: false,
    };
    let scan = Scan {
        page: 0,
        to_page: [1.0, 0.0, 0.0, 1.0, 0.0, 0.0],
        height: 792.0,
        words: vec![word],
        rules: Vec::new(),
        marks: Vec::new(),
        is_among_typed_text: false,
    };
    let (limits, monitor) = (Limits::default(), Monitor::default());
    let scanned = onediff_pdf::read_scanned(Arc::new(bytes), None, &limits, &[scan], &monitor);
    assert_eq!(blocks(&scanned.unwrap().0, NodeKind::Body).join(" "), "Terms Void");
}
