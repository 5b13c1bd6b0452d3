//! Folds a renumbering with the references that follow it, and finds those that were left behind.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use onediff_language::{plain, stem};
use onediff_model::{
    Change, ChangeKind, DetailKind, Finding, FindingKind, Group, GroupKind, Pair, Side, Span,
    ValueType,
};
use rustc_hash::FxHashSet;

use super::context::Context;
use super::fates::Fates;
use super::outline::{Clause, Reach};
use super::ranges;
use super::references::own_references;
use crate::entities::{Citation, Entity};
use crate::wording::{self, Fate};

/// A title in brackets ends within this many bytes more than its own length after a reference.
const BRACKETED_TITLE_REACH: usize = 48;
/// The same for a title without brackets, which follows at once.
const BARE_TITLE_REACH: usize = 16;

/// New words that have this share of a deleted clause's, in per cent, are that clause reworded.
const REWORDED: usize = 30;
/// What stands for a deleted clause, such as `[Reserved]` or `Not used`, has at most so many bytes.
const LONGEST_NOTE: usize = 40;

/// The references to one clause that now miss it.
struct Outdated<'c> {
    kind: FindingKind,
    meant: &'c Clause,
    /// In the new document.
    spans: Vec<Span>,
    /// Whether one of them shows that the number is right as it stands.
    is_vouched_for: bool,
}

struct Follower<'c, 'a> {
    context: &'c Context<'a>,
    fates: &'c Fates<'c, 'a>,
}

/// `entities` has, for each change, the entity that each of its sides is.
pub(super) fn cascade(
    context: &Context,
    fates: &Fates,
    entities: &[Pair<Option<Entity>>],
    changes: &mut [Change],
) -> (Option<Group>, Vec<Finding>) {
    let numbers = context
        .outlines
        .as_ref()
        .map(|outline| outline.clauses.iter().map(|clause| &clause.number));
    if numbers.old.eq(numbers.new)
        && !changes.iter().any(|change| is_label(change) || takes_clause(context, change))
    {
        return (None, Vec::new());
    }
    let follower = Follower { context, fates };
    let mut labels = Vec::new();
    let mut references = Vec::new();
    let mut ranges = Vec::new();
    for (change, entities) in changes.iter().zip(entities) {
        if is_label(change) && !change.substantive && change.old.is_some() && change.new.is_some() {
            labels.push(change.id);
        } else if change.value_type == Some(ValueType::Reference)
            && let Pair { old: Some(old), new: Some(new) } = entities
            && [Reach::Schedule, Reach::Contract]
                .into_iter()
                .any(|reach| follower.follows(Pair::new(old, new), reach) == Some(true))
        {
            match ranges::covers_other_clauses(context, fates, Pair::new(old, new)) {
                true => ranges.push(change.id),
                false => references.push(change.id),
            }
        }
    }
    for id in ranges {
        changes[id].set_detail(DetailKind::Place, wording::OTHER_RANGE);
    }
    let findings = follower.findings(changes);
    let group = group(changes, &labels, &references);
    for id in references {
        changes[id].substantive = false;
    }
    (group, findings)
}

fn is_label(change: &Change) -> bool {
    change.value_type == Some(ValueType::Numbering)
}

/// Whether a change removes all the words of a numbered paragraph.
fn takes_clause(context: &Context, change: &Change) -> bool {
    let old = context.document(Side::Old);
    let node = old.block_at(change.spans.old.start).map(|block| old.node(block));
    change.substantive
        && node.is_some_and(|node| !node.label.is_empty() && change.spans.old == node.text)
}

fn group(changes: &[Change], labels: &[usize], references: &[usize]) -> Option<Group> {
    let first = &changes[*labels.first().or(references.first())?];
    let numbers = Pair::from_fn(|side| {
        let quote = first.quote(side)?;
        quote.clause.as_deref().filter(|_| is_label(first)).or(quote.value.as_deref())
    });
    let title =
        wording::cascade(labels.len(), numbers.map(Option::unwrap_or_default), references.len());
    let mut members = [labels, references].concat();
    members.sort_unstable();
    Some(Group::new(GroupKind::Cascade, title, members))
}

impl<'c> Follower<'c, '_> {
    /// `reach` serves where the reference's own word does not tell.
    fn target(&self, side: Side, reference: &Entity, reach: Reach) -> Option<&'c Clause> {
        let told = Some(self.context.reach(side, reference)).filter(|own| *own != Reach::Either);
        let offset = self.context.corpus.versions[side].start(reference.tokens.start);
        self.context.outlines[side].resolve(
            reference.clause_number()?,
            offset,
            told.unwrap_or(reach),
        )
    }

    /// Whether a changed reference names the clause that it named before, under its new number.
    fn follows(&self, references: Pair<&Entity>, reach: Reach) -> Option<bool> {
        let targets = Pair::new(
            self.target(Side::Old, references.old, reach)?,
            self.target(Side::New, references.new, reach)?,
        );
        // The limbs that the reference names within its clause.
        let inner = Pair::from_fn(|side| {
            let known = targets[side].number.matches('(').count();
            references[side]
                .clause_number()
                .map(|number| number.split('(').skip(known + 1).collect::<Vec<_>>())
        });
        let is_own = Side::all(|side| self.may_name(side, references[side], targets[side]));
        let is_renumbered = targets.old.number != targets.new.number && inner.old == inner.new;
        Some(is_own && is_renumbered && self.fates.of(targets.old)?.block == targets.new.block)
    }

    /// "Schedule 3" does not name clause 3, but a heading whose label has that word.
    fn may_name(&self, side: Side, reference: &Entity, clause: &Clause) -> bool {
        let version = &self.context.corpus.versions[side];
        match reference.citation {
            Some(Citation::Other) => false,
            Some(Citation::InAnnex) => clause.part.is_some(),
            Some(Citation::Annex) => reference.opener.is_some_and(|opener| {
                let label =
                    &version.document.text()[version.document.node(clause.block).label.clone()];
                plain(label).starts_with(stem(&plain(version.text(opener))))
            }),
            _ => true,
        }
    }

    /// Where the last token of a reference now stands, if none of it was changed.
    fn untouched(&self, reference: &Entity) -> Option<usize> {
        let version = &self.context.corpus.versions.old;
        let mut last = None;
        for token in reference.tokens.clone() {
            last = Some(self.fates.kept_at(version.span(&token.alone()))?);
        }
        last
    }

    /// What is wrong with a reference that was left as it stood, the clause that it meant, and
    /// where its last token now stands.
    fn flaw(&self, reference: &Entity) -> Option<(FindingKind, &'c Clause, usize)> {
        let outlines = &self.context.outlines;
        let meant = self.target(Side::Old, reference, Reach::Either)?;
        let fate = self.fates.of(meant).filter(|clause| !self.is_vacated(clause));
        if fate.is_some_and(|clause| clause.number == meant.number || clause.number.is_empty()) {
            return None;
        }
        let at = self.untouched(reference)?;
        let named = outlines.new.resolve(
            reference.clause_number()?,
            at,
            self.context.reach(Side::Old, reference),
        );
        if let Some(fate) = fate {
            let is_right = named.is_some_and(|named| named.block == fate.block);
            return (!is_right).then_some((FindingKind::StaleReference, meant, at));
        }
        // A clause that kept its number and heading was rewritten, not deleted.
        let block = &self.context.document(Side::Old).node(meant.block).span;
        let has_own_heading =
            meant.heading.as_ref().is_some_and(|span| block.contains(&span.start));
        let new_heading = named.and_then(|clause| outlines.new.heading_text(clause));
        let is_rewritten = has_own_heading && new_heading == outlines.old.heading_text(meant);
        let is_reworded = named.is_some_and(|named| {
            let clauses = Pair::new(meant, named);
            self.is_reworded(clauses) || self.lost_only_its_heading(clauses)
        });
        (!is_rewritten && !is_reworded).then_some((FindingKind::BrokenReference, meant, at))
    }

    /// Whether the old clause's only subclause became the new clause, as 4.1 becomes 4.
    fn lost_only_its_heading(&self, clauses: Pair<&Clause>) -> bool {
        let outline = &self.context.outlines.old;
        let next = outline.clauses.partition_point(|own| own.block <= clauses.old.block);
        let mut within = outline.clauses[next..].iter().map_while(|own| {
            let parent = outline.parent(own).filter(|parent| parent.block >= clauses.old.block)?;
            Some((own, parent))
        });
        within.next().is_some_and(|(first, _)| {
            self.fates.of(first).is_some_and(|fate| fate.block == clauses.new.block)
        }) && within.all(|(_, parent)| parent.block != clauses.old.block)
    }

    /// Whether a new clause has only a note in brackets, such as `[Reserved]`, in place of its words.
    fn is_vacated(&self, clause: &Clause) -> bool {
        let document = self.context.document(Side::New);
        let span = document.node(clause.block).text.clone();
        let text = document.text()[span.clone()].trim_end_matches(['.', ' ']);
        text.starts_with('[')
            && text.ends_with(']')
            && text.len() <= LONGEST_NOTE
            && !text.contains(char::is_numeric)
            && !self.fates.has_old_words(span)
    }

    /// Whether a clause that is all new speaks of the same things as the one whose number it has.
    fn is_reworded(&self, clauses: Pair<&Clause>) -> bool {
        let corpus = self.context.corpus;
        let Pair { old, new } = Pair::from_fn(|side| {
            let tokens = corpus.versions[side].tokens_of(clauses[side].block);
            let keys = corpus
                .keys(side, &tokens)
                .iter()
                .filter(|&&key| corpus.vocabulary.class(key).has_meaning());
            keys.map(|&key| corpus.vocabulary.caseless(key)).collect::<FxHashSet<_>>()
        });
        100 * old.intersection(&new).count() > REWORDED * old.len().min(new.len())
            && !self
                .fates
                .has_old_words(corpus.document(Side::New).node(clauses.new.block).text.clone())
    }

    /// Whether the reference at `at` of the new text shows that it is right now, whatever it was
    /// before: the title beside it is that of the clause it names, or it names a part that only
    /// this clause has.
    fn is_vouched_for(&self, reference: &Entity, meant: &Clause, at: usize) -> bool {
        let outlines = &self.context.outlines;
        let Some(number) = reference.clause_number() else { return false };
        let Some(named) =
            outlines.new.resolve(number, at, self.context.reach(Side::Old, reference))
        else {
            return false;
        };
        let limbs = |number: &str| number.matches('(').count();
        if limbs(&named.number) == limbs(number) && limbs(&meant.number) < limbs(number) {
            return true;
        }
        let Some(heading) = outlines.new.heading_text(named) else { return false };
        let text = &self.context.document(Side::New).text()[at..];
        is_title_beside(text, number, &heading) && outlines.old.heading_text(meant) != Some(heading)
    }

    /// Whether the clauses that a list cites only took each other's numbers.
    fn names_same_clauses(&self, list: &[Entity]) -> bool {
        let fate = |reference: &Entity| {
            let fate = self.fates.of(self.target(Side::Old, reference, Reach::Either)?)?;
            Some(fate.number.as_str())
        };
        let cited = || list.iter().map(Entity::clause_number).collect::<BTreeSet<_>>();
        list.len() > 1 && list.iter().map(fate).collect::<BTreeSet<_>>() == cited()
    }

    fn findings(&self, changes: &[Change]) -> Vec<Finding> {
        let version = &self.context.corpus.versions.new;
        let mut by_clause = BTreeMap::new();
        let references = own_references(self.context, Side::Old);
        let lists = references.chunk_by(|first, next| first.opener == next.opener);
        for reference in lists.filter(|list| !self.names_same_clauses(list)).flatten() {
            let Some((kind, meant, at)) = self.flaw(reference) else { continue };
            let blank = Outdated { kind, meant, spans: Vec::new(), is_vouched_for: false };
            let outdated = by_clause.entry(meant.block).or_insert(blank);
            let end = (version.token_from(at) + 1).min(version.all().end);
            outdated.spans.push(version.span(&end.back(reference.tokens.len()).to(end)));
            outdated.is_vouched_for |= self.is_vouched_for(reference, meant, at);
        }
        let wrong = by_clause.into_values().filter(|outdated| !outdated.is_vouched_for);
        let culprits = LazyCell::new(|| Culprits::new(changes));
        wrong.map(|outdated| self.finding(outdated, &culprits)).collect()
    }

    fn finding(&self, outdated: Outdated, culprits: &Culprits) -> Finding {
        let Outdated { kind, meant, spans, .. } = outdated;
        let clause = &self.context.document(Side::Old).node(meant.block).span;
        let cause = culprits.of(kind, clause).map(|change| change.id);
        let heading = self.context.outlines.old.heading_text(meant);
        let now = self
            .fates
            .of(meant)
            .filter(|clause| !self.is_vacated(clause))
            .map(|clause| clause.number.as_str());
        let named = self.context.outlines.new.resolve(&meant.number, spans[0].start, Reach::Either);
        let is_new = |clause: &Clause| {
            let words = self.context.document(Side::New).node(clause.block).text.clone();
            words.len() > LONGEST_NOTE && !self.fates.has_old_words(words)
        };
        let fate = match now {
            Some(number) => Fate::Renumbered(number),
            None if named.is_some_and(is_new) => Fate::Replaced,
            None => Fate::Deleted,
        };
        self.context.finding(kind, Vec::from_iter(cause), spans, |places| {
            wording::outdated_reference(&meant.number, heading, fate, places)
        })
    }
}

/// The changes that can outdate a reference, each list in the order of the old version.
struct Culprits<'c> {
    renumberings: Vec<&'c Change>,
    /// The substantive ones, each with how far it or an earlier one reaches.
    edits: Vec<(&'c Change, usize)>,
}

impl<'c> Culprits<'c> {
    fn new(changes: &'c [Change]) -> Self {
        let mut all: Vec<&Change> = changes.iter().collect();
        all.sort_by_key(|change| change.spans.old.start);
        let mut reach = 0;
        let edits = all.iter().filter(|change| change.substantive).map(|&change| {
            reach = change.spans.old.end.max(reach);
            (change, reach)
        });
        let edits = edits.collect();
        all.retain(|change| is_label(change) || change.kind == ChangeKind::Move);
        Culprits { renumberings: all, edits }
    }

    /// A label changes with the labels above it, so the nearest renumbering before the clause makes
    /// a reference stale. Otherwise the cause is the last edit in it.
    fn of(&self, kind: FindingKind, clause: &Span) -> Option<&'c Change> {
        let is_earlier = |change: &Change| change.spans.old.start < clause.end;
        if kind == FindingKind::StaleReference {
            let count = self.renumberings.partition_point(|change| is_earlier(change));
            return self.renumberings[..count].last().copied();
        }
        let count = self.edits.partition_point(|(change, _)| is_earlier(change));
        let near = self.edits[..count].iter().rev().take_while(|(_, reach)| clause.start < *reach);
        near.map(|(change, _)| *change).find(|change| clause.start < change.spans.old.end)
    }
}

/// Whether `text`, which opens with the end of a reference to `number`, goes on with `heading`.
fn is_title_beside(text: &str, number: &str, heading: &str) -> bool {
    let near = &text[..text.floor_char_boundary(heading.len() + BRACKETED_TITLE_REACH)];
    let beside = match near.split_once(['(', '（']) {
        // Only the number, a full stop and a space stand before the bracket.
        Some((before, title)) if before.len() <= number.len() + 2 => title,
        _ => &text[..text.floor_char_boundary(heading.len() + BARE_TITLE_REACH)],
    };
    beside.to_lowercase().contains(&heading.to_lowercase())
}
