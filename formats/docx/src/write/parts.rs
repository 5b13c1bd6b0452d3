//! Puts written parts into the package, with their relationships, namespaces and content types.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fmt::Write;

use memchr::memmem;

use super::Writer;
use crate::error::Result;
use crate::package::{FileKind, Package, Relationships, split_name};
use crate::source::{Part, Source};
use crate::xml::dialect::{COMPATIBILITY, RELATIONSHIPS, WORD};
use crate::xml::{DECLARATION, Element, Tag, Xml};

pub(super) struct OpenPart {
    pub name: String,
    pub relationships: Relationships,
    /// The host's markup in it stands elsewhere too, so whatever must be unique is left out.
    pub is_copy: bool,
}

impl OpenPart {
    pub fn of(part: &Part) -> OpenPart {
        OpenPart {
            name: part.name.clone(),
            relationships: (*part.relationships).clone(),
            is_copy: false,
        }
    }

    pub fn new(name: String) -> OpenPart {
        OpenPart { relationships: Relationships::new(&name, None), name, is_copy: false }
    }
}

/// The root element of a part: the host's own, or a new one of this name.
#[derive(Clone, Copy)]
pub(super) enum Root<'r> {
    Own(Element<'r>),
    New(&'r str),
}

struct Namespace {
    uri: String,
    is_ignorable: bool,
}

pub(super) struct Catalog<'a> {
    /// The host first.
    files: Vec<&'a Source>,
    namespaces: OnceCell<BTreeMap<String, Namespace>>,
    /// The content types of the added parts.
    types: Vec<(String, String)>,
}

impl<'a> Catalog<'a> {
    pub fn new(host: &'a Source, others: &[&'a Source]) -> Self {
        Catalog {
            files: [&[host], others].concat(),
            namespaces: OnceCell::new(),
            types: Vec::new(),
        }
    }

    /// What each prefix stands for in the first file that declares it.
    fn namespaces(&self) -> &BTreeMap<String, Namespace> {
        self.namespaces.get_or_init(|| {
            let usual = [("w", WORD), ("r", RELATIONSHIPS), ("mc", COMPATIBILITY)];
            let known = |(prefix, uri): (&str, &str)| {
                (prefix.to_owned(), Namespace { uri: uri.to_owned(), is_ignorable: false })
            };
            let mut all = BTreeMap::from(usual.map(known));
            for xml in self.files.iter().flat_map(|file| file.xml_parts()) {
                let ignorable = xml.root().attribute("mc:Ignorable").unwrap_or_default();
                for (prefix, uri) in declarations(xml) {
                    let entry = all
                        .entry(prefix.to_owned())
                        .or_insert(Namespace { uri, is_ignorable: false });
                    entry.is_ignorable |= ignorable.split_whitespace().any(|named| named == prefix);
                }
            }
            all
        })
    }

    /// The declarations that markup of `file` needs on itself, because the prefix means something else here.
    pub fn clashing_declarations(&self, file: &Source) -> BTreeMap<String, String> {
        let declared = file.xml_parts().flat_map(|xml| declared_on(xml.root()));
        let clashing = declared.filter(|(prefix, uri)| {
            self.namespaces().get(*prefix).is_some_and(|own| own.uri != *uri)
        });
        clashing.map(|(prefix, uri)| (format!("xmlns:{prefix}"), uri)).collect()
    }

    /// A whole part, whose root declares every prefix that `content` uses.
    fn document(&self, root: Root<'_>, content: &str) -> String {
        let (name, mut attributes): (_, Vec<(String, String)>) = match root {
            Root::Own(root) => {
                (root.name(), root.attributes().map(|(k, v)| (k.into(), v.into())).collect())
            }
            Root::New(name) => (name, Vec::new()),
        };
        let has = |needle: String| memmem::find(content.as_bytes(), needle.as_bytes()).is_some();
        let ignored =
            attributes.iter().find(|(key, _)| key == "mc:Ignorable").map(|(_, list)| list.clone());
        let mut ignorable = Vec::new();
        for (prefix, namespace) in self.namespaces() {
            let key = format!("xmlns:{prefix}");
            let is_missing = attributes.iter().all(|(own, _)| *own != key);
            let is_unlisted = namespace.is_ignorable
                && ignored.iter().flat_map(|list| list.split_whitespace()).all(|own| own != prefix);
            if (is_missing || is_unlisted)
                && (prefix == "w" || has(format!("{prefix}:")) || has(format!("\"{prefix}\"")))
            {
                attributes.extend(is_missing.then(|| (key, namespace.uri.clone())));
                ignorable.extend(is_unlisted.then_some(prefix.as_str()));
            }
        }
        if !ignorable.is_empty() {
            for (key, value) in [("xmlns:mc", COMPATIBILITY), ("mc:Ignorable", "")] {
                if attributes.iter().all(|(own, _)| own != key) {
                    attributes.push((key.to_owned(), value.to_owned()));
                }
            }
            for (_, list) in attributes.iter_mut().filter(|(key, _)| key == "mc:Ignorable") {
                *list = list
                    .split_whitespace()
                    .chain(ignorable.iter().copied())
                    .collect::<Vec<_>>()
                    .join(" ");
            }
        }
        let mut out = String::with_capacity(content.len() + 4096);
        out.extend([DECLARATION, "<", name]);
        attributes.iter().for_each(|(key, value)| {
            _ = write!(out, " {key}=\"{}\"", value.replace('"', "&quot;"))
        });
        out.extend([">", content, "</", name, ">"]);
        out
    }
}

fn declared_on(element: Element<'_>) -> impl Iterator<Item = (&str, String)> {
    element
        .attributes()
        .filter_map(|(name, uri)| Some((name.strip_prefix("xmlns:")?, uri.into_owned())))
}

/// Those of the root, and of the elements below it that the writer may write anew.
fn declarations(xml: &Xml) -> impl Iterator<Item = (&str, String)> {
    let has_inner = memmem::find(xml.root().inner().as_bytes(), b"xmlns:").is_some();
    let elements = xml.root().subtree().take(if has_inner { usize::MAX } else { 1 });
    let declares =
        |found: &Element<'_>| found.tag() != Tag::Other && found.start_tag().contains("xmlns:");
    elements.filter(move |found| found.index == 0 || declares(found)).flat_map(declared_on)
}

impl Writer<'_> {
    /// Writes a part other than the main one. An own part whose content is unchanged stays as it is.
    pub fn in_part(
        &mut self,
        part: OpenPart,
        root: Root<'_>,
        write: impl FnOnce(&mut Self, &mut String) -> Result<()>,
    ) -> Result<()> {
        let main = std::mem::replace(&mut self.part, part);
        let mut content = String::new();
        write(self, &mut content)?;
        let part = std::mem::replace(&mut self.part, main);
        if part.is_copy || !matches!(root, Root::Own(root) if root.inner() == content) {
            self.package.put_xml(&part.name, self.catalog.document(root, &content))?;
            put_relationships(&mut self.package, &part);
        }
        Ok(())
    }

    /// Reserves a name like `model` for a new part of this content type.
    pub fn reserve_part(&mut self, model: &str, content_type: &str) -> String {
        let (folder, file) = split_name(model);
        let (stem, extension) = file.split_at(file.rfind('.').unwrap_or(file.len()));
        let stem = stem.trim_end_matches(|c: char| c.is_ascii_digit());
        let numbered = (self.catalog.types.len() + 1..)
            .map(|number| format!("{folder}{stem}{number}{extension}"));
        let mut names = [model.to_owned()].into_iter().chain(numbered);
        let name = names.find(|name| !self.package.contains(name)).unwrap_or_default();
        self.package.put_bytes(&name, Vec::new());
        self.catalog.types.push((name.clone(), content_type.to_owned()));
        name
    }

    /// Adds a part of a standard kind, such as `footnotes`, beside the main one; gives its name and id.
    pub fn add_part(&mut self, kind: &str, file: &str) -> (String, String) {
        let content_type =
            format!("application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml");
        let name =
            self.reserve_part(&[split_name(&self.part.name).0, file].concat(), &content_type);
        let target = self.part.relationships.target_for(&name);
        (name, self.part.relationships.add_standard(kind, target, false))
    }

    /// Rewrites the one part of this kind, which is added if the host lacks it. `write` gets the old root.
    pub fn rewrite_part(
        &mut self,
        kind: &str,
        write: impl FnOnce(&mut Self, Option<Element<'_>>, &mut String) -> Result<()>,
    ) -> Result<()> {
        let known = self.part.relationships.part_of_kind(kind);
        let name = known.unwrap_or_else(|| self.add_part(kind, &format!("{kind}.xml")).0);
        let (xml, root_name) = (self.package.xml(&name)?, format!("w:{kind}"));
        let own = xml.as_ref().map(|xml| xml.root());
        let part =
            OpenPart { relationships: self.package.relationships(&name)?, name, is_copy: false };
        self.in_part(part, own.map_or(Root::New(&root_name), Root::Own), |this, out| {
            write(this, own, out)
        })
    }

    /// Stores the main part and the content types. Gives the package, and the same as a file.
    pub fn finish(mut self, root: Element<'_>, content: &str) -> Result<(Package, Vec<u8>)> {
        let main = self.catalog.document(Root::Own(root), content);
        put_relationships(&mut self.package, &self.part);
        if !self.catalog.types.is_empty() {
            self.package.set_content_types(&self.catalog.types)?;
        }
        self.package.set_kind(FileKind::Document)?;
        let mut saved = self.package.clone();
        saved.put_bytes(&self.part.name, main.clone().into_bytes());
        let (parsed, bytes) =
            rayon::join(|| self.package.put_xml(&self.part.name, main), || saved.save());
        parsed.and(bytes).map(|bytes| (self.package, bytes))
    }
}

pub(super) fn put_relationships(package: &mut Package, part: &OpenPart) {
    if part.relationships.is_edited || part.is_copy && part.relationships.iter().next().is_some() {
        package.put_bytes(
            &Relationships::part_name(&part.name),
            part.relationships.markup().into_bytes(),
        );
    }
}
