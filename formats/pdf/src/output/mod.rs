//! The file that marks are added to: an incremental update where the original is sound, a
//! fresh copy where not.

mod begin;
mod claims;
mod copy;
mod file;
mod keys;
mod resources;
mod seal;

pub(crate) use self::copy::Copier;
pub(crate) use self::file::Output;
pub use self::file::encrypt;
