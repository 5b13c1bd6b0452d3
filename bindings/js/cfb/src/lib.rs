//! On WebAssembly, cfb takes the times of `web-time`, and msoffice-crypto gives it those of `std`.
//! This stands between them.

use std::io::{Read, Result, Seek, Write};
use std::ops::{Deref, DerefMut};
use std::time::SystemTime;

pub use real::{Entry, Stream, Version};

pub struct CompoundFile<F>(real::CompoundFile<F>);

impl<F> CompoundFile<F> {
    pub fn into_inner(self) -> F {
        self.0.into_inner()
    }
}

impl<F: Read + Seek> CompoundFile<F> {
    pub fn open(file: F) -> Result<Self> {
        real::CompoundFile::open(file).map(CompoundFile)
    }
}

/// `web-time` has no time before 1970, so every entry gets that one.
impl<F: Read + Write + Seek> CompoundFile<F> {
    pub fn create_with_version(version: Version, file: F) -> Result<Self> {
        real::CompoundFile::create_with_version(version, file).map(CompoundFile)
    }

    pub fn set_created_time(&mut self, path: &str, _: SystemTime) -> Result<()> {
        self.0.set_created_time(path, web_time::UNIX_EPOCH)
    }

    pub fn set_modified_time(&mut self, path: &str, _: SystemTime) -> Result<()> {
        self.0.set_modified_time(path, web_time::UNIX_EPOCH)
    }
}

impl<F> Deref for CompoundFile<F> {
    type Target = real::CompoundFile<F>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<F> DerefMut for CompoundFile<F> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}
