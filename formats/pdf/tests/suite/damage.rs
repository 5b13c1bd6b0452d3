//! Encrypted, damaged and oversized files.

use std::collections::BTreeMap;
use std::sync::Arc;

use lopdf::encryption::crypt_filters::{Aes128CryptFilter, Aes256CryptFilter, CryptFilter};
use lopdf::{EncryptionState, EncryptionVersion, LoadOptions, Permissions, Stream, dictionary};
use onediff_pdf::{Error, Limits, MarkOptions};

use crate::build::*;
use crate::marks::{annotations, entry, marked};
use crate::*;

fn page(words: &str) -> File {
    File::new().page(&text(72.0, 300.0, words))
}

fn encrypted(cipher: &str, user_password: &str) -> Vec<u8> {
    let mut file = page("Fees are due.").finish();
    let (document, owner_password, permissions) = (&file, "owner", Permissions::all());
    let filters = |filter: Arc<dyn CryptFilter>| BTreeMap::from([(b"StdCF".to_vec(), filter)]);
    let (stream_filter, string_filter, encrypt_metadata) = (b"StdCF".to_vec(), b"StdCF".to_vec(), true);
    let version = match cipher {
        "RC4" => {
            EncryptionVersion::V2 { document, owner_password, user_password, key_length: 128, permissions }
        }
        "AES-128" => {
            let crypt_filters = filters(Arc::new(Aes128CryptFilter));
            EncryptionVersion::V4 {
                document,
                encrypt_metadata,
                crypt_filters,
                stream_filter,
                string_filter,
                owner_password,
                user_password,
                permissions,
            }
        }
        _ => {
            let (crypt_filters, file_encryption_key) = (filters(Arc::new(Aes256CryptFilter)), &[7; 32]);
            EncryptionVersion::V5 {
                encrypt_metadata,
                crypt_filters,
                file_encryption_key,
                stream_filter,
                string_filter,
                owner_password,
                user_password,
                permissions,
            }
        }
    };
    let state = EncryptionState::try_from(version).unwrap();
    file.encrypt(&state).unwrap();
    save(file)
}

#[test]
fn an_encrypted_file_needs_its_password_and_keeps_it_when_marked() {
    for cipher in ["RC4", "AES-128", "AES-256"] {
        assert_eq!(body(&encrypted(cipher, "")), ["Fees are due."]);
        let locked = encrypted(cipher, "open");
        assert_eq!(try_read(&locked, None).unwrap_err(), Error::PasswordNeeded);
        assert_eq!(try_read(&locked, Some("shut")).unwrap_err(), Error::WrongPassword);

        let (document, source) = try_read(&locked, Some("open")).unwrap();
        let comparison = compare_documents(read(&page("Fees are never due.").bytes()), document);
        let mark = || {
            onediff_pdf::mark(&comparison, Side::New, &source, &MarkOptions::default()).finish(None).unwrap()
        };
        let (bytes, warnings) = mark();
        assert!(
            warnings.is_empty() && bytes == mark().0 && !String::from_utf8_lossy(&bytes).contains("never"),
            "{cipher}"
        );
        assert!(try_read(&bytes, Some("open")).unwrap().0.text().contains("Deleted: never"));
        let file =
            lopdf::Document::load_mem_with_options(&bytes, LoadOptions::with_password("open")).unwrap();
        assert_eq!(entry(&annotations(&file)[0][0], "Contents"), "Deleted: never");
    }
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
        let (bytes, warnings) = marked(&page("Fees are not due.").bytes(), &damaged, Side::New, |_| ());
        assert_eq!(warnings[0].code, "pdf.rewritten");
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
        let (bytes, _) =
            onediff_pdf::mark(&comparison, Side::New, &source, &MarkOptions::default()).finish(None).unwrap();
        assert!(try_read(&bytes, None).unwrap().1.page_count() >= source.page_count());
        repaired += 1;
    }
    assert!(repaired > 100);
}

#[test]
fn forms_that_draw_each_other_end() {
    let mut file = File::new();
    let form = |content: String| {
        Stream::new(dictionary! { "Subtype" => "Form", "BBox" => numbers([0, 0, 612, 792]) }, content.into())
    };
    file.resource("XObject", "Loop", form("/Loop Do".into()));
    file.resource("XObject", "X0", form(String::new()));
    (1..20).for_each(|depth| {
        _ = file.resource("XObject", &format!("X{depth}"), form(format!("/X{} Do ", depth - 1).repeat(10)))
    });
    let bytes = Arc::new(file.page(&(text(72.0, 300.0, "Fees") + "/Loop Do /X19 Do")).bytes());
    let mut limits = Limits::default();
    limits.operations_per_page = 10_000;
    let refusal = |limits: &Limits| onediff_pdf::read(bytes.clone(), None, limits).unwrap_err().to_string();
    assert!(refusal(&limits).contains("10000 drawing operations"));
    limits.pages = 0;
    assert!(refusal(&limits).contains("0 pages"));
}

#[test]
fn content_that_cannot_be_parsed_to_its_end_is_a_warning() {
    for flaw in ["(open", "[1 2", "<<", "end [", &"[".repeat(100_000)] {
        let content = format!("{} {flaw} {}", text(72.0, 300.0, "Fees"), text(72.0, 400.0, "Term"));
        let document = read(&pdf([content]));
        assert_eq!(document.warnings()[0].code, "pdf.damaged-page", "{flaw:.9}");
    }
}
