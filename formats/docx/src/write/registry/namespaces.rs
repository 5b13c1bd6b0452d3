//! The namespace prefixes of all the files, so that each written part declares those that it uses.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::fmt::Write;

use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::source::{FileId, Source};
use crate::xml::dialect::{COMPATIBILITY, RELATIONSHIPS, WORD};
use crate::xml::{DECLARATION, Element, Tag, Xml};

pub(crate) struct Namespaces<'a> {
    /// What each prefix stands for in the first file that declares it.
    by_prefix: BTreeMap<&'a str, Namespace<'a>>,
    /// For each file but the host, see [`Namespaces::clashes`].
    clashes: FxHashMap<FileId, BTreeMap<String, String>>,
}

impl<'a> Namespaces<'a> {
    pub fn new(host: &'a Source, others: &[&'a Source]) -> Self {
        let mut by_prefix = BTreeMap::new();
        for (prefix, uri) in [("w", WORD), ("r", RELATIONSHIPS), ("mc", COMPATIBILITY)] {
            by_prefix.insert(prefix, Namespace { is_of_body: true, ..Namespace::new(uri.into()) });
        }
        let mut seen = FxHashSet::default();
        for file in [&host].into_iter().chain(others) {
            for xml in file.xml_parts() {
                let is_body = std::ptr::eq(xml, &*file.parts[0].xml);
                let has_inner = has_inner_declarations(xml);
                if !seen.insert(attributes_of(xml.root())) && !has_inner && !is_body {
                    continue;
                }
                let ignorable = xml.root().attribute("mc:Ignorable").unwrap_or_default();
                let ignorable: Vec<&str> = ignorable.split_ascii_whitespace().collect();
                for (prefix, uri) in declarations(xml, has_inner) {
                    let known = by_prefix.entry(prefix).or_insert(Namespace::new(uri));
                    known.is_ignorable |= ignorable.contains(&prefix);
                    known.is_of_body |= is_body;
                }
            }
        }
        let mut this = Namespaces { by_prefix, clashes: FxHashMap::default() };
        this.clashes = others.iter().map(|file| (file.id(), this.find_clashes(file))).collect();
        this
    }

    /// The declarations that markup of `file` needs on itself, because the prefix means something
    /// else here.
    pub fn clashes(&self, file: &Source) -> impl Iterator<Item = (&String, &String)> {
        self.clashes.get(&file.id()).into_iter().flatten()
    }

    fn find_clashes(&self, file: &Source) -> BTreeMap<String, String> {
        let mut seen = FxHashSet::default();
        let roots =
            file.xml_parts().map(Xml::root).filter(|&root| seen.insert(attributes_of(root)));
        let declared = roots.flat_map(declared_on);
        let clashing = declared.filter(|(prefix, uri)| {
            self.by_prefix.get(*prefix).is_some_and(|known| known.uri != *uri)
        });
        clashing.map(|(prefix, uri)| (format!("xmlns:{prefix}"), uri.into_owned())).collect()
    }

    /// A part whose root declares every prefix that `content` uses.
    pub fn whole_part(&self, root: Root<'_>, mut content: String) -> String {
        let (name, mut attributes) = match root {
            Root::Body(root) | Root::Host(root) => {
                let attributes = root.attributes().map(|(name, value)| (name.into(), value.into()));
                (root.name(), attributes.collect())
            }
            Root::New(name) => (name, Vec::new()),
        };
        self.declare_used(&mut attributes, &content, matches!(root, Root::Body(_)));
        let mut opening = [DECLARATION, "<", name].concat();
        for (name, value) in attributes {
            _ = write!(opening, " {name}=\"{}\"", value.replace('"', "&quot;"));
        }
        opening.push('>');
        content.insert_str(0, &opening);
        content.extend(["</", name, ">"]);
        content
    }

    /// Adds to a root's attributes the declarations that it lacks, and lists the ignorable ones.
    fn declare_used(&self, attributes: &mut Vec<(String, String)>, content: &str, is_body: bool) {
        let listed = attributes.iter().filter(|(name, _)| name == "mc:Ignorable");
        let mut ignorable: Vec<String> =
            listed.flat_map(|(_, list)| list.split_whitespace()).map(String::from).collect();
        let listed_count = ignorable.len();
        // Only the elements and attributes of markup compatibility name a prefix by itself.
        let has_bare_prefixes =
            LazyCell::new(|| memmem::find(content.as_bytes(), b"mc:").is_some());
        for (prefix, namespace) in
            self.by_prefix.iter().filter(|(_, own)| own.is_of_body || !is_body)
        {
            let is_missing =
                attributes.iter().all(|(name, _)| name.strip_prefix("xmlns:") != Some(prefix));
            let is_unlisted = namespace.is_ignorable && !ignorable.iter().any(|own| own == prefix);
            if !is_missing && !is_unlisted || !uses_prefix(content, prefix, *has_bare_prefixes) {
                continue;
            }
            if is_missing {
                attributes.push((format!("xmlns:{prefix}"), namespace.uri.to_string()));
            }
            if is_unlisted {
                ignorable.push(prefix.to_string());
            }
        }
        if ignorable.len() == listed_count {
            return;
        }
        if attributes.iter().all(|(name, _)| name != "xmlns:mc") {
            attributes.push(("xmlns:mc".to_owned(), COMPATIBILITY.to_owned()));
        }
        match attributes.iter_mut().find(|(name, _)| name == "mc:Ignorable") {
            Some((_, list)) => *list = ignorable.join(" "),
            None => attributes.push(("mc:Ignorable".to_owned(), ignorable.join(" "))),
        }
    }
}

/// A prefix is used in a name, or by itself as in `Requires="wps"`.
fn uses_prefix(content: &str, prefix: &str, has_bare_prefixes: bool) -> bool {
    let has = |spelling: String| memmem::find(content.as_bytes(), spelling.as_bytes()).is_some();
    prefix == "w" || has(format!("{prefix}:")) || has_bare_prefixes && has(format!("\"{prefix}\""))
}

/// The root element of a part: the host's own, or a new one of this name.
#[derive(Clone, Copy)]
pub(crate) enum Root<'r> {
    /// The host's, of the main part.
    Body(Element<'r>),
    Host(Element<'r>),
    New(&'r str),
}

struct Namespace<'a> {
    uri: Cow<'a, str>,
    is_ignorable: bool,
    /// Whether some file's main part declares it. The redline's is long, and is searched for no other.
    is_of_body: bool,
}

impl<'a> Namespace<'a> {
    fn new(uri: Cow<'a, str>) -> Self {
        Namespace { uri, is_ignorable: false, is_of_body: false }
    }
}

/// As they are written. Word gives most parts the same thirty.
fn attributes_of(root: Element<'_>) -> &str {
    &root.unclosed_tag()[1 + root.name().len()..]
}

fn has_inner_declarations(xml: &Xml) -> bool {
    memmem::find(xml.root().inner().as_bytes(), b"xmlns:").is_some()
}

fn declared_on(element: Element<'_>) -> impl Iterator<Item = (&str, Cow<'_, str>)> {
    element.attributes().filter_map(|(name, uri)| Some((name.strip_prefix("xmlns:")?, uri)))
}

/// Those of the root, and of the elements below it that the writer may write anew.
fn declarations(xml: &Xml, has_inner: bool) -> impl Iterator<Item = (&str, Cow<'_, str>)> {
    let root = xml.root();
    let inner = root.subtree().skip(1).take(if has_inner { usize::MAX } else { 0 });
    let declaring = inner
        .filter(|element| element.tag() != Tag::Other && element.start_tag().contains("xmlns:"));
    [root].into_iter().chain(declaring).flat_map(declared_on)
}
