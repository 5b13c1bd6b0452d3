//! A label that counts is renumbered. Words that only look like one are changed.

use onediff_model::Structure;

use crate::{compared, listed};

const CLAUSES: &str =
    "1. Fees are due monthly.\n1.1 Late fees bear interest.\n2. Data is secret.\n";

fn changed(old: &str, new: &str) -> Vec<String> {
    listed(&compared(&format!("{CLAUSES}{old}"), &format!("{CLAUSES}{new}")))
}

#[test]
fn a_label_that_belongs_to_no_count_is_a_value() {
    for (old, new, words) in [
        ("12.5", "10.5", "MW"),
        ("1.5", "2.5", "Years"),
        ("7.1", "9.1", "Acres"),
        ("(30)", "(10)", "Business Days"),
        ("J.", "M.", "Smith"),
        ("A.", "B.", "Smith"),
        ("Article 32", "Article 33", ""),
    ] {
        for before in ["", "Supply | "] {
            let [first, second] = [old, new].map(|label| format!("{before}{label} {words}"));
            assert_eq!(changed(&first, &second), [format!("{old} → {new}")]);
            assert_eq!(changed(&second, &first), [format!("{new} → {old}")]);
        }
    }
}

#[test]
fn labels_that_count_are_renumbered_in_any_style() {
    let items = ["Hosting is daily.", "Support is by telephone.", "Training takes a week."];
    let list = |labels: &[&str]| {
        let lines = labels.iter().zip(items).map(|(label, item)| format!("{label} {item}\n"));
        lines.collect::<String>()
    };
    for (old, new) in [
        (["(a)", "(b)", "(c)"], ["(h)", "(i)", "(j)"]),
        (["(i)", "(ii)", "(iii)"], ["(iv)", "(v)", "(vi)"]),
        (["3.0", "4.0", "5.0"], ["4.0", "5.0", "6.0"]),
        (["3.", "3.1", "4."], ["4.", "4.1", "5."]),
        (["3.", "5.", "9."], ["3.", "4.", "5."]),
        (["2.1", "2.4", "2.7"], ["3.1", "3.4", "3.7"]),
        (
            ["Section 101.", "Section 201.", "Section 301."],
            ["Section 201.", "Section 301.", "Section 401."],
        ),
        (["2.05", "2.10", "2.15"], ["2.10", "2.15", "2.20"]),
        (["G.", "H.", "J."], ["H.", "J.", "K."]),
        (["A.", "B.", "C."], ["B.", "C.", "D."]),
    ] {
        assert_eq!(changed(&list(&old), &list(&new)), [""; 0], "{new:?}");
    }
    let [first, second, third] = items;
    let (old, new) = (
        format!("2.1 (a) {first}\n(b) {third}"),
        format!("2.1 (a) {first}\n(b) {second}\n(c) {third}"),
    );
    assert_eq!(changed(&old, &new), [format!("→ {second}")]);
}

#[test]
fn a_dash_before_an_amount_or_a_lone_star_is_no_bullet() {
    for structure in [Structure::Stated, Structure::Inferred] {
        let count = |old: &str, new: &str| {
            let documents = onediff_model::Pair::new(old, new)
                .map(|text| std::sync::Arc::new(crate::document_as(structure, text)));
            listed(&onediff_compare::compare(documents, &Default::default())).len()
        };
        let (fee, rebate) = ("$10,000 base fee", "$2,000 adjustment");
        assert_eq!(count(&format!("{fee}\n– {rebate}"), &format!("{fee}\n{rebate}")), 1);
        assert_eq!(count("* Deposit\nSetup fee", "Deposit\n* Setup fee"), 2);
        assert_eq!(count("● Arbitration\nThe courts", "Arbitration\n● The courts"), 2);
        assert_eq!(count(&format!("– {fee}\n– {rebate}"), &format!("– {fee}\n{rebate}")), 1);
        assert_eq!(count(&format!("– {fee}\n– {rebate}"), &format!("{fee}\n{rebate}")), 0);
    }
}

#[test]
fn words_that_leave_the_last_limb_govern_them_all() {
    let limbs = "2.1 The Supplier is not liable for:\n(a) lost profits; or\n(b) lost data,";
    let [joined, parted] =
        [" ", "\n"].map(|border| format!("{limbs}{border}unless it was careless."));
    let detail = |old: &str, new: &str| {
        let comparison = compared(&format!("{CLAUSES}{old}"), &format!("{CLAUSES}{new}"));
        let substantive = comparison.changes().iter().filter(|change| change.substantive);
        substantive.filter_map(|change| change.detail.clone()).collect::<Vec<_>>()
    };
    assert_eq!(detail(&joined, &parted), ["now under 2.1, was under 2.1(b)"]);
    assert_eq!(detail(&parted, &joined), ["now under 2.1(b), was under 2.1"]);
    let unnumbered = |text: &str| text.replace("2.1 ", "");
    assert_eq!(listed(&compared(&unnumbered(&joined), &unnumbered(&parted))).len(), 1);
    let [whole, broken] =
        [" ", "\n"].map(|border| format!("{limbs} as named in the{border}order."));
    assert_eq!(detail(&broken, &whole), [""; 0]);
}

#[test]
fn a_merge_into_a_clause_counts_if_that_is_cited() {
    for (cited, count) in [("2.1", 1), ("1.1", 0)] {
        let [parted, joined] = ["\n2.2 ", " "].map(|border| {
            format!(
                "2.1 The Supplier keeps data safe.{border}It indemnifies the Customer.\n\
                3. The cap does not apply to clause {cited}."
            )
        });
        assert_eq!(changed(&parted, &joined).len(), count, "{cited}");
        assert_eq!(changed(&joined, &parted).len(), count, "{cited}");
    }
}

#[test]
fn the_clauses_of_a_deleted_heading_are_under_the_one_before() {
    let old = "2.1 The Supplier is liable for:\n(a) lost goods;\n\
        2.2 Nobody answers in any event as to:\n(a) wasted management time.";
    let new = "2.1 The Supplier is liable for:\n(a) lost goods;\n(b) wasted management time.";
    let comparison = compared(&format!("{CLAUSES}{old}"), &format!("{CLAUSES}{new}"));
    let last = comparison.changes().last().unwrap();
    assert!(last.substantive);
    assert_eq!(last.detail.as_deref(), Some("now under 2.1, was under 2.2"));
}
