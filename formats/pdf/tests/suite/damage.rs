//! Damaged and oversized files.

use std::sync::Arc;

use lopdf::{LoadOptions, Stream, dictionary};
use onediff_model::{Limits, Monitor};
use onediff_pdf::MarkOptions;

use crate::build::{Design, File, clauses, numbers, pdf, save, text};
use crate::marks::{annotations, marked};
use crate::{compare_documents, kinds, read, try_read};
use onediff_model::{Side, WarningKind};

pub fn page(words: &str) -> File {
    File::new().page(&text(72.0, 300.0, words))
}

#[test]
fn a_file_with_broken_cross_references_is_marked_as_a_repaired_copy() {
    let sound = page("Fees are due.").bytes();
    let table = sound.windows(5).position(|bytes| bytes == b"xref\n").unwrap();
    for damaged in [
        [b"junk\n", &sound[..]].concat(),
        sound[..table].to_vec(),
        [&sound[..20], b"\n\n\n", &sound[20..]].concat(),
    ] {
        let (bytes, warnings) =
            marked(&page("Fees are not due.").bytes(), &damaged, Side::New, |_| ());
        assert_eq!(warnings[0].kind(), Some(WarningKind::PdfRewritten));
        let file = lopdf::Document::load_mem_with_options(
            &bytes,
            LoadOptions { strict: true, ..LoadOptions::default() },
        )
        .unwrap();
        assert_eq!(annotations(&file)[0].len(), 1);
        assert!(read(&bytes).text().contains("Fees are due."));
    }
}

#[test]
fn any_damage_gives_an_error_or_a_file_that_reads_again() {
    let design = Design { header: "Supply Agreement", footer: "#", ..Design::default() };
    let (sound, mut lots) = (design.pdf(&clauses(11, 14)), fastrand::Rng::with_seed(11));
    let (old, mut repaired) = (read(&design.pdf(&clauses(11, 15))), 0);
    for _ in 0..300 {
        let mut bytes = sound.clone();
        for _ in 0..lots.usize(1..12) {
            let at = lots.usize(..bytes.len());
            match lots.u8(..3) {
                0 => bytes[at] = lots.u8(..),
                1 => drop(bytes.drain(at..bytes.len().min(at + lots.usize(..60)))),
                _ => drop(bytes.splice(at..at, *b"-99999999999")),
            }
        }
        let Ok((document, source)) = try_read(&bytes, None) else { continue };
        let comparison = compare_documents(old.clone(), document);
        let (bytes, _) = onediff_pdf::mark(
            &comparison,
            Side::New,
            &source,
            &MarkOptions::default(),
            &Monitor::default(),
        )
        .unwrap()
        .finish(None)
        .unwrap();
        assert!(
            try_read(&bytes, None).unwrap().1.layout().page_count() >= source.layout().page_count()
        );
        repaired += 1;
    }
    assert!(repaired > 100);
}

#[test]
fn forms_that_draw_each_other_end() {
    let mut file = File::new();
    let form = |content: String| {
        Stream::new(
            dictionary! { "Subtype" => "Form", "BBox" => numbers([0, 0, 612, 792]) },
            content.into(),
        )
    };
    file.resource("XObject", "Loop", form("/Loop Do".into()));
    file.resource("XObject", "X0", form(String::new()));
    (1..20).for_each(|depth| {
        _ = file.resource(
            "XObject",
            &format!("X{depth}"),
            form(format!("/X{} Do ", depth - 1).repeat(10)),
        )
    });
    let bytes = Arc::new(file.page(&(text(72.0, 300.0, "Fees") + "/Loop Do /X19 Do")).bytes());
    let mut limits = Limits::default();
    limits.operations_per_page = 10_000;
    let refusal =
        |limits: &Limits| onediff_pdf::read(bytes.clone(), None, limits).unwrap_err().to_string();
    assert!(refusal(&limits).contains("10000 drawing operations"));
    limits.pages = 0;
    assert!(refusal(&limits).contains("0 pages"));
}

#[test]
fn a_page_with_more_shapes_than_may_be_kept_is_not_drawn() {
    let is_undrawn = |count: usize| {
        let shapes = "60 280 m 160 280 l 100 380 l f ".repeat(count);
        let content = text(72.0, 600.0, "Terms") + &text(72.0, 300.0, "Fees") + &shapes;
        let mut limits = Limits::default();
        limits.operations_per_page = 1000;
        let (document, _) = onediff_pdf::read(Arc::new(pdf([content])), None, &limits).unwrap();
        document.warnings().iter().any(|warning| warning.message.contains("could not be drawn"))
    };
    assert_eq!([50, 150].map(is_undrawn), [false, true]);
}

#[test]
fn many_pages_that_cannot_be_drawn_within_the_limit_are_refused() {
    let read_pages = |count: usize| {
        let mut file = File::new();
        let entries = dictionary! { "Subtype" => "Form", "BBox" => numbers([0, 0, 612, 792]) };
        let endless = "60 280 m 160 280 l 100 380 l f BT /F 9 Tf (a) Tj ET /Loop Do /Loop Do";
        file.resource("XObject", "Loop", Stream::new(entries, endless.into()));
        for _ in 0..count {
            file = file.page(&(text(72.0, 300.0, "Fees") + "/Loop Do"));
        }
        let mut limits = Limits::default();
        limits.operations_per_page = 1000;
        onediff_pdf::read(Arc::new(file.bytes()), None, &limits).map(drop)
    };
    assert!(read_pages(1).is_ok());
    assert!(read_pages(20).unwrap_err().to_string().contains("40000 drawing operations"));
}

#[test]
fn forms_and_filled_pixels_count_for_the_time_that_they_take() {
    let is_refused = |content: &str, pages: usize| {
        let mut file = File::new();
        let entries = dictionary! { "Subtype" => "Form", "BBox" => numbers([0, 0, 612, 792]) };
        file.resource("XObject", "Empty", Stream::new(entries, Vec::new()));
        for _ in 0..pages {
            file = file.page(&(text(72.0, 360.0, "Terms") + &text(72.0, 300.0, "Fees") + content));
        }
        let mut limits = Limits::default();
        limits.operations_per_page = 1000;
        onediff_pdf::read(Arc::new(file.bytes()), None, &limits).is_err()
    };
    assert!(!is_refused(&"q Q ".repeat(250), 60));
    let covered_letter = "BT /F 200 Tf 20 50 Td (W) Tj ET 0 0 m 612 0 l 0 340 l f ".to_owned();
    for content in ["/Empty Do ".repeat(200), covered_letter] {
        assert_eq!([1, 60].map(|pages| is_refused(&content, pages)), [false, true], "{content:.9}");
    }
}

#[test]
fn content_that_cannot_be_parsed_to_its_end_is_a_warning() {
    for flaw in ["(open", "[1 2", "<<", "end [", &"[".repeat(100_000)] {
        let content = format!("{} {flaw} {}", text(72.0, 300.0, "Fees"), text(72.0, 400.0, "Term"));
        let document = read(&pdf([content]));
        assert_eq!(
            kinds(document.warnings())[0],
            (WarningKind::PdfDamagedPage, vec![1]),
            "{flaw:.9}"
        );
    }
}

#[test]
fn pages_that_are_stated_and_not_found_are_a_warning() {
    let mut file = page("Fees are due.").finish();
    let tree = file.catalog().unwrap().get(b"Pages").unwrap().as_reference().unwrap();
    file.get_dictionary_mut(tree).unwrap().set("Count", 3);
    let document = read(&save(file));
    assert_eq!(kinds(document.warnings()), [(WarningKind::PdfMissingPages, Vec::new())]);
    assert!(document.warnings()[0].message.starts_with("only 1 of 3 pages"));
}
