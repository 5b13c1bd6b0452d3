//! What number formats, tables, headers and drawings show of a workbook, and what they hide.

use crate::workbook_files::{Parts, links, ods_parts, packed, parts, rows, xls};
use crate::workbooks::{changes, text};

pub fn shown(file: Vec<u8>) -> String {
    text(file).split("---").next().unwrap().to_owned()
}

pub fn replaced(mut parts: Parts, from: &str, to: &str) -> Parts {
    parts.iter_mut().for_each(|(_, part)| *part = part.replace(from, to));
    parts
}

/// B1 has the number format `code`, and a rule that makes its font red.
fn formatted(value: &str, code: &str) -> Vec<u8> {
    let rule = r#"<conditionalFormatting sqref="B1"><cfRule type="expression" dxfId="0"><formula>1</formula></cfRule></conditionalFormatting>"#;
    let parts = parts(&[("Fees", rows(&[&format!("Fee|{value}@6")]) + rule)]);
    let parts = replaced(parts, "<dxf><font><strike/>", r#"<dxf><font><color rgb="FFFF0000"/>"#);
    packed(&replaced(parts, ";;;", code))
}

#[test]
fn the_colour_of_a_number_format_prevails_over_any_other() {
    for (value, code, is_shown) in [
        ("777", "[White]0", false),
        ("777", "[Color 2]0", false),
        ("777", "[&lt;100]0;[White]0", false),
        ("777", "[&gt;999][White]0;0", true),
        ("-777", "[White]0;0", true),
        ("x777", "[White]@", false),
        ("x777", "0;0;0;[White]@", false),
        ("x777", "[White]0", true),
    ] {
        assert_eq!(shown(formatted(value, code)).contains("777"), is_shown, "{code}");
    }

    let styles = r##"<s:number-style s:name="n"><s:text-properties s:color="#ffffff"/><s:number/></s:number-style><s:style s:name="white" s:data-style-name="n"/></o:automatic-styles>"##;
    let ods = replaced(ods_parts(), "</o:automatic-styles>", styles);
    let ods = replaced(ods, r#"o:value="400.001""#, r#"t:style-name="white" o:value="400""#);
    assert!(!shown(packed(&ods)).contains("400"));
}

#[test]
fn what_a_format_keeps_from_view_is_compared_and_not_quoted() {
    let [old, new] = ["Zqold", "Zqnew"].map(|own| formatted(own, ";;;&quot;see 4&quot;"));
    let found = changes(&old, &new);
    assert!(!found.is_empty() && !found.concat().contains("Zq"), "{found:?}");

    let runs = r#"<r><t>Fee </t></r><r><rPr><color rgb="FFFFFFFF"/></rPr><t>Zq</t></r>"#;
    let parts = replaced(parts(&[("Fees", rows(&["Own@6"]))]), "<t>Own</t>", runs);
    let read = shown(packed(&replaced(parts, ";;;", "@&quot;net&quot;")));
    assert!(read.contains("Fee net"), "{read}");

    let [old, new] = ["2.2", "2.4"].map(|own| formatted(own, "0&quot;:1&quot;"));
    assert_eq!(changes(&old, &new).len(), 1);
}

#[test]
fn white_words_in_a_table_show_only_where_its_style_is_dark() {
    for (style, is_body_shown) in [("TableStyleMedium2", false), ("TableStyleDark1", true)] {
        let mut parts = parts(&[("Fees", rows(&["Rate@5", "777@5"]))]);
        parts.push(("xl/_rels/s1.xml.rels".into(), links(&[("table".into(), "t.xml".into())])));
        let table = format!(r#"<table ref="A1:A2"><tableStyleInfo name="{style}"/></table>"#);
        parts.push(("xl/t.xml".into(), table));
        let read = shown(packed(&parts));
        assert!(read.contains("Rate") && read.contains("777") == is_body_shown, "{read}");
    }
}

#[test]
fn a_merged_cell_shows_while_any_of_its_rows_does() {
    for (second, is_shown) in [("|1", true), ("~|1", false)] {
        let merge = r#"<mergeCells><mergeCell ref="A1:A2"/></mergeCells>"#;
        let file = packed(&parts(&[("Fees", rows(&["~Void", second, "Fee"]) + merge)]));
        assert_eq!(shown(file).contains("Void"), is_shown);
    }
}

#[test]
fn a_picture_that_moves_to_another_cell_has_changed() {
    let ticked = |lines: &[&str], row: u8| {
        let mut parts = parts(&[("Fees", rows(lines))]);
        parts.push(("xl/_rels/s1.xml.rels".into(), links(&[("drawing".into(), "d.xml".into())])));
        let drawing = format!(
            "<wsDr><oneCellAnchor><from><col>1</col><row>{row}</row></from><sp/></oneCellAnchor></wsDr>"
        );
        parts.push(("xl/d.xml".into(), drawing));
        packed(&parts)
    };
    let lines = ["Plan|Chosen", "Basic", "Premium"];
    let old = ticked(&lines, 1);
    let found = changes(&old, &ticked(&lines, 2));
    assert!(found.len() == 1 && found[0].ends_with("over cell: B2 → B3"), "{found:?}");
    let found = changes(&old, &ticked(&["Plan|Chosen", "Trial", "Basic", "Premium"], 2));
    assert!(!found.concat().contains("over cell"), "{found:?}");
}

#[test]
fn a_footer_is_compared_for_each_sheet_and_as_it_looks() {
    let file = |footers: [&str; 2]| {
        let [first, second] = footers.map(|own| {
            let own = own.replace('&', "&amp;");
            rows(&["Fee"]) + &format!("<headerFooter><oddFooter>{own}</oddFooter></headerFooter>")
        });
        packed(&parts(&[("First", first), ("Second", second)]))
    };
    let old = file(["Subject to contract"; 2]);
    for footers in
        [["Subject to contract", ""], ["&SSubject to contract"; 2], ["Subject to survey"; 2]]
    {
        assert_eq!(changes(&old, &file(footers)).len(), 1, "{footers:?}");
    }
    assert_eq!(changes(&file(["Draft", "Final"]), &file(["Final", "Draft"])).len(), 2);
    for footer in ["Subject to contract&KFFFFFFZq", "Subject to contract&1Zq"] {
        let found = changes(&old, &file([footer; 2]));
        assert!(!found.is_empty() && !found.concat().contains("Zq"), "{found:?}");
    }
}

#[test]
fn a_link_is_compared_with_its_place_in_the_page_and_its_path() {
    let xlsx = |place: &str| {
        let link = format!(
            r#"<hyperlinks><hyperlink ref="A1" r:id="r1" location="{place}"/></hyperlinks>"#
        );
        let mut parts = parts(&[("Fees", rows(&["Terms"]) + &link)]);
        let address = ("hyperlink".into(), r#"https://example.com/" TargetMode="External"#.into());
        parts.push(("xl/_rels/s1.xml.rels".into(), links(&[address])));
        packed(&parts)
    };
    let xls = |path: &str| {
        let moniker =
            [&[0; 18][..], &[path.len() as u8, 0, 0, 0], path.as_bytes(), &[0; 28]].concat();
        let link = [&[0; 28][..], &[1, 0, 0, 0], &moniker].concat();
        xls(|records| records.insert(records.len() - 1, (0x1B8, link.clone())))
    };
    for [old, new] in [["a", "b"].map(xlsx), ["a.doc", "b.doc"].map(xls)] {
        assert_eq!(changes(&old, &new).len(), 1);
    }
}

#[test]
fn a_number_behind_words_that_have_digits_is_not_quoted() {
    for code in ["&quot;TBC 2027&quot;", "[&gt;99]&quot;see 4&quot;;0"] {
        let found = changes(&formatted("777", code), &formatted("778", code)).concat();
        assert!(!found.is_empty() && !found.contains("77"), "{found}");
    }
    let styles = r#"<s:number-style s:name="n"><s:text>TBC 2027</s:text></s:number-style><s:style s:name="tbc" s:data-style-name="n"/></o:automatic-styles>"#;
    let [old, new] = [777, 778].map(|value| {
        let ods = replaced(ods_parts(), "</o:automatic-styles>", styles);
        let cell = format!(r#"t:style-name="tbc" o:value="{value}"><x:p>TBC 2027"#);
        packed(&replaced(ods, r#"o:value="400.001"><x:p>$400.00"#, &cell))
    });
    let found = changes(&old, &new).concat();
    assert!(!found.is_empty() && !found.contains("77"), "{found}");
}

#[test]
fn values_that_display_alike_differ_by_what_is_stored() {
    for (code, values, expected) in [
        ("h:mm", ["0.375", "1.375"], "9:00 → 33:00:00"),
        ("h:mm", ["0.375", "0.3751"], "9:00 → 9:00:09"),
        ("h:mm AM/PM", ["0.875", "1.875"], "9:00 PM → 45:00:00"),
        ("[&gt;999]0,;0", ["5", "5000"], "5 → 5000"),
    ] {
        let found = changes(&formatted(values[0], code), &formatted(values[1], code));
        assert!(found.len() == 1 && found[0].ends_with(expected), "{found:?}");
    }
}

#[test]
fn the_usual_size_of_rows_and_columns_may_hide_them() {
    for (sizes, is_shown) in [
        (r#"defaultRowHeight="0" customHeight="1" zeroHeight="1""#, false),
        (r#"defaultColWidth="0""#, false),
        // So Excel hides the unused rows of a sheet.
        (r#"defaultRowHeight="15" zeroHeight="1""#, true),
    ] {
        let head =
            format!(r#"<sheetFormatPr {sizes}/><cols><col min="1" max="1" width="9"/></cols>"#);
        let parts = parts(&[("Fees", head + &rows(&["Fee", "|777"]))]);
        let read = shown(packed(&replaced(parts, r#"<row r="1""#, r#"<row r="1" ht="15""#)));
        assert!(read.contains("\nFee") && read.contains("777") == is_shown, "{sizes}: {read}");
    }
    for usual in [(0x225, vec![2, 0, 255, 0]), (0x99, vec![0, 0])] {
        let file = xls(|records| records.insert(records.len() - 1, usual.clone()));
        assert!(!shown(file).contains("400"));
    }
}

#[test]
fn zeros_that_a_sheet_hides_are_not_read() {
    let file = |zeros: u8| {
        let view = format!(r#"<sheetViews><sheetView showZeros="{zeros}"/></sheetViews>"#);
        packed(&parts(&[("Fees", view + &rows(&["Fee|10", "Tax|0@1"]))]))
    };
    let found = changes(&file(1), &file(0));
    assert!(found.len() == 1 && found[0].contains("$0.00"), "{found:?}");
}

#[test]
fn a_symbol_font_shows_its_signs() {
    let file = |font: &str, letter: &str| {
        let parts = parts(&[("Fees", rows(&[&format!("Covered|{letter}@4")]))]);
        packed(&replaced(parts, "<b/>", &format!(r#"<name val="{font}"/>"#)))
    };
    assert!(changes(&file("Arial", "ü"), &file("Wingdings", "ü"))[0].ends_with("ü → ✓"));
    assert_eq!(changes(&file("Arial", "✓"), &file("Wingdings", "ü")), [""; 0]);
    assert_eq!(changes(&file("Webdings", "a"), &file("Wingdings", "a")).len(), 1);
}
