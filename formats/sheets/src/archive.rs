//! The zip archive of an `.xlsx` or `.ods` file.

use std::io::{Cursor, Read};

use onediff_model::Limits;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;
use zip::ZipArchive;

use crate::error::{Result, damaged};

pub(crate) struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// By name, in small letters.
    entries: FxHashMap<String, usize>,
    digests: FxHashMap<String, u128>,
    limits: Limits,
    /// Many sheets may name one part, so what is unpacked is counted each time.
    unpacked: Vec<u64>,
    packed_bytes: usize,
}

impl<'a> Archive<'a> {
    pub fn open(bytes: &'a [u8], limits: &Limits) -> Result<Self> {
        let zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let mut entries = FxHashMap::default();
        for (index, name) in zip.file_names().enumerate() {
            entries.insert(name.map_err(damaged)?.replace('\\', "/").to_lowercase(), index);
        }
        Ok(Archive {
            zip,
            entries,
            digests: FxHashMap::default(),
            limits: *limits,
            unpacked: Vec::new(),
            packed_bytes: bytes.len(),
        })
    }

    pub fn contains(&self, name: &str) -> bool {
        self.entries.contains_key(&name.to_lowercase())
    }

    /// In small letters, and in order.
    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<String> = self.entries.keys().cloned().collect();
        names.sort();
        names
    }

    fn bytes(&mut self, name: &str) -> Result<Vec<u8>> {
        let index = self.entries.get(&name.to_lowercase());
        let file = self.zip.by_index(*index.ok_or_else(|| damaged("a part is missing"))?);
        let file = file.map_err(damaged)?;
        let size = file.size();
        self.unpacked.push(size);
        self.limits.check_archive(self.packed_bytes, &self.unpacked)?;
        let mut bytes = Vec::new();
        file.take(size + 1).read_to_end(&mut bytes).map_err(damaged)?;
        if bytes.len() as u64 > size {
            return Err(damaged("a part is larger than the archive says"));
        }
        Ok(bytes)
    }

    pub fn text(&mut self, name: &str) -> Result<String> {
        let bytes = self.bytes(name)?;
        match encoding_rs::UTF_8.decode(&bytes) {
            (text, _, false) => Ok(text.into_owned()),
            _ => Err(damaged("a part is not text")),
        }
    }

    /// Of a part's bytes, or of the address if it is in another file.
    pub fn digest(&mut self, name: &str) -> Result<u128> {
        if !self.contains(name) {
            return Ok(xxh3_128(name.as_bytes()));
        } else if !self.digests.contains_key(name) {
            let digest = xxh3_128(&self.bytes(name)?);
            self.digests.insert(name.to_owned(), digest);
        }
        Ok(self.digests[name])
    }
}
