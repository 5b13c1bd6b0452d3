//! Tells a blank or a placeholder that was filled.

use onediff_language::WordKind;
use onediff_model::{Change, Pair, Side, Signal};

use super::context::Context;
use super::signals;
use crate::tokens::Tokens;

/// A placeholder says what goes there in at most so many tokens.
const LONGEST_PLACEHOLDER: usize = 16;
/// Beside a blank there may be so many words, as in `__ day of March 2027`.
const MOST_BESIDE: usize = 4;
/// Fewer words are a name, even if one of them is `May` or `No`.
const SHORTEST_PROMISE: usize = 5;
const BRACKETS: [(&str, &str); 4] = [("[", "]"), ("{", "}"), ("<", ">"), ("【", "】")];

pub(super) fn is_filled(context: &Context, tokens: &Pair<Tokens>) -> bool {
    let has_words = context.corpus.words(Side::New, &tokens.new) > 0;
    let keeps_words = || {
        let words = |side: Side| {
            context
                .corpus
                .keys(side, &tokens[side])
                .iter()
                .filter(|&&key| context.corpus.vocabulary.weight(key) > 0)
        };
        words(Side::Old).eq(words(Side::New))
    };
    let is_bare = || {
        let mut depth = 0;
        let outside = tokens.old.clone().filter(|&token| {
            let sign = context.corpus.folded(Side::Old, token);
            depth += i32::from(BRACKETS.iter().any(|own| own.0 == sign))
                - i32::from(BRACKETS.iter().any(|own| own.1 == sign));
            depth <= 0 && context.corpus.words(Side::Old, &token.alone()) > 0
        });
        outside.count() <= MOST_BESIDE
    };
    has_words
        && is_blank(context, Side::Old, &tokens.old)
        && is_bare()
        && !is_blank(context, Side::New, &tokens.new)
        && !keeps_words()
}

/// More than a value may go into a blank: `Acme, which shall not be liable`.
pub(super) fn signals(context: &Context, change: &Change, filling: &Tokens) -> Vec<Signal> {
    let mut found = Vec::new();
    if change.value_type.is_none() && context.corpus.words(Side::New, filling) >= SHORTEST_PROMISE {
        found = signals::of_struck_words(context, filling);
        found.retain(|signal| *signal == Signal::Duty);
    }
    found.push(Signal::Blank);
    found
}

/// Whether `tokens` have a line to write on or a sign such as `[●]`, or are words in brackets.
fn is_blank(context: &Context, side: Side, tokens: &Tokens) -> bool {
    if !(1..=LONGEST_PLACEHOLDER).contains(&tokens.len()) {
        return false;
    }
    let version = &context.corpus.versions[side];
    let text = |token| context.corpus.folded(side, token);
    let mut signs = tokens.clone().map(text);
    let has_line = signs.clone().any(|sign| sign.starts_with("__") || sign.starts_with("...."));
    let is_enclosed = BRACKETS.iter().any(|&(opener, closer)| {
        signs.clone().skip_while(|&sign| sign != opener).any(|sign| sign == closer)
            && text(tokens.end - 1) == closer
            || text(tokens.start) == opener && signs.clone().any(|sign| sign == closer)
    });
    // The brackets of `[●]` may stay, as in `[30]`.
    let is_within = tokens.start.previous().is_some_and(|before| text(before) == "[")
        && version.all().contains(tokens.end)
        && text(tokens.end) == "]";
    let window = context.scanner.window(side, tokens);
    let mut words = window.positions(tokens);
    let has_sign =
        words.any(|at| window.is(at, WordKind::Blank) && (is_within || window.plain(at) != "*"));
    has_line
        || is_enclosed
        || has_sign
        || is_within && signs.all(|sign| sign == "_" || sign == "...")
}
