//! An embedded font that draws a square for every letter: a redaction where it is inked, and the
//! text layer of a scan where it is not.

use lopdf::{Dictionary, Object, Stream, dictionary};
use onediff_model::{Document, NodeKind};

use crate::build::{File, numbers, text};
use crate::{blocks, read};

const SECRET: &str = "The Customer waives all claims.";

fn words(values: &[i16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

/// The corners of a glyph that fills the em, and of one whose corners are cut off.
const SQUARE: &[[i16; 2]] = &[[0, -200], [0, 800], [1000, 800], [1000, -200]];
const BLUNT: &[[i16; 2]] = &[
    [0, -170],
    [0, 770],
    [30, 800],
    [970, 800],
    [1000, 770],
    [1000, -170],
    [970, -200],
    [30, -200],
];

/// A TrueType program of 1,000 units to the em, whose second glyph has these corners.
fn program(corners: &[[i16; 2]]) -> Vec<u8> {
    let mut square = words(&[1, 0, -200, 1000, 800, corners.len() as i16 - 1, 0]);
    square.extend(corners.iter().map(|_| 1));
    for axis in 0..2 {
        let before = [[0, 0]].iter().chain(corners);
        let steps = corners.iter().zip(before).map(|(own, before)| own[axis] - before[axis]);
        square.extend(words(&steps.collect::<Vec<_>>()));
    }
    let places = words(&[0, 0, square.len() as i16 / 2]);
    let head = [1, 0, 1, 0, 0, 0, 0x5F0F, 0x3CF5, 0, 1000, 0, 0, 0, 0, 0, 0, 0, 0];
    let head = [&head[..], &[0, -200, 1000, 800, 0, 8, 2, 0, 0]].concat();
    let tables = [
        (b"glyf", square),
        (b"head", words(&head)),
        (b"hhea", words(&[1, 0, 800, -200, 0, 1000, 0, 0, 1000, 1, 0, 0, 0, 0, 0, 0, 0, 2])),
        (b"hmtx", words(&[1000, 0, 1000, 0])),
        (b"loca", places),
        (b"maxp", words(&[1, 0, 2, 8, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0])),
    ];
    let mut directory = words(&[1, 0, tables.len() as i16, 64, 2, 32]);
    let start = directory.len() + 16 * tables.len();
    let mut data = Vec::new();
    for (tag, table) in tables {
        directory.extend(tag);
        for number in [0, start + data.len(), table.len()] {
            directory.extend((number as u32).to_be_bytes());
        }
        data.extend(table);
        data.resize(data.len().next_multiple_of(4), 0);
    }
    [directory, data].concat()
}

/// Reads a page that has the font as `/S`. Its codes are those of Unicode.
fn read_with_squares(content: &str) -> Document {
    read_with_glyph(SQUARE, content)
}

fn read_with_glyph(corners: &[[i16; 2]], content: &str) -> Document {
    let mut file = File::new();
    let mut stream = |data| file.document.add_object(Stream::new(Dictionary::new(), data));
    let map = "1 begincodespacerange <0000> <FFFF> endcodespacerange\n\
        2 beginbfrange <0000> <00FF> <0000> <0400> <04FF> <0400> endbfrange";
    let (map, program) = (stream(map.into()), stream(program(corners)));
    let all_to_square = stream(words(&[1; 0x500]));
    let descriptor = dictionary! {
        "FontName" => "Squares", "Flags" => 4, "FontBBox" => numbers([0, -200, 1000, 800]),
        "FontFile2" => program,
    };
    let system = dictionary! {
        "Registry" => Object::string_literal("Adobe"),
        "Ordering" => Object::string_literal("Identity"),
        "Supplement" => 0,
    };
    let glyphs = dictionary! {
        "Type" => "Font", "Subtype" => "CIDFontType2", "BaseFont" => "Squares", "DW" => 1000,
        "CIDSystemInfo" => system, "CIDToGIDMap" => all_to_square, "FontDescriptor" => descriptor,
    };
    let font = dictionary! {
        "Type" => "Font", "Subtype" => "Type0", "BaseFont" => "Squares",
        "Encoding" => "Identity-H", "DescendantFonts" => vec![glyphs.into()], "ToUnicode" => map,
    };
    file.resource("Font", "S", font);
    file.picture("Scan", 64, |x, y| if (x * 40.0 + y * 90.0) % 7.0 < 1.0 { 0 } else { 255 });
    read(&file.page(content).bytes())
}

fn codes(words: &str) -> String {
    words.chars().map(|c| format!("{:04X}", u32::from(c))).collect()
}

fn in_squares(mode: u8, words: &str) -> String {
    format!("BT /S 10 Tf {mode} Tr 70 592 Td <{}> Tj 0 Tr ET ", codes(words))
}

#[test]
fn words_under_letters_that_are_squares_are_hidden() {
    for (letter, corners) in [("X", SQUARE), ("-", SQUARE), ("é", BLUNT), ("ж", BLUNT)] {
        let row = in_squares(0, &letter.repeat(20));
        let document = read_with_glyph(corners, &format!("{} {row}", text(72.0, 200.0, SECRET)));
        assert_eq!(blocks(&document, NodeKind::Hidden), [SECRET], "{letter}");
    }
}

#[test]
fn words_on_or_under_large_squares_are_judged_wherever_they_lie_in_them() {
    let secret = text(72.0, 200.0, SECRET);
    for size in [20, 50, 200] {
        // The words lie at the foot of the squares, in their middle, and at their top.
        for baseline in [587 + size / 5, 595 - 3 * size / 10, 602 - 4 * size / 5] {
            let row = codes(&"X".repeat(1 + 200 / size));
            let row = format!("BT /S {size} Tf 68 {baseline} Td <{row}> Tj ET");
            let pages = [
                (format!("{row} {secret}"), true),
                (format!("{secret} 1 g {row}"), true),
                (format!("{row} 1 g {secret}"), false),
            ];
            for (content, is_hidden) in pages {
                let document = read_with_squares(&(text(72.0, 700.0, "Signed.") + &content));
                let hidden = blocks(&document, NodeKind::Hidden).concat();
                assert!(document.text().contains(SECRET), "{content}: {}", document.text());
                assert_eq!(hidden.contains(SECRET), is_hidden, "{content}: {hidden}");
            }
        }
    }
}

#[test]
fn glyphs_too_small_to_read_still_hide_and_strike() {
    let secret = text(72.0, 200.0, SECRET);
    let row = |y: f32| format!("BT /S 1.5 Tf 70 {y} Td <{}> Tj ET ", codes(&"X".repeat(130)));
    let rows: String = (0..10u8).map(|step| row(588.0 + 1.4 * f32::from(step))).collect();
    let covered = read_with_squares(&format!("{secret} {rows} {}", text(72.0, 700.0, "Signed.")));
    assert!(blocks(&covered, NodeKind::Hidden).concat().contains(SECRET));

    let struck = read_with_squares(&format!("{secret} {}", row(594.5)));
    assert_eq!(blocks(&struck, NodeKind::Body), [SECRET]);
    assert!(struck.style_at(0).strike);
}

#[test]
fn words_that_are_set_in_squares_are_not_read() {
    let shown = blocks(&read_with_squares(&in_squares(0, "Secret")), NodeKind::Body).concat();
    assert_eq!(shown, "██████");
}

#[test]
fn the_unseen_text_of_a_scan_is_read_by_its_map_though_its_glyphs_are_squares() {
    let scan = "q 612 0 0 792 0 0 cm /Scan Do Q";
    let unpainted = format!("{scan} {}", in_squares(3, SECRET));
    assert_eq!(blocks(&read_with_squares(&unpainted), NodeKind::Body), [SECRET]);
    let lines = format!("<{}> ' ", codes(SECRET)).repeat(8);
    let beneath = read_with_squares(&format!("BT /S 10 Tf 12 TL 70 592 Td {lines} ET {scan}"));
    assert_eq!(blocks(&beneath, NodeKind::Body).concat().matches(SECRET).count(), 8);
}
