//! Accepts, rejects or cleans one Word file, and the Word files that it embeds as part of its text.

use std::sync::Arc;

use onediff_model::{Limit, Limits};

use crate::clean::{Removed, remove_traces, without_unseen};
use crate::error::{Error, Result};
use crate::opening::{Chunk, chunks, open_package};
use crate::options::Revisions;
use crate::own_markup;
use crate::package::{FileKind, Package};
use crate::read::read_package;
use crate::resolve::{Verdict, count_revisions, settle_by};
use crate::xml::Element;

/// Embedded documents within each other. A program that assembles a contract needs two or three.
const MOST_NESTED: usize = 8;

/// A Word file that is being rewritten by itself.
#[derive(Clone)]
pub struct Rewriter(Package);

impl Rewriter {
    /// Opens a file that is not encrypted.
    pub fn open(bytes: Vec<u8>, limits: &Limits) -> Result<Rewriter> {
        open_package(Arc::new(bytes), limits).map(Rewriter)
    }

    /// Accepts or rejects every tracked change.
    pub fn resolve(&mut self, accept: bool) -> Result<()> {
        settle(&mut self.0, &|_| Some(accept), !accept, 0).map(drop)
    }

    /// The names under which changes are tracked.
    pub fn authors(&self) -> Result<Vec<String>> {
        let mut names = own_markup::authors(&self.0)?;
        for inner in embedded(&self.0, 0)? {
            names.extend(own_markup::authors(&inner)?);
        }
        names.sort();
        names.dedup();
        Ok(names)
    }

    /// Whether a Word file that it embeds has tracked changes.
    pub fn has_embedded_revisions(&self) -> Result<bool> {
        let counts = embedded(&self.0, 0)?.iter().map(count_revisions).sum::<Result<usize>>();
        Ok(counts? > 0)
    }

    /// Accepts or rejects the tracked changes of some authors, and leaves the others.
    pub fn resolve_authors(&mut self, authors: &[String], accept: bool) -> Result<()> {
        let verdict = |revision: Element<'_>| {
            let author = revision.attribute("w:author")?;
            authors.iter().any(|own| *own == author).then_some(accept)
        };
        settle(&mut self.0, &verdict, !accept, 0).map(drop)
    }

    /// Accepts every tracked change, and removes what no page shows.
    pub fn clean(&mut self) -> Result<Removed> {
        let mut removed = Removed::default();
        clean(&mut self.0, &mut removed, 0)?;
        Ok(removed)
    }

    /// Makes the file one of this kind. Says whether it lost macros by that.
    pub fn set_kind(&mut self, kind: FileKind) -> Result<bool> {
        self.0.set_kind(kind)
    }

    /// The file's bytes.
    pub fn save(&self) -> Result<Vec<u8>> {
        self.0.save()
    }
}

/// Says whether there was anything to settle.
fn settle(
    package: &mut Package,
    verdict: Verdict<'_>,
    may_reject: bool,
    depth: usize,
) -> Result<bool> {
    let mut has_revisions = count_revisions(package)? > 0;
    settle_by(package, verdict, may_reject)?;
    for chunk in chunks(package)? {
        if let Some(mut inner) = opened(&chunk, depth)?
            && settle(&mut inner, verdict, may_reject, depth + 1)?
        {
            replace(package, &chunk, &inner)?;
            has_revisions = true;
        }
    }
    Ok(has_revisions)
}

fn clean(package: &mut Package, removed: &mut Removed, depth: usize) -> Result<()> {
    package.make_transitional()?;
    removed.tracked_changes += count_revisions(package)?;
    settle_by(package, &|_| Some(true), false)?;
    let (_, source) = read_package(package.clone(), Revisions::Accept)?;
    *package = without_unseen(&source, removed)?;
    remove_traces(package, removed)?;
    for chunk in chunks(package)? {
        match opened(&chunk, depth)? {
            Some(mut inner) => {
                clean(&mut inner, removed, depth + 1)?;
                replace(package, &chunk, &inner)?;
            }
            None if chunk.is_plain_text() => {}
            None => return Err(Error::NotCleaned(chunk.part)),
        }
    }
    Ok(())
}

/// The Word files that a package embeds, and those within them.
fn embedded(package: &Package, depth: usize) -> Result<Vec<Package>> {
    let mut all = Vec::new();
    for chunk in chunks(package)? {
        if let Some(inner) = opened(&chunk, depth)? {
            all.extend(embedded(&inner, depth + 1)?);
            all.push(inner);
        }
    }
    Ok(all)
}

/// None for one that is no Word file.
fn opened(chunk: &Chunk, depth: usize) -> Result<Option<Package>> {
    Limit::Fixed.check(depth + 1, MOST_NESTED, "embedded documents within each other")?;
    chunk.package()
}

/// It is written as an archive, even where it was "Word XML".
fn replace(package: &mut Package, chunk: &Chunk, inner: &Package) -> Result<()> {
    package.put_bytes(&chunk.part, inner.save()?);
    if !chunk.is_archive() {
        let stated = (chunk.part.clone(), FileKind::Document.content_type().to_owned());
        package.set_content_types(&[stated])?;
    }
    Ok(())
}
