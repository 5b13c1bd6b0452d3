//! Writes all the parts of a redline into a copy of the host's package.

use std::sync::Arc;

use onediff_model::{Monitor, Warning};

use super::chunks::settle_chunks;
use super::writer::Writer;
use crate::clean::{Removed, remove_traces};
use crate::error::{Error, Result};
use crate::package::{Compressed, FileKind, Package};
use crate::source::Source;
use crate::write::plan::{Host, Plan, Stories};
use crate::write::registry::{Credits, Root, Stamps};
use crate::xml::copies::Copies;
use crate::xml::{Tag, Xml};

/// The redline's main part. It is written first and apart, so that it can be compressed and parsed
/// while the other parts are written.
pub(crate) struct MainPart<'a> {
    /// As the archive spells it.
    pub name: &'a str,
    text: String,
    copies: Copies<'a>,
    package: &'a Package,
}

impl MainPart<'_> {
    pub fn parse(self) -> Result<Arc<Xml>> {
        Ok(Arc::new(self.package.parse_own(self.text, &self.copies)?))
    }
}

/// The parts of a redline that are still to be written.
pub(crate) struct OtherParts<'a>(Writer<'a>);

impl OtherParts<'_> {
    pub fn write(self) -> Result<Written> {
        self.0.other_parts()
    }
}

/// The host's package with a plan's revisions in it.
pub(crate) struct Written {
    pub package: Package,
    pub warnings: Vec<Warning>,
    pub credits: Credits,
}

impl Written {
    /// Whether [saving](Self::save) leaves the main part as it was written.
    pub fn keeps_main_part(host: Host<'_>) -> bool {
        !host.is_clean && !host.file.source.package.has_imported_chunks
    }

    /// The file, cleaned if that was asked for, and what was left out of it. `ready` gives the parts
    /// that were compressed already.
    pub fn save(
        &self,
        host: Host<'_>,
        ready: impl Fn(&str) -> Option<Compressed>,
    ) -> Result<(Vec<u8>, Vec<Warning>)> {
        let source = host.file.source;
        let has_chunks = source.package.has_imported_chunks;
        let mut warnings = Vec::new();
        let mut package = self.package.clone();
        if has_chunks {
            // An embedded document may have comments and hidden text of its own.
            warnings.extend(settle_chunks(&mut package, !host.is_clean)?);
        }
        if host.is_clean {
            remove_traces(&mut package, &mut Removed::default())?;
            // Those that could be read are plain paragraphs by now.
            if let Some(unread) = package.embedded_documents()?.pop_first() {
                return Err(Error::NotCleaned(unread));
            }
        } else if source.has_revisions || has_chunks {
            // Settling the host's own revisions may have left their pictures and links behind.
            package.prune()?;
        }
        Ok((package.save_with(ready)?, warnings))
    }
}

pub(crate) fn write_main_part<'a>(
    plan: &'a dyn Plan<'a>,
    host: Host<'a>,
    stamps: Stamps,
    monitor: &'a Monitor,
) -> Result<(MainPart<'a>, OtherParts<'a>)> {
    let Source { package, parts, .. } = host.file.source;
    let mut writer = Writer::new(plan, host, stamps, monitor);
    writer.plan_sections()?;
    let content = writer.main_content()?;
    let root = parts[0].xml.root();
    let inner_length = content.len() + root.end_tag().len();
    let text = writer.namespaces.whole_part(Root::Body(root), content);
    let mut copies = std::mem::take(&mut writer.copies);
    copies.shift(text.len().saturating_sub(inner_length));
    Ok((
        MainPart { name: package.spelled(&parts[0].name), text, copies, package },
        OtherParts(writer),
    ))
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

    fn other_parts(mut self) -> Result<Written> {
        self.write_headers_and_footers()?;
        self.write_notes()?;
        self.write_comments()?;
        // These come last, since any part before may import a style, and a style a list.
        self.write_styles()?;
        self.write_lists()?;
        self.unlock()?;
        self.monitor.check()?;
        self.part.store_relationships(&mut self.package);
        if !self.added_parts.is_empty() {
            self.package.set_content_types(&self.added_parts)?;
        }
        self.package.set_kind(FileKind::Document)?;
        Ok(Written { package: self.package, warnings: self.warnings, credits: self.stamps.credits })
    }
}
