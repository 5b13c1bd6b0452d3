//! Holds a file against the template that it was made from: what was filled in, and what deviates.

mod blanks;

use std::collections::BTreeMap;
use std::ops::Range;

use onediff_model::{
    Change, ChangeKind, Document, NodeId, NodeKind, Side, Signal, Span, ValueType, single_spaced,
};
use serde::{Deserialize, Serialize};

use crate::Comparison;
use crate::explain::clause_titles;
use crate::tree::body_blocks;

/// A name with its address has at most so many words. More than that is drafting.
const LONGEST_VALUE: usize = 30;
/// A sum that is not read as one has at most so many: `5 million`.
const LONGEST_SUM: usize = 2;
/// So many words before a blank or a key term say which one it is.
const LEADING_WORDS: usize = 4;

/// What one file has at one place of the template.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deviation {
    /// What the place is.
    pub kind: DeviationKind,
    /// Where it starts in the template's text.
    pub at: usize,
    /// The clause's number and heading.
    pub clause: String,
    /// The blank or the key term, after the words that lead to it.
    pub template: String,
    /// The file's value, or its changes to the clause.
    pub text: String,
}

/// What a [`Deviation`] is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DeviationKind {
    /// A blank, which is there to be filled.
    Blank,
    /// An amount, a date, a period or a rate that the template fixes.
    KeyTerm,
    /// The wording of a clause.
    Clause,
}

/// What is worked out once for all the files.
pub struct Template {
    blanks: Vec<Span>,
    /// For each block of the body, where its clause starts and what that is called.
    clauses: Vec<(usize, String)>,
}

impl Template {
    /// Finds the blanks and clauses.
    pub fn new(document: &Document) -> Self {
        Template { blanks: blanks::blanks(document), clauses: clause_titles(document) }
    }

    /// The filled blanks and the substantive changes of a comparison whose old side is the template.
    pub fn deviations(&self, comparison: &Comparison) -> Vec<Deviation> {
        let document = comparison.document(Side::Old);
        let mut by_blank: BTreeMap<usize, Vec<&Change>> = BTreeMap::new();
        let mut others = Vec::new();
        for change in comparison.changes() {
            match self.filled_by(document, change) {
                Some(blank) => by_blank.entry(blank).or_default().push(change),
                None => others.push(change),
            }
        }

        let mut deviations = Vec::new();
        for (blank, changes) in by_blank {
            let blank = &self.blanks[blank];
            match value(comparison, blank, &changes) {
                Some(text) => {
                    deviations.push(self.of_words(document, DeviationKind::Blank, blank, text))
                }
                None => others.extend(changes),
            }
        }
        others.retain(|change| change.substantive);
        others.sort_by_key(|change| change.id);
        deviations.extend(others.into_iter().map(|change| self.of_change(document, change)));
        deviations
    }

    /// The blanks that `span` has a part of, or that it touches if either is empty.
    fn blanks_at(&self, span: &Span) -> Range<usize> {
        let meets = |blank: &Span, end: usize, start: usize| {
            start < end || start == end && (blank.is_empty() || span.is_empty())
        };
        let first = self.blanks.partition_point(|blank| !meets(blank, blank.end, span.start));
        let count =
            self.blanks[first..].iter().take_while(|blank| meets(blank, span.end, blank.start));
        first..first + count.count()
    }

    /// The first blank that a change fills, if it keeps all else that the template says there.
    fn filled_by(&self, document: &Document, change: &Change) -> Option<usize> {
        let is_worded =
            matches!(change.kind, ChangeKind::Insert | ChangeKind::Delete | ChangeKind::Replace);
        let span = &change.spans.old;
        let blanks = self.blanks_at(span);
        if !is_worded || blanks.is_empty() || change.obligation || change.is_link_address() {
            return None;
        }
        // `3 March 2027` for `__ day of ______, 20__` keeps none of its words.
        let is_date =
            change.value_type == Some(ValueType::Date) && change.signals == [Signal::Blank];
        let own = &self.blanks[blanks.clone()];
        let starts = [span.start].into_iter().chain(own.iter().map(|blank| blank.end));
        let ends = own.iter().map(|blank| blank.start).chain([span.end]);
        let fixed = starts.zip(ends).filter(|(start, end)| start < end);
        let mut rest = change.text(Side::New);
        let keeps_all = fixed
            .flat_map(|(start, end)| document.text()[start..end].split_whitespace())
            .all(|word| rest.split_once(word).inspect(|(_, after)| rest = after).is_some());
        (keeps_all || is_date).then_some(blanks.start)
    }

    fn of_change(&self, document: &Document, change: &Change) -> Deviation {
        use ValueType::{Amount, Date, Duration, Percentage};
        let [old, new] = Side::BOTH.map(|side| single_spaced(change.text(side)));
        let is_key_term = matches!(change.value_type, Some(Amount | Date | Duration | Percentage));
        if is_key_term && change.kind == ChangeKind::Replace {
            return self.of_words(document, DeviationKind::KeyTerm, &change.spans.old, new);
        }
        let text = match (change.kind, &change.detail) {
            (ChangeKind::Move, _) => format!("moved “{new}”"),
            (ChangeKind::Format | ChangeKind::Attribute, Some(detail)) => detail.clone(),
            (_, Some(detail)) if !(old.clone() + &new).contains(char::is_alphanumeric) => {
                detail.clone()
            }
            _ if old.is_empty() => format!("added “{new}”"),
            _ if new.is_empty() => format!("deleted “{old}”"),
            _ => format!("“{old}” → “{new}”"),
        };
        let start = change.spans.old.start;
        // A new paragraph belongs with the clause that it follows.
        let is_between = change.spans.old.is_empty() && document.text()[..start].ends_with('\n');
        let (at, clause) = match change.story {
            NodeKind::Body => self.clause_at(document, start - usize::from(is_between)),
            story => (usize::MAX, story.name().to_owned()),
        };
        Deviation { kind: DeviationKind::Clause, at, clause, template: String::new(), text }
    }

    fn of_words(
        &self,
        document: &Document,
        kind: DeviationKind,
        span: &Span,
        text: String,
    ) -> Deviation {
        let block = document.block_at(span.start).unwrap_or(NodeId::BODY);
        // A cell is known by what stands before it in its row.
        let row = document.ancestors(block).find(|&own| document.node(own).kind == NodeKind::Row);
        let start =
            row.map_or(document.node(block).text.start, |row| document.node(row).span.start);
        let before = single_spaced(&document.quote(start.min(span.start)..span.start));
        let cut = before.rmatch_indices(' ').nth(LEADING_WORDS - 1).map_or(0, |(at, _)| at + 1);
        let is_apart = document.text()[..span.start].ends_with(char::is_whitespace);
        let own = single_spaced(&document.quote(span.clone()));
        let template =
            [&before[cut..], &own].join(if is_apart { " " } else { "" }).trim().to_owned();
        Deviation {
            kind,
            at: span.start,
            clause: self.clause_at(document, span.start).1,
            template,
            text,
        }
    }

    fn clause_at(&self, document: &Document, offset: usize) -> (usize, String) {
        let body = body_blocks(document);
        let block = document.block_at(offset);
        match block.and_then(|block| body.binary_search(&block).ok()) {
            Some(index) => self.clauses[index].clone(),
            None if offset >= document.node(NodeId::BODY).span.end && block.is_some() => (
                usize::MAX,
                block.map(|own| document.story_kind(own).name().to_owned()).unwrap_or_default(),
            ),
            None => self.clauses.last().cloned().unwrap_or_default(),
        }
    }
}

/// What stands in the blank's place, if that is a value. `changes` are those that fill it.
fn value(comparison: &Comparison, blank: &Span, changes: &[&Change]) -> Option<String> {
    let (first, last) = (&changes.first()?.spans, &changes.last()?.spans);
    // Words of the placeholder may have stayed, as `of` does from `[name of bank]` to `Bank of Ayr`.
    let start = first.new.start.checked_sub(first.old.start.saturating_sub(blank.start))?;
    let end = last.new.end + blank.end.saturating_sub(last.old.end);
    let text = comparison.document(Side::New).text().get(start..end)?;
    let text = single_spaced(text.trim_matches(|c: char| c == '_' || c.is_whitespace()));
    // `$900 plus the cost of cooling` is more than the sum that `$[●]` asks for.
    let asks_for_sum = comparison.document(Side::Old).text()[..blank.start]
        .trim_end()
        .ends_with(['$', '€', '£', '¥']);
    let is_typed = changes.iter().all(|change| change.value_type.is_some());
    let longest = if asks_for_sum && !is_typed { LONGEST_SUM } else { LONGEST_VALUE };
    let is_value = text.contains(char::is_alphanumeric) && text.split(' ').count() <= longest;
    (is_value && (is_typed || !has_rider(&text))).then_some(text)
}

/// Names, addresses and dates have few words in small letters, and hardly any after a comma or a
/// stop. `Acme, without recourse` has more.
fn has_rider(text: &str) -> bool {
    const MOST_SMALL_WORDS: usize = 3;
    const IN_NAMES: [&str; 8] = ["and", "the", "von", "van", "der", "plc", "llc", "ltd"];
    let small_words = |text: &str| {
        let words = text.split(' ').map(|word| word.trim_end_matches(['.', ',', ';']));
        words
            .filter(|word| {
                word.len() > 2 && word.chars().all(char::is_lowercase) && !IN_NAMES.contains(word)
            })
            .count()
    };
    let first_stop = [", ", ". ", "; "].iter().filter_map(|stop| text.find(stop)).min();
    small_words(text) > MOST_SMALL_WORDS
        || first_stop.is_some_and(|at| small_words(&text[at..]) > 1)
}
