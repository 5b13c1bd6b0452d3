//! A Word file's zip archive, with the parts that were replaced or added since it was opened.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::sync::{Arc, OnceLock};

use onediff_model::Limits;
use rustc_hash::FxHashMap;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::compression::{Compressed, compressed, inflated};
use super::names::{CONTENT_TYPES, is_xml, key};
use super::relationships::Relationships;
use crate::error::{Error, Result};
use crate::xml::copies::Copies;
use crate::xml::edit::{Edit, edited};
use crate::xml::{Element, Xml, dialect};

/// A part that we write may nest this many times deeper than an input: revisions wrap what was
/// there, a few levels for each text box.
const WRITTEN_DEPTH_FACTOR: usize = 2;
/// And it may have this many times the elements: a redline holds two versions, cut into more runs.
const WRITTEN_NODES_FACTOR: usize = 8;

#[derive(Clone, Debug)]
struct Shared(Arc<Vec<u8>>);

impl AsRef<[u8]> for Shared {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

#[derive(Clone, Debug)]
enum Content {
    /// The archive's entry with this index, and its XML once that was parsed.
    Stored(usize, Arc<OnceLock<Arc<Xml>>>),
    Xml(Arc<Xml>),
    Bytes(Arc<Vec<u8>>),
}

#[derive(Clone, Debug)]
struct Entry {
    name: String,
    content: Content,
}

/// Cloning shares the bytes, so a writer works on a clone of its host.
#[derive(Clone, Debug)]
pub(crate) struct Package {
    archive: ZipArchive<Cursor<Shared>>,
    entries: Arc<Vec<Entry>>,
    by_key: Arc<FxHashMap<String, usize>>,
    pub limits: Limits,
    /// Whether embedded documents were set into its text, between two marks each.
    pub has_imported_chunks: bool,
}

impl Package {
    pub fn open(bytes: Arc<Vec<u8>>, limits: &Limits) -> Result<Package> {
        let packed_bytes = bytes.len();
        let archive = ZipArchive::new(Cursor::new(Shared(bytes))).map_err(Error::damaged_by)?;
        let entries = (0..archive.len()).filter_map(|index| archive.by_index_data(index).ok());
        limits
            .check_archive(packed_bytes, &entries.map(|entry| entry.size()).collect::<Vec<_>>())?;
        let mut package = Package {
            archive: archive.clone(),
            entries: Arc::default(),
            by_key: Arc::default(),
            limits: *limits,
            has_imported_chunks: false,
        };

        for index in 0..archive.len() {
            let entry = archive.by_index_data(index).map_err(Error::damaged_by)?;
            let name = entry.name().map_err(Error::damaged_by)?.replace('\\', "/");
            if !name.ends_with('/') {
                package.set(&name, Content::Stored(index, Arc::default()));
            }
        }
        Ok(package)
    }

    /// A package without parts.
    pub fn empty() -> Result<Package> {
        let bytes = ZipWriter::new(Cursor::new(Vec::new()))
            .finish()
            .map_err(Error::damaged_by)?
            .into_inner();
        Package::open(Arc::new(bytes), &Limits::default())
    }

    /// The name of the main part.
    pub fn main(&self) -> Result<String> {
        let name = self.relationships("")?.part_of_kind("officeDocument").ok_or(Error::NotWord)?;
        if self.contains(&name) {
            Ok(name)
        } else {
            Err(Error::damaged(format!("{name} is missing")))
        }
    }

    /// Rewrites a Strict package as Transitional.
    pub fn make_transitional(&mut self) -> Result<()> {
        if !self.relationships("")?.iter().any(|link| link.kind_uri.starts_with(dialect::STRICT)) {
            return Ok(());
        }
        let names = self.entries.iter().map(|entry| entry.name.clone());
        for name in names.filter(|name| is_xml(name)).collect::<Vec<_>>() {
            if let Ok(Some(xml)) = self.xml(&name)
                && xml.text().contains(dialect::STRICT)
            {
                self.put_xml(&name, dialect::to_transitional(&xml))?;
            }
        }
        Ok(())
    }

    pub fn contains(&self, name: &str) -> bool {
        self.by_key.contains_key(&key(name))
    }

    pub fn bytes(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let index = match self.content(name) {
            None => return Ok(None),
            Some(Content::Xml(xml)) => return Ok(Some(xml.text().into())),
            Some(Content::Bytes(bytes)) => return Ok(Some(bytes.to_vec())),
            Some(Content::Stored(index, _)) => *index,
        };
        if let Some(bytes) = self.usual_entry(index) {
            return Ok(Some(bytes));
        }
        let mut archive = self.archive.clone();
        let file =
            archive.by_index(index).map_err(|error| Error::damaged_by(error).in_part(name))?;
        // The limits were checked against the stated size, so an entry may not outgrow it.
        let size = file.size();
        let mut bytes = Vec::with_capacity(size as usize + 1);
        file.take(size + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| Error::damaged_by(error).in_part(name))?;
        if bytes.len() as u64 > size {
            return Err(Error::damaged(format!("{name} is larger than the archive says")));
        }
        Ok(Some(bytes))
    }

    /// The content of an entry that is deflated and sound, as nearly all are.
    fn usual_entry(&self, index: usize) -> Option<Vec<u8>> {
        let mut archive = self.archive.clone();
        let Shared(whole) = archive.clone().into_inner().into_inner();
        let entry = archive.by_index_raw(index).ok()?;
        if entry.compression() != CompressionMethod::Deflated || entry.encrypted() {
            return None;
        }
        let rest = whole.get(entry.data_start()? as usize..)?;
        let deflated = rest.get(..entry.compressed_size() as usize)?;
        inflated(deflated, entry.size() as usize, entry.crc32())
    }

    /// A part as XML; none if it is missing or empty.
    pub fn xml(&self, name: &str) -> Result<Option<Arc<Xml>>> {
        let parsed = match self.content(name) {
            Some(Content::Xml(xml)) => return Ok(Some(xml.clone())),
            Some(Content::Stored(_, parsed)) => parsed,
            _ => &OnceLock::new(),
        };
        if let Some(xml) = parsed.get() {
            return Ok(Some(xml.clone()));
        }
        let Some(bytes) = self.bytes(name)?.filter(|bytes| !bytes.is_empty()) else {
            return Ok(None);
        };
        let xml = self.parse(bytes).map_err(|error| error.in_part(name))?;
        Ok(Some(parsed.get_or_init(|| Arc::new(xml)).clone()))
    }

    fn parse(&self, bytes: Vec<u8>) -> Result<Xml> {
        let xml = Xml::parse(dialect::decode(bytes)?, &self.limits)?;
        match dialect::with_usual_prefixes(&xml) {
            Some(text) => Xml::parse(text, &self.limits),
            None => Ok(xml),
        }
    }

    pub fn relationships(&self, part: &str) -> Result<Relationships> {
        Ok(Relationships::new(part, self.xml(&Relationships::part_name(part))?.as_deref()))
    }

    /// The content type of each part name, with its leading slash, and of each extension; in lower
    /// case.
    pub fn content_types(&self) -> Result<BTreeMap<String, String>> {
        let xml = self.xml(CONTENT_TYPES)?;
        let types = xml.iter().flat_map(|xml| xml.root().children()).filter_map(|entry| {
            let name = entry.attribute("PartName").or_else(|| entry.attribute("Extension"))?;
            Some((key(&name), entry.attribute("ContentType")?.into_owned()))
        });
        Ok(types.collect())
    }

    pub fn put_xml(&mut self, name: &str, text: String) -> Result<Arc<Xml>> {
        Ok(self.put_parsed(name, self.parse_own(text, &Copies::default())?))
    }

    pub fn put_parsed(&mut self, name: &str, xml: impl Into<Arc<Xml>>) -> Arc<Xml> {
        let xml = xml.into();
        self.set(name, Content::Xml(xml.clone()));
        xml
    }

    /// Parses a part that we wrote for this package.
    pub fn parse_own(&self, text: String, copies: &Copies) -> Result<Xml> {
        let mut limits = self.limits;
        limits.depth = limits.depth.saturating_mul(WRITTEN_DEPTH_FACTOR);
        limits.nodes = limits.nodes.saturating_mul(WRITTEN_NODES_FACTOR);
        Xml::parse_own(text, copies, &limits)
    }

    pub fn put_bytes(&mut self, name: &str, bytes: Vec<u8>) {
        self.set(name, Content::Bytes(Arc::new(bytes)));
    }

    /// Edits the elements of a part, if the package has it. An unchanged part keeps its bytes.
    pub fn edit(&mut self, name: &str, edit: impl FnMut(Element<'_>) -> Edit) -> Result<()> {
        match self.xml(name)?.and_then(|xml| edited(&xml, edit)) {
            Some(text) => self.put_xml(name, text).map(drop),
            None => Ok(()),
        }
    }

    /// A part's name as the archive spells it.
    pub fn spelled<'a>(&'a self, name: &'a str) -> &'a str {
        self.by_key.get(&key(name)).map_or(name, |&index| &self.entries[index].name)
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.entries.iter().map(|entry| entry.name.as_str())
    }

    pub(super) fn retain(&mut self, stays: impl Fn(&str) -> bool) {
        let entries = Arc::make_mut(&mut self.entries);
        entries.retain(|entry| stays(&entry.name));
        self.by_key = Arc::new(
            entries.iter().enumerate().map(|(index, entry)| (key(&entry.name), index)).collect(),
        );
    }

    /// The archive, with each untouched entry still in its own compressed bytes.
    pub fn save(&self) -> Result<Vec<u8>> {
        self.save_with(|_| None)
    }

    /// `ready` gives a part, by its name, if it was [compressed] already.
    pub fn save_with(&self, ready: impl Fn(&str) -> Option<Compressed>) -> Result<Vec<u8>> {
        let mut archive = self.archive.clone();
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        for Entry { name, content } in self.entries.iter() {
            let bytes = match content {
                Content::Xml(xml) => xml.text().as_bytes(),
                Content::Bytes(bytes) => bytes,
                Content::Stored(index, _) => {
                    let file = archive.by_index_raw(*index).map_err(Error::damaged_by)?;
                    writer.raw_copy_file_rename(file, name).map_err(Error::damaged_by)?;
                    continue;
                }
            };
            let part = ready(name).map_or_else(|| compressed(name, bytes), Ok)?;
            writer.add_prepared_file(part).map_err(Error::damaged_by)?;
        }
        Ok(writer.finish().map_err(Error::damaged_by)?.into_inner())
    }

    fn content(&self, name: &str) -> Option<&Content> {
        self.by_key.get(&key(name)).map(|&index| &self.entries[index].content)
    }

    fn set(&mut self, name: &str, content: Content) {
        let entries = Arc::make_mut(&mut self.entries);
        let index = *Arc::make_mut(&mut self.by_key).entry(key(name)).or_insert(entries.len());
        match entries.get_mut(index) {
            Some(entry) => entry.content = content,
            None => entries.push(Entry { name: name.to_owned(), content }),
        }
    }
}
