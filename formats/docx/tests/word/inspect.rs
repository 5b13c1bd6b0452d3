//! Looks into Word files with code that shares nothing with the crate's reader.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Read};

use quick_xml::events::Event;

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub name: String,
    attributes: BTreeMap<String, String>,
    children: Vec<Node>,
    text: String,
}

impl Node {
    fn parse(xml: &str) -> Node {
        let (mut reader, mut open) = (quick_xml::Reader::from_str(xml), vec![Node::default()]);
        reader.config_mut().expand_empty_elements = true;
        loop {
            let start = reader.buffer_position() as usize;
            match reader.read_event().unwrap() {
                Event::Start(tag) => {
                    let attributes = tag
                        .attributes()
                        .map(Result::unwrap)
                        .map(|a| (a.key.0.into(), a.value.into()));
                    open.push(Node {
                        name: tag.name().0.into(),
                        attributes: attributes.collect(),
                        ..Node::default()
                    });
                }
                Event::End(_) => {
                    let node = open.pop().unwrap();
                    open.last_mut().unwrap().children.push(node);
                }
                Event::Eof => return open.remove(0).children.remove(0),
                _ => {
                    open.last_mut().unwrap().text += &xml[start..reader.buffer_position() as usize]
                }
            }
        }
    }

    pub fn get(&self, attribute: &str) -> &str {
        self.attributes.get(attribute).map_or("", String::as_str)
    }

    fn child(&self, name: &str) -> Option<&Node> {
        self.children.iter().find(|child| child.name == name)
    }

    /// This node and all in it.
    fn walk(&self) -> Vec<&Node> {
        [self].into_iter().chain(self.children.iter().flat_map(Node::walk)).collect()
    }

    pub fn words(&self) -> String {
        let texts = self
            .walk()
            .into_iter()
            .filter(|node| ["w:t", "w:delText", "m:t"].contains(&&*node.name));
        texts.map(|node| node.text.as_str()).collect()
    }
}

pub struct Opened {
    pub files: BTreeMap<String, Vec<u8>>,
    parts: BTreeMap<String, Node>,
}

const REVISIONS: [&str; 4] = ["w:ins", "w:del", "w:moveFrom", "w:moveTo"];

impl Opened {
    pub fn new(bytes: &[u8]) -> Opened {
        let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
        let mut files = BTreeMap::new();
        for index in 0..archive.len() {
            let (mut file, mut content) = (archive.by_index(index).unwrap(), Vec::new());
            file.read_to_end(&mut content).unwrap();
            assert!(files.insert(file.name().unwrap().into_owned(), content).is_none());
        }
        let xml =
            files.iter().filter(|(name, _)| name.ends_with(".xml") || name.ends_with(".rels"));
        let parts = xml
            .map(|(name, bytes)| (name.clone(), Node::parse(str::from_utf8(bytes).unwrap())))
            .collect();
        Opened { files, parts }
    }

    pub fn text_of(&self, part: &str) -> &str {
        str::from_utf8(&self.files[part]).unwrap()
    }

    /// The elements of this name in every part.
    pub fn all(&self, name: &str) -> Vec<&Node> {
        self.parts.values().flat_map(Node::walk).filter(|node| node.name == name).collect()
    }

    /// The text of each revision of this name that has any.
    pub fn marked(&self, name: &str) -> Vec<String> {
        self.all(name).into_iter().map(Node::words).filter(|words| !words.is_empty()).collect()
    }

    pub fn bookmarks(&self) -> BTreeSet<&str> {
        self.all("w:bookmarkStart").into_iter().map(|start| start.get("w:name")).collect()
    }

    fn target(&self, id: &str) -> &str {
        let relationships = &self.parts["word/_rels/document.xml.rels"].children;
        relationships
            .iter()
            .find(|found| found.get("Id") == id)
            .expect("the id is defined")
            .get("Target")
    }

    fn find(&self, name: &str, attribute: &str, value: &str) -> &Node {
        let found: Vec<_> =
            self.all(name).into_iter().filter(|node| node.get(attribute) == value).collect();
        assert_eq!(found.len(), 1, "{name} {value} is defined once");
        found[0]
    }

    /// Panics at a breach of the rules that Word opens a file by.
    pub fn assert_sound(&self) {
        let mut ids = BTreeSet::new();
        for (name, part) in self.parts.iter().filter(|(_, part)| part.name.starts_with("w:")) {
            assert!(
                self.text_of("[Content_Types].xml").contains(&format!("\"/{name}\"")),
                "{name} has a type"
            );
            assert_nesting(part, "", &[]);
            let is_stamped =
                |node: &&Node| !node.get("w:author").is_empty() && node.name != "w:comment";
            for node in part
                .walk()
                .into_iter()
                .filter(|node| is_stamped(node) || node.name == "w:bookmarkStart")
            {
                assert!(ids.insert(node.get("w:id")), "id {} is used once", node.get("w:id"));
            }
        }
        let values = |name: &str, attribute: &str| {
            let mut found: Vec<_> =
                self.all(name).into_iter().map(|node| node.get(attribute)).collect();
            found.sort();
            found
        };
        for range in [
            "bookmark",
            "commentRange",
            "moveFromRange",
            "moveToRange",
            "customXmlInsRange",
            "customXmlDelRange",
        ] {
            assert_eq!(
                values(&format!("w:{range}Start"), "w:id"),
                values(&format!("w:{range}End"), "w:id"),
                "{range}"
            );
        }
        assert_eq!(
            values("w:moveFromRangeStart", "w:name"),
            values("w:moveToRangeStart", "w:name")
        );
        assert_eq!(values("w:commentReference", "w:id"), values("w:comment", "w:id"));
        assert_eq!(values("w:commentRangeStart", "w:id"), values("w:comment", "w:id"));
        assert_eq!(
            self.bookmarks().len(),
            self.all("w:bookmarkStart").len(),
            "bookmark names are unique"
        );
    }

    /// All that the file shows, a line to a paragraph, in a form that is free of ids and run
    /// borders.
    pub fn describe(&self, ignored: &[&str]) -> Vec<String> {
        let mut out = Description {
            file: self,
            ignored,
            text: String::new(),
            format: String::new(),
            running: BTreeMap::new(),
        };
        out.story(self.parts["word/document.xml"].child("w:body").unwrap());
        out.text.lines().map(str::to_owned).collect()
    }
}

fn assert_nesting(node: &Node, revision: &str, outer: &[&str]) {
    let name = node.name.as_str();
    let declared = node.attributes.keys().filter_map(|key| key.strip_prefix("xmlns:"));
    let prefixes: Vec<&str> = outer.iter().copied().chain(declared).collect();
    let used =
        node.attributes.keys().chain([&node.name]).filter_map(|name| Some(name.split_once(':')?.0));
    for prefix in used
        .chain(node.get("mc:Ignorable").split_whitespace())
        .chain(node.get("Requires").split_whitespace())
    {
        assert!(prefix.starts_with("xml") || prefixes.contains(&prefix), "{prefix} is declared");
    }
    match name {
        "w:t" | "w:instrText" => assert_ne!(revision, "w:del"),
        "w:delText" | "w:delInstrText" => assert_eq!(revision, "w:del"),
        "w:tc" => {
            assert!(node.walk().iter().any(|found| found.name == "w:p"), "a cell has a paragraph")
        }
        "w:tr" => assert!(node.walk().iter().any(|found| found.name == "w:tc"), "a row has a cell"),
        _ if name == "w:hyperlink" || REVISIONS.contains(&name) => {
            assert_eq!(revision, "", "around {name}")
        }
        _ => {}
    }
    let inner = if REVISIONS.contains(&name) {
        name
    } else if name == "w:txbxContent" {
        ""
    } else {
        revision
    };
    node.children.iter().for_each(|child| assert_nesting(child, inner, &prefixes));
}

struct Description<'a> {
    file: &'a Opened,
    /// The elements that are passed over, though their content is not.
    ignored: &'a [&'a str],
    text: String,
    /// The link and run properties of the last text.
    format: String,
    /// The relationship id of each kind of header and footer so far.
    running: BTreeMap<String, &'a str>,
}

impl<'a> Description<'a> {
    /// Editors differ on whether a story's last, empty paragraph is there.
    fn story(&mut self, root: &'a Node) {
        let (start, outer) = (self.text.len(), std::mem::take(&mut self.format));
        root.children
            .iter()
            .filter(|child| child.name != "w:sectPr")
            .for_each(|child| self.node(child, "", ""));
        let own = self.text.split_off(start);
        let mut lines: Vec<&str> = own.lines().collect();
        lines.truncate(
            lines.iter().rposition(|line| !line.starts_with('¶')).map_or(0, |last| last + 1),
        );
        self.text += &lines.join("\n");
        self.format = outer;
        root.child("w:sectPr").into_iter().for_each(|section| self.section(section));
    }

    fn properties(&self, node: Option<&Node>) -> String {
        let describe = |child: &Node| match child.name.as_str() {
            "w:sectPr" | "w:headerReference" | "w:footerReference" => String::new(),
            "w:pStyle" => {
                self.properties(Some(self.file.find("w:style", "w:styleId", child.get("w:val"))))
            }
            "w:numId" => {
                let list = self.file.find("w:num", "w:numId", child.get("w:val"));
                let definition = list.child("w:abstractNumId").unwrap().get("w:val");
                self.properties(Some(self.file.find(
                    "w:abstractNum",
                    "w:abstractNumId",
                    definition,
                )))
            }
            "w:rPr" | "w:pPr" => self.properties(Some(child)),
            name => format!("{name}{:?}{} ", child.attributes, self.properties(Some(child))),
        };
        node.iter().flat_map(|node| &node.children).map(describe).collect()
    }

    fn section(&mut self, section: &'a Node) {
        self.text += &format!("\nsection {}", self.properties(Some(section)));
        for reference in section.children.iter().filter(|child| child.name.ends_with("Reference")) {
            self.running
                .insert([&reference.name, reference.get("w:type")].concat(), reference.get("r:id"));
        }
        let has_even = !self.file.all("w:evenAndOddHeaders").is_empty();
        for kind in ["w:headerReference", "w:footerReference"] {
            for (pages, is_on) in [
                ("default", true),
                ("first", section.child("w:titlePg").is_some()),
                ("even", has_even),
            ] {
                self.text += &format!("\n{pages} {kind}: ");
                if let Some(id) =
                    self.running.get(&[kind, if is_on { pages } else { "default" }].concat())
                {
                    self.story(&self.file.parts[&format!("word/{}", self.file.target(id))]);
                }
            }
        }
        self.text.push('\n');
    }

    fn put(&mut self, text: &str, format: String) {
        if self.format != format {
            self.text += &format!("‹{format}›");
            self.format = format;
        }
        self.text += text;
    }

    fn node(&mut self, node: &'a Node, link: &str, format: &str) {
        let children = |this: &mut Self, link: &str, format: &str| {
            node.children.iter().for_each(|child| this.node(child, link, format))
        };
        match node.name.as_str() {
            name if self.ignored.contains(&name) => children(self, link, format),
            "w:pPr" | "w:rPr" => {}
            "w:tblPr" | "w:tblGrid" | "w:trPr" | "w:tcPr" => {
                self.text += &self.properties(Some(node))
            }
            "w:p" => {
                children(self, "", "");
                let section = node.child("w:pPr").and_then(|own| own.child("w:sectPr"));
                self.text += &format!("¶{}\n", self.properties(node.child("w:pPr")));
                self.format.clear();
                section.into_iter().for_each(|section| self.section(section));
            }
            "w:r" => children(self, link, &self.properties(node.child("w:rPr"))),
            "w:hyperlink" => children(self, self.file.target(node.get("r:id")), format),
            "w:t" | "m:t" | "w:instrText" => self.put(&node.text, [link, format].concat()),
            "w:tab" | "w:br" => self.put(&format!("[{}]", node.name), [link, format].concat()),
            "w:fldChar" => self.text += &format!("[{}]", node.get("w:fldCharType")),
            "w:fldSimple" => {
                self.text += "[begin]";
                self.put(node.get("w:instr"), link.to_owned());
                self.text += "[separate]";
                children(self, link, format);
                self.text += "[end]";
            }
            "a:blip" => {
                self.text += &format!(
                    "{:x?}",
                    self.file.files[&format!("word/{}", self.file.target(node.get("r:embed")))]
                )
            }
            "w:footnoteReference" | "w:endnoteReference" | "w:txbxContent" => {
                let kind = node.name.strip_suffix("Reference");
                self.text += &format!("[{} ", node.name);
                self.story(
                    kind.map_or(node, |kind| self.file.find(kind, "w:id", node.get("w:id"))),
                );
                self.text.push(']');
            }
            "w:tbl" | "w:tr" | "w:tc" | "w:sdt" | "m:oMath" => {
                self.text += &format!("<{}>", node.name);
                children(self, link, format);
                self.text +=
                    &format!("</{}>{}", node.name, if node.name == "w:tbl" { "\n" } else { "" });
            }
            _ => children(self, link, format),
        }
    }
}
