//! How two versions of one token differ in their look.

use onediff_model::Pair;

use super::borrowed::{Borrowed, TABLE_GROUPS};
use super::merged::{Item, Merged, Version};
use crate::source::{Kind, Section, Source, Token};

/// From the least to the greatest. Word records one change for a token, so the greatest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Restyling {
    None,
    /// The properties of a table, row or cell, or the id of a paragraph's list.
    TableOrList,
    Run,
    Paragraph,
    Section,
}

/// A section, with the file that has it.
pub(super) type FileSection<'a> = (&'a Source, &'a Section);

pub(super) fn restyling<'a>(
    sides: Pair<(&Version<'a>, &Token)>,
    is_same_section: impl Fn(Pair<FileSection<'a>>) -> bool,
) -> Restyling {
    let (_, token) = sides.old;
    if token.kind == Kind::Enter {
        let is_same = TABLE_GROUPS.iter().all(|name| is_same_table_group(sides, name));
        return if is_same { Restyling::None } else { Restyling::TableOrList };
    }
    let paragraphs = sides.map(|(version, token)| version.source.format(token.paragraph));
    let runs = sides.map(|(version, token)| version.source.format(token.format));
    let sections = sides
        .map(|(version, token)| Some((version.source, version.source.section_ended_by(token)?)));
    let is_mark = token.kind == Kind::Mark;
    if sections
        .old
        .zip(sections.new)
        .is_some_and(|(old, new)| !is_same_section(Pair::new(old, new)))
    {
        Restyling::Section
    } else if is_mark && !paragraphs.old.is_same_paragraph(paragraphs.new) {
        Restyling::Paragraph
    } else if token.shows_format()
        && !runs.old.is_same_run(&paragraphs.old.style, runs.new, &paragraphs.new.style)
    {
        Restyling::Run
    } else if is_mark && paragraphs.old.list != paragraphs.new.list {
        Restyling::TableOrList
    } else {
        Restyling::None
    }
}

/// By their properties alone, whatever their headers and footers.
pub(super) fn is_same_section(sections: Pair<FileSection<'_>>) -> bool {
    let properties = sections.map(|(source, section)| Borrowed::section(source, section));
    properties.old.is_like(properties.new)
}

/// The version and the token on each side of an item that both have.
pub(super) fn shared_sides<'m, 'a>(
    merged: &'m Merged<'a>,
    item: &Item,
) -> Pair<(&'m Version<'a>, &'m Token)> {
    Pair::from_fn(|side| {
        let version = merged.version(item, side);
        (version, &version.tokens[item.tokens[side].position()])
    })
}

fn is_same_table_group(sides: Pair<(&Version<'_>, &Token)>, name: &str) -> bool {
    let groups = sides.map(|(version, token)| {
        Borrowed::unrelated(
            version.source,
            version.element(token).and_then(|part| part.named(name)),
        )
    });
    groups.old.is_like(groups.new)
}
