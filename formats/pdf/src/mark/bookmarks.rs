//! Adds a bookmark for each change (ISO 32000-1, 12.3.3).

use lopdf::{Object, ObjectId, dictionary};

use crate::output::Output;

/// Puts the `entries` under `heading`, before the bookmarks that the file has.
pub(super) fn add_bookmarks(
    output: &mut Output<'_>,
    heading: &str,
    entries: Vec<(&str, Vec<Object>)>,
) {
    let ids: Vec<ObjectId> = entries.iter().map(|_| output.reserve()).collect();
    let (Some(&first), Some(&last)) = (ids.first(), ids.last()) else { return };
    let mut catalog = output.dictionary(output.catalog);
    let root_id = catalog
        .get(b"Outlines")
        .and_then(Object::as_reference)
        .unwrap_or_else(|_| output.reserve());
    let parent_id = output.reserve();
    let mut parent = dictionary! {
        "Title" => lopdf::text_string(heading),
        "Parent" => root_id,
        "First" => first,
        "Last" => last,
        "Count" => ids.len() as i64,
        "Dest" => entries[0].1.clone(),
    };
    for (index, (title, destination)) in entries.into_iter().enumerate() {
        let mut item = dictionary! { "Title" => lopdf::text_string(title), "Parent" => parent_id, "Dest" => destination };
        if let Some(previous) = index.checked_sub(1) {
            item.set("Prev", ids[previous]);
        }
        if let Some(&next) = ids.get(index + 1) {
            item.set("Next", next);
        }
        output.set(ids[index], item);
    }

    let mut root = output.dictionary(root_id);
    match root.get(b"First").and_then(Object::as_reference) {
        Ok(next_id) => {
            let mut next = output.dictionary(next_id);
            next.set("Prev", parent_id);
            output.set(next_id, next);
            parent.set("Next", next_id);
        }
        Err(_) => root.set("Last", parent_id),
    }
    let others = root.get(b"Count").and_then(Object::as_i64).unwrap_or(0);
    root.set("Count", others + 1 + ids.len() as i64);
    root.set("First", parent_id);
    root.set("Type", "Outlines");
    catalog.set("Outlines", root_id);
    output.set(parent_id, parent);
    output.set(root_id, root);
    output.set(output.catalog, catalog);
}
