//! The same words mean something else, or nothing, by their colour, place and direction.

use onediff_compare::Settings;
use onediff_docx::RedlineOptions;
use onediff_model::{Pair, Side};

use crate::inspect::Opened;
use crate::markup::{
    Docx, NAMESPACES, block, bookmark, docx, equation, field, floating, group, in_list, lists,
    paragraph, run, solid_fill, styled, table,
};
use crate::sight::{CLAUSE, assert_substantive, compared, text_of, weights, with_clause};
use crate::{exact_redline, redline_under};

const SECRET: &str = "floor 750";
const WHITE: &str = r#"<w:color w:val="FFFFFF"/>"#;

fn is_quiet(old: &[u8], new: &[u8]) -> bool {
    !weights(old, new).contains(&true)
}

fn one_cell(table: &str, row: &str, cell: &str, blocks: &str) -> String {
    let cell = group("tc", &(group("tcPr", cell) + blocks));
    group("tbl", &(group("tblPr", table) + &group("tr", &(group("trPr", row) + &cell))))
}

/// Checks that the secret in `blocks` is in neither the comparison nor the redline, and that its
/// going from the pages is substantive.
#[track_caller]
fn assert_unseen(shown: &str, blocks: &str) {
    let [old, new] = [blocks, ""].map(|blocks| docx(&(blocks.to_owned() + &paragraph(CLAUSE))));
    assert!(!compared(&old, &new).document(Side::Old).text().contains("750"), "{blocks}");
    let (redline, _) =
        redline_under(&Settings::default(), Pair::new(&old, &new), &RedlineOptions::default());
    assert!(!Opened::new(&redline).text_of("word/document.xml").contains(SECRET), "{blocks}");
    assert_substantive(&docx(&(shown.to_owned() + &paragraph(CLAUSE))), &old);
}

#[test]
fn words_without_contrast_or_width_are_unseen() {
    let fill = |content: &str| format!("<w14:textFill>{content}</w14:textFill>");
    let solid = |colour: &str| fill(&format!("<w14:solidFill>{colour}</w14:solidFill>"));
    for look in [
        r#"<w:color w:val="F2F2F2"/>"#.to_owned(),
        r#"<w:color w:val="000000"/><w:shd w:val="pct95" w:color="000000"/>"#.to_owned(),
        r#"<w:color w:val="C00000"/><w:shd w:val="solid" w:color="C00000"/>"#.to_owned(),
        r#"<w:fitText w:val="20"/>"#.to_owned(),
        fill("<w14:noFill/>"),
        solid(r#"<w14:srgbClr w14:val="FFFFFF"/>"#),
        solid(r#"<w14:srgbClr w14:val="000000"><w14:alpha w14:val="100000"/></w14:srgbClr>"#),
    ] {
        assert_unseen(&paragraph(SECRET), &block("", &styled(&look, SECRET)));
    }
    let white = equation(SECRET).replacen("<m:r>", &format!("<m:r>{}", group("rPr", WHITE)), 1);
    assert_unseen(&block("", &equation(SECRET)), &block("", &white));
}

#[test]
fn words_off_the_page_are_unseen() {
    let secret = paragraph(SECRET);
    for settings in [
        r#"<w:ind w:left="14000"/>"#,
        r#"<w:ind w:left="-14000"/>"#,
        r#"<w:framePr w:w="2000" w:hAnchor="page" w:x="20000"/>"#,
    ] {
        assert_unseen(&secret, &block(settings, &run(SECRET)));
    }
    for settings in [
        r#"<w:tblInd w:w="14000" w:type="dxa"/>"#,
        r#"<w:tblpPr w:vertAnchor="page" w:tblpY="20000"/>"#,
    ] {
        assert_unseen(&one_cell("", "", "", &secret), &one_cell(settings, "", "", &secret));
    }
    let content = format!("<wps:txbx>{}</wps:txbx>", group("txbxContent", &secret));
    let boxed = |left, top| block("", &floating([left, top, 200, 40], "", &content));
    for (left, top) in [(700, 0), (-400, 0), (0, 900)] {
        assert_unseen(&boxed(0, 0), &boxed(left, top));
    }
    let in_margin = docx(&(block(r#"<w:ind w:left="-1000"/>"#, &run(SECRET)) + &boxed(-70, -70)));
    assert_eq!(text_of(&in_margin).matches(SECRET).count(), 2);
}

#[test]
fn words_that_may_be_lost_to_a_reader_are_substantive() {
    let plain = docx(&paragraph(CLAUSE));
    for look in [
        r#"<w:color w:val="DDDDDD"/>"#,
        r#"<w:shd w:val="pct95"/>"#,
        r#"<w:spacing w:val="-120"/>"#,
    ] {
        assert_substantive(&plain, &docx(&block("", &styled(look, CLAUSE))));
    }
    assert!(is_quiet(&plain, &docx(&block("", &styled(r#"<w:color w:val="808080"/>"#, CLAUSE)))));

    let tabbed = |stop: u32| {
        let stops = format!(r#"<w:tabs><w:tab w:val="left" w:pos="{stop}"/></w:tabs>"#);
        docx(&block(&stops, &(run("Fee") + "<w:r><w:tab/></w:r>" + &run("waived"))))
    };
    assert_substantive(&tabbed(4000), &tabbed(20_000));
    assert!(is_quiet(&tabbed(4000), &tabbed(6000)));

    let exact = r#"<w:trHeight w:val="600" w:hRule="exact"/>"#;
    let cell = |cell: &str, own: &str| docx(&one_cell("", exact, cell, &block(own, &run("Fee"))));
    for other in [
        cell(r#"<w:tcMar><w:left w:w="9000" w:type="dxa"/></w:tcMar>"#, ""),
        cell(r#"<w:tcMar><w:top w:w="900" w:type="dxa"/></w:tcMar>"#, ""),
        cell("", r#"<w:spacing w:before="900"/>"#),
        cell(r#"<w:tcBorders><w:tl2br w:val="single"/></w:tcBorders>"#, ""),
    ] {
        assert_substantive(&cell("", ""), &other);
    }

    let on = |colour: &str| {
        let root = format!(r#"<w:document {}><w:background w:color="{colour}"/>"#, NAMESPACES);
        Docx::default()
            .main_part(&format!("{root}<w:body>{}</w:body></w:document>", paragraph(CLAUSE)))
    };
    assert_substantive(&plain, &on("000000"));
    assert!(is_quiet(&plain, &on("FFFFE0")));
}

#[test]
fn the_paint_and_place_of_a_shape_among_the_words_are_substantive() {
    let shape = |left: i64, settings: &str| floating([left, 0, 30, 4], settings, "");
    let behind = |left, settings: &str| {
        with_clause(&shape(left, settings).replace(r#"Doc="0""#, r#"Doc="1""#))
    };
    let line = format!("<a:noFill/><a:ln>{}</a:ln>", solid_fill("000000", ""));
    assert_substantive(&behind(0, &line), &behind(60, &line));
    assert_substantive(&behind(0, "<a:noFill/>"), &behind(0, &line));
    let [pale, green, black] =
        ["DDEEFF", "DDFFDD", "000000"].map(|colour| behind(0, &solid_fill(colour, "")));
    assert_substantive(&pale, &black);
    assert!(is_quiet(&pale, &green));
    let veil = |alpha: u32| {
        with_clause(&shape(0, &solid_fill("808080", &format!(r#"<a:alpha val="{alpha}"/>"#))))
    };
    assert_substantive(&veil(0), &veil(60_000));
    let tick_box = |colour: &str| {
        with_clause(&shape(0, &solid_fill(colour, "")).replace("wp:anchor", "wp:inline"))
    };
    assert_substantive(&tick_box("FFFFFF"), &tick_box("000000"));
}

#[test]
fn a_box_around_a_word_and_a_line_under_a_sign_are_substantive() {
    let border = r#"<w:bdr w:val="single"/>"#;
    let choice = |yes: &str, no: &str| {
        with_clause(&[styled(yes, "Yes"), run(" "), styled(no, "No")].concat())
    };
    assert_eq!(weights(&choice(border, ""), &choice("", border)), [true, true]);
    let file = |look: &str, word: &str| {
        with_clause(&[run(" Rate "), styled(look, word), run(" 5%")].concat())
    };
    let underline = r#"<w:u w:val="single"/>"#;
    assert_substantive(&file("", "&lt;"), &file(underline, "&lt;"));
    assert!(is_quiet(&file("", "under"), &file(underline, "under")));
}

#[test]
fn a_direction_is_substantive_if_it_reorders_figures_or_columns() {
    let leftward = |text: &str| docx(&block("", &styled("<w:rtl/>", text)));
    let plain = |text: &str| docx(&paragraph(text));
    for other in
        [plain("\u{200F}10 \u{200F}- 20"), plain("\u{202B}10 - 20\u{202C}"), leftward("10 - 20")]
    {
        assert_substantive(&plain("10 - 20"), &other);
    }
    assert!(is_quiet(&plain("Pay 10 - 20"), &plain("Pay \u{200E}10 - 20")));
    for text in ["Pay 10 or 20", "בין 10 - 20"] {
        assert!(is_quiet(&plain(text), &leftward(text)));
    }
    let prices = table(&[&["Credit", "Charge"]]);
    assert_substantive(
        &docx(&prices),
        &docx(&prices.replace("<w:tblPr/>", &group("tblPr", "<w:bidiVisual/>"))),
    );
}

#[test]
fn a_figure_under_another_heading_is_substantive() {
    let line = |stops: &[u32], text: &str| {
        let stops: String =
            stops.iter().map(|at| format!(r#"<w:tab w:val="left" w:pos="{at}"/>"#)).collect();
        block(
            &group("tabs", &stops),
            &text.split('\t').map(run).collect::<Vec<_>>().join("<w:r><w:tab/></w:r>"),
        )
    };
    let list = |head: &[u32], stops: &[u32], text: &str| {
        docx(&(line(head, "Item\tCredit\tCharge") + &line(stops, text)))
    };
    let stops = [3000, 6000];
    let old = list(&stops, &stops, "Rent\t$9,000");
    assert_eq!(weights(&old, &list(&stops, &stops, "Rent\t\t$9,000")), [true]);
    assert_eq!(weights(&old, &list(&stops, &[6000], "Rent\t$9,000")), [true]);
    assert_substantive(&list(&[], &[], "Rent\t$9,000"), &list(&[], &[], "Rent\t\t$9,000"));
    assert!(is_quiet(&old, &list(&[6000, 9000], &[6000, 9000], "Rent\t$9,000")));
    assert!(is_quiet(&old, &list(&stops, &[1500, 3000], "Rent\t\t$9,000")));

    let short = table(&[&["Credit", "Charge"], &["$9,000"]]);
    let (head, row) = short.rsplit_once("<w:tr>").unwrap();
    let skipping = format!(r#"{head}<w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr>{row}"#);
    assert_substantive(&docx(&short), &docx(&skipping));
}

#[test]
fn a_label_is_substantive_if_it_is_a_value_or_goes_unseen() {
    let file = |pattern: &str, start: &str, mark: &str| {
        let list = lists(&[(1, "decimal", pattern)])
            .replace(r#"start w:val="1""#, &format!(r#"start w:val="{start}""#));
        Docx::default()
            .with("numbering", &list)
            .body(&block(&(in_list(1) + &group("rPr", mark)), &run(CLAUSE)))
    };
    for (pattern, is_value) in [
        ("$%1,000", true),
        ("%1 days", true),
        ("%1%", true),
        ("%1.", false),
        ("Part %1", false),
        ("Year %1", true),
    ] {
        assert_eq!(
            weights(&file(pattern, "3", ""), &file(pattern, "9", "")),
            [is_value],
            "{pattern}"
        );
    }
    assert_substantive(&file("%1.", "1", ""), &file("%1.", "1", WHITE));
}

#[test]
fn a_first_page_that_gains_or_loses_its_header_is_substantive() {
    let file = |first: &str, switch: &str| {
        let mut file = Docx::default();
        let [usual, first] =
            ["Subject to contract", first].map(|words| file.part("header", &paragraph(words)));
        file.body(&format!(
            r#"{}<w:sectPr><w:headerReference w:type="default" r:id="{usual}"/><w:headerReference w:type="first" r:id="{first}"/>{switch}</w:sectPr>"#,
            paragraph(CLAUSE)
        ))
    };
    for first in ["", "Binding offer"] {
        assert_substantive(&file(first, ""), &file(first, "<w:titlePg/>"));
    }
    assert!(is_quiet(
        &file("Subject to contract", ""),
        &file("Subject to contract", "<w:titlePg/>")
    ));
}

#[test]
fn a_cross_reference_is_known_by_its_name_or_by_the_words_that_it_points_at() {
    let file = |names: [&str; 2], first: &str, cited: &str| {
        let clauses = [(1, names[0], first), (2, names[1], "Liability")];
        let clauses = clauses.map(|(id, name, words)| block("", &bookmark(id, name, &run(words))));
        docx(&(clauses.concat() + &block("", &field(&format!(r"REF {cited} \r"), &run("4")))))
    };
    let old = file(["_Ref1", "_Ref2"], "Fees", "_Ref1");
    assert_eq!(weights(&old, &file(["_Ref1", "_Ref2"], "Fees", "_Ref2")), [true]);
    assert!(weights(&old, &file(["_Ref7", "_Ref8"], "Fees", "_Ref7")).is_empty());
    assert_eq!(weights(&old, &file(["_Ref1", "_Ref2"], "Fees due", "_Ref1")).len(), 1);
}

#[test]
fn a_page_field_that_shows_a_fixed_figure_is_text() {
    let within =
        |days: &str| docx(&block("", &[&run("Pay within "), days, &run(" days.")].concat()));
    let locked = |days: &str| {
        field("NUMPAGES", &run(days)).replace(r#""begin""#, r#""begin" w:fldLock="1""#)
    };
    assert_eq!(weights(&within(&locked("30")), &within(&locked("90"))), [true]);
    let pictured = |days: &str| within(&field(&format!(r#"PAGE \# "'{days}'""#), &run("30")));
    assert_substantive(&pictured("30"), &pictured("90"));
    let counted = |pages: &str| within(&field("NUMPAGES", &run(pages)));
    assert!(weights(&counted("3"), &counted("4")).is_empty());

    let comparison = compared(&within(&run("30")), &counted("3"));
    let [change] = comparison.changes() else { panic!("{:?}", comparison.changes()) };
    assert_eq!(Pair::from_fn(|side| change.text(side)), Pair::new("30", "3"));
    exact_redline(&within(&run("30")), &counted("3"));
}
