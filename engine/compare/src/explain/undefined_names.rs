//! Warns of names in new text that are written as terms are, and never had a definition.

use std::collections::BTreeMap;

use onediff_language::{Habit, WordKind, WordList, plain, stem};
use onediff_model::{Change, ChangeKind, Finding, FindingKind, NodeKind, Side};

use super::context::Context;
use super::uses::{
    borrows_terms, is_definition, is_name_word, is_named, new_spans, occurrences, opens_longer_name,
};
use crate::entities::{Stems, stems};
use crate::tokens::{Edge, Token, Tokens};
use crate::wording;

/// The most words of a term that is not in quotation marks.
const LONGEST_TERM: usize = 4;
/// From so many words, a term's first may be a maker's name.
const BRAND_WORDS: usize = 3;
/// A document with more tokens than this to each definition does not define its terms as a rule.
const TOKENS_TO_A_DEFINITION: usize = 800;
/// New text with more undefined names than this is of a kind that puts capitals on everything.
const MOST_NAMES: usize = 12;

pub(super) fn find(context: &Context, changes: &[Change]) -> Vec<Finding> {
    let defined = &context.scanner.terms.defined.new;
    let borrows = Side::any(|side| borrows_terms(context, side));
    let needed = context.corpus.versions.new.all().len() / TOKENS_TO_A_DEFINITION + 1;
    let mut definitions =
        defined.values().filter(|tokens| is_definition(context, Side::New, tokens));
    if borrows || definitions.nth(needed - 1).is_none() {
        return Vec::new();
    }
    let mut names: BTreeMap<Stems, Vec<usize>> = BTreeMap::new();
    let is_new_text = |change: &&Change| {
        change.substantive
            && change.story == NodeKind::Body
            && matches!(change.kind, ChangeKind::Insert | ChangeKind::Replace)
            && !change.is_link_address()
    };
    for change in changes.iter().filter(is_new_text) {
        let tokens = context.tokens(change).new;
        let capitals = tokens.clone().filter(|&token| is_name_word(context, Side::New, token));
        let firsts = capitals
            .filter(|&token| token == tokens.start || !is_name_word(context, Side::New, token - 1));
        for name in firsts.filter_map(|token| undefined_name(context, token)) {
            names.entry(stems(context.corpus, Side::New, &name)).or_default().push(change.id);
        }
    }
    if names.len() > MOST_NAMES {
        return Vec::new();
    }
    names.into_iter().filter_map(|(term, ids)| never_defined(context, &term, ids)).collect()
}

/// The words with capitals around `token`, if they are written as a term is and are none.
fn undefined_name(context: &Context, token: Token) -> Option<Tokens> {
    let (corpus, version) = (context.corpus, &context.corpus.versions.new);
    let goes_on = |border: Token| version.edge(border) == Edge::Space;
    let mut name = token.alone();
    while goes_on(name.start)
        && is_name_word(context, Side::New, name.start - 1)
        && name.len() <= LONGEST_TERM
    {
        name.start = name.start - 1;
    }
    while goes_on(name.end)
        && is_name_word(context, Side::New, name.end)
        && name.len() <= LONGEST_TERM
    {
        name.end = name.end + 1;
    }
    let is_listed = |token: Token, list: WordList| {
        let word = plain(corpus.folded(Side::New, token));
        let own = stem(&word);
        list.words().iter().any(|known| known.len() >= own.len() && has_stem(known, own))
    };
    let is_shouted = name.clone().any(|token| !version.text(token).contains(char::is_lowercase));
    if name.len() > LONGEST_TERM || is_shouted || version.edge(name.start) >= Edge::Sentence {
        return None;
    }
    // English has the noun last, and French and Spanish first.
    let window = context.scanner.window(Side::New, &name);
    let noun = if window.has(Habit::CapitalMonths) { name.end - 1 } else { name.start };
    let (start, end) = (window.position(name.start), window.position(name.end));
    let follows_determiner = (start.saturating_sub(2)..start)
        .any(|at| window.past(at, WordKind::Determiner) == Some(start));
    // A name that is given with its initials is a proper one.
    let has_initials =
        window.plain(end) == "(" && window.spelled(end + 1).matches(char::is_uppercase).count() > 1;
    let is_numbered =
        has_initials || window.is_figure(end) || window.plain(end) == "-" && window.is_glued(end);
    // "Barclays Business Account" has a word that the documents have in no ordinary use.
    let is_brand = name.len() >= BRAND_WORDS && !is_listed(name.start, WordList::TermNoun) && {
        let word = version.text(name.start).to_lowercase();
        corpus.vocabulary.find(&word).is_none()
    };
    let is_term = is_listed(noun, WordList::TermNoun)
        && !is_brand
        && !name.clone().any(|token| is_listed(token, WordList::NameNoun))
        && follows_determiner
        && !is_numbered
        && !window.has(Habit::CapitalNouns)
        && !opens_longer_name(context, &name);
    // A sentence that cites a law may take its words from there, and a title has capitals anyway.
    let sentence = version.around(&name, Edge::Sentence, window.atoms.len());
    let words = window.positions(&sentence);
    let cites = words.clone().any(|at| {
        window.is(at, WordKind::Statute) && window.spelled(at).starts_with(char::is_uppercase)
            || window.plain(at) == "defined"
    });
    let is_prose = words.clone().any(|at| {
        window.spelled(at).starts_with(char::is_lowercase) && !window.is(at, WordKind::Function)
    });
    let is_known = || {
        context.scanner.within(Side::New, &name).iter().any(|entity| entity.tokens.contains(noun))
    };
    (is_term && !cites && is_prose && !is_known()).then_some(name)
}

fn has_stem(word: &str, wanted: &str) -> bool {
    // Only Arabic loses letters at the front, so most words are turned away by their first byte.
    let may_have = !word.is_ascii() || word.bytes().next() == wanted.bytes().next();
    may_have && stem(word) == wanted
}

fn never_defined(context: &Context, term: &Stems, mut ids: Vec<usize>) -> Option<Finding> {
    let version = &context.corpus.versions.new;
    let places = occurrences(context, Side::New, term);
    // Forms and order sheets define a term by a caption, by bold type or by a bracket.
    let may_define = |tokens: &Tokens| {
        version.edge(tokens.start) == Edge::Block
            || version.document.style_at(version.start(tokens.start)).bold
            || is_named(context, Side::New, tokens)
            // "The Renewal Date is 1 March"
            || version.all().contains(tokens.end + 1)
                && WordList::WeakDefinition.contains(version.text(tokens.end))
                && !version.text(tokens.end + 1).starts_with(char::is_lowercase)
            || is_definition(context, Side::New, tokens)
    };
    if places.iter().any(may_define) || !occurrences(context, Side::Old, term).is_empty() {
        return None;
    }
    let name = context.outlines.new.name(version.span(places.first()?));
    ids.dedup();
    let message = |places: &str| wording::never_defined(&name, places);
    Some(context.finding(FindingKind::NeverDefined, ids, new_spans(context, &places), message))
}
