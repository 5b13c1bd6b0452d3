//! The file that marks are added to: an incremental update where the original is sound, a fresh copy where not.

mod claims;
mod copy;
mod keys;
mod resources;
mod seal;

use std::collections::BTreeMap;
use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use hayro_syntax::Pdf;
use lopdf::xref::XrefType;
use lopdf::{
    Dictionary, Document, IncrementalDocument, LoadOptions, Object, ObjectId, Stream, dictionary,
};
use onediff_model::{Warning, WarningKind};
use rayon::prelude::*;

pub(crate) use self::copy::Copier;
use crate::{Error, MarkOptions, Source};

/// What a catalog says of every page alike. The rest may tell of pages that are left out.
const ABOUT_NO_PAGE: [&[u8]; 5] =
    [b"Lang", b"OCProperties", b"OutputIntents", b"PageLayout", b"ViewerPreferences"];

/// What a catalog says that a reader of all the pages needs. The rest is on no page.
const ABOUT_THE_PAGES: [&[u8]; 6] =
    [b"AcroForm", b"Dests", b"Names", b"Outlines", b"PageLabels", b"PageMode"];

/// A PDF of our own making, so that it needs `password`.
pub fn encrypt(bytes: &[u8], password: &str) -> Result<Vec<u8>, Error> {
    let mut document =
        Document::load_mem(bytes).map_err(|error| Error::NotEncrypted(error.to_string()))?;
    seal::lock(&mut document, password)?;
    let mut saved = Vec::with_capacity(bytes.len());
    document.save_to(&mut saved).map_err(|error| Error::NotEncrypted(error.to_string()))?;
    Ok(saved)
}

/// A file being written.
pub(crate) struct Output<'a> {
    /// The bytes that the update is appended to, and their objects. A fresh copy has neither.
    original: Option<(&'a [u8], Document)>,
    /// The objects that are new or changed.
    objects: BTreeMap<ObjectId, Object>,
    last_id: u32,
    catalog: ObjectId,
    page_tree: ObjectId,
    /// What a fresh copy must need to be opened.
    password: Option<String>,
    /// The object of each of the source's pages, if it is kept.
    pub pages: Vec<Option<ObjectId>>,
}

impl<'a> Output<'a> {
    /// Starts an output with the pages for which `keeps` holds.
    pub fn new(
        source: &'a Source,
        keeps: &[bool],
        options: &MarkOptions,
        warnings: &mut Vec<Warning>,
    ) -> Self {
        let is_whole = !keeps.contains(&false) && !options.clean;
        // The original's bytes are part of an update, so they must be locked as well as it is.
        let is_locked_alike = options.password.is_none() || source.opening.password.is_some();
        let update = (is_whole && is_locked_alike).then(|| Self::update(source)).flatten();
        let is_update = update.is_some();
        let mut output = update.unwrap_or_else(|| Self::copy(&source.pdf, keeps, options.clean));
        output.password = options.password.clone().or(source.opening.password.clone());
        if !is_update && source.is_encrypted && output.password.is_none() {
            let message = "the marked PDF had to be written afresh, and has none of the original's restrictions; \
                           protect it again before you send it";
            warnings.push(Warning::of(WarningKind::PdfNotEncrypted, message));
        } else if !is_update && source.is_encrypted {
            let message = "the marked PDF had to be written afresh; it needs the password that was given, and has \
                           no other password or restriction";
            warnings.push(Warning::of(WarningKind::PdfRewritten, message));
        } else if !is_update && is_whole && options.password.is_none() {
            let message = "the PDF's structure is damaged, so the marks were put on a repaired copy of its pages";
            warnings.push(Warning::of(WarningKind::PdfRewritten, message));
        }
        warnings.extend(claims::broken_signature(&source.pdf));
        warnings.extend(claims::withdraw_conformance(&source.pdf, &source.limits, &mut output));
        output
    }

    /// An update is only as sound as the cross-references that it builds on (ISO 32000-1, 7.5.6).
    fn update(source: &'a Source) -> Option<Self> {
        let bytes: &[u8] = source.pdf.data().as_ref();
        // lopdf follows a length that refers to another stream by recursion, and without end.
        let has_length = |object| match object {
            hayro_syntax::object::Object::Stream(stream) => {
                stream.dict().get::<u32>("Length").is_some()
            }
            _ => true,
        };
        source.pdf.objects().into_iter().all(has_length).then_some(())?;
        let options = LoadOptions {
            password: source.opening.password.clone(),
            max_decompressed_size: Some(source.limits.stream_bytes()),
            ..LoadOptions::default()
        };
        let document = Document::load_mem_with_options(bytes, options).ok()?;
        let pages: Vec<Option<ObjectId>> = document.page_iter().map(Some).collect();
        let mut distinct = pages.clone();
        distinct.sort_unstable();
        distinct.dedup();
        let is_sound = bytes.starts_with(b"%PDF-")
            && document.xref_start != 0
            && document.xref_recovery.is_none()
            // lopdf leaves the entry where it could not decrypt, as when the dictionary is not an object of its own.
            && !document.trailer.has(b"Encrypt")
            && (source.opening.password.is_none() || document.encryption_state.as_ref().is_some_and(seal::hides_all))
            && document.max_id < u32::MAX / 2
            && distinct.len() == pages.len()
            && source.stated_pages == Some(pages.len())
            && pages.iter().eq(source.pages.iter().map(|page| &page.id));
        let catalog = document.trailer.get(b"Root").and_then(Object::as_reference).ok()?;
        let page_tree =
            document.catalog().ok()?.get(b"Pages").and_then(Object::as_reference).ok()?;
        let (objects, last_id) = (BTreeMap::new(), document.max_id);
        is_sound.then_some(Output {
            original: Some((bytes, document)),
            objects,
            last_id,
            catalog,
            page_tree,
            password: None,
            pages,
        })
    }

    /// Copies all that the catalog and the kept pages lead to, as the reader saw it.
    fn copy(pdf: &Pdf, keeps: &[bool], is_clean: bool) -> Self {
        let (catalog, page_tree) = ((1, 0), (2, 0));
        let mut output = Output {
            original: None,
            objects: BTreeMap::new(),
            last_id: 2,
            catalog,
            page_tree,
            password: None,
            pages: Vec::new(),
        };
        let is_whole = !keeps.contains(&false);
        let mut copier = Copier::new(pdf, &mut output);
        copier.is_clean = is_clean;
        let pages = copier.pages(keeps);
        let is_wanted = |key: &[u8]| match (is_whole, is_clean) {
            (true, false) => key != b"Pages" && key != b"Perms",
            (true, true) => ABOUT_NO_PAGE.contains(&key) || ABOUT_THE_PAGES.contains(&key),
            (false, _) => ABOUT_NO_PAGE.contains(&key),
        };
        let original: hayro_syntax::object::Dict<'_> =
            pdf.xref().get(pdf.xref().root_id()).unwrap_or_default();
        let mut root = copier.dictionary(&original, is_wanted);
        if let Some(form) = original.get("AcroForm").filter(|_| !is_whole) {
            root.set("AcroForm", copier.form_of_kept_pages(&form));
        }
        copier.finish();
        root.set("Type", "Catalog");
        root.set("Pages", page_tree);
        if !is_whole {
            // A viewer goes on showing each page's own number.
            let numbers = (1..)
                .zip(keeps)
                .filter(|(_, is_kept)| **is_kept)
                .map(|(number, _): (i64, _)| dictionary! { "S" => "D", "St" => number });
            let labels = numbers
                .chain([dictionary! { "S" => "r" }])
                .zip(0..)
                .flat_map(|(label, index): (_, i64)| [index.into(), label.into()]);
            root.set("PageLabels", dictionary! { "Nums" => labels.collect::<Vec<Object>>() });
        }
        output.set(catalog, root);
        output
            .set(page_tree, dictionary! { "Type" => "Pages", "Kids" => Vec::new(), "Count" => 0 });
        output.append_pages(&pages.iter().flatten().copied().collect::<Vec<_>>());
        output.pages = pages;
        output
    }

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
            .take(64)
            .find_map(|node| self.resolve(node.get(key.as_bytes()).ok()?))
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
        let failed =
            |error: std::io::Error| Error::Damaged(format!("it cannot be written again: {error}"));
        self.objects
            .par_iter_mut()
            .filter_map(|(_, object)| object.as_stream_mut().ok())
            .try_for_each(compress)
            .map_err(failed)?;
        let mut trailer = dictionary! { "Root" => self.catalog };
        let Some((bytes, mut original)) = self.original else {
            let (mut document, mut saved) = (Document::with_version("1.7"), Vec::new());
            document.reference_table.cross_reference_type = XrefType::CrossReferenceTable;
            (document.objects, document.max_id, document.trailer) =
                (self.objects, self.last_id, trailer);
            if let Some(password) = &self.password {
                seal::lock(&mut document, password)?;
            }
            return document.save_to(&mut saved).map(|()| saved).map_err(failed);
        };
        trailer.set("Prev", original.xref_start as i64);
        for key in ["Info", "ID"] {
            original
                .trailer
                .get(key.as_bytes())
                .into_iter()
                .for_each(|value| trailer.set(key, value.clone()));
        }
        if let Some(state) = original.encryption_state.take() {
            let unsealed = || Error::Damaged("its encryption cannot be continued".into());
            trailer.set("Encrypt", state.encrypt_object_id().ok_or_else(unsealed)?);
            self.objects
                .iter_mut()
                .try_for_each(|(&id, object)| seal::encrypt(&state, id, object))
                .ok_or_else(unsealed)?;
        }
        let mut saved = Vec::with_capacity(bytes.len() + 400 * self.objects.len());
        let mut update = IncrementalDocument::create_from(bytes.to_vec(), original);
        let document = &mut update.new_document;
        (document.objects, document.max_id, document.trailer) =
            (self.objects, self.last_id, trailer);
        update.save_to(&mut saved).map(|()| saved).map_err(failed)
    }
}

/// Compresses a stream that has no filter, if it is long enough to gain. XMP is left for tools that search for it.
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
