//! The second round of a negotiation, in which our own draft has revisions pending.

use onediff::{FindingKind, Options, Side, compare_bytes};

use crate::word::{block, docx, run};

const US: &str = r#"w:author="Us" w:date="2027-03-01T09:00:00Z""#;
const THEM: &str = r#"w:author="Them" w:date="2027-03-04T16:00:00Z""#;
const SCRUBBED: &str = r#"w:author="Author""#;

fn inserted(stamp: &str, content: &str) -> String {
    format!(r#"<w:ins w:id="1" {stamp}>{content}</w:ins>"#)
}

fn deleted(stamp: &str, text: &str) -> String {
    format!(
        r#"<w:del w:id="2" {stamp}><w:r><w:delText xml:space="preserve">{text}</w:delText></w:r></w:del>"#
    )
}

/// Two sentences, with `first` and `second` before their full stops.
fn draft(first: &str, second: &str) -> Vec<u8> {
    let sentence = |opening: &str, end: &str| block("", &[&run(opening), end, &run(".")].concat());
    docx(
        &(sentence("The Keeper stores the barrels", first)
            + &sentence("The Owner pays each month", second)),
    )
}

/// Each untracked change as `old→new`.
fn untracked(old: &[u8], new: &[u8]) -> Vec<String> {
    let redline = compare_bytes(old, new, &Options::default()).unwrap();
    let findings =
        redline.findings().iter().filter(|finding| finding.kind == FindingKind::UntrackedChange);
    let changes = findings.map(|finding| &redline.changes()[finding.changes[0]]);
    changes.map(|change| format!("{}→{}", change.text(Side::Old), change.text(Side::New))).collect()
}

#[test]
fn a_pending_insertion_may_be_kept_accepted_or_struck_but_not_altered_or_dropped() {
    let ours = inserted(US, &run(" in a dry cellar"));
    let theirs = inserted(THEM, &run(" on demand"));
    let struck = inserted(US, &[run(" in a "), deleted(THEM, "dry "), run("cellar")].concat());
    for (first, second, expected) in [
        (ours.clone(), theirs.clone(), &[][..]),
        (run(" in a dry cellar"), theirs.clone(), &[]),
        (struck, theirs.clone(), &[]),
        (inserted(US, &run(" in a damp cellar")), theirs.clone(), &["dry→damp"]),
        (String::new(), theirs, &["in a dry cellar→"]),
        (String::new(), run(" on demand"), &["in a dry cellar→"]),
    ] {
        assert_eq!(untracked(&draft(&ours, ""), &draft(&first, &second)), expected, "{first}");
    }
}

#[test]
fn a_pending_deletion_may_not_come_back_unseen() {
    let new = draft(&run(" at its own risk"), &inserted(THEM, &run(" on demand")));
    assert_eq!(untracked(&draft(&deleted(US, " at its own risk"), ""), &new), ["→at its own risk"]);
}

#[test]
fn two_authors_with_one_date_are_two_rounds_unless_the_words_are_the_same() {
    let old = draft(&inserted(US, &run(" in a dry cellar")), "");
    let other = US.replace("Us", "Them");
    let dropped = draft("", &inserted(&other, &run(" on demand")));
    assert_eq!(untracked(&old, &dropped), ["in a dry cellar→"]);
    let renamed =
        draft(&inserted(&other, &run(" in a dry cellar")), &inserted(THEM, &run(" on demand")));
    assert_eq!(untracked(&old, &renamed), [""; 0]);
}

#[test]
fn rounds_that_were_scrubbed_of_names_give_no_false_finding() {
    let ours = inserted(SCRUBBED, &run(" in a dry cellar"));
    let new = draft(&ours, &inserted(SCRUBBED, &run(" on demand")));
    assert_eq!(untracked(&draft(&ours, ""), &new), [""; 0]);
}
