//! Sets a page's tables into the grid of the model, with a cell for each place that another covers.

use onediff_model::{AttributesId, Exceeded, MERGED, MERGED_UPWARDS, NodeKind};
use scraper::ElementRef;

use super::{Context, Reader, number};
use crate::sight;
use crate::writer::Writer;

/// Browsers allow no wider cell.
const MOST_COLUMNS: u16 = 1000;

impl<'p> Reader<'p> {
    pub(super) fn table(
        &mut self,
        table: ElementRef<'p>,
        context: &Context,
    ) -> Result<(), Exceeded> {
        let is_named =
            |element: &ElementRef<'_>, names: &[&str]| names.contains(&element.value().name());
        self.writer.end_paragraph();
        table
            .child_elements()
            .filter(|own| is_named(own, &["caption"]))
            .try_for_each(|own| self.element(own, context))?;
        let mut rows = Vec::new();
        let mut groups: Vec<_> = table
            .child_elements()
            .filter(|own| is_named(own, &["thead", "tbody", "tfoot"]))
            .collect();
        // Older pages had to write the foot before the body.
        groups.sort_by_key(|group| is_named(group, &["tfoot"]));
        for group in groups {
            for row in group.child_elements().filter(|own| is_named(own, &["tr"])) {
                let cells = row.child_elements().filter(|own| is_named(own, &["td", "th"]));
                let is_hidden = |cell: &ElementRef<'_>| {
                    [group, row, *cell].into_iter().any(|own| sight::is_hidden(own, &self.sheets))
                };
                let (hidden, shown): (Vec<_>, Vec<_>) = cells.partition(is_hidden);
                self.hidden.extend(hidden.into_iter().map(|cell| cell.text().collect::<String>()));
                if !shown.is_empty() {
                    rows.push((group, self.context(row, &self.context(group, context)), shown));
                }
            }
        }
        // Mail and old pages set their whole text in a table of one column.
        let is_grid = rows.iter().any(|(_, _, cells)| cells.len() > 1);
        let open = |writer: &mut Writer, kind| {
            _ = is_grid.then(|| writer.builder.open(kind, AttributesId::default()))
        };
        let close = |writer: &mut Writer| _ = is_grid.then(|| writer.builder.close());
        open(&mut self.writer, NodeKind::Table);
        // For each column, how many more rows a cell from above covers.
        let mut covered: Vec<i64> = Vec::new();
        let mut last_group = None;
        for (group, context, cells) in rows {
            // No cell reaches from the head of a table into its body (HTML Standard, 4.9.12.1).
            if last_group.replace(group) != Some(group) {
                covered.clear();
            }
            open(&mut self.writer, NodeKind::Row);
            let mut column = 0;
            for cell in cells {
                while is_grid && covered.get(column).is_some_and(|&rows| rows > 0) {
                    self.empty_cell(true)?;
                    column += 1;
                }
                let width =
                    number(cell, "colspan").unwrap_or(1).clamp(1, MOST_COLUMNS.into()) as u16;
                let end = column + usize::from(width);
                covered.resize(covered.len().max(end), 0);
                // A height of 0 reaches to the end of the group.
                let height = number(cell, "rowspan").unwrap_or(1);
                covered[column..end].fill(if height == 0 { i64::MAX } else { height });
                column = end;
                let context = self.context(cell, &context);
                if is_grid {
                    self.cell(cell, width, &context)?
                } else {
                    self.block(cell, &context)?
                }
            }
            while covered.pop_if(|rows| *rows <= 0).is_some() {}
            for &rows in covered.iter().skip(column).filter(|_| is_grid) {
                self.empty_cell(rows > 0)?;
            }
            covered.iter_mut().for_each(|rows| *rows = rows.saturating_sub(1));
            close(&mut self.writer);
            self.limits.check_text(self.writer.builder.text())?;
        }
        close(&mut self.writer);
        Ok(())
    }

    /// A place in the grid that has no element, such as the lower part of a cell of several rows.
    fn empty_cell(&mut self, is_merged: bool) -> Result<(), Exceeded> {
        let builder = &mut self.writer.builder;
        let merged = is_merged.then(|| (MERGED.to_owned(), MERGED_UPWARDS.to_owned()));
        let attributes = builder.attributes(Vec::from_iter(merged));
        let node = builder.open_cell(1, attributes);
        builder.paragraph("");
        builder.close();
        self.limits.check_nodes(node.index())
    }

    fn cell(
        &mut self,
        cell: ElementRef<'p>,
        width: u16,
        context: &Context,
    ) -> Result<(), Exceeded> {
        let node = self.writer.builder.open_cell(width, AttributesId::default());
        self.limits.check_nodes(node.index())?;
        let start = self.writer.builder.offset();
        self.block(cell, context)?;
        if self.writer.builder.offset() == start {
            self.writer.builder.paragraph("");
        }
        self.writer.builder.close();
        Ok(())
    }
}
