//! What stands before the text of a combination's PDF: the reviewers, the conflicts and what to
//! check.

use onediff_compare::{Combination, Conflict};
use onediff_model::Side;

use crate::Audience;
use crate::english::{self, combination as words};
use crate::sheet::{Block, Mark, Run};
use crate::summary::{clause, list, plain, row};

pub(crate) fn front(combination: &Combination, audience: Audience) -> Vec<Block> {
    let origin = combination.original().origin().filter(|_| audience == Audience::Us);
    let title = words::title(origin.map_or(words::ORIGINAL, |origin| &origin.name));
    let reviewers = combination.reviewers().iter().enumerate();
    let tallies = reviewers.clone().map(|(reviewer, name)| {
        row(None, [vec![Run::bold(name)], plain(&super::summary::tally(combination, reviewer))])
    });
    let mut blocks = vec![
        Block::heading(0, &title),
        list(&[0.25, 0.75], &[], tallies),
        Block::text(plain(words::VERIFIED)),
    ];
    if !combination.verification().complete {
        blocks.push(Block::text(vec![Run::bold(english::PARTLY_READ)]));
    }
    if audience == Audience::Them {
        return blocks;
    }
    blocks.push(Block::heading(1, words::CONFLICTS));
    if combination.conflicts().is_empty() {
        blocks.push(Block::text(plain(words::NO_CONFLICTS)));
    }
    blocks.extend(combination.conflicts().iter().flat_map(|own| conflict(combination, own)));

    let warnings = combination.warnings().iter().map(|own| ("", &own.message));
    let findings = reviewers.flat_map(|(reviewer, name)| {
        combination.comparison(reviewer).findings().iter().map(|own| (name.as_str(), &own.message))
    });
    let mut notes = warnings
        .chain(findings)
        .map(|(name, text)| row(None, [plain(name), plain(text)]))
        .peekable();
    if notes.peek().is_some() {
        blocks.extend([Block::heading(1, english::TO_CHECK), list(&[0.25, 0.75], &[], notes)]);
    }
    blocks
}

fn conflict(combination: &Combination, conflict: &Conflict) -> [Block; 2] {
    let first = combination.change(&combination.edits()[conflict.variants[0].edits[0]]);
    let place: String = clause(first).into_iter().map(|run| run.text).collect();
    let title = format!("{} {} · {place}", words::CONFLICT, conflict.id + 1);
    let original = row(None, [vec![Run::bold(words::ORIGINAL)], plain(&conflict.original)]);
    let variants = conflict.variants.iter().map(|variant| {
        let pieces = variant.pieces.iter().map(|(side, piece)| match side {
            Some(Side::Old) => Run::new(piece, Mark::Deleted),
            Some(Side::New) => Run::new(piece, Mark::Inserted),
            None => Run::plain(piece),
        });
        let notes = variant.notes.iter().map(|note| Run::new(&format!(" ({note})"), Mark::Aside));
        let names = combination.credit(variant.reviewers.iter().copied());
        row(None, [vec![Run::bold(&names)], pieces.chain(notes).collect()])
    });
    let rows = (!conflict.original.is_empty()).then_some(original).into_iter().chain(variants);
    [Block::heading(2, title.trim_end_matches([' ', '·'])), list(&[0.25, 0.75], &[], rows)]
}
