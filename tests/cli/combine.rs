//! `onediff combine`.

use crate::Desk;

const BASE: &str =
    "1. The fee is payable within 30 days of the invoice.\n\n2. Notices are given in writing.\n";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("base.txt", BASE);
    desk.write("legal.txt", BASE.replace("30", "60").replace("writing", "<b>ink</b>"));
    desk.write("sales.txt", BASE.replace("30", "45"));
    desk.write("other/legal.txt", BASE.replace("30", "60"));
    desk
}

#[test]
fn reviewers_are_named_after_their_files_and_the_json_holds_each_comparison() {
    let desk = desk();
    let ran =
        desk.run("combine base.txt legal.txt sales.txt other/legal.txt --out all.json --exit-code");
    assert!(ran.code == 1 && ran.err.contains("conflicts: 1"), "{}", ran.err);
    let json: serde_json::Value = serde_json::from_slice(&desk.read("all.json")).unwrap();
    assert_eq!(json["reviewers"], serde_json::json!(["legal", "sales", "legal (2)"]));
    assert_eq!(json["conflicts"][0]["variants"][0]["reviewers"], serde_json::json!([0, 2]));
    assert_eq!(json["edits"][1]["new"]["value"], "45 d");
    let stored = onediff::Redline::from_json(
        json["comparisons"][1].to_string().as_bytes(),
        &Default::default(),
    )
    .unwrap();
    assert_eq!(stored.changes().len(), 1);
}

#[test]
fn the_page_gives_the_conflicts_first_and_keeps_names_and_text_as_text() {
    let desk = desk();
    desk.ok("combine base.txt legal.txt sales.txt --author <i>R&D --author Sales --out all.html");
    let page = desk.text("all.html");
    let places = ["Conflict 1", ">60 days<", ">45 days<", "every edit", "Notices are given"]
        .map(|part| page.find(part).unwrap());
    assert!(places.is_sorted());
    assert!(page.contains("&lt;i&gt;R&amp;D") && !page.contains("<i>") && !page.contains("<b>"));
}

#[test]
fn the_word_file_rejects_to_the_original_and_is_the_same_at_any_thread_count() {
    let desk = desk();
    desk.ok("combine old.docx new.docx new.pdf old.docx --out all.docx");
    desk.ok("combine old.docx new.docx new.pdf old.docx --out again.docx --jobs 1");
    assert!(desk.read("all.docx") == desk.read("again.docx"));
    desk.ok("reject all.docx --out back.docx");
    assert!(desk.ok("read back.docx").starts_with(&desk.ok("read old.docx")));
}

#[test]
fn wrong_use_is_refused_and_writes_nothing() {
    let desk = desk();
    let before = desk.count();
    for (arguments, advice) in [
        ("base.txt legal.txt sales.txt --author Legal --out all.docx", "one for each copy"),
        ("base.txt legal.txt --out all.csv", ".docx, .pdf, .html or .json"),
        ("old.docx new.docx --out new.docx", "overwrite an input"),
        ("base.txt legal.txt gone.txt --out all.docx", "gone.txt"),
        (&format!("base.txt {}--out all.docx", "legal.txt ".repeat(33)), "at most 32 reviewers"),
    ] {
        let ran = desk.run(&format!("combine {arguments}"));
        assert!(ran.code == 2 && ran.err.contains(advice), "{arguments}: {}", ran.err);
    }
    assert_eq!(desk.count(), before);
}

#[test]
fn the_page_shows_moved_text_at_its_new_place_and_an_added_clause_with_its_number() {
    let desk = Desk::new();
    desk.ok("combine old.docx new.docx --out all.html");
    let page = desk.text("all.html");
    assert!(page.find("(moved here)").zip(page.find("(moved to")).is_some());
    assert!(page.contains(">5.1"), "{page}");
}

#[test]
fn a_warning_about_the_original_is_given_once() {
    let desk = Desk::new();
    let page = |words: &str| crate::pdf::text(72.0, 300.0, words);
    desk.write(
        "base.pdf",
        crate::pdf::pdf([page("Pay within 30 days.")
            + "3 Tr "
            + &crate::pdf::text(72.0, 400.0, "aside")]),
    );
    desk.write("legal.pdf", crate::pdf::pdf([page("Pay within 60 days.")]));
    desk.write("sales.pdf", crate::pdf::pdf([page("Pay within 90 days.")]));
    let ran = desk.run("combine base.pdf legal.pdf sales.pdf -o all.json");
    assert_eq!(ran.err.matches("base.pdf").count(), 1, "{}", ran.err);
}
