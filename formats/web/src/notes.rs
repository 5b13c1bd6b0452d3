//! Finds a page's footnotes and endnotes, as Word, LibreOffice and Markdown write them.

use onediff_model::NodeKind;
use rustc_hash::{FxHashMap, FxHashSet};
use scraper::{ElementRef, Html};

use crate::sheets::address;

/// A note's number, with any brackets, has at most so many characters.
const LONGEST_MARK: usize = 6;
/// The number that opens a note stands no deeper in it.
const DEEPEST_MARK: usize = 4;

#[derive(Default)]
pub(crate) struct Notes<'p> {
    /// In the order of their first references, each with the elements that hold its words.
    pub all: Vec<(NodeKind, Vec<ElementRef<'p>>)>,
    /// The elements that a link can lead to, by their names.
    pub targets: FxHashMap<&'p str, ElementRef<'p>>,
    /// By the address of a reference, the position of its note.
    references: FxHashMap<usize, usize>,
    /// The addresses of the notes, and of the numbers and links back within them.
    apart: FxHashSet<usize>,
}

fn is_mark(element: ElementRef<'_>) -> bool {
    element.text().flat_map(|text| text.trim().chars()).nth(LONGEST_MARK).is_none()
}

/// In XHTML, LibreOffice sets the notes as paragraphs at the end of the page, with nothing around
/// each. One runs from such a number to the next.
fn is_loose_number(element: ElementRef<'_>) -> bool {
    element.attr("class") == Some("footnodeNumber")
}

fn kind_of_reference(link: ElementRef<'_>, target: &str) -> Option<NodeKind> {
    let parent = link.parent().and_then(ElementRef::wrap);
    let names = [link.attr("class"), link.attr("role"), parent.and_then(|own| own.attr("class"))];
    let is_named = |words: &[&str]| {
        names.iter().flatten().any(|name| words.iter().any(|word| name.contains(word)))
    };
    let is_numbered = |stem| {
        target.strip_prefix(stem).is_some_and(|rest: &str| rest.starts_with(char::is_numeric))
    };
    if is_numbered("_edn") || is_named(&["sdendnoteanc", "Endnote_20_anchor"]) {
        Some(NodeKind::Endnote)
    } else {
        let is_note = is_numbered("_ftn")
            || is_named(&["sdfootnoteanc", "Footnote_20_anchor", "footnote-ref", "doc-noteref"]);
        is_note.then_some(NodeKind::Footnote)
    }
}

impl<'p> Notes<'p> {
    pub fn new(page: &'p Html) -> Self {
        let elements = || page.root_element().descendent_elements();
        let targets: FxHashMap<&str, ElementRef<'p>> = elements()
            .filter_map(|own| Some((own.attr("name").or(own.attr("id"))?, own)))
            .collect();
        let mut notes = Notes::default();
        let mut positions = FxHashMap::default();
        for link in elements() {
            let Some(name) = link.attr("href").and_then(|own| own.strip_prefix('#')) else {
                continue;
            };
            let Some((kind, &target)) = kind_of_reference(link, name).zip(targets.get(name)) else {
                continue;
            };
            let around = target.ancestors().filter_map(ElementRef::wrap).take(DEEPEST_MARK);
            let is_loose = target.parent().and_then(ElementRef::wrap).is_some_and(is_loose_number);
            let holders: &[&str] = if is_loose { &["p", "div"] } else { &["div", "li", "aside"] };
            let note = [target]
                .into_iter()
                .chain(around)
                .find(|own| holders.contains(&own.value().name()));
            let Some(note) =
                note.filter(|note| is_mark(link) && link.ancestors().all(|own| own != **note))
            else {
                continue;
            };
            let position =
                *positions.entry(address(note)).or_insert_with(|| notes.add(kind, note, is_loose));
            notes.references.insert(address(link), position);
        }
        Notes { targets, ..notes }
    }

    fn add(&mut self, kind: NodeKind, note: ElementRef<'p>, is_loose: bool) -> usize {
        let is_own_mark = |own: &ElementRef<'_>| {
            let leads_back = own.attr("href").is_some_and(|link| link.starts_with('#'))
                && (own.attr("name").is_some()
                    || own.attr("class").is_some_and(|class| class.contains("back")));
            let is_label = own.attr("class") == Some("footnote-definition-label");
            (leads_back || is_label || is_loose_number(*own)) && is_mark(*own)
        };
        let mut elements = vec![note];
        if is_loose {
            let later = note.next_siblings().filter_map(ElementRef::wrap);
            elements
                .extend(later.take_while(|own| !own.descendent_elements().any(is_loose_number)));
        }
        let marks = note.descendent_elements().filter(is_own_mark);
        self.apart.extend(marks.chain(elements.iter().copied()).map(address));
        self.all.push((kind, elements));
        self.all.len() - 1
    }

    pub fn cited_by(&self, element: ElementRef<'_>) -> Option<usize> {
        self.references.get(&address(element)).copied()
    }

    /// Whether it is not read where it stands.
    pub fn is_apart(&self, element: ElementRef<'_>) -> bool {
        self.apart.contains(&address(element))
    }
}
