//! Who made each change, and what they said of it.

use crate::Desk;
use crate::inspect::Opened;
use crate::word::{Docx, block, comment, commented, docx, paragraphs, run, tracked};

/// Sales tracked `in a dry cellar` and remarked on it, Tax tracked `plus duty`, and nobody `may`.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write(
        "ours.docx",
        docx(&paragraphs(&[
            "The Keeper stores the barrels.",
            "The Owner pays the rent.",
            "The Keeper shall insure them.",
        ])),
    );
    let by = |name: &str, text: &str| {
        tracked("ins", 5, &run(text))
            .replace(r#""Counsel""#, &format!(r#""{name}" w:date="2027-03-04T16:00:00Z""#))
    };
    let body = [
        block(
            "",
            &[
                run("The Keeper stores the barrels"),
                commented(1, &by("Sales", " in a dry cellar")),
                run("."),
            ]
            .concat(),
        ),
        block("", &[run("The Owner pays the rent"), by("Tax", " plus duty"), run(".")].concat()),
        paragraphs(&["The Keeper may insure them."]),
    ];
    desk.write(
        "theirs.docx",
        Docx::default().with("comments", &comment(1, "Damp spoils oak")).body(&body.concat()),
    );
    desk
}

fn insertions(file: &[u8]) -> Vec<String> {
    let opened = Opened::new(file);
    opened
        .all("w:ins")
        .iter()
        .map(|own| format!("{}: {}", own.get("w:author"), own.words().trim()))
        .collect()
}

#[test]
fn a_tracked_change_keeps_its_author_and_date_and_an_untracked_one_gets_ours() {
    let desk = desk();
    desk.ok("compare ours.docx theirs.docx --author Us --out out.docx --out out.json");
    assert_eq!(
        insertions(&desk.read("out.docx")),
        ["Sales: in a dry cellar", "Tax: plus duty", "Us: may"]
    );
    let file = Opened::new(&desk.read("out.docx"));
    assert_eq!(file.all("w:ins")[0].get("w:date"), "2027-03-04T16:00:00Z");
    assert_eq!(file.all("w:commentRangeStart").len(), 1);
    let list = onediff::Redline::from_json(&desk.read("out.json"), &Default::default()).unwrap();
    let authors: Vec<_> = list.changes().iter().map(|change| change.author.as_deref()).collect();
    assert_eq!(authors, [Some("Sales"), Some("Tax"), None]);

    desk.ok("compare ours.docx theirs.docx --author Us --clean --out out.docx");
    assert_eq!(
        insertions(&desk.read("out.docx")),
        ["Us: in a dry cellar", "Us: plus duty", "Us: may"]
    );
}

#[test]
fn a_comment_is_shown_beside_its_change_on_request() {
    let desk = desk();
    desk.ok("compare ours.docx theirs.docx --show comments --out out.csv");
    let sheet = desk.text("out.csv");
    assert!(
        sheet.lines().any(|row| row.contains("in a dry cellar") && row.contains("Damp spoils oak")),
        "{sheet}"
    );
    assert!(!desk.ok("compare ours.docx theirs.docx").contains("Damp"));
}

#[test]
fn one_author_is_decided_and_the_others_stay_tracked() {
    let desk = desk();
    desk.ok("compare ours.docx theirs.docx --author Us --accept author:Tax --out out.docx");
    assert_eq!(insertions(&desk.read("out.docx")), ["Sales: in a dry cellar", "Us: may"]);
    for (command, has_duty) in [("accept", true), ("reject", false)] {
        desk.ok(&format!("{command} theirs.docx --only author:Tax --out out.docx"));
        assert_eq!(insertions(&desk.read("out.docx")), ["Sales: in a dry cellar"]);
        assert_eq!(desk.ok("read out.docx").contains("plus duty"), has_duty);
    }
}

#[test]
fn changes_in_an_embedded_document_are_picked_by_author_and_never_credited_to_another() {
    let by =
        |name: &str, text: &str| block("", &tracked("ins", 5, &run(text)).replace("Counsel", name));
    let mut file = Docx::default();
    let id = file.other_part("aFChunk", "inner.docx", docx(&by("Tax", "Plus duty.")));
    let desk = Desk::new();
    desk.write(
        "a.docx",
        file.body(&format!(r#"{}<w:altChunk r:id="{id}"/>"#, by("Sales", "Pay now."))),
    );

    desk.ok("reject a.docx --only author:Tax -o b.docx");
    let text = desk.ok("read b.docx");
    assert!(text.contains("Pay now.") && !text.contains("Plus duty."), "{text}");
    let refused = desk.run("accept a.docx --only 1 -o c.docx");
    assert!(refused.code == 2 && refused.err.contains("embedded document"), "{}", refused.err);
}
