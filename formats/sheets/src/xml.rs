//! Elements and attributes by their local names, so that any prefix and the Strict dialect read
//! alike.

use std::str::FromStr;

use onediff_model::{Limit, Limits};
use roxmltree::{Document, Node, ParsingOptions};
use xxhash_rust::xxh3::Xxh3;

use crate::error::{Result, damaged};

pub(crate) type Element<'a> = Node<'a, 'a>;

pub(crate) fn parse<'a>(text: &'a str, limits: &Limits) -> Result<Document<'a>> {
    let signs = text.bytes().filter(|byte| matches!(byte, b'<' | b'=')).count();
    Limit::Nodes.check(signs, limits.elements(), "tags and attributes in a part")?;
    Document::parse_with_options(text, ParsingOptions::default()).map_err(|error| {
        // The error's own message would quote the file.
        damaged(format!("its XML breaks at {}", error.pos()))
    })
}

pub(crate) trait Local<'a>: Copy {
    fn name(self) -> &'a str;
    fn get(self, attribute: &str) -> Option<&'a str>;
    fn elements(self) -> impl Iterator<Item = Element<'a>>;
    /// The elements of this name at any depth.
    fn within(self, name: &str) -> impl Iterator<Item = Element<'a>>;
    /// All text within it.
    fn words(self) -> String;
    fn digest(self) -> u128;

    fn all(self, name: &str) -> impl Iterator<Item = Element<'a>> {
        self.elements().filter(move |child| child.name() == name)
    }

    fn one(self, name: &str) -> Option<Element<'a>> {
        self.all(name).next()
    }

    /// The children of the child with this name.
    fn items(self, name: &str) -> impl Iterator<Item = Element<'a>> {
        self.all(name).flat_map(Local::elements)
    }

    fn number<N: FromStr>(self, attribute: &str) -> Option<N> {
        self.get(attribute)?.trim().parse().ok()
    }

    fn is_on(self, attribute: &str) -> bool {
        matches!(self.get(attribute), Some("1" | "true"))
    }
}

impl<'a> Local<'a> for Element<'a> {
    fn name(self) -> &'a str {
        self.tag_name().name()
    }

    fn get(self, attribute: &str) -> Option<&'a str> {
        self.attributes().find(|own| own.name() == attribute).map(|own| own.value())
    }

    fn elements(self) -> impl Iterator<Item = Element<'a>> {
        self.children().filter(Node::is_element)
    }

    fn within(self, name: &str) -> impl Iterator<Item = Element<'a>> {
        self.descendants().filter(move |own| own.name() == name)
    }

    fn words(self) -> String {
        self.descendants().filter(Node::is_text).filter_map(|own| own.text()).collect()
    }

    fn digest(self) -> u128 {
        let mut digest = Xxh3::new();
        for node in self.descendants() {
            let text = node.text().filter(|_| node.is_text()).unwrap_or_default().trim();
            let attributes = node.attributes().flat_map(|own| [own.name(), own.value()]);
            for piece in [node.name(), text].into_iter().chain(attributes) {
                if !piece.is_empty() {
                    digest.update(piece.as_bytes());
                    digest.update(b"\0");
                }
            }
        }
        digest.digest128()
    }
}

/// The properties that describe a file. `author` is the name of that element in its format.
pub(crate) fn properties(list: Element<'_>, author: &str) -> Vec<(&'static str, String)> {
    let names = [
        ("author", author),
        ("title", "title"),
        ("subject", "subject"),
        ("description", "description"),
    ];
    names
        .into_iter()
        .filter_map(|(name, element)| Some((name, list.within(element).next()?.words())))
        .collect()
}
