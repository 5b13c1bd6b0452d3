//! Several reviewers' copies in one redline.

use std::collections::BTreeSet;
use std::sync::Arc;

use onediff_compare::{Combination, Settings, combine, compare};
use onediff_model::{
    Builder, Category, Document, Formatting, Pair, Side, Structure, Warning, WarningKind,
};

use crate::generate::Author;
use crate::inspect::Opened;
use crate::markup::{
    Docx, block, comment, commented, docx, paragraph, paragraphs, run, styled, table,
};
use crate::round_trip::for_seeds;
use crate::{assert_same_lines, read, resolve};

const NAMES: [&str; 4] = ["Legal", "Sales", "Tax", "Risk"];
const CLAUSES: [&str; 3] = [
    "The Supplier shall deliver the Goods to the warehouse named in the order.",
    "The Customer shall pay each invoice within thirty days of its receipt.",
    "Either party may end this agreement by giving written notice to the other.",
];

fn combination(
    original: &Arc<Document>,
    copies: impl Iterator<Item = Arc<Document>>,
) -> Combination {
    let settings = Settings::default().review().report(Category::HiddenText, true);
    let compared =
        copies.map(|copy| Arc::new(compare(Pair::new(original.clone(), copy), &settings)));
    let combination = combine(NAMES.map(String::from).into_iter().zip(compared).collect()).unwrap();
    assert!(combination.verification().passed);
    combination
}

/// The combined file, which must be sound and reject to the original.
fn combined(original: &[u8], copies: &[Vec<u8>]) -> (Vec<u8>, Vec<Warning>) {
    let ((document, source), copies) =
        (read(original), copies.iter().map(|copy| read(copy)).collect::<Vec<_>>());
    let combination = combination(&document, copies.iter().map(|(copy, _)| copy.clone()));
    let sources: Vec<_> = copies.iter().map(|(_, source)| Some(source)).collect();
    let (bytes, warnings) = onediff_docx::combined(
        &combination,
        Some(&source),
        &sources,
        &Default::default(),
        &Default::default(),
    )
    .unwrap();
    let redline = Opened::new(&bytes);
    redline.assert_sound();
    let noted =
        redline.all("w:comment").into_iter().filter(|comment| comment.get("w:author") == "onediff");
    assert_eq!(noted.count(), combination.conflicts().len());
    Opened::new(&resolve(&bytes, Side::New)).assert_sound();
    let ignored: &[&str] =
        if warnings.iter().any(|warning| warning.message.contains("old file's content controls")) {
            &["w:sdt"]
        } else {
            &[]
        };
    let rejected = Opened::new(&resolve(&bytes, Side::Old)).describe(ignored);
    assert_same_lines(&rejected, &Opened::new(original).describe(ignored), "rejected");
    (bytes, warnings)
}

fn exact(original: &[u8], copies: &[Vec<u8>]) -> (Opened, Opened) {
    let (bytes, warnings) = combined(original, copies);
    assert_eq!(warnings, []);
    (Opened::new(&bytes), Opened::new(&resolve(&bytes, Side::New)))
}

fn edited(edits: &[(&str, &str)]) -> Vec<u8> {
    docx(&edits.iter().fold(paragraphs(&CLAUSES), |body, (from, to)| body.replace(from, to)))
}

fn credited(redline: &Opened, name: &str) -> Vec<String> {
    let all = redline.all(name).into_iter().filter(|found| !found.words().is_empty());
    all.map(|found| format!("{}: {}", found.get("w:author"), found.words())).collect()
}

#[test]
fn each_reviewer_is_an_author_and_a_shared_edit_appears_once() {
    let shared = ("written", "prior");
    let (redline, _) = exact(
        &edited(&[]),
        &[edited(&[("warehouse", "depot"), shared]), edited(&[("receipt", "date"), shared])],
    );
    assert_eq!(credited(&redline, "w:ins"), ["Legal: depot", "Sales: date", "Legal, Sales: prior"]);
    assert_eq!(redline.all("w:comment").len(), 0);
}

#[test]
fn a_conflict_keeps_every_variant_under_a_comment_that_gives_them() {
    let (redline, _) = exact(
        &edited(&[]),
        &[
            edited(&[("warehouse", "depot")]),
            edited(&[("warehouse", "port")]),
            edited(&[("warehouse", "depot")]),
        ],
    );
    assert_eq!(credited(&redline, "w:ins"), ["Legal, Tax: depot", "Sales: port"]);
    assert_eq!(credited(&redline, "w:del"), ["Legal, Sales, Tax: warehouse"]);
    assert_eq!(
        redline.marked("w:comment"),
        ["Conflict 1. Keep one of these.Original: “warehouse”Legal, Tax: “depot”Sales: “port”"]
    );
    let markup = redline.text_of("word/document.xml");
    let places =
        ["deliver", "<w:commentRangeStart", "warehouse", "port", "<w:commentRangeEnd", "named"]
            .map(|part| markup.find(part).unwrap());
    assert!(places.is_sorted(), "{markup}");
}

#[test]
fn paragraphs_and_words_added_at_one_place_stay_apart() {
    let with = |extra: &str| docx(&paragraphs(&[CLAUSES[0], CLAUSES[1], CLAUSES[2], extra]));
    let copies = [
        with("Risk passes on delivery."),
        with("Title passes on payment."),
        edited(&[("the other.", "the other. Email will do.")]),
    ];
    let (_, accepted) = exact(&edited(&[]), &copies);
    assert_eq!(
        accepted.marked("w:p").last_chunk::<3>().unwrap().clone(),
        [
            &format!("{} Email will do.", CLAUSES[2]),
            "Risk passes on delivery.",
            "Title passes on payment."
        ]
        .map(String::from)
    );
}

#[test]
fn headers_notes_tables_and_formatting_of_different_reviewers_all_land() {
    let file = |edits: &[(&str, &str)]| {
        let edit = |text: &str| {
            edits.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to))
        };
        let note = format!(
            r#"<w:footnote w:id="1">{}</w:footnote>"#,
            paragraph("Holidays are not counted in any period.")
        );
        let mut file = Docx::default().with("footnotes", &edit(&note));
        let header =
            file.part("header", &edit(&paragraph("Supply agreement, first draft for comment")));
        let first = block(
            "",
            &(styled("<w:i/>", "Delivery") + r#"<w:r><w:footnoteReference w:id="1"/></w:r>"#),
        );
        let fees = table(&[&["Hosting fee", "monthly"], &["Support fee", "yearly"]]);
        file.body(&edit(&format!(
            r#"{first}{fees}<w:p/><w:sectPr><w:headerReference w:type="default" r:id="{header}"/></w:sectPr>"#
        )))
    };
    let edits = [
        ("Supply", "Service"),
        ("Holidays", "Sundays"),
        ("monthly", "weekly"),
        ("comment", "review"),
        ("any", "this"),
        ("<w:i/>", "<w:b/>"),
    ];
    let (redline, accepted) = exact(&file(&[]), &[file(&edits[..3]), file(&edits[3..])]);
    assert_same_lines(
        &accepted.describe(&[]),
        &Opened::new(&file(&edits)).describe(&[]),
        "accepted",
    );
    assert_eq!(redline.all("w:rPrChange")[0].get("w:author"), "Sales");
}

#[test]
fn reviewers_own_comments_are_kept_even_on_a_shared_insertion() {
    let copy = |remark: &str| {
        let body = [
            paragraph(CLAUSES[0]),
            block("", &commented(0, &run("Risk passes on delivery."))),
            paragraphs(&CLAUSES[1..]),
        ]
        .concat();
        Docx::default().with("comments", &comment(0, remark)).body(&body)
    };
    let (redline, accepted) = exact(&edited(&[]), &[copy("As agreed"), copy("Needed for cover")]);
    assert_eq!(credited(&redline, "w:ins"), ["Legal, Sales: Risk passes on delivery."]);
    assert_eq!(accepted.marked("w:comment"), ["As agreed", "Needed for cover"]);

    let agreed = |at: usize| {
        let clause = |(own, text): (usize, &&str)| {
            if own == at { block("", &commented(0, &run(text))) } else { paragraph(text) }
        };
        Docx::default()
            .with("comments", &comment(0, "Agreed"))
            .body(&CLAUSES.iter().enumerate().map(clause).collect::<String>())
    };
    assert_eq!(
        exact(&edited(&[]), &[agreed(0), agreed(1)]).1.marked("w:comment"),
        ["Agreed", "Agreed"]
    );
}

#[test]
fn formatting_that_loses_to_another_reviewers_is_never_silent() {
    let file = |look: &str| docx(&block("", &styled(look, CLAUSES[0])));
    let (bytes, warnings) = combined(&file(""), &[file("<w:b/>"), file("<w:i/>")]);
    assert!(Opened::new(&bytes).marked("w:comment")[0].contains("italic added"));
    assert!(
        warnings[0].kind() == Some(WarningKind::DocxNotCarried)
            && warnings[0].message.contains("Sales"),
        "{warnings:?}"
    );
}

#[test]
fn a_word_that_one_reviewer_replaced_keeps_the_format_that_another_gave_it() {
    let file = |look: &str, word: &str| {
        docx(&block(
            "",
            &[run("The Supplier shall deliver to the "), styled(look, word), run(" by noon.")]
                .concat(),
        ))
    };
    for look in ["<w:b/>", r#"<w:u w:val="single"/>"#] {
        let (formatted, replaced) = (file(look, "warehouse"), file("", "depot"));
        for (copies, author) in
            [([formatted.clone(), replaced.clone()], "Legal"), ([replaced, formatted], "Sales")]
        {
            let (redline, _) = exact(&file("", "warehouse"), &copies);
            assert_eq!(redline.all("w:rPrChange")[0].get("w:author"), author);
            let markup = redline.text_of("word/document.xml");
            assert!(
                ["<w:del ", look, "warehouse"].map(|part| markup.find(part).unwrap()).is_sorted()
            );
        }
    }
}

#[test]
fn a_copy_or_an_original_may_be_plain_text() {
    let text = |edit: (&str, &str)| {
        let mut builder = Builder::new(Structure::Stated, Formatting::None);
        CLAUSES.iter().for_each(|clause| _ = builder.paragraph(&clause.replace(edit.0, edit.1)));
        Arc::new(builder.finish())
    };
    let ((document, source), (copy, copy_source)) =
        (read(&edited(&[])), read(&edited(&[("warehouse", "depot")])));
    for (original, source) in [(document, Some(&source)), (text(("", "")), None)] {
        let combination =
            combination(&original, [copy.clone(), text(("receipt", "date"))].into_iter());
        let (bytes, warnings) = onediff_docx::combined(
            &combination,
            source,
            &[Some(&copy_source), None],
            &Default::default(),
            &Default::default(),
        )
        .unwrap();
        assert_eq!(
            (credited(&Opened::new(&bytes), "w:ins"), warnings),
            (vec!["Legal: depot".into(), "Sales: date".into()], vec![])
        );
    }
}

#[test]
fn random_reviewers_reject_to_the_original_and_each_gives_their_own_copy() {
    for_seeds(120, |seed| {
        let mut author = Author::new(seed);
        let original = author.sample();
        let shared = if seed % 2 == 0 { author.revise(&original) } else { original.clone() };
        let copies: Vec<_> = (0..=seed as usize / 2 % 4)
            .map(|producer| author.revise(&shared).render(producer % 3))
            .collect();
        let (bytes, warnings) = combined(&original.render(0), &copies);
        // Word records one change of each property, and one header for each section; the words of
        // the body never yield.
        let is_body_text = |warning: &&Warning| {
            warning.message.contains("text in the body")
                || warning.message.contains("text at the end of the body")
        };
        assert_eq!(warnings.iter().find(is_body_text), None);
        assert!(
            copies.len() > 1
                || warnings.iter().all(|warning| warning.message.contains("content controls")),
            "{warnings:?}"
        );
        let remarks = |bytes: &Vec<u8>| {
            Opened::new(bytes).marked("w:comment").into_iter().collect::<BTreeSet<_>>()
        };
        assert!(copies.iter().all(|copy| remarks(copy).is_subset(&remarks(&bytes))));
    });
}
