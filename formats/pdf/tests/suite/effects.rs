//! Letters that are painted several times for an effect, or drawn as frames.

use lopdf::{Dictionary, Object, dictionary};
use onediff_model::NodeKind;

use crate::build::{File, numbers, pdf, styled, text};
use crate::{blocks, body, read};

const PRICE: &str = "The price is 5,000 dollars.";
const LAST: &str = "Signed.";

/// The price once for each grey and shift, and then `over`.
fn page(size: f32, copies: &[(f32, f32, f32)], over: &str) -> Vec<u8> {
    let copy = |&(grey, right, down): &(f32, f32, f32)| {
        format!("q {grey} g {} Q ", styled("B", size, 72.0 + right, 200.0 + down, PRICE))
    };
    let copies: String = copies.iter().map(copy).collect();
    pdf([format!("{copies} q {over} Q {}", text(72.0, 400.0, LAST))])
}

const EMBOSSED: &[(f32, f32, f32)] = &[(0.0, 0.3, 0.3), (1.0, 0.0, 0.0)];
const OUTLINED: &[(f32, f32, f32)] =
    &[(0.0, -0.4, -0.4), (0.0, 0.4, -0.4), (0.0, -0.4, 0.4), (0.0, 0.4, 0.4), (1.0, 0.0, 0.0)];

#[test]
fn embossed_and_outlined_words_are_read_once() {
    for size in [11.0, 24.0] {
        for copies in [EMBOSSED, OUTLINED] {
            let document = read(&page(size, copies, ""));
            assert_eq!(blocks(&document, NodeKind::Body), [PRICE, LAST], "{size} {copies:?}");
            assert!(blocks(&document, NodeKind::Hidden).is_empty());
        }
    }
}

#[test]
fn copies_that_are_covered_or_all_white_stay_hidden() {
    for over in ["0 g 60 580 500 40 re f", "1 g 60 580 500 40 re f"] {
        assert_eq!(body(&page(11.0, EMBOSSED, over)), [LAST], "{over}");
    }
    assert_eq!(body(&page(11.0, &[(1.0, 0.3, 0.3), (0.99, 0.0, 0.0)], "")), [LAST]);
}

#[test]
fn a_glyph_that_is_a_frame_is_no_block() {
    let line = |program: &str| {
        let mut file = File::new();
        let glyph = file.stream(Dictionary::new(), &format!("1000 0 0 0 800 800 d1 {program}"));
        let font = dictionary! {
            "Subtype" => "Type3", "FontBBox" => numbers([0, 0, 800, 800]),
            "FontMatrix" => [0.001, 0.0, 0.0, 0.001, 0.0, 0.0].map(Object::Real).to_vec(),
            "CharProcs" => dictionary! { "a" => glyph },
            "Encoding" => dictionary! { "Differences" => vec![97.into(), "a".into()] },
            "FirstChar" => 97, "LastChar" => 97, "Widths" => numbers([1000]),
        };
        file.resource("Font", "T", font);
        let content = format!("BT /T 10 Tf 56 592 Td (a) Tj ET {}", text(72.0, 200.0, PRICE));
        body(&file.page(&content).bytes()).concat()
    };
    assert!(line("0 0 800 800 re f*").contains('█'));
    assert!(!line("0 0 800 800 re 60 60 680 680 re f*").contains('█'));
}
