//! Encrypted files.

use std::collections::BTreeMap;
use std::sync::Arc;

use lopdf::encryption::crypt_filters::{Aes128CryptFilter, Aes256CryptFilter, CryptFilter};
use lopdf::{EncryptionState, EncryptionVersion, LoadOptions, Permissions};
use onediff_model::Monitor;
use onediff_pdf::{Error, MarkOptions};

use crate::build::save;
use crate::damage::page;
use crate::marks::{annotations, entry, marked};
use crate::{blocks, body, compare_documents, kinds, read, try_read};
use onediff_model::{NodeKind, Side, WarningKind};

const CIPHERS: [&str; 4] = ["RC4-40", "RC4", "AES-128", "AES-256"];

fn encrypted(cipher: &str, user_password: &str) -> Vec<u8> {
    save(locked(cipher, user_password, "owner"))
}

fn locked(cipher: &str, user_password: &str, owner_password: &str) -> lopdf::Document {
    let mut file = page("Fees are due.").finish();
    let (document, permissions) = (&file, Permissions::all());
    let filters = |filter: Arc<dyn CryptFilter>| BTreeMap::from([(b"StdCF".to_vec(), filter)]);
    let (stream_filter, string_filter, encrypt_metadata) =
        (b"StdCF".to_vec(), b"StdCF".to_vec(), true);
    let version = match cipher {
        "RC4-40" => EncryptionVersion::V1 { document, owner_password, user_password, permissions },
        "RC4" => EncryptionVersion::V2 {
            document,
            owner_password,
            user_password,
            key_length: 128,
            permissions,
        },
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
            let (crypt_filters, file_encryption_key) =
                (filters(Arc::new(Aes256CryptFilter)), &[7; 32]);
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
    file
}

#[test]
fn an_encrypted_file_needs_its_password_and_keeps_it_when_marked() {
    for cipher in CIPHERS {
        assert_eq!(body(&encrypted(cipher, "")), ["Fees are due."]);
        let locked = encrypted(cipher, "open");
        assert_eq!(try_read(&locked, None).unwrap_err(), Error::PasswordNeeded);
        assert_eq!(try_read(&locked, Some("shut")).unwrap_err(), Error::WrongPassword);

        let (document, source) = try_read(&locked, Some("open")).unwrap();
        let comparison = compare_documents(read(&page("Fees are never due.").bytes()), document);
        let mark = || {
            onediff_pdf::mark(
                &comparison,
                Side::New,
                &source,
                &MarkOptions::default(),
                &Monitor::default(),
            )
            .unwrap()
            .finish(None)
            .unwrap()
        };
        let (bytes, warnings) = mark();
        assert!(
            warnings.is_empty()
                && bytes == mark().0
                && !String::from_utf8_lossy(&bytes).contains("never"),
            "{cipher}"
        );
        assert!(try_read(&bytes, Some("open")).unwrap().0.text().contains("Deleted: never"));
        let file =
            lopdf::Document::load_mem_with_options(&bytes, LoadOptions::with_password("open"))
                .unwrap();
        assert_eq!(entry(&annotations(&file)[0][0], "Contents"), "Deleted: never");
    }
}

#[test]
fn either_password_opens_a_file_in_any_letters() {
    for cipher in CIPHERS {
        let file = save(locked(cipher, "clé-über", "maître"));
        for typed in ["clé-über", "cle\u{301}-u\u{308}ber", "maître"] {
            let (document, _) = try_read(&file, Some(typed))
                .unwrap_or_else(|error| panic!("{cipher} {typed}: {error}"));
            assert_eq!(blocks(&document, NodeKind::Body), ["Fees are due."]);
        }
        assert_eq!(
            try_read(&file, Some("cle-uber")).unwrap_err(),
            Error::WrongPassword,
            "{cipher}"
        );
    }
}

#[test]
fn a_marked_file_needs_the_password_however_it_is_written() {
    let with_direct_dictionary = |mut file: lopdf::Document| {
        let dictionary = file.get_encrypted().unwrap().clone();
        file.trailer.set("Encrypt", dictionary);
        save(file)
    };
    for cipher in CIPHERS {
        let usual = encrypted(cipher, "open");
        let shifted = [b"junk\n", &usual[..]].concat();
        for file in [with_direct_dictionary(locked(cipher, "open", "owner")), shifted, usual] {
            for changed_pages_only in [false, true] {
                let (document, source) = try_read(&file, Some("open")).unwrap();
                let comparison =
                    compare_documents(read(&page("Fees are never due.").bytes()), document);
                let mut options = MarkOptions::default();
                options.changed_pages_only = changed_pages_only;
                let (bytes, _) = onediff_pdf::mark(
                    &comparison,
                    Side::New,
                    &source,
                    &options,
                    &Monitor::default(),
                )
                .unwrap()
                .finish(None)
                .unwrap();
                assert_eq!(try_read(&bytes, None).unwrap_err(), Error::PasswordNeeded, "{cipher}");
                assert!(
                    try_read(&bytes, Some("open")).unwrap().0.text().contains("Deleted: never"),
                    "{cipher}"
                );
            }
        }
    }
}

#[test]
fn a_fresh_file_can_be_locked_with_any_password_that_word_allows() {
    for password in ["סוד123", "clé 😀", "m²", "\u{AD}", &"long ".repeat(30)] {
        let file = onediff_pdf::encrypt(&page("Fees are due.").bytes(), password).unwrap();
        assert_eq!(try_read(&file, None).unwrap_err(), Error::PasswordNeeded, "{password}");
        assert!(
            try_read(&file, Some(password)).unwrap().0.text().contains("Fees are due."),
            "{password}"
        );
    }
}

#[test]
fn a_fresh_copy_of_a_restricted_file_warns_that_it_is_free() {
    let old = page("Fees are never due.").bytes();
    let (bytes, warnings) =
        marked(&old, &encrypted("AES-128", ""), Side::New, |options| options.clean = true);
    assert_eq!(kinds(&warnings), [(WarningKind::PdfNotEncrypted, Vec::new())]);
    assert!(!String::from_utf8_lossy(&bytes).contains("/Encrypt"));
}
