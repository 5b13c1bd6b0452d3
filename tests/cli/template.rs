//! A folder against the template that its files were made from.

use crate::Desk;
use crate::word::{docx, paragraphs, table};

const TEMPLATE: [&str; 6] = ["[name of owner]", "$[●]", "30", "shall", "", ""];

fn lease([owner, rent, days, duty, cellar, signer]: [&str; 6]) -> Vec<u8> {
    let clauses = paragraphs(&[
        &format!("This lease is between the Keeper and {owner}, who owns the barrels."),
        "1. Rent",
        &format!("The rent is {rent} a year, and is paid within {days} days of the invoice."),
        "2. Insurance",
        &format!("The Keeper {duty} insure the barrels against fire and flood."),
    ]);
    docx(
        &(clauses
            + &table(&[&["Cellar", cellar]])
            + &paragraphs(&[&format!("Signed by:{signer}")])),
    )
}

fn statuses(desk: &Desk) -> Vec<String> {
    let index = desk.text("out/index.csv");
    index.lines().skip(1).map(|row| row.split(',').nth(1).unwrap().to_owned()).collect()
}

#[test]
fn filled_blanks_conform_and_the_commonest_deviation_comes_first() {
    let desk = Desk::new();
    desk.write("lease.docx", lease(TEMPLATE));
    desk.write(
        "signed/a.docx",
        lease(["Vintners of Ayr", "$900", "30", "shall", "North", " A. Vintner"]),
    );
    desk.write("signed/b.docx", lease(["=Cider Ltd", "$50", "60", "may", "", ""]));
    desk.write("signed/c.docx", lease(["[name of owner]", "$[●]", "30", "may", "", ""]));
    // The second run has only the records.
    for _ in 0..2 {
        desk.ok("batch lease.docx signed --out-dir out");
        assert_eq!(statuses(&desk), ["conforms", "changed", "changed"]);
        assert_eq!(
            desk.text("out/deviations.csv").lines().collect::<Vec<_>>(),
            [
                "\u{FEFF}Kind,Clause,Template,Files,a.docx,b.docx,c.docx",
                "filled,opening text,between the Keeper and [name of owner],2,Vintners of Ayr,'=Cider Ltd,",
                "filled,1 Rent,The rent is $[●],2,'$900,'$50,",
                "filled,2 Insurance,Cellar,1,North,,",
                "filled,Signed by,Signed by:,1,A. Vintner,,",
                "wording,2 Insurance,,2,,“shall” → “may”,“shall” → “may”",
                "key term,1 Rent,and is paid within 30 days,1,,60 days,",
            ]
        );
        assert!(desk.text("out/index.html").contains("Vintners of Ayr"));
    }
}

#[test]
fn more_than_a_value_in_a_blank_is_a_deviation() {
    let desk = Desk::new();
    desk.write("lease.docx", lease(TEMPLATE));
    desk.write("signed/currency.docx", lease(["Cider Ltd", "€900", "30", "shall", "", ""]));
    desk.write("signed/emptied.docx", lease(["", "$900", "30", "shall", "", ""]));
    desk.write(
        "signed/promise.docx",
        lease(["Cider Ltd, which shall never be liable", "$900", "30", "shall", "", ""]),
    );
    desk.write(
        "signed/rider.docx",
        lease(["Cider Ltd", "$900 plus the cost of cooling", "30", "shall", "", ""]),
    );
    desk.write(
        "signed/sentence.docx",
        lease(["Cider Ltd", "$900", "30", "shall", "", " A. Vintner. Clause 2 is null and void."]),
    );
    desk.write(
        "signed/tail.docx",
        lease(["Cider Ltd, without recourse", "$900", "30", "shall", "", ""]),
    );
    desk.ok("batch lease.docx signed --out-dir out");
    assert_eq!(statuses(&desk), ["changed"; 6], "{}", desk.text("out/deviations.csv"));
}
