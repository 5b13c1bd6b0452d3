//! Copies pages, and all that they lead to, from an open file into an output.

use hayro_syntax::Pdf;
use hayro_syntax::object::{Array, Dict, MaybeRef, Name, Object as Parsed, ObjectIdentifier};
use hayro_syntax::page::Page;
use lopdf::{Dictionary, Object, ObjectId, Stream, dictionary};
use rustc_hash::{FxHashMap, FxHashSet};

use super::file::Output;
use super::resources::{Used, is_drawing, streams_in};

const MAX_DEPTH: usize = 64;

/// The types of object that lead to every page, and so are never copied.
const ABOUT_EVERY_PAGE: [&[u8]; 2] = [b"Pages", b"Catalog"];

/// Entries that are on no page: metadata, programs' own data, attachments, scripts, and a form's
/// data as XML.
const UNSHOWN_ENTRIES: [&[u8]; 7] =
    [b"Metadata", b"PieceInfo", b"AF", b"EmbeddedFiles", b"JavaScript", b"XFA", b"Thumb"];

/// The annotations that are nothing but a remark (ISO 32000-1, 12.5.6).
const REMARKS: [&[u8]; 4] = [b"Text", b"Popup", b"FileAttachment", b"Sound"];

/// What an annotation says beside what it draws.
const REMARK_ENTRIES: [&[u8]; 8] =
    [b"Contents", b"RC", b"T", b"Subj", b"Popup", b"IRT", b"M", b"CreationDate"];

pub(crate) struct Copier<'c, 'a> {
    pdf: &'c Pdf,
    output: &'c mut Output<'a>,
    /// The new id of each object that was met; none for a page that is left out.
    ids: FxHashMap<ObjectIdentifier, Option<ObjectId>>,
    waiting: Vec<(ObjectIdentifier, ObjectId)>,
    depth: usize,
    /// Whether some pages are left out, so that nothing which only they use may be copied.
    is_partial: bool,
    /// Whether remarks, metadata and attachments are left out.
    pub is_clean: bool,
    /// In a partial copy, the form fields that have a widget on a page that is kept, and those
    /// above them.
    fields: FxHashSet<ObjectIdentifier>,
    top_fields: Vec<ObjectIdentifier>,
}

fn is_among(dictionary: &Dict<'_>, key: &str, names: &[&[u8]]) -> bool {
    dictionary.get::<Name<'_>>(key).is_some_and(|name| names.contains(&&*name))
}

fn references(dictionary: &Dict<'_>, key: &str) -> Vec<ObjectIdentifier> {
    let items = dictionary.get::<Array<'_>>(key).unwrap_or_default();
    items.raw_iter().filter_map(|item| item.as_obj_ref()).map(Into::into).collect()
}

/// A page or field, and then each node above it.
fn ancestors<'p>(node: &Dict<'p>) -> impl Iterator<Item = Dict<'p>> + use<'p> {
    std::iter::successors(Some(node.clone()), |node| node.get("Parent")).take(MAX_DEPTH)
}

fn rectangle(corners: [f64; 4]) -> Vec<Object> {
    corners.map(Object::Real).into()
}

impl<'c, 'a> Copier<'c, 'a> {
    pub fn new(pdf: &'c Pdf, output: &'c mut Output<'a>) -> Self {
        Copier {
            pdf,
            output,
            ids: FxHashMap::default(),
            waiting: Vec::new(),
            depth: 0,
            is_partial: false,
            is_clean: false,
            fields: FxHashSet::default(),
            top_fields: Vec::new(),
        }
    }

    /// Copies the pages for which `keeps` holds, each with what it inherited and without a parent.
    pub fn pages(&mut self, keeps: &[bool]) -> Vec<Option<ObjectId>> {
        let ids: Vec<_> =
            keeps.iter().map(|&is_kept| is_kept.then(|| self.output.reserve())).collect();
        let pages = || self.pdf.pages().iter().zip(&ids);
        let known: Vec<_> =
            pages().filter_map(|(page, id)| Some((page.raw().obj_id()?, *id))).collect();
        let kept: Vec<_> = pages().filter_map(|(page, id)| Some((page, (*id)?))).collect();
        self.ids.extend(known);
        self.is_partial = keeps.contains(&false);
        self.choose_annotations(keeps);
        for (page, id) in kept {
            let mut copy =
                self.dictionary(page.raw(), |key| !matches!(key, b"Parent" | b"Resources" | b"B"));
            copy.set("Type", "Page");
            let resources = match self.is_partial || self.is_clean {
                true => {
                    let shared = ancestors(page.raw()).find_map(|node| node.get("Resources"));
                    let content = page.page_stream().unwrap_or_default();
                    Some(self.used_resources(&shared.unwrap_or_default(), [content]))
                }
                false => self.inherited(page, "Resources"),
            };
            copy.set("Resources", resources.unwrap_or_else(|| Dictionary::new().into()));
            copy.set("Rotate", self.inherited(page, "Rotate").unwrap_or(0.into()));
            for (key, area) in
                [("MediaBox", page.media_box()), ("CropBox", page.intersected_crop_box())]
            {
                copy.set(key, rectangle([area.x0, area.y0, area.x1, area.y1]));
            }
            self.output.set(id, copy);
        }
        ids
    }

    /// Leaves out the annotations of the pages that go, and finds the fields of those that stay.
    fn choose_annotations(&mut self, keeps: &[bool]) {
        for (page, &is_kept) in self.pdf.pages().iter().zip(keeps) {
            for id in references(page.raw(), "Annots") {
                let annotation: Dict<'_> = self.pdf.xref().get(id).unwrap_or_default();
                if !is_kept || self.is_clean && is_among(&annotation, "Subtype", &REMARKS) {
                    self.ids.insert(id, None);
                } else if is_among(&annotation, "Subtype", &[b"Widget"]) {
                    let above = ancestors(&annotation).filter_map(|field| field.get_ref("Parent"));
                    let lineage: Vec<ObjectIdentifier> =
                        [id].into_iter().chain(above.map(Into::into)).collect();
                    self.top_fields.extend(lineage.last().filter(|top| !self.fields.contains(top)));
                    self.fields.extend(lineage);
                }
            }
        }
    }

    /// The interactive form, with only the fields of the pages that are kept (ISO 32000-1, 12.7.2).
    pub fn form_of_kept_pages(&mut self, form: &Dict<'_>) -> Dictionary {
        let mut copy =
            self.dictionary(form, |key| matches!(key, b"DA" | b"Q" | b"NeedAppearances"));
        if let Some(resources) = form.get::<Dict<'_>>("DR") {
            copy.set("DR", self.dictionary(&resources, |key| matches!(key, b"Font" | b"Encoding")));
        }
        let fields = self.top_fields.clone().into_iter().map(|field| self.reference(field));
        copy.set("Fields", fields.collect::<Vec<_>>());
        copy
    }

    /// Those of `resources` that the content streams use. Pages often share one list of all their
    /// forms and pictures.
    fn used_resources<'s>(
        &mut self,
        resources: &Dict<'_>,
        contents: impl IntoIterator<Item = &'s [u8]>,
    ) -> Object {
        let used = Used::find(resources, contents);
        let mut copy = Dictionary::new();
        for (kind, entry) in resources.entries() {
            match resources.get::<Dict<'_>>(&*kind) {
                Some(named) => {
                    copy.set(kind.to_vec(), self.dictionary(&named, |name| used.has(&kind, name)))
                }
                None => copy.set(kind.to_vec(), self.entry(entry)),
            }
        }
        copy.into()
    }

    /// Copies a page as a form XObject with its origin at the bottom left.
    pub fn form(&mut self, page: &Page<'_>) -> ObjectId {
        let area = page.media_box();
        let resources =
            self.inherited(page, "Resources").unwrap_or_else(|| Dictionary::new().into());
        let entries = dictionary! {
            "Subtype" => "Form",
            "BBox" => rectangle([area.x0, area.y0, area.x1, area.y1]),
            "Resources" => resources,
        };
        self.output.add(Stream::new(entries, page.page_stream().unwrap_or_default().to_vec()))
    }

    /// Copies the objects that those so far refer to.
    pub fn finish(mut self) {
        while let Some((from, to)) = self.waiting.pop() {
            let copy = match self.pdf.xref().get::<Parsed<'_>>(from) {
                Some(Parsed::Dict(node)) if self.is_left_out(from, &node) => Object::Null,
                Some(object) => self.object(object),
                None => Object::Null,
            };
            self.output.set(to, copy);
        }
    }

    fn is_left_out(&self, id: ObjectIdentifier, node: &Dict<'_>) -> bool {
        // Actions name fields, and a link may lead to an element of the structure tree, which has
        // every page's text.
        let is_field =
            node.contains_key("FT") || node.contains_key("T") && node.contains_key("Kids");
        let is_structure = is_among(node, "Type", &[b"StructElem", b"StructTreeRoot"])
            || node.contains_key("S") && node.contains_key("P") && !node.contains_key("Rect");
        is_among(node, "Type", &ABOUT_EVERY_PAGE)
            || self.is_partial && (is_structure || is_field && !self.fields.contains(&id))
    }

    pub fn dictionary(
        &mut self,
        dictionary: &Dict<'_>,
        is_wanted: impl Fn(&[u8]) -> bool,
    ) -> Dictionary {
        let is_remarked = self.is_clean
            && dictionary.contains_key("Rect")
            && !is_among(dictionary, "Subtype", &[b"Widget", b"FreeText"]);
        let is_field = dictionary.obj_id().is_some_and(|id| self.fields.contains(&id));
        let mut copy = Dictionary::new();
        for (key, value) in dictionary.entries().filter(|(key, _)| is_wanted(key)) {
            if self.is_clean && UNSHOWN_ENTRIES.contains(&&*key)
                || is_remarked && REMARK_ENTRIES.contains(&&*key)
            {
                continue;
            }
            let mut value = match &*key {
                b"Kids" if self.is_partial && is_field => {
                    let mut kids = references(dictionary, "Kids");
                    kids.retain(|kid| self.fields.contains(kid));
                    Object::Array(kids.into_iter().map(|kid| self.reference(kid)).collect())
                }
                b"Annots" if self.is_clean => {
                    self.object(Parsed::Array(dictionary.get("Annots").unwrap_or_default()))
                }
                _ => self.entry(value),
            };
            if let (b"Annots", Object::Array(annotations)) = (&*key, &mut value) {
                annotations.retain(|annotation| !matches!(annotation, Object::Null));
            }
            copy.set(key.to_vec(), value);
        }
        copy
    }

    /// A form, a pattern or a Type 3 font, with only the resources that its own `contents` use.
    fn with_used_resources(
        &mut self,
        dictionary: &Dict<'_>,
        resources: &Dict<'_>,
        contents: &[Vec<u8>],
    ) -> Dictionary {
        let mut copy = self.dictionary(dictionary, |key| key != b"Length" && key != b"Resources");
        copy.set("Resources", self.used_resources(resources, contents.iter().map(Vec::as_slice)));
        copy
    }

    fn reference(&mut self, from: ObjectIdentifier) -> Object {
        let id = self.ids.entry(from).or_insert_with(|| {
            let to = self.output.reserve();
            self.waiting.push((from, to));
            Some(to)
        });
        id.map_or(Object::Null, Object::Reference)
    }

    fn inherited(&mut self, page: &Page<'_>, key: &str) -> Option<Object> {
        ancestors(page.raw())
            .find_map(|node| node.get_raw::<Parsed<'_>>(key))
            .map(|value| self.entry(value))
    }

    fn entry(&mut self, entry: MaybeRef<Parsed<'_>>) -> Object {
        match entry {
            MaybeRef::Ref(reference) => self.reference(reference.into()),
            MaybeRef::NotRef(_) if self.depth >= MAX_DEPTH => Object::Null,
            MaybeRef::NotRef(object) => {
                self.depth += 1;
                let copy = self.object(object);
                self.depth -= 1;
                copy
            }
        }
    }

    fn object(&mut self, object: Parsed<'_>) -> Object {
        match object {
            Parsed::Null(_) => Object::Null,
            Parsed::Boolean(value) => value.into(),
            Parsed::Number(number) if number.as_f64().fract() == 0.0 => number.as_i64().into(),
            Parsed::Number(number) => number.as_f64().into(),
            Parsed::String(text) => Object::string_literal(text.as_bytes()),
            Parsed::Name(name) => Object::Name(name.to_vec()),
            Parsed::Array(items) => {
                Object::Array(items.raw_iter().map(|item| self.entry(item)).collect())
            }
            Parsed::Dict(entries) => {
                match (
                    entries.get("Resources"),
                    entries.get::<Dict<'_>>("CharProcs").filter(|_| self.is_partial),
                ) {
                    (Some(resources), Some(glyphs)) => {
                        self.with_used_resources(&entries, &resources, &streams_in(&glyphs)).into()
                    }
                    _ => self.dictionary(&entries, |_| true).into(),
                }
            }
            Parsed::Stream(stream) => {
                let entries = match stream
                    .dict()
                    .get("Resources")
                    .filter(|_| self.is_partial && is_drawing(&stream))
                {
                    Some(resources) => {
                        let content = stream.decoded_data().unwrap_or_default().into_owned();
                        self.with_used_resources(stream.dict(), &resources, &[content])
                    }
                    None => self.dictionary(stream.dict(), |key| key != b"Length"),
                };
                Stream::new(entries, stream.raw_data().into_owned()).into()
            }
        }
    }
}
