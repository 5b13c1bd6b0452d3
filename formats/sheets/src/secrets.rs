//! Takes out of a formula the names of what no reader sees: `='Our costs'!B2*2` is quoted as
//! `=[hidden]!B2*2` if that sheet is hidden.

use rustc_hash::FxHashSet;

use crate::cell::Stored;
use crate::link;
use crate::tokens::{tokens, unquoted};
use crate::workbook::{Sheet, Workbook};

/// Stands for a private name, or for a whole formula.
pub(crate) const HIDDEN: &str = "[hidden]";

/// All in lower case, since names in formulas are matched so.
pub(crate) struct Secrets {
    sheets: FxHashSet<String>,
    /// Hidden names, and the names and tables of hidden sheets.
    names: FxHashSet<String>,
    /// The headings that tables show. Any other name of a table's column is private.
    shown_headings: FxHashSet<String>,
}

impl Secrets {
    /// The workbook's sheets must hold only what shows.
    pub fn of(workbook: &Workbook) -> Secrets {
        let mut secrets = Secrets {
            sheets: FxHashSet::default(),
            names: FxHashSet::default(),
            shown_headings: workbook.sheets.iter().flat_map(shown_headings).collect(),
        };
        for sheet in workbook.sheets.iter().filter(|sheet| sheet.is_hidden) {
            secrets.sheets.insert(sheet.name.to_lowercase());
            secrets.names.extend(sheet.tables.iter().map(|(name, _)| name.to_lowercase()));
        }
        // A copy of a sheet has copies of its names, and those give nothing away.
        let (private, open): (Vec<_>, Vec<_>) =
            workbook.names.iter().partition(|name| workbook.is_private(name));
        secrets.names.extend(private.iter().map(|name| name.name.to_lowercase()));
        for name in open {
            secrets.names.remove(&name.name.to_lowercase());
        }
        secrets
    }

    /// The formula as outputs may quote it; none if it has nothing private.
    pub fn masked(&self, formula: &str) -> Option<String> {
        if self.sheets.is_empty() && self.names.is_empty() && !formula.contains(['[', '\'', '"']) {
            return None;
        }
        let tokens = tokens(formula);
        let mut masked = String::new();
        for (at, token) in tokens.iter().enumerate() {
            let is_private = self.is_private(token, &tokens[at + 1..]);
            masked += if is_private { HIDDEN } else { token };
        }
        (masked != formula).then_some(masked)
    }

    /// The same for a link.
    fn masked_link(&self, address: &str) -> Option<String> {
        if address.starts_with('#') {
            return self.masked(address);
        }
        (!link::is_on_web(address)).then(|| HIDDEN.to_owned())
    }

    fn is_private(&self, token: &str, following: &[&str]) -> bool {
        let words = unquoted(token).to_lowercase();
        if token.starts_with('"') {
            return self.is_named_in_string(&words) || link::is_whole_path(&words);
        } else if token.starts_with('[') {
            return !self.is_open_group(&words);
        }
        // No sheet's name has a slash, so this is the path of another file.
        let is_path = token.starts_with('\'') && words.contains(['/', '\\']);
        match following {
            _ if is_path => true,
            // `Jan:Mar!B2` covers a run of sheets.
            ["!", ..] | [":", _, "!", ..] => words.split(':').any(|own| self.sheets.contains(own)),
            ["(", ..] => self.names.contains(&words),
            _ => {
                self.names.contains(&words)
                    || token.starts_with('\'') && self.sheets.contains(&words)
            }
        }
    }

    /// `INDIRECT` and `HYPERLINK` take a place as a string: `"'Our costs'!B2"`.
    fn is_named_in_string(&self, words: &str) -> bool {
        let place = words.trim_start_matches('#');
        // LibreOffice writes a stop where Excel has an exclamation mark.
        let sheets = [place.split_once('!'), place.rsplit_once('.'), Some((place, ""))];
        let mut sheets = sheets.into_iter().flatten().map(|(sheet, _)| sheet);
        sheets.any(|sheet| self.sheets.contains(&unquoted(sheet.trim_start_matches('$'))))
            || self.names.contains(place.split('[').next().unwrap_or_default())
    }

    /// Whether brackets hold only the number of another file, or columns that show: `[@Rate]`.
    fn is_open_group(&self, group: &str) -> bool {
        let group = group.replace('\'', "");
        let mut parts = group.split(['[', ']']).map(|part| part.trim_start_matches('@').trim());
        parts.all(|part| {
            matches!(part, "" | "," | ":" | "#all" | "#data" | "#headers" | "#totals" | "#this row")
                || part.parse::<u32>().is_ok()
                || self.shown_headings.contains(part)
        })
    }
}

fn shown_headings(sheet: &Sheet) -> Vec<String> {
    let mut seen = FxHashSet::default();
    let mut headings = Vec::new();
    for (_, area) in &sheet.tables {
        let first = area.first();
        let start = sheet.cells.partition_point(|cell| cell.place < first);
        let cells = sheet.cells[start..].iter().take_while(|cell| {
            cell.place.row == first.row && area.contains(cell.place) && seen.insert(cell.place)
        });
        headings.extend(cells.map(|cell| cell.text().trim().replace('\'', "").to_lowercase()));
    }
    headings
}

/// Gives each formula and link that names something private the form in which it may be quoted.
pub(crate) fn mask_cells(workbook: &mut Workbook) {
    let secrets = Secrets::of(workbook);
    for sheet in &mut workbook.sheets {
        for cell in &mut sheet.cells {
            cell.link = cell.link.as_deref().map(link::spelled);
            cell.masked_link = cell.link.as_ref().and_then(|own| secrets.masked_link(own));
            let Some(formula) = &cell.formula else { continue };
            let is_doubtful = matches!(cell.stored, Stored::Doubtful(_));
            cell.masked_formula = match is_doubtful || sheet.is_protected && cell.look.hides_formula
            {
                true => Some(HIDDEN.to_owned()),
                false => secrets.masked(formula),
            };
        }
    }
    for name in &mut workbook.names {
        name.masked_formula = name.masked_formula.take().or_else(|| secrets.masked(&name.formula));
    }
}
