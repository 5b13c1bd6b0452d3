//! Removes the words that no page shows. All that a page does show keeps its place in the text.

use std::iter::empty;

use rustc_hash::{FxHashMap, FxHashSet};

use super::removed::Removed;
use crate::error::Result;
use crate::package::Package;
use crate::shown::has_private_code;
use crate::source::{Detail, Kind, NoteKind, Source, Token, Visibility};
use crate::xml::edit::Edit;
use crate::xml::{Element, ElementId, Tag, Xml};

/// What becomes of the run content of one part, by the index of its element.
#[derive(Default)]
struct Cuts {
    gone: FxHashSet<ElementId>,
    /// The text that takes the place of a `w:t`'s own.
    retyped: FxHashMap<ElementId, String>,
}

/// The source's package without hidden text, and without the notes and headers that no page shows.
pub(crate) fn without_unseen(source: &Source, removed: &mut Removed) -> Result<Package> {
    let mut package = source.package.clone();
    removed.hidden_passages += source.hidden_passages;
    for (index, part) in source.parts.iter().enumerate() {
        let mut cuts = Cuts::default();
        for story in source.stories.iter().filter(|story| story.part == index) {
            for token in story.tokens.iter().filter(|token| token.is_private()) {
                let has_coloured_underline =
                    source.format(token.format).direct.contains_key("u.color");
                cuts.add(&part.xml, &story.tokens, token, has_coloured_underline);
                let is_unprinted_field =
                    token.kind == Kind::FieldBegin && token.visibility == Visibility::Unprinted;
                removed.hidden_passages +=
                    usize::from(is_unprinted_field && token.element != ElementId::NONE);
            }
        }
        let unseen_pieces = source.unseen_pieces.iter().filter(|(part, _)| *part == index);
        cuts.gone.extend(unseen_pieces.map(|(_, run)| run));
        cuts.repeat_in_fallbacks(&part.xml);
        cuts.add_lost_choices(&part.xml);
        package.edit(&part.name, |element| {
            let edit = cuts.edit(element);
            removed.properties += usize::from(matches!(edit, Edit::Unwrap));
            edit
        })?;
    }
    remove_unshown_headers(source, &mut package, removed)?;
    remove_uncited_notes(source, &mut package, removed)?;
    Ok(package)
}

impl Cuts {
    fn add(&mut self, xml: &Xml, tokens: &[Token], token: &Token, has_coloured_underline: bool) {
        if token.element == ElementId::NONE {
            return;
        }
        if matches!(token.detail, Detail::BlendedWords(_)) {
            // A redaction stays a black bar, with nothing under it.
            let text = xml.element(token.element).text();
            // White words with a black underline make a line to sign on.
            let cover = match token.visibility {
                Visibility::BlackedOut => "█",
                _ if has_coloured_underline => "\u{2007}",
                _ => "",
            };
            let words = text.trim();
            self.retyped.insert(
                token.element,
                text.replacen(words, &cover.repeat(words.chars().count()), 1),
            );
            return;
        }
        self.gone.insert(token.element);
        // The runs of a field's code have no tokens of their own.
        if let Some(end) = tokens.get(token.partner().position()).filter(|_| token.is_field_part())
        {
            let is_code = |&id: &ElementId| xml.element(id).tag() == Tag::Instruction;
            self.gone.extend(token.element.until(end.element).filter(is_code));
        }
    }

    /// A text box has a second copy for older programs, which was not read.
    fn repeat_in_fallbacks(&mut self, xml: &Xml) {
        for shape in xml.root().descendants(Tag::Alternatives) {
            let Some((first, fallback)) = shape.children().next().zip(shape.child(Tag::Fallback))
            else {
                continue;
            };
            let twins = first.descendants(Tag::Text).zip(fallback.descendants(Tag::Text));
            for (text, twin) in twins.filter(|(text, twin)| text.inner() == twin.inner()) {
                if self.gone.contains(&text.id) {
                    self.gone.insert(twin.id);
                } else if let Some(retyped) = self.retyped.get(&text.id) {
                    self.retyped.insert(twin.id, retyped.clone());
                }
            }
        }
    }

    fn edit(&self, element: Element<'_>) -> Edit {
        if let Some(text) = self.retyped.get(&element.id) {
            return Edit::Replace(element.with_text(text));
        }
        match element.tag() {
            _ if self.is_gone(element) => Edit::Drop,
            Tag::SimpleField
                if has_private_code(&element.attribute("w:instr").unwrap_or_default(), empty()) =>
            {
                Edit::Unwrap
            }
            // An address or a list of choices spells out the words that a bar takes the place of.
            Tag::Hyperlink if self.has_retyped(element) => Edit::Unwrap,
            _ => Edit::Keep,
        }
    }

    fn has_retyped(&self, element: Element<'_>) -> bool {
        let has_any = !self.retyped.is_empty();
        has_any && element.descendants(Tag::Text).any(|text| self.retyped.contains_key(&text.id))
    }

    fn add_lost_choices(&mut self, xml: &Xml) {
        for control in xml.root().descendants(Tag::Control) {
            let settings = control.named("w:sdtPr").into_iter().flat_map(Element::children);
            let mut lists = settings.filter(|own| own.named("w:listItem").is_some());
            if let Some(list) = lists.next().filter(|_| self.has_retyped(control)) {
                self.gone.insert(list.id);
            }
        }
    }

    /// A run, link, field or control goes with the last of its content, since its address, code or
    /// list of choices is as private.
    fn is_gone(&self, element: Element<'_>) -> bool {
        let holder = match element.tag() {
            Tag::Run | Tag::Hyperlink | Tag::SimpleField => element,
            Tag::Control => element.named("w:sdtContent").unwrap_or(element),
            _ => return self.gone.contains(&element.id),
        };
        let mut content = holder
            .children()
            .filter(|child| !matches!(child.tag(), Tag::RunProperties | Tag::Hint))
            .peekable();
        content.peek().is_some() && content.all(|child| self.is_gone(child))
    }
}

/// Removes the references to headers and footers that no page shows.
fn remove_unshown_headers(
    source: &Source,
    package: &mut Package,
    removed: &mut Removed,
) -> Result<()> {
    let main = &source.parts[0];
    let elements = main.xml.root().subtree();
    let names: FxHashSet<_> =
        elements.filter_map(|element| unshown_part(source, element)).collect();
    for name in names {
        let has_words = package.xml(&name)?.is_some_and(|xml| xml.root().contains(Tag::Text));
        removed.hidden_passages += usize::from(has_words);
    }
    package.edit(&main.name, |element| match unshown_part(source, element) {
        Some(_) => Edit::Drop,
        None => Edit::Keep,
    })
}

/// The header or footer that an element of the main part refers to, if no page shows it.
fn unshown_part(source: &Source, element: Element<'_>) -> Option<String> {
    if element.tag() != Tag::PartReference {
        return None;
    }
    let name = source.parts[0].relationships.part_with_id(&element.attribute("r:id")?)?;
    source.parts.iter().all(|shown| shown.name != name).then_some(name)
}

fn remove_uncited_notes(
    source: &Source,
    package: &mut Package,
    removed: &mut Removed,
) -> Result<()> {
    let main = &source.parts[0];
    for kind in NoteKind::BOTH {
        let Some(name) = main.relationships.part_of_kind(kind.part()) else { continue };
        let cited = cited_notes(package, kind)?;
        let was_cited = cited_notes(&source.package, kind)?;
        package.edit(&name, |element| {
            let is_ordinary = element.tag() == Tag::Note
                && element.attribute("w:type").is_none_or(|kind| kind == "normal");
            if !is_ordinary
                || cited.contains(&element.number("w:id"))
                || !element.contains(Tag::Text)
            {
                return Edit::Keep;
            }
            // A note whose reference was hidden has been counted with the hidden text.
            removed.hidden_passages += usize::from(!was_cited.contains(&element.number("w:id")));
            Edit::Drop
        })?;
    }
    Ok(())
}

fn cited_notes(package: &Package, kind: NoteKind) -> Result<FxHashSet<Option<i64>>> {
    let mut cited = FxHashSet::default();
    for name in package.text_parts()? {
        let Some(xml) = package.xml(&name)? else { continue };
        cited.extend(kind.ids_cited_in(&xml));
    }
    Ok(cited)
}
