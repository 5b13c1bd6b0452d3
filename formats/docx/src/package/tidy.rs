//! Removes what nothing in a package leads to, and makes its content type agree with its file name.

use std::collections::BTreeSet;
use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::archive::Package;
use super::names::{CONTENT_TYPES, key};
use super::relationships::{Relationship, Relationships};
use crate::error::{Error, Result};
use crate::xml::{DECLARATION, Element, escape};

/// Relationships of these kinds are in use only while the markup names their ids (ECMA-376 Part 1,
/// 9.2).
const NAMED_KINDS: [&str; 19] = [
    "aFChunk",
    "audio",
    "chart",
    "chartEx",
    "control",
    "diagramColors",
    "diagramData",
    "diagramDrawing",
    "diagramLayout",
    "diagramQuickStyle",
    "footer",
    "hdphoto",
    "header",
    "hyperlink",
    "image",
    "oleObject",
    "package",
    "subDocument",
    "video",
];

/// The kinds of part, beside the main one, that can hold text or revisions.
const TEXT_PARTS: [&str; 8] = [
    "header",
    "footer",
    "footnotes",
    "endnotes",
    "comments",
    "styles",
    "numbering",
    "glossaryDocument",
];

/// What a Word file says that it is. Word refuses one whose name says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// `.docx`
    Document,
    /// `.docm`
    MacroDocument,
    /// `.dotx`
    Template,
    /// `.dotm`
    MacroTemplate,
}

impl FileKind {
    /// The kind that an extension in small letters stands for.
    pub fn of(extension: &str) -> Option<FileKind> {
        match extension {
            "docx" => Some(FileKind::Document),
            "docm" => Some(FileKind::MacroDocument),
            "dotx" => Some(FileKind::Template),
            "dotm" => Some(FileKind::MacroTemplate),
            _ => None,
        }
    }

    pub(crate) fn content_type(self) -> &'static str {
        match self {
            FileKind::Document => {
                "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
            }
            FileKind::Template => {
                "application/vnd.openxmlformats-officedocument.wordprocessingml.template.main+xml"
            }
            FileKind::MacroDocument => "application/vnd.ms-word.document.macroEnabled.main+xml",
            FileKind::MacroTemplate => {
                "application/vnd.ms-word.template.macroEnabledTemplate.main+xml"
            }
        }
    }
}

impl Package {
    /// The main part, and then those beside it that can hold text or revisions.
    pub fn text_parts(&self) -> Result<Vec<String>> {
        let main = self.main()?;
        let relationships = self.relationships(&main)?;
        let others = relationships.iter().filter(|link| TEXT_PARTS.contains(&link.kind()));
        let others = others.filter_map(|link| relationships.part(link));
        Ok([main].into_iter().chain(others).collect())
    }

    /// The parts that its text embeds with `w:altChunk`.
    pub fn embedded_documents(&self) -> Result<BTreeSet<String>> {
        let mut parts = BTreeSet::new();
        for name in self.text_parts()? {
            let relationships = self.relationships(&name)?;
            let links = relationships.iter().filter(|link| link.kind() == "aFChunk");
            parts.extend(links.filter_map(|link| relationships.part(link)));
        }
        Ok(parts)
    }

    /// Removes the relationships of `part` for which `goes` holds, and says how many there were.
    pub fn drop_relationships(
        &mut self,
        part: &str,
        goes: impl Fn(&Relationship) -> bool,
    ) -> Result<usize> {
        let all = self.relationships(part)?;
        let mut kept = Relationships::new(part, None);
        for link in all.iter().filter(|link| !goes(link)) {
            kept.push(link.clone());
        }
        let count = all.iter().count() - kept.iter().count();
        if count > 0 {
            self.put_bytes(&Relationships::part_name(part), kept.markup().into_bytes());
        }
        Ok(count)
    }

    /// Removes the pictures, links, headers and other parts that the text no longer uses.
    pub fn prune(&mut self) -> Result<()> {
        for name in self.text_parts()? {
            let named = self.named_ids(&name)?;
            self.drop_relationships(&name, |link| {
                NAMED_KINDS.contains(&link.kind()) && !named.contains(&link.id)
            })?;
        }
        self.drop_unreachable()
    }

    /// The ids of a part's relationships that its markup names.
    fn named_ids(&self, part: &str) -> Result<FxHashSet<String>> {
        let relationships = self.relationships(part)?;
        let mut named = FxHashSet::default();
        let Some(xml) = self.xml(part)?.filter(|_| relationships.iter().next().is_some()) else {
            return Ok(named);
        };
        for (_, value) in xml.root().subtree().flat_map(Element::attributes) {
            let Some(relationship) = relationships.get(&value) else { continue };
            named.insert(relationship.id.clone());
            // A diagram's data names its drawing by an id of this part ([MS-ODRAWXML] 2.10.1.1).
            if relationship.kind() == "diagramData"
                && let Some(Ok(Some(data))) =
                    relationships.part(relationship).map(|name| self.xml(&name))
            {
                named.extend(
                    data.root()
                        .subtree()
                        .filter_map(|element| element.attribute("relId"))
                        .map(String::from),
                );
            }
        }
        Ok(named)
    }

    fn drop_unreachable(&mut self) -> Result<()> {
        let mut reached = FxHashSet::from_iter([key(CONTENT_TYPES)]);
        let mut waiting = vec![String::new()];
        while let Some(name) = waiting.pop() {
            reached.insert(key(&Relationships::part_name(&name)));
            let relationships = self.relationships(&name)?;
            let targets = relationships.iter().filter_map(|link| relationships.part(link));
            for target in targets {
                if reached.insert(key(&target)) {
                    waiting.push(target);
                }
            }
        }
        if self.names().any(|name| !reached.contains(&key(name))) {
            self.retain(|name| reached.contains(&key(name)));
            self.set_content_types(&[])?;
        }
        Ok(())
    }

    /// Makes the file one of this kind, without macros if the kind has none. Says whether it had
    /// any.
    pub fn set_kind(&mut self, kind: FileKind) -> Result<bool> {
        let main = self.main()?;
        if self
            .content_types()?
            .get(&key(&format!("/{main}")))
            .is_some_and(|stated| stated == kind.content_type())
        {
            return Ok(false);
        }
        self.set_content_types(&[(main.clone(), kind.content_type().to_owned())])?;
        if matches!(kind, FileKind::MacroDocument | FileKind::MacroTemplate) {
            return Ok(false);
        }
        let had_macros = self.drop_relationships(&main, |link| link.kind() == "vbaProject")? > 0;
        self.drop_relationships(&main, |link| link.kind() == "keyMapCustomizations")?;
        self.drop_unreachable()?;
        Ok(had_macros)
    }

    /// States the content types of some parts, by name, and forgets those of the parts that are
    /// gone.
    pub fn set_content_types(&mut self, stated: &[(String, String)]) -> Result<()> {
        let missing = || Error::damaged(format!("{CONTENT_TYPES} is missing"));
        let types = self.xml(CONTENT_TYPES)?.ok_or_else(missing)?;
        let replaced: FxHashSet<String> = stated.iter().map(|(name, _)| key(name)).collect();
        let stays = |entry: &Element<'_>| {
            entry.attribute("PartName").is_none_or(|name| {
                let name = name.trim_start_matches('/');
                self.contains(name) && !replaced.contains(&key(name))
            })
        };
        let root = types.root();
        let mut out = DECLARATION.to_owned();
        root.open(&mut out);
        out.extend(root.children().filter(stays).map(Element::markup));
        let prefix = root.name().trim_end_matches("Types");
        for (name, content_type) in stated {
            let name = escape(name);
            let content_type = escape(content_type);
            _ = write!(
                out,
                "<{prefix}Override PartName=\"/{name}\" ContentType=\"{content_type}\"/>"
            );
        }
        root.close(&mut out);
        self.put_bytes(CONTENT_TYPES, out.into_bytes());
        Ok(())
    }
}
