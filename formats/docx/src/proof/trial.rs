//! Resolves a redline in one way, and holds the result against a Word file or a text.

use onediff_model::{Document, MARK, NodeKind};

use super::flaw::{Aspect, Flaw, Target, place_at, place_in};
use super::labels::first_misnumbered;
use super::prover::find_flaws;
use crate::error::{Error, Result};
use crate::package::Package;
use crate::read::read_resolved;
use crate::resolve::{Verdict, resolve_package};
use crate::source::{Source, WordFile};

pub(crate) struct Trial<'a> {
    resolved: Package,
    host: &'a Source,
    target: Target,
}

impl<'a> Trial<'a> {
    pub fn new(
        redline: &Package,
        host: &'a Source,
        target: Target,
        accepts: Verdict<'_>,
    ) -> Result<Self> {
        let mut resolved = redline.clone();
        resolve_package(&mut resolved, accepts).map_err(|error| blame(host, error))?;
        Ok(Trial { resolved, host, target })
    }

    pub fn against_file(&self, expected: WordFile<'_>) -> Result<Vec<Flaw>> {
        let (document, source) = self.read()?;
        let got = WordFile { document: &document, source: &source };
        let is_host = expected.source.id() == self.host.id();
        let mut flaws = find_flaws(got, expected, self.target, is_host);
        if expected.source.beside_text != self.host.beside_text {
            let place = "beside the text".to_owned();
            flaws.push(Flaw { target: self.target, offset: 0, aspect: Aspect::Embedded, place });
        }
        Ok(flaws)
    }

    /// For a version that is no Word file, `expected` is the body's text with the edits made. Only
    /// letters and digits count. `version` is that version itself, if its numbers must come out too.
    pub fn against_text(&self, expected: &str, version: Option<&Document>) -> Result<Vec<Flaw>> {
        let (document, source) = self.read()?;
        let printed = source.stories[0].tokens.iter().flat_map(|token| {
            let characters = document.text()[token.span()].char_indices();
            characters.map(|(at, c)| (token.start.get() + at, c))
        });
        let mut got = printed.filter(|(_, c)| c.is_alphanumeric());
        let mut wanted = expected.char_indices().filter(|(_, c)| c.is_alphanumeric());
        let (wrong, missed) = loop {
            match (got.next(), wanted.next()) {
                (None, None) => return Ok(Vec::from_iter(self.misnumbering(&document, version))),
                (Some((_, a)), Some((_, b))) if a == b => {}
                difference => break difference,
            }
        };
        let offset = wrong.map_or(document.text().len(), |(at, _)| at);
        // The result is not quoted, since it may show words that the host hides.
        let before = &expected[..missed.map_or(expected.len(), |(at, _)| at)];
        let paragraph = before.rfind(MARK).map_or(0, |mark| mark + MARK.len_utf8());
        let place = place_in(NodeKind::Body, &expected[paragraph..]);
        Ok(vec![Flaw { target: self.target, offset, aspect: Aspect::Wording, place }])
    }

    fn misnumbering(&self, got: &Document, version: Option<&Document>) -> Option<Flaw> {
        let offset = first_misnumbered(got, version?)?;
        let place = place_at(version?, offset);
        Some(Flaw { target: self.target, offset, aspect: Aspect::Label, place })
    }

    fn read(&self) -> Result<(Document, Source)> {
        read_resolved(self.resolved.clone(), self.host).map_err(|error| blame(self.host, error))
    }
}

/// The `error` is the redline's, unless a part of the host that reading had no need of was damaged
/// all along.
fn blame(host: &Source, error: Error) -> Error {
    match resolve_package(&mut host.package.clone(), &|_| Some(true)) {
        Ok(()) => Error::Proof { detail: error.to_string(), source: Some(error.into()) },
        Err(damage) => damage,
    }
}
