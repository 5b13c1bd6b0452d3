//! Writes all the parts of a redline into a copy of the host's package.

use onediff_model::{Monitor, Warning};
use rustc_hash::FxHashMap;

use super::chunks::settle_chunks;
use super::writer::Writer;
use crate::clean::{Removed, remove_traces};
use crate::error::Result;

use crate::package::{FileKind, Package};
use crate::write::plan::{Credit, Host, Plan, Stories};
use crate::write::registry::{Root, Stamps};
use crate::xml::{Element, Tag};

/// The host's package with a plan's revisions in it.
pub(crate) struct Written {
    /// Its main part is still the host's.
    rest: Package,
    main_name: String,
    /// Kept apart, so that it can be compressed while it is parsed.
    main: String,
    pub warnings: Vec<Warning>,
    /// That of each revision, by its id.
    pub credits: FxHashMap<u64, Credit>,
}

impl Written {
    pub fn package(&self) -> Result<Package> {
        let mut package = self.rest.clone();
        package.put_xml(&self.main_name, self.main.clone())?;
        Ok(package)
    }

    /// The file, cleaned if that was asked for, and what was left out of it.
    pub fn save(&self, host: Host<'_>) -> Result<(Vec<u8>, Vec<Warning>)> {
        let source = host.file.source;
        let has_chunks = source.package.has_imported_chunks;
        let mut warnings = Vec::new();
        if !host.is_clean && !source.has_revisions && !has_chunks {
            return Ok((self.rest.save_with(Some((&self.main_name, &self.main)))?, warnings));
        }
        let mut package = self.package()?;
        if has_chunks {
            // An embedded document may have comments and hidden text of its own.
            warnings.extend(settle_chunks(&mut package, !host.is_clean)?);
        }
        if host.is_clean {
            remove_traces(&mut package, &mut Removed::default())?;
        } else {
            // Settling the host's own revisions may have left their pictures and links behind.
            package.prune()?;
        }
        Ok((package.save()?, warnings))
    }

    /// Whether this author made a revision of the package, alone or with others.
    pub fn is_by(&self, revision: Element<'_>, author: usize) -> bool {
        let credit = revision.number("w:id").and_then(|id| self.credits.get(&(id as u64)));
        credit.is_some_and(|credit| credit.authors.contains(author))
    }
}

pub(crate) fn write_package<'a>(
    plan: &'a dyn Plan<'a>,
    host: Host<'a>,
    stamps: Stamps,
    monitor: &'a Monitor,
) -> Result<Written> {
    let mut writer = Writer::new(plan, host, stamps, monitor);
    writer.plan_sections()?;
    let content = writer.main_content()?;
    writer.write_headers_and_footers()?;
    writer.write_notes()?;
    writer.write_comments()?;
    // These come last, since any part before may import a style, and a style a list.
    writer.write_styles()?;
    writer.write_lists()?;
    writer.unlock()?;
    writer.finish(content)
}

impl Writer<'_> {
    /// What stands within the root of the main part.
    fn main_content(&mut self) -> Result<String> {
        let root = self.source.parts[0].xml.root();
        // Revisions seldom add more than half.
        let mut content = String::with_capacity(root.markup().len() * 3 / 2);
        for child in root.children() {
            if child.id != self.source.stories[0].element {
                content.push_str(child.markup());
                continue;
            }
            child.open(&mut content);
            self.story(Stories::BODY, &mut content)?;
            self.next_section(child.child(Tag::Section).is_some(), &mut content)?;
            child.close(&mut content);
        }
        Ok(content)
    }

    /// Closes the main part, and stores the content types.
    fn finish(mut self, content: String) -> Result<Written> {
        self.monitor.check()?;
        let main = self.namespaces.whole_part(Root::Body(self.source.parts[0].xml.root()), content);
        self.part.store_relationships(&mut self.package);
        if !self.added_parts.is_empty() {
            self.package.set_content_types(&self.added_parts)?;
        }
        self.package.set_kind(FileKind::Document)?;
        Ok(Written {
            rest: self.package,
            main_name: self.part.name,
            main,
            warnings: self.warnings,
            credits: self.stamps.credits,
        })
    }
}
