//! The dialects that are read, and revisions already in a file.

use std::sync::Arc;

use onediff_docx::{Error, RedlineOptions, Revisions};
use onediff_model::{Limits, Pair, Side, WarningKind};

use crate::inspect::Opened;
use crate::markup::{Docx, block, docx, paragraph, run, styled, zip};
use crate::{read, redline_with, resolve};

fn rewritten(file: &[u8], edit: impl Fn(&str) -> String) -> Vec<u8> {
    let parts = Opened::new(file).files.into_iter();
    zip(&parts
        .map(|(name, bytes)| (name, edit(str::from_utf8(&bytes).unwrap()).into_bytes()))
        .collect())
}

#[test]
fn a_strict_file_meets_a_transitional_one_in_one_dialect() {
    let indented = |indent: &str, text: &str| {
        docx(&block(&format!(r#"<w:ind w:firstLine="{indent}"/>"#), &run(text)))
    };
    let strict = rewritten(&indented("36pt", "Pay the fee today."), |xml| {
        xml.replace(
            "schemas.openxmlformats.org/wordprocessingml/2006",
            "purl.oclc.org/ooxml/wordprocessingml",
        )
        .replace(
            "schemas.openxmlformats.org/officeDocument/2006",
            "purl.oclc.org/ooxml/officeDocument",
        )
    });
    let (bytes, warnings) = redline_with(
        Pair::new(&indented("720", "Pay the price today."), &strict),
        &RedlineOptions::default(),
    );
    let redline = Opened::new(&bytes);
    assert_eq!(
        (redline.marked("w:ins"), redline.all("w:pPrChange").len(), warnings),
        (vec!["fee".to_owned()], 0, vec![])
    );
    assert!(redline.files.keys().all(|name| !redline.text_of(name).contains("purl.oclc.org")));
}

#[test]
fn a_template_or_a_file_with_macros_gives_an_ordinary_document() {
    let usual = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml";
    for kind in [
        "application/vnd.ms-word.document.macroEnabled.main+xml",
        &usual.replace("ml.document", "ml.template"),
    ] {
        let mut file = Docx::default();
        file.part("vbaProject", "");
        let file = rewritten(&file.body(&paragraph("New words")), |xml| xml.replace(usual, kind));
        let redline = Opened::new(
            &redline_with(
                Pair::new(&docx(&paragraph("Old words")), &file),
                &RedlineOptions::default(),
            )
            .0,
        );
        assert!(redline.text_of("[Content_Types].xml").contains(usual));
        assert!(
            redline
                .files
                .keys()
                .all(|name| !name.contains("vba") && !redline.text_of(name).contains("vbaProject"))
        );
    }
}

#[test]
fn other_prefixes_and_utf_16_read_the_same() {
    let file = docx(&paragraph("Größe"));
    let renamed =
        rewritten(&file, |xml| xml.replace("w:", "word:").replace("xmlns:w=", "xmlns:word="));
    let mut parts = Opened::new(&file).files;
    let wide = format!("\u{FEFF}{}", str::from_utf8(&parts["word/document.xml"]).unwrap());
    parts.insert(
        "word/document.xml".into(),
        wide.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    );
    assert_eq!([read(&renamed).0.text(), read(&zip(&parts)).0.text()], ["Größe\r"; 2]);
}

#[test]
fn a_prefix_that_an_inner_element_declares_holds_within_that_element() {
    let word = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
    let runs = [run("Fee"), styled("<w:vanish/>", "Void")];
    let plain = docx(&block("", &runs.concat()));
    for (prefix, declaration) in [("ns0:", "xmlns:ns0"), ("", "xmlns")] {
        let renamed = runs.each_ref().map(|run| {
            let run = run.replacen("<w:r>", &format!(r#"<w:r {declaration}="{word}">"#), 1);
            run.replace("<w:", &format!("<{prefix}")).replace("</w:", &format!("</{prefix}"))
        });
        assert_eq!(read(&docx(&block("", &renamed.concat()))).0.text(), read(&plain).0.text());

        let foreign = format!(
            r#"<{prefix}r {declaration}="urn:example"><{prefix}t>x</{prefix}t></{prefix}r>"#
        );
        let file = docx(&block("", &[&*renamed[0], &foreign].concat()));
        assert!(read(&file).0.text().starts_with("Fee\u{FFFC}"));
    }
}

#[test]
fn a_choice_may_require_word_by_another_prefix() {
    let choice = r#"<mc:Choice xmlns:x="http://schemas.openxmlformats.org/wordprocessingml/2006/main" Requires="x"><x:p><x:r><x:t>Fee</x:t></x:r></x:p></mc:Choice>"#;
    let fallback = paragraph("Void");
    let body = format!(
        "<mc:AlternateContent>{choice}<mc:Fallback>{fallback}</mc:Fallback></mc:AlternateContent>"
    );
    assert_eq!(read(&docx(&body)).0.text(), "Fee\r");
}

#[test]
fn references_comments_and_instructions_in_the_xml_change_nothing() {
    let file =
        docx(r#"<w:p><w:r><w:rPr><w:b/><w:sz w:val="36"/></w:rPr><w:t>Fee</w:t></w:r></w:p>"#);
    let look = |file: &[u8]| {
        let (document, _) = read(file);
        (document.text().to_owned(), document.style_at(0).clone())
    };
    for (plain, unusual) in
        [("\"36", "\"&#x33;6"), ("Fee", "F<?p a>b?>ee"), ("<w:b/>", "<w:b><!-- c --></w:b>")]
    {
        assert_eq!(look(&rewritten(&file, |xml| xml.replace(plain, unusual))), look(&file));
    }
}

fn with_revisions() -> Vec<u8> {
    let by = r#"w:author="Counsel""#;
    let first = format!(
        r#"{}<w:del w:id="1" {by}><w:r><w:delText>now</w:delText></w:r></w:del><w:ins w:id="2" {by}>{}</w:ins>"#,
        run("Pay "),
        run("later")
    );
    docx(
        &(block(&format!(r#"<w:rPr><w:ins w:id="3" {by}/></w:rPr>"#), &first)
            + &paragraph(" in full")),
    )
}

#[test]
fn revisions_in_an_input_are_accepted_rejected_or_refused() {
    let read =
        |revisions| onediff_docx::read(Arc::new(with_revisions()), revisions, &Limits::default());
    let (accepted, source) = read(Revisions::Accept).unwrap();
    assert_eq!(
        (accepted.text(), accepted.warnings()[0].kind()),
        ("Pay later\r in full\r", Some(WarningKind::DocxRevisions))
    );
    assert!(source.has_revisions());
    assert_eq!(read(Revisions::Reject).unwrap().0.text(), "Pay now in full\r");
    assert!(matches!(read(Revisions::Refuse), Err(Error::HasRevisions)));
}

#[test]
fn accepting_and_rejecting_leave_no_revision() {
    for (side, expected) in
        [(Side::New, &["Pay later", " in full"][..]), (Side::Old, &["Pay now in full"])]
    {
        let resolved = Opened::new(&resolve(&with_revisions(), side));
        assert_eq!(resolved.marked("w:p"), expected);
        assert!(!resolved.text_of("word/document.xml").contains("Counsel"));
    }
}

#[test]
fn text_that_is_not_read_is_warned_of() {
    let (document, _) = crate::read(&docx(&(run("Outside any paragraph") + &paragraph("Inside"))));
    assert_eq!(document.text(), "Inside\r\u{FFFC}\r");
    let kinds: Vec<_> = document.warnings().iter().map(|warning| warning.kind()).collect();
    assert_eq!(kinds, [Some(WarningKind::DocxNotRead)]);
}
