//! What a reader of the pages sees differ is a change, and what no reader sees is none.

use onediff_compare::{Comparison, Settings, compare};
use onediff_docx::RedlineOptions;
use onediff_model::{ObjectKind, Pair, WarningKind};

use crate::inspect::Opened;
use crate::markup::{
    Docx, NAMESPACES, block, bound, control_with, docx, field, field_character, group, in_list,
    lists, paragraph, run, style, styled, text_box, zip,
};
use crate::{exact_redline, read, redline_with};

pub const CLAUSE: &str = "The Keeper stores the barrels in a dry cellar.";

pub fn compared(old: &[u8], new: &[u8]) -> Comparison {
    compare(Pair::new(old, new).map(|file| read(file).0), &Settings::default())
}

/// Whether each change is substantive.
pub fn weights(old: &[u8], new: &[u8]) -> Vec<bool> {
    compared(old, new).changes().iter().map(|change| change.substantive).collect()
}

#[track_caller]
pub fn assert_substantive(old: &[u8], new: &[u8]) {
    assert!(weights(old, new).contains(&true) && weights(new, old).contains(&true));
}

pub fn text_of(file: &[u8]) -> String {
    read(file).0.text().trim_end().replace('\r', "¶")
}

pub fn with_clause(content: &str) -> Vec<u8> {
    docx(&block("", &(run(CLAUSE) + content)))
}

fn warnings_of(old: &[u8], new: &[u8]) -> Vec<Option<WarningKind>> {
    let (_, warnings) = redline_with(Pair::new(old, new), &RedlineOptions::default());
    warnings.iter().map(|warning| warning.kind()).collect()
}

pub fn with_chunk(name: &str, content: &str, after: &str) -> Vec<u8> {
    let mut file = Docx::default();
    let id = file.other_part("aFChunk", name, content);
    file.body(&format!(r#"<w:altChunk r:id="{id}"/>{}"#, paragraph(after)))
}

#[test]
fn an_unknown_element_compares_by_content_and_is_tracked() {
    for shape in [r#"<w:r><w:novel w:val="?"/></w:r>"#, r#"<w:novel w:val="?"/>"#] {
        let [old, new] = ["1", "2"].map(|value| with_clause(&shape.replace('?', value)));
        assert_eq!(weights(&old, &new), [true]);
        assert_eq!(warnings_of(&old, &new), []);
        let saved_again = shape.replace("w:val=\"?\"", r#"w:rsidR="00AB" w:id="7" w:val='1'"#);
        assert!(weights(&old, &with_clause(&saved_again)).is_empty());
    }
}

#[test]
fn unknown_blocks_and_parts_are_changes_that_the_redline_names() {
    let plain = docx(&paragraph(CLAUSE));
    let mut with_part = Docx::default();
    with_part.other_part("novel", "novel.xml", "<terms>secret</terms>");
    for other in [docx(&(paragraph(CLAUSE) + "<w:novel/>")), with_part.body(&paragraph(CLAUSE))] {
        assert_substantive(&plain, &other);
        assert!(warnings_of(&other, &plain).contains(&Some(WarningKind::DocxNotCarried)));
    }
}

#[test]
fn an_unknown_property_is_formatting_and_kerning_is_only_counted() {
    let file = |property: &str| docx(&block("", &styled(property, CLAUSE)));
    assert_eq!(weights(&file(""), &file("<w:novel/>")), [false]);
    let kerned = compared(&file(""), &file(r#"<w:kern w:val="16"/>"#));
    assert!(kerned.changes().is_empty() && !kerned.ledger().is_empty());
}

#[test]
fn a_bound_control_shows_its_store() {
    let file = |fee: &str| {
        let store = format!(r#"<deal><fee kind="net">{fee}</fee><floor>$5</floor></deal>"#);
        Docx::default().with_store(&store).body(&block("", &bound("/deal/fee[@kind='net']", "$1")))
    };
    assert_eq!(text_of(&file("$9")), "$9");
    assert_substantive(&file("$1"), &file("$9"));
}

#[test]
fn a_field_without_a_result_shows_what_its_code_says() {
    let file = |code: &str| {
        let code = format!("<w:r><w:instrText>{code}</w:instrText></w:r>");
        let content = [field_character("begin"), code, field_character("end")].concat();
        Docx::default().with_properties("<dc:title>Lease</dc:title>").body(&block("", &content))
    };
    assert_eq!(text_of(&file("MACROBUTTON None Pay $100")), "Pay $100");
    assert_eq!(text_of(&file("DOCPROPERTY Title")), "Lease");
    assert_eq!(text_of(&file(r#"SYMBOL 109 \f "Symbol""#)), "μ");
    assert_substantive(&file(r"EQ \f(1,2)"), &file(r"EQ \f(1,3)"));
    exact_redline(&file("MACROBUTTON None Pay $100"), &file("MACROBUTTON None Pay $900"));
}

#[test]
fn a_changed_field_code_is_substantive_and_is_not_quoted() {
    let file = |code: &str| with_clause(&field(code, &run(" Today")));
    let changed = compared(&file("MERGEFIELD Start"), &file("MERGEFIELD End"));
    assert!(changed.changes()[0].substantive);
    assert_eq!(changed.changes()[0].detail.as_deref(), Some("field code changed"));
    assert_substantive(&with_clause(&run(" Today")), &file("DATE"));
    assert!(weights(&file("DATE"), &file(r"date  \* MERGEFORMAT")).is_empty());
    assert!(weights(&file(r"REF _Ref1 \h"), &file(r"REF _Ref2 \h")).is_empty());
}

#[test]
fn what_cannot_be_read_is_a_gap_unless_both_have_it_and_the_redline_says_so() {
    let file =
        |rtf: &str, after: &str| with_chunk("terms.rtf", &format!(r"{{\rtf1 {rtf}}}"), after);
    assert!(compared(&file("a", "One."), &file("a", "Two.")).verification().complete);
    let [old, new] = ["a", "b"].map(|rtf| file(rtf, CLAUSE));
    assert!(!compared(&old, &new).verification().complete);
    let (redline, _) = redline_with(Pair::new(&old, &new), &RedlineOptions::default());
    Opened::new(&redline).assert_sound();
    assert!(text_of(&redline).contains("This comparison is incomplete."));
}

#[test]
fn a_flat_file_reads_as_its_package_does() {
    let packed = docx(&paragraph(CLAUSE));
    let mut flat =
        r#"<pkg:package xmlns:pkg="http://schemas.microsoft.com/office/2006/xmlPackage">"#
            .to_owned();
    for (name, bytes) in
        Opened::new(&packed).files.iter().filter(|(name, _)| !name.starts_with('['))
    {
        let xml = str::from_utf8(bytes).unwrap();
        flat += &format!(
            r#"<pkg:part pkg:name="/{name}" pkg:contentType="application/xml"><pkg:xmlData>{xml}</pkg:xmlData></pkg:part>"#
        );
    }
    assert_eq!(text_of((flat + "</pkg:package>").as_bytes()), CLAUSE);
}

#[test]
fn signs_are_read_through_their_fonts() {
    let typed = |font: &str, text: &str| {
        docx(&block("", &styled(&format!(r#"<w:rFonts w:ascii="{font}"/>"#), text)))
    };
    assert_eq!(text_of(&typed("Symbol", "50 m")), "50 μ");
    let symbol = docx(r#"<w:p><w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r></w:p>"#);
    assert!(weights(&symbol, &typed("Wingdings", "\u{F0FE}")).is_empty());
    assert_substantive(&typed("Wingdings", "J"), &typed("Webdings", "J"));
    exact_redline(&typed("Wingdings", "\u{F0A8}"), &typed("Wingdings", "\u{F0FE}"));
}

#[test]
fn the_fallback_shows_where_the_choice_needs_an_unknown_namespace() {
    let file = |prefix: &str| {
        let [choice, fallback] = ["Choice", "Fallback"].map(paragraph);
        Docx::default().main_part(&format!(
            r#"<w:document {NAMESPACES}><w:body xmlns:zz="urn:example"><mc:AlternateContent><mc:Choice Requires="{prefix}">{choice}</mc:Choice><mc:Fallback>{fallback}</mc:Fallback></mc:AlternateContent></w:body></w:document>"#
        ))
    };
    assert_eq!([text_of(&file("w14")), text_of(&file("w14 zz"))], ["Choice", "Fallback"]);
}

#[test]
fn one_run_format_is_seen_or_not_as_each_paragraph_makes_it() {
    let white = r#"<w:color w:val="FFFFFF"/>"#;
    let tiny = style("Tiny", "Tiny", r#"<w:rPr><w:sz w:val="2"/></w:rPr>"#);
    let indented = r#"<w:ind w:left="720"/>"#;
    for (format, showing, hiding) in [
        (white, r#"<w:shd w:val="clear" w:fill="000080"/>"#, indented),
        ("<w:b/>", indented, r#"<w:spacing w:line="1" w:lineRule="exact"/>"#),
        ("<w:b/>", indented, r#"<w:pStyle w:val="Tiny"/>"#),
    ] {
        let seen = block(showing, &styled(format, "Seen"));
        let unseen = block(hiding, &styled(format, "Void"));
        for (body, text) in [([&*seen, &unseen], "Seen¶¶"), ([&*unseen, &seen], "¶Seen¶")] {
            let file = Docx::default().with("styles", &tiny).body(&body.concat());
            assert!(text_of(&file).starts_with(text), "{hiding}: {}", text_of(&file));
        }
    }
}

#[test]
fn the_paragraphs_of_a_table_style_and_flat_frames_show_or_hide_words() {
    let in_table = |look: &str, format: &str| {
        let style =
            format!(r#"<w:style w:type="table" w:styleId="T">{}</w:style>"#, group("pPr", look));
        let row = group("tr", &group("tc", &block("", &styled(format, "Fee"))));
        let table = format!(r#"<w:tbl><w:tblPr><w:tblStyle w:val="T"/></w:tblPr>{row}</w:tbl>"#);
        Docx::default().with("styles", &style).body(&table)
    };
    let in_frame = |height: u32| {
        block(&format!(r#"<w:framePr w:h="{height}" w:hRule="exact"/>"#), &run("Fee"))
    };
    let white = r#"<w:color w:val="FFFFFF"/>"#;
    for (file, is_seen) in [
        (in_table(r#"<w:shd w:val="clear" w:fill="000000"/>"#, white), true),
        (in_table("", white), false),
        (in_table(r#"<w:spacing w:line="20" w:lineRule="exact"/>"#, ""), false),
        (in_table(r#"<w:spacing w:line="240" w:lineRule="exact"/>"#, ""), true),
        (docx(&in_frame(20)), false),
        (docx(&in_frame(400)), true),
        (docx(&group("tbl", &group("tr", &group("tc", &in_frame(20))))), true),
    ] {
        assert_eq!(text_of(&file).starts_with("Fee"), is_seen);
    }
}

#[test]
fn words_in_the_colour_of_a_plain_legacy_box_are_hidden() {
    for (colour, settings, fill, is_hidden) in [
        ("FFFFFF", "", "", true),
        ("FFFFFF", r##"type="#_x0000_t202" fillcolor="white [3201]""##, "", true),
        ("000000", r##"fillcolor="#000""##, "", true),
        ("FFFFFF", r##"fillcolor="#000080""##, "", false),
        ("FFFFFF", r#"fillcolor="navy""#, "", false),
        (
            "FFFFFF",
            r##"type="#navy_t202""##,
            r##"<v:shapetype id="navy_t202" fillcolor="#000080"/>"##,
            false,
        ),
        ("FFFFFF", r#"filled="f""#, "", false),
        ("FFFFFF", "", r#"<v:fill type="gradient"/>"#, false),
        ("FFFFFF", "", r#"<v:fill opacity=".5"/>"#, false),
    ] {
        let words = block("", &styled(&format!(r#"<w:color w:val="{colour}"/>"#), "Void"));
        let shape = format!(
            r#"<v:shape xmlns:v="urn:schemas-microsoft-com:vml" {settings}>{fill}<v:textbox>{}</v:textbox></v:shape>"#,
            group("txbxContent", &words)
        );
        let (document, _) = read(&with_clause(&group("r", &group("pict", &shape))));
        let has_hidden = document.stories().iter().any(|story| document.is_private(story));
        assert_eq!(has_hidden, is_hidden, "{settings} {fill}");
    }
}

#[test]
fn a_table_style_can_hide_the_words_of_one_row() {
    let file = |look: &str| {
        let style = format!(
            r#"<w:style w:type="table" w:styleId="T"><w:tblStylePr w:type="firstRow">{look}</w:tblStylePr></w:style>"#
        );
        let rows =
            ["Head", "Body"].map(|text| group("tr", &group("tc", &paragraph(text)))).concat();
        Docx::default()
            .with("styles", &style)
            .body(&format!(r#"<w:tbl><w:tblPr><w:tblStyle w:val="T"/></w:tblPr>{rows}</w:tbl>"#))
    };
    let white = r#"<w:rPr><w:color w:val="FFFFFF"/></w:rPr>"#;
    for look in ["<w:rPr><w:vanish/></w:rPr>", white] {
        assert!(text_of(&file(look)).starts_with("¶Body"));
    }
    let on_blue = format!(r#"{white}<w:tcPr><w:shd w:val="clear" w:fill="000080"/></w:tcPr>"#);
    assert!(text_of(&file(&on_blue)).starts_with("Head¶Body"));
}

#[test]
fn words_that_are_minute_reversed_or_raised_are_other_words() {
    let plain = with_clause(&(run(" 10") + &run("69")));
    for altered in [
        styled(r#"<w:sz w:val="2"/>"#, "69"),
        styled(r#"<w:w w:val="1"/>"#, "69"),
        styled(r#"<w:position w:val="8"/>"#, "69"),
        format!(r#"<w:bdo w:val="rtl">{}</w:bdo>"#, run("69")),
    ] {
        assert_substantive(&plain, &with_clause(&(run(" 10") + &altered)));
    }
}

#[test]
fn a_row_or_box_that_cuts_off_its_text_is_substantive() {
    let clauses = paragraph(CLAUSE).repeat(3);
    let row = |twips: u32| {
        let height = format!(r#"<w:trPr><w:trHeight w:val="{twips}" w:hRule="exact"/></w:trPr>"#);
        docx(&group("tbl", &group("tr", &(height + &group("tc", &clauses)))))
    };
    assert_substantive(&row(4000), &row(260));
    assert!(weights(&row(4000), &row(5000)).is_empty());
    let boxed = |emu: &str| {
        with_clause(
            &text_box(&clauses)
                .replace(r#"cx="900000" cy="900000""#, &format!(r#"cx="5000000" cy="{emu}""#)),
        )
    };
    assert_substantive(&boxed("900000"), &boxed("200000"));
    assert_eq!(
        warnings_of(&boxed("900000"), &boxed("200000")),
        [Some(WarningKind::DocxNotCarried)]
    );
}

#[test]
fn moving_a_shape_is_substantive_only_if_it_lies_over_the_text() {
    let file = |wrap: &str, top: u32| {
        with_clause(&format!(
            r#"<w:r><w:drawing><wp:anchor><wp:positionV relativeFrom="page"><wp:posOffset>{top}</wp:posOffset></wp:positionV><wp:extent cx="900000" cy="300000"/><wp:{wrap}/><wps:wsp><wps:spPr><a:solidFill><a:srgbClr val="FFFFFF"/></a:solidFill></wps:spPr></wps:wsp></wp:anchor></w:drawing></w:r>"#
        ))
    };
    assert_eq!(weights(&file("wrapNone", 0), &file("wrapNone", 900_000)), [true]);
    assert_eq!(weights(&file("wrapSquare", 0), &file("wrapSquare", 900_000)), [false]);
    assert!(weights(&file("wrapNone", 6000), &file("wrapNone", 7000)).is_empty());
}

#[test]
fn a_picture_is_given_as_displayed_and_its_alternative_text_is_listed() {
    let file = |from: &str, to: &str| {
        let mut file = Docx::default();
        let picture = file.picture([200, 0, 0]).replace(from, to);
        file.body(&block("", &picture))
    };
    let cropped = file(
        "<a:blip ",
        r#"<a:blipFill><a:srcRect l="50000"/></a:blipFill><a:xfrm rot="5400000"/><a:blip "#,
    );
    let pixels = read(&cropped).0.objects()[0].1.pixels().unwrap();
    assert_eq!((pixels.width(), pixels.height()), (2, 1));
    let [old, new] = ["ten", "twenty"].map(|fee| file("name=", &format!(r#"descr="{fee}" name="#)));
    let listed = compared(&old, &new);
    assert_eq!(listed.changes()[0].detail.as_deref(), Some("alternative text changed"));
}

#[test]
fn a_shape_added_to_a_group_is_substantive_and_one_moved_in_it_is_listed() {
    let file = |lefts: &[u32]| {
        let shape = |left| format!(r#"<wps:wsp><a:xfrm><a:off x="{left}"/></a:xfrm></wps:wsp>"#);
        with_clause(&group("r", &group("drawing", &lefts.iter().map(shape).collect::<String>())))
    };
    assert_eq!(weights(&file(&[0, 0]), &file(&[0, 0, 0])), [true]);
    assert_eq!(weights(&file(&[0, 0]), &file(&[0, 900_000])), [false]);
}

#[test]
fn white_signs_and_white_words_in_a_white_box_are_hidden() {
    let white = r#"<w:color w:val="FFFFFF"/>"#;
    let tick = |format: &str| {
        with_clause(&group(
            "r",
            &(group("rPr", format) + r#"<w:sym w:font="Wingdings" w:char="F0FC"/>"#),
        ))
    };
    assert_substantive(&tick(""), &tick(white));
    let fill =
        r#"<wps:spPr><a:solidFill><a:srgbClr val="FFFFFF"/></a:solidFill></wps:spPr><wps:txbx>"#;
    let boxed = |format: &str| {
        with_clause(&text_box(&block("", &styled(format, "Void"))).replace("<wps:txbx>", fill))
    };
    assert_substantive(&boxed(""), &boxed(white));
}

#[test]
fn a_check_box_that_is_set_against_its_sign_is_substantive() {
    let file = |value: u8| {
        let setting = format!(r#"<w14:checkbox><w14:checked w14:val="{value}"/></w14:checkbox>"#);
        with_clause(&control_with(&setting, &run("☐")))
    };
    assert_substantive(&file(0), &file(1));
}

#[test]
fn a_break_outside_any_run_is_a_break() {
    assert_eq!(
        text_of(&docx(&block("", &(run("Navy") + "<w:br/>" + &run("Corps"))))),
        "Navy\nCorps"
    );
}

#[test]
fn an_embedded_word_file_is_read_in_place() {
    let inner = docx(&paragraph("Pay in 30 days."));
    let mut parts = Opened::new(&with_chunk("inner.docx", "", CLAUSE)).files;
    parts.insert("word/inner.docx".to_owned(), inner);
    assert_eq!(text_of(&zip(&parts)), format!("Pay in 30 days.¶{CLAUSE}"));
}

#[test]
fn a_chart_prints_its_labels_and_values() {
    let file = |value: &str| {
        let chart = format!(
            r#"<c:chartSpace xmlns:c="c"><c:barChart><c:v>Fee</c:v><c:v>{value}</c:v></c:barChart></c:chartSpace>"#
        );
        let mut file = Docx::default();
        let id = file.other_part("chart", "chart.xml", chart);
        file.body(&format!(
            r#"<w:p><w:r><w:drawing><c:chart xmlns:c="urn:chart" r:id="{id}"/></w:drawing></w:r></w:p>"#
        ))
    };
    let (document, _) = read(&file("4.4000000000000004"));
    let chart = &document.objects()[0].1;
    assert_eq!((chart.kind, chart.printed.as_str()), (ObjectKind::Chart, "Fee; 4.4"));
    assert_substantive(&file("4.4"), &file("4.5"));
}

#[test]
fn labels_are_spelled_in_the_language_of_their_paragraph() {
    let item = block(&(in_list(1) + r#"<w:rPr><w:lang w:val="fr-FR"/></w:rPr>"#), &run("Objet"));
    let file = Docx::default().with("numbering", &lists(&[(1, "ordinalText", "Article %1")]));
    assert_eq!(
        text_of(&file.body(&item.repeat(2))),
        "Article Premier\tObjet¶Article Deuxième\tObjet"
    );
}

#[test]
fn a_proviso_belongs_to_the_item_that_it_is_level_with() {
    let indented =
        |twips: u32, text: &str| block(&format!(r#"<w:ind w:left="{twips}"/>"#), &run(text));
    let file =
        |twips| docx(&(indented(720, "(b) loss of data,") + &indented(twips, "up to the cap.")));
    assert_eq!(weights(&file(0), &file(720)), [true]);
    assert_eq!(weights(&file(0), &file(200)), [false]);
}
