//! Sets a page's tables into the grid of the model, with a cell for each place that another covers.

use onediff_model::{AttributesId, Exceeded, MERGED, MERGED_UPWARDS, NodeKind};
use scraper::ElementRef;

use super::{Context, Reader, number};

/// Browsers allow no wider cell.
const MOST_COLUMNS: u16 = 1000;

/// A row that has cells which show.
struct Row<'p> {
    /// Its `thead`, `tbody` or `tfoot`.
    group: ElementRef<'p>,
    context: Context,
    cells: Vec<ElementRef<'p>>,
}

fn is_named(element: &ElementRef<'_>, names: &[&str]) -> bool {
    names.contains(&element.value().name())
}

impl<'p> Reader<'p> {
    pub(super) fn table(
        &mut self,
        table: ElementRef<'p>,
        context: &Context,
    ) -> Result<(), Exceeded> {
        self.writer.end_paragraph();
        for caption in table.child_elements().filter(|child| is_named(child, &["caption"])) {
            self.element(caption, context)?;
        }
        let rows = self.rows(table, context);
        if rows.iter().any(|row| row.cells.len() > 1 || self.is_embedded) {
            return self.grid(rows);
        }
        // Mail and old pages set their whole text in a table of one column.
        for row in rows {
            for cell in row.cells {
                self.block(cell, &self.context(cell, &row.context))?;
            }
            self.limits.check_text(self.writer.builder.text())?;
        }
        Ok(())
    }

    /// The rows in the order in which they show. Cells that do not show become hidden text.
    fn rows(&mut self, table: ElementRef<'p>, context: &Context) -> Vec<Row<'p>> {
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
                    [group, row, *cell].into_iter().any(|own| self.is_hidden(own))
                };
                let (hidden, shown): (Vec<_>, Vec<_>) = cells.partition(is_hidden);
                self.hidden.extend(hidden.into_iter().map(|cell| cell.text().collect::<String>()));
                if !shown.is_empty() {
                    let context = self.context(row, &self.context(group, context));
                    rows.push(Row { group, context, cells: shown });
                }
            }
        }
        rows
    }

    fn grid(&mut self, rows: Vec<Row<'p>>) -> Result<(), Exceeded> {
        self.writer.builder.open(NodeKind::Table, AttributesId::default());
        // For each column, how many more rows a cell from above covers.
        let mut covered: Vec<i64> = Vec::new();
        let mut last_group = None;
        for Row { group, context, cells } in rows {
            // No cell reaches from the head of a table into its body (HTML Standard, 4.9.12.1).
            if last_group != Some(group) {
                covered.clear();
                last_group = Some(group);
            }
            self.writer.builder.open(NodeKind::Row, AttributesId::default());
            let mut column = 0;
            for cell in cells {
                while covered.get(column).is_some_and(|&rows| rows > 0) {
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
                self.cell(cell, width, &self.context(cell, &context))?;
            }
            while covered.pop_if(|rows| *rows <= 0).is_some() {}
            for &rows in covered.iter().skip(column) {
                self.empty_cell(rows > 0)?;
            }
            for rows in &mut covered {
                *rows = rows.saturating_sub(1);
            }
            self.writer.builder.close();
            self.limits.check_text(self.writer.builder.text())?;
        }
        self.writer.builder.close();
        self.table_end = self.writer.builder.offset();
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
        // Word ends every cell with a paragraph.
        let ends_with_table = self.is_embedded && self.table_end == self.writer.builder.offset();
        if self.writer.builder.offset() == start || ends_with_table {
            self.writer.builder.paragraph("");
        }
        self.writer.builder.close();
        Ok(())
    }
}
