//! Says why a lawyer should look at a small edit.

use std::ops::Range;

use onediff_language::{Habit, Sense, Topic, WordKind, WordList};
use onediff_model::{Change, Pair, Side, Signal, ValueType};

use super::context::Context;
use super::subjects::subject;
use crate::entities::Window;
use crate::tokens::{Edge, Tokens};

/// A longer change is a rewording, in which one weighty word more or less says little.
const SMALL_EDIT: usize = 10;
/// A "shall" or a "not" that has no counterpart counts only in a change of so many words, since
/// a longer one brings a statement of its own.
const BARE_EDIT: usize = 5;
/// A party with its article, a possessive and one word more has so many.
const PARTY_WORDS: usize = 4;
/// The name of a country, a court or a company has at most so many words.
const LONGEST_NAME: usize = 6;
/// The name of a forum follows "governed by" or "courts" within so many words.
const FORUM_REACH: usize = 10;
/// In a script without capitals, such a name stands within so many words of "law" or "court".
const LAW_REACH: usize = 4;
/// A party's name stands within so many tokens before the term that it is given.
const PARTY_REACH: usize = 40;

/// For words that a line now runs through, or no longer does.
pub(super) fn of_struck_words(context: &Context, tokens: &Tokens) -> Vec<Signal> {
    let words = context.corpus.words(Side::New, tokens);
    if words > SMALL_EDIT {
        return Vec::new();
    }
    let senses = weighty(&context.scanner.window(Side::New, tokens), tokens);
    differences(&Pair::new(senses, Vec::new()), Pair::new(words.min(BARE_EDIT), 0))
}

pub(super) fn of_edit(context: &Context, change: &Change, tokens: &Pair<Tokens>) -> Vec<Signal> {
    let corpus = context.corpus;
    let words = Pair::from_fn(|side| corpus.words(side, &tokens[side]));
    let is_sentence = |side: Side| {
        words[side] > LONGEST_NAME / 2 && corpus.versions[side].is_sentences(&tokens[side])
    };
    let is_whole_block = |side: Side| {
        tokens[side.other()].is_empty() && corpus.versions[side].is_whole_blocks(&tokens[side])
    };
    let is_value =
        change.value_type.is_some_and(|kind| !matches!(kind, ValueType::Term | ValueType::Party));
    if is_value
        || change.story.is_furniture()
        || change.story.is_private()
        || Side::any(|side| {
            words[side] > SMALL_EDIT
                || is_sentence(side) && tokens[side.other()].is_empty()
                || is_whole_block(side)
        })
    {
        return Vec::new();
    }
    let windows = Pair::from_fn(|side| context.scanner.window(side, &tokens[side]));
    let senses = Pair::from_fn(|side| weighty(&windows[side], &tokens[side]));
    let mut signals = differences(&senses, words);
    if change.value_type.is_some() {
        signals.retain(|signal| *signal == Signal::Party);
    }
    let are_names = Side::all(|side| (1..=LONGEST_NAME).contains(&words[side]));
    // "England and Wales" is one name.
    let is_conjunction = |sense: &Sense| matches!(sense, Sense::Matter(Topic::Conjunction, _));
    if are_names && signals.is_empty() {
        if Side::all(|side| is_party(context, change, side, &tokens[side])) {
            signals.push(Signal::Party);
        } else if change.value_type.is_none()
            && Side::all(|side| {
                senses[side].iter().all(is_conjunction) && !change.text(side).contains('[')
            })
            && Side::all(|side| names_forum(context, side, &windows[side], &tokens[side]))
        {
            signals.push(Signal::Law);
        }
    }
    signals
}

/// The senses of the weighty phrases that `tokens` are a part of, or stand in the midst of.
fn weighty(window: &Window, tokens: &Tokens) -> Vec<Sense> {
    use WordKind::{Advice, Duty, Negation, Neutral, Permission};
    let is_weighty = |sense| {
        matches!(
            sense,
            Sense::Matter(..) | Sense::Is(Duty | Advice | Permission | Negation | Neutral)
        )
    };
    let mut senses = Vec::new();
    let mut at = 0;
    while window.atoms.get(at).is_some_and(|atom| atom.token < tokens.end) {
        let Some((sense, end)) = window.find(at, |sense| is_weighty(sense).then_some(sense)) else {
            at += 1;
            continue;
        };
        if tokens.start <= window.atoms[end - 1].token && !is_name_part(window, sense, at..end) {
            senses.push(sense);
        }
        at = end;
    }
    // "ne … pas" is one negation.
    senses.dedup();
    senses
}

/// "May", the "Material" of "Licensed Material" and the `only` of `{only_one}` are not those words.
fn is_name_part(window: &Window, sense: Sense, phrase: Range<usize>) -> bool {
    let is_titled = |at: usize| {
        window.spelled(at).starts_with(char::is_uppercase)
            && window.spelled(at).contains(char::is_lowercase)
    };
    let Range { start, end } = phrase;
    let ends_name = start > 0
        && is_titled(start - 1)
        && is_titled(start)
        && !is_titled(end)
        && !window.has(Habit::CapitalNouns);
    // "Will Smith"
    let is_first_name = is_titled(start)
        && is_titled(end)
        && window.version.edge(window.atoms[start].token) < Edge::Sentence
        && matches!(sense, Sense::Is(WordKind::Duty | WordKind::Permission));
    WordList::MonthOrVerb.contains(window.spelled(start))
        || is_first_name
        || ends_name && matches!(sense, Sense::Matter(Topic::Standard, _))
        || window.plain(end) == "_"
        || start > 0 && window.plain(start - 1) == "_"
}

/// How the two sides stand in senses of one kind.
struct Contrast {
    differs: bool,
    /// They differ, and each has some: "shall" became "may".
    is_swapped: bool,
}

/// The signals for what two lists of senses differ in. Each side has so many `words`.
fn differences(senses: &Pair<Vec<Sense>>, words: Pair<usize>) -> Vec<Signal> {
    use WordKind::{Advice, Duty, Negation, Permission};
    let compare = |fits: &dyn Fn(&Sense) -> bool| {
        let Pair { old, new } =
            senses.as_ref().map(|senses| senses.iter().copied().filter(fits).collect::<Vec<_>>());
        let differs = old.iter().any(|sense| !new.contains(sense))
            || new.iter().any(|sense| !old.contains(sense));
        Contrast { differs, is_swapped: differs && !old.is_empty() && !new.is_empty() }
    };
    let topic =
        |topic: Topic| compare(&|sense| matches!(sense, Sense::Matter(own, _) if *own == topic));
    let longest = words.old.max(words.new);
    let modals = compare(&|sense| matches!(sense, Sense::Is(Duty | Advice | Permission)));
    let negations = compare(&|sense| *sense == Sense::Is(Negation));
    let found = [
        (Signal::Duty, modals.is_swapped || modals.differs && longest <= BARE_EDIT),
        (
            Signal::Negation,
            negations.differs && longest <= BARE_EDIT
                || topic(Topic::Presence).is_swapped && longest == 1,
        ),
        (Signal::Standard, topic(Topic::Standard).differs),
        (
            Signal::Bound,
            topic(Topic::Bound).differs || topic(Topic::Order).is_swapped && longest <= 2,
        ),
        (
            Signal::Scope,
            topic(Topic::Scope).differs
                || topic(Topic::Condition).is_swapped && longest <= 2
                || topic(Topic::Conjunction).is_swapped
                    && longest <= 2
                    && words.old.min(words.new) == 1,
        ),
        (Signal::Party, topic(Topic::Party).is_swapped && longest <= PARTY_WORDS),
    ];
    found.into_iter().filter_map(|(signal, holds)| holds.then_some(signal)).collect()
}

/// Whether `tokens` are a term that stands for a company, or a company that the other version
/// names too.
fn is_party(context: &Context, change: &Change, side: Side, tokens: &Tokens) -> bool {
    if change.value_type == Some(ValueType::Party) {
        return context.document(side.other()).text().contains(change.text(side));
    }
    let stems = crate::entities::stems(context.corpus, side, tokens);
    let Some(definition) = context.scanner.terms.defined[side].get(&stems) else { return false };
    let sentence = context.corpus.versions[side].around(definition, Edge::Sentence, PARTY_REACH);
    let entities = context.scanner.within(side, &sentence);
    let before = entities.iter().rfind(|entity| {
        entity.tokens.end <= definition.start
            && matches!(entity.kind, ValueType::Party | ValueType::Term)
    });
    let after = entities.iter().find(|entity| {
        entity.tokens.start >= definition.end && entity.tokens.start - definition.end <= 2
    });
    before.into_iter().chain(after).any(|entity| entity.kind == ValueType::Party)
}

/// Whether `tokens` name a place or a legal system, in a sentence or a cell that chooses one.
fn names_forum(context: &Context, side: Side, window: &Window, tokens: &Tokens) -> bool {
    let version = window.version;
    let has_forum = |window: &Window, tokens: &Tokens| {
        window.positions(tokens).any(|at| window.is(at, WordKind::Forum))
    };
    let is_captioned = || {
        let offset = version.start(tokens.start);
        let heading =
            context.outlines[side].clause_at(offset).and_then(|clause| clause.heading.clone());
        let mut captions = subject(context, side, offset)
            .into_iter()
            .chain(heading)
            .map(|span| version.tokens_in(span));
        captions.any(|caption| has_forum(&context.scanner.window(side, &caption), &caption))
    };
    let (start, end) = (window.position(tokens.start), window.position(tokens.end));
    // "This Deed is governed by"
    if start > 0 && window.is(start - 1, WordKind::Own) {
        return false;
    }
    let is_near_law = |reach: usize| {
        (start.saturating_sub(reach + 1)..=end + reach)
            .any(|at| window.past(at, WordKind::Law).is_some_and(|after| after + reach >= start))
    };
    let first = tokens.clone().find(|&token| context.corpus.class(side, token).has_meaning());
    let Some(letter) = first
        .and_then(|token| version.text(token).chars().next())
        .filter(|letter| letter.is_alphabetic())
    else {
        return false;
    };
    // "deutschem Recht" and "droit belge" have no capital.
    let is_name = match (letter.is_uppercase(), letter.is_lowercase()) {
        (true, _) => {
            !window.has(Habit::CapitalNouns)
                || is_near_law(LAW_REACH)
                || version.edge(tokens.end + 1) >= Edge::Sentence
        }
        (_, true) => is_near_law(0) && !window.has(Habit::CapitalMonths),
        _ => is_near_law(LAW_REACH),
    };
    let reach = if letter.is_ascii() { FORUM_REACH } else { 2 * FORUM_REACH };
    is_name && (has_forum(window, &version.around(tokens, Edge::Sentence, reach)) || is_captioned())
}
