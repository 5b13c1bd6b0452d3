//! Finds where a term or a phrase is used.

use onediff_language::{Habit, WordKind, WordList};
use onediff_model::{NodeKind, Side, Span, ValueType};

use super::context::Context;
use crate::entities::{Stems, stems};
use crate::tokens::{Class, Edge, Token, Tokens};

/// "means" starts within this many words after the term that it defines.
const VERB_REACH: usize = 4;
/// "referred" stands within this many words before the name that it gives.
const NAMING_REACH: usize = 4;

/// The places where these words stand in a row.
pub(super) fn occurrences(context: &Context, side: Side, term: &Stems) -> Vec<Tokens> {
    let corpus = context.corpus;
    let words = term.iter().map(|word| context.concordance.tokens(side, word)).enumerate();
    let Some((before, rarest)) = words.min_by_key(|(_, tokens)| tokens.len()) else {
        return Vec::new();
    };
    let starts = rarest.filter(|&token| token >= Token::FIRST + before).map(|token| token - before);
    let mut places: Vec<Tokens> = starts.map(|token| token.to(token + term.len())).collect();
    places.retain(|tokens| {
        tokens.end <= corpus.versions[side].all().end
            && stems(corpus, side, tokens) == *term
            && corpus.story_at(side, tokens.start) != NodeKind::Comment
    });
    places
}

/// Those where a term stands by itself, and not as part of a longer term or name.
pub(super) fn uses(context: &Context, side: Side, term: &Stems) -> Vec<Tokens> {
    let mut uses = occurrences(context, side, term);
    uses.retain(|tokens| {
        !is_in_longer_name(context, side, tokens)
            && context.scanner.at_borders(side, tokens).next().is_none()
    });
    uses
}

/// Those of the new version's [`uses`] that cannot be the same word in another sense.
pub(super) fn sure_uses(context: &Context, mut uses: Vec<Tokens>) -> Vec<Tokens> {
    uses.retain(|tokens| {
        let window = context.scanner.window(Side::New, tokens);
        let (start, end) = (window.position(tokens.start), window.position(tokens.end));
        // "Sub-Contractor"
        let is_compound = start > 1
            && window.plain(start - 1) == "-"
            && window.is_glued(start - 1)
            && window.is_glued(start);
        // "Fees of counsel" and "Company number" have their capital from the sentence.
        let is_common = window.version.edge(tokens.start) >= Edge::Sentence
            && (window.is(end, WordKind::Of) || window.is(end, WordKind::Identifier));
        // The heading "Terms" is no use of "Term".
        let outline = &context.outlines.new;
        let span = window.version.span(tokens);
        let heading = outline.clause_at(span.start).and_then(|clause| clause.heading.as_ref());
        let is_heading = heading == Some(&span);
        !is_compound && !is_common && !is_heading && !opens_longer_name(context, tokens)
    });
    uses
}

/// "a Series of Tarn Projects" is a name, and no use of "Series". So is "Goods and Services Tax".
pub(super) fn opens_longer_name(context: &Context, new: &Tokens) -> bool {
    let window = context.scanner.window(Side::New, new);
    let end = window.position(new.end);
    let is_name = |at: usize| {
        window.atoms.get(at).is_some_and(|atom| {
            let word = atom.token.alone();
            let entities = context.scanner.within(Side::New, &word);
            is_name_word(context, Side::New, atom.token)
                && !entities.iter().any(|entity| entity.kind == ValueType::Term)
        })
    };
    let is_owned =
        window.past(end, WordKind::Of).filter(|_| window.plain(end) != "in").is_some_and(is_name);
    let is_paired = window.plain(end).starts_with(char::is_alphabetic)
        && window.is(end, WordKind::And)
        && window.spelled(end + 1).starts_with(char::is_uppercase)
        && is_name(end + 2)
        && !window.has(Habit::CapitalNouns);
    is_owned || is_paired
}

pub(super) fn new_spans(context: &Context, uses: &[Tokens]) -> Vec<Span> {
    uses.iter().map(|tokens| context.corpus.versions.new.span(tokens)).collect()
}

/// Quotation marks alone may only cite a title or a button.
pub(super) fn is_definition(context: &Context, side: Side, term: &Tokens) -> bool {
    let window = context.scanner.window(side, term);
    let after = window.position(term.end);
    (after..after + VERB_REACH).any(|at| window.is(at, WordKind::Defines))
        || matches!(window.plain(after + 1), ")" | ":")
        || context.outlines[side]
            .term_at(window.version.start(term.start))
            .is_some_and(|span| span.contains(&window.version.start(term.start)))
}

/// Whether a name is given in brackets, as in `1 March (the Start Date)`, or by words such as
/// "referred to as".
pub(super) fn is_named(context: &Context, side: Side, term: &Tokens) -> bool {
    let window = context.scanner.window(side, term);
    let (start, end) = (window.position(term.start), window.position(term.end));
    let is_bracketed = window.plain(end) == ")"
        && (start.saturating_sub(2)..start).any(|at| window.plain(at) == "(");
    is_bracketed
        || (start.saturating_sub(NAMING_REACH)..start)
            .any(|at| WordList::Naming.contains(window.plain(at)))
}

/// `(formerly the “Fees”)`
pub(super) fn is_former_name(context: &Context, side: Side, term: &Tokens) -> bool {
    let window = context.scanner.window(side, term);
    let start = window.position(term.start);
    (start.saturating_sub(NAMING_REACH)..start)
        .any(|at| WordList::Former.contains(window.plain(at)))
}

/// Whether a version says that it takes its terms from another document.
pub(super) fn borrows_terms(context: &Context, side: Side) -> bool {
    let corpus = context.corpus;
    let mut keys =
        WordList::BorrowedTerms.words().iter().filter_map(|word| corpus.vocabulary.find(word));
    keys.any(|key| corpus.keys(side, &corpus.versions[side].all()).contains(&key))
}

/// "Services" is not used in "Support Services".
fn is_in_longer_name(context: &Context, side: Side, tokens: &Tokens) -> bool {
    let version = &context.corpus.versions[side];
    let Tokens { start, end } = *tokens;
    let follows_name = version.edge(start) == Edge::Space
        && is_name_word(context, side, start - 1)
        && version.edge(start - 1) < Edge::Sentence;
    let precedes_name = version.edge(end) == Edge::Space && is_name_word(context, side, end);
    (follows_name || precedes_name)
        && !context.scanner.window(side, tokens).has(Habit::CapitalNouns)
}

pub(super) fn is_name_word(context: &Context, side: Side, token: Token) -> bool {
    context.corpus.class(side, token) == Class::Word
        && context.corpus.versions[side].text(token).starts_with(char::is_uppercase)
}
