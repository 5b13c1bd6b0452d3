//! What every explanation starts from.

use onediff_language::{WordList, plain};
use onediff_model::{Change, Document, Finding, FindingKind, FindingPlace, Pair, Side, Span};

use super::concordance::Concordance;
use super::outline::{Outline, Reach};
use crate::entities::{Entity, Money, Scanner};
use crate::tokens::{Corpus, Tokens};
use crate::wording;

pub(crate) struct Context<'a> {
    pub corpus: &'a Corpus<'a>,
    pub scanner: &'a Scanner<'a>,
    pub outlines: Pair<Outline<'a>>,
    pub money: Pair<Money>,
    pub concordance: Concordance,
}

impl<'a> Context<'a> {
    pub fn document(&self, side: Side) -> &'a Document {
        self.corpus.document(side)
    }

    pub fn tokens(&self, change: &Change) -> Pair<Tokens> {
        Pair::from_fn(|side| self.corpus.versions[side].tokens_in(change.spans[side].clone()))
    }

    /// Whether `tokens` are an entity and no more, but for drafting brackets around it.
    pub fn is_all_of(&self, side: Side, entity: &Entity, tokens: &Tokens) -> bool {
        let mut rest = tokens.start.to(entity.tokens.start).chain(entity.tokens.end.to(tokens.end));
        tokens.cover(&entity.tokens) == *tokens
            && rest.all(|token| matches!(self.corpus.folded(side, token), "[" | "]"))
    }

    /// In a schedule, "paragraph 2" is its own and "clause 2" the contract's.
    pub fn reach(&self, side: Side, reference: &Entity) -> Reach {
        let word = plain(reference.opener.map_or("", |opener| self.corpus.folded(side, opener)));
        if WordList::SchedulePart.contains(&word) {
            Reach::Schedule
        } else if WordList::MainPart.contains(&word) {
            Reach::Contract
        } else {
            Reach::Either
        }
    }

    /// A finding about `spans` of the new document. `message` is given their addresses.
    pub fn finding(
        &self,
        kind: FindingKind,
        changes: Vec<usize>,
        spans: Vec<Span>,
        message: impl FnOnce(&str) -> String,
    ) -> Finding {
        let outline = &self.outlines.new;
        let addresses: Vec<_> = spans.iter().map(|span| outline.address(span.start)).collect();
        let places = spans.into_iter().map(|span| {
            let clause = outline.clause_at(span.start).and_then(|clause| clause.cited_as());
            let page = self.document(Side::New).page_at(span.start);
            FindingPlace::new(span, clause, page)
        });
        Finding::new(kind, message(&wording::addresses(&addresses)), changes, places.collect())
    }
}
