//! Several reviewers' copies of one original.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use onediff_compare::{Combination, CombinedEdit, Variant, combine};
use onediff_model::MARK;

use crate::compared;

const CLAUSES: [&str; 4] = [
    "The Supplier shall deliver the Goods to the warehouse named in the order.",
    "The Customer shall pay each invoice within 30 days of its receipt.",
    "Either party may end this agreement by giving written notice to the other.",
    "This agreement is governed by the law of England and Wales and no other.",
];

fn combined(original: &str, copies: &[String]) -> Combination {
    let reviews = copies
        .iter()
        .zip('A'..)
        .map(|(copy, name)| (name.to_string(), Arc::new(compared(original, copy))));
    let combination = combine(reviews.collect()).unwrap();
    assert_eq!((combination.verification().passed, combination.verification().fallback), (true, 0));
    combination
}

/// Each conflict's variants, when each reviewer makes one replacement in [`CLAUSES`].
fn variants(edits: &[(&str, &str)]) -> Vec<Vec<String>> {
    let original = CLAUSES.join("\n") + "\n";
    let combination = combined(
        &original,
        &edits.iter().map(|(from, to)| original.replace(from, to)).collect::<Vec<_>>(),
    );
    let line = |variant: &Variant| {
        format!("{}: {variant}", combination.credit(variant.reviewers.iter().copied()))
    };
    combination
        .conflicts()
        .iter()
        .map(|conflict| conflict.variants.iter().map(line).collect())
        .collect()
}

#[test]
fn different_values_at_one_place_conflict_and_equal_ones_do_not() {
    assert_eq!(
        variants(&[("30", "60"), ("30", "45"), ("30", "60")]),
        [["A, C: “60 days”", "B: “45 days”"]]
    );
    assert!(variants(&[("30", "60"), ("30", "60")]).is_empty());
    assert!(variants(&[("30", "60"), ("receipt", "date")]).is_empty());
}

#[test]
fn any_edit_of_a_deleted_paragraph_conflicts_and_a_paragraph_beside_it_does_not() {
    let deleted = (&*format!("{}\n", CLAUSES[1]), "");
    let found = variants(&[deleted, ("receipt.", "receipt. Interest runs from then.")]);
    assert_eq!(
        found,
        [["A: deleted".to_owned(), format!("B: “{} Interest runs from then.”", CLAUSES[1])]]
    );
    assert!(
        variants(&[deleted, ("receipt.", "receipt.\nRisk passes when the lorry is unloaded.")])
            .is_empty()
    );
}

#[test]
fn a_variant_of_a_long_paragraph_is_quoted_around_its_edit() {
    let long = CLAUSES.join(" ");
    let combination = combined(
        &format!("Terms\n{long}"),
        &["Terms".to_owned(), format!("Terms\n{}", long.replace("Wales", "Scotland"))],
    );
    let variant = &combination.conflicts()[0].variants[1];
    assert_eq!(variant.text, long.replace("Wales", "Scotland"));
    let quoted = variant.to_string();
    assert!(
        quoted.contains('…')
            && quoted.contains("England and Scotland")
            && quoted.len() < long.len() / 2,
        "{quoted}"
    );
}

#[test]
fn insertions_at_one_point_conflict_unless_one_reviewer_made_both() {
    let [first, second] = ["Risk passes upon unloading.", "Title passes upon settlement."]
        .map(|new| format!("receipt.\n{new}"));
    assert_eq!(variants(&[("receipt.", &first), ("receipt.", &second)]).len(), 1);
    assert!(
        variants(&[
            ("receipt.", &first),
            ("receipt.", &format!("{first}\nTitle passes upon settlement."))
        ])
        .is_empty()
    );
}

#[test]
fn an_edit_of_a_clause_that_another_moved_conflicts() {
    let moved = [CLAUSES[1], CLAUSES[2], CLAUSES[3], CLAUSES[0]].join("\n");
    let found = variants(&[(&CLAUSES.join("\n"), &moved), ("warehouse", "depot")]);
    assert!(found[0][0].ends_with("(moved)") && found[0][1].contains("depot"), "{found:?}");
}

#[test]
fn filling_an_empty_cell_of_a_deleted_row_conflicts() {
    let table = |rows: &str| {
        format!("Service | Fee\nHosting of the site | 100\n{rows}Travel at cost | 300")
    };
    let combination = combined(
        &table("Training for staff |\n"),
        &[table(""), table("Training for staff | 200\n")],
    );
    assert_eq!(combination.conflicts().len(), 1);
}

#[test]
fn rows_that_two_reviewers_number_differently_conflict() {
    let table = |clauses: &[&str]| {
        let rows =
            clauses.iter().zip(1..).map(|(clause, number)| format!("{number}. | {clause}\n"));
        rows.collect::<String>()
    };
    let longer = [&["Risk passes when the lorry is unloaded."], &CLAUSES[..]].concat();
    let combination = combined(&table(&CLAUSES), &[table(&longer), table(&CLAUSES[1..])]);
    assert_eq!(combination.conflicts().len(), 4);
}

#[test]
fn renumbering_is_no_conflict_but_typed_numbers_get_a_warning() {
    let numbered = |clauses: &[&str]| {
        clauses
            .iter()
            .zip(1..)
            .map(|(clause, number)| format!("{number}. {clause}\n"))
            .collect::<String>()
    };
    let longer = [&["Risk passes when the lorry is unloaded."], &CLAUSES[..]].concat();
    let combination = combined(
        &numbered(&CLAUSES),
        &[numbered(&longer), numbered(&[CLAUSES[0], CLAUSES[2], CLAUSES[3]])],
    );
    assert_eq!(combination.conflicts(), []);
    assert_eq!(combination.warnings()[0].code, "combine.numbering");
}

#[test]
fn comparisons_of_different_originals_do_not_combine() {
    let reviews =
        ["One", "Two"].map(|original| (original.to_owned(), Arc::new(compared(original, "Three"))));
    assert!(combine(reviews.into()).is_none());
}

/// What a reviewer does to one clause: 0 deletes it, 1 and 2 set its period, 3 and 4 its amount.
type Act = u8;

fn clause(subject: &str, act: Option<Act>) -> String {
    let (days, amount) = match act {
        Some(0) => return String::new(),
        Some(act @ 1..3) => (30 + 15 * u32::from(act), 500),
        Some(act) => (30, 1000 * u32::from(act)),
        None => (30, 500),
    };
    format!("{subject} within {days} days, and the charge for that is ${amount} in all.\n")
}

#[test]
fn random_reviewers_get_exactly_the_planted_credits_and_conflicts() {
    let words: Vec<&str> =
        "audit books cargo depot export freight goods harbour import jetty keys ledger manuals notices \
        orders permits quotas records samples tools units vessels wares yards"
            .split(' ')
            .collect();
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let subject = |_| {
            format!(
                "Provide {}",
                (0..9).map(|_| words[random.usize(..words.len())]).collect::<Vec<_>>().join(" ")
            )
        };
        let subjects: Vec<String> = (0..6).map(subject).collect();
        let plans: Vec<BTreeMap<usize, Act>> = (0..=seed % 4)
            .map(|_| (0..random.u8(1..4)).map(|_| (random.usize(..6), random.u8(..5))).collect())
            .collect();
        let text = |plan: &BTreeMap<usize, Act>| {
            subjects
                .iter()
                .enumerate()
                .map(|(at, own)| clause(own, plan.get(&at).copied()))
                .collect::<String>()
        };
        let combination =
            combined(&text(&BTreeMap::new()), &plans.iter().map(text).collect::<Vec<_>>());

        let mut planted: BTreeMap<(usize, Act), Vec<usize>> = BTreeMap::new();
        for (reviewer, plan) in plans.iter().enumerate() {
            plan.iter()
                .for_each(|(&at, &act)| planted.entry((at, act)).or_default().push(reviewer));
        }
        let clashes = |&(at, act): &(usize, Act)| {
            planted.keys().any(|&(other_at, other)| {
                other_at == at
                    && other != act
                    && (act == 0 || other == 0 || (act < 3) == (other < 3))
            })
        };
        let expected: BTreeSet<_> = planted
            .iter()
            .map(|(edit, reviewers)| (edit.0, reviewers.clone(), clashes(edit)))
            .collect();
        let clause_of = |edit: &CombinedEdit| {
            combination.original().text()[..edit.span.start].matches(MARK).count()
        };
        let found = combination
            .edits()
            .iter()
            .map(|edit| (clause_of(edit), edit.reviewers().collect(), edit.conflict.is_some()));
        assert_eq!(found.collect::<BTreeSet<_>>(), expected, "seed {seed}");
    }
}

#[test]
fn a_clause_rewritten_from_scratch_conflicts_with_its_deletion_and_with_another_rewrite() {
    let (ours, theirs) = (
        "Risk passes when a lorry has been unloaded.",
        "Interest accrues monthly at base rate plus two.",
    );
    let (deleted, [first, second]) =
        ((&*format!("{}\n", CLAUSES[1]), ""), [ours, theirs].map(|new| (CLAUSES[1], new)));
    assert_eq!(variants(&[deleted, first]), [["A: deleted".to_owned(), format!("B: “{ours}”")]]);
    assert_eq!(variants(&[first, second]), [[format!("A: “{ours}”"), format!("B: “{theirs}”")]]);
    assert!(variants(&[first, first]).is_empty());
}
