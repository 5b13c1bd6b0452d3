//! Where the links of workbooks lead, and where their comments, pictures and hidden cells stand.

use onediff::{Category, Options, compare_bytes};

use crate::Desk;
use crate::workbook_files::{links, ods_parts, packed, parts, rows, xls, xlsx};
use crate::workbook_sight::replaced;
use crate::workbooks::{changes, text};

/// A1 has a link to `address`.
fn linked(cells: &[&str], address: &str) -> Vec<u8> {
    let target = match address.strip_prefix('#') {
        Some(place) => format!(r#"location="{place}""#),
        None => r#"r:id="r1""#.to_owned(),
    };
    let link = format!(r#"<hyperlinks><hyperlink ref="A1" {target}/></hyperlinks>"#);
    let mut parts = parts(&[("Fees", rows(cells) + &link), ("~Zq costs", rows(&["7"]))]);
    let outside = ("hyperlink".into(), format!(r#"{address}" TargetMode="External"#));
    parts.push(("xl/_rels/s1.xml.rels".into(), links(&[outside])));
    packed(&parts)
}

#[test]
fn a_link_within_the_workbook_is_compared_and_follows_its_cell() {
    let cells = ["Terms", "Basic", "Premium"];
    let old = linked(&cells, "#Fees!A2");
    let found = changes(&old, &linked(&cells, "#Fees!A3"));
    assert!(found.len() == 1 && found[0].ends_with("#'Fees'!A2 → #'Fees'!A3"), "{found:?}");
    assert_eq!(changes(&old, &linked(&cells, "#$Fees.A2")), [""; 0]);
    let longer = linked(&["Terms", "Trial", "Basic", "Premium"], "#Fees!A3");
    assert!(!changes(&old, &longer).concat().contains("link"));
}

#[test]
fn a_link_to_a_file_or_a_hidden_sheet_is_compared_and_not_quoted() {
    let desk = Desk::new();
    let old = linked(&["Terms"], "file:///C:/Zq/a.docx");
    desk.write("a.xlsx", &old);
    for address in [r"\\Zq\b.docx", "../Zq.docx", "#Zq costs.A1", "https://example.com/"] {
        let new = linked(&["Terms"], address);
        assert_eq!(changes(&old, &new).len(), 1, "{address}");
        desk.write("b.xlsx", new);
        let list = desk.ok("compare a.xlsx b.xlsx -o out.json -o out.html");
        assert!(!(list + &desk.text("out.json") + &desk.text("out.html")).contains("Zq"));
        assert!(desk.ok("compare a.xlsx b.xlsx --show hidden-text").contains("Zq"));
    }
    let [old, new] = ["a", "b"]
        .map(|name| xlsx(&[("Fees", &[&format!(r#"Terms|=HYPERLINK("C:\Zq\{name}",1)=1"#)])]));
    let found = changes(&old, &new);
    assert!(found.len() == 1 && !found[0].contains("Zq"), "{found:?}");
}

#[test]
fn a_comment_that_moves_to_another_cell_has_changed() {
    let file = |cells: &[&str], place: &str| {
        let mut parts = parts(&[("Fees", rows(cells))]);
        parts.push(("xl/_rels/s1.xml.rels".into(), links(&[("comments".into(), "c.xml".into())])));
        let comment = format!(r#"<comment ref="{place}"><text><t>Agreed</t></text></comment>"#);
        parts.push(("xl/c.xml".into(), format!("<comments>{comment}</comments>")));
        packed(&parts)
    };
    let options = Options::default().report(Category::Comments, true);
    let has_moved = |new: Vec<u8>| {
        let redline = compare_bytes(&file(&["Basic", "Premium"], "A1"), &new, &options).unwrap();
        let mut details = redline.changes().iter().filter_map(|change| change.detail.as_ref());
        details.any(|detail| detail.contains("comment moved"))
    };
    assert!(has_moved(file(&["Basic", "Premium"], "A2")));
    assert!(!has_moved(file(&["Trial", "Basic", "Premium"], "A2")));
}

#[test]
fn a_hidden_cell_that_moves_or_refers_elsewhere_has_changed() {
    let file = |hidden: &[&str]| xlsx(&[("Fees", &["Fee|1"]), ("~Costs", hidden)]);
    assert_eq!(changes(&file(&["7"]), &file(&["|7"])), [": hidden text moved to another cell"]);
    assert_eq!(
        changes(&file(&["7|7|=A1=7"]), &file(&["7|7|=B1=7"])),
        [": hidden formula refers to other cells"]
    );
    let old = xlsx(&[("Fees", &["Fee|1", "~Floor|=B1=1", "Tax|2"])]);
    let new = xlsx(&[("Fees", &["Title", "Fee|1", "~Floor|=B2=1", "Tax|2"])]);
    assert!(!changes(&old, &new).concat().contains("hidden"));
}

#[test]
fn a_formula_follows_the_columns_of_a_hidden_sheet() {
    let file = |cell: &str, hidden: &[&str]| {
        xlsx(&[("Fees", &[&format!("Fee|=Costs!{cell}=7")]), ("~Costs", hidden)])
    };
    let old = file("B1", &["Floor|7", "Cap|9"]);
    let wider = ["Floor|net|7", "Cap|gross|9"];
    assert!(!changes(&old, &file("C1", &wider)).concat().contains("formula"));
    assert!(changes(&old, &file("C2", &wider)).concat().contains("formula"));
}

#[test]
fn an_array_formula_differs_from_a_plain_one() {
    let plain = parts(&[("Fees", rows(&["2|3|=SUM(A1:B1*2)=10"]))]);
    let array = replaced(plain.clone(), "<f>", r#"<f t="array" ref="C1">"#);
    let found = changes(&packed(&plain), &packed(&array));
    assert!(found.len() == 1 && found[0].ends_with("→ {=SUM(A1:B1*2)}"), "{found:?}");
}

#[test]
fn a_picture_of_an_xls_file_has_its_cell() {
    let file = |row: u8| {
        let anchor = [&[0, 0, 0x10, 0xF0, 18, 0, 0, 0, 0, 0, 1, 0, 0, 0, row][..], &[0; 11]];
        let picture = [(0xEC, anchor.concat()), (0x5D, vec![0x15, 0, 18, 0, 8, 0, 1, 0])];
        xls(|records| drop(records.splice(records.len() - 1..records.len() - 1, picture.clone())))
    };
    let found = changes(&file(0), &file(1));
    assert!(found.len() == 1 && found[0].ends_with("over cell: B1 → B2"), "{found:?}");
}

#[test]
fn an_ods_file_has_the_same_links_and_signs() {
    let font = r#"<s:style s:name="base"><s:text-properties s:font-family="Arial"/></s:style><s:style s:name="signs" s:parent-style-name="base"><s:text-properties s:font-name="Wingdings1"/></s:style></o:automatic-styles>"#;
    let file = |address: &str| {
        let words = format!(r#"<x:a x:href="{address}" x:style-name="signs">ü</x:a>"#);
        packed(&replaced(replaced(ods_parts(), "</o:automatic-styles>", font), "Partner", &words))
    };
    assert!(text(file("#Fees.A2")).contains('✓'));
    assert_eq!(changes(&file("#Fees.A2"), &file("#Fees.A3")).len(), 1);
    let found = changes(&linked(&["✓|$400.00|800"], "a.docx"), &file("../a.docx"));
    assert!(!found.concat().contains("link"), "{found:?}");
}
