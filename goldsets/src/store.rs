//! A folder of files under a manifest, whose own hash names the set.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::GoldPair;

/// The SHA-256 of `bytes`, in hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A bar on standard error, if that is a terminal.
pub fn progress(length: usize, doing: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(length as u64).with_style(style).with_message(doing)
}

/// What a folder holds.
#[derive(Debug, Serialize, Deserialize)]
pub struct Manifest {
    /// The ids of its pairs.
    pub pairs: Vec<String>,
    /// How many there are of each language and type of edit.
    pub counts: BTreeMap<String, usize>,
    files: BTreeMap<String, String>,
    /// The hash of the manifest itself.
    #[serde(skip)]
    pub hash: String,
    #[serde(skip)]
    folder: PathBuf,
}

fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).with_context(|| {
        format!("{} cannot be read; make the set with onediff-goldsets", path.display())
    })
}

impl Manifest {
    /// Reads a folder's manifest, and checks every file against it.
    pub fn check(folder: &Path) -> Result<Manifest> {
        let check = |name: &str, hash: &str| {
            let path = folder.join(name);
            ensure!(
                sha256(&read(&path)?) == hash,
                "{} is not as it was generated; make the set again",
                path.display()
            );
            Ok(())
        };
        let hash = String::from_utf8(read(&folder.join("manifest.sha256"))?)?.trim().to_owned();
        check("manifest.json", &hash)?;
        let manifest: Manifest = serde_json::from_slice(&read(&folder.join("manifest.json"))?)?;
        manifest.files.par_iter().try_for_each(|(name, hash)| check(name, hash))?;
        Ok(Manifest { hash, folder: folder.to_owned(), ..manifest })
    }

    /// One of its JSON files.
    pub fn json<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        Ok(serde_json::from_slice(&read(&self.folder.join(name))?)?)
    }

    /// One pair of a generated set.
    pub fn pair(&self, id: &str) -> Result<GoldPair> {
        Ok(GoldPair {
            nodes: self.json(&format!("pairs/{id}.docs.json"))?,
            labels: self.json(&format!("pairs/{id}.labels.json"))?,
        })
    }
}

pub(crate) struct Store {
    folder: PathBuf,
    files: Mutex<BTreeMap<String, String>>,
}

impl Store {
    pub fn create(folder: &Path) -> Result<Store> {
        std::fs::create_dir_all(folder)
            .with_context(|| format!("{} cannot be made; check the path", folder.display()))?;
        Ok(Store { folder: folder.to_owned(), files: Mutex::default() })
    }

    pub fn put(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.folder.join(name);
        let written = std::fs::create_dir_all(path.parent().unwrap_or(&self.folder))
            .and_then(|()| std::fs::write(&path, bytes));
        self.files
            .lock()
            .unwrap_or_else(|poisoned| poisoned.into_inner())
            .insert(name.to_owned(), sha256(bytes));
        written.with_context(|| format!("{} cannot be written; check the folder", path.display()))
    }

    pub fn put_json(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.put(name, &serde_json::to_vec(value)?)
    }

    /// Writes the manifest, and gives its hash.
    pub fn finish(mut self, pairs: Vec<String>, counts: BTreeMap<String, usize>) -> Result<String> {
        let files =
            std::mem::take(self.files.get_mut().unwrap_or_else(|poisoned| poisoned.into_inner()));
        let json = serde_json::to_vec_pretty(&Manifest {
            pairs,
            counts,
            files,
            hash: String::new(),
            folder: PathBuf::new(),
        })?;
        self.put("manifest.json", &json)?;
        self.put("manifest.sha256", format!("{}\n", sha256(&json)).as_bytes())?;
        Ok(sha256(&json))
    }
}
