//! Accepting, rejecting and cleaning reach into embedded documents (`w:altChunk`).

use onediff_compare::{Settings, compare};
use onediff_docx::{Error, RedlineOptions, Removed, Rewriter};
use onediff_model::{Limits, Pair, Side};

use crate::inspect::Opened;
use crate::markup::{Docx, block, docx, paragraph, run, styled, tracked, zip};
use crate::{read, resolve};

const RTF: &str = r"{\rtf1 Fee {\v Aside}}";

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
        let rewriter = Rewriter::open(file.clone(), &Limits::default()).unwrap();
        assert!(
            rewriter.has_embedded_revisions().unwrap() && rewriter.authors().unwrap().len() == 1
        );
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
fn of_other_embedded_documents_only_plain_text_passes_as_clean() {
    let stated = |name: &str, content: &str, kind: &str| {
        let mut parts = Opened::new(&embedding(name, content)).files;
        let types = String::from_utf8(parts["[Content_Types].xml"].clone()).unwrap();
        let entry = format!(r#"<Override PartName="/word/{name}" ContentType="{kind}"/></Types>"#);
        parts.insert("[Content_Types].xml".into(), types.replace("</Types>", &entry).into());
        zip(&parts)
    };
    let (bytes, _) = cleaned(stated("a.txt", "Fee", "text/plain; charset=utf-8")).unwrap();
    assert_eq!(Opened::new(&bytes).files["word/a.txt"], b"Fee");
    for (content, kind) in [
        ("<html><body><p hidden>Aside</p></body></html>", "text/html"),
        (RTF, "application/rtf"),
        (RTF, "text/plain"),
        ("PK and no more", "application/zip"),
    ] {
        let error = cleaned(stated("a.bin", content, kind)).unwrap_err();
        assert!(error.to_string().contains("a.bin"), "{error}");
    }
}

#[test]
fn a_clean_redline_holds_no_embedded_document_that_was_not_read() {
    let [old, new] = [docx(&paragraph("Signed.")), embedding("a.rtf", RTF)].map(|file| read(&file));
    let comparison = compare(Pair::new(old.0, new.0), &Settings::default());
    let sources = Pair::new(Some(&old.1), Some(&new.1));
    let mut options = RedlineOptions::default();
    options.clean = true;
    let redline = onediff_docx::redline(&comparison, sources, &options, &Default::default());
    assert!(matches!(redline, Err(Error::NotCleaned(_))));
}

#[test]
fn documents_within_each_other_are_limited() {
    let file = (0..20).fold(docx(&paragraph("Fee")), |inner, _| embedding("inner.docx", inner));
    assert!(matches!(cleaned(file), Err(Error::Limit(_))));
}
