//! Lists a version's references to its own clauses, and finds those of new text that name none.

use std::collections::{BTreeMap, BTreeSet};

use onediff_language::Sense;
use onediff_language::{WordKind, WordList, plain, stem};
use onediff_model::{Finding, FindingKind, NodeId, Side};
use rayon::prelude::*;

use super::context::Context;
use super::outline::Reach;
use crate::entities::{Citation, Entity};
use crate::tokens::Edge;
use crate::wording;

/// A contract has no more clauses than this. A higher number is a statute's: `Section 409`.
const HIGHEST_CLAUSE: u64 = 99;
/// If more than one reference in so many named nothing before, the document cites another one, or
/// its numbering was not understood.
const MOST_UNRESOLVED: usize = 10;

pub(super) fn own_references(context: &Context, side: Side) -> Vec<Entity> {
    let opens = context.scanner.keys_where(|_, phrases| {
        phrases.iter().any(|phrase| phrase.sense == Sense::Is(WordKind::Part))
    });
    let blocks = context.document(side).blocks().par_iter();
    blocks.flat_map_iter(|&block| references_in(context, side, block, &opens)).collect()
}

/// `opens` says of each key whether a reference can start with it.
fn references_in(context: &Context, side: Side, block: NodeId, opens: &[bool]) -> Vec<Entity> {
    let version = &context.corpus.versions[side];
    let mut references: Vec<Entity> = Vec::new();
    for token in version.tokens_of(block).filter(|&token| opens[version.key(token).index()]) {
        if references.last().is_none_or(|last| last.tokens.end <= token) {
            let window = context.scanner.window(side, &token.alone());
            window.references(window.position(token), &mut references);
        }
    }
    // "clause (b) above" may mean a limb within its own paragraph.
    let text = &version.document.text()[version.document.node(block).text.clone()];
    let is_inline = |number: &str| number.starts_with('(') && text.matches(number).nth(1).is_some();
    references.retain(|reference| {
        reference.citation == Some(Citation::Own)
            && !reference.clause_number().is_some_and(is_inline)
    });
    references
}

/// `added` are the references in new text, each with the id of its change.
pub(super) fn missing_targets(context: &Context, added: Vec<(usize, Entity)>) -> Vec<Finding> {
    let mut missing: BTreeMap<&str, Vec<&(usize, Entity)>> = BTreeMap::new();
    for own in added.iter().filter(|(_, reference)| is_missing(context, reference)) {
        missing.entry(own.1.clause_number().unwrap_or_default()).or_default().push(own);
    }
    if missing.is_empty() {
        return Vec::new();
    }
    let earlier = own_references(context, Side::Old);
    let unresolved: Vec<&Entity> =
        earlier.iter().filter(|reference| names_nothing(context, Side::Old, reference)).collect();
    if MOST_UNRESOLVED * unresolved.len() > earlier.len() {
        return Vec::new();
    }
    // In a contract that says "clause", "Article 30" is a law's.
    let word = |side: Side, reference: &Entity| {
        reference.opener.map(|opener| stem(&plain(context.corpus.folded(side, opener))).to_owned())
    };
    let own_words: BTreeSet<_> =
        earlier.iter().map(|reference| word(Side::Old, reference)).collect();
    missing.retain(|number, references| {
        let is_own =
            |(_, reference): &&(usize, Entity)| own_words.contains(&word(Side::New, reference));
        (own_words.is_empty() || number.contains('.') || references.iter().any(is_own))
            && unresolved.iter().all(|reference| reference.clause_number() != Some(number))
    });
    let finding = |(number, references): (&str, Vec<&(usize, Entity)>)| {
        let spans = references
            .iter()
            .map(|(_, reference)| context.corpus.versions.new.span(&reference.tokens));
        let ids = references.iter().map(|(id, _)| *id).collect();
        context.finding(FindingKind::MissingTarget, ids, spans.collect(), |places| {
            wording::missing_target(number, places)
        })
    };
    missing.into_iter().map(finding).collect()
}

/// Whether no clause has the number that a reference gives, nor any limb within a paragraph.
fn names_nothing(context: &Context, side: Side, reference: &Entity) -> bool {
    let (version, outline) = (&context.corpus.versions[side], &context.outlines[side]);
    let Some(number) = reference.clause_number().filter(|number| !number.starts_with('(')) else {
        return false;
    };
    if outline.numbered(number).next().is_some() {
        return false;
    }
    let Some((above, limb)) = number.rfind('(').map(|bracket| number.split_at(bracket)) else {
        // A heading may be missing over `4.1`.
        return outline.numbered(&format!("{number}.1")).next().is_none();
    };
    let figures = &number[..number.find('(').unwrap_or_default()];
    if outline.numbered(figures).next().is_none() {
        return true;
    }
    let clause = outline.resolve(above, version.start(reference.tokens.start), Reach::Either);
    clause.is_some_and(|clause| {
        let text = &version.document.text()
            [version.document.node(clause.block).span.start..outline.end_of(clause)];
        let has_limbs = ["(a)", "(i)", "(1)", "(A)"]
            .iter()
            .any(|first| outline.numbered(&format!("{above}{first}")).next().is_some());
        let is_dotted = outline
            .numbered(&format!("{above}.{}", limb.trim_matches(['(', ')'])))
            .next()
            .is_some();
        clause.number.ends_with(&above[figures.len()..])
            && has_limbs
            && !is_dotted
            && !text.contains(&limb[1..])
    })
}

fn is_missing(context: &Context, reference: &Entity) -> bool {
    let (version, outline) = (&context.corpus.versions.new, &context.outlines.new);
    let number = reference.clause_number().unwrap_or_default();
    let leading = number.split(['.', '(']).next().and_then(|leading| leading.parse::<u64>().ok());
    let is_plausible = leading.is_some_and(|leading| leading <= HIGHEST_CLAUSE)
        || crate::entities::is_roman(number);
    let has_clauses = outline.numbered("1").chain(outline.numbered("1.1")).next().is_some();
    if reference.citation != Some(Citation::Own)
        || !is_plausible
        || !has_clauses
        || !names_nothing(context, Side::New, reference)
    {
        return false;
    }
    // The sentence, or the one before it, may be about a law or another contract.
    let window = context.scanner.window(Side::New, &reference.tokens);
    let sentence = version.around(&reference.tokens, Edge::Sentence, usize::MAX);
    let is_first = version.edge(sentence.start) >= Edge::Block;
    let earlier = if is_first { sentence.start } else { sentence.start - 1 };
    let sentence = version.around(&earlier.to(sentence.end), Edge::Sentence, usize::MAX);
    let start = window.position(reference.tokens.start);
    let opener = reference.opener.map_or(start, |opener| window.position(opener));
    if opener > 0 && WordList::Former.contains(window.plain(opener - 1)) {
        return false;
    }
    let is_other = |at: usize| {
        let is_name = window.spelled(at).starts_with(char::is_uppercase);
        // "ISO 27001, clause 9.2" and "In the SCCs, Clause 7"
        let leads_in = (at + 1..=at + 2)
            .any(|comma| window.plain(comma) == "," && window.is(comma + 1, WordKind::Part))
            && at < start
            && window.spelled(at).matches(char::is_uppercase).count() > 2
            && window.spelled(start).contains(char::is_lowercase);
        leads_in
            || is_name
                && (window.is(at, WordKind::Statute)
                    || window.is(at, WordKind::Contract)
                        && !window.is(at.saturating_sub(1), WordKind::Own))
    };
    // "The parties adopt the SCCs. In Clause 9, …"
    let names_text = (1..start).any(|at| {
        WordList::TextName.contains(window.plain(at))
            && window.spelled(at).matches(char::is_uppercase).count() > 2
            && !window.is(at - 1, WordKind::Own)
            && window.spelled(opener).contains(char::is_lowercase)
    });
    let end = window.position(reference.tokens.end);
    let goes_on =
        window.is_glued(end) && window.plain(end) == "-" || window.plain(end).starts_with("there");
    // A label that was not recognised as one, or a heading that names itself, opens its line.
    let figures = number.split('(').next().unwrap_or(number);
    let opens_line = |&block: &NodeId| {
        let opening = version.tokens_of(block).first(2);
        figures == number && opening.clone().any(|token| version.text(token) == figures)
    };
    !goes_on
        && !names_text
        && !window.positions(&sentence).any(is_other)
        && !version.document.blocks().iter().any(opens_line)
}
