//! Reads a page that stands within the text of a Word file.

use onediff_model::{Document, Exceeded, Limits, NodeId};
use scraper::Html;
use xxhash_rust::xxh3::Xxh3;

use crate::{page, source};

/// Reads a page as a part of a text, with its head, foot and notes where they stand.
///
/// Word applies only some of a style sheet, and may show what a browser does not. So the page comes
/// with a digest of its markup, objects, comments and hidden words, if it has any.
pub fn read_embedded(text: &str, limits: &Limits) -> Result<(Document, Option<u128>), Exceeded> {
    let tree = page::parse(&source::as_html(text), limits)?;
    let document = page::read_in_place(&tree, limits)?;
    let body_end = document.node(NodeId::BODY).span.end;
    let unseen = Some(&document.text()[body_end..]).filter(|text| !text.is_empty());
    let mut digest = None;
    for piece in markup(&tree).chain(passages_for_word(&tree)).chain(unseen) {
        let digest = digest.get_or_insert_with(Xxh3::new);
        piece.split_whitespace().for_each(|word| digest.update(word.as_bytes()));
        digest.update(b"\0");
    }
    Ok((document, digest.map(|digest| digest.digest128())))
}

/// The names and values of attributes, and the text of style sheets, links and choices.
fn markup(tree: &Html) -> impl Iterator<Item = &str> {
    let elements = tree.root_element().descendent_elements();
    let telling = elements.filter(|element| !matches!(element.value().name(), "html" | "meta"));
    telling.flat_map(|element| {
        let name = element.value().name();
        let attributes = element.value().attrs().flat_map(move |(key, value)| [name, key, value]);
        let has_telling_text = matches!(name, "style" | "option") || element.attr("href").is_some();
        attributes.chain(element.text().take(usize::from(has_telling_text)))
    })
}

/// A browser takes `<!--[if mso]>…<![endif]-->` for a comment. Those with `<xml>` hold only the
/// settings and dates of a save.
fn passages_for_word(tree: &Html) -> impl Iterator<Item = &str> {
    let comments = tree.tree.values().filter_map(|node| Some(&**node.as_comment()?));
    comments.filter(|comment| comment.starts_with("[if") && !comment.contains("]><xml>"))
}
