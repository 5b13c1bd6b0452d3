//! What a document tells if it is a workbook.

use super::{
    DefinedName, Document, HiddenSheet, NodeId, NodeKind, SHEET, SHEET_COLUMN, SHEET_ROW,
    UnseenCells,
};

impl Document {
    /// The names that it defines; none unless it is a workbook.
    #[doc(hidden)]
    pub fn defined_names(&self) -> Option<&[DefinedName]> {
        self.defined_names.as_deref()
    }

    /// The sheets that it hides, if it is a workbook.
    #[doc(hidden)]
    pub fn hidden_sheets(&self) -> &[HiddenSheet] {
        &self.hidden_sheets
    }

    /// Where each of its sheets has hidden cells and comments, if it is a workbook.
    #[doc(hidden)]
    pub fn unseen_cells(&self) -> &[UnseenCells] {
        &self.unseen_cells
    }

    /// A cell's formula or link with its hidden text. It is for comparing, and may be quoted only
    /// where hidden text is shown.
    #[doc(hidden)]
    pub fn whole_attribute(&self, cell: NodeId, name: &str) -> Option<&str> {
        let start = self.private_attributes.partition_point(|(own, ..)| *own < cell);
        let mut of_cell = self.private_attributes[start..].iter().take_while(|own| own.0 == cell);
        match of_cell.find(|(_, own, _)| *own == name) {
            Some((.., whole)) => Some(whole),
            None => self.attribute(cell, name),
        }
    }

    /// The cell of a workbook that holds `offset`.
    #[doc(hidden)]
    pub fn sheet_cell_at(&self, offset: usize) -> Option<NodeId> {
        let cell = self.node(self.block_at(offset)?).parent?;
        let is_cell = self.node(cell).kind == NodeKind::Cell;
        (is_cell && self.attribute(cell, SHEET_COLUMN).is_some()).then_some(cell)
    }

    /// Where a workbook's cell is: `Fees!B7`.
    #[doc(hidden)]
    pub fn cell_address(&self, cell: NodeId) -> Option<String> {
        let row = self.node(cell).parent?;
        Some(format!(
            "{}!{}{}",
            self.attribute(self.node(row).parent?, SHEET)?,
            self.attribute(cell, SHEET_COLUMN)?,
            self.attribute(row, SHEET_ROW)?
        ))
    }
}
