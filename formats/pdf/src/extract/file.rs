//! An open PDF, and what it says of all its pages.

use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex};

use hayro_syntax::Pdf;
use hayro_syntax::object::{Dict, ObjectIdentifier};
use onediff_model::Limits;
use rustc_hash::FxHashMap;

use super::drawn::Known;
use super::layers::Layers;
use super::objects::{catalog, decode_text};
use super::{tags, unpack};
use crate::Error;
use crate::password::{self, Opening};

/// An open PDF.
pub(crate) struct File {
    pub pdf: Arc<Pdf>,
    pub opening: Opening,
    pub is_encrypted: bool,
    pub limits: Limits,
    /// The drawing operations of the pages that were read so far.
    pub(super) operations: AtomicUsize,
    pub layers: Arc<Layers>,
    /// Whether viewers are told to ignore the stored appearances of form fields.
    pub(super) regenerates_fields: bool,
    pub(super) cells: tags::Cells,
    pub(super) drawings: Known,
    /// How many pixels of small pictures were drawn ahead.
    pub(super) kept_pixels: Arc<AtomicUsize>,
    pub(super) digests: Mutex<FxHashMap<ObjectIdentifier, u128>>,
}

impl File {
    pub fn open(
        bytes: Arc<Vec<u8>>,
        password: Option<&str>,
        limits: &Limits,
    ) -> Result<Self, Error> {
        unpack::check_bytes(&bytes, limits)?;
        let (pdf, opening) = password::open(bytes.clone(), password, limits)?;
        let is_encrypted = is_encrypted(&bytes);
        if is_encrypted {
            unpack::check_objects(&pdf, limits, false)?;
        }
        let catalog = catalog(&pdf);
        let layers = Arc::new(Layers::new(&catalog));
        let regenerates_fields =
            catalog.get::<Dict<'_>>("AcroForm").and_then(|form| form.get("NeedAppearances"))
                == Some(true);
        drop(catalog);
        Ok(File {
            cells: tags::cells(&pdf),
            pdf: Arc::new(pdf),
            opening,
            is_encrypted,
            limits: *limits,
            operations: AtomicUsize::new(0),
            layers,
            regenerates_fields,
            drawings: Known::default(),
            kept_pixels: Arc::default(),
            digests: Mutex::default(),
        })
    }

    /// How many pages the page tree says it has.
    pub fn stated_pages(&self) -> Option<usize> {
        catalog(&self.pdf).get::<Dict<'_>>("Pages")?.get("Count")
    }

    /// The title, author, subject and keywords.
    pub fn properties(&self) -> impl Iterator<Item = (&'static str, String)> {
        let stated = self.pdf.metadata();
        [
            ("title", &stated.title),
            ("author", &stated.author),
            ("subject", &stated.subject),
            ("keywords", &stated.keywords),
        ]
        .into_iter()
        .filter_map(|(name, value)| Some((name, decode_text(value.as_ref()?)?)))
        .filter(|(_, value)| !value.is_empty())
    }
}

/// Whether a trailer refers to an encryption dictionary.
fn is_encrypted(bytes: &[u8]) -> bool {
    let follows = |at: usize| {
        bytes.get(at + "/Encrypt".len()).is_some_and(|next| !next.is_ascii_alphabetic())
    };
    memchr::memmem::find_iter(bytes, "/Encrypt").any(follows)
}
