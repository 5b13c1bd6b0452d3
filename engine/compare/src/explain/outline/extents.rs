//! Finds how far a clause reaches, with all its parts.

use std::iter::successors;

use onediff_model::{Builder, Document, NodeId, Pair, Span};

use super::clause::Clause;
use super::labels::key;
use super::search::Outline;
use crate::settings::Settings;
use crate::tokens::Corpus;
use crate::tree::body_blocks;

/// The first block, the number and the heading of a clause.
type ClauseName = (NodeId, Option<String>, Option<String>);

fn with_outline<T>(document: &Document, work: impl FnOnce(&Outline) -> T) -> T {
    let empty = Builder::new(document.structure(), document.formatting()).finish();
    let settings = Settings::default();
    let corpus = Corpus::new(Pair::new(&empty, document), &settings);
    work(&Outline::new(&corpus.versions.new))
}

/// The clause that each of `blocks` is in.
pub(crate) fn clauses_of(
    document: &Document,
    blocks: impl Iterator<Item = NodeId>,
) -> Vec<Option<ClauseName>> {
    with_outline(document, |outline| {
        let names = blocks.map(|block| {
            let clause = outline.clause_at(document.node(block).span.start)?;
            Some((clause.block, clause.cited_as(), outline.heading_text(clause)))
        });
        names.collect()
    })
}

/// For each block of the body: where its clause starts, and a name such as `Schedule 2 3.1 Fees`.
pub fn clause_titles(document: &Document) -> Vec<(usize, String)> {
    with_outline(document, |outline| {
        let titles = body_blocks(document).iter().map(|&block| {
            let Some(clause) = outline.clause_at(document.node(block).span.start) else {
                return Default::default();
            };
            let mut parts =
                [outline.part_text(clause), clause.cited_as(), outline.heading_text(clause)]
                    .to_vec();
            parts.dedup();
            let parts: Vec<String> = parts.into_iter().flatten().collect();
            (document.node(clause.block).span.start, parts.join(" "))
        });
        titles.collect()
    })
}

/// The clauses that `name` can mean: `4.2`, `Schedule 2`, `Schedule 2 3.1` or a heading. A bare
/// number is a schedule's only if the contract itself has none.
pub(crate) fn clauses_named(document: &Document, name: &str) -> Vec<Span> {
    let plain = |text: &str| text.to_lowercase().replace([',', ' ', '\u{A0}'], "");
    let name = name.trim().trim_end_matches('.');
    with_outline(document, |outline| {
        let part = |clause: &Clause| outline.part_text(clause).unwrap_or_default();
        let has_number =
            |clause: &Clause| !clause.number.is_empty() && key(&clause.number) == key(name);
        // A heading may be missing over `4.1`.
        let is_under =
            |clause: &Clause| key(&clause.number).starts_with(&format!("{}.", key(name)));
        let ways: [&dyn Fn(&Clause) -> bool; 5] = [
            &|clause| clause.part.is_none() && (has_number(clause) || is_under(clause)),
            &|clause| clause.part.is_some() && plain(&part(clause)) == plain(name),
            &|clause| {
                clause.part.is_some() && plain(&(part(clause) + &clause.number)) == plain(name)
            },
            &has_number,
            &|clause| outline.heading_text(clause).is_some_and(|own| plain(&own) == plain(name)),
        ];
        let mut found = ways.into_iter().map(|fits| {
            let clauses = outline.clauses.iter().filter(|clause| fits(clause));
            clauses.map(|clause| outline.extent(clause)).collect::<Vec<_>>()
        });
        let mut spans = found.find(|spans| !spans.is_empty()).unwrap_or_default();
        spans.dedup_by(|next, last| {
            let adjoins = next.start <= last.end;
            last.end = if adjoins { last.end.max(next.end) } else { last.end };
            adjoins
        });
        spans
    })
}

/// The clause whose first paragraph has `offset`.
pub(crate) fn clause_around(document: &Document, offset: usize) -> Option<Span> {
    with_outline(document, |outline| {
        let clause =
            outline.clause_at(offset).filter(|own| Some(own.block) == document.block_at(offset))?;
        Some(outline.extent(clause))
    })
}

impl Outline<'_> {
    fn lineage<'o>(&'o self, clause: &'o Clause) -> impl Iterator<Item = &'o Clause> {
        successors(Some(clause), |own| self.parent(own))
    }

    /// From its label to the end of its last part.
    fn extent(&self, clause: &Clause) -> Span {
        let document = self.document();
        let start = document.node(clause.block).span.start;
        let later = document.blocks_in(start..document.node(NodeId::BODY).span.end).iter();
        let own = later.map(|&block| &document.node(block).span).take_while(|span| {
            self.clause_at(span.start)
                .is_some_and(|own| self.lineage(own).any(|own| own.block == clause.block))
        });
        start..own.last().map_or(start, |last| last.end)
    }

    /// If `span` opens with a clause, it takes in the rest of the last clause of that depth.
    pub fn whole_clauses(&self, span: Span) -> Span {
        let document = self.document();
        let first = self
            .clause_at(span.start)
            .filter(|own| Some(own.block) == document.block_at(span.start));
        let Some((first, last)) = first.zip(self.clause_at(span.end - 1)) else { return span };
        let deeper = self.lineage(last).count().saturating_sub(self.lineage(first).count());
        let end = self.lineage(last).nth(deeper).map_or(span.end, |clause| self.extent(clause).end);
        span.start..end.max(span.end)
    }
}
