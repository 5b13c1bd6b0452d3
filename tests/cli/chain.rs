//! `onediff chain`.

use serde_json::json;

use crate::Desk;

fn desk() -> Desk {
    let desk = Desk::new();
    let draft = |days: u32, extra: &str| {
        format!(
            "1. The fee is payable within {days} days of the invoice.\n\n2. Notices are given in writing.{extra}\n"
        )
    };
    desk.write("v1.txt", draft(30, ""));
    desk.write("v2.txt", draft(60, " A <b>fax</b> will do."));
    desk.write("v3.txt", draft(45, ""));
    desk
}

#[test]
fn the_json_has_the_credits_the_reversals_the_values_and_each_step() {
    let desk = desk();
    let ran = desk.run("chain v1.txt v2.txt v3.txt --out all.json --exit-code");
    assert!(ran.code == 1 && ran.err.contains("put in and taken out: 1"), "{}", ran.err);
    let json: serde_json::Value = serde_json::from_slice(&desk.read("all.json")).unwrap();
    assert_eq!(
        (&json["versions"], &json["changes"][0]["version"]),
        (&json!(["v1", "v2", "v3"]), &json!(2))
    );
    assert_eq!(json["reversals"][0]["kind"], "withdrawn");
    assert_eq!(json["values"][0]["states"][1]["value"], "60 d");
    for (stored, changes) in [(&json["net"], 1), (&json["steps"][1], 2)] {
        assert_eq!(
            onediff::Redline::from_json(stored.to_string().as_bytes(), &Default::default())
                .unwrap()
                .changes()
                .len(),
            changes
        );
    }
}

#[test]
fn the_page_gives_what_came_and_went_before_the_timelines_and_keeps_text_as_text() {
    let desk = desk();
    desk.ok("chain v1.txt v2.txt v3.txt --author <i>Them --author Us --out all.html");
    let page = desk.text("all.html");
    let parts = ["Put in, and later taken out", "Key terms", "Clause by clause", "<article"];
    assert!(parts.map(|part| page.find(part).unwrap()).is_sorted());
    assert!(
        page.contains("Them, taken out by Us") && !page.contains("<i>") && !page.contains("<b>fax")
    );
}

#[test]
fn versions_of_any_format_give_a_word_file_that_is_the_same_at_any_thread_count() {
    let desk = desk();
    for (versions, first, last) in [
        ("old.docx new.pdf old.pdf new.docx", "thirty (30)", "sixty (60)"),
        ("old.docx new.docx old.docx new.pdf", "thirty (30)", "sixty (60)"),
        ("old.pdf new.docx old.pdf new.docx", "thirty (30)", "sixty (60)"),
        ("v1.txt v2.txt v3.txt", "30 days", "45 days"),
    ] {
        desk.ok(&format!("chain {versions} --out all.docx --out all.html"));
        desk.ok(&format!("chain {versions} --out again.docx --out again.html --jobs 1"));
        assert!(
            desk.read("all.docx") == desk.read("again.docx")
                && desk.read("all.html") == desk.read("again.html")
        );
        for (verb, words) in [("reject", first), ("accept", last)] {
            desk.ok(&format!("{verb} all.docx --out resolved.docx"));
            assert!(desk.ok("read resolved.docx").contains(words), "{versions}, {verb}");
        }
    }
}

#[test]
fn wrong_use_is_refused_and_writes_nothing() {
    let desk = desk();
    let before = desk.count();
    for (arguments, advice) in [
        ("v1.txt --out all.docx", "2 values required"),
        ("v1.txt v2.txt v3.txt --author Us --out all.docx", "each version after the first"),
        ("v1.txt v2.txt --out all.csv", ".docx, .pdf, .html or .json"),
        ("old.docx new.docx old.pdf --out new.docx", "overwrite an input"),
        ("v1.txt gone.txt v3.txt --out all.docx", "gone.txt"),
        (&format!("{}--out all.html --out all.docx", "v1.txt v2.txt ".repeat(17)), "at most 32"),
    ] {
        let ran = desk.run(&format!("chain {arguments}"));
        assert!(ran.code == 2 && ran.err.contains(advice), "{arguments}: {}", ran.err);
    }
    assert_eq!(desk.count(), before);
}

#[test]
fn a_value_outside_any_clause_is_named_by_its_paragraph() {
    let desk = Desk::new();
    desk.write("a.txt", "Hosting, for each site and each year, will cost $900.");
    desk.write("b.txt", "Hosting, for each site and each year, will cost $950.");
    desk.ok("chain a.txt b.txt --out all.html");
    let page = desk.text("all.html");
    let [start, end] = ["Key terms", "Clause by clause"].map(|title| page.find(title).unwrap());
    assert!(page[start..end].contains("Hosting"), "{}", &page[start..end]);
}
