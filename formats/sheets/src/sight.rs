//! Parts what a reader sees of a sheet from what is hidden.

use onediff_model::{FormulaPiece, formula_pieces};

use crate::error::Result;
use crate::look::WHITE;
use crate::workbook::{Allowance, Area, Cell, Sheet, Stored};

/// What the ranges of a sheet say of one cell.
#[derive(Clone, Copy, Default)]
struct Cover {
    is_hidden: bool,
    has_backdrop: bool,
}

/// Leaves only what shows in `cells`, in reading order, and puts the rest into `unseen`.
pub(crate) fn settle(sheet: &mut Sheet, allowance: &mut Allowance<'_>) -> Result<()> {
    let mut cells = std::mem::take(&mut sheet.cells);
    cells.sort_by_key(|cell| cell.place);
    let mut covers = vec![Cover { is_hidden: sheet.is_hidden, has_backdrop: false }; cells.len()];
    for area in &sheet.hidden {
        for at in positions(&cells, area, allowance)? {
            covers[at].is_hidden = true;
        }
    }
    for area in &sheet.backdrops {
        for at in positions(&cells, area, allowance)? {
            covers[at].has_backdrop = true;
        }
    }
    for area in &sheet.merges {
        for at in positions(&cells, area, allowance)? {
            cells[at].merged = Some(area.clone());
            covers[at].is_hidden |= cells[at].place != area.first();
        }
    }
    for area in &sheet.ruled {
        for at in positions(&cells, area, allowance)? {
            cells[at].is_ruled = true;
        }
    }
    for (area, address) in &sheet.links {
        for at in positions(&cells, area, allowance)? {
            allowance.write(address.len())?;
            cells[at].link = Some(address.clone());
        }
    }

    let mut unseen = Vec::new();
    for (mut cell, cover) in cells.into_iter().zip(covers) {
        let words = take_unseen(&mut cell, cover, sheet.is_protected);
        if !words.trim().is_empty() {
            unseen.push((cell.place.row, words));
        }
        if !cell.is_empty() && sheet.cells.last().is_none_or(|last| last.place != cell.place) {
            sheet.cells.push(cell);
        }
    }
    if sheet.is_hidden {
        sheet.unseen.push(sheet.name.clone());
        sheet.unseen.append(&mut sheet.captions);
        sheet.unseen.extend(sheet.running.drain(..).map(|(_, line)| line));
        sheet.unseen.extend(sheet.objects.drain(..).map(|object| format!("{:x}", object.digest)));
    }
    sheet.unseen.extend(lines(&unseen));
    sheet.unseen.retain(|line| !line.trim().is_empty());
    Ok(())
}

/// Joins the words of each row.
pub(crate) fn lines(cells: &[(u32, String)]) -> Vec<String> {
    let rows = cells.chunk_by(|first, second| first.0 == second.0);
    rows.map(|row| row.iter().map(|(_, words)| words.as_str()).collect::<Vec<_>>().join(" | "))
        .collect()
}

fn positions(cells: &[Cell], area: &Area, allowance: &mut Allowance<'_>) -> Result<Vec<usize>> {
    let start = cells.partition_point(|cell| cell.place.row < *area.rows.start());
    let end = cells.partition_point(|cell| cell.place.row <= *area.rows.end());
    allowance.visit(end.saturating_sub(start))?;
    Ok((start..end).filter(|&at| area.contains(cells[at].place)).collect())
}

/// Takes out of a cell all that cannot be seen.
fn take_unseen(cell: &mut Cell, cover: Cover, is_protected: bool) -> String {
    let ground = cell.look.fill.or((!cover.has_backdrop).then_some(WHITE));
    // LibreOffice saves these two values as formulas.
    cell.formula.take_if(|formula| matches!(formula.trim_end_matches("()"), "=TRUE" | "=FALSE"));
    cell.runs.iter_mut().for_each(|(_, font)| font.is_struck |= cell.look.is_crossed_out);
    let mut words = String::new();
    cell.runs.retain(|(text, font)| {
        let is_unseen = cover.is_hidden
            || font.is_minute
            || ground.is_some_and(|ground| font.blends_into(ground));
        if is_unseen {
            words += text;
        }
        !is_unseen
    });
    if cell.runs.is_empty() || matches!(cell.stored, Stored::Unshown(_)) {
        cell.runs.clear();
        match std::mem::take(&mut cell.stored) {
            Stored::Unshown(value) | Stored::Rounded(value) => words = value,
            Stored::Missing if !cover.is_hidden => cell.stored = Stored::Missing,
            _ => {}
        }
    }
    let is_shown = !cell.runs.is_empty() || cell.stored == Stored::Missing;
    if !is_shown || is_protected && cell.look.hides_formula {
        words.extend(cell.formula.take().map(|formula| unshifting(&formula)));
    }
    words
}

/// A formula without the places of its cells, which every new row or column would alter.
pub(crate) fn unshifting(formula: &str) -> String {
    let pieces = formula_pieces(formula).into_iter().map(|piece| match piece {
        FormulaPiece::Other(text) => text,
        FormulaPiece::Sheet(_) => String::new(),
        FormulaPiece::Reference { .. } => "cell".to_owned(),
    });
    pieces.collect()
}
