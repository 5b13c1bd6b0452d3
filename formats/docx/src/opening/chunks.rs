//! Sets the words of embedded documents (`w:altChunk`) into the text, where Word imports them.
//!
//! The blocks stand between a `w:altChunkStart`, which keeps the original element, and a
//! `w:altChunkEnd`. The writer puts the original back where nothing was tracked between the two.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

use onediff_model::{Document, Limit, Limits};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

use super::bound_controls::refresh_bound_controls;
use super::flat::{is_flat, open_package};
use super::plain_text::read_text;
#[cfg(feature = "web")]
use super::web_page::read_page;
use crate::error::Result;
use crate::options::Revisions;
use crate::package::{Package, key};
use crate::read::read_package;
use crate::write::set_plainly;
use crate::xml::Tag;
use crate::xml::edit::Edit;

/// An embedded document as Word's markup.
struct Imported {
    blocks: String,
    /// A digest of what it holds beside those words, if anything.
    rest: Option<u128>,
}

/// An embedded document as its file has it.
pub(crate) struct Chunk {
    pub part: String,
    bytes: Arc<Vec<u8>>,
    content_type: String,
    /// Its share of what may be unpacked.
    limits: Limits,
}

impl Chunk {
    /// None if the package lacks the part.
    fn of(
        package: &Package,
        part: String,
        types: &BTreeMap<String, String>,
        limits: Limits,
    ) -> Result<Option<Chunk>> {
        let content_type = content_type(types, &key(&part)).to_owned();
        let bytes = package.bytes(&part)?;
        Ok(bytes.map(|bytes| Chunk { part, bytes: Arc::new(bytes), content_type, limits }))
    }

    pub fn is_archive(&self) -> bool {
        self.bytes.starts_with(b"PK")
    }

    /// None unless it is a Word file.
    pub fn package(&self) -> Result<Option<Package>> {
        if !self.is_archive() && !is_flat(&self.bytes) {
            return Ok(None);
        }
        let package = open_package(self.bytes.clone(), &self.limits);
        package.map(Some).map_err(|error| error.in_part(&self.part))
    }

    /// Word reads RTF as such, whatever its part is said to be.
    pub fn is_plain_text(&self) -> bool {
        self.content_type.starts_with("text/plain") && !self.bytes.starts_with(br"{\rtf")
    }
}

/// Those that the text of a package embeds, each once.
pub(crate) fn chunks(package: &Package) -> Result<Vec<Chunk>> {
    let parts = package.embedded_documents()?;
    if parts.is_empty() {
        return Ok(Vec::new());
    }
    let types = package.content_types()?;
    let mut limits = package.limits;
    limits.total_bytes /= parts.len() as u64;
    let mut chunks = Vec::new();
    for part in parts {
        let chunk = Chunk::of(package, part, &types, limits)?;
        chunks.extend(chunk.filter(|chunk| !chunk.bytes.is_empty()));
    }
    Ok(chunks)
}

/// `part` is in small letters.
fn content_type<'t>(types: &'t BTreeMap<String, String>, part: &str) -> &'t str {
    let stated = types.get(&format!("/{part}")).or_else(|| types.get(part.rsplit_once('.')?.1));
    stated.map_or("", String::as_str)
}

pub(crate) fn import_chunks(package: &mut Package, revisions: Revisions) -> Result<()> {
    let mut imported: FxHashMap<String, Option<Imported>> = FxHashMap::default();
    let mut added = 0u64;
    for name in package.text_parts()? {
        let Ok(Some(xml)) = package.xml(&name) else { continue };
        let count = xml.root().descendants(Tag::Chunk).count() as u64;
        if count == 0 {
            continue;
        }
        // Archives within the archive share its allowance.
        let mut limits = package.limits;
        limits.total_bytes /= count;
        let relationships = package.relationships(&name)?;
        let types = package.content_types().unwrap_or_default();
        let mut edits = FxHashMap::default();
        for chunk in xml.root().descendants(Tag::Chunk) {
            let id = chunk.attribute("r:id").unwrap_or_default();
            let Some(part) = relationships.part_with_id(&id).map(|part| key(&part)) else {
                continue;
            };
            let known = imported.entry(part).or_insert_with_key(|part| {
                import(&Chunk::of(package, part.clone(), &types, limits).ok()??, revisions)
            });
            let Some(Imported { blocks, rest }) = known else { continue };
            added += blocks.len() as u64;
            Limit::UnpackedBytes.check(added, limits.part_bytes, "bytes of embedded documents")?;
            let mut markup = "<w:altChunkStart".to_owned();
            if let Some(rest) = rest {
                _ = write!(markup, " w:rest=\"{rest:x}\"");
            }
            markup.extend([">", chunk.markup(), "</w:altChunkStart>", blocks, "<w:altChunkEnd/>"]);
            edits.insert(chunk.id, Edit::Replace(markup));
        }
        package.has_imported_chunks |= !edits.is_empty();
        package.edit(&name, |element| edits.remove(&element.id).unwrap_or(Edit::Keep))?;
    }
    Ok(())
}

/// None for what cannot be read, such as RTF. That stays as it is, and is reported.
fn import(chunk: &Chunk, revisions: Revisions) -> Option<Imported> {
    let (document, markup) = match chunk.package().ok()? {
        Some(package) => (read_word(package, revisions)?, None),
        None if chunk.is_plain_text() => (read_text(&chunk.bytes), None),
        #[cfg(feature = "web")]
        None => read_page(&chunk.bytes, &chunk.content_type, &chunk.limits)?,
        #[cfg(not(feature = "web"))]
        None => return None,
    };
    let rest = [markup, rest_of(&document)].into_iter().flatten().reduce(u128::wrapping_add);
    let mut blocks = String::new();
    for story in document.stories().iter().filter(|story| !document.is_private(story)) {
        set_plainly(&document, story.root, &mut blocks);
    }
    Some(Imported { blocks, rest })
}

/// None unless all of it can be read.
fn read_word(mut package: Package, revisions: Revisions) -> Option<Document> {
    package.make_transitional().ok()?;
    refresh_bound_controls(&mut package).ok()?;
    let (document, _) = read_package(package, revisions).ok()?;
    (!document.warnings().iter().any(|warning| warning.is_gap())).then_some(document)
}

/// A digest of the objects, links and fields, which plain blocks do not have.
fn rest_of(document: &Document) -> Option<u128> {
    let mut digest = Xxh3::new();
    for (_, object) in document.objects() {
        digest.update(&object.digest.to_le_bytes());
    }
    for style in document.styles() {
        digest.update(style.link.as_deref().unwrap_or_default().as_bytes());
        for aspect in style.aspects.iter().filter(|aspect| aspect.is_substantive) {
            digest.update(format!("{aspect:?}").as_bytes());
        }
    }
    Some(digest.digest128()).filter(|&digest| digest != Xxh3::new().digest128())
}
