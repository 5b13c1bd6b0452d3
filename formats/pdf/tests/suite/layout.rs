//! Paragraphs, tables, notes, emphasis and pictures.

use onediff_model::{ChangeKind, NodeKind};

use crate::build::{Design, File, HEIGHT, clauses, lines, pdf, rule, styled, text};
use crate::{blocks, body, changes, compare, read};

/// Each row's cells, joined by `|`.
fn rows(bytes: &[u8]) -> Vec<String> {
    let document = read(bytes);
    let cell = |cell| document.quote(document.node(cell).span.clone()).trim().to_owned();
    let first_cells = document.blocks().iter().flat_map(|&block| document.ancestors(block));
    let mut rows: Vec<_> =
        first_cells.filter(|&node| document.node(node).kind == NodeKind::Row).collect();
    rows.dedup();
    rows.into_iter()
        .map(|row| document.children(row).map(cell).collect::<Vec<_>>().join("|"))
        .collect()
}

fn grid(top: f32, heights: &[f32]) -> String {
    let bottom = heights[heights.len() - 1];
    let across =
        [top].into_iter().chain(heights.iter().copied()).map(|y| rule((68.0, y), (500.0, y)));
    across.chain([68.0, 296.0, 500.0].map(|x| rule((x, top), (x, bottom)))).collect()
}

#[test]
fn paragraphs_are_joined_across_lines_columns_and_pages() {
    let paragraphs = clauses(1, 30);
    for (columns, paints_across) in [(1, false), (2, false), (2, true), (3, false)] {
        let design =
            Design { measure: 76 / columns - 2, columns, paints_across, ..Design::default() };
        let read: Vec<String> = body(&design.pdf(&paragraphs))
            .iter()
            .map(|text| text.replace('\u{2010}', "-"))
            .collect();
        assert_eq!(read, paragraphs, "{design:?}");
    }
}

#[test]
fn a_hyphen_is_optional_where_the_word_is_also_written_whole() {
    let content = lines(
        72.0,
        300.0,
        &[
            "The subcontractor and each sub-",
            "contractor are third-",
            "party or third-party users.",
        ],
    );
    assert_eq!(
        body(&pdf([content])),
        ["The subcontractor and each subcontractor are third\u{2010}party or third-party users."]
    );
}

#[test]
fn a_hyphen_that_was_added_within_a_line_is_a_change() {
    let page = |words: &str| pdf([text(72.0, 300.0, words)]);
    assert_eq!(
        changes(&compare(&page("They may resign it."), &page("They may re-sign it."))),
        ["resign→re-sign"]
    );
}

#[test]
fn a_ruled_table_is_read_by_rows_however_it_is_painted() {
    let cells = [
        (72.0, 312.0, "Hosting and"),
        (72.0, 324.0, "Support"),
        (300.0, 312.0, "Each Month"),
        (72.0, 342.0, "Training"),
        (300.0, 342.0, "Once"),
    ];
    for order in [[0, 1, 2, 3, 4], [0, 2, 1, 3, 4], [0, 1, 3, 2, 4]] {
        let content: String =
            order.map(|index| text(cells[index].0, cells[index].1, cells[index].2)).concat();
        assert_eq!(
            rows(&pdf([grid(300.0, &[330.0, 348.0]) + &content])),
            ["Hosting and Support|Each Month", "Training|Once"],
            "{order:?}"
        );
    }
}

#[test]
fn a_table_without_rules_keeps_its_wrapped_cells_whole() {
    let row =
        |y: f32, left: &[&str], right: &[&str]| lines(72.0, y, left) + &lines(300.0, y, right);
    let content = row(300.0, &["Notice of any", "price change"], &["Thirty days", "in writing"])
        + &row(330.0, &["Term"], &["One year"]);
    assert_eq!(
        rows(&pdf([content])),
        ["Notice of any price change|Thirty days in writing", "Term|One year"]
    );
}

#[test]
fn a_page_break_in_a_table_is_no_change() {
    let head = |y: f32| lines(72.0, y, &["Service"]) + &lines(300.0, y, &["Terms"]);
    let cells =
        |y: f32, left: &[&str], right: &[&str]| lines(72.0, y, left) + &lines(300.0, y, right);
    let whole = pdf([grid(300.0, &[318.0, 360.0])
        + &head(312.0)
        + &cells(
            330.0,
            &["Hosting of the", "Customer Portal"],
            &["Paid within ten", "Business Days"],
        )]);
    let cut = pdf([
        grid(680.0, &[698.0, 716.0])
            + &head(692.0)
            + &cells(710.0, &["Hosting of the"], &["Paid within ten"]),
        grid(72.0, &[90.0, 108.0])
            + &head(84.0)
            + &cells(102.0, &["Customer Portal"], &["Business Days"]),
    ]);
    assert_eq!(changes(&compare(&whole, &cut)), [""; 0]);
    assert_eq!(changes(&compare(&cut, &whole)), [""; 0]);
}

#[test]
fn a_cell_that_had_room_or_itself_opens_in_lower_case_does_not_take_the_next_row() {
    for fee in [&["$4,200"][..], &["five thousand", "dollars"]] {
        let first = grid(680.0, &[710.0])
            + &lines(72.0, 692.0, &["Backup", "storage"])
            + &lines(300.0, 692.0, fee);
        let second = grid(72.0, &[90.0, 108.0])
            + &lines(72.0, 84.0, &["Training"])
            + &lines(300.0, 84.0, &["ten dollars"])
            + &lines(72.0, 102.0, &["Hosting"])
            + &lines(300.0, 102.0, &["$900"]);
        let backup = format!("Backup storage|{}", fee.join(" "));
        assert_eq!(rows(&pdf([first, second])), [&backup, "Training|ten dollars", "Hosting|$900"]);
    }
}

#[test]
fn what_goes_to_another_cell_is_a_change() {
    let table = |first: &str, second: &str| {
        pdf([grid(300.0, &[318.0, 336.0])
            + &text(72.0, 312.0, "Supplier")
            + &text(300.0, 312.0, first)
            + &text(72.0, 330.0, "Customer")
            + &text(300.0, 330.0, second)])
    };
    assert_ne!(changes(&compare(&table("40%", "60%"), &table("60%", "40%"))), [""; 0]);
    assert_ne!(
        changes(&compare(
            &table("Pays freight and duty", "Pays tax"),
            &table("Pays freight", "Pays tax and duty")
        )),
        [""; 0]
    );
}

#[test]
fn the_first_figure_of_a_row_is_not_a_label() {
    let row = |first: &str| {
        pdf([text(72.0, 300.0, first) + &text(100.0, 300.0, "3.2") + &text(128.0, 300.0, "4.5")])
    };
    assert_eq!(changes(&compare(&row("2.6"), &row("2.9"))), ["2.6→2.9"]);
}

#[test]
fn a_footnote_leaves_the_sentence_that_it_interrupts() {
    let first = text(72.0, 660.0, "The Supplier delivers the goods")
        + &styled("F", 6.0, 258.0, 656.0, "1")
        + &text(268.0, 660.0, "and the")
        + &rule((72.0, 690.0), (200.0, 690.0))
        + &styled("F", 8.0, 72.0, 702.0, "1 As the order lists them.");
    let document = read(&pdf([first, text(72.0, 90.0, "manuals to the Customer.")]));
    assert_eq!(
        blocks(&document, NodeKind::Body),
        ["The Supplier delivers the goods\u{FFFC} and the manuals to the Customer."]
    );
    assert_eq!(blocks(&document, NodeKind::Footnote), ["As the order lists them."]);
}

#[test]
fn emphasis_is_compared_and_size_is_not() {
    let plain = pdf([text(72.0, 300.0, "No refunds")]);
    assert_eq!(compare(&plain, &pdf([styled("F", 12.0, 90.0, 320.0, "No refunds")])).changes(), []);
    for (content, detail) in [
        (styled("B", 10.0, 72.0, 300.0, "No refunds"), "bold added"),
        (text(72.0, 300.0, "No refunds") + &rule((72.0, 301.5), (132.0, 301.5)), "underline added"),
    ] {
        let comparison = compare(&plain, &pdf([content]));
        let [change] = comparison.changes() else { panic!("{:?}", comparison.changes()) };
        assert_eq!((change.kind, change.detail.as_deref()), (ChangeKind::Format, Some(detail)));
    }
}

#[test]
fn a_picture_is_compared_by_what_it_shows() {
    let page = |side: usize, edge: f32| {
        let mut file = File::new();
        file.picture("I", side, |x, _| if x < edge { 0 } else { 255 });
        file.page(&(text(72.0, 300.0, "Site plan") + "q 100 0 0 100 72 350 cm /I Do Q")).bytes()
    };
    assert_eq!(changes(&compare(&page(64, 0.3), &page(150, 0.3))), [""; 0]);
    assert_eq!(changes(&compare(&page(64, 0.3), &page(64, 0.7))), ["\u{FFFC}→\u{FFFC}"]);
    assert_eq!(
        changes(&compare(&page(64, 0.3), &pdf([text(72.0, 300.0, "Site plan")]))),
        ["\u{FFFC}→"]
    );
}

#[test]
fn a_title_set_in_capitals_is_listed_but_one_word_in_capitals_is_substantive() {
    let page = |words: &str| pdf([text(72.0, 300.0, words)]);
    let comparison = compare(&page("Supply Agreement"), &page("SUPPLY AGREEMENT"));
    assert_eq!(
        (comparison.changes()[0].detail.as_deref(), changes(&comparison).len()),
        (Some("capitals added"), 0)
    );
    assert_eq!(
        changes(&compare(&page("Ship it to us today."), &page("Ship it to US today."))),
        ["us→US"]
    );
}

#[test]
fn a_table_that_goes_on_in_the_next_column_has_its_heading_once() {
    let table = |left: f32, top: f32, rows: &[[&str; 2]]| {
        let row = |(at, cells): (usize, &[&str; 2])| {
            let (y, foot) = (top + 18.0 * at as f32, HEIGHT - top - 18.0 * at as f32 - 18.0);
            format!("{left} {foot} 100 18 re {} {foot} 100 18 re S ", left + 100.0)
                + &text(left + 5.0, y + 12.0, cells[0])
                + &text(left + 105.0, y + 12.0, cells[1])
        };
        rows.iter().enumerate().map(row).collect::<String>()
    };
    let (head, rows) =
        (["Service", "Fee"], [["Hosting", "$100"], ["Support", "$200"], ["Training", "$300"]]);
    let page =
        table(60.0, 650.0, &[head, rows[0], rows[1]]) + &table(320.0, 72.0, &[head, rows[2]]);
    assert_eq!(body(&pdf([page])), [&head[..], &rows.concat()].concat());
}

/// A ruled table under its heading, whose rows are three lines high.
fn service_levels(top: f32, rows: &[(&str, &[&str])]) -> String {
    let feet: Vec<f32> = (0..=rows.len()).map(|row| top + 18.0 + 46.0 * row as f32).collect();
    let mut page = grid(top, &feet) + &text(72.0, top + 12.0, "Service");
    page += &text(300.0, top + 12.0, "Terms");
    for ((name, terms), above) in rows.iter().zip(&feet) {
        page += &(text(72.0, above + 12.0, name) + &lines(300.0, above + 12.0, terms));
    }
    page
}

#[test]
fn what_has_no_name_at_the_head_of_a_page_is_the_rest_of_the_row_before() {
    let first =
        service_levels(600.0, &[("Hosting", &["Daily.", "Weekly."]), ("Backup", &["All."])]);
    let second = service_levels(72.0, &[("", &["Sites.", "Users."]), ("Audit", &["Yearly."])]);
    let third = service_levels(72.0, &[("Travel", &["Never."])]);
    let read = rows(&pdf([first, second, third]));
    let names: Vec<&str> = read.iter().filter_map(|row| row.split('|').next()).collect();
    assert_eq!(names, ["Service", "Hosting", "Backup", "Audit", "Travel"]);
    assert!(read[2].ends_with("Users."), "{read:?}");
}

#[test]
fn a_total_or_a_row_under_a_merged_cell_stays_a_row_at_the_head_of_a_page() {
    let fees = |top: f32, rows: &[(&str, &[&str])], fee: &[&str]| {
        let feet = (0..rows.len()).map(|row| top + 30.0 + 46.0 * row as f32);
        let side = rule((420.0, top), (420.0, top + 18.0 + 46.0 * rows.len() as f32));
        let fees: String = feet.map(|y| lines(424.0, y, fee)).collect();
        service_levels(top, rows) + &side + &text(424.0, top + 12.0, "Fee") + &fees
    };
    let wrapped: &[&str] = &["Daily.", "Weekly."];
    for (above, fee) in [
        (&[("Hosting", wrapped), ("Backup", wrapped)][..], &["$10"][..]),
        (&[("Hosting", wrapped), ("", wrapped), ("Backup", wrapped)], &["$10", "Net."]),
    ] {
        let pages = [fees(560.0, above, fee), fees(72.0, &[("", &["Total"])], &["$30"])];
        assert_eq!(rows(&pdf(pages)).last().unwrap(), "|Total|$30", "{above:?}");
    }
}

/// A table without rules, painted cell by cell. A `/` parts the lines of a cell.
fn unruled(rows: &[&str]) -> Vec<u8> {
    let (mut page, mut y) = (String::new(), 100.0);
    for row in rows {
        let cells: Vec<Vec<&str>> = row.split('|').map(|cell| cell.split('/').collect()).collect();
        for (cell, x) in cells.iter().zip([72.0, 200.0, 330.0]).filter(|(cell, _)| **cell != [""]) {
            page += &lines(x, y, cell);
        }
        y += 4.0 + 14.0 * cells.iter().map(Vec::len).max().unwrap() as f32;
    }
    pdf([page])
}

#[test]
fn a_table_without_rules_keeps_its_rows_and_columns() {
    for table in [
        &["Included|Extra", "Hosting|Travel", "Backups|Training", "Migration|"][..],
        &["Supplier|Customer", "Acme|Beta", "Signed by Lee|", "Leeds|York"],
        &["Party|Duty|Extra", "Supplier|Host/Store/Migrate|Train", "Customer|Pay/Admit|Insure"],
        &["Party|Shares|Price", "Alder/High Street/Leeds|100|$10", "Birch/Main Road/York|200|$20"],
    ] {
        let read = rows(&unruled(table));
        let words = |row: &str| row.replace(['\n', '/'], " ");
        assert_eq!(
            Vec::from_iter(read.iter().map(|row| words(row))),
            Vec::from_iter(table.iter().map(|row| words(row)))
        );
    }
}

#[test]
fn a_numbered_row_without_rules_keeps_its_columns_and_its_year() {
    let table = |heading: &str, first: u8| {
        let rows = [
            [heading, "Service", "Days", "Fee"],
            [&first.to_string(), "Hosting", "30", "$10"],
            [&(first + 1).to_string(), "Audit", "", "$40"],
        ];
        let rows = rows.iter().zip([100.0, 118.0, 136.0]).flat_map(|(cells, y)| {
            let filled =
                cells.iter().zip([72.0, 130.0, 260.0, 360.0]).filter(|own| !own.0.is_empty());
            filled.map(move |(cell, x)| text(x, y, cell))
        });
        pdf([rows.collect::<String>()])
    };
    assert!(rows(&table("No.", 1))[2].ends_with("Audit||$40"));
    for (heading, substantive) in [("No.", 0), ("Year", 2)] {
        let comparison = compare(&table(heading, 1), &table(heading, 2));
        assert_eq!(comparison.changes().iter().filter(|own| own.substantive).count(), substantive);
    }
}

#[test]
fn a_number_that_is_centred_beside_its_clause_is_read_before_it() {
    let clause = ["The Supplier provides the services with", "reasonable skill and care."];
    let page = text(72.0, 107.0, "1.1") + &lines(120.0, 100.0, &clause);
    assert_eq!(body(&pdf([page])).join(" "), format!("1.1 {}", clause.join(" ")));
}

#[test]
fn a_table_with_a_blank_corner_has_all_its_columns_though_no_row_is_full() {
    let table = ["|Landlord|Tenant", "Roof|Yes|", "Drains||Yes", "Glass||Yes"];
    assert_eq!(rows(&unruled(&table)), table);
}

#[test]
fn a_line_across_a_table_does_not_part_its_rows_from_their_columns() {
    let table = ["Repair|Landlord|Tenant", "Roof|Yes|No", "Inside the building||", "Drains||Yes"];
    assert_eq!(rows(&unruled(&table)).last().unwrap(), "Drains||Yes");
}

#[test]
fn the_rules_of_a_row_tell_its_empty_cells() {
    let sides = [68.0, 200.0, 330.0, 460.0].map(|x| rule((x, 100.0), (x, 154.0))).concat();
    let across = [100.0, 118.0, 136.0, 154.0].map(|y| rule((68.0, y), (460.0, y))).concat();
    let table = ["|Landlord|Tenant", "Roof|Yes|", "Drains||Yes"];
    let mut page = sides + &across;
    for (row, y) in table.iter().zip([112.0, 130.0, 148.0]) {
        let cells = row.split('|').zip([72.0, 204.0, 334.0]).filter(|(cell, _)| !cell.is_empty());
        page.extend(cells.map(|(cell, x)| text(x, y, cell)));
    }
    assert_eq!(rows(&pdf([page])), table);
}
