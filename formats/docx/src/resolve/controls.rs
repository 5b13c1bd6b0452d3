//! Makes the state and the store of a content control agree with the text that a resolution leaves
//! in it.

use rustc_hash::FxHashMap;

use crate::controls::{Stored, is_binding, is_ticked, text_binding, text_of};
use crate::error::Result;
use crate::package::Package;
use crate::xml::edit::Edit;
use crate::xml::{Element, ElementId, Tag, Xml, escape};

/// Updates the stores, and gives the edits of the controls' own markup by the index of their
/// element.
///
/// `goes` tells the revisions that the resolution removes. State and store describe the accepted
/// text, so there is something to do only where a revision is rejected.
pub(super) fn edits_to_control_states<'a>(
    package: &mut Package,
    xml: &'a Xml,
    goes: impl Fn(Element<'a>) -> bool,
) -> Result<FxHashMap<ElementId, Edit>> {
    let mut edits = FxHashMap::default();
    for control in xml.root().outline(&goes).filter(|element| element.tag() == Tag::Control) {
        let Some(properties) = control.named("w:sdtPr") else { continue };
        let text = text_of(control, &goes);
        let accepted = text_of(control, |element| element.tag() == Tag::Removed);
        // A control that comes or goes as a whole has the state of its own text.
        let first =
            control.child(Tag::ControlContent).and_then(|content| content.children().next());
        if text == accepted || first.is_some_and(|first| first.tag() == Tag::ControlRangeEnd) {
            continue;
        }
        // Other controls may show the same store, and this one may go with its last word.
        match text_binding(control)
            .filter(|_| !text.is_empty())
            .and_then(|binding| Stored::find(package, binding))
        {
            Some(stored) => write(package, &stored, &text)?,
            None => edits.extend(
                properties
                    .children()
                    .filter(|setting| is_binding(*setting))
                    .map(|setting| (setting.id, Edit::Drop)),
            ),
        }
        for setting in properties.children() {
            if matches!(setting.name(), "w:date" | "w:dropDownList" | "w:comboBox") {
                let tag = setting.tag_without(|name| matches!(name, "w:fullDate" | "w:lastValue"));
                edits.insert(setting.id, Edit::Retag(tag));
            }
            if let Some(checked) = setting.named("w14:checked") {
                let value = if is_ticked(setting, &text) { "1" } else { "0" };
                edits.insert(checked.id, Edit::Retag(checked.tag_with("w14:val", value)));
            }
        }
    }
    Ok(edits)
}

fn write(package: &mut Package, stored: &Stored, text: &str) -> Result<()> {
    package.edit(&stored.part, |element| match &stored.attribute {
        _ if element.id != stored.element => Edit::Keep,
        Some(name) => Edit::Retag(element.tag_with(name, &escape(text))),
        None => Edit::Replace(element.with_text(text)),
    })
}
