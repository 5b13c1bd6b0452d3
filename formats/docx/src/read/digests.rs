//! Digests of markup and of parts that do not depend on ids, prefixes or the names of parts.

use std::sync::Arc;

use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::charts::summary;
use super::reader::{Digests, Reader};
use crate::error::Result;
use crate::package::{Relationships, is_xml};
use crate::shown::{external_target, is_unseen_attribute, is_unseen_in_drawing, without_metadata};
use crate::xml::{Element, local, unescape};

/// Adds an element's name, its attributes for which `counts` holds, and its own text.
pub(super) fn digest_element(
    element: Element<'_>,
    counts: impl Fn(&str) -> bool,
    digest: &mut Xxh3,
) {
    let mut attributes: Vec<_> = element
        .attributes()
        .filter(|(name, _)| !is_unseen_attribute(name) && !name.starts_with("r:") && counts(name))
        .map(|(name, value)| (local(name), unescape(value)))
        .collect();
    attributes.sort();
    digest.update(element.local_name().as_bytes());
    for (name, value) in attributes {
        for piece in ["\0", name, "=", &value] {
            digest.update(piece.as_bytes());
        }
    }
    digest.update(b"\0");
    if element.is_leaf() {
        digest.update(element.text().trim().as_bytes());
    } else {
        for text in element.texts_between_children() {
            digest.update(text.trim().as_bytes());
        }
    }
}

/// Of an element and all within it, apart from what its relationships lead to.
pub(super) fn markup_digest(element: Element<'_>) -> u128 {
    let mut digest = Xxh3::new();
    for inner in element.subtree() {
        digest_element(inner, |_| true, &mut digest);
        digest.update(&(inner.children().count() as u64).to_le_bytes());
    }
    digest.digest128()
}

/// The ids of the relationships that an element names, in the order of its attributes' names.
pub(super) fn references(element: Element<'_>) -> Vec<String> {
    let mut named: Vec<_> =
        element.attributes().filter(|(name, _)| name.starts_with("r:")).collect();
    named.sort();
    named.into_iter().map(|(_, id)| id.into_owned()).collect()
}

impl Reader {
    /// Of an element, all within it, and all that it refers to among these `relationships`.
    pub(super) fn content_digest(
        &mut self,
        element: Element<'_>,
        relationships: &Relationships,
    ) -> Result<u128> {
        let mut digest = Xxh3::new();
        digest.update(&markup_digest(element).to_le_bytes());
        for id in element.subtree().flat_map(references) {
            digest.update(&self.related_digests(relationships, &id)?.whole.to_le_bytes());
        }
        Ok(digest.digest128())
    }

    /// Of what a relationship leads to.
    pub(super) fn related_digests(
        &mut self,
        relationships: &Relationships,
        id: &str,
    ) -> Result<Arc<Digests>> {
        let Some(relationship) = relationships.get(id) else { return Ok(Arc::default()) };
        let Some(name) = relationships.part(relationship) else {
            let shown = external_target(relationship.kind(), &relationship.target);
            return Ok(Arc::new(Digests {
                whole: xxh3_128(relationship.target.as_bytes()),
                shown: xxh3_128(shown.as_bytes()),
                ..Digests::default()
            }));
        };
        if let Some(known) = self.part_digests.get(&name) {
            return Ok(known.clone());
        }
        let package = &self.source.package;
        let digests = match is_xml(&name).then(|| package.xml(&name)) {
            Some(Ok(Some(xml))) => match summary(package, &name, xml.root(), relationships) {
                Some((whole, words)) => {
                    let mut look = Xxh3::new();
                    digest_look(xml.root(), &mut look);
                    Digests { whole, shown: whole, look: look.digest(), words }
                }
                None => {
                    let whole = markup_digest(xml.root());
                    Digests { whole, shown: whole, ..Digests::default() }
                }
            },
            _ => {
                let bytes = package.bytes(&name)?.unwrap_or_default();
                let whole = xxh3_128(&bytes);
                let shown = without_metadata(&bytes).map_or(whole, |bare| xxh3_128(&bare));
                Digests { whole, shown, ..Digests::default() }
            }
        };
        Ok(self.part_digests.entry(name).or_insert(Arc::new(digests)).clone())
    }
}

/// Adds the colours, fonts and settings of a chart or diagram.
fn digest_look(root: Element<'_>, digest: &mut Xxh3) {
    let is_apart = |element: Element<'_>| {
        is_unseen_in_drawing(element)
            || matches!(element.local_name(), "f" | "axId" | "crossAx" | "cxnLst")
    };
    for element in root.outline(is_apart).filter(|&element| !is_apart(element) && element.is_leaf())
    {
        digest_element(element, |name| !name.ends_with("ID"), digest);
    }
}
