//! Records what differs between two cells of workbooks, beside what they show.

use onediff_model::{
    COLOURS, Category, ChangeKind, DetailKind, FORMULA, MERGED, NodeId, NodeKind, OUT_OF_ORDER,
    Pair, RULE, STORED_DATE, STORED_VALUE, Side, Span,
};

use super::recorder::Recorder;
use super::shifts::Shifts;
use crate::wording;

impl Recorder<'_, '_> {
    pub(super) fn compare_sheet_cells(&mut self, cells: Pair<NodeId>) {
        let corpus = self.corpus;
        let attribute =
            |name| Pair::from_fn(|side| corpus.document(side).attribute(cells[side], name));
        // A cell's span ends in the mark of its last paragraph.
        let spans = Pair::from_fn(|side| {
            let span = &corpus.document(side).node(cells[side]).span;
            span.start..span.end.saturating_sub(1).max(span.start)
        });
        let texts = corpus.texts(&spans);

        let formulas = attribute(FORMULA);
        let are_same = |values: Pair<Option<&str>>| {
            let shifts = || self.shifts.get_or_init(|| Shifts::new(corpus, self.steps));
            values.old == values.new
                || values
                    .old
                    .zip(values.new)
                    .is_some_and(|(old, new)| shifts().are_same(cells.old, Pair::new(old, new)))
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
            self.cell_change(&spans, FORMULA, formulas, true);
        } else if is_comparable && stored.old != stored.new {
            self.cell_change(&spans, STORED_VALUE, stored, true);
        }

        let colours = attribute(COLOURS);
        if colours.old != colours.new && !self.try_ledger(Category::Formatting) {
            self.cell_change(&spans, COLOURS, colours, false);
        }
    }

    fn cell_change(
        &mut self,
        spans: &Pair<Span>,
        name: &str,
        values: Pair<Option<&str>>,
        substantive: bool,
    ) {
        let detail = format!("{} {}", NodeKind::Cell.name(), wording::attribute(name, values));
        let change = self.change(ChangeKind::Attribute, spans);
        change.substantive = substantive;
        change.set_detail(DetailKind::Attributes(NodeKind::Cell), detail);
    }

    /// `names` are two paragraphs, which may be the names of sheets.
    pub(super) fn compare_sheet_order(&mut self, names: Pair<NodeId>) {
        let documents = Pair::from_fn(|side| self.corpus.document(side));
        if Side::any(|side| documents[side].attribute(names[side], OUT_OF_ORDER).is_some()) {
            let spans = Pair::from_fn(|side| documents[side].node(names[side]).text.clone());
            self.change(ChangeKind::Attribute, &spans)
                .set_detail(DetailKind::Place, wording::SHEET_MOVED);
        }
    }
}
