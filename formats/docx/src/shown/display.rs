//! How much of its picture a drawing shows. Markup that is not known to leave the picture as it is
//! may hide any part of it.

use super::pictures::{Crop, share};
use super::unseen_markup::is_outside_drawing;
use crate::xml::Element;
use crate::xml::dialect::EMU_PER_POINT;

/// In EMU. Half of a border lies on the picture, and a wider one than this can hide a word.
const WIDEST_BORDER: i64 = 6 * EMU_PER_POINT;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Display {
    /// All of it, or the drawing has no picture.
    Whole,
    Cropped(Crop),
    /// It is masked, recoloured or covered, so no output may hold its pixels.
    #[default]
    Unknown,
}

impl Display {
    /// What the drawing's own markup says, whatever else is on its page; none if it has no picture.
    pub fn of(drawing: Element<'_>) -> Option<Display> {
        let elements =
            || drawing.outline(is_outside_drawing).filter(|&element| !is_outside_drawing(element));
        if !elements().any(names_picture) {
            return None;
        }
        // The shapes of a group may lie over each other.
        let is_alone = elements().filter(|&element| is_shape(element)).count() <= 1;
        if !is_alone || !elements().all(leaves_picture_plain) {
            return Some(Display::Unknown);
        }
        Some(elements().find_map(Crop::stated).map_or(Display::Whole, Display::Cropped))
    }
}

fn names_picture(element: Element<'_>) -> bool {
    match element.name() {
        "a:blip" | "v:imagedata" => true,
        "v:fill" | "v:stroke" | "v:image" => element.attribute("r:id").is_some(),
        _ => false,
    }
}

pub(crate) fn is_shape(element: Element<'_>) -> bool {
    const SHAPES: [&str; 11] = [
        "pic:pic",
        "wps:wsp",
        "v:arc",
        "v:curve",
        "v:image",
        "v:line",
        "v:oval",
        "v:polyline",
        "v:rect",
        "v:roundrect",
        "v:shape",
    ];
    SHAPES.contains(&element.name())
}

fn leaves_picture_plain(element: Element<'_>) -> bool {
    match element.name() {
        "a:blip" => !element.children().any(is_effect),
        "a:srcRect" | "a:fillRect" => ["l", "t", "r", "b"]
            .iter()
            .all(|side| element.attribute(side).is_none() || share(element, side).is_some()),
        "a:tile" => false,
        "pic:spPr" | "wps:spPr" => element.children().all(is_plain_setting),
        "v:imagedata" => element.attributes().all(|(name, _)| {
            name.starts_with("crop") || name.contains(':') || matches!(name, "id" | "src")
        }),
        // Type 75 is the frame of a picture.
        "v:shape" => {
            element.attribute("path").is_none()
                && element.attribute("type").is_none_or(|kind| kind.ends_with("_t75"))
        }
        "pic:pic" | "wps:wsp" | "v:rect" => true,
        _ => !is_shape(element) && !names_picture(element),
    }
}

/// Whether a child of `a:blip` alters the picture's colours.
pub(crate) fn is_effect(child: Element<'_>) -> bool {
    let is_other_than = |name: &str, usual: f64| {
        child.attribute(name).is_some() && share(child, name) != Some(usual)
    };
    match child.name() {
        "a:extLst" => false,
        "a:lum" => is_other_than("bright", 0.0) || is_other_than("contrast", 0.0),
        "a:alphaModFix" => is_other_than("amt", 1.0),
        _ => true,
    }
}

/// Whether a property of the shape around a picture hides nothing of it.
fn is_plain_setting(setting: Element<'_>) -> bool {
    match setting.name() {
        "a:xfrm" | "a:noFill" | "a:blipFill" | "a:extLst" => true,
        "a:prstGeom" => setting.attribute("prst").as_deref() == Some("rect"),
        "a:ln" => setting.number("w").unwrap_or(0) <= WIDEST_BORDER,
        // Another ground may swallow what a clear picture has on it.
        "a:solidFill" => setting.children().all(|colour| {
            matches!(colour.attribute("val").as_deref(), Some("FFFFFF" | "ffffff" | "bg1"))
        }),
        "a:effectLst" => setting.children().all(|effect| effect.name() == "a:outerShdw"),
        _ => false,
    }
}
