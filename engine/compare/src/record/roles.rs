//! Tells the hunks that are less than a change of wording.

use onediff_model::{Category, Formatting, NodeKind, Pair, Span};

use crate::draft::Hunk;
use crate::tokens::Corpus;

/// The category of the ledger that a hunk of `story` belongs to, if any.
pub(super) fn minor_category(corpus: &Corpus, story: NodeKind, hunk: &Hunk) -> Option<Category> {
    match story {
        NodeKind::Comment => Some(Category::Comments),
        NodeKind::Hidden if is_only_in_word(corpus, hunk) => Some(Category::HiddenText),
        _ => None,
    }
}

/// No PDF or text that is made from a Word file has its hidden text.
fn is_only_in_word(corpus: &Corpus, hunk: &Hunk) -> bool {
    let is_word = Pair::from_fn(|side| corpus.document(side).formatting() == Formatting::Full);
    hunk.only_side().is_some_and(|side| is_word[side] && !is_word[side.other()])
}

/// Editors give a section its own copy of the header or footer that it used to inherit, and take
/// it away again.
pub(super) fn repeats_running_line(corpus: &Corpus, story: NodeKind, hunk: &Hunk) -> bool {
    let Some(side) = hunk.only_side().filter(|_| story.is_running_line() && !corpus.is_inferred)
    else {
        return false;
    };
    let version = &corpus.versions[side];
    let block = version.block_of(hunk.tokens[side].start);
    let content = version.content(version.document.story_of(block).root);
    let other = &corpus.versions[side.other()];
    let mut roots = other.document.stories().iter().map(|story| story.root);
    roots.any(|root| other.document.node(root).kind == story && other.content(root) == content)
}

/// Whether the two sides are the same letters and signs, cut into other words: `now here` and
/// `nowhere`. A reader of pages may have guessed that space wrongly.
pub(super) fn is_respaced(corpus: &Corpus, spans: &Pair<Span>) -> bool {
    let Pair { old, new } =
        corpus.texts(spans).map(|text| text.chars().filter(|c| !c.is_whitespace()));
    corpus.is_inferred && old.clone().all(char::is_alphabetic) && old.eq(new)
}
