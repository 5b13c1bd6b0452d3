//! Adds parts to the package, and rewrites those beside the main one.

use super::writer::{OpenPart, Writer};
use crate::error::Result;
use crate::package::split_name;
use crate::write::registry::Root;
use crate::xml::Element;

impl Writer<'_> {
    /// Writes a part other than the main one. A part of the host whose content is unchanged stays
    /// as it is.
    pub fn in_part(
        &mut self,
        part: OpenPart,
        root: Root<'_>,
        write: impl FnOnce(&mut Self, &mut String) -> Result<()>,
    ) -> Result<()> {
        self.monitor.check()?;
        let main = std::mem::replace(&mut self.part, part);
        let mut content = String::new();
        write(self, &mut content)?;
        let part = std::mem::replace(&mut self.part, main);
        if part.is_copy || !matches!(root, Root::Host(root) if root.inner() == content) {
            self.package.put_xml(&part.name, self.namespaces.whole_part(root, content))?;
            part.store_relationships(&mut self.package);
        }
        Ok(())
    }

    /// Reserves a name like `model` for a new part of this content type.
    pub fn reserve_part(&mut self, model: &str, content_type: &str) -> String {
        let (folder, file) = split_name(model);
        let (stem, extension) = file.split_at(file.rfind('.').unwrap_or(file.len()));
        let stem = stem.trim_end_matches(|c: char| c.is_ascii_digit());
        // Parts are numbered from 1, so a number past the count of them all is seldom taken.
        let numbered = (self.package.names().len() + 1..)
            .map(|number| format!("{folder}{stem}{number}{extension}"));
        let mut names = [model.to_owned()].into_iter().chain(numbered);
        let name = names.find(|name| !self.package.contains(name)).unwrap_or_default();
        self.package.put_bytes(&name, Vec::new());
        self.added_parts.push((name.clone(), content_type.to_owned()));
        name
    }

    /// Adds a part of a standard kind, such as `footnotes`, beside the main one; gives its name and
    /// id.
    pub fn add_part(&mut self, kind: &str, file: &str) -> (String, String) {
        let content_type =
            format!("application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml");
        let name =
            self.reserve_part(&[split_name(&self.part.name).0, file].concat(), &content_type);
        let target = self.part.relationships.target_for(&name);
        (name, self.part.relationships.add_standard(kind, target, false))
    }

    /// Rewrites the one part of this kind, which is added if the host lacks it. `write` gets the
    /// old root.
    pub fn rewrite_part(
        &mut self,
        kind: &str,
        write: impl FnOnce(&mut Self, Option<Element<'_>>, &mut String) -> Result<()>,
    ) -> Result<()> {
        let known = self.part.relationships.part_of_kind(kind);
        let name = known.unwrap_or_else(|| self.add_part(kind, &format!("{kind}.xml")).0);
        let xml = self.package.xml(&name)?;
        let root_name = format!("w:{kind}");
        let old_root = xml.as_ref().map(|xml| xml.root());
        let part =
            OpenPart { relationships: self.package.relationships(&name)?, ..OpenPart::new(name) };
        self.in_part(part, old_root.map_or(Root::New(&root_name), Root::Host), |this, out| {
            write(this, old_root, out)
        })
    }
}
