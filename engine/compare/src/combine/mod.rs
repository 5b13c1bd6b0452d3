//! Gathers several reviewers' copies of one original into one list of edits, and finds where they conflict.

mod conflicts;
mod json;
mod places;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::*;
use places::Place;

/// One change of the original, with everyone who made it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CombinedEdit {
    /// Its position in the list of edits.
    pub id: usize,
    /// Each reviewer who made it, in order, with the id that it has among that reviewer's changes.
    pub made_by: Vec<(usize, usize)>,
    /// The text of the original that it concerns. An insertion has the empty span at its place.
    pub span: Span,
    /// Whether it adds, removes or moves whole paragraphs.
    pub is_whole: bool,
    /// Whether it is a label or reference that only follows from other edits. Such an edit is in no conflict.
    pub follows: bool,
    /// The id of the conflict that it is in.
    pub conflict: Option<usize>,
}

impl CombinedEdit {
    /// The reviewers who made it, in order.
    pub fn reviewers(&self) -> impl Iterator<Item = usize> + Clone + '_ {
        self.made_by.iter().map(|&(reviewer, _)| reviewer)
    }
}

/// Edits of different reviewers that overlap. All are kept.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    /// Its position in the list of conflicts.
    pub id: usize,
    /// The text of the original that the edits cover.
    pub span: Span,
    /// That text, as a person would quote it.
    pub original: String,
    /// What the reviewers made of it.
    pub variants: Vec<Variant>,
}

/// One outcome of a [`Conflict`].
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Variant {
    /// Who wants it.
    pub reviewers: Vec<usize>,
    /// The ids of their edits.
    pub edits: Vec<usize>,
    /// The conflict's text with those edits made.
    pub text: String,
    /// The same in pieces, each with the one side that has it, if it was removed or added.
    #[serde(skip)]
    pub pieces: Vec<(Option<Side>, String)>,
    /// What the text does not show, such as a move or a change of format.
    pub notes: Vec<String>,
}

/// Gives the text with long unchanged stretches left out, and the notes.
impl std::fmt::Display for Variant {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        const CONTEXT: usize = 40;
        let shown = self.pieces.iter().filter(|(side, _)| *side != Some(Side::Old)).map(|(side, piece)| {
            let words: Vec<&str> = piece.split_inclusive(' ').collect();
            let within = |words: &mut dyn Iterator<Item = &&str>| {
                words
                    .scan(0, |length, word| Some(std::mem::replace(length, *length + word.len())))
                    .take_while(|&before| before < CONTEXT)
                    .count()
            };
            let (head, tail) = (within(&mut words.iter()), words.len() - within(&mut words.iter().rev()));
            match side.is_none() && head + 4 < tail {
                true => format!("{}… {}", words[..head].concat(), words[tail..].concat()),
                false => piece.clone(),
            }
        });
        let shown: String = shown.collect();
        let lines: Vec<&str> = shown.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        match (lines.join(" ¶ ").as_str(), self.notes.join("; ").as_str()) {
            ("", "") => write!(f, "deleted"),
            ("", notes) => write!(f, "{notes}"),
            (text, "") => write!(f, "“{text}”"),
            (text, notes) => write!(f, "“{text}” ({notes})"),
        }
    }
}

/// The edits that several reviewers made to one original.
///
/// # Panics
///
/// Its methods panic as a slice does on a reviewer or an edit that is not its own.
#[derive(Clone)]
pub struct Combination {
    names: Vec<String>,
    comparisons: Vec<Arc<Comparison>>,
    edits: Vec<CombinedEdit>,
    conflicts: Vec<Conflict>,
    warnings: Vec<Warning>,
    verification: Verification,
}

/// Leaves out the text, which would end up in logs.
impl std::fmt::Debug for Combination {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Combination")
            .field("reviewers", &self.names)
            .field("edits", &self.edits.len())
            .field("conflicts", &self.conflicts.len())
            .field("verification", &self.verification)
            .finish_non_exhaustive()
    }
}

/// Combines each reviewer's name and comparison; none unless there are some and all have the same old document.
pub fn combine(reviews: Vec<(String, Arc<Comparison>)>) -> Option<Combination> {
    let (names, comparisons): (Vec<_>, Vec<_>) = reviews.into_iter().unzip();
    let original = comparisons.first()?.document(Side::Old);
    if comparisons.iter().any(|other| other.document(Side::Old).text() != original.text()) {
        return None;
    }
    let (edits, places) = gather(&comparisons).into_iter().unzip::<_, _, Vec<_>, Vec<_>>();
    let of_original: Vec<Warning> = crate::pipeline::reader_warnings(original, Side::Old).collect();
    let mut warnings = of_original.clone();
    for (name, comparison) in names.iter().zip(&comparisons) {
        let own = comparison.warnings().iter().filter(|warning| !of_original.contains(warning));
        warnings
            .extend(own.map(|warning| Warning::new(&warning.code, format!("{name}: {}", warning.message))));
    }
    let fallback = comparisons.iter().map(|comparison| comparison.verification().fallback).max()?;
    let verification = Verification { passed: false, fallback };
    let mut this = Combination { names, comparisons, edits, conflicts: Vec::new(), warnings, verification };
    conflicts::find(&mut this, &places);
    this.warnings.extend(this.numbering_warning());
    this.verification.passed = (0..this.names.len()).all(|reviewer| this.gives_copy(reviewer));
    Some(this)
}

/// Every distinct change in the order of the original.
fn gather(comparisons: &[Arc<Comparison>]) -> Vec<(CombinedEdit, Place)> {
    let mut edits: Vec<(CombinedEdit, Place)> = Vec::new();
    let mut known: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (reviewer, comparison) in comparisons.iter().enumerate() {
        let (copy, mut seen) = (comparison.document(Side::New), FxHashMap::<_, usize>::default());
        for (change, place) in comparison.changes().iter().zip(places::of(comparison)) {
            // A move is the same move whatever was edited on the way, and formatting whatever the words.
            let has_text = !matches!(change.kind, ChangeKind::Move | ChangeKind::Format);
            let has_text = has_text
                && (change.kind != ChangeKind::Attribute || place.is_in_text || change.spans.old.is_empty());
            let objects = copy.objects_in(change.spans.new.clone()).iter().map(|(_, object)| object.digest);
            let added = has_text.then(|| (change.text(Side::New), objects.collect::<Vec<_>>()));
            let key = (change.kind, change.story, place.clone(), added, change.detail.as_deref());
            // One reviewer can add the same paragraph twice at one place.
            let copies = known.entry(key.clone()).or_default();
            let nth = seen.entry(key).and_modify(|count| *count += 1).or_default();
            match copies.get(*nth) {
                Some(&id) => edits[id].0.made_by.push((reviewer, change.id)),
                None => {
                    copies.push(edits.len());
                    let Place { is_whole, follows, .. } = place;
                    let (made_by, span) = (vec![(reviewer, change.id)], place.span.clone());
                    edits.push((
                        CombinedEdit { id: 0, made_by, span, is_whole, follows, conflict: None },
                        place,
                    ));
                }
            }
        }
    }
    edits.sort_by_key(|(edit, _)| (edit.span.start, !edit.is_whole, edit.span.end));
    edits.iter_mut().enumerate().for_each(|(id, (edit, _))| edit.id = id);
    edits
}

impl Combination {
    /// The document that every reviewer started from.
    pub fn original(&self) -> &Document {
        self.comparisons[0].document(Side::Old)
    }

    /// The reviewers' names; a reviewer is a position in this list.
    pub fn reviewers(&self) -> &[String] {
        &self.names
    }

    /// The names of some reviewers, as `Legal, Sales`.
    pub fn credit(&self, reviewers: impl IntoIterator<Item = usize>) -> String {
        reviewers.into_iter().map(|reviewer| self.names[reviewer].as_str()).collect::<Vec<_>>().join(", ")
    }

    /// One reviewer's copy against the original.
    pub fn comparison(&self, reviewer: usize) -> &Comparison {
        &self.comparisons[reviewer]
    }

    /// Every edit once, in the order of the original.
    pub fn edits(&self) -> &[CombinedEdit] {
        &self.edits
    }

    /// What an edit does, as its first reviewer's comparison has it.
    pub fn change(&self, edit: &CombinedEdit) -> &Change {
        let (reviewer, change) = edit.made_by[0];
        &self.comparisons[reviewer].changes()[change]
    }

    /// The places where reviewers disagree, in the order of the original.
    pub fn conflicts(&self) -> &[Conflict] {
        &self.conflicts
    }

    /// What could not be read, compared or carried.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Adds a writer's warnings.
    #[doc(hidden)]
    pub fn warn(&mut self, warnings: &[Warning]) {
        Warning::add_new(&mut self.warnings, warnings);
    }

    /// Whether, for every reviewer, the original with that reviewer's edits is that reviewer's copy.
    pub fn verification(&self) -> Verification {
        self.verification
    }

    /// Replays the reviewer's script, with the place and text of each change taken from the combined edit.
    fn gives_copy(&self, reviewer: usize) -> bool {
        let comparison = &self.comparisons[reviewer];
        let mut credited = vec![None; comparison.changes().len()];
        for edit in &self.edits {
            for &(_, id) in edit.made_by.iter().filter(|(own, _)| *own == reviewer) {
                credited[id] = Some(self.change(edit));
            }
        }
        let (original, copy) = (self.original(), comparison.document(Side::New));
        let holds = |edit: &Edit| {
            let Owner::Change(id) = edit.owner else { return true };
            credited[id].is_some_and(|change| {
                change.text(Side::Old) == original.quote(edit.spans.old.clone())
                    && change.text(Side::New) == copy.quote(edit.spans.new.clone())
            })
        };
        let script = comparison.script();
        let mut passages = script.passages().chain(script.moves.iter().map(|moved| &moved.passage));
        comparison.verification().passed
            && credited.iter().all(Option::is_some)
            && passages.all(|passage| passage.edits.iter().all(holds))
    }

    /// Each reviewer's typed numbers are right for that reviewer's clauses alone.
    fn numbering_warning(&self) -> Option<Warning> {
        let is_typed = |edit: &&CombinedEdit| {
            let block = self.original().block_at(edit.span.start).map(|block| self.original().node(block));
            edit.follows
                && block.is_some_and(|block| !block.label_is_generated || edit.span.start >= block.text.start)
        };
        let mut renumbering: Vec<usize> =
            self.edits.iter().filter(is_typed).flat_map(CombinedEdit::reviewers).collect();
        renumbering.sort_unstable();
        renumbering.dedup();
        let is_unshared = |edit: &CombinedEdit| {
            (1..renumbering.len()).contains(&edit.reviewers().filter(|own| renumbering.contains(own)).count())
        };
        let message = format!(
            "{} each renumbered typed clause numbers or references for their own edits; check them once the edits are settled",
            self.credit(renumbering.iter().copied())
        );
        self.edits
            .iter()
            .any(|edit| edit.is_whole && is_unshared(edit))
            .then(|| Warning::new("combine.numbering", message))
    }
}
