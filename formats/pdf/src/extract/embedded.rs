//! What a file holds beside its pages: attachments, the documents of a portfolio, and XFA forms.

use hayro_syntax::object::{Array, Dict, Object as PdfObject, Stream};
use onediff_model::{Limits, Object, ObjectKind};
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_128;

use super::file::File;
use super::objects::{catalog, items};
use super::unpack;

impl File {
    /// One object for each, in an order that does not depend on how the file was saved.
    pub fn embedded(&self) -> Vec<Object> {
        let catalog = catalog(&self.pdf);
        let mut specifications = named_files(&catalog);
        specifications.extend(list::<Dict<'_>>(&catalog, "AF"));
        for page in self.pdf.pages().iter() {
            let annotations = list::<Dict<'_>>(page.raw(), "Annots");
            specifications.extend(annotations.filter_map(|own| own.get::<Dict<'_>>("FS")));
        }
        let mut seen = FxHashSet::default();
        let mut digests: Vec<u128> = specifications
            .iter()
            .filter_map(|specification| {
                let streams: Dict<'_> = specification.get("EF")?;
                streams.get::<Stream<'_>>("F").or_else(|| streams.get("UF"))
            })
            .filter(|stream| seen.insert(stream.obj_id()))
            .map(|stream| digest(&stream, &self.limits))
            .collect();
        digests.sort_unstable();
        let attachments = digests.into_iter().map(|own| Object::new(ObjectKind::Attachment, own));
        attachments.chain(xfa(&catalog, &self.limits)).collect()
    }
}

fn list<'a, T: TryFrom<PdfObject<'a>>>(
    dict: &Dict<'a>,
    key: &str,
) -> impl Iterator<Item = T> + use<'a, T> {
    items::<T>(&dict.get::<Array<'a>>(key).unwrap_or_default()).flatten()
}

/// The file specifications of the name tree (ISO 32000-1, 7.9.6).
fn named_files<'a>(catalog: &Dict<'a>) -> Vec<Dict<'a>> {
    let root = catalog.get::<Dict<'a>>("Names").and_then(|names| names.get("EmbeddedFiles"));
    let mut waiting: Vec<Dict<'a>> = root.into_iter().collect();
    let mut seen = FxHashSet::default();
    let mut found = Vec::new();
    while let Some(node) = waiting.pop() {
        if seen.insert(node.data().as_ptr()) {
            found.extend(list::<Dict<'a>>(&node, "Names"));
            waiting.extend(list::<Dict<'a>>(&node, "Kids"));
        }
    }
    found
}

/// Of what a stream holds, or of its packed bytes if that is too much.
fn digest(stream: &Stream<'_>, limits: &Limits) -> u128 {
    let unpacked = unpack::check(stream, limits).ok().and_then(|()| stream.decoded_data().ok());
    xxh3_128(&unpacked.unwrap_or_else(|| stream.raw_data()))
}

/// The packets of an XFA form from which Acrobat makes what it shows in place of the pages.
fn xfa(catalog: &Dict<'_>, limits: &Limits) -> Vec<Object> {
    let object = |description: &str, stream: &Stream<'_>| {
        let mut object = Object::new(ObjectKind::Residue, digest(stream, limits));
        object.description = description.to_owned();
        object
    };
    let form: Dict<'_> = catalog.get("AcroForm").unwrap_or_default();
    if let Some(whole) = form.get::<Stream<'_>>("XFA") {
        return vec![object("XFA form", &whole)];
    }
    let parts: Vec<PdfObject<'_>> = list(&form, "XFA").collect();
    let packets = parts.as_chunks().0.iter().filter_map(|packet| match packet {
        [PdfObject::String(name), PdfObject::Stream(stream)] => match name.as_bytes() {
            b"template" => Some(object("XFA form", stream)),
            b"datasets" => Some(object("XFA form data", stream)),
            _ => None,
        },
        _ => None,
    });
    packets.collect()
}
