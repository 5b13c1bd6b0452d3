//! Opens an encrypted PDF with a password as a person types it: the user's or the owner's, in any
//! script.

use std::fmt;
use std::sync::Arc;

use hayro_syntax::{DecryptionError, LoadPdfError, Pdf};
use lopdf::encryption::PasswordAlgorithm;
use lopdf::{Document, IncrementalDocument, LoadOptions, Object};
use onediff_model::Limits;
use unicode_normalization::UnicodeNormalization;

use crate::Error;

/// What every password up to revision 4 is filled up with, to 32 bytes (ISO 32000-1, 7.6.3.3).
const PADDING: &[u8] = b"\x28\xBF\x4E\x5E\x4E\x75\x8A\x41\x64\x00\x4E\x56\xFF\xFA\x01\x08\
                         \x2E\x2E\x00\xB6\xD0\x68\x3E\x80\x2F\x0C\xA9\xFE\x64\x53\x69\x7A";

/// Up to revision 4, a password is bytes in whatever code page its author's system had.
const CODE_PAGES: [&encoding_rs::Encoding; 12] = [
    encoding_rs::WINDOWS_1252,
    encoding_rs::WINDOWS_1250,
    encoding_rs::WINDOWS_1251,
    encoding_rs::WINDOWS_1253,
    encoding_rs::WINDOWS_1254,
    encoding_rs::WINDOWS_1255,
    encoding_rs::WINDOWS_1256,
    encoding_rs::WINDOWS_1257,
    encoding_rs::SHIFT_JIS,
    encoding_rs::GBK,
    encoding_rs::BIG5,
    encoding_rs::EUC_KR,
];

/// The bytes and the password with which the parser opened a file.
///
/// The parser takes only the user's password, and only as UTF-8. So this is not always what was
/// typed, and for a password in another encoding the bytes are a decrypted copy.
#[derive(Clone)]
#[non_exhaustive]
pub(crate) struct Opening {
    /// The file.
    pub bytes: Arc<Vec<u8>>,
    /// None if the bytes need none.
    pub password: Option<String>,
}

impl fmt::Debug for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Opening").finish_non_exhaustive()
    }
}

impl Opening {
    fn parse(self) -> Result<(Pdf, Opening), Error> {
        match Pdf::new_with_password(
            self.bytes.clone(),
            self.password.as_deref().unwrap_or_default(),
        ) {
            Ok(pdf) => Ok((pdf, self)),
            Err(LoadPdfError::Decryption(DecryptionError::PasswordProtected)) => {
                Err(Error::WrongPassword)
            }
            Err(LoadPdfError::Decryption(DecryptionError::UnsupportedAlgorithm)) => {
                Err(Error::UnsupportedEncryption)
            }
            Err(LoadPdfError::Decryption(_)) => {
                Err(Error::Damaged("its encryption cannot be read".into()))
            }
            Err(LoadPdfError::Invalid) => Err(Error::Damaged("its pages cannot be found".into())),
        }
    }
}

/// The password is used only if the file needs one.
pub(crate) fn open(
    bytes: Arc<Vec<u8>>,
    password: Option<&str>,
    limits: &Limits,
) -> Result<(Pdf, Opening), Error> {
    let attempt = |password: Option<String>| Opening { bytes: bytes.clone(), password }.parse();
    let typed = match attempt(None) {
        Err(Error::WrongPassword) => password.ok_or(Error::PasswordNeeded)?,
        // While it mends cross-references, the parser takes the lack of a password for damage.
        Err(Error::Damaged(_)) if needs_password(&bytes, limits) => {
            password.ok_or(Error::PasswordNeeded)?
        }
        other => return other,
    };
    if let Ok(opened) = attempt(Some(typed.to_owned())) {
        return Ok(opened);
    }
    let locked = Locked::new(&bytes, limits).ok_or(Error::WrongPassword)?;
    for user_password in locked.user_passwords(typed) {
        let opened = match String::from_utf8(user_password) {
            Ok(password) => attempt(Some(password)),
            Err(encoded) => {
                let bytes = locked
                    .decrypted(&bytes, encoded.into_bytes(), limits)
                    .ok_or(Error::UnsupportedEncryption)?;
                Opening { bytes: Arc::new(bytes), password: None }.parse()
            }
        };
        if !matches!(opened, Err(Error::WrongPassword)) {
            return opened;
        }
    }
    Err(Error::WrongPassword)
}

fn needs_password(bytes: &[u8], limits: &Limits) -> bool {
    memchr::memmem::rfind(bytes, b"/Encrypt").is_some()
        && Locked::new(bytes, limits)
            .is_some_and(|locked| locked.document.authenticate_password("").is_err())
}

/// The trailer and the encryption dictionary of a file, which can be read without its password.
struct Locked {
    document: Document,
    algorithm: PasswordAlgorithm,
    /// Whether the dictionary stood in the trailer itself, where lopdf does not look for it.
    was_direct: bool,
}

fn load(bytes: &[u8], password: Option<String>, limits: &Limits) -> Option<Document> {
    let options = LoadOptions {
        password,
        max_decompressed_size: Some(limits.stream_bytes()),
        ..LoadOptions::default()
    };
    Document::load_mem_with_options(bytes, options).ok()
}

impl Locked {
    fn new(bytes: &[u8], limits: &Limits) -> Option<Locked> {
        let mut document = load(bytes, None, limits)?;
        let direct = document.trailer.get(b"Encrypt").ok()?.as_dict().ok().cloned();
        let was_direct = direct.is_some();
        if let Some(dictionary) = direct {
            let id = document.add_object(dictionary);
            document.trailer.set("Encrypt", id);
        }
        Some(Locked {
            algorithm: PasswordAlgorithm::try_from(&document).ok()?,
            document,
            was_direct,
        })
    }

    /// What the typed password may stand for. Up to revision 4 these have been checked, and an
    /// owner's password has given the user's (ISO 32000-1, 7.6.3.4).
    fn user_passwords(&self, typed: &str) -> Vec<Vec<u8>> {
        let composed: String = typed.nfc().collect();
        let mut spellings = vec![typed.as_bytes().to_vec(), composed.as_bytes().to_vec()];
        spellings.extend(self.algorithm.sanitize_password(&composed));
        let encoded = CODE_PAGES.iter().map(|page| page.encode(&composed));
        spellings.extend(
            encoded.filter(|(.., is_lossy)| !is_lossy).map(|(bytes, ..)| bytes.into_owned()),
        );
        let resolved = spellings.iter().filter_map(|own| {
            self.algorithm.resolve_password_for_key_derivation(&self.document, own).ok()
        });
        let revision = self
            .document
            .get_encrypted()
            .and_then(|own| own.get(b"R"))
            .and_then(Object::as_i64)
            .unwrap_or(0);
        let mut passwords: Vec<Vec<u8>> = resolved.map(unpadded).collect();
        passwords.retain(|password| revision <= 4 || str::from_utf8(password).is_ok());
        passwords.dedup();
        passwords
    }

    /// The whole file without its encryption.
    fn decrypted(&self, bytes: &[u8], password: Vec<u8>, limits: &Limits) -> Option<Vec<u8>> {
        // lopdf turns this back into the same bytes.
        let password = lopdf::decode_text_string(&Object::string_literal(password)).ok()?;
        let mut document = match self.was_direct {
            true => load(&self.with_indirect_dictionary(bytes)?, Some(password), limits)?,
            false => load(bytes, Some(password), limits)?,
        };
        document.trailer.remove(b"Prev");
        let mut plain = Vec::with_capacity(bytes.len());
        document.save_to(&mut plain).ok()?;
        Some(plain)
    }

    fn with_indirect_dictionary(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        let mut earlier = self.document.clone();
        let entry = earlier.trailer.remove(b"Encrypt")?;
        let mut update = IncrementalDocument::create_from(bytes.to_vec(), earlier);
        update
            .new_document
            .set_object(entry.as_reference().ok()?, self.document.get_encrypted().ok()?.clone());
        update.new_document.trailer.set("Encrypt", entry);
        let mut updated = Vec::with_capacity(bytes.len());
        update.save_to(&mut updated).ok()?;
        Some(updated)
    }
}

fn unpadded(mut password: Vec<u8>) -> Vec<u8> {
    if password.len() == PADDING.len()
        && let Some(length) =
            (0..password.len()).find(|&length| PADDING.starts_with(&password[length..]))
    {
        password.truncate(length);
    }
    password
}
