//! The relationships of a part (ECMA-376-2, 9.3).

use onediff_model::Limits;
use rustc_hash::FxHashMap;

use crate::archive::Archive;
use crate::error::Result;
use crate::xml::{self, Element, Local};

pub(super) struct Link {
    /// The last word of its type.
    pub kind: String,
    /// The name of a part, or an outside address.
    pub target: String,
}

#[derive(Default)]
pub(super) struct Links {
    pub all: Vec<Link>,
    by_id: FxHashMap<String, usize>,
}

impl Links {
    pub fn of(part: &str, archive: &mut Archive<'_>, limits: &Limits) -> Result<Links> {
        let (folder, file) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
        let name = format!("{folder}_rels/{file}.rels");
        let mut links = Links::default();
        if !archive.contains(&name) {
            return Ok(links);
        }
        let text = archive.text(&name)?;
        for link in xml::parse(&text, limits)?.root_element().elements() {
            let [id, kind, target] =
                ["Id", "Type", "Target"].map(|name| link.get(name).unwrap_or_default());
            let is_outside = link.get("TargetMode") == Some("External");
            links.by_id.insert(id.to_owned(), links.all.len());
            links.all.push(Link {
                kind: kind.rsplit('/').next().unwrap_or_default().to_owned(),
                target: if is_outside { target.to_owned() } else { resolved(folder, target) },
            });
        }
        Ok(links)
    }

    pub fn of_kind(&self, kind: &str) -> Option<&str> {
        self.all.iter().find(|link| link.kind == kind).map(|link| link.target.as_str())
    }

    /// The one that an attribute of the element names.
    pub fn named_by(&self, element: Element<'_>, attribute: &str) -> Option<&Link> {
        Some(&self.all[*self.by_id.get(element.get(attribute)?)?])
    }
}

fn resolved(folder: &str, target: &str) -> String {
    let folder = if target.starts_with('/') { "" } else { folder };
    let mut steps = Vec::new();
    for step in folder.split('/').chain(target.split(['/', '\\'])) {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}
