//! Accepting, rejecting and cleaning reach into embedded documents (`w:altChunk`).

use onediff_docx::{Error, Removed, Rewriter};
use onediff_model::{Limits, Side};

use crate::inspect::Opened;
use crate::markup::{Docx, block, docx, paragraph, run, styled, tracked};
use crate::resolve;

fn embedding(name: &str, content: impl Into<Vec<u8>>) -> Vec<u8> {
    let mut file = Docx::default();
    let id = file.other_part("aFChunk", name, content);
    file.body(&format!(r#"<w:altChunk r:id="{id}"/>{}"#, paragraph("Signed.")))
}

/// The body of the Word file that is embedded so many times over.
fn inner_body(file: &[u8], depth: usize) -> String {
    let files = Opened::new(file).files;
    match depth {
        0 => String::from_utf8(files["word/document.xml"].clone()).unwrap(),
        _ => inner_body(&files["word/inner.docx"], depth - 1),
    }
}

fn cleaned(file: Vec<u8>) -> Result<(Vec<u8>, Removed), Error> {
    let mut rewriter = Rewriter::open(file, &Limits::default())?;
    let removed = rewriter.clean()?;
    Ok((rewriter.save()?, removed))
}

#[test]
fn an_embedded_word_file_is_resolved_and_cleaned_at_any_depth() {
    let runs = [run("Fee"), tracked("del", 1, &run("Floor")), styled("<w:vanish/>", "Aside")];
    let mut file = docx(&block("", &runs.concat()));
    for depth in 1..=2 {
        file = embedding("inner.docx", file);
        let [rejected, accepted] = Side::BOTH.map(|side| inner_body(&resolve(&file, side), depth));
        assert!(rejected.contains("Floor") && !rejected.contains("w:del"));
        assert!(!accepted.contains("Floor") && accepted.contains("Aside"));

        let (bytes, removed) = cleaned(file.clone()).unwrap();
        let body = inner_body(&bytes, depth);
        assert!(body.contains("Fee") && !body.contains("Floor") && !body.contains("Aside"));
        assert_eq!((removed.tracked_changes, removed.hidden_passages), (1, 1));
    }
}

#[test]
fn another_embedded_document_is_kept_only_if_it_shows_all_its_words() {
    for (name, content, is_kept) in [
        ("a.html", "<html><head><style>p {}</style></head><body><p>Fee</p></body></html>", true),
        (
            "a.html",
            r#"<html><body><p>Fee<span style="display: none">Aside</span></p></body></html>"#,
            false,
        ),
        ("a.rtf", r"{\rtf1 Fee {\v Aside}}", false),
    ] {
        match cleaned(embedding(name, content)) {
            Ok((bytes, _)) => {
                assert!(is_kept, "{content}");
                assert_eq!(Opened::new(&bytes).files[&format!("word/{name}")], content.as_bytes());
            }
            Err(error) => assert!(!is_kept && error.to_string().contains(name), "{error}"),
        }
    }
}

#[test]
fn documents_within_each_other_are_limited() {
    let file = (0..20).fold(docx(&paragraph("Fee")), |inner, _| embedding("inner.docx", inner));
    assert!(matches!(cleaned(file), Err(Error::Limit(_))));
}
