//! Tells the harmless among the running lines and stamps that only one version's pages carry.
//!
//! Whoever prints or signs a contract adds page numbers, ids, the title again or a legend. Any
//! other line, such as "Prices rise by 15% a year" or "VOID", is part of what was agreed.

use onediff_language::{WordList, is_month};
use onediff_model::{NodeId, Pair, Side};

use crate::draft::Draft;
use crate::tokens::{Class, Corpus, Token, Tokens, Version};
use crate::tree::body_blocks;

/// The title is among this many of the body's first blocks, or is a heading.
const OPENING_BLOCKS: usize = 12;
/// A longer block, in tokens, is no title.
const LONGEST_TITLE: usize = 40;
/// A Bates number has at least this many digits after its prefix.
const BATES_DIGITS: usize = 5;
/// A word of so many letters is still itself with one of them misread.
const LONG_WORD: usize = 6;
/// Signs that make a figure a term of the contract.
const VALUE_SIGNS: &str = "$€£¥₹%‰";

/// What is needed to judge them, for one comparison.
pub(crate) struct Imprints {
    /// The words of each title and heading, and of each running line that both versions have.
    titles: Vec<Vec<String>>,
    /// Those of the other running lines. A header on one side may be a footer on the other.
    running_lines: Pair<Vec<Vec<String>>>,
    /// A reader of scans takes running lines that differ in a letter for one.
    has_scan: bool,
}

fn words(corpus: &Corpus, side: Side, tokens: Tokens) -> Vec<String> {
    let spoken = tokens.filter(|&token| corpus.class(side, token) != Class::Sign);
    spoken.map(|token| corpus.folded(side, token).to_lowercase()).collect()
}

impl Imprints {
    pub fn new(corpus: &Corpus, drafts: &[Draft]) -> Self {
        let mut titles = Vec::new();
        let mut running_lines: Pair<Vec<Vec<String>>> = Pair::default();
        for side in Side::BOTH {
            let version = &corpus.versions[side];
            let body = body_blocks(version.document);
            for (position, &block) in body.iter().enumerate() {
                let is_title = position < OPENING_BLOCKS && !is_sentence(version, block)
                    || version.document.node(block).heading.is_some();
                if is_title && version.tokens_of(block).len() <= LONGEST_TITLE {
                    titles.push(words(corpus, side, version.tokens_of(block)));
                }
            }
            for draft in drafts.iter().filter(|draft| draft.story.is_running_line()) {
                let lines =
                    if draft.is_story_paired { &mut titles } else { &mut running_lines[side] };
                let blocks = version.document.blocks_in(draft.spans[side].clone()).iter();
                lines.extend(blocks.map(|&block| words(corpus, side, version.tokens_of(block))));
            }
        }
        Imprints { titles, running_lines, has_scan: corpus.has_scan() }
    }

    /// Whether `tokens` are only legends, ids, dates, addresses and titles.
    pub fn are_harmless(&self, corpus: &Corpus, side: Side, tokens: &Tokens) -> bool {
        let version = &corpus.versions[side];
        if tokens
            .clone()
            .any(|token| corpus.is_object(side, token) || VALUE_SIGNS.contains(version.text(token)))
        {
            return false;
        }
        let spoken: Vec<Token> =
            tokens.clone().filter(|&token| corpus.class(side, token) != Class::Sign).collect();
        let words = words(corpus, side, tokens.clone());
        let mut at = 0;
        while at < words.len() {
            let known = self.title_length(side, &words[at..]).max(legend_length(&words[at..]));
            if known == 0 && !is_identifier(version, spoken[at]) {
                return false;
            }
            at += known.max(1);
        }
        true
    }

    /// How many of the first `words` are half or more of a title.
    fn title_length(&self, side: Side, words: &[String]) -> usize {
        let mut longest = 0;
        for title in self.titles.iter().chain(&self.running_lines[side.other()]) {
            for start in 0..title.len() {
                let shared = title[start..]
                    .iter()
                    .zip(words)
                    .take_while(|(a, b)| self.are_one(a, b))
                    .count();
                if 2 * shared >= title.len() {
                    longest = longest.max(shared);
                }
            }
        }
        longest
    }

    fn are_one(&self, a: &str, b: &str) -> bool {
        let is_long_word =
            |word: &str| word.len() >= LONG_WORD && word.chars().all(char::is_alphabetic);
        a == b
            || self.has_scan && is_long_word(a) && is_long_word(b) && strsim::levenshtein(a, b) == 1
    }
}

fn is_sentence(version: &Version, block: NodeId) -> bool {
    let tokens = version.tokens_of(block);
    !tokens.is_empty() && matches!(version.text(tokens.end - 1), "." | ";" | "。")
}

/// How many of the first `words` are a legend, or frame a page number or an id.
fn legend_length(words: &[String]) -> usize {
    let phrases = [WordList::Legend, WordList::PageFrame, WordList::Page]
        .into_iter()
        .flat_map(WordList::words);
    let lengths = phrases.filter_map(|phrase| {
        let parts = phrase.split(' ');
        let length = parts.clone().count();
        parts.eq(words.iter().take(length)).then_some(length)
    });
    lengths.max().unwrap_or(0)
}

/// Whether a word is part of a number, a date, an id or a web address.
fn is_identifier(version: &Version, token: Token) -> bool {
    let text = version.document.text();
    let start = text[..version.start(token)]
        .rfind(char::is_whitespace)
        .map_or(0, |space| text.ceil_char_boundary(space + 1));
    let mut rest = text[start..].split_whitespace();
    let (word, next) = (rest.next().unwrap_or_default(), rest.next().unwrap_or_default());
    let is_code = word.is_ascii() && word.contains(|c: char| c.is_ascii_digit());
    let is_bates_prefix = !word.contains(char::is_lowercase)
        && next.len() >= BATES_DIGITS
        && next.bytes().all(|byte| byte.is_ascii_digit());
    let is_address = word.contains("://") || word.starts_with("www.");
    let own = version.text(token);
    is_code || is_bates_prefix || is_address || own.starts_with(char::is_numeric) || is_month(own)
}
