//! What a batch keeps of each finished pair, so that a rerun can skip it.

use std::path::{Path, PathBuf};

use onediff_compare::Deviation;
use serde::{Deserialize, Serialize};

use super::entry::Tally;
use crate::files::sha256;
use crate::{Error, Files};

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    /// A digest of the inputs, the options and onediff's version.
    pub fingerprint: String,
    pub tally: Tally,
    /// Those of its redlines.
    pub extensions: Vec<String>,
    /// The SHA-256 of each redline. A record without them cannot show that its redlines are whole.
    #[serde(default)]
    pub digests: Vec<String>,
    /// Whether an input needed a password. Warnings may quote it.
    #[serde(default)]
    pub is_confidential: bool,
    /// What the file has in place of the template's words, if it was held against one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deviations: Option<Vec<Deviation>>,
}

pub(super) fn folder(out: &Path) -> PathBuf {
    out.join(".onediff")
}

impl Record {
    /// Each pair has a file of its own, so a run that is cut short loses only the pairs in hand.
    pub fn path(out: &Path, stem: &str) -> PathBuf {
        folder(out).join(format!("{}.json", &sha256(stem.as_bytes())[..32]))
    }

    /// A record that cannot be read is as good as none.
    pub fn read(path: &Path) -> Option<Record> {
        let record: Record = serde_json::from_slice(&Files::read(path).ok()?).ok()?;
        record
            .extensions
            .iter()
            .all(|own| own.bytes().all(|byte| byte.is_ascii_lowercase()))
            .then_some(record)
    }

    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let mut files = Files::default();
        let json = serde_json::to_vec(self).expect("plain data with string keys is valid JSON");
        files.stage_as(path, &json, self.is_confidential)?;
        files.commit()
    }
}
