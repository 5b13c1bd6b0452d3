//! "Word XML" files, which hold all the parts of a package in one XML document (Flat OPC).

use std::fmt::Write;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use onediff_model::{Limit, Limits};

use crate::error::{Error, Result};
use crate::package::{CONTENT_TYPES, Package};
use crate::xml::{DECLARATION, Element, Xml, dialect, escape, local};

const NAMESPACE: &str = "http://schemas.microsoft.com/office/2006/xmlPackage";
/// In bytes. The root follows no more than a declaration and an instruction or two.
const ROOT_REACH: usize = 2048;

/// Whether the bytes are a "Word XML" file.
pub fn is_flat(bytes: &[u8]) -> bool {
    // Without its zero bytes, the start of a file in UTF-16 reads as ASCII.
    let opening = bytes.iter().take(ROOT_REACH).filter(|byte| byte.is_ascii() && **byte != 0);
    let opening: String = opening.map(|&byte| char::from(byte)).collect();
    let root = opening.split('<').skip(1).find(|tag| !tag.starts_with(['?', '!']));
    opening.trim_start().starts_with('<')
        && root.is_some_and(|root| root.contains("package") && root.contains(NAMESPACE))
}

/// Opens a zip archive or a "Word XML" file.
pub(crate) fn open_package(bytes: Arc<Vec<u8>>, limits: &Limits) -> Result<Package> {
    if !is_flat(&bytes) {
        return Package::open(bytes, limits);
    }
    let xml = Xml::parse(dialect::decode(bytes.to_vec())?, limits)?;
    Limit::Fixed.check(xml.root().children().count(), limits.parts, "parts")?;
    let mut package = Package::empty()?;
    let mut types = format!(
        "{DECLARATION}\
        <Types xmlns=\"http://schemas.openxmlformats.org/package/2006/content-types\">\
        <Default Extension=\"rels\" \
        ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>"
    );
    for part in xml.root().children() {
        let value = |wanted: &str| {
            let (name, _) = part.attributes().find(|(name, _)| local(name) == wanted)?;
            part.attribute(name)
        };
        let Some((name, content)) = value("name").zip(part.children().next()) else { continue };
        let bytes = match content.children().next() {
            Some(root) => standing_alone(root, [content, part, xml.root()]).into_bytes(),
            None => {
                let digits: String = content.text().split_whitespace().collect();
                STANDARD.decode(digits).map_err(|error| Error::damaged_by(error).in_part(&name))?
            }
        };
        package.put_bytes(name.trim_start_matches('/'), bytes);
        if !name.ends_with(".rels") {
            let kind = value("contentType").unwrap_or_default();
            _ = write!(
                types,
                "<Override PartName=\"{}\" ContentType=\"{}\"/>",
                escape(&name),
                escape(&kind)
            );
        }
    }
    package.put_bytes(CONTENT_TYPES, (types + "</Types>").into_bytes());
    Package::open(Arc::new(package.save()?), limits)
}

/// The markup of a part, with the namespaces that it uses of its `ancestors`, the nearest first.
fn standing_alone(root: Element<'_>, ancestors: [Element<'_>; 3]) -> String {
    /// More than any producer declares, and few enough to search each part for.
    const MOST_DECLARATIONS: usize = 64;
    let mut out = [DECLARATION, root.unclosed_tag()].concat();
    let mut declared: Vec<&str> = root.attributes().map(|(name, _)| name).collect();
    for (name, uri) in
        ancestors.into_iter().flat_map(|ancestor| ancestor.attributes().take(MOST_DECLARATIONS))
    {
        let is_used =
            name.strip_prefix("xmlns:").is_some_and(|prefix| root.markup().contains(prefix));
        if is_used && uri != NAMESPACE && !declared.contains(&name) {
            _ = write!(out, " {name}=\"{}\"", uri.replace('"', "&quot;"));
            declared.push(name);
        }
    }
    out.extend([">", root.inner()]);
    root.close(&mut out);
    out
}
