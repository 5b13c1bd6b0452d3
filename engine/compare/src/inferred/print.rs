//! Finds the hunks whose two sides print the same characters, such as `co-operate` cut at a line end.

use crate::edits::{Hunk, Role};
use crate::tokens::{Corpus, Tokens, fold, leader};
use crate::{Category, Document, LINE_END_HYPHEN, OBJECT, OPTIONAL_HYPHEN, ObjectKind, Pair, Side, Span};

/// Stands for a hyphen at a line end, which may or may not belong to the word.
const MAYBE_HYPHEN: char = OPTIONAL_HYPHEN;
/// Hunks with at most this many tokens between them are also tried as one.
const NEAR: usize = 2;
/// So many hunks at most are tried as one.
const RUN: usize = 24;

/// The characters that `span` puts on a page, folded, without white space, leaders and page numbers.
pub(crate) fn print(document: &Document, span: Span) -> Vec<char> {
    let mut printed = Vec::new();
    for (run, style) in document.runs_in(span) {
        let (style, text) = (document.style(style), &document.text()[run.clone()]);
        let mut skip_to = if style.page_number { text.len() } else { 0 };
        for (at, c) in text.char_indices() {
            skip_to =
                skip_to.max(leader(&text[at..]).filter(|_| at >= skip_to).map_or(0, |length| at + length));
            let mut buffer = [0; 4];
            let shown = match c {
                _ if at < skip_to || c.is_whitespace() => continue,
                OPTIONAL_HYPHEN | LINE_END_HYPHEN => {
                    printed.push(MAYBE_HYPHEN);
                    continue;
                }
                OBJECT => match document.object_at(run.start + at) {
                    Some(object) if object.kind != ObjectKind::Picture => &object.printed,
                    _ => &*c.encode_utf8(&mut buffer),
                },
                _ => c.encode_utf8(&mut buffer),
            };
            let folded = fold(shown);
            let visible = folded.chars().filter(|c| !c.is_whitespace());
            match style.capitals {
                true => printed.extend(visible.flat_map(char::to_uppercase)),
                false => printed.extend(visible),
            }
        }
    }
    printed
}

/// Whether the two print alike; and if so, whether a hyphen was what differed.
fn compare(mut old: &[char], mut new: &[char]) -> Option<Category> {
    let mut category = Category::Layout;
    loop {
        (old, new) = match (old, new) {
            ([], []) => return Some(category),
            ([a, old @ ..], [b, new @ ..]) if a == b => (old, new),
            ([MAYBE_HYPHEN, old @ ..], ['-', new @ ..] | new)
            | (['-', old @ ..] | old, [MAYBE_HYPHEN, new @ ..]) => {
                category = Category::Hyphenation;
                (old, new)
            }
            _ => return None,
        };
    }
}

/// Hides the hunks that only a wrong guess at a space, hyphen or label has made.
pub(crate) fn quieten(
    corpus: &Corpus,
    room: &Pair<Tokens>,
    spans: &Pair<Span>,
    hunks: Vec<Hunk>,
) -> Vec<Hunk> {
    let judge = |tokens: &Pair<Tokens>| {
        let alike = |spans: Pair<Span>| {
            let (shorter, longer) =
                (spans.old.len().min(spans.new.len()), spans.old.len().max(spans.new.len()));
            (longer <= 4 * shorter + 400).then_some(())?;
            compare(
                &print(corpus.document(Side::Old), spans.old),
                &print(corpus.document(Side::New), spans.new),
            )
        };
        let own = Pair::from_fn(|side| {
            if tokens[side].is_empty() { 0..0 } else { corpus.versions[side].span(&tokens[side]) }
        });
        let with_gaps =
            Pair::from_fn(|side| corpus.versions[side].with_gaps(&tokens[side], &room[side], &spans[side]));
        alike(own).map(Role::Hidden).or_else(|| alike(with_gaps).map(Role::HiddenWithGaps))
    };
    let (mut quiet, mut first) = (Vec::with_capacity(hunks.len()), 0);
    while first < hunks.len() {
        let is_near =
            |last: &usize| *last == first || hunks[*last].starts().old - hunks[last - 1].ends().old <= NEAR;
        let mut runs = (first..hunks.len()).take(RUN).take_while(is_near);
        let hidden = runs.find_map(|last| {
            let tokens = Pair::from_fn(|side| hunks[first].tokens[side].start..hunks[last].tokens[side].end);
            let is_small = last == first || tokens.old.len().max(tokens.new.len()) <= 4 * RUN;
            is_small.then(|| judge(&tokens))?.map(|role| (Hunk { tokens, role }, last))
        });
        let (hunk, last) = hidden.unwrap_or_else(|| (hunks[first].clone(), first));
        quiet.push(hunk);
        first = last + 1;
    }
    quiet
}
