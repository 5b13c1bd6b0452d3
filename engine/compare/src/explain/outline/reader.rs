//! Walks the body once, and gives each block to a clause.

use onediff_model::{NodeId, Span};
use rustc_hash::FxHashSet;

use super::clause::{Clause, Stretch};
use super::labels::{Label, Numeral};
use super::openings;
use crate::tokens::{Edge, Version};
use crate::tree::{body_blocks, is_in_cell, table_of};

/// Word's lists have nine levels, so a label has at most this many above it.
const MOST_PARENTS: usize = 8;
/// So many lines in a row that end in a page's number are a table of contents.
const FEWEST_ENTRIES: usize = 3;
/// The next label is looked for among so many blocks.
const LOOK_AHEAD: usize = 40;

/// A clause that has not ended yet.
struct Open {
    label: Label,
    /// Its position among the clauses.
    clause: usize,
    /// Whether its list finishes a sentence that ended in a colon, or fills a table.
    is_inner: bool,
    has_heading: bool,
    /// The term that it defines, or whose definition it is a limb of.
    term: Option<Span>,
}

pub(super) struct Reader<'a> {
    version: &'a Version<'a>,
    pub clauses: Vec<Clause>,
    pub stretches: Vec<Stretch>,
    open: Vec<Open>,
    /// The numbers that stand under no other in this series.
    outermost: FxHashSet<String>,
    series: usize,
    /// The last heading without a number, as a position among the clauses.
    title: Option<usize>,
    part: Option<Span>,
    /// The term of the last definition without a label, and how many clauses were open around it.
    definition: Option<(Span, usize)>,
}

impl<'a> Reader<'a> {
    pub fn run(version: &'a Version<'a>) -> Self {
        let mut reader = Reader {
            version,
            clauses: Vec::new(),
            stretches: Vec::new(),
            open: Vec::new(),
            outermost: FxHashSet::default(),
            series: 0,
            title: None,
            part: None,
            definition: None,
        };
        let document = version.document;
        let mut blocks = body_blocks(document).to_vec();
        blocks.retain(|&block| {
            !version.tokens_of(block).is_empty() || !document.node(block).label.is_empty()
        });
        let are_entries = entries(version, &blocks);
        for (at, &block) in blocks.iter().enumerate() {
            if are_entries[at] {
                reader.stretches.push(Stretch {
                    first: block,
                    clause: None,
                    term: None,
                    are_entries: true,
                });
            } else {
                reader.add(block, blocks[..at].last().copied(), &blocks[at + 1..]);
            }
        }
        reader
    }

    fn add(&mut self, block: NodeId, previous: Option<NodeId>, later: &[NodeId]) {
        let version = self.version;
        if let Some(name) = self.annex(block, previous, later) {
            self.series += 1;
            self.outermost.clear();
            let text = &version.document.node(block).text;
            let rest = &version.document.text()[name.end.max(text.start)..text.end];
            let title = rest.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '(');
            self.part = Some(name);
            self.add_title(block, (!title.is_empty()).then(|| text.end - title.len()..text.end));
        } else if let Some(label) = self.label(block) {
            self.add_numbered(block, label, previous);
        } else if let Some(term) = openings::defined_term(version, block) {
            self.add_definition(term, previous, later);
        } else if let Some(words) =
            openings::testimonium(version, block).filter(|_| !self.goes_on(later))
        {
            self.add_title(block, Some(words));
        } else if openings::is_title(version, block) && !self.is_inner_title(block, later) {
            self.add_title(block, Some(version.document.node(block).text.clone()));
        } else if let Some(previous) = previous {
            self.add_paragraph(block, previous, later);
        }
        let clause = self.open.last().map(|open| open.clause).or(self.title);
        let term = self.term();
        if self
            .stretches
            .last()
            .is_none_or(|last| last.clause != clause || last.term != term || last.are_entries)
        {
            self.stretches.push(Stretch { first: block, clause, term, are_entries: false });
        }
    }

    fn term(&self) -> Option<Span> {
        let own = self.open.last().and_then(|open| open.term.clone());
        self.definition.as_ref().map(|(term, _)| term.clone()).or(own)
    }

    fn label(&self, block: NodeId) -> Option<Label> {
        let node = self.version.document.node(block);
        let text = &self.version.document.text()[node.label.clone()];
        Label::read(text, node.level, self.open.iter().map(|open| &open.label))
    }

    fn next_label(&self, later: &[NodeId]) -> Option<Label> {
        later.iter().take(LOOK_AHEAD).find_map(|&block| self.label(block))
    }

    /// Whether the next label continues a list that is open.
    fn goes_on(&self, later: &[NodeId]) -> bool {
        self.next_label(later)
            .is_some_and(|next| self.open.iter().any(|open| next.follows(&open.label)))
    }

    /// A list of the schedules starts none, and neither does a document that is itself an exhibit.
    fn annex(&self, block: NodeId, previous: Option<NodeId>, later: &[NodeId]) -> Option<Span> {
        let name = openings::annex_name(self.version, block)?;
        let mut neighbours = previous.into_iter().chain(later.first().copied());
        let is_listed = neighbours.any(|other| openings::annex_name(self.version, other).is_some());
        let has_begun = !self.outermost.is_empty() || self.series > 0;
        (has_begun && !is_listed && !self.goes_on(later)).then_some(name)
    }

    /// Whether a heading without a number stands within a clause.
    fn is_inner_title(&self, block: NodeId, later: &[NodeId]) -> bool {
        let document = self.version.document;
        let Some(outermost) = self.open.first() else { return false };
        let depth = document.node(self.clauses[outermost.clause].block).heading;
        let continues_limbs = self
            .next_label(later)
            .is_some_and(|next| self.open[1..].iter().any(|open| next.follows(&open.label)));
        depth.is_some() && depth < document.node(block).heading || continues_limbs
    }

    fn add_title(&mut self, block: NodeId, heading: Option<Span>) {
        self.open.clear();
        self.definition = None;
        self.title = Some(self.clauses.len());
        let (part, series, list) = (self.part.clone(), self.series, self.clauses.len());
        self.clauses.push(Clause {
            block,
            number: String::new(),
            heading,
            part,
            parent: None,
            series,
            list,
        });
    }

    /// A definition belongs to the clause that holds them all, and not to the last limb of the one
    /// before it.
    fn add_definition(&mut self, term: Span, previous: Option<NodeId>, later: &[NodeId]) {
        match &self.definition {
            Some((_, depth)) => self.open.truncate(*depth),
            None => previous.into_iter().for_each(|previous| self.end_list(previous, later)),
        }
        self.definition = Some((term, self.open.len()));
    }

    fn add_paragraph(&mut self, block: NodeId, previous: NodeId, later: &[NodeId]) {
        let version = self.version;
        let tokens = version.tokens_of(block);
        let is_bullet = !version.document.node(block).label.is_empty();
        if is_bullet || version.edge(tokens.start) < Edge::Block {
            return;
        }
        // `ARTICLE IV` on one line, and its heading on the next.
        if let Some(open) = self.open.last_mut()
            && self.clauses[open.clause].block == previous
            && version.tokens_of(previous).is_empty()
        {
            let heading = openings::heading(version, block);
            open.has_heading = heading.is_some();
            self.clauses[open.clause].heading =
                heading.or(self.clauses[open.clause].heading.take());
            return;
        }
        let goes_on_defining = openings::leads_in(version, previous)
            || version.text(tokens.start).starts_with(char::is_lowercase);
        if !is_in_cell(version.document, block) {
            self.end_list(previous, later);
        }
        if !goes_on_defining
            && self.definition.as_ref().is_some_and(|(_, depth)| *depth >= self.open.len())
        {
            self.definition = None;
        }
    }

    /// A paragraph after the last limb of a sentence is the rest of that sentence, or a new one of
    /// the clause around it.
    fn end_list(&mut self, previous: NodeId, later: &[NodeId]) {
        let Some(last) = self.open.last() else { return };
        let is_preamble =
            self.open.len() == 1 && self.title.is_none() && !last.label.shape.is_decimal();
        let is_table = is_in_cell(self.version.document, previous) && last.is_inner;
        let is_finished = self.clauses[last.clause].block == previous
            && !last.has_heading
            && !openings::leads_in(self.version, previous);
        let has_sibling = || self.next_label(later).is_some_and(|next| next.follows(&last.label));
        if (is_table || is_finished && (last.is_inner || is_preamble)) && !has_sibling() {
            self.open.pop();
        }
    }

    fn add_numbered(&mut self, block: NodeId, label: Label, previous: Option<NodeId>) {
        let version = self.version;
        let mut heading = openings::heading(version, block);
        let (depth, is_inner) = self.depth(block, &label, previous, heading.is_some());
        // A limb such as "(b) Customer Data" names a thing, and no clause.
        if is_inner
            && heading
                .as_ref()
                .is_some_and(|span| span.end + 1 >= version.document.node(block).text.end)
            && !openings::leads_in(version, block)
        {
            heading = None;
        }
        let sibling = self
            .open
            .get(depth)
            .filter(|open| open.label.shape == label.shape && !label.is_first());
        let list = sibling.map_or(self.clauses.len(), |open| self.clauses[open.clause].list);
        self.open.truncate(depth.min(MOST_PARENTS));
        if self.definition.as_ref().is_some_and(|(_, around)| {
            self.open.len() < *around || !label.shape.is_limb() && !is_inner
        }) {
            self.definition = None;
        }

        let number = self.number(&label, is_inner);
        if self.open.is_empty() && !label.shape.is_limb() && !self.outermost.insert(number.clone())
        {
            self.series += 1;
            self.outermost = FxHashSet::from_iter([number.clone()]);
        }
        let parent = self.open.last().map(|parent| parent.clause);
        let term =
            openings::defined_term(version, block).or_else(|| self.open.last()?.term.clone());
        self.open.push(Open {
            label,
            clause: self.clauses.len(),
            is_inner,
            has_heading: heading.is_some(),
            term,
        });
        let heading = heading.or_else(|| self.clauses[parent.or(self.title)?].heading.clone());
        self.clauses.push(Clause {
            block,
            number,
            heading,
            part: self.part.clone(),
            parent,
            series: self.series,
            list,
        });
    }

    /// How many of the open clauses stand over a label, and whether its list is an inner one.
    fn depth(
        &self,
        block: NodeId,
        label: &Label,
        previous: Option<NodeId>,
        has_heading: bool,
    ) -> (usize, bool) {
        // Clause 4 has a heading, and item 4 of a list within clause 3 has none.
        let is_sibling = |open: &Open| {
            label.follows(&open.label)
                && !(has_heading && open.is_inner && label.shape.is_decimal())
        };
        let sibling = self.open.iter().rposition(is_sibling);
        if let Some(depth) =
            sibling.or_else(|| self.open.iter().rposition(|open| label.follows(&open.label)))
        {
            return (depth, self.open[depth].is_inner);
        }
        let closed = self.open.iter().position(|open| label.closes(&open.label));
        let Some((last, previous)) =
            self.open.last().zip(previous).filter(|_| label.is_first() && !label.shape.is_dotted())
        else {
            return (closed.unwrap_or(self.open.len()), false);
        };
        let own_block = self.clauses[last.clause].block;
        let is_led_in = openings::leads_in(self.version, previous);
        let may_start_again = label.shape.is_decimal() && (has_heading || own_block != previous)
            || closed.is_some() && own_block != previous && self.definition.is_none();
        if is_led_in && !may_start_again
            || table_of(self.version.document, block).is_some_and(|table| table > own_block)
                && !has_heading
        {
            return (self.open.len(), true);
        }
        // The first clause follows the parties and the recitals.
        let outermost = &self.open[0];
        let ends_preamble = label.shape.is_decimal()
            && !outermost.label.shape.is_decimal()
            && !outermost.has_heading
            && outermost.label.shape.opener.is_none_or(|opener| opener == '(');
        (
            if ends_preamble { 0 } else { closed.unwrap_or(self.open.len()) },
            is_led_in && closed.is_none() && !label.shape.is_decimal(),
        )
    }

    /// The number by which a clause with this label is cited, under the last open one.
    fn number(&self, label: &Label, is_inner: bool) -> String {
        let Label { counter, shape } = label;
        let Some(parent) = self.open.last() else {
            return if shape.is_bracketed() { format!("({counter})") } else { counter.clone() };
        };
        let (above, over) = (&self.clauses[parent.clause].number, parent.label.shape);
        let is_bare = shape.opener.is_none() && shape.closer.is_none();
        let is_deeper = shape.level.zip(over.level).is_some_and(|(level, over)| level > over);
        match shape.numeral {
            Numeral::Decimal { inner_dots: 1.. } => counter.clone(),
            Numeral::Decimal { .. }
                if is_bare && is_deeper && over.is_decimal() && !counter.contains('.') =>
            {
                format!("{above}.{counter}")
            }
            Numeral::Decimal { .. } | Numeral::Han
                if !shape.is_bracketed() && !is_inner && !over.is_limb() =>
            {
                counter.clone()
            }
            _ => format!("{above}({counter})"),
        }
    }
}

/// The first words, in small letters, of the blocks that do not end in a page's number.
fn opening_words(version: &Version, blocks: &[NodeId], ends: &[bool]) -> FxHashSet<String> {
    const LONGEST_HEADING: usize = 12;
    let others = blocks.iter().zip(ends).filter(|(_, ends)| !**ends);
    let tokens = others.flat_map(|(&block, _)| version.tokens_of(block).take(LONGEST_HEADING));
    tokens.map(|token| version.text(token).to_lowercase()).collect()
}

/// Whether half of the lines end as some heading does. Those of a price list do not.
fn name_headings(version: &Version, lines: &[NodeId], openers: &FxHashSet<String>) -> bool {
    let is_known = |line: &&NodeId| {
        let mut words = version.tokens_of(**line).rev().skip(1).map(|token| version.text(token));
        words
            .find(|word| word.starts_with(char::is_alphabetic))
            .is_none_or(|word| openers.contains(&word.to_lowercase()))
    };
    2 * lines.iter().filter(is_known).count() >= lines.len()
}

/// Says of each block whether it is a line of the contents.
fn entries(version: &Version, blocks: &[NodeId]) -> Vec<bool> {
    let ends: Vec<bool> =
        blocks.iter().map(|&block| openings::ends_in_page(version, block)).collect();
    let mut are_entries: Vec<bool> = Vec::with_capacity(blocks.len());
    let openers = std::cell::OnceCell::new();
    for run in ends.chunk_by(|a, b| a == b) {
        let own = &blocks[are_entries.len()..][..run.len()];
        // Pages rise through the contents, which a column of quantities seldom does.
        let pages = own.iter().filter_map(|&block| {
            version.text(version.tokens_of(block).next_back()?).parse::<u16>().ok()
        });
        let is_table = run[0]
            && run.len() >= FEWEST_ENTRIES
            && pages.is_sorted()
            && name_headings(
                version,
                own,
                openers.get_or_init(|| opening_words(version, blocks, &ends)),
            );
        are_entries
            .extend(own.iter().map(|&block| is_table || openings::is_stated_entry(version, block)));
    }
    are_entries
}
