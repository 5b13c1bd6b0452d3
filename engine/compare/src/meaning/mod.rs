//! Says what each change is, folds those that are one act, and finds what they broke. No change is altered.

mod cascade;
mod dates;
mod lexicon;
mod marks;
mod numbers;
mod outline;
mod parties;
mod quantities;
mod redactions;
mod references;
mod renames;
mod scanner;
mod terms;

use rayon::prelude::*;

pub(crate) use lexicon::{is_abbreviation, is_function_word, is_measure, is_month, is_part_word};
pub(crate) use outline::{clauses_of, label_value};
pub(crate) use scanner::Scanner;

use lexicon::Sense;
use outline::Outline;
use scanner::Entity;

use crate::tokens::{Class, Edge, Tokens};
use crate::*;

/// A longer change is a rewording, in which a "shall" or a "not" more or less says little.
const OBLIGATION_WORDS: usize = 10;
/// A message names at most this many places.
const PLACES: usize = 5;

struct Context<'a> {
    scanner: &'a Scanner<'a>,
    outlines: Pair<Outline<'a>>,
    /// For each change, the entity that each of its sides is.
    entities: Vec<Pair<Option<Entity>>>,
}

pub(crate) fn explain(
    scanner: &Scanner,
    script: &Script,
    changes: &mut [Change],
) -> (Vec<Group>, Vec<Finding>) {
    let blacked_out = redactions::blacked_out(scanner.corpus.document(Side::New));
    if changes.is_empty() && blacked_out.is_empty() {
        return Default::default();
    }
    let versions = &scanner.corpus.versions;
    let (old, new) = rayon::join(|| Outline::new(&versions.old), || Outline::new(&versions.new));
    let mut context = Context { scanner, outlines: Pair::new(old, new), entities: Vec::new() };
    let described = changes.par_iter_mut().with_min_len(16).map(|change| context.describe(change));
    let (entities, mismatches): (Vec<_>, Vec<_>) = described.unzip();
    context.entities = entities;
    let (cascade, mut findings) = cascade::cascade(&context, script, changes);
    let (renames, term_findings) = renames::renames(&context, changes);
    findings.extend(term_findings.into_iter().chain(mismatches.into_iter().flatten()));
    findings.splice(0..0, redactions::failed_redaction(&context, blacked_out, changes));
    (cascade.into_iter().chain(renames).collect(), findings)
}

impl<'a> Context<'a> {
    fn document(&self, side: Side) -> &'a Document {
        self.scanner.corpus.document(side)
    }

    fn tokens(&self, change: &Change) -> Pair<Tokens> {
        Pair::from_fn(|side| self.scanner.corpus.versions[side].tokens_in(change.spans[side].clone()))
    }

    /// Places in the new document, as a list in a sentence.
    fn places(&self, offsets: Vec<usize>) -> String {
        let mut places: Vec<String> = offsets.into_iter().map(|at| self.outlines.new.place(at)).collect();
        places.dedup();
        if places.len() > PLACES {
            let more = places.split_off(PLACES - 1).len();
            places.push(format!("{more} other places"));
        }
        let last = places.pop().unwrap_or_default();
        if places.is_empty() { last } else { format!("{} and {last}", places.join(", ")) }
    }

    fn describe(&self, change: &mut Change) -> (Pair<Option<Entity>>, Option<Finding>) {
        let tokens = self.tokens(change);
        let is_wording = change.substantive
            && change.kind != ChangeKind::Move
            && change.detail.as_deref() != Some("link address");
        let mut entities = Pair::from_fn(|side| {
            let found = (is_wording && !tokens[side].is_empty())
                .then(|| self.scanner.touching(side, &tokens[side]))?;
            found.into_iter().find(|entity| entity.tokens == tokens[side])
        });
        if Side::BOTH
            .iter()
            .all(|&side| entities[side].as_ref().is_some_and(|found| self.is_bare_reference(side, found)))
        {
            for side in Side::BOTH {
                entities[side].iter_mut().for_each(|found| {
                    (found.kind, found.value) = (ValueType::Reference, Some(change.text(side).to_owned()));
                });
            }
        }
        let mut kinds = Side::BOTH
            .iter()
            .filter(|&&side| change.quote(side).is_some())
            .map(|&side| entities[side].as_ref().map(|entity| entity.kind));
        let kind = kinds.next().flatten().filter(|&first| kinds.all(|kind| kind == Some(first)));
        change.value_type = change.value_type.or(kind);
        for (side, quote) in [(Side::Old, &mut change.old), (Side::New, &mut change.new)] {
            let Some(quote) = quote.as_mut().filter(|_| change.spans != Pair::default()) else { continue };
            let (at, outline) = (change.spans[side].start, &self.outlines[side]);
            let clause = outline.clause_at(at);
            quote.clause = clause.map(|clause| clause.number.clone()).filter(|number| !number.is_empty());
            quote.heading = clause.and_then(|clause| outline.heading_text(clause));
            quote.page = self.document(side).page_at(at);
            if let Some(entity) = entities[side].as_ref().filter(|_| kind.is_some()) {
                quote.value = entity.value.clone();
            }
        }
        change.obligation = is_wording && change.value_type.is_none() && self.alters_obligation(&tokens);
        (entities, is_wording.then(|| self.mismatch(change, &tokens)).flatten())
    }

    /// "as set out in 12.2" cites a clause without saying so.
    fn is_bare_reference(&self, side: Side, entity: &Entity) -> bool {
        let (corpus, at) = (self.scanner.corpus, entity.tokens.start);
        let (number, offset) = (corpus.versions[side].text(at), corpus.versions[side].start(at));
        entity.kind == ValueType::Number
            && entity.tokens.len() == 1
            && number.contains('.')
            && at > 0
            && (corpus.class(side, at - 1) == Class::Function || corpus.versions[side].text(at - 1) == ",")
            && self.outlines[side].resolve(number, offset).is_some()
    }

    fn alters_obligation(&self, tokens: &Pair<Tokens>) -> bool {
        let corpus = self.scanner.corpus;
        let is_phrase = |side: Side| {
            let (version, tokens) = (&corpus.versions[side], &tokens[side]);
            let is_sentence = version.edge(tokens.start).min(version.edge(tokens.end)) >= Edge::Sentence;
            corpus.words(side, tokens) <= OBLIGATION_WORDS && (tokens.is_empty() || !is_sentence)
        };
        // The phrases are counted with their neighbours, since a change may be only a part of one.
        let modals = |side: Side| {
            let window = self.scanner.window(side, &tokens[side]);
            let (mut found, mut at) = (Vec::new(), 0);
            while at < window.atoms.len() {
                let modal = window.find(at, |sense| {
                    if let Sense::Is(name @ ("duty" | "advice" | "permission" | "negation")) = sense {
                        Some(name)
                    } else {
                        None
                    }
                });
                let end = modal.map_or(at + 1, |(_, end)| end);
                let is_changed = window.atoms[at].token < tokens[side].end
                    && tokens[side].start <= window.atoms[end - 1].token;
                found.extend(
                    modal.filter(|_| is_changed && window.spelled(at) != "May").map(|(name, _)| name),
                );
                at = end;
            }
            found.dedup();
            found
        };
        is_phrase(Side::Old) && is_phrase(Side::New) && modals(Side::Old) != modals(Side::New)
    }

    fn mismatch(&self, change: &Change, tokens: &Pair<Tokens>) -> Option<Finding> {
        let disagreeing = |side: Side| {
            let has_bracket = change.text(side).contains(['(', '（']);
            has_bracket
                .then(|| self.scanner.within(side, &tokens[side]))?
                .into_iter()
                .find(|entity| entity.disagrees)
        };
        let entity = disagreeing(Side::New).filter(|_| disagreeing(Side::Old).is_none())?;
        let span = self.scanner.corpus.versions.new.span(&entity.tokens);
        let (place, text) = (self.outlines.new.place(span.start), self.document(Side::New).quote(span));
        let message =
            format!("In {place}, the words and the figure of “{text}” disagree. Check which one is meant.");
        Some(Finding { kind: FindingKind::WordsFiguresMismatch, message, changes: vec![change.id] })
    }
}
