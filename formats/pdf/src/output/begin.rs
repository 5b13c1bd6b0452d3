//! Chooses between appending to the original and copying its pages afresh.

use std::collections::BTreeMap;

use hayro_syntax::Pdf;
use lopdf::{Document, LoadOptions, Object, ObjectId, dictionary};
use onediff_model::{Warning, WarningKind};

use super::copy::Copier;
use super::file::Output;
use super::{claims, seal};
use crate::{MarkOptions, Source, extract};

/// What a catalog says of every page alike. The rest may tell of pages that are left out.
const ABOUT_NO_PAGE: [&[u8]; 5] =
    [b"Lang", b"OCProperties", b"OutputIntents", b"PageLayout", b"ViewerPreferences"];

/// What a catalog says that a reader of all the pages needs. The rest is on no page.
const ABOUT_THE_PAGES: [&[u8]; 6] =
    [b"AcroForm", b"Dests", b"Names", b"Outlines", b"PageLabels", b"PageMode"];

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
            let message = "the marked PDF had to be written afresh, and has none of the original's \
                restrictions; protect it again before you send it";
            warnings.push(Warning::of(WarningKind::PdfNotEncrypted, message));
        } else if !is_update && source.is_encrypted {
            let message = "the marked PDF had to be written afresh; it needs the password that was \
                given, and has no other password or restriction";
            warnings.push(Warning::of(WarningKind::PdfRewritten, message));
        } else if !is_update && is_whole && options.password.is_none() {
            let message = "the PDF's structure is damaged, so the marks were put on a repaired \
                copy of its pages";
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
        if !source.pdf.objects().into_iter().all(has_length) {
            return None;
        }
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
        let has_sound_references = bytes.starts_with(b"%PDF-")
            && document.xref_start != 0
            && document.xref_recovery.is_none()
            && document.max_id < u32::MAX / 2;
        // lopdf leaves the entry where it could not decrypt, as when the dictionary is not an
        // object of its own.
        let is_decrypted = !document.trailer.has(b"Encrypt");
        let keeps_secret = source.opening.password.is_none()
            || document.encryption_state.as_ref().is_some_and(seal::hides_all);
        let has_same_pages = distinct.len() == pages.len()
            && source.stated_pages == Some(pages.len())
            && pages.iter().eq(source.pages.iter().map(|page| &page.id));
        let is_sound = has_sound_references && is_decrypted && keeps_secret && has_same_pages;
        let catalog = document.trailer.get(b"Root").and_then(Object::as_reference).ok()?;
        let page_tree =
            document.catalog().ok()?.get(b"Pages").and_then(Object::as_reference).ok()?;
        let last_id = document.max_id;
        is_sound.then_some(Output {
            original: Some((bytes, document)),
            objects: BTreeMap::new(),
            last_id,
            catalog,
            page_tree,
            password: None,
            pages,
        })
    }

    /// Starts an output without pages.
    pub fn blank(password: Option<String>) -> Self {
        let (catalog, page_tree) = ((1, 0), (2, 0));
        let objects = BTreeMap::from([
            (catalog, dictionary! { "Type" => "Catalog", "Pages" => page_tree }.into()),
            (
                page_tree,
                dictionary! { "Type" => "Pages", "Kids" => Vec::new(), "Count" => 0 }.into(),
            ),
        ]);
        Output {
            original: None,
            objects,
            last_id: 2,
            catalog,
            page_tree,
            password,
            pages: Vec::new(),
        }
    }

    /// Starts an output with some pages of a PDF that was made for the purpose.
    pub fn of_own_file(pdf: &Pdf, keeps: &[bool], password: Option<String>) -> Self {
        Output { password, ..Self::copy(pdf, keeps, false) }
    }

    /// Copies all that the catalog and the kept pages lead to, as the reader saw it.
    fn copy(pdf: &Pdf, keeps: &[bool], is_clean: bool) -> Self {
        let mut output = Self::blank(None);
        let (catalog, page_tree) = (output.catalog, output.page_tree);
        let is_whole = !keeps.contains(&false);
        let mut copier = Copier::new(pdf, &mut output);
        copier.is_clean = is_clean;
        let pages = copier.pages(keeps);
        let is_wanted = |key: &[u8]| match (is_whole, is_clean) {
            (true, false) => key != b"Pages" && key != b"Perms",
            (true, true) => ABOUT_NO_PAGE.contains(&key) || ABOUT_THE_PAGES.contains(&key),
            (false, _) => ABOUT_NO_PAGE.contains(&key),
        };
        let original = extract::catalog(pdf);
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

        output.append_pages(&pages.iter().flatten().copied().collect::<Vec<_>>());
        output.pages = pages;
        output
    }
}
