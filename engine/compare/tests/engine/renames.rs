//! What is folded as one replacement, and what is not.

use onediff_model::ValueType;

use crate::compared;

const USES: &str = "The fees are paid by @ each month.\nThe Agent reports to @ in writing.\nAll records belong to @ at all times.";

/// The titles of the groups, and whether their changes are terms.
fn folded(old: &str, new: &str) -> Vec<(String, bool)> {
    let comparison = compared(old, new);
    let is_term = |id: usize| comparison.changes()[id].value_type == Some(ValueType::Term);
    comparison
        .groups()
        .iter()
        .map(|group| (group.title.clone(), is_term(group.changes[0])))
        .collect()
}

#[test]
fn names_placeholders_and_other_words_are_folded_but_are_no_terms() {
    for (old, new, title) in [
        ("Alder Works Ltd", "Birch Stores Ltd", "“Alder Works Ltd” → “Birch Stores Ltd”"),
        ("[Company]", "the Tarn Trust", "“[Company]” → “Tarn Trust”"),
        ("the firm", "the business", "“firm” → “business”"),
    ] {
        assert_eq!(
            folded(&USES.replace('@', old), &USES.replace('@', new)),
            [(title.to_owned(), false)]
        );
    }
}

#[test]
fn a_new_term_for_a_common_word_is_a_rename() {
    let new =
        format!("“Owner” means the person who has the van.\n{}", USES.replace('@', "the Owner"));
    assert_eq!(
        folded(&USES.replace('@', "the customer"), &new),
        [("“customer” → “Owner”".to_owned(), true)]
    );
}

#[test]
fn another_meaning_or_another_duty_is_no_rename() {
    let text = |term: &str, meaning: &str| {
        format!("“{term}” means {meaning}.\n{}", USES.replace('@', &format!("the {term}")))
    };
    let old = text("Owner", "the person who bought the van");
    assert_eq!(folded(&old, &text("Keeper", "the person who bought the van")).len(), 1);
    assert_eq!(folded(&old, &text("Keeper", "any garage that stores vehicles overnight")), []);
    let duties =
        "The Agent @ wash the van.\nThe Agent @ lock the shed.\nThe Agent @ keep the keys.";
    assert_eq!(folded(&duties.replace('@', "shall"), &duties.replace('@', "may")), []);
}

#[test]
fn a_renamed_term_is_set_apart_from_an_edit_beside_it() {
    let text = |term: &str, how: &str| {
        format!("“{term}” means the listed casks.\nThe Agent ships the {term} {how} to the quay.")
    };
    let comparison = compared(&text("Goods", "slowly"), &text("Products", "quickly"));
    assert_eq!(
        crate::listed(&comparison),
        ["Goods → Products", "Goods → Products", "slowly → quickly"]
    );
}

#[test]
fn one_term_for_another_that_both_stay_defined_is_no_rename() {
    let text = |term: &str| {
        let uses = USES.replace('@', &format!("the {term}"));
        format!("“Owner” means the person who has the van.\n“Keeper” means the garage.\n{uses}")
    };
    assert_eq!(folded(&text("Owner"), &text("Keeper")), []);
}

#[test]
fn a_clause_that_was_turned_round_is_not_folded_with_the_renamed_parties() {
    let text = |seller: &str, buyer: &str, liable: &str| {
        let uses = [seller, buyer].map(|party| USES.replace('@', &format!("the {party}")));
        format!(
            "“{seller}” means the firm that sells vans.\n“{buyer}” means the person who orders one.\n\
            {}\n{}\nAny tax is borne by the {liable} alone.",
            uses[0],
            uses[1].replace("The ", "Some ").replace("All ", "Other ")
        )
    };
    let old = text("Supplier", "Customer", "Supplier");
    let comparison = compared(&old, &text("Vendor", "Client", "Client"));
    let titles = Vec::from_iter(comparison.groups().iter().map(|group| &group.title));
    assert_eq!(titles, ["“Supplier” → “Vendor”", "“Customer” → “Client”"]);
}

#[test]
fn a_wider_term_beside_one_that_stays_defined_is_no_rename() {
    let owner = "“Owner” means the person who has the van.\n";
    let group = "“Owner Group” means all companies under its control.\n";
    let old = format!("{owner}{}", USES.replace('@', "the Owner"));
    assert_eq!(
        folded(&old, &format!("{owner}{group}{}", USES.replace('@', "the Owner Group"))),
        []
    );
}

#[test]
fn a_definition_that_recalls_the_former_name_is_still_a_rename() {
    let text = |term: &str, aside: &str| {
        let uses = USES.replace('@', &format!("the {term}"));
        format!("“{term}” means the person who bought the van from the garage{aside}.\n{uses}")
    };
    assert_eq!(folded(&text("Owner", ""), &text("Keeper", " (formerly the “Owner”)")).len(), 1);
}
