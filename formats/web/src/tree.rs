//! Parses HTML, and stops once its tree is past the limits.
//!
//! The parser looks through all open elements at many tags, and opens each unclosed `<b>` again in
//! every paragraph, so a small page could take minutes or gigabytes.

use html5ever::driver::{Parser, parse_document, parse_fragment};
use html5ever::tendril::TendrilSink;
use html5ever::{QualName, local_name, ns};
use onediff_model::{Exceeded, Limit, Limits};
use scraper::{Html, HtmlTreeSink};

/// How much is parsed between two looks at the tree.
const CHUNK_BYTES: usize = 1024;
/// The reader holds what a page shows to the limit itself. Hidden parts may nest this much deeper.
const DEPTH_FACTOR: usize = 2;

pub(crate) fn document(text: &str, limits: &Limits) -> Result<Html, Exceeded> {
    let sink = HtmlTreeSink::new(Html::new_document());
    parse(parse_document(sink, Default::default()), text, limits)
}

/// Markup that could stand within a `<body>`.
pub(crate) fn fragment(text: &str, limits: &Limits) -> Result<Html, Exceeded> {
    let sink = HtmlTreeSink::new(Html::new_fragment());
    let body = QualName::new(None, ns!(html), local_name!("body"));
    parse(parse_fragment(sink, Default::default(), body, Vec::new(), false), text, limits)
}

fn parse(
    mut parser: Parser<HtmlTreeSink>,
    mut text: &str,
    limits: &Limits,
) -> Result<Html, Exceeded> {
    while let Some(chunk) = text.get(..text.ceil_char_boundary(CHUNK_BYTES))
        && !chunk.is_empty()
    {
        parser.process(chunk.into());
        text = &text[chunk.len()..];
        let page = parser.tokenizer.sink.sink.0.borrow();
        Limit::Nodes.check(page.tree.nodes().len(), limits.elements(), "elements")?;
        let depth = page.tree.nodes().next_back().map_or(0, |last| last.ancestors().count());
        Limit::Depth.check(depth / DEPTH_FACTOR, limits.depth, "elements within each other")?;
    }
    Ok(parser.finish())
}
