//! Changes to the host's settings, which Word cannot track.

use onediff_model::WarningKind;

use super::writer::Writer;
use crate::error::Result;
use crate::package::Package;
use crate::xml::Element;
use crate::xml::edit::Edit;

/// The settings that follow `w:evenAndOddHeaders` in the schema and that files have in practice
/// begin so.
const LATER_SETTINGS: [&str; 33] = [
    "bookFold",
    "drawingGrid",
    "displayHorizontal",
    "displayVertical",
    "doNotUseMargins",
    "doNotShadeFormData",
    "noPunctuationKerning",
    "characterSpacingControl",
    "printTwoOnOne",
    "strictFirstAndLastChars",
    "noLineBreaks",
    "savePreviewPicture",
    "doNotValidateAgainstSchema",
    "saveInvalidXml",
    "ignoreMixedContent",
    "alwaysShowPlaceholderText",
    "doNotDemarcateInvalidXml",
    "saveXmlDataOnly",
    "updateFields",
    "hdrShapeDefaults",
    "footnotePr",
    "endnotePr",
    "compat",
    "docVars",
    "rsids",
    "mathPr",
    "themeFontLang",
    "clrSchemeMapping",
    "doNotIncludeSubdocsInStats",
    "doNotAutoCompressPictures",
    "shapeDefaults",
    "decimalSymbol",
    "listSeparator",
];

impl Writer<'_> {
    pub fn switch_on_even_pages(&mut self) -> Result<()> {
        self.rewrite_part("settings", |_, root, out| {
            let settings = root.into_iter().flat_map(Element::children);
            let others = settings.filter(|setting| setting.name() != "w:evenAndOddHeaders");
            out.extend(others.clone().take_while(precedes_even_pages).map(Element::markup));
            out.push_str("<w:evenAndOddHeaders/>");
            out.extend(others.skip_while(precedes_even_pages).map(Element::markup));
            Ok(())
        })
    }

    /// Removes what locks the file or hides its markup, and warns if a lock was in force.
    pub fn unlock(&mut self) -> Result<()> {
        let was_protected = remove_protection(&mut self.package)?;
        let was_final = remove_final_mark(&mut self.package)?;
        if was_protected || was_final {
            let message = "the Word redline does not have its host's restrictions on editing, \
                which would keep it from being reviewed; set them again \
                once the changes are settled";
            self.warn(WarningKind::DocxUnlocked, message);
        }
        Ok(())
    }
}

fn precedes_even_pages(setting: &Element<'_>) -> bool {
    setting.name().starts_with("w:")
        && !LATER_SETTINGS.iter().any(|later| setting.local_name().starts_with(later))
}

/// Says whether the file was protected.
fn remove_protection(package: &mut Package) -> Result<bool> {
    let settings = package.relationships(&package.main()?)?.part_of_kind("settings");
    let Some(name) = settings else { return Ok(false) };
    let mut was_protected = false;
    package.edit(&name, |element| match element.name() {
        "w:revisionView" => Edit::Drop,
        "w:documentProtection" if !element.has_flag("w:enforcement") => Edit::Keep,
        "w:documentProtection" | "w:writeProtection" => {
            was_protected = true;
            Edit::Drop
        }
        _ => Edit::Keep,
    })?;
    Ok(was_protected)
}

/// Word opens a file that is marked as final for reading only. Says whether it was so marked.
fn remove_final_mark(package: &mut Package) -> Result<bool> {
    let custom = package.relationships("")?.part_of_kind("custom-properties");
    // Word passes over properties that it cannot parse.
    let Some(name) = custom.filter(|name| package.xml(name).is_ok()) else { return Ok(false) };
    let mut was_final = false;
    package.edit(&name, |element| {
        if element.attribute("name").is_none_or(|name| name != "_MarkAsFinal") {
            return Edit::Keep;
        }
        was_final = true;
        Edit::Drop
    })?;
    Ok(was_final)
}
