//! The same words may mean something else for their look, their spacing or their place.

use std::sync::Arc;

use onediff_compare::{Comparison, Settings, compare};
use onediff_model::{
    BELONGS_TO, Block, Builder, Category, Change, ChangeKind, Document, Formatting, Height, Label,
    NodeKind, Object, ObjectKind, Pages, Pair, Side, Slot, Structure, Style, Verdict, WHOLE_LIST,
    Warning, WarningKind,
};

const OPENING: &str = "The Supplier shall keep the equipment in good order at all times.";

/// A paragraph for each line, and a table row for a line with `|`. `¶` ends a paragraph in a cell,
/// which a print does not show. `~` and `^` switch a line through the words, and raising, on and
/// off. `footer:` opens a footer, and the line `workbook` makes it one.
fn document(structure: Structure, text: &str) -> Document {
    let formatting =
        if structure == Structure::Stated { Formatting::Full } else { Formatting::Emphasis };
    let mut builder = Builder::new(structure, formatting);
    builder.paragraph("Services Agreement");
    builder.paragraph(OPENING);
    let lines: Vec<&str> = text.lines().collect();
    for run in lines.chunk_by(|a, b| a.contains('|') && b.contains('|')) {
        if let Some(footer) = run[0].strip_prefix("footer:") {
            builder.story(NodeKind::Footer, None, Vec::new());
            builder.paragraph(footer);
        } else if run[0] == "workbook" {
            builder.defined_names(Vec::new());
        } else if run[0].contains('|') {
            builder.open(NodeKind::Table, Default::default());
            for row in run {
                builder.open(NodeKind::Row, Default::default());
                for cell in row.split('|') {
                    builder.open_cell(1, Default::default());
                    if structure == Structure::Stated {
                        for paragraph in cell.split('¶') {
                            builder.paragraph(paragraph);
                        }
                    } else if !cell.is_empty() {
                        builder.paragraph(&cell.replace('¶', " "));
                    }
                    builder.close();
                }
                builder.close();
            }
            builder.close();
        } else {
            builder.open_block(Block::default());
            let mut style = Style::default();
            for part in run[0].split_inclusive(['~', '^']) {
                let id = builder.style(style.clone());
                builder.push(part.trim_end_matches(['~', '^']), id);
                style.strike ^= part.ends_with('~');
                if part.ends_with('^') {
                    style.height =
                        if style.height == Height::Level { Height::Raised } else { Height::Level };
                }
            }
            builder.close();
        }
    }
    builder.finish()
}

fn verified(documents: Pair<Document>, settings: &Settings) -> Comparison {
    let comparison = compare(documents.map(Arc::new), settings);
    assert_eq!(comparison.verification().fallback, 0, "{:?}", comparison.warnings());
    comparison
}

/// The details of the substantive changes, which must be as many either way round and in any two
/// formats.
fn details_in(structures: &[Structure], old: &str, new: &str) -> Vec<String> {
    // Meaning is reported even where formatting is only counted.
    let settings = Settings::default().report(Category::Formatting, false);
    let mut all: Vec<Vec<String>> = Vec::new();
    for &first in structures {
        for &second in structures {
            for (old, new) in [(old, new), (new, old)] {
                let comparison =
                    verified(Pair::new(document(first, old), document(second, new)), &settings);
                let changes = comparison.changes().iter().filter(|change| change.substantive);
                all.push(changes.map(|change| change.detail.clone().unwrap_or_default()).collect());
            }
        }
    }
    assert!(
        all.iter().all(|details| details.is_empty() == all[0].is_empty()),
        "{old} / {new}: {all:?}"
    );
    all.swap_remove(0)
}

fn details(old: &str, new: &str) -> Vec<String> {
    details_in(&[Structure::Inferred, Structure::Stated], old, new)
}

#[test]
fn a_line_through_words_is_a_change_that_counts_them() {
    assert_eq!(details("It shall not pay.", "It shall ~not~ pay."), ["line through 1 word"]);
    assert_eq!(
        details("~It may end this lease.~", "It may end this lease."),
        ["line through 5 words removed"]
    );
}

#[test]
fn a_figure_is_changed_by_a_space_a_sign_or_a_raised_digit() {
    for (old, new) in [
        ("Interest is 1 1/2% a month.", "Interest is 11/2% a month."),
        ("Order 1 100 litre tanks.", "Order 1100 litre tanks."),
        ("Adjustment – 500 dollars.", "Adjustment −500 dollars."),
        ("Adjustment - $500.", "Adjustment -$500."),
        ("Store at 2-8 degrees.", "Store at 2 -8 degrees."),
        ("The rate is 1. 5 a year.", "The rate is 1.5 a year."),
        ("It is fixed. 5% is due.", "It is fixed .5% is due."),
        ("Up to 106 cycles.", "Up to 10^6^ cycles."),
        ("Up to 106 cycles.", "Up to 10⁶ cycles."),
        ("Pay in 19 days.", "Pay in \u{202E}19\u{202C} days."),
        ("Item|Number|Price\nPumps|1|1500", "Item|Number|Price\nPumps|11|500"),
    ] {
        assert!(!details(old, new).is_empty(), "{old} / {new}");
    }
}

#[test]
fn spacing_that_leaves_each_figure_as_it_was_is_no_change() {
    for (old, new) in [
        ("Pay $ 100 or 10 % of it.", "Pay $100 or 10% of it."),
        ("Store at 2 - 8 degrees.", "Store at 2–8 degrees."),
        ("It is -5 degrees.", "It is −5 degrees."),
        ("On the 1st of May.", "On the 1^st^ of May."),
    ] {
        assert_eq!(details(old, new), [""; 0], "{old} / {new}");
    }
    assert_eq!(details_in(&[Structure::Inferred], "Let 40 m² now.", "Let 40 m^2^ now."), [""; 0]);
}

#[test]
fn a_word_that_a_space_cuts_in_two_is_listed() {
    let pages = |text| document(Structure::Inferred, text);
    let documents = Pair::new(pages("It is now here liable."), pages("It is nowhere liable."));
    assert_eq!(verified(documents, &Settings::default()).changes().len(), 1);
}

#[test]
fn a_value_in_another_column_is_a_change() {
    let old = "Item|Credit|Charge\nExit|$9,000|\nSetup||$100";
    let new = "Item|Credit|Charge\nExit||$9,000\nSetup||$100";
    assert_eq!(details(old, new), ["moved from column “Credit” to column “Charge”"]);
    // A reader of pages may find an empty column more.
    let wider = "Item||Credit|Charge\nExit||$9,000|\nSetup|||$100";
    assert_eq!(details_in(&[Structure::Inferred], old, wider), [""; 0]);
}

#[test]
fn words_that_cross_a_table_of_one_row_are_a_change() {
    let moves = |old, new| details_in(&[Structure::Stated], old, new);
    assert_eq!(moves("Signed by Ann||Seal", "|Signed by Ann|Seal").len(), 1);
    assert_eq!(moves("Signed by Ann|Seal", "|Signed by Ann|Seal"), [""; 0]);
    assert!(!details("Freight Insurance|Duties", "Freight|Insurance Duties").is_empty());
}

#[test]
fn lines_that_change_cells_in_a_row_are_a_change() {
    let signed = "For the Supplier¶Alice Martin|For the Customer¶Robert Keane";
    for swapped in [
        "For the Supplier¶Robert Keane|For the Customer¶Alice Martin",
        "For the Customer¶Alice Martin|For the Supplier¶Robert Keane",
        "For the Supplier|For the Customer¶Robert Keane¶Alice Martin",
    ] {
        assert!(!details(signed, swapped).is_empty(), "{swapped}");
    }
    assert_eq!(details(signed, signed), [""; 0]);
}

#[test]
fn words_that_cross_a_label_are_a_change() {
    let before = "It shall not\n(a) sublet; and\n(b) insure.";
    let after = "It shall\n(a) not sublet; and\n(b) insure.";
    assert_eq!(details(before, after), ["moved into (a)"]);
    assert_eq!(details(after, before), ["moved out of (a)"]);
    let [before, after] = [before, after]
        .map(|text| text.replacen('\n', ":\n", 1).replace("not", "not without written consent"));
    assert!(details(&before, &after).contains(&"moved into (a)".to_owned()));
    let clauses = |first, second| format!("1.2 It pays freight.{first}\n1.3 {second}It pays duty.");
    let (old, new) = (clauses(" Time is short.", ""), clauses("", "Time is short. "));
    assert_eq!(details(&old, &new), ["moved into 1.3"]);
}

/// The changes between two prints, as `old → new`, or `moved`.
fn changes_in_print(old: &str, new: &str) -> Vec<String> {
    let documents = Pair::new(old, new).map(|text| document(Structure::Inferred, text));
    let comparison = verified(documents, &Settings::default());
    let line = |change: &Change| match change.kind {
        ChangeKind::Move => "moved".to_owned(),
        _ => format!("{} → {}", change.text(Side::Old), change.text(Side::New)),
    };
    comparison.changes().iter().map(line).collect()
}

#[test]
fn a_label_that_one_print_runs_into_the_text_is_no_part_of_an_edit_beside_it() {
    let run_on = "It pays: (a) the fee; (b) 30 days of storage.";
    for (listed, old, new) in [
        ("It pays:\n(a) the fee;\n(b) 60 days of storage.", "30 days", "60 days"),
        ("It pays:\n(a) half the fee;\n(b) 30 days of storage.", "", "half"),
        ("It pays:\n(a) the fee; and\n(b) 30 days of storage.", "", "and"),
        ("It pays:\n(a) the fee,\n(b) 30 days of storage.", ";", ","),
    ] {
        assert_eq!(changes_in_print(run_on, listed), [format!("{old} → {new}")]);
        assert_eq!(changes_in_print(listed, run_on), [format!("{new} → {old}")]);
    }
}

#[test]
fn a_printed_price_list_in_another_order_has_moved_rows_and_no_other_prices() {
    let list =
        |rows: [&str; 4]| format!("Service|Basic|Premium\n{}\nThat is all.", rows.join("\n"));
    let [a, b, c, d] = ["Support|$100|$300", "Hosting|$10|$30", "Backup|$1|$3", "Audit|$5|$7"];
    for order in [[d, c, b, a], [c, b, a, d], [b, c, d, a]] {
        let changes = changes_in_print(&list([a, b, c, d]), &list(order));
        assert!(!changes.is_empty() && changes.iter().all(|own| own == "moved"), "{changes:?}");
    }
    let mut changes = changes_in_print(&list([a, b, c, d]), &list([d, "Backup|$1|$4", b, a]));
    changes.retain(|own| own != "moved");
    assert_eq!(changes, ["$3 → $4"]);
}

#[test]
fn columns_that_are_misread_in_the_print_of_a_workbook_are_no_change() {
    let moves = |printed: &str| {
        let sheet = "workbook\n|Credit|Charge|Note\nExit|$9,000||due\nSetup|$50|$100|paid";
        let documents =
            Pair::new(document(Structure::Stated, sheet), document(Structure::Inferred, printed));
        verified(documents, &Settings::default()).changes().len()
    };
    assert_eq!(moves("Credit|Charge|Note|\nExit|$9,000||due\nSetup|$50|$100|paid"), 0);
    assert_eq!(moves("|Credit|Charge|Note\nExit|$9,000||due\nSetup|$50||$100 paid"), 0);
    assert_eq!(moves("|Credit|Charge|Note\nExit||$9,000|due\nSetup|$50|$100|paid"), 1);
}

#[test]
fn words_that_a_moved_border_gives_to_the_next_cell_are_a_change() {
    let row = |cells| format!("Supplier|Customer\n{cells}");
    let [old, new] = ["Packs and insures|Unloads", "Packs and|insures Unloads"].map(row);
    assert_eq!(
        details_in(&[Structure::Inferred], &old, &new),
        ["moved from column “Supplier” to column “Customer”"]
    );
}

/// Two sentences and a note on a page. The note hangs on the sentence at `anchor`, or else is a
/// sentence between them.
fn with_note(anchor: Option<usize>) -> Document {
    const NOTE: &str = "This does not apply to goods that were sold abroad.";
    let mut builder = Builder::new(Structure::Inferred, Formatting::Emphasis);
    builder.page(1);
    let mut offset = None;
    for (index, sentence) in
        [OPENING, "The Customer shall pay each invoice within the month."].into_iter().enumerate()
    {
        builder.open_block(Block::default());
        builder.push(sentence, Default::default());
        if anchor == Some(index) {
            offset = Some(
                builder
                    .push_object(Object::new(ObjectKind::NoteReference, 0), Default::default())
                    .start,
            );
        }
        builder.close();
        if anchor.is_none() && index == 0 {
            builder.paragraph(NOTE);
        }
    }
    if anchor.is_some() {
        builder.story(NodeKind::Footnote, offset, Vec::new());
        builder.paragraph(NOTE);
    }
    builder.finish()
}

#[test]
fn a_note_that_hangs_on_other_words_or_left_the_text_is_a_change() {
    for (old, new, count) in [(Some(0), Some(0), 0), (Some(0), Some(1), 1), (None, Some(0), 1)] {
        let comparison = verified(Pair::new(old, new).map(with_note), &Settings::default());
        assert_eq!(
            comparison.changes().iter().filter(|change| change.substantive).count(),
            count,
            "{old:?} {new:?}"
        );
    }
}

#[test]
fn a_clause_under_another_parent_is_a_change_and_one_that_follows_its_parent_is_none() {
    let list = |number, last| {
        format!(
            "{number}. It is liable for:\n(a) damage, except:\n(i) fair wear;\n{last} loss of data.\n\
            {}. It keeps its records.",
            number + 1
        )
    };
    assert_eq!(details(&list(4, "(b)"), &list(4, "(ii)")), ["now under 4(a), was under 4"]);
    assert_eq!(details(&list(4, "(b)"), &list(5, "(b)")), [""; 0]);
}

#[test]
fn a_proviso_that_joins_the_last_item_of_its_list_is_listed() {
    let documents = Pair::new(true, false).map(|is_apart| {
        let mut builder = Builder::new(Structure::Inferred, Formatting::Emphasis);
        builder.paragraph("(a) damage; and");
        if is_apart {
            builder.paragraph("(b) loss of data,");
            let attributes = builder.attributes(vec![(BELONGS_TO.into(), WHOLE_LIST.into())]);
            builder.open_block(Block { attributes, ..Block::default() });
            builder.push("up to the cap.", Default::default());
        } else {
            builder.paragraph("(b) loss of data, up to the cap.");
        }
        builder.finish()
    });
    let comparison = verified(documents, &Settings::default());
    let kinds: Vec<_> = comparison.changes().iter().map(|change| change.kind).collect();
    assert_eq!(kinds, [ChangeKind::Merge]);
}

#[test]
fn a_label_that_says_something_is_more_than_a_number() {
    let is_substantive = |old: &str, new: &str| {
        let documents = Pair::new(old, new).map(|label| {
            let mut builder = Builder::new(Structure::Stated, Formatting::Full);
            builder.open_block(Block { label: Label::Generated(label), ..Block::default() });
            builder.push(OPENING, Default::default());
            builder.finish()
        });
        verified(documents, &Settings::default()).changes().iter().any(|change| change.substantive)
    };
    for (old, new) in
        [("☑", "☐"), ("■", "□"), ("○", "●"), ("☒", "•"), ("Buyer duty 1", "Seller duty 1")]
    {
        assert!(is_substantive(old, new), "{old} / {new}");
    }
    for (old, new) in [
        ("•", "–"),
        ("Article 1", "2."),
        ("First", "Second"),
        ("(iv)", "(viii)"),
        ("Duty 1", "Duty 2"),
    ] {
        assert!(!is_substantive(old, new), "{old} / {new}");
    }
}

#[test]
fn a_footer_that_one_side_lacks_is_substantive_unless_it_is_harmless() {
    let count = |footer| details_in(&[Structure::Inferred], "", &format!("footer:{footer}")).len();
    for footer in [
        "Prices rise by 15% a year",
        "VOID",
        "Not binding",
        "$900",
        "Draft: subject to board approval",
    ] {
        assert_eq!(count(footer), 1, "{footer}");
    }
    for footer in [
        "CONFIDENTIAL",
        "Services Agreement – Draft – Page 3",
        "DocuSign Envelope ID: 7C1A-44F0-ABCD",
        "ACME 000123",
        "3/1/27, 9:15 AM https://example.com/terms",
    ] {
        assert_eq!(count(footer), 0, "{footer}");
    }
}

#[test]
fn a_footer_that_one_section_loses_is_a_change() {
    let documents = Pair::new(true, false).map(|is_in_last_section| {
        let mut builder = Builder::new(Structure::Stated, Formatting::Full);
        let first = builder.paragraph(OPENING);
        builder.paragraph("The schedule lists the prices.");
        let ends = if is_in_last_section { &[Some(first), None][..] } else { &[Some(first)] };
        let slots = ends.iter().map(|&section_end| Slot { section_end, pages: Pages::Default });
        builder.story(NodeKind::Footer, None, slots.collect());
        builder.paragraph("Subject to contract");
        builder.finish()
    });
    let comparison = verified(documents, &Settings::default());
    let [change] = comparison.changes() else { panic!("{:?}", comparison.changes()) };
    assert!(change.substantive);
    assert_eq!(change.detail.as_deref(), Some("footer no longer on the pages of one section"));
}

#[test]
fn what_could_not_be_read_makes_the_result_incomplete_unless_both_have_the_same() {
    let gap = || Warning::of(WarningKind::PdfDamagedPage, "page 2 is damaged");
    for (old, new, verdict) in [
        (None, None, Verdict::Same),
        (None, Some(gap().of_content(1)), Verdict::Incomplete),
        (Some(gap()), Some(gap()), Verdict::Incomplete),
        (Some(gap().of_content(1)), Some(gap().of_content(2)), Verdict::Incomplete),
        (Some(gap().of_content(1)), Some(gap().of_content(1)), Verdict::Same),
    ] {
        let documents = Pair::new(old, new).map(|gap| {
            gap.into_iter().fold(document(Structure::Inferred, ""), Document::with_warning)
        });
        let comparison = verified(documents, &Settings::default());
        assert_eq!(comparison.verdict(), verdict);
        assert_eq!(Comparison::from_json(&comparison.to_json()).unwrap().verdict(), verdict);
    }
}

#[test]
fn rows_that_a_print_adds_or_drops_take_nothing_from_their_neighbours() {
    let old = "No.|Service|Fee\n1|Hosting|$1,000\n2|Audit|$4,000";
    let new = "No.|Service|Fee\n1|Hosting|$1,000\n2|Backup|$75\n3|Audit|$4,000";
    assert_eq!(changes_in_print(old, new), [" → 2", " → Backup", " → $75", "2 → 3"]);
    assert_eq!(changes_in_print(new, old), ["2 → ", "Backup → ", "$75 → ", "3 → 2"]);
}

#[test]
fn a_row_is_known_by_its_words_when_its_figures_become_those_of_another() {
    let old = "Role|Hourly\nPartner|$500\nCounsel|$400\nAssociate|$300";
    let new = "Role|Hourly\nPartner|$600\nCounsel|$500\nAssociate|$400";
    for structure in [Structure::Stated, Structure::Inferred] {
        let pair = Pair::new(old, new).map(|text| document(structure, text));
        let comparison = verified(pair, &Settings::default());
        let texts = comparison.changes().iter().map(|own| Side::BOTH.map(|side| own.text(side)));
        assert_eq!(Vec::from_iter(texts), [["$500", "$600"], ["$400", "$500"], ["$300", "$400"]]);
    }
    let numbered = "No.|Service|Fee\n1|Support|$200\n2|Training|$300";
    let changes = changes_in_print(numbered, "No.|Service|Fee\n1|Training|$330");
    assert_eq!(changes[3..], ["2 → 1", "$300 → $330"]);
}

#[test]
fn rows_of_the_same_words_are_known_by_their_first_cells() {
    for [a, b, c] in [["Year 1", "Year 2", "Year 3"], ["2027", "2028", "2029"], ["1", "2", "3"]] {
        let old = format!("Period|Rent|Dues\n{a}|$100|$10\n{b}|$200|$20\n{c}|$300|$30");
        let new = format!("Period|Rent|Dues\n{a}|$200|$20\n{b}|$300|$30\n{c}|$400|$40");
        let changes = changes_in_print(&old, &new);
        assert_eq!(changes.len(), 6, "{changes:?}");
        assert_eq!(changes[0], "$100 → $200");
    }
    let tiers = "Tier|Units|Price\nTier 1|100|$9\nTier 2|500|$7";
    let more = "Tier|Units|Price\nTier 1|100|$9\nTier 2|250|$8\nTier 3|500|$7";
    assert_eq!(changes_in_print(tiers, more), [" → Tier 2", " → 250", " → $8", "2 → 3"]);
}

#[test]
fn a_cell_that_goes_to_the_next_row_leaves_the_rest_of_that_row_alone() {
    let old = "Service|Fee|Note\nHosting|$10|Waived in year one\nSupport|$20|\nAudit|$30|";
    let new = "Service|Fee|Note\nHosting|$10|\nSupport|$20|Waived in year one\nAudit|$30|";
    assert_eq!(changes_in_print(old, new), ["Waived in year one → ", " → Waived in year one"]);
}

#[test]
fn a_sentence_that_two_cells_have_is_no_change_in_print() {
    let credits = "Credits are capped at a tenth of the monthly Fees.";
    let table = format!("Service|Terms|Remedy\nBackup|Remote only¶{credits}|{credits}\nAudit|a|b");
    let pair = Pair::new(Structure::Stated, Structure::Inferred).map(|own| document(own, &table));
    assert_eq!(verified(pair, &Settings::default()).changes().len(), 0);
}

#[test]
fn a_first_cell_is_only_renumbered_if_its_column_counts_the_rows() {
    for (heading, [first, second, third], is_count) in [
        ("No.", ["1", "2", "3"], true),
        ("Item #", ["1.1", "1.2", "1.3"], true),
        ("", ["4.1", "5", "5.1"], true),
        ("", ["4", "5", "6"], true),
        ("Ref.", ["1.", "2.", "3."], true),
        ("Clause", ["(a)", "(b)", "(c)"], true),
        ("Year", ["1.", "2.", "3."], false),
        ("", ["1.", "15.", "28."], false),
        ("", ["(a)", "(c)", "(f)"], false),
        ("Year", ["1", "2", "3"], false),
        ("No. of staff", ["1", "2", "3"], false),
        ("No.", ["1", "2", "4"], false),
        ("Balance", ["(1)", "(2)", "(3)"], false),
    ] {
        let start = format!("{heading}|Step\n{first}|Design the site");
        let old = format!("{start}\n{second}|Launch it at noon");
        let new = format!("{start}\n{second}|Build\n{third}|Launch it at noon");
        for structure in [Structure::Stated, Structure::Inferred] {
            let pair = Pair::new(&old, &new).map(|text| document(structure, text));
            let comparison = verified(pair, &Settings::default());
            let minor = comparison.changes().iter().filter(|own| !own.substantive).count();
            assert_eq!(minor, usize::from(is_count), "{new}");
        }
    }
}

#[test]
fn a_count_that_starts_elsewhere_is_a_change_of_every_row() {
    let table = |[a, b]: [&str; 2]| format!("Clause|Excluded\n{a}|Audit rights\n{b}|Benchmarking");
    for (old, new) in [(["4.1", "4.2"], ["9.1", "9.2"]), (["30", "31"], ["60", "61"])] {
        let pair = Pair::new(old, new).map(|own| document(Structure::Stated, &table(own)));
        let comparison = verified(pair, &Settings::default());
        assert_eq!(comparison.changes().iter().filter(|own| own.substantive).count(), 2);
    }
}

#[test]
fn a_table_that_goes_on_with_a_count_has_the_heading_of_the_one_before() {
    let rows = ["1|Design the site\nRenewal term", "Initial term\n1|Design the site"];
    for (heading, rows, minor) in rows.iter().flat_map(|rows| [("No.", rows, 1), ("Year", rows, 0)])
    {
        let start = format!("{heading}|Step\n{rows}\n2|Test it all");
        let old = format!("{start}\n3|Train the staff\n4|Launch it at noon");
        let pair = Pair::new(old, format!("{start}\n3|Launch it at noon"));
        let pair = pair.map(|text| document(Structure::Inferred, &text));
        let comparison = verified(pair, &Settings::default());
        assert_eq!(comparison.changes().iter().filter(|own| !own.substantive).count(), minor);
    }
}

#[test]
fn a_row_that_a_print_cuts_in_two_is_still_one() {
    let whole = "Service|Terms|Fee\nHosting and care|paid each month|$10\nAudit|yearly|$40";
    let cut = "Service|Terms|Fee\nHosting and care|paid|\n|each month|$10\nAudit|yearly|$50";
    assert_eq!(changes_in_print(whole, cut), ["$40 → $50"]);
    assert_eq!(changes_in_print(cut, whole), ["$50 → $40"]);
}

#[test]
fn a_cell_that_goes_to_another_row_past_empty_ones_is_a_change() {
    let [upper, lower] = ["Item|Fee|Tax\nBackup|$75|\n||$5", "Item|Fee|Tax\nBackup||\n|$75|$5"];
    assert_eq!(details(upper, lower), ["moved to the row below"]);
    assert_eq!(details(lower, upper), ["moved to the row above"]);
    let two_rows = "No.|Service|Fee\n2|Backup|$75\n3|Audit|$4,000";
    assert!(!details(two_rows, "No.|Service|Fee\n2|Backup $75 3 Audit|$4,000").is_empty());
}

#[test]
fn names_that_change_places_are_a_change_where_a_print_shows_no_cells() {
    let differ = |cells: &str, lines: &str| {
        let printed = document(Structure::Inferred, &lines.replace('¶', "\n"));
        let pair = Pair::new(document(Structure::Stated, cells), printed);
        verified(pair, &Settings::default()).changes().iter().any(|own| own.substantive)
    };
    let titled = "Acme¶Title: Director¶Date: today|Beta¶Title: President¶Date: later";
    assert!(!differ(titled, &titled.replace('|', "¶")));
    assert!(differ(titled, "Acme¶Title: President¶Date: today¶Beta¶Title: Director¶Date: later"));
    let named = "Mary Jones¶Director|John Smith¶President";
    assert!(!differ(named, "Mary Jones¶John Smith¶Director¶President"));
    assert!(differ(named, "John Smith¶Director Mary Jones¶President"));
}

#[test]
fn the_exponent_of_a_bracket_is_a_change() {
    assert_eq!(details("It pays P x (1+r)n.", "It pays P x (1+r)^n^.").len(), 1);
    assert_eq!(details("It pays 9 x (1.08)^5^.", "It pays 9 x (1.08)5.").len(), 1);
    assert_eq!(details("It pays (as agreed)^a^.", "It pays (as agreed)a.").len(), 0);
}

#[test]
fn a_value_keeps_the_line_beside_it() {
    let details = |old: &str, new: &str| details_in(&[Structure::Stated], old, new);
    let moved = details("Hosting¶Support|$500", "Hosting¶Support|¶$500");
    assert_eq!(moved, ["moved from beside “Hosting” to beside “Support”"]);
    // Empty lines that make room for a signature.
    assert_eq!(details("Signed¶¶|Ann", "Signed¶¶|¶Ann"), [""; 0]);

    let heading = "Cost\tBuyer pays\tSeller pays\nStamp duty";
    let moved = details(&format!("{heading}\tYes"), &format!("{heading}\t\tYes"));
    assert_eq!(moved, ["moved to another column of tabs"]);
}

#[test]
fn columns_that_a_page_runs_together_were_not_removed() {
    let word = document(
        Structure::Stated,
        "Rule|A|B|C\nKeep logs|✓|✓|✓\nUse locks|✓|✓|✓\nTest code|✓|✓|✓",
    );
    let page = document(
        Structure::Inferred,
        "Rule|A B C\nKeep all logs|✓ ✓ ✓\nUse locks|✓ ✓ ✓\nTest code|✓ ✓ ✓",
    );
    let comparison = verified(Pair::new(word, page), &Settings::default());
    assert!(comparison.changes().iter().all(|change| !change.text(Side::Old).contains('✓')));
}
