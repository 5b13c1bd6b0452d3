//! Encrypts the objects of an update with the file's own key (ISO 32000-1, 7.6.2), and a fresh file
//! with a new one.

use std::collections::BTreeMap;
use std::sync::Arc;

use aes::cipher::block_padding::Pkcs7;
use aes::cipher::{BlockModeEncrypt, KeyIvInit};
use lopdf::encryption::PasswordAlgorithm;
use lopdf::encryption::crypt_filters::{Aes256CryptFilter, CryptFilter};
use lopdf::{
    Document, EncryptionState, EncryptionVersion, Object, ObjectId, Permissions, StringFormat,
};
use sha2::{Digest, Sha256};

use super::keys;
use crate::Error;

const BLOCK: usize = 16;

/// Makes a document need `password`, with AES-256 and a random key (ISO 32000-2, 7.6.4.4).
pub(super) fn lock(document: &mut Document, password: &str) -> Result<(), Error> {
    let (mut key, mut id, mut salts) = ([0; 32], [0; 16], [0; 32]);
    for random in [&mut key[..], &mut id, &mut salts] {
        getrandom::fill(random).map_err(Error::not_encrypted)?;
    }
    document.trailer.set("ID", vec![Object::string_literal(id); 2]);
    let filter: Arc<dyn CryptFilter> = Arc::new(Aes256CryptFilter);
    let state = EncryptionState::try_from(EncryptionVersion::V5 {
        encrypt_metadata: true,
        crypt_filters: BTreeMap::from([(b"StdCF".to_vec(), filter)]),
        file_encryption_key: &key,
        stream_filter: b"StdCF".to_vec(),
        string_filter: b"StdCF".to_vec(),
        owner_password: "",
        user_password: "",
        permissions: Permissions::all(),
    });
    state.and_then(|state| document.encrypt(&state)).map_err(Error::not_encrypted)?;
    set_password(document, password, &key, &salts)
        .ok_or_else(|| Error::not_encrypted("its password cannot be set"))
}

/// Acrobat turns `m²` into `m2` before it tries a password, and poppler does not. So one is the
/// user's password and the other the owner's.
fn set_password(
    document: &mut Document,
    password: &str,
    key: &[u8; 32],
    salts: &[u8; 32],
) -> Option<()> {
    let prepared = PasswordAlgorithm::try_from(&*document).ok()?.sanitize_password(password);
    let prepared = prepared.ok().filter(|own| !own.is_empty()).unwrap_or(password.into());
    let [user, user_key] = keys::entries(&prepared, &[], key, &salts[..16])?;
    let [owner, owner_key] = keys::entries(password.as_bytes(), &user, key, &salts[16..])?;
    let id = document.trailer.get(b"Encrypt").and_then(Object::as_reference).ok()?;
    let dictionary = document.get_dictionary_mut(id).ok()?;
    for (name, entry) in [("U", user), ("UE", user_key), ("O", owner), ("OE", owner_key)] {
        dictionary.set(name, Object::String(entry, StringFormat::Hexadecimal));
    }
    Some(())
}

/// Whether what is added to a file with this encryption would be unreadable without its password.
pub(super) fn hides_all(state: &EncryptionState) -> bool {
    [state.get_string_filter(), state.get_stream_filter()]
        .iter()
        .all(|filter| filter.method() != b"Identity")
}

pub(super) fn encrypt(state: &EncryptionState, id: ObjectId, object: &mut Object) -> Option<()> {
    let sealed = |filter: &dyn CryptFilter, plain: &[u8]| {
        let key = filter.compute_key(state.file_encryption_key(), id).ok()?;
        match filter.method() {
            b"AESV2" => chain::<cbc::Encryptor<aes::Aes128>>(&key, id, plain),
            b"AESV3" => chain::<cbc::Encryptor<aes::Aes256>>(&key, id, plain),
            _ => filter.encrypt(&key, plain).ok(),
        }
    };
    match object {
        Object::String(text, _) => *text = sealed(&*state.get_string_filter(), text)?,
        Object::Array(items) => items.iter_mut().try_for_each(|item| encrypt(state, id, item))?,
        Object::Dictionary(entries) => {
            entries.iter_mut().try_for_each(|(_, value)| encrypt(state, id, value))?
        }
        Object::Stream(stream) => {
            stream.dict.iter_mut().try_for_each(|(_, value)| encrypt(state, id, value))?;
            stream.set_content(sealed(&*state.get_stream_filter(), &stream.content)?);
        }
        _ => {}
    }
    Some(())
}

/// The initialisation vector is a digest of the key and the text, so that one input always gives
/// one output.
fn chain<Cipher: KeyIvInit + BlockModeEncrypt>(
    key: &[u8],
    id: ObjectId,
    plain: &[u8],
) -> Option<Vec<u8>> {
    let digest = Sha256::new()
        .chain_update(key)
        .chain_update(id.0.to_be_bytes())
        .chain_update(plain)
        .finalize();
    let mut sealed = [&digest[..BLOCK], plain].concat();
    sealed.resize((plain.len() / BLOCK + 2) * BLOCK, 0);
    let cipher = Cipher::new_from_slices(key, &digest[..BLOCK]).ok()?;
    cipher.encrypt_padded::<Pkcs7>(&mut sealed[BLOCK..], plain.len()).ok()?;
    Some(sealed)
}
