//! Parts what a reader sees of a sheet from what is hidden.

use std::ops::RangeInclusive;

use onediff_model::{UnseenCell, is_private_sign, sign};
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::cell::{Cell, Stored, Value};
use crate::error::Result;
use crate::look::{Font, WHITE};
use crate::place::{Area, LAST_COLUMN, LAST_ROW, Place};
use crate::rules::{Outcome, Outcomes, Rule};
use crate::tokens::unshifting;
use crate::workbook::{Allowance, Sheet, positions};

/// What the ranges of a sheet say of one cell.
#[derive(Clone, Copy, Default)]
struct Cover {
    is_hidden: bool,
    has_backdrop: bool,
}

/// Leaves only what shows in `cells`, which are in reading order, and puts the rest into `unseen`.
pub(crate) fn settle(
    sheet: &mut Sheet,
    outcomes: &Outcomes,
    allowance: &mut Allowance<'_>,
) -> Result<()> {
    let mut cells = std::mem::take(&mut sheet.cells);
    let covers = covers(sheet, &mut cells, allowance)?;
    add_rules(sheet, &mut cells, allowance)?;
    sheet.unprinted.clear();
    for (area, address) in &sheet.links {
        for at in positions(&cells, area, allowance)? {
            allowance.write(address.len())?;
            cells[at].link = Some(address.clone());
        }
    }

    let mut unseen = Vec::new();
    for (at, (mut cell, cover)) in cells.into_iter().zip(covers).enumerate() {
        if sheet.hides_zeros {
            blank_zero(&mut cell);
        }
        let formula = cell.formula.clone();
        let words = match outcomes.get(&at).filter(|_| !cover.is_hidden) {
            Some(possible) => take_unseen_by_rules(&mut cell, cover, possible),
            None => take_unseen(&mut cell, cover, &Outcome::default()),
        };
        cell.value = Value::Blank;
        show_signs(&mut cell);
        if !words.trim().is_empty() {
            let Place { row, column } = cell.place;
            let formula = formula.filter(|_| cell.formula.is_none());
            let digest = xxh3_64(words.as_bytes());
            sheet.hidden_cells.push(UnseenCell { row, column, digest, formula });
            unseen.push((cell.place.row, words));
        }
        if !cell.is_empty() && sheet.cells.last().is_none_or(|last| last.place != cell.place) {
            sheet.cells.push(cell);
        }
    }
    if sheet.is_hidden {
        let rows = unseen.chunk_by(|first, second| first.0 == second.0);
        let digests = lines(&unseen).into_iter().map(|line| xxh3_64(line.as_bytes()));
        sheet.row_digests = rows.map(|row| row[0].0).zip(digests).collect();
        sheet.unseen.push(sheet.name.clone());
        sheet.unseen.append(&mut sheet.captions);
        sheet.unseen.extend(sheet.running.drain(..).map(|(_, line)| line));
        sheet.unseen.extend(sheet.objects.drain(..).map(|object| format!("{:x}", object.digest)));
    }
    sheet.unseen.extend(lines(&unseen));
    sheet.unseen.retain(|line| !line.trim().is_empty());
    Ok(())
}

/// The cover of each of `cells`. Those that are merged also get their area.
fn covers(sheet: &Sheet, cells: &mut [Cell], allowance: &mut Allowance<'_>) -> Result<Vec<Cover>> {
    let mut covers = vec![Cover { is_hidden: sheet.is_hidden, has_backdrop: false }; cells.len()];
    for area in &sheet.hidden {
        for at in positions(cells, area, allowance)? {
            covers[at].is_hidden = true;
        }
    }
    for area in &sheet.backdrops {
        for at in positions(cells, area, allowance)? {
            covers[at].has_backdrop = true;
        }
    }
    for area in &sheet.merges {
        for at in positions(cells, area, allowance)? {
            cells[at].merged = Some(area.clone());
            if cells[at].place != area.first() {
                covers[at].is_hidden = true;
            } else if covers[at].is_hidden && !sheet.is_hidden {
                // A merged cell shows its words in whatever rows and columns it has left.
                allowance.visit(sheet.hidden.len())?;
                covers[at].is_hidden = is_all_hidden(area, &sheet.hidden);
            }
        }
    }
    Ok(covers)
}

/// Makes an object of each conditional format that is compared, and flags the cells under it.
fn add_rules(sheet: &mut Sheet, cells: &mut [Cell], allowance: &mut Allowance<'_>) -> Result<()> {
    let mut lists = std::mem::take(&mut sheet.rules);
    // Programs list rules in different orders, and cut one into several where rows are added.
    lists.sort_by_cached_key(|list| Area::corner_of(&list.areas));
    let mut digests = FxHashSet::default();
    for list in lists {
        let rules: Vec<_> = list.rules.iter().filter_map(Rule::object).collect();
        for area in list.areas.iter().filter(|_| !rules.is_empty()) {
            for at in positions(cells, area, allowance)? {
                cells[at].is_ruled = true;
            }
        }
        sheet.objects.extend(rules.into_iter().filter(|rule| digests.insert(rule.digest)));
    }
    Ok(())
}

/// A format's own sign for zero, such as a dash, shows even where the sheet hides its zeros.
fn blank_zero(cell: &mut Cell) {
    if cell.value == Value::Number(0.0) && cell.text().contains('0') {
        cell.runs.iter_mut().for_each(|(text, _)| text.clear());
        cell.stored = Stored::Number;
    }
}

/// Puts the signs of a symbol font in place of their codes: Wingdings has a tick for `ü`.
fn show_signs(cell: &mut Cell) {
    for (text, font) in &mut cell.runs {
        let Some(family) = font.symbol_font else { continue };
        *text = text.chars().map(|c| sign(family, c)).collect();
        // The font matters only to a sign that Unicode is not known to have.
        font.symbol_font.take_if(|_| !text.contains(is_private_sign));
    }
}

/// Whether all the rows of an area are `hidden`, or all its columns.
fn is_all_hidden(area: &Area, hidden: &[Area]) -> bool {
    let rows = hidden.iter().filter(|own| own.columns == (1..=LAST_COLUMN)).map(|own| &own.rows);
    let columns = hidden.iter().filter(|own| own.rows == (1..=LAST_ROW)).map(|own| &own.columns);
    is_covered(&area.rows, rows.collect()) || is_covered(&area.columns, columns.collect())
}

fn is_covered(range: &RangeInclusive<u32>, mut covers: Vec<&RangeInclusive<u32>>) -> bool {
    covers.sort_by_key(|cover| cover.start());
    let mut first_bare = *range.start();
    for cover in covers {
        if cover.contains(&first_bare) {
            first_bare = cover.end().saturating_add(1);
        }
    }
    first_bare > *range.end()
}

/// Joins the words of each row.
pub(crate) fn lines(cells: &[(u32, String)]) -> Vec<String> {
    let rows = cells.chunk_by(|first, second| first.0 == second.0);
    rows.map(|row| row.iter().map(|(_, words)| words.as_str()).collect::<Vec<_>>().join(" | "))
        .collect()
}

/// Where it is not known whether a rule hides a cell, its words are compared and are not shown.
fn take_unseen_by_rules(cell: &mut Cell, cover: Cover, possible: &[Outcome]) -> String {
    if let [only] = possible {
        return take_unseen(cell, cover, only);
    }
    let mut unseen = possible.iter().map(|outcome| take_unseen(&mut cell.clone(), cover, outcome));
    if let Some(first) = unseen.next()
        && unseen.all(|other| other == first)
    {
        return take_unseen(cell, cover, &possible[0]);
    }
    let formula = cell.formula.take();
    let words = take_unseen(cell, Cover { is_hidden: true, ..cover }, &Outcome::default());
    cell.formula = formula;
    cell.stored = Stored::Doubtful(xxh3_128(words.as_bytes()));
    words
}

/// Shows a cell's value in the number format of a rule.
fn reformat(cell: &mut Cell, outcome: &Outcome) {
    let Some(format) = &outcome.format else { return };
    // Programs write "General" into rules that were given no format.
    if format.is_general() && !matches!(cell.stored, Stored::Unshown(_)) {
        return;
    }
    let font = cell.look.font;
    (cell.runs, cell.stored) = match &cell.value {
        Value::Number(number) => format.number(*number, font),
        Value::Text(text) if cell.text() == *text => format.text(std::mem::take(&mut cell.runs)),
        Value::Text(text) => format.text(vec![(text.clone(), font)]),
        // Such a value may be a number that the format does not show.
        Value::Unknown
            if cell.stored != Stored::Missing && format.samples().iter().any(String::is_empty) =>
        {
            (Vec::new(), Stored::Unshown(cell.text()))
        }
        _ => return,
    };
}

/// Takes out of a cell all that cannot be seen, once its rules have this `outcome`.
fn take_unseen(cell: &mut Cell, cover: Cover, outcome: &Outcome) -> String {
    reformat(cell, outcome);
    let ground = outcome.fill.or(cell.look.fill).or((!cover.has_backdrop).then_some(WHITE));
    // LibreOffice saves these two values as formulas.
    cell.formula.take_if(|formula| matches!(formula.trim_end_matches("()"), "=TRUE" | "=FALSE"));
    for (_, font) in &mut cell.runs {
        font.is_struck = outcome.is_struck.unwrap_or(font.is_struck) || cell.look.is_crossed_out;
    }
    // A formula whose result is "" is there to be read, as any other is.
    if cell.runs.is_empty() && cell.formula.is_some() && cell.stored == Stored::Text {
        cell.runs.push((String::new(), cell.look.font));
    }
    let mut words = String::new();
    cell.runs.retain(|(text, font)| {
        let font = Font { ink: outcome.ink.or(font.ink), ..*font };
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
            Stored::Unshown(value) | Stored::Rounded(value) | Stored::Replaced(value) => {
                words = value
            }
            Stored::Missing if !cover.is_hidden => cell.stored = Stored::Missing,
            _ => {}
        }
    }
    // A format may show other words in place of a number, such as "on request".
    if let Stored::Rounded(value) = &cell.stored
        && !cell.text().contains(char::is_numeric)
    {
        words += value;
        cell.stored = Stored::Number;
    } else if let Stored::Replaced(value) = &cell.stored {
        words += value;
        cell.stored = Stored::Text;
    }
    let is_shown = !cell.runs.is_empty() || cell.stored == Stored::Missing;
    if !is_shown {
        words.extend(cell.formula.take().map(|formula| unshifting(&formula)));
    }
    words
}
