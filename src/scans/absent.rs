//! What becomes of scans in a build without the `ocr` feature: they stay unread.

use onediff_compare::Comparison;
use onediff_model::Pair;

use crate::{Error, Input, Options};

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings;

pub(crate) fn as_pdf(_: &[u8], _: &Options) -> Result<Option<Vec<u8>>, Error> {
    Ok(None)
}

pub(crate) fn recognise(input: Input, _: &str, _: &Options) -> Result<Input, Error> {
    Ok(input)
}

pub(crate) fn compare(
    inputs: &mut Pair<Input>,
    _: &Options,
    compare: impl Fn(&Pair<Input>) -> Result<Comparison, Error>,
) -> Result<Comparison, Error> {
    compare(inputs)
}
