//! Redlines where one side, or neither, is a Word file.

use std::sync::Arc;

use onediff_compare::with_printed_rows;
use onediff_compare::{Settings, compare};
use onediff_docx::{RedlineOptions, Source};
use onediff_model::{
    Builder, Document, Formatting, NodeKind, Pair, Side, Structure, Warning, WarningKind,
};

use crate::generate::Author;
use crate::inspect::Opened;
use crate::markup::{Docx, block, docx, in_list, lists, paragraph, paragraphs, run, styled};
use crate::round_trip::for_seeds;
use crate::{assert_same_lines, read, resolve};

pub fn text(structure: Structure, lines: &[&str]) -> Builder {
    let mut builder = Builder::new(structure, Formatting::None);
    lines.iter().for_each(|line| _ = builder.paragraph(line));
    builder
}

fn redline(
    documents: Pair<Arc<Document>>,
    sources: Pair<Option<&Source>>,
) -> (Vec<u8>, Vec<Warning>) {
    onediff_docx::redline(
        &compare(documents, &Settings::default()),
        sources,
        &RedlineOptions::default(),
        &Default::default(),
    )
    .unwrap()
}

fn is_about_controls(warning: &Warning) -> bool {
    warning.message.contains("content controls")
}

/// The redline of a Word file on the `host` side, which must resolve back to that file.
pub fn against(file: &[u8], host: Side, other: Builder) -> (Vec<u8>, Vec<Warning>) {
    let (document, source) = read(file);
    let (bytes, warnings) = redline(
        with_printed_rows(Pair::facing(host, document, Arc::new(other.finish()))),
        Pair::facing(host, Some(&source), None),
    );
    Opened::new(&bytes).assert_sound();
    Opened::new(&resolve(&bytes, host.other())).assert_sound();
    // A paragraph cannot be split inside a control, so the control then ends early, with a warning.
    let ignored: &[&str] = if warnings.iter().any(is_about_controls) { &["w:sdt"] } else { &[] };
    assert_same_lines(
        &Opened::new(&resolve(&bytes, host)).describe(ignored),
        &Opened::new(file).describe(ignored),
        "the host",
    );
    (bytes, warnings)
}

#[test]
fn the_layout_of_a_printed_page_is_not_tracked() {
    let file = docx(&block(
        "",
        &(run("The Customer shall pay each undisputed invoice within ")
            + &styled("<w:b/>", "thirty")
            + &run(" days of receipt.")),
    ));
    let page = text(
        Structure::Inferred,
        &["The Customer shall pay each undis\u{AD}puted invoice", "within sixty days of receipt."],
    );
    let redline = Opened::new(&against(&file, Side::Old, page).0);
    assert_eq!(redline.all("w:p").len(), 1);
    assert!(
        redline.marked("w:ins").concat().starts_with("sixty") && redline.all("w:ins").len() == 1
    );
    assert!(
        redline
            .text_of("word/document.xml")
            .contains(r#"<w:b/></w:rPr><w:t xml:space="preserve">sixty"#)
    );
}

#[test]
fn a_clause_from_a_page_joins_the_list_and_word_numbers_it() {
    let clauses = [
        "The Supplier shall deliver the Goods on the agreed day.",
        "The Customer shall pay each invoice within thirty days.",
    ];
    let body: String = clauses.iter().map(|clause| block(&in_list(1), &run(clause))).collect();
    let file = Docx::default().with("numbering", &lists(&[(1, "decimal", "%1.")])).body(&body);
    let lines = [
        format!("1. {}", clauses[0]),
        "2. Risk passes upon unloading.".to_owned(),
        format!("3. {}", clauses[1]),
    ];
    for structure in [Structure::Inferred, Structure::Stated] {
        let (bytes, _) =
            against(&file, Side::Old, text(structure, &lines.each_ref().map(String::as_str)));
        assert_eq!(Opened::new(&bytes).marked("w:ins"), ["Risk passes upon unloading."]);
        let accepted = read(&resolve(&bytes, Side::New)).0;
        assert_eq!(accepted.text().replace('\t', " "), lines.join("\r") + "\r");
    }
}

#[test]
fn a_clause_that_moved_on_the_page_is_one_move_whatever_its_spaces() {
    let clauses = [
        "Titles are for convenience only.  They never change what a clause means.",
        "The Customer shall pay each undisputed invoice within thirty days of receipt.",
        "Either party may end this agreement by giving written notice to the other.",
    ];
    let page = text(Structure::Inferred, &[clauses[1], clauses[2], &clauses[0].replace("  ", " ")]);
    let redline = Opened::new(&against(&docx(&paragraphs(&clauses)), Side::Old, page).0);
    assert_eq!(
        (redline.marked("w:moveFrom"), redline.marked("w:del")),
        (vec![clauses[0].to_owned()], vec![])
    );
}

#[test]
fn a_note_that_only_the_page_has_is_reported() {
    let mut page = text(Structure::Inferred, &["Fees exclude tax."]);
    page.story(NodeKind::Footnote, None, Vec::new());
    page.paragraph("Except in the first year.");
    let (_, warnings) = against(&docx(&paragraph("Fees exclude tax.")), Side::Old, page);
    assert!(
        warnings[0].kind() == Some(WarningKind::DocxNotCarried)
            && warnings[0].message.contains("Except in the first year")
    );
}

#[test]
fn two_texts_give_a_plain_word_file() {
    let lines = Pair::new(
        &["Pay <10> & more\u{1}", "A clause that goes.", "End"][..],
        &["Pay <20> & more\u{1}", "End", "Added\tlast"][..],
    );
    let (bytes, warnings) = redline(
        lines.map(|lines| Arc::new(text(Structure::Stated, lines).finish())),
        Pair::default(),
    );
    Opened::new(&bytes).assert_sound();
    assert_eq!(warnings, []);
    for side in Side::BOTH {
        assert_eq!(
            read(&resolve(&bytes, side)).0.text(),
            lines[side].join("\r").replace('\u{1}', " ") + "\r"
        );
    }
}

#[test]
fn random_documents_meet_the_bare_text_of_their_revisions() {
    for_seeds(150, |seed| {
        let mut author = Author::new(seed);
        let sample = author.sample();
        let revised = read(&author.revise(&sample).render(0)).0;
        let body = |document: &Document| {
            document.text()[document.node(document.stories()[0].root).span.clone()]
                .replace('\u{FFFC}', "")
        };
        let (words, host) = (body(&revised), Side::BOTH[seed as usize % 2]);
        let structure = if seed % 4 < 2 { Structure::Inferred } else { Structure::Stated };
        let lines: Vec<&str> = words.split('\r').filter(|line| !line.trim().is_empty()).collect();
        let (bytes, warnings) = against(&sample.render(0), host, text(structure, &lines));

        let resolved = body(&read(&resolve(&bytes, host.other())).0);
        let bare = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "");
        let is_true = |warning: &Warning| {
            is_about_controls(warning)
                || warning.message.contains("list numbers") && bare(&resolved) != bare(&words)
        };
        assert!(warnings.iter().all(is_true), "{warnings:?}");
        // Word computes labels, so only the generator's words, which are longer, are compared.
        let long = |text: &str| {
            text.split(|c: char| !c.is_alphabetic())
                .filter(|word| word.len() > 1)
                .collect::<String>()
        };
        if structure == Structure::Stated {
            assert_eq!(long(&resolved), long(&words));
        }
    });
}

#[test]
fn a_plain_paragraph_gets_no_number_and_a_number_that_word_cannot_give_is_reported() {
    let [first, added, last] = [
        "The Supplier shall deliver the Goods on the agreed day.",
        "Risk passes upon unloading at the gate.",
        "The Customer shall pay each invoice within thirty days.",
    ];
    let body = [first, last].map(|clause| block(&in_list(1), &run(clause))).concat();
    let body = body + &paragraph("Signed");
    let file = Docx::default().with("numbering", &lists(&[(1, "decimal", "%1.")])).body(&body);
    let redline = |number: &str| {
        let lines = [&format!("1. {first}"), added, &format!("{number} {last}"), "Signed"];
        against(&file, Side::Old, text(Structure::Inferred, &lines))
    };
    let (bytes, warnings) = redline("2.");
    let accepted = read(&resolve(&bytes, Side::New)).0.text().replace('\t', " ");
    assert_eq!((accepted, warnings), (format!("1. {first}\r{added}\r2. {last}\rSigned\r"), vec![]));
    assert_eq!(redline("7.").1.len(), 1);
}

#[test]
fn a_note_that_the_page_lacks_goes_with_its_reference() {
    let reference = r#"<w:r><w:footnoteReference w:id="2"/></w:r>"#;
    let note = format!(r#"<w:footnote w:id="2">{}</w:footnote>"#, paragraph("Except in June."));
    let body = block("", &(run("Fees exclude tax.") + reference + &run(" They are fixed.")));
    let file = Docx::default().with("footnotes", &note).body(&body);
    let page = text(Structure::Inferred, &["Fees exclude tax. They are fixed."]);
    let accepted = resolve(&against(&file, Side::Old, page).0, Side::New);
    assert!(Opened::new(&accepted).all("w:footnoteReference").is_empty());
}

#[test]
fn a_clause_keeps_its_number_when_the_next_paragraph_is_joined_to_it() {
    let [first, tail, last] =
        ["The Supplier delivers the Goods.", "It bears the freight.", "The Customer pays at once."];
    let body = block(&in_list(1), &run(first)) + &paragraph(tail) + &block(&in_list(1), &run(last));
    let file = Docx::default().with("numbering", &lists(&[(1, "decimal", "%1.")])).body(&body);
    let lines = [format!("1. {first} {tail}"), format!("2. {last}")];
    for host in Side::BOTH {
        let joined = text(Structure::Stated, &lines.each_ref().map(String::as_str));
        let (bytes, warnings) = against(&file, host, joined);
        let resolved = read(&resolve(&bytes, host.other())).0.text().replace('\t', " ");
        assert_eq!((resolved, warnings), (lines.join("\r") + "\r", vec![]));
    }
}
