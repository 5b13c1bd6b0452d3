//! The objects of a file that is being written, and their saving.

use std::collections::BTreeMap;
use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use lopdf::xref::XrefType;
use lopdf::{Dictionary, Document, IncrementalDocument, Object, ObjectId, Stream, dictionary};
use rayon::prelude::*;

use super::seal;
use crate::Error;

/// How many parents of a page are asked for an entry. A damaged page tree may be a circle.
const DEEPEST_TREE: usize = 64;
/// The room that is set aside for each new object.
const BYTES_TO_AN_OBJECT: usize = 400;

/// A PDF of our own making, so that it needs `password`.
pub fn encrypt(bytes: &[u8], password: &str) -> Result<Vec<u8>, Error> {
    let mut document = Document::load_mem(bytes).map_err(Error::not_encrypted)?;
    seal::lock(&mut document, password)?;
    let mut saved = Vec::with_capacity(bytes.len());
    document.save_to(&mut saved).map_err(Error::not_encrypted)?;
    Ok(saved)
}

/// A file being written.
pub(crate) struct Output<'a> {
    /// The bytes that the update is appended to, and their objects. A fresh copy has neither.
    pub(super) original: Option<(&'a [u8], Document)>,
    /// The objects that are new or changed.
    pub(super) objects: BTreeMap<ObjectId, Object>,
    pub(super) last_id: u32,
    pub catalog: ObjectId,
    pub(super) page_tree: ObjectId,
    /// What a fresh copy must need to be opened.
    pub(super) password: Option<String>,
    /// The object of each of the source's pages, if it is kept.
    pub pages: Vec<Option<ObjectId>>,
}

impl<'a> Output<'a> {
    /// An id for an object that is [`set`](Self::set) later.
    pub fn reserve(&mut self) -> ObjectId {
        self.last_id += 1;
        (self.last_id, 0)
    }

    pub fn set(&mut self, id: ObjectId, object: impl Into<Object>) {
        self.objects.insert(id, object.into());
    }

    pub fn add(&mut self, object: impl Into<Object>) -> ObjectId {
        let id = self.reserve();
        self.set(id, object);
        id
    }

    pub fn add_stream(&mut self, content: impl Into<Vec<u8>>) -> ObjectId {
        self.add(Stream::new(Dictionary::new(), content.into()))
    }

    fn get(&self, id: ObjectId) -> Option<&Object> {
        self.objects.get(&id).or_else(|| self.original.as_ref()?.1.get_object(id).ok())
    }

    /// The object itself, or the one that it refers to.
    pub fn resolve<'o>(&'o self, object: &'o Object) -> Option<&'o Object> {
        object.as_reference().map_or(Some(object), |id| self.get(id))
    }

    /// A copy of a dictionary, to be changed and [`set`](Self::set) again.
    pub fn dictionary(&self, id: ObjectId) -> Dictionary {
        self.get(id).and_then(|object| object.as_dict().ok()).cloned().unwrap_or_default()
    }

    /// A copy of the array under `key`; a single object counts as an array of one.
    pub fn list(&self, dictionary: &Dictionary, key: &str) -> Vec<Object> {
        let Ok(entry) = dictionary.get(key.as_bytes()) else { return Vec::new() };
        match self.resolve(entry) {
            Some(Object::Array(items)) => items.clone(),
            None | Some(Object::Null) => Vec::new(),
            Some(_) => vec![entry.clone()],
        }
    }

    /// A page's own entry, or the one that it inherits from the page tree (ISO 32000-1, 7.7.3.4).
    pub fn inherited<'o>(&'o self, page: &'o Dictionary, key: &str) -> Option<&'o Object> {
        let parent =
            |node: &&'o Dictionary| self.resolve(node.get(b"Parent").ok()?)?.as_dict().ok();
        std::iter::successors(Some(page), parent)
            .take(DEEPEST_TREE)
            .find_map(|node| self.resolve(node.get(key.as_bytes()).ok()?))
    }

    /// Gives a page of a fresh copy other content, and leaves nothing of its own.
    pub fn replace_content(&mut self, page: ObjectId, content: Vec<u8>) {
        let mut entries = self.dictionary(page);
        for id in self.list(&entries, "Contents").iter().filter_map(|own| own.as_reference().ok()) {
            self.objects.remove(&id);
        }
        entries.set("Contents", self.add_stream(content));
        self.set(page, entries);
    }

    /// Puts a page before the first, and has viewers count from the one after it.
    pub fn add_cover(&mut self, cover: ObjectId) {
        self.append_pages(&[cover]);
        let mut tree = self.dictionary(self.page_tree);
        let mut kids = self.list(&tree, "Kids");
        kids.rotate_right(1);
        tree.set("Kids", kids);
        self.set(self.page_tree, tree);

        let mut catalog = self.dictionary(self.catalog);
        let labels =
            catalog.get(b"PageLabels").ok().and_then(|own| self.resolve(own)?.as_dict().ok());
        let mut ranges = labels.map(|labels| self.list(labels, "Nums")).unwrap_or_default();
        if ranges.is_empty() {
            ranges = vec![0.into(), dictionary! { "S" => "D" }.into()];
        }
        for first in ranges.iter_mut().step_by(2) {
            *first = (first.as_i64().unwrap_or(0).saturating_add(1)).into();
        }
        ranges.splice(
            0..0,
            [0.into(), dictionary! { "P" => Object::string_literal("Cover") }.into()],
        );
        catalog.set("PageLabels", dictionary! { "Nums" => ranges });
        self.set(self.catalog, catalog);
    }

    /// Puts pages, which must state all that a page can inherit, after the last one.
    pub fn append_pages(&mut self, pages: &[ObjectId]) {
        if pages.is_empty() {
            return;
        }
        let mut tree = self.dictionary(self.page_tree);
        let count =
            self.inherited(&tree, "Count").and_then(|count| count.as_i64().ok()).unwrap_or(0);
        let mut kids = self.list(&tree, "Kids");
        for &id in pages {
            kids.push(id.into());
            if let Some(Object::Dictionary(page)) = self.objects.get_mut(&id) {
                page.set("Parent", self.page_tree);
            }
        }
        tree.set("Kids", kids);
        tree.set("Count", count + pages.len() as i64);
        self.set(self.page_tree, tree);
    }

    pub fn save(mut self) -> Result<Vec<u8>, Error> {
        // Freeing the file's own objects takes about as long as compressing the new ones.
        let spent = self.original.as_mut().map(|(_, own)| std::mem::take(&mut own.objects));
        let streams = self.objects.par_iter_mut().filter_map(|(_, own)| own.as_stream_mut().ok());
        let (compressed, ()) = rayon::join(|| streams.try_for_each(compress), || drop(spent));
        compressed.map_err(Error::unwritable)?;
        let mut trailer = dictionary! { "Root" => self.catalog };
        let Some((bytes, mut original)) = self.original else {
            let mut document = Document::with_version("1.7");
            let mut saved = Vec::new();
            document.reference_table.cross_reference_type = XrefType::CrossReferenceTable;
            document.objects = self.objects;
            document.max_id = self.last_id;
            document.trailer = trailer;
            if let Some(password) = &self.password {
                seal::lock(&mut document, password)?;
            }
            return document.save_to(&mut saved).map(|()| saved).map_err(Error::unwritable);
        };
        trailer.set("Prev", original.xref_start as i64);
        for key in ["Info", "ID"] {
            if let Ok(value) = original.trailer.get(key.as_bytes()) {
                trailer.set(key, value.clone());
            }
        }
        if let Some(state) = original.encryption_state.take() {
            let unsealed = || Error::Damaged("its encryption cannot be continued".into());
            trailer.set("Encrypt", state.encrypt_object_id().ok_or_else(unsealed)?);
            self.objects
                .iter_mut()
                .try_for_each(|(&id, object)| seal::encrypt(&state, id, object))
                .ok_or_else(unsealed)?;
        }
        let mut saved = Vec::with_capacity(bytes.len() + BYTES_TO_AN_OBJECT * self.objects.len());
        let mut update = IncrementalDocument::create_from(bytes.to_vec(), original);
        let document = &mut update.new_document;
        document.objects = self.objects;
        document.max_id = self.last_id;
        document.trailer = trailer;
        update.save_to(&mut saved).map(|()| saved).map_err(Error::unwritable)
    }
}

/// Compresses a stream that has no filter, if it is long enough to gain. XMP is left for tools that
/// search for it.
fn compress(stream: &mut Stream) -> std::io::Result<()> {
    const SHORTEST: usize = 4096;
    if stream.content.len() >= SHORTEST
        && !stream.dict.has(b"Filter")
        && !stream.dict.has_type(b"Metadata")
    {
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(2));
        encoder.write_all(&stream.content)?;
        stream.set_content(encoder.finish()?);
        stream.dict.set("Filter", "FlateDecode");
        stream.dict.remove(b"DecodeParms");
    }
    Ok(())
}
