//! Says how sure a change of pictures or drawings is.

use onediff_model::{
    Document, Formatting, NodeKind, OBJECT, Object, ObjectKind, Pair, Side, Span, Structure,
};

use crate::draft::Hunk;
use crate::likeness::{Likeness, judge};
use crate::tokens::{Corpus, Key};
use crate::tree::story_kind_at;
use crate::wording;

/// A shape is printed within this many bytes of text from its anchor: about a page.
const NEAR_BYTES: usize = 4000;

/// The bytes of about one line.
const LINE_BYTES: usize = 100;

/// What a hunk that is only objects amounts to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Judgement {
    /// They look the same.
    Alike,
    /// They may be two copies of one picture.
    Doubtful,
    /// The other version may show them in a way that cannot be compared: as a Word shape, as part
    /// of a scan, or not at all because it is plain text.
    Incomparable,
    Changed,
}

pub(super) fn judgement(corpus: &Corpus, hunk: &Hunk, spans: &Pair<Span>) -> Judgement {
    let objects = Pair::from_fn(|side| corpus.document(side).objects_in(spans[side].clone()));
    let are_all_visual = Side::all(|side| {
        hunk.tokens[side].clone().all(|token| corpus.is_object(side, token))
            && objects[side].iter().all(|(_, object)| is_visual(object))
    });
    if !are_all_visual {
        return if is_read_from_logo(corpus, hunk) {
            Judgement::Incomparable
        } else {
            Judgement::Changed
        };
    }
    if !corpus.is_inferred {
        return stated_judgement(objects);
    }
    let lone = |side: Side| {
        objects[side].iter().filter(move |(at, _)| corpus.pictures.lone[side].contains(at))
    };
    if Side::all(|side| lone(side).all(|(_, object)| is_incomparable(corpus, side, object, spans)))
    {
        Judgement::Incomparable
    } else if Side::all(|side| {
        lone(side).all(|(at, _)| corpus.pictures.doubtful[side].contains(at))
    }) {
        Judgement::Doubtful
    } else {
        Judgement::Changed
    }
}

/// Whether a scan has a name, on a line of its own, just where the other version has a picture that
/// the scan seems to lack. The name must be one that the other version's text has too.
fn is_read_from_logo(corpus: &Corpus, hunk: &Hunk) -> bool {
    const LONGEST_NAME: usize = 4;
    let is_reading = |&side: &Side| corpus.is_scan(side) && !hunk.tokens[side].is_empty();
    let Some(side) = Side::BOTH.into_iter().find(is_reading) else { return false };
    let (tokens, other) = (&hunk.tokens[side], &corpus.versions[side.other()]);
    let at = hunk.tokens[side.other()].start;
    let mut beside = at.back(1).to((at + 1).min(other.all().end));
    let is_picture = |token| {
        other
            .document
            .object_at(other.start(token))
            .is_some_and(|own| own.kind == ObjectKind::Picture)
    };
    let is_known = |&key: &Key| {
        let mut known = other.keys(&other.all()).iter().map(|&own| corpus.vocabulary.caseless(own));
        corpus.vocabulary.text(key).chars().all(char::is_alphabetic)
            && known.any(|own| own == corpus.vocabulary.caseless(key))
    };
    tokens.len() <= LONGEST_NAME
        && corpus.versions[side].is_whole_blocks(tokens)
        && hunk.tokens[side.other()].clone().all(is_picture)
        && beside.any(is_picture)
        && corpus.keys(side, tokens).iter().all(is_known)
}

fn is_visual(object: &Object) -> bool {
    matches!(object.kind, ObjectKind::Picture | ObjectKind::Drawing | ObjectKind::Chart)
}

/// Between Word files, pictures stand for each other in their order.
fn stated_judgement(objects: Pair<&[(usize, Object)]>) -> Judgement {
    if objects.old.len() != objects.new.len() {
        return Judgement::Changed;
    }
    let likenesses = objects.old.iter().zip(objects.new).map(|((_, old), (_, new))| {
        if old.kind != ObjectKind::Picture || new.kind != ObjectKind::Picture {
            return Likeness::Different;
        }
        match rayon::join(|| old.pixels(), || new.pixels()) {
            (Some(old), Some(new)) => judge(Pair::new(&old, &new)),
            _ => Likeness::Doubtful,
        }
    });
    match likenesses.max() {
        Some(Likeness::Same) => Judgement::Alike,
        Some(Likeness::Doubtful) => Judgement::Doubtful,
        Some(Likeness::Different) | None => Judgement::Changed,
    }
}

fn is_incomparable(corpus: &Corpus, side: Side, object: &Object, spans: &Pair<Span>) -> bool {
    let (own, other) = (corpus.document(side), corpus.document(side.other()));
    if other.formatting() == Formatting::None && !corpus.is_scan(side) {
        // Plain text has no pictures. A scan may have lost a pale one, and its edges, where a letterhead
        // stands among the scanner's shadows, are not searched.
        let is_at_edge =
            story_kind_at(own, spans[side].start).is_some_and(NodeKind::is_running_line);
        return !corpus.is_scan(side.other())
            || is_at_edge
            || object.kind == ObjectKind::Picture
            || has_near(corpus, side.other(), spans, |_| true);
    }
    if corpus.is_scan(side) {
        return has_near(corpus, side.other(), spans, |_| true)
            || may_be_logo(corpus, side, &spans[side]);
    }
    let is_undrawn =
        |object: &Object| object.is_vector || object.pixels.is_none() || object.pixels().is_none();
    let is_word = |document: &Document| document.structure() == Structure::Stated;
    is_word(other) && has_near(corpus, side.other(), spans, is_undrawn)
        || is_word(own) && is_undrawn(object) && has_near(corpus, side.other(), spans, |_| true)
}

/// Whether a scan's mark opens or closes a page, where the other version's pages have a logo.
fn may_be_logo(corpus: &Corpus, side: Side, span: &Span) -> bool {
    let (own, other) = (corpus.document(side), corpus.document(side.other()));
    let is_at_border = span.start < LINE_BYTES
        || own.page_at(span.start - LINE_BYTES) != own.page_at(span.end + LINE_BYTES)
        || story_kind_at(own, span.start).is_some_and(NodeKind::is_furniture);
    is_at_border
        && corpus.pictures.lone[side.other()]
            .iter()
            .any(|&at| story_kind_at(other, at).is_some_and(NodeKind::is_running_line))
}

/// Whether a side has a shape, or a picture without a partner, near its span.
fn has_near(
    corpus: &Corpus,
    side: Side,
    spans: &Pair<Span>,
    fits: impl Fn(&Object) -> bool,
) -> bool {
    let span = &spans[side];
    let near = corpus
        .document(side)
        .objects_in(span.start.saturating_sub(NEAR_BYTES)..span.end + NEAR_BYTES);
    near.iter().any(|(at, object)| {
        let is_shape = matches!(object.kind, ObjectKind::Other | ObjectKind::Equation);
        (is_shape || is_visual(object) && corpus.pictures.lone[side].contains(at)) && fits(object)
    })
}

/// What the objects in a change are, since its text shows them all alike: `signature added`.
pub(super) fn description(corpus: &Corpus, hunk: &Hunk, spans: &Pair<Span>) -> Option<String> {
    let mut names = Vec::new();
    for side in Side::BOTH {
        let objects = corpus.document(side).objects_in(spans[side].clone()).iter();
        names.extend(
            objects
                .filter(|(_, object)| object.kind != ObjectKind::Withheld)
                .map(|(_, object)| object.name()),
        );
    }
    if names.is_empty() {
        return None;
    }
    names.sort_unstable();
    names.dedup();
    let are_alone = Side::all(|side| {
        hunk.tokens[side].clone().all(|token| corpus.versions[side].text(token).starts_with(OBJECT))
    });
    Some(if are_alone {
        wording::changed_objects(&names, hunk.only_side())
    } else {
        names.join(", ")
    })
}
