//! Tables in a redline against a version that is no Word file.

use std::sync::Arc;

use onediff_model::{Builder, Formatting, NodeId, NodeKind, Pair, Side, Structure};

use crate::inspect::Opened;
use crate::markup::{Docx, block, docx, in_list, lists, paragraph, run, table};
use crate::other_formats::{against, text};
use crate::{read, resolve};

fn add_table<'a>(page: &mut Builder, rows: &[impl AsRef<[&'a str]>]) {
    page.open(NodeKind::Table, Default::default());
    for row in rows {
        page.open(NodeKind::Row, Default::default());
        for cell in row.as_ref() {
            page.open_cell(1, Default::default());
            if !cell.is_empty() {
                page.paragraph(cell);
            }
            page.close();
        }
        page.close();
    }
    page.close();
}

#[test]
fn added_rows_keep_their_order_and_copy_no_heading_and_no_other_table() {
    let [known, added, heading]: [&[&str]; 3] =
        [&["Hosting", "$10"], &["Audit", "$90"], &["Extras"]];
    let accepted = |markup: &str, tables: &[&[&[&str]]]| {
        let mut page = text(Structure::Inferred, &[]);
        tables.iter().for_each(|rows| add_table(&mut page, rows));
        page.paragraph("They exclude tax.");
        let file = docx(&(markup.to_owned() + &paragraph("They exclude tax.")));
        let bytes = resolve(&against(&file, Side::Old, page).0, Side::New);
        (read(&bytes).0.text().replace('\r', " "), Opened::new(&bytes).all("w:tr").len())
    };
    let plain = table(&[known]);
    let words = "Hosting $10 Audit $90 They exclude tax. ".to_owned();
    assert_eq!(accepted(&plain, &[&[known, added]]), (words.clone(), 2));
    assert_eq!(accepted(&plain, &[&[known], &[added]]), (words.clone(), 1));
    assert!(accepted(&plain, &[&[known, heading, added]]).0.contains("Extras Audit"));
    let repeated = plain.replace("<w:tr>", "<w:tr><w:trPr><w:tblHeader/></w:trPr>");
    assert_eq!(accepted(&repeated, &[&[known, added]]), (words, 1));
}

#[test]
fn a_row_that_the_page_adds_or_moves_is_a_row() {
    let [a, b, c] =
        [["Hosting", "", "$10"], ["Training", "yearly", "$20"], ["Travel", "once", "$30"]];
    let added = ["Audit", "", "$90"];
    let around = |rows: &[[&str; 3]]| {
        let rows: Vec<&[&str]> = rows.iter().map(|row| &row[..]).collect();
        docx(&(paragraph("The fees are these.") + &table(&rows) + &paragraph("They exclude tax.")))
    };
    for rows in
        [&[added, a, b, c][..], &[a, added, b, c], &[a, b, c, added], &[c, b, a], &[b, c, a]]
    {
        let mut page = text(Structure::Inferred, &["The fees are these."]);
        add_table(&mut page, rows);
        page.paragraph("They exclude tax.");
        let (bytes, _) = against(&around(&[a, b, c]), Side::Old, page);
        let accepted = resolve(&bytes, Side::New);
        assert_eq!(read(&accepted).0.text(), read(&around(rows)).0.text(), "{rows:?}");
        assert_eq!(Opened::new(&accepted).all("w:tr").len(), rows.len(), "{rows:?}");
    }
}

/// The cells of a table after the edits of a printed one were accepted, with `/` between paragraphs.
fn accepted_cells(old: &[&[&str]], new: &[&[&str]]) -> Vec<String> {
    let mut page = Builder::new(Structure::Inferred, Formatting::Emphasis);
    add_table(&mut page, new);
    page.paragraph("They exclude tax.");
    let file = docx(&(table(old) + &paragraph("They exclude tax.")));
    let accepted = read(&resolve(&against(&file, Side::Old, page).0, Side::New)).0;
    let cells = accepted.nodes().iter().filter(|node| node.kind == NodeKind::Cell);
    cells.map(|cell| accepted.text()[cell.span.clone()].trim_end().replace('\r', "/")).collect()
}

#[test]
fn the_edits_of_a_printed_table_land_in_their_own_cells() {
    let head: &[&str] = &["No.", "Service", "Fee"];
    let tables: [&[&[&str]]; 7] = [
        &[head, &["1", "Hosting", "$10"], &["2", "Audit", "$40"]],
        &[head, &["1", "Hosting", "$10"], &["2", "Backup", "$75"], &["3", "Audit", "$40"]],
        &[head, &["1", "Hosting", ""], &["2", "Audit", "$40"]],
        &[head, &["1", "", "$10"], &["", "Audit", "$45"]],
        &[head, &["1", "Audit", "$44"]],
        &[head, &["1", "Escrow", "$32"], &["2", "Travel", "$95"], &["3", "Design", "$18"]],
        &[head, &["1", "Hosting", "$40"], &["2", "Audit", "$10"]],
    ];
    for other in &tables[1..] {
        for (old, new) in [(tables[0], *other), (*other, tables[0])] {
            assert_eq!(accepted_cells(old, new), new.concat(), "from {old:?}");
        }
    }
}

#[test]
fn a_column_that_the_page_adds_or_lacks_is_a_column_and_the_table_keeps_its_width() {
    let full = [
        ["Service", "Site", "Period", "Fee"],
        ["Hosting", "Leeds", "monthly", "$10"],
        ["Audit", "", "yearly", "$40"],
        ["Travel", "York and Hull", "once", "$75"],
        ["Escrow", "Bath", "never", "$5"],
    ];
    let rows = |count: usize, gone: &[usize]| {
        let row = |row: &[&'static str; 4]| {
            (0..4).filter(|at| !gone.contains(at)).map(|at| row[at]).collect::<Vec<_>>()
        };
        full[..count].iter().map(row).collect::<Vec<_>>()
    };
    for (gone, count) in [(&[0][..], 4), (&[1], 4), (&[3], 4), (&[1, 3], 4), (&[2], 5)] {
        let (narrow, wide) = (rows(4, gone), rows(count, &[]));
        for (word, printed, host) in
            [(&narrow, &wide, Side::Old), (&wide, &narrow, Side::Old), (&wide, &narrow, Side::New)]
        {
            let grid =
                format!(r#"<w:gridCol w:w="{}"/>"#, 9600 / word[0].len()).repeat(word[0].len());
            let markup = table(&Vec::from_iter(word.iter().map(Vec::as_slice)));
            let (_, cells) = markup.split_once("<w:tr>").unwrap();
            let markup = format!("<w:tbl><w:tblPr/><w:tblGrid>{grid}</w:tblGrid><w:tr>{cells}");
            let mut page = Builder::new(Structure::Inferred, Formatting::Emphasis);
            add_table(&mut page, printed);
            page.paragraph("They exclude tax.");
            let file = docx(&(markup + &paragraph("They exclude tax.")));
            let bytes = resolve(&against(&file, host, page).0, host.other());

            let document = read(&bytes).0;
            let cells = document.nodes().iter().filter(|node| node.kind == NodeKind::Cell);
            let texts =
                Vec::from_iter(cells.map(|cell| document.text()[cell.span.clone()].trim_end()));
            assert_eq!(texts, printed.concat(), "{gone:?} {host:?}");
            let column = format!(r#"<w:gridCol w:w="{}"/>"#, 9600 / wide[0].len());
            let markup = Opened::new(&bytes).text_of("word/document.xml").to_owned();
            assert_eq!(markup.matches(&column).count(), wide[0].len(), "{markup}");
        }
    }
}

#[test]
fn a_value_lands_in_its_own_column_among_empty_cells() {
    let head: &[&str] = &["Holder", "Common", "Series A", "Series B"];
    let last: &[&str] = &["Harbor", "1", "2", "3"];
    let rows: [&[&str]; 6] = [
        &["Marsh", "300", "", ""],
        &["Marsh", "300", "15", ""],
        &["Marsh", "300", "", "15"],
        &["Marsh", "300", "15", "20"],
        &["Marsh", "", "300", ""],
        &["Marsh", "", "", "300"],
    ];
    for other in &rows[1..] {
        for (old, new) in [(rows[0], *other), (*other, rows[0])] {
            let accepted = accepted_cells(&[head, old, last], &[head, new, last]);
            assert_eq!(accepted, [head, new, last].concat(), "from {old:?}");
        }
    }
}

#[test]
fn word_goes_on_counting_the_rows_when_the_page_adds_or_drops_one() {
    let file = |names: &[&str]| {
        let row = |name: &&str| {
            let number = block(&in_list(1), "");
            format!("<w:tr><w:tc>{number}</w:tc><w:tc>{}</w:tc></w:tr>", paragraph(name))
        };
        let rows: String = names.iter().map(row).collect();
        let body = format!("<w:tbl>{rows}</w:tbl>{}", paragraph("They exclude tax."));
        Docx::default().with("numbering", &lists(&[(1, "decimal", "%1.")])).body(&body)
    };
    let (short, long) =
        (&["Design", "Test", "Launch"][..], &["Design", "Build", "Test", "Launch"][..]);
    for (old, new) in [(short, long), (long, short)] {
        let rows = new.iter().zip(["1.", "2.", "3.", "4."]).map(|(name, number)| [number, name]);
        let mut page = Builder::new(Structure::Inferred, Formatting::Emphasis);
        add_table(&mut page, &Vec::from_iter(rows));
        page.paragraph("They exclude tax.");
        let (bytes, _) = against(&file(old), Side::Old, page);
        let opened = Opened::new(&bytes);
        assert_eq!([opened.marked("w:ins"), opened.marked("w:del")].concat().concat(), "Build");
        assert_eq!(read(&resolve(&bytes, Side::New)).0.text(), read(&file(new)).0.text());
    }
}

#[test]
fn a_word_in_a_column_that_word_letters_is_not_taken_for_a_letter() {
    let row = |name: &str| {
        let letter = block(&in_list(1), "");
        format!("<w:tr><w:tc>{letter}</w:tc><w:tc>{}</w:tc></w:tr>", paragraph(name))
    };
    let body = format!("<w:tbl>{}{}</w:tbl>", row("Design"), row("Launch"));
    let file = Docx::default()
        .with("numbering", &lists(&[(1, "upperLetter", "%1.")]))
        .body(&(body + &paragraph("They exclude tax.")));
    let mut page = Builder::new(Structure::Inferred, Formatting::Emphasis);
    add_table(&mut page, &[["A.", "Design"], ["B.", "Launch"], ["Total", "Both steps"]]);
    page.paragraph("They exclude tax.");
    let (bytes, _) = against(&file, Side::Old, page);
    assert_eq!(Opened::new(&bytes).marked("w:ins").concat(), "TotalBoth steps");
}

/// The cells of each row once the page's changes are accepted. The table has an empty paragraph
/// on either side.
fn accepted_rows(old: &[&[&str]], print_table: impl Fn(&mut Builder)) -> Vec<Vec<String>> {
    let [before, after] = ["The steps are these.", "They exclude tax."];
    let mut page = Builder::new(Structure::Inferred, Formatting::Emphasis);
    page.paragraph(before);
    print_table(&mut page);
    page.paragraph(after);
    let file = docx(&(paragraph(before) + "<w:p/>" + &table(old) + "<w:p/>" + &paragraph(after)));
    let accepted = read(&resolve(&against(&file, Side::Old, page).0, Side::New)).0;
    let text = |cell| accepted.quote(accepted.node(cell).span.clone()).trim_end().to_owned();
    let nodes = (0..accepted.nodes().len()).map(NodeId::at);
    let rows = nodes.filter(|&node| accepted.node(node).kind == NodeKind::Row);
    rows.map(|row| accepted.children(row).map(text).collect()).collect()
}

#[test]
fn rows_keep_their_numbers_cells_where_a_page_prints_them_as_labels() {
    let [design, build, test, launch] =
        ["Design of the site.", "Building takes a week.", "Tests follow.", "Launch is at noon."];
    let old: &[&str] = &[design, test, launch];
    let edited: [&[&str]; 4] = [
        &[build, design, test, launch],
        &[design, build, test, launch],
        &[design, test, launch, build],
        &[design, launch],
    ];
    for numbers in [["1.", "2.", "3.", "4."], ["2.1", "2.2", "2.3", "2.4"]] {
        for (new, has_fee) in edited.iter().flat_map(|new| [(new, true), (new, false)]) {
            let rows = |steps: &[&'static str]| -> Vec<Vec<&str>> {
                let cells =
                    |(number, &step)| [number, step, "Free"][..2 + usize::from(has_fee)].to_vec();
                numbers.into_iter().zip(steps).map(cells).collect()
            };
            let (old, new) = (rows(old), rows(new));
            let print = |page: &mut Builder| {
                let lines = Vec::from_iter(new.iter().map(|row| row[..2].join("\t")));
                if has_fee {
                    add_table(page, &Vec::from_iter(lines.iter().map(|own| [own, "Free"])));
                } else {
                    lines.iter().for_each(|line| _ = page.paragraph(line));
                }
            };
            assert_eq!(accepted_rows(&Vec::from_iter(old.iter().map(|row| &row[..])), print), new);
        }
    }
}

#[test]
fn numbered_paragraphs_that_do_not_go_on_with_a_table_stay_out_of_it() {
    let old: &[&[&str]] = &[&["1.", "Design of the site."], &["2.", "Launch is at noon."]];
    for added in [&["1.\tPrices are fixed."][..], &["Annex", "3.\tPrices are fixed."]] {
        let print = |page: &mut Builder| {
            old.iter().for_each(|row| _ = page.paragraph(&row.join("\t")));
            added.iter().for_each(|line| _ = page.paragraph(line));
        };
        assert_eq!(accepted_rows(old, print), old);
    }
}

#[test]
fn a_row_that_the_page_adds_is_counted_at_its_own_level_and_a_title_is_not() {
    let file = |rows: &[(u8, &str)]| {
        let row = |&(level, name): &(u8, &str)| {
            let list = in_list(1).replace(r#"ilvl w:val="0""#, &format!(r#"ilvl w:val="{level}""#));
            format!(
                "<w:tr><w:tc>{}</w:tc><w:tc>{}</w:tc></w:tr>",
                block(&list, ""),
                paragraph(name)
            )
        };
        let levels = r#"<w:abstractNum w:abstractNumId="1">
            <w:lvl w:ilvl="0"><w:start w:val="1"/><w:lvlText w:val="%1."/></w:lvl>
            <w:lvl w:ilvl="1"><w:start w:val="1"/><w:lvlText w:val="%1.%2"/></w:lvl>
            </w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>"#;
        let rows: String = rows.iter().map(row).collect();
        let body = format!("<w:tbl>{rows}</w:tbl>{}", paragraph("They exclude tax."));
        Docx::default().with("numbering", levels).body(&body)
    };
    let old = file(&[(0, "Terms"), (1, "Design"), (1, "Build"), (1, "Launch")]);
    for (added, last) in [(&["2.", "Going live"][..], "2.1"), (&["Optional steps"], "1.3")] {
        let rows: [&[&str]; 5] =
            [&["1.", "Terms"], &["1.1", "Design"], &["1.2", "Build"], added, &[last, "Launch"]];
        let mut page = Builder::new(Structure::Inferred, Formatting::Emphasis);
        add_table(&mut page, &rows);
        page.paragraph("They exclude tax.");
        let accepted = read(&resolve(&against(&old, Side::Old, page).0, Side::New)).0;
        let words = |text: &str| text.split_whitespace().collect::<String>();
        assert_eq!(words(accepted.text()), words(&(rows.concat().concat() + "They exclude tax.")));
    }
}

#[test]
fn a_line_that_the_page_adds_across_a_table_is_a_row_of_one_cell() {
    let [first, title, last]: [&[&str]; 3] =
        [&["Hosting", "$10"], &["Optional services"], &["Audit", "$40"]];
    let as_row = |page: &mut Builder| add_table(page, &[first, title, last]);
    assert_eq!(accepted_rows(&[first, last], as_row), [first, title, last]);
    let as_line = |page: &mut Builder| {
        add_table(page, &[first]);
        page.paragraph(title[0]);
        add_table(page, &[last]);
    };
    assert_eq!(accepted_rows(&[first, last], as_line), [first, title, last]);

    let added: &[&str] = &["Backup", "$75"];
    let above_title = |page: &mut Builder| add_table(page, &[first, added, title, last]);
    assert_eq!(accepted_rows(&[first, title, last], above_title), [first, added, title, last]);
}

#[test]
fn a_row_that_the_page_lacks_goes_whole() {
    let file = docx(
        &(table(&[&["Hosting service", "monthly"], &["Training course", "yearly"]])
            + &paragraph("Fees exclude tax.")),
    );
    let (bytes, _) = against(
        &file,
        Side::Old,
        text(Structure::Inferred, &["Hosting service", "monthly", "Fees exclude tax."]),
    );
    assert_eq!(Opened::new(&resolve(&bytes, Side::New)).marked("w:tr"), ["Hosting servicemonthly"]);
}

#[test]
fn an_answer_at_a_tab_keeps_its_heading_on_the_page() {
    let stops =
        r#"<w:tabs><w:tab w:val="left" w:pos="3000"/><w:tab w:val="left" w:pos="6000"/></w:tabs>"#;
    let line = |cells: &[&str]| {
        block(stops, &Vec::from_iter(cells.iter().map(|own| run(own))).join("<w:r><w:tab/></w:r>"))
    };
    let (heading, drains) = (["Repair", "Landlord", "Tenant"], ["Drains", "", "X"]);
    let file = docx(&[line(&heading), line(&["Roof", "X"]), line(&drains)].concat());
    for (roof, count) in [(["Roof", "X", ""], 0), (["Roof", "", "X"], 1)] {
        for side in Side::BOTH {
            let mut page = Builder::new(Structure::Inferred, Formatting::Emphasis);
            add_table(&mut page, &[heading, roof, drains]);
            let documents = Pair::facing(side, read(&file).0, Arc::new(page.finish()));
            let comparison = onediff_compare::compare(documents, &Default::default());
            assert_eq!(comparison.changes().iter().filter(|own| own.substantive).count(), count);
        }
    }
}

#[test]
fn the_other_edits_of_a_table_that_gains_or_loses_a_column_keep_their_cells() {
    let narrow: &[&[&str]] = &[
        &["Item", "Units", "Total"],
        &["Licences", "10", "2000"],
        &["Support", "4", "3600"],
        &["Travel", "", "60"],
    ];
    let wide: [&[&[&str]]; 2] = [
        &[
            &["Item", "Units", "Price", "Total"],
            &["Licences", "10", "200", "2000"],
            &["Support", "6", "900", "3600"],
            &["Travel", "2", "30", "60"],
        ],
        &[
            &["Item", "Units", "Net", "Total"],
            &["Licences", "10", "2000", "2000"],
            &["Support", "4", "3600", "3600"],
            &["Travel", "", "60", "60"],
        ],
    ];
    for wide in wide {
        assert_eq!(accepted_cells(narrow, wide), wide.concat());
        assert_eq!(accepted_cells(wide, narrow), narrow.concat());
    }
}

#[test]
fn a_column_that_goes_while_another_comes_leaves_the_rest_under_their_headings() {
    let old: &[&[&str]] =
        &[&["Item", "Units", "Total"], &["Licences", "10", "2000"], &["Support", "4", "3600"]];
    let new: &[&[&str]] =
        &[&["Item", "Total", "Site"], &["Licences", "2000", "Leeds"], &["Support", "3600", "York"]];
    assert_eq!(accepted_cells(old, new), new.concat());
}

#[test]
fn a_row_that_the_page_adds_to_tabbed_lines_is_a_tabbed_line() {
    let file = |rows: &[[&str; 2]]| {
        let line = |row: &[&str; 2]| block("", &row.map(run).join("<w:r><w:tab/></w:r>"));
        docx(&(rows.iter().map(line).collect::<String>() + &paragraph("They exclude tax.")))
    };
    let [first, added, last] = [["Hosting", "$10"], ["Backup", "$75"], ["Audit", "$40"]];
    let mut page = Builder::new(Structure::Inferred, Formatting::Emphasis);
    add_table(&mut page, &[first, added, last]);
    page.paragraph("They exclude tax.");
    let accepted = resolve(&against(&file(&[first, last]), Side::Old, page).0, Side::New);
    assert_eq!(read(&accepted).0.text(), read(&file(&[first, added, last])).0.text());
}
