//! The three kinds of redline. Each picks its host, its plan and the versions that it must resolve
//! to.

use onediff_compare::{Bonds, Causes, Chain, Combination, Comparison};
use onediff_model::{Document, Monitor, Pair, Side, Warning};

use rustc_hash::FxHashMap;

use super::attributed::Attributed;
use super::driver::{Attempt, Driver};
use super::plain_host::plain_word_file;
use super::plan::{
    Attribution, ChainCredits, Crediting, Host, MOST_AUTHORS, Reviewers, TwoVersions,
};
use crate::clean::{Removed, without_unseen};
use crate::error::{Error, Result};
use crate::options::{RedlineOptions, Revisions};
use crate::proof::Target;
use crate::read::read_package;
use crate::source::{Source, WordFile};

/// Writes a comparison as a Word file with tracked changes, and proves it before handing it over.
///
/// Each source must be the one that was read with that side's document. A side without one, such as
/// a PDF, takes the other's formatting; with neither, the text is set in a plain Word file.
pub fn redline(
    comparison: &Comparison,
    sources: Pair<Option<&Source>>,
    options: &RedlineOptions,
    monitor: &Monitor,
) -> Result<(Vec<u8>, Vec<Warning>)> {
    two_versions(comparison, sources, Crediting::OneAuthor, options, monitor).map(finished)
}

/// As [`redline`], with a revision of its own for each of the `causes`. Unless the file is to be
/// clean, each has the author and date under which the new file tracks it.
pub fn attributed(
    comparison: &Comparison,
    causes: &Causes,
    sources: Pair<Option<&Source>>,
    options: &RedlineOptions,
    monitor: &Monitor,
) -> Result<Attributed> {
    let mut attribution = Attribution::new(comparison, causes, !options.clean);
    attribution.frees_last_marks = options.is_interim;
    let written =
        two_versions(comparison, sources, Crediting::Causes(&attribution), options, monitor)?;
    let Attempt { bytes, warnings, credits, .. } = written;
    let causes: FxHashMap<_, _> =
        credits.into_iter().map(|(id, credit)| (id, credit.cause)).collect();
    let bonds = Bonds { written: causes.values().copied().collect(), ..attribution.into_bonds() };
    let limits =
        sources.old.or(sources.new).map(|source| source.package.limits).unwrap_or_default();
    Ok(Attributed { bytes, warnings, bonds, causes, limits })
}

fn finished(attempt: Attempt) -> (Vec<u8>, Vec<Warning>) {
    (attempt.bytes, attempt.warnings)
}

/// Writes the net change of a chain as tracked changes, with each step as an author and a comment
/// at each reversal.
///
/// `sources` has each version's source, where that version is a Word file. The author in `options`
/// is not used.
pub fn chained(
    chain: &Chain,
    sources: &[Option<&Source>],
    options: &RedlineOptions,
    monitor: &Monitor,
) -> Result<(Vec<u8>, Vec<Warning>)> {
    let last = chain.steps().len();
    if last > MOST_AUTHORS {
        return Err(Error::TooManyAuthors(MOST_AUTHORS));
    }
    let ends = Pair::new(0, last).map(|version| sources.get(version).copied().flatten());
    let credits = ChainCredits::new(chain, sources);
    two_versions(chain.net(), ends, Crediting::Steps(&credits), options, monitor).map(finished)
}

/// Writes several reviewers' edits into the original as tracked changes, with a comment at each
/// conflict.
///
/// `copies` has each reviewer's source, where that copy is a Word file. The author and host in
/// `options` are not used.
pub fn combined(
    combination: &Combination,
    original: Option<&Source>,
    copies: &[Option<&Source>],
    options: &RedlineOptions,
    monitor: &Monitor,
) -> Result<(Vec<u8>, Vec<Warning>)> {
    let authors = combination.reviewers();
    if authors.len() > MOST_AUTHORS {
        return Err(Error::TooManyAuthors(MOST_AUTHORS));
    }
    let host_file = HostFile::new(combination.original(), original, options.clean)?;
    let host = host_file.host(Side::Old, options.clean);
    let mut files = Vec::new();
    let mut targets = vec![(Target::Old, Some(host.file))];
    for reviewer in 0..authors.len() {
        let document = combination.comparison(reviewer).document(Side::New);
        // A plain host has no markup for that of a copy to be laid beside.
        let source = copies.get(reviewer).copied().flatten().filter(|_| !host.is_plain);
        let file = source.map(|source| WordFile { document, source });
        files.push(file);
        targets.push((Target::Reviewer(reviewer), file));
    }
    let driver = Driver { host, targets, authors, tracked: &[], options, monitor };
    driver
        .run(|coarse| driver.attempt(&Reviewers::new(combination, host, &files, coarse)))
        .map(finished)
}

fn two_versions<'a>(
    comparison: &'a Comparison,
    sources: Pair<Option<&'a Source>>,
    crediting: Crediting<'a>,
    options: &'a RedlineOptions,
    monitor: &Monitor,
) -> Result<Attempt> {
    let authors = match crediting {
        Crediting::Steps(credits) => &credits.chain.versions()[1..],
        _ => std::slice::from_ref(&options.author),
    };
    let mut choices = [options.host, options.host.other()].into_iter();
    let side = choices.find(|&side| sources[side].is_some()).unwrap_or(options.host);
    let host_file = HostFile::new(comparison.document(side), sources[side], options.clean)?;
    let shares_pictures = comparison.decided().is_some() && !options.clean;
    let host = Host { shares_pictures, ..host_file.host(side, options.clean) };
    let document = comparison.document(side.other());
    let other = sources[side.other()].map(|source| WordFile { document, source });
    let files = Pair::facing(side, Some(host.file), other);
    let targets = vec![(Target::Old, files.old), (Target::New, files.new)];
    let tracked = comparison.makers().map_or(&[][..], |makers| makers.tracked());
    let driver = Driver { host, targets, authors, tracked, options, monitor };
    driver
        .run(|coarse| driver.attempt(&TwoVersions::new(comparison, host, other, coarse, crediting)))
}

/// Holds what had to be made of a version before a redline can be written into it.
enum HostFile<'a> {
    AsRead(WordFile<'a>),
    /// Without what no page shows. What the pages do show has the same offsets as before.
    Cleaned(&'a Document, Box<Source>),
    /// Made from a version that is no Word file.
    Plain(Box<(Document, Source)>),
}

impl<'a> HostFile<'a> {
    fn new(document: &'a Document, source: Option<&'a Source>, is_clean: bool) -> Result<Self> {
        Ok(match source {
            Some(source) if is_clean => {
                let package = without_unseen(source, &mut Removed::default())?;
                let (_, cleaned) = read_package(package, Revisions::Accept)?;
                HostFile::Cleaned(document, Box::new(cleaned))
            }
            Some(source) => HostFile::AsRead(WordFile { document, source }),
            None => HostFile::Plain(Box::new(plain_word_file(document, is_clean)?)),
        })
    }

    fn host(&self, side: Side, is_clean: bool) -> Host<'_> {
        let file = match self {
            HostFile::AsRead(file) => *file,
            HostFile::Cleaned(document, source) => WordFile { document, source },
            HostFile::Plain(made) => WordFile { document: &made.0, source: &made.1 },
        };
        Host {
            side,
            file,
            is_plain: matches!(self, HostFile::Plain(_)),
            is_clean,
            shares_pictures: false,
        }
    }
}
