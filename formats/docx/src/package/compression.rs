//! Inflates and deflates the entries of an archive. A Word file has dozens of small ones, for which
//! setting up the library's tables takes longer than using them.

use std::cell::RefCell;

use flate2::{Crc, Decompress, FlushDecompress, Status};
use zip::write::{PreparedZipFile, SimpleFileOptions};
use zip::{CompressionMethod, DateTime};

use crate::error::{Error, Result};

/// The fastest level, at which markup still shrinks well.
const DEFLATE_LEVEL: i64 = 1;
/// A part of fewer bytes, such as a list of relationships, is stored as it is.
const WORTH_DEFLATING: usize = 4096;

/// A part as the archive holds it.
pub(crate) type Compressed = PreparedZipFile;

pub(crate) fn compressed(name: &str, bytes: &[u8]) -> Result<Compressed> {
    let options = SimpleFileOptions::default().last_modified_time(DateTime::default());
    let options = if bytes.len() < WORTH_DEFLATING {
        options.compression_method(CompressionMethod::Stored)
    } else {
        options
            .compression_method(CompressionMethod::Deflated)
            .compression_level(Some(DEFLATE_LEVEL))
    };
    PreparedZipFile::from_data(name, options, bytes).map_err(Error::damaged_by)
}

/// None unless `deflated` gives exactly `size` bytes with this checksum. No more than that is ever
/// made.
pub(super) fn inflated(deflated: &[u8], size: usize, checksum: u32) -> Option<Vec<u8>> {
    thread_local! {
        static INFLATER: RefCell<Decompress> = RefCell::new(Decompress::new(false));
    }
    let mut bytes = Vec::with_capacity(size);
    let status = INFLATER.with_borrow_mut(|inflater| {
        inflater.reset(false);
        inflater.decompress_vec(deflated, &mut bytes, FlushDecompress::Finish)
    });
    let mut sum = Crc::new();
    sum.update(&bytes);
    (status.ok()? == Status::StreamEnd && bytes.len() == size && sum.sum() == checksum)
        .then_some(bytes)
}
