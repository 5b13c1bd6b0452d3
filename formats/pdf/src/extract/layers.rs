//! Optional content (ISO 32000-1, 8.11): the layers that a viewer does not show when it opens the
//! file.

use hayro_syntax::object::{Array, Dict, Name, ObjectIdentifier};
use rustc_hash::FxHashSet;

use super::objects::name_is;

#[derive(Debug, Default)]
pub(super) struct Layers {
    off: FxHashSet<ObjectIdentifier>,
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
        Layers { off }
    }

    /// Whether content that belongs to this group, or membership dictionary, is not shown.
    pub fn hide(&self, layer: Option<Dict<'_>>) -> bool {
        let Some(layer) = layer else { return false };
        if !name_is(&layer, "Type", "OCMD") {
            return layer.obj_id().is_some_and(|id| self.off.contains(&id));
        }
        let members = groups(&layer, "OCGs");
        let off = members.iter().filter(|id| self.off.contains(id)).count();
        let is_shown = match layer.get::<Name<'_>>("P").as_deref() {
            Some(b"AllOn") => off == 0,
            Some(b"AnyOff") => off > 0,
            Some(b"AllOff") => off == members.len(),
            _ => off < members.len(),
        };
        !is_shown && !members.is_empty()
    }
}
