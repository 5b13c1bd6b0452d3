//! Tells from its words what a block opens: a heading, a definition, a schedule or the signatures.

use onediff_language::{WordKind, WordList, is_function_word, phrase_length};
use onediff_model::{NodeId, Span, Structure};

use crate::entities::is_roman;
use crate::tokens::{Edge, Token, Tokens, Version};
use crate::tree::is_in_cell;

/// A first sentence of at most this many tokens, in title case or bold, is its clause's heading.
const HEADING_TOKENS: usize = 10;
/// A line of more tokens is a paragraph, whatever its style.
const TITLE_TOKENS: usize = 30;
/// Title case leaves words of up to this many letters small, such as "with".
const SMALL_WORD_LETTERS: usize = 4;
/// The most tokens of a term, in any script.
const TERM_TOKENS: usize = 18;
const OPENING_QUOTES: [&str; 7] = ["\"", "“", "„", "«", "「", "‘", "'"];
const CLOSING_QUOTES: [&str; 7] = ["\"", "”", "“", "»", "」", "’", "'"];

fn phrase(version: &Version, kind: WordKind, tokens: Tokens) -> Option<Token> {
    let start = tokens.start;
    Some(start + phrase_length(kind, tokens.map(|token| version.text(token)))?)
}

fn last_word<'a>(version: &Version<'a>, block: NodeId) -> &'a str {
    version.tokens_of(block).next_back().map_or("", |token| version.text(token))
}

/// Whether a block ends as a sentence or a limb does.
pub(super) fn is_closed(version: &Version, block: NodeId) -> bool {
    matches!(last_word(version, block), "." | ";" | "," | "。" | "；")
}

/// Whether a list is to follow a block.
pub(super) fn leads_in(version: &Version, block: NodeId) -> bool {
    matches!(last_word(version, block), ":" | "：" | "—" | "–" | "-")
}

/// Whether a block ends in a figure after a tab or a leader, as a line of the contents does.
pub(super) fn ends_in_page(version: &Version, block: NodeId) -> bool {
    let tokens = version.tokens_of(block);
    let Some(last) = tokens.clone().next_back().filter(|_| tokens.len() > 1) else { return false };
    let page = version.text(last);
    let is_set_off =
        version.gap_before(last).contains(['\t', '.']) || version.text(last - 1).starts_with("...");
    is_set_off
        && page.len() <= 3
        && (page.bytes().all(|byte| byte.is_ascii_digit()) || is_roman(page))
}

/// Whether the file itself says that a block is a line of the contents.
pub(super) fn is_stated_entry(version: &Version, block: NodeId) -> bool {
    let document = version.document;
    let text = &document.node(block).text;
    let style = document.attribute(block, "style").unwrap_or_default();
    let level = style.strip_prefix("toc").or(style.strip_prefix("TOC")).map(str::trim);
    !text.is_empty() && document.style_at(text.end - 1).page_number
        || level.is_some_and(|level| level.parse::<u8>().is_ok())
}

/// Whether a block in a heading's style is one. A proviso often keeps the style of its clause.
pub(super) fn is_title(version: &Version, block: NodeId) -> bool {
    let tokens = version.tokens_of(block);
    let is_sentence =
        tokens.len() > HEADING_TOKENS && (is_closed(version, block) || leads_in(version, block));
    version.document.node(block).heading.is_some()
        && (1..=TITLE_TOKENS).contains(&tokens.len())
        && !version.text(tokens.start).starts_with(char::is_lowercase)
        && !is_sentence
        // On pages, the bold caption of a form's field looks like a heading.
        && !(version.document.structure() == Structure::Inferred && leads_in(version, block))
}

/// The words that a numbered block opens with, if they are its heading.
pub(super) fn heading(version: &Version, block: NodeId) -> Option<Span> {
    let node = version.document.node(block);
    let mut tokens = version.tokens_of(block);
    // `Article 4 – Fees`
    if !tokens.is_empty() && matches!(version.text(tokens.start), "-" | "–" | "—" | ":" | ".") {
        tokens.start = tokens.start + 1;
    }
    let lead = version.cut(tokens.first(2 * HEADING_TOKENS), Edge::Sentence).next()?;
    let is_closed = matches!(version.text(lead.end - 1), "." | ":" | ";" | "," | "。" | "；");
    let words = lead.start.to(lead.end - usize::from(is_closed));
    if !(1..=HEADING_TOKENS).contains(&words.len()) || defined_term(version, block).is_some() {
        return None;
    }
    let is_small = version.text(lead.start).starts_with(char::is_lowercase);
    // "The fee is £5,000" only lacks its full stop.
    let has_sum = words.clone().any(|token| matches!(version.text(token), "%" | "$" | "£" | "€"));
    let is_title_line = lead == tokens
        && !has_sum
        && !is_small
        && (!is_closed || node.heading.is_some() && version.text(lead.end - 1) == ".");
    let is_bold = |token: Token| version.document.style_at(version.start(token)).bold;
    let is_set_off =
        is_bold(words.start) && is_bold(words.end - 1) || is_title_case(version, &words);
    (is_title_line || is_set_off).then(|| version.span(&words))
}

fn is_title_case(version: &Version, words: &Tokens) -> bool {
    version.text(words.start).starts_with(char::is_uppercase)
        && words.clone().all(|token| {
            let word = version.text(token);
            let is_last = token + 1 == words.end;
            !word.starts_with(char::is_lowercase)
                || !is_last && (word.len() <= SMALL_WORD_LETTERS || is_function_word(word))
        })
}

/// The term of a block that is its definition: `“Stock” means`, or `Stock: means`.
pub(super) fn defined_term(version: &Version, block: NodeId) -> Option<Span> {
    let tokens = version.tokens_of(block);
    let mut opening = tokens.first(TERM_TOKENS + 2);
    let first = opening.next()?;
    if OPENING_QUOTES.contains(&version.text(first)) {
        let close = opening.find(|&token| {
            CLOSING_QUOTES.contains(&version.text(token))
                && (version.edge(token + 1) > Edge::Glued
                    || version.text(token).len() > 1 && version.text(token) != "’")
        })?;
        let is_term = close > first + 1
            && close + 1 < tokens.end
            && !matches!(version.text(close - 1), "." | "?" | "!");
        return is_term.then(|| version.span(&(first + 1).to(close)));
    }
    let capitals = tokens
        .first(HEADING_TOKENS)
        .take_while(|&token| version.text(token).starts_with(char::is_uppercase));
    let name = first.to(first + capitals.count());
    let verb = name
        .end
        .to(tokens.end)
        .find(|&token| version.text(token) != ":")
        .filter(|_| !name.is_empty())?;
    let end = phrase(version, WordKind::Defines, verb.to(tokens.end))?;
    // "is" and "includes" define only a term in quotation marks.
    let is_telling = end > verb + 1
        || version.text(verb).len() > SMALL_WORD_LETTERS
            && !WordList::WeakDefinition.contains(version.text(verb));
    is_telling.then(|| version.span(&name))
}

/// `Schedule 2`, of a block that is the title of a schedule.
pub(super) fn annex_name(version: &Version, block: NodeId) -> Option<Span> {
    let node = version.document.node(block);
    let label = &version.document.text()[node.label.clone()];
    let is_division = |word: &str| WordList::Division.contains(&word.to_lowercase());
    if let Some((word, _)) = label.split_once(char::is_whitespace) {
        let is_annex =
            phrase_length(WordKind::Annex, [word].into_iter()).is_some() && !is_division(word);
        return is_annex.then(|| {
            node.label.start
                ..node.label.start + label.trim_end_matches(|c: char| !c.is_alphanumeric()).len()
        });
    }
    let tokens = version.tokens_of(block);
    if !label.is_empty()
        || tokens.len() > TITLE_TOKENS
        || is_closed(version, block)
        || is_in_cell(version.document, block)
    {
        return None;
    }
    let counter = phrase(version, WordKind::Annex, tokens.clone())
        .filter(|_| !is_division(version.text(tokens.start)))?;
    if counter == tokens.end {
        return Some(version.span(&tokens));
    }
    let text = version.text(counter);
    let is_counter = text.starts_with(char::is_numeric)
        || is_roman(text)
        || text.chars().count() == 1 && text.starts_with(char::is_alphabetic);
    // "Schedule 2 lists the fees" only cites one.
    let runs_on =
        counter + 1 < tokens.end && version.text(counter + 1).starts_with(char::is_lowercase);
    // `Appendix A-1`
    let has_figure = counter + 2 < tokens.end
        && version.text(counter + 1) == "-"
        && version.edge(counter + 2) == Edge::Glued
        && version.text(counter + 2).starts_with(char::is_numeric);
    let end = counter + if has_figure { 3 } else { 1 };
    (is_counter && !runs_on).then(|| version.span(&tokens.start.to(end)))
}

/// The words with which a block opens the signatures.
pub(super) fn testimonium(version: &Version, block: NodeId) -> Option<Span> {
    let mut tokens = version.tokens_of(block);
    if !tokens.is_empty() && matches!(version.text(tokens.start), "(" | "[" | "（") {
        tokens.start = tokens.start + 1;
    }
    let end = phrase(version, WordKind::Testimonium, tokens.clone())?;
    (!version.text(tokens.start).starts_with(char::is_lowercase))
        .then(|| version.span(&tokens.start.to(end)))
}
