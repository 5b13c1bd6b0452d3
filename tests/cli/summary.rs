//! The cover note.

use crate::Desk;
use crate::word::{docx, paragraphs, table};

fn desk() -> Desk {
    let desk = Desk::new();
    let old = [
        "1. Storage. The Keeper stores the old barrels in a dry cellar, and turns each of them on Mondays.",
        "2. Care. The Keeper uses reasonable efforts to keep the cellar cool.",
    ];
    let new = [
        "1. Storage. The Keeper stores the new barrels in a dry cellar, and turns each of them on Fridays.",
        "2. Care. The Keeper uses best efforts to keep the cellar cool.",
        "3. Clawback. The Keeper gives back its fee if:",
        "(a) a barrel goes missing; or",
        "(b) the wine turns sour.",
    ];
    let heading: &[&str] = &["Role", "Hourly rate"];
    desk.write(
        "a.docx",
        docx(&(paragraphs(&old) + &table(&[heading, &["Cooper", "£65"], &["Porter", "£20"]]))),
    );
    desk.write(
        "b.docx",
        docx(
            &(paragraphs(&new)
                + &table(&[heading, &["Cooper", "£70"], &["Taster", "£45"], &["Porter", "£20"]])),
        ),
    );
    desk
}

#[test]
fn each_value_signal_clause_and_row_is_one_entry() {
    let text = desk().ok("compare a.docx b.docx");
    let entries: Vec<&str> = text.lines().filter_map(|line| line.strip_prefix("  ")).collect();
    let expected = [
        "Cooper, Hourly rate: [-£65-] → {+£70+} (up GBP 5, 7.7%)",
        "2 Care: Care. The Keeper uses [-reasonable-] {+best+} efforts to keep the cellar cool. [standard]",
        "3 Clawback: Clause added: {+Clawback. The Keeper gives back its fee if: ¶ (a) a barrel goes missing; or ¶ (b) the wine turns sour.+}",
        "Row added: {+Taster | £45+}",
        "the [-old-] {+new+} barrels in a dry cellar, and turns each of them on [-Mondays-] {+Fridays+}.",
    ];
    assert_eq!(entries.len(), expected.len(), "{text}");
    for (entry, expected) in entries.iter().zip(expected) {
        assert!(entry.ends_with(expected), "{entry}");
    }
}

#[test]
fn every_form_has_the_same_sections_and_ends_with_the_hashes() {
    let desk = desk();
    desk.ok("compare a.docx b.docx --out note.md --out note.html --out note.pdf");
    let titles = [
        "Key terms",
        "Small edits that matter",
        "Added, removed and moved",
        "Other changed clauses",
    ];
    let is_in_order = |text: &str, last: &str| {
        let places: Option<Vec<usize>> =
            titles.iter().chain([&last]).map(|title| text.find(title)).collect();
        places.is_some_and(|places| places.is_sorted())
    };
    assert!(is_in_order(&desk.ok("compare a.docx b.docx"), "Verified"));
    for text in [desk.text("note.md"), desk.text("note.html"), desk.ok("read note.pdf")] {
        assert!(is_in_order(&text, "SHA-256"), "{text}");
    }
}

#[test]
fn context_never_joins_words_that_neither_version_has_together() {
    let desk = Desk::new();
    desk.write("a.txt", "The Keeper stores the old barrels in a dry cellar under the mill.");
    desk.write("b.txt", "The Keeper stores the new barrels in a cold cellar under the mill.");
    desk.ok("compare a.txt b.txt --out note.md");
    let text = desk.text("note.md");
    assert!(
        text.contains("…barrels in a <del>dry</del>")
            || text.contains("… barrels in a <del>dry</del>"),
        "{text}"
    );
    assert!(
        !text.contains("new barrels in a <del>") && !text.contains("</ins> barrels in a cold"),
        "{text}"
    );
}

#[test]
fn a_number_of_the_old_version_says_so_and_a_sum_on_another_basis_has_no_size() {
    let desk = Desk::new();
    let care = "The Keeper keeps the cellar cool";
    let rent = "The Owner pays the Keeper a rent of";
    desk.write("a.txt", format!("1. {care} and dark.\n2. {rent} £100 per month.\n"));
    desk.write(
        "b.txt",
        format!("1. Barrels come by cart.\n2. {care}.\n3. {rent} £900 per annum.\n"),
    );
    let text = desk.ok("compare a.txt b.txt");
    assert!(text.contains("  old 1: ") && !text.contains("(up "), "{text}");
}

#[test]
fn two_values_of_one_sentence_and_a_replaced_clause_are_one_entry_each() {
    let desk = Desk::new();
    let rest = "\n\n3. The Keeper turns each barrel on Mondays.\n";
    desk.write("a.txt", format!("1. The fee is £10 in 5 days, paid to the Keeper.\n\n2. The Owner may taste the wine at any time.{rest}"));
    desk.write(
        "b.txt",
        format!("1. The fee is £20 in 9 days, paid to the Keeper.\n\n2. [Reserved]{rest}"),
    );
    let text = desk.ok("compare a.txt b.txt");
    let entries: Vec<&str> = text.lines().filter_map(|line| line.strip_prefix("  ")).collect();
    assert_eq!(entries.len(), 2, "{text}");
    assert!(entries[0].contains("up GBP 10") && entries[0].contains("4 days"), "{text}");
    assert!(entries[1].contains("Clause replaced: [-The Owner"), "{text}");
}

#[test]
fn a_clause_that_became_reserved_breaks_its_references_in_a_pdf_too() {
    let file = |second: &str| {
        let clauses = [
            "1. The Owner pays the rent on the first day of each month.",
            second,
            "3. Notice of a rise under Section 2 must be given in writing.",
        ];
        crate::pdf::pdf([crate::pdf::lines(72.0, 100.0, &clauses)])
    };
    let (old, new) = (file("2. The Keeper may raise the rent once a year."), file("2. [Reserved]"));
    let redline = onediff::compare_bytes(&old, &new, &Default::default()).unwrap();
    let [finding] = redline.findings() else { panic!("{:?}", redline.findings()) };
    assert!(finding.message.starts_with("Clause 2 was deleted"), "{}", finding.message);
}

#[test]
fn words_that_were_replaced_throughout_are_shown_in_their_sentence_and_a_name_is_not() {
    let desk = Desk::new();
    let text = "1. Fees are due on @ of the barrels.\n\n2. Interest runs from @ until payment.\n\n\
        3. Risk passes with @ at the cellar.\n";
    for (old, new, title) in [
        ("delivery", "acceptance", "Reworded throughout"),
        ("Alder Works", "Birch Stores", "Renamed and renumbered"),
    ] {
        desk.write("a.txt", text.replace('@', old));
        desk.write("b.txt", text.replace('@', new));
        let note = desk.ok("compare a.txt b.txt");
        assert!(note.contains(title), "{note}");
        assert_eq!(
            note.contains("the barrels. (in 3 places: 1; 2; 3)"),
            old == "delivery",
            "{note}"
        );
    }
}
