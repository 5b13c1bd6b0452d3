//! What only the other file has comes along, and what cannot is reported.

use onediff_docx::RedlineOptions;
use onediff_model::{Pair, Side, WarningKind};

use crate::inspect::Opened;
use crate::markup::{
    Docx, NAMESPACES, block, bookmark, comment, commented, control, docx, field, group, in_list,
    lists, paragraph, run, style, styled,
};
use crate::{exact_redline, read, redline_with, resolve};

const KEPT: &str = "This sentence stands in both versions of the agreement.";
const GONE: &str = "Warranties expire after twelve calendar months.";

fn warning_of(old: &[u8], new: &[u8]) -> String {
    let (_, warnings) = redline_with(Pair::new(old, new), &RedlineOptions::default());
    assert_eq!(
        warnings.iter().map(|warning| warning.kind()).collect::<Vec<_>>(),
        [Some(WarningKind::DocxNotCarried)]
    );
    warnings[0].message.clone()
}

#[test]
fn a_style_whose_id_is_taken_comes_under_a_fresh_one() {
    let file = |name: &str, first: &str| {
        let used = block(r#"<w:pStyle w:val="S1"/>"#, &run(first));
        Docx::default().with("styles", &style("S1", name, "")).body(&(used + &paragraph(KEPT)))
    };
    let redline = exact_redline(&file("Terms &amp; Conditions", GONE), &file("Recital", "Whereas"));
    assert_eq!(redline.all("w:style").len(), 2);
}

#[test]
fn a_changed_style_definition_is_tracked_in_the_style() {
    let file = |look: &str| {
        let styles = style("Clause", "Clause", &group("rPr", look));
        Docx::default()
            .with("styles", &styles)
            .body(&block(r#"<w:pStyle w:val="Clause"/>"#, &run(KEPT)))
    };
    let redline = exact_redline(&file("<w:b/>"), &file("<w:i/>"));
    assert!(redline.text_of("word/styles.xml").contains("<w:rPrChange"));
    assert!(!redline.text_of("word/document.xml").contains("w:author"));
}

#[test]
fn lists_pair_by_their_paragraphs_whatever_their_ids() {
    let file = |first: usize, second: usize, items: &[(usize, &str)]| {
        let body: String =
            items.iter().map(|&(id, text)| block(&in_list(id), &run(text))).collect();
        Docx::default()
            .with("numbering", &lists(&[(first, "decimal", "%1."), (second, "decimal", "%1.")]))
            .body(&body)
    };
    let old = file(
        1,
        2,
        &[(1, KEPT), (1, GONE), (2, "Another list starts here."), (1, "The first one goes on.")],
    );
    let new =
        file(2, 1, &[(2, KEPT), (1, "Another list starts here."), (2, "The first one goes on.")]);
    assert_eq!(exact_redline(&old, &new).all("w:pPrChange").len(), 0);
    let (bytes, _) = redline_with(Pair::new(&old, &new), &RedlineOptions::default());
    assert_eq!(read(&resolve(&bytes, Side::Old)).0.text(), read(&old).0.text());
}

#[test]
fn a_host_without_lists_notes_or_media_gets_the_parts() {
    let note = format!(r#"<w:footnote w:id="5">{}</w:footnote>"#, paragraph("Unless extended."));
    let mut old = Docx::default()
        .with("numbering", &lists(&[(3, "upperRoman", "%1)")]))
        .with("footnotes", &note);
    let line =
        [&run(GONE), r#"<w:r><w:footnoteReference w:id="5"/></w:r>"#, &old.picture([1, 2, 3])]
            .concat();
    let redline = exact_redline(
        &old.body(&(block(&in_list(3), &line) + &paragraph(KEPT))),
        &docx(&paragraph(KEPT)),
    );
    assert_eq!(redline.marked("w:del"), [GONE, "Unless extended."]);
    assert_eq!(redline.all("w:separator").len(), 1);
}

#[test]
fn notes_are_stored_and_numbered_in_the_order_cited() {
    let file = |notes: &[(&str, &str)]| {
        let stored = notes.iter().enumerate().rev().map(|(id, (_, text))| {
            format!(r#"<w:endnote w:id="{}">{}</w:endnote>"#, id + 1, paragraph(text))
        });
        let cite = |(id, (text, _)): (usize, &(&str, &str))| {
            block(
                "",
                &format!(r#"{}<w:r><w:endnoteReference w:id="{}"/></w:r>"#, run(text), id + 1),
            )
        };
        Docx::default()
            .with("endnotes", &stored.collect::<String>())
            .body(&notes.iter().enumerate().map(cite).collect::<String>())
    };
    let redline =
        exact_redline(&file(&[(GONE, "First"), (KEPT, "Second")]), &file(&[(KEPT, "Second")]));
    let notes: Vec<_> = redline
        .all("w:endnote")
        .iter()
        .map(|note| format!("{} {}", note.get("w:id"), note.words()))
        .collect();
    assert_eq!(notes, ["1 First", "2 Second"]);
}

#[test]
fn imported_markup_brings_its_namespaces() {
    let file = |root: &str, body: &str| {
        Docx::default().main_part(&format!(
            "<w:document {NAMESPACES} {root}><w:body>{body}</w:body></w:document>"
        ))
    };
    let declared = r#"xmlns:w15="http://schemas.microsoft.com/office/word/2012/wordml""#;
    let glow = block("", &styled(r#"<w15:glow w15:rad="1"/>"#, GONE));
    let old = file(&format!(r#"{declared} mc:Ignorable="w15""#), &(glow + &paragraph(KEPT)));
    for root in ["", declared] {
        assert_eq!(
            exact_redline(&old, &file(root, &paragraph(KEPT))).all("w:document")[0]
                .get("mc:Ignorable"),
            "w15"
        );
    }
}

#[test]
fn comments_survive_once_each_and_go_with_their_text() {
    let old = Docx::default()
        .with("comments", &(comment(0, "Too short?") + &comment(1, "Agreed")))
        .body(&(block("", &commented(0, &run(GONE))) + &block("", &commented(1, &run(KEPT)))));
    let new = Docx::default()
        .with("comments", &comment(0, "Agreed"))
        .body(&block("", &commented(0, &run(KEPT))));
    assert_eq!(exact_redline(&old, &new).marked("w:comment"), ["Agreed", "Too short?"]);
    let (bytes, _) = redline_with(Pair::new(&old, &new), &RedlineOptions::default());
    assert_eq!(Opened::new(&resolve(&bytes, Side::New)).marked("w:comment"), ["Agreed"]);
    assert_eq!(Opened::new(&resolve(&bytes, Side::Old)).marked("w:comment").len(), 2);
}

#[test]
fn a_cited_bookmark_comes_back_with_its_clause() {
    let cites = block("", &(run(KEPT) + &field("REF _Ref1", &run("above"))));
    let old =
        docx(&(block("", &bookmark(1, "_Ref1", &bookmark(2, "_GoBack", &run(GONE)))) + &cites));
    let (bytes, _) = redline_with(Pair::new(&old, &docx(&cites)), &RedlineOptions::default());
    assert_eq!(Opened::new(&resolve(&bytes, Side::Old)).bookmarks(), ["_Ref1"].into());
    assert_eq!(Opened::new(&resolve(&bytes, Side::New)).bookmarks(), [].into());
}

#[test]
fn revision_ids_stay_within_32_bits_beside_a_huge_bookmark_id() {
    let file = |text: &str| docx(&block("", &bookmark(i32::MAX as usize, "top", &run(text))));
    let redline = exact_redline(&file(GONE), &file(KEPT));
    assert!(redline.all("w:ins").iter().all(|found| found.get("w:id").parse::<i32>().is_ok()));
}

#[test]
fn a_changed_default_font_is_tracked() {
    let file = |font: &str| {
        let defaults = format!(
            r#"<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="{font}"/></w:rPr></w:rPrDefault></w:docDefaults>"#
        );
        Docx::default().with("styles", &defaults).body(&paragraph(KEPT))
    };
    let (bytes, warnings) =
        redline_with(Pair::new(&file("Arial"), &file("Georgia")), &Default::default());
    assert_eq!(warnings, []);
    for (side, font) in [(Side::Old, "Arial"), (Side::New, "Georgia")] {
        assert_eq!(Opened::new(&resolve(&bytes, side)).all("w:rFonts")[0].get("w:ascii"), font);
    }
}

#[test]
fn an_embedded_document_that_only_the_old_file_has_is_reported() {
    let mut old = Docx::default();
    let chunk = format!(r#"<w:altChunk r:id="{}"/>"#, old.part("aFChunk", ""));
    assert!(
        warning_of(&old.body(&(chunk + &paragraph(KEPT))), &docx(&paragraph(KEPT)))
            .contains("embedded content")
    );
}

#[test]
fn controls_that_overlap_are_reported() {
    let file = |parts: [String; 2]| docx(&block("", &parts.concat()));
    let old = file([control(&run("one two ")), run("three")]);
    let new = file([run("one "), control(&run("two three"))]);
    assert!(warning_of(&old, &new).contains("content controls"));
}
