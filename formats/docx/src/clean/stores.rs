//! Removes the custom XML that no content control shows.

use rustc_hash::{FxHashMap, FxHashSet};

use super::removed::Removed;
use crate::controls::{Stored, is_binding};
use crate::error::Result;
use crate::package::Package;
use crate::xml::ElementId;
use crate::xml::edit::Edit;

/// The elements of a store that controls show, each with the attribute, where it is one that they
/// show.
type Shown = FxHashSet<(ElementId, Option<String>)>;

/// With `has_citations`, the store of sources that they cite stays too.
pub(super) fn remove_unshown_stores(
    package: &mut Package,
    has_citations: bool,
    removed: &mut Removed,
) -> Result<()> {
    let main = package.main()?;
    let relationships = package.relationships(&main)?;
    let stores = relationships.iter().filter(|link| link.kind() == "customXml");
    let stores: FxHashSet<String> = stores.filter_map(|link| relationships.part(link)).collect();
    let mut shown: FxHashMap<String, Shown> = FxHashMap::default();
    let before = package.clone();
    for name in package.text_parts()? {
        package.edit(&name, |element| {
            if !is_binding(element) {
                return Edit::Keep;
            }
            // A control that is bound to a property keeps its text, since the properties go.
            let Some(stored) =
                Stored::find(&before, element).filter(|stored| stores.contains(&stored.part))
            else {
                return Edit::Drop;
            };
            shown.entry(stored.part).or_default().insert((stored.element, stored.attribute));
            Edit::Keep
        })?;
    }
    removed.custom_xml += package.drop_relationships(&main, |link| {
        let Some(name) = relationships.part(link).filter(|name| stores.contains(name)) else {
            return false;
        };
        let is_used = shown.contains_key(&name) || has_citations && holds_sources(&before, &name);
        !is_used
    })?;
    for (name, shown) in &shown {
        removed.custom_xml += blank_the_rest(package, name, shown)?;
    }
    Ok(())
}

/// Whether a store is the list of sources for citations and bibliographies.
fn holds_sources(package: &Package, store: &str) -> bool {
    matches!(package.xml(store), Ok(Some(xml)) if xml.root().local_name() == "Sources")
}

/// Empties the values that are not shown, and says how many there were. The elements stay, since
/// paths count them.
fn blank_the_rest(package: &mut Package, name: &str, shown: &Shown) -> Result<usize> {
    let mut count = 0;
    package.edit(name, |element| {
        let goes = |name: &str| {
            !name.starts_with("xmlns") && !shown.contains(&(element.id, Some(name.to_owned())))
        };
        let attributes = element.attributes().filter(|(name, _)| goes(name)).count();
        let has_value = element.is_leaf() && !element.inner().trim().is_empty();
        let loses_value = has_value && !shown.contains(&(element.id, None));
        count += attributes + usize::from(loses_value);
        match (loses_value, attributes) {
            (true, _) => Edit::Replace(element.tag_without(goes) + element.end_tag()),
            (false, 0) => Edit::Keep,
            (false, _) => Edit::Retag(element.tag_without(goes)),
        }
    })?;
    Ok(count)
}
