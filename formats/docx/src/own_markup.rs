//! Finds where a file's own tracked changes and comments stand in its text.
//!
//! The reader sees a file with its changes accepted. So each is first put between the ends of a
//! bookmark, and the reader then says where those stand.

use std::fmt::Write;

use onediff_model::{Comment, Document, Markup, NodeKind, Span, Tracked, TrackedKind};
use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::options::Revisions;
use crate::package::Package;
use crate::read::read_package;
use crate::source::{Kind, Source};
use crate::xml::{DECLARATION, Element, Tag};

/// What the id of such a bookmark opens with. Word's own are numbers.
const ID: &str = "tracked-";

/// `text` is that of the file as it was read for a comparison.
pub(crate) fn read(mut package: Package, text: &str, has_comments: bool) -> Result<Markup> {
    let mut marker = Marker::default();
    for name in package.text_parts()? {
        if let Some(xml) = package.xml(&name)?.filter(|xml| xml.has(Tag::is_revision)) {
            marker.out = DECLARATION.to_owned();
            marker.element(xml.root());
            package.put_xml(&name, std::mem::take(&mut marker.out))?;
        }
    }
    let (document, source) = read_package(package, Revisions::Accept)?;
    let mut markup = Markup { tracked: marker.tracked, comments: Vec::new() };
    if document.text() != text {
        return Ok(markup);
    }
    let spans = ranges(&source);
    for (index, tracked) in markup.tracked.iter_mut().enumerate() {
        let span = spans.get(&(false, format!("{ID}{index}"))).cloned();
        let length =
            usize::from(marker.marks.contains(&index) && tracked.kind != TrackedKind::Deletion);
        tracked.span = span.map(|span| span.start..span.end + length);
    }
    if has_comments {
        markup.comments = comments(&document, &source, &spans);
    }
    Ok(markup)
}

/// The text within each bookmark and comment range, by whether it is a comment's and by its id.
type Ranges = FxHashMap<(bool, String), Span>;

fn ranges(source: &Source) -> Ranges {
    let mut spans = Ranges::default();
    for (index, story) in source.stories.iter().enumerate() {
        for token in story
            .tokens
            .iter()
            .filter(|token| matches!(token.kind, Kind::Marker | Kind::CommentReference))
        {
            let Some(element) = source.element(index, token.element) else { continue };
            let is_comment = matches!(element.tag(), Tag::CommentRange | Tag::CommentReference);
            let id = element.attribute("w:id").unwrap_or_default().into_owned();
            spans.entry((is_comment, id)).or_insert(token.span()).end = token.end.get();
        }
    }
    spans
}

fn comments(document: &Document, source: &Source, spans: &Ranges) -> Vec<(Span, Comment)> {
    let stories = source.stories.iter().zip(document.stories()).enumerate();
    let comments = stories.filter(|(_, (own, _))| own.kind == NodeKind::Comment).filter_map(
        |(index, (own, story))| {
            let element = source.element(index, own.element)?;
            let span = spans.get(&(true, element.attribute("w:id")?.into_owned()))?;
            let author = element.attribute("w:author").unwrap_or_default().into_owned();
            let words = document.quote(document.node(story.root).span.clone());
            Some((span.clone(), Comment::new(author, words.trim().to_owned())))
        },
    );
    comments.collect()
}

#[derive(Default)]
struct Marker {
    out: String,
    tracked: Vec<Tracked>,
    /// The positions of those that are of a paragraph's mark.
    marks: rustc_hash::FxHashSet<usize>,
}

fn is_tracked(element: &Element<'_>) -> bool {
    // Google Docs writes a change record into every table grid.
    matches!(element.tag(), Tag::Added | Tag::Removed | Tag::Change)
        && element.name() != "w:tblGridChange"
}

/// The names under which anything in a package is tracked.
pub(crate) fn authors(package: &Package) -> Result<Vec<String>> {
    let mut names = std::collections::BTreeSet::new();
    for name in package.text_parts()? {
        if let Some(xml) = package.xml(&name)? {
            let revisions = xml.root().subtree().filter(is_tracked);
            names.extend(revisions.filter_map(|own| Some(own.attribute("w:author")?.into_owned())));
        }
    }
    Ok(names.into_iter().collect())
}

impl Marker {
    fn add(&mut self, revision: Element<'_>) -> usize {
        let kind = match revision.tag() {
            Tag::Added => TrackedKind::Insertion,
            Tag::Removed => TrackedKind::Deletion,
            _ => TrackedKind::Look,
        };
        let texts =
            revision.subtree().filter(|own| matches!(own.tag(), Tag::Text | Tag::DeletedText));
        self.tracked.push(Tracked {
            kind,
            span: None,
            removed: texts.filter(|_| kind == TrackedKind::Deletion).map(Element::text).collect(),
            author: revision.attribute("w:author").unwrap_or_default().into_owned(),
            date: revision.attribute("w:date").map(String::from),
        });
        self.tracked.len() - 1
    }

    /// Adds the revisions within the properties of a run or paragraph.
    fn add_within(&mut self, properties: Option<Element<'_>>) -> Vec<usize> {
        let outer =
            properties.into_iter().flat_map(|own| own.outline(|inner| inner.tag() == Tag::Change));
        outer.filter(is_tracked).map(|revision| self.add(revision)).collect()
    }

    fn start(&mut self, index: usize) {
        _ = write!(self.out, "<w:bookmarkStart w:id=\"{ID}{index}\" w:name=\"_{index}\"/>");
    }

    fn end(&mut self, index: usize) {
        _ = write!(self.out, "<w:bookmarkEnd w:id=\"{ID}{index}\"/>");
    }

    fn element(&mut self, element: Element<'_>) {
        let around = match element.tag() {
            tag if element.is_leaf() || tag.is_properties() || tag == Tag::Equation => {
                return self.out.push_str(element.markup());
            }
            Tag::Added | Tag::Removed => vec![self.add(element)],
            Tag::Run => self.add_within(element.child(Tag::RunProperties)),
            _ => Vec::new(),
        };
        around.iter().for_each(|&index| self.start(index));
        element.open(&mut self.out);
        element.children().for_each(|child| self.element(child));
        if element.tag() == Tag::Paragraph {
            for index in self.add_within(element.child(Tag::ParagraphProperties)) {
                self.marks.insert(index);
                self.start(index);
                self.end(index);
            }
        }
        element.close(&mut self.out);
        around.iter().for_each(|&index| self.end(index));
    }
}
