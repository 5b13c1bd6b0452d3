//! Splices tracked changes into the host file's own markup.
//!
//! [`plan`] lays each pair of stories into one order, [`story`] writes it, [`import`] brings over what only the
//! other file has, and [`crate::proof`] checks the result.

mod annotations;
mod import;
mod inline;
mod lists;
mod merge;
mod notes;
mod overlay;
mod parts;
mod plain;
mod plan;
mod properties;
mod revision;
mod sections;
mod settle;
mod shapes;
mod story;
mod styles;

use onediff_compare::{Comparison, Document, Pair, Side, Warning};

use crate::RedlineOptions;
use crate::error::{Error, Result};
use crate::package::Package;
use crate::proof::{self, Flaw};
use crate::source::Source;
use crate::xml::Tag;
use plan::{Plan, Stories, TwoWay};
pub(crate) use properties::Borrowed;

/// A document with the Word file that it was read from.
#[derive(Clone, Copy)]
pub(crate) struct File<'a> {
    pub document: &'a Document,
    pub source: &'a Source,
}

pub(crate) fn redline(
    comparison: &Comparison,
    sources: Pair<Option<&Source>>,
    options: &RedlineOptions,
) -> Result<(Vec<u8>, Vec<Warning>)> {
    let mut files = Pair::from_fn(|side| {
        sources[side].map(|source| File { document: comparison.document(side), source })
    });
    let host = [options.host, options.host.other()].into_iter().find(|&side| files[side].is_some());
    let (host, is_plain) = (host.unwrap_or(options.host), host.is_none());
    let made;
    let own = match files[host] {
        Some(file) => file,
        None => {
            made = plain::word_file(comparison.document(host))?;
            *files[host].insert(File { document: &made.0, source: &made.1 })
        }
    };
    let attempt = |coarse: &[Flaw]| -> Result<(Vec<u8>, Vec<Flaw>, Vec<Warning>)> {
        let plan = TwoWay::new(comparison, host, own, files[host.other()], is_plain, coarse);
        let package = write(&plan, host, own.source, &[&options.author], options.date.as_deref())?;
        let check = |side: Side| match files[side] {
            Some(file) => proof::against_file(&package, own.source, side, file),
            None => proof::against_text(&package, own.source, side, &plan.merged(Stories::BODY).text(side)),
        };
        let (bytes, (old, new)) =
            rayon::join(|| package.save(), || rayon::join(|| check(Side::Old), || check(Side::New)));
        Ok((bytes?, [old?, new?].concat(), plan.warnings()))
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
    warnings.extend(proof::warnings(&flaws));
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
}

/// The host's package with the plan's revisions in it.
fn write<'a>(
    plan: &'a dyn Plan<'a>,
    host: Side,
    source: &'a Source,
    authors: &[&str],
    date: Option<&str>,
) -> Result<Package> {
    let others = plan.other_files();
    let mut stamps = revision::Stamps::new(source, authors, date);
    let mut writer = Writer {
        plan,
        host,
        source,
        package: source.package.clone(),
        part: parts::OpenPart::of(&source.parts[0]),
        catalog: parts::Catalog::new(source, &others),
        imports: import::Imports::default(),
        annotations: annotations::Annotations::new(source, &others, &mut stamps),
        lists: lists::Lists::new(source, host, &others, &plan.paired()),
        styles: styles::ImportedStyles::default(),
        notes: notes::Notes::of(source),
        sections: sections::Sections::default(),
        story_count: 0,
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
    writer.write_styles(&others)?;
    writer.write_lists()?;
    writer.finish(root, &content)
}

impl Writer<'_> {
    fn story(&mut self, stories: Stories, out: &mut String) -> Result<()> {
        let merged = self.plan.merged(stories);
        story::StoryWriter::write(self, &merged, out)
    }

    fn is_own(&self, source: &Source) -> bool {
        std::ptr::eq(self.source, source)
    }
}
