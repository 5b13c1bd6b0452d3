//! Sets a sheet into a document: its name, a table of the rows and columns that show anything, and
//! what floats over them.

use onediff_model::{
    Attributes, AttributesId, Block, Builder, COLOURS, Colour, Exceeded, FORMULA, HEADED_BY, LINK,
    Label, Limits, MERGED, NodeId, NodeKind, OUT_OF_ORDER, OVER_CELL, OVER_SHEET, Object,
    ObjectKind, RULE, RUNNING_LINES, SHEET, SHEET_COLUMN, SHEET_ROW, STORED_DATE, STORED_VALUE,
    StyleId,
};
use rustc_hash::FxHashMap;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::cell::{Cell, Stored};
use crate::link::is_on_web;
use crate::look::{Font, colour_names};
use crate::place::{Area, Place, letters};
use crate::residue::residue;
use crate::running;
use crate::workbook::Sheet;

/// "1.5" in a cell is a figure, and no clause's number.
const UNLABELLED: Label<'static> = Label::Typed(0);

pub(crate) struct Setter<'b> {
    builder: &'b mut Builder,
    limits: &'b Limits,
    styles: FxHashMap<Font, StyleId>,
    /// By column, the attributes of a cell that has no others.
    plain_cells: FxHashMap<u32, AttributesId>,
}

impl<'b> Setter<'b> {
    pub fn new(builder: &'b mut Builder, limits: &'b Limits) -> Self {
        Setter { builder, limits, styles: FxHashMap::default(), plain_cells: FxHashMap::default() }
    }

    pub fn name(&mut self, sheet: &Sheet, is_out_of_order: bool) {
        let heading = Block { label: UNLABELLED, heading: Some(0), ..Block::default() };
        let node = self.builder.open_block(heading);
        self.builder.add_attribute(node, SHEET, &sheet.name);
        self.builder.add_attribute(node, RUNNING_LINES, &running::quoted(sheet));
        if is_out_of_order {
            self.builder.add_attribute(node, OUT_OF_ORDER, "yes");
        }
        self.builder.push(&sheet.name, StyleId::PLAIN);
        self.builder.close();
    }

    /// `cells` are some of the sheet's, in reading order.
    pub fn table(&mut self, sheet: &Sheet, cells: &[&Cell]) -> Result<(), Exceeded> {
        if cells.is_empty() {
            return Ok(());
        }
        let rows: Vec<&[&Cell]> = cells.chunk_by(|a, b| a.place.row == b.place.row).collect();
        let numbers: Vec<u32> = rows.iter().map(|row| row[0].place.row).collect();
        let mut columns: Vec<u32> = cells.iter().map(|cell| cell.place.column).collect();
        columns.sort_unstable();
        columns.dedup();
        self.limits.check_nodes(rows.len().saturating_mul(columns.len()))?;
        let shading = shading(sheet, &numbers, &columns);

        let attributes = self.builder.attributes(vec![(SHEET.to_owned(), sheet.name.clone())]);
        self.builder.open(NodeKind::Table, attributes);
        let mut headings: Option<(NodeId, usize)> = None;
        for (index, row) in rows.iter().enumerate() {
            let follows_gap =
                index == 0 || numbers[index - 1] + 1 < numbers[index] || rows[index - 1].len() < 2;
            let is_heading = follows_gap
                && is_heading(row, rows.get(index + 1).copied(), headings.map(|(_, width)| width));
            let mut attributes = vec![(SHEET_ROW.to_owned(), numbers[index].to_string())];
            let is_remark = follows_gap && row.len() == 1;
            if let Some((node, _)) = headings.filter(|_| !is_heading && !is_remark) {
                attributes.push((HEADED_BY.to_owned(), node.index().to_string()));
            }
            let attributes = self.builder.attributes(attributes);
            let node = self.builder.open(NodeKind::Row, attributes);
            if is_heading {
                headings = Some((node, row.len()));
            }
            self.limits.check_nodes(node.index())?;
            self.row(row, numbers.get(index + 1).copied(), &columns, &shading);
            self.builder.close();
        }
        self.builder.close();
        Ok(())
    }

    fn row(
        &mut self,
        row: &[&Cell],
        next_row: Option<u32>,
        mut columns: &[u32],
        shading: &FxHashMap<Place, Colour>,
    ) {
        let mut filled = row.iter().peekable();
        while let Some(&column) = columns.first() {
            let mut blank =
                Cell { place: Place { row: row[0].place.row, column }, ..Cell::default() };
            blank.look.fill = shading.get(&blank.place).copied();
            let cell =
                filled.next_if(|cell| cell.place.column == column).map_or(&blank, |cell| cell);
            let next = filled.peek().map_or(u32::MAX, |next| next.place.column);
            let last = cell
                .merged
                .as_ref()
                .map_or(column, |area| *area.columns.end())
                .clamp(column, next - 1);
            let width = columns.partition_point(|&own| own <= last);
            // A merge means something only if it covers other rows or columns that have words.
            let covers_row = |area: &Area| next_row.is_some_and(|next| area.rows.contains(&next));
            self.cell(
                cell,
                width as u16,
                cell.merged.as_ref().filter(|area| width > 1 || covers_row(area)),
            );
            columns = &columns[width..];
        }
    }

    fn cell(&mut self, cell: &Cell, width: u16, merged: Option<&Area>) {
        let attributes = self.attributes(cell, merged);
        let node = self.builder.open_cell(width, attributes);
        if let (Some(formula), Some(_)) = (&cell.formula, &cell.masked_formula) {
            self.builder.private_attribute(node, FORMULA, formula);
        }
        if let (Some(link), Some(_)) = (&cell.link, &cell.masked_link) {
            self.builder.private_attribute(node, LINK, link);
        }
        self.builder.open_block(Block { label: UNLABELLED, ..Block::default() });
        if cell.stored == Stored::Missing {
            let mut object = Object::new(ObjectKind::Other, 0);
            object.description = "formula without a result".to_owned();
            self.builder.push_object(object, StyleId::PLAIN);
        } else if let Stored::Doubtful(digest) = cell.stored {
            self.builder.push_object(residue("value that a rule may hide", digest), StyleId::PLAIN);
        }
        for (index, (text, font)) in cell.runs.iter().enumerate() {
            let text = if index == 0 { text.trim_start() } else { text };
            let text = if index + 1 == cell.runs.len() { text.trim_end() } else { text };
            let style = self.style(*font, cell.link.as_ref().filter(|own| is_on_web(own)));
            if is_nfc(text) && !text.contains('\r') {
                self.builder.push(text, style);
            } else {
                self.builder.push(&text.replace("\r\n", "\n").nfc().collect::<String>(), style);
            }
        }
        self.builder.close();
        self.builder.close();
    }

    fn style(&mut self, font: Font, link: Option<&String>) -> StyleId {
        if link.is_none() {
            return *self.styles.entry(font).or_insert_with(|| self.builder.style(font.style()));
        }
        let mut style = font.style();
        style.link = link.cloned();
        self.builder.style(style)
    }

    fn attributes(&mut self, cell: &Cell, merged: Option<&Area>) -> AttributesId {
        let stored = match &cell.stored {
            Stored::Date(date) => Some((STORED_DATE, date.clone())),
            // Programs differ in the last digits of what they work out.
            Stored::Rounded(value) if cell.formula.is_none() => Some((STORED_VALUE, value.clone())),
            _ => None,
        };
        let printed = cell.runs.iter().filter(|(text, _)| !text.trim().is_empty());
        let inks = printed.map(|(_, font)| font.shown_ink());
        let colours = colour_names(inks, cell.look.fill).map(|names| (COLOURS, names));
        let formula = cell.masked_formula.as_ref().or(cell.formula.as_ref());
        let formula = formula.map(|formula| (FORMULA, formula.clone()));
        let merged = merged.map(|Area { rows, columns }| {
            let [first, last] = [*columns.start(), *columns.end()].map(letters);
            (MERGED, format!("{first}{}:{last}{}", rows.start(), rows.end()))
        });
        let rule = cell.is_ruled.then(|| (RULE, "may strike, hide or reformat it".to_owned()));
        let link = cell.masked_link.as_ref().or(cell.link.as_ref()).map(|own| (LINK, own.clone()));
        let own = [stored, colours, formula, link, merged, rule].into_iter().flatten();
        let mut attributes: Attributes =
            own.map(|(name, value)| (name.to_owned(), value)).collect();
        let is_plain = attributes.is_empty();
        if is_plain && let Some(&known) = self.plain_cells.get(&cell.place.column) {
            return known;
        }
        attributes.push((SHEET_COLUMN.to_owned(), letters(cell.place.column)));
        let id = self.builder.attributes(attributes);
        if is_plain {
            self.plain_cells.insert(cell.place.column, id);
        }
        id
    }

    pub fn floats(&mut self, sheet: &Sheet) {
        for (at, caption) in sheet.captions.iter().enumerate() {
            if !caption.trim().is_empty() {
                let attributes = self.float_attributes(sheet, sheet.caption_places.get(&at));
                let node = self.builder.paragraph(caption.trim());
                self.builder.set_attributes(node, attributes);
            }
        }
        for (at, object) in sheet.objects.iter().enumerate() {
            let attributes = self.float_attributes(sheet, sheet.object_places.get(&at));
            self.object(object, attributes);
        }
    }

    fn float_attributes(&mut self, sheet: &Sheet, place: Option<&Place>) -> AttributesId {
        let mut attributes = vec![(OVER_SHEET.to_owned(), sheet.name.clone())];
        attributes.extend(place.map(|place| (OVER_CELL.to_owned(), place.address())));
        self.builder.attributes(attributes)
    }

    pub fn object(&mut self, object: &Object, attributes: AttributesId) {
        self.builder.open_block(Block { label: UNLABELLED, attributes, ..Block::default() });
        self.builder.push_object(object.clone(), StyleId::PLAIN);
        self.builder.close();
    }
}

/// Whether a row after a gap names the columns below it. A sheet may open with "Client: Acme", and
/// may hold several tables. `width` is that of the headings so far.
fn is_heading(row: &[&Cell], next: Option<&[&Cell]>, width: Option<usize>) -> bool {
    let is_name = |cell: &&Cell| {
        cell.stored == Stored::Text || matches!(cell.text().parse(), Ok(1990..=2100))
    };
    let is_text = row.iter().all(is_name);
    let is_bold = row.iter().all(|cell| cell.runs.iter().all(|(_, font)| font.is_bold));
    let is_wider = width.is_none_or(|width| row.len() > width);
    let tops_figures = next.is_some_and(|next| !next.iter().all(is_name));
    let is_total = row.iter().any(|cell| cell.formula.is_some());
    let is_set_off = is_text && (is_bold || is_wider || tops_figures) || is_bold && is_wider;
    row.len() > 1 && !is_total && is_set_off
}

/// The colours of the empty cells in these rows and columns.
fn shading(sheet: &Sheet, rows: &[u32], columns: &[u32]) -> FxHashMap<Place, Colour> {
    let mut colours = FxHashMap::default();
    for (area, colour) in &sheet.shading {
        let rows = &rows[rows.partition_point(|row| row < area.rows.start())..];
        let columns = &columns[columns.partition_point(|column| column < area.columns.start())..];
        for &row in rows.iter().take_while(|row| area.rows.contains(row)) {
            for &column in columns.iter().take_while(|column| area.columns.contains(column)) {
                colours.insert(Place { row, column }, *colour);
            }
        }
    }
    colours
}
