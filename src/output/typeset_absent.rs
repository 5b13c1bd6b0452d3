//! A build without the `typeset` feature only marks pages.

use onediff_compare::{Chain, Combination, Comparison};
use onediff_pdf::MarkOptions;

use super::{Drawn, OutputOptions};
use crate::{Error, ErrorKind};

pub(super) fn blackline(_: &Comparison, _: &OutputOptions) -> Result<Drawn, Error> {
    let message = "this build cannot set text as a PDF; build it with the feature `typeset`";
    Err(Error::new(ErrorKind::Usage, message))
}

pub(super) use blackline as summary;

pub(super) fn combination(
    _: &Combination,
    all: &Comparison,
    options: &OutputOptions,
) -> Result<Drawn, Error> {
    blackline(all, options)
}

pub(super) fn chain(chain: &Chain, options: &OutputOptions) -> Result<Drawn, Error> {
    blackline(chain.net(), options)
}

pub(super) fn equip(_: &mut MarkOptions, _: &Comparison) {}
