//! Widens each hunk until it cuts no value, reference, term, name or word.

use onediff_model::{Pair, Side, ValueType};

use crate::draft::{Hunk, Role, ends, starts, stretch};
use crate::entities::{Entity, Scanner, stems};
use crate::tokens::{Edge, Token, Tokens};

/// A value is set apart from at most this many other changed words beside it.
const REMAINDER_WORDS: usize = 6;

pub(super) fn cover_entities(
    scanner: &Scanner,
    room: &Pair<Tokens>,
    hunks: Vec<Hunk>,
) -> Vec<Hunk> {
    let mut covered: Vec<Hunk> = Vec::with_capacity(hunks.len());
    let mut pending = hunks.into_iter().peekable();
    while let Some(mut hunk) = pending.next() {
        while hunk.role == Role::Text && !faces_page_number(scanner, &hunk) {
            let whole = Pair::from_fn(|side| uncut(scanner, side, &hunk.tokens[side], &room[side]));
            let before = longer(stretch(starts(&whole), hunk.starts()));
            let after = longer(stretch(hunk.ends(), ends(&whole)));
            let earliest = covered.last().map_or(room.old.start, |last| last.tokens.old.end);
            let latest = pending.peek().map_or(room.old.end, |next| next.tokens.old.start);
            let free_before = hunk.tokens.old.start - earliest;
            let free_after = latest - hunk.tokens.old.end;
            if before > free_before
                && let Some(mut last) = covered.pop()
            {
                last.absorb(&hunk);
                hunk = last;
            } else if after > free_after
                && let Some(next) = pending.next()
            {
                hunk.absorb(&next);
            } else if before.min(free_before) + after.min(free_after) > 0 {
                hunk.grow(before.min(free_before), after.min(free_after));
            } else {
                break;
            }
        }
        covered.extend(set_entity_apart(scanner, hunk).into_iter().flatten());
    }
    covered
}

/// Whether the side without tokens has a page number in their place, which is all that changed.
fn faces_page_number(scanner: &Scanner, hunk: &Hunk) -> bool {
    let Some(side) = hunk.only_side().map(Side::other) else { return false };
    let version = &scanner.corpus.versions[side];
    let at = hunk.tokens[side].start;
    if at == Token::FIRST || at == version.all().end || version.gap_before(at).len() < 2 {
        return false;
    }
    let mut runs = version.document.runs_in(version.end(at - 1)..version.start(at));
    runs.any(|(_, style)| version.document.style(style).page_number)
}

fn longer(tokens: Pair<Tokens>) -> usize {
    tokens.old.len().max(tokens.new.len())
}

/// `tokens` with the rest of whatever they cut, as far as `room` goes.
fn uncut(scanner: &Scanner, side: Side, tokens: &Tokens, room: &Tokens) -> Tokens {
    let corpus = scanner.corpus;
    let version = &corpus.versions[side];
    if version.is_sentences(tokens) {
        return tokens.clone();
    }
    let entities = scanner.at_borders(side, tokens);
    let covering = entities.fold(tokens.clone(), |whole, entity| whole.cover(&entity.tokens));

    // A value or a name knows its own borders better than a dictionary does.
    let mut whole = covering.clone();
    let word_start = corpus.word_around(side, covering.start).start;
    if word_start < covering.start && !is_entity_border(scanner, side, &covering, covering.start) {
        whole.start = word_start;
    }
    let word_end = corpus.word_around(side, covering.end).end;
    if word_end > covering.end && !is_entity_border(scanner, side, &covering, covering.end) {
        whole.end = word_end;
    }

    // "non-" is no word, so the change is to "non-exclusive".
    if !tokens.is_empty() && whole == *tokens {
        if corpus.folded(side, whole.start) == "-" && version.edge(whole.start) == Edge::Glued {
            whole.start = whole.start - 1;
        }
        if corpus.folded(side, whole.end - 1) == "-" && version.edge(whole.end) == Edge::Glued {
            whole.end = whole.end + 1;
        }
    }
    whole.start.max(room.start).to(whole.end.min(room.end))
}

fn is_entity_border(scanner: &Scanner, side: Side, tokens: &Tokens, border: Token) -> bool {
    let entities = scanner.touching(side, tokens);
    entities.iter().any(|entity| entity.tokens.start == border || entity.tokens.end == border)
}

/// Marks a hunk that is one entity on both sides, and parts a value from a few words changed
/// beside it.
fn set_entity_apart(scanner: &Scanner, hunk: Hunk) -> [Option<Hunk>; 2] {
    if hunk.role != Role::Text || hunk.only_side().is_some() {
        return [Some(hunk), None];
    }
    let corpus = scanner.corpus;
    let entities = Pair::from_fn(|side| scanner.touching(side, &hunk.tokens[side]));
    for is_first in [true, false] {
        let at_border = Pair::from_fn(|side| {
            entities[side].iter().find(|entity| match is_first {
                true => entity.tokens.start == hunk.tokens[side].start,
                false => entity.tokens.end == hunk.tokens[side].end,
            })
        });
        let Pair { old: Some(old), new: Some(new) } = at_border else { continue };
        let tokens = Pair::new(old.tokens.clone(), new.tokens.clone());
        let entity = Hunk { tokens, role: Role::Entity };
        if old.kind == new.kind && entity.tokens == hunk.tokens {
            return [Some(entity), None];
        }
        let rest = match is_first {
            true => stretch(entity.ends(), hunk.ends()),
            false => stretch(hunk.starts(), entity.starts()),
        };
        let is_rest_small = Side::all(|side| {
            rest[side].start <= rest[side].end && corpus.words(side, &rest[side]) <= REMAINDER_WORDS
        });
        if (is_changed_value(old, new) || is_renamed(scanner, Pair::new(old, new))) && is_rest_small
        {
            let rest = (!corpus.are_equal(&rest)).then(|| Hunk::new(rest));
            return if is_first { [Some(entity), rest] } else { [rest, Some(entity)] };
        }
    }
    [Some(hunk), None]
}

/// Whether each is a term that only its own version defines.
fn is_renamed(scanner: &Scanner, terms: Pair<&Entity>) -> bool {
    Side::all(|side| {
        terms[side].kind == ValueType::Term
            && !scanner.terms.defined[side.other()].contains_key(&stems(
                scanner.corpus,
                side,
                &terms[side].tokens,
            ))
    })
}

fn is_changed_value(old: &Entity, new: &Entity) -> bool {
    old.kind.is_measure() && old.kind == new.kind && old.value != new.value
}
