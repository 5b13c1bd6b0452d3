//! What has been taken from the other files so far.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::Result;
use crate::package::key;
use crate::shown::Display;
use crate::source::{FileId, Source, WordFile};
use crate::xml::Tag;

#[derive(Default)]
pub(crate) struct Imports {
    /// The name that each of another file's parts has here.
    pub parts: FxHashMap<(FileId, String), String>,
    /// The files of which only what the pages show is taken.
    pub withholding: FxHashSet<FileId>,
    /// That of the drawing being copied.
    pub display: Display,
    content_types: FxHashMap<FileId, BTreeMap<String, String>>,
    last_shape_id: Option<u32>,
    /// How many parts are being copied, each for the one before.
    pub depth: usize,
}

impl Imports {
    pub fn new(others: &[WordFile<'_>], is_clean: bool) -> Imports {
        let withholding =
            others.iter().filter(|file| is_clean || file.document.withheld().hidden_text);
        Imports {
            withholding: withholding.map(|file| file.source.id()).collect(),
            ..Imports::default()
        }
    }

    pub fn fresh_shape_id(&mut self, host: &Source) -> u32 {
        /// Word draws ids at random up to 2³¹ and reads none above that, so counting goes on from
        /// the highest in the lower half.
        const LOW_IDS: u32 = 1 << 30;
        let last = self.last_shape_id.get_or_insert_with(|| {
            let elements =
                host.parts.iter().flat_map(|part| part.xml.root().descendants(Tag::Other));
            let shapes = elements.filter(|element| element.name() == "wp:docPr");
            let ids = shapes.filter_map(|shape| u32::try_from(shape.number("id")?).ok());
            ids.filter(|&id| id < LOW_IDS).max().unwrap_or(0)
        });
        *last += 1;
        *last
    }

    /// The content type that another file gives one of its parts, by name or else by extension.
    pub fn content_type(&mut self, source: &Source, name: &str) -> Result<String> {
        let types = match self.content_types.entry(source.id()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(source.package.content_types()?),
        };
        let extension = name.rsplit('.').next().unwrap_or_default();
        let stated = types.get(&key(&format!("/{name}"))).or_else(|| types.get(&key(extension)));
        Ok(stated.map_or("application/octet-stream", String::as_str).to_owned())
    }
}
