//! A build without the `layout` feature has no pages for a Word file.

pub(crate) const IS_AVAILABLE: bool = false;

pub(crate) fn pages(_: &[u8]) -> Result<Vec<u8>, String> {
    Err("this build lacks the feature `layout`".to_owned())
}
