//! What a marked file must not hold or claim.

use lopdf::{Dictionary, Object, Stream, dictionary};
use onediff_model::FindingKind;

use crate::build::{File, numbers, save, text};
use crate::damage::page;
use crate::marks::{load, marked};
use crate::{body, compare};
use onediff_compare::Comparison;
use onediff_model::{Side, WarningKind};

/// Every object of a file, with its streams unpacked.
fn everything(bytes: &[u8]) -> String {
    let mut file = load(bytes);
    file.decompress();
    String::from_utf8_lossy(&save(file)).into_owned()
}

fn failed_redactions(comparison: &Comparison) -> usize {
    comparison
        .findings()
        .iter()
        .filter(|finding| finding.kind == FindingKind::FailedRedaction)
        .count()
}

#[test]
fn words_under_anything_black_are_a_failed_redaction_and_are_not_quoted() {
    let words = text(72.0, 300.0, "The price is") + &text(160.0, 300.0, "750k");
    let annotation = |entries: Dictionary| {
        let mut annotation =
            dictionary! { "Type" => "Annot", "Rect" => numbers([155, 485, 200, 505]) };
        annotation.extend(&entries);
        File::new().page_with(&words, dictionary! { "Annots" => vec![annotation.into()] })
    };
    let with_bar = || {
        let mut file = File::new();
        file.picture("Bar", 4, |_, _| 0);
        file
    };
    let corners = numbers([155, 505, 200, 505, 155, 485, 200, 485]);
    for (cover, file) in [
        ("box", File::new().page(&format!("{words} 155 485 45 20 re f"))),
        ("box behind", File::new().page(&format!("155 485 45 20 re f {words}"))),
        ("two strips", File::new().page(&format!("{words} 155 485 45 10 re f 155 495 45 10 re f"))),
        ("picture behind", with_bar().page(&format!("q 45 0 0 20 155 485 cm /Bar Do Q {words}"))),
        (
            "polygon",
            File::new().page(&format!("{words} 155 485 m 200 484 l 201 505 l 154 506 l f")),
        ),
        ("thick line", File::new().page(&format!("{words} 20 w 155 495 m 200 495 l S"))),
        ("picture", with_bar().page(&format!("{words} q 45 0 0 20 155 485 cm /Bar Do Q"))),
        ("square", annotation(dictionary! { "Subtype" => "Square", "IC" => numbers([0, 0, 0]) })),
        (
            "highlight",
            annotation(dictionary! {
                "Subtype" => "Highlight",
                "C" => numbers([0, 0, 0]),
                "QuadPoints" => corners,
            }),
        ),
    ] {
        let new = file.bytes();
        for old in [&page("The price is").bytes(), &new] {
            let comparison = compare(old, &new);
            assert_eq!(failed_redactions(&comparison), 1, "{cover}");
            assert!(
                !format!("{:?}{:?}", comparison.changes(), comparison.findings()).contains("750"),
                "{cover}"
            );
        }
        assert_eq!(failed_redactions(&compare(&new, &page("The price is").bytes())), 0, "{cover}");
    }
}

#[test]
fn a_frame_a_yellow_highlight_or_a_pale_box_hides_nothing() {
    let words = text(72.0, 300.0, "The price is 750k");
    let annotation = |mut entries: Dictionary| {
        entries.set("Rect", numbers([60, 485, 200, 505]));
        entries.set("QuadPoints", numbers([60, 505, 200, 505, 60, 485, 200, 485]));
        File::new().page_with(&words, dictionary! { "Annots" => vec![entries.into()] })
    };
    for file in [
        File::new().page(&format!("{words} 60 485 140 20 re S")),
        File::new().page(&format!("7 Tr {words} 60 485 140 20 re f")),
        File::new().page(&format!("{words} 50 475 160 40 re 55 480 150 30 re f*")),
        annotation(dictionary! { "Subtype" => "Square", "C" => numbers([0, 0, 0]) }),
        annotation(dictionary! { "Subtype" => "Square", "IC" => numbers([0, 0, 0]), "CA" => 0.2 }),
        annotation(dictionary! { "Subtype" => "Highlight", "C" => numbers([1, 1, 0]) }),
    ] {
        assert!(body(&file.bytes()).contains(&"The price is 750k".to_owned()));
    }
}

#[test]
fn changed_pages_keep_their_own_fields_and_nothing_of_the_other_pages() {
    let form = |period: &str| {
        let mut file = File::new();
        let entries = dictionary! { "Subtype" => "Form", "BBox" => numbers([0, 0, 612, 792]) };
        file.resource(
            "XObject",
            "Annex",
            Stream::new(entries, text(72.0, 300.0, "salary-list").into()),
        );
        let parent = file.document.new_object_id();
        let fields = [("buyer", "Northwind"), ("account", "bank-details")].map(|(name, value)| {
            let (name, value) = (Object::string_literal(name), Object::string_literal(value));
            file.document.add_object(dictionary! {
                "Subtype" => "Widget",
                "FT" => "Tx",
                "T" => name,
                "V" => value,
                "Parent" => parent,
                "Rect" => numbers([72, 100, 300, 120]),
            })
        });
        let kids: Vec<Object> = fields.map(Object::from).into();
        file.document.set_object(
            parent,
            dictionary! { "T" => Object::string_literal("order"), "Kids" => kids },
        );
        file.catalog.set("AcroForm", dictionary! { "Fields" => vec![parent.into()] });
        file.page_with(
            &text(72.0, 300.0, period),
            dictionary! { "Annots" => vec![fields[0].into()] },
        )
        .page_with("/Annex Do", dictionary! { "Annots" => vec![fields[1].into()] })
        .bytes()
    };
    let (old, new) = (form("Pay within 30 days."), form("Pay within 60 days."));
    let (bytes, _) = marked(&old, &new, Side::New, |options| options.changed_pages_only = true);
    let all = everything(&bytes);
    assert!(
        !all.contains("salary-list") && !all.contains("bank-details") && !all.contains("account")
    );
    let file = load(&bytes);
    let fields = file
        .get_dict_in_dict(file.catalog().unwrap(), b"AcroForm")
        .unwrap()
        .get(b"Fields")
        .unwrap();
    assert!(fields.as_array().unwrap().len() == 1 && all.contains("Northwind"));
}

#[test]
fn a_marked_file_claims_no_standard_that_the_marks_break() {
    let namespace = r#"xmlns:id="http://www.aiim.org/pdfa/ns/id/""#;
    for claim in [
        format!(r#"<rdf:Description {namespace} id:part="1" id:conformance="B"/>"#),
        format!(
            "<rdf:Description {namespace}><id:part>1</id:part><id:conformance>B</id:conformance></rdf:Description>"
        ),
    ] {
        let mut file = page("Fees are due.");
        let metadata = file.stream(
            dictionary! { "Type" => "Metadata" },
            &format!("<rdf:RDF>{claim}<kept/></rdf:RDF>"),
        );
        file.catalog.set("Metadata", metadata);
        let (bytes, warnings) =
            marked(&page("Fees are not due.").bytes(), &file.bytes(), Side::New, |_| ());
        assert_eq!(warnings[0].kind(), Some(WarningKind::PdfConformance));
        let all = everything(&bytes);
        assert!(
            !all.contains("id:part") && !all.contains("id:conformance") && all.contains("<kept/>")
        );
    }
}

#[test]
fn marking_a_signed_or_certified_file_says_so() {
    let signature = dictionary! { "FT" => "Sig", "V" => dictionary! { "Type" => "Sig" } };
    for (key, entry, words) in [
        (
            "Perms",
            dictionary! { "DocMDP" => dictionary! { "Type" => "Sig" } },
            "break its certification",
        ),
        ("AcroForm", dictionary! { "Fields" => vec![signature.into()] }, "changed after signing"),
    ] {
        let mut file = page("Fees are due.");
        file.catalog.set(key, entry);
        let (_, warnings) =
            marked(&page("Fees are not due.").bytes(), &file.bytes(), Side::New, |_| ());
        assert!(
            warnings[0].kind() == Some(WarningKind::PdfSignature)
                && warnings[0].message.contains(words),
            "{warnings:?}"
        );
    }
}
