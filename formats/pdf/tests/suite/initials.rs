//! Dropped capitals.

use crate::body;
use crate::build::{pdf, styled, text};

const LATER: [&str; 4] = [
    "to the depot of the buyer, and shall keep",
    "them insured against loss and damage for",
    "as long as they remain its own property, at",
    "its own cost.",
];

/// `capital` drops through so many lines.
fn page(capital: &str, first: &str, depth: usize, is_painted_first: bool) -> Vec<u8> {
    let drop = 12.0 * (depth - 1) as f32;
    let size = (drop + 7.2) / 0.72;
    let width = 0.6 * size * capital.len() as f32;
    let capital = styled("F", size, 72.0, 200.0 + drop, capital);
    let lines = [first].into_iter().chain(LATER).enumerate().map(|(index, line)| {
        let indent = if index < depth { width + 3.0 } else { 0.0 };
        text(72.0 + indent, 200.0 + 12.0 * index as f32, line)
    });
    let lines: String = lines.collect();
    pdf([if is_painted_first { capital + &lines } else { lines + &capital }])
}

#[test]
fn a_dropped_capital_opens_its_paragraph() {
    for (capital, first) in [
        ("E", "ach seller shall bring all of the goods"),
        ("E", "ACH SELLER shall bring all the goods"),
        ("A", " seller shall bring each of the goods"),
        ("A", " Seller shall bring each of the goods"),
        ("1", ". A seller shall bring all of the goods"),
    ] {
        for depth in 2..=4 {
            for is_painted_first in [true, false] {
                let read = body(&page(capital, first, depth, is_painted_first)).join(" ");
                assert_eq!(read, format!("{capital}{first} {}", LATER.join(" ")), "{depth}");
            }
        }
    }
}

#[test]
fn a_large_letter_beside_a_title_is_no_part_of_its_first_word() {
    let read = body(&page("B", "Delivery of the goods, and their carriage", 3, true)).join(" ");
    assert!(read.starts_with("B Delivery"), "{read}");

    let beside = text(98.0, 200.0, "FEES AND EXPENSES") + &text(98.0, 212.0, "The buyer pays.");
    let read = body(&pdf([styled("F", 30.0, 72.0, 212.0, "B") + &beside])).join(" ");
    assert!(read.starts_with("B FEES"), "{read}");
}

#[test]
fn a_dropped_word_opens_its_paragraph() {
    let read = body(&page("Each", "seller shall bring all of the goods", 3, true)).join(" ");
    assert!(read.starts_with("Each seller shall bring all of the goods to the"), "{read}");
}

#[test]
fn large_figures_and_initials_are_not_run_into_the_words_beside_them() {
    for (large, first) in [
        ("4", "30 days after delivery the seller goes"),
        ("$1,200", "12 monthly payments are brought"),
        ("5%", "of the goods shall be brought"),
        ("A.", "THE SELLER shall bring all the goods"),
        ("KP", "KELLER PARTNERS shall bring goods"),
    ] {
        for depth in 2..=3 {
            let read = body(&page(large, first, depth, true)).join(" ").replace('\t', " ");
            assert!(read.starts_with(&format!("{large} {first}")), "{depth}: {read}");
        }
    }
}
