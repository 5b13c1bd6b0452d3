//! Tells the hunks that are less than a change of wording.

use onediff_model::{
    Category, Formatting, NodeKind, OBJECT, ObjectKind, Pair, Side, Span, Structure,
};

use crate::draft::Hunk;
use crate::tokens::Corpus;

/// The category of the ledger that a hunk of `story` belongs to, if any.
pub(super) fn minor_category(
    corpus: &Corpus,
    story: NodeKind,
    hunk: &Hunk,
    spans: &Pair<Span>,
) -> Option<Category> {
    match story {
        NodeKind::Comment => Some(Category::Comments),
        NodeKind::Hidden if is_only_in_word(corpus, hunk) => Some(Category::HiddenText),
        _ if are_alike_pictures(corpus, spans) || faces_scan(corpus, hunk) => {
            Some(Category::Pictures)
        }
        _ => None,
    }
}

/// No PDF or text that is made from a Word file has its hidden text.
fn is_only_in_word(corpus: &Corpus, hunk: &Hunk) -> bool {
    let is_word = Pair::from_fn(|side| corpus.document(side).formatting() == Formatting::Full);
    hunk.only_side().is_some_and(|side| is_word[side] && !is_word[side.other()])
}

/// Whether each side is one picture, and the two look alike or cannot be judged.
fn are_alike_pictures(corpus: &Corpus, spans: &Pair<Span>) -> bool {
    let pictures = Pair::from_fn(|side| {
        let object = corpus.document(side).object_at(spans[side].start)?;
        (object.kind == ObjectKind::Picture && spans[side].len() == OBJECT.len_utf8())
            .then_some(object)
    });
    let Pair { old: Some(old), new: Some(new) } = pictures else { return false };
    old.pixels().zip(new.pixels()).is_none_or(|(old, new)| old.resembles(&new))
}

/// Whether the hunk is only pictures that the other version lacks because it is a scan, which
/// yields none.
fn faces_scan(corpus: &Corpus, hunk: &Hunk) -> bool {
    let Some(side) = hunk.only_side() else { return false };
    let version = &corpus.versions[side];
    let other = corpus.document(side.other());
    let mut objects =
        hunk.tokens[side].clone().map(|token| version.document.object_at(version.start(token)));
    other.structure() == Structure::Inferred
        && other.formatting() == Formatting::None
        && objects.all(|object| object.is_some_and(|object| object.kind == ObjectKind::Picture))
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

/// The side whose pages print the other's words in capitals, which may be formatting alone. It
/// takes several words, since one in capitals may be a name of its own.
pub(super) fn side_in_capitals(corpus: &Corpus, spans: &Pair<Span>) -> Option<Side> {
    let texts = corpus.texts(spans);
    let letters = texts.map(|text| text.chars().filter(|c| c.is_alphanumeric()));
    Side::BOTH.into_iter().find(|&side| {
        let others = &letters[side.other()];
        corpus.document(side).structure() == Structure::Inferred
            && texts[side].contains(' ')
            && letters[side].clone().eq(others.clone().flat_map(char::to_uppercase))
            && !letters[side].clone().eq(others.clone())
    })
}

/// What the objects in a change are, since its text shows them all alike.
pub(super) fn object_names(corpus: &Corpus, spans: &Pair<Span>) -> Option<String> {
    let objects = Side::BOTH
        .into_iter()
        .flat_map(|side| corpus.document(side).objects_in(spans[side].clone()));
    let shown = objects.filter(|(_, object)| object.kind != ObjectKind::Withheld);
    let mut names: Vec<&str> = shown.map(|(_, object)| object.kind.name()).collect();
    names.sort_unstable();
    names.dedup();
    (!names.is_empty()).then(|| names.join(", "))
}
