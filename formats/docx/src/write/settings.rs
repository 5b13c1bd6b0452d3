//! Takes off the settings that would keep a redline from being reviewed.

use onediff_model::{Warning, WarningKind};

use crate::error::Result;
use crate::package::Package;
use crate::xml::edit::Edit;
use crate::xml::{Element, is_off};

/// Removes what locks the file or hides its markup. Gives a warning if a lock was in force.
pub(super) fn unlock(package: &mut Package) -> Result<Option<Warning>> {
    let mut was_locked = false;
    if let Some(name) = package.relationships(&package.main()?)?.part_of_kind("settings") {
        package.edit(&name, |element| match element.name() {
            "w:revisionView" => Edit::Drop,
            "w:documentProtection" if !is_enforced(element) => Edit::Keep,
            "w:documentProtection" | "w:writeProtection" => {
                was_locked = true;
                Edit::Drop
            }
            _ => Edit::Keep,
        })?;
    }
    // Word opens a file that is marked as final for reading only. It passes over properties that it cannot parse.
    let properties = package.relationships("")?.part_of_kind("custom-properties");
    if let Some(name) = properties.filter(|name| package.xml(name).is_ok()) {
        package.edit(&name, |element| {
            let is_final = element.attribute("name").is_some_and(|name| name == "_MarkAsFinal");
            was_locked |= is_final;
            if is_final { Edit::Drop } else { Edit::Keep }
        })?;
    }
    let message = "the Word redline does not have its host's restrictions on editing, which would keep it from \
                   being reviewed; set them again once the changes are settled";
    Ok(was_locked.then(|| Warning::of(WarningKind::DocxUnlocked, message)))
}

fn is_enforced(protection: Element<'_>) -> bool {
    protection.attribute("w:enforcement").is_some_and(|value| !is_off(&value))
}
