//! Turns a minimal difference into a readable one.
//!
//! `within [thirty→sixty] ([30→60]) days` becomes `within [thirty (30) days→sixty (60) days]`, and a rewritten
//! sentence stops being confetti around the "the" and "of" that it shares with the old one by chance.

use super::{Hunk, Role, peel};
use crate::meaning::Scanner;
use crate::tokens::{Class, Corpus, Edge, Tokens};
use crate::{Pair, Side, ValueType};

/// What a shared token does to hold two hunks apart, in halves of a changed word.
const FUNCTION_STRENGTH: usize = 2;
const UNSPACED_STRENGTH: usize = 2;
const WORD_STRENGTH: usize = 5;
/// Shared text of this strength holds any two hunks apart.
const FIRM: usize = 12;
/// A sentence that lost this share of its weight, in per cent, was rewritten.
const REWRITTEN: usize = 62;
/// The same for a sentence that is in at least [`MANY_PIECES`].
const REWRITTEN_IN_PIECES: usize = 45;
const MANY_PIECES: usize = 3;
/// This many shared words in a row are shown as kept even in a rewritten sentence.
const KEPT_WORDS: usize = 7;
const ENCLOSURES: [(&str, &str); 4] = [("(", ")"), ("[", "]"), ("{", "}"), ("\"", "\"")];
const ENCLOSED_WORDS: usize = 4;
/// A value is set apart from at most this many other changed words beside it.
const REMAINDER_WORDS: usize = 6;

/// `hunks` lie within `room`, and all other tokens of it are shared.
pub(super) fn tidy(scanner: &Scanner, room: Pair<Tokens>, hunks: Vec<Hunk>) -> Vec<Hunk> {
    if hunks.is_empty() {
        return hunks;
    }
    let mut tidy = Tidy { corpus: scanner.corpus, scanner, room, hunks };
    if tidy.room.old.is_empty() || tidy.room.new.is_empty() {
        return peel::peel(tidy.corpus, &tidy.room, tidy.hunks);
    }
    tidy.slide_together();
    tidy.slide_to_edges();
    tidy.cover_entities();
    tidy.bridge_weak_text();
    tidy.rewrite_sentences();
    tidy.hunks = peel::peel(tidy.corpus, &tidy.room, tidy.hunks);
    tidy.slide_to_edges();
    tidy.cover_entities();
    tidy.hunks
}

struct Tidy<'t, 'a> {
    corpus: &'a Corpus<'a>,
    scanner: &'t Scanner<'a>,
    room: Pair<Tokens>,
    hunks: Vec<Hunk>,
}

impl Tidy<'_, '_> {
    /// The shared tokens before the hunk at `index`, or after the last one.
    fn shared(&self, index: usize) -> Pair<Tokens> {
        Pair::from_fn(|side| {
            let start =
                self.hunks[..index].last().map_or(self.room[side].start, |last| last.tokens[side].end);
            start..self.hunks.get(index).map_or(self.room[side].end, |next| next.tokens[side].start)
        })
    }

    /// How far a pure insertion or deletion could stand to the left and to the right, within those limits.
    fn play(&self, hunk: &Hunk, before: usize, after: usize) -> (usize, usize) {
        let Some(side) = hunk.only_side() else { return (0, 0) };
        let (keys, Tokens { start, end }) = (&self.corpus.versions[side].keys, hunk.tokens[side].clone());
        let left = (1..=before).take_while(|step| keys[start - step] == keys[end - step]).count();
        (left, (0..after).take_while(|step| keys[start + step] == keys[end + step]).count())
    }

    /// Joins the pieces of one insertion that was matched with its neighbour's words.
    fn slide_together(&mut self) {
        let mut joined: Vec<Hunk> = Vec::with_capacity(self.hunks.len());
        for mut hunk in std::mem::take(&mut self.hunks) {
            while let Some(last) = joined.last() {
                let between = hunk.tokens.old.start - last.tokens.old.end;
                let is_placed =
                    |hunk: &Hunk| hunk.only_side().is_some_and(|s| self.is_sentences(s, &hunk.tokens[s]));
                let (left, right) = (self.play(&hunk, between, 0).0, self.play(last, 0, between).1);
                if left + right < between
                    || last.only_side() != hunk.only_side()
                    || is_placed(last) && is_placed(&hunk)
                {
                    break;
                }
                let span =
                    |side: Side| last.tokens[side].start + between - left..hunk.tokens[side].end - left;
                hunk = Hunk::new(Pair::from_fn(span));
                joined.pop();
            }
            joined.push(hunk);
        }
        self.hunks = joined;
    }

    fn is_sentences(&self, side: Side, tokens: &Tokens) -> bool {
        let version = &self.corpus.versions[side];
        version.edge(tokens.start).min(version.edge(tokens.end)) >= Edge::Sentence
    }

    fn slide_to_edges(&mut self) {
        for index in 0..self.hunks.len() {
            let hunk = &self.hunks[index];
            let (left, right) =
                self.play(hunk, self.shared(index).old.len(), self.shared(index + 1).old.len());
            let shifted = |by: usize| hunk.tokens.as_ref().map(|t| t.start + by - left..t.end + by - left);
            let score = |by: &usize| {
                let tokens = shifted(*by);
                let edges = |side: Side| {
                    [tokens[side].start, tokens[side].end].map(|at| self.corpus.versions[side].edge(at))
                };
                Side::BOTH.into_iter().flat_map(edges).map(|edge| edge as usize).sum::<usize>()
            };
            let best = (0..=left + right).max_by_key(score).unwrap_or(left);
            self.hunks[index].tokens = shifted(best);
        }
    }

    /// How many tokens before and after `hunk` belong to something that it cuts.
    fn cut_off(&self, hunk: &Hunk) -> Pair<Tokens> {
        Pair::from_fn(|side| {
            let (version, tokens) = (&self.corpus.versions[side], &hunk.tokens[side]);
            let mut whole = tokens.clone();
            if self.is_sentences(side, tokens) {
                return whole;
            }
            for entity in self.scanner.at_borders(side, tokens) {
                whole = whole.start.min(entity.tokens.start)..whole.end.max(entity.tokens.end);
            }
            // A value or a name knows its own borders better than a dictionary does.
            let is_entity = |at: usize| {
                self.scanner.touching(side, &whole).iter().any(|e| e.tokens.start == at || e.tokens.end == at)
            };
            let word =
                self.corpus.word_around(side, whole.start).0..self.corpus.word_around(side, whole.end).1;
            let start =
                if word.start < whole.start && !is_entity(whole.start) { word.start } else { whole.start };
            whole = start..if word.end > whole.end && !is_entity(whole.end) { word.end } else { whole.end };
            // "non-" is no word, so the change is to "non-exclusive".
            let is_hyphen = |at: usize| self.corpus.vocabulary.text(version.keys[at]) == "-";
            if !tokens.is_empty() && whole == *tokens {
                whole.start -=
                    usize::from(is_hyphen(whole.start) && version.edge(whole.start) == Edge::Glued);
                whole.end += usize::from(is_hyphen(whole.end - 1) && version.edge(whole.end) == Edge::Glued);
            }
            whole.start.max(self.room[side].start)..whole.end.min(self.room[side].end)
        })
    }

    /// Widens each hunk until it cuts no value, reference, term or name.
    fn cover_entities(&mut self) {
        let mut pending = std::mem::take(&mut self.hunks);
        pending.reverse();
        while let Some(mut hunk) = pending.pop() {
            while hunk.role == Role::Text {
                let whole = self.cut_off(&hunk);
                let reach = |distance: &dyn Fn(Side) -> usize| distance(Side::Old).max(distance(Side::New));
                let before = reach(&|side| hunk.tokens[side].start - whole[side].start);
                let after = reach(&|side| whole[side].end - hunk.tokens[side].end);
                let free_before =
                    hunk.tokens.old.start - self.hunks.last().map_or(self.room.old.start, |h| h.ends().old);
                let free_after =
                    pending.last().map_or(self.room.old.end, |h| h.starts().old) - hunk.tokens.old.end;
                if before > free_before
                    && let Some(mut last) = self.hunks.pop()
                {
                    last.absorb(&hunk);
                    hunk = last;
                } else if after > free_after
                    && let Some(next) = pending.pop()
                {
                    hunk.absorb(&next);
                } else if before.min(free_before) + after.min(free_after) > 0 {
                    hunk.grow(before.min(free_before), after.min(free_after));
                } else {
                    break;
                }
            }
            let parts = self.set_entity_apart(hunk);
            self.hunks.extend(parts.into_iter().flatten());
        }
    }

    /// Marks a hunk that is one entity on both sides, and parts a value from a few words changed beside it.
    fn set_entity_apart(&self, hunk: Hunk) -> [Option<Hunk>; 2] {
        if hunk.role != Role::Text || hunk.only_side().is_some() {
            return [Some(hunk), None];
        }
        let found = Pair::from_fn(|side| self.scanner.touching(side, &hunk.tokens[side]));
        for is_first in [true, false] {
            let at_border = |side: Side| {
                let border = |tokens: &Tokens| if is_first { tokens.start } else { tokens.end };
                found[side].iter().find(|entity| border(&entity.tokens) == border(&hunk.tokens[side]))
            };
            let (Some(old), Some(new)) = (at_border(Side::Old), at_border(Side::New)) else { continue };
            let entity =
                Hunk { tokens: Pair::new(old.tokens.clone(), new.tokens.clone()), role: Role::Entity };
            if old.kind == new.kind && entity.tokens == hunk.tokens {
                return [Some(entity), None];
            }
            let rest = Pair::from_fn(|side| match is_first {
                true => entity.tokens[side].end..hunk.tokens[side].end,
                false => hunk.tokens[side].start..entity.tokens[side].start,
            });
            let is_small = |side: Side| {
                rest[side].start <= rest[side].end && self.corpus.words(side, &rest[side]) <= REMAINDER_WORDS
            };
            let is_value = matches!(
                old.kind,
                ValueType::Amount | ValueType::Date | ValueType::Duration | ValueType::Percentage
            );
            if is_value
                && old.kind == new.kind
                && old.value != new.value
                && is_small(Side::Old)
                && is_small(Side::New)
            {
                let rest = (self.corpus.keys(Side::Old, &rest.old) != self.corpus.keys(Side::New, &rest.new))
                    .then(|| Hunk::new(rest));
                return if is_first { [Some(entity), rest] } else { [rest, Some(entity)] };
            }
        }
        [Some(hunk), None]
    }

    fn strength(&self, tokens: &Tokens) -> usize {
        let of = |token: usize| match self.corpus.class(Side::Old, token) {
            Class::Sign => 0,
            Class::Function => FUNCTION_STRENGTH,
            Class::Unspaced => UNSPACED_STRENGTH,
            Class::Word => WORD_STRENGTH,
            Class::Object | Class::Anchor => FIRM,
        };
        tokens.clone().take(2 * FIRM).map(of).sum()
    }

    /// Joins two hunks of one sentence when less is shared between them than either changes.
    fn bridge_weak_text(&mut self) {
        let mut joined: Vec<Hunk> = Vec::with_capacity(self.hunks.len());
        for mut hunk in std::mem::take(&mut self.hunks) {
            while let Some(last) = joined.pop_if(|last| self.is_weak_between(last, &hunk)) {
                let next = std::mem::replace(&mut hunk, last);
                hunk.absorb(&next);
            }
            joined.push(hunk);
        }
        self.hunks = joined;
    }

    fn is_weak_between(&self, first: &Hunk, second: &Hunk) -> bool {
        let between = Pair::from_fn(|side| first.tokens[side].end..second.tokens[side].start);
        let size = |hunk: &Hunk| {
            let words = |side: Side| {
                let tokens = &hunk.tokens[side];
                self.corpus.words(side, &(tokens.start..tokens.end.min(tokens.start + 2 * FIRM)))
            };
            2 * words(Side::Old).max(words(Side::New)).max(1)
        };
        let ends_sentence = |step: usize| {
            Side::BOTH
                .iter()
                .all(|&side| self.corpus.versions[side].edge(between[side].start + step) >= Edge::Sentence)
        };
        first.role == Role::Text
            && second.role == Role::Text
            && between.old.len() < 2 * FIRM
            && (self.strength(&between.old) < size(first).min(size(second)).min(FIRM)
                || self.enclose(first, second))
            && !(0..=between.old.len()).any(ends_sentence)
    }

    /// Whether two hunks put brackets or quotation marks around a few words, or take them away: one act.
    fn enclose(&self, first: &Hunk, second: &Hunk) -> bool {
        Side::BOTH.into_iter().any(|side| {
            let (before, after) = (&first.tokens[side], &second.tokens[side]);
            let text = |at: usize| self.corpus.vocabulary.text(self.corpus.versions[side].keys[at]);
            !before.is_empty()
                && !after.is_empty()
                && ENCLOSURES.contains(&(text(before.end - 1), text(after.start)))
                && self.corpus.words(side, &(before.end..after.start)) <= ENCLOSED_WORDS
        })
    }

    /// The sentences of one side that are mostly gone, in order.
    fn rewritten(&self, side: Side) -> Vec<Tokens> {
        let version = &self.corpus.versions[side];
        let mut touched: Vec<(Tokens, usize, usize)> = Vec::new();
        for hunk in self.hunks.iter().filter(|hunk| hunk.role == Role::Text) {
            for part in version.cut(hunk.tokens[side].clone(), Edge::Sentence) {
                if touched.last().is_none_or(|(sentence, ..)| sentence.end <= part.start) {
                    touched.push((version.around(&part, Edge::Sentence, usize::MAX), 0, 0));
                }
                if let Some((_, changed, pieces)) = touched.last_mut() {
                    (*changed, *pieces) = (*changed + self.corpus.weight(side, &part), *pieces + 1);
                }
            }
        }
        let is_rewritten = |(sentence, changed, pieces): &(Tokens, usize, usize)| {
            let share = if *pieces >= MANY_PIECES { REWRITTEN_IN_PIECES } else { REWRITTEN };
            100 * changed >= share * self.corpus.weight(side, sentence)
                && self.corpus.words(side, sentence) > 3
        };
        touched.into_iter().filter(is_rewritten).map(|(sentence, ..)| sentence).collect()
    }

    /// Gives up what two rewritten sentences share by chance.
    fn rewrite_sentences(&mut self) {
        let rewritten = Pair::from_fn(|side| self.rewritten(side));
        if rewritten.old.is_empty() || rewritten.new.is_empty() {
            return;
        }
        let is_rewritten = |side: Side, token: usize| {
            let sentences = &rewritten[side];
            sentences.get(sentences.partition_point(|s| s.end <= token)).is_some_and(|s| s.start <= token)
        };
        let mut joined: Vec<Hunk> = Vec::new();
        let mut add = |hunk: Hunk| match joined.last_mut() {
            Some(last)
                if last.ends() == hunk.starts() && (last.role, hunk.role) == (Role::Text, Role::Text) =>
            {
                last.absorb(&hunk)
            }
            _ => joined.push(hunk),
        };
        for index in 0..=self.hunks.len() {
            let shared = self.shared(index);
            for old in self.corpus.versions.old.cut(shared.old.clone(), Edge::Sentence) {
                let start = shared.new.start + old.start - shared.old.start;
                let new = start..start + old.len();
                let is_chance = is_rewritten(Side::Old, old.start)
                    && is_rewritten(Side::New, new.start)
                    && is_rewritten(Side::New, new.end - 1)
                    && self.corpus.words(Side::Old, &old) < KEPT_WORDS
                    && !old
                        .clone()
                        .any(|at| matches!(self.corpus.class(Side::Old, at), Class::Anchor | Class::Object));
                if is_chance {
                    add(Hunk::new(Pair::new(old, new)));
                }
            }
            if let Some(hunk) = self.hunks.get(index) {
                // A name or number that two rewritten sentences have at one place is chance as well.
                let is_swept = Side::BOTH.iter().all(|&side| is_rewritten(side, hunk.tokens[side].start));
                add(if is_swept { Hunk::new(hunk.tokens.clone()) } else { hunk.clone() });
            }
        }
        joined.retain(|hunk| {
            self.corpus.keys(Side::Old, &hunk.tokens.old) != self.corpus.keys(Side::New, &hunk.tokens.new)
        });
        self.hunks = joined;
    }
}
