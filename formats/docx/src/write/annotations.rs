//! Bookmarks and comments. The host's all stay; another file's come over once, if the host lacks them and they
//! are not withheld. A bookmark that the carried text points at always does.

use std::collections::BTreeMap;
use std::fmt::Write;

use onediff_model::WarningKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::plain::write_text;
use super::revision::Stamps;
use super::{Borrowed, File, Writer};
use crate::error::Result;
use crate::source::{FileId, Kind, Source};
use crate::xml::{Element, Tag};

/// What ties the pieces of a bookmark or, with `true`, of a comment.
type Tie = (FileId, bool, i64);

#[derive(Default)]
pub(super) struct Annotations<'a> {
    /// The ids given to the other files' bookmarks and comments.
    imported: FxHashMap<Tie, u64>,
    /// The host's bookmarks whose names no other file has.
    only_own: FxHashSet<Tie>,
    /// The other files' comments, each with its new id and its author and words.
    comments: Vec<(u64, String, Borrowed<'a>)>,
    /// Those whose reference was written.
    pub cited: FxHashSet<u64>,
    /// The writer's own comments, each with its id and lines.
    own: Vec<(u64, Vec<String>)>,
}

fn tie(source: &Source, element: Element<'_>) -> Option<Tie> {
    let is_comment = match element.tag() {
        Tag::BookmarkStart | Tag::BookmarkEnd => false,
        Tag::Comment | Tag::CommentRange | Tag::CommentReference => true,
        _ => return None,
    };
    Some((source.id(), is_comment, element.number("w:id")?))
}

/// The bookmarks and comment anchors that the writer will come upon.
fn markers(source: &Source) -> impl Iterator<Item = Element<'_>> {
    let stories =
        source.stories.iter().enumerate().filter(|(_, story)| story.kind.name() != "comment");
    stories.flat_map(move |(index, story)| {
        let tokens =
            story.tokens.iter().filter(|t| matches!(t.kind, Kind::Marker | Kind::CommentReference));
        tokens.filter_map(move |token| source.element(index, token.element))
    })
}

/// Each whole bookmark by its name, which Word reads without regard to case.
fn bookmarks(source: &Source) -> BTreeMap<String, Tie> {
    let (starts, others): (Vec<_>, Vec<_>) =
        markers(source).partition(|found| found.tag() == Tag::BookmarkStart);
    let ends: FxHashSet<Tie> = others.into_iter().filter_map(|end| tie(source, end)).collect();
    let named = starts
        .into_iter()
        .filter_map(|start| Some((start.attribute("w:name")?.to_lowercase(), tie(source, start)?)));
    named.filter(|(_, tie)| ends.contains(tie)).collect()
}

/// In small letters, the names that the links and fields on a file's pages point at.
fn cited_names(file: File<'_>) -> FxHashSet<String> {
    let File { document, source } = file;
    let stories = source
        .stories
        .iter()
        .zip(document.stories())
        .filter(|(_, story)| !document.is_private(story));
    let (mut links, mut names) = (FxHashSet::default(), FxHashSet::default());
    for token in stories.flat_map(|(own, _)| &own.tokens).filter(|token| !token.is_private()) {
        if token.kind == Kind::FieldCode {
            names.extend(
                source.field_codes[token.extra as usize].split([' ', '"']).map(str::to_lowercase),
            );
        } else if token.link != 0 && !token.span().is_empty() && links.insert(token.link) {
            names.extend(source.link(token).address.strip_prefix('#').map(str::to_lowercase));
        }
    }
    names
}

/// Each anchored comment, with what makes it the same comment in another file.
fn comments(source: &Source) -> Vec<(String, Borrowed<'_>)> {
    let stories = source.stories.iter().filter(|story| story.kind.name() == "comment");
    let mut stories = stories.peekable();
    if stories.peek().is_none() {
        return Vec::new();
    }
    let references = markers(source).filter(|found| found.tag() == Tag::CommentReference);
    let cited: FxHashSet<Tie> = references.filter_map(|found| tie(source, found)).collect();
    let found = stories.filter_map(|story| {
        let comment = source.parts[story.part].xml.element(story.element);
        let words = comment.subtree().filter(|found| found.tag() == Tag::Text).map(Element::text);
        let identity = [comment.attribute("w:author").unwrap_or_default(), "\0".into()]
            .into_iter()
            .chain(words);
        let borrowed = Borrowed { source, part: story.part, element: Some(comment) };
        cited.contains(&tie(source, comment)?).then(|| (identity.collect(), borrowed))
    });
    found.collect()
}

impl<'a> Annotations<'a> {
    pub fn new(
        host: &'a Source,
        others: &[File<'a>],
        own: Vec<Vec<String>>,
        stamps: &mut Stamps,
    ) -> Self {
        let own = own.into_iter().map(|lines| (stamps.id(), lines)).collect();
        let mut this = Annotations { own, ..Annotations::default() };
        if others.is_empty() {
            return this;
        }
        let mut only_own = bookmarks(host);
        let mut names: FxHashSet<String> = only_own.keys().cloned().collect();
        let mut known: FxHashMap<String, usize> = FxHashMap::default();
        comments(host)
            .into_iter()
            .for_each(|(identity, _)| *known.entry(identity).or_default() += 1);
        let mut forwarded = FxHashSet::default();
        for &file in others {
            let (other, withheld) = (file.source, file.document.withheld());
            let cited = std::cell::LazyCell::new(|| cited_names(file));
            for (name, tie) in bookmarks(other) {
                only_own.remove(&name);
                // Editors leave hidden bookmarks everywhere; only those that something points at matter.
                let is_wanted =
                    || !withheld.hidden_text && !name.starts_with('_') || cited.contains(&name);
                if !names.contains(&name) && is_wanted() {
                    names.insert(name);
                    this.imported.insert(tie, stamps.id());
                }
            }
            if withheld.comments {
                continue;
            }
            let mut seen: FxHashMap<String, usize> = FxHashMap::default();
            for (identity, comment) in comments(other) {
                let count =
                    *seen.entry(identity.clone()).and_modify(|count| *count += 1).or_insert(1);
                // Two copies hold one comment only if its time agrees too: anyone can be "Author" and say "Agreed".
                let date = comment.element.and_then(|own| own.attribute("w:date"));
                if count > known.get(&identity).copied().unwrap_or(0)
                    && date.is_none_or(|date| forwarded.insert((identity.clone(), date, count)))
                {
                    let id = stamps.id();
                    this.imported.extend(
                        comment.element.and_then(|own| tie(other, own)).map(|tie| (tie, id)),
                    );
                    this.comments.push((id, identity, comment));
                }
            }
        }
        this.only_own = only_own.into_values().collect();
        this
    }

    pub fn own_id(&self, comment: usize) -> u64 {
        self.own[comment].0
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
            !tie.1 && (self.imported.contains_key(&tie) || self.only_own.contains(&tie))
        })
    }
}

impl Writer<'_> {
    /// Of a note that several reviewers added, only the first one's is written, so a comment may lose its place.
    pub fn write_comments(&mut self) -> Result<()> {
        let comments = std::mem::take(&mut self.annotations.comments).into_iter();
        let (comments, lost): (Vec<_>, Vec<_>) =
            comments.partition(|(id, ..)| self.annotations.cited.contains(id));
        for (_, identity, _) in
            lost.iter().filter(|lost| comments.iter().all(|kept| kept.1 != lost.1))
        {
            let (author, words) = identity.split_once('\0').unwrap_or_default();
            self.warn(
                WarningKind::DocxNotCarried,
                format!("the Word redline has no place for a comment by {author}: “{words}”"),
            );
        }
        if comments.is_empty() && self.annotations.own.is_empty() {
            return Ok(());
        }
        self.rewrite_part("comments", |this, root, out| {
            out.extend(root.map(Element::inner));
            for (id, _, from) in comments {
                let Some(comment) = from.element else { continue };
                comment.write_start_tag(out, |name, value| match name {
                    "w:id" => Some(id.to_string().into()),
                    _ => name.starts_with("w:").then_some(value),
                });
                comment.children().try_for_each(|child| this.copy(from.with(child), out))?;
                out.push_str(comment.end_tag());
            }
            for (id, lines) in &this.annotations.own {
                _ = write!(
                    out,
                    "<w:comment w:id=\"{id}\" w:author=\"onediff\"{}>",
                    this.stamps.date()
                );
                for line in lines {
                    out.push_str("<w:p><w:r>");
                    write_text(line, "w:t", out);
                    out.push_str("</w:r></w:p>");
                }
                out.push_str("</w:comment>");
            }
            Ok(())
        })
    }
}
