//! The numbered clauses of a document, and the clause and heading that each place is under.

use std::iter::successors;

use onediff_language::is_function_word;
use onediff_model::{Builder, Document, NodeId, NodeKind, OBJECT, Pair, Span};
use rustc_hash::FxHashMap;

use super::labels::{Label, Numeral};
use crate::settings::Settings;
use crate::tokens::{Corpus, Edge, Tokens, Version};
use crate::wording::Address;

/// A first sentence of at most this many tokens, in title case or bold, is its clause's heading.
const HEADING_TOKENS: usize = 10;
/// Title case leaves words of up to this many letters small, such as "with".
const SMALL_WORD_LETTERS: usize = 4;
/// Word's lists have nine levels, so a label has at most this many above it.
const MOST_PARENTS: usize = 8;

pub(super) struct Clause {
    pub block: NodeId,
    /// As a reference gives it, such as `4.2(b)`; empty under a heading without a number.
    pub number: String,
    pub heading: Option<Span>,
    /// The position of the clause that it is part of.
    parent: Option<usize>,
    /// How often the numbering has started again before it, as it does in each schedule.
    series: usize,
}

impl Clause {
    /// Its number, if it has one.
    pub fn cited_as(&self) -> Option<String> {
        (!self.number.is_empty()).then(|| self.number.clone())
    }
}

pub(super) struct Outline<'a> {
    version: &'a Version<'a>,
    /// In reading order.
    pub clauses: Vec<Clause>,
    /// Positions in `clauses`.
    by_number: FxHashMap<String, Vec<usize>>,
}

/// A clause that has not ended yet.
struct Open {
    label: Label,
    /// Its position among the clauses.
    clause: usize,
}

/// The first block, the number and the heading of a clause.
type ClauseName = (NodeId, Option<String>, Option<String>);

/// The clause that each of `blocks` is in.
pub(crate) fn clauses_of(
    document: &Document,
    blocks: impl Iterator<Item = NodeId>,
) -> Vec<Option<ClauseName>> {
    let empty = Builder::new(document.structure(), document.formatting()).finish();
    let settings = Settings::default();
    let corpus = Corpus::new(Pair::new(&empty, document), &settings);
    let outline = Outline::new(&corpus.versions.new);
    let names = blocks.map(|block| {
        let clause = outline.clause_at(document.node(block).span.start)?;
        Some((clause.block, clause.cited_as(), outline.heading_text(clause)))
    });
    names.collect()
}

/// `4.2` for `4.2(b)`.
fn outer(number: &str) -> Option<&str> {
    number.rfind('(').map(|bracket| &number[..bracket])
}

impl<'a> Outline<'a> {
    pub fn new(version: &'a Version<'a>) -> Self {
        let document = version.document;
        let mut outline = Outline { version, clauses: Vec::new(), by_number: FxHashMap::default() };
        let mut open: Vec<Open> = Vec::new();
        let mut series = 0;
        // The last heading without a number.
        let mut title = None;
        for &block in document.blocks_in(document.node(NodeId::BODY).span.clone()) {
            let node = document.node(block);
            let text = &document.text()[node.label.clone()];
            let Some(label) = Label::read(text, node.level, open.iter().map(|open| &open.label))
            else {
                if node.heading.is_some() && !version.tokens_of(block).is_empty() {
                    open.clear();
                    title = Some(node.text.clone());
                    let heading = title.clone();
                    outline.clauses.push(Clause {
                        block,
                        number: String::new(),
                        heading,
                        parent: None,
                        series,
                    });
                }
                continue;
            };
            let closed = open.iter().position(|open| label.shape.closes(open.label.shape));
            open.truncate(closed.unwrap_or(open.len()).min(MOST_PARENTS));

            let number = outline.number(&label, open.last());
            let inherited =
                open.last().map_or(&title, |parent| &outline.clauses[parent.clause].heading);
            let heading = outline.heading(block).or(inherited.clone());
            let twins = outline.by_number.entry(number.clone()).or_default();
            if open.is_empty()
                && twins.last().is_some_and(|&twin| outline.clauses[twin].series == series)
            {
                series += 1;
            }
            twins.push(outline.clauses.len());
            let parent = open.last().map(|parent| parent.clause);
            open.push(Open { label, clause: outline.clauses.len() });
            outline.clauses.push(Clause { block, number, heading, parent, series });
        }
        outline
    }

    /// The number by which a clause with this label is cited.
    fn number(&self, label: &Label, parent: Option<&Open>) -> String {
        let Label { counter, shape } = label;
        let above = parent.map_or("", |parent| &self.clauses[parent.clause].number);
        let is_bare = shape.opener.is_none() && shape.closer.is_none();
        let is_under_decimal = parent.map(|parent| parent.label.shape).is_some_and(|parent| {
            matches!(parent.numeral, Numeral::Decimal { .. }) && shape.level > parent.level
        });
        let is_bracketed = shape.closer == Some(')');
        match shape.numeral {
            Numeral::Decimal { inner_dots: 0 } if is_bare && is_under_decimal => {
                format!("{above}.{counter}")
            }
            Numeral::Decimal { inner_dots: 1.. } => counter.clone(),
            Numeral::Decimal { .. } | Numeral::Han if !is_bracketed => counter.clone(),
            _ if parent.is_none() && !is_bracketed => counter.clone(),
            _ => format!("{above}({counter})"),
        }
    }

    /// The words that a numbered block opens with, if they are its heading.
    fn heading(&self, block: NodeId) -> Option<Span> {
        let version = self.version;
        let node = version.document.node(block);
        let tokens = version.tokens_of(block);
        let lead = version.cut(tokens.first(2 * HEADING_TOKENS), Edge::Sentence).next()?;
        let is_closed = matches!(version.text(lead.end - 1), "." | ":" | ";" | "," | "。" | "；");
        let words = lead.start.to(lead.end - usize::from(is_closed));
        if !(1..=HEADING_TOKENS).contains(&words.len()) {
            return None;
        }
        let is_no_sentence =
            !is_closed && !version.text(lead.start).starts_with(char::is_lowercase);
        let is_title_line = lead == tokens && (node.heading.is_some() || is_no_sentence);
        let is_set_off =
            version.document.style_at(node.text.start).bold || self.is_title_case(&words);
        (is_title_line || is_set_off).then(|| version.span(&words))
    }

    fn is_title_case(&self, words: &Tokens) -> bool {
        self.version.text(words.start).starts_with(char::is_uppercase)
            && words.clone().all(|token| {
                let word = self.version.text(token);
                let is_last = token + 1 == words.end;
                !word.starts_with(char::is_lowercase)
                    || !is_last && (word.len() <= SMALL_WORD_LETTERS || is_function_word(word))
            })
    }

    /// The clause that `offset` is in. A note or text box is in the clause that it hangs on, and
    /// hidden text in the one where it stands.
    pub fn clause_at(&self, offset: usize) -> Option<&Clause> {
        let document = self.version.document;
        let mut block = document.block_at(offset)?;
        if let Some(site) = document.site_of(block) {
            block = document.block_at(site)?;
        }
        if document.story_of(block).root != NodeId::BODY {
            block = document.block_at(document.story_of(block).anchor?)?;
        }
        let earlier = &self.clauses[..self.clauses.partition_point(|clause| clause.block <= block)];
        earlier.last().filter(|_| document.story_of(block).root == NodeId::BODY)
    }

    /// The clause of exactly this number in `series`, or else the only one in the document.
    fn numbered(&self, number: &str, series: usize) -> Option<&Clause> {
        let twins = self.by_number.get(number)?;
        let near = twins.partition_point(|&twin| self.clauses[twin].series < series);
        let in_series = twins.get(near).filter(|&&twin| self.clauses[twin].series == series);
        in_series.or(twins.first().filter(|_| twins.len() == 1)).map(|&twin| &self.clauses[twin])
    }

    /// The clause that a reference at `offset` to `number` names; for a part that has no label, the
    /// clause around it.
    pub fn resolve(&self, number: &str, offset: usize) -> Option<&Clause> {
        let here = self.clause_at(offset);
        let series = here.map_or(0, |here| here.series);
        if number.starts_with('(') {
            let mut bases = successors(Some(here?.number.as_str()), |base| outer(base));
            return bases.find_map(|base| self.numbered(&format!("{base}{number}"), series));
        }
        successors(Some(number), |number| outer(number))
            .find_map(|number| self.numbered(number, series))
    }

    pub fn parent(&self, clause: &Clause) -> Option<&Clause> {
        Some(&self.clauses[clause.parent?])
    }

    /// Where the next clause starts.
    pub fn end_of(&self, clause: &Clause) -> usize {
        let document = self.version.document;
        match self.clauses.get(self.clauses.partition_point(|other| other.block <= clause.block)) {
            Some(next) => document.node(next.block).span.start,
            None => document.node(NodeId::BODY).span.end,
        }
    }

    pub fn heading_text(&self, clause: &Clause) -> Option<String> {
        let text = self.version.document.quote(clause.heading.clone()?).replace(OBJECT, "");
        Some(text.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// How a message points at `offset`.
    pub fn address(&self, offset: usize) -> Address<'_> {
        let document = self.version.document;
        let offset =
            document.block_at(offset).and_then(|block| document.site_of(block)).unwrap_or(offset);
        match (self.clause_at(offset), document.page_at(offset)) {
            (Some(clause), _) if !clause.number.is_empty() => Address::Clause(&clause.number),
            (Some(clause), _) => Address::Heading(self.heading_text(clause).unwrap_or_default()),
            (None, Some(page)) => Address::Page(page),
            (None, None) => {
                let story = document.block_at(offset).map(|block| document.story_kind(block));
                Address::Story(story.unwrap_or(NodeKind::Body))
            }
        }
    }
}
