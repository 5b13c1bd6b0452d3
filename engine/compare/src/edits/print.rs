//! Finds the hunks whose two sides print the same characters, such as `co-operate` cut at a line
//! end.

use onediff_language::{WordList, fold, leader};
use onediff_model::{
    Category, Document, LINE_END_HYPHEN, NodeId, OBJECT, OPTIONAL_HYPHEN, Pair, Side, Span,
};

use super::figures;
use crate::draft::{Draft, Hunk, Role, stretch};
use crate::tokens::{Corpus, Edge, Tokens};

/// Hunks with at most this many tokens between them are also tried as one.
const NEAR: usize = 2;
/// So many hunks at most are tried as one.
const RUN: usize = 24;
/// Hunks that are tried as one have at most this many tokens.
const RUN_TOKENS: usize = 96;
/// How many readings of the page numbers in one hunk are tried.
const TRIES: usize = 200;
/// A page number has at most this many digits or numerals.
const PAGE_DIGITS: usize = 4;
/// Right-to-left letters within this many bytes of a hunk may have turned its signs round.
const DIRECTION_REACH: usize = 40;
/// They do so only to a few words: a hunk of fewer bytes than this.
const TURNED_BYTES: usize = 80;
/// A text cannot print like one that is this many times shorter, even with [`LEADER_BYTES`] off.
const LENGTH_RATIO: usize = 4;
/// The dots of a leader print nothing that counts, and may fill a line.
const LEADER_BYTES: usize = 400;
/// So much of two long passages is printed first, to see whether they differ at once.
const OPENING_BYTES: usize = 32;

/// One thing that a text puts on a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Printed {
    Sure(char),
    /// A hyphen at a line end, which may or may not belong to the word.
    Hyphen,
    /// A bullet, the punctuation of a label or a line to write on, which each program prints in its
    /// own way.
    Ornament(char),
    /// A page number, whatever its value.
    PageNumber,
}

/// What `span` puts on a page, folded, and without white space and leaders.
pub(super) fn print(document: &Document, span: Span) -> Vec<Printed> {
    let mut printed = Vec::with_capacity(span.len());
    let mut labels = document
        .blocks_in(span.clone())
        .iter()
        .map(|&block| &document.node(block).label)
        .peekable();
    for (run, style) in document.runs_in(span) {
        let style = document.style(style);
        let text = &document.text()[run.clone()];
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
                    && (is_in_label()
                        || c == '.' && meets_leader(document.text(), run.start + at)
                        || c == '_' && is_blank(document.text(), run.start + at)) =>
                {
                    printed.push(Printed::Ornament(c));
                    continue;
                }
                _ => c.encode_utf8(&mut buffer),
            };
            let folded = fold(shown);
            // Whether a digit is raised, by its style or as `²`, is for `figures` to tell.
            let visible = folded
                .chars()
                .filter(|c| !c.is_whitespace())
                .map(|c| figures::digit(c).map_or(c, |(digit, _)| digit));
            match style.capitals {
                true => printed.extend(visible.flat_map(char::to_uppercase).map(Printed::Sure)),
                false => printed.extend(visible.map(Printed::Sure)),
            }
        }
    }
    printed
}

/// Whether the full stop at `at` ends words before a tab, whose row of dots would take it in.
fn meets_leader(text: &str, at: usize) -> bool {
    text[at + 1..].trim_start_matches(' ').starts_with('\t')
}

/// Whether the underscore at `at` is part of a line to write on, and not of a name.
fn is_blank(text: &str, at: usize) -> bool {
    !(text[..at].ends_with(char::is_alphanumeric)
        && text[at + 1..].starts_with(char::is_alphanumeric))
}

/// Whether the two print alike; and if so, what it was that differed. `tries` bounds the search.
fn compare(mut old: &[Printed], mut new: &[Printed], tries: &mut usize) -> Option<Category> {
    use Printed::{Hyphen, Ornament, PageNumber, Sure};
    *tries = tries.checked_sub(1)?;
    let mut category = Category::Layout;
    loop {
        (old, new) = match (old, new) {
            ([], []) => return Some(category),
            ([a, old @ ..], [b, new @ ..]) if a == b => (old, new),
            ([Ornament(a) | Sure(a), old @ ..], [Ornament(b) | Sure(b), new @ ..]) if a == b => {
                (old, new)
            }
            ([Hyphen, old @ ..], [Sure('-'), new @ ..] | new)
            | ([Sure('-'), old @ ..] | old, [Hyphen, new @ ..]) => {
                category = Category::Hyphenation;
                (old, new)
            }
            ([Ornament(_), old @ ..], new) | (old, [Ornament(_), new @ ..]) => (old, new),
            // One reader knew the number for a page's, and the other did not.
            ([PageNumber, known @ ..], other) | (other, [PageNumber, known @ ..]) => {
                let figures =
                    other.iter().take(PAGE_DIGITS).take_while(|unit| is_numeral(unit)).count();
                return (0..=figures)
                    .find_map(|length| compare(known, &other[length..], tries))
                    .map(|_| Category::PageNumbers);
            }
            _ => return None,
        };
    }
}

fn is_numeral(unit: &Printed) -> bool {
    matches!(unit, Printed::Sure(c) if c.is_numeric() || "ivx".contains(*c))
}

/// Whether two texts differ only in where their signs stand and which way their brackets face.
///
/// A page does not tell on which side of a number or a Latin word in right-to-left text such a sign
/// was typed.
fn is_rearranged(printed: &Pair<Vec<Printed>>) -> bool {
    let parts = printed.as_ref().map(|units| {
        let characters = units.iter().filter_map(|unit| match unit {
            Printed::Sure(')') | Printed::Ornament(')') => Some('('),
            Printed::Sure(']') => Some('['),
            Printed::Sure(c) | Printed::Ornament(c) => Some(*c),
            _ => None,
        });
        let (letters, mut signs): (Vec<char>, Vec<char>) =
            characters.partition(|c| c.is_alphanumeric());
        signs.sort_unstable();
        (letters, signs)
    });
    parts.old == parts.new
}

/// Hides the hunks that only a wrong guess at a space, hyphen, label or page number has made.
pub(super) fn hide_printed_alike(corpus: &Corpus, draft: &Draft, hunks: Vec<Hunk>) -> Vec<Hunk> {
    let mut judged = Vec::with_capacity(hunks.len());
    let mut rest = &hunks[..];
    while let Some(first) = rest.first() {
        let (hunk, count) = hidden_run(corpus, draft, rest).unwrap_or_else(|| (first.clone(), 1));
        judged.push(hunk);
        rest = &rest[count..];
    }
    judged
}

/// The first few of `hunks` as one hidden hunk, with their count, if together they print alike.
fn hidden_run(corpus: &Corpus, draft: &Draft, hunks: &[Hunk]) -> Option<(Hunk, usize)> {
    for (index, last) in hunks.iter().enumerate().take(RUN) {
        let tokens = stretch(hunks[0].starts(), last.ends());
        if index > 0 {
            let is_near = last.starts().old - hunks[index - 1].ends().old <= NEAR;
            if !is_near || tokens.old.len().max(tokens.new.len()) > RUN_TOKENS {
                break;
            }
        }
        if let Some(role) = judge(corpus, draft, &tokens) {
            return Some((Hunk { tokens, role }, index + 1));
        }
    }
    None
}

/// Hides the hunks that print alike now that they were tidied, or their moved text was taken out.
pub(crate) fn hide_remains_printed_alike(corpus: &Corpus, draft: &mut Draft) {
    for index in 0..draft.hunks.len() {
        let hunk = &draft.hunks[index];
        if hunk.is_reported()
            && let Some(role) = judge(corpus, draft, &hunk.tokens)
            && (matches!(role, Role::Hidden(_)) || draft.stands_alone(index))
        {
            draft.hunks[index].role = role;
        }
    }
}

/// How `tokens` are hidden, if they can be.
fn judge(corpus: &Corpus, draft: &Draft, tokens: &Pair<Tokens>) -> Option<Role> {
    // The only objects that are tokens here are pictures that the other side lacks.
    if Side::any(|side| tokens[side].clone().any(|token| corpus.is_object(side, token))) {
        return None;
    }
    let spans = Pair::from_fn(|side| match tokens[side].is_empty() {
        true => 0..0,
        false => corpus.versions[side].span(&tokens[side]),
    });
    if let Some(category) = prints_alike(corpus, &spans) {
        if !is_forgivable(corpus, tokens, &spans, category) {
            return None;
        }
        return Some(Role::Hidden(category));
    }
    let with_gaps = Pair::from_fn(|side| {
        corpus.versions[side].with_gaps(&tokens[side], &draft.tokens[side], &draft.spans[side])
    });
    if let Some(category) = prints_alike(corpus, &with_gaps) {
        return is_forgivable(corpus, tokens, &with_gaps, category)
            .then_some(Role::HiddenWithGaps(category));
    }
    let is_frame = draft.story.is_furniture() && frames_page_number(corpus, tokens, &with_gaps);
    is_frame.then_some(Role::Hidden(Category::PageNumbers))
}

/// Whether two texts that print the same characters also read the same: `1 1/2` is not `11/2`.
fn is_forgivable(
    corpus: &Corpus,
    tokens: &Pair<Tokens>,
    spans: &Pair<Span>,
    category: Category,
) -> bool {
    if category == Category::PageNumbers
        || Side::any(|side| is_amid_right_to_left(corpus.document(side), &spans[side]))
    {
        return true;
    }
    let signed = Pair::from_fn(|side| {
        corpus.keys(side, &tokens[side]).iter().any(|&key| corpus.vocabulary.is_signed(key))
    });
    let figures = Pair::from_fn(|side| figures::of(corpus.document(side), spans[side].clone()));
    signed.old == signed.new && figures.old == figures.new && !is_other_word(corpus, tokens)
}

/// Whether one side has as one word what the other has as two, where neither can be a reader's
/// mistake: `nowhere` and `now here`.
fn is_other_word(corpus: &Corpus, tokens: &Pair<Tokens>) -> bool {
    let Some(side) = Side::BOTH
        .into_iter()
        .find(|&side| tokens[side].len() == 2 && tokens[side.other()].len() == 1)
    else {
        return false;
    };
    let version = &corpus.versions[side];
    let is_word = |token| {
        let word = version.text(token);
        word.chars().count() > 1 && word.chars().all(|c| c.is_lowercase() || c.is_uppercase())
    };
    // A narrow cell cuts a word without a hyphen, and a line end cuts a web address anywhere.
    let stands_free = version.edge(tokens[side].start) > Edge::Glued
        && corpus.folded(side, tokens[side].start) != "www"
        && version.document.node(version.block_of(tokens[side].start)).parent == Some(NodeId::BODY)
        && !version.document.text()[version.end(tokens[side].end - 1)..].starts_with(['/', '@']);

    tokens[side].clone().all(is_word)
        && version.gap_before(tokens[side].start + 1) == " "
        && stands_free
        && !corpus.has_scan()
        && !corpus.versions[side.other()]
            .text(tokens[side.other()].start)
            .contains([OPTIONAL_HYPHEN, LINE_END_HYPHEN])
}

/// Whether the two print alike; and if so, what it was that differed.
fn prints_alike(corpus: &Corpus, spans: &Pair<Span>) -> Option<Category> {
    if plainly_differ(corpus, spans) {
        return None;
    }
    let printed = Pair::from_fn(|side| print(corpus.document(side), spans[side].clone()));
    let mut tries = TRIES;
    compare(&printed.old, &printed.new, &mut tries).or_else(|| {
        let is_turned =
            Side::any(|side| is_amid_right_to_left(corpus.document(side), &spans[side]));
        (is_turned && is_rearranged(&printed)).then_some(Category::Layout)
    })
}

/// Most pairs differ in their first letters or in length, and need not be printed in full.
fn plainly_differ(corpus: &Corpus, spans: &Pair<Span>) -> bool {
    let initials =
        corpus.texts(spans).map(|text| text.bytes().next().filter(u8::is_ascii_lowercase));
    let open_differently = initials.old.zip(initials.new).is_some_and(|(old, new)| old != new)
        && !Side::any(|side| corpus.document(side).style_at(spans[side].start).page_number);
    let shorter = spans.old.len().min(spans.new.len());
    let longer = spans.old.len().max(spans.new.len());
    open_differently
        || longer > LENGTH_RATIO * shorter + LEADER_BYTES
        || longer > 2 * OPENING_BYTES && openings_differ(corpus, spans)
}

/// Whether the two print other letters or digits within their first few.
fn openings_differ(corpus: &Corpus, spans: &Pair<Span>) -> bool {
    let Pair { old, new } = Pair::from_fn(|side| {
        let (document, span) = (corpus.document(side), &spans[side]);
        let end = document.text().floor_char_boundary(span.end.min(span.start + OPENING_BYTES));
        print(document, span.start..end)
    });
    let is_sure = |unit: &Printed| matches!(unit, Printed::Sure(_));
    let is_letter = |unit: &Printed| matches!(unit, Printed::Sure(c) if c.is_alphanumeric());
    let parting = old.iter().zip(&new).find(|(old, new)| old != new || !is_sure(old));
    parting.is_some_and(|(old, new)| is_letter(old) && is_letter(new))
}

fn is_amid_right_to_left(document: &Document, span: &Span) -> bool {
    let text = document.text();
    let start = text.floor_char_boundary(span.start.saturating_sub(DIRECTION_REACH));
    let end = text.ceil_char_boundary(span.end + DIRECTION_REACH);
    // Hebrew and Arabic.
    span.len() < TURNED_BYTES && text[start..end].contains(|c| ('\u{5D0}'..='\u{6FF}').contains(&c))
}

/// Whether `tokens` are only words such as "Page" and "of", with a page number in their gaps.
fn frames_page_number(corpus: &Corpus, tokens: &Pair<Tokens>, with_gaps: &Pair<Span>) -> bool {
    let are_page_words = Side::all(|side| {
        let mut words = tokens[side].clone().map(|token| corpus.versions[side].text(token));
        words.all(|word| WordList::PageFrame.contains(&word.to_lowercase()))
    });
    are_page_words
        && Side::any(|side| {
            print(corpus.document(side), with_gaps[side].clone()).contains(&Printed::PageNumber)
        })
}
