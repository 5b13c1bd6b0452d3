//! Takes out the embedded workbooks that hold more than a reader is shown. Their pictures stay.

use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::package::Package;
use crate::shown::is_icon;
use crate::xml::edit::Edit;

pub(super) fn remove_unseen_cells(package: &mut Package) -> Result<()> {
    for name in package.text_parts()? {
        let Some(xml) = package.xml(&name)? else { continue };
        let relationships = package.relationships(&name)?;
        let mut elements = FxHashSet::default();
        let mut links = FxHashSet::default();
        for object in
            xml.root().subtree().filter(|own| matches!(own.name(), "o:OLEObject" | "w:objectEmbed"))
        {
            let Some(id) = object.attribute("r:id") else { continue };
            let Some(part) = relationships.part_with_id(&id) else { continue };
            let workbook = onediff_sheets::read_embedded(
                &package.bytes(&part)?.unwrap_or_default(),
                &package.limits,
            );
            if workbook.is_some_and(|workbook| workbook.keeps_secrets(is_icon(object))) {
                elements.insert(object.id);
                links.insert(id.into_owned());
            }
        }
        if !links.is_empty() {
            package.edit(&name, |element| {
                if elements.contains(&element.id) { Edit::Drop } else { Edit::Keep }
            })?;
            package.drop_relationships(&name, |link| links.contains(&link.id))?;
        }
    }
    Ok(())
}
