//! Removes the words that no page shows. All that a page does show keeps its place in the text.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Removed;
use crate::error::Result;
use crate::package::Package;
use crate::source::{Kind, NONE, Source, Token, Visibility};
use crate::xml::edit::Edit;
use crate::xml::{Element, Tag, Xml};

/// What becomes of the run content of one part, by the index of its element.
#[derive(Default)]
struct Cuts {
    gone: FxHashSet<u32>,
    /// The text that takes the place of a `w:t`'s own.
    retyped: FxHashMap<u32, String>,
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
                removed.hidden_passages += usize::from(is_unprinted_field && token.element != NONE);
            }
        }
        cuts.repeat_in_fallbacks(&part.xml);
        package.edit(&part.name, |element| cuts.edit(element))?;
    }
    remove_unshown_stories(source, &mut package, removed)?;
    Ok(package)
}

impl Cuts {
    fn add(&mut self, xml: &Xml, tokens: &[Token], token: &Token, has_coloured_underline: bool) {
        if token.element == NONE {
            return;
        }
        if token.kind == Kind::Hidden && token.extra > 0 {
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
        if let Some(end) = tokens.get(token.partner as usize).filter(|_| token.is_field_part()) {
            let is_code = |&index: &u32| xml.element(index).tag() == Tag::Instruction;
            self.gone.extend((token.element..end.element).filter(is_code));
        }
    }

    /// A text box has a second copy for older programs, which was not read.
    fn repeat_in_fallbacks(&mut self, xml: &Xml) {
        let is_text = |found: &Element<'_>| found.tag() == Tag::Text;
        for shape in xml.root().subtree().filter(|found| found.tag() == Tag::Alternatives) {
            let Some((first, fallback)) = shape.children().next().zip(shape.child(Tag::Fallback))
            else {
                continue;
            };
            let twins = first.subtree().filter(is_text).zip(fallback.subtree().filter(is_text));
            for (own, twin) in twins.filter(|(own, twin)| own.inner() == twin.inner()) {
                if self.gone.contains(&own.index) {
                    self.gone.insert(twin.index);
                } else if let Some(text) = self.retyped.get(&own.index) {
                    self.retyped.insert(twin.index, text.clone());
                }
            }
        }
    }

    fn edit(&self, element: Element<'_>) -> Edit {
        if let Some(text) = self.retyped.get(&element.index) {
            return Edit::Replace(element.with_text(text));
        }
        if self.is_gone(element) { Edit::Drop } else { Edit::Keep }
    }

    /// A run, link or field goes with the last of its content, since its address or code is as private.
    fn is_gone(&self, element: Element<'_>) -> bool {
        if !matches!(element.tag(), Tag::Run | Tag::Hyperlink | Tag::SimpleField) {
            return self.gone.contains(&element.index);
        }
        let mut content = element
            .children()
            .filter(|child| !matches!(child.tag(), Tag::RunProperties | Tag::Hint))
            .peekable();
        content.peek().is_some() && content.all(|child| self.is_gone(child))
    }
}

fn remove_unshown_stories(
    source: &Source,
    package: &mut Package,
    removed: &mut Removed,
) -> Result<()> {
    let main = &source.parts[0];
    let has_words = |element: Element<'_>| element.subtree().any(|found| found.tag() == Tag::Text);
    let is_shown = |name: &str| source.parts.iter().any(|part| part.name == name);
    let unshown = |reference: Element<'_>| {
        let name = main.relationships.part_with_id(&reference.attribute("r:id")?)?;
        (!is_shown(&name)).then_some(name)
    };
    let references = main.xml.root().subtree().filter(|found| found.tag() == Tag::PartReference);
    for name in references.filter_map(unshown).collect::<FxHashSet<_>>() {
        removed.hidden_passages +=
            usize::from(package.xml(&name)?.is_some_and(|xml| has_words(xml.root())));
    }
    package.edit(&main.name, |element| {
        if element.tag() == Tag::PartReference && unshown(element).is_some() {
            Edit::Drop
        } else {
            Edit::Keep
        }
    })?;
    for kind in ["footnote", "endnote"] {
        let Some(name) = main.relationships.part_of_kind(&format!("{kind}s")) else { continue };
        let cited = cited_notes(package, kind)?;
        let was_cited = cited_notes(&source.package, kind)?;
        package.edit(&name, |element| {
            let is_ordinary = element.tag() == Tag::Note
                && element.attribute("w:type").is_none_or(|own| own == "normal");
            if !is_ordinary || cited.contains(&element.number("w:id")) || !has_words(element) {
                return Edit::Keep;
            }
            // A note whose reference was hidden has been counted with the hidden text.
            removed.hidden_passages += usize::from(!was_cited.contains(&element.number("w:id")));
            Edit::Drop
        })?;
    }
    Ok(())
}

fn cited_notes(package: &Package, kind: &str) -> Result<FxHashSet<Option<i64>>> {
    let mut cited = FxHashSet::default();
    for name in package.text_parts()? {
        let Some(xml) = package.xml(&name)? else { continue };
        let references = xml.root().subtree().filter(|found| found.tag() == Tag::NoteReference);
        cited.extend(
            references
                .filter(|found| found.name().contains(kind))
                .map(|found| found.number("w:id")),
        );
    }
    Ok(cited)
}
