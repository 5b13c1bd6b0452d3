//! Finds the hunks whose two sides print the same characters, such as `co-operate` cut at a line end.

use crate::edits::{Draft, Hunk, Role};
use crate::tokens::{Corpus, Tokens, fold, leader};
use crate::{Category, Document, LINE_END_HYPHEN, OBJECT, OPTIONAL_HYPHEN, Pair, Side, Span};

/// Hunks with at most this many tokens between them are also tried as one.
const NEAR: usize = 2;
/// So many hunks at most are tried as one.
const RUN: usize = 24;
/// How many readings of the page numbers in one hunk are tried.
const TRIES: usize = 200;
/// What a running line says around its page number, in lower case.
const PAGE_WORDS: &[&str] = &[
    "page", "p", "of", "seite", "von", "sur", "página", "pagina", "de", "di", "van", "صفحة", "من", "第",
    "页", "共", "-", "/", "|", ".", "[", "]",
];

/// One thing that a text puts on a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Printed {
    Sure(char),
    /// A hyphen at a line end, which may or may not belong to the word.
    Hyphen,
    /// A bullet, the punctuation of a label or a line to write on, which each program prints in its own way.
    Ornament(char),
    /// A page number, whatever its value.
    PageNumber,
}

/// What `span` puts on a page, folded, and without white space and leaders.
pub(super) fn print(document: &Document, span: Span) -> Vec<Printed> {
    let mut printed = Vec::with_capacity(span.len());
    let mut labels =
        document.blocks_in(span.clone()).iter().map(|&block| &document.node(block).label).peekable();
    for (run, style) in document.runs_in(span) {
        let (style, text) = (document.style(style), &document.text()[run.clone()]);
        if style.page_number {
            let is_new = printed.last() != Some(&Printed::PageNumber) && !text.trim().is_empty();
            printed.extend(is_new.then_some(Printed::PageNumber));
            continue;
        }
        let mut skip_to = 0;
        for (at, c) in text.char_indices() {
            if at >= skip_to && !c.is_ascii_alphanumeric() {
                skip_to = leader(&text[at..]).map_or(0, |length| at + length);
            }
            let mut is_in_label = || {
                while labels.next_if(|label| label.end <= run.start + at).is_some() {}
                labels.peek().is_some_and(|label| label.contains(&(run.start + at)))
            };
            let mut buffer = [0; 4];
            let shown = match c {
                _ if at < skip_to || c.is_whitespace() => continue,
                OPTIONAL_HYPHEN | LINE_END_HYPHEN => {
                    printed.push(Printed::Hyphen);
                    continue;
                }
                OBJECT => match document.object_at(run.start + at) {
                    Some(object) => object.printed.as_str(),
                    None => continue,
                },
                _ if !c.is_alphanumeric()
                    && (is_in_label() || c == '_' && is_blank(document.text(), run.start + at)) =>
                {
                    printed.push(Printed::Ornament(c));
                    continue;
                }
                _ => c.encode_utf8(&mut buffer),
            };
            let folded = fold(shown);
            let visible = folded.chars().filter(|c| !c.is_whitespace());
            match style.capitals {
                true => printed.extend(visible.flat_map(char::to_uppercase).map(Printed::Sure)),
                false => printed.extend(visible.map(Printed::Sure)),
            }
        }
    }
    printed
}

/// Whether the underscore at `at` is part of a line to write on, and not of a name.
fn is_blank(text: &str, at: usize) -> bool {
    !(text[..at].ends_with(char::is_alphanumeric) && text[at + 1..].starts_with(char::is_alphanumeric))
}

/// Whether the two print alike; and if so, what it was that differed. `tries` bounds the search.
fn compare(mut old: &[Printed], mut new: &[Printed], tries: &mut usize) -> Option<Category> {
    use Printed::*;
    *tries = tries.checked_sub(1)?;
    let mut category = Category::Layout;
    loop {
        (old, new) = match (old, new) {
            ([], []) => return Some(category),
            ([a, old @ ..], [b, new @ ..]) if a == b => (old, new),
            ([Ornament(a) | Sure(a), old @ ..], [Ornament(b) | Sure(b), new @ ..]) if a == b => (old, new),
            ([Hyphen, old @ ..], [Sure('-'), new @ ..] | new)
            | ([Sure('-'), old @ ..] | old, [Hyphen, new @ ..]) => {
                category = Category::Hyphenation;
                (old, new)
            }
            ([Ornament(_), old @ ..], new) | (old, [Ornament(_), new @ ..]) => (old, new),
            // One reader knew the number for a page's, and the other did not.
            ([PageNumber, known @ ..], other) | (other, [PageNumber, known @ ..]) => {
                let figures = other
                    .iter()
                    .take(4)
                    .take_while(|unit| matches!(unit, Sure(c) if c.is_numeric() || "ivx".contains(*c)))
                    .count();
                return (0..=figures)
                    .find_map(|length| compare(known, &other[length..], tries))
                    .map(|_| Category::PageNumbers);
            }
            _ => return None,
        };
    }
}

/// Whether two texts differ only in where their signs stand and which way their brackets face.
///
/// A page does not tell on which side of a number or a Latin word in right-to-left text such a sign was typed.
fn is_rearranged(printed: &Pair<Vec<Printed>>) -> bool {
    let parts = printed.as_ref().map(|units| {
        let characters = units.iter().filter_map(|unit| match unit {
            Printed::Sure(')') | Printed::Ornament(')') => Some('('),
            Printed::Sure(']') => Some('['),
            Printed::Sure(c) | Printed::Ornament(c) => Some(*c),
            _ => None,
        });
        let (letters, mut signs): (Vec<char>, Vec<char>) = characters.partition(|c| c.is_alphanumeric());
        signs.sort_unstable();
        (letters, signs)
    });
    parts.old == parts.new
}

/// Hides the hunks that only a wrong guess at a space, hyphen, label or page number has made.
pub(crate) fn quieten(corpus: &Corpus, draft: &Draft, hunks: Vec<Hunk>) -> Vec<Hunk> {
    let (mut quiet, mut first) = (Vec::with_capacity(hunks.len()), 0);
    while first < hunks.len() {
        let is_near =
            |last: &usize| *last == first || hunks[*last].starts().old - hunks[last - 1].ends().old <= NEAR;
        let mut runs = (first..hunks.len()).take(RUN).take_while(is_near);
        let hidden = runs.find_map(|last| {
            let tokens = Pair::from_fn(|side| hunks[first].tokens[side].start..hunks[last].tokens[side].end);
            let is_small = last == first || tokens.old.len().max(tokens.new.len()) <= 4 * RUN;
            is_small.then(|| judge(corpus, draft, &tokens))?.map(|role| (Hunk { tokens, role }, last))
        });
        let (hunk, last) = hidden.unwrap_or_else(|| (hunks[first].clone(), first));
        quiet.push(hunk);
        first = last + 1;
    }
    quiet
}

/// Hides what is left of a hunk after its moved text was taken out, if that prints alike.
pub(crate) fn quieten_remains(corpus: &Corpus, draft: &mut Draft) {
    if !draft.hunks.iter().any(|hunk| matches!(hunk.role, Role::Moved(_))) {
        return;
    }
    for index in 0..draft.hunks.len() {
        let hunk = &draft.hunks[index];
        if hunk.is_reported()
            && let Some(role @ Role::Hidden(_)) = judge(corpus, draft, &hunk.tokens)
        {
            draft.hunks[index].role = role;
        }
    }
}

fn judge(corpus: &Corpus, draft: &Draft, tokens: &Pair<Tokens>) -> Option<Role> {
    // The only objects that are tokens here are pictures that the other side lacks.
    let has_picture = |side: Side| {
        !tokens[side].is_empty()
            && corpus
                .document(side)
                .objects_in(corpus.versions[side].span(&tokens[side]))
                .iter()
                .any(|(at, _)| !corpus.versions[side].tokens_in(*at..at + 1).is_empty())
    };
    if Side::BOTH.into_iter().any(has_picture) {
        return None;
    }
    let printed =
        |spans: &Pair<Span>| Pair::from_fn(|side| print(corpus.document(side), spans[side].clone()));
    let is_right_to_left = |spans: &Pair<Span>| {
        Side::BOTH.iter().any(|&side| {
            let text = corpus.document(side).text();
            let around = text.floor_char_boundary(spans[side].start.saturating_sub(40))
                ..text.ceil_char_boundary(spans[side].end + 40);
            spans[side].len() < 80 && text[around].contains(|c| ('\u{5D0}'..='\u{6FF}').contains(&c))
        })
    };
    let alike = |spans: &Pair<Span>| {
        let (shorter, longer) = (spans.old.len().min(spans.new.len()), spans.old.len().max(spans.new.len()));
        // Most pairs differ in their first letters, and need not be printed in full.
        let initials = Pair::from_fn(|side| {
            corpus.document(side).text()[spans[side].clone()].bytes().next().filter(u8::is_ascii_lowercase)
        });
        let has_page_number = |side: Side| corpus.document(side).style_at(spans[side].start).page_number;
        let differs = initials.old.zip(initials.new).is_some_and(|(old, new)| old != new)
            && !Side::BOTH.into_iter().any(has_page_number);
        let printed = (!differs && longer <= 4 * shorter + 400).then(|| printed(spans))?;
        compare(&printed.old, &printed.new, &mut { TRIES })
            .or_else(|| (is_right_to_left(spans) && is_rearranged(&printed)).then_some(Category::Layout))
    };
    let own =
        Pair::from_fn(
            |side| if tokens[side].is_empty() { 0..0 } else { corpus.versions[side].span(&tokens[side]) },
        );
    let with_gaps = Pair::from_fn(|side| {
        corpus.versions[side].with_gaps(&tokens[side], &draft.tokens[side], &draft.spans[side])
    });
    let frames_page_number = || {
        let is_page_word = |side: Side, token: usize| {
            PAGE_WORDS.contains(&&*corpus.versions[side].text(token).to_lowercase())
        };
        let has_number =
            || Side::BOTH.iter().any(|&side| printed(&with_gaps)[side].contains(&Printed::PageNumber));
        draft.story.is_furniture()
            && Side::BOTH.iter().all(|&side| tokens[side].clone().all(|token| is_page_word(side, token)))
            && has_number()
    };
    let hidden = alike(&own).map(Role::Hidden).or_else(|| alike(&with_gaps).map(Role::HiddenWithGaps));
    hidden.or_else(|| frames_page_number().then_some(Role::Hidden(Category::PageNumbers)))
}
