//! Encrypts the objects of an update with the file's own key (ISO 32000-1, 7.6.2).

use aes::cipher::block_padding::Pkcs7;
use aes::cipher::{BlockModeEncrypt, KeyIvInit};
use lopdf::encryption::crypt_filters::CryptFilter;
use lopdf::{EncryptionState, Object, ObjectId};
use sha2::{Digest, Sha256};

const BLOCK: usize = 16;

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

/// The initialisation vector is a digest of the key and the text, so that one input always gives one output.
fn chain<Cipher: KeyIvInit + BlockModeEncrypt>(key: &[u8], id: ObjectId, plain: &[u8]) -> Option<Vec<u8>> {
    let digest =
        Sha256::new().chain_update(key).chain_update(id.0.to_be_bytes()).chain_update(plain).finalize();
    let mut sealed = [&digest[..BLOCK], plain].concat();
    sealed.resize((plain.len() / BLOCK + 2) * BLOCK, 0);
    let cipher = Cipher::new_from_slices(key, &digest[..BLOCK]).ok()?;
    cipher.encrypt_padded::<Pkcs7>(&mut sealed[BLOCK..], plain.len()).ok()?;
    Some(sealed)
}
