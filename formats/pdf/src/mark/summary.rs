//! Adds the pages of a summary that was typeset elsewhere, and points its links at the marks.

use hayro_syntax::Pdf;
use lopdf::{Dictionary, Object, ObjectId};

use crate::Error;
use crate::output::{Copier, Output};

const SCHEME: &[u8] = b"onediff:change/";

/// Puts the pages after those of `output`, but for a cover, which goes first. Gives the first of the
/// others.
pub(super) fn join(
    output: &mut Output<'_>,
    bytes: &[u8],
    has_cover: bool,
    destination: impl Fn(usize) -> Option<Vec<Object>>,
) -> Result<Option<ObjectId>, Error> {
    let pages = copy(output, bytes, destination)
        .ok_or_else(|| Error::Damaged("the summary to be added to it is not a PDF".into()))?;
    let (covers, pages) = pages.split_at(usize::from(has_cover).min(pages.len()));
    output.append_pages(pages);
    covers.iter().for_each(|&cover| output.add_cover(cover));
    Ok(pages.first().copied())
}

/// Copies the pages into `output`, without putting them in its page tree. None if `bytes` is no
/// PDF.
fn copy(
    output: &mut Output<'_>,
    bytes: &[u8],
    destination: impl Fn(usize) -> Option<Vec<Object>>,
) -> Option<Vec<ObjectId>> {
    let pdf = Pdf::new(bytes.to_vec()).ok()?;
    let mut copier = Copier::new(&pdf, output);
    let pages: Vec<ObjectId> =
        copier.pages(&vec![true; pdf.pages().len()]).into_iter().flatten().collect();
    copier.finish();
    for &id in &pages {
        let mut page = output.dictionary(id);
        // Its keys into a structure tree would lead into the host's.
        page.remove(b"StructParents");
        let mut annotations = Vec::new();
        for entry in output.list(&page, "Annots") {
            let Some(Object::Dictionary(mut link)) = output.resolve(&entry).cloned() else {
                continue;
            };
            link.remove(b"StructParent");
            if let Some(change) = linked_change(output, &link) {
                let Some(destination) = destination(change) else { continue };
                link.remove(b"A");
                link.set("Dest", destination);
            }
            let id = entry.as_reference().unwrap_or_else(|_| output.reserve());
            output.set(id, link);
            annotations.push(id.into());
        }
        page.set("Annots", Object::Array(annotations));
        output.set(id, page);
    }
    Some(pages)
}

fn linked_change(output: &Output<'_>, link: &Dictionary) -> Option<usize> {
    let action = output.resolve(link.get(b"A").ok()?)?.as_dict().ok()?;
    let address = output.resolve(action.get(b"URI").ok()?)?.as_str().ok()?;
    str::from_utf8(address.strip_prefix(SCHEME)?).ok()?.parse().ok()
}
