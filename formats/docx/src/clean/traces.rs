//! Removes what tells of a file's making: comments, properties, session ids and unused bookmarks.
//!
//! Tracked changes are left as they are, so this serves a redline too.

use rustc_hash::FxHashSet;

use super::removed::Removed;
use super::stores::remove_unshown_stores;
use crate::error::Result;
use crate::package::Package;
use crate::shown::{is_field_among, is_hidden_math, is_unshown_entry, without_metadata};
use crate::xml::edit::Edit;
use crate::xml::{Element, ElementId, Tag};

/// The main part's relationships to comments and to their authors.
const COMMENT_PARTS: [&str; 5] =
    ["comments", "commentsExtended", "commentsIds", "commentsExtensible", "people"];

/// Settings that name a template, a data source or the document, or hold values that no page shows.
const PRIVATE_SETTINGS: [&str; 5] = ["rsids", "docVars", "docId", "attachedTemplate", "mailMerge"];

/// Fields that print a property. They are locked, since they would show an error once it is gone.
const PROPERTY_FIELDS: [&str; 11] = [
    "AUTHOR",
    "COMMENTS",
    "CREATEDATE",
    "DOCPROPERTY",
    "DOCVARIABLE",
    "INFO",
    "KEYWORDS",
    "LASTSAVEDBY",
    "SAVEDATE",
    "SUBJECT",
    "TITLE",
];

pub(crate) fn remove_traces(package: &mut Package, removed: &mut Removed) -> Result<()> {
    remove_comment_parts(package, removed)?;
    #[cfg(feature = "sheets")]
    super::workbooks::remove_unseen_cells(package)?;
    package.prune()?;
    remove_building_blocks(package, removed)?;
    let cited = cited_words(package)?;
    remove_unshown_stores(package, cited.contains("citation"), removed)?;
    remove_properties(package, removed)?;
    let word_parts = package.names().filter(|name| name.ends_with(".xml")).map(str::to_owned);
    for name in word_parts.collect::<Vec<_>>() {
        clean_part(package, &name, &cited, removed)?;
    }
    package.prune()?;
    let media = package.names().filter(|name| name.contains("media/")).map(str::to_owned);
    for name in media.collect::<Vec<_>>() {
        if let Some(bare) = package.bytes(&name)?.and_then(|bytes| without_metadata(&bytes)) {
            package.put_bytes(&name, bare);
            removed.properties += 1;
        }
    }
    Ok(())
}

fn remove_comment_parts(package: &mut Package, removed: &mut Removed) -> Result<()> {
    let main = package.main()?;
    if let Some(name) = package.relationships(&main)?.part_of_kind("comments") {
        removed.comments += package.xml(&name)?.map_or(0, |xml| xml.root().children().count());
    }
    package.drop_relationships(&main, |link| COMMENT_PARTS.contains(&link.kind())).map(drop)
}

/// Beside the document itself, a package leads only to its properties, thumbnail, labels, add-ins
/// and signatures.
fn remove_properties(package: &mut Package, removed: &mut Removed) -> Result<()> {
    let relationships = package.relationships("")?;
    for link in relationships.iter().filter(|link| link.kind() != "officeDocument") {
        let xml = relationships.part(link).and_then(|name| package.xml(&name).ok()?);
        let is_filled = |property: &Element<'_>| !property.inner().trim().is_empty();
        removed.properties += xml.map_or(1, |xml| xml.root().children().filter(is_filled).count());
    }
    package.drop_relationships("", |link| link.kind() != "officeDocument").map(drop)
}

/// Keeps only the building blocks that are the prompts of content controls.
fn remove_building_blocks(package: &mut Package, removed: &mut Removed) -> Result<()> {
    let Some(glossary) = package.relationships(&package.main()?)?.part_of_kind("glossaryDocument")
    else {
        return Ok(());
    };
    let mut prompts = FxHashSet::default();
    for name in package.text_parts()?.into_iter().filter(|name| *name != glossary) {
        let Some(xml) = package.xml(&name)? else { continue };
        let placeholders = xml.root().subtree().filter(|element| element.name() == "w:placeholder");
        prompts.extend(
            placeholders.filter_map(|element| element.value_of("w:docPart")).map(String::from),
        );
    }
    let mut kept = 0;
    package.edit(&glossary, |element| {
        let Some(name) = element.named("w:docPartPr").and_then(|block| block.value_of("w:name"))
        else {
            return Edit::Keep;
        };
        if prompts.contains(&*name) {
            kept += 1;
            return Edit::Keep;
        }
        removed.hidden_passages += 1;
        Edit::Drop
    })?;
    package.drop_relationships(&glossary, |link| COMMENT_PARTS.contains(&link.kind()))?;
    package
        .drop_relationships(&package.main()?, |link| kept == 0 && link.kind() == "glossaryDocument")
        .map(drop)
}

/// Each field's begin, and its code.
fn field_codes(root: Element<'_>) -> Vec<(ElementId, String)> {
    let mut codes: Vec<(ElementId, String)> = Vec::new();
    let mut open = Vec::new();
    for element in root.subtree() {
        match (element.tag(), open.last()) {
            (Tag::SimpleField, _) => {
                codes.push((element.id, element.attribute("w:instr").unwrap_or_default().into()))
            }
            (Tag::Instruction | Tag::DeletedInstruction, Some(&field)) => {
                let (_, code): &mut (ElementId, String) = &mut codes[field];
                code.push_str(&element.text());
            }
            (Tag::FieldCharacter, _) => match element.attribute("w:fldCharType").as_deref() {
                Some("begin") => {
                    open.push(codes.len());
                    codes.push((element.id, String::new()));
                }
                Some("end") => drop(open.pop()),
                _ => {}
            },
            _ => {}
        }
    }
    codes
}

/// In small letters, every word of a field's code and every place that a link leads to.
fn cited_words(package: &Package) -> Result<FxHashSet<String>> {
    let mut cited = FxHashSet::default();
    for name in package.text_parts()? {
        let Some(xml) = package.xml(&name)? else { continue };
        for (_, code) in field_codes(xml.root()) {
            cited.extend(
                code.split(|c: char| !c.is_alphanumeric() && c != '_').map(str::to_lowercase),
            );
            cited.extend(code.split([' ', '"']).map(str::to_lowercase));
        }
        let links = xml.root().descendants(Tag::Hyperlink);
        cited.extend(
            links.filter_map(|link| link.attribute("w:anchor")).map(|name| name.to_lowercase()),
        );
        let relationships = package.relationships(&name)?;
        cited.extend(
            relationships
                .iter()
                .filter_map(|link| link.target.strip_prefix('#'))
                .map(str::to_lowercase),
        );
    }
    Ok(cited)
}

fn clean_part(
    package: &mut Package,
    name: &str,
    cited: &FxHashSet<String>,
    removed: &mut Removed,
) -> Result<()> {
    let Some(xml) =
        package.xml(name).ok().flatten().filter(|xml| xml.root().name().starts_with("w:"))
    else {
        return Ok(());
    };
    let unused = unused_bookmarks(xml.root(), cited);
    removed.bookmarks += unused.len();
    let fields = field_codes(xml.root()).into_iter();
    let locked: FxHashSet<ElementId> = fields
        .filter(|(_, code)| is_field_among(code, &PROPERTY_FIELDS))
        .map(|(begin, _)| begin)
        .collect();
    let is_settings = xml.root().name() == "w:settings";
    let mut session_ids = FxHashSet::default();
    package.edit(name, |element| {
        let mut has_session = false;
        for (_, id) in element.attributes().filter(|(name, _)| is_session(name)) {
            has_session = true;
            session_ids.insert(id.into_owned());
        }
        match element.tag() {
            Tag::CommentRange | Tag::CommentReference => Edit::Drop,
            Tag::Run if is_only_comment_reference(element) => Edit::Drop,
            Tag::BookmarkStart | Tag::BookmarkEnd if unused.contains(&element.number("w:id")) => {
                Edit::Drop
            }
            _ if element.name() == "w:rsid" || is_hidden_math(element) => Edit::Drop,
            _ if element.name() == "w:smartTag" => Edit::Unwrap,
            // What a program recognised in the words, and the address of the one person who may
            // edit them.
            _ if element.name() == "w:smartTagPr" => {
                removed.properties += 1;
                Edit::Drop
            }
            _ if element.name() == "w:permStart" && element.attribute("w:ed").is_some() => {
                removed.properties += 1;
                Edit::Retag(element.tag_without(|name| name == "w:ed"))
            }
            _ if is_settings && PRIVATE_SETTINGS.contains(&element.local_name()) => {
                match element.local_name() {
                    "rsids" => session_ids.extend(
                        element
                            .children()
                            .filter_map(|session| session.attribute("w:val"))
                            .map(String::from),
                    ),
                    "docVars" => removed.properties += element.children().count(),
                    _ => removed.properties += 1,
                }
                Edit::Drop
            }
            _ if locked.contains(&element.id) => Edit::Retag(element.tag_with("w:fldLock", "1")),
            _ if element.attributes().any(|(name, _)| is_unshown_entry(name)) => {
                Edit::Retag(element.tag_without(is_unshown_entry))
            }
            _ if has_session => Edit::Retag(element.tag_without(is_session)),
            _ => Edit::Keep,
        }
    })?;
    // The settings list every id, and each part repeats some of them.
    removed.session_ids = removed.session_ids.max(session_ids.len());

    package.drop_relationships(name, |link| is_settings && names_source(link.kind())).map(drop)
}

/// The ids of the bookmarks whose names are not `cited`.
fn unused_bookmarks(root: Element<'_>, cited: &FxHashSet<String>) -> FxHashSet<Option<i64>> {
    let mut unused = FxHashSet::default();
    for start in root.descendants(Tag::BookmarkStart) {
        if !cited.contains(&start.attribute("w:name").unwrap_or_default().to_lowercase()) {
            unused.insert(start.number("w:id"));
        }
    }
    unused
}

/// Whether an attribute holds the id of an editing session.
fn is_session(attribute: &str) -> bool {
    attribute.starts_with("w:rsid")
}

/// Whether a relationship of this kind leads to a template or to the data of a mail merge.
fn names_source(kind: &str) -> bool {
    kind == "attachedTemplate" || kind.starts_with("mailMerge") || kind == "recipientData"
}

fn is_only_comment_reference(run: Element<'_>) -> bool {
    run.child(Tag::CommentReference).is_some()
        && run
            .children()
            .all(|child| matches!(child.tag(), Tag::CommentReference | Tag::RunProperties))
}
