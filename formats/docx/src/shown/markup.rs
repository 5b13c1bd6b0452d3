//! What a page shows of a drawing, field or control, and what is only there for its editor.

use std::borrow::Cow;

use crate::xml::{Element, Tag};

/// The programs whose embedded objects hold no more than their pictures show.
const PICTURE_PROGRAMS: [&str; 6] =
    ["Word.Picture", "PBrush", "Paint.Picture", "MSPhotoEd", "StaticMetafile", "Equation."];

pub(crate) const PAGE_FIELDS: [&str; 4] = ["PAGE", "NUMPAGES", "PAGEREF", "SECTIONPAGES"];

/// Fields whose codes hold a path, a question, a tip, a branch that was not taken, or a program's data.
const TELLING_FIELDS: [&str; 12] = [
    "ADDIN",
    "ASK",
    "AUTOTEXTLIST",
    "DATABASE",
    "DDE",
    "DDEAUTO",
    "FILLIN",
    "IF",
    "IMPORT",
    "INCLUDEPICTURE",
    "INCLUDETEXT",
    "LINK",
];

/// Fields that set their property to the text in their code, which their result may no longer show.
const SETTING_FIELDS: [&str; 5] = ["AUTHOR", "COMMENTS", "KEYWORDS", "SUBJECT", "TITLE"];

/// Whether the element brings a whole document, such as a workbook, of which the page has only a
/// view.
pub(crate) fn is_embedded_document(element: Element<'_>) -> bool {
    let program = match element.name() {
        "c:externalData" | "cx:externalData" => return true,
        "o:OLEObject" => element.attribute("ProgID"),
        "w:objectEmbed" | "w:objectLink" => element.attribute("w:progId"),
        _ => return false,
    };
    !program.is_some_and(|program| PICTURE_PROGRAMS.iter().any(|known| program.starts_with(known)))
}

/// Whether an embedded object is shown as an icon, and not as a view of its content.
pub(crate) fn is_icon(object: Element<'_>) -> bool {
    let aspect = object.attribute("DrawAspect").or(object.attribute("w:drawAspect"));
    aspect.is_some_and(|own| own.eq_ignore_ascii_case("icon"))
}

/// Whether a child only describes its parent to whoever edits it.
pub(crate) fn is_remark(parent: Element<'_>, child: Element<'_>) -> bool {
    match (parent.name(), child.name()) {
        (_, "w:alias" | "w:tag" | "w:listItem" | "w:tblCaption" | "w:tblDescription") => true,
        // The picture as it was before its effects, and the people who may edit a range.
        (_, "a14:imgProps" | "w:permStart" | "w:permEnd") => true,
        ("w:ffData", name) => {
            !matches!(name, "w:enabled" | "w:checkBox" | "w:ddList" | "w:textInput")
        }
        ("w:textInput", "w:default") | ("w:abstractNum", "w:name") => true,
        ("w:ddList", _) => chosen_entry(parent).is_none_or(|chosen| chosen.id != child.id),
        _ => false,
    }
}

/// Whether a run says itself that it is hidden text.
pub(crate) fn is_vanished(run: Element<'_>) -> bool {
    run.child(Tag::RunProperties).is_some_and(|format| format.is_on("w:vanish"))
}

pub(crate) fn is_hidden_math(element: Element<'_>) -> bool {
    element.tag() == Tag::MathRun && is_vanished(element)
}

/// Whether a field's code starts with one of these names.
pub(crate) fn is_field_among(code: &str, names: &[&str]) -> bool {
    let name = code.split_whitespace().next().unwrap_or_default();
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Whether a field's code says more than its result shows. `nested` has the codes of the fields
/// within it.
pub(crate) fn has_private_code<'c>(code: &str, mut nested: impl Iterator<Item = &'c str>) -> bool {
    // Without its code, `IF {PAGE} = {NUMPAGES} …` would show the same on every page.
    let is_formula = has_figures_of_its_own(code);
    let depends_on_page = (is_formula || is_field_among(code, &["IF"]))
        && nested.any(|inner| is_field_among(inner, &PAGE_FIELDS));
    let has_text = code.split_whitespace().nth(1).is_some_and(|word| !word.starts_with('\\'));
    let sets_property = has_text && is_field_among(code, &SETTING_FIELDS);
    (is_formula || sets_property || is_field_among(code, &TELLING_FIELDS)) && !depends_on_page
}

/// Whether it is a formula such as `= 77123*1.4`, which tells how a price came about. `=SUM(ABOVE)`
/// and `=B2*C2` tell nothing.
fn has_figures_of_its_own(code: &str) -> bool {
    /// `=ROUND(B2,2)` has only a count.
    const SHORTEST_FIGURE: usize = 2;
    let formula = code.trim_start().strip_prefix('=').and_then(|rest| rest.split('\\').next());
    let mut words = formula.unwrap_or_default().split(|c: char| !c.is_alphanumeric() && c != '.');
    words
        .any(|word| word.len() >= SHORTEST_FIGURE && word.starts_with(|c: char| c.is_ascii_digit()))
}

/// Whether an attribute holds what somebody entered and no page shows: the date that a picker had
/// before its text changed, and the address of whoever is to sign.
pub(crate) fn is_unshown_entry(name: &str) -> bool {
    matches!(name, "w:fullDate" | "o:suggestedsigneremail" | "o:signinginstructions")
}

/// The code of a link without the `\o "tip"` that shows only under the pointer.
pub(crate) fn without_tip(code: &str) -> Cow<'_, str> {
    let around_tip = || {
        let (before, tip) =
            code.split_once(" \\o").filter(|(before, _)| before.contains("HYPERLINK"))?;
        let (_, after) = tip.trim_start().strip_prefix('"')?.split_once('"')?;
        Some([before, after].concat())
    };
    around_tip().map_or(code.into(), Cow::Owned)
}

/// A link shows its address, but the place of a linked picture on its author's disk is on no page.
pub(crate) fn external_target<'t>(kind: &str, target: &'t str) -> &'t str {
    if kind == "hyperlink" || target.starts_with("http") { target } else { "linked" }
}

/// The entry that a drop-down form field shows.
pub(crate) fn chosen_entry(list: Element<'_>) -> Option<Element<'_>> {
    let chosen = list.value_of("w:result").or_else(|| list.value_of("w:default"));
    let mut entries = list.children().filter(|child| child.name() == "w:listEntry");
    entries.nth(chosen.and_then(|number| number.parse().ok()).unwrap_or(0))
}

/// What an attribute becomes in another file: names, tips and alternative text are on no page.
pub(crate) fn shown_attribute<'v>(
    element: Element<'_>,
    name: &str,
    value: Cow<'v, str>,
) -> Option<Cow<'v, str>> {
    let names_drawing = matches!(element.local_name(), "docPr" | "cNvPr");
    match name {
        "name" if names_drawing => Some("".into()),
        // The words of a drop-down show what was chosen, unless they are hidden.
        "w:lastValue" => None,
        "descr" | "title" | "alt" | "o:title" | "o:gfxdata" | "tooltip" | "w:tooltip" => None,
        _ if name.starts_with("w:rsid") || is_unshown_entry(name) => None,
        _ => Some(value),
    }
}
