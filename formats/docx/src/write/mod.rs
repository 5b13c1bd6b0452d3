//! Splices tracked changes into the host file's own markup.
//!
//! [`plan`] lays each pair of stories into one order, [`story`] writes it, [`import`] brings over what only the
//! other file has, and [`crate::proof`] checks the result.

mod annotations;
mod chained;
mod combined;
mod import;
mod inline;
mod interleave;
mod lists;
mod merge;
mod notes;
mod overlay;
mod parts;
mod plain;
mod plan;
mod properties;
mod remarks;
mod revision;
mod sections;
mod settings;
mod settle;
mod shapes;
mod story;
mod styles;

use onediff_compare::{Chain, Combination, Comparison};
use onediff_model::{Document, Pair, Side, Warning, WarningKind};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::clean::{Removed, remove_traces, without_unseen};
use crate::error::{Error, Result};
use crate::package::Package;
use crate::proof::{self, Flaw, Trial};
use crate::read::read_package;
use crate::source::Source;
use crate::xml::{Element, Tag};
use crate::{RedlineOptions, Revisions};
use chained::Steps;
use combined::Combined;
use plan::{Host, Plan, Stories, TwoWay};
pub(crate) use properties::{Borrowed, TABLE_GROUPS};

/// A revision has a bit for each of its authors.
const MOST_AUTHORS: usize = u32::BITS as usize;

/// A document with the Word file that it was read from.
#[derive(Clone, Copy)]
pub(crate) struct File<'a> {
    pub document: &'a Document,
    pub source: &'a Source,
}

/// The host as a clean redline takes it. What its pages show has the same offsets as before.
fn cleaned(host: Option<&Source>, options: &RedlineOptions) -> Result<Option<Source>> {
    let Some(source) = host.filter(|_| options.clean) else { return Ok(None) };
    let package = without_unseen(source, &mut Removed::default())?;
    Ok(Some(read_package(package, Revisions::Accept)?.1))
}

pub(crate) fn redline(
    comparison: &Comparison,
    sources: Pair<Option<&Source>>,
    options: &RedlineOptions,
) -> Result<(Vec<u8>, Vec<Warning>)> {
    two_way(comparison, sources, options, None)
}

pub(crate) fn chained(
    chain: &Chain,
    sources: &[Option<&Source>],
    options: &RedlineOptions,
) -> Result<(Vec<u8>, Vec<Warning>)> {
    if chain.steps().len() > MOST_AUTHORS {
        return Err(Error::TooManyAuthors(MOST_AUTHORS));
    }
    let ends =
        Pair::new(0, chain.steps().len()).map(|version| sources.get(version).copied().flatten());
    two_way(chain.net(), ends, options, Some(&Steps::new(chain, sources)))
}

fn two_way(
    comparison: &Comparison,
    sources: Pair<Option<&Source>>,
    options: &RedlineOptions,
    steps: Option<&Steps<'_>>,
) -> Result<(Vec<u8>, Vec<Warning>)> {
    let authors =
        steps.map_or(std::slice::from_ref(&options.author), |steps| &steps.chain.versions()[1..]);
    let mut files = Pair::from_fn(|side| {
        sources[side].map(|source| File { document: comparison.document(side), source })
    });
    let host = [options.host, options.host.other()].into_iter().find(|&side| files[side].is_some());
    let (host, is_plain) = (host.unwrap_or(options.host), host.is_none());
    let clean_host = cleaned(sources[host], options)?;
    let made;
    let own = match files[host] {
        Some(file) => {
            *files[host].insert(File { source: clean_host.as_ref().unwrap_or(file.source), ..file })
        }
        None => {
            made = plain::word_file(comparison.document(host), options.clean)?;
            *files[host].insert(File { document: &made.0, source: &made.1 })
        }
    };
    let hosting = Host { side: host, file: own, is_plain, is_clean: options.clean };
    let attempt = |coarse: &[Flaw]| -> Result<(Vec<u8>, Vec<Flaw>, Vec<Warning>)> {
        let plan = TwoWay::new(comparison, hosting, files[host.other()], coarse, steps);
        let Written { package, bytes, lost, .. } =
            write(&plan, host, own.source, authors, options)?;
        let check = |side: Side| {
            let trial = Trial {
                redline: &package,
                host: own.source,
                side,
                accepts: &|_| side == Side::New,
            };
            match files[side] {
                Some(file) => trial.against_file(file),
                None => trial.against_text(&plan.merged(Stories::BODY).text(side)),
            }
        };
        let (old, new) = rayon::join(|| check(Side::Old), || check(Side::New));
        Ok((bytes, [old?, new?].concat(), [plan.warnings(), lost].concat()))
    };
    let in_wording = |flaws: &[Flaw]| flaws.iter().filter(|flaw| flaw.is_in_wording()).count();
    let (mut bytes, mut flaws, mut warnings) = attempt(&[])?;
    if in_wording(&flaws) > 0 {
        let second = attempt(&flaws)?;
        if in_wording(&second.1) < in_wording(&flaws) {
            let coarse = proof::coarse_warning(&flaws);
            (bytes, flaws, warnings) = second;
            warnings.extend(coarse);
        }
    }
    if let Some(flaw) = flaws.iter().find(|flaw| flaw.side == host && flaw.is_in_wording()) {
        return Err(Error::Proof(flaw.to_string()));
    }
    warnings.extend(proof::warnings(&flaws, None));
    Ok((bytes, warnings))
}

pub(crate) fn combined(
    combination: &Combination,
    original: Option<&Source>,
    copies: &[Option<&Source>],
    options: &RedlineOptions,
) -> Result<(Vec<u8>, Vec<Warning>)> {
    let names = combination.reviewers();
    if names.len() > MOST_AUTHORS {
        return Err(Error::TooManyAuthors(MOST_AUTHORS));
    }
    let clean_host = cleaned(original, options)?;
    let made;
    let own = match clean_host.as_ref().or(original) {
        Some(source) => File { document: combination.original(), source },
        None => {
            made = plain::word_file(combination.original(), options.clean)?;
            File { document: &made.0, source: &made.1 }
        }
    };
    let copy = |reviewer: usize| {
        let document = combination.comparison(reviewer).document(Side::New);
        original
            .and(copies.get(reviewer).copied().flatten())
            .map(|source| File { document, source })
    };
    let copies: Vec<_> = (0..names.len()).map(copy).collect();
    let host =
        Host { side: Side::Old, file: own, is_plain: original.is_none(), is_clean: options.clean };
    let plan = Combined::new(combination, host, &copies);
    let Written { package, bytes, authors, lost } =
        write(&plan, Side::Old, own.source, names, options)?;
    let check = |reviewer: Option<usize>| {
        let accepts = |revision: Element<'_>| {
            let made_by = revision.number("w:id").and_then(|id| authors.get(&(id as u64)));
            made_by.zip(reviewer).is_some_and(|(authors, reviewer)| authors >> reviewer & 1 == 1)
        };
        let side = if reviewer.is_some() { Side::New } else { Side::Old };
        let trial = Trial { redline: &package, host: own.source, side, accepts: &accepts };
        match reviewer.map_or(Ok(own), |reviewer| copies[reviewer].ok_or(reviewer)) {
            Ok(file) => trial.against_file(file),
            Err(reviewer) => trial.against_text(&plan.text_of(reviewer)),
        }
    };
    let trials = (0..=names.len()).into_par_iter().map(|trial| check(trial.checked_sub(1)));
    let flaws = trials.collect::<Result<Vec<_>>>()?;
    if let Some(flaw) = flaws[0].iter().find(|flaw| flaw.is_in_wording()) {
        return Err(Error::Proof(flaw.to_string()));
    }
    let mut warnings = [plan.warnings(), lost, proof::warnings(&flaws[0], None)].concat();
    names
        .iter()
        .zip(&flaws[1..])
        .for_each(|(name, flaws)| warnings.extend(proof::warnings(flaws, Some(name))));
    Ok((bytes, warnings))
}

/// The state of one redline while it is written.
struct Writer<'a> {
    plan: &'a dyn Plan<'a>,
    host: Side,
    /// The host's file.
    source: &'a Source,
    package: Package,
    stamps: revision::Stamps,
    /// The part being written; the main part, unless [`Writer::in_part`] has swapped it out.
    part: parts::OpenPart,
    catalog: parts::Catalog<'a>,
    imports: import::Imports,
    annotations: annotations::Annotations<'a>,
    lists: lists::Lists<'a>,
    styles: styles::ImportedStyles,
    notes: [notes::Notes<'a>; 2],
    sections: sections::Sections<'a>,
    story_count: usize,
    /// What could not be carried.
    lost: Vec<Warning>,
}

/// The host's package with a plan's revisions in it.
struct Written {
    package: Package,
    /// The same as a file, and cleaned if that was asked for.
    bytes: Vec<u8>,
    /// Those of each revision, by its id.
    authors: FxHashMap<u64, u32>,
    lost: Vec<Warning>,
}

fn write<'a>(
    plan: &'a dyn Plan<'a>,
    host: Side,
    source: &'a Source,
    authors: &[String],
    options: &RedlineOptions,
) -> Result<Written> {
    let (credits, files): (Vec<_>, Vec<File>) = plan.other_files().into_iter().unzip();
    let others: Vec<&Source> = files.iter().map(|file| file.source).collect();
    let credited: Vec<_> = credits.into_iter().zip(others.iter().copied()).collect();
    let mut stamps = revision::Stamps::new(source, authors, options.date.as_deref());
    let mut writer = Writer {
        plan,
        host,
        source,
        package: source.package.clone(),
        part: parts::OpenPart::of(&source.parts[0]),
        catalog: parts::Catalog::new(source, &others),
        imports: import::Imports::new(&files, options.clean),
        annotations: annotations::Annotations::new(source, &files, plan.comments(), &mut stamps),
        lists: lists::Lists::new(source, host, &others, &plan.paired()),
        styles: styles::ImportedStyles::default(),
        notes: notes::Notes::of(source),
        sections: sections::Sections::default(),
        story_count: 0,
        lost: Vec::new(),
        stamps,
    };
    writer.plan_sections()?;
    let root = source.parts[0].xml.root();
    let mut content = String::with_capacity(root.markup().len() * 3 / 2);
    for child in root.children() {
        if child.index != source.stories[0].element {
            content.push_str(child.markup());
            continue;
        }
        child.open(&mut content);
        writer.story(Stories::BODY, &mut content)?;
        writer.next_section(child.child(Tag::Section).is_some(), &mut content)?;
        child.close(&mut content);
    }
    writer.write_headers_and_footers()?;
    writer.write_notes()?;
    writer.write_comments()?;
    writer.write_styles(&credited)?;
    writer.write_lists()?;
    let authors = std::mem::take(&mut writer.stamps.authors);
    let mut lost = std::mem::take(&mut writer.lost);
    lost.extend(settings::unlock(&mut writer.package)?);
    let (package, mut bytes) = writer.finish(root, &content)?;
    // Settling the host's own revisions may have left their pictures and links behind.
    if options.clean || source.has_revisions {
        let mut tidied = package.clone();
        if options.clean {
            remove_traces(&mut tidied, &mut Removed::default())?
        } else {
            tidied.prune()?
        }
        bytes = tidied.save()?;
    }
    Ok(Written { package, bytes, authors, lost })
}

impl Writer<'_> {
    fn story(&mut self, stories: Stories, out: &mut String) -> Result<()> {
        let merged = self.plan.merged(stories);
        story::StoryWriter::write(self, &merged, out)
    }

    fn warn(&mut self, kind: WarningKind, message: impl Into<String>) {
        let warning = Warning::of(kind, message);
        if !self.lost.contains(&warning) {
            self.lost.push(warning);
        }
    }

    fn is_own(&self, source: &Source) -> bool {
        std::ptr::eq(self.source, source)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use onediff_compare::{Settings, compare};
    use onediff_model::{Builder, Formatting, NodeKind, Structure};

    use super::*;

    /// Two paragraphs around a table of one row, with `word` in the first paragraph and the first cell.
    fn file(word: &str) -> (Arc<Document>, Source) {
        let mut builder = Builder::new(Structure::Stated, Formatting::None);
        builder.paragraph(&format!("The goods travel by {word} to the depot."));
        builder.open(NodeKind::Table, Default::default());
        builder.open(NodeKind::Row, Default::default());
        for text in [&format!("Carriage by {word} is included"), "Yes"] {
            builder.open_cell(1, Default::default());
            builder.paragraph(text);
            builder.close();
        }
        (0..2).for_each(|_| builder.close());
        builder.paragraph("This stays.");
        plain::word_file(&builder.finish(), false)
            .map(|(document, source)| (Arc::new(document), source))
            .unwrap()
    }

    #[test]
    fn the_proof_finds_wrong_text_and_those_places_can_be_replaced_whole() {
        let read = Pair::new("road", "rail").map(file);
        let comparison =
            compare(read.as_ref().map(|(document, _)| document.clone()), &Settings::default());
        let files = read.as_ref().map(|(document, source)| File { document, source });
        let written = |coarse: &[Flaw]| {
            let host = Host { side: Side::New, file: files.new, is_plain: false, is_clean: false };
            let plan = TwoWay::new(&comparison, host, Some(files.old), coarse, None);
            write(
                &plan,
                Side::New,
                files.new.source,
                &["Legal".to_owned()],
                &RedlineOptions::default(),
            )
            .unwrap()
            .package
        };
        let flaws = |redline: &Package, accept: bool, side: Side| {
            Trial { redline, host: files.new.source, side, accepts: &|_| accept }
                .against_file(files[side])
                .unwrap()
        };

        // Accepting where it should reject leaves the new word in both places.
        let found = flaws(&written(&[]), true, Side::Old);
        assert!(found.len() == 2 && found.iter().all(Flaw::is_in_wording), "{found:?}");

        let coarse = written(&found);
        assert!(
            flaws(&coarse, false, Side::Old).is_empty()
                && flaws(&coarse, true, Side::New).is_empty()
        );
        let xml = coarse.xml("word/document.xml").unwrap().unwrap();
        let deleted = xml
            .root()
            .subtree()
            .filter(|found| found.tag() == Tag::DeletedText)
            .map(Element::inner);
        assert_eq!(
            deleted.collect::<String>(),
            ["The goods travel by road to the depot.", "Carriage by road is included", "Yes"]
                .concat()
        );
    }
}
