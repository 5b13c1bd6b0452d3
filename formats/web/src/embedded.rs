//! Reads a page that stands within the text of a Word file.

use onediff_model::{Document, Exceeded, Limits, NodeKind};
use scraper::Html;
use xxhash_rust::xxh3::Xxh3;

use crate::{page, source};

/// Reads a page as a part of a text, with its head, foot and notes where they stand.
///
/// Word applies only some of a style sheet, and may show what a browser does not. So the page comes
/// with a digest of its attributes, its style sheets and its hidden words, if it has any.
pub fn read_embedded(text: &str, limits: &Limits) -> Result<(Document, Option<u128>), Exceeded> {
    let tree = page::parse(&source::as_html(text), limits)?;
    let document = page::read_in_place(&tree, limits)?;
    let hidden = document.stories().iter().map(|story| document.node(story.root));
    let hidden = hidden.filter(|story| story.kind == NodeKind::Hidden);
    let mut digest = None;
    for piece in markup(&tree).chain(hidden.map(|story| &document.text()[story.span.clone()])) {
        let digest = digest.get_or_insert_with(Xxh3::new);
        digest.update(piece.trim().as_bytes());
        digest.update(b"\0");
    }
    Ok((document, digest.map(|digest| digest.digest128())))
}

/// The names and values of attributes, and the text of style sheets.
fn markup(tree: &Html) -> impl Iterator<Item = &str> {
    let elements = tree.root_element().descendent_elements();
    let telling = elements.filter(|element| !matches!(element.value().name(), "html" | "meta"));
    telling.flat_map(|element| {
        let name = element.value().name();
        let attributes = element.value().attrs().flat_map(move |(key, value)| [name, key, value]);
        attributes.chain((name == "style").then(|| element.text()).into_iter().flatten())
    })
}
