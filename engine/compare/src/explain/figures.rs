//! Tells the bare figures that count nothing: cross-references, and the numbers of things.

use std::iter::successors;

use onediff_language::{Habit, WordKind, WordList};
use onediff_model::{Pair, Side, Value, ValueType};

use super::context::Context;
use super::outline::Reach;
use crate::entities::Entity;
use crate::tokens::{Class, Edge, Tokens};

/// A figure of so many digits without a separator is a postcode, an account or the like.
const CODE_DIGITS: usize = 7;
/// One of these without a separator is a year, unless a word follows that it counts.
pub(super) const YEARS: std::ops::Range<u64> = 1900..2100;
/// The word that says what a number names is within so many words of it.
const NAME_REACH: usize = 4;
/// A list of references goes on over at most so many tokens.
const LIST_REACH: usize = 24;

/// "as set out in 12.2" cites a clause without saying so.
pub(super) fn bare_references(context: &Context, tokens: &Pair<Tokens>) -> Option<Pair<Entity>> {
    let numbers = Pair::from_fn(|side| {
        let version = &context.corpus.versions[side];
        (tokens[side].len() == 1).then(|| version.text(tokens[side].start))
    });
    let numbers = Pair::new(numbers.old?, numbers.new?);
    let is_cited = |side: Side| {
        let window = context.scanner.window(side, &tokens[side]);
        let at = window.position(tokens[side].start);
        let follows_link = at > 0
            && (window.is(at - 1, WordKind::Function)
                || window.is(at - 1, WordKind::And)
                || window.plain(at - 1) == "(");
        let is_pointed_at = window.is(at + 1, WordKind::Above);
        numbers[side].bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
            && (follows_link && numbers[side].contains('.') || is_pointed_at)
    };
    let is_clause = |side: Side| {
        let offset = context.corpus.versions[side].start(tokens[side].start);
        let clause = context.outlines[side].resolve(numbers[side], offset, Reach::Either);
        clause.is_some_and(|clause| clause.number == numbers[side])
    };
    // In "clauses 4.1 (Fees), 4.2 and 4.3", the word is too far off for the reader of references.
    let is_listed = |side: Side| {
        let sentence =
            context.corpus.versions[side].around(&tokens[side], Edge::Sentence, LIST_REACH);
        let earlier = context.scanner.within(side, &sentence.start.to(tokens[side].start));
        earlier.last().is_some_and(|last| last.kind == ValueType::Reference)
    };
    // In "as set out in 4.1, 4.2 and 4.3", the first shows what the others are.
    let follows_clause = |side: Side| {
        let window = context.scanner.window(side, &tokens[side]);
        let members = successors(Some(window.position(tokens[side].start)), |&at| {
            at.checked_sub(2)
                .filter(|&before| window.is_figure(before) && window.is(before + 1, WordKind::And))
        });
        let mut earlier = members.skip(1).map(|at| window.plain(at));
        earlier.any(|number| {
            number.contains('.') && context.outlines[side].numbered(number).next().is_some()
        })
    };
    let is_in_list = || Side::any(is_clause) && Side::all(is_listed) || Side::all(follows_clause);
    (Side::all(is_cited) && (Side::all(is_clause) || is_in_list())).then(|| {
        Pair::from_fn(|side| {
            Entity::new(
                tokens[side].clone(),
                ValueType::Reference,
                Some(Value::Name(numbers[side].to_owned())),
            )
        })
    })
}

/// Whether a number is a name or a part of one, as in `version 2.1`, `Form 10` and `52.204-7`. It
/// then neither rises nor falls.
pub(super) fn is_identifier(context: &Context, side: Side, tokens: &Tokens) -> bool {
    let window = context.scanner.window(side, tokens);
    let (first, end) = (window.position(tokens.start), window.position(tokens.end));
    let at = first + usize::from(window.plain(first) == "-");
    if !window.is_figure(at) {
        return false;
    }
    let is_joined = |sign: usize, other: usize| {
        matches!(window.plain(sign), "-" | "/" | ":" | "_" | ".")
            && window.is_glued(sign)
            && window.is_glued(sign + 1)
            && (window.is_figure(other)
                || other < at && window.plain(other).starts_with(char::is_alphabetic))
    };
    let is_part = at > 1 && is_joined(at - 1, at - 2)
        || is_joined(end, end + 1)
        || window.plain(end) == "(" && window.is_glued(end);
    let is_house = (end + 1..end + NAME_REACH).any(|last| {
        window.is(last, WordKind::Street)
            && (end..=last).all(|word| window.spelled(word).starts_with(char::is_uppercase))
    });
    // "from 1 to 31 March"
    let is_day = window.past(end, WordKind::Range).is_some_and(|next| window.date(next).is_some());
    let follows_name = at > 0
        && (!window.has(Habit::CapitalNouns)
            || window.plain(at).contains('.') && window.plain(at).len() < 5)
        && {
            let before = window.atoms[at - 1].token;
            let version = window.version;
            context.corpus.class(side, before) == Class::Word
                && version.text(before).starts_with(char::is_uppercase)
                && version.edge(before) < Edge::Sentence
        };
    let digits = window.plain(at);
    let is_code = digits.bytes().all(|byte| byte.is_ascii_digit())
        && (digits.len() >= CODE_DIGITS || digits.len() > 1 && digits.starts_with('0'));
    // `5128.370` is a section of some rules: a quantity of that size has its separators.
    let is_section =
        digits.split_once('.').is_some_and(|(whole, rest)| whole.len() > 3 && rest.len() > 2);
    let counts =
        window.spelled(end).starts_with(char::is_lowercase) && !window.is(end, WordKind::Function);
    let is_year = window.integer(at, 4..=4).is_some_and(|year| YEARS.contains(&year)) && !counts;
    let is_place = is_house || is_day || is_section || is_year;
    is_part || is_place || follows_name || is_code || is_named(context, side, tokens)
}

/// Whether a word such as "version" or "sort code" says that figures are a name.
pub(super) fn is_named(context: &Context, side: Side, tokens: &Tokens) -> bool {
    let window = context.scanner.window(side, tokens);
    let first = window.position(tokens.start);
    let at = first + usize::from(window.plain(first) == "-");
    let is_link =
        |at: usize| window.plain(at) == ":" || WordList::WeakDefinition.contains(window.plain(at));
    (at.saturating_sub(NAME_REACH)..at).any(|start| {
        window
            .past(start, WordKind::Identifier)
            .is_some_and(|after| after + usize::from(is_link(after)) == at)
    })
}
