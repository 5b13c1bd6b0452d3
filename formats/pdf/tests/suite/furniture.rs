//! Running lines, page and line numbers, stamps, and tables of contents.

use onediff_model::NodeKind;

use crate::build::{Design, clauses, lines, pdf, styled, text};
use crate::{blocks, changes, compare, read};
use onediff_model::{Limits, Side};

fn design(header: &'static str) -> Design {
    Design { header, footer: "Page # of 9", ..Design::default() }
}

#[test]
fn running_lines_and_line_numbers_stay_out_of_the_body() {
    let paragraphs = clauses(2, 30);
    let document =
        read(&Design { numbers_lines: true, ..design("Supply Agreement") }.pdf(&paragraphs));
    assert_eq!(
        blocks(&document, NodeKind::Body).join(" ").replace('\u{2010}', "-"),
        paragraphs.join(" ")
    );
    assert_eq!(blocks(&document, NodeKind::Header), ["Supply Agreement"]);
    assert_eq!(blocks(&document, NodeKind::Footer), ["Page 1 of 9"]);
}

#[test]
fn an_edited_header_is_one_change() {
    let file = |header| design(header).pdf(&clauses(3, 30));
    assert_eq!(
        changes(&compare(&file("Supply Agreement v2.0"), &file("Supply Agreement v3.0"))),
        ["v2.0→v3.0"]
    );
    assert_eq!(changes(&compare(&file("Confidential"), &file("Public"))), ["Confidential→Public"]);
}

#[test]
fn a_section_of_one_page_has_its_own_header() {
    let pages = [
        design("Terms").pages(&clauses(4, 20)),
        Design { header: "Order Form", ..Design::default() }.pages(&clauses(5, 2)),
    ];
    assert_eq!(blocks(&read(&pdf(pages.concat())), NodeKind::Header), ["Terms", "Order Form"]);
}

#[test]
fn headings_that_open_pages_in_a_row_are_not_headers() {
    let page = |number: usize| {
        text(72.0, 90.0, &format!("Schedule {number}"))
            + &text(72.0, 120.0, ["", "Fees apply.", "Work is done.", "Data is kept."][number])
    };
    assert_eq!(blocks(&read(&pdf([1, 2, 3].map(page))), NodeKind::Header), [""; 0]);
}

#[test]
fn a_watermark_or_signing_stamp_is_listed_once_and_is_not_substantive() {
    let pages = Design::default().pages(&clauses(6, 20));
    for (overlay, words) in [
        ("0.8 g BT /B 70 Tf 0.7 0.7 -0.7 0.7 200 250 Tm (DRAFT) Tj ET".to_owned(), "DRAFT"),
        (format!("0.8 g {}", styled("B", 70.0, 200.0, 400.0, "COPY")), "COPY"),
        (text(20.0, 15.0, "DocuSign Envelope ID: 1A2B"), "DocuSign Envelope ID: 1A2B"),
    ] {
        let comparison =
            compare(&pdf(&pages), &pdf(pages.iter().map(|page| format!("{page}{overlay}"))));
        let [change] = comparison.changes() else { panic!("{:?}", comparison.changes()) };
        assert_eq!(
            (change.story, change.substantive, change.text(Side::New)),
            (NodeKind::Stamp, false, words)
        );
    }
}

#[test]
fn an_outlined_watermark_is_listed_once_though_a_table_hides_a_part_of_it() {
    let patched = |grey: f32, table: &str, patch: &str| {
        let pages = Design::default().pages(&clauses(6, 60)).into_iter().enumerate();
        pdf(pages.map(|(index, page)| {
            let (table, patch) = if index == 1 { (table, patch) } else { ("", "") };
            format!("{grey} g 200 600 m 400 560 l 300 300 l f {table} 0 g {page} {patch}")
        }))
    };
    let stamped = |grey: f32, table: &str| patched(grey, table, "");
    let cells = "1 g 72 450 460 60 re f";
    let comparison = compare(&stamped(0.9, ""), &stamped(0.9, cells));
    assert!(comparison.changes().is_empty(), "{:?}", comparison.changes());
    let plain = pdf(Design::default().pages(&clauses(6, 60)));
    let comparison = compare(&plain, &stamped(0.9, cells));
    let [change] = comparison.changes() else { panic!("{:?}", comparison.changes()) };
    assert_eq!(change.story, NodeKind::Stamp);
    // A patch between two lines was put there on purpose, and a darker drawing may say something.
    let patch = "1 g 280 330 40 7 re f";
    assert!(!compare(&stamped(0.9, ""), &patched(0.9, "", patch)).changes().is_empty());
    assert!(!compare(&stamped(0.6, ""), &stamped(0.6, cells)).changes().is_empty());
}

#[test]
fn a_watermark_on_every_other_page_is_listed_once() {
    let pages = Design::default().pages(&clauses(6, 150));
    assert!(pages.len() >= 6);
    let stamped = pages.iter().enumerate().map(|(index, page)| match index % 2 {
        0 => page.clone(),
        _ => format!("0.9 g 200 600 m 400 560 l 300 300 l f 0 g {page}"),
    });
    let comparison = compare(&pdf(&pages), &pdf(stamped));
    let [change] = comparison.changes() else { panic!("{:?}", comparison.changes()) };
    assert_eq!(change.story, NodeKind::Stamp);
}

fn list(heading: &str, entries: impl Iterator<Item = String>) -> Vec<u8> {
    let entries: Vec<String> = [heading.to_owned()].into_iter().chain(entries).collect();
    pdf([
        lines(72.0, 200.0, &entries.iter().map(String::as_str).collect::<Vec<_>>()),
        String::new(),
        String::new(),
    ])
}

#[test]
fn page_numbers_of_contents_are_hidden_and_prices_are_not() {
    let file = |heading: &str, last: usize| {
        list(
            heading,
            [("Hosting", 1), ("Support", 2), ("Training", last)]
                .into_iter()
                .map(|(title, number)| format!("{title} {} {number}", ".".repeat(30))),
        )
    };
    assert_eq!(changes(&compare(&file("Contents", 2), &file("Contents", 3))), [""; 0]);
    assert_eq!(changes(&compare(&file("Prices", 2), &file("Prices", 3))), ["2→3"]);
}

#[test]
fn page_numbers_of_an_index_are_hidden() {
    let terms = ["Affiliate", "Charges", "Data", "Fees", "Goods", "Order", "Site", "Term"];
    let file = |pages: &str| list("Index", terms.iter().map(|term| format!("{term}, {pages}")));
    assert_eq!(changes(&compare(&file("1, 2"), &file("3"))), [""; 0]);
}

#[test]
fn dust_beside_a_scanned_footer_makes_no_second_footer() {
    use onediff_pages::{Scan, ScannedWord};
    let scan = |(page, (words, opening)): (usize, (&str, &str))| {
        let line = |text: String, baseline| ScannedWord {
            is_struck: false,
            text,
            left: 72.0,
            right: 130.0,
            baseline,
            size: 10.0,
        };
        let words =
            vec![line(words.to_owned(), 400.0), line(format!("{opening} {} / 3", page + 1), 800.0)];
        Scan {
            marks: Vec::new(),
            is_among_typed_text: false,
            page,
            to_page: [1.0, 0.0, 0.0, 1.0, 0.0, 0.0],
            height: 842.0,
            words,
            rules: Vec::new(),
        }
    };
    let scans: Vec<Scan> = [("Fees.", "Page"), ("Term.", "Page"), ("Law.", "‘Page")]
        .into_iter()
        .enumerate()
        .map(scan)
        .collect();
    let blank = pdf([(); 3].map(|()| String::new()));
    let read = onediff_pdf::read_scanned(
        blank.into(),
        None,
        &Limits::default(),
        &scans,
        &Default::default(),
    );
    assert_eq!(blocks(&read.unwrap().0, NodeKind::Footer), ["Page 1 / 3"]);
}
