//! Bad input ends in exit 2, one sentence and no output.

use crate::Desk;
use crate::hostile::docx_with_part;

fn refuses(desk: &Desk, arguments: &str, words: &[&str]) {
    let before = desk.count();
    let ran = desk.run(arguments);
    assert_eq!(
        (ran.code, ran.err.lines().count(), desk.count()),
        (2, 1, before),
        "{arguments}: {}",
        ran.err
    );
    assert!(words.iter().all(|word| ran.err.contains(word)), "{arguments}: {}", ran.err);
}

#[test]
fn a_bad_input_is_named_with_its_cause_and_what_to_try() {
    let desk = Desk::new();
    let compound = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1".to_vec();
    let stream: Vec<u8> = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let blank = "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n\
        3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]>>endobj\ntrailer<</Root 1 0 R>>\n%%EOF";
    for (name, bytes, words) in [
        ("empty.docx", vec![], ["empty", "again"]),
        ("cut.docx", desk.read("old.docx")[..900].to_vec(), ["damaged", "save it again"]),
        ("cut.pdf", desk.read("old.pdf")[..60].to_vec(), ["damaged", "again"]),
        ("picture.png", b"\x89PNG\r\n\x1A\n\0\0".to_vec(), ["cannot be decoded", "save it again"]),
        ("error-page.pdf", b"<html>Not found</html>".to_vec(), ["is neither", "download it again"]),
        ("legacy.doc", compound.clone(), ["binary Office file", "save it as .docx"]),
        ("locked.docx", [compound, stream].concat(), ["needs a password", "--password"]),
        ("blank.pdf", blank.into(), ["no text", "OCR"]),
    ] {
        desk.write(name, bytes);
        refuses(
            &desk,
            &format!("compare old.docx {name} --out out.html"),
            &[name, words[0], words[1]],
        );
    }
    refuses(&desk, "compare missing.docx new.docx", &["missing.docx", "no such file"]);
    refuses(&desk, "accept old.pdf --out out.docx", &["old.pdf", "only Word files"]);
    refuses(&desk, "read old.pdf --max-pages 2", &["old.pdf", "limit", "--max-pages"]);
    refuses(&desk, "accept old.docx --out out.pdf", &["out.pdf", ".docx"]);
}

#[test]
fn an_output_never_replaces_an_input() {
    let desk = Desk::new();
    std::fs::hard_link(desk.path("new.docx"), desk.path("link.docx")).unwrap();
    let before = desk.read("new.docx");
    for arguments in [
        "compare old.docx new.docx --out ./new.docx",
        "compare old.docx new.docx -o link.docx",
        "accept new.docx -o new.docx",
    ] {
        refuses(&desk, arguments, &["overwrite an input"]);
    }
    assert_eq!(desk.read("new.docx"), before);
}

#[test]
fn one_output_that_fails_leaves_none() {
    let desk = Desk::new();
    refuses(
        &desk,
        "compare old.docx new.docx -o a.html -o nowhere/b.docx",
        &["nowhere/b.docx", "folder exists"],
    );
    refuses(
        &desk,
        "compare old.docx new.docx -o a.html -o b.pdf --annotations-only",
        &["b.pdf", "--view inline"],
    );
    refuses(&desk, "compare old.docx new.docx -o a.xls", &["a.xls", ".docx"]);
    refuses(
        &desk,
        "compare old.docx new.docx -o a.docx --date tomorrow",
        &["tomorrow", "2027-03-01"],
    );
}

#[test]
fn marks_on_a_version_without_pages_give_a_warning() {
    let ran = Desk::new().run("compare old.docx new.pdf --on old -o a.pdf");
    assert!(ran.code == 0 && ran.err.contains("pdf.no-pages"), "{}", ran.err);
}

#[test]
fn damage_that_only_writing_meets_is_blamed_on_the_inputs() {
    let desk = Desk::new();
    desk.write("cut.docx", docx_with_part("[Content_Types].xml", "<Types>"));
    refuses(&desk, "compare new.docx cut.docx --out red.docx", &["cut.docx", "damaged"]);
}
