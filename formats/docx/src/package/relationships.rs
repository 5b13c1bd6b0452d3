//! The relationships of one part.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::names::{percent_decoded, split_name};
use crate::xml::{DECLARATION, Xml, dialect, escape, unescape};

#[derive(Clone, Debug, Default)]
pub(crate) struct Relationship {
    pub id: String,
    pub kind_uri: String,
    /// The target as it is written.
    pub target: String,
    pub is_external: bool,
}

impl Relationship {
    /// The last word of its type, such as `styles`.
    pub fn kind(&self) -> &str {
        self.kind_uri.rsplit('/').next().unwrap_or_default()
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Relationships {
    folder: String,
    list: Vec<Relationship>,
    by_id: FxHashMap<String, usize>,
    pub is_edited: bool,
}

impl Relationships {
    /// The name of the part that holds the relationships of `part`.
    pub fn part_name(part: &str) -> String {
        let (folder, file) = split_name(part);
        format!("{folder}_rels/{file}.rels")
    }

    pub fn new(part: &str, xml: Option<&Xml>) -> Self {
        let mut all = Relationships { folder: split_name(part).0.to_owned(), ..Default::default() };
        for element in xml.into_iter().flat_map(|xml| xml.root().children()) {
            let mut relationship = Relationship::default();
            for (name, value) in element.attributes() {
                let value = unescape(value);
                match name {
                    "Id" => relationship.id = value.into_owned(),
                    "Type" => relationship.kind_uri = value.into_owned(),
                    "Target" => relationship.target = value.into_owned(),
                    "TargetMode" => relationship.is_external = value == "External",
                    _ => {}
                }
            }
            all.push(relationship);
        }
        all
    }

    pub fn iter(&self) -> impl Iterator<Item = &Relationship> {
        self.list.iter()
    }

    pub fn get(&self, id: &str) -> Option<&Relationship> {
        self.by_id.get(id).map(|&index| &self.list[index])
    }

    /// The name of the part that a relationship leads to, if it stays in the package.
    pub fn part(&self, relationship: &Relationship) -> Option<String> {
        if relationship.is_external || relationship.kind() == "hyperlink" {
            return None;
        }
        let target = percent_decoded(&relationship.target);
        let base = if target.starts_with('/') { "" } else { &self.folder };
        let mut path = Vec::new();
        for step in base.split('/').chain(target.split(['/', '\\'])) {
            match step {
                "" | "." => {}
                ".." => drop(path.pop()),
                _ => path.push(step),
            }
        }
        Some(path.join("/"))
    }

    pub fn part_with_id(&self, id: &str) -> Option<String> {
        self.part(self.get(id)?)
    }

    pub fn part_of_kind(&self, kind: &str) -> Option<String> {
        self.part(self.iter().find(|relationship| relationship.kind() == kind)?)
    }

    /// Adds a copy of `model` under a fresh id, which is returned.
    pub fn add(&mut self, model: &Relationship) -> String {
        let mut ids = (self.list.len() + 1..).map(|number| format!("rId{number}"));
        let id = ids.find(|id| !self.by_id.contains_key(id)).unwrap_or_default();
        self.push(Relationship { id: id.clone(), ..model.clone() });
        self.is_edited = true;
        id
    }

    /// Adds a relationship of one of the standard kinds.
    pub fn add_standard(&mut self, kind: &str, target: String, is_external: bool) -> String {
        let kind_uri = format!("{}/{kind}", dialect::RELATIONSHIPS);
        self.add(&Relationship { id: String::new(), kind_uri, target, is_external })
    }

    /// How `part` is written as a target from here.
    pub fn target_for(&self, part: &str) -> String {
        part.strip_prefix(&self.folder).map_or_else(|| format!("/{part}"), str::to_owned)
    }

    /// The same relationships, for a copy of their part under the name `part`.
    pub fn moved_to(&self, part: &str) -> Relationships {
        let mut moved = Relationships::new(part, None);
        for relationship in &self.list {
            let is_near = moved.folder == self.folder;
            let target =
                self.part(relationship).filter(|_| !is_near).map(|name| moved.target_for(&name));
            moved.push(Relationship {
                target: target.unwrap_or(relationship.target.clone()),
                ..relationship.clone()
            });
        }
        moved
    }

    pub fn push(&mut self, relationship: Relationship) {
        self.by_id.insert(relationship.id.clone(), self.list.len());
        self.list.push(relationship);
    }

    pub fn markup(&self) -> String {
        let mut out = format!(
            "{DECLARATION}<Relationships \
             xmlns=\"http://schemas.openxmlformats.org/package/2006/relationships\">"
        );
        for Relationship { id, kind_uri, target, is_external } in &self.list {
            let mode = if *is_external { " TargetMode=\"External\"" } else { "" };
            let [id, kind, target] = [id, kind_uri, target].map(|value| escape(value));
            _ = write!(
                out,
                "<Relationship Id=\"{id}\" Type=\"{kind}\" Target=\"{target}\"{mode}/>"
            );
        }
        out + "</Relationships>"
    }
}
