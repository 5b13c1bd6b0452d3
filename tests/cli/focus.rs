//! Leaving out kinds of change, and comparing a part of a document.

use onediff::{Options, Redline, Side};

use crate::Desk;
use crate::inspect::Opened;
use crate::word::{block, docx, paragraph, run, styled, table};

fn listed(desk: &Desk, arguments: &str) -> Vec<String> {
    desk.ok(&format!("compare {arguments} --out out.json"));
    let list = Redline::from_json(&desk.read("out.json"), &Options::default()).unwrap();
    list.changes().iter().map(|change| Side::BOTH.map(|side| change.text(side)).join("→")).collect()
}

#[test]
fn what_is_left_out_is_not_tracked_but_is_stated_on_every_output() {
    let desk = Desk::new();
    let file = |cellar: String, rent: &str, order: &str, month: &str| {
        let body = [
            block("", &[run("The barrels are kept in the "), cellar, run(" of the inn.")].concat()),
            table(&[&["Rent of one cask", rent]]),
            paragraph(&format!("This follows our order {order} of last year.")),
            paragraph(&format!("The lease ends in {month} at the latest.")),
        ];
        docx(&body.concat())
    };
    desk.write("a.docx", file(run("cellar"), "£10", "PO-1001", "May"));
    desk.write("b.docx", file(styled("<w:b/>", "cellar"), "£12", "PO-2002", "June"));
    let flags = r"a.docx b.docx --ignore formatting,tables --ignore-pattern PO-\d+";
    assert_eq!(listed(&desk, flags), ["May→June"]);
    desk.ok(&format!("compare {flags} --out out.docx --out out.html --out out.md --out out.pdf"));
    let redline = Opened::new(&desk.read("out.docx"));
    assert_eq!(
        (redline.marked("w:ins"), redline.all("w:rPrChange").len()),
        (vec!["June".to_owned()], 0)
    );
    let stated = [
        redline.marked("w:comment").concat(),
        desk.text("out.html"),
        desk.text("out.md"),
        desk.ok("read out.pdf"),
    ];
    assert!(stated.iter().all(|text| text.to_lowercase().contains("left out")), "{stated:?}");
}

#[test]
fn a_price_list_is_no_table_of_contents_and_a_unit_keeps_its_case() {
    let desk = Desk::new();
    let text = |page: u8, fee: u16, unit: &str| {
        format!(
            "Term ...... 1\nFees ...... 2\nLaw ...... {page}\n1. Term\nIt is a year, at 5 {unit} or less.\n\
             2. Fees\nSet-up ...... 100\nSupport ...... 200\nTraining ...... {fee}\n3. Law\nScots law applies."
        )
    };
    for (name, text) in [("a.docx", text(3, 300, "mW")), ("b.docx", text(4, 900, "MW"))] {
        desk.write(name, docx(&text.lines().map(paragraph).collect::<String>()));
    }
    assert_eq!(listed(&desk, "a.docx b.docx --ignore contents,case"), ["mW→MW", "300→900"]);
}

#[test]
fn a_word_is_marked_by_character_on_request() {
    let desk = Desk::new();
    desk.write("a.docx", docx(&paragraph("The Keeper stores the barrel here.")));
    desk.write("b.docx", docx(&paragraph("The Keeper stores the barrels here.")));
    desk.ok("compare a.docx b.docx --by-character --out out.docx");
    let redline = Opened::new(&desk.read("out.docx"));
    assert_eq!((redline.marked("w:ins"), redline.marked("w:del")), (vec!["s".to_owned()], vec![]));
}

#[test]
fn a_clause_or_some_pages_limit_the_comparison() {
    let desk = Desk::new();
    let all = listed(&desk, "old.pdf new.pdf");

    let clause = listed(&desk, "old.docx new.docx --clause 4");
    assert_eq!(clause, ["Goods→Products", "shall→may", ", up to ten weeks→"]);
    let [first, later] =
        ["1", "2-9"].map(|pages| listed(&desk, &format!("old.pdf new.pdf --pages {pages}")));
    assert!(!first.is_empty() && !later.is_empty() && first.len() < all.len());
    assert!(all.iter().all(|change| first.contains(change) || later.contains(change)));
    for wrong in ["old.docx new.docx --clause 77", "old.pdf new.pdf --pages 40-41"] {
        assert_eq!(desk.run(&format!("compare {wrong}")).code, 2, "{wrong}");
    }
}

#[test]
fn a_pasted_clause_is_compared_with_its_place() {
    let desk = Desk::new();
    let text = desk.ok("read old.docx");
    let clause = text.lines().find(|line| line.contains("thirty (30) days")).unwrap();
    desk.write("mail.txt", clause.replace("thirty (30)", "ten (10)"));
    for agreement in ["old.docx", "old.pdf"] {
        assert_eq!(
            listed(&desk, &format!("{agreement} mail.txt")),
            ["thirty (30) days→ten (10) days"]
        );
    }
    assert!(listed(&desk, "old.docx mail.txt --whole").len() > 2);

    let is_kept = |line: &&str| line.starts_with("8.") && !line.starts_with("8.1");
    desk.write("mail.txt", text.lines().filter(is_kept).collect::<Vec<_>>().join("\n"));
    let changes = listed(&desk, "old.docx mail.txt");
    assert!(
        changes.iter().any(|change| change.contains("death") && change.ends_with('→')),
        "{changes:?}"
    );
}
