//! What a content control holds beside its text: its state, and the store that it is bound to.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use crate::package::Package;
use crate::xml::{Element, ElementId, Tag, Xml, is_off, local};

/// The ids under which a file's own properties are stores ([MS-OI29500] 2.1.197).
const PROPERTY_STORES: [(&str, &str); 2] = [
    ("{6C3C8BC8-F283-45AE-878A-BAB7291924A1}", "core-properties"),
    ("{6668398D-A668-4E3E-A5EB-62B293D839F1}", "extended-properties"),
];

/// A digest of the settings that decide what a control shows, whatever its text is; 0 if it has
/// none.
///
/// Word cannot track these, so controls that differ in them cannot stand for each other.
pub(crate) fn control_state(control: Element<'_>) -> u64 {
    let Some(properties) = control.named("w:sdtPr") else { return 0 };
    let is_checked = properties.named("w14:checkbox").and_then(|check| check.named("w14:checked"));
    let is_checked = is_checked
        .is_some_and(|mark| mark.attribute("w14:val").is_none_or(|value| !is_off(&value)));
    let date = properties.named("w:date").and_then(|date| date.attribute("w:fullDate"));
    let lists =
        ["w:dropDownList", "w:comboBox"].into_iter().filter_map(|name| properties.named(name));
    let choice = lists.filter_map(|list| list.attribute("w:lastValue")).next();
    let state = (properties.is_on("w:showingPlcHdr"), is_checked, date, choice);
    if state == (false, false, None, None) { 0 } else { xxh3_64(format!("{state:?}").as_bytes()) }
}

pub(crate) fn is_binding(element: Element<'_>) -> bool {
    element.local_name() == "dataBinding"
}

/// The binding of a control whose store holds exactly its text.
pub(crate) fn text_binding(control: Element<'_>) -> Option<Element<'_>> {
    let properties = control.named("w:sdtPr")?;
    properties.named("w:text").filter(|_| !properties.is_on("w:showingPlcHdr"))?;
    properties.named("w:dataBinding")
}

/// The text of a control, without what is inside the elements for which `is_gone` holds.
pub(crate) fn text_of<'a>(control: Element<'a>, is_gone: impl Fn(Element<'a>) -> bool) -> String {
    let mut text = String::new();
    for element in control.outline(|element| element.tag().is_properties() || is_gone(element)) {
        match element.tag() {
            Tag::Text | Tag::DeletedText => text.push_str(&element.text()),
            Tag::Break => text.push('\n'),
            Tag::Tab => text.push('\t'),
            _ => {}
        }
    }
    text
}

/// The element or attribute of a store that a control shows.
pub(crate) struct Stored {
    pub part: String,
    pub xml: Arc<Xml>,
    pub element: ElementId,
    pub attribute: Option<String>,
}

impl Stored {
    /// Follows a binding's path, which Word always writes as `/a:deal[1]/a:price[1]`.
    pub fn find(package: &Package, binding: Element<'_>) -> Option<Stored> {
        let part = store_part(package, binding)?;
        let xml = package.xml(&part).ok()??;
        let path = binding.attribute("w:xpath")?;
        let (path, attribute) = match path.rsplit_once("/@") {
            Some((path, attribute)) => (path, Some(local(attribute))),
            None => (&*path, None),
        };
        let mut element = xml.root();
        for step in path.split('/').filter(|step| !step.is_empty()).skip(1) {
            let (name, position) =
                step.trim_end_matches(']').split_once('[').unwrap_or((step, "1"));
            let mut namesakes =
                element.children().filter(|child| child.local_name() == local(name));
            element = namesakes.nth(position.parse::<usize>().ok()?.checked_sub(1)?)?;
        }
        let attribute = match attribute {
            Some(wanted) => {
                Some(element.attributes().find(|(name, _)| local(name) == wanted)?.0.to_owned())
            }
            None => None,
        };
        Some(Stored { part, element: element.id, attribute, xml })
    }

    pub fn value(&self) -> String {
        let element = self.xml.element(self.element);
        match &self.attribute {
            Some(name) => element.attribute(name).unwrap_or_default().into_owned(),
            None => element.text().into_owned(),
        }
    }
}

/// The name of the part that a binding leads to.
pub(crate) fn store_part(package: &Package, binding: Element<'_>) -> Option<String> {
    let id = binding.attribute("w:storeItemID")?;
    if let Some((_, kind)) =
        PROPERTY_STORES.iter().find(|(known, _)| known.eq_ignore_ascii_case(&id))
    {
        return package.relationships("").ok()?.part_of_kind(kind);
    }
    let relationships = package.relationships(&package.main().ok()?).ok()?;
    let stores = relationships.iter().filter(|link| link.kind() == "customXml");
    stores
        .filter_map(|link| relationships.part(link))
        .find(|store| store_id(package, store).is_some_and(|known| known.eq_ignore_ascii_case(&id)))
}

fn store_id(package: &Package, store: &str) -> Option<String> {
    let properties = package.relationships(store).ok()?.part_of_kind("customXmlProps")?;
    let xml = package.xml(&properties).ok()??;
    let (_, id) = xml.root().attributes().find(|(name, _)| local(name) == "itemID")?;
    Some(id.into_owned())
}
