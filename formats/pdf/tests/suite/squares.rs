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

/// A TrueType program of 1,000 units to the em, whose second glyph fills the em.
fn square_program() -> Vec<u8> {
    let mut square = words(&[1, 0, -200, 1000, 800, 3, 0]);
    square.extend([1; 4]);
    square.extend(words(&[0, 0, 1000, 0, -200, 1000, 0, -1000]));
    let head = [1, 0, 1, 0, 0, 0, 0x5F0F, 0x3CF5, 0, 1000, 0, 0, 0, 0, 0, 0, 0, 0];
    let head = [&head[..], &[0, -200, 1000, 800, 0, 8, 2, 0, 0]].concat();
    let tables = [
        (b"glyf", square),
        (b"head", words(&head)),
        (b"hhea", words(&[1, 0, 800, -200, 0, 1000, 0, 0, 1000, 1, 0, 0, 0, 0, 0, 0, 0, 2])),
        (b"hmtx", words(&[1000, 0, 1000, 0])),
        (b"loca", words(&[0, 0, 17])),
        (b"maxp", words(&[1, 0, 2, 4, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0])),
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
    let mut file = File::new();
    let mut stream = |data| file.document.add_object(Stream::new(Dictionary::new(), data));
    let map = "1 begincodespacerange <0000> <FFFF> endcodespacerange\n\
        2 beginbfrange <0000> <00FF> <0000> <0400> <04FF> <0400> endbfrange";
    let (map, program) = (stream(map.into()), stream(square_program()));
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

fn in_squares(mode: u8, words: &str) -> String {
    let codes: String = words.chars().map(|c| format!("{:04X}", u32::from(c))).collect();
    format!("BT /S 10 Tf {mode} Tr 70 592 Td <{codes}> Tj 0 Tr ET ")
}

#[test]
fn words_under_letters_that_are_squares_are_hidden() {
    for letter in ["X", "-", "é", "ж"] {
        let row = in_squares(0, &letter.repeat(20));
        let document = read_with_squares(&format!("{} {row}", text(72.0, 200.0, SECRET)));
        assert_eq!(blocks(&document, NodeKind::Hidden), [SECRET], "{letter}");
    }
}

#[test]
fn words_that_are_set_in_squares_are_not_read() {
    let shown = blocks(&read_with_squares(&in_squares(0, "Secret")), NodeKind::Body).concat();
    assert_eq!(shown, "██████");
}

#[test]
fn the_unseen_text_of_a_scan_is_read_by_its_map_though_its_glyphs_are_squares() {
    let scan = format!("q 612 0 0 792 0 0 cm /Scan Do Q {}", in_squares(3, SECRET));
    assert_eq!(blocks(&read_with_squares(&scan), NodeKind::Body), [SECRET]);
}
