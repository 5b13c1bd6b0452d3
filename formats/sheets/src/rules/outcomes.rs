//! Finds how each cell may look once its rules are applied. A rule that cannot be worked out leaves
//! two possibilities.

use std::rc::Rc;

use onediff_model::Colour;
use rustc_hash::{FxHashMap, FxHashSet};

use super::book::Book;
use super::evaluate::Evaluator;
use super::expression::parse;
use super::{Condition, Effect, Rule, functions};
use crate::cell::{Cell, Stored, Value};
use crate::error::Result;
use crate::look::{Font, WHITE};
use crate::numbers::Format;
use crate::workbook::{Allowance, Sheet, Workbook, positions};

/// A cell with more possible looks than this is taken to be possibly hidden.
const MOST_OUTCOMES: usize = 16;
/// A sheet whose rules have more fills than this has all its rules worked out.
const MOST_FILLS: usize = 64;

/// What the rules that hold do to one cell.
#[derive(Clone, Default)]
pub(crate) struct Outcome {
    pub ink: Option<Colour>,
    pub fill: Option<Colour>,
    pub is_struck: Option<bool>,
    pub format: Option<Rc<Format>>,
    /// The position of the list in which a rule has stopped the later ones.
    stopped_list: Option<usize>,
}

/// By the position of a cell. The first of each is that in which no doubtful rule holds, and there
/// are none if there would be too many.
pub(crate) type Outcomes = FxHashMap<usize, Vec<Outcome>>;

impl Outcome {
    /// Of two rules that set the same thing, the earlier prevails.
    fn with(&self, later: &Outcome) -> Outcome {
        Outcome {
            ink: self.ink.or(later.ink),
            fill: self.fill.or(later.fill),
            is_struck: self.is_struck.or(later.is_struck),
            format: self.format.clone().or(later.format.clone()),
            stopped_list: later.stopped_list.or(self.stopped_list),
        }
    }

    fn is_same(&self, other: &Outcome) -> bool {
        self.ink == other.ink
            && self.fill == other.fill
            && self.is_struck == other.is_struck
            && self.format.as_ref().map(Rc::as_ptr) == other.format.as_ref().map(Rc::as_ptr)
            && self.stopped_list == other.stopped_list
    }
}

/// The outcomes of each sheet. Its cells must be in reading order.
pub(crate) fn work_out(
    workbook: &Workbook,
    allowance: &mut Allowance<'_>,
) -> Result<Vec<Outcomes>> {
    let book = Book::new(workbook);
    let sheets = 0..workbook.sheets.len();
    sheets.map(|position| of_sheet(workbook, position, &book, allowance)).collect()
}

fn of_sheet(
    workbook: &Workbook,
    position: usize,
    book: &Book<'_>,
    allowance: &mut Allowance<'_>,
) -> Result<Outcomes> {
    let sheet = &workbook.sheets[position];
    let mut covered = Vec::new();
    let mut rules = Vec::new();
    for (number, list) in sheet.rules.iter().enumerate() {
        let mut cells = Vec::new();
        for area in &list.areas {
            cells.extend(positions(&sheet.cells, area, allowance)?);
        }
        cells.sort_unstable();
        cells.dedup();
        allowance.visit(cells.len().saturating_mul(list.rules.len()))?;
        covered.push(cells);
        rules.extend(list.rules.iter().map(|rule| (rule, number)));
    }
    rules.sort_by_key(|(rule, _)| rule.priority);

    let mut outcomes = cells_at_stake(sheet, &covered);
    for (rule, number) in rules {
        let cells = &covered[number];
        if !cells.iter().any(|at| outcomes.contains_key(at)) {
            continue;
        }
        let list = if workbook.has_one_list_of_rules { 0 } else { number };
        let own = outcome_of(rule, list, workbook.counts_from_1904);
        let test = tester(rule, position, cells.iter().map(|&at| &sheet.cells[at]), book);
        for at in cells {
            if let Some(possible) = outcomes.get_mut(at) {
                add(possible, &own, list, test(&sheet.cells[*at]));
            }
        }
    }
    Ok(outcomes)
}

/// Most rules only colour cells, and need not be worked out. This starts an outcome for each cell
/// whose words a rule may hide, show or alter.
fn cells_at_stake(sheet: &Sheet, covered: &[Vec<usize>]) -> Outcomes {
    let all = sheet.rules.iter().flat_map(|list| &list.rules);
    let fills: FxHashSet<Colour> = all.filter_map(|rule| rule.effect.fill).collect();
    let mut outcomes = Outcomes::default();
    for (list, cells) in sheet.rules.iter().zip(covered) {
        for Rule { effect, .. } in &list.rules {
            // One rule may give the ink, and another the fill.
            let font = Font { ink: effect.ink, ..Font::default() };
            let may_blend = fills.len() > MOST_FILLS
                || effect.ink.is_some() && fills.iter().any(|&fill| font.blends_into(fill));
            let is_weighty = may_blend || effect.alters_words();
            for &at in
                cells.iter().filter(|&&at| is_weighty || is_at_stake(&sheet.cells[at], effect))
            {
                outcomes.entry(at).or_insert_with(|| vec![Outcome::default()]);
            }
        }
    }
    outcomes
}

/// Whether some of a cell's words are unseen with the effect, or without it.
fn is_at_stake(cell: &Cell, effect: &Effect) -> bool {
    let ground = cell.look.fill.unwrap_or(WHITE);
    matches!(cell.stored, Stored::Unshown(_))
        || cell.runs.iter().any(|(_, font)| {
            let ruled = Font { ink: effect.ink.or(font.ink), ..*font };
            font.blends_into(ground) || ruled.blends_into(effect.fill.unwrap_or(ground))
        })
}

fn outcome_of(rule: &Rule, list: usize, counts_from_1904: bool) -> Outcome {
    let effect = &rule.effect;
    Outcome {
        ink: effect.ink,
        fill: effect.fill,
        is_struck: effect.is_struck,
        format: effect.code.as_ref().map(|code| Rc::new(Format::custom(code, counts_from_1904))),
        stopped_list: rule.stops.then_some(list),
    }
}

/// Adds a rule of `list` to the possible looks of a cell.
fn add(possible: &mut Vec<Outcome>, rule: &Outcome, list: usize, holds: Option<bool>) {
    for at in 0..possible.len() {
        if holds == Some(false) || possible[at].stopped_list == Some(list) {
            continue;
        }
        let applied = possible[at].with(rule);
        if holds == Some(true) {
            possible[at] = applied;
        } else if !possible.iter().any(|known| known.is_same(&applied)) {
            possible.push(applied);
        }
    }
    if possible.len() > MOST_OUTCOMES {
        possible.clear();
    }
}

/// Says whether a rule holds for a cell, if that can be known.
type Test<'t> = Box<dyn Fn(&Cell) -> Option<bool> + 't>;

/// `cells` are all those of the rule.
fn tester<'t>(
    rule: &'t Rule,
    sheet: usize,
    cells: impl Iterator<Item = &'t Cell>,
    book: &'t Book<'_>,
) -> Test<'t> {
    match &rule.condition {
        Condition::Formula(formula, origin) | Condition::FormulaOfNumbers(formula, origin) => {
            let skips_text = matches!(rule.condition, Condition::FormulaOfNumbers(..));
            let expression = parse(formula, sheet, book);
            Box::new(move |cell| {
                if skips_text && matches!(cell.value, Value::Text(_)) {
                    return Some(false);
                }
                Evaluator { book, origin: *origin, place: cell.place }.holds(expression.as_ref()?)
            })
        }
        Condition::Repeated | Condition::Unique => {
            let wants_repeats = matches!(rule.condition, Condition::Repeated);
            let counts = counts(cells, book);
            Box::new(move |cell| {
                let count = counts.as_ref()?.get(&functions::key(&cell.value)?)?;
                Some((*count > 1) == wants_repeats)
            })
        }
        Condition::Unknown(_) => Box::new(|_| None),
    }
}

/// How often each value occurs; none if one is not known.
fn counts<'c>(
    cells: impl Iterator<Item = &'c Cell>,
    book: &Book<'_>,
) -> Option<FxHashMap<String, usize>> {
    let mut counts = FxHashMap::default();
    for cell in cells {
        book.spend_on(&cell.value)?;
        if let Some(key) = functions::key(&cell.value) {
            *counts.entry(key).or_default() += 1;
        }
    }
    Some(counts)
}
