//! Bookmarks and comments. The host's all stay; another file's come over once, if the host lacks
//! them and they are not withheld. A bookmark that the carried text points at always does.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::BTreeMap;

use onediff_model::NodeKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::revisions::Stamps;
use crate::source::{FileId, Kind, LinkId, Source, WordFile};
use crate::write::plan::Borrowed;
use crate::xml::{Element, Tag};

/// What ties the pieces of a bookmark or comment.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Tie {
    file: FileId,
    is_comment: bool,
    id: i64,
}

/// An anchored comment of one of the files.
pub(crate) struct FileComment<'a> {
    /// Its author and words, which make it the same comment in another file.
    pub identity: (String, String),
    pub markup: Borrowed<'a>,
    tie: Tie,
    date: Option<Cow<'a, str>>,
}

#[derive(Default)]
pub(crate) struct Annotations<'a> {
    /// The ids given to the other files' bookmarks and comments.
    imported: FxHashMap<Tie, u64>,
    /// The host's bookmarks whose names no other file has.
    only_in_host: FxHashSet<Tie>,
    /// The other files' comments, each with its new id.
    pub comments: Vec<(u64, FileComment<'a>)>,
    /// Those whose reference was written.
    pub cited: FxHashSet<u64>,
    /// The plan's comments, each with its id and lines.
    pub planned: Vec<(u64, Vec<String>)>,
}

fn tie(source: &Source, element: Element<'_>) -> Option<Tie> {
    let is_comment = match element.tag() {
        Tag::BookmarkStart | Tag::BookmarkEnd => false,
        Tag::Comment | Tag::CommentRange | Tag::CommentReference => true,
        _ => return None,
    };
    Some(Tie { file: source.id(), is_comment, id: element.number("w:id")? })
}

/// The bookmarks and comment anchors that the writer will come upon.
fn markers(source: &Source) -> impl Iterator<Item = Element<'_>> {
    let stories =
        source.stories.iter().enumerate().filter(|(_, story)| story.kind != NodeKind::Comment);
    stories.flat_map(move |(index, story)| {
        let tokens = story
            .tokens
            .iter()
            .filter(|token| matches!(token.kind, Kind::Marker | Kind::CommentReference));
        tokens.filter_map(move |token| source.element(index, token.element))
    })
}

/// Each whole bookmark by its name, which Word reads without regard to case.
fn bookmarks(source: &Source) -> BTreeMap<String, Tie> {
    let (starts, others): (Vec<_>, Vec<_>) =
        markers(source).partition(|marker| marker.tag() == Tag::BookmarkStart);
    let ends: FxHashSet<Tie> = others.into_iter().filter_map(|end| tie(source, end)).collect();
    let named = starts
        .into_iter()
        .filter_map(|start| Some((start.attribute("w:name")?.to_lowercase(), tie(source, start)?)));
    named.filter(|(_, tie)| ends.contains(tie)).collect()
}

/// In small letters, the names that the links and fields on a file's pages point at.
fn cited_names(file: WordFile<'_>) -> FxHashSet<String> {
    let WordFile { document, source } = file;
    let stories = source
        .stories
        .iter()
        .zip(document.stories())
        .filter(|(_, story)| !document.is_private(story));
    let mut links = FxHashSet::default();
    let mut names = FxHashSet::default();
    for token in stories.flat_map(|(story, _)| &story.tokens).filter(|token| !token.is_private()) {
        if let Some(code) = source.field_code(token) {
            names.extend(code.split([' ', '"']).map(str::to_lowercase));
        } else if token.link != LinkId::NONE && !token.span().is_empty() && links.insert(token.link)
        {
            names.extend(source.link(token).address.strip_prefix('#').map(str::to_lowercase));
        }
    }
    names
}

/// The comments of a file that have a reference in its text.
fn anchored_comments(source: &Source) -> Vec<FileComment<'_>> {
    let mut stories =
        source.stories.iter().filter(|story| story.kind == NodeKind::Comment).peekable();
    if stories.peek().is_none() {
        return Vec::new();
    }
    let references = markers(source).filter(|marker| marker.tag() == Tag::CommentReference);
    let cited: FxHashSet<Tie> = references.filter_map(|reference| tie(source, reference)).collect();
    let mut comments = Vec::new();
    for story in stories {
        let comment = source.parts[story.part].xml.element(story.element);
        let Some(tie) = tie(source, comment).filter(|tie| cited.contains(tie)) else { continue };
        let author = comment.attribute("w:author").unwrap_or_default().into_owned();
        let words = comment.descendants(Tag::Text).map(Element::text).collect();
        comments.push(FileComment {
            identity: (author, words),
            markup: Borrowed { source, part: story.part, element: Some(comment) },
            tie,
            date: comment.attribute("w:date"),
        });
    }
    comments
}

impl<'a> Annotations<'a> {
    pub fn new(
        host: &'a Source,
        others: &[WordFile<'a>],
        planned: Vec<Vec<String>>,
        stamps: &mut Stamps,
    ) -> Self {
        let mut this = Annotations::default();
        for lines in planned {
            this.planned.push((stamps.id(), lines));
        }
        if others.is_empty() {
            return this;
        }
        let (mut only_in_host, of_others): (_, Vec<_>) = rayon::join(
            || bookmarks(host),
            || others.iter().map(|file| bookmarks(file.source)).collect(),
        );
        let mut taken_names: FxHashSet<String> = only_in_host.keys().cloned().collect();
        let mut copies_in_host = FxHashMap::default();
        for comment in anchored_comments(host) {
            *copies_in_host.entry(comment.identity).or_insert(0) += 1;
        }
        let mut forwarded = FxHashSet::default();
        for (&file, bookmarks) in others.iter().zip(of_others) {
            let withheld = file.document.withheld();
            let cited = LazyCell::new(|| cited_names(file));
            for (name, tie) in bookmarks {
                only_in_host.remove(&name);
                // Editors leave hidden bookmarks everywhere; only those that something points at
                // matter.
                let is_hidden = withheld.hidden_text || name.starts_with('_');
                if !taken_names.contains(&name) && (!is_hidden || cited.contains(&name)) {
                    taken_names.insert(name);
                    this.imported.insert(tie, stamps.id());
                }
            }
            if withheld.comments {
                continue;
            }
            let mut copies = FxHashMap::default();
            for comment in anchored_comments(file.source) {
                let count = copies.entry(comment.identity.clone()).or_insert(0);
                *count += 1;
                if copies_in_host.get(&comment.identity).is_some_and(|in_host| *count <= *in_host) {
                    continue;
                }
                // Two copies hold one comment only if its time agrees too: anyone can be "Author"
                // and say "Agreed".
                let is_new = match comment.date.clone() {
                    Some(date) => forwarded.insert((comment.identity.clone(), date, *count)),
                    None => true,
                };
                if is_new {
                    let id = stamps.id();
                    this.imported.insert(comment.tie, id);
                    this.comments.push((id, comment));
                }
            }
        }
        this.only_in_host = only_in_host.into_values().collect();
        this
    }

    pub fn planned_id(&self, comment: usize) -> u64 {
        self.planned[comment].0
    }

    pub fn imported_id(&self, source: &Source, element: Element<'_>) -> Option<u64> {
        if self.imported.is_empty() {
            None
        } else {
            self.imported.get(&tie(source, element)?).copied()
        }
    }

    /// Whether this is an end of a bookmark that only one version has.
    pub fn is_lone_bookmark(&self, source: &Source, element: Element<'_>) -> bool {
        tie(source, element).is_some_and(|tie| {
            !tie.is_comment
                && (self.imported.contains_key(&tie) || self.only_in_host.contains(&tie))
        })
    }
}
