//! Follows each clause into the new version, to judge the references to it.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::Context;
use super::lexicon::Sense;
use super::outline::Clause;
use super::references::Citation;
use super::scanner::Entity;
use crate::*;

/// Where the text that both versions share stands in each.
struct Shared {
    /// Sorted by the old span.
    pieces: Vec<Pair<Span>>,
}

impl Shared {
    fn new(script: &Script, changes: &[Change]) -> Self {
        let passages = script.passages().chain(script.moves.iter().map(|found| &found.passage));
        let is_kept = |owner: Option<Owner>| match owner {
            Some(Owner::Change(id)) => changes[id].value_type == Some(ValueType::Numbering),
            Some(Owner::Frame(_) | Owner::Move(_)) => false,
            Some(Owner::Ledger(_)) | None => true,
        };
        let pieces = passages
            .flat_map(Passage::pieces)
            .filter(|(spans, owner)| is_kept(*owner) && !spans.old.is_empty() && !spans.new.is_empty());
        let mut pieces: Vec<_> = pieces.map(|(spans, _)| spans).collect();
        pieces.sort_by_key(|spans| spans.old.start);
        Shared { pieces }
    }

    /// The shared parts of an old span, each with the new offset of its start.
    fn parts(&self, span: Span) -> impl Iterator<Item = (Span, usize)> + '_ {
        let later = &self.pieces[self.pieces.partition_point(|piece| piece.old.end <= span.start)..];
        later.iter().take_while(move |piece| piece.old.start < span.end).map(move |piece| {
            let start = piece.old.start.max(span.start);
            (
                start..piece.old.end.min(span.end),
                (piece.new.start + start - piece.old.start).min(piece.new.end - 1),
            )
        })
    }
}

struct Follower<'c, 'a> {
    context: &'c Context<'a>,
    shared: Shared,
}

impl<'c> Follower<'c, '_> {
    /// The clause that an old one became; none if it was deleted.
    fn fate(&self, clause: &Clause) -> Option<&'c Clause> {
        let old = self.context.document(Side::Old);
        let node = old.node(clause.block);
        let worded = |(part, at): (Span, usize)| Some(at + old.text()[part].find(char::is_alphanumeric)?);
        let by_label = || self.shared.parts(node.label.clone()).next().map(|(_, at)| at);
        // A label may stand alone, over the paragraphs of its clause.
        let by_body =
            || self.shared.parts(node.span.end..self.context.outlines.old.end_of(clause)).find_map(worded);
        let own = self.shared.parts(node.text.clone()).find_map(worded);
        let at = if node.text.is_empty() { by_body().or_else(by_label) } else { own.or_else(by_label) };
        self.context.outlines.new.clause_at(at?)
    }

    fn target(&self, side: Side, reference: &Entity) -> Option<&'c Clause> {
        let offset = self.context.scanner.corpus.versions[side].start(reference.tokens.start);
        self.context.outlines[side].resolve(reference.value.as_ref()?, offset)
    }

    /// Whether a changed reference names the clause that it named before, under its new number.
    fn follows(&self, references: Pair<&Entity>) -> Option<bool> {
        let targets =
            Pair::new(self.target(Side::Old, references.old)?, self.target(Side::New, references.new)?);
        let inner = |side: Side| references[side].value.as_ref()?.strip_prefix(&targets[side].number);
        let is_own = Side::BOTH.iter().all(|&side| references[side].citation != Some(Citation::Other));
        let is_renumbered = targets.old.number != targets.new.number && inner(Side::Old) == inner(Side::New);
        Some(is_own && is_renumbered && self.fate(targets.old)?.block == targets.new.block)
    }

    /// The old version's references to its own clauses.
    fn references(&self) -> Vec<Entity> {
        let (scanner, version) = (self.context.scanner, &self.context.scanner.corpus.versions.old);
        let opens = |key: u32| {
            scanner
                .words(key)
                .first()
                .is_some_and(|word| word.entries.iter().any(|entry| entry.sense == Sense::Is("part")))
        };
        let opens: Vec<bool> =
            (0..scanner.corpus.vocabulary.len() as u32).into_par_iter().map(opens).collect();
        let in_block = |&block: &NodeId| {
            let mut found = Vec::new();
            for token in version.tokens_of(block).filter(|&token| opens[version.keys[token] as usize]) {
                if found.last().is_none_or(|last: &Entity| last.tokens.end <= token) {
                    let window = scanner.window(Side::Old, &(token..token + 1));
                    window.references(window.atoms.partition_point(|atom| atom.token < token), &mut found);
                }
            }
            found.into_iter().filter(|reference| reference.citation == Some(Citation::Own))
        };
        version.document.blocks().par_iter().flat_map_iter(in_block).collect()
    }

    /// What is wrong with a reference that was left as it stood, the clause that it meant, and where it now stands.
    fn flaw(&self, reference: &Entity) -> Option<(FindingKind, &'c Clause, usize)> {
        let (context, version) = (self.context, &self.context.scanner.corpus.versions.old);
        let meant = self.target(Side::Old, reference)?;
        let fate = self.fate(meant);
        if fate.is_some_and(|clause| clause.number == meant.number) {
            return None;
        }
        let kept_at = |token: usize| {
            self.shared.parts(version.start(token)..version.end(token)).next().map(|(_, at)| at)
        };
        let at = reference.tokens.clone().map(kept_at).collect::<Option<Vec<_>>>()?.pop()?;
        let named = context.outlines.new.resolve(reference.value.as_ref()?, at);
        let new_heading = named.and_then(|clause| context.outlines.new.heading_text(clause));
        let has_own_heading = meant
            .heading
            .as_ref()
            .is_some_and(|span| context.document(Side::Old).node(meant.block).span.contains(&span.start));
        let is_rewritten =
            fate.is_none() && has_own_heading && new_heading == context.outlines.old.heading_text(meant);
        let is_same = named.zip(fate).is_some_and(|(named, fate)| named.block == fate.block);
        let kind = if fate.is_some() { FindingKind::StaleReference } else { FindingKind::BrokenReference };
        (!is_rewritten && !is_same).then_some((kind, meant, at))
    }

    /// Whether the reference at `at` of the new text shows that it is right now, whatever it was before: the title
    /// beside it is that of the clause it names, or it names a part that only this clause has.
    fn is_vouched_for(&self, reference: &Entity, meant: &Clause, at: usize) -> bool {
        const TITLE_REACH: usize = 48;
        let outline = &self.context.outlines.new;
        let Some(number) = &reference.value else { return false };
        let Some(named) = outline.resolve(number, at) else { return false };
        let text = &self.context.document(Side::New).text()[at..];
        let is_beside = |heading: &String| {
            let beside = &text[..text.floor_char_boundary(heading.len() + TITLE_REACH)];
            let title = beside.split_once(['(', '（']).filter(|(before, _)| before.len() <= number.len() + 2);
            let beside =
                title.map_or(&text[..text.floor_char_boundary(heading.len() + 16)], |(_, title)| title);
            beside.to_lowercase().contains(&heading.to_lowercase())
        };
        let (old, new) = (self.context.outlines.old.heading_text(meant), outline.heading_text(named));
        new.as_ref().is_some_and(is_beside) && old != new
            || named.number == *number && meant.number != *number
    }

    fn findings(&self, changes: &[Change]) -> Vec<Finding> {
        let (context, mut flaws) = (self.context, BTreeMap::new());
        let mut vouched = Vec::new();
        for reference in self.references() {
            if let Some((kind, meant, at)) = self.flaw(&reference) {
                flaws.entry(meant.block).or_insert((kind, meant, Vec::new())).2.push(at);
                vouched.extend(self.is_vouched_for(&reference, meant, at).then_some(meant.block));
            }
        }
        vouched.iter().for_each(|block| drop(flaws.remove(block)));
        let finding = |(kind, meant, offsets): (FindingKind, &Clause, Vec<usize>)| {
            let title = context
                .outlines
                .old
                .heading_text(meant)
                .map_or(String::new(), |heading| format!(" ({heading})"));
            let (number, places) = (&meant.number, context.places(offsets));
            let message = match self.fate(meant) {
                Some(now) => format!(
                    "Clause {number}{title} is now {}, but is still cited as {number} in {places}. Check whether it should say {0}.",
                    now.number
                ),
                None => format!(
                    "Clause {number}{title} was deleted, but is still cited in {places}. Remove the reference or point it at another clause."
                ),
            };
            // A label changes with the labels above it, so the nearest renumbering before the clause is the cause.
            let span = context.document(Side::Old).node(meant.block).span.clone();
            let is_cause = |change: &&Change| match kind {
                FindingKind::StaleReference => {
                    (change.value_type == Some(ValueType::Numbering) || change.kind == ChangeKind::Move)
                        && change.spans.old.start < span.end
                }
                _ => {
                    change.substantive
                        && change.spans.old.start < span.end
                        && span.start < change.spans.old.end
                }
            };
            let cause = changes.iter().filter(is_cause).max_by_key(|change| change.spans.old.start);
            Finding { kind, message, changes: Vec::from_iter(cause.map(|change| change.id)) }
        };
        flaws.into_values().map(finding).collect()
    }
}

/// Folds the renumbering, and warns of references that were left behind.
pub(super) fn cascade(
    context: &Context,
    script: &Script,
    changes: &mut [Change],
) -> (Option<Group>, Vec<Finding>) {
    let numbers = |side: Side| context.outlines[side].clauses.iter().map(|clause| &clause.number);
    let is_label = |change: &Change| change.value_type == Some(ValueType::Numbering);
    let takes_clause = |change: &Change| {
        change.substantive
            && context.document(Side::Old).block_at(change.spans.old.start).is_some_and(|block| {
                let node = context.document(Side::Old).node(block);
                !node.label.is_empty() && change.spans.old == node.text
            })
    };
    if numbers(Side::Old).eq(numbers(Side::New))
        && !changes.iter().any(|change| is_label(change) || takes_clause(change))
    {
        return (None, Vec::new());
    }
    let follower = Follower { context, shared: Shared::new(script, changes) };
    let labels: Vec<&Change> = changes
        .iter()
        .filter(|change| is_label(change) && change.old.is_some() && change.new.is_some())
        .collect();
    let follows = |id: &usize| {
        let Pair { old: Some(old), new: Some(new) } = &context.entities[*id] else { return false };
        changes[*id].value_type == Some(ValueType::Reference)
            && follower.follows(Pair::new(old, new)) == Some(true)
    };
    let references: Vec<usize> = (0..changes.len()).filter(follows).collect();
    let findings = follower.findings(changes);
    let count = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let first = labels.first().copied().or(references.first().map(|&id| &changes[id]));
    let group = first.map(|first| {
        let value = |side: Side| {
            first
                .quote(side)
                .and_then(|quote| {
                    if is_label(first) { quote.clause.clone() } else { None }.or(quote.value.clone())
                })
                .unwrap_or_default()
        };
        let mut title = format!(
            "{} renumbered, starting with {} → {}",
            count(labels.len(), "clause"),
            value(Side::Old),
            value(Side::New)
        );
        if !references.is_empty() {
            title += &format!("; {} updated to match", count(references.len(), "reference"));
        }
        let mut members: Vec<usize> =
            labels.iter().map(|change| change.id).chain(references.iter().copied()).collect();
        members.sort_unstable();
        Group { kind: GroupKind::Cascade, title, changes: members }
    });
    references.into_iter().for_each(|id| changes[id].substantive = false);
    (group, findings)
}
