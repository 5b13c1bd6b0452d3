//! Broken and oversized packages are refused; odd ones still give a redline.

use std::error::Error as _;
use std::sync::Arc;

use onediff_compare::{Settings, compare};
use onediff_docx::{Error, RedlineOptions, Revisions};
use onediff_model::{Limits, Pair, Side};

use crate::generate::Author;
use crate::hosted_by;
use crate::inspect::Opened;
use crate::markup::{Docx, NAMESPACES, bound, docx, group, paragraph, zip};
use crate::round_trip::for_seeds;

/// Reading and resolving refuse a file alike.
fn refusal(bytes: &[u8], limits: &Limits) -> Error {
    let error =
        onediff_docx::read(Arc::new(bytes.to_vec()), Revisions::Accept, limits).unwrap_err();
    let resolving = crate::resolve_within(bytes, Side::New, limits).unwrap_err();
    assert_eq!(resolving.to_string(), error.to_string());
    error
}

fn limits(edit: impl Fn(&mut Limits)) -> Limits {
    let mut limits = Limits::default();
    edit(&mut limits);
    limits
}

#[test]
fn a_package_that_unpacks_beyond_a_limit_is_refused() {
    let file = docx(&"<w:p/>".repeat(20_000));
    for limits in [
        limits(|limits| limits.part_bytes = 100_000),
        limits(|limits| limits.total_bytes = 100_000),
        limits(|limits| limits.parts = 3),
        limits(|limits| limits.nodes = 2_500),
    ] {
        assert!(matches!(refusal(&file, &limits), Error::Limit(_)), "{limits:?}");
    }
}

#[test]
fn a_small_file_that_unpacks_to_a_huge_one_is_refused_by_default() {
    let mut parts = Opened::new(&docx("")).files;
    parts.insert("word/document.xml".into(), vec![b' '; 40 << 20]);
    let error = refusal(&zip(&parts), &Limits::default());
    assert!(
        matches!(error, Error::Limit(_)) && error.to_string().contains("times its size"),
        "{error}"
    );
}

#[test]
fn an_entry_larger_than_the_archive_says_is_refused() {
    let mut file = docx(&"<w:p/>".repeat(20_000));
    let size = (Opened::new(&file).files["word/document.xml"].len() as u32).to_le_bytes();
    while let Some(at) = file.windows(4).position(|bytes| bytes == size) {
        file[at..at + 4].copy_from_slice(&100u32.to_le_bytes());
    }
    assert!(matches!(refusal(&file, &Limits::default()), Error::Damaged { .. }));
}

#[test]
fn extreme_nesting_is_refused_and_the_deepest_allowed_is_written() {
    let nested = |depth: usize, text: &str| {
        docx(
            &("<w:tbl><w:tr><w:tc>".repeat(depth)
                + &paragraph(text)
                + &"</w:tc></w:tr></w:tbl><w:p/>".repeat(depth)),
        )
    };
    assert!(matches!(refusal(&nested(20_000, ""), &Limits::default()), Error::Limit(_)));
    let depth = Limits::default().depth / 3 - 2;
    let (bytes, _) = crate::redline_with(
        Pair::new(&nested(depth, "the old words"), &nested(depth, "the new words")),
        &RedlineOptions::default(),
    );
    assert_eq!(Opened::new(&bytes).marked("w:ins"), ["new"]);
}

#[test]
fn entities_are_never_expanded() {
    let body =
        format!("<w:document {NAMESPACES}><w:body>{}</w:body></w:document>", paragraph("&many;"));
    for prolog in [r#"<!DOCTYPE d [<!ENTITY one "ha"><!ENTITY many "&one;&one;&one;">]>"#, ""] {
        let file = Docx::default().main_part(&format!("{prolog}{body}"));
        assert!(matches!(refusal(&file, &Limits::default()), Error::Damaged { .. }));
    }
}

#[test]
fn a_truncated_file_or_another_archive_is_refused() {
    let file = docx(&paragraph("Words"));
    assert!(matches!(refusal(&file[..file.len() / 2], &Limits::default()), Error::Damaged { .. }));
    assert!(matches!(refusal(&docx("<w:p>"), &Limits::default()), Error::Damaged { .. }));
    let archive = zip(&[("notes.txt".into(), vec![1])].into());
    assert!(matches!(refusal(&archive, &Limits::default()), Error::NotWord));
}

#[test]
fn scrambled_markup_gives_a_redline_or_an_error_and_never_a_panic() {
    const SWAPS: [(&str, &str); 16] = [
        ("\"begin\"", "\"end\""),
        ("\"end\"", "\"separate\""),
        ("\"separate\"", "\"begin\""),
        ("<w:p/>", ""),
        ("<w:p/>", "<w:tbl/>"),
        ("</w:p>", "<w:p/></w:p>"),
        ("</w:p>", "</w:p><w:r><w:t>stray</w:t></w:r>"),
        ("</w:tr>", "<w:tc/></w:tr>"),
        ("</w:tbl>", "<w:tr/><w:p/></w:tbl>"),
        ("</w:tc>", "<w:p><w:pPr><w:sectPr/></w:pPr></w:p></w:tc>"),
        ("</w:sdtContent>", "<w:sdt/></w:sdtContent>"),
        ("w:id=\"", "w:id=\"9"),
        ("w:val=\"", "w:val=\"-"),
        ("=\"rId", "=\"lost"),
        ("</w:r>", "<w:footnoteReference w:id=\"1\"/></w:r>"),
        ("</w:r>", "</w:r><w:hyperlink/>"),
    ];
    for_seeds(150, |seed| {
        let mut author = Author::new(seed);
        let old = author.sample();
        let files = Pair::new(old.render(0), author.revise(&old).render(1)).map(|file| {
            let mut parts = Opened::new(&file).files;
            for (_, bytes) in parts
                .iter_mut()
                .filter(|(name, _)| name.starts_with("word/") && name.ends_with(".xml"))
            {
                let mut xml = String::from_utf8(bytes.clone()).unwrap();
                for _ in 0..4 {
                    let (from, to) = SWAPS[author.random.usize(..SWAPS.len())];
                    let places: Vec<usize> = xml.match_indices(from).map(|(at, _)| at).collect();
                    author
                        .random
                        .choice(places)
                        .into_iter()
                        .for_each(|at| xml.replace_range(at..at + from.len(), to));
                }
                *bytes = xml.into();
            }
            crate::read(&zip(&parts))
        });
        let comparison =
            compare(files.as_ref().map(|(document, _)| document.clone()), &Settings::default());
        let sources = files.as_ref().map(|(_, source)| Some(source));
        match onediff_docx::redline(
            &comparison,
            sources,
            &hosted_by(Side::BOTH[seed as usize % 2]),
            &Default::default(),
        ) {
            Ok((bytes, _)) => assert!(!crate::read(&bytes).0.text().is_empty()),
            Err(error) => assert!(matches!(error, Error::Proof { .. }), "{error}"),
        }
    });
}

#[test]
fn characters_that_xml_forbids_do_not_stop_a_redline() {
    for sign in ["\u{17}", "&#1;", "\u{FFFF}"] {
        let file = |word: &str| docx(&paragraph(&format!("The fee{sign} is {word}.")));
        let (bytes, _) = crate::redline_with(
            Pair::new(&file("due"), &file("waived")),
            &RedlineOptions::default(),
        );
        assert!(crate::read(&bytes).0.text().contains("fee\u{FFFD} is waived"), "{sign:?}");
    }
}

#[test]
fn names_that_word_refuses_are_not_copied_into_a_redline() {
    for markup in [
        r#"<w:p own:id="1"/>"#,
        "<w:p><own:mark/></w:p>",
        r#"<w:p><w:pPr><w:jc w:val="left" w:val="right"/></w:pPr></w:p>"#,
        "<w:p><w:pPr><w:jcw:jc/></w:pPr></w:p>",
        r#"<w:p w:1d="1"/>"#,
    ] {
        let read = onediff_docx::read(docx(markup).into(), Revisions::Accept, &Limits::default());
        assert!(matches!(read, Err(Error::Damaged { .. })), "{markup}");
    }
    let declared = r#"<w:p xmlns:own="urn:own" own:id="1"><w:r><w:t>Words</w:t></w:r></w:p>"#;
    assert!(crate::read(&docx(declared)).0.text().contains("Words"));
}

#[test]
fn a_store_with_such_names_is_still_read() {
    let store = r#"<root own:id="1"><fee a="1" a="2">900</fee></root>"#;
    let file = Docx::default().with_store(store).body(&group("p", &bound("/root/fee", "100")));
    assert!(crate::read(&file).0.text().starts_with("900"));
}

#[test]
fn definitions_that_cannot_be_read_are_not_passed_over() {
    for kind in ["theme", "styles", "numbering", "settings"] {
        for content in ["<a><b>", "", r#"<a b="1" b="2"/>"#, "<z:a/>"] {
            let mut file = Docx::default();
            file.other_part(kind, "part.xml", content);
            let bytes = file.body(&paragraph("Words"));
            let read = onediff_docx::read(bytes.into(), Revisions::Accept, &Limits::default());
            assert!(read.unwrap_err().to_string().contains("part.xml"), "{kind} {content}");
        }
    }
}

#[test]
fn a_damaged_part_that_nothing_cites_is_blamed_on_the_file() {
    let file =
        |word: &str| Docx::default().with("footnotes", "<w:footnote>").body(&paragraph(word));
    let [old, new] = ["due", "waived"].map(|word| crate::read(&file(word)));
    let comparison = onediff_compare::compare(Pair::new(old.0, new.0), &Default::default());
    let written = onediff_docx::redline(
        &comparison,
        Pair::new(Some(&old.1), Some(&new.1)),
        &RedlineOptions::default(),
        &Default::default(),
    );
    assert!(matches!(written, Err(Error::Damaged { .. })));
}

#[test]
fn damage_keeps_the_error_of_the_library_that_found_it() {
    let file = docx(&paragraph("Words"));
    let truncated = refusal(&file[..file.len() / 2], &Limits::default());
    assert!(truncated.source().unwrap().is::<zip::result::ZipError>());
    let unknown = refusal(&docx("<w:p>&own;</w:p>"), &Limits::default());
    assert!(unknown.source().unwrap().is::<quick_xml::escape::EscapeError>());
    assert!(unknown.to_string().contains("(word/document.xml: "), "{unknown}");
}
