//! The conditional formats of workbooks.

use onediff::{Form, Options, compare_bytes};

use crate::workbook_files::{ods_parts, packed, parts, rows, xls};
use crate::workbooks::{changes, text};

/// By their numbers: struck, white, unshown, red on red, white on blue, on blue, in other words.
const EFFECTS: &str = r#"<dxf><font><color rgb="FFFFFFFF"/></font></dxf><dxf><numFmt formatCode=";;;"/></dxf><dxf><font><color rgb="FFFF0000"/></font><fill><patternFill><bgColor rgb="FFFF0000"/></patternFill></fill></dxf><dxf><font><color rgb="FFFFFFFF"/></font><fill><patternFill><bgColor rgb="FF0000FF"/></patternFill></fill></dxf><dxf><fill><patternFill><bgColor rgb="FF0000FF"/></patternFill></fill></dxf><dxf><numFmt formatCode="&quot;ask&quot;"/></dxf></dxfs>"#;

/// `rules` apply to B1:B2. The name `Cap` is a cell of a hidden sheet that holds 500.
fn ruled(cells: [&str; 2], rules: &str) -> Vec<u8> {
    let own = rows(&[&format!("First|{}|off", cells[0]), &format!("Second|{}|on", cells[1])]);
    let rules = match rules.starts_with("<extLst") {
        true => rules.to_owned(),
        false => format!(r#"<conditionalFormatting sqref="B1:B2">{rules}</conditionalFormatting>"#),
    };
    let mut parts = parts(&[("Fees", own + &rules), ("~Our costs", rows(&["500"]))]);
    let names = r#"</sheets><definedNames><definedName name="Cap">'Our costs'!$A$1</definedName><definedName name="Loop">Loop+Loop</definedName></definedNames>"#;
    for (_, part) in &mut parts {
        *part = part.replace("</dxfs>", EFFECTS).replace("</sheets>", names);
    }
    packed(&parts)
}

fn formula_rule(formula: &str, effect: u8) -> String {
    let formula = formula.replace('&', "&amp;").replace('<', "&lt;");
    format!(r#"<cfRule type="expression" dxfId="{effect}"><formula>{formula}</formula></cfRule>"#)
}

fn shown(file: Vec<u8>) -> String {
    text(file).split("---").next().unwrap().to_owned()
}

fn assert_only_first_is_hidden(file: Vec<u8>, cells: [&str; 2], rule: &str) {
    let [first, second] = cells.map(|cell| cell.split('@').next().unwrap());
    let shown = shown(file);
    assert!(!shown.contains(first) && shown.contains(second), "{rule}: {shown}");
    assert!(!shown.contains("may hide"), "{rule}: {shown}");
}

#[test]
fn a_rule_hides_the_cells_for_which_its_formula_holds() {
    for formula in [
        "B1>500",
        "$C1=\"OFF\"",
        "B1>Cap",
        "B1>'Our costs'!$A$1",
        "AND(B1-7*10^2>=77,NOT(ISBLANK(C1)),LEN(C1&\"x\")=4)",
        "OR(MOD(ROW(),2)=1,D1<>\"\")",
        "B1=MAX(B:B)",
        "IF(B1>SUM($B$1:$B$2)*50%,TRUE,1/0)",
        "COUNTIF($C$1:$C1,\"on\")=0",
        "B1048576=0",
    ] {
        for effect in [1, 2, 3, 6] {
            let cells = ["777", "333"];
            assert_only_first_is_hidden(
                ruled(cells, &formula_rule(formula, effect)),
                cells,
                formula,
            );
        }
    }
}

#[test]
fn tests_of_a_cell_and_the_order_of_rules_decide_what_shows() {
    let test =
        |kind: &str, formulas: &str| format!(r#"<cfRule dxfId="1" {kind}>{formulas}</cfRule>"#);
    let stopping = r#"<cfRule type="expression" priority="1" stopIfTrue="1"><formula>B1=333</formula></cfRule>"#;
    let extension = r#"<extLst><ext><conditionalFormattings><conditionalFormatting><cfRule type="expression"><f>B1=777</f><dxf><numFmt formatCode=";;;"/></dxf></cfRule><sqref>B1:B2</sqref></conditionalFormatting></conditionalFormattings></ext></extLst>"#;
    let figures = ["777", "333"];
    for (cells, rules) in [
        (figures, test(r#"type="cellIs" operator="equal""#, "<formula>777</formula>")),
        (
            figures,
            test(
                r#"type="cellIs" operator="between""#,
                "<formula>800</formula><formula>700</formula>",
            ),
        ),
        (["Void now", "Kept"], test(r#"type="containsText" text="NOW""#, "")),
        (["Void now", "Kept"], test(r#"type="beginsWith" text="vo""#, "")),
        (["777", "Kept"], r#"<cfRule type="dataBar"><dataBar showValue="0"/></cfRule>"#.to_owned()),
        (figures, formula_rule("TRUE", 1) + stopping),
        (figures, extension.to_owned()),
        // White words show only where a rule gives them a ground.
        (["777@5", "333@5"], formula_rule("B1=333", 5)),
        (figures, formula_rule("B1=333", 4) + &formula_rule("1", 1)),
    ] {
        assert_only_first_is_hidden(ruled(cells, &rules), cells, &rules);
    }
    assert!(!shown(ruled(["777", "777"], &test(r#"type="duplicateValues""#, ""))).contains("777"));
}

#[test]
fn a_cell_that_a_rule_may_hide_is_compared_and_not_quoted() {
    let deep = format!("{}1{}", "(".repeat(5000), ")".repeat(5000));
    for formula in ["TODAY()>46000", "Loop", "B1>", &deep] {
        let [old, new] = ["Zqold", "Zqnew"].map(|own| ruled([own, "7"], &formula_rule(formula, 2)));
        let redline = compare_bytes(&old, &new, &Options::default()).unwrap();
        let change = redline.changes().iter().find(|change| change.substantive).unwrap();
        assert!(change.subject.as_deref().unwrap().starts_with("Fees!B1"));
        for form in [Form::Json, Form::Html] {
            let output = redline.render(form, &Default::default()).unwrap();
            assert!(!String::from_utf8_lossy(&output.bytes).contains("Zq"));
        }
    }
    // The words show whether or not this rule holds.
    assert!(shown(ruled(["777", "333"], &formula_rule("TODAY()>46000", 4))).contains("777"));
}

#[test]
fn a_value_that_a_rule_comes_to_strike_or_hide_has_changed() {
    let file = |effect| ruled(["777", "333"], &formula_rule("B1>Cap", effect));
    let unruled = ruled(["777", "333"], "");
    assert!(changes(&unruled, &file(0)).iter().any(|line| line.ends_with("line through 1 word")));
    assert!(changes(&unruled, &file(2)).iter().any(|line| line.ends_with("777 → ")));
}

#[test]
fn the_rules_of_an_opendocument_workbook_are_worked_out() {
    let styles = r##"<s:style s:name="white"><s:text-properties s:color="#ffffff"/></s:style><s:number-style s:name="none"><s:text/></s:number-style><s:style s:name="un_5f_shown" s:display-name="un_shown" s:data-style-name="none"/><s:style s:name="mapped"><s:map s:condition="cell-content()&gt;500" s:apply-style-name="white"/></s:style></o:automatic-styles>"##;
    let file = |from: &str, to: &str| {
        let mut parts = ods_parts();
        parts[1].1 = parts[1].1.replace("</o:automatic-styles>", styles).replace(from, to);
        packed(&parts)
    };
    let listed = |condition: &str, style: &str| {
        let list = format!(
            r#"<t:conditional-formats><t:conditional-format t:target-range-address="'A b'.A1:'A b'.C1"><t:condition t:apply-style-name="{style}" t:value="{condition}" t:base-cell-address="Fees.A1"/></t:conditional-format></t:conditional-formats></t:table>"#
        );
        file("</t:table>", &list)
    };
    for (file, rule) in [
        (listed("&gt;500", "white"), "greater"),
        (listed("between(700,900)", "un_shown"), "between"),
        (listed("formula-is(AND(ISNUMBER([.A1]);[.A1]&gt;[.$B$1]))", "white"), "formula"),
        (file("<t:table-cell ", r#"<t:table-cell t:style-name="mapped" "#), "style"),
    ] {
        assert_only_first_is_hidden(file, ["800", "Partner\t$400.00"], rule);
    }
    let dated = listed("formula-is([.$C$2]=46447)", "white");
    assert!(!shown(dated).contains("Partner"));
}

#[test]
fn the_rules_of_an_old_workbook_are_worked_out() {
    let mut white = [vec![0, 0, 0, 4, 0, 0], vec![0; 118]].concat();
    white[6 + 80] = 9;
    let unshown = b"\0\0\0\x02\x01\0\x08\0\x03\0\0;;;".to_vec();
    let file = |kind: [u8; 2], format: &[u8], tokens: &[u8]| {
        // For B1 alone.
        let range = [0, 0, 0, 0, 1, 0, 1, 0];
        let list = [&[1, 0, 0, 0][..], &range, &[1, 0], &range].concat();
        let rule = [&kind[..], &[tokens.len() as u8, 0, 0, 0], format, tokens].concat();
        xls(|records| {
            let end = records.len() - 1;
            records.splice(end..end, [(0x1B0, list.clone()), (0x1B1, rule.clone())]);
        })
    };
    for format in [&white, &unshown] {
        // Greater than 255; greater than 512; and LEN(the cell to the left)=7.
        assert!(!shown(file([1, 5], format, b"\x1E\xFF\0")).contains("400"));
        assert!(shown(file([1, 5], format, b"\x1E\0\x02")).contains("400"));
        let by_name = shown(file([2, 0], format, b"\x4C\0\0\xFF\xC0\x41\x20\0\x1E\x07\0\x0B"));
        assert!(!by_name.contains("400") && !by_name.contains("may hide"), "{by_name}");
        assert!(shown(file([2, 0], format, b"\x7F")).contains("may hide"));
    }
}
