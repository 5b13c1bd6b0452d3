//! Accept All and Reject All of what Word itself tracked.

use onediff_compare::{Settings, compare};
use onediff_docx::{FileKind, Rewriter};
use onediff_model::{Limits, Pair, Side};

use crate::inspect::Opened;
use crate::markup::{
    Docx, block, docx, field_character, field_start, paragraph, paragraphs, run, tracked, zip,
};
use crate::{read, resolve};

#[test]
fn a_field_stays_whole_or_goes_whole_whichever_of_its_parts_were_tracked() {
    let code = r#"<w:r><w:instrText> REF fees </w:instrText></w:r>"#;
    let parts = [
        field_character("begin") + code,
        field_character("separate"),
        run("4.2"),
        field_character("end"),
    ];
    for (name, side) in [("ins", Side::Old), ("del", Side::New)] {
        for chosen in 0..1 << parts.len() {
            let part = |(at, part): (usize, &String)| {
                if chosen >> at & 1 == 1 { tracked(name, at, part) } else { part.clone() }
            };
            let field: String = parts.iter().enumerate().map(part).collect();
            let resolved = resolve(&docx(&(block("", &field) + &paragraph("The rest."))), side);
            let opened = Opened::new(&resolved);
            let count = |kind| {
                opened
                    .all("w:fldChar")
                    .iter()
                    .filter(|own| own.get("w:fldCharType") == kind)
                    .count()
            };
            assert_eq!(count("begin"), count("end"), "{name} {chosen:04b}");
            assert!(
                count("separate").max(opened.all("w:instrText").len()) <= count("begin"),
                "{name} {chosen:04b}"
            );
            assert!(read(&resolved).0.text().contains("The rest."));
        }
    }
}

#[test]
fn a_field_that_never_ends_swallows_nothing() {
    let rest = paragraphs(&["Fees are due on delivery.", "Risk passes with title."]);
    let code = r#"<w:r><w:instrText> PAGE </w:instrText></w:r>"#;
    for endless in [field_start("PAGE"), field_start("TOC"), field_character("begin") + code] {
        let old = docx(&(block("", &(run("Terms") + &endless)) + &rest));
        let new =
            docx(&(block("", &(run("Terms") + &endless)) + &rest.replace("title", "payment")));
        let comparison = compare(Pair::new(read(&old).0, read(&new).0), &Settings::default());
        let changes: Vec<_> =
            comparison.changes().iter().map(|own| Side::BOTH.map(|side| own.text(side))).collect();
        assert_eq!(changes, [["title", "payment"]]);
    }
}

#[test]
fn a_tracked_cell_merge_is_made_or_undone() {
    let cell = |id: usize, merge: &str| {
        format!(
            r#"<w:tr><w:tc><w:tcPr><w:cellMerge w:id="{id}" w:author="A" w:vMerge="{merge}"/></w:tcPr><w:p/></w:tc></w:tr>"#
        )
    };
    let file = docx(&format!("<w:tbl>{}{}</w:tbl><w:p/>", cell(1, "rest"), cell(2, "cont")));
    for (side, expected) in [(Side::New, vec![true, false]), (Side::Old, vec![])] {
        let resolved = Opened::new(&resolve(&file, side));
        let restarts: Vec<_> =
            resolved.all("w:vMerge").iter().map(|own| own.get("w:val") == "restart").collect();
        assert_eq!((restarts, resolved.all("w:cellMerge").len()), (expected, 0));
    }
}

#[test]
fn a_picture_link_or_header_goes_with_the_last_text_that_used_it() {
    for (name, goes_on) in [("ins", Side::Old), ("del", Side::New)] {
        let mut file = Docx::default();
        let picture = tracked(name, 1, &file.picture([9, 9, 9]));
        let link = file.link("https://example.com/offer", &tracked(name, 2, &run("the offer")));
        let header = file.part("header", &paragraph("Side letter"));
        let mark = format!(
            r#"<w:rPr><w:{name} w:id="3" w:author="A"/></w:rPr><w:sectPr><w:headerReference w:type="default" r:id="{header}"/></w:sectPr>"#
        );
        let bytes = file.body(
            &(block(&mark, &(picture + &link)) + &paragraph("Fees are due.") + "<w:sectPr/>"),
        );
        for side in Side::BOTH {
            let resolved = Opened::new(&resolve(&bytes, side));
            let names = resolved.files.keys().cloned().collect::<String>();
            let all = names
                + resolved.text_of("word/_rels/document.xml.rels")
                + resolved.text_of("[Content_Types].xml");
            assert_eq!(
                ["media/", "offer", "header"].map(|trace| all.contains(trace)),
                [side != goes_on; 3],
                "{name}"
            );
        }
    }
}

#[test]
fn a_template_or_a_file_with_macros_becomes_a_plain_document() {
    const PLAIN: &str = "openxmlformats-officedocument.wordprocessingml.document.main";
    for (kind, has_macros) in [
        ("ms-word.document.macroEnabled.main", true),
        ("ms-word.template.macroEnabledTemplate.main", true),
        ("openxmlformats-officedocument.wordprocessingml.template.main", false),
    ] {
        let mut file = Docx::default();
        if has_macros {
            file.other_part("vbaProject", "vbaProject.bin", "macros");
        }
        let mut opened = Opened::new(&file.body(&paragraph("Fees are due.")));
        let types = opened.text_of("[Content_Types].xml").replace(PLAIN, kind);
        opened.files.insert("[Content_Types].xml".into(), types.into());
        let mut rewriter = Rewriter::open(zip(&opened.files), &Limits::default()).unwrap();
        assert_eq!(rewriter.set_kind(FileKind::Document).unwrap(), has_macros);
        let written = Opened::new(&rewriter.save().unwrap());
        assert!(written.text_of("[Content_Types].xml").contains(PLAIN));
        assert!(!written.files.contains_key("word/vbaProject.bin"));
    }
}
