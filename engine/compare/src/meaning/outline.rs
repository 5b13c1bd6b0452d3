//! The numbered clauses of a document, and the clause and heading that each place is under.

use rustc_hash::FxHashMap;

use super::lexicon::{self, Sense};
use super::references::is_roman;
use crate::tokens::{Edge, Version, fold, is_unspaced};
use crate::{Node, NodeId, Span};

/// A first sentence of at most this many tokens, in title case or bold, is its clause's heading.
const HEADING_TOKENS: usize = 10;

pub(super) struct Clause {
    pub block: NodeId,
    /// As a reference gives it, such as `4.2(b)`; empty under a heading without a number.
    pub number: String,
    pub heading: Option<Span>,
    /// How often the numbering has started again before it, as it does in each schedule.
    series: usize,
}

pub(super) struct Outline<'a> {
    version: &'a Version<'a>,
    /// In reading order.
    pub clauses: Vec<Clause>,
    by_number: FxHashMap<String, Vec<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Numeral {
    /// With this many dots inside.
    Decimal(usize),
    Letter(bool),
    Roman(bool),
    Han,
}

/// Labels of one shape are siblings.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Shape {
    numeral: Numeral,
    /// The letter or bracket that opens it, and the character that ends it.
    frame: [Option<char>; 2],
    level: Option<u8>,
}

/// A label's value for the change list: itself without a closing full stop. A bullet has none.
pub(crate) fn label_value(label: &str) -> Option<String> {
    let value = label.trim().trim_matches(['.', '．']);
    (value.contains(char::is_alphanumeric) && label != "o")
        .then(|| value.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// The first block, the number and the heading of a clause.
type ClauseName = (NodeId, Option<String>, Option<String>);

/// The clause that each of `blocks` is in.
pub(crate) fn clauses_of(
    document: &crate::Document,
    blocks: impl Iterator<Item = NodeId>,
) -> Vec<Option<ClauseName>> {
    let empty = crate::Builder::new(document.structure(), document.formatting()).finish();
    let settings = crate::Settings::default();
    let corpus = crate::tokens::Corpus::new(crate::Pair::new(&empty, document), &settings);
    let outline = Outline::new(&corpus.versions.new);
    let named = |clause: &Clause| {
        (
            clause.block,
            Some(clause.number.clone()).filter(|own| !own.is_empty()),
            outline.heading_text(clause),
        )
    };
    blocks.map(|block| outline.clause_at(document.node(block).span.start).map(named)).collect()
}

fn han_value(numerals: &str) -> u64 {
    let (mut total, mut digit) = (0, 0);
    for numeral in numerals.chars().take(6) {
        match lexicon::entries(numeral.encode_utf8(&mut [0; 4]))
            .iter()
            .find(|entry| entry.rest.is_empty())
            .map(|entry| entry.sense)
        {
            Some(Sense::Number(value)) => digit = value,
            Some(Sense::Scale(scale)) => total += std::mem::take(&mut digit).max(1) * scale,
            _ => {}
        }
    }
    total + digit
}

/// The counter of a label, such as `7` for `Article 7.`, and its shape.
fn read_label(label: &str, level: Option<u8>, open: &[(Shape, String, usize)]) -> Option<(String, Shape)> {
    let label = fold(label);
    let word = label.split_whitespace().last()?.trim_end_matches(['.', ':', '、']);
    let counter = word.trim_matches(|c: char| !c.is_alphanumeric() || "第条條章節节款項项".contains(c));
    let first = counter.chars().next().filter(|_| label != "o")?;
    let opener = label.trim_start().chars().next().filter(|_| !label.trim_start().starts_with(counter));
    let frame = [opener, word.chars().last().filter(|_| !word.ends_with(counter))];
    let shape = |numeral: Numeral| Shape { numeral, frame, level };
    let is_upper = first.is_uppercase();
    // "(i)" is a letter only after "(h)".
    let follows_letter = open.iter().any(|(other, last, _)| {
        *other == shape(Numeral::Letter(is_upper))
            && last.chars().map(|c| c as u32 + 1).eq(counter.chars().map(u32::from))
    });
    Some(match first {
        _ if is_unspaced(first) => (han_value(counter).to_string(), shape(Numeral::Han)),
        _ if first.is_numeric() => {
            (lexicon::plain(counter).into_owned(), shape(Numeral::Decimal(counter.matches('.').count())))
        }
        _ if counter.contains('.') => {
            (counter.to_owned(), shape(Numeral::Decimal(counter.matches('.').count())))
        }
        _ if is_roman(counter) && !follows_letter => (counter.to_owned(), shape(Numeral::Roman(is_upper))),
        _ => (counter.to_owned(), shape(Numeral::Letter(is_upper))),
    })
}

impl<'a> Outline<'a> {
    pub fn new(version: &'a Version<'a>) -> Self {
        let document = version.document;
        let mut outline = Outline { version, clauses: Vec::new(), by_number: FxHashMap::default() };
        // The shape, counter and clause of each label that is still open.
        let (mut open, mut series, mut title) = (Vec::<(Shape, String, usize)>::new(), 0, None);
        for &block in document.blocks_in(document.node(NodeId(0)).span.clone()) {
            let node = document.node(block);
            let Some((counter, shape)) = read_label(&document.text()[node.label.clone()], node.level, &open)
            else {
                if node.heading.is_some() && !version.tokens_of(block).is_empty() {
                    open.clear();
                    title = Some(node.text.clone());
                    outline.clauses.push(Clause {
                        block,
                        number: String::new(),
                        heading: title.clone(),
                        series,
                    });
                }
                continue;
            };
            let is_closed = |(other, ..): &(Shape, String, usize)| match (shape.numeral, other.numeral) {
                _ if *other == shape => true,
                (Numeral::Decimal(dots @ 1..), Numeral::Decimal(others)) if others >= dots => true,
                (Numeral::Decimal(1..), Numeral::Letter(false) | Numeral::Roman(false)) => true,
                _ => shape.level.zip(other.level).is_some_and(|(level, other)| other > level),
            };
            open.truncate(open.iter().position(is_closed).unwrap_or(open.len()).min(8));
            let parent = open.last().map(|(shape, _, clause)| (shape, &outline.clauses[*clause]));
            let is_bracketed = shape.frame[1] == Some(')');
            let number = match (shape.numeral, parent) {
                (Numeral::Decimal(0), Some((above, parent)))
                    if shape.frame == [None; 2]
                        && matches!(above.numeral, Numeral::Decimal(_))
                        && shape.level > above.level =>
                {
                    format!("{}.{counter}", parent.number)
                }
                (Numeral::Decimal(1..), _) => counter.clone(),
                (Numeral::Decimal(0) | Numeral::Han, _) | (_, None) if !is_bracketed => counter.clone(),
                _ => format!("{}({counter})", parent.map_or("", |(_, parent)| &parent.number)),
            };
            let heading = outline
                .heading(block, node)
                .or_else(|| parent.map_or(title.clone(), |(_, parent)| parent.heading.clone()));
            let twins = outline.by_number.entry(number.clone()).or_default();
            series += usize::from(
                twins.last().is_some_and(|&twin| outline.clauses[twin].series == series) && open.is_empty(),
            );
            twins.push(outline.clauses.len());
            open.push((shape, counter, outline.clauses.len()));
            outline.clauses.push(Clause { block, number, heading, series });
        }
        outline
    }

    fn heading(&self, block: NodeId, node: &Node) -> Option<Span> {
        let (version, tokens) = (self.version, self.version.tokens_of(block));
        let lead = version
            .cut(tokens.start..tokens.end.min(tokens.start + 2 * HEADING_TOKENS), Edge::Sentence)
            .next()?;
        let is_closed = matches!(version.text(lead.end - 1), "." | ":" | ";" | "," | "。" | "；");
        let words = lead.start..lead.end - usize::from(is_closed);
        let is_title_word = |at: usize| {
            let word = version.text(at);
            !word.starts_with(char::is_lowercase)
                || at + 1 < words.end && (word.len() <= 4 || lexicon::is_function_word(word))
        };
        let is_set_off = || {
            version.document.style_at(node.text.start).bold
                || version.text(lead.start).starts_with(char::is_uppercase)
                    && words.clone().all(is_title_word)
        };
        let is_heading = node.heading.is_some() && lead == tokens
            || !is_closed && lead == tokens && !version.text(lead.start).starts_with(char::is_lowercase)
            || is_set_off();
        (is_heading && (1..=HEADING_TOKENS).contains(&words.len())).then(|| version.span(&words))
    }

    /// The clause that `offset` is in. A note or text box is in the clause that it hangs on, and hidden text in
    /// the one where it stands.
    pub fn clause_at(&self, offset: usize) -> Option<&Clause> {
        let document = self.version.document;
        let mut block = document.block_at(offset)?;
        if let Some(site) = document.site_of(block) {
            block = document.block_at(site)?;
        }
        if document.story_of(block).root != NodeId(0) {
            block = document
                .block_at(document.story_of(block).anchor?)
                .filter(|&block| document.story_of(block).root == NodeId(0))?;
        }
        self.clauses[..self.clauses.partition_point(|clause| clause.block <= block)].last()
    }

    /// The clause that a reference at `offset` to `number` names; for a part that has no label, the clause around it.
    pub fn resolve(&self, number: &str, offset: usize) -> Option<&Clause> {
        let here = self.clause_at(offset);
        let exact = |number: &str| {
            let twins = self.by_number.get(number)?;
            let series = here.map_or(0, |here| here.series);
            let near = twins.partition_point(|&twin| self.clauses[twin].series < series);
            let in_series = twins.get(near).filter(|&&twin| self.clauses[twin].series == series);
            in_series.or(twins.first().filter(|_| twins.len() == 1)).map(|&twin| &self.clauses[twin])
        };
        let outer = |number: &'_ str| number.rfind('(').map(|at| number[..at].to_owned());
        if number.starts_with('(') {
            return std::iter::successors(Some(here?.number.clone()), |number| outer(number))
                .find_map(|base| exact(&(base + number)));
        }
        std::iter::successors(Some(number.to_owned()), |number| outer(number))
            .find_map(|number| exact(&number))
    }

    /// Where the next clause starts.
    pub fn end_of(&self, clause: &Clause) -> usize {
        let document = self.version.document;
        let next = self.clauses.get(self.clauses.partition_point(|other| other.block <= clause.block));
        next.map_or(document.node(NodeId(0)).span.end, |next| document.node(next.block).span.start)
    }

    pub fn heading_text(&self, clause: &Clause) -> Option<String> {
        let text = self.version.document.quote(clause.heading.clone()?).replace(crate::OBJECT, "");
        Some(text.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// "clause 4.2", or the nearest thing to it, for a message.
    pub fn place(&self, offset: usize) -> String {
        let document = self.version.document;
        let offset = document.block_at(offset).and_then(|block| document.site_of(block)).unwrap_or(offset);
        let story = document.block_at(offset).map(|block| document.node(document.story_of(block).root).kind);
        match (self.clause_at(offset), document.page_at(offset)) {
            (Some(clause), _) if !clause.number.is_empty() => format!("clause {}", clause.number),
            (Some(clause), _) => format!("“{}”", self.heading_text(clause).unwrap_or_default()),
            (None, Some(page)) => format!("page {page}"),
            (None, None) => match story {
                Some(story) if story != crate::NodeKind::Body => format!("the {}", story.name()),
                _ => "the opening text".to_owned(),
            },
        }
    }
}
