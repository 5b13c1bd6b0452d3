//! Copies pages, and all that they lead to, from an open file into an output.

use hayro_syntax::Pdf;
use hayro_syntax::object::{Dict, MaybeRef, Name, Object as Parsed, ObjectIdentifier};
use hayro_syntax::page::Page;
use lopdf::{Dictionary, Object, ObjectId, Stream, dictionary};
use rustc_hash::FxHashMap;

use super::Output;

const MAX_DEPTH: usize = 64;

pub(crate) struct Copier<'c, 'a> {
    pdf: &'c Pdf,
    output: &'c mut Output<'a>,
    /// The new id of each object that was met; none for a page that is left out.
    ids: FxHashMap<ObjectIdentifier, Option<ObjectId>>,
    waiting: Vec<(ObjectIdentifier, ObjectId)>,
    depth: usize,
}

fn rectangle(corners: [f64; 4]) -> Vec<Object> {
    corners.map(Object::Real).into()
}

impl<'c, 'a> Copier<'c, 'a> {
    pub fn new(pdf: &'c Pdf, output: &'c mut Output<'a>) -> Self {
        Copier { pdf, output, ids: FxHashMap::default(), waiting: Vec::new(), depth: 0 }
    }

    /// Copies the pages for which `keeps` holds, each with what it inherited and without a parent.
    pub fn pages(&mut self, keeps: &[bool]) -> Vec<Option<ObjectId>> {
        let ids: Vec<_> = keeps.iter().map(|&is_kept| is_kept.then(|| self.output.reserve())).collect();
        let pages = || self.pdf.pages().iter().zip(&ids);
        let known: Vec<_> = pages().filter_map(|(page, id)| Some((page.raw().obj_id()?, *id))).collect();
        let kept: Vec<_> = pages().filter_map(|(page, id)| Some((page, (*id)?))).collect();
        self.ids.extend(known);
        for (page, id) in kept {
            let mut copy = self.dictionary(page.raw(), |key| !matches!(key, b"Parent" | b"Resources" | b"B"));
            copy.set("Type", "Page");
            copy.set(
                "Resources",
                self.inherited(page, "Resources").unwrap_or_else(|| Dictionary::new().into()),
            );
            copy.set("Rotate", self.inherited(page, "Rotate").unwrap_or(0.into()));
            for (key, area) in [("MediaBox", page.media_box()), ("CropBox", page.intersected_crop_box())] {
                copy.set(key, rectangle([area.x0, area.y0, area.x1, area.y1]));
            }
            self.output.set(id, copy);
        }
        ids
    }

    /// Copies a page as a form XObject with its origin at the bottom left.
    pub fn form(&mut self, page: &Page<'_>) -> ObjectId {
        let area = page.media_box();
        let resources = self.inherited(page, "Resources").unwrap_or_else(|| Dictionary::new().into());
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
                // The old page tree would bring back every page.
                Some(Parsed::Dict(node))
                    if node.get::<Name<'_>>("Type").is_some_and(|kind| &*kind == b"Pages") =>
                {
                    Object::Null
                }
                Some(object) => self.object(object),
                None => Object::Null,
            };
            self.output.set(to, copy);
        }
    }

    pub fn dictionary(&mut self, dictionary: &Dict<'_>, is_wanted: impl Fn(&[u8]) -> bool) -> Dictionary {
        dictionary
            .entries()
            .filter(|(key, _)| is_wanted(key))
            .map(|(key, value)| (key.to_vec(), self.entry(value)))
            .collect()
    }

    fn inherited(&mut self, page: &Page<'_>, key: &str) -> Option<Object> {
        let mut nodes =
            std::iter::successors(Some(page.raw().clone()), |node| node.get("Parent")).take(MAX_DEPTH);
        nodes.find_map(|node| node.get_raw::<Parsed<'_>>(key)).map(|value| self.entry(value))
    }

    fn entry(&mut self, entry: MaybeRef<Parsed<'_>>) -> Object {
        match entry {
            MaybeRef::Ref(reference) => {
                let id = self.ids.entry(reference.into()).or_insert_with_key(|&from| {
                    let to = self.output.reserve();
                    self.waiting.push((from, to));
                    Some(to)
                });
                id.map_or(Object::Null, Object::Reference)
            }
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
            Parsed::Array(items) => Object::Array(items.raw_iter().map(|item| self.entry(item)).collect()),
            Parsed::Dict(entries) => self.dictionary(&entries, |_| true).into(),
            Parsed::Stream(stream) => Stream::new(
                self.dictionary(stream.dict(), |key| key != b"Length"),
                stream.raw_data().into_owned(),
            )
            .into(),
        }
    }
}
