//! Rewrites one part with each of its revisions accepted or rejected, by the letter.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::package::Package;
use crate::xml::copies::Copies;
use crate::xml::{DECLARATION, Element, Tag, Xml};

/// Says of a revision whether it is accepted. Without a verdict, it stays tracked.
pub(crate) type Verdict<'v> = &'v dyn Fn(Element<'_>) -> Option<bool>;

/// Each note or comment as its element name and id.
pub(super) type NoteIds = FxHashSet<(String, String)>;

pub(super) fn cited_notes(xml: &Xml) -> NoteIds {
    let references = [Tag::NoteReference, Tag::CommentReference];
    let references = references.into_iter().flat_map(|tag| xml.root().descendants(tag));
    references
        .map(|inner| {
            (inner.name().trim_end_matches("Reference").to_owned(), id(inner).into_owned())
        })
        .collect()
}

pub(super) fn is_among(note: Element<'_>, notes: &NoteIds) -> bool {
    !notes.is_empty() && notes.contains(&(note.name().to_owned(), id(note).into_owned()))
}

fn is_of_range(tag: Tag) -> bool {
    matches!(tag, Tag::BookmarkStart | Tag::BookmarkEnd | Tag::CommentRange | Tag::CommentReference)
}

/// What ties the ends of a bookmark, or the range and reference of a comment.
fn range_id(element: Element<'_>) -> Option<(bool, Cow<'_, str>)> {
    match element.tag() {
        Tag::BookmarkStart | Tag::BookmarkEnd => Some((false, id(element))),
        Tag::CommentRange | Tag::CommentReference => Some((true, id(element))),
        _ => None,
    }
}

fn id(element: Element<'_>) -> Cow<'_, str> {
    element.attribute("w:id").unwrap_or_default()
}

/// A part of `package` without the revisions that have a verdict, and without `gone_notes`.
pub(super) fn resolve_part(
    package: &Package,
    xml: &Xml,
    accepts: Verdict<'_>,
    gone_notes: &NoteIds,
) -> Result<Xml> {
    let mut resolver = Resolver::new(xml, accepts, gone_notes);
    if xml.has(is_of_range) {
        let goes = |element: Element<'_>| goes_when(accepts, element);
        let gone = xml.root().outline(goes).filter(|&element| goes(element));
        resolver.gone_ranges = gone.flat_map(Element::subtree).filter_map(range_id).collect();
    }
    resolver.out.push_str(DECLARATION);
    resolver.element(xml.root());
    package.parse_own(resolver.out, &resolver.copies)
}

/// The content of paragraphs whose marks went; it joins the next paragraph.
struct Unended<'a> {
    last: Element<'a>,
    content: String,
    has_runs: bool,
}

struct Resolver<'a> {
    accepts: Verdict<'a>,
    gone_notes: &'a NoteIds,
    /// Bookmarks and comment ranges that lose one part, and so lose all.
    gone_ranges: FxHashSet<(bool, Cow<'a, str>)>,
    /// The ids of the open ranges within which the tags of a content control go.
    open_ranges: Vec<Cow<'a, str>>,
    /// The ids of the ranges that stay tracked.
    kept_ranges: FxHashSet<Cow<'a, str>>,
    /// Whether a deletion that stays tracked is open.
    is_in_deletion: bool,
    out: String,
    copies: Copies<'a>,
    unended: Option<Unended<'a>>,
    ends_with_paragraph: bool,
}

impl<'a> Resolver<'a> {
    fn new(xml: &'a Xml, accepts: Verdict<'a>, gone_notes: &'a NoteIds) -> Self {
        Resolver {
            accepts,
            gone_notes,
            gone_ranges: FxHashSet::default(),
            open_ranges: Vec::new(),
            kept_ranges: FxHashSet::default(),
            is_in_deletion: false,
            out: String::with_capacity(xml.text().len()),
            copies: Copies::of(xml),
            unended: None,
            ends_with_paragraph: false,
        }
    }

    /// Whether resolving leaves all that is in the element as it is.
    fn is_untouched(&self, element: Element<'a>) -> bool {
        !element.subtree().any(|inner| match inner.tag() {
            Tag::DeletedText | Tag::DeletedInstruction => true,
            Tag::BookmarkStart | Tag::BookmarkEnd | Tag::CommentRange => self.is_gone_range(inner),
            tag => tag.is_revision(),
        })
    }

    fn element(&mut self, element: Element<'a>) {
        match element.tag() {
            _ if self.drops(element) => {}
            tag if tag.is_revision() && self.stays_tracked(element) => self.keep(element),
            Tag::Added | Tag::Removed => self.children(element),
            tag @ (Tag::ControlAdded | Tag::ControlRemoved)
                if (self.accepts)(element) == Some(tag == Tag::ControlRemoved) =>
            {
                self.open_ranges.push(id(element))
            }
            Tag::ControlRangeEnd => self.open_ranges.retain(|open| *open != id(element)),
            tag if tag.is_revision() => {}
            Tag::DeletedText | Tag::DeletedInstruction if self.is_in_deletion => {
                self.out.push_str(element.markup())
            }
            Tag::DeletedText => element.write_as("w:t", &mut self.out),
            Tag::DeletedInstruction => element.write_as("w:instrText", &mut self.out),
            Tag::BookmarkStart | Tag::BookmarkEnd | Tag::CommentRange
                if self.is_gone_range(element) => {}
            Tag::Note | Tag::Comment if is_among(element, self.gone_notes) => {}
            Tag::Row | Tag::Cell if is_dropped_row_or_cell(self.accepts, element) => {}
            Tag::Paragraph => self.paragraph(element),
            Tag::Table => self.table(element),
            Tag::Body | Tag::Cell | Tag::TextBox | Tag::Note | Tag::Comment | Tag::Running => {
                self.container(element)
            }
            _ if element.is_leaf() => self.out.push_str(element.markup()),
            tag if (tag == Tag::Run || tag.is_properties()) && self.is_untouched(element) => {
                self.copies.write(element, &mut self.out)
            }
            Tag::Control | Tag::Wrapper if !self.open_ranges.is_empty() => {
                let content = element.child(Tag::ControlContent).unwrap_or(element);
                self.elements(content.children().filter(|child| !child.tag().is_properties()));
            }
            Tag::Control => self.control(element),
            Tag::Numbering if self.has_dropped(element) => {}
            Tag::MathStructure if self.is_gone_structure(element) => self.math_arguments(element),
            Tag::Hyperlink | Tag::SimpleField | Tag::Equation | Tag::MathRun => {
                self.unless_emptied(element)
            }
            tag if tag.is_properties() => self.properties(element),
            _ => self.wrapped(element),
        }
    }

    /// The end of a range names no author, and follows its start.
    fn stays_tracked(&self, revision: Element<'a>) -> bool {
        if revision.name().ends_with("RangeEnd") {
            return self.kept_ranges.contains(&id(revision));
        }
        (self.accepts)(revision).is_none()
    }

    fn keep(&mut self, revision: Element<'a>) {
        if revision.name().ends_with("RangeStart") {
            self.kept_ranges.insert(id(revision));
        }
        if revision.is_leaf() || !matches!(revision.tag(), Tag::Added | Tag::Removed) {
            return self.out.push_str(revision.markup());
        }
        let was_in_deletion = self.is_in_deletion;
        self.is_in_deletion |= revision.tag() == Tag::Removed;
        let start = self.out.len();
        self.wrapped(revision);
        self.is_in_deletion = was_in_deletion;
        // All that one author inserted may have been deleted by another.
        if self.out[start + revision.start_tag().len()..].starts_with("</") {
            self.out.truncate(start);
        }
    }

    /// Whether this is a deletion that is accepted, or an insertion that is rejected.
    fn drops(&self, element: Element<'_>) -> bool {
        is_dropped(self.accepts, element)
    }

    fn has_dropped(&self, parent: Element<'_>) -> bool {
        parent.children().any(|child| self.drops(child))
    }

    fn children(&mut self, parent: Element<'a>) {
        self.elements(parent.children());
    }

    fn elements(&mut self, elements: impl IntoIterator<Item = Element<'a>>) {
        for element in elements {
            self.element(element);
        }
    }

    fn wrapped(&mut self, element: Element<'a>) {
        element.open(&mut self.out);
        self.children(element);
        element.close(&mut self.out);
    }

    fn is_gone_range(&self, element: Element<'a>) -> bool {
        !self.gone_ranges.is_empty()
            && range_id(element).is_some_and(|id| self.gone_ranges.contains(&id))
    }

    fn container(&mut self, container: Element<'a>) {
        let outer_unended = self.unended.take();
        let outer_ending = std::mem::take(&mut self.ends_with_paragraph);
        container.open(&mut self.out);
        self.elements(container.children().filter(|child| child.tag() != Tag::Section));
        let had_paragraph = self.unended.is_some() || container.tag() == Tag::Cell;
        self.end_unended(!self.ends_with_paragraph);
        if had_paragraph && !self.ends_with_paragraph {
            self.out.push_str("<w:p/>");
        }
        self.elements(container.children().filter(|child| child.tag() == Tag::Section));
        container.close(&mut self.out);
        self.unended = outer_unended;
        self.ends_with_paragraph = outer_ending;
    }

    fn paragraph(&mut self, paragraph: Element<'a>) {
        if self.unended.is_none()
            && !paragraph
                .subtree()
                .any(|inner| inner.tag().is_revision() || self.is_gone_range(inner))
        {
            self.ends_with_paragraph = true;
            return self.copies.write(paragraph, &mut self.out);
        }
        let properties = paragraph.child(Tag::ParagraphProperties);
        let mark = properties.and_then(|properties| properties.child(Tag::RunProperties));
        let mark_goes = mark.is_some_and(|mark| self.has_dropped(mark));
        let children = paragraph.children().filter(|child| child.tag() != Tag::ParagraphProperties);
        let (mut content, had_runs) =
            self.unended.take().map_or_else(Default::default, |own| (own.content, own.has_runs));
        if mark_goes {
            let start = self.out.len();
            self.elements(children);
            let has_runs = had_runs || has_runs(&self.out[start..]);
            content.push_str(&self.out[start..]);
            self.out.truncate(start);
            self.unended = Some(Unended { last: paragraph, content, has_runs });
        } else {
            paragraph.open(&mut self.out);
            self.elements(properties);
            self.out.push_str(&content);
            self.elements(children);
            paragraph.close(&mut self.out);
            self.ends_with_paragraph = true;
        }
    }

    /// Where no paragraph follows, text keeps the last mark it had. Bare range markers need none.
    fn end_unended(&mut self, needs_paragraph: bool) {
        let Some(Unended { last, content, has_runs }) = self.unended.take() else { return };
        if !has_runs && !needs_paragraph {
            return self.out.push_str(&content);
        }
        last.open(&mut self.out);
        self.elements(last.child(Tag::ParagraphProperties));
        self.out.push_str(&content);
        last.close(&mut self.out);
        self.ends_with_paragraph = true;
    }

    fn table(&mut self, table: Element<'a>) {
        let mut rows = table.outermost(Tag::Row);
        if rows.any(|row| !is_dropped_row_or_cell(self.accepts, row)) {
            self.end_unended(false);
            self.wrapped(table);
            self.ends_with_paragraph = false;
        }
    }

    /// A control around blocks, rows or cells goes with the last of them.
    fn control(&mut self, control: Element<'a>) {
        let start = self.out.len();
        self.wrapped(control);
        let mut content =
            control.child(Tag::ControlContent).into_iter().flat_map(Element::children);
        let held_blocks = content
            .any(|child| matches!(child.tag(), Tag::Paragraph | Tag::Table | Tag::Row | Tag::Cell));
        if held_blocks && !has_element(&self.out[start..], "<w:p") {
            self.out.truncate(start);
        }
    }

    fn unless_emptied(&mut self, element: Element<'a>) {
        let start = self.out.len();
        self.wrapped(element);
        let written = &self.out[start + element.start_tag().len()..];
        let is_empty =
            written.starts_with("</") || element.tag() != Tag::MathRun && !has_runs(written);
        if is_empty && element.subtree().any(|inner| self.drops(inner)) {
            self.out.truncate(start);
            if element.tag() != Tag::MathRun {
                self.elements(element.subtree().filter(is_range_marker));
            }
        }
    }

    fn is_gone_structure(&self, structure: Element<'a>) -> bool {
        let control =
            structure.children().next().and_then(|properties| properties.child(Tag::MathControl));
        control.is_some_and(|control| control.subtree().any(|inner| self.drops(inner)))
    }

    /// What is left in the arguments of a fraction, root or the like that goes.
    fn math_arguments(&mut self, structure: Element<'a>) {
        for child in structure.children().filter(|child| !child.name().ends_with("Pr")) {
            if child.tag() == Tag::Other { self.math_arguments(child) } else { self.element(child) }
        }
    }

    /// What a tracked merge of cells comes to (ECMA-376 Part 1, 17.13.5.3).
    fn vertical_merge(&self, merge: Element<'_>) -> &'static str {
        let state = if (self.accepts)(merge) == Some(true) { "w:vMerge" } else { "w:vMergeOrig" };
        match merge.attribute(state).as_deref() {
            Some("rest") => "<w:vMerge w:val=\"restart\"/>",
            Some("cont") => "<w:vMerge/>",
            _ => "",
        }
    }

    fn properties(&mut self, properties: Element<'a>) {
        let change =
            properties.child(Tag::Change).filter(|&change| (self.accepts)(change) == Some(false));
        let earlier =
            change.iter().flat_map(|change| change.children()).flat_map(Element::children);
        let mut children: Vec<Element<'a>> = earlier
            .filter(|child| !child.tag().is_outside_change_record() && !is_flag(child))
            .collect();
        children.extend(properties.children().filter(|child| {
            change.is_none() || child.tag().is_outside_change_record() || is_flag(child)
        }));
        if change.is_some() {
            // A mark's flags come first, and those of a row or cell last.
            let is_mark = properties.tag() == Tag::RunProperties;
            children.sort_by_key(|child| {
                child.tag() != Tag::PartReference && !(is_mark && is_flag(child))
            });
        }
        let merge = children.iter().find(|child| child.tag() == Tag::CellMerge);
        let merge = merge
            .filter(|&&merge| !self.stays_tracked(merge))
            .map(|&merge| self.vertical_merge(merge));
        properties.open(&mut self.out);
        if let Some(merge) = merge {
            children.retain(|child| child.name() != "w:vMerge");
            let count = children.iter().take_while(|child| precedes_vertical_merge(child)).count();
            self.elements(children.drain(..count));
            self.out.push_str(merge);
        }
        self.elements(children);
        properties.close(&mut self.out);
    }
}

/// Whether it says that a mark, a row or a cell was added or removed.
fn is_flag(property: &Element<'_>) -> bool {
    matches!(property.tag(), Tag::Added | Tag::Removed)
}

fn is_range_marker(element: &Element<'_>) -> bool {
    matches!(element.tag(), Tag::BookmarkStart | Tag::BookmarkEnd | Tag::CommentRange)
}

/// Whether the schema puts this property of a cell before `w:vMerge`.
fn precedes_vertical_merge(property: &Element<'_>) -> bool {
    matches!(property.local_name(), "cnfStyle" | "tcW" | "gridSpan" | "hMerge")
}

fn has_runs(markup: &str) -> bool {
    ["<w:r", "<m:r", "<w:sdt", "<w:fldSimple", "<w:hyperlink"]
        .iter()
        .any(|start| has_element(markup, start))
}

fn has_element(markup: &str, start: &str) -> bool {
    markup
        .match_indices(start)
        .any(|(at, _)| markup[at + start.len()..].starts_with(|c: char| !c.is_alphanumeric()))
}

/// Tells the revisions, rows and cells that go.
#[inline]
pub(super) fn goes_when(accepts: Verdict<'_>, element: Element<'_>) -> bool {
    match element.tag() {
        Tag::Row | Tag::Cell => is_dropped_row_or_cell(accepts, element),
        _ => is_dropped(accepts, element),
    }
}

/// Whether this is a deletion that is accepted, or an insertion that is rejected.
fn is_dropped(accepts: Verdict<'_>, element: Element<'_>) -> bool {
    matches!(element.tag(), Tag::Added | Tag::Removed)
        && accepts(element) == Some(element.tag() == Tag::Removed)
}

/// Whether this is a cell that goes, or a row that goes or loses every cell.
fn is_dropped_row_or_cell(accepts: Verdict<'_>, element: Element<'_>) -> bool {
    let properties = match element.tag() {
        Tag::Row => element.child(Tag::RowProperties),
        Tag::Cell => element.child(Tag::CellProperties),
        _ => return false,
    };
    if properties.is_some_and(|flags| flags.children().any(|flag| is_dropped(accepts, flag))) {
        return true;
    }
    if element.tag() == Tag::Cell {
        return false;
    }
    let mut cells = element.children().filter(|child| child.tag() == Tag::Cell).peekable();
    cells.peek().is_some()
        && cells.all(|cell| is_dropped_row_or_cell(accepts, cell))
        && element.child(Tag::Control).is_none()
}
