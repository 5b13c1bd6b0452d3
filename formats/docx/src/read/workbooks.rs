//! Sets the cells of embedded workbooks into the story of embedded content.

use super::reader::{Reader, UnseenPassage};
use crate::error::Result;

impl Reader {
    /// An object that cannot be read as a workbook still compares by its bytes.
    pub(super) fn add_workbooks(&mut self) -> Result<()> {
        let limits = self.source.package.limits;
        let mut seen = rustc_hash::FxHashSet::default();
        for file in std::mem::take(&mut self.embedded_files) {
            if !seen.insert(file.part.clone()) {
                continue;
            }
            let bytes = self.source.package.bytes(&file.part)?.unwrap_or_default();
            let Some(workbook) = onediff_sheets::read_embedded(&bytes, &limits) else { continue };
            if file.is_shown {
                self.open_embedded_story();
            }
            for text in workbook.set_embedded(&mut self.builder, !file.is_shown, &limits)? {
                self.unseen.push(UnseenPassage {
                    sites: file.site..file.site,
                    paragraph: (0, file.site),
                    text,
                    is_blacked_out: false,
                });
            }
            limits.check_text(self.builder.text())?;
            limits.check_nodes(self.unseen.len())?;
        }
        Ok(())
    }
}
