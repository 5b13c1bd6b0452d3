//! Finds the totals that were the sum of their row or column, and no longer are.

use std::collections::BTreeSet;

use onediff_language::WordKind;
use onediff_model::{Change, Decimal, Document, Finding, FindingKind, NodeId, Pair, Side, Value};

use super::context::Context;
use super::fates::Fates;
use super::figures::YEARS;
use super::subjects::{cells, subject};
use crate::tree::table_of;
use crate::wording;

/// So many totals of one table are checked in each direction, since each reads the rows above it.
const MOST_TOTALS: usize = 50;
/// Shares that were rounded may miss their total by a tenth of a point, as three of 33.3% do.
const ROUNDED_SHARES: Decimal = Decimal::from_parts(1, 0, 0, false, 1);
/// A wider table is a layout or a drawing.
const MOST_COLUMNS: usize = 64;
/// The word for a total is among so many first tokens of its cell: "Annual grand total".
const LABEL_TOKENS: usize = 4;

/// The cells of a table by row and column, or the other way round for totals across.
struct Grid<'c> {
    context: &'c Context<'c>,
    side: Side,
    lines: Vec<Vec<Option<NodeId>>>,
    /// For each line, the cell that calls it a total.
    labels: Vec<Option<NodeId>>,
}

fn table_at(document: &Document, offset: usize) -> Option<NodeId> {
    table_of(document, document.block_at(offset)?)
}

impl<'c> Grid<'c> {
    fn new(context: &'c Context<'c>, side: Side, table: NodeId, is_across: bool) -> Self {
        let document = context.document(side);
        let mut lines: Vec<Vec<Option<NodeId>>> = Vec::new();
        for row in document.children(table) {
            let line = lines.push_mut(Vec::new());
            for (column, cell) in
                cells(document, row).take_while(|(column, _)| *column < MOST_COLUMNS)
            {
                line.resize(column, None);
                line.push(Some(cell));
            }
        }
        if is_across {
            let width = lines.iter().map(Vec::len).max().unwrap_or(0);
            lines = (0..width)
                .map(|column| {
                    lines.iter().map(|line| line.get(column).copied().flatten()).collect()
                })
                .collect();
        }
        let is_label = |cell: &NodeId| {
            let tokens = context.corpus.versions[side].tokens_of(*cell).first(LABEL_TOKENS);
            let mut words = tokens.clone().flat_map(|token| {
                context.scanner.words.of(context.corpus.versions[side].key(token))
            });
            words.any(|word| word.can_open(WordKind::Total)) && {
                let window = context.scanner.window(side, &tokens);
                window.positions(&tokens).any(|at| window.is(at, WordKind::Total))
            }
        };
        let reach = if is_across { 1 } else { MOST_COLUMNS };
        let labels = lines
            .iter()
            .map(|line| line.iter().flatten().copied().take(reach).find(is_label))
            .collect();
        Grid { context, side, lines, labels }
    }

    fn cell(&self, line: usize, place: usize) -> Option<NodeId> {
        *self.lines[line].get(place)?
    }

    /// The line and the place in it of the cell at `offset`.
    fn find(&self, offset: usize) -> Option<(usize, usize)> {
        let document = self.context.document(self.side);
        let holds = |cell: &Option<NodeId>| {
            cell.is_some_and(|cell| document.node(cell).span.contains(&offset))
        };
        self.lines
            .iter()
            .enumerate()
            .find_map(|(line, cells)| Some((line, cells.iter().position(holds)?)))
    }

    /// The value that a cell is: zero if it has no figure or is struck through, and none if it is not one value.
    fn value(&self, line: usize, place: usize) -> Option<Value> {
        let nothing = Some(Value::Number(Decimal::ZERO));
        let Some(cell) = self.cell(line, place) else { return nothing };
        let version = &self.context.corpus.versions[self.side];
        let tokens = version.tokens_of(cell);
        let has_figure = tokens.clone().any(|token| version.text(token).contains(char::is_numeric));
        let is_year = tokens.len() == 1
            && version.text(tokens.start).parse().is_ok_and(|year| YEARS.contains(&year));
        let is_struck = |token| version.document.style_at(version.start(token)).strike;
        if !has_figure || tokens.clone().all(is_struck) || line == 0 && is_year {
            return nothing;
        }
        let mut entities = self.context.scanner.touching(self.side, &tokens).into_iter();
        entities.find(|entity| self.context.is_all_of(self.side, entity, &tokens))?.value
    }

    fn is_share(&self, line: usize, place: usize) -> bool {
        matches!(self.value(line, place), Some(Value::Percentage(_)))
    }

    /// What a cell adds to a sum. A percentage adds only to one of shares.
    fn addend(&self, line: usize, place: usize, are_shares: bool) -> Option<Decimal> {
        match self.value(line, place)? {
            Value::Amount { amount: value, .. }
            | Value::Number(value)
            | Value::Duration { count: value, .. } => Some(value),
            Value::Percentage(value) => are_shares.then_some(value),
            _ => None,
        }
    }

    /// How many of the lines up to `last` have a word such as "less" in their names.
    fn uncounted(&self, last: usize) -> usize {
        let version = &self.context.corpus.versions[self.side];
        let has_word = |&cell: &NodeId| {
            let window = self.context.scanner.window(self.side, &version.tokens_of(cell).first(1));
            (0..window.atoms.len()).any(|at| window.is(at, WordKind::Uncounted))
        };
        self.lines[..=last]
            .iter()
            .filter(|line| line.iter().flatten().take(2).any(has_word))
            .count()
    }

    /// What the total on `line` may be the sum of, each way with how many figures it has: the lines
    /// since the last total, those with that total, all but the totals, and the totals alone.
    fn sums(&self, line: usize, place: usize) -> [Option<(Decimal, usize)>; 4] {
        // The first line may be a heading with a year in it.
        let are_shares = self.is_share(line, place);
        let addends: Vec<_> = (0..line)
            .map(|above| {
                self.addend(above, place, are_shares).or((above == 0).then_some(Decimal::ZERO))
            })
            .collect();
        let last_total = (0..line).rfind(|&above| self.labels[above].is_some());
        let sum = |counts: &dyn Fn(usize) -> bool| {
            let mut own = (0..line).filter(|&above| counts(above)).map(|above| addends[above]);
            own.try_fold((Decimal::ZERO, 0), |(sum, count), addend| {
                Some((sum.checked_add(addend?)?, count + usize::from(!addend?.is_zero())))
            })
        };
        [
            sum(&|above| Some(above) > last_total),
            sum(&|above| Some(above) >= last_total),
            sum(&|above| self.labels[above].is_none()),
            sum(&|above| self.labels[above].is_some()),
        ]
    }
}

pub(super) fn mismatches(context: &Context, fates: &Fates, changes: &[Change]) -> Vec<Finding> {
    let old = context.document(Side::Old);
    let edited =
        changes.iter().filter(|change| change.substantive && change.spans != Pair::default());
    let tables: BTreeSet<NodeId> =
        edited.filter_map(|change| table_at(old, change.spans.old.start)).collect();
    let mut findings: Vec<Finding> = Vec::new();
    for (table, is_across) in tables.into_iter().flat_map(|table| [(table, false), (table, true)]) {
        let grid = Grid::new(context, Side::Old, table, is_across);
        let totals = (0..grid.lines.len()).filter(|&line| grid.labels[line].is_some());
        for line in totals.take(MOST_TOTALS) {
            for finding in of_line(&grid, line, is_across, fates, changes).unwrap_or_default() {
                // The corner of a table is a total in both directions.
                if findings.iter().all(|known| known.places != finding.places) {
                    findings.push(finding);
                }
            }
        }
    }
    findings
}

fn of_line(
    old: &Grid,
    line: usize,
    is_across: bool,
    fates: &Fates,
    changes: &[Change],
) -> Option<Vec<Finding>> {
    let context = old.context;
    let fate =
        |cell: NodeId| fates.word_kept_at(context.document(Side::Old).node(cell).span.clone());
    let label = fate(old.labels[line]?)?;
    let table = table_at(context.document(Side::New), label)?;
    let new = Grid::new(context, Side::New, table, is_across);
    let (new_line, _) = new.find(label)?;
    let has_same_places = old.lines[line].len() == new.lines[new_line].len();

    let mismatch = |place: usize| {
        let total = old.addend(line, place, true).filter(|total| !total.is_zero())?;
        let way = old
            .sums(line, place)
            .iter()
            .position(|sum| sum.is_some_and(|(sum, count)| sum == total && count > 1))?;
        let heading = old.cell(0, place).and_then(fate).and_then(|offset| new.find(offset));
        let place = heading.map(|(_, place)| place).or(has_same_places.then_some(place))?;
        let total = new.addend(new_line, place, true).filter(|total| !total.is_zero())?;
        let sums = new.sums(new_line, place);
        let slack = if new.is_share(new_line, place) { ROUNDED_SHARES } else { Decimal::ZERO };
        let is_off = sums.iter().flatten().all(|(sum, _)| (*sum - total).abs() > slack);
        let (sum, _) =
            sums[way].filter(|_| is_off && new.uncounted(new_line) <= old.uncounted(line))?;

        let version = &context.corpus.versions.new;
        let span = version.span(&version.tokens_of(new.cell(new_line, place)?));
        let summed: Vec<_> = (0..=new_line)
            .filter_map(|line| new.cell(line, place))
            .map(|cell| &version.document.node(cell).span)
            .collect();
        let within = changes.iter().filter(|change| {
            change.substantive
                && version.document.node(table).span.contains(&change.spans.new.start)
        });
        let is_summed =
            |change: &&Change| summed.iter().any(|cell| cell.contains(&change.spans.new.start));
        let cause =
            within.clone().find(is_summed).or(within.clone().next()).map(|change| change.id);
        let text = version.document.quote(span.clone());
        let names = subject(context, Side::New, span.start).into_iter();
        let names: Vec<String> = names.map(|span| context.outlines.new.name(span)).collect();
        let message = |place: &str| wording::total_mismatch(&text, &names, sum, is_across, place);
        Some(context.finding(
            FindingKind::TotalMismatch,
            Vec::from_iter(cause),
            vec![span],
            message,
        ))
    };
    Some((0..old.lines[line].len()).filter_map(mismatch).collect())
}
