//! What a content control holds beside its text: its state, and the store that it is bound to.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use crate::formatting::hex_character;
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

/// Whether the text of a check box is its sign for a tick.
pub(crate) fn is_ticked(check_box: Element<'_>, text: &str) -> bool {
    let code = check_box.named("w14:checkedState").and_then(|state| state.attribute("w14:val"));
    let tick = code.and_then(|code| hex_character(&code));
    text.contains(tick.unwrap_or('☒'))
}

/// Whether a check box is set otherwise than its sign says. Some programs draw it from the setting.
pub(crate) fn belies_its_tick(control: Element<'_>) -> bool {
    let Some(check_box) =
        control.named("w:sdtPr").and_then(|settings| settings.named("w14:checkbox"))
    else {
        return false;
    };
    let is_checked = check_box.named("w14:checked").is_some_and(|mark| mark.has_flag("w14:val"));
    let text = text_of(control, |_| false);
    text.contains(['☐', '☒', '☑'])
        && is_checked != (is_ticked(check_box, &text) || text.contains(['☒', '☑']))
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
    pub fn find(package: &Package, binding: Element<'_>) -> Option<Stored> {
        match store_part(package, binding) {
            Some(part) => Stored::within(package, part, binding),
            None => Stored::in_any_store(package, binding),
        }
    }

    /// Where no store has the binding's id, Word takes the first that has its path (ECMA-376 Part
    /// 1, 17.5.2.6).
    pub fn in_any_store(package: &Package, binding: Element<'_>) -> Option<Stored> {
        let path = binding.attribute("w:xpath")?;
        let root = local(path.trim_start_matches('/').split(['/', '[']).next()?);
        let relationships = package.relationships(&package.main().ok()?).ok()?;
        let stores = relationships.iter().filter(|link| link.kind() == "customXml");
        stores
            .filter_map(|link| Stored::within(package, relationships.part(link)?, binding))
            .find(|stored| path.starts_with("//") || stored.xml.root().local_name() == root)
    }

    /// Follows a binding's path, which Word itself writes as `/a:deal[1]/a:price[1]`.
    pub fn within(package: &Package, part: String, binding: Element<'_>) -> Option<Stored> {
        let xml = package.xml(&part).ok()??;
        let path = binding.attribute("w:xpath")?;
        let (path, attribute) = match path.rsplit_once("/@") {
            Some((path, attribute)) => (path, Some(local(attribute))),
            None => (&*path, None),
        };
        let mut element = xml.root();
        let mut steps =
            path.trim_end_matches("/text()").split('/').skip_while(|step| step.is_empty());
        let mut is_any_depth = path.starts_with("//");
        if !is_any_depth {
            steps.next();
        }
        for step in steps {
            if step.is_empty() {
                is_any_depth = true;
            } else if std::mem::take(&mut is_any_depth) {
                element = follow_step(element.subtree(), step)?;
            } else {
                element = follow_step(element.children(), step)?;
            }
        }
        let attribute = match attribute {
            Some(wanted) => {
                Some(element.attributes().find(|(name, _)| local(name) == wanted)?.0.to_owned())
            }
            None => None,
        };
        Some(Stored { part, element: element.id, attribute, xml })
    }

    /// Whether it is text, and no group of elements.
    pub fn is_value(&self) -> bool {
        self.attribute.is_some() || self.xml.element(self.element).is_leaf()
    }

    pub fn value(&self) -> String {
        let element = self.xml.element(self.element);
        match &self.attribute {
            Some(name) => element.attribute(name).unwrap_or_default().into_owned(),
            None => element.text().into_owned(),
        }
    }
}

/// The one of `elements` that a step such as `a:price[2]` or `price[@kind='net']` names.
fn follow_step<'x>(elements: impl Iterator<Item = Element<'x>>, step: &str) -> Option<Element<'x>> {
    let (name, test) = step.trim_end_matches(']').split_once('[').unwrap_or((step, "1"));
    let mut namesakes =
        elements.filter(|element| name == "*" || element.local_name() == local(name));
    let Some((key, wanted)) = test.split_once('=') else {
        return namesakes.nth(test.parse::<usize>().ok()?.checked_sub(1)?);
    };
    let wanted = wanted.trim().trim_matches(['\'', '"']);
    namesakes.find(|element| match key.trim().strip_prefix('@') {
        Some(key) => {
            element.attributes().any(|(name, value)| local(name) == local(key) && value == wanted)
        }
        None => element
            .children()
            .any(|child| child.local_name() == local(key.trim()) && child.text() == wanted),
    })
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
