//! Finds the header or footer that a Word file has for its first page alone, or for all the others,
//! and that a printed version shows the other way round.

use onediff_model::{NodeId, OWN_FIRST_PAGE, Pages, Pair, Side, Structure};

use super::displacement::Displacement;
use crate::align::{Plan, Planned};
use crate::tokens::Corpus;
use crate::wording;

pub(super) fn on_other_pages(corpus: &Corpus, plan: &Plan) -> Vec<Displacement> {
    let is_stated = Pair::from_fn(|side| corpus.document(side).structure() == Structure::Stated);
    let Some(word) =
        Side::BOTH.into_iter().find(|&side| is_stated[side] && !is_stated[side.other()])
    else {
        return Vec::new();
    };
    let document = corpus.document(word);
    let mut slots = document.stories().iter().flat_map(|story| &story.slots);
    // No page says where a later section begins.
    if slots.any(|slot| slot.section_end.is_some())
        || document.attribute(NodeId::BODY, OWN_FIRST_PAGE).is_none()
    {
        return Vec::new();
    }
    let paired = plan.steps.iter().filter_map(|step| match *step {
        Planned::Enter(Pair { old: Some(old), new: Some(new) }) => Some(Pair::new(old, new)),
        _ => None,
    });
    let running = paired.filter(|roots| document.node(roots[word]).kind.is_running_line());
    running.filter_map(|roots| displacement(corpus, roots, word)).collect()
}

fn displacement(corpus: &Corpus, roots: Pair<NodeId>, word: Side) -> Option<Displacement> {
    let document = corpus.document(word);
    let tokens = Pair::from_fn(|side| corpus.versions[side].tokens_of(roots[side]));
    let story = document.node(roots[word]).kind;
    // Of two that read alike, either may be the partner.
    let mut others =
        document.stories().iter().map(|own| own.root).filter(|&own| own != roots[word]);
    let version = &corpus.versions[word];
    let has_twin = others.any(|own| {
        document.node(own).kind == story
            && version.keys(&version.tokens_of(own)) == version.keys(&tokens[word])
    });
    if has_twin || Side::any(|side| tokens[side].is_empty()) || !corpus.are_equal(&tokens) {
        return None;
    }
    let is_for_first =
        document.story_of(roots[word]).slots.iter().any(|slot| slot.pages == Pages::First);
    let is_on_first = corpus.versions[word.other()].page(tokens[word.other()].start)? == 1;
    (is_for_first != is_on_first).then(|| Displacement {
        spans: corpus.spans(&tokens),
        story,
        detail: wording::first_page(story, is_for_first == (word == Side::New)),
    })
}
