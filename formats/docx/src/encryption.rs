//! Word files that need a password ([MS-OFFCRYPTO] 2.3.4).

use memchr::memmem;
use msoffice_crypto::Error as Refusal;

use crate::error::{Error, Result};

/// How a compound file begins, whether it holds an encrypted package or an old `.doc`.
pub const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";

/// The name, in UTF-16, of the stream that holds an encrypted package.
const ENCRYPTED_PACKAGE: &[u8] = b"E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e\0";

/// The storage of a file that a rights-management service locked ([MS-OFFCRYPTO] 2.2.1).
const RIGHTS_MANAGED: &[u8] = b"D\0R\0M\0E\0n\0c\0r\0y\0p\0t\0e\0d\0";

/// Whether the bytes are an Office file that was saved with a password.
pub fn is_encrypted(bytes: &[u8]) -> bool {
    bytes.starts_with(COMPOUND_FILE) && memmem::find(bytes, ENCRYPTED_PACKAGE).is_some()
}

/// The ordinary Word file inside an encrypted one.
pub fn decrypt(bytes: &[u8], password: Option<&str>) -> Result<Vec<u8>> {
    if memmem::find(bytes, RIGHTS_MANAGED).is_some() {
        return Err(Error::UnsupportedEncryption);
    }
    let password = password.ok_or(Error::PasswordNeeded)?;
    msoffice_crypto::decrypt_ooxml(bytes, password).map_err(|refusal| match refusal {
        Refusal::WrongPassword => Error::WrongPassword,
        Refusal::UnsupportedEncryptionVersion(..) | Refusal::UnsupportedAlgorithm { .. } => {
            Error::UnsupportedEncryption
        }
        other => Error::damaged_by(other),
    })
}

/// A Word file that needs `password`, encrypted as Word 2013 and later do it: with AES-256 and a
/// random key.
pub fn encrypt(bytes: &[u8], password: &str) -> Result<Vec<u8>> {
    // The library dates the file's parts to 1601, which WebAssembly's clock cannot express.
    if cfg!(target_family = "wasm") {
        return Err(Error::NotEncrypted("WebAssembly cannot give a Word file a password".into()));
    }
    msoffice_crypto::encrypt_ooxml(bytes, password)
        .map_err(|refusal| Error::NotEncrypted(refusal.into()))
}
