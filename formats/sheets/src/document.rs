//! Makes a document of a workbook, or adds an embedded one to a Word file's.

use onediff_model::{
    AttributesId, Block, Builder, DefinedName, Document, Exceeded, Formatting, HiddenSheet, Label,
    Limits, NodeKind, Structure, Style, UnseenCell, UnseenCells, Warning, WarningKind,
};

use xxhash_rust::xxh3::xxh3_64;

use crate::cell::{Cell, Stored};
use crate::running::{PAGE_NUMBER, STRIKE};
use crate::secrets::HIDDEN;
use crate::sight::lines;
use crate::tables::Setter;
use crate::workbook::{Name, Sheet, Workbook};

impl Workbook {
    /// The workbook as a document.
    pub fn document(&self, limits: &Limits) -> Result<Document, Exceeded> {
        self.document_in_order(&Vec::from_iter(0..self.sheets.len()), limits)
    }

    /// The same, with its sheets in the order of these positions.
    pub fn document_in_order(
        &self,
        order: &[usize],
        limits: &Limits,
    ) -> Result<Document, Exceeded> {
        let mut builder = Builder::new(Structure::Stated, Formatting::Emphasis);
        let mut setter = Setter::new(&mut builder, limits);
        let shown: Vec<usize> =
            order.iter().copied().filter(|&at| !self.sheets[at].is_hidden).collect();
        for (index, &at) in shown.iter().enumerate() {
            let sheet = &self.sheets[at];
            setter.name(sheet, shown.get(index + 1).is_some_and(|&next| next < at));
            setter.table(sheet, &Vec::from_iter(&sheet.cells))?;
            setter.floats(sheet);
        }
        builder.defined_names(self.names.iter().map(|name| self.defined_name(name)).collect());
        for sheet in self.sheets.iter().filter(|sheet| sheet.is_hidden) {
            let rows = sheet.row_digests.clone();
            builder.hidden_sheet(HiddenSheet { name: sheet.name.clone(), rows });
        }
        for &at in order {
            builder.unseen_cells(unseen_cells(&self.sheets[at]));
        }
        self.add_running_lines(&mut builder);
        if !self.residue.is_empty() {
            builder.story(NodeKind::Embedded, None, Vec::new());
        }
        for object in &self.residue {
            Setter::new(&mut builder, limits).object(object, AttributesId::default());
        }
        for (_, comment) in order.iter().flat_map(|&at| &self.sheets[at].comments) {
            builder.story(NodeKind::Comment, None, Vec::new());
            builder.paragraph(comment.trim());
        }
        let unseen: Vec<&String> = order.iter().flat_map(|&at| &self.sheets[at].unseen).collect();
        if !unseen.is_empty() {
            builder.story(NodeKind::Hidden, None, Vec::new());
        }
        for line in unseen {
            builder.hidden_paragraph(line, false);
        }
        for (name, value) in self.properties.iter().filter(|(_, value)| !value.is_empty()) {
            builder.property(name, value);
        }
        if self
            .sheets
            .iter()
            .flat_map(|sheet| &sheet.cells)
            .any(|cell| cell.stored == Stored::Missing)
        {
            let message =
                "some formulas have no stored result, so they were compared without their values";
            builder.warn(Warning::of(WarningKind::SheetNoResults, message));
        }
        Ok(builder.finish())
    }

    fn defined_name(&self, name: &Name) -> DefinedName {
        let is_private = self.is_private(name);
        DefinedName {
            name: name.name.clone(),
            sheet: self.sheet_of(name).map(|sheet| sheet.name.clone()),
            is_private,
            formula: name.formula.clone(),
            masked_formula: is_private.then(|| HIDDEN.to_owned()).or(name.masked_formula.clone()),
        }
    }

    /// A line that several sheets have is one story.
    fn add_running_lines(&self, builder: &mut Builder) {
        let mut lines: Vec<_> = self.sheets.iter().flat_map(|sheet| &sheet.running).collect();
        lines.sort();
        lines.dedup();
        for (kind, line) in lines {
            builder.story(*kind, None, Vec::new());
            builder.open_block(Block { label: Label::Typed(0), ..Block::default() });
            for (turns, stretch) in line.split(STRIKE).enumerate() {
                let mut style = Style::default();
                style.strike = turns % 2 == 1;
                let plain = builder.style(style.clone());
                style.page_number = true;
                for (index, words) in stretch.split(PAGE_NUMBER).enumerate() {
                    if index > 0 {
                        let page_number = builder.style(style.clone());
                        builder.push("1", page_number);
                    }
                    builder.push(words, plain);
                }
            }
        }
    }

    fn is_in_view(&self, sheet: usize, cell: &Cell) -> bool {
        sheet == self.active_sheet
            && self.window.as_ref().is_none_or(|window| window.contains(cell.place))
    }

    /// Whether an embedded workbook has comments or hidden cells, or cells beyond its view. An icon
    /// is there to be opened, so it has none of the last kind.
    pub fn keeps_secrets(&self, is_icon: bool) -> bool {
        self.sheets.iter().enumerate().any(|(position, sheet)| {
            !sheet.unseen.is_empty()
                || !sheet.comments.is_empty()
                || sheet.is_protected
                    && sheet.cells.iter().any(|cell| cell.masked_formula.is_some())
                || !is_icon && sheet.cells.iter().any(|cell| !self.is_in_view(position, cell))
        })
    }

    /// Adds the cells that a page shows of an embedded workbook: none if it `is_icon`. Gives the
    /// rest, which is hidden text.
    pub fn set_embedded(
        &self,
        builder: &mut Builder,
        is_icon: bool,
        limits: &Limits,
    ) -> Result<Vec<String>, Exceeded> {
        let mut unseen = Vec::new();
        for (position, sheet) in self.sheets.iter().enumerate() {
            let is_on_page = |cell: &&Cell| !is_icon && self.is_in_view(position, cell);
            let (shown, rest): (Vec<&Cell>, Vec<&Cell>) = sheet.cells.iter().partition(is_on_page);
            Setter::new(builder, limits).table(sheet, &shown)?;
            unseen.extend(lines(&Vec::from_iter(
                rest.iter().map(|cell| (cell.place.row, cell.text())),
            )));
            unseen.extend(sheet.unseen.iter().cloned());
            unseen.extend(sheet.comments.iter().map(|(_, words)| words.clone()));
        }
        unseen.extend(self.names.iter().map(|name| format!("{}{}", name.name, name.formula)));
        Ok(unseen)
    }
}

fn unseen_cells(sheet: &Sheet) -> UnseenCells {
    let comments = sheet.comments.iter().map(|(place, words)| UnseenCell {
        row: place.row,
        column: place.column,
        digest: xxh3_64(words.trim().as_bytes()),
        formula: None,
    });
    let mut comments: Vec<UnseenCell> = comments.collect();
    comments.sort_by_key(|cell| (cell.row, cell.column));
    UnseenCells { sheet: sheet.name.clone(), hidden: sheet.hidden_cells.clone(), comments }
}
