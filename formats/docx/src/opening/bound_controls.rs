//! Gives each control that is bound to data the text of its store, which is what Word shows.

use onediff_model::Limit;
use rustc_hash::FxHashMap;

use crate::controls::{Stored, is_binding, store_part, text_of};
use crate::error::Result;
use crate::formatting::hex_character;
use crate::package::Package;
use crate::xml::edit::Edit;
use crate::xml::text::write_text;
use crate::xml::{Element, ElementId, Tag, Xml, is_off};

/// The length of `2027-03-01`, with which a stored date begins.
const DAY_LENGTH: usize = 10;
/// Each path is a search of its store. A long form has a few hundred.
const MOST_PATHS: usize = 20_000;

pub(crate) fn refresh_bound_controls(package: &mut Package) -> Result<()> {
    // By the id of a store, its part; and by that and a path, the value.
    let mut parts = FxHashMap::default();
    let mut values = FxHashMap::default();
    let mut added = 0;
    for name in package.text_parts()? {
        // A part that is damaged is reported if it is read.
        let Ok(Some(xml)) = package.xml(&name) else { continue };
        let mut edits = FxHashMap::default();
        for control in xml.root().descendants(Tag::Control) {
            let Some(settings) = control.named("w:sdtPr") else { continue };
            let Some(binding) = settings.children().find(|&setting| is_binding(setting)) else {
                continue;
            };
            let [id, path] = ["w:storeItemID", "w:xpath"]
                .map(|name| binding.attribute(name).unwrap_or_default().into_owned());
            Limit::Fixed.check(values.len(), MOST_PATHS, "values that controls are bound to")?;
            let value = values.entry((id.clone(), path)).or_insert_with(|| {
                let part = parts.entry(id).or_insert_with(|| store_part(package, binding));
                let stored = match part {
                    Some(part) => Stored::within(package, part.clone(), binding),
                    None => Stored::in_any_store(package, binding),
                };
                stored.filter(Stored::is_value).map(|stored| stored.value())
            });
            let Some(value) = value else { continue };
            added += value.len();
            Limit::Fixed.check(
                added,
                package.limits.text_bytes,
                "bytes of text in bound controls",
            )?;
            let text = text_of(control, |element| element.tag() == Tag::Removed);
            if let Some(shown) = shown_text(package, settings, value, &text)
                && !is_same_text(&shown, &text)
            {
                retype(control, settings, &shown, &mut edits);
            }
        }
        if !edits.is_empty() {
            package.edit(&name, |element| edits.remove(&element.id).unwrap_or(Edit::Keep))?;
        }
    }
    Ok(())
}

/// A line of the store may be a paragraph of the control.
fn is_same_text(first: &str, second: &str) -> bool {
    let [first, second] =
        [first, second].map(|text| text.trim().chars().filter(|c| !matches!(c, '\n' | '\r')));
    first.eq(second)
}

/// What a control with these settings shows for a stored value; none if that is its own `text`.
fn shown_text(package: &Package, settings: Element<'_>, value: &str, text: &str) -> Option<String> {
    if value.is_empty() {
        return (!settings.is_on("w:showingPlcHdr")).then(String::new);
    }
    for kind in settings.children() {
        match kind.local_name() {
            "picture" | "repeatingSection" => return None,
            "text" => return Some(value.to_owned()),
            "dropDownList" | "comboBox" => {
                let item = kind
                    .children()
                    .find(|item| item.attribute("w:value").as_deref() == Some(value));
                let label = item.and_then(|item| item.attribute("w:displayText"));
                return Some(label.as_deref().unwrap_or(value).to_owned());
            }
            "checkbox" => {
                let (state, usual) = if is_off(value) {
                    ("w14:uncheckedState", '☐')
                } else {
                    ("w14:checkedState", '☒')
                };
                let is_checked =
                    kind.named("w14:checked").is_some_and(|mark| mark.has_flag("w14:val"));
                let code = kind.named(state).and_then(|state| state.attribute("w14:val"));
                let sign = code.and_then(|code| hex_character(&code));
                return (is_checked == is_off(value)).then(|| sign.unwrap_or(usual).to_string());
            }
            "date" => {
                let day = value.get(..DAY_LENGTH).filter(|day| day.split('-').count() == 3);
                let stated = kind.attribute("w:fullDate");
                let is_current = value == text
                    || day.zip(stated).is_some_and(|(day, stated)| stated.starts_with(day));
                return (!is_current).then(|| day.unwrap_or(value).to_owned());
            }
            _ => {}
        }
    }
    // Rich text is stored as a whole Word XML file.
    match Xml::parse(value.to_owned(), &package.limits) {
        Ok(xml) => Some(text_of(xml.root().descendants(Tag::Body).next()?, |element| {
            element.tag() == Tag::Removed
        })),
        Err(_) => Some(value.to_owned()),
    }
}

/// Puts `text` in the control's first run, and drops the others.
fn retype(
    control: Element<'_>,
    settings: Element<'_>,
    text: &str,
    edits: &mut FxHashMap<ElementId, Edit>,
) {
    let Some(content) = control.child(Tag::ControlContent) else { return };
    let is_closed = |element: Element<'_>| matches!(element.tag(), Tag::Run | Tag::Removed);
    let mut runs = content.outline(is_closed).filter(|element| {
        element.tag() == Tag::Run
            && element
                .children()
                .any(|child| matches!(child.tag(), Tag::Text | Tag::Break | Tag::Tab))
    });
    let first = runs.next();
    edits.extend(runs.map(|run| (run.id, Edit::Drop)));
    let prompt = settings.named("w:showingPlcHdr");
    edits.extend(prompt.map(|prompt| (prompt.id, Edit::Drop)));
    let format = first.filter(|_| prompt.is_none()).unwrap_or(settings).child(Tag::RunProperties);
    let mut run = ["<w:r>", format.map_or("", Element::markup)].concat();
    write_text(&text.replace("\r\n", "\n"), "w:t", &mut run);
    run.push_str("</w:r>");
    if let Some(first) = first {
        edits.insert(first.id, Edit::Replace(run));
        return;
    }
    let holder = content.descendants(Tag::Paragraph).next().unwrap_or(content);
    let mut markup = [holder.unclosed_tag(), ">", holder.inner(), &run].concat();
    holder.close(&mut markup);
    edits.insert(holder.id, Edit::Replace(markup));
}
