//! Accepts or rejects every tracked change of a package (ECMA-376 Part 1, 17.13.5).

mod controls;
mod fields;

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::error::{Error, Result};
use crate::package::Package;
use crate::xml::edit::{Edit, edited};
use crate::xml::{DECLARATION, Element, Tag, Xml};

/// Says of a revision whether it is accepted.
pub(crate) type Verdict<'v> = &'v dyn Fn(Element<'_>) -> bool;

/// Accepts or rejects everything, and leaves a sound file that holds nothing of what went.
pub(crate) fn settle_package(package: &mut Package, accept: bool) -> Result<()> {
    for name in package.text_parts()? {
        if let Some(xml) = package.xml(&name)?.filter(|xml| xml.has(Tag::is_revision)) {
            prepare(package, &name, xml, accept)?;
        }
    }
    resolve_package(package, &|_| accept)?;
    package.prune()
}

/// How many insertions, deletions and changes of properties are tracked.
pub(crate) fn count_revisions(package: &Package) -> Result<usize> {
    let is_change = |found: &Element<'_>| {
        matches!(found.tag(), Tag::Added | Tag::Removed | Tag::Change | Tag::CellMerge)
    };
    let mut count = 0;
    for name in package.text_parts()? {
        count +=
            package.xml(&name)?.map_or(0, |xml| xml.root().subtree().filter(is_change).count());
    }
    Ok(count)
}

/// Accepts or rejects everything in one part.
pub(crate) fn settle_part(
    package: &mut Package,
    name: &str,
    xml: Arc<Xml>,
    accept: bool,
) -> Result<Arc<Xml>> {
    let xml = prepare(package, name, xml, accept)?;
    package.put_xml(name, resolve_part(&xml, &|_| accept, &Notes::default()))
}

/// Mends beforehand what resolving by the letter would leave broken: fields, and the state of controls.
fn prepare(package: &mut Package, name: &str, xml: Arc<Xml>, accept: bool) -> Result<Arc<Xml>> {
    let (accepts, notes) = (|_: Element<'_>| accept, Notes::default());
    let resolver = Resolver::new(&accepts, &notes);
    let mut edits = fields::edits(&xml, |element| resolver.goes(element));
    if !accept {
        edits.extend(controls::edits(package, &xml, |element| resolver.goes(element))?);
    }
    if edits.is_empty() {
        return Ok(xml.clone());
    }
    let text = edited(&xml, |element| edits.remove(&element.index).unwrap_or(Edit::Keep));
    text.map_or(Ok(xml.clone()), |text| package.put_xml(name, text))
}

/// Resolves every part by the letter, as Word does, and drops the notes whose references went.
pub(crate) fn resolve_package(package: &mut Package, accepts: Verdict<'_>) -> Result<()> {
    let main = package.main()?;
    if package.xml(&main)?.is_none_or(|xml| xml.root().child(Tag::Body).is_none()) {
        return Err(Error::NotWord);
    }

    let mut gone_notes = FxHashSet::default();
    for name in package.text_parts()? {
        let Some(xml) = package.xml(&name)? else { continue };
        if xml.has(Tag::is_revision)
            || xml.root().children().any(|child| is_among(child, &gone_notes))
        {
            let resolved = package.put_xml(&name, resolve_part(&xml, accepts, &gone_notes))?;
            gone_notes.extend(cited_notes(&xml).difference(&cited_notes(&resolved)).cloned());
        }
    }
    Ok(())
}

/// Each note or comment as its element name and id.
type Notes = FxHashSet<(String, String)>;

fn cited_notes(xml: &Xml) -> Notes {
    let references = xml
        .root()
        .subtree()
        .filter(|element| matches!(element.tag(), Tag::NoteReference | Tag::CommentReference));
    references
        .map(|found| {
            (found.name().trim_end_matches("Reference").to_owned(), id(found).into_owned())
        })
        .collect()
}

fn is_among(note: Element<'_>, notes: &Notes) -> bool {
    !notes.is_empty() && notes.contains(&(note.name().to_owned(), id(note).into_owned()))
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

/// The text of a part without revisions, and without `gone_notes`.
fn resolve_part(xml: &Xml, accepts: Verdict<'_>, gone_notes: &Notes) -> String {
    let mut resolver = Resolver::new(accepts, gone_notes);
    resolver.out.reserve(xml.text().len());
    let goes = |element: Element<'_>| resolver.goes(element);
    let gone = xml.root().outline(goes).filter(|&element| goes(element)).flat_map(Element::subtree);
    resolver.gone_ranges = gone.filter_map(range_id).collect();
    resolver.out.push_str(DECLARATION);
    resolver.element(xml.root());
    resolver.out
}

/// The content of paragraphs whose marks went; it joins the next paragraph.
struct Unended<'a> {
    last: Element<'a>,
    content: String,
    has_runs: bool,
}

struct Resolver<'a> {
    accepts: Verdict<'a>,
    gone_notes: &'a Notes,
    /// Bookmarks and comment ranges that lose one part, and so lose all.
    gone_ranges: FxHashSet<(bool, Cow<'a, str>)>,
    /// The ids of the open ranges within which the tags of a content control go.
    open_ranges: Vec<Cow<'a, str>>,
    out: String,
    unended: Option<Unended<'a>>,
    ends_with_paragraph: bool,
}

impl<'a> Resolver<'a> {
    fn new(accepts: Verdict<'a>, gone_notes: &'a Notes) -> Self {
        Resolver {
            accepts,
            gone_notes,
            gone_ranges: FxHashSet::default(),
            open_ranges: Vec::new(),
            out: String::new(),
            unended: None,
            ends_with_paragraph: false,
        }
    }

    /// Whether the element goes with all that is in it.
    fn goes(&self, element: Element<'_>) -> bool {
        self.drops(element) || self.is_flagged(element)
    }
    fn element(&mut self, element: Element<'a>) {
        match element.tag() {
            _ if self.drops(element) => {}
            Tag::Added | Tag::Removed => self.children(element),
            tag @ (Tag::ControlAdded | Tag::ControlRemoved)
                if (self.accepts)(element) == (tag == Tag::ControlRemoved) =>
            {
                self.open_ranges.push(id(element))
            }
            Tag::ControlRangeEnd => self.open_ranges.retain(|open| *open != id(element)),
            tag if tag.is_revision() => {}
            Tag::DeletedText => element.write_as("w:t", &mut self.out),
            Tag::DeletedInstruction => element.write_as("w:instrText", &mut self.out),
            Tag::BookmarkStart | Tag::BookmarkEnd | Tag::CommentRange
                if self.is_gone_range(element) => {}
            Tag::Note | Tag::Comment if is_among(element, self.gone_notes) => {}
            Tag::Row | Tag::Cell if self.is_flagged(element) => {}
            Tag::Paragraph => self.paragraph(element),
            Tag::Table => self.table(element),
            Tag::Body | Tag::Cell | Tag::TextBox | Tag::Note | Tag::Comment | Tag::Running => {
                self.container(element)
            }
            _ if element.is_leaf() => self.out.push_str(element.markup()),
            Tag::Control | Tag::Wrapper if !self.open_ranges.is_empty() => {
                let content = element.child(Tag::ControlContent).unwrap_or(element);
                content
                    .children()
                    .filter(|child| !child.tag().is_properties())
                    .for_each(|c| self.element(c));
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

    /// Whether this is a deletion that is accepted, or an insertion that is rejected.
    fn drops(&self, element: Element<'_>) -> bool {
        matches!(element.tag(), Tag::Added | Tag::Removed)
            && (self.accepts)(element) == (element.tag() == Tag::Removed)
    }

    fn has_dropped(&self, parent: Element<'_>) -> bool {
        parent.children().any(|child| self.drops(child))
    }

    fn children(&mut self, parent: Element<'a>) {
        parent.children().for_each(|child| self.element(child));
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

    /// Whether this is a cell that goes, or a row that goes or loses every cell.
    fn is_flagged(&self, element: Element<'_>) -> bool {
        let properties = match element.tag() {
            Tag::Row => element.child(Tag::RowProperties),
            Tag::Cell => element.child(Tag::CellProperties),
            _ => return false,
        };
        let mut cells = element
            .children()
            .filter(|child| element.tag() == Tag::Row && child.tag() == Tag::Cell)
            .peekable();
        properties.is_some_and(|properties| self.has_dropped(properties))
            || element.tag() == Tag::Row
                && cells.peek().is_some()
                && cells.all(|cell| self.is_flagged(cell))
                && element.child(Tag::Control).is_none()
    }

    fn container(&mut self, container: Element<'a>) {
        let outer = (self.unended.take(), std::mem::take(&mut self.ends_with_paragraph));
        container.open(&mut self.out);
        container
            .children()
            .filter(|child| child.tag() != Tag::Section)
            .for_each(|child| self.element(child));
        let had_paragraph = self.unended.is_some() || container.tag() == Tag::Cell;
        self.end_unended(!self.ends_with_paragraph);
        if had_paragraph && !self.ends_with_paragraph {
            self.out.push_str("<w:p/>");
        }
        container
            .children()
            .filter(|child| child.tag() == Tag::Section)
            .for_each(|child| self.element(child));
        container.close(&mut self.out);
        (self.unended, self.ends_with_paragraph) = outer;
    }

    fn paragraph(&mut self, paragraph: Element<'a>) {
        if self.unended.is_none()
            && !paragraph
                .subtree()
                .any(|found| found.tag().is_revision() || self.is_gone_range(found))
        {
            self.ends_with_paragraph = true;
            return self.out.push_str(paragraph.markup());
        }
        let properties = paragraph.child(Tag::ParagraphProperties);
        let mark = properties.and_then(|properties| properties.child(Tag::RunProperties));
        let mark_goes = mark.is_some_and(|mark| self.has_dropped(mark));
        if !mark_goes {
            paragraph.open(&mut self.out);
            properties.into_iter().for_each(|properties| self.element(properties));
        }
        let (start, earlier) = (self.out.len(), self.unended.take());
        self.out.extend(earlier.as_ref().map(|earlier| earlier.content.as_str()));
        let own = self.out.len();
        paragraph
            .children()
            .filter(|child| child.tag() != Tag::ParagraphProperties)
            .for_each(|c| self.element(c));
        if mark_goes {
            let has_runs =
                earlier.is_some_and(|earlier| earlier.has_runs) || has_runs(&self.out[own..]);
            self.unended =
                Some(Unended { last: paragraph, content: self.out.split_off(start), has_runs });
        } else {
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
        last.child(Tag::ParagraphProperties)
            .into_iter()
            .for_each(|properties| self.element(properties));
        self.out.push_str(&content);
        last.close(&mut self.out);
        self.ends_with_paragraph = true;
    }

    fn table(&mut self, table: Element<'a>) {
        let mut rows =
            table.outline(|found| found.tag() == Tag::Row).filter(|found| found.tag() == Tag::Row);
        if rows.any(|row| !self.is_flagged(row)) {
            self.end_unended(false);
            self.wrapped(table);
            self.ends_with_paragraph = false;
        }
    }

    /// A control around blocks, rows or cells goes with the last of them.
    fn control(&mut self, control: Element<'a>) {
        let start = self.out.len();
        self.wrapped(control);
        let held = |tag| {
            control.child(Tag::ControlContent).is_some_and(|content| content.child(tag).is_some())
        };
        if [Tag::Paragraph, Tag::Table, Tag::Row, Tag::Cell].into_iter().any(held)
            && !has_element(&self.out[start..], "<w:p")
        {
            self.out.truncate(start);
        }
    }

    fn unless_emptied(&mut self, element: Element<'a>) {
        let start = self.out.len();
        self.wrapped(element);
        let written = &self.out[start + element.start_tag().len()..];
        let is_empty =
            written.starts_with("</") || element.tag() != Tag::MathRun && !has_runs(written);
        if is_empty && element.subtree().any(|found| self.drops(found)) {
            self.out.truncate(start);
            if element.tag() != Tag::MathRun {
                let is_marker = |found: &Element<'_>| {
                    matches!(found.tag(), Tag::BookmarkStart | Tag::BookmarkEnd | Tag::CommentRange)
                };
                element.subtree().filter(is_marker).for_each(|marker| self.element(marker));
            }
        }
    }

    fn is_gone_structure(&self, structure: Element<'a>) -> bool {
        let control =
            structure.children().next().and_then(|properties| properties.child(Tag::MathControl));
        control.is_some_and(|control| control.subtree().any(|found| self.drops(found)))
    }

    /// What is left in the arguments of a fraction, root or the like that goes.
    fn math_arguments(&mut self, structure: Element<'a>) {
        for child in structure.children().filter(|child| !child.name().ends_with("Pr")) {
            if child.tag() == Tag::Other { self.math_arguments(child) } else { self.element(child) }
        }
    }

    /// What a tracked merge of cells comes to (ECMA-376 Part 1, 17.13.5.3).
    fn vertical_merge(&self, merge: Element<'_>) -> &'static str {
        let state = if (self.accepts)(merge) { "w:vMerge" } else { "w:vMergeOrig" };
        match merge.attribute(state).as_deref() {
            Some("rest") => "<w:vMerge w:val=\"restart\"/>",
            Some("cont") => "<w:vMerge/>",
            _ => "",
        }
    }

    fn properties(&mut self, properties: Element<'a>) {
        let change = properties.child(Tag::Change).filter(|&change| !(self.accepts)(change));
        let earlier =
            change.iter().flat_map(|change| change.children()).flat_map(Element::children);
        // A change record leaves these out, so they stay as they are.
        let is_apart = |tag| matches!(tag, Tag::RunProperties | Tag::Section | Tag::PartReference);
        let mut children: Vec<Element<'a>> =
            earlier.filter(|child| !is_apart(child.tag())).collect();
        children.extend(
            properties.children().filter(|child| change.is_none() || is_apart(child.tag())),
        );
        if change.is_some() {
            children.sort_by_key(|child| child.tag() != Tag::PartReference);
        }
        let merge = children.iter().find(|child| child.tag() == Tag::CellMerge);
        let merge = merge.map(|&merge| self.vertical_merge(merge));
        properties.open(&mut self.out);
        if let Some(merge) = merge {
            children.retain(|child| child.name() != "w:vMerge");
            let is_earlier = |child: &&Element<'a>| {
                matches!(child.local_name(), "cnfStyle" | "tcW" | "gridSpan" | "hMerge")
            };
            let count = children.iter().take_while(is_earlier).count();
            children.drain(..count).for_each(|child| self.element(child));
            self.out.push_str(merge);
        }
        children.into_iter().for_each(|child| self.element(child));
        properties.close(&mut self.out);
    }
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
