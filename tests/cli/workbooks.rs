//! Workbooks as inputs.

use onediff::{ErrorKind, Input, Limits, Options, Side, Verdict, compare_bytes};

use crate::Desk;
use crate::word::{Docx, paragraph};
use crate::workbook_files::{links, ods_parts, packed, parts, rows, xls, xlsx};

const FEES: [&str; 6] = [
    "Fee schedule@4",
    "Grade@4|Hourly rate@4|Hours@4|Amount@4|From@4",
    "Partner|400@1|10|=B3*C3=4000@1|46447@3",
    "Associate|250@1|20|=B4*C4=5000@1|46447@9",
    "Clerk|90@1|5|=B5*C5=450@1|0.125@2",
    "Total|||=SUM(D3:D5)=9450@1",
];

pub fn changes(old: &[u8], new: &[u8]) -> Vec<String> {
    let redline = compare_bytes(old, new, &Options::default()).unwrap();
    let lines = redline.changes().iter().map(|change| {
        let what =
            change.detail.clone().unwrap_or(Side::BOTH.map(|side| change.text(side)).join(" → "));
        format!("{}: {what}", change.subject.as_deref().unwrap_or_default())
    });
    lines.collect()
}

fn edited(from: &str, to: &str) -> Vec<u8> {
    let rows = FEES.join("\n").replace(from, to);
    xlsx(&[("Fees", &Vec::from_iter(rows.lines()))])
}

pub fn text(file: Vec<u8>) -> String {
    Input::from_bytes("file", file, &Options::default()).unwrap().text()
}

#[test]
fn cells_are_read_as_displayed_and_a_change_names_its_sheet_cell_row_and_column() {
    let old = xlsx(&[("Fees", &FEES)]);
    let read = text(old.clone());
    assert!(read.contains("Partner\t$400.00\t10\t$4,000.00\t1 March 2027\n"), "{read}");
    assert!(read.contains("2027-03-01") && read.contains("12.50%"), "{read}");
    for (from, to, expected) in [
        ("250@1", "275@1", "Fees!B4, Associate, Hourly rate: $250.00 → $275.00"),
        ("B4*C4", "B4*20", "Fees!D4, Associate, Amount: cell formula: =B4*C4 → =B4*20"),
        ("=B4*C4=", "", "Fees!D4, Associate, Amount: cell formula: =B4*C4 → none"),
        ("90@1", "90.004@1", "Fees!B5, Clerk, Hourly rate: cell stored value: $90.00 → 90.004"),
        ("Clerk", "Clerk@7", "Fees!A5, Grade: line through 1 word"),
        ("|20|", "|20@8|", "Fees!C4, Associate, Hours: cell colours: none → black on yellow"),
    ] {
        assert_eq!(changes(&old, &edited(from, to)), [expected]);
    }
}

#[test]
fn formulas_that_only_follow_new_rows_columns_and_names_are_no_changes() {
    let old = xlsx(&[
        (
            "Fees",
            &[
                "Rate|2",
                "",
                "Partner|400|=B3*$B$1=800",
                "Clerk|90|=B4*$B$1=180",
                "Total||=SUM(C3:C4)=980",
            ],
        ),
        ("Sum", &["Due|=Fees!C5=980"]),
    ]);
    let new = [
        "Title",
        "Rate||2",
        "",
        "Partner|a|400|=C4*$C$2=800",
        "Intern|b|0|=C5*$C$2=0",
        "Clerk|c|90|=C6*$C$2=180",
        "Total|||=SUM(D4:D6)=980",
    ];
    let formulas = |sum: &str| {
        let mut found = changes(&old, &xlsx(&[("Our fees", &new), ("Sum", &[sum])]));
        found.retain(|line| line.contains("formula"));
        found
    };
    assert_eq!(formulas("Due|='Our fees'!D7=980"), [""; 0]);
    assert_eq!(formulas("Due|='Our fees'!D6=980").len(), 1);
}

#[test]
fn sheets_are_paired_by_name_and_content_in_any_order() {
    let terms: &[&str] = &["Notice|30 days", "Law|Scotland", "Seat|Perth"];
    let old = xlsx(&[("Fees", &FEES), ("Terms", terms), ("Grid", &["1|2", "3|4"])]);
    let new = xlsx(&[("Grid", &["5|2", "3|4"]), ("Conditions", terms), ("Fees", &FEES)]);
    let mut found = changes(&old, &new);
    assert!(found.iter().any(|line| line.ends_with("sheet moved")));
    found.retain(|line| !line.ends_with("sheet moved"));
    assert_eq!(found, ["Grid!A1: 1 → 5", ": Terms → Conditions"]);
}

#[test]
fn a_table_that_was_sorted_anew_has_moved_rows_with_their_edits() {
    let rows = |order: [usize; 5], last: &str| {
        let all = ["Part|Size|Price", "Bolt|4|10", "Gear|9|35", "Nut|2|20", last];
        xlsx(&[("Parts", &order.map(|at| all[at]))])
    };
    let (old, new) = (rows([0, 1, 2, 3, 4], "Pin|1|50"), rows([0, 4, 1, 3, 2], "Pin|1|5"));
    let redline = compare_bytes(&old, &new, &Options::default()).unwrap();
    let mut others =
        redline.changes().iter().filter(|change| change.kind != onediff::ChangeKind::Move);
    assert_eq!(
        others.next().map(|change| Side::BOTH.map(|side| change.text(side))),
        Some(["50", "5"])
    );
    assert_eq!(others.count(), 0);
    assert_eq!(redline.to_terminal().matches("Row moved").count(), 2, "{}", redline.to_terminal());
    assert_eq!(redline.changes().len(), 3);
    redline.render(onediff::Form::Docx, &Default::default()).unwrap();

    let mut long = Vec::from_iter((0..40).map(|number| format!("Part {number}|{}", 7 * number)));
    let old = xlsx(&[("Parts", &Vec::from_iter(long.iter().map(String::as_str)))]);
    long.reverse();
    let new = xlsx(&[("Parts", &Vec::from_iter(long.iter().map(String::as_str)))]);
    let summary = compare_bytes(&old, &new, &Options::default()).unwrap().to_terminal();
    assert!(summary.contains("39 rows moved") && summary.lines().count() < 12, "{summary}");
}

#[test]
fn what_is_hidden_is_compared_and_is_in_no_output() {
    let desk = Desk::new();
    let file = |secret: &str| {
        let cells = [
            format!("Fee|9|{secret}|{secret}@5|{secret}@6|Both|{secret}"),
            format!("~Floor|{secret}"),
        ];
        let own = rows(&[&cells[0], &cells[1]]);
        let content = format!(
            r#"<cols><col min="3" max="3" hidden="1"/></cols>{own}<mergeCells><mergeCell ref="F1:G1"/></mergeCells>"#
        );
        packed(&parts(&[("Fees", content), (&format!("~{secret}"), rows(&[secret]))]))
    };
    desk.write("a.xlsx", file("Zqold"));
    desk.write("b.xlsx", file("Zqnew"));
    assert_eq!(desk.run("compare a.xlsx b.xlsx --exit-code").code, 1);
    desk.ok("compare a.xlsx b.xlsx -o out.json -o out.html -o out.csv -o out.docx -o out.pdf");
    let written = ["out.json", "out.html", "out.csv"].map(|name| desk.text(name));
    let printed =
        ["compare a.xlsx b.xlsx", "read out.docx", "read out.pdf"].map(|command| desk.ok(command));
    assert!(written.iter().chain(&printed).all(|text| !text.contains("Zq")));
    assert!(desk.ok("compare a.xlsx b.xlsx --show hidden-text").contains("Zqnew"));
}

#[test]
fn a_workbook_reads_the_same_however_it_was_saved() {
    let clean = parts(&[("Fees", rows(&FEES))]);
    let resaved = |edits: &[(&str, &str)]| {
        let mut parts = clean.clone();
        for (from, to) in edits {
            assert!(parts.iter().any(|(_, part)| part.contains(from)), "{from}");
            parts.iter_mut().for_each(|(_, part)| *part = part.replace(from, to));
        }
        parts
    };
    let mut shared = resaved(&[
        (r#"t="inlineStr"><is><t>Clerk</t></is>"#, r#"t="s"><v>0</v>"#),
        (
            r#"<Relationship Id="r2""#,
            r#"<Relationship Id="s" Type="x/sharedStrings" Target="/xl/t.xml"/><Relationship Id="r2""#,
        ),
    ]);
    shared.push((
        "xl/t.xml".into(),
        "<sst><si><r><t>Cl</t></r><r><t>e_x0072_k </t></r><rPh><t>x</t></rPh></si></sst>".into(),
    ));
    for saved in [
        shared,
        resaved(&[
            ("<f>B3*C3</f>", r#"<f t="shared" si="0">B3*C3</f>"#),
            ("<f>B4*C4</f>", r#"<f t="shared" si="0"/>"#),
        ]),
        resaved(&[
            ("<v>46447</v>", "<v>44985</v>"),
            ("<sheets>", r#"<workbookPr date1904="1"/><sheets>"#),
        ]),
        resaved(&[
            ("<v>4000</v>", "<v>3999.9999999999995</v>"),
            ("<v>0.125</v>", "<v>1.25E-1</v>"),
        ]),
        resaved(&[
            (r#"<c r="B3""#, "<c"),
            (r#"<row r="4""#, "<row"),
            ("<worksheet", "\u{FEFF}<worksheet"),
        ]),
        resaved(&[(
            "</sheetData>",
            r#"<row r="9000"><c r="XFD9000" s="1"/></row></sheetData><pageSetup/>"#,
        )]),
    ] {
        assert_eq!(changes(&packed(&clean), &packed(&saved)), [""; 0]);
    }
}

#[test]
fn the_three_formats_are_read_alike() {
    assert!(text(xls(|_| {})).starts_with("Fees\nPartner\t$400.00\nClerk void\n"));
    let same = [r#"Partner@4|400@1"#, "Clerk void", "~|310@1"];
    assert_eq!(changes(&xlsx(&[("Fees", &same)]), &xls(|_| {})), ["Fees!A2: line through 1 word"]);
    let read = text(packed(&ods_parts()));
    assert!(
        read.starts_with(
            "Fees\nPartner\t$400.00\t800\nClerk void\tClerk void\tMarch 2027\nClerk void"
        ),
        "{read}"
    );
}

#[test]
fn an_old_workbook_with_a_record_that_ends_early_is_damaged() {
    // Merged cells and a number, each with fewer bytes than it needs.
    for record in [(0xE5, vec![0, 1, 0, 0, 0, 0, 0, 0, 1, 0]), (0x203, vec![0; 7])] {
        let file = xls(|records| records.insert(records.len() - 1, record.clone()));
        let error = Input::from_bytes("file", file, &Options::default()).unwrap_err();
        assert!(error.to_string().contains("the workbook is damaged"), "{error}");
    }
}

#[test]
fn the_figures_that_a_chart_sheet_keeps_are_compared_and_are_no_cells() {
    let chart = |last_figure: f64| {
        xls(|records| {
            records.iter_mut().rfind(|record| record.0 == 0x809).unwrap().1[2] = 0x20;
            let figure = records.iter_mut().rfind(|record| record.0 == 0x203).unwrap();
            figure.1[6..].copy_from_slice(&last_figure.to_le_bytes());
        })
    };
    assert!(!text(chart(310.0)).contains("400"));
    let found = changes(&chart(310.0), &chart(320.0));
    assert!(matches!(&found[..], [only] if only == "Fees: chart changed"), "{found:?}");
}

#[test]
fn pictures_shapes_rules_and_unknown_parts_of_a_sheet_are_compared() {
    let file = |after: &str, kind: &str, part: &str| {
        let mut parts = parts(&[("Fees", rows(&FEES) + after)]);
        parts.push(("xl/_rels/s1.xml.rels".into(), links(&[(kind.into(), "part.xml".into())])));
        parts.push(("xl/part.xml".into(), part.into()));
        packed(&parts)
    };
    for (after, kind, part) in [
        (
            "<headerFooter><oddFooter>&amp;LCap of # days</oddFooter></headerFooter>",
            "vmlDrawing",
            "",
        ),
        (
            r#"<conditionalFormatting><cfRule dxfId="0"><formula>B3>#</formula></cfRule></conditionalFormatting>"#,
            "vmlDrawing",
            "",
        ),
        ("<novel>#</novel>", "vmlDrawing", ""),
        ("", "drawing", "<wsDr><sp><p><t>Less # per cent</t></p></sp></wsDr>"),
        ("", "novel", "#"),
    ] {
        let [old, new] = ["5", "7"]
            .map(|figure| file(&after.replace('#', figure), kind, &part.replace('#', figure)));
        assert!(!changes(&old, &new).is_empty(), "{after}{part}");
    }
}

#[test]
fn a_workbook_in_a_word_file_is_compared_cell_by_cell_as_far_as_the_page_shows_it() {
    let file = |rate: &str| {
        let shown = FEES.join("\n").replace("250@1", &format!("{rate}@1"));
        let workbook =
            xlsx(&[("Fees", &Vec::from_iter(shown.lines())), ("Costs", &[&format!("Zq{rate}")])]);
        let mut file = Docx::default();
        let id = file.other_part("package", "embeddings/fees.xlsx", workbook);
        let object = format!(
            r#"<w:p><w:r><w:object><o:OLEObject xmlns:o="urn:schemas-microsoft-com:office:office" ProgID="Excel.Sheet.12" r:id="{id}"/></w:object></w:r></w:p>"#
        );
        file.body(&(paragraph("The fees are these.") + &object))
    };
    let found = changes(&file("250"), &file("275"));
    assert!(
        found.contains(&"Fees!B4, Associate, Hourly rate: $250.00 → $275.00".to_owned()),
        "{found:?}"
    );
    let desk = Desk::new();
    desk.write("a.docx", file("250"));
    desk.write("b.docx", file("275"));
    desk.ok("compare a.docx b.docx -o out.docx -o out.pdf -o out.json");
    assert!(!desk.text("out.json").contains("Zq"));
    for command in ["clean b.docx", "compare a.docx b.docx --clean"] {
        desk.ok(&format!("{command} -o theirs.docx"));
        assert!(!desk.ok("read theirs.docx").contains("Zq"), "{command}");
    }
}

#[test]
fn a_cell_that_reaches_further_is_blacked_out_or_loses_its_sign_has_changed() {
    let file = |after: &str, cell: &str, edit: (&str, &str)| {
        let mut parts = parts(&[(
            "Fees",
            rows(&["Role|Cap", &format!("Partner|{cell}"), "Clerk", "Intern|7"]) + after,
        )]);
        parts.iter_mut().for_each(|(_, part)| *part = part.replace(edit.0, edit.1));
        packed(&parts)
    };
    let plain = |after: &str| file(after, "5", ("", ""));
    let rule = |cell| {
        format!(
            r#"<conditionalFormatting sqref="{cell}"><cfRule dxfId="0"/></conditionalFormatting>"#
        )
    };
    let formatted = |value: &str, code| file("", &format!("{value}@6"), (";;;", code));
    for (old, new) in [
        (plain(""), plain(r#"<mergeCells><mergeCell ref="B2:B3"/></mergeCells>"#)),
        (plain(&rule("B2")), plain(&rule("B4"))),
        (plain(""), file("", "5@8", (r#"<fgColor rgb="FFFFFF00"/>"#, ""))),
        (formatted("-5", "0;[Red]0"), formatted("5", "0;[Red]0")),
        (plain(""), formatted("5", "[White]0")),
    ] {
        let redline = compare_bytes(&old, &new, &Options::default()).unwrap();
        assert!(redline.changes().iter().any(|change| change.substantive), "{}", text(new));
    }
    for (value, code) in
        [("77", ";;;"), ("-77", "0;;0"), ("77", "[&gt;9]&quot;&quot;;0"), ("77", "&quot;ask&quot;")]
    {
        let read = text(formatted(value, code));
        assert!(
            read.split_once("hidden text")
                .is_some_and(|(shown, hidden)| !shown.contains("77") && hidden.contains("77")),
            "{code}: {read}"
        );
    }
    for (value, shown) in [("1.005", "\t1.01\n"), ("-0.001", "\t0.00\n")] {
        assert!(text(formatted(value, "0.00")).contains(shown), "{value}");
    }
}

#[test]
fn formulas_without_results_are_said_and_small_files_that_make_huge_sheets_are_refused() {
    let unworked = |formula: &str| xlsx(&[("Fees", &[&format!("2|={formula}=")])]);
    let redline = compare_bytes(&unworked("A1*2"), &unworked("A1*3"), &Options::default()).unwrap();
    assert_eq!(
        (redline.verdict(), &*redline.warnings()[0].code),
        (Verdict::Different, "sheet.no-results")
    );

    let mut parts = ods_parts();
    parts[1].1 = parts[1].1.replace(r#"repeated="2""#, r#"repeated="999999999""#);
    let options = Options::default().limits(Limits::default().nodes(10_000));
    let diagonal = Vec::from_iter((0..200).map(|at| {
        format!(
            r#"<row><c r="{}{}{}"><v>1</v></c></row>"#,
            char::from(b'A' + at / 26),
            char::from(b'A' + at % 26),
            u32::from(at) + 1
        )
    }));
    let diagonal = crate::workbook_files::parts(&[(
        "Fees",
        format!("<sheetData>{}</sheetData>", diagonal.concat()),
    )]);
    for file in [parts, diagonal] {
        assert_eq!(
            Input::from_bytes("file", packed(&file), &options).unwrap_err().kind(),
            ErrorKind::Limit
        );
    }
}

#[test]
#[ignore = "needs LibreOffice Calc"]
fn a_workbook_that_another_program_saved_in_each_format_has_no_changes() {
    let desk = Desk::new();
    let mut rows = FEES.to_vec();
    rows.extend(["~Floor|310@1", "Void@7|Seen@8|Unseen@5"]);
    desk.write(
        "fees.xlsx",
        xlsx(&[("Fees", &rows), ("Sum up", &["Due|=Fees!D6=9450@1"]), ("~Costs", &["Rent|7"])]),
    );
    for ending in ["xls", "ods", "xlsx"] {
        desk.save_with_libreoffice("fees.xlsx", ending, "saved");
        let redline = compare_bytes(
            &desk.read("fees.xlsx"),
            &desk.read(&format!("saved/fees.{ending}")),
            &Options::default(),
        )
        .unwrap();
        let substantive =
            Vec::from_iter(redline.changes().iter().filter(|change| change.substantive));
        assert!(substantive.is_empty(), "{ending}: {substantive:?}");
    }
}

#[test]
fn a_workbook_of_excel_4_is_named_in_its_error() {
    let file = b"\x09\x04\x06\0\0\0\x10\0\0\0\x0A\0\0\0".to_vec();
    let error = Input::from_bytes("file", file, &Options::default()).unwrap_err();
    assert!(error.to_string().contains("Excel 4 or earlier"), "{error}");
}

#[test]
fn a_chart_compares_by_the_cells_that_it_draws_in_any_format() {
    let xlsx = |title: &str, cells: &str| {
        let mut parts = parts(&[("Fees", rows(&["Partner|400.001|800"]))]);
        let chart = format!(
            "<chartSpace><chart><title><tx><p><t>{title}</t></p></tx></title><plotArea><barChart><ser><val><f>Fees!{cells}</f></val></ser></barChart></plotArea></chart></chartSpace>"
        );
        parts.extend([
            ("xl/_rels/s1.xml.rels".into(), links(&[("drawing".into(), "d.xml".into())])),
            ("xl/d.xml".into(), r#"<wsDr><chart id="r1"/></wsDr>"#.into()),
            ("xl/_rels/d.xml.rels".into(), links(&[("chart".into(), "c.xml".into())])),
            ("xl/c.xml".into(), chart),
        ]);
        packed(&parts)
    };
    let mut ods = ods_parts();
    let frame = r#"<t:shapes><x:frame><x:object x:href="./c"/></x:frame></t:shapes></t:table>"#;
    ods[1].1 = ods[1].1.replace("</t:table>", frame);
    let chart = r#"<chart><title><p>Rates</p></title><series class="chart:bar" values-cell-range-address="Fees.B1:Fees.C1"/></chart>"#;
    ods.push(("c/content.xml".into(), chart.into()));
    for (title, cells, is_same) in
        [("Rates", "$B$1:$C$1", true), ("Costs", "$B$1:$C$1", false), ("Rates", "$C$1", false)]
    {
        let found = changes(&packed(&ods), &xlsx(title, cells));
        assert_eq!(found.iter().all(|line| !line.contains("chart")), is_same, "{found:?}");
    }
}

#[test]
fn a_sheet_that_grew_beyond_recognition_is_paired_by_its_name() {
    let added = Vec::from_iter((0..40).map(|item| format!("Item {item}|{}", 1000 + item)));
    let mut grown = vec!["Partner|410"];
    grown.extend(added.iter().map(String::as_str));
    let old = xlsx(&[("Fees", &["Partner|400"])]);
    let found = changes(&old, &xlsx(&[("Fees", &grown), ("Notes", &["None"])]));
    assert!(found[0].ends_with("400 → 410"), "{found:?}");
}

#[test]
fn a_workbook_that_is_cut_short_is_not_called_a_word_file() {
    let opening = xlsx(&[("Fees", &FEES)])[..40].to_vec();
    let error = Input::from_bytes("fees.xlsx", opening, &Options::default()).unwrap_err();
    assert!(!error.to_string().contains("Word"), "{error}");
}
