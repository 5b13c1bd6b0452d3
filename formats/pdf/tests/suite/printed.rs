//! What word processors really print: tagged tables, contents, notes and text boxes in footers.

use lopdf::{Object, dictionary};
use onediff_model::{
    AttributesId, Builder, Document, NodeId, NodeKind, OWN_FIRST_PAGE, ObjectKind, Pages, Slot,
    StyleId,
};

use crate::across::{assert_same, block, draft, style};
use crate::build::{File, lines, pdf, rule, styled, text};
use crate::{blocks, body, changes, compare, compare_documents, read};

const CLAUSE: &str = "The Keeper stores the barrels in a dry cellar below the mill.";

/// One page, whose tags put each piece of content into a cell of its own.
fn tagged(rows: &[&[String]]) -> Vec<u8> {
    let mut file = File::new();
    let mut content = String::new();
    let mut elements = Vec::new();
    let mut next = 0;
    for cells in rows {
        let mut children: Vec<Object> = Vec::new();
        for cell in *cells {
            content += &format!("/P <</MCID {next}>> BDC {cell} EMC\n");
            children.push(dictionary! { "S" => "TD", "K" => next }.into());
            next += 1;
        }
        elements.push(Object::from(dictionary! { "S" => "Line", "K" => children }));
    }
    file = file.page(&content);
    let mut document = file.finish();
    let page = document.page_iter().next().unwrap();
    let table = dictionary! { "S" => "Table", "Pg" => page, "K" => elements };
    let root = dictionary! { "K" => table, "RoleMap" => dictionary! { "Line" => "TR" } };
    document.catalog_mut().unwrap().set("StructTreeRoot", root);
    crate::build::save(document)
}

#[test]
fn tags_part_cells_that_are_close_and_centred() {
    let file = tagged(&[
        &[
            text(72.0, 312.0, "1.1"),
            lines(96.0, 300.0, &["Keep the", "barrels in", "a cellar"]),
            text(162.0, 312.0, "Yes"),
        ],
        &[
            text(72.0, 342.0, "1.2"),
            lines(96.0, 336.0, &["Insure the", "barrels"]),
            text(162.0, 342.0, "No"),
        ],
    ]);
    assert_eq!(
        body(&file),
        ["1.1", "Keep the barrels in a cellar", "Yes", "1.2", "Insure the barrels", "No"]
    );
}

#[test]
fn a_value_that_was_moved_under_its_old_tags_is_a_change() {
    let at = |x: f32, y: f32| {
        tagged(&[
            &[
                text(72.0, 300.0, "Item"),
                text(200.0, 300.0, "Credit"),
                text(300.0, 300.0, "Charge"),
            ],
            &[text(72.0, 320.0, "Rent"), text(x, y, "$9,000")],
            &[text(72.0, 340.0, "Water"), text(300.0, 340.0, "$40")],
        ])
    };
    for moved in [at(300.0, 320.0), at(200.0, 340.0)] {
        assert!(!changes(&compare(&at(200.0, 320.0), &moved)).is_empty());
    }
}

#[test]
fn a_leader_may_take_in_a_full_stop() {
    let stated = draft(|builder| {
        for line in ["Contents", "Fees.\t1", "Notices.\t1", "Term\t1"] {
            builder.paragraph(line);
        }
    });
    let printed = ["Contents", "Fees..........1", "Notices.", "..............1", "Term..........1"];
    assert_same(&stated, &pdf([lines(72.0, 300.0, &printed)]));
}

/// A clause with a raised `mark` at its end.
fn citing(mark: &str) -> String {
    text(72.0, 300.0, CLAUSE) + &styled("F", 6.0, 72.0 + 6.0 * CLAUSE.len() as f32, 296.0, mark)
}

#[test]
fn neither_contents_nor_a_list_is_a_footnote() {
    let contents = styled("F", 8.0, 72.0, 600.0, "3.1 Policy..........2");
    assert_eq!(blocks(&read(&pdf([citing("3") + &contents])), NodeKind::Footnote), [""; 0]);

    let list = styled("F", 8.0, 72.0, 600.0, "2. Count the barrels.");
    let note = styled("F", 5.0, 72.0, 696.0, "2")
        + &styled("F", 8.0, 77.0, 700.5, "https://example.com/mill");
    let page = [citing("2"), list, rule((72.0, 688.0), (216.0, 688.0)), note].concat();
    assert_eq!(blocks(&read(&pdf([page])), NodeKind::Footnote), ["https://example.com/mill"]);
}

#[test]
fn a_raised_mark_is_no_part_of_an_amount_or_a_word() {
    let fee = |amount: &str| {
        pdf([text(72.0, 300.0, &format!("Pay {amount}")) + &styled("F", 6.0, 120.0, 296.0, "2")])
    };
    assert_eq!(changes(&compare(&fee("$500"), &fee("$700"))), ["$500→$700"]);
    assert_eq!(
        body(&pdf([text(72.0, 300.0, "cellar") + &styled("F", 6.0, 101.5, 296.0, "4")])),
        ["cellar4"]
    );
}

#[test]
fn endnotes_are_matched_whatever_their_marks() {
    let notes = ["Excluding tax.", "Refundable on request."];
    let stated = draft(|builder| {
        builder.paragraph(&format!("{CLAUSE}i"));
        builder.paragraph(&format!("{CLAUSE}ii"));
        for note in notes {
            builder.story(NodeKind::Endnote, None, Vec::new());
            builder.paragraph(note);
        }
    });
    let first = citing("i") + &format!("q 1 0 0 1 0 -40 cm {} Q", citing("ii"));
    let last = lines(72.0, 300.0, &["i Excluding tax.", "ii Refundable on request."]);
    assert_eq!(changes(&compare_documents(stated, read(&pdf([first, last])))), [""; 0]);
}

#[test]
fn a_line_that_goes_to_the_next_row_is_a_change() {
    let stated = draft(|builder| {
        add_table(
            builder,
            &[["Group", "Services"], ["Included", "Hosting\nBackups"], ["Excluded", "Training"]],
        )
    });
    let page = |rows: [&[&str]; 3]| {
        let mut y = 300.0;
        let row = |cells: &[&str]| {
            let top = y;
            y += 12.0 * cells.len() as f32;
            text(72.0, top, cells[0]) + &lines(300.0, top, &cells[1..])
        };
        read(&pdf([rows.map(row).concat()]))
    };
    let same = page([
        &["Group", "Services"],
        &["Included", "Hosting", "Backups"],
        &["Excluded", "Training"],
    ]);
    let other = page([
        &["Group", "Services"],
        &["Included", "Hosting"],
        &["Excluded", "Backups", "Training"],
    ]);
    assert_eq!(changes(&compare_documents(stated.clone(), same)), [""; 0]);
    assert!(!changes(&compare_documents(stated, other)).is_empty());
}

#[test]
fn an_amount_that_is_flush_right_stays_under_its_heading() {
    let ledger = |x: f32| {
        let head = text(72.0, 300.0, "Item")
            + &text(200.0, 300.0, "Debit")
            + &text(340.0, 300.0, "Credit");
        pdf([head + &text(72.0, 316.0, "Rent") + &text(x, 316.0, "1,000")])
    };
    assert_eq!(changes(&compare(&ledger(200.0), &ledger(299.0))), [""; 0]);
    assert_eq!(changes(&compare(&ledger(340.0), &ledger(299.0))).len(), 1);
}

#[test]
fn a_row_beside_a_merged_cell_is_a_row_of_its_own() {
    let mut page =
        text(76.0, 300.0, "Freight") + &text(76.0, 314.0, "Duty") + &text(204.0, 300.0, "Buyer");
    for x in [72.0, 200.0, 330.0] {
        page += &rule((x, 290.0), (x, 318.0));
    }
    for (y, right) in [(290.0, 330.0), (304.0, 200.0), (318.0, 330.0)] {
        page += &rule((72.0, y), (right, y));
    }
    assert_eq!(body(&pdf([page])), ["Freight", "Buyer", "Duty"]);
}

#[test]
fn a_footer_that_leaves_the_first_page_is_a_change() {
    let footers = ["This page is not binding", "Lease of the north mill"];
    let stated = draft(|builder| {
        builder.add_attribute(NodeId::BODY, OWN_FIRST_PAGE, "on");
        [CLAUSE, "Fees are due.", "Notice is written."]
            .iter()
            .for_each(|words| _ = builder.paragraph(words));
        for (words, pages) in footers.into_iter().zip([Pages::First, Pages::Default]) {
            builder.story(NodeKind::Footer, None, vec![Slot { section_end: None, pages }]);
            builder.paragraph(words);
        }
    });
    let printed = |order: [usize; 3]| {
        let pages = [CLAUSE, "Fees are due.", "Notice is written."].into_iter().zip(order);
        read(&pdf(pages
            .map(|(words, footer)| text(72.0, 300.0, words) + &text(72.0, 760.0, footers[footer]))))
    };
    assert_eq!(changes(&compare_documents(stated.clone(), printed([0, 1, 1]))), [""; 0]);
    assert_eq!(changes(&compare_documents(stated, printed([1, 0, 0]))).len(), 2);
}

#[test]
fn the_sign_of_an_amount_is_no_label() {
    for (old, new) in
        [("- 500", "500"), ("(20) net", "(90) net"), ("(30) days of notice", "(60) days of notice")]
    {
        let [old, new] =
            [old, new].map(|sum| draft(|builder| add_table(builder, &[["Balance", sum]])));
        assert!(!changes(&compare_documents(old, new)).is_empty());
    }
}

fn add_table(builder: &mut Builder, rows: &[[&str; 2]]) {
    builder.open(NodeKind::Table, AttributesId::default());
    for row in rows {
        builder.open(NodeKind::Row, AttributesId::default());
        for cell in row {
            builder.open_cell(1, AttributesId::default());
            cell.lines().for_each(|line| _ = builder.paragraph(line));
            builder.close();
        }
        builder.close();
    }
    builder.close();
}

#[test]
fn values_that_swap_rows_across_a_page_break_are_changes() {
    let rows = [["hosting", "946"], ["training", "353"], ["audit", "419"], ["repair", "338"]];
    let stated = draft(|builder| {
        let named = rows.map(|[name, _]| format!("{name} for all of the staff"));
        let rows: Vec<_> = named.iter().zip(rows).map(|(name, [_, fee])| [&**name, fee]).collect();
        add_table(builder, &rows)
    });
    let printed = |fees: [&str; 4]| {
        let row = |index: usize, top: f32| {
            lines(72.0, top + 12.0, &[&format!("{} for all", rows[index][0]), "of the staff"])
                + &text(300.0, top + 12.0, fees[index])
                + &[top, top + 30.0].map(|y| rule((68.0, y), (500.0, y))).concat()
                + &[68.0, 296.0, 500.0].map(|x| rule((x, top), (x, top + 30.0))).concat()
        };
        pdf([row(0, 650.0) + &row(1, 680.0), row(2, 72.0) + &row(3, 102.0)])
    };
    assert_same(&stated, &printed(["946", "353", "419", "338"]));
    let swapped = compare_documents(stated, read(&printed(["946", "419", "353", "338"])));
    assert!(!changes(&swapped).is_empty());
}

#[test]
fn a_heading_row_may_be_typed_twice_or_only_repeated() {
    let head = ["Service", "Price"];
    let pages = [
        [head, ["Freight", "$10"], ["Storage", "$20"]],
        [head, ["Cleaning", "$30"], ["Repairs", "$40"]],
    ];
    let page = |rows: &[[&str; 2]]| {
        let row = |(cells, y): (&[&str; 2], u16)| {
            text(72.0, y.into(), cells[0]) + &text(300.0, y.into(), cells[1])
        };
        rows.iter().zip((300..).step_by(20)).map(row).collect::<String>()
    };
    let printed = pdf(pages.iter().map(|rows| page(rows)));
    let typed_twice = draft(|builder| pages.iter().for_each(|rows| add_table(builder, rows)));
    assert_same(&typed_twice, &printed);
    let narrow =
        pdf(pages.iter().map(|rows| page(&[&[["Servi ce", "Price"]], &rows[1..]].concat())));
    assert_same(&typed_twice, &narrow);
    assert_same(
        &draft(|builder| add_table(builder, &[&pages[0], &pages[1][1..]].concat())),
        &printed,
    );
}

#[test]
fn a_label_is_no_change_where_one_reader_takes_it_for_text() {
    let items = [
        ("3.1.", CLAUSE),
        ("3.2.", "The Owner insures them against fire at all times."),
        ("3.3.", "Fees are due."),
    ];
    let stated = draft(|builder| {
        items.iter().for_each(|(label, words)| block(builder, label, &[(words, StyleId::PLAIN)]))
    });
    for between in ["", "\n"] {
        let printed: Vec<String> =
            items.iter().map(|(label, words)| format!("{label}{between}{words}\n")).collect();
        let printed = printed.join("\n");
        let comparison = compare_documents(
            stated.clone(),
            read(&pdf([lines(72.0, 300.0, &printed.lines().collect::<Vec<_>>())])),
        );
        assert_eq!(changes(&comparison), [""; 0]);
    }
}

/// Two sections, each with a footer that is two text boxes.
fn with_boxed_footers(id: &str) -> Document {
    draft(|builder| {
        builder.paragraph(CLAUSE);
        builder.paragraph("Fees are due monthly.");
        let number = style(builder, |style| style.page_number = true);
        let mut anchors = Vec::new();
        for _ in 0..2 {
            builder.story(NodeKind::Footer, None, Vec::new());
            builder.open_block(Default::default());
            anchors.push(
                builder
                    .push_object(onediff_model::Object::new(ObjectKind::TextBox, 1), StyleId::PLAIN)
                    .start,
            );
            builder.close();
        }
        for anchor in anchors {
            builder.story(NodeKind::TextBox, Some(anchor), Vec::new());
            builder.paragraph(id);
            builder.story(NodeKind::TextBox, Some(anchor), Vec::new());
            block(builder, "", &[("Page ", StyleId::PLAIN), ("7", number)]);
        }
    })
}

#[test]
fn text_boxes_in_footers_are_running_lines() {
    let page = |words: &str, number: &str| {
        text(72.0, 300.0, words)
            + &text(72.0, 755.0, "Mill lease north")
            + &text(400.0, 755.0, number)
    };
    let printed = read(&pdf([page(CLAUSE, "Page 1"), page("Fees are due monthly.", "Page 2")]));
    assert_eq!(
        changes(&compare_documents(with_boxed_footers("Mill lease north"), printed.clone())),
        [""; 0]
    );
    assert!(
        !changes(&compare_documents(with_boxed_footers("Mill lease south"), printed)).is_empty()
    );
}

#[test]
fn a_shape_whose_text_runs_into_the_next_word_leaves_that_word_whole() {
    let mut file = File::new();
    let map = "1 beginbfchar <0001> <06390642062F00200072> endbfchar 1 beginbfrange <0020> <007E> <0020> endbfrange";
    file.mapped_font("Identity-H", 500, map);
    let words = body(&file.page(&crate::build::coded(72.0, 300.0, "\u{1}ent")).bytes()).concat();
    assert!(words.split(' ').any(|word| word == "rent"), "{words}");
}
