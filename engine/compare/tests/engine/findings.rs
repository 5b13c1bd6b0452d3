//! Cascades, renames, and what the changes broke.

use onediff_model::FindingKind::*;
use onediff_model::{FindingKind, Side};

use crate::{compared, listed};

const DEFINITION: &str = "“Goods” means the items that are listed in an order.";
const DELIVERY: &str = "Delivery. The Supplier delivers the Goods to the named address.";
const PAYMENT: &str = "Payment. The Buyer pays each invoice within thirty (30) days.";
const AUDIT: &str = "Audit. An independent accountant may inspect the books once a year.";

fn contract(clauses: &[&str], closing: &str) -> String {
    let numbered = clauses.iter().zip(1..).map(|(clause, number)| format!("{number}. {clause}\n"));
    numbered.collect::<String>() + closing
}

fn found(old: &str, new: &str) -> Vec<FindingKind> {
    compared(old, new).findings().iter().map(|finding| finding.kind).collect()
}

#[test]
fn references_that_follow_a_renumbering_are_one_cascade() {
    for (old, new) in [
        ("Section 3 survives.", "Section 4 survives."),
        ("Sections 2 and 3 survive.", "Sections 3 and 4 survive."),
        ("Clauses 2 to 3 survive.", "Clauses 3 to 4 survive."),
    ] {
        let old = contract(&[DEFINITION, DELIVERY, PAYMENT], old);
        let comparison = compared(&old, &contract(&[DEFINITION, AUDIT, DELIVERY, PAYMENT], new));
        assert_eq!(listed(&comparison), [format!("→ {AUDIT}")]);
        assert_eq!(comparison.groups()[0].changes.len(), comparison.changes().len() - 1);
        assert_eq!(comparison.findings(), []);
    }
}

#[test]
fn a_bare_clause_number_follows_its_clause() {
    let old = format!("1.1 {DELIVERY}\n1.2 {PAYMENT}\nInterest runs as set out in 1.2 above.");
    let new = format!(
        "1.1 {DELIVERY}\n1.2 {AUDIT}\n1.3 {PAYMENT}\nInterest runs as set out in 1.3 above."
    );
    assert_eq!(listed(&compared(&old, &new)), [format!("→ {AUDIT}")]);
}

#[test]
fn a_bare_list_that_opens_with_a_clause_cites_throughout() {
    let text = |last: &str| {
        format!("1.1 {DELIVERY}\n1.2 {PAYMENT}\nIt ends as set out in 1.1, 1.2 and {last}.")
    };
    let comparison = compared(&text("1.7"), &text("1.6"));
    assert_eq!(comparison.changes()[0].value_type, Some(onediff_model::ValueType::Reference));
}

#[test]
fn a_reference_left_behind_is_stale_unless_it_is_not_ours_or_was_wrong_before() {
    for (closing, findings) in [
        ("Section 3 survives.", &[StaleReference][..]),
        ("Section 3 (Payment) survives.", &[StaleReference]),
        ("Section 1 survives.", &[]),
        ("Section 3 of the Companies Act applies.", &[]),
        ("Article 3 GDPR applies.", &[]),
        ("Section 3 (Terms of delivery) survives, and Section 3 binds successors.", &[]),
    ] {
        let old = contract(&[DEFINITION, DELIVERY, PAYMENT], closing);
        assert_eq!(
            found(&old, &contract(&[DEFINITION, AUDIT, DELIVERY, PAYMENT], closing)),
            findings,
            "{closing}"
        );
    }
}

#[test]
fn a_deleted_clause_that_is_still_cited_is_broken_even_if_another_took_its_number() {
    let old = contract(&[DEFINITION, PAYMENT, DELIVERY], "Section 2 survives.");
    let comparison = compared(&old, &contract(&[DEFINITION, DELIVERY], "Section 2 survives."));
    let [finding] = comparison.findings() else { panic!("{:?}", comparison.findings()) };
    assert_eq!(finding.kind, BrokenReference);
    assert!(finding.message.starts_with("Clause 2 (Payment) was deleted"), "{}", finding.message);
}

#[test]
fn a_label_on_a_line_of_its_own_goes_with_the_text_under_it() {
    let old = format!(
        "Article 1.\n\n{DELIVERY}\nArticle 2.\n\n{PAYMENT}\nArticle 3.\nArticle 2 survives."
    );
    assert_eq!(found(&old, &old.replace("2.\n\n", "2.\n").replace("1.\n", "1.\n\n\n")), []);
}

#[test]
fn a_rename_takes_in_plurals_and_possessives_and_warns_of_what_it_left() {
    let old = "“Vendor” means the seller.\nThe Vendor's staff are trained.\nAll Vendors are insured.\nThe Vendor delivers.";
    let comparison = compared(old, &old.replace("Vendor", "Supplier"));
    assert_eq!((comparison.groups()[0].changes.len(), comparison.findings().len()), (4, 0));
    assert_eq!(found(old, &old.replacen("Vendor", "Supplier", 3)), [IncompleteRename]);
}

#[test]
fn a_term_in_use_needs_its_definition() {
    assert_eq!(found(&lines(DEFINITION, DELIVERY), DELIVERY), [UndefinedTerm]);
    assert_eq!(found(&lines(DEFINITION, PAYMENT), PAYMENT), []);
}

#[test]
fn the_same_word_in_another_sense_is_no_use_of_a_term() {
    for rest in [
        "It pays the Goods and Services Tax.",
        "Goods of others stay out.",
        "It ships no Non-Goods.",
    ] {
        assert_eq!(found(&lines(DEFINITION, rest), rest), [], "{rest}");
        let old = lines(DEFINITION, DELIVERY);
        assert_eq!(
            found(&lines(&old, rest), &lines(&old.replace("Goods", "Products"), rest)),
            [],
            "{rest}"
        );
    }
}

fn lines(first: &str, second: &str) -> String {
    format!("{first}\n{second}")
}

#[test]
fn words_and_figures_must_agree_unless_they_never_did() {
    let wrong = PAYMENT.replace("(30)", "(60)");
    assert_eq!(found(PAYMENT, &wrong), [WordsFiguresMismatch]);
    let change = crate::compared(PAYMENT, &wrong).changes()[0].clone();
    assert_eq!(change.new.unwrap().value.as_deref(), Some("60 d"));
    assert_eq!(found(&wrong, &wrong.replace("Buyer", "Customer")), []);
}

#[test]
fn only_what_was_not_tracked_is_an_untracked_change() {
    let old = lines(DELIVERY, PAYMENT);
    let silent = old.replace("named", "nearest");
    let mut comparison = compared(&old, &silent.replace("each", "every"));
    comparison.audit(&compared(&old, &silent), None);
    let [finding] = comparison.findings() else { panic!("{:?}", comparison.findings()) };
    assert_eq!(
        (finding.kind, comparison.changes()[finding.changes[0]].text(Side::New)),
        (UntrackedChange, "nearest")
    );
}

#[test]
fn a_list_of_references_that_all_go_up_by_one_keeps_its_places() {
    for between in [[", ", ", "], [", ", " and "], [" or ", " or "]] {
        let closing = |first: u8| {
            format!("Sections {first}{}{}{}{} apply.", between[0], first + 1, between[1], first + 2)
        };
        let old = contract(&[DEFINITION, DELIVERY, PAYMENT], &closing(1));
        let comparison =
            compared(&old, &contract(&[AUDIT, DEFINITION, DELIVERY, PAYMENT], &closing(2)));
        assert_eq!(listed(&comparison), [format!("→ {AUDIT}")]);
    }
}

#[test]
fn new_text_is_checked_for_targets_terms_and_days() {
    let old = contract(&[DEFINITION, DELIVERY, PAYMENT], "Section 2 survives.");
    for (added, findings) in [
        ("as Section 7 requires", &[MissingTarget][..]),
        ("as Section 3.4 requires", &[MissingTarget]),
        ("as Section 3 requires", &[]),
        ("as Section 409 requires", &[]),
        ("as Section 7 of the Lease requires", &[]),
        ("as Section 7 of its handbook requires", &[]),
        ("with a Section 25 notice", &[]),
        ("and keeps Article 30 records", &[]),
        ("under ISO 9001, Section 8.4", &[]),
        ("for a sum (Haulage Fee), and bills the Haulage Fee", &[]),
        ("for one million dollars (£790,000)", &[]),
        ("in phase one (2027)", &[]),
        ("under the Lease Agreement. Section 7 applies", &[]),
        ("as the former Section 7 required", &[]),
        ("in one way of two (1) by van or (2) by rail", &[]),
        ("and bills the Harrowgate Business Account", &[]),
        ("and pays to sort code 30-02-27", &[]),
        ("on the Delivery Date", &[NeverDefined]),
        ("with the Goods", &[]),
        ("at the Federal Reserve Bank", &[]),
        ("in the North Sea", &[]),
        ("by 29 February 2027", &[ImpossibleDate]),
        ("by April 31", &[ImpossibleDate]),
        ("by 31/13/2027", &[ImpossibleDate]),
        ("by 29 February 2028", &[]),
    ] {
        let new = old.replace("named address", &format!("named address {added}"));
        assert_eq!(found(&old, &new), findings, "{added}");
    }
}

#[test]
fn a_total_must_stay_the_sum_that_it_was() {
    let down =
        "Item | Sum\nPaint | $400\nLabour | $900\nSubtotal | $1,300\nTax | $130\nTotal | $1,430";
    let years = "Item | 2027\nPaint | 5\nLabour | 6\nTotal | 11";
    let shares = "Owner | Share\nAsh | 50%\nElm | 50%\nTotal | 100%";
    let across = "Year | Spring | Autumn | Total\nFirst | 10 | 20 | 30\nSecond | 5 | 6 | 11";
    for (old, new, count) in [
        (down, down.replace("$900", "$950"), 1),
        (down, down.replace("$130", "$140"), 1),
        (down, down.replace("Labour", "Brushes | $20\nLabour"), 1),
        (down, down.replace("$130", "$140").replace("$1,430", "$1,440"), 0),
        (down, down.replace("Tax", "Less rebate | $30\nTax").replace("$1,430", "$1,400"), 0),
        (down, down.replace("Tax", "Waiver | 10%\nTax").replace("$1,430", "$1,300"), 0),
        (years, years.replace("| 6", "| 7"), 1),
        (
            shares,
            "Owner | Share\nAsh | 33.33%\nElm | 33.33%\nOak | 33.33%\nTotal | 100%".to_owned(),
            0,
        ),
        (across, across.replace("| 6 |", "| 7 |"), 1),
        (&down.replace("$1,430", "$1,500"), down.replace("$1,430", "$1,600"), 0),
    ] {
        assert_eq!(found(old, &new), vec![TotalMismatch; count], "{new}");
    }
}

#[test]
fn a_clause_that_was_reworded_in_its_place_is_not_deleted() {
    let text = |second: &str| {
        contract(&[DEFINITION, second, PAYMENT], "Requests go to the address in Section 2.")
    };
    let old = text(
        "Send all requests for total productions to the local office, which hands them on for processing",
    );
    assert_eq!(
        found(
            &old,
            &text(
                "Productions need requests by e-mail, whichever central office does their processing."
            )
        ),
        []
    );
}

#[test]
fn many_untracked_changes_are_one_finding() {
    let text = |word: &str| {
        (0..30)
            .map(|line| format!("Crate number {line} holds {word}{line} for the winter.\n"))
            .collect::<String>()
    };
    let mut comparison = compared(&text("apples"), &text("pears"));
    comparison.audit(&comparison.clone(), None);
    let [finding] = comparison.findings() else { panic!("{:?}", comparison.findings()) };
    assert_eq!((finding.kind, finding.changes.len()), (UntrackedChange, 30));
}

#[test]
fn a_definition_in_other_words_is_not_lost() {
    let uses = "Each Affiliate may order.";
    let old = format!("“Affiliate” means a company under common control.\n{uses}");
    assert_eq!(
        found(&old, &format!("An Affiliate is any company under common control.\n{uses}")),
        []
    );
    assert_eq!(found(&old, uses), [UndefinedTerm]);
}

#[test]
fn a_range_that_takes_in_another_clause_is_substantive() {
    let old = contract(&[DEFINITION, DELIVERY, PAYMENT], "Clauses 2 to 3 survive.");
    let new = contract(&[DEFINITION, DELIVERY, AUDIT, PAYMENT], "Clauses 2 to 4 survive.");
    for (old, new) in [(&old, &new), (&new, &old)] {
        let comparison = compared(old, new);
        let end = comparison.changes().last().unwrap();
        assert!(end.substantive);
        assert_eq!(end.detail.as_deref(), Some("the range takes in other clauses than before"));
    }
}

#[test]
fn a_list_whose_clauses_only_changed_places_is_not_stale() {
    for (closing, is_stale) in [("Sections 2 and 3 survive.", false), ("Section 3 survives.", true)]
    {
        let old = contract(&[DEFINITION, DELIVERY, PAYMENT, AUDIT], closing);
        let new = contract(&[DEFINITION, PAYMENT, DELIVERY, AUDIT], closing);
        assert_eq!(found(&old, &new).contains(&StaleReference), is_stale, "{closing}");
    }
}

#[test]
fn a_cited_clause_with_all_new_words_is_replaced_and_one_with_a_note_is_deleted() {
    let text = |second: &str| contract(&[DEFINITION, second, DELIVERY], "Section 2 survives.");
    for (second, fate) in [(AUDIT, "was replaced whole"), ("Not used.", "was deleted")] {
        let comparison = compared(&text(PAYMENT), &text(second));
        let [finding] = comparison.findings() else { panic!("{:?}", comparison.findings()) };
        assert!(finding.message.contains(fate), "{}", finding.message);
    }
}

#[test]
fn a_term_that_is_named_in_passing_or_borrowed_is_not_lost() {
    let uses = "Rent runs from the Start Date.";
    let old = format!("“Start Date” means the day when the keys are handed over.\n{uses}");
    for opening in [
        "Tenancy begins on 1 March (the Start Date).",
        "Tenancy begins on 1 March, referred to as the Start Date.",
        "Capitalised terms have the meanings given in the Master Agreement.",
    ] {
        assert_eq!(found(&old, &format!("{opening}\n{uses}")), [], "{opening}");
    }
    assert_eq!(found(&old, &format!("Tenancy begins on 1 March.\n{uses}")), [UndefinedTerm]);
}

#[test]
fn a_clause_that_lost_only_its_heading_is_not_deleted() {
    let text = |second: &str| format!("1. {DEFINITION}\n{second}\n3. Section 2 survives.");
    let new = text(&format!("2. {PAYMENT}"));
    assert_eq!(found(&text(&format!("2. Money\n2.1 {PAYMENT}")), &new), []);
}
