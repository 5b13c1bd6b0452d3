//! A document that states its structure, as a Word file does, against its printed pages.

use onediff_model::{
    Block, Builder, Document, Formatting, Label, NodeKind, Structure, Style, StyleId,
};

use crate::build::{Design, clauses, lines, pdf, text};
use crate::{changes, compare_documents, read};

pub fn draft(write: impl Fn(&mut Builder)) -> Document {
    let mut builder = Builder::new(Structure::Stated, Formatting::Full);
    write(&mut builder);
    builder.finish()
}

pub fn block(builder: &mut Builder, label: &str, parts: &[(&str, StyleId)]) {
    builder.open_block(Block { label: Label::Generated(label), ..Block::default() });
    parts.iter().for_each(|(text, style)| _ = builder.push(text, *style));
    builder.close();
}

pub fn style(builder: &mut Builder, set: impl Fn(&mut Style)) -> StyleId {
    let mut style = Style::default();
    set(&mut style);
    builder.style(style)
}

/// Asserts that neither order of the two gives any change, substantive or not.
pub fn assert_same(stated: &Document, printed: &[u8]) {
    assert_eq!(compare_documents(stated.clone(), read(printed)).changes(), []);
    assert_eq!(compare_documents(read(printed), stated.clone()).changes(), []);
}

#[test]
fn automatic_numbers_meet_printed_ones() {
    for label in ["4.2", "15.3.1", "(b)", "12", "Part A"] {
        let stated =
            draft(|builder| block(builder, label, &[("any tax that is due", StyleId::PLAIN)]));
        assert_same(&stated, &pdf([text(72.0, 300.0, &format!("{label} any tax that is due"))]));
    }
}

#[test]
fn capitals_by_formatting_meet_printed_capitals() {
    let stated = draft(|builder| {
        let capitals = style(builder, |style| style.capitals = true);
        block(builder, "", &[("No Warranty", capitals), (" is given.", StyleId::PLAIN)]);
    });
    assert_same(&stated, &pdf([text(72.0, 300.0, "NO WARRANTY is given.")]));
}

#[test]
fn a_line_to_write_on_may_have_any_length() {
    let stated = draft(|builder| block(builder, "", &[("Signed by\t", StyleId::PLAIN)]));
    assert_same(&stated, &pdf([text(72.0, 300.0, "Signed by ______________")]));
}

#[test]
fn each_copy_of_a_footer_meets_the_one_that_the_pages_show() {
    let paragraphs = clauses(7, 20);
    let stated = draft(|builder| {
        paragraphs.iter().for_each(|paragraph| _ = builder.paragraph(paragraph));
        let number = style(builder, |style| style.page_number = true);
        for _ in 0..3 {
            builder.story(NodeKind::Footer, None, Vec::new());
            block(
                builder,
                "",
                &[
                    ("Supply Agreement, page ", StyleId::PLAIN),
                    ("7", number),
                    (" of ", StyleId::PLAIN),
                    ("7", number),
                ],
            );
        }
    });
    for footer in ["Supply Agreement, page # of 3", "Supply Agreement, page #"] {
        assert_same(&stated, &Design { footer, ..Design::default() }.pdf(&paragraphs));
    }
}

#[test]
fn a_header_that_the_reader_took_for_body_is_no_change() {
    let stated = draft(|builder| {
        builder.paragraph("The fees are due on delivery.");
        builder.story(NodeKind::Header, None, Vec::new());
        builder.paragraph("Order Form\tVersion 4");
    });
    assert_same(
        &stated,
        &pdf([text(72.0, 200.0, "Order Form")
            + &text(72.0, 230.0, "Version 4")
            + &text(72.0, 300.0, "The fees are due on delivery.")]),
    );
}

#[test]
fn a_page_number_that_only_one_side_knows_is_no_change() {
    let stated = draft(|builder| {
        let number = style(builder, |style| style.page_number = true);
        block(
            builder,
            "",
            &[
                ("The fees are listed on page ", StyleId::PLAIN),
                ("4", number),
                (" below.", StyleId::PLAIN),
            ],
        );
    });
    assert_same(&stated, &pdf([text(72.0, 300.0, "The fees are listed on page 12 below.")]));
}

#[test]
fn an_edit_at_a_line_end_is_found_whole() {
    let stated = draft(|builder| {
        _ = builder.paragraph("The subcontractor is paid within 30 days of delivery.")
    });
    let printed = pdf([lines(
        72.0,
        300.0,
        &["The subcon-", "tractor is paid within 60", "days of delivery."],
    )]);
    assert_eq!(changes(&compare_documents(stated, read(&printed))), ["30 days→60 days"]);
}
