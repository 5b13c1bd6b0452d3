//! What is marked, and how finely.

use onediff_docx::RedlineOptions;
use onediff_model::{Pair, Side};

use crate::inspect::Opened;
use crate::markup::{
    Docx, block, control, docx, equation, field, field_character, field_start, group, paragraph,
    paragraphs, run, style, styled, table, text_box,
};
use crate::{exact_redline, redline_with, resolve};

const CLAUSES: [&str; 4] = [
    "The Supplier shall deliver the Goods to the warehouse named in the order.",
    "The Customer shall pay each invoice within thirty days of its receipt.",
    "Either party may end this agreement by giving written notice to the other.",
    "This agreement is governed by the law of England and Wales and no other.",
];

fn count(redline: &Opened, name: &str) -> usize {
    redline.all(name).len()
}

fn marks(redline: &Opened) -> [Vec<String>; 2] {
    ["w:del", "w:ins"].map(|name| redline.marked(name))
}

#[test]
fn a_small_edit_among_fields_notes_and_pictures_marks_only_its_words() {
    let file = |colour: &str| {
        let mut file = Docx::default().with(
            "footnotes",
            &format!(r#"<w:footnote w:id="2">{}</w:footnote>"#, paragraph("A note.")),
        );
        let note = r#"<w:r><w:footnoteReference w:id="2"/></w:r>"#;
        let words = run(&format!(" the {colour} goods go "));
        let line = [
            &field("REF first", &run("Clause one")),
            note,
            &words,
            &file.picture([9, 9, 9]),
            &equation("x"),
        ]
        .concat();
        file.body(&block("", &line))
    };
    let redline = exact_redline(&file("red"), &file("blue"));
    assert_eq!(marks(&redline), [["red"], ["blue"]]);
    assert_eq!(count(&redline, "w:del") + count(&redline, "w:ins"), 2);
    let markup = redline.text_of("word/document.xml");
    assert!(markup.find("<w:del ") < markup.find("<w:ins "));
}

#[test]
fn markup_that_no_reader_sees_is_not_marked() {
    let styles = style("Loud", "Loud", "<w:rPr><w:b/></w:rPr>");
    let file = |line: &str| {
        Docx::default().with("styles", &styles).body(&block(r#"<w:pStyle w:val="Loud"/>"#, line))
    };
    let old = file(&(run("Payment is due on ") + &field("DATE", &run("Friday"))));
    let pieces = [
        styled("<w:b/>", "Pay"),
        "<w:proofErr w:type=\"spellStart\"/>".into(),
        styled(r#"<w:lang w:val="en-GB"/>"#, "ment is due on "),
    ];
    let new = file(&format!(
        r#"{}<w:fldSimple w:instr="DATE">{}</w:fldSimple>"#,
        pieces.concat(),
        run("Friday")
    ));
    let (bytes, warnings) = redline_with(Pair::new(&old, &new), &RedlineOptions::default());
    assert!(!Opened::new(&bytes).text_of("word/document.xml").contains("w:author"));
    assert_eq!(warnings, []);
}

#[test]
fn untouched_paragraphs_and_parts_keep_their_bytes() {
    let odd = r#"<w:p w:rsidR="00A1"><w:proofErr w:type="gramStart"/><w:r><w:t>Kept</w:t></w:r><w:r><w:t>.</w:t></w:r></w:p>"#;
    let file = |clause: &str| {
        Docx::default()
            .with("settings", "<w:zoom  w:percent='90'/>")
            .body(&(paragraph(clause) + odd))
    };
    let new = file(CLAUSES[1]);
    let redline = exact_redline(&file(CLAUSES[0]), &new);
    assert!(redline.text_of("word/document.xml").contains(odd));
    assert_eq!(redline.files["word/settings.xml"], Opened::new(&new).files["word/settings.xml"]);
}

#[test]
fn hiding_words_deletes_them() {
    let line = |properties: &str| {
        docx(&block(
            "",
            &[run("The fee is "), styled(properties, "not "), run("payable.")].concat(),
        ))
    };
    assert_eq!(marks(&exact_redline(&line(""), &line("<w:vanish/>")))[0], ["not "]);
}

#[test]
fn a_space_beside_a_typed_label_does_not_mark_the_label() {
    let redline = exact_redline(
        &docx(&paragraph("(iii) Senior to other payments.")),
        &docx(&paragraph(" (iii)  Senior to other payments.")),
    );
    assert_eq!(marks(&redline).concat().concat().trim(), "");
}

#[test]
fn a_split_is_one_inserted_mark() {
    let redline = exact_redline(
        &docx(&paragraph(&format!("{} {}", CLAUSES[0], CLAUSES[1]))),
        &docx(&paragraphs(&CLAUSES[..2])),
    );
    assert_eq!(marks(&redline).concat().concat().trim(), "");
    assert_eq!(count(&redline, "w:ins"), 1);
}

#[test]
fn the_last_mark_of_a_story_is_never_tracked() {
    let last = block(r#"<w:jc w:val="right"/>"#, &run(CLAUSES[1]));
    let redline =
        exact_redline(&docx(&(paragraph(CLAUSES[0]) + &last)), &docx(&paragraph(CLAUSES[0])));
    let last = redline.text_of("word/document.xml").rsplit("<w:p>").next().unwrap();
    assert!(last.contains("<w:pPrChange") && !last.contains("<w:rPr><w:del "), "{last}");
}

#[test]
fn a_moved_clause_is_a_move_and_its_edit_stands_apart() {
    let edited = CLAUSES[0].replace("warehouse", "depot");
    let redline = exact_redline(
        &docx(&paragraphs(&CLAUSES)),
        &docx(&paragraphs(&[CLAUSES[1], CLAUSES[2], &edited, CLAUSES[3]])),
    );
    assert_eq!(marks(&redline), [["warehouse"], ["depot"]]);
    assert_ne!(redline.all("w:moveToRangeStart")[0].get("w:date"), "", "the schema requires it");
    assert_eq!(redline.marked("w:moveFrom"), redline.marked("w:moveTo"));
    assert_eq!(redline.marked("w:moveTo").concat(), CLAUSES[0].replace("warehouse", ""));
}

#[test]
fn a_new_field_code_replaces_the_whole() {
    let file = |name: &str| {
        docx(&block("", &(run("See ") + &field(&format!("REF {name}"), &run("Annex A")))))
    };
    assert_eq!(marks(&exact_redline(&file("one"), &file("two"))), [["Annex A"]; 2]);
}

#[test]
fn a_new_link_address_is_tracked_without_its_words() {
    let file = |address: &str, words: &str| {
        let mut file = Docx::default();
        let link = file.link(address, &run(words));
        file.body(&block("", &[run("See "), link, run(" today.")].concat()))
    };
    let old = file("https://example.com/one?a&amp;b", "the fair use policy");
    for (words, inserted) in [("the fair use policy", None), ("the fair use terms", Some("terms"))]
    {
        let new = file("https://example.com/two#top", words);
        for host in Side::BOTH {
            let (bytes, warnings) =
                crate::redline_with(Pair::new(&old, &new), &crate::hosted_by(host));
            assert_eq!(warnings, []);
            let redline = crate::inspect::Opened::new(&bytes);
            redline.assert_sound();
            let marked = redline.marked("w:ins").concat();
            assert!(
                !marked.contains("fair") && marked.contains(inserted.unwrap_or("")),
                "{marked}"
            );
            for (side, file) in [(Side::Old, &old), (Side::New, &new)] {
                assert_eq!(
                    crate::sight::compared(&crate::resolve(&bytes, side), file).changes(),
                    []
                );
            }
        }
    }
}

#[test]
fn a_new_table_of_contents_leaves_the_headings_alone() {
    let body = paragraphs(&["Payment terms", "Fees are due monthly.", "Notices"]);
    let entry = |title: &str| {
        block("", &(run(title) + "<w:r><w:tab/></w:r>" + &field("PAGEREF a", &run("2"))))
    };
    let redline =
        exact_redline(&docx(&body), &docx(&(entry("Payment terms") + &entry("Notices") + &body)));
    assert_eq!(redline.marked("w:del"), [""; 0]);
}

#[test]
fn a_style_with_another_parent_looks_the_same_after_each_resolution() {
    let file = |parent: &str, words: &str| {
        let styles = [
            style("Plain", "Plain", r#"<w:pPr><w:ind w:left="720" w:hanging="360"/></w:pPr>"#),
            style("Loud", "Loud", r#"<w:pPr><w:jc w:val="center"/></w:pPr><w:rPr><w:b/></w:rPr>"#),
            style(
                "Title",
                "Title",
                &format!(r#"<w:basedOn w:val="{parent}"/><w:rPr><w:i/></w:rPr>"#),
            ),
        ];
        Docx::default()
            .with("styles", &styles.concat())
            .body(&block(r#"<w:pStyle w:val="Title"/>"#, &run(words)))
    };
    let (old, new) = (file("Plain", "Lease of the mill"), file("Loud", "Lease of the barn"));
    for host in Side::BOTH {
        let (bytes, warnings) = crate::redline_with(Pair::new(&old, &new), &crate::hosted_by(host));
        assert_eq!(warnings, []);
        for side in Side::BOTH {
            let (document, _) = crate::read(&crate::resolve(&bytes, side));
            assert_eq!(
                (document.style_at(0).bold, document.style_at(0).italic),
                (side == Side::New, true)
            );
        }
    }
}

#[test]
fn two_styles_of_one_name_are_not_taken_for_each_other() {
    let styles =
        style("A", "Note", "<w:rPr><w:b/></w:rPr>") + &style("B", "Note", "<w:rPr><w:i/></w:rPr>");
    let body = ["A", "B"]
        .map(|id| block(&format!(r#"<w:pStyle w:val="{id}"/>"#), &run("Fees are due.")))
        .concat();
    let file = Docx::default().with("styles", &styles).body(&body);
    assert_eq!(exact_redline(&file, &file).all("w:rPrChange").len(), 0);
}

#[test]
fn an_entry_added_to_a_table_of_contents_leaves_the_field_alone() {
    let file = |middle: &[&str]| {
        let (first, last) =
            (field_start("TOC") + &run("Definitions"), run("Notices") + &field_character("end"));
        docx(&[block("", &first), paragraphs(middle), block("", &last)].concat())
    };
    let redline = exact_redline(&file(&["Payment"]), &file(&["Payment", "Insurance"]));
    assert_eq!(marks(&redline), [&[][..], &["Insurance"]]);
}

#[test]
fn rows_and_columns_are_flagged_with_their_contents() {
    let old = table(&[&["Service", "Fee"], &["Hosting", "100"], &["Support", "200"]]);
    let new = table(&[&["Service", "Unit", "Fee"], &["Hosting", "month", "100"]]);
    let redline = exact_redline(&docx(&(old + "<w:p/>")), &docx(&(new + "<w:p/>")));
    assert_eq!(marks(&redline), [["Support", "200"], ["Unit", "month"]]);
    assert_eq!((count(&redline, "w:cellIns"), count(&redline, "w:tblGridChange")), (2, 1));
    assert!(redline.text_of("word/document.xml").contains("<w:trPr><w:del "));
}

#[test]
fn each_kind_of_property_gets_its_change_record() {
    let file = |value: &str| {
        let justified = format!(r#"<w:jc w:val="{value}"/>"#);
        let line =
            block(&justified, &styled(&format!(r#"<w:rFonts w:ascii="{value}"/>"#), CLAUSES[0]));
        let cell = format!(r#"<w:tc><w:tcPr><w:tcW w:w="{}"/></w:tcPr>{line}</w:tc>"#, value.len());
        let row = format!(
            "<w:tr><w:tblPrEx>{justified}</w:tblPrEx><w:trPr>{justified}</w:trPr>{cell}</w:tr>"
        );
        let section = format!(r#"<w:sectPr><w:cols w:num="{}"/></w:sectPr>"#, value.len());
        docx(&format!(
            "<w:tbl><w:tblPr>{justified}</w:tblPr><w:tblGrid/>{row}</w:tbl><w:p/>{section}"
        ))
    };
    let redline = exact_redline(&file("center"), &file("right"));
    for name in ["rPr", "pPr", "tcPr", "trPr", "tblPrEx", "tblPr", "sectPr"] {
        assert_eq!(count(&redline, &format!("w:{name}Change")), 1, "{name}");
    }
    assert_eq!(count(&redline, "w:ins"), 0);
}

#[test]
fn both_copies_of_a_text_box_are_marked_and_the_shape_is_not() {
    let file =
        |word: &str| docx(&block("", &text_box(&paragraph(&format!("Sign the {word} copy here")))));
    assert_eq!(
        marks(&exact_redline(&file("first"), &file("second"))),
        [["first"; 2], ["second"; 2]]
    );
}

#[test]
fn each_text_box_of_a_group_meets_its_own_twin() {
    let file = |word: &str| {
        let boxes = [format!("The {word} box is here"), "Another box beside it".to_owned()];
        let shapes = boxes.map(|text| {
            format!(
                "<v:shape><v:textbox>{}</v:textbox></v:shape>",
                group("txbxContent", &paragraph(&text))
            )
        });
        docx(&block(
            "",
            &format!("<w:r><w:pict><v:group>{}</v:group></w:pict></w:r>", shapes.concat()),
        ))
    };
    assert_eq!(marks(&exact_redline(&file("left"), &file("right"))), [["left"], ["right"]]);
}

#[test]
fn a_header_that_was_inherited_and_now_differs_is_marked_in_its_own_section() {
    let file = |second: Option<&str>| {
        let mut file = Docx::default();
        let mut section = |text: Option<&str>| {
            let id = text.map(|text| file.part("header", &paragraph(text)));
            let reference =
                id.map(|id| format!(r#"<w:headerReference w:type="default" r:id="{id}"/>"#));
            format!("<w:sectPr>{}</w:sectPr>", reference.unwrap_or_default())
        };
        let body = block(&section(Some("Supply agreement terms")), &run(CLAUSES[0]))
            + &paragraph(CLAUSES[1])
            + &section(second);
        file.body(&body)
    };
    let (shared, apart) = (file(None), file(Some("Supply agreement schedule")));
    assert_eq!(marks(&exact_redline(&shared, &apart)), [["terms"], ["schedule"]]);
    assert_eq!(marks(&exact_redline(&apart, &shared)), [["schedule"], ["terms"]]);

    let substantive = |old: &[u8], new: &[u8]| {
        let documents = onediff_model::Pair::new(old, new).map(|file| crate::read(file).0);
        onediff_compare::compare(documents, &Default::default())
            .changes()
            .iter()
            .any(|own| own.substantive)
    };
    let copied = file(Some("Supply agreement terms"));
    assert!(
        substantive(&shared, &apart)
            && !substantive(&shared, &copied)
            && !substantive(&copied, &shared)
    );
}

#[test]
fn a_control_that_comes_leaves_its_words_unmarked() {
    let file = |word: &str| docx(&block("", &[&run("Pay the "), word, &run(" now.")].concat()));
    let redline = exact_redline(&file(&run("fee")), &file(&control(&run("fee"))));
    assert_eq!((count(&redline, "w:ins"), count(&redline, "w:customXmlInsRangeStart")), (0, 2));
}

#[test]
fn revisions_carry_the_author_and_date_and_otherwise_no_clock() {
    let files = Pair::new("a &lt; b", "a &amp; c").map(|text| docx(&paragraph(text)));
    let files = files.as_ref().map(Vec::as_slice);
    let mut options = RedlineOptions::default();
    let undated = redline_with(files, &options).0;
    assert!(!Opened::new(&undated).text_of("word/document.xml").contains("w:date"));
    assert_eq!(undated, redline_with(files, &options).0);
    (options.author, options.date) =
        ("R&D <legal>".to_owned(), Some("2027-03-01T09:00:00Z".to_owned()));
    let redline = Opened::new(&redline_with(files, &options).0);
    let insertion = redline.all("w:ins")[0];
    assert_eq!(
        [insertion.get("w:author"), insertion.get("w:date")],
        ["R&amp;D &lt;legal&gt;", "2027-03-01T09:00:00Z"]
    );
}

#[test]
fn revisions_already_in_an_input_do_not_reach_the_redline() {
    let tracked =
        format!(r#"{}<w:ins w:id="1" w:author="Counsel">{}</w:ins>"#, run("Pay "), run("promptly"));
    let (bytes, _) = redline_with(
        Pair::new(&docx(&paragraph("Pay later")), &docx(&block("", &tracked))),
        &RedlineOptions::default(),
    );
    assert!(!Opened::new(&bytes).text_of("word/document.xml").contains("Counsel"));
    assert_eq!(Opened::new(&resolve(&bytes, Side::Old)).marked("w:p"), ["Pay later"]);
}
