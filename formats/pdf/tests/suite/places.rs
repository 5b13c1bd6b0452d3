//! The same stamp, signature or figure means something else in another place.

use lopdf::{Object, dictionary};

use crate::build::{Design, File, clauses, numbers, pdf, rule, text};
use crate::{changes, compare};

fn details(old: &[u8], new: &[u8]) -> Vec<String> {
    let comparison = compare(old, new);
    let substantive = comparison.changes().iter().filter(|change| change.substantive);
    substantive.map(|change| change.detail.clone().unwrap_or_default()).collect()
}

/// So many pages, with `mark` on those of these numbers.
fn marked(total: usize, mark: &str, on: &[usize]) -> Vec<u8> {
    let mut pages = Design::default().pages(&clauses(6, 150));
    pages.truncate(total);
    on.iter().for_each(|number| pages[number - 1] += &format!(" {mark}"));
    pdf(pages)
}

fn slanted(word: &str) -> String {
    format!("q 0.8 g BT /F 90 Tf 0.8 0.6 -0.6 0.8 150 300 Tm ({word}) Tj ET Q")
}

#[test]
fn initials_or_a_line_that_one_page_loses_are_a_change() {
    for mark in [
        "20 20 m 30 50 40 5 50 20 c S".to_owned(),
        "20 400 m 30 430 40 385 50 400 c S".to_owned(),
        text(500.0, 770.0, "JS"),
        text(72.0, 770.0, "Prices hold for a year"),
        slanted("VOID"),
    ] {
        let (all, fewer) = (marked(4, &mark, &[1, 2, 3, 4]), marked(4, &mark, &[1, 2, 4]));
        assert_eq!(
            details(&all, &fewer),
            ["now on pages 1–2, 4 of 4, was on pages 1–4 of 4"],
            "{mark}"
        );

        let is_listed = |new: &[u8]| details(&all, new).iter().any(|own| own.starts_with("now on"));
        assert!(is_listed(&marked(5, &mark, &[1, 2, 4, 5])), "{mark}");
        assert!(!is_listed(&marked(5, &mark, &[1, 2, 3, 4, 5])), "{mark}");
    }
}

#[test]
fn a_stamp_on_another_page_is_a_change_unless_it_is_a_legend() {
    let moved = |word| details(&marked(4, &slanted(word), &[1]), &marked(4, &slanted(word), &[4]));
    assert_eq!(moved("VOID"), ["now on page 4 of 4, was on page 1 of 4"]);
    assert_eq!(moved("DRAFT"), [""; 0]);
}

#[test]
fn the_picture_of_a_signature_keeps_its_party() {
    let signed = |words: &str, (x, y): (u16, u16)| {
        let mut file = File::new();
        file.picture("I", 32, |x, y| if (x - y).abs() < 0.2 { 0 } else { 255 });
        let opening = text(72.0, 100.0, "The parties have signed this agreement.");
        file.page(&format!("{opening} {words} q 80 0 0 30 {x} {} cm /I Do Q", 792 - y)).bytes()
    };
    let lines = text(72.0, 200.0, "Buyer:") + &text(72.0, 280.0, "Seller:");
    let moved = details(&signed(&lines, (130, 202)), &signed(&lines, (130, 282)));
    assert_eq!(moved, ["picture moved from “Buyer” to “Seller”"]);
    assert_eq!(details(&signed(&lines, (130, 202)), &signed(&lines, (150, 206))), [""; 0]);

    let cells = [(200.0, ["For the Buyer", "For the Seller"]), (260.0, ["Ann Lee", "Bo Chan"])];
    let columns =
        cells.map(|(y, [left, right])| text(72.0, y, left) + &text(320.0, y, right)).concat();
    let moved = details(&signed(&columns, (72, 242)), &signed(&columns, (320, 242)));
    assert_eq!(moved, ["picture moved from “Buyer” to “Seller”"]);
    assert_eq!(details(&signed(&columns, (72, 242)), &signed(&columns, (90, 245))), [""; 0]);

    let names = text(72.0, 260.0, "Ann Lee") + &text(320.0, 260.0, "Bo Chan");
    let moved = details(&signed(&names, (72, 242)), &signed(&names, (320, 242)));
    assert_eq!(moved, ["picture moved from “Lee” to “Chan”"]);

    let captions =
        text(72.0, 200.0, "Signed for the Buyer") + &text(72.0, 280.0, "Signed for the Seller");
    let moved = details(&signed(&captions, (72, 242)), &signed(&captions, (72, 322)));
    assert_eq!(moved, ["picture moved from “Buyer” to “Seller”"]);

    let wrapped = |first: &str, second: &str| {
        let words = text(72.0, 170.0, first) + &text(72.0, 202.0, second);
        signed(&words, (78 + 6 * second.len() as u16, 202))
    };
    let (old, new) = (
        wrapped("It is used as agreed.", "The mark:"),
        wrapped("It is used as agreed. The", "mark:"),
    );
    assert_eq!(details(&old, &new), [""; 0]);
}

fn table(rows: &[[&str; 3]], is_ruled: bool) -> Vec<u8> {
    let x = |column: usize| 72.0 + 150.0 * column as f32;
    let y = |row: usize| 100.0 + 16.0 * row as f32;
    let mut page = String::new();
    for (row, cells) in rows.iter().enumerate() {
        for (column, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            page += &text(x(column) + 4.0, y(row) + 12.0, cell);
        }
    }
    if is_ruled {
        page.extend((0..=3).map(|at| rule((x(at), y(0)), (x(at), y(rows.len())))));
        page.extend((0..=rows.len()).map(|at| rule((x(0), y(at)), (x(3), y(at)))));
    }
    pdf([page])
}

#[test]
fn a_bare_figure_keeps_its_column_without_rules() {
    let ledger = |rent| table(&[["Item", "Debit", "Credit"], rent, ["Deposit", "", "900"]], false);
    let moved = details(&ledger(["Rent", "500", ""]), &ledger(["Rent", "", "500"]));
    assert_eq!(moved, ["moved from column “Debit” to column “Credit”"]);
}

#[test]
fn a_first_column_in_even_steps_is_no_count_of_lines() {
    let words = [
        "interest starts to run",
        "services are suspended",
        "Deposit is lost",
        "the lease is at an end",
    ];
    let days = |days: [&str; 4], is_ruled| {
        let rows = days.into_iter().zip(words).map(|(day, words)| [day, words, ""]);
        table(&Vec::from_iter(rows), is_ruled)
    };
    for is_ruled in [true, false] {
        let [old, new] =
            [["10", "20", "30", "40"], ["5", "10", "15", "20"]].map(|own| days(own, is_ruled));
        assert_eq!(changes(&compare(&old, &new)), ["10→5", "20→10", "30→15", "40→20"]);
    }
    let [old, new] = [["1", "2", "3", "4"], ["2", "3", "4", "5"]].map(|own| days(own, true));
    assert_eq!(changes(&compare(&old, &new)).len(), 4);
}

#[test]
fn a_box_that_is_filled_in_is_ticked_on_a_page_that_is_turned_too() {
    let form = |ground: &str, turn: i64| {
        let square = "72 690 10 10 re";
        let content = format!(
            "{ground} g {square} f 0 g {square} S {}",
            text(90.0, 101.0, "Renewal applies")
        );
        File::new().page_with(&content, dictionary! { "Rotate" => turn }).bytes()
    };
    assert_eq!(changes(&compare(&form("1", 0), &form("0", 0))), ["☐→☒"]);
    assert_eq!(changes(&compare(&form("1", 0), &form("1", 90))), [""; 0]);
}

#[test]
fn the_address_of_a_link_is_hidden_with_its_words() {
    let file = |cover: &str| {
        let action =
            dictionary! { "S" => "URI", "URI" => Object::string_literal("mailto:zed@far.example") };
        let link = dictionary! { "Subtype" => "Link", "Rect" => numbers([126, 688, 216, 702]), "A" => action };
        let content = text(72.0, 100.0, "Write to zed@far.example only.") + cover;
        File::new().page_with(&content, dictionary! { "Annots" => vec![link.into()] }).bytes()
    };
    let is_linked = |cover: &str| {
        let comparison = compare(&file(cover), &pdf([text(72.0, 100.0, "Write to us only.")]));
        let document = comparison.document(onediff_model::Side::Old);
        document
            .runs_in(0..document.text().len())
            .any(|(_, style)| document.style(style).link.is_some())
    };
    assert!(is_linked(""));
    assert!(!is_linked(" 126 688 90 14 re f"));
    assert!(!is_linked(" 126 688 18 14 re f"));
}

#[test]
fn what_only_looks_like_a_running_line_or_a_heading_row_is_compared() {
    let body = |page: usize| {
        text(72.0, 300.0, ["It is for the shop.", "So is the yard.", "And a van."][page])
    };
    let due = |first: usize| {
        pdf((0..3).map(|page| {
            text(72.0, 80.0, &format!("Payment due in {}", first + page)) + &body(page)
        }))
    };
    assert!(!changes(&compare(&due(2026), &due(2027))).is_empty());

    let guarantors = |last: &str| {
        let header = text(72.0, 40.0, "Acme Holdings Ltd");
        pdf((0..3)
            .map(|page| header.clone() + &body(page) + &text(72.0, 330.0, ["", "", last][page])))
    };
    assert_eq!(
        changes(&compare(&guarantors(""), &guarantors("Acme Holdings Ltd"))),
        ["→Acme Holdings Ltd"]
    );

    let charges = |second: &[[&str; 2]]| {
        let page = |top: f32, rows: &[[&str; 2]]| {
            let rows = rows.iter().enumerate().map(|(at, [item, price])| {
                let y = top + 14.0 * at as f32;
                text(72.0, y, item) + &text(300.0, y, price)
            });
            rows.collect::<String>()
        };
        pdf([
            page(600.0, &[["Survey", "$5,000"], ["Design", "$900"], ["Audit", "$40"]]),
            page(200.0, second),
        ])
    };
    let rest = [["Survey", "$5,000"], ["Travel", "$70"], ["Paper", "$8"]];
    assert!(!changes(&compare(&charges(&rest[1..]), &charges(&rest))).is_empty());
}

#[test]
fn a_short_numbered_line_after_a_full_one_is_a_heading() {
    let full = "The goods are delivered to the address that the buyer has named.";
    let page = crate::build::lines(72.0, 200.0, &[full, "Article 4 Payment", full]);
    assert_eq!(crate::body(&pdf([page])), [full, "Article 4 Payment", full]);
}
