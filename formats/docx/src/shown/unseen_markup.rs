//! The list of what no reader sees. Markup that is neither modelled nor named here is residue.

use crate::xml::{Element, Tag, local};

/// Elements among runs or blocks that print nothing, or only the number of their own note.
const SILENT_ELEMENTS: [&str; 8] = [
    "w:permStart",
    "w:permEnd",
    "w:annotationRef",
    "w:footnoteRef",
    "w:endnoteRef",
    "w:separator",
    "w:continuationSeparator",
    "w:fldData",
];

/// Relationships whose parts are read, or count where the text names them.
const READ_PARTS: &[&str] = &[
    "officeDocument",
    "styles",
    "numbering",
    "settings",
    "theme",
    "fontTable",
    "header",
    "footer",
    "footnotes",
    "endnotes",
    "comments",
    "core-properties",
    "aFChunk",
    "audio",
    "chart",
    "chartEx",
    "control",
    "diagramColors",
    "diagramData",
    "diagramDrawing",
    "diagramLayout",
    "diagramQuickStyle",
    "hdphoto",
    "hyperlink",
    "image",
    "media",
    "model3d",
    "oleObject",
    "package",
    "subDocument",
    "video",
];

/// Relationships whose parts serve an editor, a printer or a filing system. Custom XML and
/// properties count where a control or field shows them.
const UNSEEN_PARTS: &[&str] = &[
    "attachedToolbars",
    "classificationlabels",
    "commentsExtended",
    "commentsExtensible",
    "commentsIds",
    "custom-properties",
    "customXml",
    "documenttasks",
    "extended-properties",
    "extensibility",
    "glossaryDocument",
    "intelligence",
    "keyMapCustomizations",
    "origin",
    "people",
    "printerSettings",
    "stylesWithEffects",
    "thumbnail",
    "webSettings",
    "webextensiontaskpanes",
];

/// Elements of a drawing that name it, lock it, or repeat what others say.
const UNSEEN_IN_DRAWINGS: &[&str] = &[
    "cNvCnPr",
    "cNvGraphicFramePr",
    "cNvGrpSpPr",
    "cNvPicPr",
    "cNvSpPr",
    "effectExtent",
    "extLst",
    "lock",
    "shapetype",
    "simplePos",
    "sizeRelH",
    "sizeRelV",
    "externalData",
    "lang",
    "anchorlock",
];

/// Attributes that programs number afresh, or keep for their editors.
const UNSEEN_ATTRIBUTES: &[&str] = &[
    "Ignorable",
    "ObjectID",
    "ShapeID",
    "anchorId",
    "bwMode",
    "cstate",
    "dirty",
    "editId",
    "gfxdata",
    "lang",
    "locked",
    "modelId",
    "paraId",
    "relativeHeight",
    "space",
    "spid",
    "textId",
];

/// The prefixes of the markup that a drawing is made of.
const DRAWING_PREFIXES: &[&str] = &[
    "a", "a14", "a15", "a16", "adec", "ask", "asvg", "c", "cx", "dgm", "lc", "mc", "o", "pic",
    "pic14", "v", "w", "w10", "w14", "wne", "wp", "wp14", "wp15", "wpc", "wpg", "wps",
];

pub(crate) fn is_silent(element: Element<'_>) -> bool {
    let is_range = matches!(
        element.tag(),
        Tag::BookmarkStart | Tag::BookmarkEnd | Tag::CommentRange | Tag::Hint
    );
    element.is_leaf()
        && (is_range || element.tag().is_revision() || SILENT_ELEMENTS.contains(&element.name()))
}

/// Whether a relationship of this kind leads to a part that is read, or that no reader sees.
pub(crate) fn is_known_part(kind: &str) -> bool {
    READ_PARTS.iter().chain(UNSEEN_PARTS).any(|known| known.eq_ignore_ascii_case(kind))
}

pub(crate) fn is_unseen_in_drawing(element: Element<'_>) -> bool {
    UNSEEN_IN_DRAWINGS.contains(&element.local_name())
}

/// Whether a walk over what a drawing shows stops here. A text box is read as a story of its own.
pub(crate) fn is_outside_drawing(element: Element<'_>) -> bool {
    element.tag() == Tag::TextBox || is_unseen_in_drawing(element)
}

pub(crate) fn is_drawing_markup(element: Element<'_>) -> bool {
    element.name().split_once(':').is_some_and(|(prefix, _)| DRAWING_PREFIXES.contains(&prefix))
}

pub(crate) fn is_unseen_attribute(name: &str) -> bool {
    let is_id = local(name) == "id" && !name.starts_with("r:");
    is_id
        || name.starts_with("xmlns")
        || local(name).starts_with("rsid")
        || UNSEEN_ATTRIBUTES.contains(&local(name))
}
