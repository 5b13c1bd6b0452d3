//! The entries by which a password unlocks an AES-256 file's key (ISO 32000-2, 7.6.4.4.7 and
//! 7.6.4.4.8).
//!
//! lopdf writes these too, but refuses passwords that Word allows, such as Hebrew letters beside
//! digits.

use aes::cipher::block_padding::NoPadding;
use aes::cipher::{BlockModeEncrypt, KeyIvInit};
use sha2::{Digest, Sha256, Sha384, Sha512};

/// Readers use no more of a password than this.
const PASSWORD_BYTES: usize = 127;
const SALT_BYTES: usize = 8;

/// `U` and `UE`, or with the `U` of the file as `user_entry`, `O` and `OE`.
pub(super) fn entries(
    password: &[u8],
    user_entry: &[u8],
    key: &[u8; 32],
    salts: &[u8],
) -> Option<[Vec<u8>; 2]> {
    let password = &password[..password.len().min(PASSWORD_BYTES)];
    let (validation_salt, key_salt) = salts.split_at(SALT_BYTES);
    let check = [&hash(password, validation_salt, user_entry)?, salts].concat();
    let wrapping_key = hash(password, key_salt, user_entry)?;
    Some([check, chained::<cbc::Encryptor<aes::Aes256>>(&wrapping_key, &[0; 16], key.to_vec())?])
}

/// Algorithm 2.B (7.6.4.3.4).
fn hash(password: &[u8], salt: &[u8], user_entry: &[u8]) -> Option<Vec<u8>> {
    let mut digest = Sha256::digest([password, salt, user_entry].concat()).to_vec();
    for round in 1.. {
        let repeated = [password, &digest, user_entry].concat().repeat(64);
        let sealed =
            chained::<cbc::Encryptor<aes::Aes128>>(&digest[..16], &digest[16..32], repeated)?;
        digest = match sealed[..16].iter().map(|&byte| u32::from(byte)).sum::<u32>() % 3 {
            0 => Sha256::digest(&sealed).to_vec(),
            1 => Sha384::digest(&sealed).to_vec(),
            _ => Sha512::digest(&sealed).to_vec(),
        };
        if round >= 64 && u32::from(*sealed.last()?) <= round - 32 {
            break;
        }
    }
    Some(digest[..32].to_vec())
}

fn chained<Cipher: KeyIvInit + BlockModeEncrypt>(
    key: &[u8],
    start: &[u8],
    mut data: Vec<u8>,
) -> Option<Vec<u8>> {
    let length = data.len();
    Cipher::new_from_slices(key, start)
        .ok()?
        .encrypt_padded::<NoPadding>(&mut data, length)
        .ok()?;
    Some(data)
}
