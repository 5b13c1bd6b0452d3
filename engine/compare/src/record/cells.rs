//! Records what differs between two cells of workbooks, beside what they show.

use onediff_model::{
    COLOURS, Category, ChangeKind, DetailKind, Document, FORMULA, LINK, MERGED, NodeId, NodeKind,
    OUT_OF_ORDER, OVER_CELL, Pair, RULE, RUNNING_LINES, STORED_DATE, STORED_VALUE, Side, Span,
};

use super::looks::canonical;
use super::recorder::{Recorder, quote};
use super::shifts::cells_in;
use crate::wording;

impl Recorder<'_, '_> {
    pub(super) fn compare_sheet_cells(&mut self, cells: Pair<NodeId>, has_moved: bool) {
        let corpus = self.corpus;
        let attribute =
            |name| Pair::from_fn(|side| corpus.document(side).attribute(cells[side], name));
        // A cell's span ends in the mark of its last paragraph.
        let spans = Pair::from_fn(|side| {
            let span = &corpus.document(side).node(cells[side]).span;
            span.start..span.end.saturating_sub(1).max(span.start)
        });
        let texts = corpus.texts(&spans);

        let formulas =
            Pair::from_fn(|side| corpus.document(side).whole_attribute(cells[side], FORMULA));
        let are_same = |values: Pair<Option<&str>>| match values {
            // The same words in a row that moved refer to another row than their own.
            _ if values.old == values.new && !has_moved => true,
            Pair { old: Some(old), new: Some(new) } if has_moved => {
                self.shifts().follow(cells.old, Pair::new(old, new))
            }
            Pair { old: Some(old), new: Some(new) } => {
                self.shifts().are_same(cells.old, Pair::new(old, new))
            }
            _ => values.old == values.new,
        };
        let is_same_formula = are_same(formulas);
        let is_same_merge = are_same(attribute(MERGED));
        if !is_same_merge {
            self.cell_change(&spans, MERGED, attribute(MERGED), true);
        }
        let rules = attribute(RULE);
        if rules.old != rules.new && Side::all(|side| !texts[side].is_empty()) {
            self.cell_change(&spans, RULE, rules, true);
        }
        let stored = Pair::from_fn(|side| {
            attribute(STORED_VALUE)[side].or(attribute(STORED_DATE)[side]).or(Some(texts[side]))
        });
        // A date that was typed as text reads as the same date does.
        let dates = attribute(STORED_DATE);
        let is_comparable = texts.old == texts.new && dates.old.is_some() == dates.new.is_some();
        if !is_same_formula {
            let is_withheld = corpus.document(Side::New).withheld().hidden_text;
            let quoted = if is_withheld { attribute(FORMULA) } else { formulas };
            self.cell_change(&spans, FORMULA, quoted, true);
        } else if is_comparable && stored.old != stored.new {
            self.cell_change(&spans, STORED_VALUE, stored, true);
        }

        self.compare_cell_links(cells, &spans);
        let colours = attribute(COLOURS);
        if colours.old != colours.new && !self.try_ledger(Category::Formatting) {
            self.cell_change(&spans, COLOURS, colours, false);
        }
    }

    /// A link that leads elsewhere is substantive. One that comes or goes is formatting, as in a
    /// Word file.
    fn compare_cell_links(&mut self, cells: Pair<NodeId>, spans: &Pair<Span>) {
        let documents = self.corpus.documents();
        let links = Pair::from_fn(|side| documents[side].whole_attribute(cells[side], LINK));
        if links.old == links.new || Side::any(|side| spans[side].is_empty()) {
            return;
        }
        // Two web addresses are compared with the looks of the words.
        let is_on_web = |side: Side| documents[side].style_at(spans[side].start).link.is_some();
        let is_settled = match links {
            Pair { old: Some(old), new: Some(new) } if old.starts_with('#') => {
                self.shifts().are_same(cells.old, Pair::new(old, new))
            }
            Pair { old: Some(old), new: Some(new) } => {
                Side::all(is_on_web) || canonical(old) == canonical(new)
            }
            _ => self.try_ledger(Category::Formatting),
        };
        if !is_settled {
            let masked = Pair::from_fn(|side| documents[side].attribute(cells[side], LINK));
            let quoted = if documents.new.withheld().hidden_text { masked } else { links };
            self.cell_change(spans, LINK, quoted, Side::all(|side| links[side].is_some()));
        }
    }

    /// A workbook's row moves cell by cell, and is one change. If `spans` are the next cell of the
    /// row that moved last, this adds them to its change, and gives that.
    pub(super) fn extend_moved_row(&mut self, spans: &Pair<Span>) -> Option<usize> {
        let change = &mut self.record.changes[self.last_move?];
        let documents = self.corpus.documents();
        let is_next_cell = Side::all(|side| {
            let document = documents[side];
            let row = |offset| document.node(document.sheet_cell_at(offset)?).parent;
            let [last, next] = [&change.spans[side], &spans[side]];
            row(next.start).is_some_and(|own| row(last.start) == Some(own))
                && document
                    .text()
                    .get(last.end..next.start)
                    .is_some_and(|gap| gap.trim().is_empty())
        });
        if !is_next_cell {
            return None;
        }
        change.spans = Pair::from_fn(|side| change.spans[side].start..spans[side].end);
        Some(change.id)
    }

    /// Quotes the rows that [`Self::extend_moved_row`] has put together.
    pub(super) fn quote_moved_rows(&mut self) {
        let documents = self.corpus.documents();
        for change in self.record.changes.iter_mut().filter(|own| own.kind == ChangeKind::Move) {
            if documents.new.sheet_cell_at(change.spans.new.start).is_some() {
                change.old = quote(documents.old, &change.spans.old);
                change.new = quote(documents.new, &change.spans.new);
            }
        }
    }

    /// `spans` are the two ends of a move, which may be cells of workbooks.
    pub(super) fn compare_moved_cells(&mut self, spans: &Pair<Span>) {
        let cells = Pair::from_fn(|side| cells_in(self.corpus.document(side), &spans[side]));
        if cells.old.len() == cells.new.len() {
            for (old, new) in cells.old.into_iter().zip(cells.new) {
                self.compare_sheet_cells(Pair::new(old, new), true);
            }
        }
    }

    fn cell_change(
        &mut self,
        spans: &Pair<Span>,
        name: &str,
        values: Pair<Option<&str>>,
        substantive: bool,
    ) {
        let what = match values.old.filter(|_| values.old == values.new) {
            Some(value) => wording::same_looking(name, value),
            None => wording::attribute(name, values),
        };
        let detail = format!("{} {what}", NodeKind::Cell.name());
        let change = self.change(ChangeKind::Attribute, spans);
        change.substantive = substantive;
        change.set_detail(DetailKind::Attributes(NodeKind::Cell), detail);
    }

    /// `floats` are two paragraphs, which may be pictures or shapes over sheets. A tick that moves
    /// to another row says something else.
    pub(super) fn compare_cells_under(&mut self, floats: Pair<NodeId>) {
        let documents = self.corpus.documents();
        let cells = Pair::from_fn(|side| documents[side].attribute(floats[side], OVER_CELL));
        if let Pair { old: Some(old), new: Some(new) } = cells
            && !self.shifts().are_same(floats.old, Pair::new(old, new))
        {
            self.paragraph_change(floats, OVER_CELL, cells);
        }
    }

    /// `names` are two paragraphs, which may be the names of sheets. A header that several sheets
    /// have is one story, so its words do not tell that one sheet has gained or lost it.
    pub(super) fn compare_running_lines(&mut self, names: Pair<NodeId>) {
        let documents = self.corpus.documents();
        let lines = Pair::from_fn(|side| documents[side].attribute(names[side], RUNNING_LINES));
        let Pair { old: Some(old), new: Some(new) } = lines else { return };
        let lines = Pair::new(old, new);
        let only_on_other_sheets = Pair::from_fn(|side| {
            let other = side.other();
            lines[side].lines().find(|line| {
                !lines[other].lines().any(|own| own == *line)
                    && has_running_line(documents[other], line)
            })
        });
        if Side::any(|side| only_on_other_sheets[side].is_some()) {
            self.paragraph_change(names, RUNNING_LINES, only_on_other_sheets);
        }
    }

    fn paragraph_change(&mut self, nodes: Pair<NodeId>, name: &str, values: Pair<Option<&str>>) {
        let spans = Pair::from_fn(|side| self.corpus.document(side).node(nodes[side]).text.clone());
        let kind = self.corpus.document(Side::New).node(nodes.new).kind;
        let change = self.change(ChangeKind::Attribute, &spans);
        change.substantive = true;
        change.set_detail(DetailKind::Attributes(kind), wording::attribute(name, values));
    }

    /// `names` are two paragraphs, which may be the names of sheets.
    pub(super) fn compare_sheet_order(&mut self, names: Pair<NodeId>) {
        let documents = self.corpus.documents();
        if Side::any(|side| documents[side].attribute(names[side], OUT_OF_ORDER).is_some()) {
            let spans = Pair::from_fn(|side| documents[side].node(names[side]).text.clone());
            self.change(ChangeKind::Attribute, &spans)
                .set_detail(DetailKind::Place, wording::SHEET_MOVED);
        }
    }
}

fn has_running_line(workbook: &Document, line: &str) -> bool {
    let mut attributes = workbook.attribute_sets().iter().flatten();
    attributes.any(|(name, lines)| name == RUNNING_LINES && lines.lines().any(|own| own == line))
}
