//! The formulas and defined names of workbooks, and what they may give away.

use onediff::{Options, Side, compare_bytes};

use crate::Desk;
use crate::workbook_files::{links, ods_parts, packed, parts, rows, xls, xlsx};
use crate::workbooks::changes;

/// `names` are the attributes and content of each: `name="Rate">0.2`. It has two hidden sheets, and
/// the first of those has a table.
fn workbook(cells: &[&str], names: &[&str]) -> Vec<u8> {
    let mut parts =
        parts(&[("Fees", rows(cells)), ("~Zq costs", rows(&["7"])), ("~Zqother", rows(&["7"]))]);
    let names: String =
        names.iter().map(|own| format!("<definedName {own}</definedName>")).collect();
    let list = format!("</sheets><definedNames>{names}</definedNames>");
    parts.iter_mut().for_each(|(_, part)| *part = part.replace("</sheets>", &list));
    parts.push(("xl/_rels/s2.xml.rels".into(), links(&[("table".into(), "t.xml".into())])));
    parts.push(("xl/t.xml".into(), r#"<table displayName="Zqtable" ref="A1:A2"/>"#.into()));
    packed(&parts)
}

/// The substantive changes, each as its detail and its two quotes.
fn substantive(old: &[u8], new: &[u8]) -> Vec<String> {
    let redline = compare_bytes(old, new, &Options::default()).unwrap();
    let changes = redline.changes().iter().filter(|change| change.substantive);
    let lines = changes.map(|change| {
        let quotes = Side::BOTH.map(|side| change.text(side)).join(" → ");
        format!("{}: {quotes}", change.detail.as_deref().unwrap_or_default())
    });
    lines.collect()
}

#[test]
fn a_formula_is_compared_whole_and_quoted_without_what_is_hidden() {
    let hidden_name = [r#"name="Zqfloor" hidden="1">5"#];
    let file = |formula: &str| workbook(&[&format!("Due|={formula}=7")], &hidden_name);
    let desk = Desk::new();
    desk.write("a.xlsx", file("'Zq costs'!A1"));
    for (formula, quoted) in [
        ("'ZQ COSTS'!A2", "=[hidden]!A1 → =[hidden]!A2"),
        ("Zqother!A1", "=[hidden]!A1 now means something else"),
        ("SUM(Zqother:Fees!A1)", "=SUM([hidden]:Fees!A1)"),
        ("INDIRECT(\"'Zq costs'!A1\")", "=INDIRECT([hidden])"),
        ("SUM(Zqtable[Zqmargin])+Zqfloor", "=SUM([hidden][hidden])+[hidden]"),
        (r"'C:\Zq\[b.xlsx]Fees'!A1", "=[hidden]!A1 now means something else"),
    ] {
        desk.write("b.xlsx", file(formula));
        let printed = desk.ok("compare a.xlsx b.xlsx");
        assert!(printed.contains(quoted) && printed.contains("1 substantive change"), "{printed}");
        desk.ok("compare a.xlsx b.xlsx -o out.json -o out.html -o out.csv");
        let written = ["out.json", "out.html", "out.csv"].map(|name| desk.text(name));
        assert!(written.iter().chain([&printed]).all(|text| !text.contains("Zq")), "{formula}");
    }
    assert!(desk.ok("compare a.xlsx b.xlsx --show hidden-text").contains("='Zq costs'!A1"));
}

#[test]
fn a_formula_that_protection_hides_is_compared_and_not_quoted() {
    let file = |formula: &str, protection: &str| {
        let mut parts = parts(&[("Fees", rows(&[&format!("2|2|={formula}=4@4")]) + protection)]);
        let hiding = r#"<xf fontId="1"><protection hidden="1"/></xf>"#;
        parts.iter_mut().for_each(|(_, part)| *part = part.replace(r#"<xf fontId="1"/>"#, hiding));
        packed(&parts)
    };
    let protected = r#"<sheetProtection sheet="1"/>"#;
    assert_eq!(changes(&file("A1*2", ""), &file("A1*2", protected)), [""; 0]);
    assert_eq!(
        substantive(&file("A1*2", ""), &file("B1*2", protected)),
        ["cell formula: =A1*2 → [hidden]: 4 → 4"]
    );
    assert_eq!(substantive(&file("A1*2", protected), &file("B1*2", protected)).len(), 1);
}

#[test]
fn a_name_that_stands_for_something_else_has_changed() {
    let cells = ["Low|2", "High|2", "Due|=Rate*2=4"];
    let old = workbook(&cells, &[r#"name="Rate">Fees!$B$1"#]);
    let own = r#"name="Rate" localSheetId="0">3"#;
    for (names, expected) in [
        (&[r#"name="RATE">Fees!$B$2"#][..], "defined name RATE: =Fees!$B$1 → =Fees!$B$2"),
        (&[r#"name="Rate">0.25"#], "defined name Rate: =Fees!$B$1 → =0.25"),
        (&[r#"name="Rate">Zqother!$A$1"#], "defined name Rate: =Fees!$B$1 → =[hidden]!$A$1"),
        (&[r#"name="Rate">Fees!$B$1"#, own], "defined name Fees!Rate:  → =3"),
    ] {
        assert_eq!(substantive(&old, &workbook(&cells, names)), [expected]);
    }
    let hidden = |value: &str| workbook(&cells, &[&format!(r#"name="Zq" hidden="1">{value}"#)]);
    assert_eq!(
        substantive(&hidden("1"), &hidden("2")),
        ["hidden defined name: [hidden] → [hidden]"]
    );

    let lower = ["Title", "Low|2", "High|2", "Due|=Rate*2=4"];
    let names = [r#"name="Rate">Fees!$B$2"#, r#"name="_xlnm.Print_Area">Fees!$A$1:$B$4"#];
    assert_eq!(changes(&old, &workbook(&lower, &names)).len(), 1);
}

#[test]
fn names_are_compared_in_the_other_formats_too() {
    let ods = |rate: u8| {
        let mut parts = ods_parts();
        let names = format!(
            r#"</t:table><t:named-expressions><t:named-expression t:name="Rate" t:expression="[$Fees.$B$1]*{rate}"/></t:named-expressions>"#
        );
        parts[1].1 = parts[1].1.replace("</t:table>", &names);
        packed(&parts)
    };
    let xls = |rate: u8| {
        let tokens = [0x3A, 0, 0, 0, 0, 1, 0, 0x1E, rate, 0, 0x05];
        let name = [&[0, 0, 0, 4, tokens.len() as u8][..], &[0; 10], b"Rate", &tokens].concat();
        let added = [(0x1AE, vec![1, 0, 1, 4]), (0x17, vec![1, 0, 0, 0, 0, 0, 0, 0]), (0x18, name)];
        xls(|records| {
            let after_sheets = records.iter().position(|record| record.0 == 0xFC).unwrap();
            records.splice(after_sheets..after_sheets, added.clone());
        })
    };
    for [old, new] in [[2, 3].map(ods), [2, 3].map(xls)] {
        assert_eq!(substantive(&old, &new), ["defined name Rate: =Fees!$B$1*2 → =Fees!$B$1*3"]);
    }
}

#[test]
fn the_formulas_of_a_row_that_moved_are_compared() {
    let file = |order: [usize; 4], bolts: &str| {
        let parts = ["Bolt|4|10|=#=40", "Gear|9|35|=#=315", "Nut|2|20|=#=40", "Pin|1|50|=#=50"];
        let mut lines = vec!["Part|Size|Price|Amount".to_owned()];
        for (row, at) in (2..).zip(order) {
            let formula =
                if at == 0 && !bolts.is_empty() { bolts.into() } else { format!("B{row}*C{row}") };
            lines.push(parts[at].replace('#', &formula));
        }
        lines.push("Total|||=SUM(D2:D5)=445".to_owned());
        xlsx(&[("Parts", &Vec::from_iter(lines.iter().map(String::as_str)))])
    };
    let formulas = |bolts: &str| {
        let mut found = changes(&file([0, 1, 2, 3], ""), &file([1, 2, 3, 0], bolts));
        found.retain(|line| line.contains("formula"));
        found
    };
    assert_eq!(formulas(""), [""; 0]);
    assert_eq!(formulas("B5*10"), ["Parts!D5, Bolt, Amount: cell formula: =B2*C2 → =B5*10"]);
    assert_eq!(formulas("B2*C2").len(), 1);
}

#[test]
fn a_formula_that_follows_a_hidden_sheet_s_new_name_or_rows_is_unchanged() {
    let file = |name: &str, lines: &[&str], cell: &str| {
        let due = format!("Due|={name}!{cell}=7");
        xlsx(&[("Fees", &[&due]), (&format!("~{name}"), lines)])
    };
    let lines = ["Low|7", "High|7"];
    let old = file("Costs", &lines, "B2");
    assert_eq!(substantive(&old, &file("Floor", &lines, "B2")), [""; 0]);
    assert_eq!(substantive(&old, &file("Floor", &["Low|7", "Mid|7", "High|7"], "B3")), [""; 0]);
    assert_eq!(substantive(&old, &file("Floor", &lines, "B1")).len(), 1);
    assert_eq!(substantive(&old, &file("Floor", &["Tax|7", "Duty|7"], "B2")).len(), 1);
}

#[test]
fn a_formula_whose_result_is_empty_is_compared_as_any_other() {
    let file = |cell: &str| {
        let mut parts = parts(&[("Fees", rows(&[&format!(r#"2|2|=IF({cell}=9,"due","")="#)]))]);
        parts[0].1 = parts[0].1.replace("><f>", r#" t="str"><f>"#);
        packed(&parts)
    };
    assert_eq!(substantive(&file("A1"), &file("B1")).len(), 1);
}
