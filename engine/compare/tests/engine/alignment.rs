//! Which blocks stand for each other.

use std::sync::Arc;

use onediff_compare::{Comparison, Settings, compare};
use onediff_model::{Builder, ChangeKind, DetailKind, Formatting, NodeKind, Pair, Structure};

use crate::{compare_with, compared, document, listed};

const A: &str = "The Supplier delivers each order to the address that the Buyer names in writing.";
const B: &str =
    "Risk of loss passes when the carrier unloads the last pallet at the warehouse gate.";
const C: &str =
    "Either party may end this agreement if the other becomes insolvent or stops trading.";
const D: &str =
    "Disputes go first to mediation, and then to the courts of the place of performance.";

fn lines(lines: &[&str]) -> String {
    lines.join("\n")
}

fn kinds(comparison: &Comparison) -> Vec<ChangeKind> {
    comparison.changes().iter().map(|change| change.kind).collect()
}

#[test]
fn an_edit_in_a_moved_clause_is_a_change_of_its_own() {
    let edited = A.replace("writing", "advance");
    let comparison = compared(&lines(&[A, B, C, D]), &lines(&[B, C, D, &edited]));
    assert_eq!(listed(&comparison), [format!("moved: {edited}"), "writing → advance".to_owned()]);
}

#[test]
fn clauses_edited_in_place_do_not_hide_one_that_was_edited_and_moved() {
    let version = |last: &str| {
        let pair = |site| {
            format!(
                "Site {site} opens.\nThe guard of site {site} locks each gate and door at {last}"
            )
        };
        (1..=12).map(pair).collect::<Vec<_>>().join("\n")
    };
    let edited = A.replace("writing", "advance");
    let comparison =
        compared(&lines(&[A, &version("dusk.")]), &lines(&[&version("noon."), &edited]));
    let mut expected = vec!["dusk → noon".to_owned(); 12];
    expected.extend([format!("moved: {edited}"), "writing → advance".to_owned()]);
    assert_eq!(listed(&comparison), expected);
}

#[test]
fn a_move_between_pages_never_ends_in_two_stories() {
    let in_body = {
        let mut builder = Builder::new(Structure::Inferred, Formatting::None);
        builder.paragraph(C);
        builder.paragraph(&format!("{A} {B}"));
        builder.finish()
    };
    for kind in [NodeKind::Stamp, NodeKind::Footer, NodeKind::Footnote] {
        let mut builder = Builder::new(Structure::Inferred, Formatting::None);
        builder.paragraph(C);
        for text in [A, B] {
            builder.story(kind, None, Vec::new());
            builder.paragraph(text);
        }
        let documents = [in_body.clone(), builder.finish()].map(Arc::new);
        for [old, new] in [[0, 1], [1, 0]] {
            let pair = Pair::new(documents[old].clone(), documents[new].clone());
            let comparison = compare(pair, &Settings::default());
            assert!(
                comparison.verification().passed && comparison.verification().fallback == 0,
                "{kind:?}"
            );
        }
    }
}

#[test]
fn a_short_clause_moves_with_a_new_value_in_it() {
    let [old, new] = ["$900", "two hundred and fifty thousand dollars"]
        .map(|fee| format!("The deposit for each order is {fee}."));
    let changes = listed(&compared(&lines(&[&old, B, C, D]), &lines(&[B, C, D, &new])));
    assert_eq!(
        changes,
        [format!("moved: {new}"), "$900 → two hundred and fifty thousand dollars".to_owned()]
    );
}

#[test]
fn short_text_is_never_a_move() {
    let comparison = compared(&lines(&["Not used.", A, B]), &lines(&[A, B, "Not used."]));
    assert_eq!(listed(&comparison), ["Not used. →", "→ Not used."]);
}

#[test]
fn splits_and_merges_of_several_paragraphs_change_no_words() {
    let (whole, parts) = (lines(&[&[A, B, C].join(" "), D]), lines(&[A, B, C, D]));
    assert_eq!(kinds(&compared(&whole, &parts)), [ChangeKind::Split; 2]);
    assert_eq!(kinds(&compared(&parts, &whole)), [ChangeKind::Merge; 2]);
    assert!(listed(&compared(&whole, &parts)).is_empty());
}

#[test]
fn paragraphs_that_lost_sentences_as_they_were_merged_keep_the_rest() {
    let (first, second) = (
        "Samples remain our property until somebody has returned every crate.",
        "Invoices quote our number.",
    );
    let old = lines(&[&format!("{A} {B} {first} {first}"), &format!("{C} {D} {second} {first}")]);
    let changes = listed(&compared(&old, &[A, B, C, D].join(" ")));
    assert!(
        changes.iter().all(|change| change.ends_with('→') && !change.contains("Disputes")),
        "{changes:?}"
    );
}

#[test]
fn a_short_paragraph_is_kept_when_much_is_added_to_it() {
    let comparison = compared(
        &lines(&[A, "In perpetuity.", B]),
        &lines(&[A, &format!("In perpetuity. {C} {D}"), B]),
    );
    assert_eq!(listed(&comparison), [format!("→ {C} {D}")]);
}

#[test]
fn boilerplate_stays_with_its_neighbours() {
    let old = lines(&[A, "Reserved.", B, "Reserved.", C, "Reserved.", D]);
    let comparison = compared(&old, &lines(&[A, "Reserved.", B, C, "Reserved.", D]));
    assert_eq!(listed(&comparison), ["Reserved. →"]);
    assert_eq!(comparison.changes()[0].spans.old.start, old.find(B).unwrap() + B.len() + 1);
}

#[test]
fn rows_and_columns_are_inserted_and_deleted_whole() {
    let table = "Item | Price\nBolts | $10\nNuts | $12";
    for (new, changes) in [
        ("Item | Price\nBolts | $10\nWashers | $3\nNuts | $12", &["→ Washers", "→ $3"][..]),
        ("Item | Unit | Price\nBolts | box | $10\nNuts | bag | $12", &["→ Unit", "→ box", "→ bag"]),
        ("Item | Price\nNuts | $14", &["Bolts →", "$10 →", "$12 → $14"]),
    ] {
        assert_eq!(listed(&compared(table, new)), changes);
    }
}

#[test]
fn a_row_is_known_by_its_first_cell() {
    let new = format!("Name | Buyer\nDelivery | {A}\nRisk | {B}\nNotes | {C}");
    let changes = listed(&compared("Name | Buyer\nDelivery |\nRisk |", &new));
    assert_eq!(
        changes,
        [format!("→ {A}"), format!("→ {B}"), "→ Notes".to_owned(), format!("→ {C}")]
    );
}

#[test]
fn unrelated_documents_get_a_warning() {
    let text = |word: &str| (0..200).map(|n| format!("{word}{n} ")).collect::<String>();
    assert_eq!(compared(&text("alpha"), &text("omega")).warnings()[0].code, "compare.unrelated");
    assert!(compared(&text("alpha"), &(text("alpha") + "more")).warnings().is_empty());
}

#[test]
fn a_caller_can_pin_and_unpin_blocks() {
    let second = |text: &str| document(text).blocks()[1];
    let (old, new) = (lines(&[A, B, D]), lines(&[A, C, D]));
    assert_eq!(kinds(&compared(&old, &new)), [ChangeKind::Delete, ChangeKind::Insert]);
    let pinned = Settings::default().pin(second(&old), second(&new));
    assert_eq!(kinds(&compare_with(&old, &new, &pinned)), [ChangeKind::Replace]);

    let new = old.replace("pallet", "crate");
    let unpinned = Settings::default().unpin(second(&old), second(&new));
    assert_eq!(
        kinds(&compare_with(&old, &new, &unpinned)),
        [ChangeKind::Delete, ChangeKind::Insert]
    );
}

#[test]
fn a_sentence_added_to_a_very_short_paragraph_is_one_insertion() {
    let added = "Each guarantor publishes a quarterly statement until the bond is released.";
    for short in ["Fees.", "Be brief.", "Term:"] {
        let [old, new] = [short, &format!("{short} {added}")]
            .map(|line| format!("Scope of work\n{line}\nNotices"));
        assert_eq!(listed(&compared(&old, &new)), [format!("→ {added}")], "{short}");
        assert_eq!(listed(&compared(&new, &old)), [format!("{added} →")], "{short}");
    }
}

#[test]
fn a_short_row_in_the_place_of_another_is_that_row_reworded() {
    let form = |caption: &str| format!("Signature of the director|\n{caption}|\nDate of signing|");
    assert_eq!(
        listed(&compared(&form("Print Name"), &form("Signatory"))),
        ["Print Name → Signatory"]
    );
}

#[test]
fn a_word_that_changed_under_capitals_stands_out() {
    let loud = C.to_uppercase().replace("INSOLVENT", "BANKRUPT");
    let (quiet, loud) = (lines(&[A, C, B]), lines(&[A, &loud, B]));
    for (old, new, word) in
        [(&quiet, &loud, "insolvent → BANKRUPT"), (&loud, &quiet, "BANKRUPT → insolvent")]
    {
        let comparison = compared(old, new);
        assert_eq!(listed(&comparison), [word]);
        let minor = comparison.changes().iter().filter(|change| !change.substantive);
        assert!(minor.map(|change| change.detail_kind).eq([Some(DetailKind::Capitals); 2]));
    }
}

#[test]
fn a_capital_that_makes_a_term_is_substantive_beside_capitals() {
    let old = "It covers the services and it support. No warranty is given.";
    let new = "It covers the Services and IT support. NO WARRANTY IS GIVEN.";
    assert_eq!(listed(&compared(old, new)), ["services → Services", "it → IT"]);
}

#[test]
fn a_row_that_gave_way_to_another_is_no_rise_in_price() {
    let table =
        |row: &str| format!("No. | Service | Fee\n1 | Cleaning | $100\n{row}\n3 | Parking | $50");
    let old = table("2 | Catering | $400");
    let changes = listed(&compared(&old, &table("2 | Security | $900")));
    assert!(
        changes.contains(&"$400 →".to_owned()) && changes.contains(&"→ $900".to_owned()),
        "{changes:?}"
    );
    assert_eq!(listed(&compared(&old, &table("2 | Security | $400"))), ["Catering → Security"]);
    assert_eq!(
        listed(&compared(&old, &table("2 | Catering staff | $900"))),
        ["→ staff", "$400 → $900"]
    );
}

#[test]
fn a_split_before_a_letter_in_the_text_changes_no_words() {
    let whole = "(b) keep the barrels dry at all times; (c) insure them against fire and flood.";
    let parts = whole.replace("; ", ";\n");
    for (old, new, kind) in
        [(whole, &*parts, ChangeKind::Split), (&parts, whole, ChangeKind::Merge)]
    {
        let comparison = compared(old, new);
        assert_eq!((kinds(&comparison), listed(&comparison)), (vec![kind], vec![]));
    }
}

#[test]
fn the_halves_of_a_paragraph_are_kept_when_others_come_between() {
    let changes = listed(&compared(&format!("{A} {B}"), &lines(&[A, C, D, B])));
    assert_eq!(changes, [format!("→ {C}"), format!("→ {D}")]);
}

#[test]
fn paragraphs_that_open_alike_are_versions_of_each_other() {
    let opening = "Before the first delivery of each calendar year,";
    let old = lines(&[
        A,
        &format!(
            "{opening} nobody pays anything whatsoever towards insurance premiums or storage."
        ),
        B,
    ]);
    let new = lines(&[
        A,
        C,
        &format!("{opening} {D} Samples remain our property until every crate is back."),
        B,
    ]);
    assert!(listed(&compared(&old, &new)).iter().all(|change| !change.contains("calendar")));
}

#[test]
fn a_few_shared_characters_make_no_split() {
    let kept = "料金の引上げは改定ごとに二割までとする。意見が対立したときは、名古屋の司法機関のみが管轄権を有する。";
    let old = format!("{kept}機密が漏れたときは、発見した者が警告を発する義務を負う。");
    let new = format!("{kept}\n受託者は、報告された資材の不具合を是正する義務を負う。");
    let comparison = compared(&old, &new);
    assert!(
        comparison.changes().iter().all(|change| change.kind != onediff_model::ChangeKind::Split)
    );
    assert_eq!(listed(&comparison).len(), 2);
}

#[test]
fn a_row_keeps_its_name_when_its_period_changes_unit() {
    let table = |times: [&str; 3]| {
        format!(
            "Priority | Response\nHigh | {}\nMedium | {}\nLow | {}",
            times[0], times[1], times[2]
        )
    };
    let (old, new) = (table(["1 hour", "4 hours", "1 day"]), table(["4 hours", "1 day", "2 days"]));
    assert_eq!(
        listed(&compared(&old, &new)),
        ["1 hour → 4 hours", "4 hours → 1 day", "1 day → 2 days"]
    );
}

#[test]
fn a_column_goes_by_its_heading_though_its_figures_moved_on() {
    let old = "Item | Year 1 | Year 2\nBolts | $10 | $12\nNuts | $20 | $24";
    let new = "Item | Year 1 | Year 2\nBolts | $8 | $10\nNuts | $16 | $20";
    assert_eq!(listed(&compared(old, new)), ["$10 → $8", "$12 → $10", "$20 → $16", "$24 → $20"]);
    let later = "Item | Year 2 | Year 3\nBolts | $12 | $15\nNuts | $24 | $30";
    assert_eq!(
        listed(&compared(old, later)),
        ["Year 1 →", "→ Year 3", "$10 →", "→ $15", "$20 →", "→ $30"]
    );
}

#[test]
fn a_sentence_that_was_reworded_where_it_stands_is_no_move() {
    let old = format!("{A} The Buyer bears all tax on each order. {B}");
    let new = format!("{A} All tax on each order the Buyer bears. {B}");
    assert!(!kinds(&compared(&old, &new)).contains(&ChangeKind::Move));
}
