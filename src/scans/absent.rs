//! What becomes of scans in a build without the `ocr` feature: they stay unread.

use onediff_compare::Comparison;
use onediff_model::Pair;

use crate::{Error, Input, Options};

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings;

pub(crate) fn recognise(input: Input, _: &str, options: &Options) -> Result<Input, Error> {
    recognise_alone(input, options)
}

pub(crate) fn recognise_alone(input: Input, _: &Options) -> Result<Input, Error> {
    input.check_text()?;
    Ok(input)
}

pub(crate) fn compare(
    inputs: &mut Pair<Input>,
    _: &Options,
    compare: impl Fn(&Pair<Input>) -> Result<Comparison, Error>,
) -> Result<Comparison, Error> {
    compare(inputs)
}
