//! Optional content (ISO 32000-1, 8.11): the layers that a viewer does not show when it opens the
//! file.

use hayro_syntax::object::{Array, Dict, Name, Object, ObjectIdentifier};
use onediff_pages::Glyph;
use rustc_hash::FxHashSet;

use super::objects::{items, name_is};

/// The most terms of a visibility expression, which may refer to itself.
const LONGEST_EXPRESSION: usize = 64;

#[derive(Debug, Default)]
pub(crate) struct Layers {
    off: FxHashSet<ObjectIdentifier>,
    /// Those that are off on paper.
    off_in_print: FxHashSet<ObjectIdentifier>,
}

fn groups(dict: &Dict<'_>, key: &str) -> Vec<ObjectIdentifier> {
    match dict.get::<Array<'_>>(key) {
        Some(list) => {
            list.raw_iter().filter_map(|item| item.as_obj_ref()).map(Into::into).collect()
        }
        None => dict.get_ref(key).into_iter().map(Into::into).collect(),
    }
}

impl Layers {
    pub fn new(catalog: &Dict<'_>) -> Self {
        let properties: Dict<'_> = catalog.get("OCProperties").unwrap_or_default();
        let default: Dict<'_> = properties.get("D").unwrap_or_default();
        let mut off = FxHashSet::default();
        if name_is(&default, "BaseState", "OFF") {
            off.extend(groups(&properties, "OCGs"));
        }
        for group in groups(&default, "ON") {
            off.remove(&group);
        }
        off.extend(groups(&default, "OFF"));
        let mut off_in_print = off.clone();
        let all: Array<'_> = properties.get("OCGs").unwrap_or_default();
        for group in items::<Dict<'_>>(&all).flatten() {
            let Some(id) = group.obj_id() else { continue };
            let usage: Dict<'_> = group.get("Usage").unwrap_or_default();
            let uses =
                [("View", "ViewState", &mut off), ("Print", "PrintState", &mut off_in_print)];
            for (purpose, key, off) in uses {
                let state: Dict<'_> = usage.get(purpose).unwrap_or_default();
                if name_is(&state, key, "OFF") {
                    off.insert(id);
                } else if name_is(&state, key, "ON") && purpose == "Print" {
                    off.remove(&id);
                }
            }
        }
        Layers { off, off_in_print }
    }

    /// Whether content that belongs to this group, or membership dictionary, shows neither on a
    /// screen nor on paper.
    pub fn hide(&self, layer: Option<Dict<'_>>) -> bool {
        self.flags(layer) == Glyph::HIDDEN
    }

    /// The flags for its text. What shows on only one of the two is set apart, as a stamp is.
    pub fn flags(&self, layer: Option<Dict<'_>>) -> u32 {
        let Some(layer) = layer else { return 0 };
        match [&self.off, &self.off_in_print].map(|off| is_shown(&layer, off)) {
            [true, true] => 0,
            [false, false] => Glyph::HIDDEN,
            _ => Glyph::STAMP,
        }
    }
}

fn is_shown(layer: &Dict<'_>, off: &FxHashSet<ObjectIdentifier>) -> bool {
    if !name_is(layer, "Type", "OCMD") {
        return layer.obj_id().is_none_or(|id| !off.contains(&id));
    }
    if let Some(expression) = layer.get::<Object<'_>>("VE") {
        return holds(&expression, off, &mut { LONGEST_EXPRESSION });
    }
    let members = groups(layer, "OCGs");
    let count = members.iter().filter(|id| off.contains(id)).count();
    members.is_empty()
        || match layer.get::<Name<'_>>("P").as_deref() {
            Some(b"AllOn") => count == 0,
            Some(b"AnyOff") => count > 0,
            Some(b"AllOff") => count == members.len(),
            _ => count < members.len(),
        }
}

/// Evaluates a visibility expression, as far as `budget` terms go.
fn holds(term: &Object<'_>, off: &FxHashSet<ObjectIdentifier>, budget: &mut usize) -> bool {
    *budget = budget.saturating_sub(1);
    match term {
        Object::Dict(group) => group.obj_id().is_none_or(|id| !off.contains(&id)),
        Object::Array(parts) if *budget > 0 => {
            let mut parts = items::<Object<'_>>(parts).flatten();
            let Some(Object::Name(operator)) = parts.next() else { return true };
            match &*operator {
                b"And" => parts.all(|part| holds(&part, off, budget)),
                b"Or" => parts.any(|part| holds(&part, off, budget)),
                _ => !parts.any(|part| holds(&part, off, budget)),
            }
        }
        _ => true,
    }
}
