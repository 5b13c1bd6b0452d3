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
    /// In the order of their first references.
    pub all: Vec<(NodeKind, ElementRef<'p>)>,
    /// By the address of a reference, the position of its note.
    references: FxHashMap<usize, usize>,
    /// The addresses of the notes, and of the numbers and links back within them.
    apart: FxHashSet<usize>,
}

fn is_mark(element: ElementRef<'_>) -> bool {
    element.text().flat_map(|text| text.trim().chars()).nth(LONGEST_MARK).is_none()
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
    if is_numbered("_edn") || is_named(&["sdendnoteanc"]) {
        Some(NodeKind::Endnote)
    } else {
        let is_note =
            is_numbered("_ftn") || is_named(&["sdfootnoteanc", "footnote-ref", "doc-noteref"]);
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
            let note = [target]
                .into_iter()
                .chain(around)
                .find(|own| matches!(own.value().name(), "div" | "li" | "aside"));
            let Some(note) =
                note.filter(|note| is_mark(link) && link.ancestors().all(|own| own != **note))
            else {
                continue;
            };
            let position = *positions.entry(address(note)).or_insert_with(|| notes.add(kind, note));
            notes.references.insert(address(link), position);
        }
        notes
    }

    fn add(&mut self, kind: NodeKind, note: ElementRef<'p>) -> usize {
        let is_own_mark = |own: &ElementRef<'_>| {
            let leads_back = own.attr("href").is_some_and(|link| link.starts_with('#'))
                && (own.attr("name").is_some()
                    || own.attr("class").is_some_and(|class| class.contains("back")));
            (leads_back || own.attr("class") == Some("footnote-definition-label")) && is_mark(*own)
        };
        self.apart
            .extend(note.descendent_elements().filter(is_own_mark).chain([note]).map(address));
        self.all.push((kind, note));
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
