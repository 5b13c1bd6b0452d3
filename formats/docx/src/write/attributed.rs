//! A proved redline whose revisions can be accepted or rejected by what they stand for.

use onediff_compare::{Bonds, Cause};
use onediff_model::{Limits, Warning};
use rustc_hash::FxHashMap;

use super::notice::add_notice;
use crate::error::Result;
use crate::package::Package;
use crate::resolve::settle_by;
use crate::xml::Element;

/// A proved redline, with the cause of each of its revisions.
pub struct Attributed {
    /// The file.
    pub bytes: Vec<u8>,
    /// What could not be carried into it.
    pub warnings: Vec<Warning>,
    /// What cannot be decided apart.
    pub bonds: Bonds,
    /// By the `w:id` of each revision.
    pub causes: FxHashMap<u64, Cause>,
    /// Those under which its host was read.
    pub limits: Limits,
}

impl Attributed {
    /// The file with each revision accepted, rejected, or with no verdict left as it is. A `notice`
    /// becomes a comment at its start.
    pub fn settled(
        &self,
        verdict: impl Fn(Cause) -> Option<bool>,
        notice: Option<&str>,
    ) -> Result<Vec<u8>> {
        let mut package = Package::open(self.bytes.clone().into(), &self.limits)?;
        let of_revision = |revision: Element<'_>| {
            let cause = revision.number("w:id").and_then(|id| self.causes.get(&(id as u64)));
            verdict(cause.copied().unwrap_or(Cause::OTHER))
        };
        settle_by(&mut package, &of_revision, true)?;
        if let Some(text) = notice {
            add_notice(&mut package, text)?;
        }
        package.save()
    }
}
