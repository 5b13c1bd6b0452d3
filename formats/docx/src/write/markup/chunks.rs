//! Takes the marks around the words of embedded documents out of a finished redline.

use onediff_model::{Warning, WarningKind};
use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::package::Package;
use crate::xml::edit::Edit;
use crate::xml::{Element, ElementId, Tag};

/// An embedded document in whose words nothing is tracked becomes what it was, if `may_restore`.
/// Any other stays as plain blocks, of which the warning tells.
pub(super) fn settle_chunks(package: &mut Package, may_restore: bool) -> Result<Option<Warning>> {
    let mut is_any_plain = false;
    for name in package.text_parts()? {
        let Ok(Some(xml)) = package.xml(&name) else { continue };
        let mut restored = FxHashSet::default();
        let mut gone = FxHashSet::default();
        for parent in xml.root().subtree().filter(|_| may_restore) {
            find_untouched(parent, &mut restored, &mut gone);
        }
        package.edit(&name, |element| match element.tag() {
            Tag::ChunkStart if restored.contains(&element.id) => Edit::Unwrap,
            Tag::ChunkStart => {
                is_any_plain = true;
                Edit::Drop
            }
            Tag::ChunkEnd => Edit::Drop,
            _ if gone.contains(&element.id) => Edit::Drop,
            _ => Edit::Keep,
        })?;
    }
    let message = "in the Word redline, an embedded document (altChunk) is set as plain \
        paragraphs, without its styles and pictures";
    Ok(is_any_plain.then(|| Warning::of(WarningKind::DocxNotCarried, message)))
}

/// Adds the start of each untouched chunk among the children, and the blocks that it was read as.
fn find_untouched(
    parent: Element<'_>,
    starts: &mut FxHashSet<ElementId>,
    blocks: &mut FxHashSet<ElementId>,
) {
    let mut open: Option<(ElementId, Vec<ElementId>)> = None;
    for child in parent.children() {
        match (child.tag(), &mut open) {
            (Tag::ChunkStart, _) => open = Some((child.id, Vec::new())),
            (Tag::ChunkEnd, Some((start, within))) => {
                starts.insert(*start);
                blocks.extend(within.iter());
                open = None;
            }
            (_, Some(_)) if child.subtree().any(is_added_by_writer) => open = None,
            (_, Some((_, within))) => within.push(child.id),
            (_, None) => {}
        }
    }
}

fn is_added_by_writer(element: Element<'_>) -> bool {
    element.tag().is_revision()
        || matches!(
            element.tag(),
            Tag::CommentRange | Tag::CommentReference | Tag::BookmarkStart | Tag::BookmarkEnd
        )
}
