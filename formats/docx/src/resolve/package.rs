//! Resolves all the parts of a package, and keeps them consistent with each other.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::controls::edits_to_control_states;
use super::fields::edits_to_keep_fields_whole;
use super::resolver::{NoteIds, Verdict, cited_notes, goes_when, is_among, resolve_part};
use crate::error::{Error, Result};
use crate::package::Package;
use crate::xml::edit::{Edit, edited};
use crate::xml::{Element, Tag, Xml};

/// Gives each revision its verdict, and leaves a sound file that holds nothing of what went.
pub(crate) fn settle_by(
    package: &mut Package,
    accepts: Verdict<'_>,
    may_reject: bool,
) -> Result<()> {
    for name in package.text_parts()? {
        if let Some(xml) = package.xml(&name)?.filter(|xml| xml.has(Tag::is_revision)) {
            prepare(package, &name, xml, accepts, may_reject)?;
        }
    }
    resolve_package(package, accepts)?;
    package.prune()
}

/// How many insertions, deletions and changes of properties are tracked.
pub(crate) fn count_revisions(package: &Package) -> Result<usize> {
    let is_change = |element: &Element<'_>| {
        matches!(element.tag(), Tag::Added | Tag::Removed | Tag::Change | Tag::CellMerge)
    };
    let mut count = 0;
    for name in package.text_parts()? {
        count +=
            package.xml(&name)?.map_or(0, |xml| xml.root().subtree().filter(is_change).count());
    }
    Ok(count)
}

/// Accepts or rejects everything in one part.
pub(crate) fn settle_part(
    package: &mut Package,
    name: &str,
    xml: Arc<Xml>,
    accept: bool,
) -> Result<Arc<Xml>> {
    let xml = prepare(package, name, xml, &|_| Some(accept), !accept)?;
    let resolved = resolve_part(package, &xml, &|_| Some(accept), &NoteIds::default())?;
    Ok(package.put_parsed(name, resolved))
}

/// Mends beforehand what resolving by the letter would leave broken: fields, and the state of
/// controls.
fn prepare(
    package: &mut Package,
    name: &str,
    xml: Arc<Xml>,
    accepts: Verdict<'_>,
    may_reject: bool,
) -> Result<Arc<Xml>> {
    let mut edits = edits_to_keep_fields_whole(&xml, |element| goes_when(accepts, element));
    if may_reject {
        edits
            .extend(edits_to_control_states(package, &xml, |element| goes_when(accepts, element))?);
    }
    if edits.is_empty() {
        return Ok(xml.clone());
    }
    let text = edited(&xml, |element| edits.remove(&element.id).unwrap_or(Edit::Keep));
    text.map_or(Ok(xml.clone()), |text| package.put_xml(name, text))
}

/// Resolves every part by the letter, as Word does, and drops the notes whose references went.
pub(crate) fn resolve_package(package: &mut Package, accepts: Verdict<'_>) -> Result<()> {
    let main = package.main()?;
    if package.xml(&main)?.is_none_or(|xml| xml.root().child(Tag::Body).is_none()) {
        return Err(Error::NotWord);
    }

    let mut gone_notes = FxHashSet::default();
    for name in package.text_parts()? {
        let Some(xml) = package.xml(&name)? else { continue };
        if xml.has(Tag::is_revision)
            || xml.root().children().any(|child| is_among(child, &gone_notes))
        {
            let resolved =
                package.put_parsed(&name, resolve_part(package, &xml, accepts, &gone_notes)?);
            gone_notes.extend(cited_notes(&xml).difference(&cited_notes(&resolved)).cloned());
        }
    }
    Ok(())
}
